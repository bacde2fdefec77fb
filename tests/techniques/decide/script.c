/* How pattern scripts run, and what they keep when they are edited. */
#include "actor.h"

#include <stdio.h>
#include <string.h>

#define SCRIPT(step) "{script: " step "}"

static actor bob;

/* What it does in turns `interval` ticks apart from tick 0, as "0 +a, 3 -a end". */
static const char *timeline(const char *definition, uint32_t interval, uint32_t last_tick) {
    static char text[512];
    size_t used = 0;
    text[0] = '\0';
    actor_begin(&bob, definition);
    for (uint32_t tick = 0; tick <= last_tick && bob.result == LAM_RESULT_RUNNING;
         tick += interval) {
        bob.facts.x = (float)tick;
        actor_turn(&bob, tick > 0 ? interval : 0, NULL, 0);
        const char *trace = actor_trace(&bob);
        const char *const endings[] = {"", " end", " failed"};
        if ((*trace || bob.result != LAM_RESULT_RUNNING) && used < sizeof text) {
            used +=
                (size_t)snprintf(text + used, sizeof text - used, "%s%u%s%s%s", used ? ", " : "",
                                 tick, *trace ? " " : "", trace, endings[bob.result]);
        }
    }
    actor_end(&bob);
    return text;
}

/* `x` is the tick. */
#define CHECK_TIMELINE(step, expected) CHECK_TEXT(timeline(SCRIPT(step), 1, 12), expected)

static void each_step_begins_in_the_turn_that_ends_the_last(void) {
    CHECK_TIMELINE("[{act: a, for: 0.2}, {say: b}, {wait: 0.3}, {act: c, until: x >= 7}]",
                   "0 +a, 2 -a b, 5 +c, 7 -c end");
    CHECK_TIMELINE("{say: shot, for: 0.2, repeat: 3}", "0 shot, 2 shot, 4 shot, 6 end");
    CHECK_TIMELINE("[{say: a}, {wait: forever}]", "0 a");
}

static void a_failure_ends_the_script_unless_the_step_is_timed(void) {
    CHECK_TIMELINE("[{wait: 0.1}, {check: false}, {say: a}]", "1 failed");
    CHECK_TIMELINE("[{check: false, for: 0.2}, {check: false, until: x > 3}, {say: a}]", "4 a end");
}

static void a_list_is_cut_off_like_a_task(void) {
    CHECK_TIMELINE("[{for: 0.3, steps: [{act: a, for: 0.2}, {act: b}]}, {say: c}]",
                   "0 +a, 2 -a +b, 3 -b c end");
    CHECK_TIMELINE("[{until: true, act: a}, {say: b}]", "0 b end");
}

static void until_ends_a_wait_or_a_loop_at_whichever_comes_first(void) {
    CHECK_TIMELINE("{wait: 0.3, until: x >= 9}", "3 end");
    CHECK_TIMELINE("{wait: 0.9, until: x >= 3}", "3 end");
    CHECK_TIMELINE("{act: a, for: 0.2, repeat: 2, until: x >= 9}", "0 +a, 2 -a +a, 4 -a end");
    CHECK_TIMELINE("{act: a, for: 0.2, repeat: 9, until: x >= 3}", "0 +a, 2 -a +a, 3 -a end");
    CHECK_TIMELINE("{check: false, repeat: 2, until: x >= 5}", "5 end");
}

static void conditions_choose_steps_and_bound_loops(void) {
    CHECK_TIMELINE("{repeat: 3, steps: [{if: x < 1, say: a, else: {if: x < 2, say: b, else: "
                   "{say: c}}}, {if: false, say: d}, {wait: 0.1}]}",
                   "0 a, 1 b, 2 c, 3 end");
    CHECK_TIMELINE("{while: x < 3, say: a, for: 0.2}", "0 a, 2 a, 4 end");
    CHECK_TIMELINE("{while: x < 9, repeat: 1, say: a, for: 0.2}", "0 a, 2 end");
    CHECK_TIMELINE("[{repeat: 0, say: a}, {repeat: 2, say: b}]", "0 b b end");
}

static void the_beat_does_not_drift_and_no_shot_is_lost(void) {
    CHECK_TEXT(timeline(SCRIPT("{say: a, for: 0.24, repeat: forever}"), 1, 12),
               "0 a, 2 a, 5 a, 7 a, 10 a, 12 a");
    CHECK_TEXT(timeline(SCRIPT("{say: a, for: 0.24, repeat: forever}"), 6, 12),
               "0 a, 6 a a, 12 a a a");
}

static void timers_follow_game_time_when_paused(void) {
    actor_begin(&bob, SCRIPT("{repeat: forever, steps: [{act: a, for: 0.2}, {wait: 0.1}]}"));
    const char *const by_tick[] = {"+a", "", "-a", "+a"};
    for (size_t i = 0; i < LAM_COUNT(by_tick); i++) {
        for (int turn = 0; turn < 100; turn++) {
            actor_turn(&bob, turn == 0, NULL, 0);
        }
        CHECK_TEXT(actor_trace(&bob), by_tick[i]);
    }
    actor_end(&bob);
}

