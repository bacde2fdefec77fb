#include "synth.h"

#include "file.h"

#include <lamina/base/maths.h>

#include <SDL.h>

#define SAMPLE_SECONDS (1.0f / SHELL_SAMPLE_RATE)
#define HIGHEST_HERTZ 12000.0f
#define LONGEST_SECONDS 60.0f
#define HOLD_SECONDS 0.15f /* outlasts a tick in the slowest motion */
#define RELEASE_SECONDS 0.1f
#define LEVEL_RATE (60 * SAMPLE_SECONDS)
#define TONE_RATE 0.45f /* a low-pass filter at about 4 kHz */

static float wave_sample(shell_audio *audio, shell_voice *voice, float step) {
    const float phase = voice->phase;
    switch (voice->sound.wave) {
    case SHELL_TRIANGLE:
        return 4 * fabsf(phase - 0.5f) - 1;
    case SHELL_SQUARE:
        return phase < 0.5f ? 0.6f : -0.6f;
    case SHELL_SAW:
        return 1.4f * phase - 0.7f;
    case SHELL_NOISE: {
        /* Filtering takes power away, and the last factor gives it back. */
        const float rate = lam_min(LAM_TAU * step, 1);
        voice->noise += (lam_random_range(&audio->random, -1, 1) - voice->noise) * rate;
        return voice->noise * 0.7f * sqrtf((2 - rate) / rate);
    }
    default:
        return lam_sin(LAM_TAU * phase);
    }
}

static float envelope(shell_voice *voice) {
    const float seconds_left = (float)(voice->length - voice->age) * SAMPLE_SECONDS;
    if (voice->held) {
        const float wanted = voice->wanted_level * lam_min(seconds_left / RELEASE_SECONDS, 1);
        voice->level += (wanted - voice->level) * LEVEL_RATE;
        return voice->level;
    }
    const float left = seconds_left / voice->sound.seconds;
    return lam_min((float)voice->age * SAMPLE_SECONDS / voice->sound.attack, 1) * left * left;
}

static float next_sample(shell_audio *audio, shell_voice *voice) {
    const shell_sound *sound = &voice->sound;
    float hertz = voice->hertz;
    if (sound->vibrato > 0) {
        const float turns = (float)voice->age * SAMPLE_SECONDS * sound->vibrato_hertz;
        hertz *= 1 + sound->vibrato * lam_sin(LAM_TAU * (turns - floorf(turns)));
    }
    const float step = lam_clamp(hertz, 1, HIGHEST_HERTZ) * SAMPLE_SECONDS;
    voice->hertz *= voice->glide;
    voice->phase += step;
    voice->phase -= floorf(voice->phase);
    voice->tone += (wave_sample(audio, voice, step) - voice->tone) * TONE_RATE;
    return voice->tone * envelope(voice) * sound->volume;
}

void shell_audio_mix(shell_audio *audio, float *samples, uint32_t pairs) {
    SDL_memset(samples, 0, sizeof(float) * 2 * pairs);
    for (shell_voice *voice = audio->voices; voice < audio->voices + SHELL_VOICES; voice++) {
        for (size_t i = 0; i < pairs && voice->age < voice->length; i++, voice->age++) {
            const float sample = voice->age >= 0 ? next_sample(audio, voice) : 0;
            samples[2 * i] += sample * voice->left;
            samples[2 * i + 1] += sample * voice->right;
        }
    }
    /* Many sounds at once are squeezed rather than clipped. */
    for (size_t i = 0; i < (size_t)pairs * 2; i++) {
        samples[i] /= sqrtf(1 + samples[i] * samples[i]);
    }
}

/* lam_clamp() turns NaN into the least value, so no number from a game can poison the mix. */
static shell_sound with_defaults(const shell_sound *sound) {
    const float hertz = lam_clamp(lam_or_default(sound->hertz, 440), 1, HIGHEST_HERTZ);
    return (shell_sound){
        sound->wave,
        hertz,
        lam_clamp(lam_or_default(sound->end_hertz, hertz), 1, HIGHEST_HERTZ),
        lam_clamp(lam_or_default(sound->seconds, 0.2f), 0.001f, LONGEST_SECONDS),
        lam_clamp(lam_or_default(sound->volume, 0.5f), 0, 1),
        lam_clamp(lam_or_default(sound->attack, 0.004f), SAMPLE_SECONDS, LONGEST_SECONDS),
        lam_clamp(sound->delay, 0, LONGEST_SECONDS),
        lam_clamp(sound->vibrato, 0, 1),
        lam_clamp(sound->vibrato_hertz, 0, HIGHEST_HERTZ),
    };
}

