/* What the tests of graphs and of waypoints share: a textbook search, and saves. */
#ifndef TESTS_GRAPH_REFERENCE_H
#define TESTS_GRAPH_REFERENCE_H

#include "support/damage.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/graph.h>

/* Dijkstra's, with no heap, on a table of `count` rows of `count` costs. */
void plain_dijkstra(const double *costs, uint32_t count, uint32_t from, double *least);

/* Up to two things that are saved together, the map first. */
typedef struct saved_pair {
    lam_graph *graph;
    lam_graph_search *search;
    struct lam_waypoints *network;
    lam_pathfinder *finder;
} saved_pair;

uint64_t pair_hash(saved_pair pair);
lam_writer pair_save(saved_pair pair);
lam_status pair_load(saved_pair pair, const lam_writer *save, lam_error *error);

/* Saves one and loads the other, whose hash must then be the same. */
void pair_copy(saved_pair from, saved_pair to);

#endif
