/* The title, the card that opens a level, the result, and the iris between lives. */
#include "hud.h"
#include "lettering.h"

#include <lamina/base/number.h>

static const float IRIS_SECONDS = 0.45f;
static const float CARD_SECONDS = 2.6f, SLIDE_SECONDS = 0.35f;
static const float MIDDLE = STAGE_WIDTH / 2;

void cards_draw_iris(const view_stage *stage, const hud_facts *facts, lam_vec2 hero) {
    const game_observation *seen = stage->seen;
    const bool cuts = seen->phase == GAME_DYING ? seen->lives > 0
                                                : seen->phase == GAME_CHEERING &&
                                                      seen->level + 1 < stage->match->level_count;
    const float until_cut = ((float)seen->pause - 1 - stage->share) * STAGE_TICK;
    const float open =
        (cuts ? lam_min(until_cut, facts->since_life) : facts->since_life) / IRIS_SECONDS;
    if (open >= 1) {
        return;
    }
    const lam_vec2 place = stage_to_page(stage, hero);
    const lam_vec2 center = {lam_clamp(place.x, 0, STAGE_WIDTH),
                             lam_clamp(place.y, 0, STAGE_HEIGHT)};
    const float radius = open > 0 ? open * open * hypotf(STAGE_WIDTH, STAGE_HEIGHT) : 0;
    for (int32_t row = 0; row < (int32_t)STAGE_HEIGHT; row++) {
        const float y = (float)row;
        const float down = y + 0.5f - center.y;
        const float half = sqrtf(lam_max(radius * radius - down * down, 0));
        lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(0, y),
                                  lam_vec2_make(lam_max(roundf(center.x - half), 0), y + 1), 0,
                                  STAGE_INK);
        lam_canvas_fill_rectangle(stage->canvas,
                                  lam_vec2_make(lam_min(roundf(center.x + half), STAGE_WIDTH), y),
                                  lam_vec2_make(STAGE_WIDTH, y + 1), 0, STAGE_INK);
    }
}

static void draw_panel(const view_stage *stage, float top, lam_vec2 size) {
    const game_box box = {{MIDDLE - size.x / 2, top}, {MIDDLE + size.x / 2, top + size.y}};
    stage_plate(stage, box, lam_color_fade(STAGE_INK, 0.86f), STAGE_INK);
    stage_plate(stage, (game_box){stage_offset(box.least, 2, 2), stage_offset(box.most, -2, -2)},
                (lam_color){0}, STAGE_CREAM);
}

static void draw_line(const view_stage *stage, float y, lam_color color, float scale,
                      const char *text) {
    lettering_draw(stage, lam_vec2_make(MIDDLE, y),
                   (lettering_style){color, LAM_ALIGN_CENTER, scale}, "%.56s", text);
}

void cards_draw_level(const view_stage *stage, const hud_facts *facts) {
    if (stage->seen->phase == GAME_CHEERING) {
        draw_line(stage, 74 + 3 * sinf(stage->seconds * 6), STAGE_GOLD, 3, "Well done!");
    }
    if (facts->since_level > CARD_SECONDS) {
        return;
    }
    const float shown =
        lam_min(facts->since_level, CARD_SECONDS - facts->since_level) / SLIDE_SECONDS;
    const float away = 1 - lam_min(shown, 1);
    const float top = 62 - 116 * away * away;
    char number[32];
    lam_format(number, sizeof number, "Level %u", stage->seen->level + 1);
    const float width = lam_min(lettering_width(stage, stage->level->title, 2), STAGE_WIDTH - 60);
    draw_panel(stage, top, lam_vec2_make(2 * ceilf(width / 2) + 48, 46));
    draw_line(stage, top + 9, STAGE_THISTLE, 1, number);
    draw_line(stage, top + 21, STAGE_WHITE, 2, stage->level->title);
}

void cards_draw_title(const view_stage *stage) {
    const art_frame title = art_step(stage->clips[ART_TITLE], 0);
    const lam_vec2 middle = {MIDDLE, 78 + 3 * sinf(stage->seconds * 1.5f)};
    stage_stretch(stage, title, middle, lam_vec2_scale(art_size(title), 0.75f), (lam_sprite){0});
    draw_line(stage, 138, STAGE_CREAM, 2, "A small seed, a long way from home");
    const char *keys = "Arrows move   Space jumps   Shift runs   X throws";
    draw_panel(stage, 163, lam_vec2_make(2 * ceilf(lettering_width(stage, keys, 1) / 2) + 24, 21));
    draw_line(stage, 169, STAGE_WHITE, 1, keys);
}

void cards_draw_result(const view_stage *stage, const hud_facts *facts) {
    const game_tally tally = game_figures(stage->match->game);
    const float top = 40;
    draw_panel(stage, top, lam_vec2_make(300, 150));
    draw_line(stage, top + 15, tally.won ? STAGE_GOLD : STAGE_THISTLE, 3,
              tally.won       ? "Home at last!"
              : tally.gave_up ? "No way through"
                              : "Blown away");
    draw_line(stage, top + 46, STAGE_CREAM, 1,
              tally.won       ? "Pip has found a place to grow."
              : tally.gave_up ? "The bot has given up on this level."
                              : "Pip has no lives left.");
    const uint32_t seconds = (uint32_t)facts->played;
    const char *const names[] = {"Levels", "Coins", "Stomps", "Lives lost", "Time"};
    char figures[LAM_COUNT(names)][24];
    lam_format(figures[0], sizeof *figures, "%u of %u", tally.levels_won,
               stage->match->level_count);
    lam_format(figures[1], sizeof *figures, "%u", tally.coins);
    lam_format(figures[2], sizeof *figures, "%u", tally.stomps);
    lam_format(figures[3], sizeof *figures, "%u", tally.deaths);
    lam_format(figures[4], sizeof *figures, "%u:%02u", seconds / 60, seconds % 60);
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        const float y = top + 68 + 14 * (float)i;
        lettering_draw(stage, lam_vec2_make(MIDDLE - 56, y), (lettering_style){STAGE_MIST}, "%s",
                       names[i]);
        lettering_draw(stage, lam_vec2_make(MIDDLE + 56, y),
                       (lettering_style){STAGE_WHITE, LAM_ALIGN_RIGHT}, "%s", figures[i]);
    }
}
