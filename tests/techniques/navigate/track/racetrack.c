#include "shapes.h"

#include "support/heap.h"

static shape made;

/* A wavy loop with uneven steps and widths, either way round. */
static void shape_blob(lam_random *random) {
    const float waves[] = {lam_random_range(random, 0, 40), lam_random_range(random, 0, 15)};
    const float way = lam_random_range(random, -1, 1) < 0 ? -1 : 1;
    made = (shape){0};
    for (float angle = 0; angle < LAM_TAU - 0.02f;) {
        const float radius = 150 + waves[0] * lam_sin(3 * angle) + waves[1] * lam_cos(5 * angle);
        shape_add(&made, lam_vec2_scale(lam_vec2_from_angle(way * angle), radius),
                  lam_random_range(random, 4, 5), 6 + 2 * lam_sin(7 * angle));
        angle += lam_random_range(random, 0.02f, 0.08f);
    }
}

static lam_racetrack_spot spot_on(const lam_racetrack *track, lam_random *random, float verge) {
    const float along = lam_random_range(random, 0, lam_racetrack_length(track));
    const lam_racetrack_section at = lam_racetrack_section_at(track, along);
    const float beyond = verge * (at.left + at.right);
    return (lam_racetrack_spot){along,
                                lam_random_range(random, -at.right - beyond, at.left + beyond)};
}

/* Spots return, near positions have near spots, and the margin changes sign at a section's edges.
 * Between fanned ribs, those may cut a corner of the true edge by `most_cut`. */
static void check_coordinates(float most_cut) {
    lam_racetrack *track = shape_track(&made);
    lam_random random = lam_random_make(made.count, 1);
    float worst_return = 0;
    float worst_jump = 0;
    float worst_excess = 0;
    float worst_cut = 0;
    float worst_margin_jump = 0;
    for (int i = 0; i < 2000; i++) {
        const lam_racetrack_spot spot = spot_on(track, &random, 0.05f);
        const lam_vec2 position = lam_racetrack_position(track, spot);
        const lam_racetrack_spot back =
            lam_racetrack_locate(track, position, spot.along + lam_random_range(&random, -1, 1));
        worst_return =
            lam_max(worst_return, fabsf(lam_racetrack_gap(track, spot.along, back.along)) +
                                      fabsf(spot.across - back.across));
        const lam_vec2 beside = lam_vec2_advance(position, lam_vec2_from_angle((float)i), 0.005f);
        const lam_racetrack_spot next = lam_racetrack_locate(track, beside, spot.along);
        worst_jump = lam_max(worst_jump, fabsf(lam_racetrack_gap(track, spot.along, next.along)));
        const float margin = lam_racetrack_margin(track, position, spot.along);
        worst_margin_jump = lam_max(
            worst_margin_jump, fabsf(margin - lam_racetrack_margin(track, beside, next.along)));
        const lam_racetrack_section at = lam_racetrack_section_at(track, spot.along);
        const bool is_on = spot.across <= at.left && -spot.across <= at.right;
        worst_excess = lam_max(worst_excess, is_on ? -margin : 0);
        worst_cut = lam_max(worst_cut, is_on ? 0 : margin);
    }
    CHECK_BETWEEN(worst_return, 0, 0.01);
    CHECK_BETWEEN(worst_jump, 0, 0.5);
    CHECK_BETWEEN(worst_excess, 0, 0.01);
    CHECK_BETWEEN(worst_cut, 0, most_cut);
    CHECK_BETWEEN(worst_margin_jump, 0, 0.05);
    lam_racetrack_destroy(track);
}

