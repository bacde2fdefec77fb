/* How behavior trees run. The first cases are faults that are common in trees. */
#include "actor.h"

#include <lamina/techniques/decide/tokens.h>

#include <string.h>

#define TREE(root) "{tree: {" root "}}"

static actor bob;

static void a_preempted_action_halts_before_its_successor_starts(void) {
    actor_begin(&bob, TREE("reactive_selector: ["
                           "  {when: x > 1, sequence: [{check: y}, {act: flee}]},"
                           "  {parallel: [{act: aim}, [{say: off}, {act: walk}]]}]"));
    CHECK_TURNS(&bob, 2, "+aim off +walk");
    bob.facts.x = 2;
    CHECK_TURNS(&bob, 2, "");
    bob.facts.y = 1;
    CHECK_TURNS(&bob, 1, "-aim -walk +flee");
    CHECK_INT(bob.halted_by, LAM_RESULT_PREEMPTED);
    bob.facts.x = 0;
    CHECK_TURNS(&bob, 1, "-flee +aim off +walk");
    CHECK_INT(bob.halted_by, LAM_RESULT_ABANDONED);
    actor_end(&bob);
}

#define ARMED_TWICE                                                                                \
    "parallel: [{token: sword, act: swing},"                                                       \
    "           {parallel: [{act: jeer}, [{token: bow, do: {token: arrow, act: loose}}]]},"        \
    "           {act: decide}], successes: any, failures: any"

static uint32_t tokens_held(const lam_tokens *pool) {
    return lam_tokens_holders(pool, lam_name_of("sword")) +
           lam_tokens_holders(pool, lam_name_of("bow")) +
           lam_tokens_holders(pool, lam_name_of("arrow"));
}

static void aborting_a_parallel_node_frees_nested_tokens(void) {
    enum {
        PREEMPTED,
        GUARD_LOST,
        TIMED_OUT,
        SUCCEEDED,
        FAILED,
        HALTED,
        WAYS
    };
    for (int way = 0; way < WAYS; way++) {
        lam_tokens *pool = lam_tokens_create(NULL, NULL);
        actor_begin(&bob, TREE("reactive_selector: [{when: x, act: flee},"
                               "{when: not y, timeout: 9, " ARMED_TWICE "}, {act: idle}]"));
        bob.turn.broker = lam_tokens_broker(pool);
        actor_step(&bob, 3);
        CHECK_INT(tokens_held(pool), 3);
        bob.facts.x = way == PREEMPTED ? 1 : 0;
        bob.facts.y = way == GUARD_LOST ? 1 : 0;
        if (way == HALTED) {
            lam_decider_halt(bob.decider, &bob.turn);
        } else if (way == SUCCEEDED || way == FAILED) {
            actor_finish(&bob, 'd', way == FAILED ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED);
        } else {
            actor_turn(&bob, way == TIMED_OUT ? 100 : 1, NULL, 0);
        }
        CHECK_CONTAINS(actor_trace(&bob), "-swing -jeer -loose");
        CHECK_INT(tokens_held(pool), 0);
        actor_end(&bob);
        lam_tokens_destroy(pool);
    }
}

static void a_finished_child_of_a_parallel_node_does_not_restart(void) {
    actor_begin(&bob, TREE("successes: 3, parallel: [{say: once}, {act: a}, {act: b}, {act: c}]"));
    CHECK_TURNS(&bob, 3, "once +a +b +c");
    actor_finish(&bob, 'a', LAM_RESULT_FAILED);
    actor_finish(&bob, 'b', LAM_RESULT_SUCCEEDED);
    CHECK_TURNS(&bob, 5, "-a -b");
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    actor_finish(&bob, 'c', LAM_RESULT_SUCCEEDED);
    CHECK_INT(bob.result, LAM_RESULT_SUCCEEDED);
    CHECK_TURNS(&bob, 1, "-c once +a +b +c");
    actor_end(&bob);
}

