/* What no map shows: stuck agents' tries, and the dim creatures that feel their way. */
#include "yard.h"

static const char field[] = "....................\n....................\n....................\n"
                            "....................\n....................\n....................\n"
                            "....................\n....................\n....................\n";

static const char corridor[] = "####################\n"
                               "....................\n"
                               "....................\n"
                               "....................\n"
                               "####################\n";

/* The way from left to right runs into the cup. */
static const char cup[] = "......................\n"
                          "......................\n"
                          "......................\n"
                          "........#####.........\n"
                          "............#.........\n"
                          "............#.........\n"
                          "............#.........\n"
                          "........#####.........\n"
                          "......................\n"
                          "......................\n"
                          "......................\n";

static const char pillars[] = "......................\n"
                              "......................\n"
                              "..........#...........\n"
                              "...............#......\n"
                              "......##..............\n"
                              "......##....#.........\n"
                              "............#.........\n"
                              "......................\n"
                              "......................\n";

static const char vault[] = "..................\n"
                            "..................\n"
                            "..................\n"
                            "..........#####...\n"
                            "..........#...#...\n"
                            "..........#####...\n"
                            "..................\n"
                            "..................\n"
                            "..................\n";

static void a_crate_that_no_map_shows_is_stepped_round_without_a_word(void) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        lam_random random = lam_random_make(seed, 0);
        walled_yard yard = {.solid = true, .cell_size = seed % 2 ? 1 : 32};
        yard.crate = lam_vec2_make(10, lam_random_range(&random, 4, 5));
        yard.crate_radius = lam_random_range(&random, 0.3f, 0.9f);
        yard_open(&yard, field);
        const yard_walker *walker = yard_spawn(&yard, 2, 4.5f, 0.4f);
        yard_go(&yard, walker, 18, 4.5f);
        yard_settle(&yard, 30);
        CHECK_INT(walker->arrivals, 1);
        CHECK_INT(walker->stalls, 0);
        yard_close(&yard);
    }
}

static float seconds_until_stuck(bool give_up) {
    walled_yard yard = {.motion.navigate.give_up = give_up,
                        .solid = true,
                        .crate = {10, 2.5f},
                        .crate_radius = 1.2f};
    yard_open(&yard, corridor);
    const yard_walker *walker = yard_spawn(&yard, 8, 2.5f, 0.4f);
    yard_go(&yard, walker, 18, 2.5f);
    yard_run(&yard, 20);
    const float seconds = walker->news_time;
    CHECK_INT(walker->stalls, 1);
    CHECK(yard_flag(&yard, walker, "stuck"));

    yard.crate_radius = 0;
    yard_settle(&yard, 20);
    CHECK_INT(walker->arrivals, 1);
    CHECK(!yard_flag(&yard, walker, "stuck"));
    yard_close(&yard);
    return seconds;
}

static void a_plugged_corridor_is_reported_once_after_the_tries_and_walked_when_it_clears(void) {
    const float at_once = seconds_until_stuck(true);
    CHECK_BETWEEN(at_once, 1, 2.5);
    CHECK_BETWEEN(seconds_until_stuck(false), at_once + 2, 12);
}

static void with_no_map_a_stuck_agent_follows_the_wall_out_of_a_cup(void) {
    walled_yard yard = {.unmapped = true, .solid = true};
    yard_open(&yard, cup);
    const yard_walker *walker = yard_spawn(&yard, 2, 5.5f, 0.4f);
    yard_go(&yard, walker, 19, 5.5f);
    yard_settle(&yard, 60);
    CHECK_INT(walker->arrivals, 1);
    CHECK_INT(walker->stalls, 0);
    yard_close(&yard);
}

static void dim_creatures_get_past_walls_and_through_none(void) {
    const lam_navigate_method methods[] = {LAM_NAVIGATE_BUMP, LAM_NAVIGATE_WALL,
                                           LAM_NAVIGATE_POTENTIAL};
    for (uint32_t i = 0; i < 4 * LAM_COUNT(methods); i++) {
        walled_yard yard = {.world_def = {.seed = i, .tick_rate = i % 2 ? 60 : 20},
                            .motion.navigate.method = methods[i / 4],
                            .cell_size = i % 4 < 2 ? 1 : 32,
                            .unmapped = true};
        yard_open(&yard, methods[i / 4] == LAM_NAVIGATE_BUMP ? pillars : cup);
        const yard_walker *walker = yard_spawn(&yard, 2, 5.3f, 0.4f);
        yard_go(&yard, walker, 19, 5.5f);
        yard_settle(&yard, 300);
        CHECK_INT(walker->arrivals, 1);
        CHECK_BETWEEN(walker->deepest, 0, 0.25);
        CHECK(walker->walked < (methods[i / 4] == LAM_NAVIGATE_BUMP ? 120 : 32));
        yard_close(&yard);
    }
}

