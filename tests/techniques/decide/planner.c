/* The planner as a search alone, against brute force. */
#include "planning_problems.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/decide/planner.h>

#include <stdio.h>
#include <string.h>

enum {
    NO_PLAN = 1 << 20,
    SLOTS = 1 << 16,
    MOST_STATES = SLOTS / 2,
};

typedef struct puzzle {
    problem problem;
    problem_list wants;
    lam_plan_goal goal;
    float costs[PROBLEM_ACTIONS]; /* in eighths, which add up exactly */
    lam_planner_def def;
} puzzle;

static void make_puzzle(puzzle *made, uint64_t seed, uint32_t truths, uint32_t numbers) {
    problem_make(&made->problem, seed, truths, numbers);
    lam_random *random = &made->problem.random;
    problem_draw_conditions(&made->problem, 2 + lam_random_below(random, 3), &made->wants);
    for (uint32_t i = 0; i < PROBLEM_ACTIONS; i++) {
        made->costs[i] = (float)lam_random_below(random, seed % 2 ? 40 : 4) / 8;
    }
    made->goal = (lam_plan_goal){"goal", made->wants.text};
    made->def = (lam_planner_def){made->problem.domain, &made->goal, 1};
    made->def.memory = seed % 3 == 0 ? 1 : seed % 3 == 1 ? 16 : 1024;
    made->def.domain.length = 2 + lam_random_below(random, made->def.memory > 16 ? 7 : 4);
}

static lam_planner *begin(const puzzle *made) {
    lam_error error = {0};
    lam_planner *planner = lam_planner_create(&made->def, NULL, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(planner);
    const lam_planner_request request = {made->problem.start.values, 0, made->costs};
    REQUIRE(lam_planner_begin(planner, &request, NULL) == LAM_OK);
    return planner;
}

/* Every state that has been reached, with its least cost before and after the current layer. */
static struct {
    problem_state states[MOST_STATES];
    float before[MOST_STATES];
    float after[MOST_STATES];
    uint32_t places[MOST_STATES];
    uint16_t slots[SLOTS];
    uint32_t count;
} known;

static void reach(const problem_state *state, float cost) {
    uint32_t slot = (uint32_t)lam_hash_bytes(0, state, sizeof *state) % SLOTS;
    while (known.slots[slot] &&
           memcmp(&known.states[known.slots[slot] - 1], state, sizeof *state) != 0) {
        slot = (slot + 1) % SLOTS;
    }
    if (!known.slots[slot]) {
        if (known.count == MOST_STATES) {
            REQUIRE(false);
        }
        known.states[known.count] = *state;
        known.after[known.count] = cost;
        known.places[known.count] = slot;
        known.slots[slot] = (uint16_t)++known.count;
    }
    float *least = &known.after[known.slots[slot] - 1];
    *least = cost < *least ? cost : *least;
}

static float brute_force(const puzzle *made, uint32_t length) {
    while (known.count > 0) {
        known.slots[known.places[--known.count]] = 0;
    }
    reach(&made->problem.start, 0);
    for (uint32_t layer = 0; layer < length; layer++) {
        const uint32_t count = known.count;
        memcpy(known.before, known.after, count * sizeof *known.before);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t action = 0; action < made->def.domain.action_count; action++) {
                problem_state next = known.states[i];
                if (problem_apply(&made->problem, action, &next)) {
                    reach(&next, known.before[i] + made->costs[action]);
                }
            }
        }
    }
    float best = NO_PLAN;
    for (uint32_t i = 0; i < known.count; i++) {
        if (problem_holds(&made->wants, &known.states[i]) && known.after[i] < best) {
            best = known.after[i];
        }
    }
    return best;
}

static bool is_plan_of_cost(const puzzle *made, const lam_plan_result *plan, float expected) {
    problem_state state = made->problem.start;
    float cost = 0;
    for (uint32_t i = 0; i < plan->action_count; i++) {
        if (!problem_apply(&made->problem, plan->actions[i], &state)) {
            return false;
        }
        cost += made->costs[plan->actions[i]];
    }
    return problem_holds(&made->wants, &state) && cost == expected &&
           plan->cost == (double)expected && plan->action_count <= made->def.domain.length;
}

