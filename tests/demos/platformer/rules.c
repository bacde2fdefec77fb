/* What comes of the hero's meetings with tiles and foes. */
#include "meetings.h"

static void drop_on(scene *stage, const char *breed, uint32_t health) {
    const game_thing foe = scene_first(stage, breed);
    REQUIRE(foe.id != 0);
    game_place_hero(stage->game, (lam_vec2){foe.body.position.x, foe.body.position.y - 2}, health);
    for (uint32_t tick = 0; tick < 20 && scene_hero(stage).body.velocity.y >= 0; tick++) {
        scene_run(stage, 0, 1);
    }
}

/* ---- Tiles ---- */

static void each_block_gives_its_prize_once(void) {
    const struct {
        const char *symbols;
        uint32_t coins, health, lives;
    } blocks[] = {{"CQ!2", 1, 1, 0}, {"U?@", 0, 2, 0}, {"L1", 0, 1, 1}};
    for (uint32_t i = 0; i < LAM_COUNT(blocks); i++) {
        for (const char *symbol = blocks[i].symbols; *symbol; symbol++) {
            scene *stage = open_under(*symbol, 1);
            jump(stage);
            jump(stage);
            /* A prize slides off, turns at the stone and comes back to him. */
            scene_run(stage, 0, 240);
            const game_observation seen = game_observe(stage->game);
            CHECK_INT(scene_tile(stage, 2, 10), MODEL_SPENT);
            CHECK_INT(stage->events[GAME_EVENT_STRUCK], 2);
            CHECK_INT(seen.coins, blocks[i].coins);
            CHECK_INT(seen.hero->health, blocks[i].health);
            CHECK_INT(seen.lives, stage->tuning.lives + blocks[i].lives);
            scene_close(stage);
        }
    }
}

static void a_covered_block_drops_its_prize_below(void) {
    scene_rows rows = scene_flat(40);
    scene_draw(&rows, '#', 0, 9, 8, 1);
    scene_draw(&rows, 'U', 2, 10, 1, 1);
    scene *stage = open_rows(&rows);
    jump(stage);
    CHECK_INT(scene_hero(stage).health, 2);
    scene_close(stage);
}

static void only_a_powered_up_hero_breaks_a_brick(void) {
    for (uint32_t health = 1; health <= 3; health++) {
        scene *stage = open_under('S', health);
        jump(stage);
        CHECK_INT(scene_tile(stage, 2, 10), health > 1 ? MODEL_EMPTY : MODEL_BRICK);
        CHECK_INT(game_observe(stage->game).sight.prop_count, health > 1 ? 4 : 0);
        scene_run(stage, 0, 120);
        CHECK_INT(game_observe(stage->game).sight.prop_count, 0);
        scene_close(stage);
    }
}

static void a_struck_brick_fells_the_foe_on_it(void) {
    scene *stage = open_under('S', 1);
    scene_put(stage, "burr", (lam_vec2){2.5f, 10});
    jump(stage);
    CHECK_INT(scene_first(stage, "burr").id, 0);
    scene_close(stage);
}

static void a_hundred_coins_give_a_life_but_not_in_a_game_of_one_life(void) {
    scene_rows rows = scene_flat(150);
    scene_draw(&rows, 'o', 5, 13, 120, 1);
    for (uint32_t lives = 1; lives <= 2; lives++) {
        scene *stage = scene_open(&(scene_def){rows.text, .lives = lives});
        CHECK(scene_run_until(stage, DASH, GAME_EVENT_CLEARED, 600));
        CHECK_INT(game_figures(stage->game).coins, 120);
        CHECK_INT(game_observe(stage->game).lives, lives == 1 ? 1 : 3);
        scene_close(stage);
    }
}

static void a_cannon_fires_at_the_hero_on_a_beat_unless_he_is_beside_it(void) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, '*', 20, 11, 1, 3);
    scene *stage = open_rows(&rows);
    REQUIRE(scene_run_until(stage, 0, GAME_EVENT_FIRED, 200));
    const uint64_t first = game_observe(stage->game).tick;
    scene_run(stage, 0, 60);
    CHECK_NEAR(scene_first(stage, "cannonball").body.position.x, 20.5 - 7.5, 1e-3);
    CHECK_NEAR(scene_first(stage, "cannonball").body.position.y, 11.5, 0);
    CHECK(scene_run_until(stage, 0, GAME_EVENT_FIRED, 200));
    CHECK_INT(game_observe(stage->game).tick - first, 198);
    game_place_hero(stage->game, (lam_vec2){19.5f, 14}, 1);
    CHECK(!scene_run_until(stage, 0, GAME_EVENT_FIRED, 400));
    scene_close(stage);
}

