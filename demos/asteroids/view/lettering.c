#include "lettering.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    GRID_WIDTH = 4,
    GRID_HEIGHT = 6,
    ADVANCE = 6,
    LONGEST_STROKE = 16,
};

#define SLANT 0.14f

/* Each point is two digits, x then y, on the grid. A space lifts the pen. */
static const char *const letters[] = {
    "0602204246 0444",           /* A */
    "00304142334445360600 0333", /* B */
    "401001051646",              /* C */
    "00204245360600",            /* D */
    "4010010646 0333",           /* E */
    "40100106 0333",             /* F */
    "4010010516464323",          /* G */
    "0006 4046 0343",            /* H */
    "1030 2026 1636",            /* I */
    "4045361605",                /* J */
    "0006 401346 0313",          /* K */
    "000646",                    /* L */
    "0600234046",                /* M */
    "06004640",                  /* N */
    "103041453616050110",        /* O */
    "06003041423303",            /* P */
    "103041453616050110 2446",   /* Q */
    "06003041423303 2346",       /* R */
    "40100102133344453606",      /* S */
    "0040 2026",                 /* T */
    "000516364540",              /* U */
    "002640",                    /* V */
    "0006234640",                /* W */
    "0046 4006",                 /* X */
    "002340 2326",               /* Y */
    "00400646",                  /* Z */
};

static const char *const digits[] = {
    "103041453616050110",      "112026 1636",   "003041423313040646",
    "003041423313 3344453606", "00031444 4046", "4000033344453606",
    "30100105163645443303",    "00404116",      "13020110304142331304051636454433",
    "16364541301001021343",
};

static const char *strokes_of(char character) {
    if (character >= 'A' && character <= 'Z') {
        return letters[character - 'A'];
    }
    return character >= '0' && character <= '9' ? digits[character - '0'] : "";
}

static void draw_letter(const view_stage *stage, stage_place place, const char *strokes,
                        const lam_pen *pen) {
    while (*strokes) {
        lam_vec2 points[LONGEST_STROKE];
        uint32_t count = 0;
        for (; *strokes && *strokes != ' ' && count < LONGEST_STROKE; strokes += 2) {
            const float y = (float)(strokes[1] - '0') - GRID_HEIGHT / 2.0f;
            points[count++] = lam_vec2_make((float)(strokes[0] - '0') - SLANT * y, y);
        }
        stage_stroke(stage, place, points, count, pen);
        strokes += *strokes == ' ';
    }
}

void lettering_draw(const view_stage *stage, lam_vec2 position, const lettering_style *style,
                    const char *format, ...) {
    char text[48];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    const size_t length = strlen(text);
    const float unit = style->height / GRID_HEIGHT;
    const float width = unit * ((float)length * ADVANCE - (ADVANCE - GRID_WIDTH));
    if (style->align != LAM_ALIGN_LEFT) {
        position.x -= style->align == LAM_ALIGN_CENTER ? width / 2 : width;
    }
    for (size_t i = 0; i < length; i++) {
        const lam_color color = shell_mix(style->first, style->last, (float)i / (float)length);
        const lam_color core = shell_mix(color, (lam_color){255, 255, 255, color.alpha}, 0.7f);
        const stage_place place = {{position.x + unit * ADVANCE * (float)i, position.y}, 0, unit};
        draw_letter(stage, place, strokes_of(text[i]), &(lam_pen){color, unit * 0.5f, unit * 1.8f});
        draw_letter(stage, place, strokes_of(text[i]), &(lam_pen){core, unit * 0.22f});
    }
}
