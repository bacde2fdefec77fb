/* Getting about by touch, and down potential fields, judged by a flood fill and plain distances. */
#include "land.h"
#include "support/harness.h"

#include <lamina/techniques/navigate/potential.h>

#ifndef SEEDS
#define SEEDS 150
#endif

typedef enum way_of_going {
    BUMPING,
    DETOURING,
    DESCENDING,
} way_of_going;

typedef struct trip {
    bool arrived;
    uint32_t laps, steps;
    uint32_t reversals; /* of its direction, from one step to the next */
    float least_room;
} trip;

static trip travel(const lam_terrain *terrain, lam_groper body, lam_vec2 goal, way_of_going method,
                   uint32_t most_steps) {
    lam_random dice = lam_random_make(most_steps, 1);
    const lam_potential field = {&(lam_charge){goal, .strength = 1}, 1, .wall_strength = 2};
    lam_bump bump = {0};
    lam_descent descent = {0};
    trip made = {.least_room = body.radius};
    lam_vec2 before = {0, 0};
    for (; made.steps < most_steps && !made.arrived && made.laps == 0; made.steps++) {
        const lam_vec2 way = method == BUMPING     ? lam_bump_step(&bump, &body, &goal, &dice)
                             : method == DETOURING ? lam_detour_step(&descent.detour, &body, goal)
                                                   : lam_descent_step(&descent, &field, &body);
        body.position = lam_vec2_advance(body.position, way, body.stride);
        made.arrived = lam_vec2_length(lam_vec2_subtract(goal, body.position)) <= body.stride;
        made.laps = descent.detour.laps;
        made.reversals += lam_vec2_dot(way, before) < -0.5f;
        made.least_room = lam_min(made.least_room, land_room(terrain, body.position, body.radius));
        before = way;
    }
    return made;
}

enum {
    SIDE = 14
};

static lam_vec2 pick_open(const lam_terrain *terrain, lam_random *dice, float room) {
    const float size = lam_terrain_cells(terrain)->cell_size.x;
    for (;;) {
        const float x = lam_random_range(dice, 0, SIDE * size);
        const lam_vec2 point = {x, lam_random_range(dice, 0, SIDE * size)};
        if (land_room(terrain, point, room) > 0) {
            return point;
        }
    }
}

static lam_terrain *make_maze(lam_random *dice, float size, float density) {
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){SIDE, SIDE, .cell_size = {size, size}}, NULL);
    REQUIRE(terrain);
    for (int32_t i = 1; i < SIDE * SIDE; i++) {
        lam_terrain_set(terrain, (lam_cell){i % SIDE, i / SIDE},
                        lam_random_chance(dice, density) ? LAM_TERRAIN_BLOCKED : 1, NULL);
    }
    return terrain;
}

static void cross_mazes(way_of_going method) {
    uint32_t steps = 0, reversals = 0, walled_off = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        const float size = seed % 2 ? 1 : 32;
        lam_terrain *terrain = make_maze(&dice, size, lam_random_range(&dice, 0.1f, 0.4f));
        const lam_walls walls = lam_terrain_walls(terrain);
        lam_groper body = {&walls, .radius = size * lam_random_range(&dice, 0.15f, 0.42f)};
        body.stride = body.radius * lam_random_range(&dice, 0.15f, 0.6f);
        body.position = pick_open(terrain, &dice, body.radius);
        const lam_vec2 goal = pick_open(terrain, &dice, body.radius);
        const lam_cells *cells = lam_terrain_cells(terrain);
        const bool joined =
            lam_passage_connects(lam_terrain_passage(terrain, 0, NULL),
                                 lam_cells_at(cells, body.position), lam_cells_at(cells, goal));
        const trip done =
            travel(terrain, body, goal, method, (uint32_t)(2000 * size / body.stride));
        CHECK_INT(done.arrived == joined && (done.laps == 0) == joined ? 0 : seed + 1, 0);
        CHECK_BETWEEN(done.least_room, 0, HUGE_VALF);
        steps += done.steps;
        reversals += done.reversals;
        walled_off += !joined;
        lam_terrain_destroy(terrain);
    }
    CHECK_BETWEEN(reversals, 0, steps / 200.0); /* it does turn about at the end of a blind alley */
    CHECK(walled_off > 0);
}

static void a_detour_reaches_any_goal_or_knows_that_it_is_walled_off(void) {
    cross_mazes(DETOURING);
}

