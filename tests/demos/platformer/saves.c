/* Whole games under random buttons: what always holds, what the player is shown, and saves. */
#include "scene.h"
#include "support/damage.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

enum {
    WIDTH = 100,
};

static const lam_archive_format format = {"TEST", 1, "save"};

static const level_prop PROPS[] = {
    {GAME_CRATE, {{5, 13}, {6, 14}}},
    {GAME_SEESAW, {{9, 12}, {14, 12.3f}}},
    {GAME_PLANK, {{18, 14}, {23, 15}}},
    {GAME_CRATE, {{20, 11}, {21, 12}}},
};

/* Every symbol, scattered. */
static scene_rows jumble(uint64_t seed) {
    static const char symbols[] = "SSSSSS%%#oooCQU?L12*BgkkryGKRY|";
    lam_random dice = lam_random_make(seed, 1);
    scene_rows rows = scene_flat(WIDTH);
    for (uint32_t i = 0; i < 130; i++) {
        const char symbol = symbols[lam_random_below(&dice, sizeof symbols - 1)];
        const int32_t column = 7 + (int32_t)lam_random_below(&dice, WIDTH - 7);
        scene_draw(&rows, symbol, column, 6 + (int32_t)lam_random_below(&dice, column < 24 ? 5 : 8),
                   1, 1);
    }
    scene_draw(&rows, '-', 18, 14, 5, 2);
    scene_draw(&rows, 'T', 30, 12, 2, 2);
    return rows;
}

static scene *open_jumble(const scene_rows *rows, uint64_t seed, lam_allocator allocator) {
    return scene_open(&(scene_def){rows->text, seed, GAME_MAX_LIVES, 2, true, PROPS,
                                   LAM_COUNT(PROPS), .allocator = allocator});
}

/* Each tick's controls depend on the state alone. */
static void play(scene *stage, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const game_observation seen = game_observe(stage->game);
        lam_random dice = lam_random_make(seen.tick / 11, 0);
        const uint32_t way = lam_random_chance(&dice, 0.75f) ? GAME_RIGHT : GAME_LEFT;
        const uint32_t buttons =
            way | (lam_random_next(&dice) & (GAME_JUMP | GAME_RUN | GAME_THROW));
        if (seen.hero->age == 1 && seen.phase == GAME_PLAYING) {
            game_place_hero(stage->game, (lam_vec2){2.5f, 14}, 3);
        }
        stage->controls.ghost = true;
        stage->controls.command_count = seen.backstage.thing_count;
        for (uint32_t i = 0; i < seen.backstage.thing_count; i++) {
            stage->controls.commands[i] =
                (game_command){seen.backstage.things[i].id, lam_random_next(&dice)};
        }
        scene_run(stage, buttons, 1);
    }
}

static uint64_t hash_of(const scene *stage) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(stage->game, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static lam_writer save(const scene *stage) {
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    game_transfer(stage->game, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return writer;
}

static lam_status load(game_session *game, const lam_writer *saved) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, saved->bytes, saved->size, NULL);
    game_transfer(game, &archive);
    return lam_archive_end(&archive);
}

static bool is_sound(const game_observation *seen) {
    bool sound = seen->backstage.things[0].kind == GAME_HERO;
    for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
        const game_thing *thing = &seen->backstage.things[i];
        const lam_vec2 place = thing->body.position;
        const model_tile tile = model_tile_at(&seen->backstage.tiles.map, (int32_t)floorf(place.x),
                                              (int32_t)floorf(place.y));
        sound = sound && (i == 0 || thing[-1].id < thing->id) &&
                (!model_is_solid(tile) || seen->breeds[thing->breed].mover.passes_walls ||
                 thing->kind == GAME_GHOST);
    }
    return sound;
}

/* Keeps a copy of a map by its changes alone, and returns whether that was enough. */
static bool follows(uint8_t *copy, const game_tiles *tiles, bool afresh) {
    const size_t size = (size_t)WIDTH * 16;
    for (uint32_t i = 0; i < tiles->change_count; i++) {
        const int32_t cell = tiles->changes[i].row * WIDTH + tiles->changes[i].column;
        copy[cell] = tiles->map.tiles[cell];
    }
    const bool same = memcmp(copy, tiles->map.tiles, size) == 0;
    memcpy(copy, tiles->map.tiles, size);
    return same || afresh;
}

