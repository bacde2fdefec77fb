/* How state machines run. */
#include "actor.h"

#include <lamina/techniques/decide/machine.h>

#include <string.h>

/* Says "x(" as it is entered and ")x" as it exits. */
#define TRACED(name) "enter: {say: " #name "(}, exit: {say: )" #name "}"

static actor bob;

static const lam_machine *machine(void) {
    return lam_machine_find(bob.decider, NULL);
}

static void a_preempted_action_halts_before_its_successor_starts(void) {
    actor_begin(&bob, "{machine: {states: {"
                      "a: {" TRACED(a) ", do: {act: walk}, transitions: {when: x > 0, to: b}},"
                                       "b: {" TRACED(b) ", do: {act: run}}}}}");
    actor_step(&bob, 3);
    CHECK_TEXT(actor_trace(&bob), "a( +walk");
    bob.facts.x = 1;
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "-walk )a b( +run");
    CHECK_INT(bob.halted_by, LAM_RESULT_PREEMPTED);
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_TEXT(actor_trace(&bob), "-run )b");
    CHECK_TEXT(bob.choices, "entered a entered b");
    actor_end(&bob);
}

static void a_state_may_change_state_from_its_own_enter(void) {
    actor_begin(&bob, "{machine: {states: {"
                      "a: {transitions: {on: go, to: b}},"
                      "b: {enter: [{say: b(}, {goto: c}], exit: {say: )b}, do: {act: never},"
                      "    dwell: 9},"
                      "c: {" TRACED(c) ", do: {act: work}}}}}");
    CHECK_TEXT(bob.faults, "");
    actor_hear(&bob, "go");
    CHECK_TEXT(actor_trace(&bob), "b( )b c( +work");
    CHECK_TEXT(actor_states(&bob), "c");
    actor_end(&bob);
}

static void an_endless_bounce_is_reported(void) {
    actor_begin(&bob, "{machine: {states: {ping: {enter: {goto: pong}},"
                      "                    pong: {enter: {goto: ping}}}}}");
    actor_step(&bob, 1);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "bounce without end");
    CHECK_CONTAINS(bob.error.message, "'ping'");
    CHECK_CONTAINS(bob.error.message, "'pong'");
    CHECK_TEXT(actor_states(&bob), "");
    actor_end(&bob);
}

static void the_second_of_two_events_from_a_left_state_does_not_bounce_the_new_one(void) {
    const char *const pairs[] = {"one two", "two one", "one one"};
    for (size_t i = 0; i < LAM_COUNT(pairs); i++) {
        actor_begin(&bob, "{machine: {states: {"
                          "a: {transitions: [{on: one, to: b}, {on: two, to: b}]},"
                          "b: {transitions: [{on: one, to: a}, {on: two, to: a}],"
                          "    do: {machine: {states: {p: {transitions: {on: one, to: q}},"
                          "                            q: {enter: {say: bounced}}}}}}}}}");
        actor_step(&bob, 1);
        actor_hear(&bob, pairs[i]);
        actor_step(&bob, 2);
        CHECK_TEXT(actor_states(&bob), "b");
        CHECK_TEXT(actor_trace(&bob), "");
        actor_hear(&bob, "two");
        CHECK_TEXT(actor_states(&bob), "a");
        actor_end(&bob);
    }
    actor_begin(&bob, "{machine: {states: {a: {do: [{goto: b}, {goto: c}]}, b: {}, c: {}}}}");
    actor_step(&bob, 2);
    CHECK_TEXT(actor_states(&bob), "b");
    actor_end(&bob);
}

static void timers_follow_game_time_when_paused(void) {
    actor_begin(&bob, "{machine: {states: {a: {transitions: {after: 1, to: b}},"
                      "b: {transitions: {when: true, for: 1, to: c}}, c: {}}}}");
    actor_step(&bob, 10);
    for (int i = 0; i < 500; i++) {
        actor_turn(&bob, 0, NULL, 0);
    }
    CHECK_TEXT(actor_states(&bob), "a");
    CHECK_NEAR(lam_machine_seconds_in(machine(), &bob.turn, "a"), 0.9, 1e-6);
    actor_step(&bob, 1);
    for (int i = 0; i < 500; i++) {
        actor_turn(&bob, 0, NULL, 0);
    }
    actor_turn(&bob, 9, NULL, 0);
    CHECK_TEXT(actor_states(&bob), "b");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "c");
    actor_end(&bob);
}

