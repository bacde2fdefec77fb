/* What is wrong with a state machine's definition, and what its chart shows. */
#include "actor.h"

#include <lamina/techniques/decide/machine.h>

#include <math.h>
#include <string.h>

#define STATES(states) "{machine: {states: {" states "}}}"

static const char *const everything =
    "{machine: {log: 3, publish: mode, transitions: {on: hit, to: dodge, interrupt: yes}, states: {"
    "roam: {history: deep, exit: {say: bye}, cooldown: 0.2, states: {"
    "    look: {do: {wait: 0.3}, transitions: {on: ended, pick: {look: 1, walk: x}}},"
    "    walk: {do: {act: walk}, transitions: {when: x > 0.3, for: 0.2, to: fight}}}},"
    "fight: {stay: x > 0.9, transitions: {after: 0.2, spread: 1, to: roam}, regions: {"
    "    legs: {states: {strafe: {}}}, arms: {states: {aim: {enter: {goto: fire}}, fire: {}}}}},"
    "dodge: {dwell: 0.1, transitions: {when: x < 0.7, resume: yes}}}}}";

static actor bob;

static void an_unknown_state_gets_its_place_and_the_nearest_name(void) {
    check_refused(STATES("chase: {transitions: {when: x, to: chsae}}"),
                  "test:1:56: no state is named 'chsae'; did you mean 'chase'?");
    check_refused(STATES("chase: {do: {goto: chsae}}"), "did you mean 'chase'?");
    check_refused(STATES("chase: {transitions: {on: a, pick: [chsae]}}"), "did you mean 'chase'?");
    check_refused(STATES("chase: {transitions: {from: chsae, to: chase}}"), "did you mean");
    check_refused("{machine: {start: chsae, states: {chase: {}}}}", "did you mean 'chase'?");
    check_refused("{machine: {start: p, states: {a: {states: {p: {}}}}}}", "states beside it");
    check_refused("{goto: a}", "only within a machine");
}

static void a_name_is_used_once_at_any_depth(void) {
    check_refused(STATES("a: {states: {b: {}}}, b: {}"), "two states are named 'b'");
    check_refused("{machine: {states: [{name: a}, {name: a}]}}", "two states are named 'a'");
}

static void an_unreachable_state_is_a_warning(void) {
    actor_begin(&bob, STATES("a: {transitions: {on: e, to: q}}, b: {states: {p: {}, q: {}}},"
                             "island: {transitions: {on: e, to: reef}}, reef: {states: {r: {}}}"));
    CHECK_CONTAINS(bob.faults, "'island' is unreachable");
    CHECK_CONTAINS(bob.faults, "'reef' is unreachable");
    CHECK_CONTAINS(bob.faults, "'p' is unreachable");
    CHECK(!strstr(bob.faults, "'b'") && !strstr(bob.faults, "'q'") && !strstr(bob.faults, "'r'"));
    actor_end(&bob);
    actor_begin(&bob, everything);
    CHECK_TEXT(bob.faults, "");
    actor_end(&bob);
}

static void a_cycle_of_unconditional_transitions_is_refused(void) {
    check_refused(STATES("a: {transitions: b}, b: {transitions: c}, c: {transitions: b}"),
                  "form a cycle: b -> c -> b;");
    check_refused(STATES("a: {transitions: a}"), "a -> a");
    check_refused(STATES("a: {states: {p: {transitions: a}}}"), "p -> p");
    check_refused(STATES("a: {transitions: {pick: [a, b]}}, b: {transitions: a}"), "a cycle");
    const char *const sound[] = {
        STATES("a: {dwell: 1, transitions: b}, b: {transitions: a}"),
        STATES("a: {transitions: {pick: [b, c]}}, b: {transitions: a}, c: {}"),
        STATES("a: {transitions: {after: 0, to: a}}"),
    };
    for (size_t i = 0; i < LAM_COUNT(sound); i++) {
        actor_begin(&bob, sound[i]);
        actor_step(&bob, 30);
        CHECK_INT(bob.result, LAM_RESULT_RUNNING);
        actor_end(&bob);
    }
}