static void under_random_buttons_no_one_enters_a_wall_and_every_change_is_told(void) {
    uint32_t events[GAME_EVENT_OVER + 1] = {0};
    for (uint64_t seed = 0; seed < 4; seed++) {
        const scene_rows rows = jumble(seed);
        scene *stage = open_jumble(&rows, seed, (lam_allocator){0});
        uint8_t real[WIDTH * 16] = {0}, known[WIDTH * 16] = {0};
        bool holds = true;
        for (uint32_t tick = 0; tick < 2500 && holds; tick++) {
            play(stage, 1);
            const game_observation seen = game_observe(stage->game);
            const bool afresh = seen.hero->age <= 2;
            holds = CHECK(is_sound(&seen)) && CHECK(follows(real, &seen.backstage.tiles, afresh)) &&
                    CHECK(follows(known, &seen.sight.tiles, afresh));
        }
        for (uint32_t i = 0; i < LAM_COUNT(events); i++) {
            events[i] += stage->events[i];
        }
        scene_close(stage);
    }
    CHECK(events[GAME_EVENT_BROKE] && events[GAME_EVENT_STOMPED] && events[GAME_EVENT_DIED]);
}

static bool look_alike(const game_sight *first, const game_sight *second) {
    bool alike = first->thing_count == second->thing_count &&
                 first->screen.least.x == second->screen.least.x &&
                 first->screen.least.y == second->screen.least.y &&
                 first->finish == second->finish && first->barred == second->barred &&
                 first->tiles.change_count == second->tiles.change_count &&
                 memcmp(first->tiles.map.tiles, second->tiles.map.tiles, (size_t)WIDTH * 16) == 0;
    for (uint32_t i = 0; alike && i < first->thing_count; i++) {
        const game_thing *one = &first->things[i], *other = &second->things[i];
        alike = one->spawn == other->spawn && one->body.position.x == other->body.position.x;
    }
    return alike;
}

static void sight_tells_nothing_of_hidden_blocks_prizes_or_what_is_off_the_screen(void) {
    scene_rows rows[2] = {scene_flat(WIDTH), scene_flat(WIDTH)};
    scene *stages[2];
    for (uint32_t i = 0; i < 2; i++) {
        scene_draw(&rows[i], i ? 'C' : 'U', 8, 9, 1, 1);
        scene_draw(&rows[i], i ? '1' : '-', 9, 9, 1, 1);
        scene_draw(&rows[i], i ? 'g' : '#', 60, 5, 1, 9);
        scene_draw(&rows[i], 'F', i ? 80 : 90, 13, 1, 1);
        scene_draw(&rows[i], 'y', 28, 13, 1, 1);
        stages[i] = scene_open(&(scene_def){rows[i].text});
    }
    bool alike = true;
    for (uint32_t tick = 0; tick < 140; tick++) {
        scene_run(stages[0], GAME_RIGHT, 1);
        scene_run(stages[1], GAME_RIGHT, 1);
        const game_sight first = game_observe(stages[0]->game).sight;
        const game_sight second = game_observe(stages[1]->game).sight;
        alike = alike && look_alike(&first, &second);
    }
    CHECK(alike);
    scene_close(stages[0]);
    scene_close(stages[1]);
}

static void a_change_off_the_screen_is_not_known_until_it_is_seen(void) {
    scene_rows rows = scene_flat(WIDTH);
    scene_draw(&rows, 'o', 5, 13, 1, 1);
    scene *stage = scene_open(&(scene_def){rows.text, .companion = true});
    game_place_hero(stage->game, (lam_vec2){70, 14}, 1);
    stage->controls.commands[0] = (game_command){scene_first(stage, "companion").id, GAME_RIGHT};
    stage->controls.command_count = 1;
    CHECK(scene_run_until(stage, 0, GAME_EVENT_COIN, 60));
    const model_map known = game_observe(stage->game).sight.tiles.map;
    CHECK_INT(model_tile_at(&known, 5, 13), MODEL_COIN);
    game_place_hero(stage->game, (lam_vec2){10, 14}, 1);
    CHECK_INT(model_tile_at(&known, 5, 13), MODEL_EMPTY);
    scene_close(stage);
}

