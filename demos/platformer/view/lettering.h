/* Text on the page, in the art's own font. A line with a letter that the font lacks is set in the
 * canvas's instead. */
#ifndef PLATFORMER_VIEW_LETTERING_H
#define PLATFORMER_VIEW_LETTERING_H

#include "stage.h"

enum {
    LETTERING_LINE = 11, /* pixels from one line to the next, at a scale of 1 */
    LETTERING_MAX_LINE = 128,
};

typedef struct lettering_style {
    lam_color color;
    lam_align align;
    float scale; /* 1 */
    bool bare;   /* without the dark border */
} lettering_style;

float lettering_width(const view_stage *stage, const char *text, float scale);

/* `place` is at the top of the capitals. Returns the width. */
float lettering_draw(const view_stage *stage, lam_vec2 place, lettering_style style,
                     const char *format, ...) LAM_PRINTF(4, 5);

/* Copies as many words as fit a width, and returns the rest of the text. */
const char *lettering_break(const view_stage *stage, const char *text, float width,
                            char line[LETTERING_MAX_LINE]);

#endif
