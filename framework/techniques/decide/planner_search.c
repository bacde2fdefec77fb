/* The planner's search: rounds of depth-first branch and bound, in slices. */
#include "planner_search.h"

#include <string.h>

typedef struct search_progress {
    uint64_t steps;
    uint64_t earlier; /* of those, in the rounds before this one */
    plan_set usable;
    uint64_t bound;   /* the dearest plan that this round looks for */
    uint64_t beyond;  /* the lowest estimate that it has turned away */
    uint64_t proven;  /* no plan is cheaper */
    uint64_t opening; /* the first estimate */
    uint16_t round;   /* from 1 */
    uint8_t target;
    uint8_t length;
    uint8_t depth; /* of the path to the state that is to be visited next */
    uint8_t best_count;
    uint8_t outcome;
    uint8_t flags;
} search_progress;

enum {
    HAS_BEST = 1,
    WAS_CUT = 2, /* this round turned something away for its length */
    IS_UNPROVEN = 4,
};

static const lam_field progress_fields[] = {
    LAM_FIELD(search_progress, steps, LAM_UINT64),
    LAM_FIELD(search_progress, earlier, LAM_UINT64),
    LAM_FIELD(search_progress, usable, LAM_UINT64),
    LAM_FIELD(search_progress, bound, LAM_UINT64),
    LAM_FIELD(search_progress, beyond, LAM_UINT64),
    LAM_FIELD(search_progress, proven, LAM_UINT64),
    LAM_FIELD(search_progress, opening, LAM_UINT64),
    LAM_FIELD(search_progress, round, LAM_UINT16),
    LAM_FIELD(search_progress, target, LAM_UINT8),
    LAM_FIELD(search_progress, length, LAM_UINT8),
    LAM_FIELD(search_progress, depth, LAM_UINT8),
    LAM_FIELD(search_progress, best_count, LAM_UINT8),
    LAM_FIELD(search_progress, outcome, LAM_UINT8),
    LAM_FIELD(search_progress, flags, LAM_UINT8),
};
static const lam_table progress_table = LAM_TABLE(search_progress, progress_fields);

/* The best way found to a state. A cost takes 40 bits. */
typedef struct search_visit {
    uint64_t key;
    uint32_t cost_low;
    uint16_t round; /* 0 in an empty slot */
    uint8_t cost_high;
    uint8_t depth;
} search_visit;

static const lam_field visit_fields[] = {
    LAM_FIELD(search_visit, key, LAM_UINT64),   LAM_FIELD(search_visit, cost_low, LAM_UINT32),
    LAM_FIELD(search_visit, round, LAM_UINT16), LAM_FIELD(search_visit, cost_high, LAM_UINT8),
    LAM_FIELD(search_visit, depth, LAM_UINT8),
};
static const lam_table visit_table = LAM_TABLE(search_visit, visit_fields);

/* What a slice works with. All of it follows from what is kept. */
typedef struct search_walk {
    planner_problem problem;
    const plan_model *model;
    search_progress *progress;
    uint8_t *path;
    uint8_t *best;
    search_visit *visits;
    plan_state start;
    plan_state state; /* at the end of the path */
    uint64_t cost;
    uint64_t keys[LAM_PLAN_MAX_LENGTH + 1]; /* of the states along it */
} search_walk;

void lami_planner_declare_search(lam_compiler *compiler, planner_plan *plan) {
    plan->state.progress = lam_compiler_state(compiler, "search", &progress_table, 1);
    plan->state.visits = lam_compiler_state(compiler, "visits", &visit_table, plan->memory);
    plan->state.start = lami_plan_bytes(compiler, "start", plan->model.packed_size);
    plan->state.path = lami_plan_bytes(compiler, "path", plan->model.length);
    plan->state.best = lami_plan_bytes(compiler, "best", plan->model.length);
}

static plan_needs needs_of_target(const planner_plan *plan, uint32_t target) {
    return target < plan->goal_count ? plan->goals[target].wants
                                     : plan->model.actions[target - plan->goal_count].needs;
}

void lami_planner_begin(const planner_plan *plan, void *state, const planner_request *request) {
    const plan_model *model = &plan->model;
    *(search_progress *)plan_at(state, plan->state.progress) = (search_progress){
        .usable = lami_planner_relevant(model, needs_of_target(plan, request->target),
                                        request->available),
        .beyond = PLANNER_NEVER,
        .round = 1,
        .target = (uint8_t)request->target,
        .length = (uint8_t)request->length,
        .outcome = LAM_PLAN_SEARCHING,
    };
    lami_plan_pack(model, request->start, plan_at(state, plan->state.start));
    memset(plan_at(state, plan->state.visits), 0, plan->memory * sizeof(search_visit));
    for (uint32_t i = 0; i < model->action_count; i++) {
        if (plan->actions[i].slot > 0) {
            uint32_t *costs = plan_at(state, plan->state.costs);
            costs[plan->actions[i].slot - 1] = request->costs[i];
        }
    }
}

