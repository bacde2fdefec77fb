/* A tick's searches. Workers cannot share them, so they run beside other work that workers can. */
#include "navigation.h"
#include "routing.h"

enum {
    CELLS_FOR_A_STEP = 2 /* a field's cell is this much less work than a search's node */
};

/* Fields come first, since each serves many, but paths that are waiting are left half. */
static void search(navigation *ground) {
    const navigation_parts *parts = &ground->parts;
    uint32_t budget = parts->budget;
    lam_error error;
    if (parts->fields) {
        const uint32_t share =
            lam_path_queue_waiting(parts->queue) > 0 ? budget / 2 : budget - budget / 8;
        const uint32_t cells =
            share < UINT32_MAX / CELLS_FOR_A_STEP ? share * CELLS_FOR_A_STEP + 1 : UINT32_MAX;
        uint32_t left = cells;
        if (lam_flow_set_run(parts->fields, &left, &error) != LAM_OK) {
            ground->trouble = error;
        }
        budget -= (cells - left) / CELLS_FOR_A_STEP;
    }
    if (lam_path_queue_run(parts->queue, &budget, &error) != LAM_OK) {
        ground->trouble = error;
    }
}

/* A finder of the game's own is called only on the game's thread. */
static bool is_built_in(const navigation *ground) {
    return ground->parts.terrain || ground->parts.mesh || ground->parts.waypoints;
}

static void search_all(navigation *first, bool built_in) {
    for (navigation *ground = first; ground; ground = ground->next) {
        if (is_built_in(ground) == built_in) {
            search(ground);
        }
    }
}

/* A job system that slips the searches in among the first tasks that it is given. */
typedef struct sideline {
    const lam_jobs *jobs;
    navigation *waiting; /* NULL once they have been */
    navigation *first;
    lam_job *task;
    void *context;
} sideline;

static void run_either(void *context, uint32_t index) {
    const sideline *side = context;
    if (index == 0) {
        search_all(side->first, true);
    } else {
        side->task(side->context, index - 1);
    }
}

static void run_beside(void *user, lam_job *task, void *context, uint32_t count) {
    sideline *side = user;
    if (!side->waiting) {
        lam_jobs_run(side->jobs, task, context, count);
        return;
    }
    *side = (sideline){side->jobs, NULL, side->waiting, task, context};
    lam_jobs_run(side->jobs, run_either, side, count + 1);
}

void lami_routing_search(lam_world *world, void (*other)(lam_world *world, const lam_jobs *jobs)) {
    const navigation_list *list = lami_navigation_list(world);
    navigation *first = list ? list->first : NULL;
    sideline side = {lam_world_jobs(world), first};
    other(world, &(lam_jobs){run_beside, &side, side.jobs->threads});
    search_all(side.waiting, true);
    search_all(first, false);
    for (navigation *ground = first; ground; ground = ground->next) {
        if (ground->trouble.status != LAM_OK) {
            lami_navigation_report(world, ground, &ground->trouble);
            ground->trouble.status = LAM_OK;
        }
    }
}
