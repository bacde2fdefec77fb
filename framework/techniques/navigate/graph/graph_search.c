/* What every method shares: checking the query, slices, limits, edits, and the route. */
#include "graph_search.h"

#include <string.h>

enum {
    /* About 100 MB: a graph with no end must not take all the memory that there is. */
    DEFAULT_NODE_LIMIT = 1 << 20
};

static const lam_graph_route FAILED_ROUTE = {LAM_PATH_FAILED};

lam_graph_search *lam_graph_search_create(const lam_graph_search_def *def, lam_error *error) {
    if (!def || !def->graph == !def->edges_from) {
        lam_error_set(error, LAM_INVALID, "graph: a search needs one of `graph` and `edges_from`");
        return NULL;
    }
    if (def->graph && def->edges_into) {
        lam_error_set(error, LAM_INVALID,
                      "graph: a search of a stored graph takes no `edges_into`");
        return NULL;
    }
    lam_graph_search *search = lam_allocate(&def->allocator, 1, sizeof *search);
    if (!search) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a search of a graph");
        return NULL;
    }
    search->def = *def;
    search->edges.allocator = &search->def.allocator;
    if (def->node_limit == 0 && !def->graph) {
        search->def.node_limit = DEFAULT_NODE_LIMIT;
    } else if (def->node_limit == 0 || def->node_limit > MOST_VISITS) {
        search->def.node_limit = MOST_VISITS;
    }
    return search;
}

void lam_graph_search_destroy(lam_graph_search *search) {
    if (!search) {
        return;
    }
    const lam_allocator allocator = search->def.allocator;
    lam_release(&allocator, search->goals, search->goal_capacity, sizeof(uint64_t));
    lam_release(&allocator, search->visits, search->visit_capacity, sizeof(graph_visit));
    lam_release(&allocator, search->heap, search->heap_capacity, sizeof(heap_entry));
    lam_release(&allocator, search->reached, search->reached_capacity, sizeof(uint32_t));
    lam_release(&allocator, search->slots, search->slot_count, sizeof(visit_slot));
    lam_release(&allocator, search->stops, search->stop_capacity, sizeof(lam_graph_stop));
    lam_release(&allocator, search->edges.items, search->edges.capacity, sizeof(lam_graph_edge));
    lam_release(&allocator, search, 1, sizeof *search);
}

/* Why the parts of a query do not go together, or NULL. */
static const char *conflict(const lam_graph_search_def *def, const lam_graph_query *query) {
    const bool both_ends = query->method == LAM_GRAPH_BOTH_ENDS;
    if (query->goal_count > 0 && query->aim != LAM_GRAPH_GOAL) {
        return "`goals` are only for the aim LAM_GRAPH_GOAL";
    }
    if (query->aim == LAM_GRAPH_MATCH && !def->matches) {
        return "the aim LAM_GRAPH_MATCH needs a `matches` in the search's definition";
    }
    if (both_ends && (query->aim != LAM_GRAPH_GOAL || query->partial)) {
        return "a search from both ends needs its goals named, and cannot be `partial`";
    }
    if (both_ends && !def->graph && !def->edges_into) {
        return "a search from both ends needs an `edges_into` in its definition";
    }
    if (query->partial && !def->estimate) {
        return "`partial` needs an `estimate` in the search's definition, to say what is near";
    }
    if (query->method == LAM_GRAPH_DEPTH_FIRST && query->range > 0) {
        return "a depth-first search takes no `range`, since it may find the longest way first";
    }
    return NULL;
}

lam_status lami_graph_query_check(const lam_graph_search *search, const lam_graph_query *query,
                                  lam_error *error) {
    if (!query) {
        return lam_error_set(error, LAM_INVALID, "graph: the query is NULL");
    }
    if ((uint32_t)query->method > LAM_GRAPH_DEPTH_FIRST) {
        return lam_error_set(error, LAM_INVALID, "graph: there is no `method` %u",
                             (uint32_t)query->method);
    }
    if ((uint32_t)query->aim > LAM_GRAPH_EVERYTHING) {
        return lam_error_set(error, LAM_INVALID, "graph: there is no `aim` %u",
                             (uint32_t)query->aim);
    }
    if (!(query->range >= 0)) {
        return lam_error_set(error, LAM_INVALID, "graph: `range` is %g; it must be 0 or more",
                             (double)query->range);
    }
    const char *reason = conflict(&search->def, query);
    return reason ? lam_error_set(error, LAM_INVALID, "graph: %s", reason)
                  : lam_list_check("goal_count", query->goals, query->goal_count,
                                   LAM_GRAPH_MAX_NODES, error);
}

uint32_t lami_graph_search_revision(const lam_graph_search *search) {
    const lam_graph_search_def *def = &search->def;
    return lam_graph_revision(def->graph) + (def->revision ? def->revision(def->user) : 0);
}

void lami_graph_search_arrive(lam_graph_search *search, uint32_t visit) {
    search->progress.status = LAM_PATH_FOUND;
    search->progress.best = visit;
}

void lami_graph_search_exhaust(lam_graph_search *search) {
    if (search->query.aim == LAM_GRAPH_EVERYTHING) {
        search->progress.status = LAM_PATH_FOUND;
    } else {
        search->progress.status = search->query.partial ? LAM_PATH_PARTIAL : LAM_PATH_UNREACHABLE;
    }
}

static uint32_t plant(lam_graph_search *search, uint64_t node) {
    const uint32_t known = lami_visits_find(search, node);
    return known != NO_VISIT ? known
                             : lami_visits_append(search, &(graph_visit){node, .parent = NO_VISIT});
}