static uint64_t key_part(uint32_t fact, int32_t value) {
    return lam_hash_uint64(0, (uint64_t)fact << 32 | (uint32_t)value);
}

/* Takes the action at this depth of the path. */
static void advance(search_walk *walk, uint32_t depth) {
    const plan_action *action = &walk->model->actions[walk->path[depth]];
    uint64_t key = walk->keys[depth];
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *effect = &action->effects[i];
        int32_t *value = &walk->state.values[effect->fact];
        key -= key_part(effect->fact, *value);
        *value = plan_changed(walk->model, effect, *value);
        key += key_part(effect->fact, *value);
    }
    walk->keys[depth + 1] = key;
    walk->cost += walk->problem.costs[walk->path[depth]];
}

/* Goes back to the end of a path that has been shortened, whose keys are still right. */
static void replay(search_walk *walk) {
    walk->state = walk->start;
    walk->cost = 0;
    for (uint32_t depth = 0; depth < walk->progress->depth; depth++) {
        plan_apply(walk->model, walk->path[depth], &walk->state);
        walk->cost += walk->problem.costs[walk->path[depth]];
    }
}

static bool descend(search_walk *walk, plan_set among) {
    const plan_set branches = lami_planner_branches(&walk->problem, &walk->state) & among;
    if (branches != 0) {
        walk->path[walk->progress->depth] = (uint8_t)plan_first(branches);
        advance(walk, walk->progress->depth++);
    }
    return branches != 0;
}

/* Whether the state is reached by another way that is no dearer and no longer. */
static bool is_known(search_walk *walk) {
    const uint8_t depth = walk->progress->depth;
    const uint16_t round = walk->progress->round;
    const uint64_t key = walk->keys[depth];
    for (uint32_t i = 0; i < depth; i++) {
        if (walk->keys[i] == key) {
            return true;
        }
    }
    if (walk->problem.plan->memory == 0) {
        return false;
    }
    search_visit *visit = &walk->visits[(key >> 32) * walk->problem.plan->memory >> 32];
    const uint64_t cost = (uint64_t)visit->cost_high << 32 | visit->cost_low;
    const bool is_same = visit->round != 0 && visit->key == key;
    if (is_same && cost <= walk->cost && visit->depth <= depth &&
        (visit->round == round || cost < walk->cost || visit->depth < depth)) {
        return true;
    }
    /* A state nearer the start stands for more work. */
    if (is_same || visit->round != round || depth <= visit->depth) {
        *visit =
            (search_visit){key, (uint32_t)walk->cost, round, (uint8_t)(walk->cost >> 32), depth};
    }
    return false;
}

static bool is_within_bound(search_progress *progress, uint64_t cost) {
    if (cost > progress->bound && cost < progress->beyond) {
        progress->beyond = cost;
    }
    return cost <= progress->bound;
}

static void keep_plan(search_walk *walk) {
    search_progress *progress = walk->progress;
    memcpy(walk->best, walk->path, progress->depth);
    progress->best_count = progress->depth;
    progress->flags |= HAS_BEST;
    if (walk->cost <= progress->proven) {
        progress->outcome = LAM_PLAN_FOUND;
    } else {
        progress->bound = walk->cost - 1;
    }
}

/* Returns whether it went deeper. */
static bool visit_state(search_walk *walk) {
    search_progress *progress = walk->progress;
    if (plan_meets(walk->model, walk->problem.target, &walk->state)) {
        if (is_within_bound(progress, walk->cost)) {
            keep_plan(walk);
        }
        return false;
    }
    if (is_known(walk)) {
        return false;
    }
    const planner_estimate estimate = lami_planner_estimate(&walk->problem, &walk->state);
    if (estimate.cost == PLANNER_NEVER) {
        return false;
    }
    if (progress->depth + estimate.length > progress->length) {
        progress->flags |= WAS_CUT;
        return false;
    }
    return is_within_bound(progress, walk->cost + estimate.cost) && descend(walk, ~(plan_set)0);
}

