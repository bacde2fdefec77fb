/* A task network as a task: following a plan, preferring a better one, repair and edits. */
#include "actor.h"

/* x is meat, y a fire, z a full belly, and `out` a pot. */
#define SUPPER(keys, methods, lighting)                                                            \
    "{network: {state: {meat: x, fire: y, fed: z, pot: out}, " keys " tasks: {"                    \
    "live: [{name: flee, when: fear, steps: run}, {name: dine, steps: [hunt, light, "              \
    "cook]}" methods "], light: [" lighting                                                        \
    "{name: lit, needs: fire}, {name: cold, steps: kindle}]}, actions: {"                          \
    "run: {do: {act: run}}, hunt: {gives: meat, do: {act: hunt}},"                                 \
    " kindle: {gives: fire, when: not anger, do: {act: kindle}},"                                  \
    " cook: {needs: meat and fire and not pot, gives: fed, do: {act: cook}}}}}"

static void it_runs_each_action_in_turn_and_then_succeeds(void) {
    actor self;
    actor_begin(&self, SUPPER("", "", ""));
    actor_step(&self, 2);
    CHECK_TEXT(actor_describe(&self), "network: live.dine by hunt, kindle, cook\n  act\n");
    self.facts.x = 1;
    actor_step(&self, 1);
    CHECK_CONTAINS(actor_describe(&self), "live.dine > light.cold by kindle, cook");
    self.facts.y = 1;
    actor_step(&self, 1);
    CHECK_INT(self.result, LAM_RESULT_RUNNING);
    self.facts.z = 1;
    actor_step(&self, 1);
    CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt +kindle -kindle +cook -cook");
    CHECK_TEXT(self.choices, "planned live.dine began hunt began kindle began cook");
    actor_end(&self);
}

static void an_earlier_method_preempts_and_the_old_action_halts_first(void) {
    actor self;
    actor_begin(&self, SUPPER("", "", ""));
    actor_step(&self, 1);
    self.facts.fear = 1;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt +run");
    CHECK_INT(self.halted_by, LAM_RESULT_PREEMPTED);
    CHECK_CONTAINS(self.choices, "preferred live.flee");
    self.facts.fear = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-run +hunt");
    CHECK_INT(self.halted_by, LAM_RESULT_ABANDONED);
    actor_end(&self);
}

static void a_commitment_puts_off_a_better_plan(void) {
    actor self;
    actor_begin(&self, SUPPER("dwell: 1,", "", ""));
    actor_step(&self, 1);
    self.facts.fear = 1;
    actor_step(&self, 9);
    CHECK_TEXT(actor_trace(&self), "+hunt");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-hunt +run");
    actor_end(&self);
}

static void a_task_ahead_is_revised_while_the_action_runs_on(void) {
    actor self;
    actor_begin(&self, SUPPER("", "", ""));
    actor_step(&self, 1);
    self.facts.y = 1;
    actor_step(&self, 1);
    CHECK_CONTAINS(actor_describe(&self), "by hunt, cook");
    self.facts.y = 0;
    actor_step(&self, 1);
    CHECK_CONTAINS(actor_describe(&self), "by hunt, kindle, cook");
    CHECK_TEXT(self.choices,
               "planned live.dine began hunt preferred light.lit repaired light.cold");
    CHECK_TEXT(actor_trace(&self), "+hunt");
    actor_end(&self);
}

static void a_repair_goes_outwards_until_a_method_works(void) {
    actor self;
    actor_begin(&self, SUPPER("", ", {name: roam, steps: run}", ""));
    actor_step(&self, 1);
    self.facts.x = 1;
    actor_step(&self, 1);
    self.facts.anger = 1;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt +kindle -kindle +run");
    CHECK_CONTAINS(self.choices, "repaired live.roam");
    actor_end(&self);
}

static void it_fails_while_there_is_no_plan(void) {
    actor self;
    actor_begin(&self, SUPPER("", "", ""));
    actor_step(&self, 1);
    self.facts.out = 1;
    for (int i = 0; i < 3; i++) {
        actor_step(&self, 1);
        CHECK(self.result == LAM_RESULT_FAILED && !self.turn.failed);
    }
    CHECK_TEXT(actor_trace(&self), "+hunt -hunt");
    self.facts.out = 0;
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt");
    actor_end(&self);
}

