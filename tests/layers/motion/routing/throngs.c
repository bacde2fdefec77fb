/* Many at once: the search budget, shared fields, and flight among walls. */
#include "yard.h"

static const char bends[] = "......#.............#.........\n"
                            "......#.............#.........\n"
                            "......#......#......#.........\n"
                            "......#......#......#.........\n"
                            "......#......#......#.........\n"
                            "......#......#......#.........\n"
                            ".............#................\n"
                            ".............#................\n";

/* Straight away from a threat at the mouth lies a blind alley. */
static const char alley[] = "..............................\n"
                            "..............................\n"
                            "..............................\n"
                            "..............................\n"
                            ".........######...............\n"
                            "..............#...............\n"
                            "..............#...............\n"
                            "..............#...............\n"
                            ".........######...............\n"
                            "..............................\n"
                            "..............................\n"
                            "..............................\n"
                            "..............................\n";

/* To `places` different goals, in turn. */
static void send_many(walled_yard *yard, uint32_t count, uint32_t places) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / 8;
        const uint32_t place = i % places;
        const uint32_t place_row = place / 8;
        yard_go(yard,
                yard_spawn(yard, 0.6f + 0.6f * (float)(i % 8), 0.6f + 0.6f * (float)row, 0.3f),
                22.5f + (float)(place % 8), 0.5f + (float)place_row);
    }
}

static uint32_t count_paths(const walled_yard *yard, lam_path_status status) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < yard->count; i++) {
        count += lam_navigation_path(yard->world, yard->walkers[i].agent).status == status;
    }
    return count;
}

static void check_all_get_home(walled_yard *yard) {
    yard_settle(yard, 60);
    for (uint32_t i = 0; i < yard->count; i++) {
        CHECK_INT(yard->walkers[i].arrivals, 1);
        CHECK_INT(yard->walkers[i].stalls + yard->walkers[i].refusals, 0);
        CHECK_BETWEEN(yard->walkers[i].deepest, 0, 0.25);
    }
    yard_close(yard);
}

static void under_a_small_budget_they_wait_their_turn_and_none_thinks_itself_stuck(void) {
    walled_yard yard = {.navigation.budget = 3};
    yard_open(&yard, bends);
    send_many(&yard, 40, 40);
    yard_run(&yard, 2);
    CHECK_BETWEEN(count_paths(&yard, LAM_PATH_PENDING), 1, 39);
    CHECK_NEAR(yard.walkers[39].walked, 0, 0);
    check_all_get_home(&yard);
}

static void a_throng_for_one_place_shares_a_field_rather_than_queueing(void) {
    walled_yard yard = {.navigation.budget = 40};
    yard_open(&yard, bends);
    send_many(&yard, 64, 1);
    yard_run(&yard, 0.5f);
    CHECK_INT(count_paths(&yard, LAM_PATH_PENDING), 0);
    CHECK(count_paths(&yard, LAM_PATH_NONE) >= 56);
    CHECK(yard.walkers[63].walked > 0);
    check_all_get_home(&yard);
}

static void those_for_whom_no_field_is_left_take_paths(void) {
    walled_yard yard = {.motion.navigate.method = LAM_NAVIGATE_FIELD, .navigation.fields = 2};
    yard_open(&yard, bends);
    send_many(&yard, 12, 4);
    yard_run(&yard, 0.5f);
    CHECK_INT(count_paths(&yard, LAM_PATH_FOUND), 6);
    check_all_get_home(&yard);
}

static void however_many_flee_a_throng_has_its_field(void) {
    walled_yard yard = {.navigation = {.fields = 4, .budget = 40}};
    yard_open(&yard, bends);
    for (uint32_t i = 0; i < 6; i++) {
        const float x = 7.5f + (float)i;
        yard_send(&yard, yard_spawn(&yard, x, 4, 0.3f),
                  (lam_goal){LAM_GOAL_FLEE, .position = {x, 3}});
    }
    yard_run(&yard, 0.5f);
    send_many(&yard, 48, 1);
    yard_run(&yard, 0.5f);
    CHECK(count_paths(&yard, LAM_PATH_NONE) >= yard.count - 8);
    yard_close(&yard);
}

static void a_field_follows_a_quarry_with_no_halt_between_fields(void) {
    walled_yard yard = {.motion.navigate.method = LAM_NAVIGATE_FIELD, .navigation.budget = 20};
    yard_open(&yard, bends);
    const yard_walker *hunter = yard_spawn(&yard, 1, 1, 0.4f);
    float slowest = 99;
    for (int i = 0; i < 1500 && hunter->arrivals == 0; i++) {
        const lam_vec2 quarry = {25.5f + 3 * lam_cos((float)i / 120),
                                 4 + 3 * lam_sin((float)i / 120)};
        yard_send(&yard, hunter, (lam_goal){LAM_GOAL_PURSUE, .position = quarry, .distance = 1});
        yard_run(&yard, 1.0f / 60);
        if (i > 60 && yard_place(&yard, hunter).x < 19) {
            const lam_body *body = lam_agent_body(yard.world, hunter->agent);
            slowest = lam_min(slowest, lam_vec2_length(body->velocity));
        }
    }
    CHECK_INT(hunter->arrivals, 1);
    CHECK(slowest > 1);
    CHECK_BETWEEN(hunter->deepest, 0, 0.25);
    yard_close(&yard);
}

static void flight_leads_out_of_a_blind_alley_and_through_no_wall(void) {
    const uint32_t kinds[] = {LAM_GOAL_FLEE, LAM_GOAL_EVADE};
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        walled_yard yard = {0};
        yard_open(&yard, alley);
        const yard_walker *hare = yard_spawn(&yard, 10, 6.5f, 0.4f);
        yard_send(&yard, hare, (lam_goal){kinds[i], .position = {4, 6.5f}, .distance = 18});
        yard_settle(&yard, 30);
        CHECK_INT(hare->arrivals, 1);
        CHECK(yard_distance(&yard, hare, 4, 6.5f) >= 18);
        CHECK_BETWEEN(hare->deepest, 0, 0.25);
        yard_close(&yard);
    }
}

static void one_with_nowhere_further_to_flee_comes_to_rest(void) {
    walled_yard yard = {0};
    yard_open(&yard, alley);
    const yard_walker *hare = yard_spawn(&yard, 20, 5, 0.4f);
    yard_send(&yard, hare, (lam_goal){LAM_GOAL_FLEE, .position = {17, 6.5f}});
    yard_run(&yard, 20);
    const float walked = hare->walked;
    yard_run(&yard, 3);
    CHECK_NEAR(hare->walked, walked, 1e-3);
    CHECK(yard_distance(&yard, hare, 17, 6.5f) > 12);
    CHECK_BETWEEN(hare->deepest, 0, 0.25);
    yard_close(&yard);
}

int main(void) {
    const test_case cases[] = {
        TEST(under_a_small_budget_they_wait_their_turn_and_none_thinks_itself_stuck),
        TEST(a_throng_for_one_place_shares_a_field_rather_than_queueing),
        TEST(those_for_whom_no_field_is_left_take_paths),
        TEST(however_many_flee_a_throng_has_its_field),
        TEST(a_field_follows_a_quarry_with_no_halt_between_fields),
        TEST(flight_leads_out_of_a_blind_alley_and_through_no_wall),
        TEST(one_with_nowhere_further_to_flee_comes_to_rest),
    };
    return test_run(cases, LAM_COUNT(cases));
}
