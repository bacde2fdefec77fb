/* Sounds are made as they play, from a few numbers each. With no device, all is silent.
 *
 *     static const shell_sound shot = {SHELL_SQUARE, .hertz = 1400, .end_hertz = 300,
 *                                      .seconds = 0.12f, .volume = 0.3f};
 *     shell_audio_play(audio, &shot, 1, 0);
 */
#ifndef DEMOS_SHELL_SOUND_H
#define DEMOS_SHELL_SOUND_H

#include <lamina/base/api.h>

typedef enum shell_wave {
    SHELL_SINE,
    SHELL_TRIANGLE,
    SHELL_SQUARE,
    SHELL_SAW,
    SHELL_NOISE, /* `hertz` is how bright it is: 100 rumbles, 5,000 hisses */
} shell_wave;

typedef struct shell_sound {
    shell_wave wave;
    float hertz;     /* 440 */
    float end_hertz; /* it glides to this; no glide */
    float seconds;   /* over which it dies away; 0.2 */
    float volume;    /* 0 to 1; 0.5 */
    float attack;    /* seconds in which it swells; 0.004 */
    float delay;     /* seconds before it starts: play several at once for a tune */
    float vibrato;   /* as a share of the pitch */
    float vibrato_hertz;
} shell_sound;

typedef struct shell_audio shell_audio;

/* `loudness` scales the volume, and `pan` runs from -1, left, to 1. A NULL audio is silent. */
void shell_audio_play(shell_audio *audio, const shell_sound *sound, float loudness, float pan);

/* Four notes, `beat` seconds apart, each `interval` times the pitch of the one before. */
void shell_audio_play_run(shell_audio *audio, float hertz, float interval, float beat);

/* For engines and sirens: keeps a steady sound going for as long as it is asked for in each tick.
 * The sound is known by its address, so make it static. `pitch` scales its `hertz`. */
void shell_audio_hold(shell_audio *audio, const shell_sound *sound, float loudness, float pan,
                      float pitch);

#endif
