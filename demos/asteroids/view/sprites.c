#include "sprites.h"

#include <lamina/base/random.h>

enum {
    MOST_CORNERS = 6 + 2 * MODEL_LARGEST_ROCK,
    OVAL_POINTS = 24,
    RUNNING_LIGHTS = 8,
    MOST_PIPS = 9,
    GROWING_TICKS = 18,  /* in which a new thing swells to its size */
    WARNING_TICKS = 120, /* for which a power-up blinks before it goes */
};

#define SHOT_TRAIL 34.0f

static lam_color dark(lam_color color, float share) {
    return shell_mix(STAGE_NIGHT, color, share);
}

static float swell(const game_thing *thing) {
    const float ticks =
        (float)(thing->ticks_left && thing->ticks_left < thing->age ? thing->ticks_left
                                                                    : thing->age + 1);
    const float rest = 1 - lam_min(ticks / GROWING_TICKS, 1);
    return 1 - rest * rest;
}

/* ---- Rocks: each id gives its own outline, facets and spin. ---- */

static void draw_facet(const view_stage *stage, const lam_vec2 *corners, uint32_t count,
                       lam_vec2 slope, lam_color color) {
    const float lit = lam_vec2_dot(lam_vec2_normalize(slope), lam_vec2_from_angle(STAGE_SUN_ANGLE));
    lam_canvas_fill_polygon(stage->canvas, corners, count,
                            dark(color, 0.2f + lit * (lit > 0 ? 0.32f : 0.15f)));
}

static void draw_rock(const view_stage *stage, const game_thing *rock, lam_vec2 position) {
    lam_random dice = lam_random_make(rock->id, 0);
    const float spin = lam_random_range(&dice, -2.4f, 2.4f) / (float)rock->size;
    const float turned = (float)rock->id + spin * ((float)rock->age * MODEL_TICK - stage->lag);
    const uint32_t count = 6 + 2 * (rock->size % (MODEL_LARGEST_ROCK + 1));
    const lam_color color = stage_color_of(rock);
    lam_vec2 rim[MOST_CORNERS];
    lam_vec2 crown[MOST_CORNERS / 2];
    for (uint32_t i = 0; i < count; i++) {
        const float skew = lam_random_range(&dice, -0.3f, 0.3f);
        const float bulge = lam_random_range(&dice, 0.9f, 1.12f);
        const float notch = lam_random_chance(&dice, 0.35f) && i % 2 ? 0.76f : 1;
        const float height = lam_random_range(&dice, 0.3f, 0.62f);
        const lam_vec2 way =
            lam_vec2_from_angle(turned + ((float)i + skew) * LAM_TAU / (float)count);
        rim[i] = lam_vec2_advance(position, way, rock->radius * bulge * notch);
        if (i % 2 == 0) {
            crown[i / 2] = lam_vec2_advance(position, way, rock->radius * height);
        }
    }
    lam_canvas_fill_polygon(stage->canvas, rim, count, dark(color, 0.24f));
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 next = rim[(i + 1) % count];
        const lam_vec2 side[] = {rim[i], next, crown[(i + 1) % count / 2]};
        draw_facet(stage, side, 3, lam_vec2_perpendicular(lam_vec2_subtract(rim[i], next)), color);
        if (i % 2) {
            const lam_vec2 shoulder[] = {rim[i], side[2], crown[i / 2]};
            draw_facet(stage, shoulder, 3, lam_vec2_subtract(rim[i], position), dark(color, 0.8f));
        }
    }
    if (rock->size > 1) {
        lam_canvas_polygon(stage->canvas, crown, count / 2,
                           &(lam_pen){lam_color_fade(color, 0.25f), 0.9f});
    }
    const lam_pen outline = stage_neon(color, 1.3f + 0.12f * (float)rock->size);
    lam_canvas_polygon(stage->canvas, rim, count, &outline);
}

/* ---- The ship ---- */

/* `nozzle` points the way that the fire goes, and its size is the flame's length. */
static void draw_flame(const view_stage *stage, stage_place nozzle, float width, lam_color color) {
    const lam_vec2 tongue[] = {
        {0, -width * 0.7f}, {0.22f, -width}, {1, 0}, {0.22f, width}, {0, width * 0.7f}};
    lam_canvas_glow(stage->canvas, stage_point(nozzle, lam_vec2_make(0.3f, 0)), nozzle.size * 1.2f,
                    lam_color_fade(color, 0.7f));
    stage_figure(stage, nozzle, tongue, LAM_COUNT(tongue), lam_color_fade(color, 0.85f), NULL);
    nozzle.size *= 0.6f;
    stage_figure(stage, nozzle, tongue, LAM_COUNT(tongue), (lam_color){255, 246, 214, 255}, NULL);
}

