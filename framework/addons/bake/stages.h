/* The stages of a bake, in order. */
#ifndef LAMINA_ADDONS_BAKE_STAGES_H
#define LAMINA_ADDONS_BAKE_STAGES_H

#include "workshop.h"

/* The level as a body of no size would find it. */
typedef struct ground {
    GEOSGeometry *open;
    GEOSGeometry *thin_walls; /* lines */
} ground;

#define NO_EDGE UINT32_MAX

/* Its polygon lies on its left. */
typedef struct edge {
    position from;
    uint32_t next, before; /* `next` is NO_EDGE once the edge is gone */
    uint32_t twin;         /* the neighbour's, or NO_EDGE on the rim */
} edge;

typedef struct edge_list {
    edge *edges;
    uint32_t count, capacity;
} edge_list;

typedef struct polygon_list {
    lam_polygon *polygons;
    lam_vec2 *points;
    uint32_t count;
} polygon_list;

lam_status lami_bake_check(const lam_bake_def *def, lam_error *error);

ground lami_bake_ground(workshop *shop, const lam_bake_def *def);

/* Where a body's centre may be, with every point on a whole step. */
GEOSGeometry *lami_bake_keep_margin(workshop *shop, const ground *level, const lam_bake_def *def);

/* Its edges have no twins yet. */
void lami_bake_triangles(workshop *shop, const GEOSGeometry *area, edge_list *triangles);

/* Uses the triangles up. The polygons are convex, and lie in the arena. */
polygon_list lami_bake_polygons(workshop *shop, edge_list *triangles, lam_arena *arena);

#endif
