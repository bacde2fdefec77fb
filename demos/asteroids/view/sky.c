#include "sky.h"

#include <lamina/base/random.h>

enum {
    STARS = 260,
    BRIGHT_STARS = 9,
    FAR_STARS = 900,
    CLOUDS = 240,
    ARC_POINTS = 32, /* along a half circle */
    SHADES = 22,     /* steps from day to night */
};

#define PLANET_TILT (-0.32f)

static lam_vec2 pick_point(lam_random *dice, lam_vec2 size) {
    const float x = lam_random_range(dice, 0, size.x);
    const float y = lam_random_range(dice, 0, size.y);
    return lam_vec2_make(x, y);
}

void sky_draw_margins(const view_stage *stage, lam_vec2 screen) {
    lam_random dice = lam_random_make(2, 0);
    for (uint32_t i = 0; i < STARS; i++) {
        const lam_vec2 place = pick_point(&dice, screen);
        const float light = lam_random_range(&dice, 0.1f, 0.45f);
        lam_canvas_fill_circle(stage->canvas, place, 0.7f, lam_color_fade(STAGE_DIM, light));
    }
}

static void draw_sparkle(const view_stage *stage, lam_vec2 place, float reach, lam_color color) {
    const lam_pen pen = {lam_color_fade(color, 0.4f), 0.8f};
    lam_canvas_glow(stage->canvas, place, reach * 1.6f, lam_color_fade(color, 0.5f));
    lam_canvas_line(stage->canvas, lam_vec2_make(place.x - reach, place.y),
                    lam_vec2_make(place.x + reach, place.y), &pen);
    lam_canvas_line(stage->canvas, lam_vec2_make(place.x, place.y - reach),
                    lam_vec2_make(place.x, place.y + reach), &pen);
}

/* A point near the wavy line along which the clouds lie. */
static lam_vec2 pick_in_nebula(lam_random *dice, float along, float width) {
    const float first = lam_random_range(dice, -width, width);
    const float second = lam_random_range(dice, -width, width);
    const float aside = first + second + 70 * lam_sin(along * 8);
    return lam_vec2_make(lam_lerp(-60, MODEL_WIDTH + 60, along) - 0.5f * aside,
                         lam_lerp(70, MODEL_HEIGHT - 130, along) + aside);
}

void sky_draw_nebula(const view_stage *stage) {
    const lam_color hues[] = {{96, 44, 200, 255},
                              {170, 44, 150, 255},
                              {44, 70, 200, 255},
                              {10, 130, 170, 255},
                              {10, 130, 170, 255}};
    lam_canvas_fill_rectangle(stage->canvas, lam_vec2_make(0, 0), model_plane().wrap, 0,
                              STAGE_NIGHT);
    lam_canvas_glow(stage->canvas, lam_vec2_make(170, 170), 520, (lam_color){84, 40, 170, 50});
    lam_canvas_glow(stage->canvas, lam_vec2_make(820, 600), 500, (lam_color){10, 90, 150, 50});
    lam_random dice = lam_random_make(3, 0);
    for (uint32_t i = 0; i < CLOUDS; i++) {
        const float along = lam_random_unit(&dice);
        const float size = lam_random_unit(&dice);
        const lam_vec2 place = pick_in_nebula(&dice, along, 105);
        const float hue = along * (float)(LAM_COUNT(hues) - 2);
        const lam_color color = shell_mix(hues[(int)hue], hues[(int)hue + 1], hue - floorf(hue));
        lam_canvas_glow(stage->canvas, place, 36 + 130 * size * size,
                        lam_color_fade(color, 0.055f));
    }
    for (uint32_t i = 0; i < FAR_STARS; i++) {
        const float along = lam_random_unit(&dice);
        const float light = lam_random_range(&dice, 0.08f, 0.4f);
        const lam_vec2 place = pick_in_nebula(&dice, along, 170);
        lam_canvas_fill_circle(stage->canvas, place, 0.6f, lam_color_fade(STAGE_WHITE, light));
    }
}

void sky_draw_stars(const view_stage *stage, lam_vec2 travelled, const game_thing *planet) {
    const lam_plane plane = model_plane();
    lam_random dice = lam_random_make(1, 0);
    for (uint32_t i = 0; i < STARS; i++) {
        const lam_vec2 home = pick_point(&dice, plane.wrap);
        const float chance = lam_random_unit(&dice);
        const float warmth = lam_random_unit(&dice);
        const float nearness = i < BRIGHT_STARS ? 1 : chance * chance;
        const float twinkle = 0.8f + 0.2f * lam_sin(stage->seconds * (1 + 2 * warmth) + (float)i);
        const lam_vec2 place =
            lam_plane_wrap(&plane, lam_vec2_advance(home, travelled, -0.01f - 0.05f * nearness));
        if (planet && lam_plane_distance(&plane, place, planet->position) < planet->radius) {
            continue;
        }
        const lam_color tint = shell_mix((lam_color){160, 190, 255, 255},
                                         (lam_color){255, 226, 196, 255}, warmth * warmth);
        const lam_color color = lam_color_fade(tint, (0.3f + 0.5f * nearness) * twinkle);
        lam_canvas_fill_circle(stage->canvas, place, 0.7f + 0.6f * nearness, color);
        if (i < BRIGHT_STARS) {
            draw_sparkle(stage, place, 6 * twinkle, color);
        }
    }
}

