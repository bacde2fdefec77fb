#include "lettering.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    SMALL_BORDER = 5, /* of the border's copies, for small text, which they all would clog */
};

static const float CAPITAL = 7;     /* pixels high */
static const float CANVAS_FONT = 9; /* the size at which the canvas's font matches */

static bool is_in_font(const char *text) {
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return !*text;
}

static art_frame glyph_of(const view_stage *stage, char letter) {
    return art_step(stage->clips[ART_LETTERS], (uint32_t)(letter - ' '));
}

float lettering_width(const view_stage *stage, const char *text, float scale) {
    if (!is_in_font(text)) {
        const lam_text_style style = {.size = CANVAS_FONT * scale, .face = LAM_TYPEFACE_BOLD};
        return lam_canvas_text_width(stage->canvas, &style, text);
    }
    float width = *text ? -1 : 0;
    for (; *text; text++) {
        width += art_size(glyph_of(stage, *text)).x + 1;
    }
    return width * scale;
}

static void draw_glyphs(const view_stage *stage, lam_vec2 place, float scale, lam_color color,
                        const char *text) {
    for (; *text; text++) {
        const art_frame glyph = glyph_of(stage, *text);
        const lam_vec2 most = lam_vec2_advance(place, art_size(glyph), scale);
        shell_atlas_draw(glyph.atlas, stage->canvas, glyph.index, place, most,
                         (lam_sprite){.tint = color});
        place.x = most.x + scale;
    }
}

float lettering_draw(const view_stage *stage, lam_vec2 place, lettering_style style,
                     const char *format, ...) {
    char text[LETTERING_MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const float scale = lam_or_default(style.scale, 1);
    const float width = lettering_width(stage, text, scale);
    place.x -= style.align == LAM_ALIGN_LEFT    ? 0
               : style.align == LAM_ALIGN_RIGHT ? width
                                                : floorf(width / 2);
    if (!is_in_font(text)) {
        lam_canvas_text(stage->canvas, stage_offset(place, 0, CAPITAL * scale / 2),
                        &(lam_text_style){style.color, CANVAS_FONT * scale, LAM_TYPEFACE_BOLD},
                        "%s", text);
        return width;
    }
    const lam_vec2 border[] = {{1, 1}, {0, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 2}, {1, 2}, {-1, 1}};
    const uint32_t count = style.bare ? 0 : scale > 1 ? LAM_COUNT(border) : SMALL_BORDER;
    for (uint32_t i = 0; i < count; i++) {
        draw_glyphs(stage, lam_vec2_add(place, border[i]), scale, STAGE_INK, text);
    }
    draw_glyphs(stage, place, scale, style.color, text);
    return width;
}

const char *lettering_break(const view_stage *stage, const char *text, float width,
                            char line[LETTERING_MAX_LINE]) {
    size_t length = 0;
    size_t last_space = 0;
    for (; text[length] && text[length] != '\n'; length++) {
        const bool within_letter = ((unsigned char)text[length] & 0xc0) == 0x80;
        line[length] = '\0';
        last_space = text[length] == ' ' ? length : last_space;
        const bool is_full = length + 4 >= LETTERING_MAX_LINE || /* a letter is up to four bytes */
                             lettering_width(stage, line, 1) > width;
        if (length + 1 == LETTERING_MAX_LINE || (is_full && length > 0 && !within_letter)) {
            length = last_space > 0 ? last_space : length;
            break;
        }
        line[length] = text[length];
    }
    line[length] = '\0';
    return text + length + (text[length] == ' ' || text[length] == '\n');
}
