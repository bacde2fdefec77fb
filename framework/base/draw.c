#include <lamina/base/draw.h>

#include <lamina/base/error.h>

enum {
    SEGMENTS_IN_A_CIRCLE = 48
};

/* An arrow's head, as shares of its shaft. */
static const float head_length = 0.2f;
static const float head_half_width = 0.1f;

void lam_draw_line(const lam_draw *draw, lam_vec2 from, lam_vec2 to, lam_color color) {
    if (draw && draw->line) {
        draw->line(draw->user, from, to, color);
    }
}

void lam_draw_circle(const lam_draw *draw, lam_vec2 center, float radius, lam_color color) {
    if (draw && draw->circle) {
        draw->circle(draw->user, center, radius, color);
    }
}

void lam_draw_rectangle(const lam_draw *draw, lam_vec2 least, lam_vec2 most, lam_color color) {
    if (draw && draw->rectangle) {
        draw->rectangle(draw->user, least, most, color);
    }
}

void lam_draw_text(const lam_draw *draw, lam_vec2 position, lam_color color, const char *format,
                   ...) {
    if (draw && draw->text) {
        /* An error's message is cut between characters, which is what a label needs too. */
        lam_error label;
        va_list values;
        va_start(values, format);
        lam_error_set_list(&label, LAM_OK, format, values);
        va_end(values);
        draw->text(draw->user, position, label.message, color);
    }
}

void lam_draw_arrow(const lam_draw *draw, lam_vec2 from, lam_vec2 to, lam_color color) {
    const lam_vec2 shaft = lam_vec2_subtract(to, from);
    const lam_vec2 neck = lam_vec2_advance(to, shaft, -head_length);
    const lam_vec2 across = lam_vec2_perpendicular(shaft);
    lam_draw_line(draw, from, to, color);
    lam_draw_line(draw, to, lam_vec2_advance(neck, across, head_half_width), color);
    lam_draw_line(draw, to, lam_vec2_advance(neck, across, -head_half_width), color);
}

void lam_draw_cone(const lam_draw *draw, lam_vec2 apex, float heading, float angle, float range,
                   lam_color color) {
    const float width = lam_clamp(angle, 0, LAM_TAU);
    const uint32_t segments = 1 + (uint32_t)(width / LAM_TAU * (SEGMENTS_IN_A_CIRCLE - 1));
    const float start = heading - width / 2;
    const lam_vec2 first = lam_vec2_advance(apex, lam_vec2_from_angle(start), range);
    lam_vec2 last = first;
    for (uint32_t i = 1; i <= segments; i++) {
        const float along = start + width * (float)i / (float)segments;
        const lam_vec2 next = lam_vec2_advance(apex, lam_vec2_from_angle(along), range);
        lam_draw_line(draw, last, next, color);
        last = next;
    }
    if (width < LAM_TAU) {
        lam_draw_line(draw, apex, first, color);
        lam_draw_line(draw, apex, last, color);
    }
}