static void no_loop_hangs_a_turn(void) {
    CHECK_TEXT(timeline(SCRIPT("{repeat: forever, say: a}"), 1, 2), "0 a, 1 a, 2 a");
    CHECK_TEXT(timeline(SCRIPT("{repeat: forever, say: a, for: 0}"), 1, 2), "0 a, 1 a, 2 a");
    actor_begin(&bob, SCRIPT("{repeat: 3000, set: {x: x + 1}}"));
    actor_step(&bob, 1);
    CHECK_NEAR(bob.facts.x, 1024, 0);
    actor_step(&bob, 2);
    CHECK_NEAR(bob.facts.x, 3000, 0);
    CHECK_INT(bob.result, LAM_RESULT_SUCCEEDED);
    actor_end(&bob);
#define CUT(step) "{repeat: 1000, for: 0, steps: [" step "]}"
    actor_begin(&bob, SCRIPT(CUT(CUT(CUT(CUT("{set: {x: x + 1}}"))))));
    actor_step(&bob, 1);
    CHECK_BETWEEN(bob.facts.x, 1, 1024);
    actor_end(&bob);
}

static void branches_follow_their_weights_and_conditions(void) {
    actor_begin(&bob, SCRIPT("{random: [{say: a, weight: 3}, {say: b}, {say: c, if: y},"
                             "{say: d, weight: y}]}"));
    uint32_t counts[4] = {0};
    for (int i = 0; i < 4000; i++) {
        actor_step(&bob, 1);
        REQUIRE(strlen(bob.trace) == 1);
        counts[actor_trace(&bob)[0] - 'a']++;
    }
    CHECK_BETWEEN(counts[0], 2900, 3100);
    CHECK_INT(counts[0] + counts[1], 4000);
    actor_end(&bob);
    CHECK_TIMELINE("[{random: [{if: false, say: a}]}, {say: b}]", "0 b end");
}

static void a_spread_lengthens_each_round_evenly(void) {
    actor_begin(&bob, SCRIPT("{repeat: forever, steps: [{say: a}, {wait: 1, spread: 2}]}"));
    uint32_t lengths[40] = {0};
    uint32_t rounds = 0;
    actor_turn(&bob, 0, NULL, 0);
    for (; bob.turn.tick < 40000; rounds++) {
        uint32_t length = 0;
        for (actor_trace(&bob); !bob.trace[0] && length + 1 < LAM_COUNT(lengths); length++) {
            actor_step(&bob, 1);
        }
        lengths[length]++;
    }
    CHECK_BETWEEN(rounds, 1960, 2040);
    for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
        CHECK_BETWEEN(lengths[i], i > 10 && i < 30 ? 65 : 0, i >= 10 && i <= 30 ? 135 : 0);
    }
    actor_end(&bob);
}

static void a_halted_script_stops_its_task_and_starts_afresh(void) {
    actor_begin(&bob, SCRIPT("{name: dance, repeat: 3, steps: [{say: a}, {act: b, for: 0.5}]}"));
    CHECK_TURNS(&bob, 8, "a +b -b a +b");
    CHECK_CONTAINS(actor_describe(&bob), "script: dance (round 2) > b for 0.20 s\n");
    CHECK_TEXT(bob.choices, "began dance");
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_TURNS(&bob, 1, "-b a +b");
    CHECK_CONTAINS(actor_describe(&bob), "(round 1)");
    actor_end(&bob);
}

/* ---- Edits ---- */

static void a_step_runs_on_among_new_ones_under_its_new_time(void) {
    actor_begin(&bob, SCRIPT("[{say: a}, {act: b, for: 9}, {say: c}]"));
    CHECK_TURNS(&bob, 3, "a +b");
    actor_reload(&bob, SCRIPT("[{say: c}, {say: a}, {act: b, for: 0.5}, {act: d}]"));
    CHECK_TURNS(&bob, 2, "");
    CHECK_TURNS(&bob, 1, "-b +d");
    actor_end(&bob);
}

static void a_step_that_is_made_shorter_causes_no_burst(void) {
    actor_begin(&bob, SCRIPT("{repeat: forever, say: a, for: 9}"));
    CHECK_TURNS(&bob, 50, "a");
    actor_reload(&bob, SCRIPT("{repeat: forever, say: a, for: 0.2}"));
    CHECK_TURNS(&bob, 2, "a");
    CHECK_TURNS(&bob, 1, "a");
    actor_end(&bob);
}

static void a_removed_step_is_halted_and_its_list_begins_again(void) {
    actor_begin(&bob, SCRIPT("[{say: once}, {name: part, steps: [{say: a}, {act: b}]}]"));
    CHECK_TURNS(&bob, 2, "once a +b");
    actor_reload(&bob, SCRIPT("[{say: once}, {name: part, steps: [{say: a}, {act: c}]}]"));
    CHECK_TURNS(&bob, 2, "-b a +c");
    actor_reload(&bob, SCRIPT("[{say: once}, {act: d}]"));
    CHECK_TURNS(&bob, 2, "-c once +d");
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_step_begins_in_the_turn_that_ends_the_last),
        TEST(a_failure_ends_the_script_unless_the_step_is_timed),
        TEST(a_list_is_cut_off_like_a_task),
        TEST(until_ends_a_wait_or_a_loop_at_whichever_comes_first),
        TEST(conditions_choose_steps_and_bound_loops),
        TEST(the_beat_does_not_drift_and_no_shot_is_lost),
        TEST(timers_follow_game_time_when_paused),
        TEST(no_loop_hangs_a_turn),
        TEST(branches_follow_their_weights_and_conditions),
        TEST(a_spread_lengthens_each_round_evenly),
        TEST(a_halted_script_stops_its_task_and_starts_afresh),
        TEST(a_step_runs_on_among_new_ones_under_its_new_time),
        TEST(a_step_that_is_made_shorter_causes_no_burst),
        TEST(a_removed_step_is_halted_and_its_list_begins_again),
    };
    return test_run(cases, LAM_COUNT(cases));
}
