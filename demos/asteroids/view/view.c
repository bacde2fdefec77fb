#include "view.h"

#include "effects.h"
#include "high_score.h"
#include "hud.h"
#include "overlay.h"
#include "sky.h"
#include "sounds.h"
#include "sprites.h"

#include <string.h>

enum {
    EASING_TICKS = 5, /* in which a turn reaches its full rate, so that a tap aims finely */
};

#define LONG_AGO 1000.0f

typedef struct asteroids_view {
    view_profile *profile;
    bool assist_by_default;
    view_effects effects;
    bool backdrop_kept; /* by the canvas, which may still hold an earlier match's */

    uint32_t ship_id;
    float heading, last_turn; /* the ship's, for drawing between ticks */
    lam_vec2 travelled;
    float since_wave, since_life, since_assist; /* seconds */
    uint32_t turning_ticks;

    /* A high score is a human's own, under the arcade's usual rules. */
    bool controls_read;
    bool unranked;
    bool record;
} asteroids_view;

const shell_binding *view_bindings(void) {
    static const shell_binding bindings[VIEW_ACTIONS] = {
        [VIEW_LEFT] = {"Turn left", {"Left", "A"}, {"-leftx", "dpleft"}},
        [VIEW_RIGHT] = {"Turn right", {"Right", "D"}, {"+leftx", "dpright"}},
        [VIEW_THRUST] = {"Thrust", {"Up", "W"}, {"+righttrigger", "dpup"}},
        [VIEW_REVERSE] = {"Reverse", {"Down", "S"}, {"+lefttrigger", "dpdown"}},
        [VIEW_FIRE] = {"Fire", {"Space"}, {"a"}},
        [VIEW_HYPERSPACE] = {"Hyperspace", {"Left Shift", "Right Shift"}, {"b"}},
        [VIEW_ASSIST] = {"Shield assist", {"G"}, {"y"}},
    };
    return bindings;
}

static void *create(const void *data, lam_error *error) {
    (void)error;
    const asteroids_match *match = data;
    asteroids_view *view = lam_allocate(NULL, 1, sizeof *view);
    if (view) {
        view->profile = match->settings->profile;
        view->assist_by_default = game_tuning_of(match->game)->assist;
        view->since_life = LONG_AGO;
        view->since_assist = LONG_AGO;
        view->unranked = match->settings->rules == MATCH_GAUNTLET || match->tuned;
    }
    return view;
}

static void destroy(void *data) {
    asteroids_view *view = data;
    if (view->record && view->profile->high_score > high_score_load()) {
        high_score_save(view->profile->high_score);
    }
    lam_release(NULL, view, 1, sizeof *view);
}

/* ---- Input ---- */

static bool has_assist(const asteroids_view *view) {
    return view->assist_by_default != view->profile->assist_flipped;
}

/* Only a window calls this, so a headless run never touches the high score's file. */
static void interact(void *data, const void *match, const shell_input *input, float seconds) {
    (void)match;
    (void)seconds;
    view_profile *profile = ((asteroids_view *)data)->profile;
    if (!profile->high_score_loaded) {
        profile->high_score = high_score_load();
        profile->high_score_loaded = true;
    }
    profile->assist_flipped ^= input->actions[VIEW_ASSIST].pressed;
}

static void read_controls(void *data, const shell_input *input, void *controls) {
    asteroids_view *view = data;
    const shell_action *actions = input->actions;
    const float turn = actions[VIEW_RIGHT].value - actions[VIEW_LEFT].value;
    view->turning_ticks = turn != 0 ? view->turning_ticks + 1 : 0;
    view->controls_read = true;
    *(match_controls *)controls = (match_controls){
        .ship = {.thrust = actions[VIEW_THRUST].value - actions[VIEW_REVERSE].value,
                 .turn = turn * lam_min((float)view->turning_ticks / EASING_TICKS, 1),
                 .fire = actions[VIEW_FIRE].value > 0,
                 .hyperspace = actions[VIEW_HYPERSPACE].pressed},
        .assist = has_assist(view)};
}

