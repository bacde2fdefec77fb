/* A*, Dijkstra's and depth-first, which differ in which open node they take next, and in what
 * counts as a better way to a node that they have met. */
#include "graph_search.h"

static bool precedes(const heap_entry *first, const heap_entry *second) {
    if (first->key != second->key) {
        return first->key < second->key;
    }
    return first->tie != second->tie ? first->tie < second->tie : first->visit < second->visit;
}

static heap_entry entry_of(const lam_graph_search *search, uint32_t index) {
    const graph_visit *visit = &search->visits[index];
    if (search->query.method == LAM_GRAPH_DEPTH_FIRST) {
        return (heap_entry){-(double)visit->depth, (float)visit->rank, index};
    }
    /* Among equals the one nearer to the goal goes first, which crosses a plateau in a line. */
    const float estimate = search->query.method == LAM_GRAPH_A_STAR ? visit->estimate : 0;
    return (heap_entry){visit->cost + (double)estimate, estimate, index};
}

static void seat(lam_graph_search *search, uint32_t place, heap_entry entry) {
    search->heap[place] = entry;
    search->visits[entry.visit].place = place;
}

static void rise(lam_graph_search *search, uint32_t place, heap_entry entry) {
    while (place > 0 && precedes(&entry, &search->heap[(place - 1) / 2])) {
        seat(search, place, search->heap[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    seat(search, place, entry);
}

/* The gap sinks all the way, since the last entry, which fills it, most likely belongs there. */
static uint32_t take_first(lam_graph_search *search) {
    const uint32_t taken = search->heap[0].visit;
    const uint32_t count = --search->heap_count;
    uint32_t gap = 0;
    for (uint32_t child = 1; child < count; child = 2 * gap + 1) {
        child += child + 1 < count && precedes(&search->heap[child + 1], &search->heap[child]);
        seat(search, gap, search->heap[child]);
        gap = child;
    }
    rise(search, gap, search->heap[count]);
    return taken;
}

void lami_best_first_open(lam_graph_search *search, uint32_t visit) {
    search->visits[visit].state = VISIT_OPEN;
    rise(search, search->heap_count++, entry_of(search, visit));
}

/* A closed node opens again for a cheaper way, which an inconsistent estimate can hide at first. */
static bool improves(const lam_graph_search *search, const graph_visit *way,
                     const graph_visit *known) {
    return search->query.method == LAM_GRAPH_DEPTH_FIRST
               ? known->state == VISIT_OPEN && way->depth > known->depth
               : way->cost < known->cost;
}

static void revisit(lam_graph_search *search, uint32_t index, graph_visit way) {
    graph_visit *known = &search->visits[index];
    way.estimate = known->estimate;
    way.place = known->place;
    way.state = known->state;
    way.listed = known->listed;
    *known = way;
    if (way.state == VISIT_OPEN) {
        rise(search, way.place, entry_of(search, index));
    } else {
        lami_best_first_open(search, index);
    }
    lami_visits_consider(search, index);
}

/* `index` is the node's visit if it is a goal. */
static void meet(lam_graph_search *search, uint32_t index, graph_visit way) {
    way.estimate = lami_visits_estimate(search, way.node);
    if (!is_pending(search) || (isinf(way.estimate) && search->query.method == LAM_GRAPH_A_STAR)) {
        return;
    }
    if (index == NO_VISIT) {
        index = lami_visits_add(search, &way);
    } else {
        search->visits[index] = way;
    }
    if (index != NO_VISIT) {
        lami_best_first_open(search, index);
        lami_visits_consider(search, index);
    }
}

static void expand(lam_graph_search *search, uint32_t parent) {
    const double range = search->query.range > 0 ? (double)search->query.range : HUGE_VAL;
    uint32_t count = 0;
    const lam_graph_edge *edges = lami_visits_edges(search, parent, false, &count);
    for (uint32_t i = 0; i < count && is_pending(search); i++) {
        graph_visit way = visit_beyond(search, parent, edges[i]);
        way.rank = i;
        if (isinf(way.edge_cost) || way.cost > range) {
            continue;
        }
        const uint32_t index = lami_visits_find(search, way.node);
        if (index == NO_VISIT || search->visits[index].state == VISIT_AHEAD) {
            meet(search, index, way);
        } else if (improves(search, &way, &search->visits[index])) {
            revisit(search, index, way);
        }
    }
}

void lami_best_first_step(lam_graph_search *search) {
    const uint32_t visit = take_first(search);
    lami_visits_close(search, visit);
    if (lami_visits_is_goal(search, visit)) {
        lami_graph_search_arrive(search, visit);
        return;
    }
    expand(search, visit);
    if (is_pending(search) && search->heap_count == 0) {
        lami_graph_search_exhaust(search);
    }
}