static void compare_with_brute_force(uint32_t truths, uint32_t numbers, uint32_t cases) {
    uint32_t outcomes[LAM_PLAN_OUT_OF_ROOM + 1] = {0};
    for (uint32_t seed = 1; seed <= cases; seed++) {
        puzzle made;
        make_puzzle(&made, seed, truths, numbers);
        lam_planner *planner = begin(&made);
        const lam_plan_result plan = lam_planner_run(planner, UINT64_MAX);
        const uint32_t extra = plan.outcome == LAM_PLAN_IMPOSSIBLE ? 3 : 0;
        const float best = brute_force(&made, made.def.domain.length + extra);
        if (!CHECK(plan.outcome == LAM_PLAN_FOUND ? is_plan_of_cost(&made, &plan, best)
                                                  : best == NO_PLAN)) {
            printf("# seed %u\n", seed);
        }
        outcomes[plan.outcome]++;
        lam_planner_destroy(planner);
    }
    CHECK(outcomes[LAM_PLAN_FOUND] > cases / 4);
    CHECK(outcomes[LAM_PLAN_IMPOSSIBLE] > 0 && outcomes[LAM_PLAN_OUT_OF_ROOM] > 0);
    CHECK_INT(outcomes[LAM_PLAN_SEARCHING], 0);
}

static void plans_over_truths_cost_what_brute_force_finds(void) {
    compare_with_brute_force(7, 0, 1500);
}

static void plans_over_resources_cost_what_brute_force_finds(void) {
    compare_with_brute_force(0, 3, 600);
}

static void plans_over_both_cost_what_brute_force_finds(void) {
    compare_with_brute_force(3, 2, 900);
}

static void an_action_that_meets_several_goal_facts_is_paid_for_once(void) {
    const lam_plan_fact facts[] = {{"fed"}, {"warm"}, {"rested"}, {"at_inn"}};
    const lam_plan_action actions[] = {
        {"eat", .gives = "fed"},
        {"light_fire", .gives = "warm"},
        {"nap", .gives = "rested"},
        {"walk", .gives = "at_inn", .cost = "1.4"},
        {"stay", "at_inn", "fed and warm and rested", "1.5"},
    };
    const lam_plan_goal goal = {"comfort", "fed, warm, rested"};
    lam_planner *planner =
        lam_planner_create(&(lam_planner_def){{facts, 4, actions, 5}, &goal, 1}, NULL, NULL);
    REQUIRE(planner);
    CHECK_INT(lam_planner_run(planner, 100).outcome, LAM_PLAN_IDLE);
    lam_planner_begin(planner, NULL, NULL);
    CHECK_NEAR(lam_planner_run(planner, 100).cost, 2.9, 1e-9);
    lam_planner_begin(planner, &(lam_planner_request){.barred = 1 << 3}, NULL);
    CHECK_NEAR(lam_planner_run(planner, 100).cost, 3, 1e-9);
    lam_planner_destroy(planner);
}

static void a_search_out_of_effort_gives_its_best_plan_as_unproven(void) {
    uint32_t unproven = 0;
    for (uint32_t seed = 1; seed <= 600; seed += 2) {
        puzzle made;
        make_puzzle(&made, seed, 3, 2);
        lam_planner *whole = begin(&made);
        const lam_plan_result best = lam_planner_run(whole, 2000);
        made.def.domain.effort = (uint32_t)best.steps - 1;
        if (best.outcome == LAM_PLAN_FOUND && best.steps > 1) {
            lam_planner *hasty = begin(&made);
            const lam_plan_result plan = lam_planner_run(hasty, UINT64_MAX);
            CHECK(!best.unproven && plan.steps == made.def.domain.effort);
            CHECK(plan.unproven
                      ? is_plan_of_cost(&made, &plan, (float)plan.cost) && plan.cost >= best.cost
                      : plan.outcome == LAM_PLAN_OUT_OF_ROOM);
            unproven += plan.unproven;
            lam_planner_destroy(hasty);
        }
        lam_planner_destroy(whole);
    }
    CHECK(unproven > 0);
}

