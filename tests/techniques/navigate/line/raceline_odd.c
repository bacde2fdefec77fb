/* Racing lines on awkward tracks, and with extreme settings. */
#include "rig.h"

#include <lamina/base/random.h>

static shape road;

/* Whatever else, a line is finite, evenly spaced, and goes once along its track. */
static void check_sound(const rig *made, float spacing) {
    bool is_sound = made->time > 0 && isfinite(made->time) && made->points[0].spot.along == 0;
    for (const lam_raceline_point *point = made->points + 1; point < made->points + made->count;
         point++) {
        const float gap = lam_vec2_length(lam_vec2_subtract(point->position, point[-1].position));
        is_sound &= gap > 0 && gap <= spacing && point->spot.along >= point[-1].spot.along &&
                    isfinite(point->curvature) && point->speed > 0;
    }
    CHECK(is_sound);
    const float length = lam_racetrack_length(made->track);
    CHECK_BETWEEN(lam_raceline_length(made->line) / length, 0.4, 1.6);
    CHECK_BETWEEN(made->points[made->count - 1].spot.along / length, 0.9, 1);
}

static void check_margin(float least) {
    for (lam_raceline_aim aim = 0; aim <= LAM_RACELINE_MIDDLE; aim++) {
        const rig made = rig_make(&road, (lam_raceline_def){.aim = aim});
        check_sound(&made, 2);
        CHECK_BETWEEN(line_margin(made.track, made.line), least, 100);
        rig_release(&made);
    }
}

static void hairpins_may_be_as_tight_as_the_track_is_wide(void) {
    const float radii[] = {9, 6.5f, 6.05f};
    for (uint32_t i = 0; i < LAM_COUNT(radii); i++) {
        shape_stadium(&road, 100, radii[i], 12);
        check_margin(0.72f);
    }
}

static void a_corners_inner_edge_may_cross_itself(void) {
    road = (shape){0};
    for (uint32_t i = 0; i < 4; i++) {
        shape_lay(&road, 80, 0, 14);
        shape_lay(&road, 2 * LAM_PI, LAM_PI / 2, 14);
    }
    check_margin(0.72f);
}

static void a_track_narrower_than_two_margins_is_driven_near_its_middle(void) {
    shape_stadium(&road, 60, 30, 1.2f);
    check_margin(0.45f);
    const rig side = rig_make(&road, (lam_raceline_def){.room = 3});
    CHECK(line_margin(side.track, side.line) > 0.45f);
    rig_release(&side);
}

static void side_lines_of_a_narrow_track_part_and_stay_quick(void) {
    shape_random(&road, 4, 1000);
    for (uint32_t i = 0; i < road.count; i++) {
        road.points[i].left *= 0.35f;
        road.points[i].right *= 0.35f;
    }
    const rig left = rig_make(&road, (lam_raceline_def){.room = 2.7f});
    const rig right = rig_make(&road, (lam_raceline_def){.room = -2.7f});
    CHECK_BETWEEN(left.time / rig_time(&road, (lam_raceline_def){0}), 1, 1.25);
    CHECK(left.points[0].spot.across - right.points[0].spot.across > 0.8f);
    rig_release(&left);
    rig_release(&right);
}

static void widths_may_jump_and_points_be_uneven(void) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        lam_random random = lam_random_make(seed, 1);
        shape_random(&road, seed, 900);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < road.count; i += 1 + lam_random_below(&random, 4)) {
            road.points[kept] = road.points[i];
            road.points[kept++].left *= lam_random_chance(&random, 0.2f) ? 0.1f : 1;
        }
        road.count = kept;
        check_margin(0.72f);
    }
}

/* The zigzag has far corners that lie abreast of a node on another leg. */
static void a_few_points_are_enough(void) {
    const lam_vec2 corners[] = {{0, 0},    {90, 0},   {90, -90}, {170, -45},
                                {150, 45}, {90, 110}, {0, 110}};
    road = (shape){.count = LAM_COUNT(corners)};
    for (uint32_t i = 0; i < road.count; i++) {
        road.points[i] = (lam_racetrack_point){corners[i], 7, 7};
    }
    check_margin(0.7f);
    road.count = 2;
    road.open = true;
    check_margin(0.72f);
}

static void a_figure_of_eight_keeps_to_its_own_level(void) {
    road = (shape){0};
    for (int side = -1; side <= 1; side += 2) {
        shape_lay(&road, 40, 0, 10);
        shape_lay(&road, 60 * LAM_PI, (float)side * 1.5f * LAM_PI, 10);
        shape_lay(&road, 40, 0, 10);
    }
    check_margin(0.73f);
}

