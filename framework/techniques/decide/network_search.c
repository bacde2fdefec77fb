/* A task network's search: depth first over the choices of method, in slices. */
#include "network_search.h"

#include <string.h>

typedef struct network_progress {
    uint64_t steps;
    plan_set available;
    uint64_t closed;
    uint8_t count; /* of choices made */
    uint8_t next;  /* no method before this one is left to try for the next choice */
    uint8_t kept;
    uint8_t done;
    uint8_t below;
    uint8_t outcome;
    bool was_cut;
} network_progress;

static const lam_field progress_fields[] = {
    LAM_FIELD(network_progress, steps, LAM_UINT64),
    LAM_FIELD(network_progress, available, LAM_UINT64),
    LAM_FIELD(network_progress, closed, LAM_UINT64),
    LAM_FIELD(network_progress, count, LAM_UINT8),
    LAM_FIELD(network_progress, next, LAM_UINT8),
    LAM_FIELD(network_progress, kept, LAM_UINT8),
    LAM_FIELD(network_progress, done, LAM_UINT8),
    LAM_FIELD(network_progress, below, LAM_UINT8),
    LAM_FIELD(network_progress, outcome, LAM_UINT8),
    LAM_FIELD(network_progress, was_cut, LAM_BOOL),
};
static const lam_table progress_table = LAM_TABLE(network_progress, progress_fields);

typedef enum walk_stop {
    AT_TASK,
    AT_END,
    AT_DEAD_END,
    AT_LIMIT,
} walk_stop;

typedef struct open_method {
    uint8_t method;
    uint8_t next_step;
    uint8_t choice;
} open_method;

typedef struct network_walk {
    const network_plan *plan;
    network_outline *outline;
    plan_set available;
    uint32_t done; /* the actions before this are taken as they are, and change nothing */
    plan_state state;
    uint32_t task; /* that awaits a method */
    uint32_t choices;
    uint32_t depth;
    open_method stack[LAM_NETWORK_MAX_DEPTH];
} network_walk;

/* Uses a method for the waiting task, and goes on to the next task that needs one. */
static walk_stop enter(network_walk *walk, uint32_t rank) {
    const network_plan *plan = walk->plan;
    const uint32_t index = plan->tasks[walk->task].first + rank;
    network_outline *outline = walk->outline;
    if (walk->depth == plan->depth || walk->choices == plan->choices) {
        return AT_LIMIT;
    }
    outline->methods[walk->choices] = (uint8_t)index;
    outline->first[walk->choices] = (uint8_t)outline->action_count;
    walk->stack[walk->depth++] = (open_method){(uint8_t)index, 0, (uint8_t)walk->choices++};
    while (walk->depth > 0) {
        open_method *open = &walk->stack[walk->depth - 1];
        const network_method *method = &plan->methods[open->method];
        if (open->next_step == method->step_count) {
            outline->end[open->choice] = (uint8_t)outline->action_count;
            outline->last[open->choice] = (uint8_t)(walk->choices - 1);
            walk->depth--;
            continue;
        }
        const uint8_t step = method->steps[open->next_step++];
        if (step >= FIRST_TASK) {
            walk->task = (uint32_t)step - FIRST_TASK;
            return AT_TASK;
        }
        if (outline->action_count >= walk->done &&
            !plan_try(&plan->model, walk->available, step, &walk->state)) {
            return AT_DEAD_END;
        }
        if (outline->action_count == plan->model.length) {
            return AT_LIMIT;
        }
        outline->actions[outline->action_count++] = step;
    }
    return AT_END;
}

/* The record may hold anything. */
static walk_stop replay(network_walk *walk, network_record record) {
    const network_plan *plan = walk->plan;
    walk->task = plan->root;
    walk->choices = 0;
    walk->depth = 0;
    walk->outline->action_count = 0;
    walk_stop stop = record.count <= plan->choices ? AT_TASK : AT_LIMIT;
    for (uint32_t i = 0; i < record.count; i++) {
        const network_task *task = &plan->tasks[walk->task];
        if (stop != AT_TASK || record.methods[i] >= task->end - task->first) {
            return AT_DEAD_END;
        }
        stop = enter(walk, record.methods[i]);
    }
    return stop;
}

bool lami_network_outline(const network_plan *plan, network_record record,
                          network_outline *outline) {
    network_walk walk = {plan, outline, .done = UINT32_MAX};
    return replay(&walk, record) == AT_END;
}

