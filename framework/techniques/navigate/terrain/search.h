/* A search of a terrain: what A* and jump point search share. */
#ifndef LAMINA_TERRAIN_SEARCH_H
#define LAMINA_TERRAIN_SEARCH_H

#include "lore.h"

/* A cell that has been reached. Node 0 stands for none. */
typedef struct search_node {
    union {
        double cost;     /* A* */
        uint64_t length; /* jumps */
    };
    uint32_t parent;
    union {
        float ground;  /* A*: the cost of its cell, with the danger there when it was reached */
        uint32_t next; /* jumps: in its bucket */
    };
    uint16_t column, row;
    uint8_t heading; /* in which it was reached */
    bool closed;     /* no way to it is cheaper. Jumps say so only of the goal */
} search_node;

enum {
    START = 1 /* its node */
};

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
    const lam_passage *passage;  /* NULL if no search has needed it yet */
    const lam_influence *danger; /* NULL unless it is cautious */
    float radius, caution;
} tariff;

static inline bool tariff_varies(const tariff *rates) {
    return rates->danger || !terrain_is_uniform(rates->terrain);
}

/* See jump.c. Lengths are whole numbers of `unit`. */
typedef struct jump_state {
    double unit;
    uint64_t straight[2], diagonal; /* along a row, along a column, and both */
    uint64_t least;                 /* the start's estimate, at which bucket 0 begins */
    uint64_t bucket;                /* the current one */
    uint32_t ring;                  /* how many buckets there are: a power of two */
    uint32_t *heads;                /* each one's newest node */
    uint64_t *filled;               /* a bit for each that has one */
    uint32_t waiting;               /* nodes in them all */
    uint64_t *finds;
    uint32_t owed, paid; /* steps of work that has been done */
    bool guided;         /* by the lore */
    uint32_t junction;   /* the node at which the shortest way so far joins one that is known */
    uint64_t joined;     /* that way's whole length */
} jump_state;

/* See nodes.c. */
typedef struct node_table {
    int32_t columns;
    uint32_t factor, shift; /* from a cell's number to its slot */
    uint32_t size;
    uint32_t room; /* for nodes; UINT32_MAX if each cell has its own slot */
} node_table;

/* What smoothing keeps from one path to the next. */
typedef struct smooth_scratch {
    struct path_stop *stops;
    struct peg *pegs;
    uint32_t stop_capacity, peg_capacity;
} smooth_scratch;

typedef struct terrain_search {
    lam_terrain *terrain;
    lam_terrain_search_def def;
    tariff tariff;
    lam_cell start, goal;
    bool hopeless;    /* there is no path */
    bool falls_short; /* the goal stands in for one that cannot be reached */
    bool jumps;       /* rather than A* */
    bool out_of_memory;
    double width, height, diagonal; /* the lengths of the three moves */
    double least_cost;              /* of a unit of length */

    node_table table;
    uint32_t *slots; /* each has a node, or 0 */
    uint32_t slot_capacity;
    search_node *nodes;
    uint32_t node_count, node_capacity;
    uint64_t *queue; /* A*: a heap of keys */
    uint32_t queue_count, queue_capacity;
    jump_state jump;
    search_lore lore;
    smooth_scratch smoothing;
} terrain_search;

static inline lam_cell node_cell(const search_node *node) {
    return (lam_cell){node->column, node->row};
}

static inline bool table_is_hashed(const node_table *table) {
    return table->room != UINT32_MAX;
}

static inline uint32_t table_home(const node_table *table, lam_cell cell) {
    return (uint32_t)(cell.row * table->columns + cell.column) * table->factor >> table->shift;
}

