#include "actor.h"

#include <math.h>

#define FEAR(settings) "{moods: {values: {fear: {" settings "}}}}"

static const char *const tempers =
    "{moods: {do: {act: work}, values: {"
    "fear: {rate: 0.1, causes: {on: boo, add: 0.5}, override: {at: 0.8, until: 0.3, do: {act: "
    "flee}},"
    "       shifts: {speed: 2, courage: {times: 0}}},"
    "anger: {half_life: 60, causes: {on: hit, add: 0.1}, against: foe,"
    "        override: {at: 0.8, do: {act: rage}}, shifts: {speed: {times: 2}}}}}}";

static actor bob;

static void hit(float amount, uint32_t by) {
    const lam_news news = {lam_name_of("hit"), .amount = amount, .who = {by, by > 0}};
    actor_turn(&bob, 0, &news, 1);
}

static void events_raise_a_mood_by_their_amount_within_its_range(void) {
    actor_begin(&bob, FEAR("least: -1, most: 2, causes: [{on: hit, add: 0.1},"
                           "{on: seen.friend, add: -0.25}, {on: seen, when: x, add: 0.5 * x}]"));
    hit(3, 0);
    CHECK_NEAR(bob.facts.fear, 0.3, 1e-6);
    actor_hear(&bob, "seen.friend seen.friend seen.wolf");
    CHECK_NEAR(bob.facts.fear, -0.2, 1e-6);
    bob.facts.x = 2;
    actor_hear(&bob, "seen.wolf");
    CHECK_NEAR(bob.facts.fear, 0.8, 1e-6);
    hit(1000, 0);
    CHECK_NEAR(bob.facts.fear, 2, 0);
    hit(NAN, 0);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "not finite");
    actor_end(&bob);
}

static void wear_does_not_depend_on_the_interval(void) {
    const struct {
        const char *definition;
        double after_a_minute;
    } cases[] = {
        {FEAR("start: 1, half_life: 20"), 0.125},
        {FEAR("start: 0, rest: 0.5, half_life: 30"), 0.375},
        {FEAR("start: 1, rest: 0.9, half_life: 36000"), 0.9 + 0.1 * pow(0.5, 1 / 600.0)},
        {FEAR("half_life: 30, causes: {add: 0.01}"), 0.75 * 0.01 * 30 / log(2)},
        {FEAR("start: 1, rate: 0.01"), 0.4},
        {FEAR("start: 1, rest: 0.7, rate: 0.01"), 0.7},
        {FEAR("start: 0.6, least: -1, rate: 0.01, causes: {add: -0.02}"), -0.4},
        {FEAR("rate: 0.02, causes: {add: 0.01}"), 0},
        {FEAR("causes: {when: x == 0, add: 0.1}"), 1},
        {FEAR("start: 0.5, causes: {when: x == 1, add: 0.1}"), 0.5},
    };
    const uint32_t intervals[] = {1, 4, 75, 600};
    for (size_t i = 0; i < (size_t)LAM_COUNT(cases) * LAM_COUNT(intervals); i++) {
        actor_begin(&bob, cases[i / LAM_COUNT(intervals)].definition);
        actor_turn(&bob, 0, NULL, 0);
        while (bob.turn.tick < 600) {
            actor_turn(&bob, intervals[i % LAM_COUNT(intervals)], NULL, 0);
            actor_turn(&bob, 0, NULL, 0);
        }
        CHECK_NEAR(bob.facts.fear, cases[i / LAM_COUNT(intervals)].after_a_minute, 1e-6);
        actor_end(&bob);
    }
}

static void moods_shift_traits_together_and_give_them_back(void) {
    actor_begin(&bob, tempers);
    actor_hear(&bob, "boo");
    hit(5, 0);
    CHECK_NEAR(bob.facts.speed, (4 + 2 * 0.5) * 1.5, 1e-5);
    CHECK_NEAR(bob.facts.courage, 0.5, 1e-6);
    bob.facts.base.courage = 3;
    actor_turn(&bob, 0, NULL, 0);
    CHECK_NEAR(bob.facts.courage, 1.5, 1e-6);
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_NEAR(bob.facts.speed, 4, 0);
    CHECK_NEAR(bob.facts.courage, 3, 0);
    actor_turn(&bob, 20, NULL, 0);
    CHECK_NEAR(bob.facts.fear, 0.3, 1e-6);
    actor_end(&bob);
}

static void an_override_halts_the_plan_first_and_lasts_until_its_lower_threshold(void) {
    actor_begin(&bob, tempers);
    actor_hear(&bob, "boo");
    CHECK_TEXT(actor_trace(&bob), "+work");
    actor_hear(&bob, "boo boo");
    CHECK_TEXT(actor_trace(&bob), "-work +flee");
    CHECK_INT(bob.halted_by, LAM_RESULT_PREEMPTED);
    CHECK_CONTAINS(actor_describe(&bob), "moods: fear 1.00 (overrides), anger 0.00\n");
    actor_step(&bob, 69);
    CHECK_TEXT(actor_trace(&bob), "");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "-flee +work");
    CHECK_TEXT(bob.choices, "felt fear felt fear felt fear gave way to fear got over fear");
    actor_end(&bob);
}