static void a_failed_guard_never_ticks_a_sibling_twice(void) {
    actor_begin(&bob, TREE("parallel: [{act: other}, {reactive_selector: ["
                           "  {test: {act: peek}},"
                           "  {when: not flag, do: {when: not flag, act: guarded}},"
                           "  {act: rest}]}]"));
    for (uint32_t turn = 1; turn <= 8; turn++) {
        bob.facts.flag = turn % 4 >= 2;
        memset(bob.updates, 0, sizeof bob.updates);
        actor_step(&bob, 1);
        CHECK_INT(bob.updates['o' - 'a'], 1);
        CHECK_INT(bob.updates['p' - 'a'], 1);
        CHECK_INT(bob.updates['g' - 'a'], !bob.facts.flag);
        CHECK_INT(bob.updates['r' - 'a'], bob.facts.flag);
    }
    actor_end(&bob);
}

static void pause_the_game(void) {
    for (int i = 0; i < 100; i++) {
        actor_turn(&bob, 0, NULL, 0);
    }
}

static void timers_follow_game_time_when_paused(void) {
    actor_begin(&bob, TREE("reactive_selector: [{cooldown: 0.5, sequence: ["
                           "  {timeout: 0.3, result: succeed, act: timed}, {wait: 0.2},"
                           "  {when: not flag, hold: 0.2, act: held}]}, {act: idle}]"));
    const char *const by_tick[] = {"+timed",      "", "", "-timed", "", "+held",       "", "",
                                   "-held +idle", "", "", "",       "", "-idle +timed"};
    for (size_t i = 0; i < LAM_COUNT(by_tick); i++) {
        bob.facts.flag = i > 5;
        CHECK_TURNS(&bob, 1, by_tick[i]);
        pause_the_game();
        CHECK_TEXT(actor_trace(&bob), "");
    }
    actor_end(&bob);
}

static void a_key_resolves_through_three_subtrees(void) {
    actor_begin(
        &bob,
        TREE("subtree: outer, with: {stats: base, into: out}, subtrees: {"
             "outer: {parameters: [stats, into], subtree: middle,"
             "        with: {pace: stats.speed, slot: into}},"
             "middle: {parameters: [pace, slot], subtree: inner,"
             "         with: {amount: pace + 1, key: slot}},"
             "inner: {parameters: [amount, key], when: amount > 4, set: {key: amount * 2}}}"));
    actor_step(&bob, 1);
    CHECK_NEAR(bob.facts.out, 10, 0);
    bob.facts.base.speed = 6;
    actor_step(&bob, 1);
    CHECK_NEAR(bob.facts.out, 14, 0);
    bob.facts.base.speed = 3;
    actor_step(&bob, 1);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    actor_end(&bob);
}

#define NEAR_OR_FAR(inertia)                                                                       \
    TREE("reactive_selector: [{when: x < 5, " inertia "act: near}, {act: far}]")

/* The distance jitters round 5 for a minute, and then the other leaves. */
static uint32_t starts_under_jitter(const char *definition) {
    uint32_t starts = 0;
    actor_begin(&bob, definition);
    for (int i = 0; i < 600; i++) {
        bob.facts.x = lam_random_range(&bob.random, 4.5f, 5.5f);
        actor_step(&bob, 1);
        starts += strstr(actor_trace(&bob), "+near") != NULL;
    }
    bob.facts.x = 8;
    actor_step(&bob, 21);
    CHECK_CONTAINS(actor_describe(&bob), "> far");
    actor_end(&bob);
    return starts;
}

static void a_distance_that_jitters_around_a_threshold_causes_no_flapping(void) {
    CHECK(starts_under_jitter(NEAR_OR_FAR("")) > 100);
    CHECK_INT(starts_under_jitter(NEAR_OR_FAR("while: x < 6, ")), 1);
    CHECK_INT(starts_under_jitter(NEAR_OR_FAR("hold: 2, ")), 1);
    CHECK_INT(starts_under_jitter(NEAR_OR_FAR("cooldown: 20, ")), 3);
}

/* ---- Nodes ---- */

static void a_plain_selector_does_not_look_back(void) {
    actor_begin(&bob, TREE("selector: [{when: x, act: a}, {act: b}, {act: c}]"));
    CHECK_TURNS(&bob, 1, "+b");
    bob.facts.x = 1;
    actor_finish(&bob, 'b', LAM_RESULT_FAILED);
    CHECK_TURNS(&bob, 3, "-b +c");
    actor_finish(&bob, 'c', LAM_RESULT_FAILED);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_TURNS(&bob, 1, "-c +a");
    actor_end(&bob);
}

