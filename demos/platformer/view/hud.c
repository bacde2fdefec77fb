#include "hud.h"

#include "lettering.h"

#include <lamina/base/number.h>

#include <string.h>

static const float MARGIN = 8;
static const float HOP_SECONDS = 0.25f; /* of a number that has just risen */
static const float NOTICE_SECONDS = 2;

/* Returns where the next may begin. */
static float draw_count(const view_stage *stage, float x, art_piece icon, uint32_t count,
                        float since_rise) {
    const float share = lam_min(since_rise / HOP_SECONDS, 1);
    const lettering_style style = {share < 1 ? STAGE_GOLD : STAGE_WHITE, .scale = 2};
    stage_center(stage, art_step(stage->clips[icon], 0), lam_vec2_make(x + 7, MARGIN + 7),
                 (lam_sprite){0});
    const lam_vec2 place = {x + 19, MARGIN - 12 * share * (1 - share)};
    return place.x + lam_max(lettering_draw(stage, place, style, "%u", count), 16) + MARGIN;
}

static void draw_boss(const view_stage *stage, const game_thing *boss) {
    const uint32_t most = stage->seen->breeds[boss->breed].health;
    const float width = 150;
    const lam_vec2 corner = {(STAGE_WIDTH - width) / 2, 12};
    stage_plate(stage, (game_box){stage_offset(corner, -3, -3), stage_offset(corner, width + 2, 8)},
                STAGE_INK, STAGE_GOLD);
    /* Blows are counted one by one while they are few enough to see. */
    const uint32_t cells = most < 30 ? most : 30;
    for (uint32_t i = 0; i < cells; i++) {
        const bool is_left = (uint64_t)i * most < (uint64_t)boss->health * cells;
        const float step = width / (float)cells;
        lam_canvas_fill_rectangle(stage->canvas, stage_offset(corner, (float)i * step, 0),
                                  stage_offset(corner, (float)(i + 1) * step - 1, 5), 0,
                                  lam_color_fade(STAGE_RED, is_left ? 1 : 0.2f));
    }
}

static void draw_seat(const view_stage *stage, const hud_facts *facts, lam_vec2 place) {
    char doing[32];
    lam_format(doing, sizeof doing, "%s",
               assembly_behavior(stage->match->minds, stage->seen->hero->id));
    for (char *letter = doing; (letter = strchr(letter, '_'));) {
        *letter = ' ';
    }
    const lettering_style style = {facts->human ? STAGE_GOLD : STAGE_CREAM, LAM_ALIGN_RIGHT};
    if (facts->since_ghost_key < NOTICE_SECONDS) {
        lettering_draw(stage, place, style, "The ghost's help is %s",
                       facts->wants_ghost ? "on" : "off");
    } else if (facts->human) {
        lettering_draw(stage, place, style, "You are playing");
    } else {
        lettering_draw(stage, place, style, "Bot%s%s", *doing ? ": " : "", doing);
    }
}

void hud_draw(const view_stage *stage, const hud_facts *facts) {
    const game_observation *seen = stage->seen;
    const float next = draw_count(stage, MARGIN, ART_FACE, seen->lives, facts->since_extra_life);
    draw_count(stage, next, ART_COIN, seen->coins, facts->since_coin);

    const lam_vec2 corner = {STAGE_WIDTH - MARGIN, MARGIN - 1};
    const lettering_style style = {STAGE_WHITE, LAM_ALIGN_RIGHT};
    if (stage->match->level_count > 1) {
        lettering_draw(stage, corner, style, "%u/%u  %.40s", seen->level + 1,
                       stage->match->level_count, stage->level->title);
    } else {
        lettering_draw(stage, corner, style, "%.40s", stage->level->title);
    }
    draw_seat(stage, facts, stage_offset(corner, 0, LETTERING_LINE + 1));

    for (uint32_t i = 0; i < seen->sight.thing_count; i++) {
        if (seen->breeds[seen->sight.things[i].breed].bars) {
            draw_boss(stage, &seen->sight.things[i]);
            break;
        }
    }
}
