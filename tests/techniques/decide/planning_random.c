/* Planners and networks as tasks, in seeded random worlds that change under them. */
#include "planning_problems.h"

#include "support/harness.h"

#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/network.h>
#include <lamina/techniques/decide/planner.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDLE = PROBLEM_ACTIONS,
    TURNS = 300,
    UPSET_TURNS = 40,
    AMPLE = 1 << 30, /* steps */
};

typedef struct world {
    problem problem;
    problem_list wants;
    problem_network network;
    bool is_network;
    uint32_t ids[PROBLEM_ACTIONS];
    lam_plan_goal goal;
    lam_decider *decider;
    lam_turn turn;
    problem_state now;
    uint32_t running;
    uint32_t began;
    uint32_t wrongs; /* starts beside another action or without their needs, and stray stops */
    uint8_t done[TURNS];
    uint32_t done_count;
} world;

static void compile_deed(lam_compiler *compiler, const void *settings, void *plan) {
    (void)compiler;
    *(uint32_t *)plan = *(const uint32_t *)settings;
}

static void start_deed(lam_turn *turn, const void *plan) {
    world *self = turn->user;
    problem_state trial = self->now;
    self->wrongs += self->running != IDLE;
    self->running = *(const uint32_t *)plan;
    self->began = turn->tick;
    self->wrongs += !problem_apply(&self->problem, self->running, &trial);
}

static lam_result update_deed(lam_turn *turn, const void *plan) {
    world *self = turn->user;
    const uint32_t action = *(const uint32_t *)plan;
    problem_state next = self->now;
    if (turn->tick - self->began < action % 3) {
        return LAM_RESULT_RUNNING;
    }
    if (!problem_apply(&self->problem, action, &next)) {
        return LAM_RESULT_FAILED;
    }
    self->now = next;
    self->done[self->done_count++] = (uint8_t)action;
    return LAM_RESULT_SUCCEEDED;
}

static void stop_deed(lam_turn *turn, const void *plan, lam_result result) {
    world *self = turn->user;
    (void)result;
    self->wrongs += self->running != *(const uint32_t *)plan;
    self->running = IDLE;
}

static lam_planner_def planner_of(const world *self) {
    return (lam_planner_def){self->problem.domain, &self->goal, 1, .memory = 64};
}

static lam_network_def network_of(const world *self) {
    lam_network_def def = self->network.def;
    def.domain = self->problem.domain;
    return def;
}

/* Compiles the definition as it now stands, and moves the agent to it through a save. */
static void reload(world *self) {
    static const lam_field fields[] = {LAM_FIELD(problem_state, values, LAM_INT)};
    static const lam_table table = LAM_TABLE(problem_state, fields);
    static const lam_archive_format format = {"TEST", 1, "state"};
    const lam_planner_def planner = planner_of(self);
    const lam_network_def network = network_of(self);
    const lam_task_def task =
        self->is_network ? lam_network_use(&network) : lam_planner_use(&planner);
    lam_decider *next = lam_decider_create(&(lam_decider_def){task, &table, 10}, NULL);
    REQUIRE(next);
    void *state = calloc(1, lam_decider_state(next)->size);
    if (self->decider) {
        lam_writer save = {0};
        lam_archive archive;
        lam_decider_retire(self->decider, &self->turn, next);
        lam_archive_begin_save(&archive, &format, &save);
        lam_archive_values(&archive, lam_decider_state(self->decider), self->turn.state, 1);
        lam_archive_end(&archive);
        lam_archive_begin_load(&archive, &format, save.bytes, save.size, NULL);
        lam_archive_values(&archive, lam_decider_state(next), state, 1);
        CHECK_INT(lam_archive_end(&archive), LAM_OK);
        lam_writer_release(&save);
    }
    free(self->turn.state);
    lam_decider_destroy(self->decider);
    self->decider = next;
    self->turn.state = state;
}

static void make_world(world *self, uint32_t seed, bool is_network, uint32_t budget) {
    static const lam_task_kind deed = {"deed",     NULL,        sizeof(uint32_t), compile_deed,
                                       start_deed, update_deed, stop_deed};
    static const char *const senses[] = {"values[0]", "values[1]", "values[2]", "values[3]"};
    static const char *const costs[] = {"1", "2", "3.5"};
    *self = (world){.is_network = is_network, .running = IDLE};
    problem *made = &self->problem;
    problem_make(made, seed, 2, 2);
    problem_draw_conditions(made, 3, &self->wants);
    problem_draw_network(made, &self->network);
    self->goal = (lam_plan_goal){"goal", self->wants.text};
    for (uint32_t i = 0; i < made->domain.fact_count; i++) {
        made->facts[i].sense = senses[i];
    }
    for (uint32_t i = 0; i < made->domain.action_count; i++) {
        self->ids[i] = i;
        made->actions[i].task = (lam_task_def){&deed, &self->ids[i]};
        made->actions[i].cost = costs[lam_random_below(&made->random, LAM_COUNT(costs))];
    }
    made->domain.length = is_network ? 12 : 5;
    made->domain.budget = budget;
    made->domain.retry = 0.1f;
    self->now = made->start;
    self->turn = (lam_turn){&self->now, .user = self};
}

static lam_result step(world *self) {
    if (!self->decider) {
        reload(self);
    }
    self->turn.tick++;
    return lam_decider_update(self->decider, &self->turn);
}