static void a_reactive_sequence_watches_conditions_and_does_not_redo_actions(void) {
    actor_begin(&bob,
                TREE("reactive_sequence: [{check: not flag},"
                     "{selector: [{check: x < 1}, {act: reload}]}, {say: aim}, {act: fire}]"));
    CHECK_TURNS(&bob, 5, "aim +fire");
    bob.facts.x = 1;
    CHECK_TURNS(&bob, 1, "-fire +reload");
    bob.facts.x = 0;
    actor_finish(&bob, 'r', LAM_RESULT_SUCCEEDED);
    CHECK_TURNS(&bob, 2, "-reload aim +fire");
    bob.facts.flag = true;
    CHECK_TURNS(&bob, 1, "-fire");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    actor_end(&bob);
}

static void random_nodes_follow_their_weights(void) {
    actor_begin(&bob,
                TREE("random_sequence: [{say: a, weight: 3}, {say: b}, {say: c, weight: x}]"));
    uint32_t a_first = 0;
    for (int i = 0; i < 4000; i++) {
        actor_step(&bob, 1);
        const bool is_first = bob.trace[0] == 'a';
        a_first += is_first;
        CHECK_TEXT(actor_trace(&bob), is_first ? "a b" : "b a");
    }
    CHECK_BETWEEN(a_first, 2900, 3100);
    actor_end(&bob);
}

static void scored_nodes_take_the_highest_and_then_keep_to_it(void) {
    actor_begin(&bob, TREE("scored_selector: [{act: a, score: x}, {act: b, score: 2},"
                           "{act: c, score: 2}, {act: d, score: -1}]"));
    CHECK_TURNS(&bob, 1, "+b");
    bob.facts.x = 3;
    CHECK_TURNS(&bob, 2, "");
    actor_finish(&bob, 'b', LAM_RESULT_FAILED);
    actor_finish(&bob, 'a', LAM_RESULT_FAILED);
    actor_finish(&bob, 'c', LAM_RESULT_FAILED);
    CHECK_TEXT(actor_trace(&bob), "-b +a -a +c -c +d");
    CHECK_TEXT(bob.choices, "chose b chose a chose c chose d");
    actor_end(&bob);
}

static void a_parallel_node_fails_once_too_few_are_left(void) {
    actor_begin(&bob, TREE("successes: 2, parallel: [{act: a}, {act: b}, {act: c}]"));
    actor_finish(&bob, 'a', LAM_RESULT_FAILED);
    CHECK_TEXT(actor_trace(&bob), "+a -a +b +c");
    actor_finish(&bob, 'b', LAM_RESULT_FAILED);
    CHECK_TEXT(actor_trace(&bob), "-b -c");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_INT(bob.updates['c' - 'a'], 1);
    actor_end(&bob);
}

/* ---- Decorators ---- */

static uint32_t turns_until_it_ends(const char *definition, const char *trace, lam_result result) {
    actor_begin(&bob, definition);
    do {
        actor_step(&bob, 1);
    } while (bob.result == LAM_RESULT_RUNNING && bob.turn.tick < 100);
    CHECK_TEXT(actor_trace(&bob), trace);
    CHECK_INT(bob.result, result);
    actor_end(&bob);
    return bob.turn.tick;
}

static void nesting_gives_decorators_another_order(void) {
    CHECK_INT(turns_until_it_ends(TREE("retry: 2, do: {timeout: 1, act: k}"), "+k -k +k -k +k -k",
                                  LAM_RESULT_FAILED),
              31);
    CHECK_INT(turns_until_it_ends(TREE("retry: 2, timeout: 1, act: k"), "+k -k", LAM_RESULT_FAILED),
              11);
    CHECK_INT(bob.halted_by, LAM_RESULT_TIMED_OUT);
}

static void instant_rounds_take_a_turn_each(void) {
    CHECK_INT(turns_until_it_ends(TREE("repeat: 3, say: a"), "a a a", LAM_RESULT_SUCCEEDED), 3);
    CHECK_INT(turns_until_it_ends(TREE("check: x, retry: Forever"), "", LAM_RESULT_RUNNING), 100);
    CHECK_INT(turns_until_it_ends(TREE("repeat: forever, sequence: [{set: {x: x + 1}}, "
                                       "{check: x < 7}], result: invert"),
                                  "", LAM_RESULT_SUCCEEDED),
              7);
}

