/* What the tool's pictures share: paper with a heading, saved as a PNG. */
#ifndef LAMINA_CLI_SHEET_H
#define LAMINA_CLI_SHEET_H

#include <lamina/addons/sdl.h>

/* In pixels. */
enum {
    MARGIN = 16,
    HEADING = 56,
};

static const lam_color PAPER = {255, 255, 255, 255};
static const lam_color INK = {33, 40, 54, 255};
static const lam_color FAINT = {84, 96, 116, 255};

/* Its camera is in pixels. NULL, having said why, if it cannot be made. */
lam_canvas *cli_sheet_begin(lam_vec2 pixels, const char *title);

/* Under the title, while the camera is in pixels. */
void cli_sheet_caption(lam_canvas *canvas, const char *caption);

/* Saves and destroys it, and says why if it cannot. */
bool cli_sheet_finish(lam_canvas *canvas, const char *path);

#endif
