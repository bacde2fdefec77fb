/* Racing lines against closed forms, a plain reference, and their own contract. */
#include "rig.h"
#include "support/heap.h"

#include <stdlib.h>
#include <string.h>

static shape road;

static void a_circle_is_quickest_inside_and_smoothest_outside(void) {
    shape_stadium(&road, 0, 60, 10);
    const float radii[] = {55.75f, 64.2f, 60};
    for (lam_raceline_aim aim = 0; aim <= LAM_RACELINE_MIDDLE; aim++) {
        const rig made = rig_make(&road, (lam_raceline_def){.aim = aim});
        CHECK_NEAR(lam_raceline_length(made.line) / LAM_TAU, radii[aim], 0.06);
        CHECK_NEAR(made.time / (LAM_TAU * sqrtf(radii[aim] / 12)), 1,
                   aim == LAM_RACELINE_MIDDLE ? 0.01 : 0.004);
        rig_release(&made);
    }
}

static void a_stadiums_middle_takes_the_time_of_its_arcs_and_straights(void) {
    shape_stadium(&road, 600, 50, 4);
    const float corner = sqrtf(12 * 50);
    const float changing = (70 * 70 - corner * corner) * (1.0f / 12 + 1.0f / 24);
    const float straight = (70 - corner) * (1.0f / 6 + 1.0f / 12) + (600 - changing) / 70;
    const float time = rig_time(&road, (lam_raceline_def){.aim = LAM_RACELINE_MIDDLE});
    /* Smoothing overshoots where an arc begins, which costs a little. */
    CHECK_BETWEEN(time / (2 * (straight + LAM_PI * 50 / corner)), 1, 1.02);
}

static void a_standing_start_obeys_drive_power_and_drag(void) {
    road = (shape){.open = true};
    shape_lay(&road, 305, 0, 10);
    CHECK_NEAR(rig_time(&road, (lam_raceline_def){0}), 10, 0.005);
    CHECK_NEAR(rig_time(&road, (lam_raceline_def){.car = {.top_speed = 30}}), 12.5, 0.005);
    /* Full drive to 20 m/s, over 33.3 m; then the cube of the speed grows by 3 P a metre. */
    const double last = cbrt(20 * 20 * 20 + 3 * 120 * (300 - 400 / 12.0));
    CHECK_NEAR(rig_time(&road, (lam_raceline_def){.car = {.power = 120}}),
               20 / 6.0 + (last * last - 400) / 240, 0.03);
    CHECK_NEAR(rig_time(&road, (lam_raceline_def){.car = {.drag = 0.002f}}),
               acosh(exp(0.002 * 300)) / sqrt(6 * 0.002), 0.03);
}

static void drag_settles_the_speed_of_a_loop(void) {
    shape_stadium(&road, 0, 40, 10);
    const rig made = rig_make(&road, (lam_raceline_def){.car = {.drive = 0.1f, .drag = 0.001f}});
    CHECK_NEAR(made.points[0].speed, 10, 0.01);
    static float speeds[SHAPE_MOST_POINTS];
    const lam_car_limits senseless = {NAN, -1, INFINITY, NAN, -1};
    CHECK(lam_raceline_profile(made.line, &senseless, (lam_surface){0}, speeds) ==
          lam_raceline_profile(made.line, NULL, (lam_surface){0}, speeds));
    CHECK_NEAR(made.points[made.count / 2].speed, 10, 0.01);
    rig_release(&made);
}

static void random_tracks_keep_their_margins_and_beat_least_curvature(void) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        shape_random(&road, seed, 1000);
        const float margin = seed % 2 ? 0.75f : 1.5f;
        const rig quick = rig_make(&road, (lam_raceline_def){.margin = margin});
        const rig smooth =
            rig_make(&road, (lam_raceline_def){.margin = margin, .aim = LAM_RACELINE_SMOOTHEST});
        CHECK_NEAR(line_margin(quick.track, quick.line), margin, 0.015);
        CHECK_NEAR(line_margin(smooth.track, smooth.line), margin, 0.015);
        CHECK_NEAR(reference_line_lap(quick.line) / (double)quick.time, 1, 0.001);
        CHECK_BETWEEN(reference_line_lap(quick.line) / reference_line_lap(smooth.line), 0.9, 0.995);
        rig_release(&quick);
        rig_release(&smooth);
    }
}

