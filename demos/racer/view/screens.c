/* The title and the results. */
#include "hud.h"

#include <stdio.h>

static void draw_chequers(const view_stage *stage, lam_vec2 corner, uint32_t columns, float side) {
    for (uint32_t i = 0; i < 2 * columns; i++) {
        const uint32_t row = i / columns;
        const uint32_t column = i % columns;
        const lam_vec2 least = {corner.x + (float)column * side, corner.y + (float)row * side};
        if ((row + column) % 2 == 0) {
            lam_canvas_fill_rectangle(stage->canvas, least,
                                      lam_vec2_make(least.x + side, least.y + side), 0,
                                      STAGE_WHITE);
        }
    }
}

void hud_draw_title(const view_stage *stage, const hud_facts *facts) {
    const game_observation *seen = stage->seen;
    const lam_vec2 size = {560, 150};
    const lam_vec2 corner = {(stage->screen.x - size.x) / 2, 36};
    const float middle = stage->screen.x / 2;
    lam_text_style name = {STAGE_WHITE, 72, LAM_TYPEFACE_BOLD, .spacing = 3};
    hud_draw_panel(stage, corner, size);
    draw_chequers(stage, corner, 70, 8);
    float x = middle - lam_canvas_text_width(stage->canvas, &name, "LATE APEX") / 2;
    x += hud_write(stage, x, corner.y + 68, name, "LATE ");
    name.color = STAGE_RED;
    hud_write(stage, x, corner.y + 68, name, "APEX");
    hud_write(stage, middle, corner.y + 124, hud_plain(STAGE_GREY, LAM_ALIGN_CENTER),
              "Drive with the arrows. The assists help until you switch them off.");

    const float side = lam_min(corner.x - 2 * HUD_MARGIN, 260);
    const lam_vec2 card = {corner.x - HUD_MARGIN - side, corner.y};
    const lam_text_style heading = hud_large(STAGE_WHITE, LAM_ALIGN_CENTER);
    const lam_text_style detail = hud_plain(STAGE_GREY, LAM_ALIGN_CENTER);
    const long metres = lroundf(lam_racetrack_length(seen->circuit->track));
    hud_draw_map(stage, facts->road, card, lam_vec2_make(side, size.y));
    const lam_vec2 facing = {corner.x + size.x + HUD_MARGIN, corner.y};
    x = facing.x + side / 2;
    hud_draw_panel(stage, facing, lam_vec2_make(side, size.y));
    shell_draw_fitted(stage->canvas, lam_vec2_make(x, corner.y + 42), &heading, side - HUD_PADDING,
                      seen->circuit->name);
    lam_canvas_text(stage->canvas, lam_vec2_make(x, corner.y + 78), &detail, "%u lap%s of %ld m",
                    seen->laps, seen->laps == 1 ? "" : "s", metres);
    lam_canvas_text(stage->canvas, lam_vec2_make(x, corner.y + 102), &detail, "%s, %u car%s",
                    seen->trial ? "A trial" : "A race", seen->car_count,
                    seen->car_count == 1 ? "" : "s");
}

/* ---- Results ---- */

#define TABLE_WIDTH 820.0f
#define TABLE_HEAD 92.0f

/* From the table's left. Figures end at theirs, and names start there. */
enum {
    AT_PLACE = 38,
    AT_NUMBER = 48,
    AT_DRIVER = 80,
    AT_TEAM = 256,
    AT_TIME = 490,
    AT_BEST = 586,
    AT_GRID = 640,
    AT_STOPS = 716,
    AT_PASSES = 796,
};

static void write_count(const view_stage *stage, float x, float y, uint32_t count) {
    const lam_text_style style = hud_plain(STAGE_WHITE, LAM_ALIGN_RIGHT);
    lam_canvas_text(stage->canvas, lam_vec2_make(x, y), &style, "%u", count);
}

