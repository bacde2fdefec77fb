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
        !lam_passage_nearest(passage, lam_vec2_make(0, 0), (float)LAM_MAX_CELLS, &(lam_cell){0})) {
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

/* ---- Flow fields ---- */

static bool open_flow(path_router *router, lam_error *error) {
    router->flow = lam_flow_create(router->terrain, NULL, error);
    return router->flow != NULL;
}

static bool is_same(lam_vec2 first, lam_vec2 second) {
    return first.x == second.x && first.y == second.y;
}

/* Queries in a row with one goal share its field. */
static bool aim_flow(path_router *router, lam_vec2 goal, lam_error *error) {
    if (!router->is_aimed || !is_same(router->aim, goal)) {
        const lam_flow_def def = {&(lam_flow_goal){goal}, 1, router->radius};
        router->aim = goal;
        router->is_aimed = lam_flow_aim(router->flow, &def, error) == LAM_OK &&
                           lam_flow_run(router->flow, NULL, error) == LAM_OK;
    }
    return router->is_aimed;
}

/* Cells' centres are whole or half numbers here, so steps compare exactly. */
static void note_turns(const lam_flow *flow, lam_vec2 start, lam_writer *turns) {
    lam_waypoint at = {start};
    lam_vec2 last_step = {0, 0};
    for (bool is_over = false; !is_over;) {
        const lam_flow_reading reading = lam_flow_at(flow, at.position);
        const lam_vec2 step = lam_vec2_subtract(reading.next, at.position);
        is_over = reading.status != LAM_PATH_FOUND || is_same(reading.next, at.position);
        if (is_over || !is_same(step, last_step)) {
            lam_write_bytes(turns, &at, sizeof at);
        }
        last_step = step;
        at.position = reading.next;
    }
}

static lam_path walk_flow(path_router *router, const lam_path_query *query, lam_error *error) {
    const lam_passage *passage = lam_terrain_passage(router->terrain, router->radius, error);
    if (!passage || !aim_flow(router, query->to, error)) {
        return (lam_path){LAM_PATH_FAILED};
    }
    lam_cell cell;
    if (!lam_passage_nearest(passage, query->from, 0, &cell)) {
        return (lam_path){LAM_PATH_UNREACHABLE};
    }
    const lam_vec2 start = lam_cells_center(lam_passage_cells(passage), cell);
    if (lam_flow_at(router->flow, start).status != LAM_PATH_FOUND) {
        return (lam_path){LAM_PATH_UNREACHABLE};
    }
    lam_writer *turns = &router->turns;
    lam_writer_release(turns);
    note_turns(router->flow, start, turns);
    if (turns->failed) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return (lam_path){LAM_PATH_FAILED};
    }
    return (lam_path){LAM_PATH_FOUND, (const void *)turns->bytes,
                      (uint32_t)(turns->size / sizeof(lam_waypoint))};
}

const path_method *cli_find_method(const char *name, lam_hint *hint) {
    static const path_method methods[] = {
        {"grid", open_grid, search, .is_octile = true},
        {"a-star", open_a_star, search, .is_octile = true},
        {"flow", open_flow, walk_flow, .is_octile = true, .must_arrive = true},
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
    lam_flow_destroy(router->flow);
    lam_writer_release(&router->turns);
}