static void a_loaded_game_goes_on_exactly_as_the_one_that_was_saved(void) {
    const scene_rows rows = jumble(5);
    scene *first = open_jumble(&rows, 1, (lam_allocator){0});
    scene *second = open_jumble(&rows, 2, (lam_allocator){0});
    for (uint32_t round = 0; round < 20; round++) {
        CHECK(hash_of(first) != hash_of(second));
        lam_writer saved = save(first);
        CHECK_INT(load(first->game, &saved), LAM_OK);
        CHECK_INT(load(second->game, &saved), LAM_OK);
        CHECK_INT(game_observe(second->game).sight.prop_count,
                  game_observe(first->game).sight.prop_count);
        play(first, 97);
        play(second, 97);
        CHECK(hash_of(first) == hash_of(second));
        play(first, 1);
        lam_writer_release(&saved);
    }
    scene_close(first);
    scene_close(second);
}

static void breeds_are_matched_by_name_in_a_reload_and_in_a_save(void) {
    game_rules rules = scene_rules();
    model_breed reversed[GAME_MAX_BREEDS];
    const int32_t last = (int32_t)rules.breed_count - 1;
    for (int32_t i = 0; i <= last; i++) {
        reversed[i] = rules.breeds[last - i];
        reversed[i].becomes = reversed[i].becomes < 0 ? -1 : last - reversed[i].becomes;
        reversed[i].throws = reversed[i].throws < 0 ? -1 : last - reversed[i].throws;
    }
    const uint32_t snail = scene_breed("snail");
    reversed[(uint32_t)last - snail].mover.half.y = 1;
    rules.breeds = reversed;
    const scene_rows rows = scene_flat(40);
    scene *stage = scene_open(&(scene_def){rows.text});
    scene_put(stage, "snail", (lam_vec2){10, 14});
    game_set_rules(stage->game, rules);
    CHECK_INT(game_observe(stage->game).breeds[snail].becomes, scene_breed("shell"));
    CHECK_NEAR(scene_first(stage, "snail").body.position.y, 13, 0);

    const game_level *levels[] = {&stage->level};
    game_session *other = game_create(&(game_def){0, rules, levels, 1}, NULL);
    lam_writer saved = save(stage);
    CHECK_INT(load(other, &saved), LAM_OK);
    const game_observation seen = game_observe(other);
    CHECK_TEXT(seen.breeds[seen.backstage.things[1].breed].name, "snail");
    lam_writer_release(&saved);
    game_destroy(other);
    scene_close(stage);
}

static void a_save_of_another_level_is_refused(void) {
    const scene_rows wide = scene_flat(41), narrow = scene_flat(40);
    scene *first = scene_open(&(scene_def){wide.text});
    scene *second = scene_open(&(scene_def){narrow.text});
    lam_writer saved = save(first);
    CHECK_INT(load(second->game, &saved), LAM_BAD_DATA);
    lam_writer_release(&saved);
    scene_close(first);
    scene_close(second);
}

static void a_damaged_save_is_refused_whole_or_else_plays(void) {
    const scene_rows rows = jumble(3);
    scene *stage = open_jumble(&rows, 3, (lam_allocator){0});
    play(stage, 200);
    lam_writer saved = save(stage);
    lam_random dice = lam_random_make(1, 0);
    uint32_t refused = 0;
    const uint32_t rounds = 300;
    for (uint32_t round = 0; round < rounds; round++) {
        lam_writer damaged = damaged_copy(&saved, &dice);
        const uint64_t before = hash_of(stage);
        if (load(stage->game, &damaged) == LAM_OK) {
            play(stage, 3);
        } else {
            refused++;
            CHECK(hash_of(stage) == before);
        }
        lam_writer_release(&damaged);
    }
    CHECK_BETWEEN(refused, rounds * 0.1, rounds * 0.9);
    lam_writer_release(&saved);
    scene_close(stage);
}

