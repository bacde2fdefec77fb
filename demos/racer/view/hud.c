#include "hud.h"

#include "shell/hud.h"

enum {
    MAP_POINTS = 400
};

#define MAP_HEIGHT 170.0f
#define ROW 24.0f
#define RAINING 0.1f

/* ---- Parts ---- */

float hud_write(const view_stage *stage, float x, float y, lam_text_style style, const char *text) {
    return lam_canvas_text(stage->canvas, lam_vec2_make(x, y), &style, "%s", text);
}

/* In upright strips with cut corners, which cost far less than one rounded shape. */
void hud_draw_panel(const view_stage *stage, lam_vec2 corner, lam_vec2 size) {
    const lam_color glass = {12, 16, 26, 228};
    const float cut = 2;
    const float tops[] = {0, cut, size.y - cut, size.y};
    for (uint32_t i = 0; i < 3; i++) {
        const float inset = i == 1 ? 0 : cut;
        lam_canvas_fill_rectangle(
            stage->canvas, lam_vec2_make(corner.x + inset, corner.y + tops[i]),
            lam_vec2_make(corner.x + size.x - inset, corner.y + tops[i + 1]), 0, glass);
    }
}

void hud_draw_tyre(const view_stage *stage, lam_vec2 center, game_tyres tyres) {
    lam_canvas_fill_circle(stage->canvas, center, 8, stage_tyre_color(tyres));
    hud_write(stage, center.x, center.y, hud_small(STAGE_BLACK, LAM_ALIGN_CENTER),
              tyres == GAME_WETS ? "W" : "S");
}

void hud_draw_meter(const view_stage *stage, lam_vec2 start, float width, float share,
                    lam_color color) {
    const lam_vec2 least = {start.x, start.y - 3};
    lam_canvas_fill_rectangle(stage->canvas, least, lam_vec2_make(start.x + width, start.y + 3), 0,
                              lam_color_fade(STAGE_WHITE, 0.14f));
    lam_canvas_fill_rectangle(stage->canvas, least,
                              lam_vec2_make(start.x + width * lam_clamp(share, 0, 1), start.y + 3),
                              0, color);
}

void hud_draw_number(const view_stage *stage, lam_vec2 start, const game_entry *entry) {
    const lam_color color = stage_team_color(entry);
    const lam_text_style style = hud_small(stage_ink_on(color), LAM_ALIGN_CENTER);
    lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(start.x, start.y - 8),
                              lam_vec2_make(start.x + 22, start.y + 8), 3, color);
    lam_canvas_text(stage->canvas, lam_vec2_make(start.x + 11, start.y), &style, "%u",
                    entry->number);
}

/* ---- The map ---- */

static uint32_t outline_of(const road_ribbon *ribbon, lam_vec2 points[MAP_POINTS]) {
    const uint32_t count = ribbon->count < MAP_POINTS ? ribbon->count : MAP_POINTS;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = ribbon->pieces[(uint64_t)i * ribbon->count / count].center;
    }
    return count;
}

