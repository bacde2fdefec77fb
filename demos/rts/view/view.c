#include "view.h"

#include "effects.h"
#include "hud.h"

#include <string.h>

static const float FOLLOW_RATE = 1.5f; /* of the camera towards the action, in a second */

enum {
    HOTSPOTS = 4
};

typedef struct hotspot {
    lam_vec2 place;
    float heat; /* the damage done there lately */
} hotspot;

typedef struct rts_view {
    view_helm helm;
    view_land *land;
    view_stamps stamps;
    view_actors actors;
    view_effects effects;
    view_fog fog;
    uint32_t hints_done;
    view_result result;
    bool has_drawn;
    bool is_live;               /* in a window, where frames must be quick */
    hotspot hotspots[HOTSPOTS]; /* the first is the place most worth watching */
} rts_view;

view_helm *view_helm_of(void *view) {
    return &((rts_view *)view)->helm;
}

static void destroy(void *data) {
    rts_view *view = data;
    land_destroy(view->land);
    stamps_release(&view->stamps);
    fog_release(&view->fog);
    lam_release(NULL, view, 1, sizeof *view);
}

/* The base, or with none the middle of the army. */
static lam_vec2 home_of(const game_sight *seen) {
    view_selection all = {0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (seen->own[slot].id != 0 && seen->rules->kinds[seen->own[slot].kind].stores) {
            return seen->own[slot].position;
        }
        all.ids[slot] = seen->own[slot].id;
    }
    const selection_summary army = selection_sum_up(&all, seen);
    return army.count > 0 ? army.middle : seen->map->sites[seen->start].position;
}

static void *create(const void *data, lam_error *error) {
    (void)error;
    const rts_match *match = data;
    const game_sight seen = game_observe(match->game, 0);
    rts_view *view = lam_allocate(NULL, 1, sizeof *view);
    if (!view) {
        return NULL;
    }
    view->land = land_create(seen.map);
    if (!view->land) {
        destroy(view);
        return NULL;
    }
    view->hotspots[0].place = home_of(&seen);
    view->helm.camera = (view_camera){view->hotspots[0].place,
                                      CAMERA_USUAL_ZOOM,
                                      {(float)seen.map->columns, (float)seen.map->rows},
                                      {1280, 720},
                                      1};
    view->helm.camera.zoom -= seen.stock.upkeep > seen.rules->supply_limit ? 2 : 0; /* a battle */
    view->helm.allowance = seen.stock.commands;
    actors_watch(&view->actors, match->game);
    screens_keep_result(&view->result, match->game);
    return view;
}

/* ---- Input ---- */

static void interact(void *data, const void *match, const shell_input *input, float seconds) {
    rts_view *view = data;
    view_camera *camera = &view->helm.camera;
    view->is_live = view->has_drawn;
    helm_interact(&view->helm, ((const rts_match *)match)->game, input, seconds);
    if (view->helm.follows) {
        camera_look_at(camera,
                       lam_vec2_advance(camera->center,
                                        lam_vec2_subtract(view->hotspots[0].place, camera->center),
                                        lam_min(FOLLOW_RATE * seconds, 1)));
    }
}

static bool cancel(void *view) {
    return helm_cancel(view_helm_of(view));
}

static void read_controls(void *view, const shell_input *input, void *controls) {
    (void)input;
    orders_send(view_helm_of(view), controls);
}

/* ---- After each tick ---- */

static void heat(rts_view *view, lam_vec2 place, float amount) {
    const float same_fight = 14; /* tiles */
    hotspot *spot = view->hotspots;
    for (hotspot *other = view->hotspots; other < view->hotspots + HOTSPOTS; other++) {
        const lam_vec2 offset = lam_vec2_subtract(place, other->place);
        if (lam_vec2_length(offset) < same_fight) {
            other->heat += amount;
            other->place = lam_vec2_advance(other->place, offset, amount / lam_max(other->heat, 1));
            return;
        }
        spot = other->heat < spot->heat ? other : spot;
    }
    *spot = amount > spot->heat ? (hotspot){place, amount} : *spot;
}

