#include "overlay.h"

#include "lettering.h"

static const float LABEL_SIZE = 5.5f * STAGE_PIXEL;
static const lam_vec2 KEY_CORNER = {8, 32};

static void draw_line(void *canvas, lam_vec2 from, lam_vec2 to, lam_color color) {
    /* A faint one must still show over scenery. */
    color.alpha = (uint8_t)sqrtf(255 * (float)color.alpha);
    lam_canvas_line(canvas, from, to, &(lam_pen){color, STAGE_PIXEL});
}

static void draw_circle(void *canvas, lam_vec2 center, float radius, lam_color color) {
    lam_canvas_circle(canvas, center, radius, &(lam_pen){color, STAGE_PIXEL});
}

static void draw_rectangle(void *canvas, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(canvas, least, most, 0, color);
}

static void draw_label(void *data, lam_vec2 place, const char *text, lam_color color) {
    const lam_labels *labels = data;
    if (place.x > labels->least.x && place.x < labels->most.x + 1 &&
        place.y > labels->least.y - 1 && place.y < labels->most.y + 1) {
        lam_labels_put(data, place, text, color);
    }
}

void overlay_dim(const view_stage *stage) {
    draw_rectangle(stage->canvas, stage_offset(stage->screen.least, -1, -1),
                   stage_offset(stage->screen.most, 1, 1), lam_color_fade(STAGE_INK, 0.55f));
}

void overlay_draw(const view_stage *stage) {
    const assembly *minds = stage->match->minds;
    assembly_draw(minds, &(lam_draw){draw_line, draw_circle, draw_rectangle, NULL, stage->canvas});
    /* Last, so that no line strikes through a word. */
    lam_labels labels = {stage->canvas, stage->screen.least, stage->screen.most, LABEL_SIZE};
    assembly_draw(minds, &(lam_draw){.text = draw_label, .user = &labels});
}

void overlay_draw_key(const view_stage *stage) {
    const struct {
        const char *meaning;
        lam_color color;
    } entries[] = {
        {"plan, goal", {120, 255, 170, 255}},
        {"jump from here", {110, 190, 255, 255}},
        {"drop, trigger, percept", {255, 190, 90, 255}},
        {"Pip's trail", {255, 240, 150, 255}},
        {"foes' trails", {255, 110, 110, 255}},
    };
    for (uint32_t i = 0; i < LAM_COUNT(entries); i++) {
        const lam_vec2 place = stage_offset(KEY_CORNER, 0, (float)i * LETTERING_LINE);
        draw_rectangle(stage->canvas, stage_offset(place, 0, 3), stage_offset(place, 10, 5),
                       entries[i].color);
        lettering_draw(stage, stage_offset(place, 14, 0), (lettering_style){STAGE_WHITE}, "%s",
                       entries[i].meaning);
    }
}