static stage_place nozzle_at(stage_place hull, float x, float y, float angle, float length) {
    return (stage_place){stage_point(hull, lam_vec2_make(x, y)), hull.angle + angle,
                         hull.size * length};
}

static void draw_engines(const view_stage *stage, stage_place hull, const assembly_pose *pose) {
    const float flickers[] = {1, 0.74f, 0.92f, 0.66f};
    const float flicker = flickers[pose->engine_frame % LAM_COUNT(flickers)];
    if (pose->engine > 0) {
        draw_flame(stage, nozzle_at(hull, -0.55f, 0, LAM_PI, 1.9f * flicker), 0.17f, STAGE_FLAME);
    }
    for (int side = -1; pose->engine < 0 && side <= 1; side += 2) {
        draw_flame(stage, nozzle_at(hull, -0.1f, 0.66f * (float)side, 0.15f * (float)side, flicker),
                   0.14f, STAGE_FLAME);
    }
    if (pose->jet != 0) {
        const float side = (float)-pose->jet;
        draw_flame(stage, nozzle_at(hull, 0.55f, 0.24f * side, 1.4f * side, 0.6f), 0.16f,
                   STAGE_CYAN);
    }
}

static void draw_muzzle_flash(const view_stage *stage, lam_vec2 muzzle, float recoil,
                              lam_color color) {
    if (recoil > 0) {
        lam_canvas_glow(stage->canvas, muzzle, 10 + 16 * recoil, lam_color_fade(color, recoil));
        lam_canvas_fill_circle(stage->canvas, muzzle, 3 * recoil, STAGE_WHITE);
    }
}

static void draw_ship(const view_stage *stage, const game_thing *ship, const assembly_pose *pose,
                      lam_vec2 position) {
    static const lam_vec2 wings[] = {{0.2f, -0.3f},   {-0.42f, -0.92f}, {-0.86f, -0.84f},
                                     {-0.5f, -0.3f},  {-0.5f, 0.3f},    {-0.86f, 0.84f},
                                     {-0.42f, 0.92f}, {0.2f, 0.3f}};
    static const lam_vec2 body[] = {
        {1.15f, 0}, {-0.1f, 0.4f}, {-0.62f, 0.24f}, {-0.62f, -0.24f}, {-0.1f, -0.4f}};
    static const lam_vec2 canopy[] = {{0.55f, 0}, {0, 0.15f}, {-0.2f, 0}, {0, -0.15f}};
    stage_place hull = {position, ship->heading, ship->radius};
    hull.position = stage_point(hull, lam_vec2_make(-0.1f * pose->recoil, 0));
    lam_canvas_glow(stage->canvas, position, ship->radius * 3.2f, lam_color_fade(STAGE_CYAN, 0.3f));
    draw_engines(stage, hull, pose);
    const lam_pen edge = stage_neon(STAGE_CYAN, 1.5f);
    stage_figure(stage, hull, wings, LAM_COUNT(wings), dark(STAGE_CYAN, 0.3f), &edge);
    stage_figure(stage, hull, body, LAM_COUNT(body), dark(STAGE_CYAN, 0.45f),
                 &(lam_pen){STAGE_WHITE, 1.6f});
    stage_figure(stage, hull, canopy, LAM_COUNT(canopy), STAGE_WHITE, NULL);
    draw_muzzle_flash(stage, stage_point(hull, body[0]), pose->recoil, STAGE_CYAN);
}

void sprites_draw_shield(const view_stage *stage, lam_vec2 position, float radius,
                         lam_color color) {
    const lam_pen pen = stage_neon(color, 1.5f);
    lam_canvas_fill_circle(stage->canvas, position, radius, lam_color_fade(color, 0.1f));
    for (int i = 0; i < 3; i++) {
        lam_canvas_arc(stage->canvas, position, radius, stage->seconds * 3 + (float)i * LAM_TAU / 3,
                       LAM_TAU / 4, &pen);
    }
}

/* ---- Saucers ---- */

