/* What a search knows of the nodes that it has met, and how it asks the graph about them. */
#include "graph_search.h"

#include <string.h>

enum {
    FIRST_SLOTS = 64
};

/* 2^64 over the golden ratio, which spreads neighbouring numbers evenly. */
static const uint64_t SPREADER = 0x9E3779B97F4A7C15ULL;

static uint32_t home_slot(const lam_graph_search *search, uint64_t node) {
    const uint64_t mixed = (node ^ node >> 29) * SPREADER;
    return (uint32_t)((mixed >> 32) * search->slot_count >> 32);
}

static visit_slot *probe(const lam_graph_search *search, uint64_t node) {
    for (uint32_t i = home_slot(search, node);; i = (i + 1) & (search->slot_count - 1)) {
        visit_slot *slot = &search->slots[i];
        if (slot->stamp != search->stamp || search->visits[slot->visit].node == node) {
            return slot;
        }
    }
}

void lami_visits_clear(lam_graph_search *search) {
    search->visit_count = 0;
    search->heap_count = 0;
    search->reached_count = 0;
    if (++search->stamp == 0) {
        search->stamp = 1;
        if (search->slots) {
            memset(search->slots, 0, search->slot_count * sizeof(visit_slot));
        }
    }
}

uint32_t lami_visits_find(const lam_graph_search *search, uint64_t node) {
    const visit_slot *slot = search->slots ? probe(search, node) : NULL;
    return slot && slot->stamp == search->stamp ? slot->visit : NO_VISIT;
}

static bool double_slots(lam_graph_search *search) {
    const uint32_t count = search->slots ? 2 * search->slot_count : FIRST_SLOTS;
    visit_slot *slots = lam_allocate(&search->def.allocator, count, sizeof *slots);
    if (!slots) {
        return false;
    }
    lam_release(&search->def.allocator, search->slots, search->slot_count, sizeof *slots);
    search->slots = slots;
    search->slot_count = count;
    for (uint32_t i = 0; i < search->visit_count; i++) {
        *probe(search, search->visits[i].node) = (visit_slot){i, search->stamp};
    }
    return true;
}

/* For one more visit. The slots stay at most half full. */
static bool make_room(lam_graph_search *search) {
    const lam_allocator *allocator = &search->def.allocator;
    const size_t needed = (size_t)search->visit_count + 1;
    /* The reached grow last, so their room speaks for all three. */
    const bool listed = needed <= search->reached_capacity ||
                        (lam_reserve(allocator, &search->visits, &search->visit_capacity, needed,
                                     sizeof(graph_visit)) &&
                         lam_reserve(allocator, &search->heap, &search->heap_capacity, needed,
                                     sizeof(heap_entry)) &&
                         lam_reserve(allocator, &search->reached, &search->reached_capacity, needed,
                                     sizeof(uint32_t)));
    return listed && needed <= MOST_VISITS &&
           (needed <= search->slot_count / 2 || double_slots(search));
}

uint32_t lami_visits_append(lam_graph_search *search, const graph_visit *visit) {
    if (!make_room(search)) {
        lam_error_set(search->error, LAM_NO_MEMORY, "out of memory for a search of %u nodes",
                      search->visit_count + 1);
        search->progress.status = LAM_PATH_FAILED;
        return NO_VISIT;
    }
    *probe(search, visit->node) = (visit_slot){search->visit_count, search->stamp};
    search->visits[search->visit_count] = *visit;
    return search->visit_count++;
}

uint32_t lami_visits_add(lam_graph_search *search, const graph_visit *visit) {
    if (search->visit_count >= search->def.node_limit) {
        search->progress.status = LAM_PATH_PARTIAL;
        search->progress.cut_short = true;
        return NO_VISIT;
    }
    return lami_visits_append(search, visit);
}

void lami_visits_close(lam_graph_search *search, uint32_t visit) {
    graph_visit *closed = &search->visits[visit];
    closed->state = VISIT_CLOSED;
    if (!closed->listed) {
        closed->listed = true;
        search->reached[search->reached_count++] = visit;
    }
}

void lami_visits_consider(lam_graph_search *search, uint32_t visit) {
    const graph_visit *rival = &search->visits[visit];
    const graph_visit *best = &search->visits[search->progress.best];
    if (rival->estimate < best->estimate ||
        (rival->estimate == best->estimate && rival->cost < best->cost)) {
        search->progress.best = visit;
    }
}

bool lami_visits_is_goal(const lam_graph_search *search, uint32_t visit) {
    return search->query.aim == LAM_GRAPH_MATCH
               ? search->def.matches(search->def.user, search->visits[visit].node, search->query.to)
               : visit < search->progress.goal_visits;
}

float lami_visits_estimate(lam_graph_search *search, uint64_t node) {
    const lam_graph_query *query = &search->query;
    if (!search->def.estimate || query->aim == LAM_GRAPH_EVERYTHING ||
        (query->method != LAM_GRAPH_A_STAR && !query->partial)) {
        return 0;
    }
    float least = INFINITY;
    for (uint32_t i = 0; i == 0 || i < query->goal_count; i++) {
        const uint64_t goal = query->goal_count > 0 ? search->goals[i] : query->to;
        const float estimate = search->def.estimate(search->def.user, node, goal);
        if (!(estimate >= 0)) {
            lam_error_set(search->error, LAM_INVALID,
                          "graph: the estimate from %llu to %llu is %g; it must be 0 or more",
                          (unsigned long long)node, (unsigned long long)goal, (double)estimate);
            search->progress.status = LAM_PATH_FAILED;
            return 0;
        }
        least = lam_min(least, estimate);
    }
    return least;
}

void lam_graph_edges_add(lam_graph_edges *edges, lam_graph_edge edge) {
    if (edges->count < edges->capacity ||
        lam_reserve(edges->allocator, &edges->items, &edges->capacity, (size_t)edges->count + 1,
                    sizeof edge)) {
        edges->items[edges->count++] = edge;
    } else {
        edges->out_of_memory = true;
    }
}

static lam_status ask_edges(lam_graph_search *search, uint64_t node, bool backward) {
    lam_graph_edges *edges = &search->edges;
    edges->count = 0;
    edges->out_of_memory = false;
    (backward ? search->def.edges_into : search->def.edges_from)(search->def.user, node, edges);
    if (edges->out_of_memory) {
        return lam_error_set(search->error, LAM_NO_MEMORY,
                             "out of memory for the edges of node %llu", (unsigned long long)node);
    }
    for (uint32_t i = 0; i < edges->count; i++) {
        lam_graph_edge edge = edges->items[i];
        if (!(edge.cost >= 0)) {
            const uint64_t from = backward ? edge.node : node;
            edge.node = backward ? node : edge.node;
            return lami_graph_refuse_cost(from, edge, search->error);
        }
    }
    return LAM_OK;
}

const lam_graph_edge *lami_visits_edges(lam_graph_search *search, uint32_t visit, bool backward,
                                        uint32_t *count) {
    const uint64_t node = search->visits[visit].node;
    if (search->def.graph) {
        return backward ? lam_graph_edges_into(search->def.graph, node, count)
                        : lam_graph_edges_from(search->def.graph, node, count);
    }
    if (ask_edges(search, node, backward) != LAM_OK) {
        search->progress.status = LAM_PATH_FAILED;
        search->edges.count = 0;
    }
    *count = search->edges.count;
    return search->edges.items;
}
