/* Paints parts of images. A canvas pixel takes the image's pixels that it covers, by area: at most
 * two each way when enlarging, which keeps pixel art sharp and even at any scale.
 */
#include "canvas.h"

#include <string.h>

enum {
    STRIP = 1280, /* columns painted at a time, so that their rows fit on the stack */
};

/* A canvas pixel's two image pixels along one axis, and the second's share, up to INK_FULL. */
typedef struct sample {
    int32_t first, second;
    uint32_t amount;
} sample;

/* Each channel becomes (channel * keep + alpha * cover) / INK_FULL. */
typedef struct dye {
    bool changes;
    uint32_t keep[4], cover[4]; /* blue, green, red, alpha */
} dye;

typedef struct brush {
    const uint32_t *corner; /* the part's top left pixel */
    ptrdiff_t stride;
    int32_t width, height;
    bool flip_x, flip_y, smooth;
    dye dye;
} brush;

/* One row of the part, stretched over a strip. */
typedef struct stretched_row {
    int32_t source;
    uint32_t any, all; /* its pixels' bits, or-ed and and-ed */
    bool translucent;
    uint32_t pixels[STRIP];
} stretched_row;

static dye dye_of(const lam_sprite *sprite) {
    const bool tinted = memcmp(&sprite->tint, &(lam_color){0}, sizeof sprite->tint) != 0;
    const lam_color tint = tinted ? sprite->tint : (lam_color){255, 255, 255, 255};
    const uint8_t tints[] = {tint.blue, tint.green, tint.red};
    const uint8_t flashes[] = {sprite->flash.blue, sprite->flash.green, sprite->flash.red};
    const float solid = INK_FULL * (1 - lam_clamp(sprite->fade, 0, 1)) * (float)tint.alpha / 255;
    const float flash = (float)sprite->flash.alpha / 255;
    dye made = {tinted || sprite->fade > 0 || flash > 0, .keep[3] = (uint32_t)(solid + 0.5f)};
    for (uint32_t i = 0; i < LAM_COUNT(tints); i++) {
        made.keep[i] = (uint32_t)(solid * (1 - flash) * (float)tints[i] / 255 + 0.5f);
        made.cover[i] = (uint32_t)(solid * flash * (float)flashes[i] / 255 + 0.5f);
        /* Rounding must not leave a colour brighter than its alpha. */
        made.cover[i] = SDL_min(made.cover[i], made.keep[3] - made.keep[i]);
    }
    return made;
}

static inline uint32_t dye_apply(const dye *paint, uint32_t pixel) {
    uint32_t dyed = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t sum =
            (pixel >> 8 * i & 0xff) * paint->keep[i] + (pixel >> 24) * paint->cover[i];
        dyed |= (sum + INK_FULL / 2) / INK_FULL << 8 * i;
    }
    return dyed;
}

static inline uint32_t pixel_over(uint32_t below, uint32_t above) {
    return above + pixel_mix(below, 0, pixel_amount(above >> 24));
}

/* Of a canvas pixel that is centred at `middle` and `span` long, both in image pixels. */
static inline sample sample_at(double middle, double span) {
    span = span < 1 ? span : 1;
    const double start = middle - span / 2;
    const int32_t first = (int32_t)(start + 2) - 2; /* rounds down, for it is above -2 */
    const double beyond = (start + span - (first + 1)) / span;
    const uint32_t amount = beyond > 0 ? (uint32_t)(beyond * INK_FULL + 0.5) : 0;
    return amount < INK_FULL ? (sample){first, first + (amount > 0), amount}
                             : (sample){first + 1, first + 1, 0};
}

/* The same for the canvas pixel at `place`, where `size` image pixels lie from `from` to `to`. */
static sample sample_between(int32_t place, double from, double to, int32_t size, bool flip,
                             bool smooth) {
    const double span = size / (to - from);
    const double middle = (place + 0.5 - from) * span;
    sample found = sample_at(flip ? size - middle : middle, smooth ? 1 : span);
    found.first = SDL_clamp(found.first, 0, size - 1);
    found.second = SDL_clamp(found.second, 0, size - 1);
    return found;
}

