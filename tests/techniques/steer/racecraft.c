/* Racecraft's promises, over seeded cases on a stadium. Cars here are points that obey a plan. */
#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/steer/racecraft.h>

#define STRAIGHT 800.0f
#define RADIUS 40.0f
#define HALF_WIDTH 6.0f
#define GRIP 10.0f
#define TICK (1.0f / 60)

enum {
    POINTS = 370
};

static lam_race_lines lines;
static lam_car car;

static lam_vec2 stadium_at(float along) {
    const float half = STRAIGHT + LAM_PI * RADIUS;
    const float flip = along < half ? 1.0f : -1.0f;
    along = along < half ? along : along - half;
    const float turn = lam_max(along - STRAIGHT, 0) / RADIUS;
    const lam_vec2 place = {lam_min(along, STRAIGHT) - STRAIGHT / 2 + RADIUS * lam_sin(turn),
                            -RADIUS * lam_cos(turn)};
    return lam_vec2_scale(place, flip);
}

static lam_racer racer_at(uint32_t id, lam_racetrack_spot spot, float speed, float turn) {
    spot.along = lam_racetrack_wrap(lines.track, spot.along);
    const lam_vec2 way = lam_raceline_at(lines.racing, spot.along).direction;
    const lam_car_motion motion = {lam_racetrack_position(lines.track, spot),
                                   lam_vec2_scale(way, speed), lam_vec2_angle(way) + turn};
    lam_racer racer = lam_racecraft_place(&lines, &car, &motion, spot.along);
    racer.id = id;
    return racer;
}

static lam_racer on_line(uint32_t id, float along, float aside, float speed) {
    const lam_raceline_point line =
        lam_raceline_at(lines.racing, lam_racetrack_wrap(lines.track, along));
    return racer_at(id, (lam_racetrack_spot){along, line.spot.across + aside}, speed, 0);
}

static lam_traffic picture(lam_racer self, const lam_racer *rivals, uint32_t count) {
    lam_traffic traffic = {.self = self, .grip = GRIP, .risk = 1};
    for (uint32_t i = 0; i < count; i++) {
        lam_racecraft_notice(&lines, &traffic, rivals[i]);
    }
    lam_racecraft_assess(&lines, &traffic, &(lam_traffic){0}, TICK);
    return traffic;
}

static lam_race_plan plan_for(const lam_traffic *traffic, lam_race_intent intent) {
    return lam_racecraft_plan(&lines, traffic, intent, &(lam_race_move){0});
}

static float allowed(const lam_race_plan *plan) {
    return plan->limited ? sqrtf(plan->speed * plan->speed + 2 * GRIP * plan->within) : 1000;
}

static float across_of(const lam_race_plan *plan, float along) {
    const lam_raceline *line = plan->side > 0   ? lines.left
                               : plan->side < 0 ? lines.right
                                                : lines.racing;
    const float across = lam_raceline_at(line, along).spot.across + plan->offset;
    return lam_clamp(across, car.width / 2 - HALF_WIDTH, HALF_WIDTH - car.width / 2);
}

static void an_empty_road_asks_for_the_racing_line(void) {
    for (int intent = LAM_RACE_RUN; intent <= LAM_RACE_AVOID; intent++) {
        const lam_race_plan plan = plan_for(&(lam_traffic){0}, (lam_race_intent)intent);
        CHECK(plan.side == 0 && plan.offset == 0 && !plan.bounded && !plan.limited);
    }
}

static void cars_in_file_have_one_offset_all_round_the_lap(void) {
    const float lap = lam_racetrack_length(lines.track);
    for (int step = 0; step < 400; step++) {
        const float along = lap * (float)step / 400;
        const lam_racer rival = on_line(2, along + 9, 0, 20);
        const lam_traffic traffic = picture(on_line(1, along, 0, 20), &rival, 1);
        const float chord =
            lam_vec2_length(lam_vec2_subtract(rival.position, traffic.self.position));
        CHECK_NEAR(traffic.rivals[0].gap, chord, 0.2);
        CHECK_NEAR(traffic.rivals[0].offset, 0, 0.05);
        CHECK(!traffic.alongside);
    }
}

static void a_follower_stops_short_of_a_car_that_brakes_at_the_limit(void) {
    lam_random random = lam_random_make(1, 0);
    for (int trial = 0; trial < 30; trial++) {
        float speeds[] = {lam_random_range(&random, 30, 55), lam_random_range(&random, 15, 50)};
        float places[] = {0, 12 + lam_max(speeds[0] * speeds[0] - speeds[1] * speeds[1], 0) /
                                      (2 * GRIP)};
        const float brakes_at = lam_random_range(&random, 0, 6);
        float closest = 1000;
        for (int tick = 0; tick < 14 * 60; tick++) {
            const lam_racer rival = on_line(2, places[1], 0, speeds[1]);
            const lam_traffic traffic = picture(on_line(1, places[0], 0, speeds[0]), &rival, 1);
            const lam_race_plan plan =
                plan_for(&traffic, trial % 2 ? LAM_RACE_RUN : LAM_RACE_FOLLOW);
            speeds[0] = lam_clamp(allowed(&plan), lam_max(speeds[0] - GRIP * TICK, 0),
                                  speeds[0] + 4 * TICK);
            speeds[1] =
                (float)tick * TICK > brakes_at ? lam_max(speeds[1] - GRIP * TICK, 0) : speeds[1];
            places[0] += speeds[0] * TICK;
            places[1] += speeds[1] * TICK;
            closest = lam_min(closest, places[1] - places[0] - car.length);
        }
        CHECK_BETWEEN(closest, 0.3, 14);
    }
}

