/* A formation on the march: gaps, bends, changes of members, and stragglers. */
#include "parade.h"

#include <support/harness.h>

#include <lamina/base/random.h>

static const lam_vec2 east = {1, 0};
static const float dressed = 0.2f * PARADE_PITCH;

static parade *any_parade(lam_random *random, uint32_t round, uint32_t least, lam_vec2 middle) {
    const lam_formation_def def = {(lam_formation_shape)(1 + round % 4)};
    return parade_create(def, least + lam_random_below(random, 16), middle);
}

static void go_to(parade *scene, float x, float y) {
    parade_go(scene, &(lam_vec2){x, y}, 1);
}

static void in_the_open_it_keeps_its_pace_and_halts_in_shape_on_the_goal(void) {
    lam_random random = lam_random_make(1, 2);
    for (uint32_t round = 0; round < 16; round++) {
        parade *scene = any_parade(&random, round, 1, lam_vec2_make(50, 30));
        scene->formation.walls = NULL;
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&random, 0, LAM_TAU));
        const lam_vec2 goal = lam_vec2_advance(parade_center(scene), way, 18);
        go_to(scene, goal.x, goal.y);
        CHECK(parade_arrives(scene, 30));
        CHECK_BETWEEN(scene->seconds, 18 / PARADE_SPEED, 18 / (0.8f * PARADE_SPEED) + 3);
        CHECK_BETWEEN(parade_misfit(scene, goal, way), 0, dressed);
        CHECK_INT(scene->changes, 0);
        CHECK(!scene->narrowed);
        parade_destroy(scene);
    }
}

static void it_narrows_at_a_gap_and_forms_again_with_no_slot_changing_hands(void) {
    lam_random random = lam_random_make(2, 2);
    for (uint32_t round = 0; round < 32; round++) {
        parade *scene = any_parade(&random, round, 6, lam_vec2_make(14, 30));
        const float half = 0.25f * (float)(2 + lam_random_below(&random, round % 4 == 1 ? 2 : 4));
        const float length = lam_random_range(&random, 0.3f, 6);
        parade_wall(scene, 30, 0, 30 + length, 30 - half);
        parade_wall(scene, 30, 30 + half, 30 + length, 60);
        parade_go(scene, (lam_vec2[]){{20, 30}, {55, 30}}, 2);
        CHECK(parade_arrives(scene, 90));
        CHECK(scene->narrowed && !scene->state.narrowed);
        CHECK_BETWEEN(scene->least_clearance, 0.99f * PARADE_RADIUS, 1);
        CHECK_BETWEEN(scene->least_apart, 0.85f, 2);
        CHECK_BETWEEN(parade_misfit(scene, lam_vec2_make(55, 30), east), 0, dressed);
        CHECK_INT(scene->changes, 0);
        parade_destroy(scene);
    }
}

static void round_the_end_of_a_wall_no_slot_enters_it(void) {
    lam_random random = lam_random_make(3, 2);
    for (uint32_t round = 0; round < 12; round++) {
        parade *scene = any_parade(&random, round, 2, lam_vec2_make(16, 40));
        const float thickness = 0.25f * (float)(1 + lam_random_below(&random, 12));
        const float beyond = 30.5f + thickness;
        parade_wall(scene, 30, 22, 30 + thickness, 60);
        parade_go(scene, (lam_vec2[]){{29.5f, 21.5f}, {beyond, 21.5f}, {beyond + 15, 41.5f}}, 3);
        CHECK(parade_arrives(scene, 90));
        CHECK_BETWEEN(scene->least_clearance, 0.9f * PARADE_RADIUS, 1);
        CHECK_BETWEEN(
            parade_misfit(scene, lam_vec2_make(beyond + 15, 41.5f), lam_vec2_make(0.6f, 0.8f)), 0,
            dressed);
        parade_destroy(scene);
    }
}

static void note_spots(const parade *scene, lam_vec2 *spots) {
    for (uint32_t i = 0; i < scene->formation.member_count; i++) {
        spots[i] = scene->members[i].kept.spot;
    }
}

