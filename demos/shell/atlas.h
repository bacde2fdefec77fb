/* A sprite sheet together with its picture. */
#ifndef DEMOS_SHELL_ATLAS_H
#define DEMOS_SHELL_ATLAS_H

#include <lamina/addons/sdl.h>
#include <lamina/base/draft.h>
#include <lamina/layers/animation/sheet.h>

typedef struct shell_atlas {
    const lam_sheet *sheet; /* in the draft's memory */
    lam_image *image;       /* destroy it */
} shell_atlas;

/* Reads a sheet in Aseprite's format and the PNG file that it names, through the draft's loader,
 * which must be set. LAM_NOT_FOUND means that the sheet itself is missing. A failure names the file
 * at fault, and leaves the atlas zeroed. */
lam_status shell_atlas_load(shell_atlas *atlas, lam_draft *draft, const char *path,
                            lam_error *error);

/* The frame that a tag shows after going round for so long. */
uint32_t shell_atlas_frame_at(const shell_atlas *atlas, const lam_sheet_tag *tag, float seconds);

/* Draws a frame, with its whole canvas over the box, however it was trimmed. `style` gives all but
 * the image and the part. A frame that the sheet lacks is left out. */
void shell_atlas_draw(const shell_atlas *atlas, lam_canvas *canvas, uint32_t frame, lam_vec2 least,
                      lam_vec2 most, lam_sprite style);

#endif