static void draw_result(const view_stage *stage, uint32_t index, float left, float y) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[index];
    const game_entry *entry = &seen->entries[index];
    const lam_text_style name =
        hud_plain(index == seen->player ? STAGE_YELLOW : STAGE_WHITE, LAM_ALIGN_LEFT);
    const lam_text_style team = hud_plain(STAGE_GREY, LAM_ALIGN_LEFT);
    const bool quickest = car->timing.best_lap > 0 && car->timing.best_lap <= hud_best_lap(seen);
    const hud_text unfinished =
        seen->phase == GAME_OVER ? (hud_text){"not finished"} : (hud_text){"racing"};
    const hud_text time = car->timing.finished <= 0 ? unfinished
                          : car->place == 1         ? hud_time(car->timing.finished, 3)
                                                    : hud_gap(seen, index, 3);
    write_count(stage, left + AT_PLACE, y, car->place);
    hud_draw_number(stage, lam_vec2_make(left + AT_NUMBER, y), entry);
    shell_draw_fitted(stage->canvas, lam_vec2_make(left + AT_DRIVER, y), &name,
                      AT_TEAM - AT_DRIVER - 10, entry->driver);
    shell_draw_fitted(stage->canvas, lam_vec2_make(left + AT_TEAM, y), &team,
                      AT_TIME - AT_TEAM - 90, entry->team_name);
    hud_write(stage, left + AT_TIME, y, hud_plain(STAGE_WHITE, LAM_ALIGN_RIGHT), time.text);
    hud_write(stage, left + AT_BEST, y,
              hud_plain(quickest ? STAGE_PURPLE : STAGE_WHITE, LAM_ALIGN_RIGHT),
              hud_time(car->timing.best_lap, 3).text);
    write_count(stage, left + AT_GRID, y, car->grid_place);
    write_count(stage, left + AT_STOPS, y, car->stops);
    write_count(stage, left + AT_PASSES, y, car->overtakes);
}

static void draw_headings(const view_stage *stage, float left, float y) {
    static const struct {
        float at;
        const char *text;
    } headings[] = {{AT_DRIVER, "DRIVER"}, {AT_TEAM, "TEAM"}, {AT_TIME, "TIME"},
                    {AT_BEST, "BEST LAP"}, {AT_GRID, "GRID"}, {AT_STOPS, "STOPS"},
                    {AT_PASSES, "PASSES"}};
    for (uint32_t i = 0; i < LAM_COUNT(headings); i++) {
        const lam_align align = headings[i].at < AT_TIME ? LAM_ALIGN_LEFT : LAM_ALIGN_RIGHT;
        hud_write(stage, left + headings[i].at, y, hud_small(STAGE_GREY, align), headings[i].text);
    }
}

void hud_draw_results(const view_stage *stage) {
    const game_observation *seen = stage->seen;
    const game_car *player = &seen->cars[seen->player];
    const float room = 0.6f * stage->screen.y;
    const float row = floorf(lam_min((room - TABLE_HEAD - 20) / (float)seen->car_count, 30));
    const lam_vec2 size = {TABLE_WIDTH, TABLE_HEAD + row * (float)seen->car_count + 8};
    const lam_vec2 corner = {(stage->screen.x - size.x) / 2, (room - size.y) / 2 + 12};
    /* Twice, as a table must be read through nothing. */
    hud_draw_panel(stage, corner, size);
    hud_draw_panel(stage, corner, size);
    draw_chequers(stage, corner, (uint32_t)(TABLE_WIDTH / 5), 5);

    char verdict[64];
    if (seen->trial) {
        snprintf(verdict, sizeof verdict, "Best lap %s", hud_time(player->timing.best_lap, 3).text);
    } else if (player->timing.finished > 0) {
        snprintf(verdict, sizeof verdict, player->place == 1 ? "Victory" : "P%u of %u",
                 player->place, seen->car_count);
    } else {
        snprintf(verdict, sizeof verdict, "Not finished");
    }
    const lam_text_style heading = hud_large(STAGE_WHITE, LAM_ALIGN_LEFT);
    shell_draw_fitted(stage->canvas, lam_vec2_make(corner.x + 24, corner.y + 42), &heading, 520,
                      seen->circuit->name);
    hud_write(stage, corner.x + AT_PASSES, corner.y + 42, hud_large(STAGE_YELLOW, LAM_ALIGN_RIGHT),
              verdict);
    draw_headings(stage, corner.x, corner.y + TABLE_HEAD - 14);
    for (uint32_t i = 0; i < seen->car_count; i++) {
        const float top = corner.y + TABLE_HEAD + (float)i * row;
        const bool own = seen->order[i] == seen->player;
        lam_canvas_fill_rectangle(
            stage->canvas, lam_vec2_make(corner.x, top),
            lam_vec2_make(corner.x + size.x, top + row), 0,
            lam_color_fade(STAGE_WHITE, own ? 0.16f : 0.04f * (float)(~i & 1)));
        draw_result(stage, seen->order[i], corner.x, top + row / 2);
    }
}
