/* The rules of movement alone: the hero's reach, what is forgiven him, and what never happens. */
#include "scene.h"
#include "support/harness.h"

#include <lamina/base/random.h>

#include <math.h>

enum {
    WIDTH = 64,
    HEIGHT = 16,
    GROUND = 14,
    EDGE = 30, /* where a wall or a gap begins */
    DASH = GAME_RIGHT | GAME_RUN,
};

static uint8_t tiles[WIDTH * HEIGHT];
static const model_map map = {tiles, WIDTH, HEIGHT};
static const model_mover *hero;

static void lay(int32_t wall, int32_t gap) {
    hero = scene_mover("hero");
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t past = i % WIDTH - EDGE;
        const int32_t top = past >= 0 && past < gap ? HEIGHT : GROUND - (past >= 0 ? wall : 0);
        tiles[i] = (uint8_t)(i / WIDTH >= top ? MODEL_GROUND : MODEL_EMPTY);
    }
}

static model_body standing(float x, float speed) {
    return (model_body){{x, GROUND - hero->half.y}, {speed, 0}, .facing = 1, .grounded = true};
}

static void run(model_body *body, uint32_t buttons, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        model_step(hero, &map, body, buttons);
    }
}

static float jump_height(uint32_t held) {
    model_body body = standing(5, 0);
    float top = body.position.y;
    for (uint32_t tick = 0; tick < 60; tick++) {
        run(&body, tick < held ? GAME_JUMP : 0, 1);
        top = lam_min(top, body.position.y);
    }
    CHECK(body.grounded);
    return body.position.y - top;
}

/* Of 20 starting places at full speed, from how many some moment's jump gets across. */
static uint32_t crossings(int32_t wall, int32_t gap, uint32_t buttons) {
    lay(wall, gap);
    const float speed = buttons & GAME_RUN ? hero->run : hero->walk;
    uint32_t count = 0;
    for (uint32_t start = 0; start < 20; start++) {
        bool crosses = false;
        for (uint32_t wait = 0; wait < 50 && !crosses; wait++) {
            model_body body = standing(EDGE - speed * (30 + (float)start / 20) / 60, speed);
            run(&body, buttons, wait);
            run(&body, buttons | GAME_JUMP, 80);
            crosses = body.position.x > (float)(EDGE + gap + 1) && body.position.y < GROUND;
        }
        count += crosses;
    }
    return count;
}

static void he_walks_and_runs_at_the_speeds_that_levels_assume(void) {
    lay(0, 0);
    model_body body = standing(1, 0);
    run(&body, GAME_RIGHT, 40);
    CHECK_NEAR(body.velocity.x, 10.2, 1e-4);
    run(&body, DASH, 40);
    const float from = body.position.x;
    run(&body, DASH, 60);
    CHECK_NEAR(body.position.x - from, 20.4, 1e-3);
}

static void he_starts_turns_and_stops_quickly(void) {
    lay(0, 0);
    model_body body = standing(20, 0);
    run(&body, GAME_RIGHT, 10);
    CHECK(body.velocity.x > 8);
    body = standing(20, hero->run);
    run(&body, GAME_LEFT | GAME_RUN, 5);
    CHECK(body.velocity.x < 0);
    body = standing(20, hero->walk);
    run(&body, GAME_LEFT | GAME_RIGHT, 25);
    CHECK(body.velocity.x == 0);
    CHECK_BETWEEN(body.position.x, 20.5, 21);
}

static void a_jump_is_higher_for_each_tick_that_it_is_held(void) {
    lay(0, 0);
    CHECK_NEAR(jump_height(1), 1.6, 0.02);
    for (uint32_t held = 1; held < hero->lift_ticks; held++) {
        CHECK(jump_height(held + 1) > jump_height(held));
    }
    /* A button that is never let go makes one jump. */
    CHECK_NEAR(jump_height(60), 4.2, 0.02);
}

static void he_steers_in_the_air(void) {
    lay(0, 0);
    model_body body = standing(20, hero->walk);
    run(&body, GAME_RIGHT | GAME_JUMP, 4);
    run(&body, GAME_LEFT | GAME_JUMP, 28);
    CHECK(!body.grounded);
    CHECK(body.position.x < 20);
}

