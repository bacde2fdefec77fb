#include "paint.h"

#include <stdio.h>
#include <string.h>

#define ELLIPSIS "…"

enum {
    LONGEST_TEXT = 200 /* bytes; more than any screen has room for */
};

static uint8_t mix_part(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lam_lerp(from, to, lam_clamp(share, 0, 1));
}

lam_color shell_mix(lam_color from, lam_color to, float share) {
    return (lam_color){mix_part(from.red, to.red, share), mix_part(from.green, to.green, share),
                       mix_part(from.blue, to.blue, share), mix_part(from.alpha, to.alpha, share)};
}

static bool continues_a_letter(char byte) {
    return ((uint8_t)byte & 0xc0) == 0x80;
}

float shell_draw_fitted(lam_canvas *canvas, lam_vec2 position, const lam_text_style *style,
                        float room, const char *text) {
    char shown[LONGEST_TEXT + sizeof ELLIPSIS];
    snprintf(shown, LONGEST_TEXT + 1, "%s", text);
    size_t length = strlen(shown);
    float width = lam_canvas_text_width(canvas, style, shown);
    while (length > 0 && width > room) {
        /* A text that is far too long is halved, as each try measures all of it. */
        length = width > 3 * room ? length / 2 : length - 1;
        while (length > 0 && continues_a_letter(text[length])) {
            length--;
        }
        memcpy(shown + length, ELLIPSIS, sizeof ELLIPSIS);
        width = lam_canvas_text_width(canvas, style, shown);
    }
    return width > room ? 0 : lam_canvas_text(canvas, position, style, "%s", shown);
}