void hud_draw_map(const view_stage *stage, const view_road *road, lam_vec2 corner, lam_vec2 size) {
    const game_observation *seen = stage->seen;
    lam_canvas *canvas = stage->canvas;
    const lam_vec2 span = lam_vec2_subtract(seen->circuit->most, seen->circuit->least);
    const float unit = lam_max(span.x / (size.x - 16), span.y / (size.y - 16));
    hud_draw_panel(stage, corner, size);
    lam_canvas_set_camera(canvas, &(lam_camera){lam_vec2_advance(seen->circuit->least, span, 0.5f),
                                                lam_vec2_scale(size, unit), .y_up = true,
                                                .port_least = corner,
                                                .port_most = lam_vec2_add(corner, size)});
    lam_vec2 points[MAP_POINTS];
    uint32_t count = outline_of(&road->pits, points);
    lam_canvas_path(canvas, points, count, &(lam_pen){STAGE_YELLOW, 1.2f * unit});
    count = outline_of(&road->track, points);
    lam_canvas_polygon(canvas, points, count, &(lam_pen){STAGE_GREY, 3 * unit});
    for (uint32_t i = 0; i < seen->slick_count; i++) {
        lam_canvas_circle(
            canvas, lam_racetrack_position(seen->circuit->track, seen->circuit->slicks[i].center),
            3.5f * unit, &(lam_pen){STAGE_PURPLE, 1.5f * unit});
    }
    stage_fill_box(stage, stage_place_on(seen->circuit->track, 0, 0), lam_vec2_make(0, 0),
                   lam_vec2_make(unit, 6 * unit), STAGE_WHITE);
    for (uint32_t i = 1; i <= seen->car_count; i++) {
        const uint32_t car = (stage->followed + i) % seen->car_count; /* which comes last */
        const bool followed = car == stage->followed;
        lam_canvas_fill_circle(canvas, stage->cars[car].position, (followed ? 6.5f : 4.5f) * unit,
                               followed ? STAGE_WHITE : STAGE_BLACK);
        lam_canvas_fill_circle(canvas, stage->cars[car].position, (followed ? 4.5f : 3.5f) * unit,
                               stage_team_color(&seen->entries[car]));
    }
    lam_canvas_use_screen(canvas);
}

/* ---- The weather and the radio ---- */

static const char *forecast(const game_observation *seen) {
    if (seen->rain > RAINING) {
        return seen->rain_ahead > RAINING ? "Rain" : "Rain, ending soon";
    }
    if (seen->rain_ahead > RAINING) {
        return "Rain within a minute";
    }
    return seen->wetness > RAINING ? "Drying" : "Dry";
}

static float draw_weather(const view_stage *stage, lam_vec2 corner) {
    const game_observation *seen = stage->seen;
    const float left = corner.x + HUD_PADDING;
    const bool changing = (seen->rain > RAINING) != (seen->rain_ahead > RAINING);
    const lam_vec2 size = {HUD_WIDTH, 48};
    hud_draw_panel(stage, corner, size);
    hud_write(stage, left, corner.y + 16, hud_small(STAGE_GREY, LAM_ALIGN_LEFT), "SKY");
    hud_write(stage, corner.x + HUD_WIDTH - HUD_PADDING, corner.y + 16,
              hud_plain(changing ? STAGE_YELLOW : STAGE_WHITE, LAM_ALIGN_RIGHT), forecast(seen));
    hud_write(stage, left, corner.y + 34, hud_small(STAGE_GREY, LAM_ALIGN_LEFT), "WATER");
    hud_draw_meter(stage, lam_vec2_make(left + 56, corner.y + 34), HUD_WIDTH - 2 * HUD_PADDING - 56,
                   seen->wetness, STAGE_BLUE);
    return corner.y + size.y;
}

static float draw_rivals(const view_stage *stage, float level, lam_vec2 corner) {
    const float left = corner.x + HUD_PADDING;
    const lam_vec2 size = {HUD_WIDTH, 28};
    const float middle = corner.y + size.y / 2;
    hud_draw_panel(stage, corner, size);
    hud_write(stage, left, middle, hud_small(STAGE_GREY, LAM_ALIGN_LEFT), "RIVALS");
    hud_draw_meter(stage, lam_vec2_make(left + 56, middle), HUD_WIDTH - 2 * HUD_PADDING - 56, level,
                   STAGE_PURPLE);
    return corner.y + size.y;
}

