/* Compiling a planner: its goals and costs, and the tables that guide its search. */
#include "planner_search.h"

#include <math.h>

enum {
    USUAL_MEMORY_ALONE = 1024
};

uint32_t lami_planner_units(float cost) {
    return (uint32_t)round(fmin(fmax((double)cost, 0), LAM_PLAN_MAX_COST) * COST_UNITS);
}

static void compile_cost(lam_compiler *compiler, const char *text, planner_action *action) {
    const lam_expression *cost = lam_compiler_expression(compiler, text);
    uint32_t inputs = 0;
    if (cost) {
        lam_expression_inputs(cost, &inputs);
    }
    const float value = cost && inputs == 0 ? lam_expression_value(cost, NULL) : 1;
    if (!(value >= 0 && value <= LAM_PLAN_MAX_COST)) {
        lam_compiler_fault(compiler, text, LAM_INVALID, "'cost' is %s, but must be from 0 to %d",
                           text, LAM_PLAN_MAX_COST);
    }
    action->cost = inputs > 0 ? cost : NULL;
    action->fixed_cost = lami_planner_units(value);
}

static const plan_effect *effect_on(const plan_action *action, uint32_t fact) {
    for (uint32_t i = 0; i < action->effect_count; i++) {
        if (action->effects[i].fact == fact) {
            return &action->effects[i];
        }
    }
    return NULL;
}

static bool can_stop_short(const plan_model *model, const plan_effect *effect) {
    return effect->change == PLAN_ADDS &&
           (effect->amount < 0 || model->facts[effect->fact].most != PLAN_UNCAPPED);
}

/* Whether two effects on one fact give the same in either order. */
static bool commute(const plan_model *model, const plan_effect *one, const plan_effect *other) {
    if (one->change == PLAN_SETS || other->change == PLAN_SETS) {
        return one->change == other->change && one->amount == other->amount;
    }
    return (!can_stop_short(model, one) && !can_stop_short(model, other)) ||
           (one->change == other->change && (one->amount > 0) == (other->amount > 0));
}

