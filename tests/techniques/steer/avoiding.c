#include "traveller.h"

#include <lamina/techniques/steer/avoiding.h>
#include <lamina/techniques/steer/forces.h>

static lam_vec2 arrive(const traveller *one, lam_vec2 goal) {
    const lam_steerer self = traveller_self(one);
    return lam_steer_arrive(&one->plane, &one->mover, goal, one->radius / 2, &self.handling);
}

/* Returns the least gap between edges, in radii. */
static float cross_obstacles(traveller *one, lam_vec2 goal, lam_steer_body *rocks, uint32_t count) {
    float least = INFINITY;
    while (one->seconds < 25) {
        const lam_steerer self = traveller_self(one);
        const lam_steer_avoid_def def = {.range = traveller_distance(one, goal) * one->radius};
        traveller_move(one,
                       lam_steer_avoid_obstacles(&self, arrive(one, goal), rocks, count, &def));
        for (lam_steer_body *rock = rocks; rock != rocks + count; rock++) {
            rock->position = lam_vec2_advance(rock->position, rock->velocity, one->step);
            least = lam_min(least, traveller_distance(one, rock->position) - 1 -
                                       rock->radius / one->radius);
        }
    }
    return least;
}

static void it_arrives_through_scattered_obstacles_and_touches_none(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_steer_body rocks[9];
        for (uint32_t i = 0; i < LAM_COUNT(rocks); i++) {
            const float x = lam_random_range(&one.random, 10, 50);
            const float y = lam_random_range(&one.random, -10, 10);
            rocks[i] = (lam_steer_body){traveller_place(&one, x, y),
                                        .radius = lam_random_range(&one.random, 1, 3) * one.radius};
        }
        const lam_vec2 goal = traveller_place(&one, 60, 0);
        CHECK_BETWEEN(cross_obstacles(&one, goal, rocks, LAM_COUNT(rocks)), 0, 100);
        CHECK_BETWEEN(traveller_distance(&one, goal), 0, 0.5);
        CHECK_AT_REST(&one);
    }
}

static void it_passes_an_obstacle_that_comes_straight_at_it(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_steer_body rock = {traveller_place(&one, 40, 0), {-6 * one.radius, 0}, 3 * one.radius};
        const lam_vec2 goal = traveller_place(&one, 60, 0);
        CHECK_BETWEEN(cross_obstacles(&one, goal, &rock, 1), 0, 2);
        CHECK_BETWEEN(traveller_distance(&one, goal), 0, 0.5);
        CHECK_AT_REST(&one);
    }
}

static void it_stops_at_an_obstacle_that_covers_its_goal(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        lam_steer_body rock = {traveller_place(&one, 30, 1), .radius = 4 * one.radius};
        CHECK_BETWEEN(cross_obstacles(&one, traveller_place(&one, 30, 0), &rock, 1), 0, 1);
        CHECK_AT_REST(&one);
    }
}

static void it_slides_along_a_wall_and_rests_in_the_corner(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        boxes solid = {&one, 2, {{{-10, 10}, {40, 14}}, {{36, -10}, {40, 14}}}};
        const lam_walls walls = boxes_walls(&solid);
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&one.random, 0.4f, 1));
        float least = INFINITY;
        while (one.seconds < 20) {
            const lam_steerer self = traveller_self(&one);
            const lam_vec2 wanted = lam_vec2_scale(way, self.handling.speed);
            traveller_move(
                &one, lam_steer_settle(&self, lam_steer_avoid_walls(&self, wanted, &walls, NULL),
                                       &one.moving));
            least = lam_min(least, boxes_distance(&solid, traveller_where(&one)));
        }
        CHECK_BETWEEN(least, 1, 2);
        CHECK_BETWEEN(traveller_distance(&one, traveller_place(&one, 35, 9)), 0,
                      one.walks ? 0.5 : 1.5);
        CHECK_AT_REST(&one);
    }
}

typedef struct roaming {
    lam_wander wander;
    float covered; /* seconds that its path would take at top speed */
} roaming;

