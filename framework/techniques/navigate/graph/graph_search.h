/* The inside of a search of a graph. Each node that it has met has a visit, found by hashing. */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_GRAPH_SEARCH_H
#define LAMINA_TECHNIQUES_NAVIGATE_GRAPH_SEARCH_H

#include <lamina/techniques/navigate/graph.h>

#define NO_VISIT UINT32_MAX

enum {
    MOST_VISITS = 1 << 30 /* so that a table twice as large can be counted in 32 bits */
};

typedef enum visit_state {
    VISIT_AHEAD, /* a goal, or a node that leads to one: not yet met from the start */
    VISIT_OPEN,  /* in the heap */
    VISIT_CLOSED,
} visit_state;

typedef struct graph_visit {
    uint64_t node;
    double cost;     /* from the start; floats would lose small edges on a long route */
    float estimate;  /* 0 where none is asked for */
    uint32_t parent; /* toward the start, or toward a goal while it is ahead */
    float edge_cost; /* of the edge between it and its parent */
    uint32_t label;
    uint32_t depth;
    uint32_t rank;  /* of that edge among its parent's */
    uint32_t place; /* in the heap */
    uint8_t state;
    bool listed; /* among the reached */
} graph_visit;

typedef struct visit_slot {
    uint32_t visit;
    uint32_t stamp; /* any but the search's means empty, so starting afresh clears nothing */
} visit_slot;

/* Ordered by each member in turn. No two are equal, so the heap's layout decides nothing. */
typedef struct heap_entry {
    double key;
    float tie;
    uint32_t visit;
} heap_entry;

/* Breadth-first, whole layers are expanded in turn, so each is a run of visits. */
typedef struct layer_state {
    uint32_t first[2], end[2]; /* what is left of the newest layer: forward, then backward */
    uint32_t next;             /* where the layer that is being made begins */
    uint32_t done;             /* on both sides together */
    bool backward;
} layer_state;

typedef struct search_progress {
    lam_path_status status;
    uint64_t steps;
    uint64_t steps_were;  /* when it last started */
    uint32_t goal_visits; /* the goals have the first visits */
    uint32_t best;        /* where the route leads, were the search to end now */
    bool cut_short;
    layer_state layers;
} search_progress;

struct lam_graph_edges {
    const lam_allocator *allocator;
    lam_graph_edge *items;
    uint32_t count, capacity;
    bool out_of_memory;
};

struct lam_graph_search {
    lam_graph_search_def def;
    lam_graph_query query; /* its goals are `goals` */
    search_progress progress;
    uint32_t revision; /* of the graph when it last started */
    lam_error *error;  /* the caller's, for the length of a call */

    uint64_t *goals;
    graph_visit *visits;
    heap_entry *heap;  /* with room for every visit, */
    uint32_t *reached; /* and so has this */
    visit_slot *slots;
    lam_graph_stop *stops;
    lam_graph_edges edges;
    uint32_t visit_count, heap_count, reached_count;
    uint32_t goal_capacity, visit_capacity, heap_capacity, reached_capacity, stop_capacity;
    uint32_t slot_count; /* a power of two */
    uint32_t stamp;
};

static inline bool is_pending(const lam_graph_search *search) {
    return search->progress.status == LAM_PATH_PENDING;
}

static inline bool is_breadth_first(const lam_graph_query *query) {
    return query->method == LAM_GRAPH_BREADTH_FIRST || query->method == LAM_GRAPH_BOTH_ENDS;
}

/* The visit that following an edge would make. */
static inline graph_visit visit_beyond(const lam_graph_search *search, uint32_t parent,
                                       lam_graph_edge edge) {
    const graph_visit *from = &search->visits[parent];
    return (graph_visit){edge.node,           from->cost + (double)edge.cost,
                         .parent = parent,    .edge_cost = edge.cost,
                         .label = edge.label, .depth = from->depth + 1};
}

static inline void lami_graph_fail_load(lam_archive *archive, const lam_error *error) {
    lam_archive_fail(archive, error->status == LAM_NO_MEMORY ? LAM_NO_MEMORY : LAM_BAD_DATA, "%s",
                     error->message);
}

/* ---- graph.c ---- */

lam_status lami_graph_refuse_cost(uint64_t from, lam_graph_edge edge, lam_error *error);

/* ---- graph_search.c ---- */

lam_status lami_graph_query_check(const lam_graph_search *search, const lam_graph_query *query,
                                  lam_error *error);
uint32_t lami_graph_search_revision(const lam_graph_search *search);

/* Ends it, as found or as having nowhere left to go. */
void lami_graph_search_arrive(lam_graph_search *search, uint32_t visit);
void lami_graph_search_exhaust(lam_graph_search *search);

/* ---- visits.c. What goes wrong in these ends the search ---- */

void lami_visits_clear(lam_graph_search *search);
uint32_t lami_visits_find(const lam_graph_search *search, uint64_t node);

/* NO_VISIT if memory ran out. `add` keeps to the node limit too. */
uint32_t lami_visits_append(lam_graph_search *search, const graph_visit *visit);
uint32_t lami_visits_add(lam_graph_search *search, const graph_visit *visit);

/* Closes it, and lists it among the reached. */
void lami_visits_close(lam_graph_search *search, uint32_t visit);

/* Makes it the best, if it is nearer to a goal than any before. */
void lami_visits_consider(lam_graph_search *search, uint32_t visit);

bool lami_visits_is_goal(const lam_graph_search *search, uint32_t visit);
float lami_visits_estimate(lam_graph_search *search, uint64_t node);

/* Their costs have been checked. They last until it is next called. */
const lam_graph_edge *lami_visits_edges(lam_graph_search *search, uint32_t visit, bool backward,
                                        uint32_t *count);

/* ---- best_first.c and breadth_first.c ---- */

void lami_best_first_open(lam_graph_search *search, uint32_t visit);
void lami_best_first_step(lam_graph_search *search);

void lami_breadth_first_start(lam_graph_search *search, uint32_t visit);
void lami_breadth_first_step(lam_graph_search *search);

#endif
