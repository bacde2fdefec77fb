/* A navigation mesh: convex polygons that cover where a body's centre may be. Its paths run at any
 * angle, and are the shortest there are.
 *
 *     lam_mesh *mesh = lam_mesh_from_terrain(terrain, 0.4f, &error);
 *     lam_pathfinder *finder = lam_mesh_pathfinder(mesh, &error);
 *     const lam_path_query query = {.from = {2, 2}, .to = {30, 9}, .who.radius = 0.4f};
 *     const lam_path path = lam_pathfinder_find(finder, &query, &error);
 *
 * addons/bake.h makes one from outlines and obstacles. A mesh never changes, so any number of
 * threads may read it. All its ground costs the same, and its plane does not wrap. A point that
 * misses it by a rounding, which is four steps of a float at its largest coordinate, is on it.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_MESH_H
#define LAMINA_TECHNIQUES_NAVIGATE_MESH_H

#include <lamina/techniques/navigate/terrain.h>

enum {
    LAM_MESH_MAX_POLYGON_POINTS = 1 << 10,
    LAM_MESH_MAX_POINTS = 1 << 24, /* of all polygons together; and the most walls */
};

typedef struct lam_mesh lam_mesh;

/* Its points go round either way. One that repeats the last is passed over. */
typedef struct lam_polygon {
    const lam_vec2 *points;
    uint32_t point_count;
} lam_polygon;

/* One face of an obstacle. Its open side is where lam_vec2_perpendicular(to - from) points. */
typedef struct lam_mesh_wall {
    lam_vec2 from, to;
} lam_mesh_wall;

typedef struct lam_mesh_def {
    /* Convex, and not overlapping. Two are joined wherever their edges run together, but not where
     * they touch at a point. A corner that lies part way along another's slanting edge must be a
     * point of both, as a rounding would leave a gap or an overlap. */
    const lam_polygon *polygons;
    uint32_t polygon_count;
    float radius; /* how far the polygons keep from obstacles, so the widest traveller's radius */
    /* The obstacles themselves. With none, a mesh of no radius is walled by its own rim, and any
     * other has no walls. */
    const lam_mesh_wall *walls;
    uint32_t wall_count;
    lam_allocator allocator;
} lam_mesh_def;

/* Copies the definition. A fault names its polygon and point, counted from 0. */
LAM_API lam_mesh *lam_mesh_create(const lam_mesh_def *def, lam_error *error);

/* Covers the open cells, as they are now, where a square as wide as the body fits. Like the
 * terrain, it lets a body take a gap of just its own width, and none slip between cells that meet
 * diagonally. It uses the terrain's allocator, but does not need the terrain afterwards. A terrain
 * that wraps, or has no room for the body, is refused. */
LAM_API lam_mesh *lam_mesh_from_terrain(const lam_terrain *terrain, float radius, lam_error *error);

LAM_API void lam_mesh_destroy(lam_mesh *mesh); /* NULL is ignored */

/* ---- Reading it ---- */

/* What it is made of. Valid while the mesh lives. */
LAM_API const lam_mesh_def *lam_mesh_definition(const lam_mesh *mesh);

/* Whether a point is on the mesh. `polygon`, unless NULL, gets the number of one that holds it. */
LAM_API bool lam_mesh_locate(const lam_mesh *mesh, lam_vec2 point, uint32_t *polygon);

/* The nearest place on the mesh, if one is within `range`, which may be infinite. */
LAM_API bool lam_mesh_nearest(const lam_mesh *mesh, lam_vec2 point, float range, lam_vec2 *found);

/* Whether both points are on the mesh, and some path joins them. It takes no search. */
LAM_API bool lam_mesh_connects(const lam_mesh *mesh, lam_vec2 first, lam_vec2 second);

/* Whether the straight line between two points stays on the mesh. It may run along the rim. */
LAM_API bool lam_mesh_is_clear(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to);

/* The obstacles, which a body's edge must keep out of. Valid while the mesh lives. */
LAM_API lam_walls lam_mesh_walls(const lam_mesh *mesh);

/* The rim and the walls in `color`, and the edges between polygons more faintly. */
LAM_API void lam_mesh_draw(const lam_mesh *mesh, const lam_draw *draw, lam_color color);

/* ---- Searching it ---- */

/* The mesh must outlive the finder. A query for a traveller wider than the mesh's radius fails. An
 * end that snaps goes through a wall only if there is no other place in range.
 *
 * A leg may start or end off the mesh, within 1.5 of its radii, wherever the traveller fits. A
 * narrower traveller's may also stray from it by the difference, up to half of the mesh's radius.
 */
LAM_API lam_pathfinder *lam_mesh_pathfinder(const lam_mesh *mesh, lam_error *error);

/* ---- Keeping it ---- */

/* Appends the whole mesh to a writer. Loading it needs no add-on, and gives the same paths. */
LAM_API lam_status lam_mesh_save(const lam_mesh *mesh, lam_writer *writer, lam_error *error);
LAM_API lam_mesh *lam_mesh_load(const void *bytes, size_t size, const lam_allocator *allocator,
                                lam_error *error);

/* For a snapshot: hashes or saves only a fingerprint, and on loading refuses another mesh's. */
LAM_API void lam_mesh_transfer(const lam_mesh *mesh, lam_archive *archive);

#endif
