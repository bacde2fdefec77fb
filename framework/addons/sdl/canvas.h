/* The inside of a canvas, and the pixel arithmetic that its painters share. */
#ifndef LAMINA_SDL_CANVAS_H
#define LAMINA_SDL_CANVAS_H

#include "fonts.h"

/* Pixels from `left` and `top` up to, but not including, `right` and `bottom`. */
typedef struct pixel_box {
    int32_t left, top, right, bottom;
} pixel_box;

struct lam_canvas {
    lam_allocator allocator;
    int32_t width, height;
    uint32_t *pixels; /* ARGB, the colours premultiplied by alpha */
    float *scratch;   /* one for each pixel, to gather a shape before painting; zero otherwise */
    uint32_t *kept;   /* pixels, or NULL */
    bool opaque, kept_opaque;

    /* The camera: a position lands on the pixel origin + x * x_axis + y * y_axis. */
    lam_vec2 origin, x_axis, y_axis;
    float scale;        /* pixels in a camera unit */
    float screen_scale; /* pixels in a screen unit */
    pixel_box clip;

    font_cache fonts;

    SDL_Renderer *renderer; /* that last showed it, and owns the texture */
    SDL_Texture *texture;
    bool texture_opaque;
};

struct lam_image {
    lam_allocator allocator;
    int32_t width, height;
    uint32_t *pixels; /* as a canvas's */
};

static inline lam_vec2 canvas_project(const lam_canvas *canvas, lam_vec2 position) {
    return lam_vec2_advance(lam_vec2_advance(canvas->origin, canvas->x_axis, position.x),
                            canvas->y_axis, position.y);
}

/* Clamps before converting, so any float is safe; NaN gives `least`. */
static inline int32_t pixel_within(float place, int32_t least, int32_t most) {
    return (int32_t)lam_clamp(place, (float)least, (float)most);
}

/* The visible pixels that touch a box. */
static inline pixel_box canvas_box(const lam_canvas *canvas, lam_vec2 least, lam_vec2 most,
                                   float margin) {
    const pixel_box clip = canvas->clip;
    return (pixel_box){pixel_within(least.x - margin, clip.left, clip.right),
                       pixel_within(least.y - margin, clip.top, clip.bottom),
                       pixel_within(most.x + margin + 1, clip.left, clip.right),
                       pixel_within(most.y + margin + 1, clip.top, clip.bottom)};
}

static inline size_t canvas_row(const lam_canvas *canvas, int32_t y) {
    return (size_t)y * (size_t)canvas->width;
}

/* Whether there are points, and all land on finite pixels. */
bool lam_canvas_can_project(const lam_canvas *canvas, const lam_vec2 *points, uint32_t count);

enum {
    CORNER_STEPS = 8,
    ROUNDED_POINTS = 4 * (CORNER_STEPS + 1),
};

/* Stores a rectangle's outline, and returns how many points that took. */
uint32_t lam_canvas_round_corners(lam_vec2 least, lam_vec2 most, float corner,
                                  lam_vec2 points[ROUNDED_POINTS]);

/* A colour made ready for blending, with two channels in each word. */
typedef struct ink {
    uint32_t red_blue, alpha_green;
    float strength; /* 0 to 256 */
    bool additive;
} ink;

enum {
    INK_LANES = 0x00ff00ff,
    INK_HALF = 0x00800080,
    INK_FULL = 256,
};

static inline ink ink_of(lam_color color, bool additive) {
    return (ink){(uint32_t)color.red << 16 | color.blue, 0xffU << 16 | color.green,
                 (float)color.alpha * ((float)INK_FULL / 255), additive};
}

static inline uint32_t ink_add_lanes(uint32_t lanes, uint32_t light, uint32_t amount) {
    const uint32_t sum = lanes + ((light * amount + INK_HALF) >> 8 & INK_LANES);
    return (sum | (sum >> 8 & 0x00010001) * 0xff) & INK_LANES;
}

static inline uint32_t ink_mix_lanes(uint32_t lanes, uint32_t over, uint32_t amount) {
    return (over * amount + lanes * (INK_FULL - amount) + INK_HALF) >> 8 & INK_LANES;
}

/* From an alpha, 0 to 255, to an amount, 0 to INK_FULL. */
static inline uint32_t pixel_amount(uint32_t alpha) {
    return alpha + (alpha >> 7);
}

static inline uint32_t pixel_mix(uint32_t from, uint32_t to, uint32_t amount) {
    return ink_mix_lanes(from & INK_LANES, to & INK_LANES, amount) |
           ink_mix_lanes(from >> 8 & INK_LANES, to >> 8 & INK_LANES, amount) << 8;
}

/* `coverage` is from 0 to 1. */
static inline uint32_t ink_apply(ink paint, uint32_t pixel, float coverage) {
    const uint32_t amount = (uint32_t)(int32_t)(paint.strength * coverage + 0.5f);
    const uint32_t red_blue = pixel & INK_LANES;
    const uint32_t alpha_green = pixel >> 8 & INK_LANES;
    if (paint.additive) {
        return ink_add_lanes(red_blue, paint.red_blue, amount) |
               ink_add_lanes(alpha_green, paint.alpha_green, amount) << 8;
    }
    return ink_mix_lanes(red_blue, paint.red_blue, amount) |
           ink_mix_lanes(alpha_green, paint.alpha_green, amount) << 8;
}

#endif