/* ---- Foes ---- */

static void a_stomp_leaves_what_the_levels_expect(void) {
    const char *pairs[][2] = {
        {"walker", NULL},     {"snail", "shell"},        {"minder", "shell"},
        {"hopper", "walker"}, {"winged_snail", "snail"}, {"winged_minder", "minder"},
        {"flyer", NULL},      {"hunter", NULL},          {"thrower", NULL},
    };
    for (uint32_t i = 0; i < LAM_COUNT(pairs); i++) {
        scene *stage = open_flat();
        scene_put(stage, pairs[i][0], (lam_vec2){10, 14});
        drop_on(stage, pairs[i][0], 1);
        CHECK_INT(game_figures(stage->game).stomps, 1);
        CHECK(scene_hero(stage).body.velocity.y < 0);
        CHECK_INT(game_observe(stage->game).backstage.thing_count, pairs[i][1] ? 2 : 1);
        CHECK(!pairs[i][1] || scene_first(stage, pairs[i][1]).id != 0);
        scene_close(stage);
    }
}

static void a_burr_cannot_be_stomped_and_a_walker_hurts_from_the_side(void) {
    const char *names[] = {"burr", "winged_burr", "walker"};
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        scene *stage = open_flat();
        scene_put(stage, names[i], (lam_vec2){10, 14});
        if (i < 2) {
            drop_on(stage, names[i], 1);
        } else {
            scene_run(stage, DASH, 60);
        }
        CHECK_INT(game_figures(stage->game).deaths, 1);
        scene_close(stage);
    }
}

static void the_fastest_fall_stomps_two_foes_side_by_side(void) {
    for (uint32_t start = 0; start < 10; start++) {
        scene *stage = open_flat();
        scene_put(stage, "walker", (lam_vec2){9.7f, 14});
        scene_put(stage, "walker", (lam_vec2){10.3f, 14});
        game_place_hero(stage->game, (lam_vec2){10, 4 + (float)start / 20}, 1);
        scene_run(stage, 0, 90);
        CHECK_INT(game_figures(stage->game).stomps, 2);
        CHECK_INT(game_figures(stage->game).deaths, 0);
        scene_close(stage);
    }
}

static void a_kicked_shell_fells_foes_and_comes_back_to_hurt(void) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, 'y', 12, 13, 3, 1);
    scene_draw(&rows, '#', 20, 13, 1, 1);
    scene *stage = open_rows(&rows);
    scene_put(stage, "shell", (lam_vec2){5, 14});
    CHECK(scene_run_until(stage, GAME_RIGHT, GAME_EVENT_KICKED, 60));
    CHECK(scene_run_until(stage, 0, GAME_EVENT_DIED, 120));
    CHECK_INT(stage->events[GAME_EVENT_DEFEATED], 3);
    scene_close(stage);
}

static void a_stomp_stops_a_sliding_shell(void) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, '#', 9, 13, 3, 1);
    scene_draw(&rows, '-', 10, 13, 1, 1);
    scene *stage = open_rows(&rows);
    scene_put(stage, "shell", (lam_vec2){10.5f, 14});
    game_place_hero(stage->game, (lam_vec2){10.5f, 13.6f}, 1);
    CHECK(scene_run_until(stage, 0, GAME_EVENT_KICKED, 5));
    game_place_hero(stage->game, (lam_vec2){2, 14}, 1);
    scene_run(stage, 0, 30);
    CHECK(fabsf(scene_first(stage, "shell").body.velocity.x) > 20);
    game_place_hero(stage->game, (lam_vec2){10.5f, 11}, 1);
    CHECK(scene_run_until(stage, 0, GAME_EVENT_STOMPED, 30));
    CHECK(scene_first(stage, "shell").body.velocity.x == 0);
    scene_close(stage);
}

static void a_hurt_costs_one_power_and_is_followed_by_mercy(void) {
    scene *stage = open_flat();
    game_place_hero(stage->game, (lam_vec2){10, 14}, 3);
    scene_put(stage, "burr", (lam_vec2){10, 14});
    scene_run(stage, 0, 90);
    CHECK_INT(scene_hero(stage).health, 2);
    scene_run(stage, 0, 90);
    CHECK_INT(scene_hero(stage).health, 1);
    CHECK(scene_run_until(stage, 0, GAME_EVENT_DIED, 30));
    scene_close(stage);
}

