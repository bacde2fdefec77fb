/* The task `steer`. */
#include "camp.h"

#define BODY                                                                                       \
    "traits: {north: 0, east: 0, speed: 4}\n"                                                      \
    "perception: {prey: {tag: prey, range: 30, remember: 0}}\n"                                    \
    "behavior: {steer: {do: steer, requested: true}, idle: stop}\n"                                \
    "motion: walker\n"

static lam_vec2 course_of(const camp *place, lam_agent agent) {
    return lam_tactics_summarize(place->world, agent).course;
}

static lam_vec2 first_course(const char *yaml, lam_vec2 position, lam_vec2 velocity) {
    camp place;
    const lam_agent agent = camp_open_with(&place, yaml);
    camp_spawn_prey(&place, position, velocity);
    camp_run(&place, 1);
    const lam_vec2 course = course_of(&place, agent);
    camp_close(&place);
    return course;
}

static void check_vector(lam_vec2 actual, float x, float y) {
    CHECK_NEAR(actual.x, x, 1e-4);
    CHECK_NEAR(actual.y, y, 1e-4);
}

static void the_course_is_the_sum_of_weights_times_degrees_cut_to_one(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics:\n"
                     "  fuzzy_machine:\n"
                     "    states:\n"
                     "      up: {degree: north, do: {steer: {point: [0, 9]}}}\n"
                     "      along: {degree: east, do: {steer: {point: [9, 0], weight: -2}}}\n");
    lam_random random = lam_random_make(3, 0);
    for (uint32_t i = 0; i < 200; i++) {
        const float north = i % 3 != 0 ? lam_random_range(&random, 0.1f, 1) : 0;
        const float east = i % 5 != 0 ? lam_random_range(&random, 0.1f, 1) : 0;
        camp_set(&place, agent, "north", north);
        camp_set(&place, agent, "east", east);
        camp_place(&place, agent, lam_vec2_make(0, 0));
        camp_run(&place, 1);
        const float length = lam_max(sqrtf(north * north + 4 * east * east), 1);
        check_vector(course_of(&place, agent), -2 * east / length, north / length);
        CHECK_TEXT(camp_doing(&place, agent), north + east > 0 ? "steer" : "idle");
    }
    camp_close(&place);
}

static void the_agent_moves_at_that_share_of_its_speed_and_pulls_that_cancel_stop_it(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  together:\n"
                                    "    - {steer: {point: [99, 0], weight: 0.5}}\n"
                                    "    - {steer: {point: [-99, 0], weight: east}}\n");
    camp_run(&place, SECOND);
    check_vector(lam_agent_drive(place.world, agent).velocity, 2, 0);
    camp_set(&place, agent, "east", 0.5f);
    camp_run(&place, SECOND);
    check_vector(lam_agent_drive(place.world, agent).velocity, 0, 0);
    CHECK_TEXT(camp_doing(&place, agent), "steer");
    camp_close(&place);
}

static void range_fades_a_pull_near_its_target_and_a_push_far_from_it(void) {
    const lam_vec2 near = {2, 0};
    const lam_vec2 far = {9, 0};
    const lam_vec2 still = {0, 0};
    const char *pull = BODY "tactics: {steer: {toward: prey, range: 8}}\n";
    const char *push = BODY "tactics: {steer: {away: prey, range: 8}}\n";
    check_vector(first_course(pull, near, still), 0.25f, 0);
    check_vector(first_course(pull, far, still), 1, 0);
    check_vector(first_course(pull, still, still), 0, 0);
    check_vector(first_course(push, near, still), -0.75f, 0);
    check_vector(first_course(push, far, still), 0, 0);
    CHECK_NEAR(lam_vec2_length(first_course(push, still, still)), 1, 1e-4);
}

static void lead_heads_a_target_off_and_steps_out_of_a_threats_path(void) {
    check_vector(first_course(BODY "tactics: {steer: {toward: prey, lead: 2}}\n",
                              lam_vec2_make(8, 0), lam_vec2_make(0, 3)),
                 0.8f, 0.6f);
    const char *dodge = BODY "tactics: {steer: {away: prey, lead: 2}}\n";
    check_vector(first_course(dodge, lam_vec2_make(8, 1), lam_vec2_make(-9, 0)), 0, -1);
    check_vector(first_course(dodge, lam_vec2_make(8, -1), lam_vec2_make(-9, 0)), 0, 1);
    check_vector(first_course(dodge, lam_vec2_make(8, 0), lam_vec2_make(9, 0)), -1, 0);
}

static void a_pull_takes_the_short_way_across_the_wrap_and_lapses_with_its_target(void) {
    camp place;
    REQUIRE(camp_try_open(&place, (lam_world_def){.plane.wrap = {40, 40}}));
    camp_load(&place, "agent", BODY "tactics: {steer: prey}\n");
    const lam_agent agent = camp_spawn(&place, "agent", lam_vec2_make(2, 5), (lam_agent){0});
    const lam_agent prey = camp_spawn_prey(&place, lam_vec2_make(36, 5), lam_vec2_make(0, 0));
    camp_run(&place, 1);
    check_vector(course_of(&place, agent), -1, 0);
    lam_agent_remove(place.world, prey);
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    camp_close(&place);
}

static void a_pull_that_is_halted_in_its_own_turn_counts_for_nothing(void) {
    check_vector(first_course(BODY "tactics:\n"
                                   "  tree:\n"
                                   "    selector:\n"
                                   "      - together: [{steer: {point: [0, 9]}}, {check: north}]\n"
                                   "      - steer: prey\n",
                              lam_vec2_make(5, 0), lam_vec2_make(0, 0)),
                 1, 0);
}

static void a_bad_pull_is_refused(void) {
    camp_refuses(BODY "tactics: {steer: {weight: 2}}\n", "give one of");
    camp_refuses(BODY "tactics: {steer: {toward: prey, away: prey}}\n", "give one of");
    camp_refuses(BODY "tactics: {steer: {toward: prey, lead: -1}}\n", "lead");
    camp_refuses(BODY "tactics: {request: steer}\n", "follows `steer` tasks");
    camp_refuses("behavior: {roam: {do: wander, requested: true}}\n"
                 "tactics: {steer: {point: [1, 1], entry: roam}}\n",
                 "cannot be steered");
    camp_refuses("tactics: {steer: {point: [1, 1]}}\n", "add {name: steer, do: steer");
}

int main(void) {
    const test_case cases[] = {
        TEST(the_course_is_the_sum_of_weights_times_degrees_cut_to_one),
        TEST(the_agent_moves_at_that_share_of_its_speed_and_pulls_that_cancel_stop_it),
        TEST(range_fades_a_pull_near_its_target_and_a_push_far_from_it),
        TEST(lead_heads_a_target_off_and_steps_out_of_a_threats_path),
        TEST(a_pull_takes_the_short_way_across_the_wrap_and_lapses_with_its_target),
        TEST(a_pull_that_is_halted_in_its_own_turn_counts_for_nothing),
        TEST(a_bad_pull_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
