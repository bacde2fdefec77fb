/* The minds draw through plain callbacks. These repeat each mark across the seams, and set each
 * label on a plate that stays within the field.
 */
#include "overlay.h"

static void fill_cell(void *canvas, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(canvas, least, most, 0, color);
}

static void draw_line(void *canvas, lam_vec2 from, lam_vec2 to, lam_color color) {
    const lam_vec2 half = lam_vec2_scale(lam_vec2_subtract(to, from), 0.5f);
    lam_vec2 middles[STAGE_MAX_IMAGES];
    const uint32_t count = stage_images(lam_vec2_add(from, half), lam_vec2_length(half), middles);
    for (uint32_t i = 0; i < count; i++) {
        lam_canvas_line(canvas, lam_vec2_subtract(middles[i], half), lam_vec2_add(middles[i], half),
                        &(lam_pen){color, 1.5f});
    }
}

static void draw_circle(void *canvas, lam_vec2 center, float radius, lam_color color) {
    lam_vec2 centers[STAGE_MAX_IMAGES];
    const uint32_t count = stage_images(center, radius, centers);
    for (uint32_t i = 0; i < count; i++) {
        lam_canvas_circle(canvas, centers[i], radius, &(lam_pen){color, 1.5f});
    }
}

static void draw_label(void *canvas, lam_vec2 position, const char *text, lam_color color) {
    const lam_text_style style = {color, 14, LAM_FACE_BOLD};
    const float width = lam_canvas_text_width(canvas, &style, text);
    const lam_vec2 padding = {6, 11};
    position.x = lam_clamp(position.x, padding.x, MODEL_WIDTH - width - padding.x);
    position.y = lam_clamp(position.y, padding.y, MODEL_HEIGHT - padding.y);
    lam_canvas_fill_rectangle(canvas, lam_vec2_subtract(position, padding),
                              lam_vec2_make(position.x + width + padding.x, position.y + padding.y),
                              5, lam_color_fade(STAGE_NIGHT, 0.8f));
    lam_canvas_text(canvas, position, &style, "%s", text);
}

void overlay_draw_map(const view_stage *stage, const assembly *minds) {
    assembly_draw(minds, &(lam_draw){.rectangle = fill_cell, .user = stage->canvas});
}

void overlay_draw_marks(const view_stage *stage, const assembly *minds) {
    assembly_draw(minds, &(lam_draw){draw_line, draw_circle, NULL, draw_label, stage->canvas});
}
