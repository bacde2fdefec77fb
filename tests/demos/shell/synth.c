#include "shell/synth.h"
#include "support/harness.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>

typedef struct heard {
    float left, right; /* peaks */
    int cycles;        /* on the left */
} heard;

static heard listen_for(shell_audio *audio, int hundredths) {
    heard result = {0};
    float previous = 0;
    bool in_range = true;
    for (int piece = 0; piece < hundredths; piece++) {
        float samples[SHELL_SAMPLE_RATE / 100][2];
        shell_audio_mix(audio, (float *)samples, LAM_COUNT(samples));
        for (uint32_t i = 0; i < LAM_COUNT(samples); i++) {
            in_range = in_range && fabsf(samples[i][0]) <= 1 && fabsf(samples[i][1]) <= 1;
            result.left = fmaxf(result.left, fabsf(samples[i][0]));
            result.right = fmaxf(result.right, fabsf(samples[i][1]));
            result.cycles += previous < 0 && samples[i][0] >= 0;
            previous = samples[i][0];
        }
    }
    CHECK(in_range);
    return result;
}

static void a_sound_has_its_pitch_delay_length_and_side(void) {
    for (shell_wave wave = SHELL_SINE; wave < SHELL_NOISE; wave++) {
        shell_audio audio = {0};
        shell_audio_play(&audio, &(shell_sound){wave, 600, .seconds = 0.5f, .delay = 0.1f}, 1, -1);
        CHECK(listen_for(&audio, 10).left == 0);
        const heard sound = listen_for(&audio, 50);
        CHECK_NEAR(sound.cycles, 300, 2);
        CHECK(sound.left > 0.2f && sound.right == 0);
        CHECK(listen_for(&audio, 10).left == 0);
    }
}

static void a_glide_rises_by_equal_ratios(void) {
    shell_audio audio = {0};
    shell_audio_play(&audio, &(shell_sound){SHELL_SINE, 200, 800, 1}, 1, 0);
    CHECK_NEAR(listen_for(&audio, 100).cycles, (800 - 200) / log(4), 4);
}

static void a_held_sound_is_one_voice_that_stops_once_it_is_not_renewed(void) {
    static const shell_sound engine = {SHELL_SINE, 100, .volume = 0.2f};
    shell_audio audio = {0};
    for (int i = 0; i < 10; i++) {
        shell_audio_hold(&audio, &engine, 1, -1, 2);
        const heard sound = listen_for(&audio, 10);
        CHECK_NEAR(sound.left, 0.2, 0.01);
        CHECK_NEAR(sound.cycles, 20, 1);
    }
    listen_for(&audio, 20);
    CHECK(listen_for(&audio, 10).left == 0);
}

static void a_din_or_a_nan_stays_within_range(void) {
    shell_audio audio = {0};
    for (int i = 0; i < 3 * SHELL_VOICES; i++) {
        shell_audio_play(&audio, &(shell_sound){SHELL_NOISE, 100, .volume = 1}, 9, 0);
    }
    const shell_sound broken = {SHELL_SAW, NAN, -1, NAN, NAN, NAN, NAN, NAN, INFINITY};
    shell_audio_play(&audio, &broken, NAN, NAN);
    shell_audio_hold(&audio, &broken, NAN, NAN, NAN);
    CHECK(listen_for(&audio, 20).left > 0.5f);
}

static void a_device_is_used_if_there_is_one(void) {
    const char *const drivers[] = {"absent", "dummy"};
    for (uint32_t i = 0; i < LAM_COUNT(drivers); i++) {
        setenv("SDL_AUDIODRIVER", drivers[i], 1);
        shell_audio audio = {0};
        CHECK_INT(shell_audio_open(&audio), i);
        shell_audio_play(&audio, &(shell_sound){0}, 1, 0);
        shell_audio_close(&audio);
        SDL_Quit();
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_sound_has_its_pitch_delay_length_and_side),
        TEST(a_glide_rises_by_equal_ratios),
        TEST(a_held_sound_is_one_voice_that_stops_once_it_is_not_renewed),
        TEST(a_din_or_a_nan_stays_within_range),
        TEST(a_device_is_used_if_there_is_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
