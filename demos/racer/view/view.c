#include "view.h"

#include "../match.h"

const shell_binding *view_bindings(void) {
    static const shell_binding bindings[VIEW_ACTIONS] = {
        [VIEW_LEFT] = {"Steer left", {"Left", "A"}},
        [VIEW_RIGHT] = {"Steer right", {"Right", "D"}},
        [VIEW_THROTTLE] = {"Throttle", {"Up", "W"}},
        [VIEW_BRAKE] = {"Brake", {"Down", "S"}},
    };
    return bindings;
}

static void *create(const void *match, lam_error *error) {
    (void)match;
    (void)error;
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

static void read_controls(void *view, const shell_input *input, void *controls) {
    (void)view;
    const shell_action *actions = input->actions;
    *(assembly_hands *)controls = (assembly_hands){
        actions[VIEW_LEFT].value - actions[VIEW_RIGHT].value,
        actions[VIEW_THROTTLE].value - actions[VIEW_BRAKE].value, false, true, true};
}

static void draw(void *view, const void *data, lam_canvas *canvas, const shell_frame *frame) {
    (void)view;
    const racer_match *match = data;
    const game_observation seen = game_observe(match->game);
    const lam_racetrack_def track = lam_racetrack_points(seen.circuit->track);
    lam_canvas_clear(canvas, (lam_color){70, 120, 60, 255});
    lam_canvas_set_camera(
        canvas, &(lam_camera){seen.cars[seen.player].motion.position, {0, 120}, .y_up = true});
    for (uint32_t i = 0; i < track.point_count; i++) {
        const lam_racetrack_point *point = &track.points[i];
        lam_canvas_line(canvas, point->centre, track.points[(i + 1) % track.point_count].centre,
                        &(lam_pen){{60, 60, 66, 255}, point->left + point->right});
    }
    for (uint32_t i = 0; i < seen.car_count; i++) {
        const lam_car_motion *car = &seen.cars[i].motion;
        const lam_vec2 forward = lam_vec2_from_angle(car->heading);
        lam_canvas_line(canvas, lam_vec2_advance(car->position, forward, -1.3f),
                        lam_vec2_advance(car->position, forward, 1.3f),
                        &(lam_pen){{240, 200, 60, 255}, 1.8f});
    }
    if (frame->overlay) {
        const lam_draw marks = lam_canvas_draw(canvas);
        assembly_draw(match->minds, seen.player, &marks);
    }
}

shell_view_def view_functions(void) {
    return (shell_view_def){.create = create,
                            .destroy = destroy,
                            .watch = watch,
                            .read_controls = read_controls,
                            .draw = draw};
}
