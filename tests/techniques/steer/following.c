#include "traveller.h"

#include <lamina/techniques/steer/following.h>

/* It crosses itself, and has a hairpin. */
static const lam_vec2 road[] = {{0, 0},    {30, 0},  {40, 15}, {20, 25},
                                {20, -15}, {28, 10}, {55, -10}};

static void lay_out(const traveller *one, lam_vec2 *points) {
    for (uint32_t i = 0; i < LAM_COUNT(road); i++) {
        points[i] = traveller_place(one, road[i].x, road[i].y);
    }
}

static float off_the_road(lam_vec2 at, uint32_t legs) {
    float least = INFINITY;
    for (uint32_t i = 0; i < legs; i++) {
        const lam_vec2 span = lam_vec2_subtract(road[(i + 1) % LAM_COUNT(road)], road[i]);
        const lam_vec2 offset = lam_vec2_subtract(at, road[i]);
        const float share = lam_clamp(lam_vec2_dot(offset, span) / lam_vec2_dot(span, span), 0, 1);
        least = lam_min(least, lam_vec2_length(lam_vec2_advance(offset, span, -share)));
    }
    return least;
}

/* As after a blast: at up to five times its top speed, in any direction, and often on the spot. */
static void arriving_settles_from_any_speed_without_circling_or_spinning(void) {
    for (uint32_t kind = 0; kind < 4 * TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&one.random, -LAM_PI, LAM_PI));
        one.mover.velocity =
            lam_vec2_scale(way, lam_random_range(&one.random, 0, 5) * one.engine.top_speed);
        const float share = lam_random_unit(&one.random);
        const lam_vec2 goal = traveller_place(&one, 30 * share * share, 0);
        float spun = 0;
        float circled = 0;
        while (one.seconds < 20) {
            const lam_steerer self = traveller_self(&one);
            const lam_mover was = one.mover;
            traveller_move(
                &one, lam_steer_arrive(&one.plane, &was, goal, one.radius / 2, &self.handling));
            const lam_vec2 from = lam_plane_offset(&one.plane, goal, was.position);
            const lam_vec2 to = lam_plane_offset(&one.plane, goal, one.mover.position);
            circled += atan2f(lam_vec2_cross(from, to), lam_vec2_dot(from, to));
            spun += lam_angle_wrap(one.mover.heading - was.heading);
        }
        CHECK_BETWEEN(traveller_distance(&one, goal), 0, 0.5);
        CHECK_BETWEEN(fabsf(circled), 0, LAM_TAU);
        CHECK_BETWEEN(
            fabsf(spun), 0,
            2 * LAM_TAU); /* a thruster may turn to brake, to come back and to brake again */
        CHECK_AT_REST(&one);
    }
}

static void it_keeps_within_a_lane_past_every_point_and_rests_at_the_end(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_vec2 points[LAM_COUNT(road)];
        lay_out(&one, points);
        const lam_lane lane = {points, LAM_COUNT(points), 6 * one.radius};
        lam_lane_progress progress = {0};
        float farthest = 0;
        uint32_t passed = 0;
        while (one.seconds < 45) {
            const lam_steerer self = traveller_self(&one);
            traveller_move(&one, lam_steer_follow_lane(&self, &lane, &progress));
            farthest = lam_max(farthest, off_the_road(traveller_where(&one), LAM_COUNT(road) - 1));
            passed += passed < LAM_COUNT(road) && traveller_distance(&one, points[passed]) < 3;
        }
        CHECK_BETWEEN(farthest, 0, 2.5);
        CHECK_INT(passed, LAM_COUNT(road));
        CHECK(progress.ended);
        CHECK_AT_REST(&one);
    }
}

static void it_joins_a_closed_line_from_afar_and_laps_it(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        one.mover.position = traveller_place(&one, 10, -25);
        lam_vec2 points[LAM_COUNT(road)];
        lay_out(&one, points);
        const lam_lane lane = {points, LAM_COUNT(points), .closed = true};
        lam_lane_progress progress = {0};
        float farthest = 0;
        while (progress.laps < 2 && one.seconds < 120) {
            const lam_steerer self = traveller_self(&one);
            traveller_move(&one, lam_steer_follow_lane(&self, &lane, &progress));
            const float off = off_the_road(traveller_where(&one), LAM_COUNT(road));
            farthest = progress.laps > 0 ? lam_max(farthest, off) : 0;
        }
        CHECK_INT(progress.laps, 2);
        CHECK_BETWEEN(farthest, 0, one.walks ? 0.75 : 1.5);
        CHECK_SMOOTH(&one);
    }
}

