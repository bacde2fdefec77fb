/* The minds draw through plain callbacks. These repeat each mark across the seams. */
#include "overlay.h"

static void fill_cell(void *canvas, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(canvas, least, most, 0, color);
}

static void draw_line(void *data, lam_vec2 from, lam_vec2 to, lam_color color) {
    const lam_labels *sheet = data;
    const lam_vec2 half = lam_vec2_scale(lam_vec2_subtract(to, from), 0.5f);
    lam_vec2 middles[STAGE_MAX_IMAGES];
    const uint32_t count = stage_images(lam_vec2_add(from, half), lam_vec2_length(half), middles);
    for (uint32_t i = 0; i < count; i++) {
        lam_canvas_line(sheet->canvas, lam_vec2_subtract(middles[i], half),
                        lam_vec2_add(middles[i], half), &(lam_pen){color, 1.8f});
    }
}

static void draw_circle(void *data, lam_vec2 center, float radius, lam_color color) {
    const lam_labels *sheet = data;
    lam_vec2 centers[STAGE_MAX_IMAGES];
    const uint32_t count = stage_images(center, radius, centers);
    for (uint32_t i = 0; i < count; i++) {
        lam_canvas_circle(sheet->canvas, centers[i], radius, &(lam_pen){color, 1.8f});
    }
}

void overlay_draw_map(const view_stage *stage, const assembly *minds, const game_thing *planet) {
    /* The nebula is dimmed, or it would pass for danger. */
    fill_cell(stage->canvas, lam_vec2_make(0, 0), model_plane().wrap,
              lam_color_fade(STAGE_NIGHT, 0.6f));
    assembly_draw(minds, &(lam_draw){.rectangle = fill_cell, .user = stage->canvas});
    if (planet) {
        /* In a colour that the key does not use. */
        const lam_pen rim = {STAGE_DIM, 1.5f};
        lam_canvas_circle(stage->canvas, planet->position, planet->radius, &rim);
    }
}

void overlay_draw_marks(const view_stage *stage, const assembly *minds) {
    lam_labels sheet = {stage->canvas, .most = model_plane().wrap, .size = 14};
    assembly_draw(minds, &(lam_draw){draw_line, draw_circle, NULL, lam_labels_put, &sheet});
}

void overlay_draw_key(const view_stage *stage, lam_vec2 corner) {
    const struct {
        const char *meaning;
        lam_color color;
    } entries[] = {
        {"danger map", lam_color_fade(STAGE_RED, 0.5f)},
        {"threat, time to impact", STAGE_RED},
        {"doomed by a shot", STAGE_GOLD},
        {"next target", STAGE_CYAN},
        {"open space", STAGE_GREEN},
    };
    for (uint32_t i = 0; i < LAM_COUNT(entries); i++) {
        const lam_vec2 mark = {corner.x + 6, corner.y - 22 * (float)(LAM_COUNT(entries) - 1 - i)};
        if (i == 0) {
            const lam_vec2 half = {7, 7};
            fill_cell(stage->canvas, lam_vec2_subtract(mark, half), lam_vec2_add(mark, half),
                      entries[i].color);
        } else {
            lam_canvas_circle(stage->canvas, mark, 5.5f, &(lam_pen){entries[i].color, 1.5f});
        }
        lam_canvas_text(stage->canvas, lam_vec2_make(mark.x + 16, mark.y),
                        &(lam_text_style){shell_mix(STAGE_DIM, STAGE_WHITE, 0.5f), 12}, "%s",
                        entries[i].meaning);
    }
}
