/* Filled shapes. */
#include "canvas.h"

/* The integral, from 0 to `depth`, of a number held between 0 and 1. */
static double ramp_integral(double depth) {
    if (depth <= 0) {
        return 0;
    }
    return depth < 1 ? depth * depth / 2 : depth - 0.5;
}

/* The share of a column that lies to the right of an edge which runs from `left` to `right`. */
static double share_beyond(int32_t column, double left, double right) {
    const double far_side = column + 1.0;
    if (right - left < 1e-4) {
        return fmin(fmax(far_side - left, 0), 1);
    }
    return (ramp_integral(far_side - left) - ramp_integral(far_side - right)) / (right - left);
}

/* Leaves in the scratch how much the edge changes the covered area from each pixel to the next.
 * Summing along a row then gives every pixel's exact coverage. */
static void gather_edge(lam_canvas *canvas, pixel_box box, lam_vec2 from, lam_vec2 to) {
    const double sign = from.y < to.y ? 1 : -1;
    const lam_vec2 top = from.y < to.y ? from : to;
    const lam_vec2 bottom = from.y < to.y ? to : from;
    if (top.y == bottom.y) {
        return;
    }
    const double slope = ((double)bottom.x - (double)top.x) / ((double)bottom.y - (double)top.y);
    const int32_t end = pixel_within(ceilf(bottom.y), box.top, box.bottom);
    for (int32_t y = pixel_within(top.y, box.top, box.bottom); y < end; y++) {
        const double upper = (double)lam_max((float)y, top.y);
        const double lower = (double)lam_min((float)y + 1, bottom.y);
        const double enters = (double)top.x + (upper - (double)top.y) * slope;
        const double leaves = (double)top.x + (lower - (double)top.y) * slope;
        const double left = slope > 0 ? enters : leaves;
        const double right = slope > 0 ? leaves : enters;
        const int32_t stop = pixel_within((float)right + 2, box.left + 1, box.right);
        float *changes = canvas->scratch + canvas_row(canvas, y);
        double before = 0;
        for (int32_t x = pixel_within((float)left, box.left, box.right); x < stop; x++) {
            const double share = share_beyond(x, left, right);
            changes[x] += (float)((share - before) * (lower - upper) * sign);
            before = share;
        }
    }
}

void lam_canvas_fill_polygon(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                             lam_color color) {
    if (!lam_canvas_can_project(canvas, points, count)) {
        return;
    }
    lam_vec2 least = {INFINITY, INFINITY};
    lam_vec2 most = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 point = canvas_project(canvas, points[i]);
        least = lam_vec2_make(lam_min(least.x, point.x), lam_min(least.y, point.y));
        most = lam_vec2_make(lam_max(most.x, point.x), lam_max(most.y, point.y));
    }
    const pixel_box box = canvas_box(canvas, least, most, 0);
    for (uint32_t i = 0; box.left < box.right && i < count; i++) {
        gather_edge(canvas, box, canvas_project(canvas, points[i]),
                    canvas_project(canvas, points[(i + 1) % count]));
    }
    const ink paint = ink_of(color, false);
    for (int32_t y = box.top; y < box.bottom; y++) {
        float *changes = canvas->scratch + canvas_row(canvas, y);
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        float sum = 0;
        for (int32_t x = box.left; x < box.right; x++) {
            sum += changes[x];
            changes[x] = sum;
        }
        /* Apart from the sum, so that the compiler can paint several pixels at once. */
        for (int32_t x = box.left; x < box.right; x++) {
            pixels[x] = ink_apply(paint, pixels[x], lam_min(fabsf(changes[x]), 1));
            changes[x] = 0;
        }
    }
}

void lam_canvas_fill_rectangle(lam_canvas *canvas, lam_vec2 least, lam_vec2 most, float corner,
                               lam_color color) {
    if (corner != 0 || canvas->x_axis.y != 0) {
        lam_vec2 points[ROUNDED_POINTS];
        const uint32_t count = lam_canvas_round_corners(least, most, corner, points);
        lam_canvas_fill_polygon(canvas, points, count, color);
        return;
    }
    const lam_vec2 first = canvas_project(canvas, least);
    const lam_vec2 second = canvas_project(canvas, most);
    if (!lam_vec2_is_finite(first) || !lam_vec2_is_finite(second)) {
        return;
    }
    const pixel_box clip = canvas->clip;
    const int32_t left = pixel_within(lam_min(first.x, second.x) + 0.5f, clip.left, clip.right);
    const int32_t right = pixel_within(lam_max(first.x, second.x) + 0.5f, clip.left, clip.right);
    const int32_t top = pixel_within(lam_min(first.y, second.y) + 0.5f, clip.top, clip.bottom);
    const int32_t bottom = pixel_within(lam_max(first.y, second.y) + 0.5f, clip.top, clip.bottom);
    const ink paint = ink_of(color, false);
    for (int32_t y = top; y < bottom; y++) {
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        for (int32_t x = left; x < right; x++) {
            pixels[x] = ink_apply(paint, pixels[x], 1);
        }
    }
}

/* A solid disc, or else a light. */
static inline void fill_round(lam_canvas *canvas, lam_vec2 center, float radius, lam_color color,
                              bool solid) {
    const lam_vec2 middle = canvas_project(canvas, center);
    const float size = radius * canvas->scale;
    if (!lam_vec2_is_finite(middle) || !(size > 0) || !isnormal(size * size)) {
        return;
    }
    const float outer = solid ? lam_max(size, 0.5f) + 0.5f : size;
    const float thinning = 1 / (outer * outer);
    ink paint = ink_of(color, !solid);
    /* A speck smaller than a pixel is drawn fainter, so that it does not flicker as it moves. */
    paint.strength *= solid ? lam_min(4 * size * size, 1) : 1;
    const pixel_box box = canvas_box(canvas, middle, middle, outer);
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        const float down = (float)y + 0.5f - middle.y;
        const float span = sqrtf(lam_max(outer * outer - down * down, 0));
        const int32_t right = pixel_within(middle.x + span + 1, box.left, box.right);
        for (int32_t x = pixel_within(middle.x - span, box.left, box.right); x < right; x++) {
            const float across = (float)x + 0.5f - middle.x;
            const float squared = across * across + down * down;
            const float near = lam_max(1 - squared * thinning, 0);
            const float coverage =
                solid ? lam_clamp(outer - sqrtf(squared), 0, 1) : near * near * near;
            pixels[x] = ink_apply(paint, pixels[x], coverage);
        }
    }
}

void lam_canvas_fill_circle(lam_canvas *canvas, lam_vec2 center, float radius, lam_color color) {
    fill_round(canvas, center, radius, color, true);
}

void lam_canvas_glow(lam_canvas *canvas, lam_vec2 center, float radius, lam_color color) {
    fill_round(canvas, center, radius, color, false);
}