static void at_full_power_he_throws_two_shots_at_a_time(void) {
    scene *stage = open_flat();
    game_place_hero(stage->game, (lam_vec2){2, 14}, 2);
    CHECK(!scene_run_until(stage, GAME_THROW, GAME_EVENT_THREW, 30));
    game_place_hero(stage->game, (lam_vec2){2, 14}, 3);
    scene_run(stage, GAME_THROW, 40);
    CHECK_INT(stage->events[GAME_EVENT_THREW], 2);
    scene_run(stage, 0, 90);
    for (uint32_t away = 1; away < 20; away++) {
        scene_put(stage, "burr", (lam_vec2){2 + (float)away, 14});
        scene_run(stage, GAME_THROW, 1);
        scene_run(stage, 0, 60);
        CHECK_INT(stage->events[GAME_EVENT_DEFEATED], away);
    }
    scene_close(stage);
}

static void a_plant_is_unseen_and_harmless_in_its_pipe(void) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, 'T', 10, 12, 2, 2);
    scene *stage = open_rows(&rows);
    game_place_hero(stage->game, (lam_vec2){11, 12}, 1);
    scene_run(stage, 0, 60);
    CHECK_INT(game_figures(stage->game).deaths, 0);
    CHECK_INT(game_observe(stage->game).sight.thing_count, 1);
    command(stage, (game_command){scene_first(stage, "plant").id, GAME_UP});
    CHECK(scene_run_until(stage, 0, GAME_EVENT_DIED, 10));
    CHECK_INT(game_observe(stage->game).sight.thing_count, 2);
    scene_close(stage);
}

static void a_thrown_nut_passes_through_its_aim(void) {
    const lam_vec2 aims[] = {{8, 13}, {14, 10}, {22, 13.5f}, {NAN, 1e30f}};
    for (uint32_t i = 0; i < LAM_COUNT(aims); i++) {
        scene *stage = open_flat();
        const uint32_t id = scene_put(stage, "thrower", (lam_vec2){16, 14});
        command(stage, (game_command){id, GAME_THROW, aims[i]});
        scene_run(stage, 0, 1);
        stage->controls.command_count = 0;
        float nearest = INFINITY;
        for (game_thing nut; (nut = scene_first(stage, "nut")).id; scene_run(stage, 0, 1)) {
            CHECK(lam_vec2_is_finite(nut.body.position));
            nearest =
                fminf(nearest, lam_vec2_length(lam_vec2_subtract(nut.body.position, aims[i])));
        }
        CHECK(isnan(aims[i].x) || nearest < 0.2f);
        scene_close(stage);
    }
}

static void the_boss_parries_on_guard_and_bars_the_finish_until_beaten(void) {
    const scene_rows rows = scene_flat(30);
    const game_spawn boss = {scene_breed("boss"), {20, 14}};
    scene *stage = scene_open(&(scene_def){rows.text, .spawns = &boss, .spawn_count = 1});
    const game_thing fresh = scene_first(stage, "boss");
    game_place_hero(stage->game, (lam_vec2){23, 14}, 1);
    CHECK(!scene_run_until(stage, DASH | GAME_JUMP, GAME_EVENT_CLEARED, 60));
    CHECK_NEAR(scene_hero(stage).body.position.x, 29 - scene_mover("hero")->half.x, 0.001);
    CHECK(game_observe(stage->game).sight.barred);
    command(stage, (game_command){fresh.id, .guarded = true});
    drop_on(stage, "boss", 1);
    CHECK_INT(stage->events[GAME_EVENT_PARRIED], 1);
    stage->controls.command_count = 0;
    for (uint32_t health = fresh.health; health > 0; health--) {
        CHECK_INT(scene_first(stage, "boss").health, health);
        drop_on(stage, "boss", 1);
        game_place_hero(stage->game, (lam_vec2){25, 14}, 1);
        scene_run(stage, 0, 180);
    }
    CHECK(!game_observe(stage->game).sight.barred);
    CHECK(scene_run_until(stage, GAME_RIGHT, GAME_EVENT_CLEARED, 60));
    scene_close(stage);
}

static void the_boss_stays_this_side_of_its_bars(void) {
    scene_rows rows = scene_flat(30);
    scene_draw(&rows, 'F', 22, 13, 1, 1);
    const game_spawn boss = {scene_breed("boss"), {18, 14}};
    scene *stage = scene_open(&(scene_def){rows.text, .spawns = &boss, .spawn_count = 1});
    command(stage, (game_command){scene_first(stage, "boss").id, .buttons = DASH});
    scene_run(stage, 0, 120);
    const model_body body = scene_first(stage, "boss").body;
    CHECK_NEAR(body.position.x, 22 - scene_mover("boss")->half.x, 0.001);
    CHECK_INT(body.wall, 1);
    scene_close(stage);
}