static void each_car_gets_a_line_of_its_own(void) {
    shape_random(&road, 3, 1000);
    const lam_car_limits cars[] = {
        {0}, {.top_speed = 18}, {.power = 40}, {.drive = 12, .drag = 0.01f}};
    rig made[LAM_COUNT(cars)];
    float worst[LAM_COUNT(cars)] = {0};
    static float speeds[SHAPE_MOST_POINTS];
    for (uint32_t i = 0; i < LAM_COUNT(cars); i++) {
        made[i] = rig_make(&road, (lam_raceline_def){.car = cars[i]});
    }
    for (uint32_t i = 0; i < LAM_COUNT(cars); i++) {
        for (uint32_t car = 0; car < LAM_COUNT(cars); car++) {
            const float time =
                lam_raceline_profile(made[i].line, &cars[car], (lam_surface){0}, speeds);
            CHECK_BETWEEN(time / made[car].time, 0.999, i == car ? 1 : 2);
            worst[car] = lam_max(worst[car], time / made[car].time);
        }
        rig_release(&made[i]);
    }
    for (uint32_t car = 0; car < LAM_COUNT(cars); car++) {
        CHECK_BETWEEN(worst[car], 1.005, 2);
    }
}

/* The most that a car on the line must speed up its turning. */
static float worst_yaw(const rig *made) {
    float worst = 0;
    for (const lam_raceline_point *point = made->points + 1; point < made->points + made->count;
         point++) {
        const float change =
            fabsf(point->curvature - point[-1].curvature) / made->points[1].distance;
        worst = lam_max(worst, change * point->speed * point->speed);
    }
    return worst;
}

static void easing_buys_gentler_turning_with_time(void) {
    shape_random(&road, 5, 1000);
    const rig usual = rig_make(&road, (lam_raceline_def){0});
    const rig gentle = rig_make(&road, (lam_raceline_def){.easing = 4});
    CHECK(worst_yaw(&usual) < 3);
    CHECK(worst_yaw(&gentle) < 0.75f * worst_yaw(&usual));
    CHECK_BETWEEN(gentle.time / usual.time, 1, 1.02);
    rig_release(&usual);
    rig_release(&gentle);
}

static void the_line_between_its_points_is_one_smooth_curve(void) {
    shape_random(&road, 2, 900);
    const rig made = rig_make(&road, (lam_raceline_def){0});
    float errors[6] = {0};
    lam_raceline_point last = lam_raceline_at(made.line, -5);
    for (uint32_t i = 1; (float)i * 0.3f < lam_racetrack_length(made.track) + 10; i++) {
        const lam_raceline_point here = lam_raceline_at(made.line, (float)i * 0.3f - 5);
        const lam_vec2 chord = lam_vec2_subtract(here.position, last.position);
        const float step = lam_vec2_length(chord);
        const lam_vec2 heading = lam_vec2_add(here.direction, last.direction);
        const float turn = lam_vec2_cross(last.direction, here.direction);
        const float seconds = fmodf(here.time - last.time + made.time, made.time);
        const float length = lam_raceline_length(made.line);
        const float each[] = {
            lam_vec2_cross(chord, heading) / (2 * step),
            turn / step - (here.curvature + last.curvature) / 2,
            seconds * (here.speed + last.speed) / 2 - step,
            fmodf(here.distance - last.distance + length, length) - step,
            lam_racetrack_locate(made.track, here.position, here.spot.along).across -
                here.spot.across,
            lam_vec2_length(
                lam_vec2_subtract(lam_racetrack_position(made.track, here.spot), here.position))};
        for (uint32_t k = 0; k < LAM_COUNT(each); k++) {
            errors[k] = lam_max(errors[k], fabsf(each[k]));
        }
        last = here;
    }
    const float bounds[] = {0.001f, 0.0005f, 0.002f, 0.002f, 0.1f, 0.3f};
    for (uint32_t k = 0; k < LAM_COUNT(bounds); k++) {
        CHECK_BETWEEN(errors[k], 0, bounds[k]);
    }
    CHECK(lam_vec2_is_finite(lam_raceline_at(made.line, NAN).position));
    CHECK(lam_vec2_is_finite(lam_raceline_at(made.line, -1e30f).position));
    rig_release(&made);
}

