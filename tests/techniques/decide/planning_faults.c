/* What planners and networks refuse or warn of, their limits, and lack of memory. */
#include "actor.h"

#include "support/heap.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/network.h>
#include <lamina/techniques/decide/planner.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

/* `spot` is the text, first found in the definition, at which the fault must be placed. */
static void check_fault(const char *definition, const char *spot, const char *words,
                        bool is_warning) {
    actor self = {0};
    lam_decider *decider = actor_compile(&self, definition, (lam_allocator){0});
    char place[32];
    REQUIRE(strstr(definition, spot));
    lam_format(place, sizeof place,
               "test:1:%d: ", (int)(strstr(definition, spot) - definition) + 1);
    CHECK_CONTAINS(self.faults, place);
    CHECK_CONTAINS(self.faults, words);
    CHECK_INT(decider != NULL, is_warning);
    lam_decider_destroy(decider);
}

static void faults_in_conditions_and_effects_have_their_own_columns(void) {
    static const char *const cases[][3] = {
        {"needs: armed and glod > 1", "glod", "did you mean 'gold'?"},
        {"needs: armed or gold > 1", "or gold", "there is no 'or' here"},
        {"needs: gold > 0.5", "0.5", "plans count in whole numbers"},
        {"needs: gold > 2000000000", "2000", "from -1000000000 to 1000000000"},
        {"needs: gold > 500", "gold > 500", "'gold' is never above 500"},
        {"needs: gold = 5", "gold = 5", "a condition compares with"},
        {"needs: not gold > 5", "gold > 5", "'not' goes with a bare name"},
        {"needs: gold > lots", "lots", "give a whole number"},
        {"needs: at == shpo", "shpo", "did you mean 'shop'?"},
        {"needs: (armed)", "(armed", "expected the name of a fact"},
        {"gives: gold == 5", "gold == 5", "an effect changes a fact with"},
        {"gives: gold = 501", "gold = 501", "outside the fact's bounds"},
        {"gives: gold += 0", "gold += 0", "an amount must be from 1"},
        {"gives: gold -= -1", "gold -= -1", "an amount must be from 1"},
        {"gives: gold -= 501", "gold -= 501", "can never be met"},
        {"gives: gold += 1 and gold -= 1", "gold -= 1", "changes this fact twice"},
        {"gives: [armed, glod += 1]", "glod", "did you mean 'gold'?"},
        {"cost: -1", "-1", "'cost' is -1, but must be from 0 to 1000000"},
        {"when: feer", "feer", "did you mean 'fear'?"},
        {"give: armed", "give:", "did you mean 'gives'?"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        char definition[256];
        lam_format(
            definition, sizeof definition,
            "{planner: {state: {gold: {sense: x, most: 500}, armed: y,"
            " at: {sense: z, values: home shop}}, goals: {arm: armed}, actions: {buy: {%s}}}}",
            cases[i][0]);
        check_fault(definition, cases[i][1], cases[i][2], false);
    }
}

#define PLANNER(state, keys)                                                                       \
    "{planner: {state: {" state "}, actions: {act: {gives: x}}, goals: {win: x}" keys "}}"
#define NETWORK(tasks, keys) "{network: {actions: {go: {}}, tasks: {" tasks "}" keys "}}"

static void a_planners_bad_facts_and_settings_are_refused(void) {
    check_fault(PLANNER("x: {own: true, sense: y + 1}", ""), "y + 1", "cannot have a", false);
    check_fault(PLANNER("x: {values: p q p}", ""), "p q p", "'p' is listed twice", false);
    check_fault(PLANNER("x: {values: lone}", ""), "lone", "two names or more", false);
    check_fault(PLANNER("x: feer", ""), "feer", "did you mean 'fear'?", false);
    check_fault(PLANNER("x: y", ", length: 256"), "256", "255", false);
    check_fault(PLANNER("x: y", ", tries: 256"), "256", "255", false);
    check_fault(PLANNER("x: y", ", memory: 16385"), "16385", "16384", false);
    check_fault(PLANNER("x: y", ", budget: 0"), "0", "'budget'", false);
    check_fault(PLANNER("x: y", ", margin: -1"), "-1", "'margin'", false);
    check_refused(PLANNER("x: {least: 3, most: 2}", ""), "'least' must be below 'most'");
    check_refused("{planner: {state: [x], actions: {act: {gives: x}}}}", "'goals'");
    check_refused("{planner: {state: [x, x], actions: {a: {gives: x}}, goals: {b: x}}}", "'x'");
}

static void a_networks_bad_tasks_are_refused(void) {
    check_fault(NETWORK("live: {steps: go lvie}", ""), "lvie", "did you mean 'live'?", false);
    check_fault(NETWORK("live: {steps: go live}", ""), "live", "can never end", false);
    check_fault(NETWORK("live: {steps: go}", ", root: lvie"), "lvie", "mean 'live'?", false);
    check_fault(NETWORK("a: {steps: b}, b: {steps: go}", ", depth: 1"), "1", "at least 2", false);
    check_refused(NETWORK("go: {steps: go}", ""), "an action is named 'go' too");
    check_refused(NETWORK("a: [{name: m, steps: go}, {name: m}]", ""), "named 'a.m' too");
    check_refused(NETWORK("a: []", ""), "methods");
}

static void loose_ends_are_warned_of(void) {
    check_fault(PLANNER("x: y, spare: z", ""), "spare", "nothing needs or changes", true);
    check_fault("{planner: {state: [x, y], actions: {a: {gives: x}}, goals: {b: x and y}}}",
                "x and y", "no action gives what the goal 'b' wants of 'y'", true);
    check_fault("{planner: {state: [x, y], actions: {a: {gives: x}, idle: {gives: y}},"
                " goals: {b: x}}}",
                "idle", "leads to no goal", true);
    check_fault(NETWORK("a: {steps: go}, spare: {steps: go}", ""), "spare", "uses the task", true);
    check_fault(NETWORK("a: [{name: rest}]", ""), "go", "uses the action 'go'", true);
    check_fault("{network: {actions: {go: {cost: 7}}, tasks: {a: {steps: go}}}}", "7",
                "ignores 'cost'", true);
}

/* ---- From C ---- */

static const lam_plan_fact facts[] = {{"gold", .most = 500}, {"armed"}};
static const lam_plan_action actions[] = {
    {"mine", .gives = "gold += 100"},
    {"buy", .needs = "not armed", .gives = "gold -= 250, armed"},
};
static const lam_plan_goal goal = {"arm", "armed"};
static const lam_planner_def arming = {{facts, 2, actions, 2}, &goal, 1};
static const lam_network_method ways[] = {{.steps = "buy"}, {.steps = "mine arm"}};
static const lam_network_task task = {"arm", ways, 2};
static const lam_network_def recipe = {{facts, 2, actions, 2}, &task, 1};

static void check_planner_refused(lam_planner_def def, const char *words) {
    lam_error error = {0};
    CHECK(!lam_planner_create(&def, NULL, &error));
    CHECK_CONTAINS(error.message, words);
}

static void check_network_refused(lam_network_def def, const char *words) {
    lam_error error = {0};
    CHECK(!lam_network_create(&def, NULL, &error));
    CHECK_CONTAINS(error.message, words);
}

static void definitions_that_are_empty_or_past_a_limit_are_refused(void) {
    const lam_plan_domain domain = arming.domain;
    CHECK(!lam_planner_create(NULL, NULL, NULL) && !lam_network_create(NULL, NULL, NULL));
    check_planner_refused((lam_planner_def){0}, "no actions");
    check_planner_refused((lam_planner_def){domain}, "needs a goal");
    check_planner_refused((lam_planner_def){domain, &(lam_plan_goal){"a"}, 1}, "wants nothing");
    check_planner_refused((lam_planner_def){domain, &(lam_plan_goal){NULL, "armed"}, 1}, "name");
    check_planner_refused((lam_planner_def){domain, &(lam_plan_goal){"a", "gold > 1,5"}, 1},
                          "no decimal comma");
    check_planner_refused((lam_planner_def){domain, &goal, 33}, "32");
    check_planner_refused((lam_planner_def){{facts, 65, actions, 2}, &goal, 1}, "64");
    check_planner_refused((lam_planner_def){{facts, 2, actions, 65}, &goal, 1}, "64");
    check_planner_refused((lam_planner_def){{NULL, 2, actions, 2}, &goal, 1}, "facts");
    check_planner_refused((lam_planner_def){{facts, 2, actions, 2, 256}, &goal, 1}, "255");
    check_network_refused((lam_network_def){domain}, "needs a task");
    check_network_refused((lam_network_def){domain, &task, 129}, "128");
    check_network_refused((lam_network_def){domain, &(lam_network_task){"a", ways, 256}, 1}, "255");
    check_network_refused((lam_network_def){domain, &task, 1, .depth = 256}, "255");
    check_network_refused((lam_network_def){domain, &task, 1, .choices = 256}, "255");
}

static void texts_past_a_limit_are_refused(void) {
    static char texts[5][2048];
    lam_plan_goal goals[LAM_COUNT(texts)];
    for (size_t i = 0; i < LAM_COUNT(texts); i++) {
        static const char *const names[] = {"a", "b", "c", "d", "e"};
        for (size_t j = 0, used = 0; j < 128; j++) {
            used += (size_t)lam_format(texts[i] + used, sizeof texts[i] - used, "gold != %zu ",
                                       128 * i + j);
        }
        goals[i] = (lam_plan_goal){names[i], texts[i]};
    }
    check_planner_refused((lam_planner_def){arming.domain, goals, 5}, "512 different conditions");
    lam_format(texts[0] + strlen(texts[0]), sizeof "armed", "armed");
    check_planner_refused((lam_planner_def){arming.domain, goals, 1}, "at most 128 items");
    for (size_t i = 0; i < 256; i++) {
        lam_format(texts[0] + 4 * i, sizeof "buy ", "buy ");
    }
    const lam_network_task lengthy = {"a", &(lam_network_method){.steps = texts[0]}, 1};
    check_network_refused((lam_network_def){arming.domain, &lengthy, 1}, "at most 255 steps");
}

static void a_chain_at_the_limits_of_facts_actions_length_and_cost_is_planned(void) {
    enum {
        LAST = LAM_PLAN_MAX_ACTIONS - 1
    };
    static char names[LAST + 1][8];
    lam_plan_fact links[LAST + 1];
    lam_plan_action steps[LAST + 1];
    for (int i = 0; i <= LAST; i++) {
        lam_format(names[i], sizeof names[i], "n%d", i);
        links[i] = (lam_plan_fact){names[i]};
        steps[i] = (lam_plan_action){names[i], i > 0 ? names[i - 1] : NULL, names[i], "1000000"};
    }
    links[LAST].least = -LAM_PLAN_MAX_VALUE;
    steps[LAST].gives = "n63 += 1000000";
    const lam_planner_def def = {{links, LAST + 1, steps, LAST + 1, LAM_PLAN_MAX_LENGTH},
                                 &(lam_plan_goal){"far", "n63 >= 192000000"},
                                 1};
    lam_planner *planner = lam_planner_create(&def, NULL, NULL);
    REQUIRE(planner && lam_planner_begin(planner, NULL, NULL) == LAM_OK);
    const lam_plan_result plan = lam_planner_run(planner, 1000);
    CHECK_INT(plan.action_count, LAM_PLAN_MAX_LENGTH);
    CHECK_NEAR(plan.cost, 255e6, 0);
    lam_planner_destroy(planner);
}

static void a_bad_request_leaves_nothing_under_way(void) {
    lam_error error;
    lam_planner *planner = lam_planner_create(&arming, NULL, NULL);
    lam_network *network = lam_network_create(&recipe, NULL, NULL);
    REQUIRE(planner && network);
    const int32_t too_rich[] = {501, 0};
    const lam_planner_request requests[] = {
        {too_rich}, {.goal = 1}, {.costs = (float[]){1, NAN}}, {.costs = (float[]){-1, 1}}};
    const char *const words[] = {"'gold' starts at 501", "'goal' is 1", "'buy' costs",
                                 "'mine' costs -1"};
    for (size_t i = 0; i < LAM_COUNT(requests); i++) {
        lam_planner_begin(planner, NULL, NULL);
        CHECK_INT(lam_planner_begin(planner, &requests[i], &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, words[i]);
        CHECK_INT(lam_planner_run(planner, 10).outcome, LAM_PLAN_IDLE);
    }
    lam_network_begin(network, &(lam_network_request){.barred = 1}, NULL);
    CHECK_INT(lam_network_run(network, 100).outcome, LAM_PLAN_IMPOSSIBLE);
    CHECK_INT(lam_network_begin(network, &(lam_network_request){too_rich}, NULL), LAM_INVALID);
    CHECK_INT(lam_network_run(network, 10).outcome, LAM_PLAN_IDLE);
    lam_planner_destroy(planner);
    lam_network_destroy(network);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void) {
    for (int is_network = 0; is_network < 2; is_network++) {
        test_heap heap = {.refused = 1};
        for (uint64_t i = 1; heap.refused > 0; i++) {
            heap = (test_heap){.fail_at = i};
            const lam_allocator allocator = test_heap_allocator(&heap);
            lam_error error = {0};
            lam_planner *planner =
                is_network ? NULL : lam_planner_create(&arming, &allocator, &error);
            lam_network *network =
                is_network ? lam_network_create(&recipe, &allocator, &error) : NULL;
            CHECK_INT(error.status, heap.refused > 0 ? LAM_NO_MEMORY : LAM_OK);
            CHECK_INT(planner || network, heap.refused == 0);
            lam_planner_destroy(planner);
            lam_network_destroy(network);
            CHECK_INT(heap.bytes, 0);
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(faults_in_conditions_and_effects_have_their_own_columns),
        TEST(a_planners_bad_facts_and_settings_are_refused),
        TEST(a_networks_bad_tasks_are_refused),
        TEST(loose_ends_are_warned_of),
        TEST(definitions_that_are_empty_or_past_a_limit_are_refused),
        TEST(texts_past_a_limit_are_refused),
        TEST(a_chain_at_the_limits_of_facts_actions_length_and_cost_is_planned),
        TEST(a_bad_request_leaves_nothing_under_way),
        TEST(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