/* The sum of how far the first members' slots are from where they were, and the furthest. */
static lam_vec2 shifts_from(const parade *scene, const lam_vec2 *spots, uint32_t count) {
    lam_vec2 shifts = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const float shift =
            lam_plane_distance(&scene->plane, spots[i], scene->members[i].kept.spot);
        shifts = lam_vec2_make(shifts.x + shift, lam_max(shifts.y, shift));
    }
    return shifts;
}

/* The most walking that any two of them would save by trading their new slots. */
static float best_trade(const parade *scene, const lam_vec2 *spots, uint32_t count) {
    const lam_plane *plane = &scene->plane;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const lam_vec2 one = scene->members[i].kept.spot;
            const lam_vec2 other = scene->members[j].kept.spot;
            most = lam_max(most, lam_plane_distance(plane, spots[i], one) +
                                     lam_plane_distance(plane, spots[j], other) -
                                     lam_plane_distance(plane, spots[i], other) -
                                     lam_plane_distance(plane, spots[j], one));
        }
    }
    return most;
}

static void when_one_dies_or_joins_the_rest_only_close_up(void) {
    lam_random random = lam_random_make(4, 2);
    for (uint32_t round = 0; round < 64; round++) {
        parade *scene = any_parade(&random, round, 4, lam_vec2_make(20, 30));
        uint32_t *count = &scene->formation.member_count;
        const bool joins = round / 4 % 2 == 0;
        go_to(scene, 40, 30);
        parade_run(scene, round / 8 % 2 == 0 ? 5 : 14);
        if (joins) {
            scene->members[*count] = (lam_marcher){{18, 30}, PARADE_RADIUS, PARADE_SPEED};
        } else {
            const uint32_t dead = lam_random_below(&random, *count);
            scene->members[dead] = scene->members[--*count];
        }
        const uint32_t stayed = *count;
        lam_vec2 spots[LAM_MAX_MARCHERS] = {0};
        note_spots(scene, spots);
        *count += joins;
        REQUIRE(lam_formation_update(&scene->formation, 0, NULL) == LAM_OK);
        const lam_vec2 shifts = shifts_from(scene, spots, stayed);
        CHECK_BETWEEN(shifts.x / (float)stayed, 0, PARADE_PITCH);
        CHECK_BETWEEN(best_trade(scene, spots, stayed), 0, 1e-3);
        parade_run(scene, 16);
        CHECK(scene->state.arrived);
        CHECK_INT(scene->changes, 0);
        const lam_vec2 middle = lam_formation_middle(&scene->formation);
        CHECK_NEAR(middle.x, 40, PARADE_PITCH / 2);
        CHECK_BETWEEN(parade_misfit(scene, middle, scene->state.facing), 0, dressed);
        parade_destroy(scene);
    }
}

static void the_members_order_in_the_list_means_nothing(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_WEDGE}, 10, (lam_vec2){20, 30});
    go_to(scene, 40, 30);
    parade_run(scene, 4);
    const lam_marcher first = scene->members[0];
    scene->members[0] = scene->members[9];
    scene->members[9] = first;
    CHECK(parade_arrives(scene, 20));
    CHECK_INT(scene->changes, 0);
    parade_destroy(scene);
}

static void told_to_go_back_each_faces_about_where_it_stands(void) {
    const lam_formation_def shapes[] = {
        {LAM_FORMATION_LINE}, {LAM_FORMATION_COLUMN}, {LAM_FORMATION_CIRCLE}};
    for (uint32_t round = 0; round < 6; round++) {
        parade *scene = parade_create(shapes[round % 3], 12, lam_vec2_make(20, 30));
        go_to(scene, 40, 30);
        parade_run(scene, round < 3 ? 6 : 14);
        lam_vec2 spots[LAM_MAX_MARCHERS] = {0};
        note_spots(scene, spots);
        go_to(scene, 15, 30);
        parade_run(scene, 2 * PARADE_TICK);
        CHECK_BETWEEN(shifts_from(scene, spots, 12).y, 0, PARADE_PITCH / 2);
        CHECK(parade_arrives(scene, 20));
        CHECK_BETWEEN(parade_misfit(scene, lam_vec2_make(15, 30), lam_vec2_make(-1, 0)), 0,
                      dressed);
        parade_destroy(scene);
    }
}

