#include "traveller.h"

#include <lamina/techniques/steer/avoiding.h>
#include <lamina/techniques/steer/stations.h>

/* At 3 radii a second, it goes along +x, turns onto +y from 6 s to 10 s, and stops at 18 s. */
static void lead(const traveller *one, lam_steer_body *leader) {
    const float heading = lam_clamp((one->seconds - 6) / 4, 0, 1) * LAM_PI / 2;
    const float speed = one->seconds < 18 ? 3 * one->radius : 0;
    leader->velocity = lam_vec2_scale(lam_vec2_from_angle(heading), speed);
    leader->position = lam_plane_wrap(
        &one->plane, lam_vec2_advance(leader->position, leader->velocity, one->step));
}

static void keep(traveller *one, lam_station station) {
    const lam_steerer self = traveller_self(one);
    traveller_move(one, lam_steer_keep_station(&self, &station));
}

static float off_from(const traveller *one, const lam_steer_body *leader, float x, float y) {
    return traveller_distance(one,
                              lam_vec2_advance(leader->position, (lam_vec2){x, y}, one->radius));
}

static void a_wingman_holds_its_offset_through_a_turn_and_stops_with_its_leader(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_steer_body leader = {traveller_place(&one, 6, 0), .radius = one.radius};
        const lam_vec2 offset = {-3 * one.radius, 4 * one.radius};
        lam_bearing bearing = {0};
        float worst = 0;
        while (one.seconds < 25) {
            lead(&one, &leader);
            const lam_steerer self = traveller_self(&one);
            keep(&one, lam_station_at_offset(&self, &leader, offset, &bearing, one.step));
            if (one.seconds > 16 && one.seconds < 18) {
                worst = lam_max(worst, off_from(&one, &leader, -4, -3));
            }
        }
        CHECK_BETWEEN(worst, 0, 0.75);
        CHECK_BETWEEN(off_from(&one, &leader, -4, -3), 0, 0.5);
        CHECK_AT_REST(&one);
    }
}

static void a_follower_gets_out_of_its_leaders_way_and_falls_in_behind(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const float aside = kind % 3 == 0 ? 0 : lam_random_range(&one.random, -2, 2);
        lam_steer_body leader = {traveller_place(&one, -10, aside), .radius = one.radius};
        lam_bearing bearing = {0};
        float nearest = INFINITY;
        while (one.seconds < 25) {
            lead(&one, &leader);
            const lam_steerer self = traveller_self(&one);
            keep(&one, lam_station_behind(&self, &leader, 0, &bearing, one.step));
            nearest = lam_min(nearest, traveller_distance(&one, leader.position));
        }
        CHECK_BETWEEN(nearest, 2, 5);
        CHECK_BETWEEN(off_from(&one, &leader, 0, -5), 0, 1.25);
        CHECK_AT_REST(&one);
    }
}

static void a_bodyguard_stays_between_its_ward_and_a_moving_threat(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const lam_steer_body ward = {traveller_place(&one, 5, 5), .radius = one.radius};
        lam_steer_body threat = {traveller_place(&one, 0, -15), .radius = one.radius};
        const float distance = kind % 3 == 0 ? 0 : 5 * one.radius;
        float worst = 0;
        while (one.seconds < 25) {
            lead(&one, &threat);
            const lam_steerer self = traveller_self(&one);
            keep(&one, lam_station_between(&self, &ward, &threat, distance));
            const lam_vec2 line = lam_plane_offset(&one.plane, ward.position, threat.position);
            const float share = distance > 0 ? distance / lam_vec2_length(line) : 0.5f;
            const float off =
                traveller_distance(&one, lam_vec2_advance(ward.position, line, share));
            worst = one.seconds > 5 && one.seconds < 18 ? lam_max(worst, off) : worst;
        }
        CHECK_BETWEEN(worst, 0, 0.75);
        CHECK_AT_REST(&one);
    }
}

