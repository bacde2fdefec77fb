#include "sounds.h"

#include <string.h>

/* Each is a wave, its first and last pitch, its length and its volume. Two sound together. */
static const shell_sound effects[GAME_EVENT_OVER + 1][2] = {
    [GAME_EVENT_JUMPED] = {{SHELL_TRIANGLE, 300, 720, 0.16f, 0.3f}},
    [GAME_EVENT_LANDED] = {{SHELL_NOISE, 700, 200, 0.07f, 0.18f}},
    [GAME_EVENT_THREW] = {{SHELL_NOISE, 1500, 5000, 0.09f, 0.16f},
                          {SHELL_SINE, 900, 500, 0.08f, 0.15f}},
    [GAME_EVENT_FIRED] = {{SHELL_SINE, 240, 60, 0.2f, 0.45f},
                          {SHELL_NOISE, 1400, 200, 0.12f, 0.2f}},
    [GAME_EVENT_STRUCK] = {{SHELL_TRIANGLE, 190, 120, 0.09f, 0.4f}},
    [GAME_EVENT_BROKE] = {{SHELL_NOISE, 3000, 300, 0.25f, 0.35f}},
    [GAME_EVENT_COIN] = {{SHELL_SINE, 1568, 0, 0.18f, 0.18f},
                         {SHELL_SINE, 2349, 0, 0.22f, 0.1f, .delay = 0.03f}},
    [GAME_EVENT_PRIZE] = {{SHELL_TRIANGLE, 330, 880, 0.4f, 0.28f, .vibrato = 0.06f,
                           .vibrato_hertz = 22}},
    [GAME_EVENT_STOMPED] = {{SHELL_SINE, 620, 140, 0.13f, 0.45f},
                            {SHELL_NOISE, 2000, 600, 0.05f, 0.15f}},
    [GAME_EVENT_KICKED] = {{SHELL_SQUARE, 520, 260, 0.07f, 0.16f}},
    [GAME_EVENT_PARRIED] = {{SHELL_SQUARE, 1480, 1400, 0.12f, 0.12f},
                            {SHELL_SINE, 2210, 0, 0.3f, 0.14f}},
    [GAME_EVENT_DEFEATED] = {{SHELL_TRIANGLE, 880, 220, 0.22f, 0.2f, .delay = 0.04f}},
    [GAME_EVENT_HURT] = {{SHELL_SAW, 420, 130, 0.3f, 0.22f, .vibrato = 0.12f, .vibrato_hertz = 30}},
    [GAME_EVENT_DIED] = {{SHELL_TRIANGLE, 780, 130, 0.9f, 0.35f, .vibrato = 0.05f,
                          .vibrato_hertz = 9}},
};
static const shell_sound THUD = {SHELL_SINE, 110, 35, 0.4f, 0.7f};

/* Of the animation's cues. */
static const struct {
    const char *name;
    shell_sound sound;
} cued[] = {
    {"footfall", {SHELL_NOISE, 900, 400, 0.03f, 0.07f}},
    {"patter", {SHELL_NOISE, 2400, 1500, 0.015f, 0.025f}},
    {"scrape", {SHELL_NOISE, 2600, 1800, 0.08f, 0.08f}},
    {"thud", {SHELL_SINE, 160, 60, 0.12f, 0.35f}},
    {"stamp", {SHELL_SINE, 90, 50, 0.1f, 0.3f}},
    {"impact", {SHELL_NOISE, 900, 60, 0.5f, 0.55f}},
};

/* A letter is a note, in semitones above the key from 'a', and a dot is a rest. */
static const struct {
    float key; /* hertz */
    uint32_t beat_ticks;
    const char *melody;
    const char *bass; /* a note for each four of the melody's */
} tunes[ART_THEMES] = {
    {392, 12, "e.hjm.j.h.e.c...e.hjm.o.q.o.m...r.q.o.m.j.m.h.e.f.h.j.c.e.c.a...",
     "ahfhaehafcjefhha"},
    {294, 19, "h...k.m.p...m...k...h.f.h.......d...f.h.k...h...f.d.c.d.a.......",
     "aaiikkaaiiddffaa"},
    {330, 10, "a.ah.hg.h.d.a...b.bi.ih.i.f.b...a.ah.hk.m.l.h...i.h.f.d.b.d.b...",
     "ahahbibiahahffbb"},
};