static void a_foe_on_the_start_cannot_hurt_him_before_he_can_move(void) {
    const char *const levels[] = {"g---------\nXXXXXXXXXX\n", "-Y--------\nXXXXXXXXXX\n",
                                  "M---y-----\nXXXXXXXXXX\n"};
    for (uint32_t i = 0; i < LAM_COUNT(levels); i++) {
        scene *stage = scene_open(&(scene_def){levels[i]});
        CHECK_INT(scene_run_until(stage, GAME_RIGHT, GAME_EVENT_DIED, 120), i == 2);
        scene_close(stage);
    }
}

static void a_foe_wakes_just_off_the_screen_and_sleeps_again_far_behind(void) {
    scene_rows rows = scene_flat(200);
    scene_draw(&rows, '#', 60, 10, 1, 1);
    scene_draw(&rows, 'g', 60, 9, 1, 1);
    scene *stage = open_rows(&rows);
    for (uint32_t tick = 0; tick < 600 && !scene_first(stage, "walker").id; tick++) {
        scene_run(stage, DASH, 1);
    }
    CHECK_BETWEEN(60.5f - game_observe(stage->game).sight.screen.most.x, 1, 3);
    CHECK_INT(game_observe(stage->game).backstage.sleeper_count, 0);
    scene_run(stage, DASH, 240);
    CHECK_INT(scene_first(stage, "walker").id, 0);
    CHECK_INT(game_observe(stage->game).backstage.sleeper_count, 1);
    scene_close(stage);
}

static void a_foe_placed_in_a_wall_comes_out_or_is_left_out(void) {
    scene_rows rows = scene_flat(40);
    scene_draw(&rows, '#', 10, 0, 12, 14);
    const uint32_t walker = scene_breed("walker");
    const game_spawn spawns[] = {{walker, {6, 14.6f}}, {walker, {16, 8}}};
    scene *stage = scene_open(&(scene_def){rows.text, .spawns = spawns, .spawn_count = 2});
    CHECK_INT(game_observe(stage->game).backstage.thing_count, 2);
    CHECK_NEAR(scene_first(stage, "walker").body.position.y, 14 - scene_mover("walker")->half.y,
               1e-4);
    scene_close(stage);
}

static void a_posting_holds_only_off_the_screen_within_reach_and_out_of_walls(void) {
    scene_rows rows = scene_flat(200);
    scene_draw(&rows, 'g', 45, 13, 1, 1);
    scene *stage = open_rows(&rows);
    const game_posting postings[] = {{0, 28, 13}, {0, 90, 13},        {0, 50, 14},
                                     {7, 50, 13}, {0, INT32_MIN, 13}, {0, 50, 13}};
    for (uint32_t i = 0; i < LAM_COUNT(postings); i++) {
        stage->controls.postings[0] = postings[i];
        stage->controls.posting_count = 1;
        scene_run(stage, 0, 1);
        REQUIRE(game_observe(stage->game).backstage.sleeper_count == 1);
        CHECK_NEAR(game_observe(stage->game).backstage.sleepers[0].feet.x, i < 5 ? 45.5 : 50.5, 0);
    }
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_block_gives_its_prize_once),
        TEST(a_covered_block_drops_its_prize_below),
        TEST(only_a_powered_up_hero_breaks_a_brick),
        TEST(a_struck_brick_fells_the_foe_on_it),
        TEST(a_hundred_coins_give_a_life_but_not_in_a_game_of_one_life),
        TEST(a_cannon_fires_at_the_hero_on_a_beat_unless_he_is_beside_it),
        TEST(a_stomp_leaves_what_the_levels_expect),
        TEST(a_burr_cannot_be_stomped_and_a_walker_hurts_from_the_side),
        TEST(the_fastest_fall_stomps_two_foes_side_by_side),
        TEST(a_kicked_shell_fells_foes_and_comes_back_to_hurt),
        TEST(a_stomp_stops_a_sliding_shell),
        TEST(a_hurt_costs_one_power_and_is_followed_by_mercy),
        TEST(at_full_power_he_throws_two_shots_at_a_time),
        TEST(a_plant_is_unseen_and_harmless_in_its_pipe),
        TEST(a_thrown_nut_passes_through_its_aim),
        TEST(the_boss_parries_on_guard_and_bars_the_finish_until_beaten),
        TEST(the_boss_stays_this_side_of_its_bars),
        TEST(a_foe_on_the_start_cannot_hurt_him_before_he_can_move),
        TEST(a_foe_wakes_just_off_the_screen_and_sleeps_again_far_behind),
        TEST(a_foe_placed_in_a_wall_comes_out_or_is_left_out),
        TEST(a_posting_holds_only_off_the_screen_within_reach_and_out_of_walls),
    };
    return test_run(cases, LAM_COUNT(cases));
}
