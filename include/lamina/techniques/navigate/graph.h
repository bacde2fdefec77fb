/* Graphs, and five ways to search them. A graph is stored here, or given by callbacks, and then
 * needs no known size: a node is any 64-bit number, such as a puzzle's state.
 *
 *     lam_graph *roads = lam_graph_create(&(lam_graph_def){.two_way = true}, &error);
 *     lam_graph_set_edge(roads, MILL, (lam_graph_edge){FORD, 3}, &error);
 *     lam_graph_set_edge(roads, FORD, (lam_graph_edge){KEEP, 4}, &error);
 *
 *     lam_graph_search *search = lam_graph_search_create(&(lam_graph_search_def){roads}, &error);
 *     const lam_graph_query query = {MILL, KEEP};
 *     const lam_graph_route route = lam_graph_search_find(search, &query, &error);
 *     for (uint32_t i = 0; i < route.count; i++) {
 *         travel_to(route.stops[i].node);
 *     }
 *
 * Give each thread its own search; they may share a graph that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_GRAPH_H
#define LAMINA_TECHNIQUES_NAVIGATE_GRAPH_H

#include <lamina/techniques/navigate/path.h>

typedef struct lam_graph_edge {
    uint64_t node;  /* at its other end */
    float cost;     /* 0 or more; INFINITY closes it */
    uint32_t label; /* the game's own, such as a move; it tells edges with the same ends apart */
} lam_graph_edge;

/* ---- A stored graph ---- */

enum {
    LAM_GRAPH_MAX_NODES = 1 << 24 /* a stored graph's nodes are numbered below this */
};

typedef struct lam_graph lam_graph;

typedef struct lam_graph_def {
    bool two_way; /* each edge leads back too */
    lam_allocator allocator;
} lam_graph_def;

/* `def` may be NULL. Nodes need no adding, and memory goes by the greatest number in use. */
LAM_API lam_graph *lam_graph_create(const lam_graph_def *def, lam_error *error);
LAM_API void lam_graph_destroy(lam_graph *graph);

/* Adds an edge, or gives the one with these ends and label a new cost. A failed call changes
 * nothing. */
LAM_API lam_status lam_graph_set_edge(lam_graph *graph, uint64_t from, lam_graph_edge edge,
                                      lam_error *error);

/* Each returns whether there was anything to remove. A node loses its edges, both in and out. */
LAM_API bool lam_graph_remove_edge(lam_graph *graph, uint64_t from, uint64_t to, uint32_t label);
LAM_API bool lam_graph_remove_node(lam_graph *graph, uint64_t node);

/* Removes every edge, and keeps the memory. */
LAM_API void lam_graph_clear(lam_graph *graph);

/* INFINITY if there is no such edge. */
LAM_API float lam_graph_cost(const lam_graph *graph, uint64_t from, uint64_t to, uint32_t label);

/* A node's edges, in order of node and then label, so no result depends on the order of edits. They
 * last until the next edit. */
LAM_API const lam_graph_edge *lam_graph_edges_from(const lam_graph *graph, uint64_t node,
                                                   uint32_t *count);
LAM_API const lam_graph_edge *lam_graph_edges_into(const lam_graph *graph, uint64_t node,
                                                   uint32_t *count);

/* Every call that changes an edge raises it. */
LAM_API uint32_t lam_graph_revision(const lam_graph *graph);

/* Hashes, saves or loads it. A load that fails may leave it empty. */
LAM_API void lam_graph_transfer(lam_graph *graph, lam_archive *archive);

/* ---- A graph given by callbacks ---- */

typedef struct lam_graph_edges lam_graph_edges;

/* Gives each of a node's edges to lam_graph_edges_add(), in the same order every time. */
typedef void lam_graph_source(void *user, uint64_t node, lam_graph_edges *edges);

/* A lack of memory, or a bad cost, fails the search. */
LAM_API void lam_graph_edges_add(lam_graph_edges *edges, lam_graph_edge edge);

/* ---- Searching ---- */

typedef struct lam_graph_search lam_graph_search;