static void side_lines_leave_each_other_room(void) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        shape_random(&road, seed, 1000);
        const rig left = rig_make(&road, (lam_raceline_def){.room = 2.7f});
        const rig right = rig_make(&road, (lam_raceline_def){.room = -2.7f});
        float nearest = LAM_MAX_LENGTH;
        for (const lam_raceline_point *point = left.points; point < left.points + left.count;
             point++) {
            const lam_raceline_point other = lam_raceline_at(right.line, point->spot.along);
            const lam_vec2 apart = lam_vec2_subtract(point->position, other.position);
            nearest = lam_min(nearest, lam_vec2_cross(other.direction, apart));
        }
        CHECK_BETWEEN(nearest, 2.65, 2.9);
        CHECK(line_margin(left.track, left.line) > 0.73f);
        CHECK(line_margin(right.track, right.line) > 0.73f);
        CHECK_BETWEEN(lam_max(left.time, right.time) / rig_time(&road, (lam_raceline_def){0}), 1,
                      1.1);
        rig_release(&left);
        rig_release(&right);
    }
}

typedef struct patch {
    lam_racetrack_spot center;
    float length, width, grip;
    float lap;
} patch;

static float patch_grip(const void *user, lam_racetrack_spot spot) {
    const patch *oil = user;
    return fabsf(remainderf(spot.along - oil->center.along, oil->lap)) < oil->length / 2 &&
                   fabsf(spot.across - oil->center.across) < oil->width / 2
               ? oil->grip
               : 1;
}

static uint32_t count_on(const rig *made, const patch *oil) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < made->count; i++) {
        count += patch_grip(oil, made->points[i].spot) < 1;
    }
    return count;
}

static void a_line_goes_round_oil_only_where_that_pays(void) {
    static float speeds[SHAPE_MOST_POINTS];
    shape_stadium(&road, 150, 40, 12);
    const rig dry = rig_make(&road, (lam_raceline_def){0});
    const float lap = lam_racetrack_length(dry.track);
    /* At an apex, under braking, and over the start line. */
    const float places[] = {150 + 20 * LAM_PI, 140, 0};
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        const patch oil = {lam_raceline_at(dry.line, places[i]).spot, 20, 3, 0.2f, lap};
        const lam_surface surface = {patch_grip, &oil};
        const rig wary = rig_make(&road, (lam_raceline_def){.surface = surface});
        CHECK_INT(count_on(&wary, &oil), 0);
        CHECK_BETWEEN(wary.time, dry.time,
                      lam_raceline_profile(dry.line, NULL, surface, speeds) - 0.1f);
        CHECK(line_margin(wary.track, wary.line) > 0.73f);
        rig_release(&wary);
    }
    /* Halfway down a straight the engine needs only half of the grip. */
    const patch damp = {lam_raceline_at(dry.line, 60).spot, 20, 8, 0.8f, lap};
    const rig bold = rig_make(&road, (lam_raceline_def){.surface = {patch_grip, &damp}});
    CHECK(count_on(&bold, &damp) > 5);
    CHECK_NEAR(bold.time, dry.time, 0.01);
    rig_release(&bold);
    rig_release(&dry);
}

static void a_hairpin_after_a_long_straight_is_the_place_to_pass(void) {
    road = (shape){.open = true};
    shape_lay(&road, 700, 0, 12);
    shape_lay(&road, 15 * LAM_PI, -LAM_PI, 12);
    shape_lay(&road, 150, 0, 12);
    shape_lay(&road, 60, 1.5f, 12);
    shape_lay(&road, 200, 0, 12);
    const rig made = rig_make(&road, (lam_raceline_def){0});
    uint32_t count;
    const lam_raceline_corner *corners = lam_raceline_corners(made.line, &count);
    REQUIRE(count == 2);
    CHECK(corners[0].side == -1 && corners[1].side == 1);
    CHECK_NEAR(corners[0].apex, 700 + 7.5f * LAM_PI, 15);
    CHECK_NEAR(corners[0].entry_speed, 70, 0.01);
    CHECK_NEAR(corners[0].apex - corners[0].braking, 70 * 70 / 24.0, 20);
    CHECK(corners[0].passing > 0.9f && corners[1].passing < 0.3f);
    CHECK(corners[0].apex < corners[0].exit && corners[0].exit <= corners[1].braking);
    CHECK_BETWEEN(corners[1].approach, corners[0].apex, corners[1].braking);
    rig_release(&made);
}

