/* Graphs and their searches with too little memory, bad input and damaged saves. */
#include "atlas.h"

static void a_search_that_runs_out_of_memory_fails_and_works_next_time(void) {
    uint32_t failures = 0;
    for (uint32_t round = 0; round < 200; round++) {
        test_heap heap = {0};
        graph_atlas atlas;
        atlas_open(&atlas, round / 20, test_heap_allocator(&heap));
        const lam_graph_query query = atlas_query(&atlas);
        const lam_graph_route wanted = lam_graph_search_find(atlas.stored, &query, NULL);
        heap.fail_at = heap.requests + 1 + round % 20;
        lam_error error = {0};
        lam_graph_route route = lam_graph_search_find(atlas.called, &query, &error);
        CHECK_INT(route.status == LAM_PATH_FAILED, heap.refused > 0);
        if (heap.refused > 0) {
            CHECK(error.status == LAM_NO_MEMORY && route.count == 0);
            route = lam_graph_search_find(atlas.called, &query, NULL);
            failures++;
        }
        CHECK(route.status == wanted.status && route.cost == wanted.cost);
        atlas_close(&atlas);
        CHECK_INT(heap.bytes, 0);
    }
    CHECK(failures > 60);
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void) {
    test_heap heap = {.exhausted = true};
    const lam_graph_def def = {.allocator = test_heap_allocator(&heap)};
    lam_error error;
    CHECK(!lam_graph_create(&def, &error) && error.status == LAM_NO_MEMORY);
    heap.exhausted = false;
    lam_graph *graph = lam_graph_create(&def, NULL);
    for (uint32_t i = 0; i < 60; i++) {
        const uint64_t before = pair_hash((saved_pair){graph});
        heap.fail_at = heap.requests + 1;
        while (lam_graph_set_edge(graph, i / 2, (lam_graph_edge){i * i % 97, 1, i}, &error) !=
               LAM_OK) {
            CHECK(error.status == LAM_NO_MEMORY && pair_hash((saved_pair){graph}) == before);
            heap.fail_at = heap.requests + 2;
        }
    }
    CHECK(heap.refused > 40);
    heap.exhausted = true;
    CHECK(!lam_graph_search_create(&(lam_graph_search_def){graph, .allocator = def.allocator},
                                   &error));
    CHECK_INT(error.status, LAM_NO_MEMORY);
    lam_graph_destroy(graph);
    CHECK_INT(heap.bytes, 0);
}

static void warm_searches_edits_and_loads_allocate_nothing(void) {
    test_heap heap = {0};
    graph_atlas atlas;
    atlas_open(&atlas, 4, test_heap_allocator(&heap));
    const saved_pair pair = {atlas.graph, atlas.stored};
    lam_graph_search_begin(atlas.stored, &(lam_graph_query){0, 20}, NULL);
    lam_graph_search_run(atlas.stored, &(uint32_t){4}, NULL);
    lam_writer save = pair_save(pair);
    const graph_atlas began = atlas;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t round = 0; round < 60; round++) {
            const lam_graph_query query = atlas_query(&atlas);
            lam_graph_search_find(round % 2 ? atlas.stored : atlas.called, &query, NULL);
            atlas_edit(&atlas, 3);
        }
        atlas = began;
        CHECK_INT(pair_load(pair, &save, NULL), LAM_OK);
        heap.exhausted = true;
    }
    CHECK_INT(heap.refused, 0);
    lam_writer_release(&save);
    atlas_close(&atlas);
}

static void one_edge(void *user, uint64_t node, lam_graph_edges *edges) {
    lam_graph_edges_add(edges, (lam_graph_edge){node + 1, *(const float *)user, 7});
}

static float one_estimate(void *user, uint64_t node, uint64_t goal) {
    return node + 1 == goal ? ((const float *)user)[1] : 0;
}

static void bad_edges_and_estimates_are_named(void) {
    lam_graph *graph = lam_graph_create(NULL, NULL);
    lam_error error;
    const float bad[] = {-1, NAN, -INFINITY};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(lam_graph_set_edge(graph, 3, (lam_graph_edge){4, bad[i]}, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, "from 3 to 4");
        float said[] = {bad[i], 0};
        lam_graph_search *search = lam_graph_search_create(
            &(lam_graph_search_def){NULL, one_edge, .estimate = one_estimate, .user = said}, NULL);
        const lam_graph_query query = {5, 9};
        CHECK_INT(lam_graph_search_find(search, &query, &error).status, LAM_PATH_FAILED);
        CHECK_CONTAINS(error.message, "from 5 to 6 with label 7");
        said[0] = 1;
        said[1] = bad[i];
        CHECK_INT(lam_graph_search_find(search, &query, &error).status, LAM_PATH_FAILED);
        CHECK_CONTAINS(error.message, "estimate from 8 to 9");
        said[1] = 1;
        CHECK_NEAR(lam_graph_search_find(search, &query, &error).cost, 4, 0);
        lam_graph_search_destroy(search);
    }
    CHECK_INT(lam_graph_set_edge(graph, 0, (lam_graph_edge){LAM_GRAPH_MAX_NODES}, &error),
              LAM_LIMIT);
    CHECK_CONTAINS(error.message, "by callbacks");
    CHECK_INT(lam_graph_set_edge(NULL, 0, (lam_graph_edge){1}, NULL), LAM_INVALID);
    CHECK(!lam_graph_remove_node(graph, UINT64_MAX) && !lam_graph_remove_edge(NULL, 0, 1, 0));
    CHECK_INT(lam_graph_revision(graph), 0);
    lam_graph_destroy(graph);
}

