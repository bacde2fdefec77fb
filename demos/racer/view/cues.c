/* What a driver must not miss, in the middle of the screen. */
#include "hud.h"
#include "pits.h"

#include <stdio.h>

#define BANNER_Y 36.0f
#define PIT_NOTICE 450.0f
#define CORNER_NOTICE 400.0f
#define WORN 0.7f

static void draw_lights(const view_stage *stage) {
    const game_observation *seen = stage->seen;
    const float pitch = 50;
    const lam_vec2 size = {pitch * GAME_LIGHTS + 14, pitch + 14};
    const lam_vec2 corner = {(stage->screen.x - size.x) / 2, BANNER_Y - 24};
    hud_draw_panel(stage, corner, size);
    for (uint32_t i = 0; i < GAME_LIGHTS; i++) {
        const lam_vec2 center = {corner.x + 7 + ((float)i + 0.5f) * pitch, corner.y + size.y / 2};
        const bool going = seen->phase != GAME_GRID;
        const lam_color color = going ? STAGE_GREEN : (lam_color){255, 40, 30, 255};
        const bool lit = going || i < seen->lights;
        lam_canvas_fill_circle(stage->canvas, center, 19,
                               lit ? color : (lam_color){46, 40, 46, 255});
        if (lit) {
            lam_canvas_glow(stage->canvas, center, 44, lam_color_fade(color, 0.7f));
        }
    }
}

static void draw_banner(const view_stage *stage, const char *text, lam_color color) {
    const lam_text_style style = hud_large(stage_ink_on(color), LAM_ALIGN_CENTER);
    const lam_vec2 center = {stage->screen.x / 2, BANNER_Y};
    const lam_vec2 half = {lam_canvas_text_width(stage->canvas, &style, text) / 2 + 20, 19};
    lam_canvas_fill_rectangle(stage->canvas, lam_vec2_subtract(center, half),
                              lam_vec2_add(center, half), 5, lam_color_fade(color, 0.92f));
    hud_write(stage, center.x, center.y, style, text);
}

static void draw_flags(const view_stage *stage, const hud_facts *facts) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[stage->followed];
    char text[48];
    if (seen->phase == GAME_GRID || seen->clock < 0.8f) {
        draw_lights(stage);
    } else if (car->timing.finished > 0) {
        snprintf(text, sizeof text, seen->car_count > 1 ? "FINISHED · P%u" : "FINISHED",
                 car->place);
        draw_banner(stage, text, STAGE_WHITE);
    } else if (facts->wrong_way > 0.8f) {
        draw_banner(stage, "WRONG WAY", STAGE_RED);
    } else if (car->penalty > 0) {
        snprintf(text, sizeof text, "SHORT CUT · slowed for %ld s", lroundf(ceilf(car->penalty)));
        draw_banner(stage, text, STAGE_YELLOW);
    } else if (car->blue_flag) {
        draw_banner(stage, "BLUE FLAG · let it by", (lam_color){36, 108, 232, 255});
    } else if (seen->phase == GAME_FLAG) {
        draw_banner(stage, "THE FLAG IS OUT", STAGE_WHITE);
    }
}

/* An arrow that goes up the screen, and then bends as the road will. */
static void draw_bend(const view_stage *stage, lam_vec2 center, float turn, lam_color color) {
    enum {
        STEPS = 12
    };
    lam_vec2 points[STEPS + 1] = {{0, 0}};
    lam_vec2 least = {0, 0};
    lam_vec2 most = {0, 0};
    lam_vec2 forward = {0, -1};
    for (uint32_t i = 1; i <= STEPS; i++) {
        forward = lam_vec2_from_angle(-LAM_PI / 2 - turn * lam_clamp(((float)i - 4) / 6, 0, 1));
        points[i] = lam_vec2_advance(points[i - 1], forward, 2.2f + 0.5f * fabsf(turn));
        least = lam_vec2_make(lam_min(least.x, points[i].x), lam_min(least.y, points[i].y));
        most = lam_vec2_make(lam_max(most.x, points[i].x), lam_max(most.y, points[i].y));
    }
    center = lam_vec2_advance(center, lam_vec2_add(least, most), -0.5f);
    for (uint32_t i = 0; i <= STEPS; i++) {
        points[i] = lam_vec2_add(points[i], center);
    }
    const stage_place end = {points[STEPS], forward};
    const lam_vec2 head[] = {stage_point(end, 6, 0), stage_point(end, -3, 6.5f),
                             stage_point(end, -3, -6.5f)};
    lam_canvas_path(stage->canvas, points, LAM_COUNT(points), &(lam_pen){color, 4});
    lam_canvas_fill_polygon(stage->canvas, head, LAM_COUNT(head), color);
}