static void it_changes_shape_on_the_march_and_faces_as_told(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_LINE}, 9, (lam_vec2){20, 30});
    scene->facing = lam_vec2_make(0, 5);
    go_to(scene, 45, 30);
    parade_run(scene, 4);
    scene->formation.def.shape = LAM_FORMATION_WEDGE;
    CHECK(parade_arrives(scene, 20));
    CHECK_BETWEEN(parade_misfit(scene, lam_vec2_make(45, 30), lam_vec2_make(0, 1)), 0, dressed);
    parade_destroy(scene);
}

static void it_waits_for_a_straggler_but_not_for_ever(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_LINE}, 6, (lam_vec2){20, 30});
    go_to(scene, 60, 30);
    parade_run(scene, 4);
    const float left_at = scene->members[2].position.x;
    scene->rooted[2] = true;
    parade_run(scene, 2);
    CHECK_BETWEEN(scene->members[0].position.x - left_at, 0, 3 * PARADE_PITCH);
    CHECK_BETWEEN(scene->state.speed, 0, PARADE_SPEED / 4);
    CHECK(!scene->members[2].lost);
    parade_run(scene, 3);
    CHECK(scene->members[2].lost && !scene->state.stuck);
    CHECK_NEAR(scene->state.speed, 0.8f * PARADE_SPEED, 0.01);
    scene->rooted[2] = false;
    CHECK(parade_arrives(scene, 30));
    CHECK_BETWEEN(parade_misfit(scene, lam_vec2_make(60, 30), east), 0, dressed);
    CHECK_INT(scene->changes, 0);
    parade_destroy(scene);
}

static void it_is_stuck_while_most_cannot_move(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_LINE}, 3, (lam_vec2){20, 30});
    scene->rooted[0] = scene->rooted[1] = true;
    go_to(scene, 40, 30);
    CHECK(!parade_arrives(scene, 6));
    CHECK(scene->state.stuck);
    CHECK_BETWEEN(scene->members[2].position.x, 19, 25);
    scene->rooted[0] = scene->rooted[1] = false;
    CHECK(parade_arrives(scene, 20));
    parade_destroy(scene);
}

static void a_slow_member_sets_the_pace_unless_it_is_away(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_LINE}, 4, (lam_vec2){20, 30});
    scene->members[1].speed = 1;
    go_to(scene, 60, 30);
    parade_run(scene, 8);
    CHECK_NEAR(scene->state.speed, 0.8f, 0.01);
    scene->members[1].away = true;
    parade_run(scene, 3);
    CHECK_NEAR(scene->state.speed, 0.8f * PARADE_SPEED, 0.01);
    parade_destroy(scene);
}

static void a_door_that_shuts_cuts_the_way_short(void) {
    parade *scene = parade_create((lam_formation_def){LAM_FORMATION_LINE}, 5, (lam_vec2){20, 30});
    go_to(scene, 60, 30);
    parade_run(scene, 3);
    const uint32_t revision = scene->state.revision;
    const float door = lam_formation_head(&scene->formation).x - 1;
    parade_wall(scene, door, 0, door + 0.25f, 60);
    parade_run(scene, 6);
    CHECK(scene->state.revision > revision && scene->state.blocked);
    CHECK_BETWEEN(scene->least_clearance, 0.9f * PARADE_RADIUS, 1);
    CHECK_BETWEEN(parade_center(scene).x, door - 2, door);
    parade_destroy(scene);
}