static void a_descent_gets_out_of_every_trap(void) {
    cross_mazes(DESCENDING);
}

/* A body that takes a while to turn misses the very spot that it leaves a wall for. */
static void a_detour_with_momentum_does_not_go_round_in_a_pocket(void) {
    static const char *const pocket[] = {
        "............", "............", "..#....#....", "..#....#....", "..#....#....",
        "..######....", "............", "............", "............", "............",
    };
    lam_terrain *terrain = land_drawn(pocket, LAM_COUNT(pocket));
    const lam_walls walls = lam_terrain_walls(terrain);
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_groper body = {&walls, NULL, {lam_random_range(&dice, 3.5f, 6.5f), 3}, 0.35f};
        const lam_vec2 goal = {11, lam_random_range(&dice, 6, 9)};
        const float nimbleness = lam_random_range(&dice, 0.25f, 0.6f);
        lam_detour detour = {0};
        lam_vec2 move = {0, 0};
        float walked = 0;
        for (int i = 0; i < 2000 && body.position.x < 10; i++) {
            const lam_vec2 wanted = lam_vec2_scale(lam_detour_step(&detour, &body, goal), 0.05f);
            move = lam_vec2_advance(move, lam_vec2_subtract(wanted, move), nimbleness);
            body.position = lam_vec2_add(body.position, move);
            walked += lam_vec2_length(move);
        }
        CHECK_INT(detour.laps, 0);
        CHECK_BETWEEN(walked, 0, 36); /* once along both sides of the walls, and on to the goal */
    }
    lam_terrain_destroy(terrain);
}

static const char *const yard[] = {
    "..............", "..............", "...##....#....", "...##.........", "..............",
    "......####....", ".........#....", "..#......#....", "..............", "..............",
};

static void a_bumper_gets_round_crates_and_touches_nothing(void) {
    lam_terrain *terrain = land_drawn(yard, LAM_COUNT(yard));
    const lam_walls walls = lam_terrain_walls(terrain);
    for (uint32_t i = 0; i < 40; i++) {
        const float y = 0.5f + (float)(i % 10);
        const trip done = travel(terrain, (lam_groper){&walls, NULL, {0.5f, y}, 0.3f, 0.1f},
                                 lam_vec2_make(13, 10 - y), BUMPING, 5000 + i);
        CHECK(done.arrived && done.least_room > 0);
    }
    lam_terrain_destroy(terrain);
}

static void a_roamer_turns_only_at_walls_and_gets_about(void) {
    lam_terrain *terrain = land_drawn(yard, LAM_COUNT(yard));
    const lam_walls walls = lam_terrain_walls(terrain);
    lam_groper body = {&walls, NULL, {1, 1}, 0.3f, 0.2f};
    lam_random dice = lam_random_make(4, 0);
    lam_bump bump = {0};
    bool seen[LAM_COUNT(yard)][SIDE] = {{false}};
    uint32_t seen_count = 0;
    for (uint32_t i = 0; i < 6000; i++) {
        const lam_bump before = bump;
        const lam_vec2 way = lam_bump_step(&bump, &body, NULL, &dice);
        CHECK(i == 0 || bump.bumps > before.bumps || lam_vec2_dot(way, before.heading) > 0.9999f);
        body.position = lam_vec2_advance(body.position, way, body.stride);
        REQUIRE(land_room(terrain, body.position, body.radius) > 0);
        bool *cell = &seen[(int)body.position.y][(int)body.position.x];
        seen_count += !*cell;
        *cell = true;
    }
    CHECK_BETWEEN(seen_count, 115, 128);
    lam_terrain_destroy(terrain);
}

static void a_wall_follower_goes_round_a_block_with_the_hand_it_was_given(void) {
    lam_terrain *terrain = land_drawn(yard, LAM_COUNT(yard));
    const lam_vec2 middle = {4, 3};
    for (uint32_t variant = 0; variant < 4; variant++) {
        const lam_hand hand = variant % 2 ? LAM_HAND_LEFT : LAM_HAND_RIGHT;
        lam_walls walls = lam_terrain_walls(terrain);
        walls.faces = variant < 2 ? walls.faces : NULL;
        lam_groper body = {&walls, NULL, {2.65f, 3.2f}, 0.3f, 0.05f};
        lam_wall_hold hold = {0};
        float turned = 0;
        for (uint32_t i = 0; i < 400; i++) {
            const lam_vec2 way = lam_wall_follow(&hold, &body, lam_vec2_make(1, 0), hand);
            const lam_vec2 arm = lam_vec2_subtract(body.position, middle);
            turned += lam_vec2_cross(arm, way) * body.stride / lam_vec2_length_squared(arm);
            body.position = lam_vec2_advance(body.position, way, body.stride);
            CHECK_BETWEEN(land_room(terrain, body.position, body.radius), 0, 0.1f);
        }
        /* Twenty of length is two laps of four sides and a circle. */
        CHECK_NEAR(turned / LAM_TAU, hand == LAM_HAND_LEFT ? 2 : -2, 0.1);
    }
    lam_terrain_destroy(terrain);
}

