/* What a flow field is made of.
 *
 * A layer is a search outward from its ends, which remembers every cheapest way out of each cell.
 * A plain field has one layer. A field for fleeing has two: how far off the threats are, and then
 * the way to where that is greatest.
 *
 * Work goes in rounds. A round searches its own copy of the costs, and what changes meanwhile waits
 * for the next, so ceaseless edits cannot starve the far cells. The first round builds the field.
 *
 * Layers cover only a window of the map, which holds all that the field's range can reach. Patches
 * count from its corner.
 */
#ifndef LAMINA_FLOW_STATE_H
#define LAMINA_FLOW_STATE_H

#include <lamina/techniques/navigate/flow.h>

#include "../terrain/terrain_map.h"

enum {
    WAYS = 8, /* from +x toward +y; the odd ones are diagonal */
    STRAIGHT_WAYS = 0x55,
    DIAGONAL_WAYS = 0xaa,
    PATCH_SIDE = 8,
    PATCH_CELLS = PATCH_SIDE * PATCH_SIDE,
    ZONES_ACROSS = 8,
};

/* A cell is in at most one list. */
enum {
    IN_NO_LIST,
    DOUBTED,   /* its ways may have become dearer */
    GATHERING, /* a neighbour may have a better way for it */
    ABANDONED, /* lost, and so it stays unless the search comes by */
    QUEUED,    /* the first bucket of the queue: see flow_lists.h */
    BUCKETS = 65,
    LISTS = QUEUED + BUCKETS,
};

/* A cell's marks. */
enum {
    REACHED = 1, /* its cost and its ways hold */
    ENDS = 2,    /* nothing is cheaper than to stop here */
    SHOWN = 4,   /* readers may follow `shown` */
};

/* A patch's marks. */
enum {
    SAMPLED = 1, /* without this its cells are all zero */
    STALE = 2,   /* its cells' costs may have changed */
};

typedef struct flow_cell {
    double cost;
    float ground; /* of a unit of length, or LAM_TERRAIN_BLOCKED; 0 until it is needed */
    uint32_t next, previous;
    uint8_t list, marks;
    uint8_t ways;  /* a bit for each that is cheapest */
    uint8_t shown; /* the same when it was last settled; none at an end */
} flow_cell;

typedef struct flow_layer {
    flow_cell *cells; /* row by row; then one for all that is outside, and the head of each list */
    uint8_t *patches;
    uint32_t cell_capacity, patch_capacity;
    uint32_t outside; /* its index */
    bool flees;
    bool has_stale; /* a patch has been marked since the last survey began */
} flow_layer;

typedef enum flow_stage {
    FLOW_RESTING,
    FLOW_SURVEYING,
    FLOW_DOUBTING,
    FLOW_GATHERING,
    FLOW_SPREADING,
    FLOW_SWEEPING,
} flow_stage;

typedef struct flow_end {
    lam_flow_goal goal;
    lam_cell cell; /* outside the map if it has none */
} flow_end;

/* A fingerprint for each part of a danger map. */
typedef struct danger_print {
    uint64_t zones[ZONES_ACROSS * ZONES_ACROSS];
} danger_print;

typedef struct flow_progress {
    uint32_t stage; /* a flow_stage */
    uint32_t layer;
    uint32_t cursor;   /* of the survey, in cells, patch by patch */
    uint32_t revision; /* of the terrain, up to which patches have been marked */
    uint64_t floor;    /* of the queue: no key in it is less */
    double scale;      /* from a cost to its key */
    float cheapest;    /* no ground that a layer holds is less */
    bool ends_stale;   /* the goals may belong in other cells */
    bool built;        /* a round has ended */
} flow_progress;

/* On an axis that wraps it is the whole map. */
typedef struct flow_window {
    lam_cell corner;
    int32_t columns, rows;
    float cheapest; /* it is wide enough while no ground costs less */
} flow_window;

struct lam_flow {
    lam_terrain *terrain;
    const lam_influence *danger;
    const lam_passage *passage; /* NULL until it is aimed */
    lam_cells cells;            /* the passage's */
    lam_flow_def def;           /* without its goals, which are in `ends` */
    flow_end *ends;
    uint32_t end_capacity;
    flow_window window;
    uint32_t patches_across, patch_count;
    float half_lengths[WAYS];
    double range, berth;
    flow_layer layers[2];
    flow_progress progress;
    danger_print print;
};

