/* Where positions land on the canvas. */
#include "canvas.h"

enum {
    SCREEN_WIDTH = 960,
    SCREEN_HEIGHT = 720,
};

lam_vec2 lam_canvas_use_screen(lam_canvas *canvas) {
    const lam_vec2 pixels = {(float)canvas->width, (float)canvas->height};
    const float scale = lam_min(pixels.x / SCREEN_WIDTH, pixels.y / SCREEN_HEIGHT);
    canvas->scale = canvas->screen_scale = scale;
    canvas->origin = lam_vec2_make(0, 0);
    canvas->x_axis = lam_vec2_make(scale, 0);
    canvas->y_axis = lam_vec2_make(0, scale);
    canvas->clip = (pixel_box){0, 0, canvas->width, canvas->height};
    return lam_vec2_make(pixels.x / scale, pixels.y / scale);
}

float lam_canvas_density(const lam_canvas *canvas) {
    return canvas->screen_scale;
}

static pixel_box box_around(const lam_canvas *canvas, lam_vec2 middle, lam_vec2 size) {
    return (pixel_box){pixel_within(middle.x - size.x / 2 + 0.5f, 0, canvas->width),
                       pixel_within(middle.y - size.y / 2 + 0.5f, 0, canvas->height),
                       pixel_within(middle.x + size.x / 2 + 0.5f, 0, canvas->width),
                       pixel_within(middle.y + size.y / 2 + 0.5f, 0, canvas->height)};
}

bool lam_canvas_set_camera(lam_canvas *canvas, const lam_camera *camera) {
    const lam_vec2 least = lam_vec2_scale(camera->port_least, canvas->screen_scale);
    lam_vec2 most = lam_vec2_scale(camera->port_most, canvas->screen_scale);
    if (most.x == 0 && most.y == 0) {
        most = lam_vec2_make((float)canvas->width, (float)canvas->height);
    }
    lam_vec2 port = lam_vec2_subtract(most, least);
    const lam_vec2 middle = lam_vec2_advance(least, port, 0.5f);
    const lam_vec2 size = camera->size;
    if (!(port.x > 0 && port.y > 0 && size.x >= 0 && size.y >= 0)) {
        return false;
    }
    const float scale =
        lam_min(size.x > 0 ? port.x / size.x : INFINITY, size.y > 0 ? port.y / size.y : INFINITY);
    const lam_vec2 turn = lam_vec2_scale(lam_vec2_from_angle(camera->angle), scale);
    const float down = camera->y_up ? -1 : 1;
    const lam_vec2 x_axis = {turn.x, -turn.y * down};
    const lam_vec2 y_axis = {turn.y, turn.x * down};
    const lam_vec2 origin = lam_vec2_advance(lam_vec2_advance(middle, x_axis, -camera->center.x),
                                             y_axis, -camera->center.y);
    if (!isnormal(scale) || !lam_vec2_is_finite(origin)) {
        return false;
    }
    if (camera->clip) {
        port.x = lam_or_default(size.x * scale, port.x);
        port.y = lam_or_default(size.y * scale, port.y);
    }
    canvas->scale = scale;
    canvas->origin = origin;
    canvas->x_axis = x_axis;
    canvas->y_axis = y_axis;
    canvas->clip = box_around(canvas, middle, port);
    return true;
}

lam_vec2 lam_canvas_to_screen(const lam_canvas *canvas, lam_vec2 position) {
    return lam_vec2_scale(canvas_project(canvas, position), 1 / canvas->screen_scale);
}

lam_vec2 lam_canvas_from_screen(const lam_canvas *canvas, lam_vec2 position) {
    const lam_vec2 offset =
        lam_vec2_subtract(lam_vec2_scale(position, canvas->screen_scale), canvas->origin);
    const lam_vec2 along = {lam_vec2_dot(offset, canvas->x_axis) / canvas->scale,
                            lam_vec2_dot(offset, canvas->y_axis) / canvas->scale};
    return lam_vec2_scale(along, 1 / canvas->scale);
}

bool lam_canvas_can_project(const lam_canvas *canvas, const lam_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; points && i < count; i++) {
        if (!lam_vec2_is_finite(canvas_project(canvas, points[i]))) {
            return false;
        }
    }
    return points && count > 0;
}