static void it_marches_the_short_way_over_both_seams(void) {
    lam_random random = lam_random_make(5, 2);
    for (uint32_t round = 0; round < 4; round++) {
        parade *scene = any_parade(&random, round, 4, lam_vec2_make(99.5f, 50));
        scene->plane.wrap = lam_vec2_make(100, 60);
        const lam_vec2 way = {0.6f, 0.8f};
        const lam_vec2 goal =
            lam_plane_wrap(&scene->plane, lam_vec2_advance(parade_center(scene), way, 20));
        go_to(scene, goal.x, goal.y);
        CHECK(parade_arrives(scene, 12));
        CHECK_BETWEEN(parade_misfit(scene, goal, way), 0, dressed);
        CHECK_INT(scene->changes, 0);
        parade_destroy(scene);
    }
}

/* As in a crush: each is behind for less than the patience, but somebody always is. */
static void it_does_not_stand_for_ever_for_members_who_lag_in_turn(void) {
    parade *scene =
        parade_create((lam_formation_def){LAM_FORMATION_LINE}, 8, lam_vec2_make(10, 30));
    parade_go(scene, &(lam_vec2){90, 30}, 1);
    parade_run(scene, 4);
    const float before = scene->state.front;
    for (uint32_t second = 0; second < 30; second++) {
        lam_marcher *laggard = &scene->members[second % 8];
        for (uint32_t tick = 0; tick < 20; tick++) {
            laggard->position.x = laggard->kept.spot.x - 2 * PARADE_PITCH;
            parade_step(scene);
        }
        CHECK(!laggard->lost && !scene->state.stuck);
        if (second == 8) {
            CHECK_BETWEEN(scene->state.front - before, 0, PARADE_PITCH);
        }
    }
    CHECK_BETWEEN(scene->state.front - before, 10, 20);
    CHECK(parade_arrives(scene, 40));
    parade_destroy(scene);
}

static void two_who_cannot_pass_at_a_narrow_halt_trade_slots(void) {
    parade *scene =
        parade_create((lam_formation_def){LAM_FORMATION_LINE}, 2, lam_vec2_make(10, 30));
    parade_wall(scene, 15, 0, 40, 29.25f);
    parade_wall(scene, 15, 30.75f, 40, 60);
    parade_go(scene, &(lam_vec2){30, 30}, 1);
    for (uint32_t tick = 0; tick < 600 && scene->state.stage != LAM_FORMATION_HALTED; tick++) {
        scene->members[1].position.y = 30.45f; /* out of place, so that they do not arrive yet */
        parade_step(scene);
    }
    REQUIRE(scene->state.narrowed && !scene->state.arrived);
    for (uint32_t i = 0; i < 2; i++) {
        scene->members[i].position = scene->members[1 - i].place;
        scene->rooted[i] = true;
    }
    scene->changes = 0;
    CHECK(parade_arrives(scene, 5));
    CHECK_INT(scene->changes, 2);
    parade_destroy(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(in_the_open_it_keeps_its_pace_and_halts_in_shape_on_the_goal),
        TEST(it_narrows_at_a_gap_and_forms_again_with_no_slot_changing_hands),
        TEST(round_the_end_of_a_wall_no_slot_enters_it),
        TEST(when_one_dies_or_joins_the_rest_only_close_up),
        TEST(the_members_order_in_the_list_means_nothing),
        TEST(told_to_go_back_each_faces_about_where_it_stands),
        TEST(it_changes_shape_on_the_march_and_faces_as_told),
        TEST(it_waits_for_a_straggler_but_not_for_ever),
        TEST(it_is_stuck_while_most_cannot_move),
        TEST(a_slow_member_sets_the_pace_unless_it_is_away),
        TEST(a_door_that_shuts_cuts_the_way_short),
        TEST(it_marches_the_short_way_over_both_seams),
        TEST(it_does_not_stand_for_ever_for_members_who_lag_in_turn),
        TEST(two_who_cannot_pass_at_a_narrow_halt_trade_slots),
    };
    return test_run(cases, LAM_COUNT(cases));
}
