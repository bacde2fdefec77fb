/* What the files of the terrain analysis share.
 *
 * A cell is an index into arrays that have a solid border, one cell wide, round the grid. Lengths
 * here are in cells, but for those in the public structs.
 */
#ifndef LAMINA_SPACE_ANALYSIS_PARTS_H
#define LAMINA_SPACE_ANALYSIS_PARTS_H

#include <lamina/techniques/space/analyst.h>

enum {
    DIRECTIONS = 8, /* from +x toward +y, so the even ones are straight */
    ALL_MOVES = 0xFF,
    STRAIGHT_MOVES = 0x55,
    /* Whole numbers that are in the ratio of 1 to the root of 2, within 0.01%. */
    STRAIGHT_COST = 70,
    DIAGONAL_COST = 99,
};

#define UNREACHED UINT32_MAX

typedef struct lami_region_detail {
    uint32_t cell_count;
    uint32_t *walks; /* for each of its cells, the cost from each of its chokes */
    uint8_t shade;
} lami_region_detail;

struct lam_analysis {
    lam_arena arena;
    lam_analysis_def settings;
    lam_grid *walls, *screens;
    lam_cells cells;
    float unit; /* a cell's side */
    int32_t stride, count;
    int32_t steps[DIRECTIONS];

    bool *solid;
    uint8_t *moves; /* a bit for each direction in which a step may be taken */
    uint32_t *room; /* the square of twice the clearance */
    uint8_t *exposure, *cover;

    uint32_t *region_of;
    uint32_t *crossings; /* the choke on each cell's edge toward +x, and that toward +y */
    lam_map_region *regions;
    lami_region_detail *details;
    uint32_t region_count;
    lam_choke *chokes;
    int32_t (*doorsteps)[2]; /* the cells on either side of each choke's centre */
    uint32_t choke_count;

    uint32_t *slots;   /* each cell's number within its region */
    uint32_t *between; /* the cost from each choke to each; NULL if there are no tables */
};

static inline int32_t index_of(const lam_analysis *analysis, lam_cell cell) {
    return (cell.row + 1) * analysis->stride + cell.column + 1;
}

static inline lam_cell cell_of(const lam_analysis *analysis, int32_t index) {
    return (lam_cell){index % analysis->stride - 1, index / analysis->stride - 1};
}

/* A solid cell for a point beyond the edges. */
static inline int32_t index_at(const lam_analysis *analysis, lam_vec2 point) {
    const lam_cell cell = lam_cells_at(&analysis->cells, point);
    return lam_cells_contain(&analysis->cells, cell) ? index_of(analysis, cell) : 0;
}

static inline lam_vec2 center_of(const lam_analysis *analysis, int32_t index) {
    return lam_cells_center(&analysis->cells, cell_of(analysis, index));
}

static inline float width_of(uint32_t room) {
    return sqrtf((float)room);
}

static inline float length_of(const lam_analysis *analysis, uint32_t cost) {
    return cost == UNREACHED ? INFINITY : (float)cost / STRAIGHT_COST * analysis->unit;
}

/* 0 for what is negative or no number. */
static inline uint32_t cost_of(const lam_analysis *analysis, float length) {
    const float cost = length / analysis->unit * STRAIGHT_COST;
    return cost > 0 ? (uint32_t)lam_min(cost, (float)INT32_MAX) : 0;
}

/* The cost of a walk with nothing in the way. */
static inline uint32_t open_cost(lam_cell from, lam_cell to) {
    const int32_t across =
        from.column > to.column ? from.column - to.column : to.column - from.column;
    const int32_t down = from.row > to.row ? from.row - to.row : to.row - from.row;
    const int32_t diagonal = across < down ? across : down;
    return (uint32_t)(diagonal * DIAGONAL_COST + (across + down - 2 * diagonal) * STRAIGHT_COST);
}

/* The directions of a set that have the one on each side in it too. */
static inline uint32_t flanked_by(uint32_t moves) {
    return moves << 1 & (moves >> 1 | moves << (DIRECTIONS - 1));
}

static inline uint32_t without_corners(uint32_t moves) {
    return moves & (STRAIGHT_MOVES | flanked_by(moves));
}

