#include "studio.h"

#include <lamina/base/number.h>

/* The agent has radius 1, and without a motion layer a top speed of 8. */
static void check_vector(const char *call, float x, float y) {
    char script[512];
    lam_format(script, sizeof script,
               "local v = %s\nprint(math.abs(v.x - %g) + math.abs(v.y - %g) < 0.01 or v)", call,
               (double)x, (double)y);
    if (!CHECK_TEXT(outcome_of(script), "true;")) {
        CHECK_TEXT(call, "");
    }
}

static void each_function_gives_its_behaviors_velocity(void) {
    check_vector("steering.seek({3, 4})", 4.8f, 6.4f);
    check_vector("steering.flee({3, 4})", -4.8f, -6.4f);
    check_vector("steering.pursue({position = {16, 0}, velocity = {0, 24}})", 6.4f, 4.8f);
    check_vector("steering.evade({position = {5, 0}, velocity = {1, 0}})", -8, 0);
    check_vector("steering.arrive({0, 50})", 0, 8);
    check_vector("steering.arrive({0, 2}, 3)", 0, 0);
    check_vector("steering.orbit({5, 0}, 5):unit()", 0, -1);
    check_vector("steering.orbit({5, 0}, 5, true):unit()", 0, 1);
    check_vector("steering.separate({{0, 2}, {50, 0}}):unit()", 0, -1);
    check_vector("steering.align({{position = {5, 0}, velocity = {2, 4}}, {9, 9}})", 1, 2);
    check_vector("steering.cohere({{10, 5}, {10, -5}}):unit()", 1, 0);
    check_vector("steering.flock({1, 2}, {})", 1, 2);
    check_vector("steering.follow({}, {position = {9, 0}, velocity = {0, 1}}, {-2, 0}).position", 9,
                 -2);
    check_vector("steering.follow({}, {position = {9, 0}, velocity = {1, 0}}, 2).position", 6, 0);
    check_vector("steering.between({0, 4}, {10, 4}, 3).position", 3, 4);
    check_vector("steering.cover({-9, 0}, {{position = {5, 0}, radius = 2}}).position", 9, 0);
    check_vector("steering.cover({-9, 0}) or vec(7, 7)", 7, 7);
    check_vector("steering.follow_lane({}, {{0, 0}, {0, 90}}, {width = 4})", 0, 8);
    check_vector("steering.queue({8, 0}, {20, 0}, {{position = {2.5, 0}, radius = 1}})", 0, 0);
    check_vector("steering.contain({8, 1}, {-4, 0}, {10.5, 0})", 0, 1);
    check_vector("steering.avoid_walls({8, 0})", 8, 0);
    check_vector("steering.match_speed({0, 1}, {position = {5, 5}, velocity = {3, 4}})", 0, 5);
    check_vector("steering.sum(vec(6, 0), false, vec(0, 4) * 2)", 4.8f, 6.4f);
    check_vector("steering.prioritize({6, 0}, nil, {0, 8})", 6, 2);
    check_vector("steering.dither({0, 0}, {0, 3})", 0, 3);
    check_vector("steering.ease({0, 0}, {1, 0}, 0.1)", 0.632f, 0);
    check_vector("steering.settle({}, {0.3, 0})", 0, 0);
    check_vector("steering.settle({moving = true}, {0.3, 0})", 0.3f, 0);
    check_vector("steering.heed({}, vec(steering.top_speed(), steering.wander({}):length()))", 8,
                 8);
}

static void a_script_steers_round_the_rocks_that_it_perceives_at_its_vehicles_speed(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "perception: {rocks: {tags: rock, list: yes}}\n"
                 "behavior: [{name: cross, do: lua, file: mind.lua}]\n"
                 "motion: {top_speed: 3}",
                 "local lane, route = {}, {{0, 0}, {20, 0}}\n"
                 "repeat\n"
                 "  local wanted = steering.follow_lane(lane, route, {width = 12})\n"
                 "  move('travel', steering.avoid_obstacles(wanted, facts.rocks.all))\n"
                 "  wait()\n"
                 "until lane.ended\n"
                 "print(steering.top_speed())\n"
                 "move('stop') wait(60)");
    const lam_vec2 rock = {10, 0};
    studio_rock(&set, rock, lam_vec2_make(0, 0));
    lam_body body = *lam_agent_body(set.world, set.agent);
    float nearest = INFINITY;
    for (int tick = 0; tick < 120 && !*studio_step(&set, 1); tick++) {
        body.velocity = lam_agent_drive(set.world, set.agent).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, 0.1f);
        lam_agent_set_body(set.world, set.agent, &body);
        nearest = lam_min(nearest, lam_vec2_length(lam_vec2_subtract(body.position, rock)));
    }
    CHECK_TEXT((const char *)set.printed.bytes, "3.0;");
    CHECK_BETWEEN(nearest, 3, 4);
    CHECK_NEAR(body.position.x, 20, 0.6);
    CHECK_TEXT(studio_reported(&set), "");
    studio_close(&set);
}

static void a_misuse_is_named(void) {
    CHECK_CONTAINS(outcome_of("\nsteering.seperate({})"),
                   "mind.lua:2:10: steering has no 'seperate'");
    CHECK_CONTAINS(outcome_of("steering.separate({position = {1, 2}})"), "must be a list of up to");
    CHECK_CONTAINS(outcome_of("steering.separate({'rock'})"), "an item has no position");
    CHECK_CONTAINS(outcome_of("steering.separate({}, -1)"), "at least 0");
    CHECK_CONTAINS(outcome_of("steering.seek({0 / 0, 1})"), "too large");
    CHECK_CONTAINS(outcome_of("steering.wander()"), "a table for its memory");
    CHECK_CONTAINS(outcome_of("steering.follow({1, 2}, 3)"), "a table for its memory");
    CHECK_CONTAINS(outcome_of("steering.flock({1, 0}, {}, {cohesoin = 1})"), "'cohesion'");
    CHECK_CONTAINS(outcome_of("steering.avoid_walls({1, 0}, {gap = -1})"),
                   "'gap' must be at least 0");
    CHECK_CONTAINS(outcome_of("steering.wander(math)"), "mind.lua:1:");
}

int main(void) {
    const test_case cases[] = {
        TEST(each_function_gives_its_behaviors_velocity),
        TEST(a_script_steers_round_the_rocks_that_it_perceives_at_its_vehicles_speed),
        TEST(a_misuse_is_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
