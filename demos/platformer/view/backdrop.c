/* The sky, the layers that slide behind the level, and what drifts in the air. */
#include "scenery.h"

enum {
    MOTES = 22,
};

/* Shares of the camera's movement. Each low layer moves twice as fast as the one behind it. */
static const float HIGH_PARALLAX = 0.06f;
static const float NEAREST_PARALLAX = 0.48f;
static const float MOTE_PARALLAX = 0.7f;
static const float UPWARD_SHARE = 0.5f; /* of those, for a climb */

static const float WINDS[ART_THEMES] = {3, 0, 5}; /* of the high layer, in pixels a second */

static float wrapped(float value, float period) {
    return value - floorf(value / period) * period;
}

static void draw_layer(const view_stage *stage, art_frame frame, float scroll, float top) {
    const float width = art_size(frame).x;
    const float start = -wrapped(scroll, width);
    for (int32_t lap = 0; start + (float)lap * width < STAGE_WIDTH; lap++) {
        shell_atlas_draw(frame.atlas, stage->canvas, frame.index,
                         lam_vec2_make(start + (float)lap * width, top),
                         lam_vec2_make(start + (float)(lap + 1) * width, top + art_size(frame).y),
                         (lam_sprite){0});
    }
}

/* Thistledown by day, and fireflies or sparks by night. Each one's path follows from its number. */
static void draw_motes(const view_stage *stage, lam_vec2 scroll) {
    const lam_vec2 drifts[ART_THEMES] = {{-14, 5}, {2, -3}, {-10, -14}};
    const lam_color lights[ART_THEMES] = {{0}, {166, 242, 212, 255}, {251, 170, 80, 255}};
    const float margin = 10;
    for (int32_t i = 0; i < MOTES; i++) {
        lam_random random = lam_random_make(1, (uint64_t)i);
        const float pace = lam_random_range(&random, 0.6f, 1.4f);
        const float beat = stage->seconds * pace + (float)i;
        lam_vec2 place = lam_vec2_scale(drifts[stage->theme], stage->seconds * pace);
        place = lam_vec2_advance(place, scroll, -MOTE_PARALLAX * pace);
        place.x += lam_random_range(&random, 0, STAGE_WIDTH) + 9 * sinf(beat);
        place.y += lam_random_range(&random, 0, STAGE_HEIGHT) + 6 * cosf(beat * 1.3f);
        place = lam_vec2_make(wrapped(place.x, STAGE_WIDTH + 2 * margin) - margin,
                              wrapped(place.y, STAGE_HEIGHT + 2 * margin) - margin);
        if (stage->theme == ART_MEADOW) {
            stage_center(stage, art_step(stage->clips[ART_FLUFF], 0), place,
                         (lam_sprite){.fade = 0.3f});
            continue;
        }
        const lam_color light = lam_color_fade(lights[stage->theme], 0.6f + 0.4f * sinf(beat * 2));
        lam_canvas_glow(stage->canvas, place, 7, lam_color_fade(light, 0.4f));
        lam_canvas_fill_rectangle(stage->canvas, stage_offset(place, -0.5f, -0.5f),
                                  stage_offset(place, 0.5f, 0.5f), 0, light);
    }
}

void backdrop_draw(const view_stage *stage) {
    const lam_vec2 scroll = {stage->screen.least.x * ART_TILE,
                             (stage->screen.most.y - (float)stage->level->height) * ART_TILE};
    draw_layer(stage, art_step(stage->clips[ART_SKY], 0), 0, 0);
    draw_layer(stage, art_step(stage->clips[ART_HIGH], 0),
               scroll.x * HIGH_PARALLAX + stage->seconds * WINDS[stage->theme], 0);
    const uint32_t count = art_length(stage->clips[ART_LOW]);
    for (uint32_t i = 0; i < count; i++) {
        const art_frame frame = art_step(stage->clips[ART_LOW], i);
        const float parallax = ldexpf(NEAREST_PARALLAX, (int)i + 1 - (int)count);
        const float sunk = lam_max(-scroll.y, 0) * parallax * UPWARD_SHARE;
        draw_layer(stage, frame, scroll.x * parallax, STAGE_HEIGHT - art_size(frame).y + sunk);
    }
    draw_motes(stage, scroll);
}
