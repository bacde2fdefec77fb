#include "cabinet.h"

#include "support/harness.h"

#include <stdlib.h>

cabinet *cabinet_open(const cabinet_def *def) {
    cabinet *unit = lam_allocate(NULL, 1, sizeof *unit);
    REQUIRE(unit);
    unit->def = *def;
    unit->def.settings.choices = &unit->choices;
    unit->def.width = def->width ? def->width : 640;
    unit->def.height = def->height ? def->height : 360;
    const shell_start start = {.seed = def->seed,
                               .brain = "layered",
                               .level = def->level,
                               .settings = &unit->def.settings,
                               .world = {.seed = def->seed, .tick_rate = MODEL_TICK_RATE},
                               .folder = RACER_DATA_FOLDER,
                               .loader = lam_data_disk()};
    lam_error error = {0};
    unit->match = match_functions().create(&start, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(unit->match);
    unit->view = view_functions().create(unit->match, &error);
    unit->canvas = lam_canvas_create(&(lam_canvas_def){unit->def.width, unit->def.height}, &error);
    REQUIRE(unit->view && unit->canvas);
    unit->frame = (shell_frame){SHELL_PLAYING, 1};
    unit->seen = game_observe(unit->match->game);
    return unit;
}

void cabinet_close(cabinet *unit) {
    lam_canvas_destroy(unit->canvas);
    view_functions().destroy(unit->view);
    match_functions().destroy(unit->match);
    lam_release(NULL, unit, 1, sizeof *unit);
}

void cabinet_play(cabinet *unit, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        unit->hands = (assembly_hands){0};
        if (unit->frame.human) {
            view_functions().read_controls(unit->view, &unit->input, &unit->hands);
        }
        lam_error error;
        REQUIRE(match_functions().step(unit->match, &(shell_turn){unit->frame.human, &unit->hands},
                                       &error) == LAM_OK);
        view_functions().watch(unit->view, unit->match, NULL);
    }
    unit->seen = game_observe(unit->match->game);
}

void cabinet_press(cabinet *unit, view_action action) {
    shell_input input = {.commands = unit->frame.human};
    input.actions[action] = (shell_action){1, true};
    view_functions().interact(unit->view, unit->match, &input, MODEL_TICK);
}

void cabinet_place(cabinet *unit, uint32_t car, lam_racetrack_spot spot, float speed) {
    const stage_place place = stage_place_on(unit->seen.circuit->track, spot.along, spot.across);
    game_start_now(unit->match->game);
    game_place_car(unit->match->game, car,
                   (lam_car_motion){place.position, lam_vec2_scale(place.forward, speed),
                                    lam_vec2_angle(place.forward)},
                   spot.along);
    cabinet_play(unit, 1);
}

uint64_t cabinet_look(cabinet *unit) {
    lam_canvas_use_screen(unit->canvas);
    view_functions().draw(unit->view, unit->match, unit->canvas, &unit->frame);
    uint64_t hash = 0;
    for (int32_t y = 0; y < (int32_t)unit->def.height; y += 2) {
        for (int32_t x = 0; x < (int32_t)unit->def.width; x += 2) {
            const lam_color color = lam_canvas_pixel(unit->canvas, x, y);
            hash = hash * 1000003 + (uint64_t)(color.red << 16 | color.green << 8 | color.blue);
        }
    }
    return hash;
}

lam_vec2 cabinet_project(const cabinet *unit, lam_vec2 position) {
    const lam_camera camera = view_latest_camera(unit->view);
    REQUIRE(lam_canvas_set_camera(unit->canvas, &camera));
    return lam_vec2_scale(lam_canvas_to_screen(unit->canvas, position),
                          lam_canvas_density(unit->canvas));
}

lam_color cabinet_color_at(const cabinet *unit, lam_vec2 position) {
    const lam_vec2 pixel = cabinet_project(unit, position);
    return lam_canvas_pixel(unit->canvas, (int32_t)pixel.x, (int32_t)pixel.y);
}

uint32_t cabinet_count(const cabinet *unit, lam_vec2 middle, int32_t reach, lam_color color) {
    uint32_t count = 0;
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const lam_color at =
                lam_canvas_pixel(unit->canvas, (int32_t)middle.x + x, (int32_t)middle.y + y);
            count += at.alpha > 0 && abs(at.red - color.red) + abs(at.green - color.green) +
                                             abs(at.blue - color.blue) <
                                         70;
        }
    }
    return count;
}
