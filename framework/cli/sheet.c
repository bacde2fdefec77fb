#include "sheet.h"
#include "cli.h"

lam_canvas *cli_sheet_begin(lam_vec2 pixels, const char *title) {
    lam_error error;
    lam_canvas *canvas =
        lam_canvas_create(&(lam_canvas_def){(uint32_t)pixels.x, (uint32_t)pixels.y}, &error);
    if (!canvas) {
        cli_say("%s", error.message);
        return NULL;
    }
    lam_canvas_clear(canvas, PAPER);
    lam_canvas_set_camera(canvas, &(lam_camera){lam_vec2_scale(pixels, 0.5f), pixels});
    lam_canvas_text(canvas, lam_vec2_make(MARGIN, 20),
                    &(lam_text_style){INK, 15, LAM_TYPEFACE_BOLD}, "%s", title);
    return canvas;
}

void cli_sheet_caption(lam_canvas *canvas, const char *caption) {
    lam_canvas_text(canvas, lam_vec2_make(MARGIN, 41), &(lam_text_style){FAINT, 12}, "%s", caption);
}

bool cli_sheet_finish(lam_canvas *canvas, const char *path) {
    lam_error error;
    const bool is_saved = lam_canvas_save_png(canvas, path, &error) == LAM_OK;
    if (!is_saved) {
        cli_say("%s", error.message);
    }
    lam_canvas_destroy(canvas);
    return is_saved;
}
