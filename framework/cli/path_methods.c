#include "path.h"

#include <string.h>

/* ---- Searches ---- */

static bool open_grid(path_router *router, lam_error *error) {
    router->finder = lam_terrain_pathfinder(router->terrain, NULL, error);
    return router->finder != NULL;
}

static bool open_a_star(path_router *router, lam_error *error) {
    const lam_terrain_search_def def = {.method = LAM_TERRAIN_A_STAR};
    router->finder = lam_terrain_pathfinder(router->terrain, &def, error);
    return router->finder != NULL;
}

/* A map with no room for the body has no mesh, and so no paths, which is no failure. */
static bool open_mesh(path_router *router, lam_error *error) {
    const lam_passage *passage = lam_terrain_passage(router->terrain, router->radius, error);
    if (!passage ||
        !lam_passage_nearest(passage, lam_vec2_make(0, 0), LAM_MAX_CELLS, &(lam_cell){0})) {
        return passage != NULL;
    }
    router->mesh = lam_mesh_from_terrain(router->terrain, router->radius, error);
    router->finder = router->mesh ? lam_mesh_pathfinder(router->mesh, error) : NULL;
    return router->finder != NULL;
}

static lam_path search(path_router *router, const lam_path_query *query, lam_error *error) {
    return router->finder ? lam_pathfinder_find(router->finder, query, error)
                          : (lam_path){LAM_PATH_UNREACHABLE};
}

static lam_path search_and_smooth(path_router *router, const lam_path_query *query,
                                  lam_error *error) {
    lam_path_query smooth = *query;
    smooth.smooth = true;
    return search(router, &smooth, error);
}

const path_method *cli_find_method(const char *name, lam_hint *hint) {
    static const path_method methods[] = {
        {"grid", open_grid, search, .is_octile = true},
        {"a-star", open_a_star, search, .is_octile = true},
        {"any-angle", open_grid, search_and_smooth},
        {"mesh", open_mesh, search},
    };
    for (uint32_t i = 0; i < LAM_COUNT(methods); i++) {
        if (strcmp(methods[i].name, name) == 0) {
            return &methods[i];
        }
        lam_hint_offer(hint, methods[i].name);
    }
    return NULL;
}

void cli_close_router(path_router *router) {
    lam_pathfinder_destroy(router->finder);
    lam_mesh_destroy(router->mesh);
    lam_writer_release(&router->turns);
}
