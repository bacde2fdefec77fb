#include "actor.h"

#include <lamina/techniques/decide/rules.h>

#include <stdio.h>
#include <string.h>

#define RULES(list) "{rules: {" list "}}"
#define RULES_WITH(settings, list) "{" settings ", rules: {" list "}}"

static const char *const sentry =
    RULES_WITH("timers: {calm: 1}, resolve: rotate",
               "stand_down: {after: calm, set: {out: 0}, stop: calm, enable: ring},"
               "ring: {when: out, fires: once, do: {act: bell}, while: out},"
               "spot: {when: x > 0.5, for: 0.2, set: {out: 1}, start: calm},"
               "hear: {on: noise, set: {out: 1}, start: calm}");

static actor bob;

static const char *after(float x, uint32_t turns) {
    bob.facts.x = x;
    actor_step(&bob, turns);
    return actor_trace(&bob);
}

static void one_rule_fires_the_next_within_a_turn(void) {
    actor_begin(&bob, sentry);
    CHECK_TEXT(after(1, 2), "");
    CHECK_TEXT(after(0, 1), "");
    CHECK_TEXT(after(1, 2), "");
    CHECK_TEXT(after(1, 1), "+bell");
    CHECK_TEXT(actor_describe(&bob), "rules: 3 of 4 enabled, ring acts, spot has fired\n  act\n");
    CHECK_TEXT(after(1, 9), "");
    for (uint32_t i = 0; i < 50; i++) {
        actor_turn(&bob, 0, NULL, 0);
    }
    CHECK_TEXT(actor_trace(&bob), "");
    CHECK_TEXT(after(1, 1), "-bell");
    actor_hear(&bob, "noise");
    CHECK_TEXT(actor_trace(&bob), "+bell");
    CHECK_TEXT(bob.choices, "fired spot fired ring fired stand_down fired hear fired ring");
    actor_end(&bob);
}

static void each_way_of_firing_has_its_count(void) {
    actor_begin(&bob, RULES("r: {when: x, do: {say: rise}},"
                            "o: {when: x, fires: once, do: {say: once}},"
                            "t: {when: x, fires: turn, do: {say: turn}},"
                            "l: {when: y >= 2, fires: loop, set: {y: y - 2, z: z + 1}},"
                            "n: {on: hit, when: x, do: {say: news}}"));
    bob.facts.y = 9;
    CHECK_TEXT(after(1, 2), "rise once turn turn");
    CHECK_NEAR(bob.facts.z, 4, 0);
    CHECK_TEXT(bob.choices, "fired r fired o fired t fired l");
    bob.facts.x = 0;
    actor_hear(&bob, "hit");
    bob.facts.x = 1;
    actor_hear(&bob, "hit miss hit.hard");
    CHECK_TEXT(actor_trace(&bob), "rise turn news news");
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_TEXT(after(1, 1), "rise turn");
    actor_end(&bob);
}

static void timers_and_cooldowns_repeat_and_follow_an_edit(void) {
#define BEAT(seconds)                                                                              \
    RULES_WITH("timers: {t: {seconds: " seconds ", running: true}}",                               \
               "beat: {after: t, start: t, do: {say: b}}")
    actor_begin(&bob, BEAT("0.3"));
    CHECK_TEXT(after(0, 12), "b b b");
    actor_reload(&bob, BEAT("0.5"));
    CHECK_TEXT(after(0, 2), "");
    CHECK_TEXT(after(0, 1), "b");
    actor_reload(&bob, BEAT("x"));
    CHECK_TEXT(after(0, 3), "b b b");
    actor_reload(&bob, RULES("c: {fires: loop, cooldown: 0.4, do: {say: c}}"));
    CHECK_TEXT(after(0, 9), "c c c");
    actor_end(&bob);
}

static void disabling_halts_a_task_and_outlasts_an_edit(void) {
#define WORK "work: {do: {act: work}}, quit: {when: x, disable: [work, quit], do: {act: rest}}"
    actor_begin(&bob, RULES(WORK));
    CHECK_TEXT(after(0, 2), "+work");
    CHECK_TEXT(after(1, 2), "-work +rest");
    actor_reload(&bob, RULES("new: {do: {say: new}}, " WORK));
    CHECK_TEXT(after(0, 2), "new");
    actor_reload(&bob, RULES("work: {do: {act: work}}"));
    CHECK_TEXT(after(0, 2), "-rest");
    actor_end(&bob);
}

