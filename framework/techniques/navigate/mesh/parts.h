/* What a mesh is made of, for the files that build and read it. */
#ifndef LAMINA_NAVIGATE_MESH_PARTS_H
#define LAMINA_NAVIGATE_MESH_PARTS_H

#include "boxes.h"

#include <lamina/techniques/navigate/mesh.h>

/* An edge of one patch, which lies on its left. */
typedef struct mesh_side {
    spot from;
    uint32_t next; /* of the same patch; it starts where this one ends */
    uint32_t twin; /* the neighbouring patch's side, or NOTHING on the rim */
    uint32_t patch;
    uint32_t corner; /* the one at `from`, or NOTHING */
} mesh_side;

/* An exactly convex polygon: one of the definition's, or a part of one that a rounding dented. */
typedef struct mesh_patch {
    uint32_t first, count; /* of its sides */
    uint32_t polygon;
    uint32_t island;
    uint32_t neighbour_count;
} mesh_patch;

/* A place where the rim juts into the mesh. Shortest paths turn nowhere else. */
typedef struct mesh_corner {
    uint32_t arriving, leaving; /* the sides of the rim */
} mesh_corner;

struct lam_mesh {
    lam_mesh_def def; /* its lists are the next three */
    lam_polygon *polygons;
    lam_vec2 *points;
    lam_mesh_wall *walls;
    uint32_t point_count;
    uint64_t fingerprint;
    double unit; /* of the lattice */

    mesh_patch *patches;
    uint32_t patch_count, patch_capacity;
    mesh_side *sides;
    uint32_t side_count, side_capacity;
    mesh_corner *corners;
    uint32_t corner_count, corner_capacity;
    box_tree patch_tree;

    const lam_mesh_wall *faces; /* the definition's walls, or else `rim` */
    lam_mesh_wall *rim;
    uint32_t face_count;
    double face_unit; /* walls may reach further than polygons, so their boxes have their own */
    box_tree face_tree;
};

/* A place on the mesh. */
typedef struct mesh_place {
    lam_vec2 point;
    spot at;
    uint32_t patch; /* one of those that hold it */
} mesh_place;

static inline spot side_end(const lam_mesh *mesh, const mesh_side *side) {
    return mesh->sides[side->next].from;
}

static inline uint32_t side_before(const lam_mesh *mesh, uint32_t side) {
    const mesh_patch *patch = &mesh->patches[mesh->sides[side].patch];
    return (side == patch->first ? side + patch->count : side) - 1;
}

/* Radii that differ by a rounding are the same. */
static inline bool mesh_admits(const lam_mesh *mesh, const lam_traveller *who) {
    return who->radius <= mesh->def.radius * (1 + 0x1p-18f);
}

/* ---- The stages of building, in order. All but the first fail only for lack of memory ---- */

/* Makes the patches, their tree, and sides that have only `from`. */
lam_status lami_mesh_cut(lam_mesh *mesh, lam_error *error);
bool lami_mesh_link(lam_mesh *mesh);
bool lami_mesh_index_walls(lam_mesh *mesh);

uint64_t lami_mesh_fingerprint(const lam_mesh *mesh);
lam_status lami_mesh_check_radius(float radius, lam_error *error);
lam_status lami_mesh_no_memory(lam_error *error);

/* ---- Places ---- */

/* The next patch that holds a spot, edges included, or NOTHING. `*cursor` starts at 0. */
uint32_t lami_mesh_next_holder(const lam_mesh *mesh, spot at, uint32_t *cursor);

/* The nearest place within `range` and a rounding, on one island or, given NOTHING, on any. */
bool lami_mesh_place(const lam_mesh *mesh, lam_vec2 point, double range, uint32_t island,
                     mesh_place *place);

/* The same on any island, of the places that no wall hides from the point. */
bool lami_mesh_place_in_sight(const lam_mesh *mesh, lam_vec2 point, double range,
                              mesh_place *place);

/* A point well inside a patch. */
lam_vec2 lami_mesh_middle(const lam_mesh *mesh, uint32_t patch);

bool lami_mesh_joins(const lam_mesh *mesh, spot first, spot second);
bool lami_mesh_sees(const lam_mesh *mesh, spot from, spot to);

/* Whether all of a line is within some distance of the mesh. */
bool lami_mesh_stays_near(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to, double leeway);

/* Whether a wall's open side is struck on the way. */
bool lami_mesh_wall_between(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to);

#endif
