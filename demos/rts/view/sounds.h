/* Tin, corks and bugles. */
#ifndef RTS_VIEW_SOUNDS_H
#define RTS_VIEW_SOUNDS_H

#include "camera.h"

#include "shell/sound.h"

typedef enum sound_cue {
    SOUND_NONE,
    SOUND_CLASH,
    SOUND_POP,
    SOUND_CANNON,
    SOUND_BLAST,
    SOUND_TOPPLE,
    SOUND_COLLAPSE,
    SOUND_COIN,
    SOUND_SELECT,
    SOUND_ORDER,
    SOUND_REFUSAL,
    SOUND_READY,
    SOUND_ALARM,
    SOUND_VICTORY,
    SOUND_DEFEAT,
    SOUND_CUES
} sound_cue;

/* One tick's sounds. Each cue plays once, where it is loudest, so a battle is no din. */
typedef struct sound_mix {
    view_box heard; /* the part of the map in view */
    float loudness[SOUND_CUES], pan[SOUND_CUES];
} sound_mix;

void sounds_add(sound_mix *mix, sound_cue cue, lam_vec2 place);
void sounds_play_mix(shell_audio *audio, const sound_mix *mix, uint32_t tick);

/* Plays those that have no place: `cues` has a bit for each. */
void sounds_play(shell_audio *audio, uint32_t cues);

#endif