static void a_loops_corners_come_in_order_and_a_flat_out_one_has_none(void) {
    shape_stadium(&road, 300, 30, 12);
    const rig made = rig_make(&road, (lam_raceline_def){0});
    const rig slow = rig_make(&road, (lam_raceline_def){.car = {.top_speed = 10}});
    uint32_t count;
    const lam_raceline_corner *corners = lam_raceline_corners(made.line, &count);
    REQUIRE(count == 2);
    const float half = lam_racetrack_length(made.track) / 2;
    CHECK_NEAR(corners[1].apex - corners[0].apex, half, 3);
    CHECK_NEAR(corners[0].approach - corners[1].approach, half, 3);
    CHECK_NEAR(corners[0].passing, corners[1].passing, 0.02);
    lam_raceline_corners(slow.line, &count);
    CHECK_INT(count, 0);
    rig_release(&made);
    rig_release(&slow);
}

static void the_bits_are_the_same_everywhere(void) {
    shape_random(&road, 7, 1000);
    const rig made = rig_make(&road, (lam_raceline_def){.car = {.power = 200, .drag = 0.001f}});
    uint32_t hash = 0;
    for (const lam_raceline_point *point = made.points; point < made.points + made.count; point++) {
        const float values[] = {point->position.x, point->position.y, point->curvature,
                                point->speed};
        uint32_t words[LAM_COUNT(values)];
        memcpy(words, values, sizeof words);
        for (uint32_t i = 0; i < LAM_COUNT(words); i++) {
            hash = (hash ^ words[i]) * 16777619U;
        }
    }
    CHECK_INT(hash, 198010728);
    rig_release(&made);
}

static void any_allocation_may_fail(void) {
    shape_stadium(&road, 40, 20, 10);
    lam_racetrack *track = shape_track(&road);
    const patch none = {.lap = 1};
    lam_raceline *line = NULL;
    for (uint64_t failing = 1; !line && failing < 100; failing++) {
        test_heap heap = {.fail_at = failing};
        lam_error error = {0};
        line = lam_raceline_create(&(lam_raceline_def){track, .surface = {patch_grip, &none},
                                                       .allocator = test_heap_allocator(&heap)},
                                   &error);
        CHECK_INT(error.status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK(!line == (heap.refused > 0));
        lam_raceline_destroy(line);
        CHECK_INT(heap.bytes, 0);
    }
    CHECK(line != NULL);
    lam_racetrack_destroy(track);
}

static void bad_settings_are_refused_by_name(void) {
    shape_stadium(&road, 40, 20, 10);
    lam_racetrack *track = shape_track(&road);
    const struct {
        lam_raceline_def def;
        const char *words;
    } cases[] = {
        {{0}, "needs a track"},
        {{track, {.grip = -1}}, "car.grip is -1"},
        {{track, {.top_speed = INFINITY}}, "car.top_speed"},
        {{track, .margin = NAN}, "margin"},
        {{track, .room = NAN}, "room"},
        {{track, .aim = 3}, "aim"},
        {{track, .spacing = 1e-6f}, "give a wider spacing"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        CHECK(!lam_raceline_create(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].words);
    }
    lam_racetrack_destroy(track);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_circle_is_quickest_inside_and_smoothest_outside),
        TEST(a_stadiums_middle_takes_the_time_of_its_arcs_and_straights),
        TEST(a_standing_start_obeys_drive_power_and_drag),
        TEST(drag_settles_the_speed_of_a_loop),
        TEST(random_tracks_keep_their_margins_and_beat_least_curvature),
        TEST(each_car_gets_a_line_of_its_own),
        TEST(easing_buys_gentler_turning_with_time),
        TEST(the_line_between_its_points_is_one_smooth_curve),
        TEST(side_lines_leave_each_other_room),
        TEST(a_line_goes_round_oil_only_where_that_pays),
        TEST(a_hairpin_after_a_long_straight_is_the_place_to_pass),
        TEST(a_loops_corners_come_in_order_and_a_flat_out_one_has_none),
        TEST(the_bits_are_the_same_everywhere),
        TEST(any_allocation_may_fail),
        TEST(bad_settings_are_refused_by_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