static void walls_that_only_cast_can_be_got_round(void) {
    lam_terrain *terrain = land_drawn(yard, LAM_COUNT(yard));
    lam_walls walls = lam_terrain_walls(terrain);
    walls.faces = NULL;
    for (uint32_t i = 0; i < 30; i++) {
        const float y = 0.5f + (float)(i % 10);
        const trip done = travel(terrain, (lam_groper){&walls, NULL, {0.5f, y}, 0.3f, 0.08f},
                                 lam_vec2_make(13, 10 - y), (way_of_going)(i / 10), 5000);
        CHECK(done.arrived);
        CHECK_BETWEEN(done.least_room, -0.03f, HUGE_VALF);
    }
    lam_terrain_destroy(terrain);
}

static void the_way_across_a_seam_is_taken_and_its_walls_are_felt(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){20, 9, .wrap_x = true}, NULL);
    lam_terrain_fill_rectangle(terrain, lam_vec2_make(0, 3), lam_vec2_make(1, 6),
                               LAM_TERRAIN_BLOCKED, NULL);
    const lam_walls walls = lam_terrain_walls(terrain);
    const lam_plane plane = {.wrap = {20, 0}};
    const lam_vec2 goal = {3, 4.4f};
    const lam_potential field = {&(lam_charge){goal, .strength = 1}, 1, .wall_strength = 2};
    for (uint32_t descends = 0; descends < 2; descends++) {
        lam_groper body = {&walls, &plane, {17, 4.5f}, 0.3f, 0.1f};
        lam_descent descent = {0};
        uint32_t steps = 0;
        for (; steps < 200 && lam_plane_distance(&plane, body.position, goal) > 0.1f; steps++) {
            const lam_vec2 way = descends ? lam_descent_step(&descent, &field, &body)
                                          : lam_detour_step(&descent.detour, &body, goal);
            body.position = lam_plane_wrap(&plane, lam_vec2_advance(body.position, way, 0.1f));
            CHECK(land_room(terrain, body.position, body.radius) > 0);
        }
        CHECK_BETWEEN(steps, 60, 100);
    }
    lam_terrain_destroy(terrain);
}

/* ---- Potential fields ---- */

static float value_at(const lam_potential *field, lam_groper body, float x, float y) {
    body.position = lam_vec2_add(body.position, lam_vec2_make(x, y));
    return lam_potential_at(field, &body).value;
}

static void the_gradient_is_the_slope_of_the_value(void) {
    uint32_t tried = 0, right = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_terrain *terrain = make_maze(&dice, 1, 0.1f);
        const lam_walls walls = lam_terrain_walls(terrain);
        lam_charge charges[4];
        for (uint32_t i = 0; i < LAM_COUNT(charges); i++) {
            charges[i] = (lam_charge){pick_open(terrain, &dice, 0.1f), .falloff = i, .radius = 1};
            charges[i].strength = lam_random_range(&dice, -2, 2);
            charges[i].reach = lam_max(lam_random_range(&dice, -3, 12), 0);
        }
        const lam_potential field = {charges, LAM_COUNT(charges), .wall_strength = 2};
        for (uint32_t i = 0; i < 10; i++, tried++) {
            const lam_groper body = {&walls, NULL, pick_open(terrain, &dice, 0.3f), 0.3f};
            const float step = 1.0f / 512;
            const lam_vec2 rise = {
                value_at(&field, body, step, 0) - value_at(&field, body, -step, 0),
                value_at(&field, body, 0, step) - value_at(&field, body, 0, -step)};
            const lam_vec2 miss =
                lam_vec2_advance(lam_potential_at(&field, &body).gradient, rise, -0.5f / step);
            right += lam_vec2_length(miss) < 0.02f;
        }
        lam_terrain_destroy(terrain);
    }
    CHECK_BETWEEN(right, 0.99 * tried, tried); /* the rest lie on a crease */
}

