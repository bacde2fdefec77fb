/* What a frame is drawn with: the canvas, the moment, the colours and a few ways to draw. */
#ifndef ASTEROIDS_VIEW_STAGE_H
#define ASTEROIDS_VIEW_STAGE_H

#include "../game/observe.h"

#include "shell/paint.h"

#define STAGE_WHITE ((lam_color){240, 248, 255, 255})
#define STAGE_DIM ((lam_color){128, 142, 182, 255})
#define STAGE_CYAN ((lam_color){90, 228, 255, 255})
#define STAGE_VIOLET ((lam_color){214, 112, 255, 255})
#define STAGE_GOLD ((lam_color){255, 208, 92, 255})
#define STAGE_FLAME ((lam_color){255, 136, 48, 255})
#define STAGE_RED ((lam_color){255, 84, 92, 255})
#define STAGE_GREEN ((lam_color){110, 255, 160, 255})
#define STAGE_NIGHT ((lam_color){6, 8, 20, 255})

/* Toward the sun, which lights the rocks and the planet from the upper left. */
#define STAGE_SUN_ANGLE (-2.45f)

enum {
    STAGE_MAX_POINTS = 64, /* in one figure */
    STAGE_MAX_IMAGES = 9,
};

typedef struct view_stage {
    lam_canvas *canvas;
    float lag;     /* seconds by which the picture trails the last tick, for smooth motion */
    float seconds; /* of game time, so that a pause stills everything */
} view_stage;

/* Where a figure, drawn facing +x at a size of about 1, stands. */
typedef struct stage_place {
    lam_vec2 position;
    float angle;
    float size;
} stage_place;

lam_vec2 stage_point(stage_place place, lam_vec2 point);

/* A closed figure: filled, then outlined. A transparent fill or a NULL pen is left out. */
void stage_figure(const view_stage *stage, stage_place place, const lam_vec2 *points,
                  uint32_t count, lam_color fill, const lam_pen *pen);

/* An open one. */
void stage_stroke(const view_stage *stage, stage_place place, const lam_vec2 *points,
                  uint32_t count, const lam_pen *pen);

/* Every place at which something of this reach shows on the wrapping field. Returns how many. */
uint32_t stage_images(lam_vec2 position, float reach, lam_vec2 images[STAGE_MAX_IMAGES]);

lam_color stage_color_of(const game_thing *thing);

/* A glowing line, such as a vector display draws. */
static inline lam_pen stage_neon(lam_color color, float width) {
    return (lam_pen){.color = color, .width = width, .glow = width * 4};
}

#endif
