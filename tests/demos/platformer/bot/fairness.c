/* The bot has a player's knowledge and a player's buttons, and nothing else decides what it does.
 */
#include "outing.h"
#include "platformer/ai/bot.h"
#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>

#include <string.h>

enum {
    WIDTH = 110,
    LONGEST = 30 * MODEL_TICK_RATE,
};

static outing one, other;

static void open_both(const course_text *first, const course_text *second, uint64_t seed) {
    REQUIRE(outing_open(&one, &(outing_def){first->text, .seed = seed}));
    REQUIRE(outing_open(&other, &(outing_def){second->text, .seed = seed}));
}

static void close_both(void) {
    CHECK_INT(one.reports + other.reports, 0);
    outing_close(&one);
    outing_close(&other);
}

/* Whether the bot pressed the same in both. */
static bool step_both(void) {
    REQUIRE(outing_step(&one) && outing_step(&other));
    return one.match->controls.hero == other.match->controls.hero;
}

static const bot_scene *scene_of(const outing *trip) {
    const lam_world *world = assembly_world(trip->match->minds);
    const lam_agent hero = assembly_agent(trip->match->minds, trip->seen.hero->id);
    const bot_scene *scene =
        lam_fact_get(world, hero, lam_fact_find(world, "screen"), bot_scene_table());
    REQUIRE(scene != NULL);
    return scene;
}

/* A far foe seldom changes a button even when it is known, so this compares what it took in too. */
static bool step_unaware(void) {
    return step_both() && lam_table_equal(bot_scene_table(), scene_of(&one), scene_of(&other));
}

/* The next thing that is on the screen, by the test's own reckoning; or NULL. */
static const game_thing *next_shown(const outing *trip, uint32_t *index) {
    const game_box screen = trip->seen.sight.screen;
    while (*index < trip->seen.backstage.thing_count) {
        const game_thing *thing = &trip->seen.backstage.things[(*index)++];
        const float half = trip->seen.breeds[thing->breed].mover.half.x;
        const float x = thing->body.position.x;
        if (x + half > screen.least.x && x - half < screen.most.x) {
            return thing;
        }
    }
    return NULL;
}

static bool show_the_same_things(void) {
    for (uint32_t i = 0, j = 0;;) {
        const game_thing *first = next_shown(&one, &i);
        const game_thing *second = next_shown(&other, &j);
        if (!first || !second) {
            return first == second;
        }
        if (first->breed != second->breed || first->body.position.x != second->body.position.x) {
            return false;
        }
    }
}

/* From a column on, the second level is another, with foes crowded up to the join. */
static void no_button_changes_with_tiles_and_foes_until_they_come_on_the_screen(void) {
    uint32_t ticks_with_foes_awake = 0;
    for (uint64_t seed = 1; seed <= 5; seed++) {
        const int32_t join = 35 + 7 * (int32_t)seed;
        const course_text first = course_make(seed, WIDTH);
        const course_text spare = course_make(seed + 100, WIDTH);
        course_text second = first;
        for (size_t at = (size_t)join; at < (size_t)COURSE_ROWS * (WIDTH + 1); at += WIDTH + 1) {
            memcpy(second.text + at, spare.text + at, (size_t)(WIDTH - join));
        }
        course_draw(&second, '#', join, 9, 1, COURSE_ROWS);
        course_draw(&second, 'Y', join + 1, 2, 3, 1);
        open_both(&first, &second, seed);
        uint32_t changed = 0;
        while (one.seen.sight.screen.most.x <= (float)join && show_the_same_things()) {
            REQUIRE(one.seen.tick < LONGEST);
            ticks_with_foes_awake +=
                one.seen.backstage.thing_count != other.seen.backstage.thing_count;
            changed += !step_unaware();
        }
        CHECK_INT(changed, 0);
        CHECK(one.seen.sight.screen.most.x > (float)join - 2);

        while (changed == 0 && one.seen.tick < LONGEST) {
            changed += !step_both();
        }
        CHECK(changed > 0 && one.seen.hero->body.position.x < (float)join + 4);
        close_both();
    }
    CHECK(ticks_with_foes_awake > 10);
}

/* The foes walk away on the ground behind, until one is put in his path. */
static void a_foe_off_the_screen_changes_no_button_and_one_on_it_does(void) {
    course_text level = course_flat(WIDTH);
    course_draw(&level, 'o', 40, 10, 20, 1);
    open_both(&level, &level, 1);
    uint32_t burr = 0;
    while (strcmp(one.seen.breeds[burr].name, "burr") != 0) {
        burr++;
    }
    uint32_t changed = 0;
    uint32_t put = 0;
    while (one.seen.hero->body.position.x < 70) {
        REQUIRE(one.seen.tick < LONGEST);
        const float behind = one.seen.sight.screen.least.x - 5;
        if (behind > 1 && one.seen.tick % 10 == 0) {
            put += game_put(other.match->game, &(game_spawn){burr, {behind, 14}, -1}) != 0;
        }
        changed += !step_unaware();
        REQUIRE(show_the_same_things());
    }
    CHECK(put > 10);
    CHECK_INT(changed, 0);

    game_put(other.match->game, &(game_spawn){burr, {82, 14}, -1});
    while (one.seen.hero->body.position.x < 82 && changed == 0) {
        changed += !step_both();
    }
    CHECK(changed > 0);
    close_both();
}

