/* What the characters say, and what signs say. Drawn on the page. */
#ifndef PLATFORMER_VIEW_SPEECH_H
#define PLATFORMER_VIEW_SPEECH_H

#include "actors.h"

void speech_draw(const view_stage *stage, const view_actors *actors);

#endif
