/* Keeps each toy's picture once it has been made. */
#ifndef RTS_VIEW_STAMPS_H
#define RTS_VIEW_STAMPS_H

#include "toys.h"

#include <lamina/addons/sdl.h>

enum {
    STAMP_SLOTS = 1 << 14
};

typedef struct stamp {
    uint64_t key; /* 0 in a free slot */
    lam_image *image;
    lam_image_part box; /* in pixels from the toy's origin */
} stamp;

/* Start from zeros. */
typedef struct view_stamps {
    stamp slots[STAMP_SLOTS];
    uint32_t count;
    size_t pixels;
    size_t limit; /* if not 0: with more pixels than this, a plainer pose stands in for a new one */
} view_stamps;

/* For a frame that must be quick: limits how much more is made until the next call. */
void stamps_hurry(view_stamps *stamps);

void stamps_release(view_stamps *stamps);

/* Draws a toy with its origin at `place`, in screen units, which must be the canvas's present ones.
 * `scale` is pixels in a tile. `style` gives all but the image. */
void stamps_draw(view_stamps *stamps, lam_canvas *canvas, const model_rules *rules, toy_pose pose,
                 lam_vec2 place, int32_t scale, lam_sprite style);

/* The same, fitted into a square that is `side` across. */
void stamps_draw_icon(view_stamps *stamps, lam_canvas *canvas, const model_rules *rules,
                      toy_pose pose, lam_vec2 center, float side, lam_sprite style);

#endif