static void a_stadium_has_its_known_measures(void) {
    shape_stadium(&made, 100, 30, 2, 5);
    lam_racetrack *track = shape_track(&made);
    const float length = lam_racetrack_length(track);
    CHECK_NEAR(length, 200 + 30 * LAM_TAU, 0.01);
    const lam_racetrack_spot spot = lam_racetrack_find(track, (lam_vec2){41, 2}, (lam_vec2){0});
    CHECK_NEAR(spot.along, 41, 1e-4);
    CHECK_NEAR(spot.across, 2, 1e-4);
    CHECK_NEAR(lam_racetrack_margin(track, (lam_vec2){41, 2}, 41), 3, 1e-4);
    CHECK_NEAR(lam_racetrack_margin(track, (lam_vec2){41, -7}, 41), -2, 1e-4);
    const lam_racetrack_section bend = lam_racetrack_section_at(track, 100 + 15 * LAM_PI + length);
    CHECK_NEAR(bend.curvature, 1.0 / 30, 1e-4);
    CHECK_NEAR(bend.direction.y, 1, 1e-4);
    CHECK_NEAR(lam_racetrack_wrap(track, -1), length - 1, 1e-4);
    CHECK(lam_racetrack_wrap(track, length) == 0 && lam_racetrack_wrap(track, -1e-9f) == 0);
    CHECK_NEAR(lam_racetrack_gap(track, length - 2, 3), 5, 1e-4);
    CHECK_NEAR(lam_racetrack_gap(track, 3, 3 * length - 2), -5, 1e-3);
    CHECK_NEAR(lam_racetrack_locate(track, (lam_vec2){1, 0}, length - 4).along, 1, 1e-4);
    lam_racetrack_destroy(track);
}

static void coordinates_hold_on_random_loops_and_an_eight(void) {
    lam_random random = lam_random_make(7, 0);
    for (int i = 0; i < 8; i++) {
        shape_blob(&random);
        check_coordinates(0.01f);
    }
    shape_eight(&made, 200);
    check_coordinates(0.01f);
}

static void coordinates_hold_in_hairpins_tighter_than_the_width(void) {
    const float radii[] = {7.5f, 6, 4.5f, 3};
    for (size_t i = 0; i < LAM_COUNT(radii); i++) {
        shape_stadium(&made, 80, radii[i], 5, 6);
        check_coordinates(0.5f);
        shape_stadium(&made, 80, radii[i], 1, 6);
        check_coordinates(0.5f);
    }
}

static void coordinates_hold_at_square_corners_however_the_points_are_spaced(void) {
    const float steps[][2] = {{100, 100}, {5, 5}, {1, 1}, {100, 2}};
    for (size_t i = 0; i < LAM_COUNT(steps); i++) {
        made = (shape){0};
        for (int side = 0; side < 4; side++) {
            shape_run(&made, 100, 0, steps[i][side % 2], 5);
            made.heading -= LAM_PI / 2;
        }
        check_coordinates(1.5f);
    }
}

static void dense_rounded_points_make_a_smooth_track(void) {
    shape_stadium(&made, 50, 20, 0.03f, 5);
    for (uint32_t i = 0; i < made.count; i++) {
        lam_vec2 *center = &made.points[i].center;
        *center = lam_vec2_make(floorf(center->x * 100) / 100, floorf(center->y * 100) / 100);
    }
    check_coordinates(0.01f);
    lam_racetrack *track = shape_track(&made);
    CHECK_NEAR(lam_racetrack_length(track), 100 + 20 * LAM_TAU, 0.1);
    lam_racetrack_destroy(track);
}

static void any_position_returns_from_any_start(void) {
    lam_random random = lam_random_make(11, 0);
    float worst = 0;
    for (int round = 0; round < 6; round++) {
        shape_blob(&random);
        made.open = round % 2;
        made.count -= made.open ? 30 : 0;
        lam_racetrack *track = shape_track(&made);
        for (int i = 0; i < 500; i++) {
            const lam_vec2 position = {lam_random_range(&random, -400, 400),
                                       lam_random_range(&random, -400, 400)};
            const lam_racetrack_spot spots[] = {
                lam_racetrack_locate(track, position, lam_random_range(&random, -2000, 2000)),
                lam_racetrack_find(track, position, lam_vec2_make(0, 0))};
            for (int j = 0; j < 2; j++) {
                worst = lam_max(
                    worst, distance_between(lam_racetrack_position(track, spots[j]), position));
            }
        }
        lam_racetrack_destroy(track);
    }
    CHECK_BETWEEN(worst, 0, 0.01);
}

