#include "view.h"

#include "../match.h"
#include "camera.h"
#include "cars.h"
#include "effects.h"
#include "ghost.h"
#include "hud.h"
#include "overlay.h"
#include "pits.h"
#include "scenery.h"
#include "sounds.h"

#include <string.h>

#define FLAG_SECONDS 3.0f
#define LEAP 20.0f /* metres in one tick: the car was put there, as by a load */

typedef struct racer_view {
    view_choices own_choices; /* if the program keeps none */
    view_keys keys;
    uint32_t followed;
    view_camera camera;
    lam_camera latest_camera;
    stage_place before[GAME_MAX_CARS], now[GAME_MAX_CARS];
    hud_facts facts;

    view_road road;
    view_scenery scenery;
    view_guide guide;
    view_ghost ghost;
    view_effects effects;
} racer_view;

static void destroy(void *data) {
    racer_view *view = data;
    road_release(&view->road);
    scenery_release(&view->scenery);
    guide_release(&view->guide);
    ghost_release(&view->ghost);
    lam_release(NULL, view, 1, sizeof *view);
}

static void follow(racer_view *view, const racer_match *match, uint32_t car) {
    const game_observation seen = game_observe(match->game);
    view->followed = car;
    view->facts.wrong_way = 0;
    camera_cut(&view->camera, &seen, car);
    guide_update(&view->guide, &seen, match->minds, car);
}

static stage_place place_of(const game_car *car) {
    return (stage_place){car->motion.position, lam_vec2_from_angle(car->motion.heading)};
}

static void *create(const void *data, lam_error *error) {
    (void)error;
    const racer_match *match = data;
    const match_settings *settings = match->start.settings;
    const game_observation seen = game_observe(match->game);
    racer_view *view = lam_allocate(NULL, 1, sizeof *view);
    if (!view) {
        return NULL;
    }
    if (!road_lay(&view->road, seen.circuit) ||
        !scenery_plant(&view->scenery, &view->road, seen.circuit,
                       lam_road_line_of(assembly_road(match->minds), LAM_ROAD_RACING))) {
        destroy(view);
        return NULL;
    }
    view->keys.choices = settings->choices ? settings->choices : &view->own_choices;
    view->facts = (hud_facts){&view->keys, &view->guide, &view->road, INFINITY, INFINITY};
    view->effects.random = lam_random_make(0, 0);
    keys_take_advice(&view->keys, &seen, match->minds);
    for (uint32_t i = 0; i < seen.car_count; i++) {
        view->before[i] = view->now[i] = place_of(&seen.cars[i]);
    }
    follow(view, match, seen.player);
    return view;
}

/* ---- Input ---- */

static void interact(void *data, const void *match_data, const shell_input *input, float seconds) {
    (void)seconds;
    racer_view *view = data;
    const racer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    keys_switch(&view->keys, input);
    /* A human who is racing sees no car but their own. */
    uint32_t wanted = seen.player;
    if (!input->commands || seen.cars[seen.player].timing.finished > 0) {
        const uint32_t rank = seen.cars[view->followed].place - 1 + seen.car_count +
                              input->actions[VIEW_FOLLOW_BEHIND].pressed -
                              input->actions[VIEW_FOLLOW_AHEAD].pressed;
        wanted = seen.order[rank % seen.car_count];
    }
    if (wanted != view->followed) {
        follow(view, match, wanted);
    }
}

static void read_controls(void *data, const shell_input *input, void *controls) {
    const racer_view *view = data;
    *(assembly_hands *)controls = keys_read(&view->keys, input);
}

/* ---- After each tick ---- */

static bool goes_backward(const game_observation *seen, const game_car *car) {
    const lam_vec2 road = stage_place_on(seen->circuit->track, car->spot.along, 0).forward;
    return car->pit == GAME_ON_TRACK && lam_vec2_dot(place_of(car).forward, road) < -0.3f &&
           lam_vec2_dot(car->motion.velocity, road) < 1;
}

static void watch(void *data, const void *match_data, shell_audio *audio) {
    racer_view *view = data;
    const racer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    for (uint32_t i = 0; i < seen.car_count; i++) {
        const stage_place place = place_of(&seen.cars[i]);
        const bool leapt =
            lam_vec2_length(lam_vec2_subtract(place.position, view->now[i].position)) > LEAP;
        view->before[i] = leapt ? place : view->now[i];
        view->now[i] = place;
        if (leapt && i == view->followed) {
            camera_cut(&view->camera, &seen, i);
        }
    }
    hud_facts *facts = &view->facts;
    const assembly_assists assists = assembly_assisting(match->minds);
    facts->since_braking = assists.braking ? 0 : facts->since_braking + MODEL_TICK;
    facts->since_steering = assists.steering ? 0 : facts->since_steering + MODEL_TICK;
    facts->wrong_way =
        goes_backward(&seen, &seen.cars[view->followed]) ? facts->wrong_way + MODEL_TICK : 0;
    keys_take_advice(&view->keys, &seen, match->minds);
    camera_follow(&view->camera, &seen, view->followed);
    guide_update(&view->guide, &seen, match->minds, view->followed);
    ghost_watch(&view->ghost, &seen);
    effects_watch(&view->effects, &seen, match->minds, view->followed);
    sounds_watch(audio, &seen, match->minds, view->followed);
}

