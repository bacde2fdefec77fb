#include "view.h"

#include "effects.h"
#include "hud.h"
#include "overlay.h"
#include "scenery.h"
#include "sounds.h"
#include "speech.h"

#include <string.h>

static const float LONG_AGO = 1000; /* seconds */
static const float PUSHED = 0.3f;   /* how far a stick or a trigger goes before it counts */

typedef struct platformer_view {
    view_art art;
    view_actors actors;
    view_effects effects;
    terrain_bumps bumps;
    props_past props;
    speech_sign sign;
    game_box screen_before, screen; /* in the last two ticks */
    uint32_t level;
    hud_facts facts;

    bool jump_down; /* in the last tick's controls */
    bool jump_owed; /* a press that had to wait for a tick with the button up */
} platformer_view;

const shell_binding *view_bindings(void) {
    static const shell_binding bindings[VIEW_ACTIONS] = {
        [VIEW_LEFT] = {"Left", {"Left", "A"}, {"-leftx", "dpleft"}},
        [VIEW_RIGHT] = {"Right", {"Right", "D"}, {"+leftx", "dpright"}},
        [VIEW_JUMP] = {"Jump", {"Space", "Up", "W"}, {"a"}},
        [VIEW_RUN] = {"Run", {"Left Shift", "Right Shift", "Z"}, {"x", "+righttrigger"}},
        [VIEW_THROW] = {"Throw a seed", {"X", "F"}, {"b"}},
        [VIEW_GHOST] = {"Ghost's help", {"G"}, {"y"}},
    };
    return bindings;
}

static view_stage stage_of(const platformer_view *view, const platformer_match *match,
                           const game_observation *seen, float share) {
    const game_level *level = game_level_of(match->game);
    const art_theme theme = art_theme_named(level->theme);
    return (view_stage){
        .art = &view->art,
        .clips = view->art.clips[theme],
        .theme = theme,
        .match = match,
        .seen = seen,
        .level = level,
        .screen = {stage_between(view->screen_before.least, view->screen.least, share),
                   stage_between(view->screen_before.most, view->screen.most, share)},
        .share = share,
        .seconds = lam_max((float)seen->tick - 1 + share, 0) * STAGE_TICK};
}

static void destroy(void *data) {
    platformer_view *view = data;
    art_release(&view->art);
    lam_release(NULL, view, 1, sizeof *view);
}

static void *create(const void *data, lam_error *error) {
    const platformer_match *match = data;
    const game_observation seen = game_observe(match->game);
    platformer_view *view = lam_allocate(NULL, 1, sizeof *view);
    if (!view) {
        return NULL;
    }
    if (art_load(&view->art, match->start.loader, match->start.folder, &seen, error) != LAM_OK) {
        destroy(view);
        return NULL;
    }
    view->screen_before = view->screen = seen.sight.screen;
    view->level = seen.level;
    view->facts = (hud_facts){.wants_ghost = true,
                              .since_level = seen.tick > 0 ? LONG_AGO : 0,
                              .since_life = LONG_AGO,
                              .since_coin = LONG_AGO,
                              .since_extra_life = LONG_AGO,
                              .since_ghost_key = LONG_AGO};
    view->effects.random = lam_random_make(seen.tick, 0);
    actors_watch(&view->actors, &seen);
    return view;
}

/* ---- Input ---- */

static void interact(void *data, const void *match, const shell_input *input, float seconds) {
    (void)match;
    hud_facts *facts = &((platformer_view *)data)->facts;
    const bool pressed = input->actions[VIEW_GHOST].pressed;
    facts->wants_ghost ^= pressed;
    facts->since_ghost_key = pressed ? 0 : facts->since_ghost_key + seconds;
}

static void read_controls(void *data, const shell_input *input, void *controls) {
    platformer_view *view = data;
    const shell_action *actions = input->actions;
    /* A jump needs a new press, so a release that fell between two ticks is given a tick. */
    const bool pressed = actions[VIEW_JUMP].pressed || view->jump_owed;
    view->jump_owed = pressed && view->jump_down;
    view->jump_down = !view->jump_owed && (pressed || actions[VIEW_JUMP].value > PUSHED);
    *(match_controls *)controls =
        (match_controls){.buttons = (actions[VIEW_LEFT].value > PUSHED ? GAME_LEFT : 0U) |
                                    (actions[VIEW_RIGHT].value > PUSHED ? GAME_RIGHT : 0U) |
                                    (actions[VIEW_RUN].value > PUSHED ? GAME_RUN : 0U) |
                                    (actions[VIEW_THROW].value > PUSHED ? GAME_THROW : 0U) |
                                    (view->jump_down ? GAME_JUMP : 0U),
                         .ghost = view->facts.wants_ghost};
}

/* ---- After each tick ---- */

static bool happened(const game_observation *seen, game_event_kind kind) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        if (seen->events[i].kind == kind) {
            return true;
        }
    }
    return false;
}

