/* What is wrong with a behavior tree's definition, or goes wrong as it runs. */
#include "actor.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/tokens.h>
#include <lamina/techniques/decide/tree.h>

#include <stdio.h>

#define TREE(root) "{tree: {" root "}}"
#define WITH_JOB(root) TREE(root ", subtrees: {job: {parameters: [place], check: place > 1}}")

/* All but tokens, which need a broker. */
#define EVERYTHING(more)                                                                           \
    TREE("reactive_selector: ["                                                                    \
         "{when: x > 0.9, while: x > 0.5, hold: 0.2, cooldown: 1, timeout: 0.4, act: a},"          \
         "{when: x > 0.2, successes: 2, parallel: [{wait: 0.2}, {subtree: job, with: {n: 2}},"     \
         "    {reactive_sequence: [{test: {say: t}}, {check: x > 0.3}, {act: b}]}]},"              \
         "{random_selector: [{weight: x, result: invert, wait: 0.1}, {scored_sequence: ["          \
         "    {score: x, say: c}, {retry: 2, check: x < 0.5}]}]}" more "],"                        \
         "subtrees: {job: {parameters: n, repeat: n, do: [{wait: 0.1}, {set: {y: n}}]}}")

static actor bob;

static void unknown_names_get_their_place_and_the_nearest_one(void) {
    const char *const cases[][2] = {
        {TREE("sequence: [{act: a, timeuot: 1}]"), "test:1:29: "},
        {TREE("sequence: [{act: a, timeuot: 1}]"), "did you mean 'timeout'?"},
        {TREE("selectr: [{act: a}]"), "did you mean 'selector'?"},
        {TREE("sequence: [wiat]"), "test:1:20: there is no task 'wiat'; did you mean 'wait'?"},
        {TREE("when: 1 < feer, act: a"),
         "test:1:19: nothing is named 'feer'; did you mean 'fear'?"},
        {TREE("result: invret, act: a"), "did you mean 'invert'?"},
        {WITH_JOB("subtree: jbo"), "did you mean 'job'?"},
        {WITH_JOB("subtree: job, with: {plcae: x}"), "did you mean 'place'?"},
        {WITH_JOB("subtree: job, with: {place: feer}"), "did you mean 'fear'?"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

static void values_out_of_range_and_contradictions_are_refused(void) {
    const char *const cases[][2] = {
        {TREE("timeout: -1, act: a"), "'timeout' is -1, but must be from 0"},
        {TREE("cooldown: 1e7, act: a"), "'cooldown' is 1e+07"},
        {TREE("repeat: 0, act: a"), "'repeat' is 0, but must be from 1 to 65535"},
        {TREE("repeat: 1.5, act: a"), "whole number"},
        {TREE("repeat: yes, act: a"), "or 'forever'"},
        {TREE("while: x, act: a"), "'while' needs a 'when'"},
        {TREE("hold: 1, act: a"), "'hold' needs a 'when'"},
        {TREE("random_selector: [{weight: -1, act: a}]"), "'weight' is -1"},
        {TREE("successes: 3, parallel: [{act: a}, {act: b}]"), "has only 2 to run"},
        {TREE("successes: 1, sequence: [{act: a}]"), "for a parallel node"},
        {TREE("with: {a: 1}, act: a"), "for a subtree"},
        {TREE("sequence: [{act: a}], selector: [{act: b}]"), "cannot be both"},
        {TREE("sequence: [{act: a}], act: b"), "'act'"},
        {TREE("sequence: []"), "at least one child"},
        {TREE("sequence: [{when: x}]"), "nothing to do"},
        {TREE(""), "nothing to do"},
        {TREE("token: {capacity: 2}, act: a"), "'name'"},
        {TREE("token: {name: t, capacity: 0}, act: a"), "'capacity'"},
        {WITH_JOB("subtree: job"), "needs a value for 'place'"},
        {TREE("subtree: a, subtrees: [{name: a, say: a}, {name: a, say: b}]"),
         "another subtree is named 'a'"},
        {TREE("subtree: a, subtrees: {a: {subtree: b}, b: [{subtree: a}]}"), "'a' contains itself"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

static void what_cannot_matter_is_a_warning(void) {
    const char *const cases[][2] = {
        {TREE("sequence: [{repeat: forever, say: a}, {say: b}]"), "'b' is never reached"},
        {TREE("selector: [{wait: 1}, {say: b}]"), "before it never fails"},
        {TREE("reactive_selector: [{act: a}, {act: b}]"), "'a' acts in every turn"},
        {TREE("selector: [{weight: 2, act: a}]"), "'weight' counts only in"},
        {TREE("random_selector: [{score: 2, act: a}]"), "'score' counts only in"},
        {TREE("random_selector: [{weight: 0, act: a}, {act: b}]"), "its weight is 0"},
        {WITH_JOB("act: a"), "'job' is never used"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        actor_begin(&bob, cases[i][0]);
        CHECK_CONTAINS(bob.faults, cases[i][1]);
        actor_end(&bob);
    }
    actor_begin(&bob, EVERYTHING(""));
    CHECK_TEXT(bob.faults, "");
    actor_end(&bob);
}

static lam_result succeed(lam_turn *turn, const void *settings) {
    (void)turn;
    (void)settings;
    return LAM_RESULT_SUCCEEDED;
}

static void check_refused_in_c(const lam_tree_def *tree, const char *words) {
    lam_error error = {0};
    CHECK(!lam_decider_create(&(lam_decider_def){lam_tree_use(tree)}, &error));
    CHECK_CONTAINS(error.message, words);
}

static void unsound_definitions_in_c_are_refused(void) {
    lam_node_def ring = {LAM_NODE_SEQUENCE, .child_count = 1};
    ring.children = &ring;
    const lam_node_def roots[] = {
        ring,
        {LAM_NODE_SEQUENCE, NULL, 2},
        {LAM_NODE_SEQUENCE, &ring, LAM_MAX_NODE_CHILDREN + 1},
        {LAM_NODE_TASK, &ring, 1, {.call = succeed}},
        {(lam_node_kind)99},
        {.task = {.call = succeed}, .result = (lam_node_result)9},
        {.task = {.call = succeed}, .token = {.capacity = 2}},
        {LAM_NODE_SUBTREE},
    };
    const char *const words[] = {"contain itself",       "child_count",   "255",
                                 "cannot have children", "lam_node_kind", "lam_node_result",
                                 "needs a name",         "subtree"};
    for (size_t i = 0; i < LAM_COUNT(roots); i++) {
        check_refused_in_c(&(lam_tree_def){roots[i]}, words[i]);
    }
}

static void subtrees_that_double_at_each_level_meet_the_limit(void) {
    enum {
        LEVELS = 28
    };
    char names[LEVELS][8];
    lam_node_def uses[LEVELS][2];
    lam_subtree_def subtrees[LEVELS];
    for (int i = 0; i < LEVELS; i++) {
        lam_format(names[i], sizeof names[i], "s%d", i);
        uses[i][0] = uses[i][1] = (lam_node_def){LAM_NODE_SUBTREE, .subtree = names[i]};
        subtrees[i] = (lam_subtree_def){names[i], {.task = {.call = succeed}}};
        if (i > 0) {
            subtrees[i].root = (lam_node_def){LAM_NODE_SEQUENCE, uses[i - 1], 2};
        }
    }
    check_refused_in_c(&(lam_tree_def){uses[LEVELS - 1][0], subtrees, LEVELS}, "16384 parts");
}

static void too_many_watches_are_refused(void) {
    static lam_node_def leaves[LAM_MAX_NODE_CHILDREN];
    lam_node_def lists[10];
    for (size_t i = 0; i < LAM_COUNT(leaves); i++) {
        leaves[i] = (lam_node_def){.task = {.call = succeed}, .cooldown = "1"};
    }
    for (size_t i = 0; i < LAM_COUNT(lists); i++) {
        lists[i] = (lam_node_def){LAM_NODE_REACTIVE_SELECTOR, leaves, LAM_COUNT(leaves)};
    }
    check_refused_in_c(&(lam_tree_def){{LAM_NODE_SEQUENCE, lists, LAM_COUNT(lists)}}, "262144");
}

static void a_number_that_is_not_finite_fails_the_turn_and_frees_everything(void) {
#define BESIDE(node) TREE("parallel: [{token: t, act: a}, {" node "}, {token: u, act: b}]")
    const char *const cases[] = {
        BESIDE("token: {name: u, bid: x / x}, act: c"),
        BESIDE("random_selector: [{weight: 1 / x, act: c}]"),
        BESIDE("result: succeed, scored_selector: [{score: x / x, act: c}]"),
        BESIDE("repeat: 1 / x, check: true"),
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_tokens *pool = lam_tokens_create(NULL, NULL);
        actor_begin(&bob, cases[i]);
        bob.turn.broker = lam_tokens_broker(pool);
        CHECK_TURNS(&bob, 1, "+a -a");
        CHECK_INT(bob.result, LAM_RESULT_FAILED);
        CHECK_CONTAINS(bob.error.message, "/ x\" gives");
        CHECK_INT(lam_tokens_holders(pool, lam_name_of("t")), 0);
        CHECK_INT(lam_tokens_holders(pool, lam_name_of("u")), 0);
        actor_end(&bob);
        lam_tokens_destroy(pool);
    }
}

static void a_turn_that_lacks_a_broker_or_a_stream_says_so(void) {
    actor_begin(&bob, TREE("token: t, act: a"));
    CHECK_TURNS(&bob, 1, "");
    CHECK_CONTAINS(bob.error.message, "no `broker`");
    actor_end(&bob);
    actor_begin(&bob, TREE("random_selector: [{act: a}, {act: b}]"));
    bob.turn.random = NULL;
    CHECK_TURNS(&bob, 1, "");
    CHECK_CONTAINS(bob.error.message, "no `random`");
    actor_end(&bob);
}

static void any_allocation_may_fail(void) {
    check_memory(EVERYTHING(", {token: {name: t, bid: x}, act: d}"));
}

static void a_damaged_state_does_no_harm(void) {
    check_any_state(EVERYTHING(""), "");
}

int main(void) {
    const test_case cases[] = {
        TEST(unknown_names_get_their_place_and_the_nearest_one),
        TEST(values_out_of_range_and_contradictions_are_refused),
        TEST(what_cannot_matter_is_a_warning),
        TEST(unsound_definitions_in_c_are_refused),
        TEST(subtrees_that_double_at_each_level_meet_the_limit),
        TEST(too_many_watches_are_refused),
        TEST(a_number_that_is_not_finite_fails_the_turn_and_frees_everything),
        TEST(a_turn_that_lacks_a_broker_or_a_stream_says_so),
        TEST(any_allocation_may_fail),
        TEST(a_damaged_state_does_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