static void conflicts_are_resolved_as_asked(void) {
#define RIVALS(way)                                                                                \
    RULES_WITH("limit: 1, resolve: " way, "a: {when: x, fires: turn, do: {say: a}},"               \
                                          "b: {when: x > 0 and y < 1, fires: turn, do: {say: b}}," \
                                          "c: {when: x > 1, fires: turn, do: {say: c}},"           \
                                          "d: {when: x > 2, priority: 1, do: {say: d}}")
    const char *const cases[][2] = {
        {RIVALS("order"), "a a a a d a"},
        {RIVALS("specific"), "b b b b d b"},
        {RIVALS("recent"), "a a c c d c"},
        {RIVALS("rotate"), "a b c a d b"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        actor_begin(&bob, cases[i][0]);
        for (uint32_t level = 1; level <= 3; level++) {
            bob.facts.x = (float)level;
            actor_step(&bob, 2);
        }
        CHECK_TEXT(actor_trace(&bob), cases[i][1]);
        actor_end(&bob);
    }
    actor_begin(&bob, RIVALS("random"));
    uint32_t counts[3] = {0};
    for (uint32_t i = 0; i < 3000; i++) {
        counts[(uint32_t)(*after(2, 1) - 'a') % 3]++;
    }
    CHECK_NEAR(counts[0], 1000, 100);
    CHECK_NEAR(counts[2], 1000, 100);
    actor_end(&bob);
}

static void an_endless_chain_fails_and_names_its_rules(void) {
#define SEESAW                                                                                     \
    "work: {do: {act: work}}, up: {when: x and not y, set: {y: 1}}, down: {when: y, set: {y: 0}}"
    actor_begin(&bob, RULES(SEESAW));
    CHECK_TEXT(after(1, 1), "+work -work");
    CHECK_INT(bob.result, LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "an endless chain: rules fired 1000 times in one turn");
    CHECK_CONTAINS(bob.error.message, "among: up, down");
    actor_reload(&bob, RULES_WITH("limit: 1000", SEESAW));
    after(1, 3);
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    actor_reload(&bob, RULES("count: {when: z < x, fires: loop, set: {z: z + 1}}"));
    after(1000, 1);
    CHECK_INT(bob.result, LAM_RESULT_RUNNING);
    after(2001, 1);
    CHECK_CONTAINS(bob.error.message, "among: count");
    actor_end(&bob);
}

enum {
    CLAIMS = 12,
    CLAUSES = 24,
};

typedef struct claims {
    bool is[CLAIMS];
} claims;

typedef struct clause {
    uint32_t first, second, then;
    char name[8], when[32], variable[8];
    lam_assignment assignment;
} clause;

static claims closure_of(claims known, const clause *clauses) {
    for (uint32_t i = 0; i < CLAIMS * CLAUSES; i++) {
        const clause *one = &clauses[i % CLAUSES];
        known.is[one->then] |= known.is[one->first] && known.is[one->second];
    }
    return known;
}

static void random_clauses_chain_to_their_closure_in_any_order(void) {
    static const lam_field fields[] = {LAM_FIELD(claims, is, LAM_BOOL)};
    static const lam_table table = LAM_TABLE(claims, fields);
    uint32_t long_chains = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        lam_random random = lam_random_make(seed, 0);
        clause clauses[CLAUSES];
        lam_rule_def rules[CLAUSES];
        claims known = {0};
        for (uint32_t i = 0; i < CLAUSES; i++) {
            clause *one = &clauses[i];
            one->first = lam_random_below(&random, CLAIMS);
            one->second = lam_random_below(&random, CLAIMS);
            one->then = lam_random_below(&random, CLAIMS);
            snprintf(one->name, sizeof one->name, "r%u", i);
            snprintf(one->when, sizeof one->when, "is[%u] and is[%u]", one->first, one->second);
            snprintf(one->variable, sizeof one->variable, "is[%u]", one->then % CLAIMS);
            one->assignment = (lam_assignment){one->variable, "true"};
            rules[i] = (lam_rule_def){one->name, one->when, .assignments = &one->assignment, 1,
                                      .priority = (int32_t)lam_random_below(&random, 2)};
            known.is[i % CLAIMS] = lam_random_chance(&random, 0.35f);
        }
        const claims expected = closure_of(known, clauses);
        const lam_rules_def def = {rules, CLAUSES, .resolve = (lam_rule_resolution)(seed % 5),
                                   .limit = (uint32_t)(seed % 3), .once = true};
        lam_decider *decider =
            lam_decider_create(&(lam_decider_def){lam_rules_use(&def), &table}, NULL);
        uint64_t state[2 * CLAUSES + 1] = {0};
        REQUIRE(decider && lam_decider_state(decider)->size <= sizeof state);
        lam_turn turn = {&known, state, 1, &random};
        while (turn.tick <= CLAUSES && lam_decider_update(decider, &turn) == LAM_RESULT_RUNNING) {
            turn.tick++;
        }
        CHECK_BETWEEN(turn.tick, 1, def.limit > 0 ? CLAUSES / def.limit : 1);
        CHECK(lam_table_equal(&table, &known, &expected));
        long_chains += turn.tick > 6;
        lam_decider_destroy(decider);
    }
    CHECK(long_chains > 50);
}