/* How often `near` is entered in 60 s, as the distance strays up to 0.2 either side of 5. */
static uint32_t entries_under_jitter(const char *definition) {
    uint32_t entries = 0;
    lam_random noise = lam_random_make(7, 0);
    actor_begin(&bob, definition);
    for (uint32_t i = 0; i < 600; i++) {
        bob.facts.x = 5 + lam_random_range(&noise, -0.2f, 0.2f);
        actor_step(&bob, 1);
        entries += *actor_trace(&bob) != '\0';
    }
    actor_end(&bob);
    return entries;
}

#define NEAR_AND_FAR(state, leaving)                                                               \
    "{machine: {states: {far: {transitions: {when: x < 5, to: near}},"                             \
    "near: {enter: {say: in}, " state "transitions: {when: x >= 5, " leaving "to: far}}}}}"

static void a_distance_that_jitters_around_a_threshold_causes_no_flapping(void) {
    CHECK(entries_under_jitter(NEAR_AND_FAR("", "")) > 100);
    CHECK_INT(entries_under_jitter(NEAR_AND_FAR("stay: x < 6, ", "")), 1);
    CHECK_INT(entries_under_jitter(NEAR_AND_FAR("", "for: 2, ")), 1);
    CHECK_INT(entries_under_jitter(NEAR_AND_FAR("dwell: 20, ", "")), 3);
    CHECK_INT(entries_under_jitter(NEAR_AND_FAR("cooldown: 20, ", "")), 3);
}

static void priority_comes_first_then_the_outermost_then_the_order(void) {
    const char *definition =
        "{machine: {transitions: {on: e, to: any}, states: {"
        "outer: {transitions: [{on: f, to: first}, {on: f, to: second}, {on: e, to: first}],"
        "        states: {inner: {transitions: [{on: f, to: second},"
        "                                       {on: g, to: high, priority: 1}]}, high: {}}},"
        "any: {}, first: {}, second: {}}}}";
    const char *const cases[][2] = {
        {"e", "any"}, {"f", "first"}, {"f e", "any"}, {"e f g", "outer high"}};
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        actor_begin(&bob, definition);
        actor_hear(&bob, cases[i][0]);
        CHECK_TEXT(actor_states(&bob), cases[i][1]);
        actor_end(&bob);
    }
}

static void conditions_from_any_state_do_not_fight_or_repeat(void) {
    actor_begin(&bob, "{machine: {states: {idle: {}, flee: {" TRACED(
                          flee) "}, fight: {}, dead: {}},"
                                "transitions: [{when: x, to: flee}, {when: y, to: fight},"
                                "              {on: shot.head, from: flee, to: dead}]}}");
    bob.facts.x = bob.facts.y = 1;
    actor_step(&bob, 6);
    CHECK_TEXT(actor_trace(&bob), "flee(");
    bob.facts.x = 0;
    actor_step(&bob, 1);
    actor_hear(&bob, "shot.head");
    CHECK_TEXT(actor_states(&bob), "fight");
    bob.facts.x = 1;
    actor_step(&bob, 1);
    actor_hear(&bob, "shot.leg");
    CHECK_TEXT(actor_states(&bob), "flee");
    actor_hear(&bob, "shot.head");
    CHECK_TEXT(actor_states(&bob), "dead");
    actor_end(&bob);
}

static void only_an_urgent_transition_breaks_a_dwell(void) {
    actor_begin(&bob, "{machine: {dwell: 1, states: {a: {states: {p: {dwell: 2}}}, b: {}, c: {}},"
                      "transitions: [{on: ask, to: b}, {on: force, to: c, urgent: yes}]}}");
    actor_step(&bob, 19);
    actor_hear(&bob, "ask");
    CHECK_TEXT(actor_states(&bob), "a p");
    actor_hear(&bob, "ask");
    CHECK_TEXT(actor_states(&bob), "b");
    actor_hear(&bob, "force");
    actor_hear(&bob, "ask");
    CHECK_TEXT(actor_states(&bob), "c");
    actor_end(&bob);
}

