#include "sight_graph.h"

#include "support/harness.h"

#include <string.h>

sight_point sight_point_of(lam_vec2 point) {
    return (sight_point){(double)point.x, (double)point.y};
}

static double distance(sight_point from, sight_point to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

static double lean(sight_point from, sight_point to, sight_point point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static bool apart(double first, double second, double third, double fourth) {
    return (first < third && first < fourth && second < third && second < fourth) ||
           (first > third && first > fourth && second > third && second > fourth);
}

static bool touch(sight_point from, sight_point to, sight_point start, sight_point end) {
    return lean(from, to, start) * lean(from, to, end) <= 0 &&
           lean(start, end, from) * lean(start, end, to) <= 0 &&
           !apart(from.x, to.x, start.x, end.x) && !apart(from.y, to.y, start.y, end.y);
}

double sight_distance_to_edge(sight_point point, sight_point from, sight_point to) {
    const sight_point along = {to.x - from.x, to.y - from.y};
    const double squared = along.x * along.x + along.y * along.y;
    const double ahead = (point.x - from.x) * along.x + (point.y - from.y) * along.y;
    return ahead <= 0         ? distance(point, from)
           : ahead >= squared ? distance(point, to)
                              : fabs(lean(from, to, point)) / sqrt(squared);
}

static double distance_between_edges(sight_point from, sight_point to, sight_point start,
                                     sight_point end) {
    if (touch(from, to, start, end)) {
        return 0;
    }
    return fmin(
        fmin(sight_distance_to_edge(from, start, end), sight_distance_to_edge(to, start, end)),
        fmin(sight_distance_to_edge(start, from, to), sight_distance_to_edge(end, from, to)));
}

double sight_clearance(const lam_mesh_wall *walls, uint32_t count, lam_vec2 from, lam_vec2 to) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        least = fmin(least, distance_between_edges(sight_point_of(from), sight_point_of(to),
                                                   sight_point_of(walls[i].from),
                                                   sight_point_of(walls[i].to)));
    }
    return least;
}

void sight_graph_clear(sight_graph *graph, double hair) {
    graph->edge_count = graph->node_count = 0;
    graph->hair = hair;
}

static bool same(sight_point first, sight_point second) {
    return first.x == second.x && first.y == second.y;
}

void sight_graph_add(sight_graph *graph, sight_point from, sight_point to) {
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        if (same(graph->edges[i][0], to) && same(graph->edges[i][1], from)) {
            memmove(graph->edges[i], graph->edges[--graph->edge_count], sizeof graph->edges[i]);
            return;
        }
    }
    if (graph->edge_count == SIGHT_MAX_EDGES) {
        test_abandon("room for another edge", __FILE__, __LINE__);
    }
    graph->edges[graph->edge_count][0] = from;
    graph->edges[graph->edge_count++][1] = to;
}

bool sight_graph_is_open(const sight_graph *graph, sight_point point) {
    int winding = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const sight_point *edge = graph->edges[i];
        const int rise = (edge[1].y > point.y) - (edge[0].y > point.y);
        winding += rise * lean(edge[0], edge[1], point) > 0 ? rise : 0;
    }
    return winding == 1;
}

static void add_node(sight_graph *graph, sight_point near, double x, double y) {
    const sight_point node = {near.x + x * graph->hair, near.y + y * graph->hair};
    if (sight_graph_is_open(graph, node)) {
        graph->nodes[graph->node_count++] = node;
    }
}

/* A node beyond each end of each edge, and out from it at an angle that no test's edges have. */
void sight_graph_finish(sight_graph *graph) {
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const sight_point *edge = graph->edges[i];
        const double length = distance(edge[0], edge[1]);
        const double x = (edge[1].x - edge[0].x) / length;
        const double y = (edge[1].y - edge[0].y) / length;
        add_node(graph, edge[0], -0.87 * x - y, -0.87 * y + x);
        add_node(graph, edge[1], 0.87 * x - y, 0.87 * y + x);
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        memset(graph->seen[i], 0, graph->node_count);
    }
}

