/* The five searches against a textbook one, on seeded graphs that keep changing. */
#include "atlas.h"

static bool counts_edges(const lam_graph_query *query) {
    return query->method == LAM_GRAPH_BREADTH_FIRST || query->method == LAM_GRAPH_BOTH_ENDS;
}

/* In the query's own measure; HUGE_VAL if it is out of range. */
static double truth(const graph_atlas *atlas, const lam_graph_query *query, uint64_t node) {
    const double least = (counts_edges(query) ? atlas->fewest : atlas->cheapest)[query->from][node];
    return query->range > 0 && least > (double)query->range ? HUGE_VAL : least;
}

static bool is_goal(const lam_graph_query *query, uint64_t node) {
    bool listed = false;
    for (uint32_t i = 0; i < query->goal_count; i++) {
        listed |= query->goals[i] == node;
    }
    return query->aim == LAM_GRAPH_MATCH ? node % ATLAS_CLASSES == query->to % ATLAS_CLASSES
           : query->goal_count > 0       ? listed
                                         : node == query->to;
}

/* It follows real edges and adds them up; returns where it ends. */
static uint64_t check_stops(const graph_atlas *atlas, const lam_graph_query *query,
                            const lam_graph_route *route) {
    REQUIRE(route->count > 0 && route->stops[0].node == query->from);
    double cost = 0;
    for (const lam_graph_stop *stop = route->stops + 1; stop < route->stops + route->count;
         stop++) {
        const float edge = atlas->costs[stop[-1].node][stop->node][stop->label];
        cost += (double)edge;
        CHECK(edge >= 0 && !isinf(edge) && stop->cost == cost);
    }
    CHECK(route->cost == cost);
    return route->stops[route->count - 1].node;
}

static void check_best(const graph_atlas *atlas, const lam_graph_query *query,
                       const lam_graph_route *route, double least) {
    CHECK_INT(route->status, isinf(least) ? LAM_PATH_UNREACHABLE : LAM_PATH_FOUND);
    if (route->status == LAM_PATH_FOUND) {
        check_stops(atlas, query, route);
        CHECK(query->method == LAM_GRAPH_DEPTH_FIRST ||
              (counts_edges(query) ? route->count - 1 : route->cost) == least);
    }
}

static void check_everything(const graph_atlas *atlas, lam_graph_search *search,
                             const lam_graph_query *query) {
    uint32_t within = 0;
    for (uint32_t node = 0; node < ATLAS_NODES; node++) {
        const lam_graph_route route = lam_graph_search_route_to(search, node, NULL);
        check_best(atlas, query, &route, truth(atlas, query, node));
        within += route.count > 0 && route.stops[route.count - 1].node == node;
    }
    uint32_t count = 0;
    double last = 0;
    for (lam_graph_stop stop; lam_graph_search_reached(search, count, &stop); count++) {
        CHECK(query->method == LAM_GRAPH_DEPTH_FIRST || truth(atlas, query, stop.node) >= last);
        last = truth(atlas, query, stop.node);
    }
    CHECK_INT(count, within);
}

static void check_answer(const graph_atlas *atlas, lam_graph_search *search,
                         const lam_graph_query *query, const lam_graph_route *route) {
    if (query->aim == LAM_GRAPH_EVERYTHING) {
        CHECK_INT(route->status, LAM_PATH_FOUND);
        check_everything(atlas, search, query);
        return;
    }
    double least = HUGE_VAL;
    for (uint32_t node = 0; node < ATLAS_NODES; node++) {
        least = is_goal(query, node) ? fmin(least, truth(atlas, query, node)) : least;
    }
    check_best(atlas, query, route, least);
    CHECK(route->count == 0 || is_goal(query, route->stops[route->count - 1].node));
}

static void check_alike(const lam_graph_route *first, const lam_graph_route *second) {
    CHECK(first->status == second->status && first->steps == second->steps &&
          first->cut_short == second->cut_short);
    REQUIRE(first->count == second->count);
    for (uint32_t i = 0; i < first->count; i++) {
        CHECK(first->stops[i].node == second->stops[i].node &&
              first->stops[i].label == second->stops[i].label);
    }
}