/* ---- Upright ---- */

typedef struct strip {
    int32_t count;
    bool blends; /* some column lies between two of the image's */
    sample columns[STRIP];
    stretched_row rows[2]; /* the latest even one and odd one */
} strip;

static const stretched_row *stretch(strip *self, const brush *paint, int32_t source) {
    stretched_row *row = &self->rows[source % 2];
    if (row->source == source) {
        return row;
    }
    const uint32_t *from = paint->corner + source * paint->stride;
    const sample *columns = self->columns;
    const int32_t count = self->count;
    uint32_t *pixels = row->pixels;
    for (int32_t x = 0; !self->blends && x < count; x++) {
        pixels[x] = from[columns[x].first];
    }
    for (int32_t x = 0; self->blends && x < count; x++) {
        const uint32_t first = from[columns[x].first];
        const uint32_t second = from[columns[x].second];
        pixels[x] = first == second ? first : pixel_mix(first, second, columns[x].amount);
    }
    for (int32_t x = 0; paint->dye.changes && x < count; x++) {
        pixels[x] = dye_apply(&paint->dye, pixels[x]);
    }
    uint32_t any = 0;
    uint32_t all = UINT32_MAX;
    uint32_t between = 0;
    for (int32_t x = 0; x < count; x++) {
        any |= pixels[x];
        all &= pixels[x];
        between |= ((pixels[x] >> 24) + 1) & 0xfe; /* 0 only for an alpha of 0 or 255 */
    }
    row->source = source;
    row->any = any;
    row->all = all;
    row->translucent = between != 0;
    return row;
}

/* With no branch, so that the compiler can paint several pixels at once. */
static void paint_over(uint32_t *restrict pixels, const uint32_t *restrict above, int32_t count) {
    for (int32_t x = 0; x < count; x++) {
        pixels[x] = pixel_over(pixels[x], above[x]);
    }
}

static void paint_row(uint32_t *restrict pixels, const stretched_row *restrict row, int32_t count) {
    if (row->all >> 24 == UINT8_MAX) {
        memcpy(pixels, row->pixels, (size_t)count * sizeof *pixels);
    } else if (row->translucent) {
        paint_over(pixels, row->pixels, count);
    } else if (row->any != 0) {
        for (int32_t x = 0; x < count; x++) {
            pixels[x] = (pixels[x] & ((row->pixels[x] >> 31) - 1)) | row->pixels[x];
        }
    }
}

static void paint_between_rows(uint32_t *pixels, const stretched_row *first,
                               const stretched_row *second, uint32_t amount, int32_t count) {
    for (int32_t x = 0; (first->any | second->any) != 0 && x < count; x++) {
        const uint32_t above = first->pixels[x];
        if (above != second->pixels[x] || (above != 0 && above >> 24 != UINT8_MAX)) {
            pixels[x] = pixel_over(pixels[x], pixel_mix(above, second->pixels[x], amount));
        } else if (above != 0) {
            pixels[x] = above;
        }
    }
}

/* Where nearly every pixel is a blend. This works byte by byte, to paint many at once. */
static void paint_smoothly(uint32_t *restrict pixels, const stretched_row *first,
                           const stretched_row *second, uint32_t amount, int32_t count) {
    if ((first->any | second->any) == 0) {
        return;
    }
    uint32_t mixed[STRIP] = {0};
    const uint8_t *from = (const uint8_t *)first->pixels;
    const uint8_t *to = (const uint8_t *)second->pixels;
    const uint16_t share = (uint16_t)amount;
    const uint16_t rest = (uint16_t)(INK_FULL - amount);
    for (int32_t i = 0; i < 4 * count; i++) {
        ((uint8_t *)mixed)[i] = (uint8_t)((uint16_t)(from[i] * rest + to[i] * share + 128) >> 8);
    }
    paint_over(pixels, mixed, count);
}

