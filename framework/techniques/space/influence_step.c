/* Time passing on an influence map: decay, diffusion and trails. */
#include "influence_map.h"

#include <string.h>

enum {
    MAX_STEP_SECONDS = 60,
    WIDEST_VECTOR = 8, /* floats */
};

typedef struct step_job {
    const lam_influence *map;
    uint32_t band_count;
    float own, across, down; /* a cell's weight and its neighbours', decay included */
    float trail;             /* deposited for each part that is stamped */
    bool spreads;            /* otherwise each cell changes where it lies */
} step_job;

/* Far less than a stamp can show becomes zero, before it gets small enough to slow the processor.
 */
static inline float settle(float value) {
    return fabsf(value) >= 0x1p-30f ? value : 0;
}

static inline float blend(step_job job, float own, float across, float down) {
    return settle(job.own * own + job.across * across + job.down * down);
}

/* At an edge that does not wrap a cell is its own neighbour, so nothing leaks out. `step` is 1 or
 * -1. */
static int32_t neighbour(int32_t index, int32_t step, int32_t count, bool wraps) {
    const int32_t next = index + step;
    return next >= 0 && next < count ? next : wraps ? next - step * count : index;
}

LAM_ALWAYS_INLINE void spread_cells(step_job job, float *restrict behind, const float *restrict row,
                                    const float *restrict ahead, int32_t count) {
#if defined(__GNUC__) && !defined(__clang__) /* which unrolls unasked */
#pragma GCC unroll 4
#endif
    for (int32_t i = 0; i < count; i++) {
        behind[i] = blend(job, row[i], row[i - 1] + row[i + 1], behind[i] + ahead[i]);
    }
}

/* Writes a row's next values over one of its two neighbours. */
LAM_ALWAYS_INLINE void spread_row(step_job job, float *behind, const float *row,
                                  const float *ahead) {
    const int32_t columns = job.map->cells.columns;
    const bool wraps = job.map->cells.wrap_x;
    const int32_t ends[] = {0, columns - 1};
    float at_ends[LAM_COUNT(ends)];
    for (uint32_t end = 0; end < LAM_COUNT(ends); end++) {
        const int32_t i = ends[end];
        const float across =
            row[neighbour(i, -1, columns, wraps)] + row[neighbour(i, 1, columns, wraps)];
        at_ends[end] = blend(job, row[i], across, behind[i] + ahead[i]);
    }
    /* The two ends come out wrong here, but leaving them out would misalign every vector. The cell
     * past one end is the other end of `behind`, so for `restrict` they go in separate calls. */
    if (columns > 2) {
        const int32_t part = columns > WIDEST_VECTOR ? WIDEST_VECTOR : 1;
        spread_cells(job, behind, row, ahead, part);
        spread_cells(job, behind + part, row + part, ahead + part, columns - part);
    }
    behind[0] = at_ends[0];
    behind[columns - 1] = at_ends[1];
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

/* A pass that spreads writes each row over the one that it has just left behind, so it touches one
 * plane and not two. It goes down the rows and back up by turns, starting on those in the cache. */
static inline int32_t nth_row(const lam_influence *map, row_band band, int32_t nth) {
    return map->is_displaced ? band.first + nth : band.end - 1 - nth;
}

static inline float *next_plane(const lam_influence *map) {
    return map->is_displaced ? map->deposits - map->cells.columns
                             : map->deposits + map->cells.columns;
}

/* A band's first rows would be written over those that another band, or a wrap, has yet to read. */
static inline float *seam_row(const lam_influence *map, uint32_t band, int32_t nth) {
    return map->seams +
           ((size_t)band * INFLUENCE_SEAM_ROWS + (size_t)nth) * (size_t)map->cells.columns;
}

static void end_spreading_pass(lam_influence *map, uint32_t band_count) {
    const size_t columns = (size_t)map->cells.columns;
    for (uint32_t index = 0; index < band_count; index++) {
        const row_band band = influence_band(map, index, band_count);
        for (int32_t nth = 0; nth < INFLUENCE_SEAM_ROWS && nth < band.end - band.first; nth++) {
            memcpy(next_plane(map) + (size_t)nth_row(map, band, nth) * columns,
                   seam_row(map, index, nth), columns * sizeof(float));
        }
    }
    map->deposits = next_plane(map);
    map->is_displaced = !map->is_displaced;
}

/* Its loops have no branches, so the compiler fits them to its caller's vectors. */
LAM_ALWAYS_INLINE void step_rows(step_job job, uint32_t index) {
    const lam_influence *map = job.map;
    const lam_cells *cells = &map->cells;
    const size_t columns = (size_t)cells->columns;
    const row_band band = influence_band(map, index, job.band_count);
    for (int32_t nth = 0; nth < band.end - band.first; nth++) {
        const int32_t row = job.spreads ? nth_row(map, band, nth) : band.first + nth;
        const size_t at = (size_t)row * columns;
        float *next = map->deposits + at;
        if (job.spreads) {
            const int32_t way = map->is_displaced ? 1 : -1;
            const size_t behind =
                (size_t)neighbour(row, -way, cells->rows, cells->wrap_y) * columns;
            const size_t ahead = (size_t)neighbour(row, way, cells->rows, cells->wrap_y) * columns;
            next = map->deposits + behind;
            if (nth < INFLUENCE_SEAM_ROWS) {
                next = memcpy(seam_row(map, index, nth), next, columns * sizeof *next);
            }
            spread_row(job, next, map->deposits + at, map->deposits + ahead);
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
    if (job.spreads && job.band_count > influence_most_spreading_bands(&map->cells)) {
        job.band_count = influence_most_spreading_bands(&map->cells);
    }
    for (int32_t pass = 0; pass < passes; pass++) {
        influence_run_bands(jobs, choose_stepper(def->vectors), &job, job.band_count);
        if (job.spreads) {
            end_spreading_pass(map, job.band_count);
        }
    }
    map->has_deposits = true;
    return LAM_OK;
}