static void draw_radio(const view_stage *stage, lam_vec2 corner) {
    const char *words = assembly_radio(stage->minds, stage->followed);
    if (!*words) {
        return;
    }
    const lam_text_style style = hud_plain(STAGE_WHITE, LAM_ALIGN_LEFT);
    const float width =
        lam_clamp(lam_canvas_text_width(stage->canvas, &style, words) + 2 * HUD_PADDING, HUD_WIDTH,
                  1.6f * HUD_WIDTH);
    corner.x -= width - HUD_WIDTH;
    hud_draw_panel(stage, corner, lam_vec2_make(width, 48));
    hud_write(stage, corner.x + HUD_PADDING, corner.y + 15, hud_small(STAGE_YELLOW, LAM_ALIGN_LEFT),
              "PIT WALL");
    shell_draw_fitted(stage->canvas, lam_vec2_make(corner.x + HUD_PADDING, corner.y + 33), &style,
                      width - 2 * HUD_PADDING + 1, words);
}

/* ---- The dashboard ---- */

static float draw_key(const view_stage *stage, lam_vec2 start, view_action action) {
    return shell_draw_key(stage->canvas, start, shell_letter_at(view_bindings()[action].keys[0]));
}

static void draw_keyed_row(const view_stage *stage, lam_vec2 start, view_action action,
                           const char *label, const char *value, lam_color color) {
    draw_key(stage, start, action);
    hud_write(stage, start.x + 28, start.y, hud_plain(STAGE_GREY, LAM_ALIGN_LEFT), label);
    hud_write(stage, start.x + HUD_WIDTH - 2 * HUD_PADDING, start.y,
              hud_small(color, LAM_ALIGN_RIGHT), value);
}

static void draw_assist(const view_stage *stage, lam_vec2 start, view_action action, bool off,
                        float since) {
    const shell_binding *binding = &view_bindings()[action];
    const bool acting = !off && since < 0.25f;
    draw_keyed_row(stage, start, action, binding->label,
                   off      ? "OFF"
                   : acting ? "ACTING"
                            : "ON",
                   off      ? STAGE_GREY
                   : acting ? STAGE_YELLOW
                            : STAGE_GREEN);
}

static void draw_switches(const view_stage *stage, const hud_facts *facts, lam_vec2 start) {
    const view_choices *choices = facts->keys->choices;
    draw_assist(stage, start, VIEW_BRAKING_ASSIST, choices->no_braking_assist,
                facts->since_braking);
    start.y += ROW;
    draw_assist(stage, start, VIEW_STEERING_ASSIST, choices->no_steering_assist,
                facts->since_steering);
    start.y += ROW;
    if (stage->seen->trial) {
        draw_keyed_row(stage, start, VIEW_GHOST, "Ghost", choices->no_ghost ? "OFF" : "ON",
                       choices->no_ghost ? STAGE_GREY : STAGE_GREEN);
        return;
    }
    const game_tyres next = keys_next_tyres(facts->keys);
    const bool automatic = facts->keys->tyres == VIEW_ADVISED_TYRES;
    draw_keyed_row(stage, start, VIEW_TYRES, automatic ? "Next (auto)" : "Next tyres",
                   next == GAME_WETS ? "WETS" : "SLICKS", stage_tyre_color(next));
}

static void draw_driver(const view_stage *stage, lam_vec2 start) {
    const game_entry *entry = &stage->seen->entries[stage->followed];
    const float room = HUD_WIDTH - 2 * HUD_PADDING;
    const lam_text_style name = hud_plain(STAGE_WHITE, LAM_ALIGN_LEFT);
    const lam_text_style state = hud_plain(SHELL_ACCENT, LAM_ALIGN_RIGHT);
    hud_draw_number(stage, start, entry);
    shell_draw_fitted(stage->canvas, lam_vec2_make(start.x + 28, start.y), &name, room - 28,
                      entry->driver);
    start.y += ROW;
    hud_write(stage, start.x, start.y, hud_small(STAGE_GREY, LAM_ALIGN_LEFT), "STATE");
    shell_draw_fitted(stage->canvas, lam_vec2_make(start.x + room, start.y), &state, room - 56,
                      assembly_state(stage->minds, stage->followed));
    start.y += ROW;
    start.x += draw_key(stage, start, VIEW_FOLLOW_BEHIND) + 4;
    start.x += draw_key(stage, start, VIEW_FOLLOW_AHEAD) + 8;
    hud_write(stage, start.x, start.y, hud_plain(STAGE_GREY, LAM_ALIGN_LEFT), "watch another car");
}