static bool can_spoil(const plan_model *model, uint32_t index, const plan_action *other) {
    const plan_action *action = &model->actions[index];
    for (uint32_t i = 0; i < other->needs.count; i++) {
        if (plan_has(plan_need(model, other->needs, i)->breakers, index)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *theirs = effect_on(other, action->effects[i].fact);
        if (theirs && !commute(model, &action->effects[i], theirs)) {
            return true;
        }
    }
    return false;
}

static int64_t greatest_gain(const plan_model *model, const plan_action *action,
                             const plan_effect *effect, bool is_rise) {
    if (effect->change != PLAN_SETS) {
        const int64_t gain = is_rise ? effect->amount : -effect->amount;
        return gain < 0 && can_stop_short(model, effect) ? 0 : gain;
    }
    int64_t low = model->facts[effect->fact].least;
    int64_t high = model->facts[effect->fact].most;
    for (uint32_t i = 0; i < action->needs.count; i++) {
        const plan_condition *need = plan_need(model, action->needs, i);
        if (need->fact == effect->fact && !need->outside) {
            low = need->low > low ? need->low : low;
            high = need->high < high ? need->high : high;
        }
    }
    return is_rise ? effect->amount - low : high - effect->amount;
}

static void compile_flow(lam_compiler *compiler, planner_plan *plan, uint32_t index) {
    const plan_model *model = &plan->model;
    flow_term found[LAM_PLAN_MAX_ACTIONS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->action_count; i++) {
        const plan_action *action = &model->actions[i];
        const plan_effect *effect = effect_on(action, index / 2);
        const int64_t gain = effect ? greatest_gain(model, action, effect, index % 2 == 0) : 0;
        if (gain != 0) {
            found[count++] = (flow_term){gain, i};
        }
    }
    flow_term *terms = lam_compiler_allocate(compiler, count, sizeof *terms);
    for (uint32_t i = 0; terms && i < count; i++) {
        terms[i] = found[i];
    }
    plan->flows[index] = (planner_flow){terms, terms ? count : 0};
}

static void warn_of_loose_ends(lam_compiler *compiler, const lam_planner_def *def,
                               const planner_plan *plan) {
    const plan_model *model = &plan->model;
    plan_set useful = 0;
    for (uint32_t index = 0; index < plan->goal_count; index++) {
        const planner_goal *goal = &plan->goals[index];
        useful |= lami_planner_relevant(model, goal->wants, ~(plan_set)0);
        for (uint32_t i = 0; i < goal->wants.count; i++) {
            const plan_condition *want = plan_need(model, goal->wants, i);
            if (want->makers == 0) {
                lam_compiler_fault(compiler, def->goals[index].wants, LAM_SUSPECT,
                                   "no action gives what the goal '%s' wants of '%s'", goal->name,
                                   model->facts[want->fact].name);
            }
        }
    }
    for (uint32_t i = 0; i < model->action_count; i++) {
        if (!plan_has(useful, i)) {
            lam_compiler_fault(compiler, def->domain.actions[i].name, LAM_SUSPECT,
                               "the action '%s' leads to no goal, so no plan will use it",
                               model->actions[i].name);
        }
    }
}

static bool compile_goals(lam_compiler *compiler, const lam_planner_def *def, planner_plan *plan) {
    if (!lam_compiler_list(compiler, "the number of goals", def->goals, def->goal_count,
                           LAM_PLANNER_MAX_GOALS)) {
        return false;
    }
    if (def->goal_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a planner needs a goal");
    }
    lam_compiler_unique(compiler, "goal", def->goals, def->goal_count, sizeof *def->goals);
    plan->goals = lam_compiler_allocate(compiler, def->goal_count, sizeof *plan->goals);
    plan->goal_count = plan->goals ? def->goal_count : 0;
    for (uint32_t i = 0; i < plan->goal_count; i++) {
        planner_goal *goal = &plan->goals[i];
        const uint32_t failures = lam_compiler_draft(compiler)->failures;
        goal->name = lam_compiler_text(compiler, def->goals[i].name);
        goal->wants = lami_plan_read_needs(compiler, &plan->model, def->goals[i].wants);
        if (goal->wants.count == 0 && lam_compiler_draft(compiler)->failures == failures) {
            lam_compiler_fault(compiler, &def->goals[i], LAM_INVALID,
                               "the goal '%s' wants nothing; give it 'wants'", goal->name);
        }
    }
    return plan->goals != NULL;
}

bool lami_planner_compile(lam_compiler *compiler, const lam_planner_def *def, bool is_alone,
                          planner_plan *plan) {
    plan_model *model = &plan->model;
    const uint32_t failures = lam_compiler_draft(compiler)->failures;
    if (!lami_plan_begin(compiler, &def->domain, model) || !compile_goals(compiler, def, plan) ||
        !lami_plan_finish(compiler, &def->domain, model)) {
        return false;
    }
    if (lam_compiler_draft(compiler)->failures == failures) {
        warn_of_loose_ends(compiler, def, plan);
    }
    plan->actions = lam_compiler_allocate(compiler, model->action_count, sizeof *plan->actions);
    plan->flows = lam_compiler_allocate(compiler, model->fact_count, 2 * sizeof *plan->flows);
    if (!plan->actions || !plan->flows) {
        return false;
    }
    uint32_t slots = 0;
    for (uint32_t index = 0; index < model->action_count; index++) {
        planner_action *action = &plan->actions[index];
        compile_cost(compiler, def->domain.actions[index].cost, action);
        action->slot = is_alone || action->cost ? ++slots : 0;
        lami_plan_note(model, action->fixed_cost);
        lami_plan_note_text(model, action->cost ? lam_expression_text(action->cost) : NULL);
        for (uint32_t i = 0; i < model->action_count; i++) {
            action->rivals |= can_spoil(model, index, &model->actions[i]) ? plan_bit(i) : 0;
        }
    }
    for (uint32_t i = 0; i < 2 * model->fact_count; i++) {
        compile_flow(compiler, plan, i);
    }
    for (uint32_t i = 0; i < plan->goal_count; i++) {
        lami_plan_note_text(model, plan->goals[i].name);
        lami_plan_note_needs(model, plan->goals[i].wants);
    }
    plan->memory = lami_plan_limit(compiler, "memory", &def->memory,
                                   is_alone ? USUAL_MEMORY_ALONE : 0, LAM_PLANNER_MAX_MEMORY);
    lami_plan_note(model, plan->memory);
    lami_planner_declare_search(compiler, plan);
    plan->state.costs = lam_compiler_state(compiler, "costs", lam_type_table(LAM_UINT32), slots);
    return true;
}