static void start(lam_graph_search *search, uint64_t steps) {
    const lam_graph_query *query = &search->query;
    search->progress = (search_progress){LAM_PATH_PENDING, steps, steps};
    search->revision = lami_graph_search_revision(search);
    lami_visits_clear(search);
    if (query->aim == LAM_GRAPH_GOAL && query->goal_count == 0) {
        plant(search, query->to);
    }
    for (uint32_t i = 0; i < query->goal_count && is_pending(search); i++) {
        plant(search, search->goals[i]);
    }
    search->progress.goal_visits = search->visit_count;
    const uint32_t first = plant(search, query->from);
    if (is_pending(search)) {
        search->progress.best = first;
        search->visits[first].estimate = lami_visits_estimate(search, query->from);
    }
    if (is_pending(search)) {
        (is_breadth_first(query) ? lami_breadth_first_start : lami_best_first_open)(search, first);
    }
}

lam_status lam_graph_search_begin(lam_graph_search *search, const lam_graph_query *query,
                                  lam_error *error) {
    if (!search) {
        return lam_error_set(error, LAM_INVALID, "graph: the search is NULL");
    }
    search->progress = (search_progress){LAM_PATH_FAILED};
    lami_visits_clear(search);
    const lam_status status = lami_graph_query_check(search, query, error);
    if (status != LAM_OK) {
        return status;
    }
    if (!lam_reserve(&search->def.allocator, &search->goals, &search->goal_capacity,
                     query->goal_count, sizeof(uint64_t))) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for %u goals", query->goal_count);
    }
    search->query = *query;
    if (query->goal_count > 0) {
        search->query.goals =
            memcpy(search->goals, query->goals, query->goal_count * sizeof(uint64_t));
    }
    /* The status is needed even where the caller has no use for the reason. */
    lam_error reason;
    reason.status = LAM_OK;
    search->error = &reason;
    start(search, 0);
    search->error = NULL;
    return reason.status == LAM_OK ? LAM_OK
                                   : lam_error_set(error, reason.status, "%s", reason.message);
}

/* Costs are summed afresh: a node's own is out of date while a cheaper way to an ancestor has yet
 * to be passed down. */
static lam_graph_route trace(lam_graph_search *search, uint32_t last, lam_path_status status,
                             lam_error *error) {
    uint32_t count = 0;
    for (uint32_t at = last; at != NO_VISIT; at = search->visits[at].parent) {
        if (++count > search->visit_count) {
            lam_error_set(error, LAM_BAD_DATA, "graph: the loaded search has a route that loops");
            return FAILED_ROUTE;
        }
    }
    if (!lam_reserve(&search->def.allocator, &search->stops, &search->stop_capacity, count,
                     sizeof(lam_graph_stop))) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a route of %u stops", count);
        return FAILED_ROUTE;
    }
    for (uint32_t at = last, i = count; i-- > 0; at = search->visits[at].parent) {
        const graph_visit *visit = &search->visits[at];
        search->stops[i] = (lam_graph_stop){visit->node, (double)visit->edge_cost, visit->label};
    }
    double cost = 0;
    for (uint32_t i = 0; i < count; i++) {
        cost += search->stops[i].cost;
        search->stops[i].cost = cost;
    }
    return (lam_graph_route){status, search->stops, count, cost};
}

static void take_step(lam_graph_search *search) {
    search_progress *progress = &search->progress;
    const uint32_t limit = search->query.step_limit;
    (is_breadth_first(&search->query) ? lami_breadth_first_step : lami_best_first_step)(search);
    progress->steps++;
    if (is_pending(search) && limit > 0 && progress->steps - progress->steps_were >= limit) {
        progress->status = LAM_PATH_PARTIAL;
        progress->cut_short = true;
    }
}

lam_graph_route lam_graph_search_run(lam_graph_search *search, uint32_t *budget, lam_error *error) {
    if (!search) {
        lam_error_set(error, LAM_INVALID, "graph: the search is NULL");
        return FAILED_ROUTE;
    }
    const search_progress *progress = &search->progress;
    search->error = error;
    if (is_pending(search) && search->revision != lami_graph_search_revision(search)) {
        start(search, progress->steps);
    }
    while (is_pending(search) && (!budget || *budget > 0)) {
        take_step(search);
        if (budget) {
            --*budget;
        }
    }
    search->error = NULL;
    lam_graph_route route = {progress->status};
    if (route.status == LAM_PATH_FOUND || route.status == LAM_PATH_PARTIAL) {
        route = trace(search, progress->best, route.status, error);
    }
    route.steps = progress->steps;
    route.cut_short = progress->cut_short && route.status == LAM_PATH_PARTIAL;
    return route;
}

lam_graph_route lam_graph_search_find(lam_graph_search *search, const lam_graph_query *query,
                                      lam_error *error) {
    return lam_graph_search_begin(search, query, error) == LAM_OK
               ? lam_graph_search_run(search, NULL, error)
               : FAILED_ROUTE;
}

bool lam_graph_search_reached(const lam_graph_search *search, uint32_t index,
                              lam_graph_stop *stop) {
    if (!search || index >= search->reached_count) {
        return false;
    }
    const graph_visit *visit = &search->visits[search->reached[index]];
    if (stop) {
        *stop = (lam_graph_stop){visit->node, visit->cost, visit->label};
    }
    return true;
}

lam_graph_route lam_graph_search_route_to(lam_graph_search *search, uint64_t node,
                                          lam_error *error) {
    if (!search) {
        lam_error_set(error, LAM_INVALID, "graph: the search is NULL");
        return FAILED_ROUTE;
    }
    const uint32_t visit = lami_visits_find(search, node);
    lam_graph_route route = visit != NO_VISIT && search->visits[visit].listed
                                ? trace(search, visit, LAM_PATH_FOUND, error)
                                : (lam_graph_route){LAM_PATH_UNREACHABLE};
    route.steps = search->progress.steps;
    return route;
}
