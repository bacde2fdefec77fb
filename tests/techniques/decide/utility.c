#include "actor.h"

#include <lamina/techniques/decide/utility.h>

#include <stdio.h>
#include <string.h>

#define PAIR(settings)                                                                             \
    "{utility: {" settings "options: {a: {do: {act: a}, consider: x}, "                            \
    "b: {do: {act: b}, consider: y}}}}"
#define ONE(settings) "{utility: {options: {a: {" settings "}}}}"

static const char *const grazer =
    "{utility: {publish: mode, delay: 0.2, dwell: 0.3, options: {"
    "eat: {do: [{say: eat}, {wait: 0.2}], cooldown: 1, consider: {x: power, y: {points: [[0, 1], "
    "[1, 0]]}}}, flee: {do: {act: flee}, rank: 1, when: x > 0.9}, rest: 0.1}}}";

static actor bob;

static const char *after(float x, float y, uint32_t turns) {
    bob.facts.x = x;
    bob.facts.y = y;
    actor_step(&bob, turns);
    return actor_trace(&bob);
}

static void each_way_of_combining_matches_its_formula(void) {
    const char *const ways[] = {"product", "geometric", "average", "sum", "least", "most"};
    for (size_t way = 0; way < LAM_COUNT(ways); way++) {
        char definition[256];
        snprintf(definition, sizeof definition,
                 "{utility: {combine: %s, options: {a: {weight: 1 + z, consider: [x, {input: y, "
                 "importance: 3}]}, b: 0.5}}}",
                 ways[way]);
        actor_begin(&bob, definition);
        for (uint32_t i = 0; i < 200; i++) {
            bob.facts.x = i % 10 == 0 ? 0 : lam_random_unit(&bob.random);
            bob.facts.y = lam_random_unit(&bob.random);
            bob.facts.z = lam_random_range(&bob.random, -2, 2);
            const double x = (double)bob.facts.x;
            const double y = (double)bob.facts.y;
            const double expected[] = {x * y * y * y,   pow(x * y * y * y, 0.25),
                                       (x + 3 * y) / 4, x + 3 * y,
                                       fmin(x, y),      fmax(x, y)};
            CHECK_NEAR(lam_utility_score(bob.decider, &bob.turn, "a"),
                       expected[way] * fmax(0, 1 + (double)bob.facts.z), 1e-5);
        }
        CHECK_NEAR(lam_utility_score(bob.decider, &bob.turn, "b"), 0.5, 0);
        CHECK(isnan(lam_utility_score(bob.decider, &bob.turn, "c")));
        actor_end(&bob);
    }
}

static void a_clear_winner_takes_over_after_the_loser_halts(void) {
    actor_begin(&bob, PAIR("publish: mode, "));
    CHECK_TEXT(after(0.5f, 0.5f, 1), "+a");
    CHECK_TEXT(after(0.5f, 0.54f, 9), "");
    CHECK_TEXT(after(0.5f, 0.56f, 3), "-a +b");
    CHECK_INT(bob.halted_by, LAM_RESULT_PREEMPTED);
    CHECK_INT(bob.facts.mode.id, lam_name_of("b").id);
    CHECK_TEXT(actor_describe(&bob), "utility: b for 0.2 s; a 0.50, b 0.56\n  act\n");
    CHECK_TEXT(after(0, 0, 1), "-b");
    CHECK_INT(bob.halted_by, LAM_RESULT_ABANDONED);
    CHECK_INT(bob.facts.mode.id, 0);
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    CHECK_TEXT(bob.choices, "chose a chose b");
    actor_end(&bob);
}

static uint32_t changes_under_jitter(const char *definition, float level, uint64_t seed) {
    actor_begin(&bob, definition);
    lam_random random = lam_random_make(seed, 0);
    uint32_t changes = 0;
    for (uint32_t i = 0; i < 300; i++) {
        const float x = level + lam_random_range(&random, -0.02f, 0.02f);
        changes += *after(x, level + lam_random_range(&random, -0.02f, 0.02f), 1) != '\0';
    }
    actor_end(&bob);
    return changes;
}

static void jitter_causes_no_flapping_at_any_level(void) {
    for (uint32_t level = 0; level <= 200; level++) {
        CHECK_BETWEEN(changes_under_jitter(PAIR(""), (float)level / 200, level), 0, 1);
    }
    CHECK(changes_under_jitter(PAIR("margin: 0, "), 0.5f, 1) > 100);
}