/* ---- Drawing ---- */

static void draw_level(const racer_view *view, const view_stage *stage, bool aloft) {
    road_draw(&view->road, stage, aloft);
    if (!aloft) {
        pits_draw_boxes(&view->road, stage);
    }
    effects_draw_marks(&view->effects, stage, aloft);
    if (hud_is_driven(stage) && !view->keys.choices->no_guide && !stage->frame->overlay &&
        stage->seen->cars[stage->followed].pit == GAME_ON_TRACK) {
        guide_draw(&view->guide, stage, aloft);
    }
    scenery_draw_barriers(stage, aloft);
    effects_draw_puffs(&view->effects, stage, aloft);
    if (aloft) {
        cars_draw_hidden(stage);
    }
    cars_draw(stage, aloft);
}

static void draw_world(const racer_view *view, const view_stage *stage) {
    const game_observation *seen = stage->seen;
    const game_timing *timing = &seen->cars[seen->player].timing;
    scenery_draw_grass(&view->road, stage);
    draw_level(view, stage, false);
    pits_draw_crews(stage);
    scenery_draw(&view->scenery, &view->road, stage);
    if (seen->circuit->bridge_count > 0) {
        draw_level(view, stage, true);
    }
    stage_place ghost;
    if (!view->keys.choices->no_ghost && stage->followed == seen->player && timing->finished <= 0 &&
        ghost_find(&view->ghost, seen->clock - timing->lap_began - stage->lag, &ghost)) {
        cars_draw_ghost(stage, ghost);
    }
    if (stage->frame->phase == SHELL_PLAYING) {
        cars_draw_tags(stage);
    }
    if (stage->frame->overlay) {
        overlay_draw(stage);
    }
}

/* The results fill in while the others finish. */
static bool waits_for_the_rest(const view_stage *stage) {
    const float finished = stage->seen->cars[stage->followed].timing.finished;
    return stage->followed == stage->seen->player && finished > 0 &&
           stage->seen->clock > finished + FLAG_SECONDS;
}

static void draw(void *data, const void *match_data, lam_canvas *canvas, const shell_frame *frame) {
    racer_view *view = data;
    const racer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    const float lag = (1 - frame->share) * MODEL_TICK;
    view_stage stage = {.canvas = canvas,
                        .seen = &seen,
                        .minds = match->minds,
                        .frame = frame,
                        .screen = lam_canvas_use_screen(canvas),
                        .seconds = lam_max((float)seen.tick * MODEL_TICK - lag, 0),
                        .lag = lag,
                        .followed = view->followed};
    for (uint32_t i = 0; i < seen.car_count; i++) {
        stage.cars[i] = stage_place_between(view->before[i], view->now[i], frame->share);
    }
    view->camera.driven = hud_is_driven(&stage);
    camera_frame(&view->camera, view->keys.choices->north_up, &stage);
    view->latest_camera = stage.camera;
    lam_canvas_set_camera(canvas, &stage.camera);
    draw_world(view, &stage);
    shell_frame_note_camera(frame, &stage.camera);

    lam_canvas_use_screen(canvas);
    effects_draw_rain(&stage);
    if (frame->phase == SHELL_TITLE) {
        hud_draw_title(&stage, &view->facts);
    } else if (frame->phase == SHELL_OVER || waits_for_the_rest(&stage)) {
        hud_draw_results(&stage);
    } else {
        hud_facts facts = view->facts;
        facts.rivals = match->adapts ? &match->field.difficulty.level : NULL;
        hud_draw(&stage, &facts);
    }
}

lam_camera view_latest_camera(const void *view) {
    return ((const racer_view *)view)->latest_camera;
}

/* It follows the car that is nearest, unless a human is driving. */
static void look_at(void *data, const void *match_data, lam_vec2 place) {
    racer_view *view = data;
    const racer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    uint32_t nearest = view->followed;
    float least = INFINITY;
    for (uint32_t i = 0; i < seen.car_count; i++) {
        const float gap = lam_vec2_length(lam_vec2_subtract(view->now[i].position, place));
        nearest = gap < least ? i : nearest;
        least = lam_min(gap, least);
    }
    if (nearest != view->followed && !view->camera.driven) {
        follow(view, match, nearest);
    }
}

/* The ghost keeps its best lap, but the one under way was not seen whole. */
static void rejoin(void *data, const void *match_data) {
    racer_view *view = data;
    const racer_match *match = match_data;
    const game_observation seen = game_observe(match->game);
    memset(&view->effects, 0, sizeof view->effects);
    view->effects.random = lam_random_make(0, 0);
    view->facts.since_braking = view->facts.since_steering = INFINITY;
    view->ghost.current.count = 0;
    view->ghost.current.whole = false;
    view->ghost.laps = seen.cars[seen.player].timing.laps;
    for (uint32_t i = 0; i < seen.car_count; i++) {
        view->before[i] = view->now[i] = place_of(&seen.cars[i]);
    }
    follow(view, match, view->followed);
}

shell_view_def view_functions(void) {
    return (shell_view_def){.create = create,
                            .look_at = look_at,
                            .destroy = destroy,
                            .watch = watch,
                            .leapt = rejoin,
                            .interact = interact,
                            .read_controls = read_controls,
                            .draw = draw,
                            .top_margin = 70,
                            .bottom_margin = 56,
                            .previews = true};
}