static void every_search_equals_the_textbook_one_stored_or_by_callbacks(void) {
    uint32_t found = 0;
    uint32_t unreachable = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        graph_atlas atlas;
        atlas_open(&atlas, seed, (lam_allocator){0});
        for (uint32_t round = 1; round <= 100; round++) {
            const lam_graph_query query = atlas_query(&atlas);
            const lam_graph_route stored = lam_graph_search_find(atlas.stored, &query, NULL);
            const lam_graph_route called = lam_graph_search_find(atlas.called, &query, NULL);
            check_alike(&stored, &called);
            check_answer(&atlas, atlas.stored, &query, &stored);
            found += stored.count > 3;
            unreachable += stored.status == LAM_PATH_UNREACHABLE;
            if (round % 25 == 0) {
                atlas_edit(&atlas, 15);
            }
        }
        atlas_close(&atlas);
    }
    CHECK(found > 2000 && unreachable > 1000);
}

static void slices_and_saves_between_them_change_nothing(void) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        graph_atlas atlas;
        graph_atlas twin; /* its graph and its search are those of another seed, until loaded */
        atlas_open(&atlas, seed, (lam_allocator){0});
        atlas_open(&twin, seed + 300, (lam_allocator){0});
        lam_graph_search_def def = atlas_callbacks(&atlas);
        def = (lam_graph_search_def){twin.graph, .estimate = def.estimate, .matches = def.matches,
                                     .user = &atlas};
        const saved_pair pairs[] = {{atlas.graph, atlas.stored},
                                    {twin.graph, lam_graph_search_create(&def, NULL)}};
        for (uint32_t round = 0; round < 12; round++) {
            lam_graph_query query = atlas_query(&atlas);
            query.step_limit = round % 4 == 0 ? 1 + lam_random_below(&atlas.random, 12) : 0;
            const lam_graph_route whole = lam_graph_search_find(atlas.called, &query, NULL);
            REQUIRE(lam_graph_search_begin(atlas.stored, &query, NULL) == LAM_OK);
            lam_graph_route route = {LAM_PATH_PENDING};
            uint32_t side = 0;
            for (; route.status == LAM_PATH_PENDING; side = !side) {
                const uint32_t given = lam_random_below(&atlas.random, 7);
                const uint64_t steps = route.steps;
                uint32_t budget = given;
                route = lam_graph_search_run(pairs[side].search, &budget, NULL);
                CHECK_INT(route.steps - steps, given - budget);
                CHECK(route.status != LAM_PATH_PENDING || budget == 0);
                pair_copy(pairs[side], pairs[!side]);
            }
            route = lam_graph_search_run(pairs[side].search, NULL, NULL);
            check_alike(&route, &whole);
        }
        lam_graph_search_destroy(pairs[1].search);
        atlas_close(&twin);
        atlas_close(&atlas);
    }
}

static void an_edit_between_slices_counts_even_across_a_save(void) {
    graph_atlas atlas;
    atlas_open(&atlas, 1, (lam_allocator){0});
    uint32_t interrupted = 0;
    for (uint32_t round = 0; round < 400; round++) {
        const lam_graph_query query = atlas_query(&atlas);
        const saved_pair pair = {atlas.graph, round % 2 ? atlas.stored : atlas.called};
        lam_graph_search_begin(pair.search, &query, NULL);
        if (lam_graph_search_run(pair.search, &(uint32_t){3}, NULL).status == LAM_PATH_PENDING) {
            atlas_edit(&atlas, 12);
            if (round % 4 < 2) {
                pair_copy(pair, pair);
            }
            const lam_graph_route route = lam_graph_search_run(pair.search, NULL, NULL);
            check_answer(&atlas, pair.search, &query, &route);
            interrupted++;
        }
    }
    CHECK(interrupted > 100);
    atlas_close(&atlas);
}

