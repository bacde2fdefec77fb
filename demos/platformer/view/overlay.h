/* What the minds know and want, for F2. */
#ifndef PLATFORMER_VIEW_OVERLAY_H
#define PLATFORMER_VIEW_OVERLAY_H

#include "stage.h"

/* In the level. Thin lines would be lost against a bright sky, so what lies behind is dimmed. */
void overlay_dim(const view_stage *stage);
void overlay_draw(const view_stage *stage);

/* On the page: what the colours mean. */
void overlay_draw_key(const view_stage *stage);

#endif
