#include "view.h"

#include "../match.h"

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

static void *create(const void *match) {
    (void)match;
    return lam_allocate(NULL, 1, 1);
}

static void destroy(void *view) {
    lam_release(NULL, view, 1, 1);
}

static void watch(void *view, const void *match, shell_audio *audio) {
    (void)view;
    (void)match;
    (void)audio;
}

static void read_controls(void *view, const shell_input *input, void *data) {
    (void)view;
    const uint32_t buttons[] = {GAME_LEFT, GAME_RIGHT, GAME_JUMP, GAME_RUN, GAME_THROW};
    match_controls *controls = data;
    for (uint32_t i = 0; i < LAM_COUNT(buttons); i++) {
        controls->buttons |= input->actions[i].value > 0 ? buttons[i] : 0;
    }
    controls->ghost = true;
}

static void draw(void *view, const void *data, lam_canvas *canvas, const shell_frame *frame) {
    (void)view;
    (void)frame;
    const platformer_match *match = data;
    const game_observation seen = game_observe(match->game);
    const game_box box = seen.sight.screen;
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    lam_canvas_clear(canvas, (lam_color){120, 180, 220, 255});
    lam_canvas_set_camera(
        canvas, &(lam_camera){.center = lam_vec2_scale(lam_vec2_add(box.least, box.most), 0.5f),
                              .size = lam_vec2_subtract(box.most, box.least),
                              .clip = true,
                              .port_most = {screen.x, screen.y - SHELL_BAR_HEIGHT}});
    for (int32_t row = (int32_t)box.least.y; (float)row < box.most.y; row++) {
        for (int32_t column = (int32_t)box.least.x; (float)column < box.most.x; column++) {
            const model_tile tile = model_tile_at(&seen.sight.tiles.map, column, row);
            const lam_vec2 least = {(float)column, (float)row};
            if (tile > MODEL_BACKDROP && tile != MODEL_UNSEEN) {
                lam_canvas_fill_rectangle(
                    canvas, least, lam_vec2_make(least.x + 1, least.y + 1),
                    tile == MODEL_COIN ? 0.5f : 0,
                    (lam_color){(uint8_t)(tile * 110), (uint8_t)(tile * 100), 60, 255});
            }
        }
    }
    for (uint32_t i = 0; i < seen.sight.thing_count; i++) {
        const game_thing *thing = &seen.sight.things[i];
        const lam_vec2 half = seen.breeds[thing->breed].mover.half;
        lam_canvas_fill_rectangle(canvas, lam_vec2_subtract(thing->body.position, half),
                                  lam_vec2_add(thing->body.position, half), 0.1f,
                                  (lam_color){255, thing->kind == GAME_HERO ? 255 : 60, 90, 255});
    }
    if (frame->overlay) {
        const lam_draw marks = lam_canvas_draw(canvas);
        assembly_draw(match->minds, &marks);
    }
}

shell_view_def view_functions(void) {
    return (shell_view_def){.create = create,
                            .destroy = destroy,
                            .watch = watch,
                            .read_controls = read_controls,
                            .draw = draw};
}
