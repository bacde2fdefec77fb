/* The fewest cells that part an inside from an outside.
 *
 * That is the most paths from one to the other that share no cell on which a wall could stand. So
 * each cell is two nodes, its entry and its exit, and paths are added until none is left. The wall
 * is the cells whose entry can still be reached, and whose exit cannot.
 */
#include "parts.h"

#include <string.h>

enum {
    GRAINS_OF_REACH = 6
};

typedef enum role {
    APART, /* solid, or no concern of this wall's */
    FREE,
    BARRED,
    INSIDE,
    OUTSIDE,
} role;

enum {
    ENTRY,
    EXIT,
    NO_NODE = -1,
};

typedef struct siege {
    const lam_analysis *analysis;
    uint8_t *roles;
    int32_t *flows;   /* for each edge, the paths that cross it toward the greater cell */
    int32_t *parents; /* of the nodes that the present search has reached; 0 for the rest */
    int32_t *queue;
    int32_t queued;
    int32_t *insides; /* the cells of the inside */
    int32_t inside_count;
    uint32_t choke; /* the only one that paths may cross, or LAM_ANALYSIS_NOWHERE for any */
} siege;

static siege begin(lam_analyst *analyst) {
    const size_t count = (size_t)analyst->analysis->count;
    const siege work = {analyst->analysis,   analyst->marks,
                        analyst->links[0],   analyst->links[1],
                        analyst->links[2],   0,
                        analyst->links[3],   0,
                        LAM_ANALYSIS_NOWHERE};
    memset(work.roles, APART, count);
    memset(work.flows, 0, 2 * count * sizeof *work.flows);
    memset(work.parents, 0, 2 * count * sizeof *work.parents);
    lami_walk_clear(&analyst->walk);
    return work;
}

/* `fixed` is INSIDE or OUTSIDE for a cell that must be so, and otherwise FREE. */
static void cast(siege *work, const lam_wall_query *query, int32_t cell, role fixed) {
    const lam_plot plot =
        query->plot ? query->plot(query->user, cell_of(work->analysis, cell)) : LAM_PLOT_FREE;
    const role open = fixed == FREE && plot == LAM_PLOT_BARRED ? BARRED : fixed;
    work->roles[cell] = (uint8_t)(plot == LAM_PLOT_FILLED ? APART : open);
    if (work->roles[cell] == INSIDE) {
        work->insides[work->inside_count++] = cell;
    }
}

/* The paths that go from a cell to the one beside it, less those that come back. */
static int32_t flow_between(const siege *work, int32_t from, int32_t to) {
    const int32_t flow = work->flows[edge_between(from, to)];
    return from < to ? flow : -flow;
}

static bool is_passed(const siege *work, int32_t cell) {
    for (uint32_t i = 0; i < DIRECTIONS; i += 2) {
        if (flow_between(work, cell, cell + work->analysis->steps[i]) > 0) {
            return true;
        }
    }
    return false;
}

static bool may_step(const siege *work, int32_t from, int32_t to) {
    const uint32_t crossing = work->analysis->crossings[edge_between(from, to)];
    return work->roles[to] != APART &&
           (work->choke == LAM_ANALYSIS_NOWHERE || crossing == LAM_ANALYSIS_NOWHERE ||
            crossing == work->choke);
}

static void reach(siege *work, int32_t node, int32_t parent) {
    if (work->parents[node] == 0) {
        work->parents[node] = parent;
        work->queue[work->queued++] = node;
    }
}

/* Returns the entry of a cell outside, or NO_NODE. A new path may undo part of an old one. */
static int32_t find_path(siege *work) {
    while (work->queued > 0) {
        work->parents[work->queue[--work->queued]] = 0;
    }
    for (int32_t i = 0; i < work->inside_count; i++) {
        reach(work, 2 * work->insides[i] + EXIT, NO_NODE);
    }
    for (int32_t head = 0; head < work->queued; head++) {
        const int32_t node = work->queue[head];
        const int32_t cell = node / 2;
        const bool is_exit = node % 2 == EXIT;
        if (work->roles[cell] == OUTSIDE) {
            return node;
        }
        if (work->roles[cell] != FREE || is_passed(work, cell) == is_exit) {
            reach(work, node ^ 1, node);
        }
        for (uint32_t i = 0; i < DIRECTIONS; i += 2) {
            const int32_t next = cell + work->analysis->steps[i];
            if (is_exit ? may_step(work, cell, next) : flow_between(work, next, cell) > 0) {
                reach(work, 2 * next + (is_exit ? ENTRY : EXIT), node);
            }
        }
    }
    return NO_NODE;
}

