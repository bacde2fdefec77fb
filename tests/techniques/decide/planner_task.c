/* The planner as a task: goals, acting and repair. */
#include "actor.h"
#include "planner_cases.h"

#include <string.h>

static void it_plans_acts_and_succeeds_when_the_world_shows_the_goal(void) {
    actor self;
    actor_begin(&self, ARMING(""));
    self.facts.x = 50;
    actor_step(&self, 3);
    CHECK_TEXT(actor_trace(&self), "+mine");
    CHECK_TEXT(self.choices, "planned arm began mine");
    CHECK_TEXT(actor_describe(&self), "planner: arm by mine x2, buy\n  act\n");
    self.facts.x = 150;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-mine +mine");
    self.facts.x = 250;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-mine +buy");
    self.facts.x = 0; /* it pays first, and gets the sword later */
    actor_step(&self, 5);
    CHECK_TEXT(actor_trace(&self), "");
    CHECK_INT(self.result, LAM_RESULT_RUNNING);
    self.facts.y = 1;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-buy");
    CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
    actor_end(&self);
}

static void a_windfall_drops_the_steps_that_it_makes_needless(void) {
    actor self;
    actor_begin(&self, ARMING(""));
    actor_step(&self, 1);
    self.facts.x = 400;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+mine -mine +buy");
    CHECK_TEXT(self.choices, "planned arm began mine began buy");
    actor_end(&self);
}

static void a_small_budget_spreads_the_search_over_turns(void) {
    actor self;
    actor_begin(&self, ARMING("budget: 1,"));
    actor_step(&self, 2);
    CHECK_TEXT(actor_describe(&self), "planner: planning arm\n");
    CHECK_INT(self.result, LAM_RESULT_RUNNING);
    actor_step(&self, 10);
    CHECK_CONTAINS(actor_describe(&self), "arm by mine x3, buy");
    actor_end(&self);
}

static void a_broken_plan_is_bridged_while_its_action_runs_on(void) {
    actor self;
    actor_begin(&self, COOKING("1"));
    self.facts.y = 1;
    actor_step(&self, 1);
    self.facts.y = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt");
    CHECK_TEXT(self.choices, "planned eat began hunt repaired eat");
    CHECK_CONTAINS(actor_describe(&self), "eat by hunt, kindle, cook");
    actor_end(&self);
}

static void a_bridge_dearer_than_the_plan_gives_way_to_a_new_plan(void) {
    actor self;
    actor_begin(&self, COOKING("9"));
    self.facts.y = 1;
    actor_step(&self, 1);
    self.facts.y = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt +forage");
    CHECK_INT(self.halted_by, LAM_RESULT_PREEMPTED);
    CHECK_CONTAINS(self.choices, "replanned eat");
    actor_end(&self);
}

static void an_action_whose_need_is_lost_is_halted(void) {
    actor self;
    actor_begin(&self, COOKING("1"));
    self.facts.x = self.facts.y = 1;
    actor_step(&self, 1);
    self.facts.y = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+cook -cook +kindle");
    CHECK_INT(self.halted_by, LAM_RESULT_ABANDONED);
    actor_end(&self);
}

static void a_new_plan_does_not_throw_away_what_has_been_paid_for(void) {
    actor self;
    actor_begin(&self, "{planner: {state: {gold: x, hall: y, hero: z}, goals: {win: hero},"
                       " actions: {mine: {gives: gold += 100, do: {act: mine}},"
                       " build: {gives: [gold -= 100, hall], do: {act: build}},"
                       " hire: {needs: hall, gives: hero, when: not fear, do: {act: hire}},"
                       " train: {needs: hall, gives: hero, cost: 9, do: {act: train}}}}}");
    self.facts.x = 100;
    actor_step(&self, 1);
    self.facts.x = 0;
    self.facts.fear = 1;
    actor_step(&self, 2);
    CHECK_TEXT(actor_trace(&self), "+build");
    CHECK_CONTAINS(actor_describe(&self), "win by build, train");
    actor_end(&self);
}