static void his_reach_is_the_one_that_levels_assume(void) {
    CHECK_INT(crossings(4, 0, GAME_RIGHT), 20);
    CHECK_INT(crossings(4, 0, DASH), 20);
    CHECK_INT(crossings(5, 0, GAME_RIGHT) + crossings(5, 0, DASH), 0);
    CHECK_INT(crossings(0, 5, GAME_RIGHT), 20);
    CHECK_INT(crossings(0, 7, GAME_RIGHT), 0);
    CHECK_INT(crossings(0, 11, DASH), 20);
    CHECK_INT(crossings(0, 14, DASH), 0);
}

static void a_run_crosses_a_gap_of_one_tile_and_a_walk_drops_into_it(void) {
    lay(0, 1);
    for (uint32_t start = 0; start < 40; start++) {
        model_body runner = standing(25 + (float)start / 100, hero->run);
        model_body walker = standing(25 + (float)start / 100, hero->walk);
        run(&runner, DASH, 60);
        run(&walker, GAME_RIGHT, 60);
        CHECK(runner.grounded && runner.velocity.x == hero->run);
        CHECK(walker.position.y > GROUND);
    }
}

static void he_may_jump_for_a_few_ticks_after_a_ledge_and_before_a_landing(void) {
    lay(0, 20);
    for (uint32_t late = 0; late < 10; late++) {
        model_body body = standing(28, hero->walk);
        while (body.grounded) {
            run(&body, GAME_RIGHT, 1);
        }
        run(&body, GAME_RIGHT, late);
        CHECK_INT(model_step(hero, &map, &body, GAME_JUMP).jumped, late < hero->grace_ticks);
    }
    const model_body high = {{5, 8}, .facing = 1};
    uint32_t fall = 0;
    for (model_body body = high; !body.grounded; fall++) {
        run(&body, 0, 1);
    }
    for (uint32_t early = 0; early < 10; early++) {
        model_body body = high;
        run(&body, 0, fall - early);
        run(&body, GAME_JUMP, early);
        CHECK_INT(model_step(hero, &map, &body, GAME_JUMP).jumped, early <= hero->buffer_ticks);
    }
}

static void grace_gives_no_second_jump(void) {
    lay(0, 0);
    model_body body = standing(5, 0);
    run(&body, 0, 1);
    run(&body, GAME_JUMP, 1);
    run(&body, 0, 1);
    CHECK(!model_step(hero, &map, &body, GAME_JUMP).jumped);
}

/* Returns the column that he strikes, or -1. */
static int32_t strike_from(float x) {
    model_body body = standing(x, 0);
    for (uint32_t tick = 0; tick < 30; tick++) {
        const model_bump bump = model_step(hero, &map, &body, GAME_JUMP);
        if (bump.struck) {
            return bump.column;
        }
    }
    return -1;
}

static void his_head_slips_round_a_corner_and_strikes_the_tile_over_his_centre(void) {
    lay(0, 0);
    tiles[10 * WIDTH + 10] = tiles[10 * WIDTH + 11] = MODEL_BRICK;
    CHECK_INT(strike_from(9.9f), -1);
    CHECK_INT(strike_from(10), 10);
    CHECK_INT(strike_from(10.9f), 10);
    CHECK_INT(strike_from(11.1f), 11);
    CHECK_INT(strike_from(12.1f), -1);
}

static void a_platform_stops_only_a_fall_and_a_hidden_block_only_a_rise(void) {
    lay(0, 0);
    tiles[11 * WIDTH + 5] = MODEL_PLATFORM;
    tiles[11 * WIDTH + 10] = tiles[13 * WIDTH + 12] = MODEL_HIDDEN;
    model_body body = standing(5.5f, 0);
    run(&body, GAME_JUMP, 60);
    CHECK_NEAR(body.position.y + hero->half.y, 11, 0);
    CHECK_INT(strike_from(10.5f), 10);
    body = (model_body){{10.5f, 8}};
    run(&body, 0, 60);
    run(&body, GAME_RIGHT, 60);
    CHECK(body.position.x > 15 && body.position.y > 13);
}

