/* A planner as a search alone. */
#include "planner_search.h"

struct lam_planner {
    plan_alone alone;
};

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    lami_planner_compile(compiler, settings, true, plan);
}

lam_planner *lam_planner_create(const lam_planner_def *def, const lam_allocator *allocator,
                                lam_error *error) {
    return lami_plan_alone_create(sizeof(lam_planner), sizeof(planner_plan), compile, def,
                                  allocator, error);
}

void lam_planner_destroy(lam_planner *planner) {
    if (planner) {
        lami_plan_alone_destroy(&planner->alone, sizeof *planner);
    }
}

lam_status lam_planner_begin(lam_planner *planner, const lam_planner_request *request,
                             lam_error *error) {
    const planner_plan *plan = planner->alone.plan;
    const plan_model *model = &plan->model;
    const lam_planner_request asked = request ? *request : (lam_planner_request){0};
    lami_plan_alone_clear(&planner->alone);
    if (asked.goal >= plan->goal_count) {
        return lam_error_set(error, LAM_INVALID, "'goal' is %u, but must be below %u", asked.goal,
                             plan->goal_count);
    }
    uint32_t costs[LAM_PLAN_MAX_ACTIONS] = {0};
    for (uint32_t i = 0; i < model->action_count; i++) {
        if (asked.costs && !(asked.costs[i] >= 0 && asked.costs[i] <= LAM_PLAN_MAX_COST)) {
            return lam_error_set(error, LAM_INVALID, "'%s' costs %g, but must cost from 0 to %d",
                                 model->actions[i].name, (double)asked.costs[i], LAM_PLAN_MAX_COST);
        }
        costs[i] = asked.costs ? lami_planner_units(asked.costs[i]) : plan->actions[i].fixed_cost;
    }
    plan_state start;
    const lam_status status = lami_plan_read_start(model, asked.start, &start, error);
    if (status == LAM_OK) {
        const planner_request search = {&start, costs, ~asked.barred, asked.goal, model->length};
        lami_planner_begin(plan, planner->alone.state, &search);
    }
    return status;
}

lam_plan_result lam_planner_run(lam_planner *planner, uint64_t steps) {
    return lami_planner_run(planner->alone.plan, planner->alone.state, &steps);
}

void lam_planner_transfer(lam_planner *planner, lam_archive *archive) {
    const planner_plan *plan = planner->alone.plan;
    lami_plan_alone_transfer(&planner->alone, &plan->model, archive);
}
