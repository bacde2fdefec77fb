#include "actor.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/fuzzy_machine.h>

#include <math.h>
#include <string.h>

#define TRACED(name) "enter: {say: " #name "(}, exit: {say: )" #name "}, do: {act: " #name "}"
#define THREE(settings, group)                                                                     \
    "{fuzzy_machine: {" settings "states: {a: {degree: x, " group TRACED(                          \
        a) "},"                                                                                    \
           "b: {degree: y, " group                                                                 \
           TRACED(b) "}, c: {degree: z, " TRACED(c) "}}}}"

static actor bob;

static float degree(const char *state) {
    return lam_fuzzy_machine_degree(bob.decider, &bob.turn, state);
}

static void step_with(float x, float y, float z) {
    bob.facts.x = x;
    bob.facts.y = y;
    bob.facts.z = z;
    actor_step(&bob, 1);
}

static void states_enter_and_exit_once_and_exits_come_first(void) {
    actor_begin(&bob, THREE("", ""));
    step_with(0, 0.5f, 7);
    step_with(0, 0.25f, 7);
    CHECK_TEXT(actor_trace(&bob), "b( c( +b +c");
    CHECK_CONTAINS(actor_describe(&bob), "fuzzy_machine: b 0.25, c 1.00\n");
    step_with(1, 0.25f, -1);
    CHECK_TEXT(actor_trace(&bob), "-c )c a( +a");
    CHECK_TEXT(bob.choices, "entered b entered c left c entered a");
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_TEXT(actor_trace(&bob), "-b )b -a )a");
    CHECK_NEAR(degree("a"), 0, 0);
    actor_end(&bob);
}

static void a_task_gets_its_degree_times_the_outer_one(void) {
    actor_begin(&bob, "{together: [{fuzzy_machine: {states: {outer: {degree: x, do:"
                      "{fuzzy_machine: {normalize: yes, states: {a: {degree: y, do: {act: a}},"
                      "b: {degree: z, publish: out, do: {act: b}}}}}}}}}, {act: c}]}");
    step_with(0.5f, 0.1f, 0.3f);
    CHECK_NEAR(bob.degrees[0], 0.125, 1e-6);
    CHECK_NEAR(bob.degrees[1], 0.375, 1e-6);
    CHECK_NEAR(bob.degrees[2], 1, 0);
    CHECK_NEAR(bob.facts.out, 0.75, 1e-6);
    step_with(0, 0.1f, 0.3f);
    CHECK_NEAR(bob.facts.out, 0, 0);
    actor_end(&bob);
}

static void outputs_blend_by_degree(void) {
    actor_begin(&bob,
                "{fuzzy_machine: {outputs: {out: -1, other: {blend: sum},"
                "                           fear: {blend: strongest, default: 9}}, states: {"
                "a: {degree: x, outputs: {out: 10, other: 10, fear: 1}},"
                "b: {degree: y, outputs: {out: 2 * base.speed, other: -4, fear: 2}}, c: z}}}");
    step_with(0.25f, 0.75f, 1);
    CHECK_NEAR(bob.facts.out, 8.5, 1e-6);
    CHECK_NEAR(bob.facts.other, -0.5, 1e-6);
    CHECK_NEAR(bob.facts.fear, 2, 0);
    step_with(0, 0, 1);
    CHECK_NEAR(bob.facts.out, -1, 0);
    CHECK_NEAR(bob.facts.fear, 9, 0);
    actor_end(&bob);
}

static void smoothing_follows_game_time_at_any_interval(void) {
    for (uint32_t interval = 1; interval <= 10; interval *= 10) {
        actor_begin(&bob, "{fuzzy_machine: {rise: 2, states: {a: {degree: x, fall: 4},"
                          "b: {degree: x, rise: 0}}}}");
        step_with(0, 0, 0);
        bob.facts.x = 1;
        for (uint32_t ticks = 0; ticks < 10; ticks += interval) {
            actor_turn(&bob, interval, NULL, 0);
            actor_turn(&bob, 0, NULL, 0);
        }
        CHECK_NEAR(degree("a"), 0.5, 1e-5);
        CHECK_NEAR(degree("b"), 1, 0);
        bob.facts.x = 0;
        actor_turn(&bob, 10, NULL, 0);
        CHECK_NEAR(degree("a"), 0.25, 1e-5);
        CHECK_NEAR(degree("b"), 0, 0);
        actor_end(&bob);
    }
}

/* The turns with any enter or exit, while all three degrees jitter around a half. */
static uint32_t changes_under_jitter(const char *definition) {
    uint32_t changes = 0;
    lam_random noise = lam_random_make(3, 0);
    actor_begin(&bob, definition);
    for (uint32_t i = 0; i < 500; i++) {
        const float x = lam_random_range(&noise, 0.46f, 0.54f);
        const float y = lam_random_range(&noise, 0.46f, 0.54f);
        step_with(x, y, lam_random_range(&noise, 0.46f, 0.54f));
        changes += *actor_trace(&bob) != '\0';
    }
    actor_end(&bob);
    return changes;
}