static void play_note(shell_audio *audio, shell_sound voice, char note) {
    if (note != '.') {
        voice.hertz *= exp2f((float)(note - 'a') / 12);
        shell_audio_play(audio, &voice, 1, 0);
    }
}

static void play_tune(shell_audio *audio, art_theme theme, uint64_t tick) {
    const uint32_t ticks = tunes[theme].beat_ticks;
    const float key = tunes[theme].key;
    const float beat = (float)ticks * STAGE_TICK;
    const size_t step = tick / ticks % strlen(tunes[theme].melody);
    if (tick % ticks == 0) {
        play_note(audio, (shell_sound){SHELL_SINE, key, .seconds = 3 * beat, .volume = 0.08f},
                  tunes[theme].melody[step]);
    }
    if (tick % ticks == 0 && step % 4 == 0) {
        play_note(audio,
                  (shell_sound){SHELL_TRIANGLE, key / 4, .seconds = 4 * beat, .volume = 0.11f},
                  tunes[theme].bass[step / 4 % strlen(tunes[theme].bass)]);
    }
}

static float pan_of(const view_stage *stage, lam_vec2 place) {
    return (stage_to_page(stage, place).x / STAGE_WIDTH - 0.5f) * 1.2f;
}

static void play_effect(shell_audio *audio, const view_stage *stage, const game_event *event) {
    const game_thing *thing = &event->thing;
    const float pan = pan_of(stage, event->position);
    const bool is_step = event->kind == GAME_EVENT_JUMPED || event->kind == GAME_EVENT_LANDED;
    if (is_step && thing->kind != GAME_HERO) {
        if (event->kind == GAME_EVENT_LANDED && stage->seen->breeds[thing->breed].bars) {
            shell_audio_play(audio, &THUD, 1, pan);
        }
        return;
    }
    for (uint32_t i = 0; i < 2 && effects[event->kind][i].volume > 0; i++) {
        shell_audio_play(audio, &effects[event->kind][i], 1, pan);
    }
}

static void play_event(shell_audio *audio, const view_stage *stage, const game_event *event) {
    switch (event->kind) {
    case GAME_EVENT_POWERED:
        shell_audio_play_run(audio, 440, 1.26f, 0.06f);
        break;
    case GAME_EVENT_LIFE:
        shell_audio_play_run(audio, 523, 1.5f, 0.08f);
        break;
    case GAME_EVENT_CHECKPOINT:
        shell_audio_play_run(audio, 784, 1.122f, 0.07f);
        break;
    case GAME_EVENT_CLEARED:
        shell_audio_play_run(audio, 392, 4.0f / 3, 0.14f);
        break;
    case GAME_EVENT_OVER:
        shell_audio_play_run(audio, 392, game_figures(stage->match->game).won ? 1.26f : 0.84f,
                             0.28f);
        break;
    default:
        if (event->thing.kind == GAME_HERO || stage_shows(stage, event->position, 2)) {
            play_effect(audio, stage, event);
        }
    }
}

void sounds_watch(shell_audio *audio, const view_stage *stage) {
    const game_observation *seen = stage->seen;
    for (uint32_t i = 0; i < seen->event_count; i++) {
        play_event(audio, stage, &seen->events[i]);
    }
    for (uint32_t i = 0; i < LAM_COUNT(cued); i++) {
        const game_thing *thing = stage_cued(stage, cued[i].name);
        if (thing) {
            shell_audio_play(audio, &cued[i].sound, 1, pan_of(stage, thing->body.position));
        }
    }
    if (seen->phase == GAME_PLAYING) {
        play_tune(audio, stage->theme, seen->tick);
    }
}
