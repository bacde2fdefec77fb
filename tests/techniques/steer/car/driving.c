#include <lamina/techniques/steer/driving.h>

#include "techniques/navigate/track/shapes.h"

#include <float.h>

#define TICK (1.0f / 60)

/* The track and its lines, which every case shares. */
static lam_driving_lane course;

typedef struct outing {
    lam_car believed, real;
    lam_driving_lane lane;
    float grip;
    int interval; /* ticks */
    bool overruled;
    lam_car_motion motion;
    lam_racetrack_spot spot;
    lam_driving_state state;
    lam_driving_command command;
    int ticks;
    float distance, least_margin;
    bool slid, reversed;
} outing;

static outing set_out(float along, float across, float speed, float turn) {
    const lam_racetrack_spot spot = {along, across};
    const float heading =
        lam_vec2_angle(lam_racetrack_section_at(course.track, along).direction) + turn;
    return (outing){lam_car_complete(NULL),
                    lam_car_complete(NULL),
                    course,
                    1,
                    1,
                    .motion = {lam_racetrack_position(course.track, spot),
                               lam_vec2_scale(lam_vec2_from_angle(heading), speed), heading},
                    .spot = spot,
                    .least_margin = FLT_MAX};
}

static float speed_of(const outing *run) {
    return lam_vec2_length(run->motion.velocity);
}

static float grip_under(const outing *run, float ahead) {
    const lam_racetrack_spot spot = {run->spot.along + ahead, run->spot.across};
    return run->grip * (run->lane.surface.grip ? run->lane.surface.grip(NULL, spot, 0, 0) : 1);
}

static void drive(outing *run, int ticks) {
    for (int i = 0; i < ticks; i++) {
        if (run->ticks++ % run->interval == 0) {
            const lam_driving_seat seat = {&run->believed, run->motion, TICK * (float)run->interval,
                                           run->grip, .overruled = run->overruled};
            run->command = lam_driving_follow(&seat, &run->lane, run->spot, &run->state);
        }
        const lam_car_conditions conditions = {1 - grip_under(run, 1.35f),
                                               1 - grip_under(run, -1.35f)};
        lam_car_step(&run->real, &run->motion, &run->command.controls, &conditions, TICK);
        const lam_racetrack_spot spot =
            lam_racetrack_locate(course.track, run->motion.position, run->spot.along);
        run->distance += lam_racetrack_gap(course.track, run->spot.along, spot.along);
        run->spot = spot;
        run->least_margin =
            lam_min(run->least_margin,
                    lam_racetrack_margin(course.track, run->motion.position, spot.along));
        run->slid = run->slid || run->command.report.sliding;
        run->reversed = run->reversed || run->command.report.reversing;
    }
}

static float seconds_for(outing *run, float distance) {
    const int began = run->ticks;
    const float end = run->distance + distance;
    while (run->distance < end && run->ticks < began + 120 * 60) {
        drive(run, 1);
    }
    return (float)(run->ticks - began) * TICK;
}

/* A flying lap, over a perfect lap of the line by the real car. */
static float lap_ratio(outing *run) {
    static float speeds[4096];
    lam_car_limits limits = run->real.limits;
    limits.grip *= run->grip;
    seconds_for(run, 350);
    return seconds_for(run, lam_racetrack_length(course.track)) /
           lam_raceline_profile(course.line, &limits, (lam_surface){0}, speeds);
}

static void it_laps_near_the_limit_in_any_car_and_weather(void) {
    const lam_car cars[] = {{.length = 0},
                            {{9, 4, 50, 120, 0.001f}, .balance = -0.3f},
                            {{16, 8, 90}, .wheelbase = 3.4f, .balance = 0.2f}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(cars); i++) {
        outing run = set_out(0, 2, 0, 0);
        run.believed = run.real = lam_car_complete(&cars[i / 2]);
        run.grip = i % 2 ? 0.55f : 1;
        CHECK_BETWEEN(lap_ratio(&run), 1, 1.03);
        CHECK_BETWEEN(run.least_margin, 0.5, 1);
        CHECK(!run.reversed);
    }
}