static void the_end_of_a_task_leads_on_within_the_turn(void) {
    actor_begin(&bob, "{machine: {states: {"
                      "try: {do: {check: x}, transitions: [{on: succeeded, to: won},"
                      "                                    {on: failed, to: rest}]},"
                      "rest: {do: {say: zz}, dwell: 0.5, transitions: {on: ended, to: try}},"
                      "won: {do: {say: hurrah}}}}}");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "zz");
    bob.facts.x = 1;
    actor_step(&bob, 4);
    CHECK_TEXT(actor_trace(&bob), "");
    actor_step(&bob, 2);
    CHECK_TEXT(actor_trace(&bob), "hurrah hurrah");
    actor_end(&bob);
}

static void tasks_that_end_at_once_run_once_a_turn(void) {
    actor_begin(&bob, "{machine: {states: {a: {do: {say: a}, transitions: {on: ended, to: b}},"
                      "                    b: {do: {say: b}, transitions: {on: ended, to: a}}}}}");
    actor_step(&bob, 2);
    CHECK_TEXT(actor_trace(&bob), "a b a b");
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    actor_end(&bob);
}

static void an_end_that_moves_another_region_is_answered_once(void) {
    actor_begin(&bob, "{machine: {regions: {"
                      "left: {states: {job: {states: {over: {end: succeeded}},"
                      "                      transitions: {on: succeeded, to: cheer}}}},"
                      "right: {states: {wait: {}, cheer: {enter: {say: yay}}}}}}}");
    actor_step(&bob, 3);
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    CHECK_TEXT(actor_trace(&bob), "yay");
    actor_end(&bob);
}

static void a_state_with_an_unconditional_transition_only_branches(void) {
    actor_begin(&bob, "{machine: {dwell: 0.1, states: {a: {transitions: {on: go, to: which}},"
                      "which: {transitions: [{on: go, to: a}, {when: x, to: b}, c]},"
                      "b: {transitions: {on: go, to: which}}, c: {}}}}");
    bob.facts.x = 1;
    actor_step(&bob, 1);
    actor_hear(&bob, "go");
    CHECK_TEXT(actor_states(&bob), "b");
    bob.facts.x = 0;
    actor_hear(&bob, "go");
    CHECK_TEXT(actor_states(&bob), "c");
    actor_end(&bob);
}

#define WORK_AND_BREAK(history)                                                                    \
    "{machine: {states: {work: {history: " history ", transitions: {on: bell, to: break}, "        \
    "states: {read: {transitions: {on: next, to: ink}},"                                           \
    "         write: {states: {draft: {}, ink: {}}}}},"                                            \
    "break: {transitions: {on: bell, to: work}}}}}"

static void history_is_none_shallow_or_deep(void) {
    const char *const cases[][2] = {{WORK_AND_BREAK("none"), "work read"},
                                    {WORK_AND_BREAK("shallow"), "work write draft"},
                                    {WORK_AND_BREAK("deep"), "work write ink"}};
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        actor_begin(&bob, cases[i][0]);
        actor_hear(&bob, "next");
        actor_hear(&bob, "bell");
        CHECK_TEXT(actor_states(&bob), "break");
        actor_hear(&bob, "bell");
        CHECK_TEXT(actor_states(&bob), cases[i][1]);
        actor_end(&bob);
    }
}

static void timers_of_an_interrupted_state_stand_still(void) {
    actor_begin(&bob,
                "{machine: {transitions: {on: hit, to: flinch, interrupt: true}, states: {"
                "cook: {" TRACED(
                    cook) ", transitions: {when: true, for: 2, to: eat},"
                          "  states: {stir: {do: {act: stir}, transitions: {after: 1, to: taste}},"
                          "           taste: {}}},"
                          "flinch: {" TRACED(flinch) ", transitions: {after: 5, resume: true}},"
                                                     "eat: {}}}}");
    actor_step(&bob, 4);
    actor_hear(&bob, "hit");
    CHECK_TEXT(actor_trace(&bob), "cook( +stir -stir flinch(");
    CHECK(!lam_machine_is_in(machine(), &bob.turn, "stir"));
    CHECK_CONTAINS(actor_describe(&bob), "flinch for 0.0 s; cook waits");
    actor_step(&bob, 50);
    CHECK_TEXT(actor_trace(&bob), ")flinch +stir");
    CHECK_NEAR(lam_machine_seconds_in(machine(), &bob.turn, "stir"), 0.4, 1e-6);
    actor_step(&bob, 5);
    CHECK_TEXT(actor_states(&bob), "cook stir");
    actor_step(&bob, 10);
    CHECK_TEXT(actor_states(&bob), "cook taste");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "eat");
    actor_end(&bob);
}