static void an_endless_cooldown_lets_a_node_act_once(void) {
    actor_begin(&bob, TREE("selector: [{cooldown: forever, do: [{check: x}, {say: hello}]}, "
                           "{say: nod}]"));
    CHECK_TURNS(&bob, 1, "nod");
    bob.facts.x = 1;
    CHECK_TURNS(&bob, 2, "hello nod");
    actor_turn(&bob, 1U << 31, NULL, 0);
    CHECK_TEXT(actor_trace(&bob), "nod");
    actor_end(&bob);
}

/* ---- Subtrees, and other techniques ---- */

static void each_use_of_a_subtree_has_its_own_state_and_values(void) {
    actor_begin(&bob, TREE("parallel: [{subtree: job, with: {word: a}},"
                           "           {subtree: job, with: {word: b, limit: 0.4}}], subtrees: {"
                           "job: {parameters: {word: , limit: 0.2}, timeout: limit,"
                           "      result: succeed, act: word}}"));
    CHECK_TURNS(&bob, 2, "+a +b");
    CHECK_TURNS(&bob, 2, "-a");
    CHECK_TURNS(&bob, 1, "-b");
    actor_end(&bob);
}

static void arguments_are_in_the_callers_terms(void) {
    actor_begin(&bob, TREE("subtree: swap, with: {x: y, y: x, then: store}, subtrees: {"
                           "swap: {parameters: [x, y, then], subtree: then},"
                           "store: {set: {out: x - y}}}"));
    bob.facts.x = 1;
    bob.facts.y = 5;
    actor_step(&bob, 1);
    CHECK_NEAR(bob.facts.out, 4, 0);
    CHECK_TEXT(bob.faults, "");
    actor_end(&bob);
}

static void trees_and_machines_nest_both_ways(void) {
    actor_begin(&bob, TREE("when: not x, machine: {states: {"
                           "a: {exit: {say: left}, do: {tree: {parallel: [{act: a}, [{wait: 0.1},"
                           "    {goto: b}]]}}},"
                           "b: {do: {tree: [{act: b}]}}}}"));
    CHECK_TURNS(&bob, 2, "+a -a left +b");
    bob.facts.x = 1;
    CHECK_TURNS(&bob, 1, "-b");
    actor_end(&bob);
}

static void it_says_where_it_is_and_tells_each_choice_once(void) {
    actor_begin(&bob, TREE("name: mind, reactive_selector: [{when: x, act: flee},"
                           "{name: fight, parallel: [{act: aim}, {repeat: 3, act: fire}]}]"));
    actor_step(&bob, 3);
    actor_finish(&bob, 'f', LAM_RESULT_SUCCEEDED);
    CHECK_CONTAINS(actor_describe(&bob), "tree: mind > fight > [aim + fire (round 3)]\n");
    bob.facts.x = 1;
    actor_step(&bob, 3);
    CHECK_TEXT(bob.choices, "chose fight chose flee");
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_preempted_action_halts_before_its_successor_starts),
        TEST(aborting_a_parallel_node_frees_nested_tokens),
        TEST(a_finished_child_of_a_parallel_node_does_not_restart),
        TEST(a_failed_guard_never_ticks_a_sibling_twice),
        TEST(timers_follow_game_time_when_paused),
        TEST(a_key_resolves_through_three_subtrees),
        TEST(a_distance_that_jitters_around_a_threshold_causes_no_flapping),
        TEST(a_plain_selector_does_not_look_back),
        TEST(a_reactive_sequence_watches_conditions_and_does_not_redo_actions),
        TEST(random_nodes_follow_their_weights),
        TEST(scored_nodes_take_the_highest_and_then_keep_to_it),
        TEST(a_parallel_node_fails_once_too_few_are_left),
        TEST(nesting_gives_decorators_another_order),
        TEST(instant_rounds_take_a_turn_each),
        TEST(an_endless_cooldown_lets_a_node_act_once),
        TEST(each_use_of_a_subtree_has_its_own_state_and_values),
        TEST(arguments_are_in_the_callers_terms),
        TEST(trees_and_machines_nest_both_ways),
        TEST(it_says_where_it_is_and_tells_each_choice_once),
    };
    return test_run(cases, LAM_COUNT(cases));
}
