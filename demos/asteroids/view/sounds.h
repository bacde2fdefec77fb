#ifndef ASTEROIDS_VIEW_SOUNDS_H
#define ASTEROIDS_VIEW_SOUNDS_H

#include "../game/observe.h"

#include "shell/sound.h"

/* Plays what one tick calls for: its events, the engine, the saucers' hum and the heartbeat. */
void sounds_watch(shell_audio *audio, const game_observation *seen, bool engine, bool assisting);

#endif
