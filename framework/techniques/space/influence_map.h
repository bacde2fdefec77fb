/* The inside of an influence map. */
#ifndef LAMINA_SPACE_INFLUENCE_MAP_H
#define LAMINA_SPACE_INFLUENCE_MAP_H

#include <lamina/techniques/space/influence.h>

#include "influence_stencil.h"

/* Stamps count in these parts of 1. */
#define INFLUENCE_PARTS 4096.0f

enum {
    INFLUENCE_SEAM_ROWS = 2,
    INFLUENCE_FARTHEST = 1 << 22 /* cells that a map may move: beyond, floats would lose them */
};

struct lam_influence {
    lam_influence_def def;
    lam_cells cells;
    size_t area;
    /* Sums wrap round, so that even an overflow is undone exactly. A flag map has one whole plane
     * of counts in `stamped` for each flag, and keeps the flags themselves in `refreshed`. */
    uint32_t *stamped;
    uint32_t *refreshed; /* NULL, like `deposits`, until lami_influence_furnish() */
    /* Each has a margin, so that a row may be read from one cell before it to one after. */
    float *deposits; /* NULL on a flag map */
    float *spare;    /* NULL unless the map paints from itself */
    /* A map that spreads has room for one more row after its deposits. Each pass moves them by a
     * row, there or back, and keeps the first two rows of each band in `seams` until the pass ends.
     */
    float *seams;
    bool is_displaced;
    /* Each is false only if its plane is all zero, which spares a reader the trip to memory. */
    bool has_stamps, has_refresh, has_deposits;
    lam_cell shift;  /* how far it has moved */
    uint8_t *memory; /* of the planes that it was made with */
    uint8_t *later;  /* and of the rest */
    stencil_rack stencils;
};

static inline bool influence_has_flags(const lam_influence *map) {
    return map->def.kind == LAM_INFLUENCE_FLAGS;
}

/* Makes the planes that a map which expects only stamps lacks. False if memory ran out. */
bool lami_influence_furnish(lam_influence *map);

/* Of its stamps and refresh, less `without` parts, and its deposits. Not for a flag map. */
static inline float influence_value_at(const lam_influence *map, size_t at, uint32_t without) {
    const uint32_t parts = map->stamped[at] - without;
    if (!map->deposits) {
        return (float)(int32_t)parts / INFLUENCE_PARTS;
    }
    return (float)(int32_t)(parts + map->refreshed[at]) / INFLUENCE_PARTS + map->deposits[at];
}

/* Moves the frame, and not the values. */
void lami_influence_place(lam_influence *map, lam_cell shift);

/* The cells that a stamp may mark along one axis, counted from `home` and not yet wrapped. */
typedef struct footprint_axis {
    int32_t home, first, last;
    float shift; /* from the stamp to the centre of its home cell, in cells */
    float cell_size;
} footprint_axis;

/* A stamp made ready for one map. */
typedef struct footprint {
    footprint_axis x, y;
    float radius, outer, inverse_reach;
    float linear, square, cube; /* the falloff as a polynomial */
    float parts;                /* its strength */
    uint32_t flags;
    lam_vec2 direction; /* of a danger stamp's path */
    float length;
} footprint;

/* The stamp must pass lam_influence_check(). */
footprint lami_footprint_make(const lam_influence *map, const lam_stamp *stamp);

/* What a stamp adds to one cell: parts, or on a flag map a count. */
uint32_t lami_footprint_amount(const lam_influence *map, const footprint *print, lam_cell cell);

/* What a stamp adds to the square of four cells whose least is `corner`, row by row. All are on the
 * map. A bad stamp adds nothing. */
void lami_stamp_square(const lam_influence *map, const lam_stamp *stamp, lam_cell corner,
                       uint32_t amounts[4]);

/* Work on a map is shared out in bands of rows. */
typedef struct row_band {
    int32_t first, end;
} row_band;

static inline row_band influence_band(const lam_influence *map, uint32_t index, uint32_t count) {
    const uint32_t rows = (uint32_t)map->cells.rows;
    return (row_band){(int32_t)(rows * index / count), (int32_t)(rows * (index + 1) / count)};
}

/* `work` is a rough count of cells. Waking the workers is not worth a small job. */
static inline uint32_t influence_band_count(const lam_jobs *jobs, size_t work) {
    const size_t least_shared = 1 << 15;
    if (!jobs || jobs->threads < 2 || work < least_shared) {
        return 1;
    }
    return jobs->threads < LAM_MAX_THREADS ? jobs->threads : LAM_MAX_THREADS;
}

/* Thinner bands would be mostly seams. */
static inline uint32_t influence_most_spreading_bands(const lam_cells *cells) {
    const uint32_t bands = (uint32_t)cells->rows / 16;
    return bands < 1 ? 1 : bands < LAM_MAX_THREADS ? bands : LAM_MAX_THREADS;
}

static inline void influence_run_bands(const lam_jobs *jobs, lam_job *task, void *context,
                                       uint32_t band_count) {
    const lam_jobs alone = {0};
    lam_jobs_run(jobs ? jobs : &alone, task, context, band_count);
}

static inline uint32_t influence_all_flags(const lam_influence *map) {
    return UINT32_MAX >> (LAM_INFLUENCE_MAX_FLAGS - map->def.flag_count);
}

#endif