static void a_follower_may_sit_in_the_slipstream(void) {
    const lam_racer rival = on_line(2, 410, 0, 60);
    const lam_traffic traffic = picture(on_line(1, 400, 0, 60), &rival, 1);
    const lam_race_plan plan = plan_for(&traffic, LAM_RACE_FOLLOW);
    CHECK_BETWEEN(allowed(&plan), 60, 61);
}

static void two_cars_side_by_side_agree_and_keep_apart(void) {
    lam_random random = lam_random_make(2, 0);
    for (int trial = 0; trial < 600; trial++) {
        const float along = lam_random_range(&random, 5, lam_racetrack_length(lines.track) - 5);
        const float across = lam_random_range(&random, -5, 2);
        const float speed = lam_raceline_at(lines.racing, along).speed;
        const lam_racetrack_spot other = {along + lam_random_range(&random, -2, 2),
                                          across + lam_random_range(&random, 2.6f, 3)};
        const lam_racer right = racer_at(1, (lam_racetrack_spot){along, across}, speed, 0);
        const lam_racer left = racer_at(2, other, speed, 0);
        const lam_traffic from_right = picture(right, &left, 1);
        const lam_traffic from_left = picture(left, &right, 1);
        CHECK_INT(from_right.rivals[0].beside, 1);
        CHECK_INT(from_left.rivals[0].beside, -1);
        const lam_race_plan first =
            plan_for(&from_right, (lam_race_intent)lam_random_below(&random, 5));
        const lam_race_plan second =
            plan_for(&from_left, (lam_race_intent)lam_random_below(&random, 5));
        CHECK_BETWEEN(across_of(&second, along) - across_of(&first, along), car.width + 0.3f, 12);
    }
}

static void a_pass_goes_to_the_inside_unless_that_is_covered(void) {
    lam_racer rival = on_line(2, 510, 0, 55);
    lam_traffic traffic = picture(on_line(1, 498, 0, 59), &rival, 1);
    CHECK(traffic.chance > 0.5f);
    CHECK(plan_for(&traffic, LAM_RACE_PASS).side == 1);

    rival = racer_at(2, (lam_racetrack_spot){510, 4.5f}, 55, 0);
    traffic = picture(racer_at(1, (lam_racetrack_spot){498, 4.5f}, 59, 0), &rival, 1);
    CHECK(plan_for(&traffic, LAM_RACE_PASS).side == -1);
}

static void a_pass_on_a_quicker_car_is_given_up(void) {
    const lam_racer rival = on_line(2, 530, 0, 63);
    const lam_traffic traffic = picture(on_line(1, 500, 0, 58), &rival, 1);
    CHECK(traffic.chance == 0);
    lam_race_move move = {0};
    int ticks = 0;
    while (ticks < 600 &&
           lam_racecraft_plan(&lines, &traffic, LAM_RACE_PASS, &move).outcome == LAM_RACE_GOING) {
        ticks++;
    }
    CHECK_BETWEEN(ticks, 30, 90);
}

static void nobody_defends_against_a_mate_or_onto_a_car_alongside(void) {
    const lam_racer self = on_line(1, 480, 0, 58);
    lam_racer rival = on_line(2, 465, 0, 59);
    lam_traffic traffic = picture(self, &rival, 1);
    CHECK(traffic.threat > 0);
    CHECK(plan_for(&traffic, LAM_RACE_DEFEND).side == 1);

    rival.mate = true;
    traffic = picture(self, &rival, 1);
    CHECK(traffic.threat == 0);
    CHECK(plan_for(&traffic, LAM_RACE_DEFEND).side == 0);

    rival = on_line(2, 477, 2.8f, 59);
    traffic = picture(self, &rival, 1);
    CHECK(plan_for(&traffic, LAM_RACE_DEFEND).side == -1);
}

static bool is_clear(const lam_racer *wrecks, uint32_t count, float across, float berth) {
    bool clear = fabsf(across) <= HALF_WIDTH - car.width / 2 + 0.01f;
    for (uint32_t i = 0; i < count; i++) {
        clear &=
            fabsf(across - wrecks[i].spot.across) >= wrecks[i].half_width + car.width / 2 + berth;
    }
    return clear;
}

