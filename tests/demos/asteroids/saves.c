#include "scene.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>

static const lam_archive_format format = {"TEST", 1, "save"};

static uint64_t hash_of(game_session *game) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(game, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static lam_writer save(game_session *game) {
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    game_transfer(game, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return writer;
}

static lam_status load(game_session *game, const lam_writer *saved) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, saved->bytes, saved->size, NULL);
    game_transfer(game, &archive);
    return lam_archive_end(&archive);
}

/* Each tick's controls depend on the tick alone. */
static void play(game_session *game, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_random dice = lam_random_make(1, game_observe(game).tick / 20);
        game_controls controls = {.ship.fire = true};
        controls.ship.thrust = lam_random_range(&dice, -1, 1);
        controls.ship.turn = lam_random_range(&dice, -1, 1);
        controls.ship.hyperspace = lam_random_chance(&dice, 0.05f);
        for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
            const float angle = lam_random_range(&dice, 0, LAM_TAU);
            controls.saucers[kind] =
                (game_saucer_controls){lam_vec2_from_angle(angle), angle, true};
        }
        game_step(game, &controls);
    }
}

static void a_loaded_game_goes_on_exactly_as_the_one_that_was_saved(void) {
    game_tuning tuning = *scene_rules().tuning;
    tuning.lives = 99;
    for (int gauntlet = 0; gauntlet < 2; gauntlet++) {
        game_session *first = scene_start(&(game_def){1, gauntlet, {&tuning}});
        game_session *second = scene_start(&(game_def){2, gauntlet, {&tuning}});
        for (int round = 0; round < 40; round++) {
            CHECK(hash_of(first) != hash_of(second));
            lam_writer saved = save(first);
            game_rebuild(first);
            CHECK_INT(load(second, &saved), LAM_OK);
            CHECK_INT(game_observe(second).event_count, game_observe(first).event_count);
            play(first, 211);
            play(second, 211);
            CHECK(hash_of(first) == hash_of(second));
            play(first, 1);
            lam_writer_release(&saved);
        }
        CHECK(game_figures(first).hits > 50);
        game_destroy(first);
        game_destroy(second);
    }
}

static void the_seed_alone_decides_the_game(void) {
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        game_session *game = scene_start(&(game_def){.seed = i / 2});
        play(game, 2000);
        hashes[i] = hash_of(game);
        game_destroy(game);
    }
    CHECK(hashes[0] == hashes[1]);
    CHECK(hashes[0] != hashes[2]);
}

static void a_save_that_would_upset_chipmunk_is_refused_and_changes_nothing(void) {
    game_session *source = scene_empty(false);
    CHECK_INT(game_add_rock(source, 1, (lam_vec2){NAN, 0}, (lam_vec2){0, 0}), 0);
    game_add_rock(source, 1, (lam_vec2){0, 0}, (lam_vec2){1e30f, 0});
    lam_writer saved = save(source);
    game_session *game = scene_start(&(game_def){0});
    const uint64_t before = hash_of(game);
    CHECK_INT(load(game, &saved), LAM_BAD_DATA);
    CHECK(hash_of(game) == before);
    play(game, 10);
    lam_writer_release(&saved);
    game_destroy(source);
    game_destroy(game);
}

static void a_lack_of_memory_is_an_error(void) {
    test_heap heap = {.fail_at = 1};
    const game_def def = {.rules = scene_rules(), .allocator = test_heap_allocator(&heap)};
    lam_error error;
    CHECK(game_create(&def, &error) == NULL);
    CHECK_CONTAINS(error.message, "no memory");
    game_session *game = scene_start(&def);
    lam_writer saved = save(game);
    heap.exhausted = true;
    CHECK_INT(load(game, &saved), LAM_NO_MEMORY);
    play(game, 10);
    lam_writer_release(&saved);
    game_destroy(game);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_loaded_game_goes_on_exactly_as_the_one_that_was_saved),
        TEST(the_seed_alone_decides_the_game),
        TEST(a_save_that_would_upset_chipmunk_is_refused_and_changes_nothing),
        TEST(a_lack_of_memory_is_an_error),
    };
    return test_run(cases, LAM_COUNT(cases));
}