static void jittering_degrees_cause_no_flapping(void) {
    CHECK_BETWEEN(changes_under_jitter(THREE("threshold: 0.5, ", "")), 1, 3);
    CHECK_INT(changes_under_jitter(THREE("top: 2, ", "")), 1);
    CHECK_INT(changes_under_jitter(THREE("", "group: g, ")), 1);
    CHECK(changes_under_jitter(THREE("threshold: 0.5, release: 0.5, ", "")) > 100);
    CHECK(changes_under_jitter(THREE("top: 2, margin: 0, ", "")) > 100);
}

static void limits_keep_the_strongest(void) {
    lam_random dice = lam_random_make(5, 0);
    actor grouped;
    actor_begin(&grouped, THREE("margin: 0, ", "group: g, "));
    actor_begin(&bob, THREE("top: 2, margin: 0, ", ""));
    for (uint32_t i = 0; i < 500; i++) {
        const float x = lam_random_range(&dice, 0.1f, 1);
        const float y = lam_random_range(&dice, 0.1f, 1);
        const float z = lam_random_range(&dice, 0.1f, 1);
        const float weakest = lam_min(x, lam_min(y, z));
        step_with(x, y, z);
        CHECK_NEAR(degree("a"), x == weakest ? 0 : x, 0);
        CHECK_NEAR(degree("b"), y == weakest ? 0 : y, 0);
        CHECK_NEAR(degree("c"), z == weakest ? 0 : z, 0);
        grouped.facts = bob.facts;
        actor_step(&grouped, 1);
        CHECK_NEAR(lam_fuzzy_machine_degree(grouped.decider, &grouped.turn, "a"), x > y ? x : 0, 0);
        CHECK_NEAR(lam_fuzzy_machine_degree(grouped.decider, &grouped.turn, "b"), y > x ? y : 0, 0);
        CHECK_NEAR(lam_fuzzy_machine_degree(grouped.decider, &grouped.turn, "c"), z, 0);
    }
    actor_end(&bob);
    actor_end(&grouped);
}

static void a_reload_keeps_states_by_name_and_exits_removed_ones(void) {
    actor_begin(&bob, THREE("", ""));
    step_with(1, 0.5f, 0);
    actor_trace(&bob);
    actor_reload(&bob, "{fuzzy_machine: {states: {b: {degree: 0, fall: 1, " TRACED(
                           b) "},"
                              "d: {" TRACED(d) "}}}}");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "-a )a d( +d");
    CHECK_NEAR(degree("b"), 0.4, 1e-6);
    actor_end(&bob);
}

static void a_degree_that_is_nan_fails_the_turn_and_exits_all(void) {
    actor_begin(&bob, THREE("", ""));
    step_with(1, 0, 0);
    step_with(1, NAN, 1);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "NaN");
    CHECK_CONTAINS(actor_trace(&bob), "a( +a -a )a");
    CHECK(!strstr(bob.text, "c("));
    actor_end(&bob);
}

static void faults_are_named(void) {
    const char *const cases[][2] = {
        {"{fuzzy_machine: {states: {a: 80}}}", "'degree' must be from 0 to 1"},
        {"{fuzzy_machine: {states: {a: {threshold: 0.2, release: 0.3}}}}", "at most the threshold"},
        {"{fuzzy_machine: {outputs: {other: 0}, states: {a: {outputs: {othre: 1}}}}}",
         "did you mean 'other'?"},
        {"{fuzzy_machine: {states: {a: {outputs: {out: 1}}}}}", "the machine's 'outputs'"},
        {"{fuzzy_machine: {states: [{name: a}, {name: a}]}}", "named 'a' too"},
        {"{fuzzy_machine: {top: 0, states: {a: x}}}", "'top'"},
        {"{fuzzy_machine: {states: {}}}", "needs 'states'"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
    actor_begin(&bob, "{fuzzy_machine: {states: {a: {group: legs}, b: {group: lgs}}}}");
    CHECK_CONTAINS(bob.faults, "no other state is in group 'lgs'; did you mean 'legs'?");
    actor_end(&bob);
}

static void failed_allocations_and_damaged_states_do_no_harm(void) {
    const char *definition = THREE("top: 2, rise: 1, normalize: yes, outputs: {out: 0}, ",
                                   "outputs: {out: 1}, group: g, ");
    check_memory(definition);
    check_any_state(definition, "");
}

int main(void) {
    const test_case cases[] = {
        TEST(states_enter_and_exit_once_and_exits_come_first),
        TEST(a_task_gets_its_degree_times_the_outer_one),
        TEST(outputs_blend_by_degree),
        TEST(smoothing_follows_game_time_at_any_interval),
        TEST(jittering_degrees_cause_no_flapping),
        TEST(limits_keep_the_strongest),
        TEST(a_reload_keeps_states_by_name_and_exits_removed_ones),
        TEST(a_degree_that_is_nan_fails_the_turn_and_exits_all),
        TEST(faults_are_named),
        TEST(failed_allocations_and_damaged_states_do_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