static void an_open_line_runs_from_the_start_line_to_the_finish(void) {
    shape_random(&road, 1, 900);
    road.count -= road.count / 3;
    road.open = true;
    check_margin(0.72f);
    const rig made = rig_make(&road, (lam_raceline_def){0});
    const lam_raceline_point last = made.points[made.count - 1];
    const float length = lam_racetrack_length(made.track);
    CHECK_NEAR(lam_racetrack_locate(made.track, last.position, length).along, length, 0.05);
    CHECK_NEAR(lam_raceline_at(made.line, length + 50).time, made.time, 1e-3);
    CHECK_NEAR(last.distance, lam_raceline_length(made.line), 1e-3);
    CHECK(lam_raceline_at(made.line, -50).speed == 0);
    rig_release(&made);
}

static void units_mirrors_and_the_start_do_not_change_the_time(void) {
    static shape other;
    shape_random(&road, 6, 1000);
    const float time = rig_time(&road, (lam_raceline_def){0});
    const float scales[] = {1, 40, 0.01f};
    for (uint32_t k = 0; k < LAM_COUNT(scales); k++) {
        const float scale = scales[k];
        other.count = road.count;
        for (uint32_t i = 0; i < road.count; i++) {
            const lam_racetrack_point point = road.points[(i + 37 * k) % road.count];
            other.points[i] =
                (lam_racetrack_point){{-point.center.x * scale, point.center.y * scale},
                                      point.left * scale,
                                      point.right * scale};
        }
        const lam_raceline_def def = {.car = {12 * scale, 6 * scale, 70 * scale},
                                      .margin = 0.75f * scale,
                                      .spacing = 2 * scale};
        CHECK_NEAR(rig_time(&other, def) / time, 1, 0.001);
    }
}

static void a_track_may_be_tiny_or_very_long(void) {
    shape_stadium(&road, 1, 3, 2.5f);
    check_margin(0.72f);
    shape_random(&road, 0, 25000);
    const rig made = rig_make(&road, (lam_raceline_def){.spacing = 4});
    check_sound(&made, 4);
    CHECK(line_margin(made.track, made.line) > 0.72f);
    rig_release(&made);
}

static float senseless_grip(const void *user, lam_racetrack_spot spot) {
    (void)user;
    const float values[] = {NAN, 0, -1, INFINITY, 1e30f, 1};
    return values[(uint32_t)(spot.along / 40) % LAM_COUNT(values)];
}

static void extreme_settings_still_give_a_line_on_the_track(void) {
    shape_stadium(&road, 60, 20, 10);
    const lam_raceline_def defs[] = {
        {.car = {.grip = 1e-9f}},
        {.car = {.grip = 1e9f}},
        {.car = {.drive = 1e-9f}},
        {.car = {1e9f, 1e9f, 1e9f}},
        {.car = {.top_speed = 1e-9f}},
        {.car = {.power = 1e-9f}},
        {.car = {.drag = 1e9f}},
        {.car = {.drive = 1e-9f, .drag = 1e9f}},
        {.margin = 1e9f},
        {.room = -1e9f},
        {.easing = 1e9f},
        {.easing = 1e-9f},
        {.spacing = 1e9f},
        {.spacing = 0.1f},
        {.surface = {senseless_grip}},
    };
    for (uint32_t i = 0; i < LAM_COUNT(defs); i++) {
        const rig made = rig_make(&road, defs[i]);
        check_sound(&made, lam_or_default(defs[i].spacing, 2));
        CHECK_BETWEEN(line_margin(made.track, made.line), 0.5, 5);
        rig_release(&made);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(hairpins_may_be_as_tight_as_the_track_is_wide),
        TEST(a_corners_inner_edge_may_cross_itself),
        TEST(a_track_narrower_than_two_margins_is_driven_near_its_middle),
        TEST(side_lines_of_a_narrow_track_part_and_stay_quick),
        TEST(widths_may_jump_and_points_be_uneven),
        TEST(a_few_points_are_enough),
        TEST(a_figure_of_eight_keeps_to_its_own_level),
        TEST(an_open_line_runs_from_the_start_line_to_the_finish),
        TEST(units_mirrors_and_the_start_do_not_change_the_time),
        TEST(a_track_may_be_tiny_or_very_long),
        TEST(extreme_settings_still_give_a_line_on_the_track),
    };
    return test_run(cases, LAM_COUNT(cases));
}