static void draw_oval(const view_stage *stage, stage_place hull, lam_vec2 center, lam_vec2 size,
                      lam_color fill, const lam_pen *pen) {
    lam_vec2 points[OVAL_POINTS];
    for (uint32_t i = 0; i < OVAL_POINTS; i++) {
        const lam_vec2 way = lam_vec2_from_angle((float)i * LAM_TAU / OVAL_POINTS);
        points[i] = lam_vec2_make(center.x + way.x * size.x, center.y + way.y * size.y);
    }
    stage_figure(stage, hull, points, OVAL_POINTS, fill, pen);
}

static void draw_hull(const view_stage *stage, game_saucer_kind kind, stage_place hull,
                      lam_color color) {
    static const lam_vec2 blades[] = {{0, -0.8f},     {0.45f, -0.3f},   {1.05f, -0.75f},
                                      {1.3f, 0.05f},  {0.85f, 0.8f},    {0.6f, 0.3f},
                                      {0, 0.6f},      {-0.6f, 0.3f},    {-0.85f, 0.8f},
                                      {-1.3f, 0.05f}, {-1.05f, -0.75f}, {-0.45f, -0.3f}};
    static const lam_vec2 skirt[] = {{-1.15f, 0.15f}, {-0.95f, 0.95f}, {-0.55f, 0.5f},
                                     {-0.3f, 1.05f},  {0, 0.55f},      {0.3f, 1.05f},
                                     {0.55f, 0.5f},   {0.95f, 0.95f},  {1.15f, 0.15f}};
    const lam_pen edge = stage_neon(color, 1.6f);
    if (kind == GAME_SAUCER_DANCER) {
        draw_oval(stage, hull, lam_vec2_make(0, -0.25f), lam_vec2_make(0.55f, 0.55f),
                  dark(color, 0.5f), &edge);
        draw_oval(stage, hull, lam_vec2_make(0, 0.12f), lam_vec2_make(1.25f, 0.48f),
                  dark(color, 0.22f), &edge);
    } else if (kind == GAME_SAUCER_HUNTER) {
        stage_figure(stage, hull, blades, LAM_COUNT(blades), dark(color, 0.25f), &edge);
    } else {
        stage_figure(stage, hull, skirt, LAM_COUNT(skirt), dark(color, 0.12f), &edge);
        draw_oval(stage, hull, lam_vec2_make(0, -0.15f), lam_vec2_make(1.15f, 0.72f),
                  dark(color, 0.25f), &edge);
    }
}

/* One for each hit that a saucer has left. The pilot knows that number, so a player must see it. */
static void draw_pips(const view_stage *stage, stage_place hull, uint32_t hits, lam_color color) {
    const uint32_t count = hits < MOST_PIPS ? hits : MOST_PIPS;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 offset = {8 * ((float)i - (float)(count - 1) / 2), hull.size + 8};
        lam_canvas_fill_circle(stage->canvas, lam_vec2_add(hull.position, offset), 2.5f, color);
    }
}

static void draw_saucer(const view_stage *stage, const game_thing *saucer,
                        const assembly_pose *pose, lam_vec2 position) {
    const lam_color color = stage_color_of(saucer);
    const float bank = lam_clamp(saucer->velocity.x / 600, -0.3f, 0.3f);
    const stage_place hull = {position, bank, saucer->radius * swell(saucer)};
    lam_canvas_glow(stage->canvas, position, hull.size * 3, lam_color_fade(color, 0.35f));
    draw_hull(stage, saucer->variant, hull, color);
    for (uint32_t i = 0; i < RUNNING_LIGHTS; i++) {
        const lam_vec2 way = lam_vec2_from_angle((float)i * LAM_TAU / RUNNING_LIGHTS);
        const lam_vec2 lamp = stage_point(hull, lam_vec2_make(0.9f * way.x, 0.08f + 0.28f * way.y));
        const bool lit = i % (RUNNING_LIGHTS / 2) == pose->lights_frame % (RUNNING_LIGHTS / 2);
        lam_canvas_fill_circle(stage->canvas, lamp, lit ? 2 : 1.2f, lit ? STAGE_WHITE : color);
    }
    const stage_place turret = {position, pose->turret, hull.size};
    const lam_vec2 muzzle = stage_point(turret, lam_vec2_make(1 - 0.35f * pose->recoil, 0));
    lam_canvas_line(stage->canvas, position, muzzle, &(lam_pen){STAGE_NIGHT, 5.5f});
    lam_canvas_line(stage->canvas, position, muzzle, &(lam_pen){STAGE_WHITE, 2.4f});
    lam_canvas_fill_circle(stage->canvas, position, hull.size * 0.26f, STAGE_WHITE);
    lam_canvas_fill_circle(stage->canvas, position, hull.size * 0.14f, dark(color, 0.7f));
    draw_pips(stage, hull, saucer->size, color);
    draw_muzzle_flash(stage, muzzle, pose->recoil, color);
}