/* Returns false if no wall could stop this path. */
static bool add_path(siege *work, int32_t node) {
    bool can_be_stopped = false;
    for (; work->parents[node] != NO_NODE; node = work->parents[node]) {
        const int32_t from = work->parents[node] / 2;
        const int32_t to = node / 2;
        if (from != to) {
            work->flows[edge_between(from, to)] += from < to ? 1 : -1;
        }
        can_be_stopped = can_be_stopped || work->roles[from] == FREE;
    }
    return can_be_stopped;
}

static int32_t finish(siege *work, const lam_wall_query *query) {
    uint32_t paths = 0;
    for (int32_t end = find_path(work); end != NO_NODE; end = find_path(work)) {
        if (++paths > query->most || !add_path(work, end)) {
            return -1;
        }
    }
    int32_t count = 0;
    for (int32_t i = 0; i < work->queued; i++) {
        const int32_t node = work->queue[i];
        if (node % 2 == ENTRY && work->parents[node ^ 1] == 0) {
            query->cells[count++] = cell_of(work->analysis, node / 2);
        }
    }
    return count;
}

static uint32_t reach_of(const lam_analysis *analysis, const lam_wall_query *query) {
    return cost_of(analysis,
                   lam_or_default(query->reach, GRAINS_OF_REACH * analysis->settings.grain));
}

int32_t lam_analyst_wall_area(lam_analyst *analyst, lam_vec2 center, float radius,
                              const lam_wall_query *query) {
    const lam_analysis *analysis = analyst->analysis;
    if (analysis->solid[index_at(analysis, center)]) {
        return -1;
    }
    siege work = begin(analyst);
    const uint32_t inner = cost_of(analysis, radius);
    const uint64_t outer = (uint64_t)inner + reach_of(analysis, query);
    lami_walk_start(&analyst->walk, index_at(analysis, center));
    for (lami_visit visit; lami_walk_next(&analyst->walk, &visit);) {
        cast(&work, query, visit.cell,
             visit.cost <= inner  ? INSIDE
             : visit.cost > outer ? OUTSIDE
                                  : FREE);
        if (visit.cost <= outer) {
            lami_walk_spread(&analyst->walk, visit, ALL_MOVES);
        }
    }
    return finish(&work, query);
}

/* Whether a cell lies against this choke; or, with `is_other`, against any but this. */
static bool touches(const lam_analysis *analysis, int32_t cell, uint32_t choke, bool is_other) {
    for (uint32_t i = 0; i < DIRECTIONS; i += 2) {
        const uint32_t crossing =
            analysis->crossings[edge_between(cell, cell + analysis->steps[i])];
        if (crossing != LAM_ANALYSIS_NOWHERE && (crossing != choke) == is_other) {
            return true;
        }
    }
    return false;
}

int32_t lam_analyst_wall_choke(lam_analyst *analyst, uint32_t choke, uint32_t inside,
                               const lam_wall_query *query) {
    const lam_analysis *analysis = analyst->analysis;
    const lam_choke *gap = lam_analysis_choke(analysis, choke);
    if (!gap || (inside != gap->regions[0] && inside != gap->regions[1])) {
        return -1;
    }
    siege work = begin(analyst);
    work.choke = choke;
    const lam_cell ends[] = {lam_cells_at(&analysis->cells, gap->ends[0]),
                             lam_cells_at(&analysis->cells, gap->ends[1])};
    const bool is_upward = ends[0].row > ends[1].row;
    for (int32_t row = ends[is_upward].row - 2; row <= ends[!is_upward].row + 1; row++) {
        for (lam_cell cell = {0, row}; cell.column < analysis->cells.columns; cell.column++) {
            if (lam_cells_contain(&analysis->cells, cell) &&
                touches(analysis, index_of(analysis, cell), choke, false)) {
                lami_walk_start(&analyst->walk, index_of(analysis, cell));
            }
        }
    }
    /* Each side is held at the rim, at its region's centre, and at its other chokes. */
    const uint32_t outer = reach_of(analysis, query);
    for (lami_visit visit; lami_walk_next(&analyst->walk, &visit);) {
        const uint32_t region = analysis->region_of[visit.cell];
        const bool is_held = visit.cost > outer ||
                             (visit.cost > 0 &&
                              (visit.cell == index_at(analysis, analysis->regions[region].center) ||
                               touches(analysis, visit.cell, choke, true)));
        cast(&work, query, visit.cell, !is_held ? FREE : region == inside ? INSIDE : OUTSIDE);
        if (visit.cost <= outer) {
            lami_walk_spread(&analyst->walk, visit, lami_moves_within(analysis, visit.cell));
        }
    }
    return finish(&work, query);
}
