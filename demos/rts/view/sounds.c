#include "sounds.h"

#define BUGLE(hertz, at, length)                                                                   \
    { SHELL_SAW, hertz, 0, length, 0.11f, 0.02f, at, 0.006f, 6 }

static const shell_sound SOUNDS[SOUND_CUES][4] = {
    [SOUND_CLASH] = {{SHELL_TRIANGLE, 2100, 1900, 0.09f, 0.1f},
                     {SHELL_NOISE, 5000, 0, 0.03f, 0.1f}},
    [SOUND_POP] = {{SHELL_SINE, 620, 180, 0.07f, 0.22f}, {SHELL_NOISE, 2400, 0, 0.04f, 0.1f}},
    [SOUND_CANNON] = {{SHELL_SINE, 160, 50, 0.3f, 0.45f}, {SHELL_NOISE, 900, 200, 0.2f, 0.25f}},
    [SOUND_BLAST] = {{SHELL_NOISE, 600, 80, 0.45f, 0.4f}},
    [SOUND_TOPPLE] = {{SHELL_TRIANGLE, 1250, 1150, 0.08f, 0.14f},
                      {SHELL_TRIANGLE, 930, 860, 0.14f, 0.11f, .delay = 0.09f}},
    [SOUND_COLLAPSE] = {{SHELL_NOISE, 400, 60, 1.1f, 0.5f},
                        {SHELL_TRIANGLE, 190, 70, 0.3f, 0.25f, .delay = 0.15f}},
    [SOUND_COIN] = {{SHELL_SINE, 1760, 0, 0.06f, 0.035f}},
    [SOUND_SELECT] = {{SHELL_TRIANGLE, 880, 990, 0.05f, 0.14f}},
    [SOUND_ORDER] = {{SHELL_NOISE, 2600, 0, 0.04f, 0.18f},
                     {SHELL_NOISE, 2200, 0, 0.07f, 0.18f, .delay = 0.06f}},
    [SOUND_REFUSAL] = {{SHELL_SQUARE, 170, 140, 0.16f, 0.1f}},
    [SOUND_READY] = {{SHELL_TRIANGLE, 784, 0, 0.12f, 0.16f},
                     {SHELL_TRIANGLE, 1047, 0, 0.25f, 0.16f, .delay = 0.1f}},
    [SOUND_ALARM] = {BUGLE(523, 0, 0.16f), BUGLE(392, 0.14f, 0.16f), BUGLE(523, 0.28f, 0.16f),
                     BUGLE(659, 0.42f, 0.45f)},
    [SOUND_VICTORY] = {BUGLE(392, 0, 0.25f), BUGLE(523, 0.2f, 0.25f), BUGLE(659, 0.4f, 0.25f),
                       BUGLE(784, 0.6f, 1.4f)},
    [SOUND_DEFEAT] = {BUGLE(523, 0, 0.5f), BUGLE(392, 0.45f, 0.5f), BUGLE(330, 0.9f, 0.5f),
                      BUGLE(262, 1.35f, 1.5f)},
};

static void play(shell_audio *audio, sound_cue cue, float loudness, float pan, float pitch) {
    for (uint32_t i = 0; i < LAM_COUNT(SOUNDS[cue]) && SOUNDS[cue][i].volume > 0; i++) {
        shell_sound sound = SOUNDS[cue][i];
        sound.hertz *= pitch;
        sound.end_hertz *= pitch;
        shell_audio_play(audio, &sound, loudness, pan);
    }
}

void sounds_add(sound_mix *mix, sound_cue cue, lam_vec2 place) {
    const float half = lam_max((mix->heard.most.x - mix->heard.least.x) / 2, 1);
    const lam_vec2 offset =
        lam_vec2_scale(lam_vec2_subtract(place, box_middle(mix->heard)), 1 / half);
    const float loudness =
        lam_clamp(1.5f - lam_vec2_length(offset), 0, 1) * lam_min(0.3f + 14 / half, 1);
    if (loudness > mix->loudness[cue]) {
        mix->loudness[cue] = loudness;
        mix->pan[cue] = lam_clamp(offset.x * 0.7f, -1, 1);
    }
}

void sounds_play_mix(shell_audio *audio, const sound_mix *mix, uint32_t tick) {
    for (sound_cue cue = SOUND_NONE; cue < SOUND_CUES; cue++) {
        if (mix->loudness[cue] > 0) {
            play(audio, cue, mix->loudness[cue], mix->pan[cue],
                 0.88f + 0.04f * (float)(tick * 5 % 7));
        }
    }
}

void sounds_play(shell_audio *audio, uint32_t cues) {
    for (sound_cue cue = SOUND_NONE; cue < SOUND_CUES; cue++) {
        if (cues >> cue & 1) {
            play(audio, cue, 1, 0, 1);
        }
    }
}