/* The fiercest fight that the side knows of; in quiet times, what it last built. The first hotspot
 * keeps its place until another is much hotter, so that the camera does not dart about. */
static void find_action(rts_view *view, const game_sight *seen) {
    const float cooling = 0.98f; /* in a tick */
    for (const game_event *event = seen->events; event < seen->events + seen->event_count;
         event++) {
        if (event->kind == GAME_EVENT_HURT || event->kind == GAME_EVENT_FINISHED) {
            heat(view, event->thing.position, event->kind == GAME_EVENT_HURT ? event->amount : 5);
        }
    }
    for (hotspot *spot = view->hotspots; spot < view->hotspots + HOTSPOTS; spot++) {
        spot->heat = spot->heat > 1e-3f ? spot->heat * cooling : 0;
        if (spot->heat > 2 * view->hotspots[0].heat + 1) {
            const hotspot first = view->hotspots[0];
            view->hotspots[0] = *spot;
            *spot = first;
        }
    }
}

static void watch(void *data, const void *match, shell_audio *audio) {
    rts_view *view = data;
    view_helm *helm = &view->helm;
    const game_session *game = ((const rts_match *)match)->game;
    const game_sight seen = game_observe(game, helm->side);
    const game_winner winner = game_figures(game).winner;
    helm->allowance = seen.stock.commands;
    actors_watch(&view->actors, game);
    effects_watch(&view->effects, game, audio, camera_view(&helm->camera), helm->all_seeing);
    hints_watch(&view->hints_done, &seen);
    find_action(view, &seen);
    if (!view->is_live) {
        news_age(&helm->news, STAGE_TICK);
    }
    if (winner == GAME_UNDECIDED) {
        news_watch(&helm->news, &seen, helm->commands);
    } else if (view->result.tally.winner == GAME_UNDECIDED) {
        screens_keep_result(&view->result, game);
        helm->news.cues = 1U << (winner == GAME_SIDE_0 ? SOUND_VICTORY : SOUND_DEFEAT);
    }
    sounds_play(audio, helm->news.cues);
    helm->news.cues = 0;
}

/* ---- Drawing ---- */

static void draw_field(rts_view *view, const view_stage *stage, const shell_frame *frame) {
    const view_helm *helm = &view->helm;
    const view_box map = {stage->lens.origin, stage_point(stage, helm->camera.map)};
    const bool is_playing = frame->phase == SHELL_PLAYING;
    lam_canvas_clear(stage->canvas, (lam_color){34, 26, 26, 255});
    /* The rim of the toy table. */
    stage_frame(stage, box_grown(map, 3), 0, (lam_color){112, 76, 46, 255}, 10);
    land_draw(view->land, stage->canvas, stage->lens, (view_box){{0, 0}, stage->screen},
              view->is_live);
    if (frame->overlay && is_playing) {
        stage_fill(stage, map, 0, lam_color_fade(STAGE_INK, stage->all_seeing ? 0.45f : 0.25f));
    }
    effects_draw_ground(&view->effects, stage);
    actors_arrange(&view->actors, stage, &helm->known);
    if (is_playing) {
        marks_draw_under(stage, helm, &view->actors);
    }
    actors_draw(&view->actors, stage);
    effects_draw_air(&view->effects, stage);
    if (!stage->all_seeing) {
        fog_update(&view->fog, stage);
        fog_draw(&view->fog, stage, map);
    }
    if (is_playing) {
        marks_draw_over(stage, helm, &view->actors);
    }
}

static void draw_interface(rts_view *view, const view_stage *stage, const shell_frame *frame) {
    const view_helm *helm = &view->helm;
    if (frame->overlay) {
        overlay_draw(stage, helm);
    } else if (helm->commands && !helm->hides_hints) {
        hints_draw(stage, view->hints_done);
    }
    hud_draw_top(stage, helm);
    hud_draw_minimap(stage, helm, view->land, &view->fog);
    hud_draw_details(stage, helm);
    hud_draw_news(stage, helm);
    (frame->human ? hud_draw_card : hud_draw_staff)(stage, helm);
    if (!frame->overlay) {
        hud_draw_taunts(stage);
    }
}

