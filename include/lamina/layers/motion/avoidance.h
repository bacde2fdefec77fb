/* How the motion layer keeps agents out of each other and out of walls. */
#ifndef LAMINA_LAYERS_MOTION_AVOIDANCE_H
#define LAMINA_LAYERS_MOTION_AVOIDANCE_H

#include <lamina/base/api.h>

typedef enum lam_avoid_method {
    LAM_AVOID_NOTHING,
    LAM_AVOID_CROWD, /* other bodies, and walls */
} lam_avoid_method;

typedef struct lam_avoid_def {
    lam_avoid_method method;
} lam_avoid_def;

#endif
