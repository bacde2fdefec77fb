/* Labels that keep clear of each other. */
#include "canvas.h"

/* In sizes of the font. */
#define HEIGHT 1.57f
#define PADDING 0.43f
#define CORNER 0.36f

enum {
    /* Enough to pass every plate. A place too large for a nudge to change would need more. */
    MOST_NUDGES = 9 * LAM_MAX_LABELS,
};

static bool is_clear(const lam_labels *labels, lam_label label) {
    for (uint32_t i = 0; i < labels->count; i++) {
        const lam_label *other = &labels->placed[i];
        if (fabsf(other->start.y - label.start.y) < HEIGHT * labels->size &&
            label.start.x < other->start.x + other->width &&
            other->start.x < label.start.x + label.width) {
            return false;
        }
    }
    return true;
}

void lam_labels_put(void *data, lam_vec2 position, const char *text, lam_color color) {
    lam_labels *labels = data;
    if (!text || !*text) {
        return;
    }
    const lam_text_style style = {color, labels->size, LAM_TYPEFACE_BOLD};
    const float half = HEIGHT * labels->size / 2;
    const float padding = PADDING * labels->size;
    lam_label label = {.width = lam_canvas_text_width(labels->canvas, &style, text) + 2 * padding};
    label.start.x = lam_clamp(position.x, labels->least.x, labels->most.x - label.width);
    label.start.y = lam_clamp(position.y, labels->least.y + half, labels->most.y - half);
    const bool is_low = label.start.y > lam_lerp(labels->least.y, labels->most.y, 0.8f);
    for (uint32_t i = 0; i < MOST_NUDGES && !is_clear(labels, label); i++) {
        label.start.y += (is_low ? -half : half) / 2;
    }
    if (labels->count < LAM_MAX_LABELS) {
        labels->placed[labels->count++] = label;
    }
    const lam_vec2 start = label.start;
    lam_canvas_fill_rectangle(labels->canvas, lam_vec2_make(start.x, start.y - half),
                              lam_vec2_make(start.x + label.width, start.y + half),
                              CORNER * labels->size, (lam_color){6, 8, 20, 204});
    lam_canvas_text(labels->canvas, lam_vec2_make(start.x + padding, start.y), &style, "%s", text);
}

static void draw_line(void *data, lam_vec2 from, lam_vec2 to, lam_color color) {
    const lam_draw plain = lam_canvas_draw(((lam_labels *)data)->canvas);
    plain.line(plain.user, from, to, color);
}

static void draw_circle(void *data, lam_vec2 center, float radius, lam_color color) {
    const lam_draw plain = lam_canvas_draw(((lam_labels *)data)->canvas);
    plain.circle(plain.user, center, radius, color);
}

static void draw_rectangle(void *data, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(((lam_labels *)data)->canvas, least, most, 0, color);
}

lam_draw lam_labels_draw(lam_labels *labels) {
    return (lam_draw){draw_line, draw_circle, draw_rectangle, lam_labels_put, labels};
}
