/* Small things that any game's view draws with. */
#ifndef DEMOS_SHELL_PAINT_H
#define DEMOS_SHELL_PAINT_H

#include <lamina/addons/sdl.h>

/* The share is held between 0 and 1. */
lam_color shell_mix(lam_color from, lam_color to, float share);

/* Draws a text as it is, or as much of it as fits in `room` with an ellipsis. Returns its width. */
float shell_draw_fitted(lam_canvas *canvas, lam_vec2 position, const lam_text_style *style,
                        float room, const char *text);

#endif