/* ---- After each tick ---- */

static void follow_ship(asteroids_view *view, const game_thing *ship) {
    view->last_turn = ship->id == view->ship_id ? lam_angle_wrap(ship->heading - view->heading) : 0;
    view->ship_id = ship->id;
    view->heading = ship->heading;
    view->travelled = lam_vec2_advance(view->travelled, ship->velocity, MODEL_TICK);
}

static void keep_score(asteroids_view *view, uint32_t score) {
    view->unranked |= !view->controls_read;
    view->controls_read = false;
    if (!view->unranked && view->profile->high_score_loaded && score > view->profile->high_score) {
        view->profile->high_score = score;
        view->record = true;
    }
}

static void watch(void *data, const void *match_data, shell_audio *audio) {
    asteroids_view *view = data;
    const asteroids_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    const bool assisting = assembly_is_assisting(match->minds);
    const int engine = seen.ship ? assembly_pose_of(match->minds, seen.ship->id).engine : 0;
    view->since_assist = assisting ? 0 : view->since_assist + MODEL_TICK;
    view->unranked = view->unranked || match->tuned;
    view->since_wave += MODEL_TICK;
    view->since_life += MODEL_TICK;
    for (uint32_t i = 0; i < seen.event_count; i++) {
        view->since_wave = seen.events[i].kind == GAME_EVENT_WAVE ? 0 : view->since_wave;
        view->since_life = seen.events[i].kind == GAME_EVENT_EXTRA_LIFE ? 0 : view->since_life;
    }
    effects_watch(&view->effects, &seen);
    if (seen.ship) {
        follow_ship(view, seen.ship);
    }
    if (engine > 0) {
        effects_add_exhaust(&view->effects, seen.ship);
    }
    keep_score(view, seen.score);
    sounds_watch(audio, &seen, engine != 0, assisting);
}

/* ---- Drawing ---- */

static void draw_shields(const asteroids_view *view, const view_stage *stage,
                         const game_observation *seen, lam_vec2 place) {
    const float radius = seen->ship->radius * 1.7f;
    if (seen->invulnerable_ticks > 0) {
        const float light = (float)seen->invulnerable_ticks / MODEL_TICK_RATE;
        sprites_draw_shield(stage, place, radius, lam_color_fade(STAGE_CYAN, 0.15f + light));
    }
    const float glow = 1 - 3 * view->since_assist;
    if (glow > 0) {
        sprites_draw_shield(stage, place, radius + 4, lam_color_fade(STAGE_GREEN, glow));
    }
}

static void draw_things(const asteroids_view *view, const view_stage *stage,
                        const asteroids_match *match, const game_observation *seen,
                        game_kind kind) {
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        game_thing thing = seen->things[i];
        if (thing.kind != kind) {
            continue;
        }
        const bool craft = kind == GAME_SHIP || kind == GAME_SAUCER;
        const assembly_pose pose =
            craft ? assembly_pose_of(match->minds, thing.id) : (assembly_pose){0};
        if (kind == GAME_SHIP) {
            thing.heading -= view->last_turn * stage->lag / MODEL_TICK;
        }
        lam_vec2 images[STAGE_MAX_IMAGES];
        const lam_vec2 place = lam_vec2_advance(thing.position, thing.velocity, -stage->lag);
        const uint32_t count = stage_images(place, sprites_reach(&thing), images);
        for (uint32_t j = 0; j < count; j++) {
            sprites_draw(stage, &thing, &pose, images[j]);
            if (kind == GAME_SHIP) {
                draw_shields(view, stage, seen, images[j]);
            }
        }
    }
}