static void a_lack_of_memory_is_an_error_and_a_tick_needs_none(void) {
    const scene_rows rows = jumble(0);
    test_heap heap = {0};
    scene *stage = open_jumble(&rows, 0, test_heap_allocator(&heap));
    const uint64_t requests = heap.requests;
    play(stage, 300);
    CHECK_INT(heap.requests, requests);
    lam_writer saved = save(stage);
    for (uint64_t i = 1; i <= 2; i++) {
        heap.fail_at = heap.requests + i;
        CHECK_INT(load(stage->game, &saved), LAM_NO_MEMORY);
    }
    const game_level *levels[] = {&stage->level};
    for (uint64_t i = 1; i <= requests; i++) {
        heap.fail_at = heap.requests + i;
        lam_error error = {0};
        CHECK(!game_create(&(game_def){0, scene_rules(), levels, 1, 0, test_heap_allocator(&heap)},
                           &error));
        CHECK_INT(error.status, LAM_NO_MEMORY);
    }
    lam_writer_release(&saved);
    scene_close(stage);
    CHECK_INT(heap.bytes, 0);
}

/* The faults of a list of breeds, which follow the six that the rules need. */
static void check_breeds(const char *lines, const char *fault, game_breeds *breeds) {
    char text[1024];
    lam_format(text, sizeof text,
               "breeds:\n  hero: {size: [1, 1], walk: 2}\n  companion: {like: hero}\n"
               "  ghost: {like: hero}\n  cannonball: {like: hero}\n  berry: {like: hero}\n%s",
               lines);
    lam_draft draft = {0};
    *breeds = (game_breeds){0};
    if (lam_form_read(&draft, lam_data_parse(&draft, &(lam_file){"b.yaml", text}),
                      game_breeds_form(), breeds)) {
        game_breeds_check(NULL, &draft, breeds);
    }
    lam_error error = {0};
    lam_draft_error(&draft, &error);
    (void)(*fault ? CHECK_CONTAINS(error.message, fault) : CHECK_TEXT(error.message, ""));
    lam_draft_release(&draft);
}

static void a_breed_takes_after_another_and_a_bad_one_is_named_with_its_place(void) {
    static game_breeds breeds;
    check_breeds("  heart: {like: hero, walk: 5, becomes: ghost}\n", "", &breeds);
    CHECK_NEAR(breeds.items[5].mover.half.x, 0.5, 0);
    CHECK_NEAR(breeds.items[5].mover.run, 5, 0);
    CHECK_INT(breeds.items[5].becomes, 2);
    check_breeds("  heart: {like: hero, throws: bery}\n", "b.yaml:7:31: there is no breed",
                 &breeds);
    check_breeds("  heart: {like: heart}\n", "no earlier breed", &breeds);
    check_breeds("  heart: {walk: 1}\n", "b.yaml:7:3: a breed needs a size", &breeds);
    check_breeds("  heart: {like: hero, run: 70}\n", "b.yaml:7:28:", &breeds);
    check_breeds("", "the rules need a breed \"heart\"", &breeds);
}

static void a_folder_without_the_documents_is_named(void) {
    lam_error error = {0};
    lam_writer faults = {0};
    CHECK(!documents_open(&(documents_def){.folder = "nowhere", .faults = &faults}, &error));
    CHECK_CONTAINS(error.message, "nowhere/tuning.yaml");
    REQUIRE(faults.size > 0);
    CHECK_CONTAINS((const char *)faults.bytes, "nowhere/tuning.yaml");
    lam_writer_release(&faults);
}

int main(void) {
    const test_case cases[] = {
        TEST(under_random_buttons_no_one_enters_a_wall_and_every_change_is_told),
        TEST(sight_tells_nothing_of_hidden_blocks_prizes_or_what_is_off_the_screen),
        TEST(a_change_off_the_screen_is_not_known_until_it_is_seen),
        TEST(a_loaded_game_goes_on_exactly_as_the_one_that_was_saved),
        TEST(breeds_are_matched_by_name_in_a_reload_and_in_a_save),
        TEST(a_save_of_another_level_is_refused),
        TEST(a_damaged_save_is_refused_whole_or_else_plays),
        TEST(a_lack_of_memory_is_an_error_and_a_tick_needs_none),
        TEST(a_breed_takes_after_another_and_a_bad_one_is_named_with_its_place),
        TEST(a_folder_without_the_documents_is_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