static void no_step_of_a_plan_begins_once_it_is_being_replaced(void) {
    actor self;
    actor_begin(&self, "{planner: {budget: 1, state: {meat: x, fire: y, fed: z}, goals: {eat: fed},"
                       " actions: {hunt: {gives: meat, do: {act: hunt}},"
                       " kindle: {needs: meat, gives: fire, do: {act: kindle}},"
                       " cook: {needs: fire, gives: fed, when: not fear, do: {act: cook}},"
                       " beg: {gives: fed, cost: 9, do: {act: beg}}}}}");
    actor_step(&self, 20);
    self.facts.fear = 1;
    for (int i = 0; i < 20 && !strstr(actor_describe(&self), "planning"); i++) {
        actor_step(&self, 1);
    }
    CHECK_CONTAINS(actor_describe(&self), "eat by hunt; planning eat");
    self.facts.x = 1;
    actor_step(&self, 20);
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt +beg");
    actor_end(&self);
}

#define TWO_GOALS(keys, work_keys)                                                                 \
    "{planner: {state: {safe: x, rich: y}, " keys " goals: {"                                      \
    "hide: {wants: safe, when: fear > 0, priority: fear},"                                         \
    " work: {wants: rich, priority: 0.5" work_keys "}}, actions: {"                                \
    "run: {gives: safe, when: not z, do: {act: run}}, dig: {gives: rich, do: {act: dig}}}}}"

static void a_preempted_action_halts_before_its_successor_starts(void) {
    actor self;
    actor_begin(&self, TWO_GOALS("", ""));
    actor_step(&self, 1);
    self.facts.fear = 1;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+dig -dig +run");
    CHECK_INT(self.halted_by, LAM_RESULT_PREEMPTED);
    self.facts.fear = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-run +dig");
    CHECK_INT(self.halted_by, LAM_RESULT_ABANDONED);
    lam_decider_halt(self.decider, &self.turn);
    CHECK_TEXT(actor_trace(&self), "-dig");
    actor_end(&self);
}

static void a_margin_keeps_a_jittering_priority_from_flapping(void) {
    actor self;
    actor_begin(&self, TWO_GOALS("margin: 0.25,", ""));
    for (int i = 0; i < 30; i++) {
        self.facts.fear = 0.375f + 0.125f * (float)(i % 3);
        actor_step(&self, 1);
    }
    CHECK_TEXT(actor_trace(&self), "+dig");
    self.facts.fear = 0.8f;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-dig +run");
    actor_end(&self);
}

static void a_commitment_holds_for_its_game_time(void) {
    actor self;
    actor_begin(&self, TWO_GOALS("", ", dwell: 1"));
    actor_step(&self, 1);
    self.facts.fear = 1;
    actor_step(&self, 9);
    actor_turn(&self, 0, NULL, 0);
    CHECK_TEXT(actor_trace(&self), "+dig");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-dig +run");
    actor_end(&self);
}

static void a_higher_goal_with_no_plan_leaves_the_lower_one_running(void) {
    actor self;
    actor_begin(&self, TWO_GOALS("", ""));
    self.facts.fear = self.facts.z = 1;
    actor_step(&self, 25);
    CHECK_TEXT(actor_trace(&self), "+dig");
    self.facts.z = 0;
    actor_step(&self, 10);
    CHECK_TEXT(actor_trace(&self), "-dig +run");
    actor_end(&self);
}

static void it_fails_with_no_plan_and_succeeds_with_no_goal(void) {
    static const char *const short_of_room[] = {ARMING("length: 3,"), ARMING("effort: 2,")};
    actor self;
    for (size_t i = 0; i < LAM_COUNT(short_of_room); i++) {
        actor_begin(&self, short_of_room[i]);
        actor_step(&self, 1);
        CHECK(self.result == LAM_RESULT_FAILED && !self.turn.failed);
        self.facts.y = 1;
        actor_step(&self, 1);
        CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
        CHECK_TEXT(actor_trace(&self), "");
        actor_end(&self);
    }
}

#define DOORS(keys, first)                                                                         \
    "{planner: {state: {inside: x}, goals: {enter: inside}, " keys                                 \
    " actions: {door: {gives: inside, do: " first "},"                                             \
    " window: {gives: inside, cost: 5, when: y, do: {act: window}}}}}"

static void a_failed_action_gives_way_to_another(void) {
    actor self;
    actor_begin(&self, DOORS("", "[{say: door}, {check: 0}]"));
    self.facts.y = 1;
    actor_step(&self, 40);
    CHECK_TEXT(actor_trace(&self), "door +window");
    actor_end(&self);
}

