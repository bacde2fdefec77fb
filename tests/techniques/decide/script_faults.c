/* What is wrong with a pattern script's definition, or goes wrong as it runs. */
#include "actor.h"

#include <lamina/techniques/decide/script.h>

#define SCRIPT(step) "{script: " step "}"

static const char *const everything =
    SCRIPT("{repeat: forever, steps: ["
           "{name: sweep, repeat: 2, steps: [{act: a, for: 0.2}, {wait: 0.1, spread: 0.2}]},"
           "{random: [{act: b, until: x > 0.5, weight: 2}, {if: x < 0.5, set: {y: 1}}]},"
           "{if: x > 0.3, for: 0.3, steps: [{say: c}, {act: d}], else: {wait: 0.1}},"
           "{while: x < 0.8, until: x > 0.9, say: e, for: 0.1}]}");

static actor bob;

static void faults_are_named_and_placed(void) {
    const char *const cases[][2] = {
        {SCRIPT("[{act: a, untill: x}]"), "test:1:20: "},
        {SCRIPT("[{act: a, untill: x}]"), "did you mean 'until'?"},
        {SCRIPT("[wiat]"), "did you mean 'wait'?"},
        {SCRIPT("[{act: a, if: feer}]"), "did you mean 'fear'?"},
        {SCRIPT("[{act: a, for: -1}]"), "test:1:25: 'for' is -1"},
        {SCRIPT("[{wait: 1e7}]"), "'wait' is 1e+07"},
        {SCRIPT("[{act: a, repeat: 65536}]"), "from 0 to 65535"},
        {SCRIPT("[{act: a, spread: 1}]"), "to go with 'for' or 'wait'"},
        {SCRIPT("[{act: a, else: {act: b}}]"), "'else' needs an 'if'"},
        {SCRIPT("{steps: [{act: a}], random: [{act: b}]}"), "cannot have both"},
        {SCRIPT("[{repeat: 2}]"), "nothing to do"},
        {SCRIPT("{random: []}"), "at least one"},
        {SCRIPT("[]"), "nothing to do"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

static void what_cannot_matter_is_a_warning(void) {
    actor_begin(&bob, SCRIPT("[{say: a, weight: 2}, [{repeat: forever, say: b}], {say: c}]"));
    CHECK_CONTAINS(bob.faults, "'weight' counts only among");
    CHECK_CONTAINS(bob.faults, "never reached, as 'b' before it never ends");
    actor_end(&bob);
    actor_begin(&bob, everything);
    CHECK_TEXT(bob.faults, "");
    actor_end(&bob);
}

static void unsound_definitions_in_c_are_refused(void) {
    static lam_script_def waits[LAM_MAX_SCRIPT_STEPS];
    for (size_t i = 0; i < LAM_COUNT(waits); i++) {
        waits[i].seconds = "1";
    }
    lam_script_def ring = {.step_count = 1};
    ring.steps = &ring;
    lam_script_def chain = {.seconds = "1", .condition = "false"};
    chain.otherwise = &chain;
    const lam_script_def scripts[] = {
        ring, chain, {NULL, 2}, {waits, LAM_COUNT(waits)}, {waits, 1, .task = {.name = "wait"}}};
    const char *const words[] = {"contain itself", "contain itself", "step_count",
                                 "at most 1024 steps", "both a task and a list"};
    for (size_t i = 0; i < LAM_COUNT(scripts); i++) {
        lam_error error = {0};
        CHECK(!lam_decider_create(&(lam_decider_def){lam_script_use(&scripts[i])}, &error));
        CHECK_CONTAINS(error.message, words[i]);
    }
}

static void a_time_that_is_not_finite_fails_the_turn_and_halts_the_task(void) {
    actor_begin(&bob, SCRIPT("[{act: a, for: 1 / x}, {say: b}]"));
    bob.facts.x = 1;
    CHECK_TURNS(&bob, 2, "+a");
    bob.facts.x = 0;
    CHECK_TURNS(&bob, 1, "-a");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "\"1 / x\" gives infinity");
    actor_end(&bob);
}

static void any_allocation_may_fail(void) {
    check_memory(everything);
}

static void a_damaged_state_does_no_harm(void) {
    check_any_state(everything, "");
}

int main(void) {
    const test_case cases[] = {
        TEST(faults_are_named_and_placed),
        TEST(what_cannot_matter_is_a_warning),
        TEST(unsound_definitions_in_c_are_refused),
        TEST(a_time_that_is_not_finite_fails_the_turn_and_halts_the_task),
        TEST(any_allocation_may_fail),
        TEST(a_damaged_state_does_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
