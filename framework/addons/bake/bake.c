/* Runs the stages of a bake, and makes a mesh of what they leave. */
#include "stages.h"

typedef struct wall_list {
    lam_mesh_wall *walls;
    uint32_t count, capacity;
} wall_list;

static void add_walls(workshop *shop, const chain *rim, void *user) {
    wall_list *list = user;
    for (uint32_t i = 1; i < rim->count; i++) {
        const lam_mesh_wall wall = {workshop_point(shop, rim->points[i - 1]),
                                    workshop_point(shop, rim->points[i])};
        if ((wall.from.x != wall.to.x || wall.from.y != wall.to.y) &&
            lami_bake_reserve(shop, &list->walls, &list->capacity, (size_t)list->count + 1,
                              sizeof wall)) {
            list->walls[list->count++] = wall;
        }
    }
}

static lam_mesh *bake_ground(workshop *shop, const ground *level, const lam_bake_def *def) {
    if (level->open && GEOSisEmpty_r(shop->geos, level->open)) {
        lami_bake_fail(shop, LAM_INVALID,
                       "bake: the obstacles cover all the floors; if one is the level's outer "
                       "wall, give it a hole or leave it out");
    }
    lam_arena arena = {def->allocator};
    GEOSGeometry *area = lami_bake_keep_margin(shop, level, def);
    edge_list triangles = {0};
    lami_bake_triangles(shop, area, &triangles);
    lami_bake_discard(shop, area);
    const polygon_list pieces = lami_bake_polygons(shop, &triangles, &arena);
    lam_release(&def->allocator, triangles.edges, triangles.capacity, sizeof *triangles.edges);
    if (pieces.count == 0) {
        lami_bake_fail(shop, LAM_INVALID, "bake: the floors have no room for a radius of %g",
                       (double)def->radius);
    }
    wall_list list = {0};
    lami_bake_visit_rims(shop, level->open, add_walls, &list);
    lami_bake_visit_rims(shop, level->thin_walls, add_walls, &list);
    const lam_mesh_def made = {pieces.polygons, pieces.count, def->radius,
                               list.walls,      list.count,   def->allocator};
    lam_mesh *mesh = workshop_is_ok(shop) ? lam_mesh_create(&made, &shop->fault) : NULL;
    lam_release(&def->allocator, list.walls, list.capacity, sizeof *list.walls);
    lam_arena_release(&arena);
    return mesh;
}

lam_mesh *lam_bake_mesh(const lam_bake_def *def, lam_error *error) {
    if (lami_bake_check(def, error) != LAM_OK) {
        return NULL;
    }
    workshop shop;
    lami_bake_open(&shop, def);
    const ground level = lami_bake_ground(&shop, def);
    lam_mesh *mesh = bake_ground(&shop, &level, def);
    lami_bake_discard(&shop, level.open);
    lami_bake_discard(&shop, level.thin_walls);
    lami_bake_close(&shop);
    if (!mesh && error) {
        *error = shop.fault;
    }
    return mesh;
}
