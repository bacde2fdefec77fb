/* The synthesiser behind sound.h. */
#ifndef DEMOS_SHELL_SYNTH_H
#define DEMOS_SHELL_SYNTH_H

#include "sound.h"

#include <lamina/base/random.h>

enum {
    SHELL_SAMPLE_RATE = 44100,
    SHELL_VOICES = 32, /* a new sound replaces the one that is nearest its end */
};

typedef struct shell_voice {
    shell_sound sound;        /* with its defaults filled in */
    const shell_sound *held;  /* what shell_audio_hold() knows it by, or NULL */
    int32_t age, length;      /* in samples; a delay is a negative age. Free once it is as old */
    float left, right;        /* gains */
    float hertz, glide;       /* the pitch now, and its factor from one sample to the next */
    float phase, noise, tone; /* `tone` is the wave with its harshest edge filtered off */
    float level;              /* follows a held sound's loudness, so that no change clicks */
    float wanted_level;
} shell_voice;

/* A zeroed one has no device, and can still be mixed. */
struct shell_audio {
    uint32_t device;
    shell_voice voices[SHELL_VOICES];
    lam_random random;
};

/* False, and no word on standard error, if there is no device. It must then stay where it is. */
bool shell_audio_open(shell_audio *audio);
void shell_audio_close(shell_audio *audio);

/* Fills pairs of left and right samples, from -1 to 1. */
void shell_audio_mix(shell_audio *audio, float *samples, uint32_t pairs);

#endif