static void a_patrol_pauses_at_each_stop_there_and_back(void) {
    const uint32_t order[] = {0, 1, 2, 1, 0, 1};
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_vec2 points[LAM_COUNT(road)];
        lay_out(&one, points);
        const lam_rounds rounds = {points, 3, .pause = 1, .back_and_forth = true};
        lam_rounds_progress progress = {0};
        uint32_t visits = 0;
        float stayed = 0;
        while (visits < LAM_COUNT(order) && one.seconds < 60) {
            const lam_steerer self = traveller_self(&one);
            traveller_move(&one, lam_steer_patrol(&self, &rounds, &progress, one.step));
            stayed = traveller_distance(&one, points[order[visits]]) <= 1 ? stayed + one.step : 0;
            visits += stayed > 0.85f;
        }
        CHECK_INT(visits, LAM_COUNT(order));
        CHECK_SMOOTH(&one);
    }
}

/* A whirl into a sink at (30, 0), within a radius of which the field ends. */
static lam_vec2 whirl(const void *user, lam_vec2 point) {
    const traveller *one = user;
    const lam_vec2 inward = lam_plane_offset(&one->plane, point, traveller_place(one, 30, 0));
    const float radii = lam_vec2_length(inward) / one->radius;
    const lam_vec2 turn = lam_vec2_from_angle(lam_min(radii / 25, 1));
    return radii < 1 ? (lam_vec2){0} : lam_vec2_rotate(lam_vec2_normalize(inward), turn);
}

/* Two streams that meet head-on along x = 30. */
static lam_vec2 clash(const void *user, lam_vec2 point) {
    const traveller *one = user;
    const lam_vec2 offset = lam_plane_offset(&one->plane, point, traveller_place(one, 30, 0));
    return lam_vec2_make(offset.x > 0 ? 1 : -1, 0);
}

static void it_follows_a_field_and_rests_where_that_ends_or_turns_back(void) {
    for (uint32_t kind = 0; kind < 2 * TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const lam_direction_field field = {kind < TRAVELLER_KINDS ? whirl : clash, &one};
        float widest = 0;
        while (one.seconds < 18) {
            const lam_steerer self = traveller_self(&one);
            traveller_move(&one, lam_steer_follow_field(&self, &field));
            widest = lam_max(widest, traveller_where(&one).y);
        }
        CHECK_BETWEEN(widest, field.at == whirl ? 10 : 0, field.at == whirl ? 25 : 3);
        CHECK_NEAR(traveller_where(&one).x, 30, 1.1);
        CHECK_AT_REST(&one);
    }
}

static void empty_routes_and_wild_progress_do_no_harm(void) {
    const traveller one = traveller_make(0);
    const lam_steerer self = traveller_self(&one);
    const lam_vec2 same[] = {{5, 0}, {5, 0}, {5, 0}};
    for (uint32_t count = 0; count <= LAM_COUNT(same); count++) {
        for (int closed = 0; closed < 2; closed++) {
            lam_lane_progress along = {UINT32_MAX, .joined = true};
            lam_rounds_progress round = {UINT32_MAX};
            const lam_lane lane = {same, count, .closed = closed};
            const lam_rounds rounds = {same, count, .back_and_forth = closed};
            CHECK_INT(lam_steer_follow_lane(&self, &lane, &along).x > 0, count > 0);
            CHECK_INT(lam_steer_patrol(&self, &rounds, &round, 1).x > 0, count > 0);
        }
    }
    CHECK_NEAR(lam_vec2_length(lam_steer_follow_field(&self, NULL)), 0, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(arriving_settles_from_any_speed_without_circling_or_spinning),
        TEST(it_keeps_within_a_lane_past_every_point_and_rests_at_the_end),
        TEST(it_joins_a_closed_line_from_afar_and_laps_it),
        TEST(a_patrol_pauses_at_each_stop_there_and_back),
        TEST(it_follows_a_field_and_rests_where_that_ends_or_turns_back),
        TEST(empty_routes_and_wild_progress_do_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