static void draw_dashboard(const view_stage *stage, const hud_facts *facts, lam_vec2 corner,
                           float height) {
    const game_car *car = &stage->seen->cars[stage->followed];
    const float left = corner.x + HUD_PADDING;
    const float room = HUD_WIDTH - 2 * HUD_PADDING;
    const lam_text_style label = hud_small(STAGE_GREY, LAM_ALIGN_LEFT);
    const lam_text_style figure = hud_huge(STAGE_WHITE, LAM_ALIGN_RIGHT);
    hud_draw_panel(stage, corner, lam_vec2_make(HUD_WIDTH, height));
    lam_canvas_text(stage->canvas, lam_vec2_make(left + 84, corner.y + 30), &figure, "%ld",
                    lroundf(lam_vec2_length(car->motion.velocity) * HUD_KILOMETRES_AN_HOUR));
    hud_write(stage, left + 90, corner.y + 39, label, "km/h");
    hud_draw_meter(stage, lam_vec2_make(left + 130, corner.y + 24), room - 130,
                   car->levers.throttle, STAGE_GREEN);
    hud_draw_meter(stage, lam_vec2_make(left + 130, corner.y + 38), room - 130,
                   -car->levers.throttle, STAGE_RED);

    float y = corner.y + 66;
    hud_write(stage, left, y, label, "TYRES");
    hud_draw_tyre(stage, lam_vec2_make(left + 62, y), car->tyres);
    hud_draw_meter(stage, lam_vec2_make(left + 84, y), room - 84, 1 - car->wear,
                   car->wear > 0.75f  ? STAGE_RED
                   : car->wear > 0.5f ? STAGE_YELLOW
                                      : STAGE_GREEN);
    y += 20;
    hud_write(stage, left, y,
              hud_small(car->shelter > 0 ? SHELL_ACCENT : STAGE_GREY, LAM_ALIGN_LEFT),
              "SLIPSTREAM");
    hud_draw_meter(stage, lam_vec2_make(left + 84, y), room - 84,
                   car->shelter / lam_max(stage->seen->rules->wake_shelter, 0.01f), SHELL_ACCENT);
    if (hud_is_driven(stage)) {
        draw_switches(stage, facts, lam_vec2_make(left, y + 26));
    } else {
        draw_driver(stage, lam_vec2_make(left, y + 26));
    }
}

void hud_draw(const view_stage *stage, const hud_facts *facts) {
    const float gap = 6;
    const float dashboard = 180;
    const float right = stage->screen.x - HUD_MARGIN - HUD_WIDTH;
    const float bottom = stage->screen.y - SHELL_BAR_HEIGHT - HUD_MARGIN;
    hud_draw_order(stage, lam_vec2_make(HUD_MARGIN, HUD_MARGIN));
    hud_draw_map(stage, facts->road, lam_vec2_make(HUD_MARGIN, bottom - MAP_HEIGHT),
                 lam_vec2_make(HUD_WIDTH, MAP_HEIGHT));
    float y = hud_draw_times(stage, lam_vec2_make(right, HUD_MARGIN)) + gap;
    if (!stage->seen->trial) {
        y = draw_weather(stage, lam_vec2_make(right, y)) + gap;
    }
    if (facts->rivals && stage->seen->car_count > 1) {
        y = draw_rivals(stage, *facts->rivals, lam_vec2_make(right, y)) + gap;
    }
    draw_radio(stage, lam_vec2_make(right, y));
    draw_dashboard(stage, facts, lam_vec2_make(right, bottom - dashboard), dashboard);
    hud_draw_cues(stage, facts);
}