static void a_wall_follower_that_has_gone_right_round_says_unreachable(void) {
    walled_yard yard = {.motion.navigate.method = LAM_NAVIGATE_WALL, .unmapped = true};
    yard_open(&yard, vault);
    const yard_walker *walker = yard_spawn(&yard, 2, 4.5f, 0.4f);
    yard_go(&yard, walker, 12.5f, 4.5f);
    yard_settle(&yard, 60);
    CHECK_INT(walker->refusals, 1);
    CHECK_BETWEEN(walker->walked, 7 + 16, 7 + 3 * 20);
    yard_run(&yard, 30);
    CHECK_INT(walker->refusals, 1);
    yard_close(&yard);
}

static void dim_wanderers_keep_moving_and_stay_out_of_walls(void) {
    const lam_navigate_method methods[] = {LAM_NAVIGATE_BUMP, LAM_NAVIGATE_WALL};
    for (uint32_t i = 0; i < LAM_COUNT(methods); i++) {
        walled_yard yard = {.motion.navigate.method = methods[i], .unmapped = true};
        yard_open(&yard, cup);
        const yard_walker *walker = yard_spawn(&yard, 10, 5.5f, 0.4f);
        yard_send(&yard, walker, (lam_goal){LAM_GOAL_WANDER});
        yard_run(&yard, 40);
        CHECK(walker->walked > 40);
        CHECK_INT(walker->stalls, 0);
        CHECK_BETWEEN(walker->deepest, 0, 0.25);
        yard_close(&yard);
    }
}

/* After each step aside it creeps back to the same fence, which is not getting on. */
static void one_that_creeps_back_to_the_same_stall_says_that_it_is_stuck(void) {
    const float fence = 8;
    const float uphill_speed = 0.25f; /* of its 1.6 */
    walled_yard yard = {.unmapped = true};
    yard_open(&yard, field);
    const yard_walker *walker = yard_spawn(&yard, fence, 3, 0.2f);
    yard_go(&yard, walker, fence + 0.15f, 3);
    for (int tick = 0; tick < 60 * 60 && walker->stalls == 0; tick++) {
        const float seconds = lam_world_tick_seconds(yard.world);
        lam_world_step(yard.world);
        lam_body body = *lam_agent_body(yard.world, walker->agent);
        body.velocity = lam_agent_drive(yard.world, walker->agent).velocity;
        if (body.velocity.x > 0) {
            body.velocity = lam_vec2_limit(body.velocity, uphill_speed);
        }
        body.position = lam_vec2_advance(body.position, body.velocity, seconds);
        body.position.x = lam_min(body.position.x, fence);
        lam_agent_set_body(yard.world, walker->agent, &body);
    }
    CHECK_INT(walker->stalls, 1);
    yard_close(&yard);
}

/* It never stands still, so only the way that is left shows that it gets nowhere. */
static void one_that_is_thrown_back_again_and_again_says_that_it_is_stuck(void) {
    for (uint32_t throws = 1; throws <= 21; throws += 20) {
        walled_yard yard = {0};
        yard_open(&yard, "....................\n....................\n....................\n");
        const yard_walker *walker = yard_spawn(&yard, 2, 1.5f, 0.4f);
        yard_go(&yard, walker, 18, 1.5f);
        uint32_t left = throws;
        for (int tenth = 0; tenth < 400; tenth++) {
            yard_run(&yard, 0.1f);
            if (left > 0 && yard_place(&yard, walker).x > 8) {
                yard_put(&yard, walker, (lam_vec2){4, 1.5f});
                left--;
            }
        }
        CHECK_INT(walker->stalls > 0, throws > 1);
        CHECK_INT(walker->arrivals, 1);
        yard_close(&yard);
    }
}

static void one_that_goes_straight_takes_no_notice_of_the_map(void) {
    walled_yard yard = {.motion.navigate.method = LAM_NAVIGATE_STRAIGHT};
    yard_open(&yard, vault);
    const yard_walker *ghost = yard_spawn(&yard, 2, 4.5f, 0.4f);
    yard_go(&yard, ghost, 12.5f, 4.5f);
    yard_settle(&yard, 20);
    CHECK_INT(ghost->arrivals, 1);
    CHECK_NEAR(ghost->walked, 10.4, 0.2);
    yard_close(&yard);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_crate_that_no_map_shows_is_stepped_round_without_a_word),
        TEST(a_plugged_corridor_is_reported_once_after_the_tries_and_walked_when_it_clears),
        TEST(with_no_map_a_stuck_agent_follows_the_wall_out_of_a_cup),
        TEST(dim_creatures_get_past_walls_and_through_none),
        TEST(a_wall_follower_that_has_gone_right_round_says_unreachable),
        TEST(dim_wanderers_keep_moving_and_stay_out_of_walls),
        TEST(one_that_creeps_back_to_the_same_stall_says_that_it_is_stuck),
        TEST(one_that_is_thrown_back_again_and_again_says_that_it_is_stuck),
        TEST(one_that_goes_straight_takes_no_notice_of_the_map),
    };
    return test_run(cases, LAM_COUNT(cases));
}
