/* Many agents: they all get there, without overlapping, entering walls, shoving or trembling. */
#include "scene.h"
#include "support/harness.h"

static scene *open_scene(scene_def def) {
    scene *stage = scene_open(&def);
    REQUIRE(stage != NULL);
    return stage;
}

static void check_conduct(const scene *stage) {
    CHECK_BETWEEN(stage->least_gap, 0, 1);
    CHECK(stage->least_wall_gap > -0.011f);
    CHECK_BETWEEN(stage->fastest, 0, 1.0001);
    CHECK_BETWEEN(stage->brushes, 0, 0.15 * stage->moves);
    CHECK_BETWEEN(stage->trembles, 0, 0.06 * stage->moves);
    CHECK_INT(stage->reports, 0);
}

static void finish(scene *stage, float seconds) {
    CHECK(scene_settle(stage, seconds));
    for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        CHECK_BETWEEN(scene_distance(stage, who->position, who->def.goal), 0,
                      0.501f * who->def.radius);
    }
    check_conduct(stage);
    scene_close(stage);
}

static void a_shuffled_square_and_a_circle_all_get_home(void) {
    for (uint64_t seed = 0; seed < 2; seed++) {
        scene *square = open_scene((scene_def){0});
        scene_shuffle(square, 14, seed, seed == 1);
        finish(square, 100);
        scene *circle = open_scene((scene_def){.unit = 37});
        scene_circle(circle, 120, seed, seed == 1);
        finish(circle, 100);
    }
}

static void a_shuffle_on_a_small_wrapping_plane_gets_home(void) {
    scene *stage = open_scene((scene_def){.world.plane = {{-0.8f, -0.8f}, {12.8f, 12.8f}}});
    scene_shuffle(stage, 8, 3, true);
    finish(stage, 80);
}

static void opposed_streams_clear_a_door(void) {
    const int32_t doors[][2] = {{4, 2}, {3, 1}, {2, 2}, {2, 8}};
    for (uint32_t i = 0; i < LAM_COUNT(doors); i++) {
        scene *stage = open_scene((scene_def){.columns = 48, .rows = 22, .unit = i == 1 ? 24 : 1});
        scene_doorway(stage, 20, doors[i][0], doors[i][1], i, i % 2 == 1);
        finish(stage, 130);
    }
}

static void in_a_passage_one_wide_one_file_backs_out(void) {
    for (int32_t length = 1; length <= 9; length += 4) {
        scene *stage = open_scene((scene_def){.columns = 20 + length, .rows = 13});
        const float far_side = 10 + (float)length;
        scene_wall(stage, lam_vec2_make(10, 0), lam_vec2_make(far_side, 6));
        scene_wall(stage, lam_vec2_make(10, 7), lam_vec2_make(far_side, 13));
        for (int i = 0; i < 6; i++) {
            const lam_vec2 west = {3, 2.5f + 1.6f * (float)i};
            const lam_vec2 east = {far_side + 7, west.y};
            scene_add(stage, (walker_def){west, east, 0.4f});
            scene_add(stage, (walker_def){east, west, 0.4f});
        }
        finish(stage, 110);
    }
}

/* In about one run of 70, two wedge each other in a door for good. They must then say so. */
static void all_get_home_through_rooms_with_narrow_doors(void) {
    uint32_t wedged = 0;
    for (uint64_t seed = 0; seed < 5; seed++) {
        scene *stage = open_scene((scene_def){.columns = 25, .rows = 25});
        scene_rooms(stage, 40, 8, seed);
        if (scene_settle(stage, 150)) {
            finish(stage, 1);
            continue;
        }
        wedged++;
        CHECK_BETWEEN(scene_count_home(stage), 34, 38);
        scene_run(stage, 100);
        CHECK(stage->stalls >= 2);
        scene_close(stage);
    }
    CHECK_BETWEEN(wedged, 0, 1);
}

static void three_hundred_sent_to_one_point_settle_round_it_and_fall_still(void) {
    scene *stage = open_scene((scene_def){0});
    const lam_vec2 point = {45, 12};
    for (int i = 0; i < 300; i++) {
        const int row = i / 20;
        scene_add(stage, (walker_def){{1.7f * (float)(i % 20), 1.7f * (float)row}, point});
    }
    CHECK(scene_settle(stage, 70));
    check_conduct(stage);
    CHECK_INT(stage->stalls, 0);
    lam_vec2 middle = {0, 0};
    uint32_t arrivals = 0;
    for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        middle = lam_vec2_advance(middle, who->position, 1.0f / 300);
        arrivals += who->arrivals;
        CHECK_BETWEEN(scene_distance(stage, who->position, point), 0, 18);
    }
    CHECK_BETWEEN(scene_distance(stage, middle, point), 0, 1.5);
    CHECK_BETWEEN(arrivals, 300, 310);
    scene_forget(stage);
    scene_run(stage, 10);
    CHECK_INT(stage->moves, 0);
    CHECK_BETWEEN(stage->least_gap, 0.05, 1);
    scene_close(stage);
}