static uint64_t hash_of(lam_planner *planner) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_planner_transfer(planner, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static lam_status copy_search(lam_planner *from, lam_planner *to) {
    static const lam_archive_format format = {"PLAN", 1, "plan"};
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    lam_planner_transfer(from, &archive);
    lam_archive_end(&archive);
    lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
    lam_planner_transfer(to, &archive);
    const lam_status status = lam_archive_end(&archive);
    lam_writer_release(&bytes);
    return status;
}

static void slicing_and_saving_change_nothing(void) {
    for (uint32_t seed = 1; seed <= 200; seed++) {
        puzzle made;
        make_puzzle(&made, seed, 3, 2);
        lam_planner *whole = begin(&made);
        lam_planner *halves[2] = {begin(&made), lam_planner_create(&made.def, NULL, NULL)};
        const lam_plan_result expected = lam_planner_run(whole, UINT64_MAX);
        uint32_t side = 0;
        lam_plan_result plan = lam_planner_run(halves[0], 0);
        CHECK(plan.outcome == LAM_PLAN_SEARCHING && hash_of(halves[0]) != hash_of(whole));
        while (plan.outcome == LAM_PLAN_SEARCHING) {
            if (plan.steps < 40) {
                CHECK_INT(copy_search(halves[side], halves[!side]), LAM_OK);
                side = !side;
            }
            plan = lam_planner_run(halves[side], 1 + seed % 5);
        }
        CHECK(plan.outcome == expected.outcome && plan.steps == expected.steps);
        REQUIRE(plan.action_count == expected.action_count);
        CHECK(!plan.actions || memcmp(plan.actions, expected.actions, plan.action_count) == 0);
        CHECK(hash_of(halves[side]) == hash_of(whole));
        lam_planner_destroy(whole);
        lam_planner_destroy(halves[0]);
        lam_planner_destroy(halves[1]);
    }
}

static void a_save_of_another_definition_is_refused(void) {
    puzzle made;
    make_puzzle(&made, 1, 3, 2);
    lam_planner *first = begin(&made);
    made.def.domain.length++;
    lam_planner *second = begin(&made);
    CHECK_INT(copy_search(first, second), LAM_BAD_DATA);
    CHECK_INT(lam_planner_run(second, 10).outcome, LAM_PLAN_IDLE);
    lam_planner_destroy(first);
    lam_planner_destroy(second);
}

/* ---- A tech tree ---- */

static const lam_plan_fact town_facts[] = {
    {"gold"},   {"wood"}, {"supply"}, {"workers"}, {"barracks"}, {"mill"},    {"smith"},
    {"stable"}, {"keep"}, {"swords"}, {"footmen"}, {"archers"},  {"knights"},
};

static const lam_plan_action town_actions[] = {
    {"mine", "workers >= 1", "gold += 200", "10"},
    {"chop", "workers >= 1", "wood += 150", "12"},
    {"farm", NULL, "gold -= 50, wood -= 50, supply += 4", "8"},
    {"barracks", NULL, "gold -= 150, wood -= 100, barracks", "20"},
    {"mill", NULL, "gold -= 100, wood -= 50, mill", "15"},
    {"smith", "barracks", "gold -= 150, wood -= 100, smith", "18"},
    {"keep", "barracks and mill", "gold -= 300, wood -= 150, keep", "30"},
    {"stable", "keep", "gold -= 150, wood -= 50, stable", "17"},
    {"swords", "smith", "gold -= 100, swords", "9"},
    {"footman", "barracks", "gold -= 60, supply -= 1, footmen += 1", "6"},
    {"archer", "barracks and mill", "gold -= 50, wood -= 25, supply -= 1, archers += 1", "7"},
    {"knight", "stable and smith", "gold -= 120, supply -= 2, knights += 1", "11"},
    {"worker", NULL, "gold -= 50, supply -= 1, workers += 1", "5"},
    {"mine_in_crew", "workers >= 3", "gold += 350", "10"},
    {"saw", "mill", "wood += 250", "12"},
};

static lam_plan_result plan_town(const char *wants, uint32_t action_count, uint32_t memory,
                                 uint32_t effort) {
    const lam_plan_goal goal = {"army", wants};
    const lam_planner_def def = {
        {town_facts, LAM_COUNT(town_facts), town_actions, action_count, 40, effort},
        &goal,
        1,
        .memory = memory};
    const int32_t start[LAM_COUNT(town_facts)] = {100, 0, 1, 1};
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_planner *planner = lam_planner_create(&def, &allocator, NULL);
    REQUIRE(planner);
    const uint64_t requests = heap.requests;
    lam_planner_begin(planner, &(lam_planner_request){start}, NULL);
    lam_plan_result plan = lam_planner_run(planner, UINT64_MAX);
    CHECK_INT(heap.requests, requests);
    lam_planner_destroy(planner);
    plan.actions = NULL;
    return plan;
}

static const char *const army = "knights >= 3, archers >= 2, swords";

static void a_build_order_costs_what_its_parts_add_up_to(void) {
    /* Five buildings, the swords, five units and two farms, less the gold in hand. */
    const int32_t gold = 150 + 100 + 150 + 300 + 150 + 100 + 3 * 120 + 2 * 50 + 2 * 50 - 100;
    const int32_t wood = 100 + 50 + 100 + 150 + 50 + 2 * 25 + 2 * 50;
    const int32_t building = 20 + 15 + 18 + 30 + 17 + 9 + 3 * 11 + 2 * 7 + 2 * 8;
    const int32_t gathering = (gold + 199) / 200 * 10 + (wood + 149) / 150 * 12;
    const lam_plan_result plan = plan_town(army, 13, 1, 0);
    CHECK_NEAR(plan.cost, building + gathering, 0);
    CHECK_BETWEEN(plan.action_count, 15, 30);
    CHECK(plan.steps <= 3 * (uint64_t)plan.action_count);
}

static void a_build_order_weighs_investing_in_better_producers(void) {
    const lam_plan_result plain = plan_town(army, 13, 0, 0);
    const lam_plan_result small = plan_town(army, 15, 1, 0);
    const lam_plan_result plan = plan_town(army, 15, 0, 0);
    CHECK(plan.outcome == LAM_PLAN_FOUND && !plan.unproven && plan.cost < plain.cost);
    CHECK(small.cost == plan.cost);
    CHECK_BETWEEN(plan.action_count, 15, 30);
    CHECK_BETWEEN(plan.steps, 1, 200);
}

static void a_plan_past_a_limit_is_out_of_room_and_not_impossible(void) {
    CHECK_INT(plan_town("knights >= 30", 15, 0, 0).outcome, LAM_PLAN_OUT_OF_ROOM);
    CHECK_INT(plan_town(army, 15, 0, 5).outcome, LAM_PLAN_OUT_OF_ROOM);
    CHECK_INT(plan_town(army, 11, 0, 0).outcome, LAM_PLAN_IMPOSSIBLE);
}

int main(void) {
    const test_case cases[] = {
        TEST(plans_over_truths_cost_what_brute_force_finds),
        TEST(plans_over_resources_cost_what_brute_force_finds),
        TEST(plans_over_both_cost_what_brute_force_finds),
        TEST(an_action_that_meets_several_goal_facts_is_paid_for_once),
        TEST(a_search_out_of_effort_gives_its_best_plan_as_unproven),
        TEST(slicing_and_saving_change_nothing),
        TEST(a_save_of_another_definition_is_refused),
        TEST(a_build_order_costs_what_its_parts_add_up_to),
        TEST(a_build_order_weighs_investing_in_better_producers),
        TEST(a_plan_past_a_limit_is_out_of_room_and_not_impossible),
    };
    return test_run(cases, LAM_COUNT(cases));
}
