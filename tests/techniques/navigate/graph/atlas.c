#include "atlas.h"

static void give_edges(const graph_atlas *atlas, uint64_t node, bool backward,
                       lam_graph_edges *edges) {
    for (uint32_t other = 0; other < ATLAS_NODES && node < ATLAS_NODES; other++) {
        for (uint32_t label = 0; label < ATLAS_LABELS; label++) {
            const float cost =
                backward ? atlas->costs[other][node][label] : atlas->costs[node][other][label];
            if (cost >= 0) {
                lam_graph_edges_add(edges, (lam_graph_edge){other, cost, label});
            }
        }
    }
}

static void edges_from(void *user, uint64_t node, lam_graph_edges *edges) {
    give_edges(user, node, false, edges);
}

static void edges_into(void *user, uint64_t node, lam_graph_edges *edges) {
    give_edges(user, node, true, edges);
}

static uint32_t revision(void *user) {
    return ((const graph_atlas *)user)->edits;
}

/* Never too much, and far from consistent. */
static float estimate(void *user, uint64_t node, uint64_t goal) {
    const graph_atlas *atlas = user;
    if (node >= ATLAS_NODES || goal >= ATLAS_NODES || atlas->frankness[node] == 0) {
        return 0;
    }
    return atlas->frankness[node] * (float)atlas->cheapest[node][goal];
}

static bool matches(void *user, uint64_t node, uint64_t wanted) {
    (void)user;
    return node % ATLAS_CLASSES == wanted % ATLAS_CLASSES;
}

lam_graph_search_def atlas_callbacks(graph_atlas *atlas) {
    return (lam_graph_search_def){NULL, edges_from, edges_into, revision, estimate, matches, atlas};
}

static void solve(graph_atlas *atlas) {
    double costs[ATLAS_NODES * ATLAS_NODES];
    double hops[ATLAS_NODES * ATLAS_NODES];
    for (uint32_t i = 0; i < LAM_COUNT(costs); i++) {
        costs[i] = HUGE_VAL;
        for (uint32_t label = 0; label < ATLAS_LABELS; label++) {
            const float cost = atlas->costs[i / ATLAS_NODES][i % ATLAS_NODES][label];
            costs[i] = cost >= 0 ? fmin(costs[i], (double)cost) : costs[i];
        }
        hops[i] = isinf(costs[i]) ? HUGE_VAL : 1;
    }
    for (uint32_t from = 0; from < ATLAS_NODES; from++) {
        plain_dijkstra(costs, ATLAS_NODES, from, atlas->cheapest[from]);
        plain_dijkstra(hops, ATLAS_NODES, from, atlas->fewest[from]);
    }
}

/* Returns whether there was such an edge. */
static bool note(graph_atlas *atlas, uint32_t from, uint32_t to, uint32_t label, float cost) {
    const float was = atlas->costs[from][to][label];
    atlas->costs[from][to][label] = cost;
    if (atlas->two_way) {
        atlas->costs[to][from][label] = cost;
    }
    atlas->edits += was != cost;
    return was >= 0;
}

static void edit(graph_atlas *atlas) {
    lam_random *random = &atlas->random;
    const uint32_t from = lam_random_below(random, ATLAS_NODES);
    const uint32_t stride = lam_random_chance(random, 0.8f) ? 5 : ATLAS_NODES;
    const uint32_t to = (from + lam_random_below(random, stride)) % ATLAS_NODES;
    const uint32_t label = lam_random_below(random, ATLAS_LABELS);
    const uint32_t choice = lam_random_below(random, 60);
    if (choice == 0) {
        bool any = false;
        for (uint32_t i = 0; i < ATLAS_NODES * ATLAS_LABELS; i++) {
            any |= note(atlas, from, i / ATLAS_LABELS, i % ATLAS_LABELS, -1);
            any |= note(atlas, i / ATLAS_LABELS, from, i % ATLAS_LABELS, -1);
        }
        CHECK_INT(lam_graph_remove_node(atlas->graph, from), any);
    } else if (choice < 14) {
        CHECK_INT(lam_graph_remove_edge(atlas->graph, from, to, label),
                  note(atlas, from, to, label, -1));
    } else {
        const float cost = choice < 18 ? INFINITY : (float)lam_random_below(random, 24) / 4;
        note(atlas, from, to, label, cost);
        CHECK_INT(lam_graph_set_edge(atlas->graph, from, (lam_graph_edge){to, cost, label}, NULL),
                  LAM_OK);
    }
}

void atlas_edit(graph_atlas *atlas, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        edit(atlas);
    }
    solve(atlas);
}

void atlas_open(graph_atlas *atlas, uint64_t seed, lam_allocator allocator) {
    *atlas = (graph_atlas){lam_random_make(seed, 0), seed % 3 == 0};
    for (uint32_t from = 0; from < ATLAS_NODES; from++) {
        atlas->frankness[from] = (float)lam_random_below(&atlas->random, 3) / 2;
        for (uint32_t i = 0; i < ATLAS_NODES * ATLAS_LABELS; i++) {
            atlas->costs[from][i / ATLAS_LABELS][i % ATLAS_LABELS] = -1;
        }
    }
    atlas->graph = lam_graph_create(&(lam_graph_def){atlas->two_way, allocator}, NULL);
    lam_graph_search_def def = atlas_callbacks(atlas);
    def.allocator = allocator;
    atlas->called = lam_graph_search_create(&def, NULL);
    def = (lam_graph_search_def){atlas->graph, .estimate = estimate, .matches = matches,
                                 .user = atlas, .allocator = allocator};
    atlas->stored = lam_graph_search_create(&def, NULL);
    REQUIRE(atlas->graph && atlas->called && atlas->stored);
    atlas_edit(atlas, 40 + lam_random_below(&atlas->random, 140));
}

void atlas_close(graph_atlas *atlas) {
    lam_graph_search_destroy(atlas->stored);
    lam_graph_search_destroy(atlas->called);
    lam_graph_destroy(atlas->graph);
}

lam_graph_query atlas_query(graph_atlas *atlas) {
    lam_random *random = &atlas->random;
    lam_graph_query query = {lam_random_below(random, ATLAS_NODES)};
    query.to = lam_random_below(random, ATLAS_NODES);
    query.method = (lam_graph_method)lam_random_below(random, LAM_GRAPH_DEPTH_FIRST + 1);
    if (query.method != LAM_GRAPH_DEPTH_FIRST && lam_random_chance(random, 0.25f)) {
        query.range = lam_random_range(random, 0.5f, 8);
        query.range = lam_random_chance(random, 0.5f) ? ceilf(query.range) : query.range;
    }
    if (query.method != LAM_GRAPH_BOTH_ENDS && lam_random_chance(random, 0.3f)) {
        /* The estimate is of the way to `to`, which would mislead a search for a match. */
        const bool match = query.method != LAM_GRAPH_A_STAR && lam_random_chance(random, 0.5f);
        query.aim = match ? LAM_GRAPH_MATCH : LAM_GRAPH_EVERYTHING;
    } else if (lam_random_chance(random, 0.3f)) {
        query.goals = atlas->goals;
        query.goal_count = 1 + lam_random_below(random, LAM_COUNT(atlas->goals));
        for (uint32_t i = 0; i < query.goal_count; i++) {
            atlas->goals[i] = lam_random_below(random, ATLAS_NODES);
        }
    }
    return query;
}
