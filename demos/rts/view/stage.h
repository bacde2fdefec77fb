/* What every part of the picture needs for one frame, and the small things that all of them draw.
 * All drawing is in screen units.
 */
#ifndef RTS_VIEW_STAGE_H
#define RTS_VIEW_STAGE_H

#include "../match.h"
#include "camera.h"
#include "stamps.h"

#define STAGE_TICK (1.0f / MODEL_TICK_RATE)

#define STAGE_INK ((lam_color){14, 17, 30, 255})
#define STAGE_PANEL ((lam_color){24, 29, 46, 255})
#define STAGE_WELL ((lam_color){84, 100, 126, 255})
#define STAGE_BRASS ((lam_color){226, 188, 104, 255})
#define STAGE_WHITE ((lam_color){244, 240, 228, 255})
#define STAGE_MUTED ((lam_color){160, 168, 190, 255})
#define STAGE_GOOD ((lam_color){132, 240, 168, 255})
#define STAGE_BAD ((lam_color){255, 104, 96, 255})

typedef struct view_stage {
    lam_canvas *canvas;
    view_stamps *stamps;
    const rts_match *match;
    const model_rules *rules;
    game_sight seen; /* of the side that the panels are about */
    bool all_seeing; /* otherwise nothing may be shown that `seen` lacks */
    bool human;
    camera_lens lens;
    lam_vec2 screen;
    view_box shown; /* the tiles whose things may reach the screen */
    float share;    /* of the way from the tick before the last to the last */
    float time;     /* in the game, in seconds */
    float seconds;  /* on the wall clock */

} view_stage;

static inline lam_vec2 stage_offset(lam_vec2 point, float x, float y) {
    return lam_vec2_make(point.x + x, point.y + y);
}

static inline lam_vec2 stage_point(const view_stage *stage, lam_vec2 place) {
    return lens_to_screen(stage->lens, place);
}

lam_color stage_side_color(uint32_t side);

/* "You", or the side's brain. */
lam_word stage_side_name(const view_stage *stage, uint32_t side);

/* A name from the files as a person would write it: "Sharp blades" for sharp_blades. */
lam_word stage_title(const char *name);

/* As 12:05. */
lam_word stage_clock(float seconds);

void stage_fill(const view_stage *stage, view_box box, float corner, lam_color color);
void stage_frame(const view_stage *stage, view_box box, float corner, lam_color color, float width);
void stage_panel(const view_stage *stage, view_box box);
void stage_bar(const view_stage *stage, view_box box, float share, lam_color color);
void stage_health(const view_stage *stage, view_box box, float share);

/* A side's mark: round or square, as its soldiers' stands are. */
void stage_badge(const view_stage *stage, lam_vec2 center, float radius, uint32_t side);

void stage_icon(const view_stage *stage, uint32_t side, uint32_t kind, lam_vec2 center, float size,
                bool dimmed);
void stage_resource_icon(const view_stage *stage, model_resource resource, lam_vec2 center,
                         float size);

/* Breaks a text into lines, and returns their height. With no alpha in its colour, only measures.
 */
float stage_paragraph(const view_stage *stage, lam_vec2 corner, float width, lam_text_style style,
                      const char *text);

#define STAGE_TEXT(stage, place, style, ...)                                                       \
    lam_canvas_text((stage)->canvas, place, &(style), __VA_ARGS__)

#endif