/* The slot with a cell's node, or the empty one for it. Making room may move it. */
static inline uint32_t *search_slot(const terrain_search *search, lam_cell cell) {
    if (!table_is_hashed(&search->table)) {
        return &search->slots[cell.row * search->table.columns + cell.column];
    }
    for (uint32_t slot = table_home(&search->table, cell);;
         slot = (slot + 1) & (search->table.size - 1)) {
        const uint32_t known = search->slots[slot];
        const search_node *node = &search->nodes[known];
        const uint32_t differ = (uint32_t)((node->column ^ cell.column) | (node->row ^ cell.row));
        /* One branch for both, since which of them it is cannot be foreseen. */
        if ((uint64_t)known * differ == 0) {
            return &search->slots[slot];
        }
    }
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

/* The same for jumps, between two cells. */
static inline uint64_t jump_length(const jump_state *jump, lam_cell first, lam_cell second) {
    const int32_t columns = cells_apart(first.column, second.column, 0, false);
    const int32_t rows = cells_apart(first.row, second.row, 0, false);
    return (uint64_t)columns * jump->straight[0] + (uint64_t)rows * jump->straight[1] -
           (uint64_t)least_of(columns, rows) *
               (jump->straight[0] + jump->straight[1] - jump->diagonal);
}

/* Never more than the cost from a cell to the goal. */
static inline double search_estimate(const terrain_search *search, lam_cell cell) {
    const lam_cells *cells = &search->tariff.passage->cells;
    return search->least_cost *
           search_span(search,
                       cells_apart(cell.column, search->goal.column, cells->columns, cells->wrap_x),
                       cells_apart(cell.row, search->goal.row, cells->rows, cells->wrap_y));
}

/* Release them even if this fails. */
bool lami_nodes_create(terrain_search *search, bool jumps);
void lami_nodes_release(terrain_search *search);
void lami_nodes_forget(terrain_search *search);

/* Makes room for `more` nodes, and A*'s keys, or sets `out_of_memory`. A* must begin with it. */
bool lami_nodes_grow(terrain_search *search, uint32_t more);

static inline bool search_make_room(terrain_search *search, uint32_t more) {
    const uint32_t nodes = search->node_count + more;
    return (nodes <= search->node_capacity && nodes <= search->table.room &&
            (search->jumps || search->queue_count + more <= search->queue_capacity)) ||
           lami_nodes_grow(search, more);
}

/* Each expands nodes until it closes the goal or none is left, and returns true, or until the
 * budget or the memory runs out. */
bool lami_search_a_star(terrain_search *search, uint32_t *budget);
bool lami_search_jump(terrain_search *search, uint32_t *budget);

/* ---- a_star.c ---- */

/* Queues a node. */
void lami_a_star_open(terrain_search *search, uint32_t index);

/* ---- jump.c ---- */

/* Whether such cells can be searched by jumps. */
bool lami_jump_suits(const lam_cells *cells);

/* Release it even if this fails. */
bool lami_jump_create(terrain_search *search);
void lami_jump_release(terrain_search *search);

/* Once the start has its node. */
void lami_jump_begin(terrain_search *search);

/* ---- lore.c ---- */

bool lami_lore_create(terrain_search *search);
void lami_lore_release(terrain_search *search);
void lami_lore_transfer(void *user, lam_archive *archive);

/* Whether anything is known of the way to the search's goal. */
bool lami_lore_applies(const terrain_search *search);

/* Adds the nodes from one whose way is known to the goal. False if memory ran out. */
bool lami_lore_finish(terrain_search *search, uint32_t junction);

/* From a search by jumps that has closed its goal. Returns the steps that it was worth. */
uint32_t lami_lore_learn(terrain_search *search, uint32_t goal);

/* ---- tariff.c ---- */

/* The cost of an open cell of the passage, danger included. */
float lami_tariff_cell(const tariff *rates, lam_cell cell);

/* The cost of a clear, straight leg whose ends are within one lap. `dearest` may be NULL. */
double lami_tariff_leg(const tariff *rates, lam_vec2 from, lam_vec2 to, float *dearest);

/* ---- trace.c ---- */

/* The cell in which an end of a query counts as lying. */
bool lami_search_place(const terrain_search *search, lam_vec2 point, float snap, lam_cell *cell);

/* Gives the finder the path to a node, and sets the slice's cost. False if memory ran out. */
bool lami_search_trace(terrain_search *search, uint32_t last, lam_pathfinder *finder,
                       lam_search_slice *slice);

/* ---- smooth.c ---- */

/* Straightens the finder's `count` points, which are joined by clear legs, and sets `cost`, and
 * the steps that it was worth. */
bool lami_path_smooth(const tariff *rates, smooth_scratch *scratch, lam_pathfinder *finder,
                      uint32_t count, double *cost, uint32_t *steps);

bool lami_smooth_reserve(smooth_scratch *scratch, uint32_t points, const lam_allocator *allocator);
void lami_smooth_release(smooth_scratch *scratch, const lam_allocator *allocator);

#endif