/* Pixel for pixel. `left` and `top` are where the part's corner lands. */
static void paint_as_it_is(lam_canvas *canvas, const brush *paint, pixel_box box, int32_t left,
                           int32_t top) {
    const int32_t count = box.right - box.left;
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y) + box.left;
        const uint32_t *from = paint->corner + (y - top) * paint->stride + (box.left - left);
        uint32_t all = UINT32_MAX;
        for (int32_t x = 0; x < count; x++) {
            all &= from[x];
        }
        if (all >> 24 == UINT8_MAX) {
            memcpy(pixels, from, (size_t)count * sizeof *pixels);
        } else {
            paint_over(pixels, from, count);
        }
    }
}

static void paint_upright(lam_canvas *canvas, const brush *paint, lam_vec2 first, lam_vec2 second) {
    const float left = floorf(lam_min(first.x, second.x) + 0.5f);
    const float right = floorf(lam_max(first.x, second.x) + 0.5f);
    const float top = floorf(lam_min(first.y, second.y) + 0.5f);
    const float bottom = floorf(lam_max(first.y, second.y) + 0.5f);
    const pixel_box clip = canvas->clip;
    const pixel_box box = {
        pixel_within(left, clip.left, clip.right), pixel_within(top, clip.top, clip.bottom),
        pixel_within(right, clip.left, clip.right), pixel_within(bottom, clip.top, clip.bottom)};
    if (box.left < box.right && box.top < box.bottom && right - left == (float)paint->width &&
        bottom - top == (float)paint->height && !paint->flip_x && !paint->flip_y &&
        !paint->dye.changes) {
        paint_as_it_is(canvas, paint, box, (int32_t)left, (int32_t)top);
        return;
    }
    strip self;
    for (int32_t start = box.left; start < box.right && box.top < box.bottom; start += STRIP) {
        self.count = SDL_min(box.right - start, STRIP);
        self.blends = false;
        self.rows[0].source = self.rows[1].source = -1;
        for (int32_t x = 0; x < self.count; x++) {
            self.columns[x] = sample_between(start + x, (double)left, (double)right, paint->width,
                                             paint->flip_x, paint->smooth);
            self.blends |= self.columns[x].amount > 0;
        }
        for (int32_t y = box.top; y < box.bottom; y++) {
            const sample rows = sample_between(y, (double)top, (double)bottom, paint->height,
                                               paint->flip_y, paint->smooth);
            uint32_t *pixels = canvas->pixels + canvas_row(canvas, y) + start;
            const stretched_row *upper = stretch(&self, paint, rows.first);
            if (rows.first == rows.second) {
                paint_row(pixels, upper, self.count);
            } else if (paint->smooth) {
                paint_smoothly(pixels, upper, stretch(&self, paint, rows.second), rows.amount,
                               self.count);
            } else {
                paint_between_rows(pixels, upper, stretch(&self, paint, rows.second), rows.amount,
                                   self.count);
            }
        }
    }
}

/* ---- Turned ---- */

static uint32_t pixel_of(const brush *paint, int32_t x, int32_t y) {
    const bool inside = x >= 0 && y >= 0 && x < paint->width && y < paint->height;
    return inside ? paint->corner[y * paint->stride + x] : 0;
}

static uint32_t pixel_across(const brush *paint, sample across, int32_t y) {
    return pixel_mix(pixel_of(paint, across.first, y), pixel_of(paint, across.second, y),
                     across.amount);
}