static void it_bears_a_slow_mind_and_a_car_that_it_misjudges(void) {
    for (int interval = 2; interval <= 6; interval += 2) {
        outing run = set_out(0, 0, 0, 0);
        run.interval = interval;
        CHECK_BETWEEN(lap_ratio(&run), 1, 1.06);
        CHECK_BETWEEN(run.least_margin, 0.2, 1);
    }
    outing run = set_out(0, 0, 0, 0);
    run.real.limits.grip *= 0.96f;
    run.real.wheelbase *= 1.04f;
    run.real.lock *= 0.96f;
    CHECK_BETWEEN(lap_ratio(&run), 0.99, 1.04);
    CHECK_BETWEEN(run.state.doubt, 0.01, 0.07);
    CHECK_BETWEEN(run.least_margin, 0, 1);
}

static void effort_sets_the_pace_and_too_much_runs_wide(void) {
    outing gentle = set_out(0, 0, 0, 0), rash = gentle;
    gentle.lane.effort = 0.7f;
    rash.lane.effort = 1.3f;
    CHECK_BETWEEN(lap_ratio(&gentle), 1.08, 1.2);
    lap_ratio(&rash);
    CHECK(gentle.least_margin > 0.7f && rash.least_margin < 0);
}

static void it_moves_over_briskly_and_does_not_overshoot(void) {
    outing run = set_out(10, 0, 30, 0);
    run.lane.place = (lam_driving_place){.middle = true, .offset = 2.7f};
    run.lane.top_speed = 30;
    drive(&run, 90);
    CHECK_NEAR(run.spot.across, 2.7, 0.35);
    for (int i = 0; i < 6; i++) {
        drive(&run, 15);
        CHECK_BETWEEN(run.spot.across, 2.4, 2.8);
    }
    CHECK_NEAR(speed_of(&run), 30, 0.1);
    run.lane.place = (lam_driving_place){.bounded = true, .least = -2, .most = -2};
    run.lane.top_speed = 15;
    drive(&run, 210);
    CHECK_NEAR(run.spot.across, -2, 0.2);
    CHECK(!run.slid);
}

static void no_change_of_lane_takes_it_off_the_road(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        lam_random random = lam_random_make(seed, 0);
        outing run = set_out(0, 0, 0, 0);
        for (int change = 0; change < 30; change++) {
            const float side = (float)lam_random_below(&random, 3) - 1;
            run.lane.place =
                (lam_driving_place){lam_random_chance(&random, 0.2f), side,
                                    side * lam_random_range(&random, 0, 3) * (float)(seed % 2)};
            drive(&run, 20 + (int)lam_random_below(&random, 200));
        }
        CHECK_BETWEEN(run.least_margin, 0, 1.2);
        CHECK(run.distance > 1000 && !run.reversed);
    }
}

static void a_change_of_side_at_the_braking_point_costs_no_braking(void) {
    for (int from = -1; from <= 1; from++) {
        outing approach = set_out(20, 0, 50, 0);
        approach.lane.place.side = (float)from;
        for (int mark = 0; mark < 16; mark++) {
            seconds_for(&approach, 14);
            outing run = approach;
            run.lane.place.side = (float)((from + 2 + mark % 2) % 3 - 1);
            seconds_for(&run, 330 - run.spot.along);
            CHECK_BETWEEN(run.least_margin, 0.2, 5.5);
        }
    }
}

static void it_stops_on_a_mark_and_stays(void) {
    for (int speed = 0; speed <= 45; speed += 15) {
        outing run = set_out(10, 0, (float)speed, 0);
        run.lane.place = (lam_driving_place){.middle = true, .offset = -3};
        run.lane.limited = true;
        for (int i = 0; i < 720; i++) {
            run.lane.within = 130 - run.spot.along;
            drive(&run, 1);
        }
        CHECK_NEAR(run.spot.along, 130, 0.2);
        CHECK_NEAR(run.spot.across, -3, 0.2);
        CHECK(speed_of(&run) < 1e-3f && !run.reversed);
    }
}

