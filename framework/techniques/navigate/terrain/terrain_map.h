/* What a terrain and its passages are made of. */
#ifndef LAMINA_TERRAIN_MAP_H
#define LAMINA_TERRAIN_MAP_H

#include <lamina/techniques/navigate/terrain.h>

#include "../../space/frame.h"
#include "lanes.h"

enum {
    EDITS_KEPT = 256
};

/* Both ends are included. */
typedef struct cell_box {
    lam_cell first, last;
} cell_box;

/* Which cells are joined: see regions.c. */
typedef struct region_map {
    uint16_t *labels;    /* for each pair of cells, its part of its patch */
    uint32_t *roots;     /* for each part that reaches its patch's rim, its region */
    uint8_t *rim_counts; /* for each patch, how many do */
    int32_t across, down;
    bool stale; /* a rim has changed since the roots were found */
} region_map;

struct lam_passage {
    lam_passage *next;
    lam_cell block;
    lam_cells cells;
    lam_grid *grid;
    bit_lines rows, columns;
    jump_lanes lanes;
    float *costs; /* NULL until a cell of the terrain is neither plain nor blocked */
    region_map regions;
};

/* Of open cells. With none, `least` is above `most`. */
typedef struct cost_range {
    float least, most;
} cost_range;

/* An edit that has been checked, but not yet made. */
typedef struct terrain_draft {
    cell_box box;
    lam_grid *blocked;
    float common; /* the cost of its open cells, unless they are `varied`; 0 before the first */
    bool varied;
    bool asking;  /* the game's source of costs is running */
    float *costs; /* of the box's cells, row by row, if they are */
    uint32_t capacity;
} terrain_draft;

struct lam_terrain {
    lam_allocator allocator;
    lam_plane plane;
    double density[2];        /* cells for a unit of length, along x and y */
    double scale, most_slack; /* see terrain_slack() */
    lam_passage ground;       /* that of a single cell, which heads the list */
    cost_range range;
    cost_range *row_ranges;
    float *row_scratch;
    terrain_draft draft;
    uint32_t revision;
    uint32_t edit_count;
    cell_box edits[EDITS_KEPT]; /* by revision, in a ring */
};

static inline cell_box box_of_all(const lam_cells *cells) {
    return (cell_box){{0, 0}, {cells->columns - 1, cells->rows - 1}};
}

static inline double smaller(double first, double second) {
    return first < second ? first : second;
}

static inline double larger(double first, double second) {
    return first > second ? first : second;
}

/* The same cell, across any seam. */
static inline lam_cell cell_wrapped(const lam_cells *cells, lam_cell cell) {
    return (lam_cell){cells->wrap_x ? frame_wrap(cell.column, cells->columns) : cell.column,
                      cells->wrap_y ? frame_wrap(cell.row, cells->rows) : cell.row};
}

/* Here and in the next, the cell is within the passage or next to it. */
static inline bool passage_is_blocked(const lam_passage *passage, lam_cell cell) {
    return line_is_blocked(lines_at(&passage->rows, cell.row), cell.column);
}

static inline float passage_cost(const lam_passage *passage, lam_cell cell) {
    if (passage_is_blocked(passage, cell)) {
        return LAM_TERRAIN_BLOCKED;
    }
    return passage->costs ? passage->costs[frame_index(&passage->cells, cell)] : 1;
}

/* The same place within one lap. The way between places many laps apart is lost in rounding. */
static inline lam_vec2 terrain_wrap(const lam_terrain *terrain, lam_vec2 point) {
    const lam_plane *plane = &terrain->plane;
    return plane->wrap.x > 0 || plane->wrap.y > 0 ? lam_plane_wrap(plane, point) : point;
}

static inline bool terrain_is_uniform(const lam_terrain *terrain) {
    return terrain->range.least >= terrain->range.most;
}

static inline double magnitude(lam_vec2 point) {
    return (double)lam_max(fabsf(point.x), fabsf(point.y));
}

/* What rounding to floats may have moved things by, near a point of that magnitude. Less overlap is
 * a touch. A cell's centre has been through four roundings, and a radius through as many. */
static inline double terrain_slack(const lam_terrain *terrain, double size, float radius) {
    return smaller((size + terrain->scale + (double)radius) * 0x1p-21, terrain->most_slack);
}

/* 1 if a cell within the grid is solid. */
static inline uint32_t tile_bit(const lam_grid *grid, int32_t column, int32_t row) {
    const uint32_t x = (uint32_t)column, y = (uint32_t)row;
    return grid->tiles[y / TILE_SIDE * grid->row_tiles + x / TILE_SIDE] >>
               (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE) &
           1;
}

static inline const uint64_t *grid_row(const lam_grid *grid, int32_t row) {
    return &grid->words[(size_t)row * grid->row_words];
}

/* The bits of a row's word that lie from column `first` to `last`. Some must. */
static inline uint64_t word_mask(int32_t word, int32_t first, int32_t last) {
    return UINT64_MAX << most_of(first - word * WORD_BITS, 0) &
           UINT64_MAX >> most_of((word + 1) * WORD_BITS - 1 - last, 0);
}

/* ---- passage.c ---- */

/* Given its `block` and `cells`. Every cell starts blocked. Release it even if this fails. */
bool lami_passage_create(lam_passage *passage, const lam_allocator *allocator);
void lami_passage_release(lam_passage *passage, const lam_allocator *allocator);

/* Gives it an array of costs, if it has none. */
bool lami_passage_weigh(lam_passage *passage, const lam_allocator *allocator);

/* Changes a cell in the rows and the costs. All else follows those when it is refreshed. */
void lami_passage_put(lam_passage *passage, lam_cell cell, float cost);

/* Brings every passage up to date with a change to the ground's cells. */
void lami_passages_refresh(lam_terrain *terrain, cell_box changed);

/* NULL if it has not been made. */
const lam_passage *lami_passage_find(const lam_terrain *terrain, float radius);

/* ---- regions.c ---- */

bool lami_regions_create(lam_passage *passage, const lam_allocator *allocator);
void lami_regions_release(lam_passage *passage, const lam_allocator *allocator);

/* After a change, call the first for each box that it fell in, and then the second. */
void lami_regions_label(lam_passage *passage, cell_box changed);
void lami_regions_join(lam_passage *passage);

/* A number that the cell shares with just those that it is joined to; 0 if it is blocked. */
uint32_t lami_region_at(const lam_passage *passage, lam_cell cell);

/* ---- sight.c ---- */

/* Whether a leg is clear, and is not a diagonal between cells' centres that grazes a corner. The
 * search forbids that move, however thin the traveller. */
bool lami_leg_is_open(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to, float radius);

/* ---- nearest.c ---- */

/* The open cell whose centre is nearest, within `range`, in a region or, for 0, in any. */
bool lami_passage_nearest(const lam_passage *passage, lam_vec2 point, double range, uint32_t region,
                          lam_cell *found);

#endif