static void he_keeps_his_feet_on_a_slope_at_a_run(void) {
    lay(0, 0);
    const model_ledge hill[] = {{{10, 14}, {16, 11}}, {{16, 11}, {22, 14}}};
    const model_map hilly = {tiles, WIDTH, HEIGHT, hill, LAM_COUNT(hill)};
    model_body body = standing(8, hero->run);
    float top = GROUND;
    while (body.position.x < 24) {
        model_step(hero, &hilly, &body, DASH);
        CHECK(body.grounded);
        top = lam_min(top, body.position.y + hero->half.y);
    }
    CHECK_NEAR(top, 11, 0.1);
}

static void a_ledge_minder_knows_an_edge_from_a_wall(void) {
    lay(0, 3);
    model_body body = standing(29.8f, 0);
    CHECK(model_is_at_edge(hero, &map, &body));
    const model_ledge plank = {{30, 14}, {33, 14.2f}};
    CHECK(!model_is_at_edge(hero, &(model_map){tiles, WIDTH, HEIGHT, &plank, 1}, &body));
    body.facing = -1;
    CHECK(!model_is_at_edge(hero, &map, &body));
    lay(3, 0);
    body = standing(29.75f, 0);
    CHECK(!model_is_at_edge(hero, &map, &body));
}

/* By areas, and not as the model counts cells. */
static bool is_in_a_wall(const model_mover *mover, lam_vec2 place) {
    const lam_vec2 half = {mover->half.x - 0.005f, mover->half.y - 0.005f};
    for (int32_t row = (int32_t)place.y - 2; row <= (int32_t)place.y + 2; row++) {
        for (int32_t column = (int32_t)place.x - 2; column <= (int32_t)place.x + 2; column++) {
            if (model_is_solid(model_tile_at(&map, column, row)) &&
                fabsf((float)column + 0.5f - place.x) < half.x + 0.5f &&
                fabsf((float)row + 0.5f - place.y) < half.y + 0.5f) {
                return true;
            }
        }
    }
    return false;
}

static void no_buttons_take_anyone_into_a_wall_or_over_their_top_speed(void) {
    const char *names[] = {"hero", "hero", "hero", "companion", "boss", "flyer", "hunter"};
    for (uint32_t seed = 0; seed < 140; seed++) {
        const model_mover *mover = scene_mover(names[seed % LAM_COUNT(names)]);
        lam_random dice = lam_random_make(seed, 0);
        lay(0, 0);
        for (uint32_t i = 0; i < 2 * (seed % 100); i++) {
            tiles[lam_random_below(&dice, WIDTH * GROUND)] =
                (uint8_t)(MODEL_HIDDEN + lam_random_below(&dice, 4));
        }
        model_body body = {{32, -2}};
        uint32_t buttons = 0;
        bool holds = true;
        for (uint32_t tick = 0; tick < 1500 && holds; tick++) {
            buttons = lam_random_chance(&dice, 0.1f) ? lam_random_next(&dice) : buttons;
            const float x = body.position.x;
            model_step(mover, &map, &body, buttons);
            holds = !is_in_a_wall(mover, body.position) && body.position.y < GROUND &&
                    fabsf(body.position.x - x) <= mover->run / 60 + 1e-3f;
        }
        CHECK(holds);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(he_walks_and_runs_at_the_speeds_that_levels_assume),
        TEST(he_starts_turns_and_stops_quickly),
        TEST(a_jump_is_higher_for_each_tick_that_it_is_held),
        TEST(he_steers_in_the_air),
        TEST(his_reach_is_the_one_that_levels_assume),
        TEST(a_run_crosses_a_gap_of_one_tile_and_a_walk_drops_into_it),
        TEST(he_may_jump_for_a_few_ticks_after_a_ledge_and_before_a_landing),
        TEST(grace_gives_no_second_jump),
        TEST(his_head_slips_round_a_corner_and_strikes_the_tile_over_his_centre),
        TEST(a_platform_stops_only_a_fall_and_a_hidden_block_only_a_rise),
        TEST(he_keeps_his_feet_on_a_slope_at_a_run),
        TEST(a_ledge_minder_knows_an_edge_from_a_wall),
        TEST(no_buttons_take_anyone_into_a_wall_or_over_their_top_speed),
    };
    return test_run(cases, LAM_COUNT(cases));
}