void lami_network_declare_search(lam_compiler *compiler, network_plan *plan) {
    plan->state.progress = lam_compiler_state(compiler, "search", &progress_table, 1);
    plan->state.start = lami_plan_bytes(compiler, "start", plan->model.packed_size);
    plan->state.trial = lami_plan_bytes(compiler, "trial", plan->choices);
}

void lami_network_begin(const network_plan *plan, void *state, const network_request *request) {
    *(network_progress *)plan_at(state, plan->state.progress) = (network_progress){
        .available = request->available,
        .closed = request->closed,
        .count = (uint8_t)request->kept.count,
        .kept = (uint8_t)request->kept.count,
        .done = (uint8_t)request->done,
        .below = (uint8_t)request->below,
        .outcome = LAM_PLAN_SEARCHING,
    };
    lami_plan_pack(&plan->model, request->start, plan_at(state, plan->state.start));
    if (request->kept.count > 0) {
        memcpy(plan_at(state, plan->state.trial), request->kept.methods, request->kept.count);
    }
}

/* The next method of the waiting task whose conditions hold, or UINT32_MAX. */
static uint32_t find_method(const network_walk *walk, const network_progress *progress) {
    const network_plan *plan = walk->plan;
    const network_task *task = &plan->tasks[walk->task];
    const uint32_t count = task->end - task->first;
    const bool is_bounded = progress->count == progress->kept && progress->below < count;
    const uint32_t end = is_bounded ? progress->below : count;
    for (uint32_t i = progress->next; i < end; i++) {
        const network_method *method = &plan->methods[task->first + i];
        if ((method->gate & progress->closed) == 0 &&
            plan_meets(&plan->model, method->needs, &walk->state)) {
            return i;
        }
    }
    return UINT32_MAX;
}

/* Returns whether the walk is still where the choices lead. */
static bool take_step(network_walk *walk, network_progress *progress, uint8_t *trial) {
    const uint32_t method = find_method(walk, progress);
    progress->steps++;
    if (method == UINT32_MAX && progress->count <= progress->kept) {
        progress->outcome = progress->was_cut ? LAM_PLAN_OUT_OF_ROOM : LAM_PLAN_IMPOSSIBLE;
        return false;
    }
    if (method == UINT32_MAX) {
        progress->next = (uint8_t)(trial[--progress->count] + 1);
        return false;
    }
    const walk_stop stop = enter(walk, method);
    if (stop == AT_DEAD_END || stop == AT_LIMIT) {
        progress->was_cut = progress->was_cut || stop == AT_LIMIT;
        progress->next = (uint8_t)(method + 1);
        return false;
    }
    trial[progress->count++] = (uint8_t)method;
    progress->next = 0;
    progress->outcome = stop == AT_END ? LAM_PLAN_FOUND : LAM_PLAN_SEARCHING;
    return true;
}

lam_plan_result lami_network_run(const network_plan *plan, void *state, uint64_t *budget,
                                 network_record *found) {
    network_progress *progress = plan_at(state, plan->state.progress);
    uint8_t *trial = plan_at(state, plan->state.trial);
    network_outline outline;
    network_walk walk = {plan, &outline, progress->available, progress->done};
    for (bool is_in_place = false; *budget > 0 && progress->outcome == LAM_PLAN_SEARCHING;
         --*budget) {
        if (!is_in_place) {
            lami_plan_unpack(&plan->model, plan_at(state, plan->state.start), &walk.state);
            if (replay(&walk, (network_record){trial, progress->count}) != AT_TASK) {
                progress->outcome = LAM_PLAN_IDLE;
                continue;
            }
        }
        is_in_place = take_step(&walk, progress, trial);
        if (progress->outcome == LAM_PLAN_SEARCHING && progress->steps >= plan->model.effort) {
            progress->outcome = LAM_PLAN_OUT_OF_ROOM;
        }
    }
    *found = (network_record){trial, progress->count};
    if (progress->outcome > LAM_PLAN_OUT_OF_ROOM ||
        (progress->outcome == LAM_PLAN_FOUND && !lami_network_outline(plan, *found, &outline))) {
        progress->outcome = LAM_PLAN_IDLE;
    }
    return (lam_plan_result){(lam_plan_outcome)progress->outcome, .steps = progress->steps};
}