static void roam(traveller *one, roaming *trip, const lam_walls *walls,
                 const lam_steer_area *area) {
    const lam_steerer self = traveller_self(one);
    const float speed = self.handling.speed;
    lam_vec2 wanted =
        lam_steer_wander(&trip->wander, &(lam_wander_def){0}, &one->random, speed, one->step);
    wanted = walls ? lam_steer_avoid_walls(&self, wanted, walls, NULL)
                   : lam_steer_contain(&self, wanted, area, NULL);
    lam_wander_heed(&trip->wander, wanted, speed, one->step);
    traveller_move(one, wanted);
    trip->covered += lam_vec2_length(one->mover.velocity) / speed * one->step;
}

static void a_wanderer_keeps_off_the_walls_of_a_room_and_keeps_going(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        boxes room = {&one,
                      5,
                      {{{-24, -24}, {24, -20}},
                       {{-24, 20}, {24, 24}},
                       {{-24, -24}, {-20, 24}},
                       {{20, -24}, {24, 24}},
                       {{6, -4}, {12, 8}}}};
        const lam_walls walls = boxes_walls(&room);
        roaming trip = {0};
        float least = INFINITY;
        while (one.seconds < 30) {
            roam(&one, &trip, &walls, NULL);
            least = lam_min(least, boxes_distance(&room, traveller_where(&one)));
        }
        CHECK_BETWEEN(least, one.walks ? 1 : 0.85, 10); /* a thruster may graze a wall */
        CHECK_BETWEEN(trip.covered, 18, 31);
        CHECK_SMOOTH(&one);
    }
}

static void a_wanderer_comes_into_its_area_and_stays_there(void) {
    for (uint32_t kind = 0; kind < 2 * TRAVELLER_KINDS; kind++) {
        traveller one = traveller_make(kind);
        const bool round = kind < TRAVELLER_KINDS;
        lam_steer_area area = {traveller_place(&one, 25, 0)};
        area.radius = round ? 15 * one.radius : 0;
        area.size = lam_vec2_scale((lam_vec2){30, 24}, round ? 0 : one.radius);
        roaming trip = {0};
        float farthest = -INFINITY;
        while (one.seconds < 30) {
            roam(&one, &trip, NULL, &area);
            const lam_vec2 at = traveller_where(&one);
            const float outside = round ? hypotf(at.x - 25, at.y) - 15
                                        : lam_max(fabsf(at.x - 25) - 15, fabsf(at.y) - 12);
            farthest = one.seconds > 8 ? lam_max(farthest, outside) : farthest;
        }
        CHECK_BETWEEN(farthest, -8, -0.5);
        CHECK_BETWEEN(trip.covered, 15, 31);
        CHECK_SMOOTH(&one);
    }
}

static void a_guard_leaves_a_harmless_velocity_alone(void) {
    const traveller one = traveller_make(0);
    const lam_steerer self = traveller_self(&one);
    boxes solid = {&one, 1, {{{2, -9}, {4, 9}}}};
    const lam_walls walls = boxes_walls(&solid);
    const lam_steer_body rock = {traveller_place(&one, 4, 0), .radius = one.radius};
    const lam_vec2 away = {-1, 0.5f};
    const lam_vec2 results[] = {
        lam_steer_avoid_walls(&self, away, &walls, NULL),
        lam_steer_avoid_walls(&self, away, &(lam_walls){0}, NULL),
        lam_steer_avoid_obstacles(&self, away, &rock, 1, NULL),
        lam_steer_avoid_obstacles(&self, away, NULL, 0, NULL),
        lam_steer_contain(&self, away, &(lam_steer_area){.radius = 50}, NULL),
    };
    for (uint32_t i = 0; i < LAM_COUNT(results); i++) {
        CHECK(results[i].x == away.x && results[i].y == away.y);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_arrives_through_scattered_obstacles_and_touches_none),
        TEST(it_passes_an_obstacle_that_comes_straight_at_it),
        TEST(it_stops_at_an_obstacle_that_covers_its_goal),
        TEST(it_slides_along_a_wall_and_rests_in_the_corner),
        TEST(a_wanderer_keeps_off_the_walls_of_a_room_and_keeps_going),
        TEST(a_wanderer_comes_into_its_area_and_stays_there),
        TEST(a_guard_leaves_a_harmless_velocity_alone),
    };
    return test_run(cases, LAM_COUNT(cases));
}
