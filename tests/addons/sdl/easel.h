/* A small canvas, and how much light is on it. */
#ifndef TESTS_ADDONS_SDL_EASEL_H
#define TESTS_ADDONS_SDL_EASEL_H

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/sdl.h>
#include <lamina/base/random.h>

#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 96,
    HEIGHT = 72,
};

static const lam_color black = {0, 0, 0, 255};
static const lam_color white = {255, 255, 255, 255};

/* Black, with a camera whose unit is a pixel. */
static inline lam_canvas *make_canvas(void) {
    lam_error error = {0};
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){WIDTH, HEIGHT}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(canvas);
    lam_canvas_clear(canvas, black);
    lam_canvas_set_camera(canvas, &(lam_camera){{WIDTH / 2.0f, HEIGHT / 2.0f}, {WIDTH, HEIGHT}});
    return canvas;
}

static inline float light_at(const lam_canvas *canvas, int32_t x, int32_t y) {
    return (float)lam_canvas_pixel(canvas, x, y).red / 255;
}

/* The area painted white in the columns from `left` up to `right`. */
static inline float light_between(const lam_canvas *canvas, int32_t left, int32_t right) {
    float sum = 0;
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = left; x < right; x++) {
            sum += light_at(canvas, x, y);
        }
    }
    return sum;
}

/* Adds up all that was painted, and clears it. */
static inline float take_light(lam_canvas *canvas) {
    const float sum = light_between(canvas, 0, WIDTH);
    lam_canvas_clear(canvas, black);
    return sum;
}

static inline void draw_everything(lam_canvas *canvas, lam_vec2 place, float size) {
    const lam_pen pen = {white, size, size};
    const lam_vec2 points[] = {{10, 10}, {50, 20}, place};
    lam_canvas_polygon(canvas, points, 3, &pen);
    lam_canvas_circle(canvas, place, size, &pen);
    lam_canvas_arc(canvas, place, size, size, size, &pen);
    lam_canvas_rectangle(canvas, points[0], place, size, &pen);
    lam_canvas_fill_polygon(canvas, points, 3, white);
    lam_canvas_fill_rectangle(canvas, points[0], place, size, white);
    lam_canvas_fill_circle(canvas, place, size, white);
    lam_canvas_glow(canvas, place, size, white);
    lam_canvas_text(canvas, place, &(lam_text_style){white, size}, "text");
}

#endif