static void delay_dwell_and_bonus_each_hold_a_rival_off(void) {
    actor_begin(&bob, PAIR("delay: 0.3, "));
    CHECK_TEXT(after(0.5f, 0, 1), "+a");
    CHECK_TEXT(after(0.5f, 1, 3), "");
    CHECK_TEXT(after(0.5f, 0, 1), "");
    CHECK_TEXT(after(0.5f, 1, 3), "");
    CHECK_TEXT(after(0.5f, 1, 1), "-a +b");
    actor_reload(&bob, PAIR("dwell: 1, "));
    CHECK_TEXT(after(1, 0.1f, 9), "");
    CHECK_TEXT(after(1, 0.1f, 1), "-b +a");
    CHECK_TEXT(after(0, 0.4f, 1), "-a +b");
    actor_reload(&bob, PAIR("bonus: 1, "));
    CHECK_TEXT(after(0.84f, 0.4f, 5), "");
    CHECK_TEXT(after(0.86f, 0.4f, 1), "-b +a");
    actor_end(&bob);
}

static void a_failed_option_lets_the_next_best_run(void) {
    actor_begin(&bob, "{utility: {options: {a: {do: [{say: try}, {check: x}]}, "
                      "b: {weight: 0.01, do: {act: b}}}}}");
    CHECK_TEXT(after(0, 0, 10), "try +b");
    CHECK_TEXT(after(1, 0, 3), "-b try try try");
    CHECK_TEXT(bob.choices, "chose a chose b chose a");
    actor_end(&bob);
}

static void once_ends_as_its_option_does(void) {
    actor_begin(&bob, "{utility: {once: true, publish: mode, options: {a: x, b: {weight: y, do: "
                      "{check: 0}}, c: {when: z, cooldown: 1, do: {say: c}}}}}");
    after(1, 0, 1);
    CHECK_INT(bob.result, LAM_RESULT_SUCCEEDED);
    CHECK_INT(bob.facts.mode.id, lam_name_of("a").id);
    after(0.5f, 1, 1);
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    bob.facts.z = 1;
    CHECK_TEXT(after(0, 0, 10), "c");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_TEXT(after(0, 0, 1), "c");
    actor_end(&bob);
}

/* The rules as the manual gives them, for three options that run for ever. */
typedef struct reference {
    int rank[3], cooldown[3], free_at[3];
    int dwell, delay;
    int current, since, beaten_for;
} reference;

static void step_reference(reference *model, const float *scores, int tick) {
    int best = -1;
    for (int i = 2; i >= 0; i--) {
        if (i != model->current && tick >= model->free_at[i] && scores[i] >= 0.25f &&
            (best < 0 || (float)model->rank[i] * 9 + scores[i] >=
                             (float)model->rank[best] * 9 + scores[best])) {
            best = i;
        }
    }
    const int now = model->current;
    if (now >= 0 && scores[now] > 0) {
        const int above = best < 0 ? -1 : model->rank[best] - model->rank[now];
        const bool beaten = above == 0 && scores[best] > scores[now] + 0.125f;
        model->beaten_for = beaten ? model->beaten_for + 1 : 0;
        if (above <= 0 &&
            (model->beaten_for <= model->delay || tick < model->since + model->dwell)) {
            return;
        }
    }
    if (now >= 0) {
        model->free_at[now] = tick + model->cooldown[now];
    }
    model->current = best;
    model->since = tick;
    model->beaten_for = 0;
}

static void random_minds_follow_the_reference_through_saves(void) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        lam_random random = lam_random_make(seed, 0);
        reference model = {.current = -1, .dwell = (int)(seed % 5), .delay = (int)(seed % 3)};
        char text[512];
        int used = snprintf(text, sizeof text,
                            "{utility: {publish: mode, margin: 0.125, threshold: 0.25, dwell: 0.%d,"
                            "delay: 0.%d, options: {",
                            model.dwell, model.delay);
        for (int i = 0; i < 3; i++) {
            model.rank[i] = lam_random_chance(&random, 0.2f);
            model.cooldown[i] = (int)lam_random_below(&random, 5);
            used += snprintf(text + used, sizeof text - (size_t)used,
                             "%c: {weight: %c, rank: %d, cooldown: 0.%d}%s", 'a' + i, 'x' + i,
                             model.rank[i], model.cooldown[i], i < 2 ? "," : "}}}");
        }
        actor_begin(&bob, text);
        float scores[3] = {0};
        for (int tick = 1; tick <= 200; tick++) {
            const uint32_t changed = lam_random_below(&random, 3);
            scores[changed] = (float)lam_random_below(&random, 9) / 8;
            bob.facts.z = scores[2];
            after(scores[0], scores[1], 1);
            step_reference(&model, scores, tick);
            const char name[] = {(char)(model.current < 0 ? 0 : 'a' + model.current), 0};
            REQUIRE(lam_name_equal(bob.facts.mode, lam_name_of(name)));
            if (tick % 67 == 0) {
                actor_reload(&bob, text);
            }
        }
        actor_end(&bob);
    }
}