static lam_vec2 corner_of(uint32_t index, bool is_left) {
    REQUIRE(made.count > 0);
    const lam_racetrack_point *point = &made.points[index % made.count];
    const lam_vec2 chord =
        lam_vec2_subtract(made.points[(index + 1) % made.count].center,
                          made.points[(index + made.count - 1) % made.count].center);
    return lam_vec2_advance(point->center, lam_vec2_perpendicular(lam_vec2_normalize(chord)),
                            is_left ? point->left : -point->right);
}

/* The nearest of all segments, and the even-odd rule. */
static float brute_margin(lam_vec2 position) {
    float least = INFINITY;
    bool is_inside = false;
    for (uint32_t i = 0; i < 2 * made.count; i++) {
        const lam_vec2 from = corner_of(i, i < made.count);
        const lam_vec2 to = corner_of(i + 1, i < made.count);
        const lam_vec2 step = lam_vec2_subtract(to, from);
        const float share = lam_clamp(
            lam_vec2_dot(lam_vec2_subtract(position, from), step) / lam_vec2_dot(step, step), 0, 1);
        least = lam_min(least, distance_between(position, lam_vec2_advance(from, step, share)));
        is_inside ^= (from.y > position.y) != (to.y > position.y) &&
                     position.x < from.x + step.x * (position.y - from.y) / step.y;
    }
    return is_inside ? least : -least;
}

static void margins_and_searches_agree_with_brute_force(void) {
    lam_random random = lam_random_make(3, 0);
    for (int round = 0; round < 5; round++) {
        shape_blob(&random);
        lam_racetrack *track = shape_track(&made);
        for (int i = 0; i < 200; i++) {
            const lam_racetrack_spot spot = spot_on(track, &random, 0.3f);
            const lam_vec2 position = lam_racetrack_position(track, spot);
            CHECK_NEAR(lam_racetrack_margin(track, position, spot.along), brute_margin(position),
                       1e-3);
            const lam_racetrack_spot found = lam_racetrack_find(track, position, (lam_vec2){1, 0});
            CHECK_NEAR(lam_racetrack_gap(track, spot.along, found.along), 0, 1e-2);
        }
        lam_racetrack_destroy(track);
    }
}

static void a_small_tangle_in_an_edge_is_kept_off_the_road(void) {
    for (int tenths = 0; tenths < 8; tenths++) {
        made = (shape){0};
        for (int side = 0; side < 4; side++) {
            shape_run(&made, 60, 0, 5, 7);
            shape_run(&made, 10.5f - 0.2f * (float)tenths, LAM_PI / 2, 5, 7);
        }
        lam_racetrack *track = shape_track(&made);
        for (uint32_t i = 0; i < made.count; i++) {
            const float along =
                lam_racetrack_find(track, made.points[i].center, (lam_vec2){0}).along;
            CHECK_BETWEEN(lam_racetrack_margin(track, corner_of(i, true), along), -1.5, 0.01);
        }
        lam_racetrack_destroy(track);
    }
}

/* Where the road widens into a hairpin, the tip of the infield lies along the fanned ribs. */
static void the_tip_inside_a_widening_bend_is_kept_off_the_road(void) {
    for (int arc = 16; arc <= 20; arc += 2) {
        made = (shape){0};
        for (int side = 0; side < 3; side++) {
            shape_run(&made, 100, 0, 5, 9);
            const uint32_t first = made.count;
            shape_run(&made, (float)arc, LAM_TAU / 3, 5, 9);
            for (uint32_t i = first + 1; i < made.count; i++) {
                made.points[i].left += 1.5f * (float)(i - first);
            }
        }
        lam_racetrack *track = shape_track(&made);
        for (uint32_t i = 0; i < made.count; i++) {
            const float along =
                lam_racetrack_find(track, made.points[i].center, (lam_vec2){0}).along;
            CHECK_BETWEEN(lam_racetrack_margin(track, corner_of(i, true), along), -15, 0.05);
        }
        lam_racetrack_destroy(track);
    }
}

