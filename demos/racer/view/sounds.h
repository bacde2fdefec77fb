/* The race as it is heard from one car. */
#ifndef RACER_VIEW_SOUNDS_H
#define RACER_VIEW_SOUNDS_H

#include "../ai/assembly.h"

#include "shell/sound.h"

/* After each tick. */
void sounds_watch(shell_audio *audio, const game_observation *seen, const assembly *minds,
                  uint32_t followed);

#endif