typedef struct sign {
    char heading[32], detail[48];
    lam_color color;
    float turn;
    float progress; /* above 0, a meter takes the arrow's place */
} sign;

static void draw_sign(const view_stage *stage, const sign *shown) {
    const lam_vec2 size = {232, 50};
    const lam_vec2 corner = {(stage->screen.x - size.x) / 2,
                             stage->screen.y - SHELL_BAR_HEIGHT - HUD_MARGIN - size.y};
    const float left = corner.x + (shown->progress > 0 ? 14.0f : 58.0f);
    hud_draw_panel(stage, corner, size);
    hud_write(stage, left, corner.y + 17, hud_large(shown->color, LAM_ALIGN_LEFT), shown->heading);
    hud_write(stage, left, corner.y + 37, hud_plain(STAGE_GREY, LAM_ALIGN_LEFT), shown->detail);
    if (shown->progress > 0) {
        hud_draw_meter(stage, lam_vec2_make(left, corner.y + 38), size.x - 28, shown->progress,
                       shown->color);
    } else {
        draw_bend(stage, lam_vec2_make(corner.x + 29, corner.y + 26), shown->turn, shown->color);
    }
}

static bool wants_tyres(const view_stage *stage, const hud_facts *facts) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[stage->followed];
    game_tyres called;
    return hud_is_driven(stage) && !seen->trial && car->timing.laps + 1 < seen->laps &&
           (assembly_calls_in(stage->minds, stage->followed, &called) || car->wear > WORN ||
            car->tyres != keys_next_tyres(facts->keys));
}

static long in_fives(float value) {
    return 5 * lroundf(value / 5);
}

static bool find_pit_sign(const view_stage *stage, const hud_facts *facts, sign *made) {
    const game_observation *seen = stage->seen;
    const game_car *car = &seen->cars[stage->followed];
    const circuit_pits *pits = &seen->circuit->pits;
    const char *side = pits->side > 0 ? "left" : "right";
    if (!pits->lane) {
        return false;
    }
    const float to_entry = stage_ahead(seen->circuit, car->spot.along, pits->entry);
    const float to_box = car->pit == GAME_PIT_IN ? pits_to_box(seen, stage->followed) : -INFINITY;
    if (car->pit == GAME_PIT_SERVICE) {
        const float left = car->service_left / lam_max(seen->rules->pit_seconds, MODEL_TICK);
        *made = (sign){"NEW TYRES", "", STAGE_YELLOW, .progress = lam_max(1 - left, 0.01f)};
    } else if (to_box > -3) {
        *made = (sign){"YOUR BOX", "", STAGE_YELLOW, 0.6f * pits->side};
        snprintf(made->detail, sizeof made->detail, "stop in %ld m, on the %s",
                 lroundf(lam_max(to_box, 0)), side);
    } else if (car->pit != GAME_ON_TRACK) {
        *made = (sign){"PIT EXIT", "the limiter is on", STAGE_GREEN};
    } else if (to_entry < PIT_NOTICE && wants_tyres(stage, facts)) {
        *made = (sign){"PIT ENTRY", "", STAGE_YELLOW, 0.6f * pits->side};
        snprintf(made->detail, sizeof made->detail, "in %ld m, on the %s", in_fives(to_entry),
                 side);
    } else {
        return false;
    }
    return true;
}

static sign corner_sign(guide_hint hint) {
    sign made = {"BRAKE", "", hint.brake ? STAGE_RED : STAGE_WHITE,
                 copysignf(lam_clamp(fabsf(hint.turn), 0.5f, LAM_PI), hint.turn)};
    if (!hint.brake) {
        snprintf(made.heading, sizeof made.heading, "%ld m", in_fives(hint.distance));
    }
    snprintf(made.detail, sizeof made.detail, "%s at %ld km/h", made.turn > 0 ? "left" : "right",
             in_fives(hint.speed * HUD_KILOMETRES_AN_HOUR));
    return made;
}

void hud_draw_cues(const view_stage *stage, const hud_facts *facts) {
    const game_car *car = &stage->seen->cars[stage->followed];
    const guide_hint hint = guide_next_corner(facts->guide, stage);
    const bool cornering = hud_is_driven(stage) && hint.known && hint.distance < CORNER_NOTICE &&
                           car->pit == GAME_ON_TRACK && stage->seen->phase != GAME_GRID &&
                           facts->wrong_way == 0;
    sign shown;
    draw_flags(stage, facts);
    if (!(cornering && hint.brake) && find_pit_sign(stage, facts, &shown)) {
        draw_sign(stage, &shown);
    } else if (cornering) {
        shown = corner_sign(hint);
        draw_sign(stage, &shown);
    }
}
