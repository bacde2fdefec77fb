#include "speech.h"

#include "lettering.h"

enum {
    MOST_LINES = 8,
    MOST_BUBBLES = 8,
};

/* In pixels. */
static const float BARK_WIDTH = 110, SIGN_WIDTH = 190;
static const float PADDING = 5;
static const float HEADROOM = 16;  /* from the top of a speaker's box to the bubble */
static const float SIGN_RISE = 62; /* from a signpost's foot, so that the hero stays in view */
static const float TOP = 28;       /* below the score */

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

static void draw_bubble(const view_stage *stage, bubbles *shown, const char *text, lam_vec2 point,
                        bool is_sign) {
    char lines[MOST_LINES][LETTERING_MAX_LINE];
    uint32_t count = 0;
    float width = 0;
    for (; *text && count < MOST_LINES; count++) {
        text = lettering_break(stage, text, is_sign ? SIGN_WIDTH : BARK_WIDTH, lines[count]);
        width = lam_max(width, lettering_width(stage, lines[count], 1));
    }
    if (count == 0 || shown->count == MOST_BUBBLES) {
        return;
    }
    const game_box box = find_room(
        shown, point, lam_vec2_make(width + 2 * PADDING, (float)count * LETTERING_LINE + PADDING));
    shown->boxes[shown->count++] = box;
    const lam_color paper = is_sign ? STAGE_CREAM : STAGE_WHITE;
    stage_plate(stage, box, paper, STAGE_INK);
    const float tip = lam_clamp(point.x, box.least.x + PADDING, box.most.x - PADDING);
    stage_hang(stage, art_step(stage->clips[ART_TAIL], 0), lam_vec2_make(tip - 3, box.most.y - 1),
               (lam_sprite){.tint = paper});
    for (uint32_t i = 0; i < count; i++) {
        lettering_draw(stage,
                       stage_offset(box.least, PADDING + floorf(width / 2), PADDING - 1 + (float)i * LETTERING_LINE),
                       (lettering_style){STAGE_INK, LAM_ALIGN_CENTER, .bare = true}, "%s", lines[i]);
    }
}

void speech_draw(const view_stage *stage, const view_actors *actors) {
    const assembly *minds = stage->match->minds;
    bubbles shown = {0};
    game_box sign = {0};
    const char *text = assembly_sign(minds, &sign);
    const lam_vec2 post = stage_to_page(stage, lam_vec2_make((sign.least.x + sign.most.x) / 2, sign.most.y));
    draw_bubble(stage, &shown, text, stage_offset(post, 0, -SIGN_RISE), true);
    for (const view_actor *actor = actors->all; actor < actors->all + actors->count; actor++) {
        const game_thing *thing = &actor->thing;
        const float half = stage->seen->breeds[thing->breed].mover.half.y;
        const lam_vec2 head = stage_to_page(stage, stage_offset(actors_place(actor, stage), 0, -half));
        if (thing->on_screen) {
            draw_bubble(stage, &shown, assembly_bark(minds, thing->id),
                        stage_offset(head, 0, -HEADROOM), false);
        }
    }
}