void sight_graph_of_polygons(sight_graph *graph, const lam_mesh_def *def, double hair) {
    sight_graph_clear(graph, hair);
    for (uint32_t i = 0; i < def->polygon_count; i++) {
        const lam_polygon *polygon = &def->polygons[i];
        for (uint32_t j = 0; j < polygon->point_count; j++) {
            sight_graph_add(graph, sight_point_of(polygon->points[j]),
                            sight_point_of(polygon->points[(j + 1) % polygon->point_count]));
        }
    }
    sight_graph_finish(graph);
}

static bool sees(const sight_graph *graph, uint32_t first, uint32_t second) {
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        if (touch(graph->nodes[first], graph->nodes[second], graph->edges[i][0],
                  graph->edges[i][1])) {
            return false;
        }
    }
    return true;
}

/* Remembers the answers for the first `lasting` nodes. */
static bool joins(sight_graph *graph, uint32_t first, uint32_t second, uint32_t lasting) {
    if (first >= lasting || second >= lasting) {
        return sees(graph, first, second);
    }
    if (graph->seen[first][second] == 0) {
        graph->seen[first][second] = graph->seen[second][first] =
            sees(graph, first, second) ? 1 : 2;
    }
    return graph->seen[first][second] == 1;
}

/* An end on an edge or a point stands for each piece of open ground that it touches. */
static void add_end(sight_graph *graph, lam_vec2 end) {
    bool on_edge = false;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        on_edge = on_edge || sight_distance_to_edge(sight_point_of(end), graph->edges[i][0],
                                                    graph->edges[i][1]) < graph->hair;
    }
    for (uint32_t i = 0; i < (on_edge ? SIGHT_END_NODES : 1); i++) {
        const double angle = 0.2 + i * (double)LAM_TAU / SIGHT_END_NODES;
        add_node(graph, sight_point_of(end), cos(angle), sin(angle));
    }
}

double sight_graph_length(sight_graph *graph, lam_vec2 from, lam_vec2 to) {
    const uint32_t lasting = graph->node_count;
    add_end(graph, from);
    const uint32_t goals = graph->node_count;
    add_end(graph, to);
    const uint32_t count = graph->node_count;
    graph->node_count = lasting;
    double lengths[SIGHT_MAX_NODES] = {0};
    bool done[SIGHT_MAX_NODES] = {false};
    for (uint32_t i = 0; i < count; i++) {
        lengths[i] = i >= lasting && i < goals ? 0 : HUGE_VAL;
    }
    for (;;) {
        uint32_t best = count;
        for (uint32_t i = 0; i < count; i++) {
            best = !done[i] && lengths[i] < (best < count ? lengths[best] : HUGE_VAL) ? i : best;
        }
        if (best >= goals) {
            return best < count ? lengths[best] : -1;
        }
        done[best] = true;
        for (uint32_t i = 0; i < count; i++) {
            const double length = lengths[best] + distance(graph->nodes[best], graph->nodes[i]);
            if (length < lengths[i] && joins(graph, best, i, lasting)) {
                lengths[i] = length;
            }
        }
    }
}

lam_path sight_graph_compare(sight_graph *graph, const lam_mesh *mesh, lam_pathfinder *finder,
                             lam_vec2 from, lam_vec2 to, double tolerance) {
    const double expected = sight_graph_length(graph, from, to);
    const lam_path path = lam_pathfinder_find(finder, &(lam_path_query){from, to}, NULL);
    CHECK_INT(path.status, expected >= 0 ? LAM_PATH_FOUND : LAM_PATH_UNREACHABLE);
    CHECK_INT(lam_mesh_connects(mesh, from, to), expected >= 0);
    if (path.status != LAM_PATH_FOUND) {
        CHECK_INT(path.steps, 0);
        CHECK(!lam_mesh_is_clear(mesh, from, to));
        return path;
    }
    const lam_traveller widest = {lam_mesh_definition(mesh)->radius};
    CHECK_NEAR(path.length, expected, tolerance);
    CHECK_NEAR(path.cost, path.length, 0);
    CHECK(same(sight_point_of(path.points[0].position), sight_point_of(from)));
    CHECK(same(sight_point_of(path.points[path.count - 1].position), sight_point_of(to)));
    CHECK_INT(lam_mesh_is_clear(mesh, from, to), path.count <= 2);
    for (uint32_t i = 1; i < path.count; i++) {
        CHECK_INT(lam_pathfinder_leg(finder, &widest, path.points[i - 1].position, path.points[i]),
                  LAM_LEG_BEST);
    }
    return path;
}