/* The order in which recursion would meet the nodes, kept on a stack of its own. */
static uint32_t preorder(const graph_atlas *atlas, uint32_t from, uint32_t *order) {
    bool met[ATLAS_NODES] = {0};
    uint32_t stack[ATLAS_NODES] = {from};
    uint32_t count = 0;
    met[order[count++] = from] = true;
    for (uint32_t depth = 1; depth > 0;) {
        uint32_t next = 0;
        while (next < ATLAS_NODES && (met[next] || atlas->fewest[stack[depth - 1]][next] != 1)) {
            next++;
        }
        if (next == ATLAS_NODES) {
            depth--;
        } else {
            met[order[count++] = stack[depth++] = next] = true;
        }
    }
    return count;
}

static void depth_first_meets_nodes_as_recursion_would(void) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        graph_atlas atlas;
        atlas_open(&atlas, seed, (lam_allocator){0});
        uint32_t order[ATLAS_NODES];
        const uint32_t count = preorder(&atlas, 0, order);
        const lam_graph_query query = {.method = LAM_GRAPH_DEPTH_FIRST,
                                       .aim = LAM_GRAPH_EVERYTHING};
        lam_graph_search_find(atlas.stored, &query, NULL);
        for (uint32_t i = 0; i < count; i++) {
            lam_graph_stop stop;
            CHECK(lam_graph_search_reached(atlas.stored, i, &stop) && stop.node == order[i]);
        }
        atlas_close(&atlas);
    }
}

static float apart_in_number(void *user, uint64_t node, uint64_t goal) {
    (void)user;
    return (float)(node > goal ? node - goal : goal - node);
}

static void a_partial_route_ends_at_the_least_estimate(void) {
    uint32_t partial = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        graph_atlas atlas;
        atlas_open(&atlas, seed, (lam_allocator){0});
        lam_graph_search *search = lam_graph_search_create(
            &(lam_graph_search_def){atlas.graph, .estimate = apart_in_number}, NULL);
        for (uint32_t round = 0; round < 40; round++) {
            lam_graph_query query = atlas_query(&atlas);
            query = (lam_graph_query){query.from, query.to, query.method, .partial = true};
            if (query.method == LAM_GRAPH_BOTH_ENDS || !isinf(truth(&atlas, &query, query.to))) {
                continue;
            }
            const lam_graph_route route = lam_graph_search_find(search, &query, NULL);
            CHECK(route.status == LAM_PATH_PARTIAL && !route.cut_short);
            const float left = apart_in_number(NULL, check_stops(&atlas, &query, &route), query.to);
            for (uint32_t node = 0; node < ATLAS_NODES; node++) {
                CHECK(isinf(truth(&atlas, &query, node)) ||
                      apart_in_number(NULL, node, query.to) >= left);
            }
            partial++;
        }
        lam_graph_search_destroy(search);
        atlas_close(&atlas);
    }
    CHECK(partial > 200);
}

/* A plane with no end: a node holds its column and its row, each in 32 bits that wrap. */
static uint64_t square(int32_t column, int32_t row) {
    return (uint64_t)(uint32_t)column << 32 | (uint32_t)row;
}

