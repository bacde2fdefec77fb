/* A task network as a search alone. */
#include "network_search.h"

struct lam_network {
    plan_alone alone;
    network_outline outline; /* of the last result */
};

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    lami_network_compile(compiler, settings, plan);
}

lam_network *lam_network_create(const lam_network_def *def, const lam_allocator *allocator,
                                lam_error *error) {
    return lami_plan_alone_create(sizeof(lam_network), sizeof(network_plan), compile, def,
                                  allocator, error);
}

void lam_network_destroy(lam_network *network) {
    if (network) {
        lami_plan_alone_destroy(&network->alone, sizeof *network);
    }
}

lam_status lam_network_begin(lam_network *network, const lam_network_request *request,
                             lam_error *error) {
    const network_plan *plan = network->alone.plan;
    const lam_network_request asked = request ? *request : (lam_network_request){0};
    lami_plan_alone_clear(&network->alone);
    plan_state start;
    const lam_status status = lami_plan_read_start(&plan->model, asked.start, &start, error);
    if (status == LAM_OK) {
        const network_request search = {&start, ~asked.barred, .below = plan->method_count};
        lami_network_begin(plan, network->alone.state, &search);
    }
    return status;
}

lam_plan_result lam_network_run(lam_network *network, uint64_t steps) {
    const network_plan *plan = network->alone.plan;
    network_record found;
    lam_plan_result result = lami_network_run(plan, network->alone.state, &steps, &found);
    if (result.outcome == LAM_PLAN_FOUND) {
        lami_network_outline(plan, found, &network->outline);
        result.actions = network->outline.actions;
        result.action_count = network->outline.action_count;
    }
    return result;
}

void lam_network_transfer(lam_network *network, lam_archive *archive) {
    const network_plan *plan = network->alone.plan;
    lami_plan_alone_transfer(&network->alone, &plan->model, archive);
}
