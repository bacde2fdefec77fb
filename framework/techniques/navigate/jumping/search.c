/* Costs over the graph, by the searches of graph.h. */
#include "jump_search.h"

/* A node from which an edge leads to each goal, so that one search serves them all. */
static const uint64_t ALL_GOALS = UINT64_MAX;

static bool is_shunned(const lam_jump_search *search, const jump_attempt *attempt) {
    for (size_t i = 0; i < search->shunned_count; i++) {
        if (search->shunned[2 * i] == attempt->from &&
            search->shunned[2 * i + 1] == attempt->target) {
            return true;
        }
    }
    return false;
}

static void add_links_from(const lam_jump_search *search, uint32_t site, lam_graph_edges *edges) {
    const lam_jumps *jumps = search->jumps;
    for (int32_t way = -1; way <= 1; way += 2) {
        const uint32_t to = jump_walk(jumps, site, way);
        if (to != JUMP_NO_SITE) {
            lam_graph_edges_add(edges, (lam_graph_edge){to, lami_jump_walk_cost(jumps, site, to)});
        }
    }
    for (uint32_t number = jumps->places[site].first; number;) {
        const jump_attempt *attempt = &jumps->attempts[number];
        if (jump_is_place(jumps, attempt->to) && !is_shunned(search, attempt)) {
            lam_graph_edges_add(edges, (lam_graph_edge){attempt->to, attempt->cost, number});
        }
        number = attempt->next;
    }
}

static void add_links_into(const lam_jumps *jumps, uint32_t site, lam_graph_edges *edges) {
    const int32_t column = jump_column_of(jumps, site);
    const int32_t row = jump_row_of(jumps, site);
    for (int32_t way = -1; way <= 1; way += 2) {
        for (int32_t down = -1; down <= 1; down++) {
            const uint32_t from = jump_site(jumps, column - way, row + down);
            if (jump_is_place(jumps, from) && jump_walk(jumps, from, way) == site) {
                lam_graph_edges_add(edges,
                                    (lam_graph_edge){from, lami_jump_walk_cost(jumps, from, site)});
            }
        }
    }
    for (uint32_t number = jumps->places[site].first_into; number;) {
        const jump_attempt *attempt = &jumps->attempts[number];
        lam_graph_edges_add(edges, (lam_graph_edge){attempt->from, attempt->cost, number});
        number = attempt->next_into;
    }
}

static void add_edges(void *user, uint64_t node, lam_graph_edges *edges) {
    lam_jump_search *search = user;
    const lam_jumps *jumps = search->jumps;
    if (node == ALL_GOALS) {
        for (uint32_t i = 0; i < search->goal_count; i++) {
            const uint32_t site = lami_jump_site_of(jumps, search->goals[i].cell);
            if (jump_is_place(jumps, site)) {
                lam_graph_edges_add(edges, (lam_graph_edge){site, search->goals[i].cost});
            }
        }
        return;
    }
    const uint32_t site = (uint32_t)node;
    if (jumps->places[site].stale && search->stale == JUMP_NO_SITE) {
        search->stale = site;
    }
    if (search->backward) {
        add_links_into(jumps, site, edges);
    } else {
        add_links_from(search, site, edges);
    }
}

/* Neither the time along the floor nor that up or down can be bettered, and this is no more than
 * the greater of them. It grows with both, so that a route which can only come near does. */
static float estimate(void *user, uint64_t node, uint64_t goal) {
    const lam_jumps *jumps = ((const lam_jump_search *)user)->jumps;
    const jump_build *build = &jumps->build;
    const float landing = build->arc_count > 0 ? build->arcs[build->arc_count - 1].fall_speed : 1;
    const lam_vec2 apart = lam_vec2_subtract(jumps->places[goal].at, jumps->places[node].at);
    const lam_vec2 ticks = {apart.x / build->speed, apart.y / lam_max(landing, build->speed)};
    return lam_vec2_length(ticks) * sqrtf(0.5f);
}

lam_jump_search *lam_jump_search_create(const lam_jumps *jumps, lam_error *error) {
    if (!jumps) {
        lam_error_set(error, LAM_INVALID, "a search of a jump graph needs the graph");
        return NULL;
    }
    const lam_allocator *allocator = &jumps->def.allocator;
    lam_jump_search *search = lam_allocate(allocator, 1, sizeof(lam_jump_search));
    if (search) {
        *search = (lam_jump_search){jumps, *allocator, .stale = JUMP_NO_SITE};
        search->search =
            lam_graph_search_create(&(lam_graph_search_def){.edges_from = add_edges,
                                                            .estimate = estimate,
                                                            .user = search,
                                                            .node_limit = LAM_JUMP_MAX_CELLS + 1,
                                                            .allocator = *allocator},
                                    NULL);
    }
    if (!search || !search->search) {
        lam_jump_search_destroy(search);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a search of a jump graph");
        return NULL;
    }
    return search;
}

