/* Lays out and paints a line of text. */
#include "canvas.h"

#include <stdio.h>

enum {
    DEFAULT_SIZE = 14,     /* screen units */
    LARGEST_PIXELS = 1024, /* of a font */
    REPLACEMENT = 0xfffd,  /* shown for bytes that are not UTF-8 */
};

static uint32_t next_code(const char **text) {
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) {
        return lead < ' ' ? ' ' : lead;
    }
    if (lead < 0xc2 || lead > 0xf4) {
        return REPLACEMENT;
    }
    const int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x3fU >> following);
    for (int i = 0; i < following; i++) {
        if (((uint8_t) * *text & 0xc0) != 0x80) {
            return REPLACEMENT;
        }
        code = code << 6 | ((uint8_t) * (*text)++ & 0x3fU);
    }
    return code >= 0x80 && code <= 0x10ffff ? code : REPLACEMENT;
}

static void paint_glyph(lam_canvas *canvas, const SDL_Surface *image, lam_vec2 corner, ink paint) {
    const int32_t left = pixel_within(floorf(corner.x + 0.5f), -image->w, canvas->width);
    const int32_t top = pixel_within(floorf(corner.y + 0.5f), -image->h, canvas->height);
    const int32_t right = SDL_min(left + image->w, canvas->clip.right);
    const int32_t bottom = SDL_min(top + image->h, canvas->clip.bottom);
    for (int32_t y = SDL_max(top, canvas->clip.top); y < bottom; y++) {
        const uint32_t *source =
            (const uint32_t *)image->pixels + (ptrdiff_t)(y - top) * (image->pitch / 4);
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        for (int32_t x = SDL_max(left, canvas->clip.left); x < right; x++) {
            pixels[x] = ink_apply(paint, pixels[x], (float)(source[x - left] >> 24) / 255);
        }
    }
}

/* Returns the width in pixels, and paints from `start` unless that is NULL. */
static float lay_out(lam_canvas *canvas, const lam_text_style *style, const char *text,
                     const lam_vec2 *start) {
    const float size =
        style->size != 0 ? style->size * canvas->scale : DEFAULT_SIZE * canvas->screen_scale;
    const float spacing = style->spacing * canvas->scale;
    if (!(size >= 1) || !isfinite(size) || !isfinite(spacing)) {
        return 0;
    }
    sized_font *font =
        lam_fonts_find(&canvas->fonts, style->face, pixel_within(size + 0.5f, 1, LARGEST_PIXELS));
    float width = 0;
    uint32_t previous = 0;
    while (font && *text) {
        const uint32_t code = next_code(&text);
        if (previous) {
            width += spacing + (float)TTF_GetFontKerningSizeGlyphs32(font->font, previous, code);
        }
        const glyph *letter = lam_fonts_glyph(font, code);
        if (start && letter->image) {
            const lam_vec2 offset = {width + (float)letter->left, (float)-font->middle};
            paint_glyph(canvas, letter->image, lam_vec2_add(*start, offset),
                        ink_of(style->color, false));
        }
        width += (float)letter->advance;
        previous = code;
    }
    return width;
}

float lam_canvas_text(lam_canvas *canvas, lam_vec2 position, const lam_text_style *style,
                      const char *format, ...) {
    char text[LAM_CANVAS_MAX_TEXT + 1] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    lam_vec2 start = canvas_project(canvas, position);
    if (style->align != LAM_ALIGN_LEFT) {
        start.x -=
            lay_out(canvas, style, text, NULL) / (style->align == LAM_ALIGN_RIGHT ? 1 : 2.0f);
    }
    return lay_out(canvas, style, text, lam_vec2_is_finite(start) ? &start : NULL) / canvas->scale;
}

float lam_canvas_text_width(lam_canvas *canvas, const lam_text_style *style, const char *text) {
    return text ? lay_out(canvas, style, text, NULL) / canvas->scale : 0;
}
