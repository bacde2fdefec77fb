/* An analyst's memory, and the walks and ways that it finds. */
#include "../frame.h"
#include "parts.h"

#include <string.h>

enum {
    /* Of equally promising cells, the search takes the nearest to the goal. A key's low bits hold
     * that distance, in cells. */
    TIE_BITS = 13,
    LONGEST_LEG = 64, /* steps that are straightened at once */
};

lam_analyst *lam_analyst_create(const lam_analysis *analysis, lam_error *error) {
    if (!analysis) {
        lam_error_set(error, LAM_INVALID, "analyst: the analysis is NULL");
        return NULL;
    }
    lam_analyst *analyst = lam_allocate(&analysis->settings.allocator, 1, sizeof *analyst);
    bool has_memory = analyst != NULL;
    if (has_memory) {
        *analyst = (lam_analyst){{analysis->settings.allocator}, analysis};
        lam_arena *arena = &analyst->arena;
        analyst->totals = cell_array(analysis, arena, sizeof *analyst->totals);
        analyst->seen = cell_array(analysis, arena, sizeof *analyst->seen);
        analyst->marks = cell_array(analysis, arena, sizeof *analyst->marks);
        for (uint32_t i = 0; i < LAM_COUNT(analyst->links); i++) {
            analyst->links[i] = cell_array(analysis, arena, 2 * sizeof(int32_t));
            has_memory = has_memory && analyst->links[i];
        }
        has_memory = has_memory && analyst->totals && analyst->marks && analyst->seen &&
                     lami_walk_open(&analyst->walk, analysis, arena) &&
                     lami_heap_open(&analyst->heap, analysis->count, arena);
    }
    if (!has_memory) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for an analyst");
        lam_analyst_destroy(analyst);
        return NULL;
    }
    return analyst;
}

void lam_analyst_destroy(lam_analyst *analyst) {
    if (analyst) {
        const lam_allocator allocator = analyst->arena.allocator;
        lam_arena_release(&analyst->arena);
        lam_release(&allocator, analyst, 1, sizeof *analyst);
    }
}

void lam_analyst_distances(lam_analyst *analyst, const lam_vec2 *points, uint32_t count,
                           float *distances) {
    const lam_analysis *analysis = analyst->analysis;
    lami_walk *walk = &analyst->walk;
    lami_walk_clear(walk);
    for (uint32_t i = 0; i < count; i++) {
        lami_walk_start(walk, index_at(analysis, points[i]));
    }
    for (lami_visit visit; lami_walk_next(walk, &visit);) {
        lami_walk_spread(walk, visit, ALL_MOVES);
    }
    for (lam_cell cell = {0, 0}; cell.row < analysis->cells.rows; cell.row++) {
        for (cell.column = 0; cell.column < analysis->cells.columns; cell.column++) {
            *distances++ = length_of(analysis, walk->costs[index_of(analysis, cell)]);
        }
    }
}

/* ---- Ways ---- */

static bool crosses(const lam_way *way, uint32_t choke) {
    for (uint32_t i = 0; way && i < way->choke_count && i < LAM_WAY_MAX_CHOKES; i++) {
        if (way->chokes[i] == choke) {
            return true;
        }
    }
    return false;
}

/* A way changes region only by a straight step, so that it is plain which choke it takes. */
static uint32_t choke_between(const lam_analysis *analysis, int32_t from, int32_t to) {
    return analysis->region_of[from] == analysis->region_of[to]
               ? LAM_ANALYSIS_NOWHERE
               : analysis->crossings[edge_between(from, to)];
}

static uint32_t toll_of(const lam_analysis *analysis, const lam_way_query *query, uint32_t choke) {
    if (choke == LAM_ANALYSIS_NOWHERE) {
        return 0;
    }
    const float toll = query->toll ? query->toll(query->user, choke) : 0;
    const float detour =
        crosses(query->unlike, choke) ? lam_or_default(query->detour, query->unlike->length) : 0;
    return toll == INFINITY ? UNREACHED : cost_of(analysis, lam_max(toll, 0) + detour);
}