static shell_voice *take_voice(shell_audio *audio, const shell_sound *sound) {
    shell_voice *taken = audio->voices;
    for (shell_voice *voice = audio->voices; voice < audio->voices + SHELL_VOICES; voice++) {
        if (voice->length - voice->age < taken->length - taken->age) {
            taken = voice;
        }
    }
    *taken = (shell_voice){.sound = with_defaults(sound), .glide = 1};
    return taken;
}

static void place_voice(shell_voice *voice, float gain, float pan) {
    const float rightward = (lam_clamp(pan, -1, 1) + 1) / 2;
    voice->left = gain * sqrtf(1 - rightward);
    voice->right = gain * sqrtf(rightward);
}

static int32_t samples_in(float seconds) {
    return (int32_t)(seconds * SHELL_SAMPLE_RATE);
}

void shell_audio_play(shell_audio *audio, const shell_sound *sound, float loudness, float pan) {
    if (!audio) {
        return;
    }
    SDL_LockAudioDevice(audio->device);
    shell_voice *voice = take_voice(audio, sound);
    voice->age = -samples_in(voice->sound.delay);
    voice->length = samples_in(voice->sound.seconds);
    voice->hertz = voice->sound.hertz;
    voice->glide = lam_exp(lam_log(voice->sound.end_hertz / voice->hertz) / (float)voice->length);
    place_voice(voice, lam_clamp(loudness, 0, 4), pan);
    SDL_UnlockAudioDevice(audio->device);
}

void shell_audio_hold(shell_audio *audio, const shell_sound *sound, float loudness, float pan,
                      float pitch) {
    if (!audio) {
        return;
    }
    SDL_LockAudioDevice(audio->device);
    shell_voice *voice = audio->voices;
    while (voice < audio->voices + SHELL_VOICES &&
           !(voice->held == sound && voice->age < voice->length)) {
        voice++;
    }
    if (voice == audio->voices + SHELL_VOICES) {
        voice = take_voice(audio, sound);
        voice->held = sound;
    }
    /* The age runs on for the vibrato's sake, but not so far that a float cannot hold it. */
    voice->age %= samples_in(LONGEST_SECONDS);
    voice->length = voice->age + samples_in(HOLD_SECONDS + RELEASE_SECONDS);
    voice->hertz = voice->sound.hertz * pitch;
    voice->wanted_level = lam_clamp(loudness, 0, 4);
    place_voice(voice, 1, pan);
    SDL_UnlockAudioDevice(audio->device);
}

static void feed_device(void *audio, Uint8 *stream, int size) {
    shell_audio_mix(audio, (float *)(void *)stream, (uint32_t)((size_t)size / (2 * sizeof(float))));
}

bool shell_audio_open(shell_audio *audio) {
    const SDL_AudioSpec wanted = {.freq = SHELL_SAMPLE_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 2,
                                  .samples = 512,
                                  .callback = feed_device,
                                  .userdata = audio};
    /* ALSA complains at length of a card that is not there. */
    const int hushed = shell_stream_hush(stderr);
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        audio->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    }
    shell_stream_restore(stderr, hushed);
    SDL_PauseAudioDevice(audio->device, 0);
    return audio->device != 0;
}

void shell_audio_close(shell_audio *audio) {
    SDL_CloseAudioDevice(audio->device);
    audio->device = 0;
}

void shell_audio_play_run(shell_audio *audio, float hertz, float interval, float beat) {
    for (int i = 0; i < 4; i++) {
        const shell_sound note = {SHELL_TRIANGLE, hertz, .seconds = beat * 2.5f, .volume = 0.3f,
                                  .delay = beat * (float)i};
        shell_audio_play(audio, &note, 1, 0);
        hertz *= interval;
    }
}