void lam_jump_search_destroy(lam_jump_search *search) {
    if (!search) {
        return;
    }
    const lam_allocator allocator = search->allocator;
    lam_graph_search_destroy(search->search);
    lam_release(&allocator, search->reached, search->reached_capacity, sizeof(uint32_t));
    lam_release(&allocator, search->costs, search->site_count, sizeof(float));
    lam_release(&allocator, search, 1, sizeof(lam_jump_search));
}

lam_graph_route lami_jump_search_ask(lam_jump_search *search, const lam_graph_query *query,
                                     lam_error *error) {
    search->stale = JUMP_NO_SITE;
    const lam_graph_route route = lam_graph_search_find(search->search, query, error);
    search->backward = false;
    search->goal_count = search->shunned_count = 0;
    return route;
}

static lam_status flood(lam_jump_search *search, const lam_jump_goal *goals, uint32_t goal_count,
                        bool backward, float range, lam_error *error) {
    if (!(range >= 0)) {
        return lam_error_set(error, LAM_INVALID,
                             "the range of a search of a jump graph is %g; it must be 0 or more",
                             (double)range);
    }
    while (search->reached_count > 0) {
        search->costs[search->reached[--search->reached_count]] = INFINITY;
    }
    const uint32_t had = search->site_count;
    if (!lam_reserve(&search->allocator, &search->costs, &search->site_count,
                     jump_site_count(search->jumps), sizeof(float))) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a search of a jump graph");
    }
    for (uint32_t site = had; site < search->site_count; site++) {
        search->costs[site] = INFINITY;
    }
    search->backward = backward;
    search->goals = goals;
    search->goal_count = goal_count;
    lam_error failure = {LAM_OK};
    lami_jump_search_ask(search,
                         &(lam_graph_query){ALL_GOALS, .method = LAM_GRAPH_DIJKSTRA,
                                            .aim = LAM_GRAPH_EVERYTHING,
                                            .range = isinf(range) ? 0 : range},
                         &failure);
    if (failure.status != LAM_OK ||
        !lam_reserve(&search->allocator, &search->reached, &search->reached_capacity,
                     search->jumps->place_count, sizeof(uint32_t))) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a search of a jump graph");
    }
    lam_graph_stop stop;
    for (uint32_t i = 1; lam_graph_search_reached(search->search, i, &stop); i++) {
        search->reached[search->reached_count++] = (uint32_t)stop.node;
        search->costs[stop.node] = (float)stop.cost;
    }
    return LAM_OK;
}

lam_status lam_jump_search_toward(lam_jump_search *search, const lam_jump_goal *goals,
                                  uint32_t goal_count, float range, lam_error *error) {
    if (goal_count > 0 && !goals) {
        return lam_error_set(error, LAM_INVALID, "`goal_count` is %u, but there are no goals",
                             (unsigned)goal_count);
    }
    for (uint32_t i = 0; i < goal_count; i++) {
        if (!(goals[i].cost >= 0)) {
            return lam_error_set(error, LAM_INVALID, "goal %u costs %g; it must be 0 or more",
                                 (unsigned)i, (double)goals[i].cost);
        }
    }
    return flood(search, goals, goal_count, true, range, error);
}

lam_status lam_jump_search_from(lam_jump_search *search, lam_jump_cell start, float range,
                                lam_error *error) {
    return flood(search, &(lam_jump_goal){start}, 1, false, range, error);
}

float lam_jump_search_cost(const lam_jump_search *search, lam_jump_cell cell) {
    const uint32_t site = lami_jump_site_of(search->jumps, cell);
    return site < search->site_count ? search->costs[site] : INFINITY;
}

bool lam_jump_search_next(const lam_jump_search *search, lam_jump_cell from, lam_jump_link *link) {
    /* Costs are summed in doubles and kept in floats. */
    const float ROUNDING = 1e-5f;
    const float own = lam_jump_search_cost(search, from);
    float best = own * (1 + ROUNDING);
    bool found = false;
    lam_jump_link next;
    for (uint32_t cursor = 0; lam_jumps_next_link(search->jumps, from, &cursor, &next);) {
        const float rest = lam_jump_search_cost(search, next.to);
        if (rest < own && next.cost + rest < best) {
            best = next.cost + rest;
            *link = next;
            found = true;
        }
    }
    return found;
}
