#ifndef PLATFORMER_VIEW_SOUNDS_H
#define PLATFORMER_VIEW_SOUNDS_H

#include "stage.h"

/* Starts the sounds of the last tick, and the theme's tune. */
void sounds_watch(shell_audio *audio, const view_stage *stage);

#endif
