/* The ways in which `lamina path` can cross a map. */
#ifndef LAMINA_CLI_PATH_H
#define LAMINA_CLI_PATH_H

#include <lamina/base/names.h>
#include <lamina/techniques/navigate/flow.h>
#include <lamina/techniques/navigate/mesh.h>

typedef struct path_router path_router;

typedef struct path_method {
    const char *name;
    bool (*open)(path_router *router, lam_error *error);
    lam_path (*find)(path_router *router, const lam_path_query *query, lam_error *error);
    /* Its lengths are those of the shortest path in eight directions, as a scenario's are. */
    bool is_octile;
    bool must_arrive; /* it knows no partial paths */
} path_method;

/* Set the first three, and open it with its method. */
struct path_router {
    const path_method *method;
    lam_terrain *terrain;
    float radius;

    lam_pathfinder *finder;
    lam_mesh *mesh;
    lam_flow *flow;
    bool is_aimed;
    lam_vec2 aim;     /* the field's goal */
    lam_writer turns; /* the waypoints of the latest walk down the field */
};

/* NULL if there is none, having offered `hint` all the names. */
const path_method *cli_find_method(const char *name, lam_hint *hint);

/* Leaves the terrain alone. */
void cli_close_router(path_router *router);

#endif
