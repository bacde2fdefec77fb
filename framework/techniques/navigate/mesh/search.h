/* The search for a shortest path across a mesh, after Polyanya (Cui, Harabor and Grastien, 2017).
 *
 * A root is the start, or a corner that a path turns at. What can be seen from it spreads across
 * the mesh in cones, best first, and each corner that comes into view may become a root in turn.
 * A corner keeps only the shortest way to it. A cone is bounded by two directions on the lattice,
 * never by a rounded point, so what it sees is exact; only lengths are rounded.
 */
#ifndef LAMINA_NAVIGATE_MESH_SEARCH_H
#define LAMINA_NAVIGATE_MESH_SEARCH_H

#include "parts.h"

/* Lengths are rounded, so the way that a corner keeps may be longer than another by a hair, and
 * arrive at a hair's angle to it. Each allowance is far above any such error. */
#define SURELY_LONGER (1 + 0x1p-32)
enum {
    SPARE_ANGLE = 1 << 14 /* a turn's cone opens wider by the inverse of this, in radians */
};

typedef struct search_root {
    double length; /* of the way here */
    spot at;
    uint32_t corner; /* NOTHING for the start */
    uint32_t parent;
} search_root;

/* A cone that is about to enter a patch, or a root that has yet to cast any. */
typedef struct search_node {
    double estimate; /* no path through it is shorter */
    spot right, left;
    uint32_t side; /* by which it enters, or NOTHING for a root */
    uint32_t root;
} search_node;

/* The straight last leg of a path. */
typedef struct search_end {
    double score;
    spot at;
    uint32_t root;
} search_end;

/* A mark is of this search if it equals `serial`, so nothing needs clearing between two. */
typedef struct corner_record {
    double length; /* that a way to it must beat */
    uint64_t mark;
} corner_record;

typedef struct mesh_search {
    const lam_mesh *mesh;
    uint64_t serial;
    corner_record *records; /* for each corner */
    uint64_t *goal_marks;   /* for each patch: it holds the goal */
    search_root *roots;
    uint32_t root_count, root_capacity;
    search_node *heap;
    uint32_t heap_count, heap_capacity;
    search_node held; /* the best of the newest, which mostly comes next and so skips the heap */
    bool holding;
    bool out_of_memory;
    search_end arrival; /* at the goal; scored by the path's length, infinite until there is one */
    search_end nearest; /* to the goal so far; scored by the squared distance left */
} mesh_search;

/* False if memory ran out; release it all the same. */
bool lami_mesh_search_prepare(mesh_search *search, const lam_mesh *mesh);
void lami_mesh_search_release(mesh_search *search);

/* Both ends are on the mesh. */
void lami_mesh_search_begin(mesh_search *search, spot start, spot goal);

/* Takes a step from the budget for each node. True once `arrival` is final, or memory ran out. */
bool lami_mesh_search_run(mesh_search *search, uint32_t *budget);

#endif
