/* The title and the result, over a dimmed field. */
#include "hud.h"

#include "lettering.h"
#include "sprites.h"

#include <stdio.h>

#define ROSTER_STEP 122.0f

static void dim(const view_stage *stage, lam_vec2 screen) {
    lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(0, 0), screen, 0,
                              (lam_color){3, 4, 12, 120});
}

static void write_centred(const view_stage *stage, lam_vec2 position, float size, lam_color color,
                          const char *text) {
    lam_canvas_text(stage->canvas, position,
                    &(lam_text_style){color, size, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER, size / 6},
                    "%s", text);
}

static void draw_roster(const view_stage *stage, lam_vec2 middle) {
    static const struct {
        game_kind kind;
        uint32_t variant;
        float radius;
        const char *name, *note;
    } roster[] = {
        {GAME_SAUCER, GAME_SAUCER_DANCER, 21, "DANCER", "flies patterns"},
        {GAME_SAUCER, GAME_SAUCER_HUNTER, 19, "HUNTER", "comes for you"},
        {GAME_SAUCER, GAME_SAUCER_LURKER, 18, "LURKER", "hides and snipes"},
        {GAME_POWER_UP, GAME_POWER_RAPID, 15, "RAPID", "faster fire"},
        {GAME_POWER_UP, GAME_POWER_SPREAD, 15, "SPREAD", "three barrels"},
        {GAME_POWER_UP, GAME_POWER_PIERCE, 15, "PIERCE", "shoots through"},
    };
    const uint32_t count = LAM_COUNT(roster);
    const lam_vec2 half = {ROSTER_STEP * (float)count / 2 + 8, 56};
    const lam_vec2 least = lam_vec2_subtract(middle, half);
    const lam_vec2 most = lam_vec2_add(middle, half);
    lam_canvas_fill_rectangle(stage->canvas, least, most, 12, lam_color_fade(STAGE_NIGHT, 0.8f));
    lam_canvas_rectangle(stage->canvas, least, most, 12,
                         &(lam_pen){lam_color_fade(STAGE_DIM, 0.3f)});
    for (uint32_t i = 0; i < count; i++) {
        const game_thing thing = {.kind = roster[i].kind,
                                  .variant = roster[i].variant,
                                  .radius = roster[i].radius,
                                  .age = UINT16_MAX,
                                  .ticks_left = UINT16_MAX};
        const assembly_pose pose = {.lights_frame = (uint32_t)(stage->seconds * 8),
                                    .turret = -LAM_PI / 2 + lam_sin(stage->seconds + (float)i)};
        const float x = middle.x + ROSTER_STEP * ((float)i - (float)(count - 1) / 2);
        sprites_draw(stage, &thing, &pose, lam_vec2_make(x, middle.y - 20));
        write_centred(stage, lam_vec2_make(x, middle.y + 20), 11, stage_color_of(&thing),
                      roster[i].name);
        lam_canvas_text(stage->canvas, lam_vec2_make(x, middle.y + 38),
                        &(lam_text_style){STAGE_DIM, 11, .align = LAM_ALIGN_CENTER}, "%s",
                        roster[i].note);
    }
}

void hud_draw_title(const view_stage *stage, const hud_facts *facts) {
    const float x = facts->screen.x / 2;
    const float y = facts->screen.y * 0.6f - 432; /* so that all ends just above the prompts */
    dim(stage, facts->screen);
    lettering_draw(stage, lam_vec2_make(x, y + 140),
                   &(lettering_style){84, STAGE_CYAN, STAGE_VIOLET, LAM_ALIGN_CENTER}, "ASTEROIDS");
    write_centred(stage, lam_vec2_make(x, y + 222), 14, STAGE_WHITE,
                  facts->seen->gauntlet ? "THE GAUNTLET" : "FIVE THIN LAYERS, ONE PILOT");
    if (!facts->seen->gauntlet) {
        draw_roster(stage, lam_vec2_make(x, y + 316));
    }
    write_centred(stage, lam_vec2_make(x, y + 402), 14, facts->assist ? STAGE_GREEN : STAGE_DIM,
                  facts->assist ? "G: SHIELD ASSIST IS ON" : "G: SHIELD ASSIST IS OFF");
    if (facts->high_score > 0) {
        lettering_draw(stage, lam_vec2_make(x, y + 46),
                       &(lettering_style){14, STAGE_GOLD, STAGE_GOLD, LAM_ALIGN_CENTER},
                       "HIGH SCORE %u", (unsigned)facts->high_score);
    }
}

void hud_draw_result(const view_stage *stage, const hud_facts *facts) {
    const game_tally tally = game_figures(facts->match->game);
    const float x = facts->screen.x / 2;
    const float y = facts->screen.y * 0.6f - 432;
    dim(stage, facts->screen);
    lettering_draw(stage, lam_vec2_make(x, y + 190),
                   &(lettering_style){60, STAGE_RED, STAGE_VIOLET, LAM_ALIGN_CENTER}, "GAME OVER");
    /* What the pilot added to a human's record is no part of it. */
    const bool record = facts->record && facts->high_score == tally.score;
    const lam_color color = record ? STAGE_GOLD : STAGE_CYAN;
    lettering_draw(stage, lam_vec2_make(x, y + 292),
                   &(lettering_style){34, color, color, LAM_ALIGN_CENTER}, "%u",
                   (unsigned)tally.score);
    if (facts->record) {
        char words[64];
        snprintf(words, sizeof words, "YOUR OWN %u IS A NEW HIGH SCORE",
                 (unsigned)facts->high_score);
        write_centred(stage, lam_vec2_make(x, y + 340), 14, STAGE_GOLD,
                      record ? "A NEW HIGH SCORE" : words);
    }
    lam_canvas_text(stage->canvas, lam_vec2_make(x, y + 376),
                    &(lam_text_style){STAGE_WHITE, 14, .align = LAM_ALIGN_CENTER},
                    "Wave %u  \xc2\xb7  %u of %u shots hit", (unsigned)tally.wave,
                    (unsigned)tally.hits, (unsigned)tally.shots);
}