/* ---- Shots and power-ups ---- */

static void draw_shot(const view_stage *stage, const game_thing *shot, lam_vec2 position) {
    const lam_color color = stage_color_of(shot);
    const bool hostile = shot->kind == GAME_SAUCER_SHOT;
    const float flown =
        lam_vec2_length(shot->velocity) * ((float)shot->age * MODEL_TICK - stage->lag);
    const float trail = lam_clamp(flown, 0, hostile ? SHOT_TRAIL / 2 : SHOT_TRAIL);
    const lam_vec2 back = lam_vec2_scale(lam_vec2_normalize(shot->velocity), -trail);
    lam_canvas_line(stage->canvas, position, lam_vec2_add(position, back),
                    &(lam_pen){lam_color_fade(color, 0.35f), 1.6f, .additive = true});
    lam_canvas_line(stage->canvas, position, lam_vec2_advance(position, back, 0.45f),
                    &(lam_pen){color, 2.4f, 7, true});
    lam_canvas_glow(stage->canvas, position, hostile ? 20 : 10, color);
    lam_canvas_fill_circle(stage->canvas, position, hostile ? 3 : 1.8f, STAGE_WHITE);
}

static void draw_emblem(const view_stage *stage, game_power power, stage_place badge) {
    const lam_pen pen = {STAGE_WHITE, 1.8f};
    for (int i = -1; i <= 1; i++) {
        const float step = (float)i;
        if (power == GAME_POWER_RAPID) {
            const float y = 0.3f * step;
            const lam_vec2 chevron[] = {{-0.36f, y + 0.12f}, {0, y - 0.14f}, {0.36f, y + 0.12f}};
            stage_stroke(stage, badge, chevron, LAM_COUNT(chevron), &pen);
        } else if (power == GAME_POWER_SPREAD) {
            const lam_vec2 ray[] = {{0.08f * step, 0.45f},
                                    {0.45f * step, -0.5f + 0.2f * fabsf(step)}};
            stage_stroke(stage, badge, ray, LAM_COUNT(ray), &pen);
        } else {
            const lam_vec2 barb[] = {{0, -0.55f}, {0.3f * step, i ? -0.15f : 0.55f}};
            stage_stroke(stage, badge, barb, LAM_COUNT(barb), &pen);
        }
    }
}

static void draw_power_up(const view_stage *stage, const game_thing *power_up, lam_vec2 position) {
    const bool blinking = power_up->ticks_left < WARNING_TICKS && power_up->ticks_left / 8 % 2;
    const lam_color color = lam_color_fade(stage_color_of(power_up), blinking ? 0.3f : 1);
    const float size = power_up->radius * swell(power_up);
    lam_vec2 hexagon[6];
    for (uint32_t i = 0; i < LAM_COUNT(hexagon); i++) {
        hexagon[i] = lam_vec2_from_angle((float)i * LAM_TAU / 6);
    }
    lam_canvas_glow(stage->canvas, position, size * (2.8f + 0.4f * lam_sin(stage->seconds * 5)),
                    lam_color_fade(color, 0.5f));
    const lam_pen edge = stage_neon(color, 1.7f);
    stage_figure(stage, (stage_place){position, stage->seconds, size * 1.1f}, hexagon,
                 LAM_COUNT(hexagon), dark(color, 0.2f), &edge);
    draw_emblem(stage, power_up->variant, (stage_place){position, 0, size});
}

const char *sprites_power_name(game_power power) {
    static const char *const names[GAME_POWERS] = {"STANDARD", "RAPID", "SPREAD", "PIERCE"};
    return names[power];
}

float sprites_reach(const game_thing *thing) {
    return thing->kind == GAME_ROCK ? thing->radius * 1.2f + 8 : thing->radius * 3 + SHOT_TRAIL + 8;
}

void sprites_draw(const view_stage *stage, const game_thing *thing, const assembly_pose *pose,
                  lam_vec2 position) {
    switch (thing->kind) {
    case GAME_SHIP:
        draw_ship(stage, thing, pose, position);
        break;
    case GAME_ROCK:
        draw_rock(stage, thing, position);
        break;
    case GAME_SAUCER:
        draw_saucer(stage, thing, pose, position);
        break;
    case GAME_POWER_UP:
        draw_power_up(stage, thing, position);
        break;
    default:
        draw_shot(stage, thing, position);
        break;
    }
}
