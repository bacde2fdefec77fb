/* The order of the race, and the clock. */
#include "hud.h"

#include <stdio.h>

#define ROW 20.0f
#define HEAD 58.0f
#define LINGER 4.0f /* seconds for which a lap's time and sectors stay up */

hud_text hud_time(float seconds, uint32_t decimals) {
    hud_text made = {"–"};
    const long parts = decimals == 1 ? 10 : 1000;
    const long count = lround((double)seconds * (double)parts);
    if (seconds > 0 && count < 60 * parts) {
        snprintf(made.text, sizeof made.text, "%d.%0*d", (int)(count / parts),
                 decimals == 1 ? 1 : 3, (int)(count % parts));
    } else if (seconds > 0) {
        snprintf(made.text, sizeof made.text, "%d:%02d.%0*d", (int)(count / parts / 60),
                 (int)(count / parts % 60), decimals == 1 ? 1 : 3, (int)(count % parts));
    }
    return made;
}

hud_text hud_gap(const game_observation *seen, uint32_t index, uint32_t decimals) {
    const game_car *car = &seen->cars[index];
    const game_car *leader = &seen->cars[seen->order[0]];
    const float length = lam_racetrack_length(seen->circuit->track);
    const int laps = car->timing.finished > 0 ? (int)leader->timing.laps - (int)car->timing.laps
                     : leader->timing.finished > 0
                         ? 0
                         : (int)((leader->distance - car->distance) / length);
    const float gap =
        car->timing.finished > 0 ? car->timing.finished - leader->timing.finished : car->timing.gap;
    hud_text made = {""};
    if (laps > 0) {
        snprintf(made.text, sizeof made.text, "+%d lap%s", laps, laps > 1 ? "s" : "");
    } else if (gap > 0) {
        snprintf(made.text, sizeof made.text, "+%.20s", hud_time(gap, decimals).text);
    }
    return made;
}

static float quicker(float first, float second) {
    return first > 0 && (second <= 0 || first < second) ? first : second;
}

float hud_best_lap(const game_observation *seen) {
    float best = 0;
    for (uint32_t i = 0; i < seen->car_count; i++) {
        best = quicker(best, seen->cars[i].timing.best_lap);
    }
    return best;
}

static float best_sector(const game_observation *seen, uint32_t sector) {
    float best = 0;
    for (uint32_t i = 0; i < seen->car_count; i++) {
        best = quicker(best, seen->cars[i].timing.best_sectors[sector]);
    }
    return best;
}

/* Purple for the best of all, green for the driver's own best, and yellow for slower. */
static lam_color merit(float time, float own_best, float best) {
    if (time <= 0) {
        return STAGE_GREY;
    }
    if (time <= best) {
        return STAGE_PURPLE;
    }
    return time <= own_best ? STAGE_GREEN : STAGE_YELLOW;
}

static void draw_runner(const view_stage *stage, uint32_t index, lam_vec2 start) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[index];
    const float right = start.x + HUD_WIDTH;
    if (index == stage->followed) {
        lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(start.x, start.y - ROW / 2),
                                  lam_vec2_make(right, start.y + ROW / 2), 0,
                                  lam_color_fade(STAGE_WHITE, 0.17f));
    }
    const lam_text_style place = hud_small(STAGE_GREY, LAM_ALIGN_RIGHT);
    const lam_text_style name =
        hud_plain(index == seen->player ? STAGE_YELLOW : STAGE_WHITE, LAM_ALIGN_LEFT);
    lam_canvas_text(stage->canvas, lam_vec2_make(start.x + 21, start.y), &place, "%u", car->place);
    hud_draw_number(stage, lam_vec2_make(start.x + 26, start.y), &seen->entries[index]);
    const bool pitting = car->pit != GAME_ON_TRACK;
    const lam_text_style gap = hud_small(pitting                    ? STAGE_YELLOW
                                         : car->timing.finished > 0 ? STAGE_GREEN
                                                                    : STAGE_GREY,
                                         LAM_ALIGN_RIGHT);
    const float taken =
        hud_write(stage, right - 27, start.y, gap, pitting ? "PIT" : hud_gap(seen, index, 1).text);
    shell_draw_fitted(stage->canvas, lam_vec2_make(start.x + 54, start.y), &name,
                      HUD_WIDTH - 85 - lam_max(taken, 36), seen->entries[index].driver);
    hud_draw_tyre(stage, lam_vec2_make(right - 14, start.y), car->tyres);
}

