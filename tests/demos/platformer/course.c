/* The course of a game, with its companion and its ghost. */
#include "meetings.h"

/* ---- The course of a game ---- */

static void he_starts_again_at_the_last_checkpoint_until_his_lives_are_gone(void) {
    scene_rows rows = scene_flat(100);
    scene_draw(&rows, '-', 60, 14, 20, 2);
    scene_draw(&rows, 'o', 55, 13, 1, 1);
    const lam_vec2 checkpoints[] = {{20, 14}, {50, 14}, {90, 14}};
    scene *stage = scene_open(
        &(scene_def){rows.text, .lives = 3, .checkpoints = checkpoints, .checkpoint_count = 3});
    const uint32_t first = scene_hero(stage).id;
    CHECK(scene_run_until(stage, DASH, GAME_EVENT_BEGAN, 600));
    CHECK_NEAR(scene_hero(stage).body.position.x, 50, 0);
    CHECK(scene_hero(stage).id > first);
    CHECK(scene_run_until(stage, DASH, GAME_EVENT_OVER, 600));
    const game_tally tally = game_figures(stage->game);
    CHECK(tally.over && !tally.won && !tally.gave_up);
    CHECK_INT(tally.deaths, 3);
    CHECK_INT(tally.coins, 1);
    CHECK_INT(stage->events[GAME_EVENT_CHECKPOINT], 2);
    scene_close(stage);
}

static void a_new_life_finds_the_power_ups_back_in_their_blocks(void) {
    scene *stage = open_under('U', 1);
    jump(stage);
    CHECK_INT(scene_tile(stage, 2, 10), MODEL_SPENT);
    scene_put(stage, "burr", (lam_vec2){2.5f, 14});
    CHECK(scene_run_until(stage, 0, GAME_EVENT_BEGAN, 200));
    CHECK_INT(scene_tile(stage, 2, 10), MODEL_BLOCK);
    scene_close(stage);
}

static void levels_come_in_order_and_he_keeps_his_power(void) {
    const scene_rows rows = scene_flat(60);
    scene *stage = scene_open(&(scene_def){rows.text, .repeats = 2});
    game_place_hero(stage->game, (lam_vec2){2, 14}, 3);
    for (uint32_t level = 1; level <= 2; level++) {
        CHECK(scene_run_until(stage, DASH, GAME_EVENT_BEGAN, 600));
        const game_observation seen = game_observe(stage->game);
        CHECK_INT(seen.level, level);
        CHECK_INT(seen.hero->health, 3);
        CHECK_INT(model_tile_at(&seen.sight.tiles.map, 50, 14), MODEL_UNSEEN);
        CHECK(!game_figures(stage->game).won && !seen.sight.finish_seen);
    }
    CHECK(scene_run_until(stage, DASH, GAME_EVENT_OVER, 600));
    CHECK(game_figures(stage->game).won);
    CHECK_INT(game_figures(stage->game).levels_won, 3);
    scene_close(stage);
}

static void giving_up_ends_the_game_lost(void) {
    scene *stage = open_flat();
    stage->controls.give_up = true;
    scene_run(stage, 0, 5);
    const game_tally tally = game_figures(stage->game);
    CHECK(tally.over && tally.gave_up && !tally.won);
    CHECK_INT(stage->events[GAME_EVENT_OVER], 1);
    scene_close(stage);
}

/* ---- The companion and the ghost ---- */

static void the_companion_takes_coins_and_brings_a_power_up_unharmed(void) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, 'o', 6, 13, 2, 1);
    scene_draw(&rows, 'y', 9, 13, 1, 1);
    scene *stage = scene_open(&(scene_def){rows.text, .companion = true});
    const uint32_t id = scene_first(stage, "companion").id;
    scene_put(stage, "berry", (lam_vec2){16, 14});
    command(stage, (game_command){id, GAME_RIGHT});
    scene_run(stage, 0, 90);
    CHECK_INT(scene_first(stage, "companion").carries, scene_breed("berry") + 1);
    CHECK_INT(scene_hero(stage).health, 1);
    command(stage, (game_command){id, GAME_LEFT});
    CHECK(scene_run_until(stage, 0, GAME_EVENT_POWERED, 120));
    CHECK_INT(game_figures(stage->game).coins, 2);
    CHECK_NEAR(scene_hero(stage).body.position.x, 2.5, 0);
    scene_close(stage);
}

static void a_lost_companion_comes_back_from_off_the_screen(void) {
    for (uint32_t roofed = 0; roofed < 2; roofed++) {
        scene_rows rows = scene_flat(200);
        scene_draw(&rows, roofed ? '#' : '-', 0, 0, 200, 4);
        scene_draw(&rows, roofed ? 'X' : '-', 0, 14, 1, 2);
        scene *stage = scene_open(&(scene_def){rows.text, .companion = true});
        const uint32_t id = scene_first(stage, "companion").id;
        command(stage, (game_command){id, GAME_LEFT});
        scene_run(stage, 0, 30);
        for (uint32_t tick = 0; tick < 400 && scene_first(stage, "companion").id == id; tick++) {
            scene_run(stage, GAME_RIGHT, 1);
        }
        const game_thing back = scene_first(stage, "companion");
        CHECK(back.id > id && !back.on_screen);
        CHECK(fabsf(back.body.position.x - scene_hero(stage).body.position.x) < 18);
        CHECK_INT(game_observe(stage->game).backstage.thing_count, 2);
        scene_close(stage);
    }
}

static void the_ghost_comes_after_three_deaths_at_one_place_if_it_is_wanted(void) {
    scene_rows rows = scene_flat(100);
    scene_draw(&rows, '-', 40, 14, 8, 2);
    scene *stage = scene_open(&(scene_def){rows.text, .lives = 9});
    stage->controls.ghost = true;
    for (uint32_t deaths = 0; deaths <= 3; deaths++) {
        scene_run(stage, 0, 90);
        CHECK_INT(scene_first(stage, "ghost").id, 0);
        game_place_hero(stage->game, (lam_vec2){35, 14}, 1);
        scene_run(stage, 0, 5);
        CHECK_INT(scene_first(stage, "ghost").id != 0, deaths == 3);
        CHECK(deaths == 3 || scene_run_until(stage, GAME_RIGHT, GAME_EVENT_BEGAN, 300));
    }
    const uint32_t id = scene_first(stage, "ghost").id;
    scene_put(stage, "berry", (lam_vec2){31, 14});
    scene_put(stage, "walker", (lam_vec2){33, 14});
    command(stage, (game_command){id, GAME_LEFT});
    scene_run(stage, 0, 45);
    CHECK(scene_first(stage, "ghost").body.position.x < 29);
    CHECK_INT(game_observe(stage->game).backstage.thing_count, 4);
    stage->controls.ghost = false;
    scene_run(stage, 0, 120);
    CHECK_INT(scene_first(stage, "ghost").id, 0);
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(he_starts_again_at_the_last_checkpoint_until_his_lives_are_gone),
        TEST(a_new_life_finds_the_power_ups_back_in_their_blocks),
        TEST(levels_come_in_order_and_he_keeps_his_power),
        TEST(giving_up_ends_the_game_lost),
        TEST(the_companion_takes_coins_and_brings_a_power_up_unharmed),
        TEST(a_lost_companion_comes_back_from_off_the_screen),
        TEST(the_ghost_comes_after_three_deaths_at_one_place_if_it_is_wanted),
    };
    return test_run(cases, LAM_COUNT(cases));
}