static void a_failed_action_rests_while_the_next_method_runs(void) {
    actor self;
    actor_begin(&self,
                "{network: {retry: 2, tasks: {enter: [{steps: door}, {steps: window}]},"
                " actions: {door: [{say: door}, {check: 0}], window: {do: {act: window}}}}}");
    actor_step(&self, 20);
    CHECK_TEXT(actor_trace(&self), "door +window");
    actor_step(&self, 2);
    CHECK_TEXT(actor_trace(&self), "-window door +window");
    actor_end(&self);
}

static void own_facts_count_a_recursion(void) {
    actor self;
    actor_begin(&self, "{network: {state: {laps: {own: true}}, root: race, tasks: {"
                       "lap: {steps: run}, race: [{needs: laps == 3}, {steps: lap race}]},"
                       " actions: {run: {gives: laps += 1, do: {say: run}}}}}");
    actor_step(&self, 4);
    CHECK_TEXT(actor_trace(&self), "run run run");
    CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "run");
    actor_end(&self);
}

static void begin_kindling(actor *self) {
    actor_begin(self, SUPPER("", "", ""));
    actor_step(self, 1);
    self->facts.x = 1;
    actor_step(self, 1);
    CHECK_TEXT(actor_trace(self), "+hunt -hunt +kindle");
}

static void a_plan_outlasts_edits_to_other_methods_and_to_limits(void) {
    actor self;
    begin_kindling(&self);
    actor_reload(&self, SUPPER("length: 5,", ", {steps: run}", ""));
    actor_step(&self, 1);
    actor_reload(&self, SUPPER("length: 99,", "", ""));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "");
    CHECK_CONTAINS(actor_describe(&self), "light.cold by kindle, cook");
    actor_end(&self);
}

static void an_edit_that_changes_the_plan_starts_from_the_root(void) {
    actor self;
    begin_kindling(&self);
    actor_reload(&self, SUPPER("budget: 1,", "", "{needs: pot}, "));
    CHECK_CONTAINS(actor_describe(&self), "planning live");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "");
    actor_step(&self, 3);
    CHECK_TEXT(actor_trace(&self), "-kindle +hunt");
    actor_reload(&self, SUPPER("budget: 1,", "", ""));
    actor_step(&self, 5);
    CHECK_TEXT(actor_trace(&self), "");
    CHECK_CONTAINS(actor_describe(&self), "by hunt, kindle, cook");
    actor_end(&self);
}

static void an_edit_gives_a_hopeless_network_another_try(void) {
    actor self;
    actor_begin(&self, SUPPER("length: 2,", "", ""));
    actor_step(&self, 2);
    CHECK_INT(self.result, LAM_RESULT_FAILED);
    actor_reload(&self, SUPPER("", "", ""));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+hunt");
    actor_end(&self);
}

static void it_survives_lack_of_memory_and_damaged_state(void) {
    static const char *const definition =
        "{network: {budget: 2, length: 6, state: {gold: x * 300, key: {own: true}}, tasks: {"
        "open: [{when: x > 0.9}, {steps: earn buy}], earn: [{needs: gold >= 200},"
        " {steps: mine earn}]}, actions: {mine: {gives: gold += 100, do: {wait: 0.2}},"
        " buy: {gives: [gold -= 50, key], do: {wait: 0.1}}}}}";
    check_memory(definition);
    check_any_state(definition, "");
}

int main(void) {
    const test_case cases[] = {
        TEST(it_runs_each_action_in_turn_and_then_succeeds),
        TEST(an_earlier_method_preempts_and_the_old_action_halts_first),
        TEST(a_commitment_puts_off_a_better_plan),
        TEST(a_task_ahead_is_revised_while_the_action_runs_on),
        TEST(a_repair_goes_outwards_until_a_method_works),
        TEST(it_fails_while_there_is_no_plan),
        TEST(a_failed_action_rests_while_the_next_method_runs),
        TEST(own_facts_count_a_recursion),
        TEST(a_plan_outlasts_edits_to_other_methods_and_to_limits),
        TEST(an_edit_that_changes_the_plan_starts_from_the_root),
        TEST(an_edit_gives_a_hopeless_network_another_try),
        TEST(it_survives_lack_of_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