static void a_query_that_makes_no_sense_is_refused(void) {
    const struct {
        lam_graph_query query;
        const char *says;
    } faults[] = {
        {{.method = (lam_graph_method)9}, "`method` 9"},
        {{.aim = (lam_graph_aim)9}, "`aim` 9"},
        {{.range = NAN}, "`range`"},
        {{.range = -1}, "`range` is -1"},
        {{.goal_count = 2}, "goal_count"},
        {{.aim = LAM_GRAPH_EVERYTHING, .goals = &(uint64_t){1}, .goal_count = 1}, "`goals`"},
        {{.aim = LAM_GRAPH_MATCH}, "`matches`"},
        {{.method = LAM_GRAPH_BOTH_ENDS}, "`edges_into`"},
        {{.method = LAM_GRAPH_BOTH_ENDS, .aim = LAM_GRAPH_EVERYTHING}, "its goals named"},
        {{.partial = true}, "`estimate`"},
        {{.method = LAM_GRAPH_DEPTH_FIRST, .range = 3}, "no `range`"},
    };
    lam_error error;
    CHECK(!lam_graph_search_create(&(lam_graph_search_def){0}, &error));
    CHECK_CONTAINS(error.message, "one of `graph` and `edges_from`");
    lam_graph_search *search =
        lam_graph_search_create(&(lam_graph_search_def){NULL, one_edge, .user = &(float){1}}, NULL);
    CHECK_INT(lam_graph_search_run(search, NULL, NULL).status, LAM_PATH_NONE);
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK_INT(lam_graph_search_find(search, &faults[i].query, &error).status, LAM_PATH_FAILED);
        CHECK_CONTAINS(error.message, faults[i].says);
        CHECK_INT(lam_graph_search_run(search, NULL, NULL).status, LAM_PATH_FAILED);
    }
    CHECK_INT(lam_graph_search_find(search, NULL, NULL).status, LAM_PATH_FAILED);
    CHECK_INT(lam_graph_search_find(NULL, &(lam_graph_query){0}, NULL).status, LAM_PATH_FAILED);
    lam_graph_search_destroy(search);
}

static void a_damaged_save_is_refused_or_harmless(void) {
    uint32_t refused = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        test_heap heap = {0};
        graph_atlas atlas;
        atlas_open(&atlas, seed, test_heap_allocator(&heap));
        const saved_pair pair = {seed % 3 == 1 ? atlas.graph : NULL, atlas.stored};
        const lam_graph_query query = atlas_query(&atlas);
        lam_graph_search_begin(atlas.stored, &query, NULL);
        lam_graph_search_run(atlas.stored, &(uint32_t){4}, NULL);
        lam_writer save = pair_save(pair);
        for (uint32_t round = 0; round < 200; round++) {
            lam_writer damaged = damaged_copy(&save, &atlas.random);
            const lam_status status = pair_load(pair, &damaged, NULL);
            CHECK(status != LAM_NO_MEMORY && heap.bytes < 100000);
            refused += status != LAM_OK;
            CHECK(lam_graph_search_run(atlas.stored, &(uint32_t){10000}, NULL).status !=
                  LAM_PATH_PENDING);
            lam_graph_search_route_to(atlas.stored, round % ATLAS_NODES, NULL);
            lam_writer_release(&damaged);
        }
        lam_writer_release(&save);
        atlas_close(&atlas);
    }
    CHECK(refused > 1000);
}

static void a_directed_graph_does_not_load_into_a_two_way_one(void) {
    lam_graph *directed = lam_graph_create(NULL, NULL);
    lam_graph *two_way = lam_graph_create(&(lam_graph_def){true}, NULL);
    lam_graph_set_edge(two_way, 1, (lam_graph_edge){2, 3}, NULL);
    lam_writer save = pair_save((saved_pair){directed});
    lam_error error;
    CHECK_INT(pair_load((saved_pair){two_way}, &save, &error), LAM_BAD_DATA);
    CHECK_CONTAINS(error.message, "directed");
    CHECK_NEAR(lam_graph_cost(two_way, 2, 1, 0), 3, 0);
    lam_writer_release(&save);
    lam_graph_destroy(directed);
    lam_graph_destroy(two_way);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_search_that_runs_out_of_memory_fails_and_works_next_time),
        TEST(an_edit_that_runs_out_of_memory_changes_nothing),
        TEST(warm_searches_edits_and_loads_allocate_nothing),
        TEST(bad_edges_and_estimates_are_named),
        TEST(a_query_that_makes_no_sense_is_refused),
        TEST(a_damaged_save_is_refused_or_harmless),
        TEST(a_directed_graph_does_not_load_into_a_two_way_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
