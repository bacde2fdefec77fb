/* A brute-force visibility graph, which shares nothing with a mesh. Open ground is wherever a set
 * of directed edges winds once, and a way may touch none of them, so it keeps a hair's breadth off.
 */
#ifndef TESTS_SIGHT_GRAPH_H
#define TESTS_SIGHT_GRAPH_H

#include <lamina/techniques/navigate/mesh.h>

enum {
    SIGHT_MAX_EDGES = 1024,
    SIGHT_END_NODES = 16, /* round each end of a query */
    SIGHT_MAX_NODES = 2 * SIGHT_MAX_EDGES + 2 * SIGHT_END_NODES,
};

typedef struct sight_point {
    double x, y;
} sight_point;

typedef struct sight_graph {
    sight_point edges[SIGHT_MAX_EDGES][2];
    uint32_t edge_count;
    sight_point nodes[SIGHT_MAX_NODES];
    uint32_t node_count;
    double hair;
    uint8_t seen[SIGHT_MAX_NODES][SIGHT_MAX_NODES]; /* 0 until asked */
} sight_graph;

sight_point sight_point_of(lam_vec2 point);
double sight_distance_to_edge(sight_point point, sight_point from, sight_point to);

/* From a segment to the nearest of some walls. */
double sight_clearance(const lam_mesh_wall *walls, uint32_t count, lam_vec2 from, lam_vec2 to);

/* Open ground is on an edge's left. An edge and its reverse cancel. */
void sight_graph_clear(sight_graph *graph, double hair);
void sight_graph_add(sight_graph *graph, sight_point from, sight_point to);
void sight_graph_finish(sight_graph *graph);

/* For polygons that wind to the left and meet only in whole edges. */
void sight_graph_of_polygons(sight_graph *graph, const lam_mesh_def *def, double hair);

bool sight_graph_is_open(const sight_graph *graph, sight_point point);

/* Negative if there is no way. */
double sight_graph_length(sight_graph *graph, lam_vec2 from, lam_vec2 to);

/* Checks a mesh's answer against the graph's, and returns it. */
lam_path sight_graph_compare(sight_graph *graph, const lam_mesh *mesh, lam_pathfinder *finder,
                             lam_vec2 from, lam_vec2 to, double tolerance);

#endif
