#include "speech.h"

#include "lettering.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_LINES = 8,
    MOST_BUBBLES = 8,
};

/* In pixels. */
static const float BARK_WIDTH = 110, SIGN_WIDTH = 340, SIGN_TOP = 28;
static const float PADDING = 5;
static const float HEADROOM = 16; /* from the top of a speaker's box to the bubble */
static const float TOP = 28;      /* below the score */

static const float READING_RATE = 20; /* letters a second */

typedef struct paragraph {
    char lines[MOST_LINES][LETTERING_MAX_LINE];
    uint32_t count;
    lam_vec2 size; /* with its padding */
} paragraph;

typedef struct bubbles {
    game_box boxes[MOST_BUBBLES];
    uint32_t count;
} bubbles;

static game_box moved(game_box box, float right, float down) {
    return (game_box){stage_offset(box.least, right, down), stage_offset(box.most, right, down)};
}

static bool is_clear(const bubbles *shown, game_box box) {
    for (const game_box *other = shown->boxes; other < shown->boxes + shown->count; other++) {
        if (box.least.x < other->most.x && other->least.x < box.most.x &&
            box.least.y < other->most.y + PADDING && other->least.y < box.most.y + PADDING) {
            return false;
        }
    }
    return true;
}

/* Over a point, but on the page, and above any bubble that is in the way. */
static game_box find_room(const bubbles *shown, lam_vec2 point, lam_vec2 size) {
    const float left = lam_clamp(point.x - floorf(size.x / 2), 2, STAGE_WIDTH - size.x - 2);
    const float top = lam_clamp(point.y - size.y, TOP, STAGE_HEIGHT - size.y - PADDING);
    game_box box = moved((game_box){.most = size}, left, top);
    while (!is_clear(shown, box)) {
        box = moved(box, 0, -1);
    }
    return box;
}

static paragraph break_lines(const view_stage *stage, const char *text, float width) {
    paragraph words = {0};
    for (; *text && words.count < MOST_LINES; words.count++) {
        text = lettering_break(stage, text, width, words.lines[words.count]);
        words.size.x = lam_max(words.size.x, lettering_width(stage, words.lines[words.count], 1));
    }
    words.size =
        stage_offset(words.size, 2 * PADDING, (float)words.count * LETTERING_LINE + PADDING);
    return words;
}

static void draw_lines(const view_stage *stage, const paragraph *words, lam_vec2 corner) {
    for (uint32_t i = 0; i < words->count; i++) {
        lettering_draw(stage,
                       stage_offset(corner, floorf(words->size.x / 2),
                                    PADDING - 1 + (float)i * LETTERING_LINE),
                       (lettering_style){STAGE_INK, LAM_ALIGN_CENTER, .bare = true}, "%s",
                       words->lines[i]);
    }
}

static void draw_bubble(const view_stage *stage, bubbles *shown, const char *text, lam_vec2 point) {
    const paragraph words = break_lines(stage, text, BARK_WIDTH);
    const game_box box = find_room(shown, point, words.size);
    shown->boxes[shown->count++] = box;
    /* The level shows through, as Pip may have to land there. */
    stage_plate(stage, box, lam_color_fade(STAGE_WHITE, 0.72f), STAGE_INK);
    const float tip = lam_clamp(point.x, box.least.x + PADDING, box.most.x - PADDING);
    stage_hang(stage, art_step(stage->clips[ART_TAIL], 0), lam_vec2_make(tip - 3, box.most.y - 1),
               (lam_sprite){.tint = STAGE_WHITE});
    draw_lines(stage, &words, box.least);
}

void speech_draw_barks(const view_stage *stage, const view_actors *actors) {
    bubbles shown = {0};
    for (const view_actor *actor = actors->all; actor < actors->all + actors->count; actor++) {
        const game_thing *thing = &actor->thing;
        const char *text = thing->on_screen ? assembly_bark(stage->match->minds, thing->id) : "";
        if (*text && shown.count < MOST_BUBBLES) {
            const float half = stage->seen->breeds[thing->breed].mover.half.y;
            const lam_vec2 head =
                stage_to_page(stage, stage_offset(actors_place(actor, stage), 0, -half));
            draw_bubble(stage, &shown, text, stage_offset(head, 0, -HEADROOM));
        }
    }
}

static bool has_ghost(const game_observation *seen) {
    for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
        if (seen->backstage.things[i].kind == GAME_GHOST) {
            return true;
        }
    }
    return false;
}

void speech_watch(speech_sign *sign, const view_stage *stage, bool began) {
    const char *text = assembly_is_stumped(stage->match->minds)
                           ? "The bot sees no way on. Press Tab to take over."
                       : has_ghost(stage->seen) ? "Follow the ghost, or press G to send it away."
                                                : assembly_sign(stage->match->minds, NULL);
    sign->seconds = began ? 0 : lam_max(sign->seconds - STAGE_TICK, 0);
    if (*text) {
        lam_format(sign->text, sizeof sign->text, "%s", text);
        sign->seconds = 1 + (float)strlen(sign->text) / READING_RATE;
    }
}

void speech_draw_sign(const speech_sign *sign, const view_stage *stage) {
    if (sign->seconds <= 0) {
        return;
    }
    const paragraph words = break_lines(stage, sign->text, SIGN_WIDTH);
    const lam_vec2 corner = {floorf((STAGE_WIDTH - words.size.x) / 2), SIGN_TOP};
    stage_plate(stage, (game_box){corner, lam_vec2_add(corner, words.size)}, STAGE_CREAM,
                STAGE_INK);
    draw_lines(stage, &words, corner);
    stage_center(stage, art_step(stage->clips[ART_SIGN], 0), stage_offset(corner, -8, 7),
                 (lam_sprite){0});
}
