#include "actor.h"

#include <lamina/techniques/decide/personality.h>

#include <math.h>

#define TABLE(settings, situations)                                                                \
    "{personality: {" settings "actions: {a: {act: a}, b: {act: b}, c: [{say: c}, {wait: 0.2}]},"  \
    "situations: {" situations "}}}"
#define DICE(settings, situations)                                                                 \
    "{personality: {once: true, publish: mode, " settings "actions: {a:, b:, c:},"                 \
    "situations: {" situations "}}}"

static const char *const boxer =
    TABLE("", "struck: {on: hit, weights: c}, near: {when: x > 0.6, while: x > 0.4, weights: a},"
              "far: {weights: {b: 1}}");

static actor bob;

static const char *after(float x, uint32_t turns) {
    bob.facts.x = x;
    actor_step(&bob, turns);
    return actor_trace(&bob);
}

static bool has_picked(const char *action) {
    return lam_name_equal(bob.facts.mode, lam_name_of(action));
}

static uint32_t count_picks(const char *action, uint32_t turns) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < turns; i++) {
        actor_step(&bob, 1);
        count += has_picked(action);
    }
    return count;
}

static void each_situation_draws_as_a_fair_bag_of_its_own(void) {
    const float weights[2][3] = {{7, 3, 0}, {1, 1.5f, 2}};
    const char *const names[] = {"a", "b", "c"};
    for (uint64_t seed = 0; seed < 50; seed++) {
        actor_begin(&bob, DICE("", "one: {when: x, weights: {a:, b: 1.5, c: base.speed / 2}},"
                                   "two: {weights: {a: 7, b: 3, c: 0}}"));
        lam_random dice = bob.random = lam_random_make(seed, 0);
        lam_random script = lam_random_make(seed, 1);
        lam_fair_round rounds[2] = {0};
        lam_fair_tally tallies[2][3] = {0};
        for (uint32_t i = 0; i < 200; i++) {
            const uint32_t row = lam_random_below(&script, 2);
            after((float)row, 1);
            REQUIRE(has_picked(
                names[lam_fair_pick(&rounds[row], tallies[row], weights[row], 3, &dice)]));
        }
        actor_end(&bob);
    }
}

static void a_round_comes_out_even_across_an_edit(void) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        actor_begin(&bob, DICE("", "all: {weights: {a: 70, b: 30}}"));
        bob.random = lam_random_make(seed, 0);
        const uint32_t early = count_picks("a", 9);
        actor_reload(&bob, DICE("", "new: {when: x, weights: c}, all: {weights: {b: 3, a: 7}}"));
        CHECK_INT(early + count_picks("a", 11), 14);
        count_picks("a", 7);
        actor_reload(&bob, DICE("", "all: {weights: {a: 7, c: 3}}"));
        count_picks("a", 33);
        CHECK_NEAR(count_picks("a", 2000), 1400, 1);
        actor_end(&bob);
    }
}

static void plain_luck_keeps_the_odds_but_not_the_rounds(void) {
    actor_begin(&bob, DICE("luck: plain, ", "all: {weights: {a: 7, b: 3}}"));
    uint32_t total = 0;
    uint32_t even = 0;
    for (uint32_t round = 0; round < 500; round++) {
        const uint32_t count = count_picks("a", 20);
        total += count;
        even += count == 14;
    }
    CHECK_NEAR(total, 7000, 200);
    CHECK_NEAR(even, 96, 40);
    actor_end(&bob);
}

static void a_situation_holds_through_jitter(void) {
    actor_begin(&bob, boxer);
    CHECK_TEXT(after(0.55f, 3), "+b");
    CHECK_TEXT(after(0.65f, 1), "-b +a");
    CHECK_TEXT(after(0.55f, 3), "");
    CHECK_TEXT(actor_describe(&bob), "personality: near > a for 0.3 s\n  act\n");
    CHECK_TEXT(after(0.3f, 1), "-a +b");
    CHECK_TEXT(bob.choices, "picked b picked a picked b");
    actor_end(&bob);
}

static void news_interrupts_for_one_action_despite_the_dwell(void) {
    actor_begin(&bob, TABLE("dwell: 1, ", "struck: {on: hit, weights: c},"
                                          "near: {when: x, weights: a}, far: b"));
    CHECK_TEXT(after(0, 1), "+b");
    CHECK_TEXT(after(1, 9), "");
    CHECK_TEXT(after(1, 1), "-b +a");
    actor_hear(&bob, "hit");
    CHECK_TEXT(after(0, 2), "-a c");
    CHECK_TEXT(after(0, 1), "+b");
    actor_end(&bob);
}