static void draw_field(const asteroids_view *view, const view_stage *stage,
                       const asteroids_match *match, const game_observation *seen, bool overlay) {
    sky_draw_stars(stage, view->travelled, seen->planet);
    if (overlay) {
        overlay_draw_map(stage, match->minds, seen->planet);
    }

    /* Explosions lie under the things, so that they never hide a danger. */
    effects_draw(&view->effects, stage);
    const game_kind foreground[] = {GAME_ROCK,   GAME_POWER_UP,    GAME_SHOT,
                                    GAME_SAUCER, GAME_SAUCER_SHOT, GAME_SHIP};
    for (uint32_t i = 0; i < LAM_COUNT(foreground); i++) {
        draw_things(view, stage, match, seen, foreground[i]);
    }
    if (overlay) {
        overlay_draw_marks(stage, match->minds);
    }
}

static void draw_backdrop(asteroids_view *view, const view_stage *stage, const lam_camera *camera,
                          const game_thing *planet) {
    if (view->backdrop_kept && lam_canvas_recall(stage->canvas)) {
        return;
    }
    lam_canvas_clear(stage->canvas, (lam_color){2, 3, 9, 255});
    sky_draw_margins(stage, lam_canvas_use_screen(stage->canvas));
    lam_canvas_set_camera(stage->canvas, camera);
    sky_draw_nebula(stage);
    if (planet) {
        sky_draw_planet(stage, planet->position, planet->radius);
    }
    view->backdrop_kept = lam_canvas_keep(stage->canvas);
}

static void draw(void *data, const void *match_data, lam_canvas *canvas, const shell_frame *frame) {
    asteroids_view *view = data;
    const asteroids_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    const float lag = (1 - frame->share) * MODEL_TICK;
    const view_stage stage = {canvas, lag, lam_max((float)seen.tick * MODEL_TICK - lag, 0)};

    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    const lam_vec2 field = model_plane().wrap;
    lam_camera camera = {.center = lam_vec2_scale(field, 0.5f),
                         .size = field,
                         .clip = true,
                         .port_most = {screen.x, screen.y - SHELL_BAR_HEIGHT}};
    draw_backdrop(view, &stage, &camera, seen.planet);
    lam_canvas_set_camera(canvas, &camera);
    const lam_vec2 least = lam_canvas_to_screen(canvas, lam_vec2_make(0, 0));
    const lam_vec2 most = lam_canvas_to_screen(canvas, field);
    camera.center = lam_vec2_add(camera.center, effects_shake(&view->effects, &stage));
    lam_canvas_set_camera(canvas, &camera);
    draw_field(view, &stage, match, &seen, frame->overlay);
    shell_frame_note_camera(frame, &camera);

    lam_canvas_use_screen(canvas);
    lam_canvas_rectangle(canvas, least, most, 0, &(lam_pen){(lam_color){80, 110, 200, 110}});
    const hud_facts facts = {.match = match,
                             .seen = &seen,
                             .frame = frame,
                             .screen = screen,
                             .field_left = least.x,
                             .high_score = seen.gauntlet ? 0 : view->profile->high_score,
                             .record = view->record,
                             .assist = has_assist(view),
                             .since_wave = view->since_wave,
                             .since_life = view->since_life};
    if (frame->phase == SHELL_TITLE) {
        hud_draw_title(&stage, &facts);
    } else if (frame->phase == SHELL_OVER) {
        hud_draw_result(&stage, &facts);
    } else {
        hud_draw(&stage, &facts);
    }
}

/* A game that was rewound sets no high score. */
static void leapt(void *data, const void *match) {
    asteroids_view *view = data;
    const game_observation seen = game_observe(((const asteroids_match *)match)->game);
    memset(view->effects.particles, 0, sizeof view->effects.particles);
    view->effects.shake = 0;
    view->since_wave = view->since_life = view->since_assist = LONG_AGO;
    view->unranked = true;
    view->ship_id = seen.ship ? seen.ship->id : 0;
    view->heading = seen.ship ? seen.ship->heading : 0;
    view->last_turn = 0;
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
