/* The ways in which `lamina path` can cross a map. */
#ifndef LAMINA_CLI_PATH_H
#define LAMINA_CLI_PATH_H

#include <lamina/base/names.h>
#include <lamina/techniques/navigate/terrain.h>

typedef struct path_router path_router;

typedef struct path_method {
    const char *name;
    /* Its lengths are those of the shortest path in eight directions, as a scenario's are. */
    bool is_octile;
    bool (*open)(path_router *router, lam_error *error);
    lam_path (*find)(path_router *router, const lam_path_query *query, lam_error *error);
} path_method;

/* Set the first three, and open it with its method. */
struct path_router {
    const path_method *method;
    lam_terrain *terrain;
    float radius;
    lam_pathfinder *finder;
};

/* NULL if there is none, having offered `hint` all the names. */
const path_method *cli_find_method(const char *name, lam_hint *hint);

/* Leaves the terrain alone. */
void cli_close_router(path_router *router);

#endif
