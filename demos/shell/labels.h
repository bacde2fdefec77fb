/* For an overlay: sets each label on a plate that stays in view and clear of the others. */
#ifndef DEMOS_SHELL_LABELS_H
#define DEMOS_SHELL_LABELS_H

#include <lamina/addons/sdl.h>

enum {
    SHELL_MAX_LABELS = 32, /* that later ones keep clear of */
};

typedef struct shell_label {
    lam_vec2 start; /* the middle of its plate's left edge */
    float width;
} shell_label;

/* Set the first four, in the current camera's units, anew for each frame. */
typedef struct shell_labels {
    lam_canvas *canvas;
    lam_vec2 least, most; /* of what is in view */
    float size;           /* of the font */
    shell_label placed[SHELL_MAX_LABELS];
    uint32_t count;
} shell_labels;

/* Fits a lam_draw's `text`, with the shell_labels as its `user`. */
void shell_labels_draw(void *data, lam_vec2 position, const char *text, lam_color color);

#endif