static float oil_in_the_hairpin(const void *user, lam_racetrack_spot centre, float length,
                                float width) {
    (void)user;
    (void)width;
    return fabsf(centre.along - 290) < (length + 16) / 2 ? 0.4f : 1;
}

static void it_slows_for_oil_ahead(void) {
    outing clean = set_out(0, 0, 0, 0), oily = clean;
    oily.lane.surface.grip = oil_in_the_hairpin;
    CHECK(seconds_for(&oily, 450) > seconds_for(&clean, 450) + 0.3f);
    CHECK_BETWEEN(oily.least_margin, 0.3, 1);
}

static void it_catches_a_slide(void) {
    outing run = set_out(10, 0, 35, 0);
    run.lane.place.middle = true;
    run.motion.spin = 1.8f;
    drive(&run, 180);
    CHECK(run.slid && !run.command.report.sliding);
    CHECK(run.least_margin > 0 && speed_of(&run) > 30);
}

static void it_turns_round_within_the_road(void) {
    for (int across = -4; across <= 4; across += 2) {
        outing run = set_out(100, (float)across, 10, LAM_PI);
        CHECK_BETWEEN(seconds_for(&run, 40), 4, 14);
        CHECK_BETWEEN(run.least_margin, 0, 6);
    }
}

static void it_backs_away_from_a_block_unless_another_drives(void) {
    for (int overruled = 0; overruled < 2; overruled++) {
        outing run = set_out(50, 0, 0, 0);
        run.overruled = overruled;
        const lam_car_motion held = run.motion;
        for (int i = 0; i < 120; i++) {
            drive(&run, 1);
            run.motion = held;
        }
        CHECK(run.reversed == !overruled && (run.state.sidestep != 0) == !overruled);
    }
}

static void with_no_road_it_reaches_any_place(void) {
    const lam_car car = lam_car_complete(NULL);
    for (uint64_t seed = 0; seed < 200; seed++) {
        lam_random random = lam_random_make(seed, 0);
        const float reach = seed % 2 ? 8 : 80;
        const float x = lam_random_range(&random, -reach, reach);
        const lam_vec2 place = {x, lam_random_range(&random, -reach, reach)};
        lam_car_motion motion = {.velocity = {lam_max(lam_random_range(&random, -20, 30), 0), 0}};
        lam_driving_state state = {.turn = 0};
        int ticks = 0;
        for (; ticks < 1500 && distance_between(motion.position, place) > 1; ticks++) {
            const lam_vec2 offset = lam_vec2_subtract(place, motion.position);
            const lam_driving_command command = lam_driving_head(
                &(lam_driving_seat){&car, motion, TICK},
                lam_vec2_scale(lam_vec2_normalize(offset), 30), lam_vec2_length(offset), &state);
            lam_car_step(&car, &motion, &command.controls, NULL, TICK);
        }
        CHECK_BETWEEN(ticks, 0, 1000);
    }
}

static float wild(lam_random *random) {
    static const float scales[] = {0, 1e-20f, 1, 1, 30, 1e4f, 1e9f};
    const float scale = scales[lam_random_below(random, LAM_COUNT(scales))];
    return scale * lam_random_range(random, -1, 1);
}

