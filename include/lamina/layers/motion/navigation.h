/* How the motion layer finds its way. */
#ifndef LAMINA_LAYERS_MOTION_NAVIGATION_H
#define LAMINA_LAYERS_MOTION_NAVIGATION_H

#include <lamina/core/handles.h>
#include <lamina/techniques/navigate/terrain.h>

typedef struct lam_navigation_def {
    const char *name; /* "ground", which agents use unless they name another */
    lam_terrain *terrain;
} lam_navigation_def;

/* On success the world owns the map, and the game may edit it between ticks. */
LAM_API lam_status lam_navigation_add(lam_world *world, const lam_navigation_def *def);

typedef struct lam_navigate_def {
    const char *on; /* the navigation's name; "ground" */
} lam_navigate_def;

#endif