static void values_out_of_range_and_contradictions_are_refused(void) {
    const char *const cases[][2] = {
        {STATES("a: {dwell: -1}"), "'dwell'"},
        {STATES("a: {transitions: {after: -2, to: a}}"), "'after' must be"},
        {STATES("a: {transitions: {on: e, pick: {a: -1}}}"), "'weight' must be"},
        {STATES("a: {transitions: {when: x}}"), "needs 'to', 'pick' or 'resume'"},
        {STATES("a: {transitions: {for: 1, to: a}}"), "'for' needs a 'when'"},
        {STATES("a: {transitions: {on: e, interrupt: yes, resume: yes}}"), "cannot both"},
        {STATES("a: {history: deep}"), "belong beside 'states'"},
        {STATES("a: {end: failed, states: {p: {}}}"), "a final state cannot"},
        {STATES("a: {transtions: b}"), "did you mean 'transitions'?"},
        {"{machine: {log: 1000, states: {a: {}}}}", "'log'"},
        {"{machine: {publish: x, states: {a: {}}}}", "a name is needed"},
        {"{machine: {}}", "needs 'states' or 'regions'"},
        {"{machine: {regions: {r: {states: {a: {}}}}, transitions: {after: 1, to: a}}}",
         "each region has its own"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

static void a_task_that_cannot_matter_is_a_warning(void) {
    actor_begin(&bob, STATES("a: {do: {act: a}, transitions: b},"
                             "b: {transitions: {on: succeeded, to: a}}"));
    CHECK_CONTAINS(bob.faults, "'a' is left before its 'do' can run");
    CHECK_CONTAINS(bob.faults, "'b' has no 'do'");
    actor_end(&bob);
}

static void check_refused_in_c(const lam_state_def *state, uint32_t count, const char *words) {
    const lam_machine_def machine = {state, count};
    lam_error error = {0};
    CHECK(!lam_decider_create(&(lam_decider_def){lam_machine_use(&machine)}, &error));
    CHECK_CONTAINS(error.message, words);
}

static void unsound_definitions_in_c_are_refused(void) {
    lam_state_def nest = {"nest", .state_count = 1};
    nest.states = &nest;
    check_refused_in_c(&nest, 1, "nested 16 deep");
    check_refused_in_c(&nest, LAM_MAX_STATES + 1, "states");
    check_refused_in_c(NULL, 2, "states");
    check_refused_in_c(&(lam_state_def){0}, 1, "needs a name");
    check_refused_in_c(&(lam_state_def){"a", .cooldown = NAN}, 1, "state 'a': 'cooldown'");
}

static void the_chart_links_states_by_their_transitions(void) {
    actor_begin(&bob, everything);
    const lam_chart *chart = lam_decider_chart(bob.decider);
    uint32_t found = 0;
    for (const lam_chart_link *link = chart->links; link < chart->links + chart->link_count;
         link++) {
        const lam_chart_part *from = &chart->parts[link->from - 1];
        if (strcmp(from->name, "walk") == 0) {
            CHECK_TEXT(chart->parts[link->to - 1].name, "fight");
            CHECK_TEXT(link->caption, "when x > 0.3 for 0.2");
            CHECK(chart->parts[from->parent - 1].encloses);
            found++;
        }
    }
    CHECK_INT(found, 1);
    CHECK_INT(chart->link_count, 6);
    actor_end(&bob);
}

static void a_plain_machine_keeps_a_few_bytes_however_many_states_it_has(void) {
    actor_begin(&bob, STATES("a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, h: {}"));
    CHECK_BETWEEN(lam_decider_state(bob.decider)->size, 1, 32);
    actor_end(&bob);
}

static void any_allocation_may_fail(void) {
    check_memory(everything);
}

static void a_damaged_state_does_no_harm(void) {
    check_any_state(everything, "hit");
}

int main(void) {
    const test_case cases[] = {
        TEST(an_unknown_state_gets_its_place_and_the_nearest_name),
        TEST(a_name_is_used_once_at_any_depth),
        TEST(an_unreachable_state_is_a_warning),
        TEST(a_cycle_of_unconditional_transitions_is_refused),
        TEST(values_out_of_range_and_contradictions_are_refused),
        TEST(a_task_that_cannot_matter_is_a_warning),
        TEST(unsound_definitions_in_c_are_refused),
        TEST(the_chart_links_states_by_their_transitions),
        TEST(a_plain_machine_keeps_a_few_bytes_however_many_states_it_has),
        TEST(any_allocation_may_fail),
        TEST(a_damaged_state_does_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
