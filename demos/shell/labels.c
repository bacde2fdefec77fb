#include "labels.h"

/* In sizes of the font. */
#define HEIGHT 1.57f
#define PADDING 0.43f
#define CORNER 0.36f

static bool is_clear(const shell_labels *labels, shell_label label) {
    for (uint32_t i = 0; i < labels->count; i++) {
        const shell_label *other = &labels->placed[i];
        if (fabsf(other->start.y - label.start.y) < HEIGHT * labels->size &&
            label.start.x < other->start.x + other->width &&
            other->start.x < label.start.x + label.width) {
            return false;
        }
    }
    return true;
}

void shell_labels_draw(void *data, lam_vec2 position, const char *text, lam_color color) {
    shell_labels *labels = data;
    if (!*text) {
        return;
    }
    const lam_text_style style = {color, labels->size, LAM_FACE_BOLD};
    const float half = HEIGHT * labels->size / 2;
    const float padding = PADDING * labels->size;
    shell_label label = {.width =
                             lam_canvas_text_width(labels->canvas, &style, text) + 2 * padding};
    label.start.x = lam_clamp(position.x, labels->least.x, labels->most.x - label.width);
    label.start.y = lam_clamp(position.y, labels->least.y + half, labels->most.y - half);
    const bool is_low = label.start.y > lam_lerp(labels->least.y, labels->most.y, 0.8f);
    while (!is_clear(labels, label)) {
        label.start.y += (is_low ? -half : half) / 2;
    }
    if (labels->count < SHELL_MAX_LABELS) {
        labels->placed[labels->count++] = label;
    }
    const lam_vec2 start = label.start;
    lam_canvas_fill_rectangle(labels->canvas, lam_vec2_make(start.x, start.y - half),
                              lam_vec2_make(start.x + label.width, start.y + half),
                              CORNER * labels->size, (lam_color){6, 8, 20, 204});
    lam_canvas_text(labels->canvas, lam_vec2_make(start.x + padding, start.y), &style, "%s", text);
}