static void a_bridge_is_found_once_and_confuses_nothing(void) {
    /* With 200 and 800 points, the crossing is at two of them. */
    const uint32_t counts[] = {200, 201, 202, 800};
    for (size_t i = 0; i < LAM_COUNT(counts); i++) {
        shape_eight(&made, counts[i]);
        lam_racetrack *track = shape_track(&made);
        const float length = lam_racetrack_length(track);
        uint32_t count = 0;
        const lam_racetrack_crossing *bridge = lam_racetrack_crossings(track, &count);
        REQUIRE(count == 1);
        CHECK_NEAR(bridge->first, length / 4, 0.05);
        CHECK_NEAR(bridge->second, 3 * length / 4, 0.05);
        const lam_vec2 middle = {0, 0};
        CHECK_NEAR(lam_racetrack_find(track, middle, (lam_vec2){-9, -9}).along, bridge->first,
                   0.05);
        CHECK_NEAR(lam_racetrack_find(track, middle, (lam_vec2){1, -1}).along, bridge->second,
                   0.05);
        float worst = 0;
        lam_racetrack_spot spot = {0};
        for (int step = 0; step < 2500; step++) {
            const lam_racetrack_spot wanted = {(float)step, 4.5f * lam_sin((float)step / 9)};
            const lam_vec2 position = lam_racetrack_position(track, wanted);
            spot = lam_racetrack_locate(track, position, spot.along);
            worst = lam_max(worst, fabsf(lam_racetrack_gap(track, wanted.along, spot.along)));
            worst = lam_max(worst, -lam_racetrack_margin(track, position, spot.along));
        }
        CHECK_BETWEEN(worst, 0, 0.01);
        lam_racetrack_destroy(track);
    }
}

static void a_star_has_all_its_crossings_in_order(void) {
    made = (shape){0};
    for (int side = 0; side < 7; side++) {
        shape_run(&made, 500, 0, 5, 4);
        made.heading += 2 * LAM_TAU / 7;
    }
    lam_racetrack *track = shape_track(&made);
    uint32_t count = 0;
    const lam_racetrack_crossing *crossings = lam_racetrack_crossings(track, &count);
    CHECK_INT(count, 7);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(i == 0 || crossings[i - 1].first < crossings[i].first);
        CHECK_NEAR(distance_between(lam_racetrack_section_at(track, crossings[i].first).center,
                                    lam_racetrack_section_at(track, crossings[i].second).center),
                   0, 0.01);
    }
    lam_racetrack_destroy(track);
}

static void an_open_track_runs_straight_on_past_its_ends(void) {
    made = (shape){{{{0, 0}, 3, 4}, {{50, 0}, 3, 4}}, 2, true};
    lam_racetrack *track = shape_track(&made);
    CHECK_NEAR(lam_racetrack_locate(track, (lam_vec2){-7, 1}, 20).along, -7, 1e-5);
    CHECK_NEAR(lam_racetrack_find(track, (lam_vec2){58, -9}, (lam_vec2){0}).along, 58, 1e-5);
    CHECK_NEAR(lam_racetrack_position(track, (lam_racetrack_spot){60, 2}).x, 60, 1e-5);
    CHECK_NEAR(lam_racetrack_margin(track, (lam_vec2){70, 3}, 50), 1, 1e-5);
    CHECK(lam_racetrack_wrap(track, 70) == 50 && lam_racetrack_wrap(track, -1) == 0);
    CHECK(lam_racetrack_gap(track, 1, 49) == 48);
    uint32_t count = 0;
    const lam_racetrack_edge *edges = lam_racetrack_edges(track, &count);
    CHECK(count == 2 && edges[1].left.y == 4 && edges[1].right.y == -3 && edges[1].along == 50);
    lam_racetrack_destroy(track);
}