/* `size` is in canvas pixels, and `along` is the direction of the image's x there. */
static void paint_turned(lam_canvas *canvas, const brush *paint, lam_vec2 middle, lam_vec2 size,
                         lam_vec2 along) {
    const lam_vec2 span = {(float)paint->width / size.x, (float)paint->height / size.y};
    const lam_vec2 reach = {(fabsf(along.x) * size.x + fabsf(along.y) * size.y) / 2,
                            (fabsf(along.y) * size.x + fabsf(along.x) * size.y) / 2};
    if (!lam_vec2_is_finite(span) || !lam_vec2_is_finite(reach)) {
        return;
    }
    const lam_vec2 x_axis = lam_vec2_scale(along, paint->flip_x ? -span.x : span.x);
    const lam_vec2 y_axis =
        lam_vec2_scale(lam_vec2_make(-along.y, along.x), paint->flip_y ? -span.y : span.y);
    const lam_vec2 half = {(float)paint->width / 2, (float)paint->height / 2};
    const pixel_box box =
        canvas_box(canvas, lam_vec2_subtract(middle, reach), lam_vec2_add(middle, reach), 1);
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        for (int32_t x = box.left; x < box.right; x++) {
            const lam_vec2 offset = {(float)x + 0.5f - middle.x, (float)y + 0.5f - middle.y};
            const lam_vec2 place = {lam_vec2_dot(offset, x_axis), lam_vec2_dot(offset, y_axis)};
            if (fabsf(place.x) < half.x + 0.5f && fabsf(place.y) < half.y + 0.5f) {
                const sample across =
                    sample_at((double)(half.x + place.x), paint->smooth ? 1 : (double)span.x);
                const sample down =
                    sample_at((double)(half.y + place.y), paint->smooth ? 1 : (double)span.y);
                const uint32_t above =
                    pixel_mix(pixel_across(paint, across, down.first),
                              pixel_across(paint, across, down.second), down.amount);
                pixels[x] = pixel_over(pixels[x], dye_apply(&paint->dye, above));
            }
        }
    }
}

static bool lies_within(lam_image_part part, const lam_image *image) {
    return part.x >= 0 && part.y >= 0 && part.width > 0 && part.height > 0 &&
           part.width <= image->width - part.x && part.height <= image->height - part.y;
}

void lam_canvas_sprite(lam_canvas *canvas, lam_vec2 least, lam_vec2 most,
                       const lam_sprite *sprite) {
    const lam_vec2 corners[] = {least, most};
    if (!sprite || !sprite->image || !isfinite(sprite->angle) || !(sprite->fade < 1) ||
        !lam_canvas_can_project(canvas, corners, LAM_COUNT(corners))) {
        return;
    }
    const lam_image *image = sprite->image;
    const bool whole = memcmp(&sprite->part, &(lam_image_part){0}, sizeof sprite->part) == 0;
    const lam_image_part part = whole ? lam_image_whole(image) : sprite->part;
    if (!lies_within(part, image)) {
        return;
    }
    const brush paint = {.corner = image->pixels + (ptrdiff_t)part.y * image->width + part.x,
                         .stride = image->width,
                         .width = part.width,
                         .height = part.height,
                         .flip_x = sprite->flip_x,
                         .flip_y = sprite->flip_y,
                         .smooth = sprite->smooth,
                         .dye = dye_of(sprite)};
    const lam_vec2 first = canvas_project(canvas, least);
    const lam_vec2 second = canvas_project(canvas, most);
    if (sprite->angle == 0 && canvas->x_axis.y == 0 && canvas->x_axis.x > 0) {
        paint_upright(canvas, &paint, first, second);
        return;
    }
    const lam_vec2 turn = lam_vec2_scale(lam_vec2_from_angle(sprite->angle), 1 / canvas->scale);
    const lam_vec2 size = {fabsf(most.x - least.x), fabsf(most.y - least.y)};
    paint_turned(canvas, &paint, lam_vec2_advance(lam_vec2_scale(first, 0.5f), second, 0.5f),
                 lam_vec2_scale(size, canvas->scale),
                 lam_vec2_advance(lam_vec2_scale(canvas->x_axis, turn.x), canvas->y_axis, turn.y));
}
