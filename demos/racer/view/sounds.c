#include "sounds.h"

enum {
    GEARS = 6 /* which only the ear knows of */
};

#define EARSHOT 70.0f
#define SPEED_OF_SOUND 343.0f

static const shell_sound ENGINE = {SHELL_SAW, 66, .volume = 0.13f, .vibrato = 0.012f,
                                   .vibrato_hertz = 31};
static const shell_sound EXHAUST = {SHELL_SQUARE, 33, .volume = 0.07f};
static const shell_sound RIVAL = {SHELL_SAW, 70, .volume = 0.1f};
static const shell_sound SQUEAL = {SHELL_TRIANGLE, 940, .volume = 0.1f, .vibrato = 0.04f,
                                   .vibrato_hertz = 23};
static const shell_sound KERB = {SHELL_SQUARE, 26, .volume = 0.14f};
static const shell_sound GRASS = {SHELL_NOISE, 260, .volume = 0.3f};
static const shell_sound AIR = {SHELL_NOISE, 3200, .volume = 0.06f};
static const shell_sound WRENCH = {SHELL_SAW, 520, .volume = 0.08f, .vibrato = 0.3f,
                                   .vibrato_hertz = 45};
static const shell_sound CRUNCH = {SHELL_NOISE, 1800, 160, 0.3f, 0.6f};
static const shell_sound THUD = {SHELL_SINE, 120, 40, 0.22f, 0.6f};
static const shell_sound LIGHT = {SHELL_SQUARE, 440, .seconds = 0.25f, .volume = 0.2f};
static const shell_sound START = {SHELL_SQUARE, 880, .seconds = 0.8f, .volume = 0.22f};
static const shell_sound CHIME = {SHELL_SINE, 1175, .seconds = 0.3f, .volume = 0.2f};

/* 1 when idling. It climbs through each gear, and drops at the change. */
static float engine_pitch(const game_observation *seen, uint32_t index) {
    const game_car *car = &seen->cars[index];
    const float pace =
        lam_vec2_length(car->motion.velocity) / seen->entries[index].car.limits.top_speed;
    const float gear = lam_min(floorf(pace * GEARS), GEARS - 1);
    const float revs = (pace * GEARS + 0.6f * gear) / (1.6f * gear + 1);
    return 1 + 2.8f * lam_max(revs, 0.3f * car->levers.throttle);
}

static float pan_of(const game_car *listener, lam_vec2 position) {
    const lam_vec2 toward = lam_vec2_subtract(position, listener->motion.position);
    return lam_clamp(lam_vec2_cross(toward, lam_vec2_from_angle(listener->motion.heading)) / 6,
                     -0.8f, 0.8f);
}

static float loudness_of(const game_car *listener, lam_vec2 position) {
    const float distance = lam_vec2_length(lam_vec2_subtract(position, listener->motion.position));
    const float near = lam_max(1 - distance / EARSHOT, 0);
    return near * near;
}

static void hear_nearest_rival(shell_audio *audio, const game_observation *seen,
                               uint32_t followed) {
    const game_car *own = &seen->cars[followed];
    uint32_t nearest = followed;
    float loudest = 0;
    for (uint32_t i = 0; i < seen->car_count; i++) {
        const float loudness = loudness_of(own, seen->cars[i].motion.position);
        if (i != followed && loudness > loudest) {
            nearest = i;
            loudest = loudness;
        }
    }
    if (nearest != followed) {
        const lam_car_motion *rival = &seen->cars[nearest].motion;
        const float closing = lam_vec2_dot(
            lam_vec2_subtract(own->motion.velocity, rival->velocity),
            lam_vec2_normalize(lam_vec2_subtract(rival->position, own->motion.position)));
        shell_audio_hold(audio, &RIVAL, loudest, pan_of(own, rival->position),
                         engine_pitch(seen, nearest) * (1 + closing / SPEED_OF_SOUND));
    }
}

static void hear_own_car(shell_audio *audio, const game_observation *seen, uint32_t index,
                         bool skidding) {
    const game_car *car = &seen->cars[index];
    const float speed = lam_vec2_length(car->motion.velocity);
    const float rolling = lam_min(speed / 20, 1);
    const float load = 0.55f + 0.45f * lam_max(car->levers.throttle, 0);
    shell_audio_hold(audio, &ENGINE, load, 0, engine_pitch(seen, index));
    shell_audio_hold(audio, &EXHAUST, load, 0, engine_pitch(seen, index));
    shell_audio_hold(audio, &AIR, speed / 140 + seen->rain + seen->wetness * rolling, 0, 1);
    if (car->surface == MODEL_GRASS) {
        shell_audio_hold(audio, &GRASS, rolling, 0, 1);
    } else if (car->surface == MODEL_KERB) {
        shell_audio_hold(audio, &KERB, rolling, 0, 0.6f + speed / 30);
    } else if (skidding) {
        shell_audio_hold(audio, &SQUEAL, rolling * (1 - 0.7f * seen->wetness), 0,
                         0.9f + 0.2f * rolling);
    }
    if (car->pit == GAME_PIT_SERVICE && fmodf(car->service_left, 0.9f) > 0.55f) {
        shell_audio_hold(audio, &WRENCH, 1, 0, 1);
    }
}

static void hear_event(shell_audio *audio, const game_observation *seen, const game_event *event,
                       uint32_t followed) {
    const game_car *own = &seen->cars[followed];
    if (event->kind == GAME_EVENT_LIGHT || event->kind == GAME_EVENT_START) {
        shell_audio_play(audio, event->kind == GAME_EVENT_LIGHT ? &LIGHT : &START, 1, 0);
    } else if (event->kind == GAME_EVENT_CONTACT || event->kind == GAME_EVENT_BARRIER) {
        const float loudness =
            loudness_of(own, event->position) * lam_clamp(event->amount / 12, 0.2f, 1);
        if (loudness > 0) {
            shell_audio_play(audio, &CRUNCH, loudness, pan_of(own, event->position));
            shell_audio_play(audio, &THUD, loudness, 0);
        }
    } else if (event->car != followed) {
        return;
    } else if (event->kind == GAME_EVENT_FINISH) {
        shell_audio_play_run(audio, 523, 1.26f, 0.14f);
    } else if (event->kind == GAME_EVENT_LAP || event->kind == GAME_EVENT_RELEASE) {
        shell_audio_play(audio, &CHIME, 1, 0);
    }
}

void sounds_watch(shell_audio *audio, const game_observation *seen, const assembly *minds,
                  uint32_t followed) {
    if (seen->phase != GAME_OVER) {
        hear_own_car(audio, seen, followed, assembly_pose_of(minds, followed).skidding);
        hear_nearest_rival(audio, seen, followed);
    }
    for (uint32_t i = 0; i < seen->event_count; i++) {
        hear_event(audio, seen, &seen->events[i], followed);
    }
}