static void a_failed_action_rests_ever_longer_until_its_tries_are_used(void) {
    actor self;
    actor_begin(&self, DOORS("retry: 0.5, tries: 4,", "[{say: door}, {check: 0}]"));
    uint32_t ticks[8] = {0};
    uint32_t count = 0;
    while (self.turn.tick < 500 && count < LAM_COUNT(ticks)) {
        actor_step(&self, 1);
        if (*actor_trace(&self)) {
            ticks[count++] = self.turn.tick;
        }
    }
    REQUIRE(count == 4);
    for (uint32_t i = 1; i < count; i++) {
        CHECK_BETWEEN(ticks[i] - ticks[i - 1], 5U << (i - 1), (5U << (i - 1)) + 5);
    }
    CHECK_INT(self.result, LAM_RESULT_FAILED);
    actor_end(&self);
}

static void a_success_that_never_shows_counts_as_a_failure(void) {
    actor self;
    actor_begin(&self, DOORS("settle: 1,", "{say: door}"));
    self.facts.y = 1;
    actor_step(&self, 10);
    CHECK_TEXT(actor_trace(&self), "door");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+window");
    actor_end(&self);
}

static void costs_follow_the_facts_and_nan_fails_the_turn(void) {
    static const char *const definition =
        "{planner: {state: {there: x}, goals: {go: there}, actions: {"
        "walk: {gives: there, cost: y / z, do: {act: walk}},"
        " ride: {gives: there, cost: 3, do: {act: ride}}}}}";
    static const char *const expected[] = {"", "+ride", "+walk"};
    for (int speed = 0; speed < 3; speed++) {
        actor self;
        actor_begin(&self, definition);
        self.facts.y = speed > 0 ? 4 : 0;
        self.facts.z = (float)speed;
        actor_step(&self, 1);
        CHECK_TEXT(actor_trace(&self), expected[speed]);
        CHECK_TEXT(self.error.message, speed > 0 ? "" : "\"y / z\" gives NaN");
        actor_end(&self);
    }
}

static void a_name_is_sensed_by_the_facts_values(void) {
    actor self;
    actor_begin(&self, "{planner: {state: {mode: {values: [other, calm, angry, wild]}},"
                       " goals: {rest: mode == calm}, actions: {"
                       "sulk: {needs: mode == angry, gives: mode = calm, do: {act: sulk}},"
                       " wake: {needs: mode == other, gives: mode = calm, do: {act: wake}}}}}");
    self.facts.mode = lam_name_of("angry");
    actor_step(&self, 1);
    self.facts.mode = lam_name_of("calm");
    actor_step(&self, 1);
    CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
    self.facts.mode = lam_name_of("asleep");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+sulk -sulk +wake");
    actor_end(&self);
}

static void a_subtree_passes_amounts_to_its_planner(void) {
    actor self;
    actor_begin(&self, "{tree: {subtree: save, with: {sum: 300}, subtrees: {save: {"
                       "parameters: [sum], planner: {state: {gold: x}, goals: {rich: gold >= sum},"
                       " actions: {mine: {gives: gold += 100, do: {act: mine}}}}}}}}");
    actor_step(&self, 1);
    CHECK_CONTAINS(actor_describe(&self), "rich by mine x3");
    actor_end(&self);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_plans_acts_and_succeeds_when_the_world_shows_the_goal),
        TEST(a_windfall_drops_the_steps_that_it_makes_needless),
        TEST(a_small_budget_spreads_the_search_over_turns),
        TEST(a_broken_plan_is_bridged_while_its_action_runs_on),
        TEST(a_bridge_dearer_than_the_plan_gives_way_to_a_new_plan),
        TEST(an_action_whose_need_is_lost_is_halted),
        TEST(a_new_plan_does_not_throw_away_what_has_been_paid_for),
        TEST(no_step_of_a_plan_begins_once_it_is_being_replaced),
        TEST(a_preempted_action_halts_before_its_successor_starts),
        TEST(a_margin_keeps_a_jittering_priority_from_flapping),
        TEST(a_commitment_holds_for_its_game_time),
        TEST(a_higher_goal_with_no_plan_leaves_the_lower_one_running),
        TEST(it_fails_with_no_plan_and_succeeds_with_no_goal),
        TEST(a_failed_action_gives_way_to_another),
        TEST(a_failed_action_rests_ever_longer_until_its_tries_are_used),
        TEST(a_success_that_never_shows_counts_as_a_failure),
        TEST(costs_follow_the_facts_and_nan_fails_the_turn),
        TEST(a_name_is_sensed_by_the_facts_values),
        TEST(a_subtree_passes_amounts_to_its_planner),
    };
    return test_run(cases, LAM_COUNT(cases));
}
