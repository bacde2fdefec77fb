/* The planner as a task, under edits, lack of memory and damaged saves. */
#include "actor.h"
#include "planner_cases.h"

#define ERRAND(facts, goals, actions)                                                              \
    "{planner: {state: {" facts "key: {own: true}, inside: x}, goals: {" goals "},"                \
    " actions: {" actions "fetch: {gives: key, do: {say: fetch}},"                                 \
    " unlock: {needs: key, gives: inside, cost: 3, do: {act: unlock}}}}}"

static void an_edit_keeps_the_action_under_way_and_the_plans_own_facts(void) {
    actor self;
    actor_begin(&self, ERRAND("", "enter: inside", ""));
    actor_step(&self, 3);
    CHECK_TEXT(actor_trace(&self), "fetch +unlock");
    actor_reload(&self,
                 ERRAND("seated: y, ", "idle: {wants: key, when: 0}, enter: inside and seated",
                        "sit: {needs: inside, gives: seated, do: {act: sit}}, "));
    CHECK_TEXT(actor_describe(&self), "planner: planning\n  act\n");
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "");
    CHECK_CONTAINS(actor_describe(&self), "enter by unlock, sit");
    actor_end(&self);
}

static void an_edit_that_makes_another_way_cheaper_takes_effect(void) {
    actor self;
    actor_begin(&self, COOKING("1"));
    self.facts.x = 1;
    actor_step(&self, 1);
    actor_reload(&self, COOKING("2"));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+kindle");
    actor_reload(&self, COOKING("9"));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-kindle +forage");
    actor_end(&self);
}

static void an_edit_halts_what_it_removes_once(void) {
    actor self;
    actor_begin(&self, ERRAND("", "enter: inside", "climb: {gives: inside, do: {act: climb}}, "));
    actor_step(&self, 1);
    actor_reload(&self, ERRAND("", "enter: inside", ""));
    CHECK_TEXT(actor_trace(&self), "+climb -climb");
    actor_step(&self, 2);
    CHECK_TEXT(actor_trace(&self), "fetch +unlock");
    actor_reload(&self, ERRAND("", "idle: {wants: inside, when: 0}", ""));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "-unlock");
    actor_end(&self);
}

static void a_halt_straight_after_an_edit_finds_the_running_action(void) {
    actor self;
    actor_begin(&self, ERRAND("", "enter: inside", ""));
    actor_step(&self, 2);
    actor_reload(&self, ERRAND("", "enter: inside", "climb: {gives: inside, do: {act: climb}}, "));
    lam_decider_halt(self.decider, &self.turn);
    CHECK_TEXT(actor_trace(&self), "fetch +unlock -unlock");
    actor_end(&self);
}

static void an_edit_of_the_limits_in_mid_search_starts_it_again(void) {
    actor self;
    actor_begin(&self, ARMING("budget: 1, memory: 8,"));
    actor_step(&self, 3);
    actor_reload(&self, ARMING("length: 5, memory: 64,"));
    actor_step(&self, 1);
    actor_reload(&self, ARMING("length: 200,"));
    actor_step(&self, 1);
    CHECK_TEXT(actor_trace(&self), "+mine");
    CHECK_CONTAINS(actor_describe(&self), "arm by mine x3, buy");
    actor_end(&self);
}

static void it_survives_lack_of_memory_and_damaged_state(void) {
    static const char *const definition =
        "{planner: {budget: 3, memory: 2, length: 6, retry: 0.1,"
        " state: {gold: x * 300, key: {own: true}, mode: {values: [a, b]}},"
        " goals: {open: [key, gold >= 200], poor: {wants: gold < 50, priority: x}}, actions: {"
        "mine: {gives: gold += 100, cost: 1 + x, do: {wait: 0.2}},"
        " buy: {needs: mode == a, gives: [gold -= 50, key], do: {wait: 0.1}}}}}";
    check_memory(definition);
    check_any_state(definition, "");
}

int main(void) {
    const test_case cases[] = {
        TEST(an_edit_keeps_the_action_under_way_and_the_plans_own_facts),
        TEST(an_edit_that_makes_another_way_cheaper_takes_effect),
        TEST(an_edit_halts_what_it_removes_once),
        TEST(a_halt_straight_after_an_edit_finds_the_running_action),
        TEST(an_edit_of_the_limits_in_mid_search_starts_it_again),
        TEST(it_survives_lack_of_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
