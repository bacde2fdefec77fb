/* The veil over what a side does not see: thin where it has been, and thick where it has not. */
#ifndef RTS_VIEW_FOG_H
#define RTS_VIEW_FOG_H

#include "stage.h"

/* Start from zeros. */
typedef struct view_fog {
    float depths[MODEL_MAX_SIDE * MODEL_MAX_SIDE]; /* each eases towards its tile's */
    lam_color colors[MODEL_MAX_SIDE * MODEL_MAX_SIDE];
    lam_image *image; /* a pixel for each tile */
    float time;       /* in the game, when it was made */
} view_fog;

void fog_update(view_fog *fog, const view_stage *stage);

/* Over a box that shows the whole map. */
void fog_draw(const view_fog *fog, const view_stage *stage, view_box box);

void fog_release(view_fog *fog);

#endif
