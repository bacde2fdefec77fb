/* Line of sight against the distance to every wall, and what a finder says of a leg. */
#include "land.h"

/* Level, upright, tiny and empty segments among the others. */
static lam_vec2 other_end(land *world, lam_vec2 from) {
    const lam_vec2 any = land_any_point(world);
    const lam_vec2 near = lam_vec2_advance(from, lam_vec2_subtract(any, from), 0.2f);
    const lam_vec2 ends[] = {any,
                             any,
                             near,
                             near,
                             {near.x, from.y},
                             {from.x, any.y},
                             from,
                             {any.x, nextafterf(from.y, INFINITY)}};
    return ends[land_below(world, LAM_COUNT(ends))];
}

static void a_circle_slides_just_where_no_wall_is_nearer_than_its_radius(void) {
    uint32_t answers[2] = {0};
    for (uint32_t seed = 0; seed < 150; seed++) {
        land world = land_make(seed, (land_def){seed < 12 ? 150 : 24, .wraps = seed % 4 == 1});
        const double hair = land_hair(&world), range = 3000 * hair;
        for (int32_t i = 0; i < 60; i++) {
            const lam_vec2 from = land_any_point(&world), to = other_end(&world, from);
            const double room = land_clearance(&world, from, to, range);
            if (room < -hair) {
                CHECK(!lam_terrain_is_clear(world.terrain, from, to, 0));
                CHECK(!lam_terrain_is_clear(world.terrain, to, from, land_any_radius(&world)));
                answers[0]++;
            } else if (room > hair) {
                CHECK(lam_terrain_is_clear(world.terrain, from, to, 0));
                CHECK(lam_terrain_is_clear(world.terrain, to, from, (float)(room - hair)));
                CHECK(room == range ||
                      !lam_terrain_is_clear(world.terrain, from, to, (float)(room + 2 * hair)));
                answers[1]++;
            }
            if (i % 10 == 0) {
                land_edit(&world);
            }
        }
        land_release(&world);
    }
    CHECK(answers[0] > 2000 && answers[1] > 2000);
}

static const char *const joints[] = {
    "......", //
    ".#..#.", //
    "..#.#.", //
    "......", //
};

static void a_line_may_touch_a_wall_but_not_pass_through_a_joint(void) {
    const struct {
        lam_vec2 from, to;
        float radius;
        bool clear;
    } cases[] = {
        {{0, 1}, {6, 1}, 0, true},                /* along the tops of walls */
        {{0, 0}, {6, 0}, 0, true},                /* along the edge */
        {{0.5f, 1.5f}, {1.5f, 0.5f}, 0, true},    /* past a corner */
        {{1.5f, 2.5f}, {2.5f, 1.5f}, 0, false},   /* between two that meet diagonally */
        {{0.5f, 2}, {3.5f, 2}, 0, false},         /* the same, along their sides */
        {{3.5f, 2}, {5.5f, 2}, 0, false},         /* between two that share a side */
        {{3.5f, 0.5f}, {3.5f, 3.5f}, 0.5f, true}, /* a perfect fit */
        {{3.5f, 0.5f}, {3.5f, 3.5f}, 0.501f, false},
        {{0.5f, 0.5f}, {-0.01f, 0.5f}, 0, false},
        {{0.5f, 0.5f}, {1e30f, 0.5f}, 0, false},
        {{0.5f, 0.5f}, {NAN, 0.5f}, 0, false},
        {{0.5f, 0.5f}, {0.5f, 0.5f}, -1, false},
        {{0.5f, 0.5f}, {0.5f, 0.5f}, NAN, false},
        {{0.5f, 0.5f}, {2.5f, 0.6f}, INFINITY, false},
    };
    land world = land_draw(joints, LAM_COUNT(joints));
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const lam_vec2 from = cases[i].from, to = cases[i].to;
        CHECK_INT(lam_terrain_is_clear(world.terrain, from, to, cases[i].radius), cases[i].clear);
        CHECK_INT(lam_terrain_is_clear(world.terrain, to, from, cases[i].radius), cases[i].clear);
    }
    land_release(&world);
}

static lam_leg leg_of(const land *world, lam_vec2 from, lam_vec2 to) {
    return lam_pathfinder_leg(world->finder, NULL, from, (lam_waypoint){to});
}

static void a_diagonal_between_centres_may_not_cut_a_corner(void) {
    land world = land_draw(joints, LAM_COUNT(joints));
    CHECK_INT(leg_of(&world, (lam_vec2){0.5f, 1.5f}, (lam_vec2){1.5f, 0.5f}), LAM_LEG_BLOCKED);
    CHECK_INT(leg_of(&world, (lam_vec2){0.5f, 1.5f}, (lam_vec2){1, 1}), LAM_LEG_BEST);
    CHECK_INT(leg_of(&world, (lam_vec2){2.5f, 0.5f}, (lam_vec2){3.5f, 1.5f}), LAM_LEG_BEST);
    land_release(&world);
}

static void a_leg_is_best_only_on_the_cheapest_ground(void) {
    const char *const rows[] = {"..3..", "....."};
    land world = land_draw(rows, LAM_COUNT(rows));
    CHECK_INT(leg_of(&world, (lam_vec2){0.5f, 0.5f}, (lam_vec2){4.5f, 0.5f}), LAM_LEG_OPEN);
    CHECK_INT(leg_of(&world, (lam_vec2){0.5f, 1.5f}, (lam_vec2){4.5f, 1.2f}), LAM_LEG_BEST);
    CHECK_INT(leg_of(&world, (lam_vec2){1.5f, 0.5f}, (lam_vec2){2.5f, 1.5f}), LAM_LEG_BEST);
    land_release(&world);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_circle_slides_just_where_no_wall_is_nearer_than_its_radius),
        TEST(a_line_may_touch_a_wall_but_not_pass_through_a_joint),
        TEST(a_diagonal_between_centres_may_not_cut_a_corner),
        TEST(a_leg_is_best_only_on_the_cheapest_ground),
    };
    return test_run(cases, LAM_COUNT(cases));
}