/* Where `crossings` keeps the edge between two cells that are side by side. */
static inline int32_t edge_between(int32_t first, int32_t second) {
    return 2 * (first < second ? first : second) + (first != second + 1 && second != first + 1);
}

/* In a forest where each item names its parent. */
static inline int32_t root_of(int32_t *parents, int32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

/* ---- Searching (walk.c) ---- */

typedef struct lami_visit {
    int32_t cell;
    uint32_t cost;
} lami_visit;

/* Visits cells by rising cost. Steps have only two costs, so a plain queue for each keeps order. */
typedef struct lami_walk {
    const lam_analysis *analysis;
    uint32_t *costs;
    int32_t *origins; /* the start that each cell was reached from */
    lami_visit *queues[2];
    uint32_t heads[2], tails[2];
} lami_walk;

bool lami_walk_open(lami_walk *walk, const lam_analysis *analysis, lam_arena *arena);
void lami_walk_clear(lami_walk *walk);
void lami_walk_start(lami_walk *walk, int32_t cell); /* passes over a solid one */
bool lami_walk_next(lami_walk *walk, lami_visit *visit);
void lami_walk_spread(lami_walk *walk, lami_visit visit, uint32_t moves);

/* The moves from a cell that keep wholly within its region. */
uint32_t lami_moves_within(const lam_analysis *analysis, int32_t cell);

typedef struct lami_heap_entry {
    uint64_t key;
    int32_t item;
} lami_heap_entry;

/* Holds each item once at most. */
typedef struct lami_heap {
    lami_heap_entry *entries; /* from 1 */
    uint32_t *places;         /* of each item; 0 if it is not held */
    uint32_t count;
} lami_heap;

bool lami_heap_open(lami_heap *heap, int32_t items, lam_arena *arena);
void lami_heap_clear(lami_heap *heap);
void lami_heap_lower(lami_heap *heap, int32_t item, uint64_t key); /* or adds it */
int32_t lami_heap_take(lami_heap *heap);

struct lam_analyst {
    lam_arena arena;
    const lam_analysis *analysis;
    lami_walk walk;
    lami_heap heap;
    /* Each question has its own use for these. */
    uint64_t *totals;  /* one for each cell */
    int32_t *links[4]; /* two for each cell */
    uint8_t *marks;    /* one for each cell */
    bool *seen;        /* as lam_analysis_view() takes */
};

/* ---- The stages, in order. Each returns false if memory runs out ---- */

/* An edge between two cells, from one of their corners to the next. */
typedef struct lami_cut_edge {
    int32_t sides[2];
    lam_cell from, to;
} lami_cut_edge;

/* A line from wall to wall through a saddle, as the edges nearest to it. */
typedef struct lami_cut {
    lam_cell ends[2];
    uint32_t first_edge, edge_count;
    uint32_t span; /* its edges, and those that specks hide */
} lami_cut;

/* What is needed only while the analysis is made. */
typedef struct lami_survey {
    lam_analysis *analysis;
    lam_arena arena;
    int32_t *queue;   /* room for every cell */
    bool *bulk;       /* solid, but for specks */
    uint32_t *room;   /* as if there were no specks */
    int32_t *saddles; /* the cells where two basins of clearance meet, the widest first */
    uint32_t saddle_count, saddle_capacity;
    lami_cut *cuts;
    uint32_t cut_count;
    lami_cut_edge *edges;
    uint32_t edge_count, edge_capacity;
} lami_survey;

/* An item for each cell. */
static inline void *cell_array(const lam_analysis *analysis, lam_arena *arena, size_t size) {
    return lam_arena_allocate(arena, (size_t)analysis->count, size);
}

void lami_find_moves(const lam_analysis *analysis, const bool *solid, uint8_t *moves);
bool lami_find_room(lami_survey *survey, const bool *solid, uint32_t *room);
bool lami_find_saddles(lami_survey *survey);
bool lami_find_cuts(lami_survey *survey);
bool lami_find_regions(lami_survey *survey);
bool lami_find_distances(lami_survey *survey);
bool lami_find_exposure(lami_survey *survey);
void lami_find_shades(lam_analysis *analysis);

/* Whether a gap is a choke for a place that is `breadth` across. */
bool lami_is_choke(const lam_analysis *analysis, float gap, float breadth);

#endif
