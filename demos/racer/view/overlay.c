#include "overlay.h"

/* The minds draw the whole circuit in metres. Labels are set in screen units, to stay upright. */
typedef struct sheet {
    const view_stage *stage;
    lam_labels labels;
} sheet;

static void draw_line(void *data, lam_vec2 from, lam_vec2 to, lam_color color) {
    const view_stage *stage = ((const sheet *)data)->stage;
    if (stage_shows(stage, from, fabsf(to.x - from.x) + fabsf(to.y - from.y))) {
        lam_canvas_line(stage->canvas, from, to, &(lam_pen){color, 1.8f / stage->scale});
    }
}

static void draw_circle(void *data, lam_vec2 center, float radius, lam_color color) {
    const view_stage *stage = ((const sheet *)data)->stage;
    lam_canvas_circle(stage->canvas, center, radius, &(lam_pen){color, 1.8f / stage->scale});
}

static void fill_rectangle(void *data, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(((const sheet *)data)->stage->canvas, least, most, 0, color);
}

static void draw_label(void *data, lam_vec2 position, const char *text, lam_color color) {
    sheet *self = data;
    const view_stage *stage = self->stage;
    if (stage_shows(stage, position, 0)) {
        lam_vec2 place = lam_canvas_to_screen(stage->canvas, position);
        place.x += 2.6f * stage->scale;
        lam_canvas_use_screen(stage->canvas);
        lam_labels_put(&self->labels, place, text, color);
        lam_canvas_set_camera(stage->canvas, &stage->camera);
    }
}

void overlay_draw(const view_stage *stage) {
    sheet self = {stage, {stage->canvas, .most = stage->screen, .size = 11}};
    /* The world is dimmed, so that thin lines can be seen on it. */
    lam_canvas_use_screen(stage->canvas);
    lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(0, 0), stage->screen, 0,
                              lam_color_fade(STAGE_BLACK, 0.3f));
    lam_canvas_set_camera(stage->canvas, &stage->camera);
    assembly_draw(stage->minds, stage->followed,
                  &(lam_draw){draw_line, draw_circle, fill_rectangle, NULL, &self});

    assembly_draw(stage->minds, stage->followed, &(lam_draw){.text = draw_label, .user = &self});
}
