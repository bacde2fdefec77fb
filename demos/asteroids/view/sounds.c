#include "sounds.h"

/* Each is a wave, its first and last pitch, its length and its volume. */
static const shell_sound guns[GAME_POWERS] = {
    {SHELL_SQUARE, 1250, 260, 0.1f, 0.13f},
    {SHELL_SQUARE, 1700, 520, 0.06f, 0.1f},
    {SHELL_SAW, 900, 160, 0.14f, 0.17f},
    {SHELL_SAW, 2400, 110, 0.2f, 0.15f},
};
static const shell_sound saucer_gun = {SHELL_TRIANGLE, 420, 1300, 0.2f, 0.3f};
static const shell_sound clang = {SHELL_SQUARE, 330, 250, 0.09f, 0.2f};
static const shell_sound thud = {SHELL_SINE, 150, 50, 0.2f, 0.5f};
static const shell_sound blast = {SHELL_NOISE, 1800, 60, 1.3f, 0.7f};
static const shell_sound fall = {SHELL_SAW, 420, 35, 0.9f, 0.25f};
static const shell_sound jump = {SHELL_SINE,         140, 2600, 0.35f, 0.35f, .vibrato = 0.2f,
                                 .vibrato_hertz = 40};
static const shell_sound rumble = {SHELL_NOISE, 320, .volume = 0.28f};
static const shell_sound shield = {SHELL_TRIANGLE, 620, .volume = 0.16f, .vibrato = 0.1f,
                                   .vibrato_hertz = 28};
static const shell_sound hums[GAME_SAUCER_KINDS] = {
    {SHELL_SINE, 520, .volume = 0.06f, .vibrato = 0.2f, .vibrato_hertz = 5},
    {SHELL_SAW, 130, .volume = 0.05f, .vibrato = 0.12f, .vibrato_hertz = 9},
    {SHELL_SINE, 880, .volume = 0.03f, .vibrato = 0.05f, .vibrato_hertz = 2},
};

static float pan_of(const game_thing *thing) {
    return (thing->position.x / MODEL_WIDTH - 0.5f) * 1.4f;
}

static void play_explosion(shell_audio *audio, const game_thing *thing) {
    if (thing->kind == GAME_ROCK) {
        const float size = (float)thing->size;
        const shell_sound crack = {SHELL_NOISE, 3200 / size, 300 / size, 0.06f + 0.13f * size,
                                   0.16f + 0.09f * size};
        shell_audio_play(audio, &crack, 1, pan_of(thing));
    } else {
        shell_audio_play(audio, &blast, thing->kind == GAME_SHIP ? 1 : 0.7f, pan_of(thing));
        shell_audio_play(audio, &fall, 1, pan_of(thing));
    }
}

static void play_event(shell_audio *audio, const game_event *event, const model_gun *gun) {
    const game_thing *thing = &event->thing;
    const float pan = pan_of(thing);
    switch (event->kind) {
    case GAME_EVENT_FIRED:
        if (thing->kind == GAME_SHOT) {
            shell_audio_play(audio, &guns[thing->variant], 1 / (float)gun->barrels, pan);
        } else {
            shell_audio_play(audio, &saucer_gun, 1, pan);
        }
        break;
    case GAME_EVENT_DESTROYED:
        play_explosion(audio, thing);
        break;
    case GAME_EVENT_DAMAGED:
        shell_audio_play(audio, &clang, 1, pan);
        break;
    case GAME_EVENT_BLOCKED:
    case GAME_EVENT_BOUNCED:
        shell_audio_play(audio, &thud, thing->kind == GAME_SHIP ? 1 : 0.25f, pan);
        break;
    case GAME_EVENT_APPEARED:
    case GAME_EVENT_JUMPED:
        shell_audio_play(audio, &jump, event->kind == GAME_EVENT_JUMPED ? 1 : 0.25f, pan);
        break;
    case GAME_EVENT_COLLECTED:
        shell_audio_play_run(audio, 587, 1.26f, 0.045f);
        break;
    case GAME_EVENT_CLEARED:
        shell_audio_play_run(audio, 330, 4.0f / 3, 0.11f);
        break;
    case GAME_EVENT_EXTRA_LIFE:
        shell_audio_play_run(audio, 523, 1.5f, 0.09f);
        break;
    case GAME_EVENT_GAME_OVER:
        shell_audio_play_run(audio, 311, 0.84f, 0.32f);
        break;
    default:
        break;
    }
}

/* Two low notes in turn, a little faster with each wave. */
static void play_heartbeat(shell_audio *audio, const game_observation *seen) {
    const uint32_t period = 56 - 4 * (seen->wave < 8 ? seen->wave : 8);
    if (seen->ship && seen->tick % period == 0) {
        const float hertz = seen->tick / period % 2 ? 73 : 82;
        shell_audio_play(audio, &(shell_sound){SHELL_TRIANGLE, hertz, hertz * 0.8f, 0.18f, 0.35f},
                         1, 0);
    }
}

void sounds_watch(shell_audio *audio, const game_observation *seen, bool engine, bool assisting) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        play_event(audio, &seen->events[i], &seen->gun);
    }
    if (seen->ship && engine) {
        shell_audio_hold(audio, &rumble, 1, pan_of(seen->ship), 1);
    }
    if (seen->ship && assisting) {
        shell_audio_hold(audio, &shield, 1, pan_of(seen->ship), 1);
    }
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        if (seen->ship && seen->saucers[kind]) {
            shell_audio_hold(audio, &hums[kind], 1, pan_of(seen->saucers[kind]), 1);
        }
    }
    play_heartbeat(audio, seen);
}