static void an_edit_keeps_the_running_option_if_it_remains(void) {
    actor_begin(&bob, PAIR(""));
    CHECK_TEXT(after(0.4f, 0.5f, 1), "+b");
    actor_reload(&bob, "{utility: {options: {c: {do: {act: c}, weight: 0.52}, "
                       "b: {do: {act: b}, weight: y}}}}");
    CHECK_TEXT(after(0, 0.5f, 5), "");
    actor_reload(&bob, ONE("do: {act: a}"));
    CHECK_TEXT(after(0, 0.5f, 1), "-b +a");
    actor_end(&bob);
}

static lam_result count_turn(lam_turn *turn, const void *settings) {
    (void)settings;
    ++*(int *)turn->user;
    return LAM_RESULT_RUNNING;
}

static void it_runs_from_c_and_keeps_nothing_of_the_definition(void) {
    lam_vec2 points[] = {{0, 0}, {10, 1}};
    const lam_consideration_def size = {"5", {.points = points, .point_count = 2}};
    const lam_utility_option_def options[] = {{"a", {.call = count_turn}, &size, 1},
                                              {"b", .weight = "0.4"}};
    lam_decider *decider = lam_decider_create(
        &(lam_decider_def){lam_utility_use(&(lam_utility_def){options, 2})}, NULL);
    uint64_t state[4] = {0};
    REQUIRE(decider && lam_decider_state(decider)->size <= sizeof state);
    memset(points, 0, sizeof points);
    int turns = 0;
    lam_decider_update(decider, &(lam_turn){.state = state, .user = &turns});
    CHECK_INT(turns, 1);
    const lam_chart *chart = lam_decider_chart(decider);
    CHECK_INT(chart->part_count, 4);
    CHECK_TEXT(chart->parts[1].caption, "points 5");
    lam_decider_destroy(decider);
}

static void faults_name_their_cause(void) {
    check_refused("{utility: {options: []}}", "utility needs 'options'");
    check_refused("{utility: {options: [{name: a}, {name: a}]}}", "another option is named 'a'");
    check_refused(ONE("consider: {x: powr}"), "did you mean 'power'");
    check_refused(ONE("consider: {x: {width: 1}}"), "test:1:48: a linear curve has no 'width'");
    check_refused(ONE("consider: {x: {range: [0, 0]}}"), "'range' cannot be from 0 to 0");
    check_refused(ONE("consider: {x: {importance: 500}}"), "'importance' is 500");
    check_refused(ONE("consider: [feer]"), "did you mean 'fear'");
    check_refused(ONE("weight: -1"), "'weight' must be");
    check_refused(PAIR("publish: x, "), "'x' is a float");
    actor_begin(&bob, ONE("do: {act: a}, consider: 1 / x + y"));
    CHECK_TEXT(after(0, 0, 1), "+a");
    CHECK_TEXT(after(0, NAN, 1), "-a");
    CHECK_TEXT(bob.error.message, "option 'a': \"1 / x + y\" gives NaN");
    actor_end(&bob);
}

static void it_survives_short_memory_and_damaged_state(void) {
    check_memory(grazer);
    check_any_state(grazer, "");
}

int main(void) {
    const test_case cases[] = {
        TEST(each_way_of_combining_matches_its_formula),
        TEST(a_clear_winner_takes_over_after_the_loser_halts),
        TEST(jitter_causes_no_flapping_at_any_level),
        TEST(delay_dwell_and_bonus_each_hold_a_rival_off),
        TEST(a_failed_option_lets_the_next_best_run),
        TEST(once_ends_as_its_option_does),
        TEST(random_minds_follow_the_reference_through_saves),
        TEST(an_edit_keeps_the_running_option_if_it_remains),
        TEST(it_runs_from_c_and_keeps_nothing_of_the_definition),
        TEST(faults_name_their_cause),
        TEST(it_survives_short_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