void hud_draw_order(const view_stage *stage, lam_vec2 corner) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[stage->followed];
    const uint32_t rows = seen->car_count > 1 ? seen->car_count : 0;
    const float left = corner.x + HUD_PADDING;
    const float right = corner.x + HUD_WIDTH - HUD_PADDING;
    hud_draw_panel(stage, corner, lam_vec2_make(HUD_WIDTH, HEAD + (float)rows * ROW + 4));
    if (rows > 0) {
        const lam_text_style huge = hud_huge(STAGE_WHITE, LAM_ALIGN_LEFT);
        lam_canvas_text(stage->canvas, lam_vec2_make(left, corner.y + 30), &huge, "P%u",
                        car->place);
    } else {
        hud_write(stage, left, corner.y + 38, hud_large(STAGE_WHITE, LAM_ALIGN_LEFT),
                  seen->trial ? "TRIAL" : "RACE");
    }
    const uint32_t lap = car->timing.laps < seen->laps ? car->timing.laps + 1 : seen->laps;
    const bool last = lap == seen->laps && seen->laps > 1;
    const lam_text_style large = hud_large(STAGE_WHITE, LAM_ALIGN_RIGHT);
    hud_write(stage, right, corner.y + 17,
              hud_small(last ? STAGE_YELLOW : STAGE_GREY, LAM_ALIGN_RIGHT),
              last ? "LAST LAP" : "LAP");
    lam_canvas_text(stage->canvas, lam_vec2_make(right, corner.y + 38), &large, "%u/%u", lap,
                    seen->laps);
    for (uint32_t i = 0; i < rows; i++) {
        draw_runner(stage, seen->order[i],
                    lam_vec2_make(corner.x, corner.y + HEAD + ((float)i + 0.5f) * ROW));
    }
}

static void draw_sectors(const view_stage *stage, lam_vec2 start, bool all) {
    const game_timing *timing = &stage->seen->cars[stage->followed].timing;
    const float pitch = (HUD_WIDTH - 2 * HUD_PADDING + 4) / CIRCUIT_SECTORS;
    for (uint32_t i = 0; i < CIRCUIT_SECTORS; i++) {
        const float time = all || i < timing->sector ? timing->sectors[i] : 0;
        const lam_color color = merit(time, timing->best_sectors[i], best_sector(stage->seen, i));
        const float x = start.x + (float)i * pitch;
        hud_draw_meter(stage, lam_vec2_make(x, start.y), pitch - 4,
                       time > 0 || i == timing->sector ? 1.0f : 0.0f, color);
        hud_write(stage, x + pitch / 2 - 2, start.y + 14, hud_small(color, LAM_ALIGN_CENTER),
                  hud_time(time, 3).text);
    }
}

float hud_draw_times(const view_stage *stage, lam_vec2 corner) {
    const game_observation *seen = stage->seen;
    const game_timing *timing = &seen->cars[stage->followed].timing;
    const float left = corner.x + HUD_PADDING;
    const float right = corner.x + HUD_WIDTH - HUD_PADDING;
    const float running = seen->phase == GAME_GRID ? 0 : seen->clock - timing->lap_began;
    const bool ended = timing->finished > 0 || (timing->laps > 0 && running < LINGER);
    const float best = hud_best_lap(seen);
    const lam_color last = merit(timing->last_lap, timing->best_lap, best);
    const lam_text_style label = hud_small(STAGE_GREY, LAM_ALIGN_LEFT);
    const lam_vec2 size = {HUD_WIDTH, 120};
    hud_draw_panel(stage, corner, size);
    hud_write(stage, left, corner.y + 22, label, "TIME");
    hud_write(stage, right, corner.y + 22, hud_large(ended ? last : STAGE_WHITE, LAM_ALIGN_RIGHT),
              ended ? hud_time(timing->last_lap, 3).text : hud_time(running, 1).text);
    draw_sectors(stage, lam_vec2_make(left, corner.y + 46), ended);
    hud_write(stage, left, corner.y + 84, label, "LAST");
    hud_write(stage, right, corner.y + 84, hud_plain(last, LAM_ALIGN_RIGHT),
              hud_time(timing->last_lap, 3).text);
    hud_write(stage, left, corner.y + 104, label, "BEST");
    hud_write(stage, right, corner.y + 104,
              hud_plain(merit(timing->best_lap, timing->best_lap, best), LAM_ALIGN_RIGHT),
              hud_time(timing->best_lap, 3).text);
    return corner.y + size.y;
}