static void keep_time(float *since, bool restarts) {
    *since = restarts ? 0 : *since + STAGE_TICK;
}

static void watch(void *data, const void *match_data, shell_audio *audio) {
    platformer_view *view = data;
    const platformer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    const bool began = happened(&seen, GAME_EVENT_BEGAN);
    hud_facts *facts = &view->facts;
    keep_time(&facts->since_level, seen.level != view->level);
    keep_time(&facts->since_life, began);
    keep_time(&facts->since_coin, happened(&seen, GAME_EVENT_COIN));
    keep_time(&facts->since_extra_life, happened(&seen, GAME_EVENT_LIFE));
    if (seen.phase != GAME_ENDED || facts->played == 0) {
        facts->played = (float)seen.tick * STAGE_TICK;
    }
    view->level = seen.level;
    view->screen_before = began ? seen.sight.screen : view->screen;
    view->screen = seen.sight.screen;

    /* In the middle of a match, a breed whose sheet is faulty is drawn as one with none. */
    art_load_breeds(&view->art, &seen, NULL);
    const view_stage stage = stage_of(view, match, &seen, 1);
    actors_watch(&view->actors, &seen);
    terrain_watch(&view->bumps, &seen);
    props_watch(&view->props, &seen);
    effects_watch(&view->effects, &stage);
    speech_watch(&view->sign, &stage, began);
    sounds_watch(audio, &stage);
}

/* ---- Drawing ---- */

static void draw_level(const platformer_view *view, view_stage *stage, const shell_frame *frame) {
    stage_use_page(stage);
    backdrop_draw(stage);
    stage_use_level(stage);
    terrain_draw_behind(stage);
    landmarks_draw(stage);
    actors_draw_behind(&view->actors, stage);
    props_draw(&view->props, stage);
    terrain_draw(&view->bumps, stage);
    if (frame->overlay) {
        overlay_dim(stage);
    }
    /* Dust and words lie under the characters, so that they never hide a danger. */
    effects_draw(&view->effects, stage);
    if (frame->phase == SHELL_PLAYING && !frame->overlay) {
        stage_use_page(stage);
        speech_draw_barks(stage, &view->actors);
        stage_use_level(stage);
    }
    actors_draw(&view->actors, stage);
    if (frame->overlay) {
        overlay_draw(stage);
    }
}

static void draw(void *data, const void *match_data, lam_canvas *canvas, const shell_frame *frame) {
    platformer_view *view = data;
    const platformer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    view_stage stage = stage_of(view, match, &seen, frame->share);
    const lam_vec2 shake = effects_shake(&view->effects, stage.seconds);
    stage.screen =
        (game_box){lam_vec2_add(stage.screen.least, shake), lam_vec2_add(stage.screen.most, shake)};
    stage.canvas = canvas;
    view->facts.human = frame->human;

    lam_canvas_clear(canvas, (lam_color){16, 12, 24, 255});
    draw_level(view, &stage, frame);
    const lam_camera camera = stage_camera(&stage, stage.screen, STAGE_PIXEL);
    shell_frame_note_camera(frame, &camera);
    stage_use_page(&stage);
    cards_draw_iris(&stage, &view->facts, actors_place(&view->actors.all[0], &stage));
    if (frame->phase == SHELL_TITLE) {
        cards_draw_title(&stage);
    } else if (frame->phase == SHELL_OVER) {
        cards_draw_result(&stage, &view->facts);
    } else {
        hud_draw(&stage, &view->facts);
        speech_draw_sign(&view->sign, &stage);
        cards_draw_level(&stage, &view->facts);
        if (frame->overlay) {
            overlay_draw_key(&stage);
        }
    }
}

static void leapt(void *data, const void *match) {
    platformer_view *view = data;
    const game_observation seen = game_observe(((const platformer_match *)match)->game);
    hud_facts *facts = &view->facts;
    memset(&view->actors, 0, sizeof view->actors);
    memset(&view->effects, 0, sizeof view->effects);
    memset(&view->bumps, 0, sizeof view->bumps);
    memset(&view->props, 0, sizeof view->props);
    memset(&view->sign, 0, sizeof view->sign);
    view->effects.random = lam_random_make(seen.tick, 0);
    view->screen_before = view->screen = seen.sight.screen;
    view->level = seen.level;
    view->jump_down = view->jump_owed = false;
    facts->since_level = facts->since_life = LONG_AGO;
    facts->since_coin = facts->since_extra_life = LONG_AGO;
    facts->played = (float)seen.tick * STAGE_TICK;
    art_load_breeds(&view->art, &seen, NULL);
    actors_watch(&view->actors, &seen);
    props_watch(&view->props, &seen);
}

shell_view_def view_functions(void) {
    return (shell_view_def){.create = create,
                            .destroy = destroy,
                            .watch = watch,
                            .leapt = leapt,
                            .interact = interact,
                            .read_controls = read_controls,
                            .draw = draw};
}