/* The second level has hidden blocks, other prizes, and a plant that has yet to rise. */
static void no_button_changes_with_what_is_hidden_on_the_screen(void) {
    course_text first = course_flat(WIDTH);
    course_draw(&first, 'C', 14, 10, 2, 1);
    course_draw(&first, 't', 19, 13, 2, 1);
    course_text second = first;
    course_draw(&second, 'U', 14, 10, 2, 1);
    course_draw(&second, 'T', 19, 13, 2, 1);
    course_draw(&second, '2', 3, 8, 25, 1);
    open_both(&first, &second, 1);
    uint32_t changed = 0;
    while (other.seen.sight.thing_count == one.seen.sight.thing_count && one.seen.tick < LONGEST) {
        changed += !step_unaware();
    }
    CHECK_INT(changed, 0);
    CHECK_INT(one.seen.coins, 1);
    close_both();
}

static void a_human_who_presses_its_buttons_plays_the_same_game(void) {
    const uint32_t players = GAME_LEFT | GAME_RIGHT | GAME_JUMP | GAME_RUN | GAME_THROW;
    course_text level = course_make(3, WIDTH);
    const outing_def def = {level.text, .seed = 3, .alone = true};
    REQUIRE(outing_open(&one, &def) && outing_open(&other, &def));
    const lam_vec2 feet = {1.5f, 14};
    game_place_hero(one.match->game, feet, 3);
    game_place_hero(other.match->game, feet, 3);
    REQUIRE(match_functions().switch_layer(other.match, "motion", false) == LAM_OK);
    uint32_t used = 0;
    while (one.seen.phase == GAME_PLAYING && one.seen.tick < LONGEST) {
        REQUIRE(outing_step(&one));
        REQUIRE(outing_press(&other, (match_controls){one.match->controls.hero}));
        used |= one.match->controls.hero;
        REQUIRE(one.seen.hero->body.position.x == other.seen.hero->body.position.x &&
                one.seen.hero->body.position.y == other.seen.hero->body.position.y);
    }
    CHECK_INT(used, players);
    CHECK(game_figures(other.match->game).won);
    CHECK_INT(other.seen.coins, one.seen.coins);
    close_both();
}

static uint64_t hash_of(const outing *trip) {
    return lam_world_hash(match_functions().world(trip->match));
}

static void it_plays_the_same_on_three_threads(void) {
    const course_text level = course_make(4, 70);
    REQUIRE(outing_open(&one, &(outing_def){level.text, .cunning = true}));
    REQUIRE(outing_open(&other, &(outing_def){level.text, .cunning = true, .threads = 3}));
    while (one.seen.phase == GAME_PLAYING && one.seen.tick < LONGEST) {
        REQUIRE(step_both());
    }
    CHECK(game_figures(other.match->game).won);
    CHECK(hash_of(&one) == hash_of(&other));
    close_both();
}

static void copy_part(void (*transfer)(void *, lam_archive *)) {
    static const lam_archive_format format = {"TEST", 1, "match"};
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    transfer(one.match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
    transfer(other.match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&bytes);
}

static void restore_other_from_one(void) {
    const shell_match_def match = match_functions();
    outing_close(&other);
    REQUIRE(outing_open(&other, &one.def));
    copy_part(match.transfer);
    lam_writer bytes = {0};
    CHECK_INT(lam_world_save(match.world(one.match), &bytes), LAM_OK);
    CHECK_INT(lam_world_restore(match.world(other.match), bytes.bytes, bytes.size), LAM_OK);
    lam_writer_release(&bytes);
    copy_part(match.transfer_ai);
}

static void a_new_bot_carries_on_exactly_from_a_save_at_any_moment(void) {
    course_text level = course_make(6, WIDTH);
    course_draw(&level, 'o', 4, 10, 2, 1);
    course_draw(&level, 'U', 7, 10, 1, 1);
    open_both(&level, &level, 6);
    lam_random dice = lam_random_make(6, 0);
    uint32_t saves = 0;
    while (one.seen.phase == GAME_PLAYING && one.seen.tick < LONGEST) {
        if (lam_random_below(&dice, 40) == 0) {
            REQUIRE(hash_of(&one) == hash_of(&other));
            restore_other_from_one();
            saves++;
        }
        REQUIRE(step_both());
    }
    CHECK(saves > 5 && game_figures(other.match->game).won);
    CHECK(hash_of(&one) == hash_of(&other));
    close_both();
}

int main(void) {
    const test_case cases[] = {
        TEST(no_button_changes_with_tiles_and_foes_until_they_come_on_the_screen),
        TEST(a_foe_off_the_screen_changes_no_button_and_one_on_it_does),
        TEST(no_button_changes_with_what_is_hidden_on_the_screen),
        TEST(a_human_who_presses_its_buttons_plays_the_same_game),
        TEST(it_plays_the_same_on_three_threads),
        TEST(a_new_bot_carries_on_exactly_from_a_save_at_any_moment),
    };
    return test_run(cases, LAM_COUNT(cases));
}
