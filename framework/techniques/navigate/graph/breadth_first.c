/* Breadth-first search, from one end or both. The goals are the first layer of the backward side,
 * which from one end never grows. Since sides change only between layers, the first meeting is on
 * a route with the fewest edges. */
#include "graph_search.h"

static uint32_t layer_size(const layer_state *layers, bool backward) {
    return layers->end[backward] - layers->first[backward];
}

/* The smaller side goes next, since it costs less. */
static void choose_side(lam_graph_search *search) {
    layer_state *layers = &search->progress.layers;
    const float range = search->query.range;
    layers->next = search->visit_count;
    layers->backward = search->query.method == LAM_GRAPH_BOTH_ENDS &&
                       layer_size(layers, true) < layer_size(layers, false);
    if (layer_size(layers, layers->backward) == 0 ||
        (range > 0 && layers->done + 1.0 > (double)range)) {
        lami_graph_search_exhaust(search);
    }
}

static void reach(lam_graph_search *search, uint32_t visit) {
    lami_visits_close(search, visit);
    lami_visits_consider(search, visit);
    if (lami_visits_is_goal(search, visit)) {
        lami_graph_search_arrive(search, visit);
    }
}

void lami_breadth_first_start(lam_graph_search *search, uint32_t visit) {
    search->progress.layers = (layer_state){{visit, 0}, {visit + 1, search->progress.goal_visits}};
    reach(search, visit);
    if (is_pending(search)) {
        choose_side(search);
    }
}

/* The sides have met along an edge. Turns the rest of the route round, to hang from the start. */
static void join(lam_graph_search *search, uint32_t behind, uint32_t ahead, lam_graph_edge edge) {
    while (ahead != NO_VISIT && search->visits[ahead].state == VISIT_AHEAD) {
        const graph_visit was = search->visits[ahead];
        edge.node = was.node;
        search->visits[ahead] = visit_beyond(search, behind, edge);
        lami_visits_close(search, ahead);
        edge = (lam_graph_edge){0, was.edge_cost, was.label};
        behind = ahead;
        ahead = was.parent;
    }
    lami_graph_search_arrive(search, behind);
}

static void follow_forward(lam_graph_search *search, uint32_t from, lam_graph_edge edge) {
    const uint32_t known = lami_visits_find(search, edge.node);
    if (known == NO_VISIT) {
        graph_visit way = visit_beyond(search, from, edge);
        way.estimate = lami_visits_estimate(search, edge.node);
        const uint32_t added = is_pending(search) ? lami_visits_add(search, &way) : NO_VISIT;
        if (added != NO_VISIT) {
            reach(search, added);
        }
    } else if (search->visits[known].state == VISIT_AHEAD) {
        join(search, from, known, edge);
    }
}

static void follow_backward(lam_graph_search *search, uint32_t from, lam_graph_edge edge) {
    const uint32_t known = lami_visits_find(search, edge.node);
    if (known == NO_VISIT) {
        const graph_visit way = visit_beyond(search, from, edge);
        lami_visits_add(search, &way);
    } else if (search->visits[known].state != VISIT_AHEAD) {
        join(search, known, from, edge);
    }
}

void lami_breadth_first_step(lam_graph_search *search) {
    layer_state *layers = &search->progress.layers;
    const bool backward = layers->backward;
    const uint32_t visit = layers->first[backward]++;
    uint32_t count = 0;
    const lam_graph_edge *edges = lami_visits_edges(search, visit, backward, &count);
    for (uint32_t i = 0; i < count && is_pending(search); i++) {
        if (!isinf(edges[i].cost)) {
            (backward ? follow_backward : follow_forward)(search, visit, edges[i]);
        }
    }
    if (is_pending(search) && layer_size(layers, backward) == 0) {
        layers->first[backward] = layers->next;
        layers->end[backward] = search->visit_count;
        layers->done++;
        choose_side(search);
    }
}