static void end_round(search_walk *walk) {
    search_progress *progress = walk->progress;
    if (progress->flags & HAS_BEST) {
        progress->outcome = LAM_PLAN_FOUND;
        return;
    }
    if (progress->beyond == PLANNER_NEVER) {
        progress->outcome = progress->flags & WAS_CUT ? LAM_PLAN_OUT_OF_ROOM : LAM_PLAN_IMPOSSIBLE;
        return;
    }
    if (progress->proven == 0) {
        progress->opening = progress->bound = progress->beyond;
    }
    /* Where all costs differ, the least rise would let in one state a round. Growing the slack by a
     * third keeps the rounds few, without overshooting by much. Once rounds stop getting longer, as
     * when there is no plan, they are mostly repetition, and the slack doubles. */
    const uint64_t slack = progress->bound - progress->opening;
    const bool is_stalling = progress->steps - progress->earlier < progress->earlier;
    const uint64_t grown = progress->bound + (is_stalling ? slack : slack / 3);
    progress->earlier = progress->steps;
    progress->proven = progress->beyond;
    progress->bound = grown > progress->beyond ? grown : progress->beyond;
    progress->beyond = PLANNER_NEVER;
    progress->flags = 0;
    progress->round++;
}

static void take_step(search_walk *walk) {
    search_progress *progress = walk->progress;
    progress->steps++;
    if (visit_state(walk) || progress->outcome != LAM_PLAN_SEARCHING) {
        return;
    }
    while (progress->depth > 0) {
        const plan_set tried = plan_bit(walk->path[--progress->depth]);
        replay(walk);
        if (descend(walk, ~(tried | (tried - 1)))) {
            return;
        }
    }
    end_round(walk);
}

static bool are_actions(const plan_model *model, const uint8_t *list, uint32_t count) {
    for (uint32_t i = 0; i < count && i < model->length; i++) {
        if (list[i] >= model->action_count) {
            return false;
        }
    }
    return count <= model->length;
}

/* False if the state is not one that a search could have left. */
static bool resume(const planner_plan *plan, void *state, search_walk *walk) {
    const plan_model *model = &plan->model;
    search_progress *progress = plan_at(state, plan->state.progress);
    walk->model = model;
    walk->progress = progress;
    walk->path = plan_at(state, plan->state.path);
    walk->best = plan_at(state, plan->state.best);
    walk->visits = plan_at(state, plan->state.visits);
    if (progress->outcome > LAM_PLAN_OUT_OF_ROOM || progress->length > model->length ||
        progress->target >= plan->goal_count + model->action_count ||
        progress->usable >> (model->action_count - 1) > 1 ||
        progress->best_count > progress->length ||
        !are_actions(model, walk->path, progress->depth) ||
        !are_actions(model, walk->best, progress->best_count)) {
        return false;
    }
    walk->problem =
        (planner_problem){plan, needs_of_target(plan, progress->target), progress->usable};
    const uint32_t *costs = plan_at(state, plan->state.costs);
    for (uint32_t i = 0; i < model->action_count; i++) {
        const planner_action *action = &plan->actions[i];
        walk->problem.costs[i] = action->slot > 0 ? costs[action->slot - 1] : action->fixed_cost;
    }
    walk->start = (plan_state){{0}};
    lami_plan_unpack(model, plan_at(state, plan->state.start), &walk->start);
    walk->state = walk->start;
    walk->cost = 0;
    walk->keys[0] = 0;
    for (uint32_t depth = 0; depth < progress->depth; depth++) {
        advance(walk, depth);
    }
    return true;
}

lam_plan_result lami_planner_run(const planner_plan *plan, void *state, uint64_t *budget) {
    search_walk walk;
    if (!resume(plan, state, &walk)) {
        *walk.progress = (search_progress){0};
        return (lam_plan_result){LAM_PLAN_IDLE};
    }
    search_progress *progress = walk.progress;
    for (; *budget > 0 && progress->outcome == LAM_PLAN_SEARCHING; --*budget) {
        take_step(&walk);
        if (progress->outcome == LAM_PLAN_SEARCHING && progress->steps >= plan->model.effort) {
            progress->outcome = progress->flags & HAS_BEST ? LAM_PLAN_FOUND : LAM_PLAN_OUT_OF_ROOM;
            progress->flags |= IS_UNPROVEN;
        }
    }
    lam_plan_result result = {(lam_plan_outcome)progress->outcome, .steps = progress->steps};
    if (result.outcome == LAM_PLAN_FOUND) {
        result.actions = walk.best;
        result.action_count = progress->best_count;
        result.unproven = (progress->flags & IS_UNPROVEN) != 0;
        for (uint32_t i = 0; i < result.action_count; i++) {
            result.cost += walk.problem.costs[walk.best[i]];
        }
        result.cost /= COST_UNITS;
    }
    return result;
}