static void squares_beside(void *user, uint64_t node, lam_graph_edges *edges) {
    (void)user;
    const int32_t moves[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (uint32_t i = 0; i < LAM_COUNT(moves); i++) {
        const uint64_t next =
            square((int32_t)(node >> 32) + moves[i][0], (int32_t)node + moves[i][1]);
        lam_graph_edges_add(edges, (lam_graph_edge){next, 1, i});
    }
}

static float blocks_apart(void *user, uint64_t node, uint64_t goal) {
    (void)user;
    return fabsf((float)((int32_t)(node >> 32) - (int32_t)(goal >> 32))) +
           fabsf((float)((int32_t)node - (int32_t)goal));
}

static void an_estimate_and_a_second_end_each_save_steps_and_limits_hold(void) {
    const lam_graph_search_def def = {NULL, squares_beside, squares_beside,
                                      .estimate = blocks_apart, .node_limit = 20000};
    lam_graph_search *search = lam_graph_search_create(&def, NULL);
    uint64_t steps[LAM_GRAPH_BOTH_ENDS + 1];
    for (uint32_t method = 0; method < LAM_COUNT(steps); method++) {
        const lam_graph_query query = {square(-20, -10), square(20, 10), (lam_graph_method)method};
        const lam_graph_route route = lam_graph_search_find(search, &query, NULL);
        CHECK_NEAR(route.cost, 60, 0);
        steps[method] = route.steps;
    }
    /* Within 59 of a square lie 7,081, and within 29 of either of two 3,482. */
    CHECK_INT(steps[LAM_GRAPH_A_STAR], 61);
    CHECK_BETWEEN(steps[LAM_GRAPH_DIJKSTRA], 7081, 7321);
    CHECK_BETWEEN(steps[LAM_GRAPH_BREADTH_FIRST], 6845, 7081);
    CHECK_BETWEEN(steps[LAM_GRAPH_BOTH_ENDS], 3366, 3482);

    lam_graph_query far = {0, square(1000000, 0), .step_limit = 50};
    lam_graph_route route = lam_graph_search_find(search, &far, NULL);
    CHECK(route.status == LAM_PATH_PARTIAL && route.cut_short && route.steps == 50);
    CHECK(route.count == 51 && route.stops[50].node == square(50, 0));
    for (uint32_t method = 0; method <= LAM_GRAPH_DEPTH_FIRST; method++) {
        far = (lam_graph_query){0, far.to, (lam_graph_method)method};
        route = lam_graph_search_find(search, &far, NULL);
        CHECK(route.status == LAM_PATH_PARTIAL && route.cut_short && route.steps <= 20000);
    }
    lam_graph_search_destroy(search);
}

static void a_stored_graph_lists_what_it_was_given_in_order(void) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        graph_atlas atlas;
        atlas_open(&atlas, seed, (lam_allocator){0});
        for (uint32_t side = 0; side < 2 * ATLAS_NODES; side++) {
            const uint32_t node = side / 2;
            uint32_t count = 0;
            const lam_graph_edge *edges =
                (side % 2 ? lam_graph_edges_into : lam_graph_edges_from)(atlas.graph, node, &count);
            uint32_t seen = 0;
            for (uint32_t i = 0; i < ATLAS_NODES * ATLAS_LABELS; i++) {
                const uint32_t ends[] = {node, i / ATLAS_LABELS};
                const uint32_t label = i % ATLAS_LABELS;
                const float cost = atlas.costs[ends[side % 2]][ends[1 - side % 2]][label];
                CHECK(lam_graph_cost(atlas.graph, ends[side % 2], ends[1 - side % 2], label) ==
                      (cost >= 0 ? cost : INFINITY));
                if (cost >= 0) {
                    REQUIRE(seen < count);
                    CHECK(edges[seen].node == ends[1] && edges[seen].label == label &&
                          edges[seen].cost == cost);
                    seen++;
                }
            }
            CHECK_INT(count, seen);
        }
        CHECK(atlas.two_way || lam_graph_revision(atlas.graph) == atlas.edits);
        lam_graph_clear(atlas.graph);
        CHECK_INT(lam_graph_search_find(atlas.stored, &(lam_graph_query){0, 1}, NULL).steps, 1);
        atlas_close(&atlas);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_search_equals_the_textbook_one_stored_or_by_callbacks),
        TEST(slices_and_saves_between_them_change_nothing),
        TEST(an_edit_between_slices_counts_even_across_a_save),
        TEST(depth_first_meets_nodes_as_recursion_would),
        TEST(a_partial_route_ends_at_the_least_estimate),
        TEST(an_estimate_and_a_second_end_each_save_steps_and_limits_hold),
        TEST(a_stored_graph_lists_what_it_was_given_in_order),
    };
    return test_run(cases, LAM_COUNT(cases));
}