static float arc_angle(uint32_t point) {
    return LAM_PI * (float)point / (ARC_POINTS - 1);
}

/* Paints the globe from a rippling line of latitude down to the south pole. */
static void draw_band(const view_stage *stage, stage_place globe, float latitude, lam_color color) {
    lam_vec2 points[2 * ARC_POINTS];
    for (uint32_t i = 0; i < ARC_POINTS; i++) {
        const float across = arc_angle(i);
        const float ripple = 0.02f * lam_sin(5 * across + 23 * latitude);
        const float sag = (0.2f * lam_cos(latitude) + ripple) * lam_sin(across);
        points[i] = lam_vec2_limit(
            lam_vec2_make(-lam_cos(across) * lam_cos(latitude), lam_sin(latitude) + sag), 1);
        points[ARC_POINTS + i] =
            lam_vec2_from_angle(lam_lerp(latitude, LAM_PI - latitude, across / LAM_PI));
    }
    stage_figure(stage, globe, points, LAM_COUNT(points), color, NULL);
}

static void draw_night(const view_stage *stage, lam_vec2 center, float radius) {
    const stage_place facing_sun = {center, STAGE_SUN_ANGLE, radius + 0.5f};
    for (uint32_t shade = 0; shade < SHADES; shade++) {
        const float edge = lam_lerp(0.55f, -0.6f, (float)shade / (SHADES - 1));
        lam_vec2 points[2 * ARC_POINTS];
        for (uint32_t i = 0; i < ARC_POINTS; i++) {
            const lam_vec2 rim = lam_vec2_from_angle(arc_angle(i));
            points[i] = lam_vec2_make(-rim.y, rim.x);
            points[ARC_POINTS + i] = lam_vec2_make(edge * rim.y, -rim.x);
        }
        stage_figure(stage, facing_sun, points, LAM_COUNT(points),
                     (lam_color){4, 6, 26, (uint8_t)(8 + 2 * shade)}, NULL);
    }
}

/* `side` is 1 for the half in front of the globe, and -1 for the half behind. */
static void draw_rings(const view_stage *stage, stage_place globe, float side) {
    const struct {
        float reach, width, light;
    } rings[] = {
        {1.36f, 1.2f, 0.3f}, {1.5f, 3.4f, 0.3f}, {1.66f, 1.6f, 0.42f}, {1.78f, 0.8f, 0.2f}};
    for (uint32_t ring = 0; ring < LAM_COUNT(rings); ring++) {
        lam_vec2 points[ARC_POINTS];
        for (uint32_t i = 0; i < ARC_POINTS; i++) {
            const lam_vec2 rim =
                lam_vec2_scale(lam_vec2_from_angle(arc_angle(i)), rings[ring].reach);
            points[i] = lam_vec2_make(rim.x, side * 0.24f * rim.y);
        }
        const lam_color color = lam_color_fade((lam_color){170, 214, 236, 255}, rings[ring].light);
        stage_stroke(stage, globe, points, ARC_POINTS, &(lam_pen){color, rings[ring].width});
    }
}

void sky_draw_planet(const view_stage *stage, lam_vec2 center, float radius) {
    const struct {
        float latitude;
        lam_color color;
    } bands[] = {
        {-1.0f, {92, 186, 214, 255}},  {-0.78f, {160, 222, 226, 255}},
        {-0.66f, {62, 156, 204, 255}}, {-0.42f, {118, 204, 220, 255}},
        {-0.3f, {224, 232, 214, 255}}, {-0.2f, {72, 168, 208, 255}},
        {0.04f, {44, 122, 190, 255}},  {0.2f, {128, 204, 218, 255}},
        {0.32f, {56, 140, 198, 255}},  {0.6f, {40, 102, 176, 255}},
    };
    const stage_place globe = {center, PLANET_TILT, radius};
    const lam_vec2 sun = lam_vec2_from_angle(STAGE_SUN_ANGLE);
    lam_canvas_glow(stage->canvas, lam_vec2_advance(center, sun, radius * 0.2f), radius * 2.1f,
                    (lam_color){50, 150, 255, 170});
    draw_rings(stage, globe, -1);
    lam_canvas_fill_circle(stage->canvas, center, radius, (lam_color){132, 208, 224, 255});
    for (uint32_t i = 0; i < LAM_COUNT(bands); i++) {
        draw_band(stage, globe, bands[i].latitude, bands[i].color);
    }
    draw_night(stage, center, radius);
    lam_canvas_glow(stage->canvas, lam_vec2_advance(center, sun, radius * 0.55f), radius * 0.6f,
                    (lam_color){255, 250, 230, 60});
    const lam_pen air = stage_neon((lam_color){120, 210, 255, 120}, 1.4f);
    lam_canvas_circle(stage->canvas, center, radius, &air);
    draw_rings(stage, globe, 1);
}
