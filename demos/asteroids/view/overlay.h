/* What the minds know and want, as F2 shows it. */
#ifndef ASTEROIDS_VIEW_OVERLAY_H
#define ASTEROIDS_VIEW_OVERLAY_H

#include "../ai/assembly.h"
#include "stage.h"

/* The danger map, which lies under the things. `planet` may be NULL. */
void overlay_draw_map(const view_stage *stage, const assembly *minds, const game_thing *planet);

/* The threats, marks and labels, which lie over them. */
void overlay_draw_marks(const view_stage *stage, const assembly *minds);

/* What the colours mean, in screen units, upward from a corner. */
void overlay_draw_key(const view_stage *stage, lam_vec2 corner);

#endif