static void what_is_not_a_number_does_no_harm(void) {
    shape_eight(&made, 100);
    for (int open = 0; open < 2; open++) {
        made.open = open;
        lam_racetrack *track = shape_track(&made);
        const float odd[] = {NAN, INFINITY, -INFINITY, 1e30f};
        for (size_t i = 0; i < LAM_COUNT(odd); i++) {
            const lam_vec2 nowhere = {odd[i], odd[i]};
            CHECK_BETWEEN(lam_racetrack_wrap(track, odd[i]), 0, lam_racetrack_length(track));
            CHECK(lam_vec2_is_finite(lam_racetrack_section_at(track, odd[i]).direction));
            CHECK(isfinite(lam_racetrack_find(track, (lam_vec2){9, 9}, nowhere).across));
            CHECK(!(fabsf(lam_racetrack_find(track, nowhere, nowhere).across) < 1000));
            CHECK(!(lam_racetrack_margin(track, nowhere, odd[i]) > 0));
        }
        lam_racetrack_destroy(track);
    }
}

static void check_refused(const char *reason) {
    lam_error error = {0};
    CHECK(!lam_racetrack_create(&(lam_racetrack_def){made.points, made.count}, &error));
    CHECK_CONTAINS(error.message, reason);
    shape_stadium(&made, 100, 30, 5, 5);
}

static void bad_points_are_refused_by_index(void) {
    CHECK(!lam_racetrack_create(NULL, NULL));
    shape_stadium(&made, 100, 30, 5, 5);
    made.count = 2;
    check_refused("needs at least 3");
    made.points[4].center.y = NAN;
    check_refused("points[4]: the centre is");
    made.points[5].left = -1;
    check_refused("points[5]: the widths are 5 and -1");
    made.points[6].left = made.points[6].right = 0;
    check_refused("points[6]: the track has no width");
    made.points[7].center.x += 8;
    check_refused("points[7]: the track doubles back");
    shape_stadium(&made, 0.1f, 0.05f, 0.01f, 5);
    check_refused("same unit");
    made = (shape){0};
    for (int i = 0; i < 301; i++) {
        shape_add(&made, lam_vec2_scale(lam_vec2_from_angle((float)i * 50 * LAM_TAU / 301), 99), 1,
                  1);
    }
    check_refused("crosses itself more than 256 times");
}

static void running_out_of_memory_leaks_nothing(void) {
    shape_eight(&made, 100);
    lam_racetrack *track = NULL;
    for (uint64_t fail_at = 1; !track; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_error error = {0};
        track = lam_racetrack_create(
            &(lam_racetrack_def){made.points, made.count, false, test_heap_allocator(&heap)},
            &error);
        CHECK_INT(error.status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
        lam_racetrack_destroy(track);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_stadium_has_its_known_measures),
        TEST(coordinates_hold_on_random_loops_and_an_eight),
        TEST(coordinates_hold_in_hairpins_tighter_than_the_width),
        TEST(coordinates_hold_at_square_corners_however_the_points_are_spaced),
        TEST(dense_rounded_points_make_a_smooth_track),
        TEST(any_position_returns_from_any_start),
        TEST(margins_and_searches_agree_with_brute_force),
        TEST(a_small_tangle_in_an_edge_is_kept_off_the_road),
        TEST(the_tip_inside_a_widening_bend_is_kept_off_the_road),
        TEST(a_bridge_is_found_once_and_confuses_nothing),
        TEST(a_star_has_all_its_crossings_in_order),
        TEST(an_open_track_runs_straight_on_past_its_ends),
        TEST(what_is_not_a_number_does_no_harm),
        TEST(bad_points_are_refused_by_index),
        TEST(running_out_of_memory_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