static void a_condition_does_not_cut_short_an_interruption_of_its_own_state(void) {
    actor_begin(&bob, "{machine: {states: {idle: {}, flee: {" TRACED(
                          flee) "}, fight: {},"
                                "trip: {transitions: {after: 1, resume: true}}}, transitions: ["
                                "{on: root, to: trip, interrupt: true}, {when: x, to: flee},"
                                "{when: y, to: fight}]}}");
    bob.facts.x = bob.facts.y = 1;
    actor_step(&bob, 1);
    actor_hear(&bob, "root");
    actor_step(&bob, 9);
    CHECK_TEXT(actor_states(&bob), "trip");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "flee");
    CHECK_TEXT(actor_trace(&bob), "flee(");
    actor_end(&bob);
}

static void regions_run_side_by_side_and_end_together(void) {
    actor_begin(&bob, "{machine: {regions: {"
                      "legs: {publish: mode, states: {walk: {transitions: {on: halt, to: still}},"
                      "                               still: {end: succeeded}}},"
                      "arms: {states: {swing: {transitions: {on: halt, to: fold}},"
                      "                fold: {do: {wait: 0.5}, end: succeeded}}}}}}");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "walk swing");
    CHECK_INT(bob.facts.mode.id, lam_name_of("walk").id);
    actor_hear(&bob, "halt");
    actor_step(&bob, 4);
    CHECK_TEXT(actor_states(&bob), "still fold");
    CHECK_INT(bob.facts.mode.id, lam_name_of("still").id);
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    actor_step(&bob, 1);
    CHECK_INT(bob.result, LAM_RESULT_SUCCEEDED);
    CHECK_INT(bob.facts.mode.id, 0);
    actor_end(&bob);
}

static void a_final_state_ends_the_state_around_it(void) {
    actor_begin(&bob, "{machine: {states: {"
                      "job: {transitions: [{on: succeeded, to: paid}, {on: failed, to: fired}],"
                      "      states: {try: {transitions: {on: slip, to: botched}},"
                      "               botched: {end: failed}}},"
                      "paid: {}, fired: {" TRACED(fired) ", end: failed}}}}");
    actor_hear(&bob, "slip");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK(!bob.turn.failed);
    CHECK_TEXT(actor_trace(&bob), "fired( )fired");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "job try");
    actor_end(&bob);
}

static void picks_follow_their_weights(void) {
    actor_begin(&bob, "{machine: {states: {a: {}, b: {}, c: {}, d: {cooldown: 9999}},"
                      "transitions: {on: roll, pick: {a: 1, b: 3 * x, c: 0, d: 50}}}}");
    bob.facts.x = 1;
    uint32_t counts[4] = {0};
    for (uint32_t i = 0; i < 8000; i++) {
        actor_hear(&bob, "roll");
        counts[(actor_states(&bob)[0] - 'a') % 4]++;
    }
    CHECK_NEAR(counts[0], 2000, 150);
    CHECK_NEAR(counts[1], 6000, 150);
    CHECK_INT(counts[2], 0);
    CHECK_INT(counts[3], 1);
    actor_end(&bob);
}

static void a_spread_lengthens_a_timer_evenly(void) {
    actor_begin(&bob, "{machine: {states: {a: {enter: {say: in},"
                      "transitions: {after: 1, spread: 2, pick: [a]}}}}}");
    uint32_t entries = 0;
    uint32_t longest = 0;
    uint32_t shortest = UINT32_MAX;
    actor_step(&bob, 1);
    actor_trace(&bob);
    for (uint32_t last = bob.turn.tick; bob.turn.tick < 20000;) {
        actor_step(&bob, 1);
        if (*actor_trace(&bob)) {
            const uint32_t stay = bob.turn.tick - last;
            longest = stay > longest ? stay : longest;
            shortest = stay < shortest ? stay : shortest;
            last = bob.turn.tick;
            entries++;
        }
    }
    CHECK_INT(shortest, 10);
    CHECK_INT(longest, 30);
    CHECK_NEAR(entries, 1000, 40);
    actor_end(&bob);
}

