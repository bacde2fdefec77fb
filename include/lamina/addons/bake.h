/* Bakes a navigation mesh from a level's floors, obstacles and thin walls. Link lamina-bake, which
 * needs GEOS. docs/meshes.md has the whole account.
 *
 *     const lam_vec2 room[] = {{0, 0}, {20, 0}, {20, 10}, {0, 10}};
 *     const lam_vec2 rock[] = {{8, 3}, {12, 4}, {9, 8}};
 *     const lam_bake_def def = {.floors = &(lam_bake_shape){room, 4}, .floor_count = 1,
 *                               .obstacles = &(lam_bake_shape){rock, 3}, .obstacle_count = 1,
 *                               .radius = 0.4f};
 *     lam_mesh *mesh = lam_bake_mesh(&def, &error);
 *
 * A game can bake as it is built, and ship what lam_mesh_save() writes without this add-on.
 */
#ifndef LAMINA_ADDONS_BAKE_H
#define LAMINA_ADDONS_BAKE_H

#include <lamina/techniques/navigate/mesh.h>

enum {
    LAM_BAKE_MAX_POINTS = 1 << 20 /* of a whole definition */
};

/* All that an outline winds round, less its holes. Outlines and holes go either way round, and may
 * be concave or cross themselves. */
typedef struct lam_bake_shape {
    const lam_vec2 *points;
    uint32_t point_count;
    const lam_polygon *holes;
    uint32_t hole_count;
} lam_bake_shape;

/* A wall with no thickness, from each point to the next. */
typedef struct lam_bake_wall {
    const lam_vec2 *points;
    uint32_t point_count;
} lam_bake_wall;

/* Any of its parts may touch or overlap any other. */
typedef struct lam_bake_def {
    const lam_bake_shape *floors; /* at least one; all beyond them is solid */
    uint32_t floor_count;
    const lam_bake_shape *obstacles; /* a part of one that has no area is a thin wall */
    uint32_t obstacle_count;
    const lam_bake_wall *walls;
    uint32_t wall_count;
    /* Of the widest traveller. The mesh keeps this far from all that is solid, to within a rounding
     * (mesh.h), so a body takes a passage of just its own width. */
    float radius;
    /* How much further off it may keep where it goes round a corner in straight pieces; a tenth of
     * the radius. Less gives shorter paths, and slower searches. */
    float tolerance;
    lam_allocator allocator; /* of the mesh and the work, but GEOS uses the C++ heap meanwhile */
} lam_bake_def;

/* The mesh's walls are the level's own, and it keeps nothing of the definition. A fault names its
 * shape and point, counted from 0. Each bake has its own GEOS context, so it may run on any thread.
 */
LAM_API lam_mesh *lam_bake_mesh(const lam_bake_def *def, lam_error *error);

#endif
