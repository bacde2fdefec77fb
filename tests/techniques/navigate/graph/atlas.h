/* A seeded graph that is held three ways: as plain tables, as a lam_graph, and behind callbacks. */
#ifndef TESTS_GRAPH_ATLAS_H
#define TESTS_GRAPH_ATLAS_H

#include "reference.h"

enum {
    ATLAS_NODES = 28,
    ATLAS_LABELS = 2,
    ATLAS_CLASSES = 9 /* a node matches its number modulo this */
};

typedef struct graph_atlas {
    lam_random random;
    bool two_way;
    /* Quarters, so that sums are exact; negative where there is no edge. */
    float costs[ATLAS_NODES][ATLAS_NODES][ATLAS_LABELS];
    double cheapest[ATLAS_NODES][ATLAS_NODES], fewest[ATLAS_NODES][ATLAS_NODES];
    float frankness[ATLAS_NODES]; /* the share of the truth that a node's estimate tells */
    uint32_t edits;
    uint64_t goals[3];
    lam_graph *graph;
    lam_graph_search *stored, *called;
} graph_atlas;

void atlas_open(graph_atlas *atlas, uint64_t seed, lam_allocator allocator);
void atlas_close(graph_atlas *atlas);

/* Adds, reprices, closes or removes at random, and works the answers out again. */
void atlas_edit(graph_atlas *atlas, uint32_t count);

/* Any sound query but a partial or limited one. Its goals last until the next. */
lam_graph_query atlas_query(graph_atlas *atlas);

lam_graph_search_def atlas_callbacks(graph_atlas *atlas);

#endif