static void wild_numbers_give_sound_controls(void) {
    lam_random random = lam_random_make(1, 0);
    lam_driving_state state = {.turn = 0};
    int unsound = 0;
    for (int i = 0; i < 5000; i++) {
        float values[20];
        for (uint32_t j = 0; j < LAM_COUNT(values); j++) {
            values[j] = wild(&random);
        }
        const lam_car car = lam_car_complete(
            &(lam_car){{values[0], values[1]}, .wheelbase = values[2], .lock = values[3]});
        const lam_driving_seat seat = {
            &car,
            {{values[4], values[5]}, {values[6], values[7]}, values[8], values[9]},
            values[10],
            values[11]};
        lam_driving_lane lane = course;
        lane.place = (lam_driving_place){i % 2 == 0, values[12], values[13],
                                         i % 3 == 0, values[14], values[15]};
        lane.effort = values[16];
        lane.limited = i % 5 == 0;
        lane.speed = values[17];
        lane.within = values[18];
        const lam_racetrack_spot spot =
            lam_racetrack_find(course.track, seat.motion.position, seat.motion.velocity);
        const lam_driving_command command =
            i % 7 ? lam_driving_follow(&seat, &lane, spot, &state)
                  : lam_driving_head(&seat, lam_vec2_make(values[12], values[13]), values[19],
                                     &state);
        unsound += !(fabsf(command.controls.steer) <= 1 && fabsf(command.controls.throttle) <= 1) ||
                   lam_table_find_non_finite(lam_driving_report_table(), &command.report) ||
                   lam_table_find_non_finite(lam_driving_state_table(), &state);
    }
    CHECK_INT(unsound, 0);
}

int main(void) {
    /* A hairpin, an S and a fast bend, twice over. */
    static const float pieces[][2] = {{260, 0}, {45, 160}, {70, 0},   {30, -70},
                                      {35, 50}, {50, 0},   {130, 40}, {220, 0}};
    static lam_racetrack_point points[512];
    uint32_t count = 0;
    lam_vec2 pen = {0, 0};
    float heading = 0;
    for (uint32_t i = 0; i < 2 * LAM_COUNT(pieces); i++) {
        const float *piece = pieces[i % LAM_COUNT(pieces)];
        const float turn = lam_radians(piece[1]) * 5 / piece[0];
        for (int step = 0; step < (int)piece[0] / 5; step++) {
            points[count++] = (lam_racetrack_point){pen, 5.5f, 5.5f};
            pen = lam_vec2_advance(pen, lam_vec2_from_angle(heading + turn / 2), 5);
            heading += turn;
        }
    }
    lam_racetrack *track = lam_racetrack_create(&(lam_racetrack_def){points, count}, NULL);
    lam_raceline *lines[4];
    for (uint32_t i = 0; i < LAM_COUNT(lines); i++) {
        static const float rooms[] = {0, 2.7f, -2.7f, 0};
        const lam_raceline_def def = {track,
                                      .aim = i == 3 ? LAM_RACELINE_MIDDLE : LAM_RACELINE_QUICKEST,
                                      .margin = 0.9f, .room = rooms[i]};
        lines[i] = lam_raceline_create(&def, NULL);
    }
    course = (lam_driving_lane){track, lines[0], lines[1], lines[2], lines[3]};
    const test_case cases[] = {
        TEST(it_laps_near_the_limit_in_any_car_and_weather),
        TEST(it_bears_a_slow_mind_and_a_car_that_it_misjudges),
        TEST(effort_sets_the_pace_and_too_much_runs_wide),
        TEST(it_moves_over_briskly_and_does_not_overshoot),
        TEST(no_change_of_lane_takes_it_off_the_road),
        TEST(a_change_of_side_at_the_braking_point_costs_no_braking),
        TEST(it_stops_on_a_mark_and_stays),
        TEST(it_slows_for_oil_ahead),
        TEST(it_catches_a_slide),
        TEST(it_turns_round_within_the_road),
        TEST(it_backs_away_from_a_block_unless_another_drives),
        TEST(with_no_road_it_reaches_any_place),
        TEST(wild_numbers_give_sound_controls),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    for (uint32_t i = 0; i < LAM_COUNT(lines); i++) {
        lam_raceline_destroy(lines[i]);
    }
    lam_racetrack_destroy(track);
    return status;
}