static void the_way_past_wrecks_is_found_whenever_a_scan_finds_one(void) {
    lam_random random = lam_random_make(3, 0);
    uint32_t blocked = 0;
    for (int trial = 0; trial < 400; trial++) {
        lam_racer wrecks[4];
        const uint32_t count = 1 + lam_random_below(&random, 4);
        for (uint32_t i = 0; i < count; i++) {
            const lam_racetrack_spot spot = {lam_random_range(&random, 400, 415),
                                             lam_random_range(&random, -5, 5)};
            wrecks[i] = racer_at(2 + i, spot, 0, lam_random_range(&random, 0, LAM_TAU));
        }
        const lam_traffic traffic = picture(on_line(1, 300, 0, 40), wrecks, count);
        const lam_race_plan plan = plan_for(&traffic, LAM_RACE_AVOID);
        bool passable = false;
        for (int step = -120; step <= 120; step++) {
            passable |= is_clear(wrecks, count, (float)step / 20, 0.35f);
        }
        CHECK(traffic.hazard);
        if (traffic.blocked) {
            blocked++;
            CHECK(!passable);
            CHECK(plan.limited && plan.speed == 0 && plan.within < 110);
        } else {
            CHECK(plan.bounded && plan.least <= plan.most + 0.001f);
            CHECK(is_clear(wrecks, count, plan.least, 0.25f) &&
                  is_clear(wrecks, count, plan.most, 0.25f));
        }
    }
    CHECK_BETWEEN(blocked, 10, 200);
}

static void the_guard_edges_round_a_parked_car(void) {
    const lam_racer parked = racer_at(2, (lam_racetrack_spot){308, 0}, 0, 0);
    const lam_traffic before = picture(racer_at(1, (lam_racetrack_spot){300, 0}, 0, 0), &parked, 1);
    const lam_race_plan waiting = lam_racecraft_guard(&before);
    CHECK(!before.hazard && waiting.limited && waiting.speed == 0);
    lam_traffic later = before;
    lam_racecraft_assess(&lines, &later, &before, 2);
    const lam_race_plan plan = lam_racecraft_guard(&later);
    CHECK(plan.bounded && (plan.least > car.width || plan.most < -car.width));
    CHECK_BETWEEN(allowed(&plan), 1, 5);
}

static void a_car_beside_the_road_counts_only_when_it_is_joining(void) {
    const lam_racer self = on_line(1, 300, 0, 50);
    lam_racer rival = racer_at(2, (lam_racetrack_spot){340, 10}, 25, 0);
    CHECK_INT(picture(self, &rival, 1).count, 0);
    rival.drift = -3;
    CHECK_INT(picture(self, &rival, 1).count, 1);
}

static void a_full_picture_keeps_the_nearest(void) {
    lam_racer rivals[15];
    for (uint32_t i = 0; i < LAM_COUNT(rivals); i++) {
        rivals[i] = on_line(2 + i, 450 - 10 * (float)i, 0, 50);
    }
    const lam_traffic traffic = picture(on_line(1, 300, 0, 50), rivals, LAM_COUNT(rivals));
    CHECK_INT(traffic.count, LAM_TRAFFIC_RIVALS);
    for (uint32_t i = 0; i < traffic.count; i++) {
        CHECK_BETWEEN(traffic.rivals[i].gap, 9, 81);
    }
}

int main(void) {
    static lam_racetrack_point points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const float along = 2 * (STRAIGHT + LAM_PI * RADIUS) * (float)i / POINTS;
        points[i] = (lam_racetrack_point){stadium_at(along), HALF_WIDTH, HALF_WIDTH};
    }
    car = lam_car_complete(&(lam_car){0});
    lam_racetrack *track = lam_racetrack_create(&(lam_racetrack_def){points, POINTS}, NULL);
    lam_raceline *made[3];
    for (int i = 0; i < 3; i++) {
        const lam_raceline_def def = {track, .margin = car.width / 2,
                                      .room = 1.5f * car.width * (float)(i - 1)};
        made[i] = lam_raceline_create(&def, NULL);
    }
    lines = (lam_race_lines){track, made[1], made[2], made[0]};
    const test_case cases[] = {
        TEST(an_empty_road_asks_for_the_racing_line),
        TEST(cars_in_file_have_one_offset_all_round_the_lap),
        TEST(a_follower_stops_short_of_a_car_that_brakes_at_the_limit),
        TEST(a_follower_may_sit_in_the_slipstream),
        TEST(two_cars_side_by_side_agree_and_keep_apart),
        TEST(a_pass_goes_to_the_inside_unless_that_is_covered),
        TEST(a_pass_on_a_quicker_car_is_given_up),
        TEST(nobody_defends_against_a_mate_or_onto_a_car_alongside),
        TEST(the_way_past_wrecks_is_found_whenever_a_scan_finds_one),
        TEST(the_guard_edges_round_a_parked_car),
        TEST(a_car_beside_the_road_counts_only_when_it_is_joining),
        TEST(a_full_picture_keeps_the_nearest),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    for (int i = 0; i < 3; i++) {
        lam_raceline_destroy(made[i]);
    }
    lam_racetrack_destroy(track);
    return status;
}