static void it_picks_again_on_time_or_as_a_weight_goes(void) {
    actor_begin(&bob, TABLE("every: 0.5, publish: mode, ", "all: [a, b]"));
    CHECK_INT(count_picks("a", 100), 50);
    actor_reload(&bob, TABLE("", "all: {weights: {a: x, b: -x}}"));
    after(1, 1);
    CHECK_TEXT(after(-1, 50), "-a +b");
    CHECK_TEXT(after(0, 5), "-b");
    CHECK_TEXT(after(NAN, 1), "");
    CHECK_TEXT(bob.error.message, "\"x\" gives NaN");
    actor_end(&bob);
}

static void the_task_chance_is_fair_too(void) {
    actor_begin(&bob, "{chance: x}");
    uint32_t successes = 0;
    for (uint32_t i = 1; i <= 200; i++) {
        after(0.7f, 1);
        successes += bob.result == LAM_RESULT_SUCCEEDED;
        REQUIRE(i % 20 != 0 || successes == i / 20 * 14);
        actor_reload(&bob, "{chance: x}");
    }
    actor_reload(&bob, "{chance: 1, luck: plain}");
    after(0, 1);
    CHECK_INT(bob.result, LAM_RESULT_SUCCEEDED);
    bob.turn.random = NULL;
    after(0, 1);
    CHECK_CONTAINS(bob.error.message, "no `random`");
    actor_end(&bob);
}

static void the_chart_links_situations_to_actions(void) {
    const lam_named_task actions[] = {{"jab"}, {"duck"}};
    const lam_weight_def weights[] = {{"duck", "3"}, {"jab"}};
    const lam_personality_def def = {actions, 2,
                                     &(lam_personality_situation_def){"any", weights, 2}, 1};
    lam_decider *decider = lam_decider_create(&(lam_decider_def){lam_personality_use(&def)}, NULL);
    REQUIRE(decider);
    const lam_chart *chart = lam_decider_chart(decider);
    REQUIRE(chart->link_count == 2);
    CHECK_TEXT(chart->parts[chart->links[0].from - 1].name, "any");
    CHECK_TEXT(chart->parts[chart->links[0].to - 1].name, "duck");
    CHECK_TEXT(chart->links[0].caption, "3");
    lam_decider_destroy(decider);
}

static void faults_name_their_cause(void) {
    check_refused(TABLE("", ""), "needs 'actions' and 'situations'");
    check_refused(TABLE("", "all: {weights: []}"), "a situation needs 'weights'");
    check_refused(TABLE("", "all: [a, d]"), "there is no action 'd'");
    check_refused(TABLE("", "all: [a, a]"), "another weight is named 'a'");
    check_refused(TABLE("", "all: {weights: {a: -2}}"), "'weight' must be");
    check_refused("{personality: {actions: {a: {do: wait, say: x}}, situations: {s: a}}}",
                  "not both");
    check_refused("{chance: 70}", "'odds' must be from 0 to 1, but is 70");
    actor_begin(&bob, TABLE("", "all: a, late: b"));
    CHECK_CONTAINS(bob.faults, "'late' is never reached, as 'all' above it always applies");
    CHECK_CONTAINS(bob.faults, "no situation gives action 'c' a weight");
    actor_end(&bob);
}

static void it_survives_short_memory_and_damaged_state(void) {
    check_memory(boxer);
    check_any_state(boxer, "hit");
    check_any_state(TABLE("every: 0.1, ", "all: {weights: {a: x, b: 1, c: 9}}"), "");
}

int main(void) {
    const test_case cases[] = {
        TEST(each_situation_draws_as_a_fair_bag_of_its_own),
        TEST(a_round_comes_out_even_across_an_edit),
        TEST(plain_luck_keeps_the_odds_but_not_the_rounds),
        TEST(a_situation_holds_through_jitter),
        TEST(news_interrupts_for_one_action_despite_the_dwell),
        TEST(it_picks_again_on_time_or_as_a_weight_goes),
        TEST(the_task_chance_is_fair_too),
        TEST(the_chart_links_situations_to_actions),
        TEST(faults_name_their_cause),
        TEST(it_survives_short_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