/* Returns how many steps they take in three seconds, long after they have parted. */
static uint32_t part_heap(uint32_t count, bool cornered, lam_vec2 spot) {
    scene *stage = open_scene(cornered ? (scene_def){.columns = 24, .rows = 24} : (scene_def){0});
    for (uint32_t j = 0; j < count; j++) {
        scene_add(stage, (walker_def){spot, .kind = IDLE});
    }
    CHECK(scene_settle(stage, 10 + (cornered ? 9.0f : 3.0f) * sqrtf((float)count)));
    CHECK_BETWEEN(stage->fastest, 0.1, 0.75);
    CHECK(stage->least_wall_gap > -0.011f);
    for (uint32_t j = 0; j < count; j++) {
        CHECK_BETWEEN(stage->walkers[j].widest, 0, (cornered ? 1.8f : 1) * sqrtf((float)count));
    }
    scene_run(stage, 10);
    scene_forget(stage);
    scene_run(stage, 3);
    CHECK(stage->least_gap > 0);
    const uint32_t moves = stage->moves;
    scene_close(stage);
    return moves;
}

/* Packed into a corner, some may still shift their feet. How many is chaotic, so most heaps are
 * judged rather than each. */
static void those_spawned_on_one_spot_separate_calmly(void) {
    const uint32_t counts[] = {2, 3, 10, 60};
    for (uint32_t i = 0; i < LAM_COUNT(counts); i++) {
        CHECK_INT(part_heap(counts[i], false, (lam_vec2){2, 2}), 0);
        uint32_t calm = 0;
        for (uint32_t spot = 0; spot < 5; spot++) {
            calm +=
                5 * part_heap(counts[i], true, (lam_vec2){2 + 0.01f * (float)spot, 2}) <= counts[i];
        }
        CHECK_BETWEEN(calm, 3, 5);
    }
}

static void a_giant_wades_through_the_small_without_touching_one(void) {
    scene *stage = open_scene((scene_def){0});
    for (int i = 0; i < 300; i++) {
        const int row = i / 15 - 10;
        scene_add(stage, (walker_def){{0.7f * (float)(i % 15), 0.7f * (float)row},
                                      .radius = 0.15f,
                                      .kind = IDLE});
    }
    const walker *giant =
        scene_add(stage, (walker_def){{-8, 0}, {20, 0}, .radius = 2.5f, .priority = 1});
    scene_run(stage, 40);
    CHECK_BETWEEN(giant->home_at, 16, 35);
    CHECK(stage->least_gap > 0);
    scene_close(stage);
}

static uint32_t home_through_a_narrow_door(lam_avoid_def avoid) {
    scene *stage = open_scene((scene_def){.motion.avoid = avoid, .columns = 48, .rows = 22});
    scene_doorway(stage, 30, 1, 3, 1, false);
    scene_run(stage, 70);
    const uint32_t home = scene_count_home(stage);
    CHECK_INT(stage->reports, 0);
    scene_close(stage);
    return home;
}

static void those_who_may_squeeze_are_not_jammed_at_a_door_one_wide(void) {
    CHECK_INT(home_through_a_narrow_door((lam_avoid_def){.squeeze = "1"}), 60);
    CHECK_BETWEEN(home_through_a_narrow_door((lam_avoid_def){0}), 0, 40);
}

static void one_that_has_slipped_out_neither_avoids_nor_is_avoided(void) {
    for (uint32_t slips = 0; slips < 2; slips++) {
        scene *stage =
            open_scene((scene_def){.motion.avoid = {.unless = "priority < 0", .squeeze = "1"}});
        const walker *ghost =
            scene_add(stage, (walker_def){{0, 0}, {20, 0}, .priority = -(float)slips});
        const walker *other = scene_add(stage, (walker_def){{20, 0}, {0, 0}});
        CHECK(scene_settle(stage, 30));
        CHECK_INT(stage->least_gap < 0, slips);
        CHECK_INT(ghost->widest + other->widest < 0.01f, slips);
        scene_close(stage);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_shuffled_square_and_a_circle_all_get_home),
        TEST(a_shuffle_on_a_small_wrapping_plane_gets_home),
        TEST(opposed_streams_clear_a_door),
        TEST(those_who_may_squeeze_are_not_jammed_at_a_door_one_wide),
        TEST(one_that_has_slipped_out_neither_avoids_nor_is_avoided),
        TEST(in_a_passage_one_wide_one_file_backs_out),
        TEST(all_get_home_through_rooms_with_narrow_doors),
        TEST(three_hundred_sent_to_one_point_settle_round_it_and_fall_still),
        TEST(those_spawned_on_one_spot_separate_calmly),
        TEST(a_giant_wades_through_the_small_without_touching_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
