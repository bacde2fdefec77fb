/* F2: what the drivers know and plan. */
#ifndef RACER_VIEW_OVERLAY_H
#define RACER_VIEW_OVERLAY_H

#include "stage.h"

/* With the world's camera, which it leaves in place. */
void overlay_draw(const view_stage *stage);

#endif