static void the_log_keeps_the_newest_changes(void) {
    actor_begin(&bob, "{machine: {log: 2, states: {a: {transitions: {on: go, when: x < 1, to: b}},"
                      "b: {do: [{wait: 0.2}, {goto: a}]}}}}");
    lam_state_change change;
    actor_step(&bob, 1);
    REQUIRE(lam_machine_log(machine(), &bob.turn, 0, &change));
    CHECK_TEXT(change.reason, "start");
    CHECK(!lam_machine_log(machine(), &bob.turn, 1, &change));
    actor_hear(&bob, "go");
    actor_step(&bob, 2);
    REQUIRE(lam_machine_log(machine(), &bob.turn, 1, &change));
    CHECK_INT(change.tick, 2);
    CHECK_TEXT(change.from, "a");
    CHECK_TEXT(change.to, "b");
    CHECK_TEXT(change.reason, "on go when x < 1");
    CHECK(!lam_machine_log(machine(), &bob.turn, 2, &change));
    CHECK_TEXT(actor_describe(&bob), "machine: a for 0.0 s; left b (goto)\n");
    actor_end(&bob);
}

static void code_changes_state_between_turns(void) {
    actor_begin(&bob, "{machine: {stack: 1, states: {a: {" TRACED(
                          a) "},"
                             "b: {" TRACED(b) ", manual: yes}, c: {" TRACED(c) ", manual: yes}}}}");
    CHECK_TEXT(bob.faults, "");
    CHECK(!lam_machine_change(machine(), &bob.turn, &(lam_goto_def){"nowhere"}));
    CHECK(lam_machine_change(machine(), &bob.turn, &(lam_goto_def){"b"}));
    actor_step(&bob, 1);
    CHECK(lam_machine_change(machine(), &bob.turn, &(lam_goto_def){"c", .interrupt = true}));
    actor_step(&bob, 1);
    CHECK(lam_machine_change(machine(), &bob.turn, &(lam_goto_def){.resume = true}));
    actor_step(&bob, 2);
    CHECK_TEXT(actor_trace(&bob), "b( c( )c");
    CHECK(lam_machine_is_in(machine(), &bob.turn, "b"));
    CHECK(!lam_machine_is_in(lam_machine_find(bob.decider, "nowhere"), &bob.turn, "b"));
    actor_end(&bob);
}

static lam_result give_up(lam_turn *turn, const void *settings) {
    const bool known =
        lam_machine_change(lam_machine_around(turn, settings), turn, &(lam_goto_def){settings});
    return known ? LAM_RESULT_RUNNING : LAM_RESULT_FAILED;
}

static void a_function_within_an_inner_machine_changes_the_outer_one(void) {
    const lam_state_def inner_states[] = {{"try", .enter = {.call = give_up, .settings = "home"}}};
    const lam_machine_def inner = {inner_states, 1};
    const lam_state_def states[] = {{"out", lam_machine_use(&inner)}, {"home", .manual = true}};
    const lam_machine_def outer = {states, 2};
    bob = (actor){0};
    actor_adopt(&bob, lam_decider_create(&(lam_decider_def){lam_machine_use(&outer)}, NULL));
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "home");
    CHECK(lam_machine_find(bob.decider, "try") != machine());
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_preempted_action_halts_before_its_successor_starts),
        TEST(a_state_may_change_state_from_its_own_enter),
        TEST(an_endless_bounce_is_reported),
        TEST(the_second_of_two_events_from_a_left_state_does_not_bounce_the_new_one),
        TEST(timers_follow_game_time_when_paused),
        TEST(a_distance_that_jitters_around_a_threshold_causes_no_flapping),
        TEST(priority_comes_first_then_the_outermost_then_the_order),
        TEST(conditions_from_any_state_do_not_fight_or_repeat),
        TEST(only_an_urgent_transition_breaks_a_dwell),
        TEST(the_end_of_a_task_leads_on_within_the_turn),
        TEST(tasks_that_end_at_once_run_once_a_turn),
        TEST(an_end_that_moves_another_region_is_answered_once),
        TEST(a_state_with_an_unconditional_transition_only_branches),
        TEST(history_is_none_shallow_or_deep),
        TEST(timers_of_an_interrupted_state_stand_still),
        TEST(a_condition_does_not_cut_short_an_interruption_of_its_own_state),
        TEST(regions_run_side_by_side_and_end_together),
        TEST(a_final_state_ends_the_state_around_it),
        TEST(picks_follow_their_weights),
        TEST(a_spread_lengthens_a_timer_evenly),
        TEST(the_log_keeps_the_newest_changes),
        TEST(code_changes_state_between_turns),
        TEST(a_function_within_an_inner_machine_changes_the_outer_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
