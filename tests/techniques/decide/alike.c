/* A key that several techniques have means the same in each. */
#include "actor.h"

#include <stdio.h>
#include <string.h>

static actor bob;

/* In each of these, `a` is preferred to `b` while x < 5. "%s" stands beside that condition. */
static const char *const guarded[] = {
    "{tree: {reactive_selector: [{when: x < 5, %sact: a}, {act: b}]}}",
    "{utility: {options: {a: {when: x < 5, %sdo: {act: a}}, b: {weight: 0.5, do: {act: b}}}}}",
    "{decision_tree: {default: {act: b}, branches: [{when: x < 5, %sdo: {act: a}}]}}",
    ("{personality: {actions: {a: {act: a}, b: {act: b}}, "
     "situations: {near: {when: x < 5, %sweights: a}, far: b}}}"),
    ("{planner: {state: [y, z], goals: {near: {when: x < 5, %swants: y}, far: z}, "
     "actions: {a: {gives: y, do: {act: a}}, b: {gives: z, do: {act: b}}}}}"),
};

static const char *filled(const char *pattern, const char *keys) {
    static char text[512];
    const char *mark = strstr(pattern, "%s");
    REQUIRE(mark);
    snprintf(text, sizeof text, "%.*s%s%s", (int)(mark - pattern), pattern, keys, mark + 2);
    return text;
}

static void begin(const char *pattern, const char *keys) {
    actor_begin(&bob, filled(pattern, keys));
}

static const char *at(float x, uint32_t turns) {
    bob.facts.x = x;
    actor_step(&bob, turns);
    return actor_trace(&bob);
}

static uint32_t changes_under_jitter(void) {
    uint32_t changes = 0;
    for (uint32_t i = 0; i < 100; i++) {
        changes += *at(i % 2 ? 4.9f : 5.1f, 1) != '\0';
    }
    return changes;
}

static void a_looser_while_stops_a_jittering_distance_from_causing_flapping(void) {
    for (size_t i = 0; i < LAM_COUNT(guarded); i++) {
        begin(guarded[i], "");
        CHECK_INT(changes_under_jitter(), 100);
        actor_end(&bob);
        begin(guarded[i], "while: x < 7, ");
        CHECK_INT(changes_under_jitter(), 2);
        CHECK_TEXT(at(8, 1), "-a +b");
        CHECK_TEXT(at(6, 3), "");
        actor_end(&bob);
    }
}

static void while_is_asked_in_place_of_when(void) {
    for (size_t i = 0; i < LAM_COUNT(guarded); i++) {
        begin(guarded[i], "while: x > 2, ");
        CHECK_TEXT(at(4, 1), "+a");
        CHECK_TEXT(at(9, 3), "");
        CHECK_CONTAINS(at(1, 1), "-a");
        actor_end(&bob);
    }
}

static void dwell_holds_a_rival_off_for_its_game_time_and_a_pause_does_not_count(void) {
    static const char *const dwelling[] = {
        ("{machine: {%sstates: {b: {do: {act: b}, transitions: {when: x < 5, to: a}}, "
         "a: {do: {act: a}}}}}"),
        "{utility: {%soptions: {a: {when: x < 5, do: {act: a}}, b: {weight: 0.5, do: {act: b}}}}}",
        "{decision_tree: {%sdefault: {act: b}, branches: [{when: x < 5, do: {act: a}}]}}",
        ("{personality: {%sactions: {a: {act: a}, b: {act: b}}, "
         "situations: {near: {when: x < 5, weights: a}, far: b}}}"),
        ("{planner: {state: [y, z], goals: {near: {when: x < 5, wants: y}, far: {%swants: z}}, "
         "actions: {a: {gives: y, do: {act: a}}, b: {gives: z, do: {act: b}}}}}"),
        ("{network: {%stasks: {live: [{when: x < 5, steps: a}, {steps: b}]}, "
         "actions: {a: {do: {act: a}}, b: {do: {act: b}}}}}"),
    };
    for (size_t i = 0; i < LAM_COUNT(dwelling); i++) {
        begin(dwelling[i], "dwell: 1, ");
        CHECK_TEXT(at(9, 1), "+b");
        CHECK_TEXT(at(1, 9), "");
        for (uint32_t paused = 0; paused < 50; paused++) {
            actor_turn(&bob, 0, NULL, 0);
        }
        CHECK_TEXT(actor_trace(&bob), "");
        CHECK_TEXT(at(1, 1), "-b +a");
        actor_end(&bob);
    }
}