typedef struct lam_graph_search_def {
    const lam_graph *graph; /* it must outlive the search. Or else: */
    lam_graph_source *edges_from;
    lam_graph_source *edges_into;     /* for LAM_GRAPH_BOTH_ENDS; `edges_from` if edges lead back */
    uint32_t (*revision)(void *user); /* optional: a number that each edit changes */

    /* Optional: no more than the cost of the cheapest route from a node to a goal, or INFINITY if
     * there is none. It need not be consistent. Saying too much finds a dearer route sooner. */
    float (*estimate)(void *user, uint64_t node, uint64_t goal);

    /* For LAM_GRAPH_MATCH. `wanted` is the query's `to`, and means what the game likes. */
    bool (*matches)(void *user, uint64_t node, uint64_t wanted);

    void *user;
    /* A search that would hold more nodes is cut short; 1,048,576, or all of a stored graph. */
    uint32_t node_limit;
    lam_allocator allocator;
} lam_graph_search_def;

typedef enum lam_graph_method {
    LAM_GRAPH_A_STAR,        /* the cheapest route; with no `estimate` it is Dijkstra's */
    LAM_GRAPH_DIJKSTRA,      /* the cheapest route, trying the nearest nodes first */
    LAM_GRAPH_BREADTH_FIRST, /* the fewest edges */
    LAM_GRAPH_BOTH_ENDS,     /* the same, from the start and the goals at once; never `partial` */
    LAM_GRAPH_DEPTH_FIRST,   /* some route, following each node's first edge first; no `range` */
} lam_graph_method;

typedef enum lam_graph_aim {
    LAM_GRAPH_GOAL,       /* `to`, or the nearest of `goals` */
    LAM_GRAPH_MATCH,      /* the nearest node that `matches` */
    LAM_GRAPH_EVERYTHING, /* all that is within `range`: see lam_graph_search_reached() */
} lam_graph_aim;

typedef struct lam_graph_query {
    uint64_t from, to;
    lam_graph_method method;
    lam_graph_aim aim;
    const uint64_t *goals; /* in place of `to`; they are copied */
    uint32_t goal_count;
    /* Routes that cost more than this do not count, or breadth-first, those with more edges; no
     * limit. */
    float range;
    uint32_t step_limit; /* it is cut short after this many steps; no limit */
    bool partial;        /* a goal that cannot be reached gets a partial route; needs `estimate` */
} lam_graph_query;

typedef struct lam_graph_stop {
    uint64_t node;
    double cost;    /* from the start */
    uint32_t label; /* of the edge that leads here */
} lam_graph_stop;

/* Only a found or partial route has stops, the first being the start. A partial one leads to the
 * node with the least estimate if the search is A* or `partial`, and otherwise nowhere. A search
 * for everything is found once it is complete, and its route leads nowhere. */
typedef struct lam_graph_route {
    lam_path_status status;
    const lam_graph_stop *stops; /* they last until the search is next used */
    uint32_t count;
    double cost;
    uint64_t steps; /* that the search has taken */
    bool cut_short; /* it is partial because of a limit, so the goal may yet be reachable */
} lam_graph_route;

LAM_API lam_graph_search *lam_graph_search_create(const lam_graph_search_def *def,
                                                  lam_error *error);
LAM_API void lam_graph_search_destroy(lam_graph_search *search);

/* Searches to the end. */
LAM_API lam_graph_route lam_graph_search_find(lam_graph_search *search,
                                              const lam_graph_query *query, lam_error *error);

/* The same in slices, with the same result. `run` takes a step for each node out of `*budget`,
 * until the search is over or none is left; NULL is no limit. An edit between two slices starts the
 * search again, and its step limit with it. */
LAM_API lam_status lam_graph_search_begin(lam_graph_search *search, const lam_graph_query *query,
                                          lam_error *error);
LAM_API lam_graph_route lam_graph_search_run(lam_graph_search *search, uint32_t *budget,
                                             lam_error *error);

/* Steps through the nodes that the search has reached from its start, in the order that it did: for
 * Dijkstra's, the cheapest first. False past the last.
 *
 *     lam_graph_stop stop;
 *     for (uint32_t i = 0; lam_graph_search_reached(search, i, &stop); i++)
 */
LAM_API bool lam_graph_search_reached(const lam_graph_search *search, uint32_t index,
                                      lam_graph_stop *stop);

/* The route to one of those nodes; to any other it is unreachable. The search may go on after. */
LAM_API lam_graph_route lam_graph_search_route_to(lam_graph_search *search, uint64_t node,
                                                  lam_error *error);

/* Hashes, saves or loads the search, finished or not, but not the graph: load that first. After a
 * load that fails, nothing has been asked. */
LAM_API void lam_graph_search_transfer(lam_graph_search *search, lam_archive *archive);

#endif