static void it_orbits_a_drifting_centre_either_way_at_its_distance(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_steer_body center = {traveller_place(&one, kind % 5 == 0 ? 0 : 20, 0),
                                 {kind % 3 == 0 ? 0 : one.radius, 0}};
        const bool reverse = lam_random_chance(&one.random, 0.5f);
        float swept = 0;
        float worst = 0;
        while (one.seconds < 25) {
            const lam_steerer self = traveller_self(&one);
            const lam_vec2 was = lam_plane_offset(&one.plane, center.position, self.position);
            traveller_move(&one, lam_steer_orbit(&self, &center, 8 * one.radius, reverse));
            center.position = lam_vec2_advance(center.position, center.velocity, one.step);
            const lam_vec2 now = lam_plane_offset(&one.plane, center.position, one.mover.position);
            if (one.seconds > 8) {
                swept += atan2f(lam_vec2_cross(was, now), lam_vec2_dot(was, now));
                worst = lam_max(worst, fabsf(traveller_distance(&one, center.position) - 8));
            }
        }
        CHECK_BETWEEN(reverse ? -swept : swept, LAM_TAU, 5 * LAM_TAU);
        CHECK_BETWEEN(worst, 0, 1);
        CHECK_SMOOTH(&one);
    }
}

static void it_goes_round_an_obstacle_to_hide_behind_it(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const float aside = lam_random_range(&one.random, -6, 6);
        const lam_steer_body rocks[] = {
            {traveller_place(&one, 3, 4), .radius = one.radius / 2},
            {traveller_place(&one, 14, aside), .radius = 3 * one.radius},
            {traveller_place(&one, -40, 30), .radius = 3 * one.radius},
        };
        const lam_vec2 threat = traveller_place(&one, -15, 0);
        float nearest = INFINITY;
        while (one.seconds < 15) {
            const lam_steerer self = traveller_self(&one);
            lam_station cover;
            REQUIRE(lam_station_in_cover(&self, threat, rocks, 3, 0, &cover));
            const lam_steer_avoid_def def = {.range = traveller_distance(&one, cover.position) *
                                                      one.radius};
            traveller_move(&one, lam_steer_avoid_obstacles(
                                     &self, lam_steer_keep_station(&self, &cover), rocks, 3, &def));
            nearest = lam_min(nearest, traveller_distance(&one, rocks[1].position));
        }
        const lam_vec2 sight = lam_vec2_subtract(traveller_where(&one), (lam_vec2){-15, 0});
        CHECK_BETWEEN(lam_vec2_cross(lam_vec2_normalize(sight), (lam_vec2){29, aside}), -0.5, 0.5);
        CHECK_BETWEEN(lam_vec2_length(sight), 33, 36);
        CHECK_BETWEEN(nearest, 4, 6);
        CHECK_AT_REST(&one);
        const lam_steerer self = traveller_self(&one);
        CHECK(!lam_station_in_cover(&self, threat, rocks, 1, 0, &(lam_station){0}));
    }
}

static void a_place_behind_walls_lies_in_their_shadow(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const float low = lam_random_range(&one.random, 3, 7);
        boxes solid = {&one, 1, {{{-4, low}, {-2, low + 8}}}};
        const lam_walls walls = boxes_walls(&solid);
        const lam_vec2 threat = traveller_place(&one, -24, 0);
        const lam_steerer self = traveller_self(&one);
        lam_station cover;
        CHECK(!lam_steer_is_hidden(&self, self.position, threat, &walls));
        CHECK(!lam_station_behind_walls(&self, threat, &(lam_walls){0}, 0, &cover));
        REQUIRE(lam_station_behind_walls(&self, threat, &walls, 0, &cover));
        while (one.seconds < 8) {
            keep(&one, cover);
        }
        const lam_vec2 at = traveller_where(&one);
        CHECK_BETWEEN(at.y, low / 22 * (at.x + 24) + 1, (low + 8) / 20 * (at.x + 24) - 1);
        CHECK_BETWEEN(at.x, -1, 24);
        CHECK(lam_steer_is_hidden(&self, one.mover.position, threat, &walls));
        CHECK_AT_REST(&one);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_wingman_holds_its_offset_through_a_turn_and_stops_with_its_leader),
        TEST(a_follower_gets_out_of_its_leaders_way_and_falls_in_behind),
        TEST(a_bodyguard_stays_between_its_ward_and_a_moving_threat),
        TEST(it_orbits_a_drifting_centre_either_way_at_its_distance),
        TEST(it_goes_round_an_obstacle_to_hide_behind_it),
        TEST(a_place_behind_walls_lies_in_their_shadow),
    };
    return test_run(cases, LAM_COUNT(cases));
}
