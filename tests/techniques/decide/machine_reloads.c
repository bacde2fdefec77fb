/* How a running state machine takes an edit. */
#include "actor.h"

#include <lamina/techniques/decide/machine.h>

#include <string.h>

/* Says "x(" as it is entered and ")x" as it exits. */
#define TRACED(name) "enter: {say: " #name "(}, exit: {say: )" #name "}"

static actor bob;

/* ---- Reloading ---- */

static void a_reload_keeps_a_state_that_moved_with_its_timer(void) {
    actor_begin(&bob, "{machine: {states: {a: {transitions: {on: go, to: b}},"
                      "b: {" TRACED(b) ", do: {act: b}, transitions: {after: 9, to: a}}}}}");
    actor_hear(&bob, "go");
    actor_step(&bob, 5);
    actor_reload(&bob, "{machine: {log: 4, publish: mode, start: new, states: {"
                       "b: {" TRACED(b) ", do: {act: b}, transitions: {after: 1, to: a}},"
                                        "new: {transitions: {on: go, to: b}}, a: {}}}}");
    actor_step(&bob, 4);
    CHECK_TEXT(actor_trace(&bob), "b( +b");
    CHECK_INT(bob.facts.mode.id, lam_name_of("b").id);
    actor_step(&bob, 1);
    CHECK_TEXT(actor_states(&bob), "a");
    CHECK_TEXT(actor_trace(&bob), "-b )b");
    actor_end(&bob);
}

static void a_removed_state_exits_and_the_agent_starts_afresh(void) {
    actor_begin(&bob, "{machine: {start: b, states: {b: {" TRACED(b) ", do: {act: b},"
                                                                     "states: {p: {" TRACED(
                                                                         p) ", do: {act: p}}}}}}}");
    actor_step(&bob, 5);
    actor_trace(&bob);
    actor_reload(&bob, "{machine: {states: {a: {" TRACED(a) "}}}}");
    actor_step(&bob, 1);
    CHECK_TEXT(actor_trace(&bob), "-p )p -b )b a(");
    actor_end(&bob);
}

static void a_reload_mends_the_stack(void) {
    const char *whole = "{machine: {transitions: {on: hit, to: b, interrupt: yes}, states: {"
                        "z: {transitions: a}, a: {" TRACED(
                            a) "},"
                               "b: {" TRACED(b) ", transitions: {on: back, resume: yes}}}}}";
    const char *const cases[][3] = {
        {"{machine: {stack: 2, states: {z: {}, a: {" TRACED(a) "}}}}", ")b", "a"},
        {"{machine: {stack: 2, states: {z: {},"
         "b: {" TRACED(b) ", transitions: {on: back, resume: yes}}}}}",
         ")a )b", "z"},
        {"{machine: {states: {z: {}, a: {" TRACED(a) "},"
                                                     "b: {" TRACED(
                                                         b) ", transitions: {on: back, to: z}}}}}",
         ")a )b", "z"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        actor_begin(&bob, whole);
        actor_step(&bob, 1);
        actor_hear(&bob, "hit");
        actor_trace(&bob);
        actor_reload(&bob, cases[i][0]);
        actor_hear(&bob, "back");
        CHECK_TEXT(actor_trace(&bob), cases[i][1]);
        CHECK_TEXT(actor_states(&bob), cases[i][2]);
        actor_end(&bob);
    }
}

static void a_state_that_is_removed_and_put_back_between_turns_is_entered_afresh(void) {
    const char *whole = "{machine: {states: {a: {" TRACED(
        a) ", transitions: {on: hit, to: b, interrupt: true}}, "
           "b: {" TRACED(b) ", transitions: {on: back, resume: true, to: a}}}}}";
    const char *only_b = "{machine: {stack: 4, states: {b: {" TRACED(b) "}}}}";
    actor_begin(&bob, whole);
    CHECK_TURNS(&bob, 1, "a(");
    actor_reload(&bob, only_b);
    actor_reload(&bob, whole);
    CHECK_TURNS(&bob, 1, ")a a(");
    actor_hear(&bob, "hit");
    actor_reload(&bob, only_b);
    actor_reload(&bob, whole);
    actor_hear(&bob, "back");
    CHECK_TEXT(actor_trace(&bob), "b( )a )b a(");
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_reload_keeps_a_state_that_moved_with_its_timer),
        TEST(a_removed_state_exits_and_the_agent_starts_afresh),
        TEST(a_reload_mends_the_stack),
        TEST(a_state_that_is_removed_and_put_back_between_turns_is_entered_afresh),
    };
    return test_run(cases, LAM_COUNT(cases));
}
