/* Time passing on an influence map: decay, diffusion and trails. */
#include "influence_map.h"

enum {
    MAX_STEP_SECONDS = 60
};

typedef struct step_job {
    const lam_influence *map;
    uint32_t band_count;
    float own, across, down; /* a cell's weight and its neighbours', decay included */
    float trail;             /* deposited for each part that is stamped */
    bool spreads;            /* into the spare plane. Otherwise each cell changes where it lies */
} step_job;

/* Far less than a stamp can show becomes zero, before it gets small enough to slow the processor.
 */
static inline float settle(float value) {
    return fabsf(value) >= 0x1p-30f ? value : 0;
}

static inline float blend(step_job job, float own, float across, float down) {
    return settle(job.own * own + job.across * across + job.down * down);
}

/* At an edge that does not wrap a cell is its own neighbour, so nothing leaks out. */
static int32_t neighbour(int32_t index, int32_t step, int32_t count, bool wraps) {
    const int32_t next = index + step;
    return next >= 0 && next < count ? next : wraps ? frame_wrap(next, count) : index;
}

LAM_ALWAYS_INLINE void spread_row(step_job job, const float *restrict above,
                                  const float *restrict row, const float *restrict below,
                                  float *restrict next) {
    const int32_t columns = job.map->cells.columns;
    const bool wraps = job.map->cells.wrap_x;
    /* The two ends come out wrong here, but leaving them out would misalign every vector. */
    for (int32_t i = 0; i < columns; i++) {
        next[i] = blend(job, row[i], row[i - 1] + row[i + 1], above[i] + below[i]);
    }
    const int32_t ends[] = {0, columns - 1};
    for (uint32_t end = 0; end < LAM_COUNT(ends); end++) {
        const int32_t i = ends[end];
        const float across =
            row[neighbour(i, -1, columns, wraps)] + row[neighbour(i, 1, columns, wraps)];
        next[i] = blend(job, row[i], across, above[i] + below[i]);
    }
}

LAM_ALWAYS_INLINE void fade_row(float kept, float *row, size_t count) {
    for (size_t i = 0; i < count; i++) {
        row[i] = settle(kept * row[i]);
    }
}

LAM_ALWAYS_INLINE void leave_trail(float trail, const uint32_t *restrict stamped,
                                   const uint32_t *restrict refreshed, float *restrict next,
                                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        next[i] += trail * (float)(int32_t)(stamped[i] + refreshed[i]);
    }
}

/* Its loops have no branches, so the compiler fits them to its caller's vectors. */
LAM_ALWAYS_INLINE void step_rows(step_job job, uint32_t index) {
    const lam_influence *map = job.map;
    const lam_cells *cells = &map->cells;
    const size_t columns = (size_t)cells->columns;
    const row_band band = influence_band(map, index, job.band_count);
    for (int32_t row = band.first; row < band.end; row++) {
        const size_t at = (size_t)row * columns;
        float *next = (job.spreads ? map->spare : map->deposits) + at;
        if (job.spreads) {
            const size_t above = (size_t)neighbour(row, -1, cells->rows, cells->wrap_y) * columns;
            const size_t below = (size_t)neighbour(row, 1, cells->rows, cells->wrap_y) * columns;
            spread_row(job, map->deposits + above, map->deposits + at, map->deposits + below, next);
        } else {
            fade_row(job.own, next, columns);
        }
        if (job.trail > 0) {
            leave_trail(job.trail, map->stamped + at, map->refreshed + at, next, columns);
        }
    }
}

static void step_band(void *context, uint32_t index) {
    step_rows(*(const step_job *)context, index);
}

#ifdef LAM_HAS_AVX2
LAM_TARGET_AVX2 static void step_band_avx2(void *context, uint32_t index) {
    step_rows(*(const step_job *)context, index);
}
#endif

static lam_job *choose_stepper(lam_vectors wanted) {
#ifdef LAM_HAS_AVX2
    if (lam_vectors_choose(wanted) == LAM_VECTORS_AVX2) {
        return step_band_avx2;
    }
#endif
    (void)wanted;
    return step_band;
}

/* The share of a cell that moves to each neighbour in this time, which widens the variance by
 * spread squared each second however the time is cut up. */
static float outflow(float spread, float cell_size, float seconds) {
    const float cells = spread / cell_size;
    return cells * cells * seconds / 2;
}

lam_status lam_influence_step(lam_influence *map, float seconds, const lam_jobs *jobs,
                              lam_error *error) {
    if (!(seconds >= 0 && seconds <= MAX_STEP_SECONDS)) {
        return lam_error_set(error, LAM_INVALID,
                             "an influence map cannot step by %g seconds: give from 0 to %d",
                             (double)seconds, MAX_STEP_SECONDS);
    }
    const lam_influence_def *def = &map->def;
    const bool changes = def->half_life > 0 || def->spread > 0;
    if (seconds == 0 || !(def->trail > 0 || (map->has_deposits && changes))) {
        return LAM_OK;
    }
    const float across = outflow(def->spread, map->cells.cell_size.x, seconds);
    const float down = outflow(def->spread, map->cells.cell_size.y, seconds);
    /* A cell that gives away more than half of itself in one pass makes a chequerboard. */
    const int32_t passes = frame_ceiling(4 * (double)(across + down), 1, INT32_MAX);
    const float share = 1 / (float)passes;
    const float ln_2 = 0.69314718f;
    const float decay = def->half_life > 0 ? ln_2 * (seconds * share / def->half_life) : 0;
    const float kept = lam_exp(-decay);
    /* What is laid down during a pass has partly decayed by its end. For a slight decay the exact
     * quotient cancels badly, and its series serves. */
    const float laid = decay > 0.01f ? (1 - kept) / decay : 1 - decay / 2;
    step_job job = {
        .map = map,
        .band_count = influence_band_count(jobs, map->area),
        .own = kept * (1 - 2 * share * (across + down)),
        .across = kept * share * across,
        .down = kept * share * down,
        .trail = def->trail * seconds * share * laid / INFLUENCE_PARTS,
        .spreads = def->spread > 0,
    };
    for (int32_t pass = 0; pass < passes; pass++) {
        influence_run_bands(jobs, choose_stepper(def->vectors), &job, job.band_count);
        if (job.spreads) {
            float *stepped = map->spare;
            map->spare = map->deposits;
            map->deposits = stepped;
        }
    }
    map->has_deposits = true;
    return LAM_OK;
}