static void end_world(world *self) {
    lam_decider_halt(self->decider, &self->turn);
    CHECK(self->wrongs == 0 && self->running == IDLE && !self->turn.failed);
    free(self->turn.state);
    lam_decider_destroy(self->decider);
}

/* The search alone, which is tested against its own references. -1 if there is no plan. */
static int32_t plan_alone(const world *self, uint8_t *actions) {
    const lam_planner_def planner_def = planner_of(self);
    const lam_network_def network_def = network_of(self);
    lam_planner *planner = self->is_network ? NULL : lam_planner_create(&planner_def, NULL, NULL);
    lam_network *network = self->is_network ? lam_network_create(&network_def, NULL, NULL) : NULL;
    REQUIRE(
        planner
            ? lam_planner_begin(planner, &(lam_planner_request){self->now.values}, NULL) == LAM_OK
            : lam_network_begin(network, &(lam_network_request){self->now.values}, NULL) == LAM_OK);
    const lam_plan_result plan =
        planner ? lam_planner_run(planner, AMPLE) : lam_network_run(network, AMPLE);
    if (actions && plan.action_count > 0) {
        memcpy(actions, plan.actions, plan.action_count);
    }
    lam_planner_destroy(planner);
    lam_network_destroy(network);
    return plan.outcome == LAM_PLAN_FOUND ? (int32_t)plan.action_count : -1;
}

static void left_alone_it_does_what_the_search_finds_at_any_budget_and_across_saves(void) {
    uint32_t deeds = 0;
    for (uint32_t seed = 1; seed <= 400; seed++) {
        world self;
        make_world(&self, seed, seed % 2, seed % 5 == 0 ? AMPLE : seed % 5);
        self.network.def.dwell = 1e5f;
        uint8_t expected[LAM_PLAN_MAX_LENGTH];
        const int32_t count = plan_alone(&self, expected);
        lam_result result = LAM_RESULT_RUNNING;
        while ((result = step(&self)) == LAM_RESULT_RUNNING && self.done_count < TURNS) {
            if (self.turn.tick < 20 && self.turn.tick % 3 == seed % 3) {
                reload(&self);
            }
        }
        CHECK_INT(result, count < 0 ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED);
        CHECK_INT(self.done_count, count < 0 ? 0 : count);
        CHECK(count < 0 || memcmp(self.done, expected, (size_t)count) == 0);
        deeds += self.done_count;
        end_world(&self);
    }
    CHECK(deeds > 300);
}

/* A gentle upset comes only during an action, and spares the facts that it changes. */
static void upset(world *self, bool is_gentle) {
    problem *made = &self->problem;
    const uint32_t fact = lam_random_below(&made->random, made->domain.fact_count);
    bool is_spared = is_gentle && self->running == IDLE;
    for (uint32_t i = 0; is_gentle && !is_spared && i < made->gives[self->running].count; i++) {
        is_spared = made->gives[self->running].clauses[i].fact == fact;
    }
    if (!is_spared) {
        self->now.values[fact] = problem_draw_value(made, fact);
    }
}

static void it_fails_only_when_an_upset_leaves_no_plan(void) {
    uint32_t outcomes[LAM_RESULT_FAILED + 1] = {0};
    for (uint32_t seed = 1; seed <= 1500; seed++) {
        world self;
        make_world(&self, seed, seed % 2, AMPLE);
        lam_result result = LAM_RESULT_RUNNING;
        while (self.turn.tick < TURNS && (result = step(&self)) == LAM_RESULT_RUNNING) {
            upset(&self, true);
        }
        if (!CHECK(result == LAM_RESULT_FAILED
                       ? plan_alone(&self, NULL) < 0
                       : self.is_network || problem_holds(&self.wants, &self.now))) {
            printf("# seed %u\n", seed);
        }
        outcomes[result] += self.done_count > 0;
        end_world(&self);
    }
    CHECK(outcomes[LAM_RESULT_SUCCEEDED] > 300 && outcomes[LAM_RESULT_FAILED] > 10);
}

/* Swaps two actions' places in the definition, and changes a limit. */
static void edit(world *self) {
    problem *made = &self->problem;
    const uint32_t other = lam_random_below(&made->random, made->domain.action_count);
    const lam_plan_action first = made->actions[0];
    made->actions[0] = made->actions[other];
    made->actions[other] = first;
    made->domain.length ^= 1;
    reload(self);
}

static void after_any_upsets_and_edits_a_planner_reaches_a_goal_that_has_a_plan(void) {
    for (uint32_t seed = 1; seed <= 300; seed++) {
        world self;
        make_world(&self, seed, seed % 3 == 0, seed % 2 ? 2 : 50);
        for (uint32_t i = 0; i < TURNS; i++) {
            step(&self);
            if (i < UPSET_TURNS && lam_random_chance(&self.problem.random, 0.4f)) {
                upset(&self, false);
            } else if (i < UPSET_TURNS && lam_random_chance(&self.problem.random, 0.2f)) {
                edit(&self);
            }
        }
        if (!CHECK(self.is_network || plan_alone(&self, NULL) <= 0)) {
            printf("# seed %u\n", seed);
        }
        end_world(&self);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(left_alone_it_does_what_the_search_finds_at_any_budget_and_across_saves),
        TEST(it_fails_only_when_an_upset_leaves_no_plan),
        TEST(after_any_upsets_and_edits_a_planner_reaches_a_goal_that_has_a_plan),
    };
    return test_run(cases, LAM_COUNT(cases));
}
