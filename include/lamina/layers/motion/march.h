/* How the motion layer moves a group in formation. */
#ifndef LAMINA_LAYERS_MOTION_MARCH_H
#define LAMINA_LAYERS_MOTION_MARCH_H

#include <lamina/base/api.h>

typedef struct lam_march_def {
    float spacing;
} lam_march_def;

#endif