/* A spectator starts with the whole map, and the title follows the action. */
static void aim_camera(rts_view *view, lam_canvas *canvas, const shell_frame *frame) {
    view_camera *camera = &view->helm.camera;
    camera->screen = lam_canvas_use_screen(canvas);
    camera->density = lam_canvas_density(canvas);
    if (!view->has_drawn) {
        view->has_drawn = true;
        view->helm.follows = frame->phase == SHELL_TITLE;
        camera->zoom =
            frame->watching && !frame->inspecting && frame->phase != SHELL_TITLE ? 0 : camera->zoom;
        /* So a headless run's one picture is of the action too. */
        camera->center = frame->human ? camera->center : view->hotspots[0].place;
    }
    camera_look_at(camera, camera->center);
}

static void draw(void *data, const void *match_data, lam_canvas *canvas, const shell_frame *frame) {
    rts_view *view = data;
    view_helm *helm = &view->helm;
    const rts_match *match = match_data;
    aim_camera(view, canvas, frame);
    helm->all_seeing = frame->watching || frame->phase != SHELL_PLAYING;
    known_gather(&helm->known, match->game, helm->all_seeing);
    const game_sight seen = game_observe(match->game, helm->side);
    const camera_lens lens = camera_lens_of(&helm->camera);
    const view_box shown = {lens_to_map(lens, lam_vec2_make(0, 0)),
                            lens_to_map(lens, helm->camera.screen)};
    const view_stage stage = {.canvas = canvas,
                              .stamps = &view->stamps,
                              .match = match,
                              .rules = seen.rules,
                              .seen = seen,
                              .all_seeing = helm->all_seeing,
                              .human = frame->human,
                              .lens = lens,
                              .screen = helm->camera.screen,
                              .shown = box_grown(shown, MODEL_MAX_SIZE),
                              .share = frame->share,
                              .time = lam_max((float)seen.tick - 1 + frame->share, 0) * STAGE_TICK,
                              .seconds = (float)frame->seconds};
    if (view->is_live) {
        stamps_hurry(&view->stamps);
    }
    draw_field(view, &stage, frame);
    shell_frame_note_camera(
        frame, &(lam_camera){box_middle(shown), lam_vec2_subtract(shown.most, shown.least)});
    if (frame->phase == SHELL_TITLE) {
        screens_draw_title(&stage);
    } else if (frame->phase == SHELL_OVER) {
        screens_draw_result(&stage, &view->result);
    } else {
        draw_interface(view, &stage, frame);
    }
}

static void look_at(void *data, const void *match, lam_vec2 place) {
    (void)match;
    rts_view *view = data;
    view->has_drawn = true;
    view->helm.follows = false;
    view->helm.camera.center = place;
}

static bool covers(const void *data, lam_vec2 point) {
    const rts_view *view = data;
    const view_layout layout = layout_of(&view->helm.camera);
    return layout_covers(&layout, point);
}

/* The camera, the selection and the groups stay. */
static void leapt(void *data, const void *match) {
    rts_view *view = data;
    const game_session *game = ((const rts_match *)match)->game;
    view_helm *helm = &view->helm;
    memset(&view->actors, 0, sizeof view->actors);
    memset(&helm->news, 0, sizeof helm->news);
    view->effects.lasting_count = view->effects.brief_count = 0;
    helm->outbox_count = 0;
    helm->allowance = game_observe(game, helm->side).stock.commands;
    actors_watch(&view->actors, game);
    screens_keep_result(&view->result, game);
}

shell_view_def view_functions(void) {
    return (shell_view_def){.create = create,
                            .destroy = destroy,
                            .watch = watch,
                            .leapt = leapt,
                            .interact = interact,
                            .read_controls = read_controls,
                            .draw = draw,
                            .cancel = cancel,
                            .covers = covers,
                            .look_at = look_at,
                            .top_margin = CAMERA_TOP,
                            .bottom_margin = CAMERA_BOTTOM + 22};
}