/* Searches back from the goal, so that each cell's link is the next on the way. */
static bool search(lam_analyst *analyst, const lam_way_query *query, int32_t start, int32_t goal) {
    const lam_analysis *analysis = analyst->analysis;
    const lam_cell target = cell_of(analysis, start);
    uint64_t *totals = analyst->totals;
    memset(totals, 0xFF, (size_t)analysis->count * sizeof *totals);
    totals[goal] = 0;
    lami_heap_clear(&analyst->heap);
    lami_heap_lower(&analyst->heap, goal, 0);
    while (analyst->heap.count > 0) {
        const int32_t cell = lami_heap_take(&analyst->heap);
        if (cell == start) {
            return true;
        }
        const uint32_t moves =
            analysis->moves[cell] & (lami_moves_within(analysis, cell) | STRAIGHT_MOVES);
        for (uint32_t i = 0; i < DIRECTIONS; i++) {
            const int32_t next = cell + analysis->steps[i];
            const uint64_t total = totals[cell] + (i % 2 ? DIAGONAL_COST : STRAIGHT_COST);
            if (!(moves >> i & 1) || total >= totals[next]) {
                continue;
            }
            const uint32_t toll = toll_of(analysis, query, choke_between(analysis, cell, next));
            if (toll != UNREACHED && total + toll < totals[next]) {
                const uint32_t left = open_cost(cell_of(analysis, next), target);
                totals[next] = total + toll;
                analyst->links[0][next] = cell;
                lami_heap_lower(&analyst->heap, next,
                                (totals[next] + left) << TIE_BITS | left / STRAIGHT_COST);
            }
        }
    }
    return false;
}

/* Goes along the links while a straight line still serves, but stops on crossing a choke. */
static int32_t end_of_leg(const lam_analyst *analyst, lam_vec2 from, int32_t cell, int32_t goal) {
    const lam_analysis *analysis = analyst->analysis;
    const int32_t *links = analyst->links[0];
    const uint32_t region = analysis->region_of[cell];
    cell = links[cell];
    for (uint32_t steps = 1;
         steps < LONGEST_LEG && cell != goal && analysis->region_of[cell] == region &&
         !lam_grid_cast(analysis->walls, from, center_of(analysis, links[cell]), NULL);
         steps++) {
        cell = links[cell];
    }
    return cell;
}

static void list_points(const lam_analyst *analyst, const lam_way_query *query, int32_t start,
                        int32_t goal, lam_way *way) {
    const lam_analysis *analysis = analyst->analysis;
    way->points[way->point_count++] = query->from;
    int32_t cell = start;
    while (cell != goal && way->point_count + 1 < LAM_WAY_MAX_POINTS &&
           way->choke_count < LAM_WAY_MAX_CHOKES) {
        const int32_t end = end_of_leg(analyst, way->points[way->point_count - 1], cell, goal);
        for (; cell != end; cell = analyst->links[0][cell]) {
            const uint32_t choke = choke_between(analysis, cell, analyst->links[0][cell]);
            if (choke != LAM_ANALYSIS_NOWHERE) {
                way->chokes[way->choke_count++] = choke;
            }
        }
        way->points[way->point_count++] = center_of(analysis, end);
    }
    way->is_cut_short = cell != goal;
    if (!way->is_cut_short) {
        const uint32_t count = way->point_count;
        way->point_count -=
            count > 1 && !lam_grid_cast(analysis->walls, way->points[count - 2], query->to, NULL);
        way->points[way->point_count++] = query->to;
    }
}

bool lam_analyst_way(lam_analyst *analyst, const lam_way_query *query, lam_way *way) {
    const lam_analysis *analysis = analyst->analysis;
    const int32_t start = index_at(analysis, query->from);
    const int32_t goal = index_at(analysis, query->to);
    memset(way, 0, sizeof *way);
    if (lam_analysis_distance(analysis, query->from, query->to) == INFINITY ||
        !search(analyst, query, start, goal)) {
        return false;
    }
    uint32_t cost = 0;
    for (int32_t cell = start; cell != goal; cell = analyst->links[0][cell]) {
        const int32_t next = analyst->links[0][cell];
        cost += open_cost(cell_of(analysis, cell), cell_of(analysis, next));
        way->shared += crosses(query->unlike, choke_between(analysis, cell, next));
    }
    way->length = length_of(analysis, cost);
    list_points(analyst, query, start, goal, way);
    return true;
}
