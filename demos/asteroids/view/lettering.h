/* Capitals and digits drawn as glowing strokes, for the title, the banners and the score. */
#ifndef ASTEROIDS_VIEW_LETTERING_H
#define ASTEROIDS_VIEW_LETTERING_H

#include "stage.h"

typedef struct lettering_style {
    float height;
    lam_color first, last; /* the colour runs from the one to the other */
    lam_align align;
} lettering_style;

/* `position` is halfway up the letters. Any other character leaves a gap. */
void lettering_draw(const view_stage *stage, lam_vec2 position, const lettering_style *style,
                    const char *format, ...) LAM_PRINTF(4, 5);

#endif