static void the_first_mood_outranks_a_later_one(void) {
    actor_begin(&bob, tempers);
    for (int i = 0; i < 8; i++) {
        hit(1, 0);
    }
    actor_hear(&bob, "boo boo");
    actor_step(&bob, 80);
    CHECK_TEXT(actor_trace(&bob), "+work -work +rage -rage +flee -flee +rage");
    actor_end(&bob);
}

static void a_mood_may_override_by_sinking(void) {
    actor_begin(&bob, FEAR("rest: 1, rate: 0.1, causes: {on: hit, add: -1},"
                           "override: {at: 0.2, do: {act: rout}}"));
    hit(0.7f, 0);
    CHECK_TEXT(actor_trace(&bob), "");
    hit(0.2f, 0);
    actor_step(&bob, 49);
    CHECK_TEXT(actor_trace(&bob), "+rout");
    actor_step(&bob, 2);
    CHECK_TEXT(actor_trace(&bob), "-rout");
    actor_end(&bob);
}

static void a_task_may_spend_a_mood(void) {
    actor_begin(&bob, FEAR("causes: {on: hit, add: 1},"
                           "override: {at: 1, do: [{say: scream}, {set: {fear: 0.25}}]}"));
    hit(1, 0);
    actor_step(&bob, 5);
    CHECK_TEXT(actor_trace(&bob), "scream");
    CHECK_NEAR(bob.facts.fear, 0.25, 0);
    actor_end(&bob);
}

static void a_machine_with_history_carries_on_after_an_override(void) {
    actor_begin(&bob, "{moods: {values: {fear: {rate: 1, causes: {on: hit, add: 1},"
                      "override: {at: 1, do: {act: flee}}}}, do: {machine: {history: shallow,"
                      "states: {a: {transitions: {when: fear > 0.2, to: b}}, b: {}}}}}}");
    hit(0.3f, 0);
    hit(1, 0);
    CHECK_TEXT(actor_states(&bob), "");
    actor_turn(&bob, 20, NULL, 0);
    CHECK_TEXT(actor_states(&bob), "b");
    actor_end(&bob);
}

static void a_grudge_is_against_whoever_did_most(void) {
    actor_begin(&bob, tempers);
    hit(1, 0);
    CHECK_INT(bob.facts.foe.generation, 0);
    hit(3, 7);
    hit(2, 9);
    CHECK_INT(bob.facts.foe.index, 7);
    hit(2, 9);
    CHECK_INT(bob.facts.foe.index, 9);
    hit(5, 9);
    actor_turn(&bob, 3000, NULL, 0);
    hit(1, 7);
    CHECK_INT(bob.facts.foe.index, 7);
    actor_turn(&bob, 20000, NULL, 0);
    CHECK_NEAR(bob.facts.anger, 0, 0);
    CHECK_INT(bob.facts.foe.generation, 0);
    actor_end(&bob);
}

static void a_reload_keeps_moods_by_name(void) {
    actor_begin(&bob, tempers);
    hit(9, 7);
    actor_hear(&bob, "boo boo");
    actor_trace(&bob);
    actor_reload(&bob, "{moods: {do: {act: work}, values: {out: {start: 0.2},"
                       "anger: {most: 0.6, against: foe}}}}");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "-flee +work");
    CHECK_NEAR(bob.facts.anger, 0.6, 1e-6);
    CHECK_NEAR(bob.facts.out, 0.2, 1e-6);
    CHECK_INT(bob.facts.foe.index, 7);
    actor_end(&bob);
}

static void faults_are_named(void) {
    const char *const cases[][2] = {
        {FEAR("half_life: 1, rate: 1"), "not both"},
        {FEAR("rest: 2"), "'rest' is 2"},
        {FEAR("least: 3"), "below 'most'"},
        {FEAR("override: {at: 80, do: {act: a}}"), "'at' is 80"},
        {FEAR("override: {at: 0, do: {act: a}}"), "above or below the mood's rest"},
        {FEAR("override: {at: 0.5, until: 0.6, do: {act: a}}"), "must be below 'at'"},
        {FEAR("shifts: {sped: 1}"), "did you mean 'speed'?"},
        {FEAR("against: x"), "a handle is needed"},
        {FEAR("causes: {on: hit}"), "needs the key 'add'"},
        {"{moods: {values: [{name: fear}, {name: fear}]}}", "named 'fear' too"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(cases[i][0], cases[i][1]);
    }
}

static void failed_allocations_and_damaged_states_do_no_harm(void) {
    check_memory(tempers);
    check_any_state(tempers, "hit boo");
}

int main(void) {
    const test_case cases[] = {
        TEST(events_raise_a_mood_by_their_amount_within_its_range),
        TEST(wear_does_not_depend_on_the_interval),
        TEST(moods_shift_traits_together_and_give_them_back),
        TEST(an_override_halts_the_plan_first_and_lasts_until_its_lower_threshold),
        TEST(the_first_mood_outranks_a_later_one),
        TEST(a_mood_may_override_by_sinking),
        TEST(a_task_may_spend_a_mood),
        TEST(a_machine_with_history_carries_on_after_an_override),
        TEST(a_grudge_is_against_whoever_did_most),
        TEST(a_reload_keeps_moods_by_name),
        TEST(faults_are_named),
        TEST(failed_allocations_and_damaged_states_do_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
