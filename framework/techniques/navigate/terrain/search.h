/* A search of a terrain: what A* and jump point search share. */
#ifndef LAMINA_TERRAIN_SEARCH_H
#define LAMINA_TERRAIN_SEARCH_H

#include "terrain_map.h"

/* A cell that has been reached. Node 0 is not used, and node 1 is the start. */
typedef struct search_node {
    double cost;
    uint32_t parent;
    float ground; /* A*: the cost of its cell, with the danger there when it was reached */
    uint16_t column, row;
    uint8_t heading; /* in which it was reached */
    bool closed;
} search_node;

/* Even headings are straight, and each odd one lies between its neighbours. */
enum {
    EAST,
    SOUTH_EAST,
    SOUTH,
    SOUTH_WEST,
    WEST,
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    HEADINGS, /* and the heading of the start */
};

static inline lam_cell heading_step(uint32_t heading) {
    static const lam_cell steps[HEADINGS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                             {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return steps[heading % HEADINGS];
}

/* What a traveller pays to cross a terrain. */
typedef struct tariff {
    const lam_terrain *terrain;
    const lam_passage *passage; /* NULL if no search has needed it yet */
    const lam_influence *danger; /* NULL unless it is cautious */
    float radius, caution;
} tariff;

typedef struct terrain_search {
    lam_terrain *terrain;
    lam_terrain_search_def def;
    tariff tariff;
    lam_cell start, goal;
    bool hopeless;      /* there is no path */
    bool falls_short;   /* the goal stands in for one that cannot be reached */
    bool jumps;         /* rather than A* */
    bool out_of_memory;
    double width, height, diagonal; /* the lengths of the three moves */
    double least_cost;              /* of a unit of length. Jumps count it as 1 */

    uint32_t *node_at; /* for each cell, or 0 */
    search_node *nodes;
    uint32_t node_count, node_capacity;
    uint64_t *queue; /* a heap of keys */
    uint32_t queue_count, queue_capacity;
} terrain_search;

static inline lam_cell node_cell(const search_node *node) {
    return (lam_cell){node->column, node->row};
}

/* The length of the shortest way over so many columns and rows, with nothing in the way. */
static inline double search_span(const terrain_search *search, int32_t columns, int32_t rows) {
    const int32_t both = least_of(columns, rows);
    return both * search->diagonal + (columns - both) * search->width +
           (rows - both) * search->height;
}

static inline int32_t cells_apart(int32_t first, int32_t second, int32_t count, bool wraps) {
    const int32_t apart = first > second ? first - second : second - first;
    return wraps ? least_of(apart, count - apart) : apart;
}

/* Never more than the cost from a cell to the goal. */
static inline double search_estimate(const terrain_search *search, lam_cell cell) {
    const lam_cells *cells = &search->tariff.passage->cells;
    return search->least_cost *
           search_span(search,
                       cells_apart(cell.column, search->goal.column, cells->columns, cells->wrap_x),
                       cells_apart(cell.row, search->goal.row, cells->rows, cells->wrap_y));
}

/* ---- The queue ----
 *
 * A key is the leading bits of a node's estimated total, which is still finer than a float, and then
 * its number, inverted so that of equals the newest is first. A node that is improved is queued
 * again, and its old key is passed over when it comes up. */

enum {
    NODE_BITS = 27, /* enough for LAM_MAX_CELLS, counted from 1 */
    NODE_MASK = (1 << NODE_BITS) - 1,
};

static inline void queue_lift(uint64_t *queue, uint32_t place, uint64_t key) {
    for (; place > 0 && queue[(place - 1) / 2] > key; place = (place - 1) / 2) {
        queue[place] = queue[(place - 1) / 2];
    }
    queue[place] = key;
}

static inline void queue_push(terrain_search *search, uint32_t node, double total) {
    uint64_t bits;
    memcpy(&bits, &total, sizeof bits);
    queue_lift(search->queue, search->queue_count++, (bits << 1 | NODE_MASK) - node);
}

/* Closes and returns the most promising open node, or 0. */
static inline uint32_t queue_pop(terrain_search *search) {
    uint64_t *queue = search->queue;
    while (search->queue_count > 0) {
        const uint32_t node = ~(uint32_t)queue[0] & NODE_MASK;
        const uint32_t count = --search->queue_count;
        uint32_t hole = 0;
        for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
            child += queue[child + 1] < queue[child];
            queue[hole] = queue[child];
            hole = child;
        }
        queue_lift(queue, hole, queue[count]);
        if (!search->nodes[node].closed) {
            search->nodes[node].closed = true;
            return node;
        }
    }
    return 0;
}

/* Makes room for `more` nodes and keys, or sets `out_of_memory`. */
bool lami_search_grow(terrain_search *search, uint32_t more);

static inline bool search_make_room(terrain_search *search, uint32_t more) {
    return (search->node_count + more <= search->node_capacity &&
            search->queue_count + more <= search->queue_capacity) ||
           lami_search_grow(search, more);
}

/* Each expands nodes until it closes the goal or none is left, and returns true, or until the
 * budget or the memory runs out. */
bool lami_search_a_star(terrain_search *search, uint32_t *budget);
bool lami_search_jump(terrain_search *search, uint32_t *budget);

/* ---- tariff.c ---- */

/* The cost of an open cell of the passage, danger included. */
float lami_tariff_cell(const tariff *rates, lam_cell cell);

/* The cost of a straight leg that is clear. `dearest` may be NULL. */
double lami_tariff_leg(const tariff *rates, lam_vec2 from, lam_vec2 to, float *dearest);

/* ---- trace.c ---- */

/* The cell in which an end of a query counts as lying. */
bool lami_search_place(const terrain_search *search, lam_vec2 point, float snap, lam_cell *cell);

/* Gives the finder the path to a node, and sets the slice's cost. False if that fails. */
bool lami_search_trace(const terrain_search *search, uint32_t last, lam_pathfinder *finder,
                       lam_search_slice *slice);

/* ---- smooth.c ---- */

/* Straightens the finder's `count` points, which are joined by clear legs, and sets `cost`. */
bool lami_path_smooth(const tariff *rates, lam_pathfinder *finder, uint32_t count, double *cost);

#endif