static inline lam_cell way_step(uint32_t way) {
    static const lam_cell steps[WAYS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                         {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return steps[way % WAYS];
}

/* Across any seam. It may be just outside the map. */
static inline lam_cell flow_beside(const lam_cells *cells, lam_cell cell, uint32_t way) {
    const lam_cell step = way_step(way);
    return cell_wrapped(cells, (lam_cell){cell.column + step.column, cell.row + step.row});
}

/* Whether all its neighbours are on the map, with no seam between. */
static inline bool flow_is_inland(const lam_cells *cells, lam_cell cell) {
    return cell.column > 0 && cell.row > 0 && cell.column < cells->columns - 1 &&
           cell.row < cells->rows - 1;
}

/* Of the ways to open cells, those that cut no corner. */
static inline uint32_t ways_allowed(uint32_t open) {
    return open & (STRAIGHT_WAYS | (open << 1 & (open >> 1 | open << (WAYS - 1))));
}

static inline bool flow_holds(const lam_flow *flow, lam_cell cell) {
    const flow_window *window = &flow->window;
    return (uint32_t)cell.column - (uint32_t)window->corner.column < (uint32_t)window->columns &&
           (uint32_t)cell.row - (uint32_t)window->corner.row < (uint32_t)window->rows;
}

/* Of a cell that it holds. */
static inline uint32_t flow_index(const lam_flow *flow, lam_cell cell) {
    const flow_window *window = &flow->window;
    return (uint32_t)((cell.row - window->corner.row) * window->columns + cell.column -
                      window->corner.column);
}

static inline uint32_t flow_patch_of(const lam_flow *flow, lam_cell cell) {
    const lam_cell corner = flow->window.corner;
    return (uint32_t)(cell.row - corner.row) / PATCH_SIDE * flow->patches_across +
           (uint32_t)(cell.column - corner.column) / PATCH_SIDE;
}

static inline cell_box flow_patch_box(const lam_flow *flow, uint32_t patch) {
    const flow_window *window = &flow->window;
    const lam_cell corner = window->corner;
    const int32_t x = (int32_t)(patch % flow->patches_across * PATCH_SIDE);
    const int32_t y = (int32_t)(patch / flow->patches_across * PATCH_SIDE);
    return (cell_box){{corner.column + x, corner.row + y},
                      {corner.column + least_of(x + PATCH_SIDE, window->columns) - 1,
                       corner.row + least_of(y + PATCH_SIDE, window->rows) - 1}};
}

static inline void flow_mark_stale(flow_layer *layer, uint32_t patch) {
    layer->patches[patch] |= STALE;
    layer->has_stale = true;
}

static inline bool flow_is_cautious(const lam_flow *flow) {
    return flow->danger && flow->def.caution > 0;
}

/* ---- flow.c ---- */

/* Checks all of a definition but its goals, and then one goal. */
lam_status lami_flow_check(const lam_flow_def *def, lam_error *error);
lam_status lami_flow_check_goal(const lam_flow_goal *goal, uint32_t index, lam_error *error);

/* Empties the field for a checked definition, and leaves its `ends` to be filled in. A failure
 * changes nothing. */
lam_status lami_flow_prepare(lam_flow *flow, const lam_flow_def *def, flow_window window,
                             lam_error *error);

/* Starts the field afresh if cheaper ground has carried its range beyond its window. */
lam_status lami_flow_keep_wide(lam_flow *flow, lam_error *error);

/* ---- flow_watch.c ---- */

void lami_danger_print(const lam_influence *danger, danger_print *print);

/* Marks the patches that have changed. `print` is read only by a cautious field. */
void lami_flow_notice(lam_flow *flow, const danger_print *print);

/* Whether any work is left, of what has been noticed. */
bool lami_flow_is_busy(const lam_flow *flow);

/* ---- flow_search.c ---- */

/* The cell in which a goal now counts as lying. */
lam_cell lami_flow_place(const lam_flow *flow, lam_vec2 goal);

/* Works on what has been noticed, and returns what is left of the budget. */
uint32_t lami_flow_work(lam_flow *flow, uint32_t budget);

#endif