static void cooldown_keeps_a_choice_out_for_its_game_time(void) {
    static const char *const cooling[] = {
        ("{machine: {states: {a: {%sdo: {act: a}, transitions: {when: x > 5, to: b}}, "
         "b: {do: {act: b}, transitions: {when: x < 5, to: a}}}}}"),
        "{tree: {reactive_selector: [{when: x < 5, %sact: a}, {act: b}]}}",
        "{utility: {options: {a: {when: x < 5, %sdo: {act: a}}, b: {weight: 0.5, do: {act: b}}}}}",
    };
    for (size_t i = 0; i < LAM_COUNT(cooling); i++) {
        begin(cooling[i], "cooldown: 1, ");
        CHECK_TEXT(at(1, 4), "+a");
        CHECK_TEXT(at(9, 1), "-a +b");
        CHECK_TEXT(at(1, 9), "");
        CHECK_TEXT(at(1, 1), "-b +a");
        actor_end(&bob);
    }
}

static void a_wait_reads_its_time_alike_wherever_it_stands(void) {
    static const char *const waiting[] = {
        "[{wait: %s}, {act: a}]",
        "{tree: [{wait: %s}, {act: a}]}",
        "{script: [{wait: %s}, {act: a}]}",
    };
    for (size_t i = 0; i < LAM_COUNT(waiting); i++) {
        begin(waiting[i], "x / 2");
        CHECK_TEXT(at(2, 10), "");
        CHECK_TEXT(at(2, 1), "+a");
        actor_end(&bob);
        begin(waiting[i], "forever");
        actor_step(&bob, 1);
        actor_turn(&bob, 2000000000, NULL, 0);
        CHECK_TEXT(actor_trace(&bob), "");
        CHECK_INT(bob.result, LAM_RESULT_RUNNING);
        actor_end(&bob);
        check_refused(filled(waiting[i], "1 / 0"), "must be from 0 to 1000000");
        check_refused(filled(waiting[i], "1e12"), "must be from 0 to 1000000");
    }
    check_refused("{wait: 1, spread: forever}", "cannot be 'forever'");
    check_refused("{machine: {states: {a: {transitions: {after: 1e12, to: a}}}}}",
                  "must be from 0");
}

static void a_constant_that_would_fail_the_turn_is_refused(void) {
    check_refused("{set: {x: 1 / 0}}", "must be a finite number");
    check_refused("{rules: {a: {set: {x: 0 / 0}}}}", "must be a finite number");
}

static void and_or_and_not_may_be_in_any_case(void) {
    actor_begin(&bob, "[{check: x AND NOT y Or z}, {say: held}]");
    CHECK_TEXT(at(0, 1), "");
    CHECK_TEXT(at(1, 1), "held");
    actor_end(&bob);
    actor_begin(&bob, "{planner: {state: [x, y, z], goals: {all: z}, "
                      "actions: {a: {needs: x AND NOT y, gives: z, do: {act: a}}}}}");
    CHECK_TEXT(at(1, 1), "+a");
    bob.facts.y = 1;
    CHECK_TEXT(at(1, 1), "-a");
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_looser_while_stops_a_jittering_distance_from_causing_flapping),
        TEST(while_is_asked_in_place_of_when),
        TEST(dwell_holds_a_rival_off_for_its_game_time_and_a_pause_does_not_count),
        TEST(cooldown_keeps_a_choice_out_for_its_game_time),
        TEST(a_wait_reads_its_time_alike_wherever_it_stands),
        TEST(a_constant_that_would_fail_the_turn_is_refused),
        TEST(and_or_and_not_may_be_in_any_case),
    };
    return test_run(cases, LAM_COUNT(cases));
}