static void a_descent_swerves_round_a_fire_and_comes_to_rest(void) {
    for (uint32_t i = 0; i < 40; i++) {
        const lam_charge charges[] = {
            {{20, 0}, 1, .radius = 0.5f},
            {{10, (float)(i / 4 % 5) / 2}, i < 20 ? -3 : -30, 1, 4, .falloff = i % 4}};
        const lam_potential field = {charges, LAM_COUNT(charges)};
        lam_groper body = {.radius = 0.4f, .stride = 0.1f};
        lam_descent descent = {0};
        lam_vec2 way = {1, 0};
        float nearest = HUGE_VALF;
        for (uint32_t step = 0; step < 400 && lam_vec2_length(way) > 0; step++) {
            const lam_vec2 before = way;
            way = lam_descent_step(&descent, &field, &body);
            CHECK_BETWEEN(lam_vec2_dot(way, before), -0.2f, 1.001f);
            body.position = lam_vec2_advance(body.position, way, body.stride);
            nearest = lam_min(
                nearest, lam_vec2_length(lam_vec2_subtract(body.position, charges[1].position)));
        }
        CHECK(lam_vec2_length(way) == 0 && body.position.x > 19.4f);
        CHECK_BETWEEN(nearest, 2, 5.5f);
    }
}

static void with_only_repulsors_it_backs_off_and_stays(void) {
    lam_terrain *terrain = land_drawn(yard, LAM_COUNT(yard));
    const lam_walls walls = lam_terrain_walls(terrain);
    const lam_potential field = {&(lam_charge){{7.5f, 7.5f}, -1}, 1};
    lam_groper body = {&walls, NULL, {8, 7}, 0.3f, 0.05f};
    lam_descent descent = {0};
    for (uint32_t i = 0; i < 100; i++) {
        const lam_vec2 way = lam_descent_step(&descent, &field, &body);
        CHECK(i < 40 || lam_vec2_length(way) == 0);
        body.position = lam_vec2_advance(body.position, way, body.stride);
    }
    CHECK_NEAR(body.position.x, 8.65f, 0.06f);
    CHECK_NEAR(body.position.y, 6.35f, 0.06f);
    lam_terrain_destroy(terrain);
}

static void bad_numbers_give_no_step(void) {
    const lam_groper bodies[] = {
        {.position = {NAN, 0}, .radius = 1}, {.radius = 0},        {.radius = 1, .stride = -1},
        {.radius = 1, .gap = NAN},           {.radius = INFINITY}, {.radius = 1}};
    lam_random dice = {0};
    for (uint32_t i = 0; i < LAM_COUNT(bodies); i++) {
        const lam_vec2 goal = {i + 1 < LAM_COUNT(bodies) ? 9 : NAN, 0};
        const lam_potential field = {&(lam_charge){goal, 1}, 1};
        const lam_vec2 ways[] = {
            lam_bump_step(&(lam_bump){0}, &bodies[i], &goal, &dice),
            lam_wall_follow(&(lam_wall_hold){0}, &bodies[i], goal, LAM_HAND_LEFT),
            lam_detour_step(&(lam_detour){0}, &bodies[i], goal),
            lam_descent_step(&(lam_descent){0}, &field, &bodies[i]),
        };
        for (uint32_t k = 0; k < LAM_COUNT(ways); k++) {
            CHECK(ways[k].x == 0 && ways[k].y == 0);
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_detour_reaches_any_goal_or_knows_that_it_is_walled_off),
        TEST(a_detour_with_momentum_does_not_go_round_in_a_pocket),
        TEST(a_descent_gets_out_of_every_trap),
        TEST(a_bumper_gets_round_crates_and_touches_nothing),
        TEST(a_roamer_turns_only_at_walls_and_gets_about),
        TEST(a_wall_follower_goes_round_a_block_with_the_hand_it_was_given),
        TEST(walls_that_only_cast_can_be_got_round),
        TEST(the_way_across_a_seam_is_taken_and_its_walls_are_felt),
        TEST(the_gradient_is_the_slope_of_the_value),
        TEST(a_descent_swerves_round_a_fire_and_comes_to_rest),
        TEST(with_only_repulsors_it_backs_off_and_stays),
        TEST(bad_numbers_give_no_step),
    };
    return test_run(cases, LAM_COUNT(cases));
}
