/* A canvas's life, and its lam_draw. */
#include "canvas.h"

#include <string.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
    LABEL_SIZE = 11, /* screen units */
    MONO_SIZE = 12,
    MONO_LINE = 16,
};

static size_t pixel_count(const lam_canvas *canvas) {
    return canvas_row(canvas, canvas->height);
}

lam_canvas *lam_canvas_create(const lam_canvas_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "a canvas needs a definition; a zeroed one will do");
        return NULL;
    }
    lam_canvas *canvas = lam_allocate(&def->allocator, 1, sizeof *canvas);
    if (!canvas) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a canvas");
        return NULL;
    }
    canvas->allocator = def->allocator;
    if (lam_canvas_resize(canvas, def->width ? def->width : DEFAULT_WIDTH,
                          def->height ? def->height : DEFAULT_HEIGHT, error) != LAM_OK ||
        lam_fonts_open(&canvas->fonts, def->font_folder, error) != LAM_OK) {
        lam_canvas_destroy(canvas);
        return NULL;
    }
    return canvas;
}

static void release_pixels(lam_canvas *canvas) {
    lam_canvas_leave_renderer(canvas);
    lam_release(&canvas->allocator, canvas->pixels, pixel_count(canvas), sizeof(uint32_t));
    lam_release(&canvas->allocator, canvas->scratch, pixel_count(canvas), sizeof(float));
    lam_release(&canvas->allocator, canvas->kept, pixel_count(canvas), sizeof(uint32_t));
    canvas->kept = NULL;
}

void lam_canvas_destroy(lam_canvas *canvas) {
    if (canvas) {
        const lam_allocator allocator = canvas->allocator;
        lam_fonts_close(&canvas->fonts);
        release_pixels(canvas);
        lam_release(&allocator, canvas, 1, sizeof *canvas);
    }
}

lam_status lam_canvas_resize(lam_canvas *canvas, uint32_t width, uint32_t height,
                             lam_error *error) {
    if (width < 1 || height < 1 || width > LAM_CANVAS_MAX_SIDE || height > LAM_CANVAS_MAX_SIDE) {
        return lam_error_set(error, LAM_INVALID,
                             "a canvas cannot be %u by %u pixels: each side is from 1 to %d", width,
                             height, LAM_CANVAS_MAX_SIDE);
    }
    if ((int32_t)width == canvas->width && (int32_t)height == canvas->height) {
        return LAM_OK;
    }
    const size_t count = (size_t)width * height;
    uint32_t *pixels = lam_allocate(&canvas->allocator, count, sizeof *pixels);
    float *scratch = pixels ? lam_allocate(&canvas->allocator, count, sizeof *scratch) : NULL;
    if (!scratch) {
        lam_release(&canvas->allocator, pixels, count, sizeof *pixels);
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a canvas of %u by %u pixels",
                             width, height);
    }
    release_pixels(canvas);
    canvas->pixels = pixels;
    canvas->scratch = scratch;
    canvas->width = (int32_t)width;
    canvas->height = (int32_t)height;
    canvas->opaque = false;
    lam_canvas_use_screen(canvas);
    return LAM_OK;
}

void lam_canvas_clear(lam_canvas *canvas, lam_color color) {
    const uint32_t pixel = ink_apply(ink_of(color, false), 0, 1);
    uint32_t *pixels = canvas->pixels;
    for (size_t i = 0, count = pixel_count(canvas); i < count; i++) {
        pixels[i] = pixel;
    }
    canvas->opaque = color.alpha == UINT8_MAX;
}

bool lam_canvas_keep(lam_canvas *canvas) {
    if (!canvas->kept) {
        canvas->kept = lam_allocate(&canvas->allocator, pixel_count(canvas), sizeof(uint32_t));
    }
    if (canvas->kept) {
        memcpy(canvas->kept, canvas->pixels, pixel_count(canvas) * sizeof(uint32_t));
        canvas->kept_opaque = canvas->opaque;
    }
    return canvas->kept != NULL;
}

bool lam_canvas_recall(lam_canvas *canvas) {
    if (canvas->kept) {
        memcpy(canvas->pixels, canvas->kept, pixel_count(canvas) * sizeof(uint32_t));
        canvas->opaque = canvas->kept_opaque;
    }
    return canvas->kept != NULL;
}

void lam_canvas_paste(lam_canvas *canvas, const lam_canvas *other, lam_vec2 corner) {
    const lam_vec2 at = lam_vec2_scale(corner, canvas->screen_scale);
    const int32_t x = pixel_within(floorf(at.x + 0.5f), -other->width, canvas->width);
    const int32_t y = pixel_within(floorf(at.y + 0.5f), -other->height, canvas->height);
    const pixel_box box = {x > 0 ? x : 0, y > 0 ? y : 0,
                           x + other->width < canvas->width ? x + other->width : canvas->width,
                           y + other->height < canvas->height ? y + other->height : canvas->height};
    for (int32_t row = box.top; canvas != other && box.left < box.right && row < box.bottom;
         row++) {
        memcpy(canvas->pixels + (ptrdiff_t)row * canvas->width + box.left,
               other->pixels + (ptrdiff_t)(row - y) * other->width + (box.left - x),
               (size_t)(box.right - box.left) * sizeof(uint32_t));
    }
    canvas->opaque = canvas->opaque && other->opaque;
}

static void draw_line(void *canvas, lam_vec2 from, lam_vec2 to, lam_color color) {
    lam_canvas_line(canvas, from, to, &(lam_pen){.color = color});
}

static void draw_circle(void *canvas, lam_vec2 center, float radius, lam_color color) {
    lam_canvas_circle(canvas, center, radius, &(lam_pen){.color = color});
}

static void draw_rectangle(void *canvas, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_canvas_fill_rectangle(canvas, least, most, 0, color);
}

static void draw_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    lam_canvas *canvas = user;
    const lam_text_style label = {color, LABEL_SIZE * canvas->screen_scale / canvas->scale};
    lam_canvas_text(canvas, position, &label, "%s", text);
}

lam_draw lam_canvas_draw(lam_canvas *canvas) {
    return (lam_draw){draw_line, draw_circle, draw_rectangle, draw_text, canvas};
}

static lam_text_style mono_style(const lam_canvas *canvas, lam_color color) {
    return (lam_text_style){color, MONO_SIZE * canvas->screen_scale / canvas->scale,
                            LAM_TYPEFACE_MONO};
}

static void draw_mono_text(void *canvas, lam_vec2 position, const char *text, lam_color color) {
    const lam_text_style style = mono_style(canvas, color);
    lam_canvas_text(canvas, position, &style, "%s", text);
}

lam_draw lam_canvas_draw_mono(lam_canvas *canvas) {
    return (lam_draw){draw_line, draw_circle, draw_rectangle, draw_mono_text, canvas};
}

lam_vec2 lam_canvas_letter(lam_canvas *canvas) {
    static const char sample[] = "0123456789";
    const lam_text_style style = mono_style(canvas, (lam_color){0});
    const float width = lam_canvas_text_width(canvas, &style, sample) / (sizeof sample - 1);
    return lam_vec2_make(width * canvas->scale / canvas->screen_scale, MONO_LINE);
}
