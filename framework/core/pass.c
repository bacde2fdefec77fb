/* Runs one layer over its agents, shared among the lanes. */
#include "cursor.h"

enum {
    /* Fewer agents than this are not worth waking a thread for. */
    ROWS_PER_LANE = 16
};

typedef struct pass {
    lam_world *world;
    int32_t layer;
    bool serial; /* which of the layer's archetypes this pass covers */
    uint64_t rows;
    uint32_t lanes;
} pass;

static const lami_stage *stage_in(const pass *work, const lami_archetype *archetype) {
    const lami_stage *stage = archetype->stages[work->layer];
    return stage && !stage->off && stage->serial == work->serial ? stage : NULL;
}

static pass plan_pass(lam_world *world, int32_t layer, bool serial) {
    pass work = {world, layer, serial};
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        if (stage_in(&work, world->archetypes[i])) {
            work.rows += world->archetypes[i]->rows;
        }
    }
    return work;
}

static void run_cursor(lami_cursor *cursor) {
    if (cursor->stage->def->update) {
        cursor->stage->def->update(&cursor->self);
    }
    /* An update that returned early must not leave links into a mailbox about to be emptied. */
    while (lam_self_next(&cursor->self)) {
    }
    cursor->lane->turns += cursor->taken;
}

static LAM_NEVER_INLINE void run_timed(const pass *work, lami_cursor *cursor) {
    lam_span span = {
        .kind = LAM_SPAN_UPDATES,
        .layer = (uint32_t)work->layer,
        .archetype = cursor->archetype->handle,
        .agents = cursor->end_row - cursor->next_row,
        .worker = work->lanes > 1 ? (uint32_t)(cursor->lane - work->world->lanes) : 0,
        .start = lam_clock_seconds(),
    };
    run_cursor(cursor);
    span.end = lam_clock_seconds();
    lami_taps_note_span(cursor->lane, &span);
}

/* `first` and `end` count rows across all the archetypes of the pass. */
static void run_rows(const pass *work, lami_lane *lane, uint64_t first, uint64_t end) {
    const lam_world *world = work->world;
    uint64_t base = 0;
    for (uint32_t i = 0; i < world->archetype_count && base < end; i++) {
        const lami_archetype *archetype = world->archetypes[i];
        const lami_stage *stage = stage_in(work, archetype);
        if (!stage || archetype->rows == 0) {
            continue;
        }
        if (base + archetype->rows > first) {
            lami_cursor cursor = lami_cursor_make(world, archetype, stage, lane);
            lami_cursor_span(&cursor, first > base ? (uint32_t)(first - base) : 0,
                             end - base < archetype->rows ? (uint32_t)(end - base)
                                                          : archetype->rows);
            if (world->taps.spans) {
                run_timed(work, &cursor);
            } else {
                run_cursor(&cursor);
            }
        }
        base += archetype->rows;
    }
}

static void run_lane(void *context, uint32_t index) {
    const pass *work = context;
    run_rows(work, &work->world->lanes[1 + index], work->rows * index / work->lanes,
             work->rows * (index + 1) / work->lanes);
}

uint32_t lami_pass_run(lam_world *world, int32_t layer) {
    pass shared = plan_pass(world, layer, false);
    const pass serial = plan_pass(world, layer, true);
    if (shared.rows + serial.rows == 0) {
        return 0;
    }
    if (world->tracing) {
        lami_causes_begin_pass(world);
    }
    const uint64_t worthwhile = shared.rows / ROWS_PER_LANE;
    shared.lanes = worthwhile < world->lane_count ? (uint32_t)worthwhile : world->lane_count - 1;
    if (shared.lanes > 1) {
        world->activity = LAMI_UPDATING_ON_WORKERS;
        lam_jobs_run(&world->timed_jobs, run_lane, &shared, shared.lanes);
        world->activity = LAMI_UPDATING;
    } else {
        const double start = lam_clock_seconds();
        shared.lanes = 1;
        world->activity = LAMI_UPDATING;
        run_lane(&shared, 0);
        world->times.parallel_seconds += lam_clock_seconds() - start;
    }
    /* Serial archetypes come last at any thread count, so the order of what they queue is fixed. */
    run_rows(&serial, &world->lanes[shared.lanes], 0, serial.rows);
    world->activity = LAMI_AT_REST;
    if (world->tracing) {
        lami_causes_end_pass(world, shared.lanes);
    }
    return shared.lanes;
}