static void random_timings_match_a_count_of_ticks(void) {
    for (uint32_t seed = 0; seed < 150; seed++) {
        const uint32_t held_for = seed % 5;
        const uint32_t cooldown = seed / 5 % 7;
        const bool every_turn = seed % 3 == 0;
        char text[128];
        snprintf(text, sizeof text,
                 RULES("r: {when: x, for: 0.%u, cooldown: 0.%u, fires: %s, do: {say: r}}"),
                 held_for, cooldown, every_turn ? "turn" : "rise");
        actor_begin(&bob, text);
        uint32_t run = 0;
        uint32_t rested = cooldown;
        bool is_spent = false;
        for (uint32_t i = 0; i < 200; i++) {
            const bool holds = lam_random_chance(&bob.random, 0.8f);
            run = holds ? run + 1 : 0;
            const bool fires = run > held_for && rested >= cooldown && (every_turn || !is_spent);
            is_spent = holds && (is_spent || fires);
            rested = fires ? 1 : rested + 1;
            REQUIRE(strcmp(after(holds, 1), fires ? "r" : "") == 0);
            if (i % 41 == 0) {
                actor_reload(&bob, text);
            }
        }
        actor_end(&bob);
    }
}

static void the_chart_links_rules_and_timers(void) {
    actor_begin(&bob, sentry);
    const lam_chart *chart = lam_decider_chart(bob.decider);
    REQUIRE(chart->link_count == 5);
    CHECK_TEXT(chart->parts[chart->links[1].from - 1].name, "stand_down");
    CHECK_TEXT(chart->links[1].caption, "enables");
    CHECK_TEXT(chart->parts[chart->links[1].to - 1].caption, "when out");
    CHECK_TEXT(bob.faults, "");
    actor_end(&bob);
}

static void faults_name_their_cause(void) {
    check_refused("{rules: []}", "there are no 'rules'");
    check_refused(RULES("ring: {enable: rign}"),
                  "test:1:25: there is no rule 'rign'; did you mean 'ring'");
    check_refused(RULES("ring: {enable: [ring, x]}"), "test:1:26: there is no rule 'x'");
    check_refused(RULES("a: {after: t, do: wait}"), "there is no timer 't'");
    check_refused(RULES("a: {set: {nope: 1}}"), "nope");
    check_refused(RULES("a: {on: hit, fires: loop, do: wait}"), "cannot loop");
    check_refused(RULES("a: {while: x, set: {y: 1}}"), "needs 'do'");
    check_refused(RULES("a: {do: wait}, resolve: recent"), "'resolve' is within 'rules'");
    check_refused(RULES("timers: {t: 1}, rules: {a: {do: wait}}"), "go beside it");
    check_refused(RULES_WITH("timers: {t: -1}", "a: {start: t}"), "'seconds'");
    actor_begin(&bob, RULES_WITH("timers: {t: 1}", "a: {disabled: true}"));
    CHECK_CONTAINS(bob.faults, "rule 'a' does nothing");
    CHECK_CONTAINS(bob.faults, "no rule enables it");
    CHECK_CONTAINS(bob.faults, "no rule starts it");
    actor_end(&bob);
}

static void it_survives_short_memory_and_damaged_state(void) {
    check_memory(sentry);
    check_any_state(sentry, "noise");
}

int main(void) {
    const test_case cases[] = {
        TEST(one_rule_fires_the_next_within_a_turn),
        TEST(each_way_of_firing_has_its_count),
        TEST(timers_and_cooldowns_repeat_and_follow_an_edit),
        TEST(disabling_halts_a_task_and_outlasts_an_edit),
        TEST(conflicts_are_resolved_as_asked),
        TEST(an_endless_chain_fails_and_names_its_rules),
        TEST(random_clauses_chain_to_their_closure_in_any_order),
        TEST(random_timings_match_a_count_of_ticks),
        TEST(the_chart_links_rules_and_timers),
        TEST(faults_name_their_cause),
        TEST(it_survives_short_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
