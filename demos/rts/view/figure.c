/* Casts parallel rays at each piece in turn and keeps the highest hit: once for the eye, and once
 * for the sun, which gives the shadows.
 */
#include "figure.h"

#include <lamina/base/memory.h>

/* How a ray moves over the ground for each unit that it climbs. */
static const figure_point EYE = {0, FIGURE_SLANT, 1};
static const figure_point SUN = {-0.42f, 0.14f, 1};

static const figure_point TO_LIGHT = {-0.5f, 0.5f, 0.71f};
static const figure_point TO_GLINT = {-0.28f, 0.51f, 0.81f}; /* halfway from that to the eye */
static const figure_paint RAW_WOOD = {196, 160, 108};        /* where the ceiling cuts */
static const float MISSED = -1;
static const float SHADOW = 0.34f;

enum {
    FINE = 2 /* samples across a pixel */
};

static float dot(figure_point first, figure_point second) {
    return first.x * second.x + first.y * second.y + first.z * second.z;
}

static figure_point scaled(figure_point point, float factor) {
    return (figure_point){point.x * factor, point.y * factor, point.z * factor};
}

static figure_point advanced(figure_point start, figure_point step, float amount) {
    return (figure_point){start.x + step.x * amount, start.y + step.y * amount,
                          start.z + step.z * amount};
}

static figure_point crossed(figure_point one, figure_point other) {
    return (figure_point){one.y * other.z - one.z * other.y, one.z * other.x - one.x * other.z,
                          one.x * other.y - one.y * other.x};
}

static figure_point with_length(figure_point point, float length) {
    return scaled(point, length / lam_max(sqrtf(dot(point, point)), 1e-9f));
}

/* ---- Building ---- */

static figure_point turned(const figure *toy, figure_point point) {
    const lam_vec2 flat = lam_vec2_rotate(lam_vec2_make(point.x, point.y), toy->facing);
    return (figure_point){flat.x, flat.y, point.z * lam_vec2_length(toy->facing)};
}

static void add(figure *toy, figure_piece piece) {
    piece.center = turned(toy, piece.center);
    bool is_solid = true;
    for (uint32_t i = 0; i < 3; i++) {
        piece.axes[i] = turned(toy, piece.axes[i]);
        is_solid &= dot(piece.axes[i], piece.axes[i]) > 1e-8f;
    }
    if (is_solid && toy->count < FIGURE_MAX_PIECES) {
        toy->pieces[toy->count++] = piece;
    }
}

void figure_egg(figure *toy, figure_point center, figure_point radii, figure_paint paint) {
    add(toy, (figure_piece){FIGURE_BALL,
                            center,
                            {{radii.x, 0, 0}, {0, radii.y, 0}, {0, 0, radii.z}},
                            {1, 1},
                            paint});
}

void figure_ball(figure *toy, figure_point center, float radius, figure_paint paint) {
    figure_egg(toy, center, (figure_point){radius, radius, radius * 0.8f}, paint);
}

void figure_rod(figure *toy, figure_point from, figure_point to, float radius, float end_radius,
                figure_paint paint) {
    const figure_point half = scaled(advanced(to, from, -1), 0.5f);
    const bool upright = fabsf(half.z) > fabsf(half.x) + fabsf(half.y);
    const figure_point side = with_length(
        crossed(half, upright ? (figure_point){1, 0, 0} : (figure_point){0, 0, 1}), radius);
    const float taper = end_radius / radius;
    add(toy, (figure_piece){FIGURE_ROD,
                            advanced(from, half, 1),
                            {side, with_length(crossed(half, side), radius), half},
                            {taper, taper},
                            paint});
}

void figure_block(figure *toy, figure_point foot, lam_vec2 half, float height, lam_vec2 top,
                  figure_paint paint) {
    add(toy, (figure_piece){FIGURE_BLOCK,
                            {foot.x, foot.y, foot.z + height / 2},
                            {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, height / 2}},
                            top,
                            paint});
}

/* ---- One ray, in a piece's own axes. Its parameter is the height ---- */

typedef struct span {
    float low, high;
    figure_point normal; /* at `high`; zero where the ceiling cut it */
} span;

/* Keeps what lies where dot(normal, point) <= limit. */
static void cut(span *inside, figure_point start, figure_point step, figure_point normal,
                float limit) {
    const float room = limit - dot(normal, start);
    const float rate = dot(normal, step);
    if (rate > 1e-6f && room < inside->high * rate) {
        inside->high = room / rate;
        inside->normal = normal;
    } else if (rate < -1e-6f) {
        inside->low = lam_max(inside->low, room / rate);
    } else if (rate <= 1e-6f && room < 0) {
        inside->high = MISSED;
    }
}

/* Keeps what lies where x² + y² + bend z² + 2 lean z <= limit: a ball, or a cone that the caller
 * has already cut to one of its halves. */
static void cut_round(span *inside, figure_point start, figure_point step, float bend, float lean,
                      float limit) {
    const float square = step.x * step.x + step.y * step.y + bend * step.z * step.z;
    const float slope = start.x * step.x + start.y * step.y + (bend * start.z + lean) * step.z;
    const float rest =
        start.x * start.x + start.y * start.y + (bend * start.z + 2 * lean) * start.z - limit;
    const float spread = slope * slope - square * rest;
    if (spread < 0 || fabsf(square) < 1e-9f) {
        inside->high = rest < 0 ? inside->high : MISSED;
        return;
    }
    const float leaves = (sqrtf(spread) - slope) / square;
    const float enters = (-sqrtf(spread) - slope) / square;
    if (square > 0 || leaves < inside->low) {
        inside->low = lam_max(inside->low, enters);
    }
    if ((square > 0 || leaves >= inside->low) && leaves < inside->high) {
        const figure_point hit = advanced(start, step, leaves);
        inside->high = leaves;
        inside->normal = (figure_point){hit.x, hit.y, bend * hit.z + lean};
    }
}

static span pierce(const figure_piece *piece, figure_point start, figure_point step,
                   float ceiling) {
    span inside = {0, ceiling};
    if (piece->solid == FIGURE_BALL) {
        cut_round(&inside, start, step, 1, 0, 1);
        return inside;
    }
    const lam_vec2 middle = {(1 + piece->top.x) / 2, (1 + piece->top.y) / 2};
    const lam_vec2 slope = {(1 - piece->top.x) / 2, (1 - piece->top.y) / 2};
    cut(&inside, start, step, (figure_point){0, 0, 1}, 1);
    cut(&inside, start, step, (figure_point){0, 0, -1}, 1);
    if (piece->solid == FIGURE_ROD) {
        cut_round(&inside, start, step, -slope.x * slope.x, middle.x * slope.x,
                  middle.x * middle.x);
        return inside;
    }
    for (int32_t side = -1; side <= 1; side += 2) {
        cut(&inside, start, step, (figure_point){(float)side, 0, slope.x}, middle.x);
        cut(&inside, start, step, (figure_point){0, (float)side, slope.y}, middle.y);
    }
    return inside;
}

/* ---- Casting ---- */

typedef struct sample {
    float height, sun_height;
    figure_point normal;
    const figure_piece *piece;
} sample;

typedef struct plate {
    sample *samples;
    int32_t width, height;
    lam_vec2 corner; /* in tiles */
    float scale;     /* samples in a tile */
} plate;

/* Widens a box on the ground to hold the rays that may meet a piece. */
static void enclose(const figure_piece *piece, figure_point ray, lam_vec2 *least, lam_vec2 *most) {
    lam_vec2 reach = {0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        const figure_point axis = advanced(piece->axes[i], ray, -piece->axes[i].z);
        const lam_vec2 part = {fabsf(axis.x), fabsf(axis.y)};
        reach = piece->solid == FIGURE_BALL
                    ? lam_vec2_make(hypotf(reach.x, part.x), hypotf(reach.y, part.y))
                    : lam_vec2_advance(reach, part, i < 2 ? lam_max(piece->top.x, 1) : 1);
    }
    const figure_point middle = advanced(piece->center, ray, -piece->center.z);
    *least =
        lam_vec2_make(lam_min(least->x, middle.x - reach.x), lam_min(least->y, middle.y - reach.y));
    *most =
        lam_vec2_make(lam_max(most->x, middle.x + reach.x), lam_max(most->y, middle.y + reach.y));
}

static int32_t index_at(float place, int32_t count) {
    return (int32_t)lam_clamp(place, 0, (float)count - 1);
}

static void cast(const plate *film, const figure_piece *piece, float ceiling, bool for_eye) {
    const figure_point ray = for_eye ? EYE : SUN;
    figure_point rows[3];
    for (uint32_t i = 0; i < 3; i++) {
        rows[i] = crossed(piece->axes[(i + 1) % 3], piece->axes[(i + 2) % 3]);
        rows[i] = scaled(rows[i], 1 / dot(rows[i], piece->axes[i]));
    }
    const figure_point step = {dot(rows[0], ray), dot(rows[1], ray), dot(rows[2], ray)};
    lam_vec2 least = {INFINITY, INFINITY};
    lam_vec2 most = {-INFINITY, -INFINITY};
    enclose(piece, ray, &least, &most);
    least = lam_vec2_scale(lam_vec2_subtract(least, film->corner), film->scale);
    most = lam_vec2_scale(lam_vec2_subtract(most, film->corner), film->scale);
    const int32_t left = index_at(least.x, film->width);
    const int32_t right = index_at(most.x, film->width);
    for (int32_t y = index_at(least.y, film->height); y <= index_at(most.y, film->height); y++) {
        for (int32_t x = left; x <= right; x++) {
            const figure_point offset = {
                film->corner.x + ((float)x + 0.5f) / film->scale - piece->center.x,
                film->corner.y + ((float)y + 0.5f) / film->scale - piece->center.y,
                -piece->center.z};
            const span hit = pierce(
                piece,
                (figure_point){dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset)},
                step, ceiling);
            sample *spot = &film->samples[y * film->width + x];
            if (hit.high <= hit.low) {
                continue;
            }
            if (!for_eye) {
                spot->sun_height = lam_max(spot->sun_height, hit.high);
            } else if (hit.high > spot->height) {
                spot->height = hit.high;
                spot->piece = piece;
                spot->normal =
                    advanced(advanced(scaled(rows[0], hit.normal.x), rows[1], hit.normal.y),
                             rows[2], hit.normal.z);
            }
        }
    }
}

/* ---- Shading ---- */

static const sample *sample_at(const plate *film, float x, float y) {
    return &film->samples[index_at(y, film->height) * film->width + index_at(x, film->width)];
}

/* Adds a sample's light, already multiplied by its cover, and then the cover. */
static void shade(const plate *film, float x, float y, float sums[4]) {
    const sample *spot = sample_at(film, x, y);
    const float pen = lam_clamp(film->scale / 40, 1, 3);
    const float nearest =
        lam_max(lam_max(sample_at(film, x - pen, y)->height, sample_at(film, x + pen, y)->height),
                lam_max(sample_at(film, x, y - pen)->height, sample_at(film, x, y + pen)->height));
    if (!spot->piece) {
        const float cover = nearest > 0 ? 0.8f : spot->sun_height > 0 ? SHADOW : 0;
        sums[0] += 16 * cover;
        sums[1] += 18 * cover;
        sums[2] += 30 * cover;
        sums[3] += cover;
        return;
    }
    const bool is_cut = dot(spot->normal, spot->normal) == 0;
    const figure_paint paint = is_cut ? RAW_WOOD : spot->piece->paint;
    const figure_point normal = is_cut ? (figure_point){0, 0, 1} : with_length(spot->normal, 1);
    const float climb = spot->height * film->scale;
    const float above =
        sample_at(film, x + (EYE.x - SUN.x) * climb, y + (EYE.y - SUN.y) * climb)->sun_height;
    const float sun = above > spot->height + 0.05f + 5 / film->scale ? 0.3f : 1;
    float light = 0.63f + 0.04f * normal.z + 0.5f * sun * lam_max(dot(normal, TO_LIGHT), 0);
    const float course = spot->height * (float)paint.courses;
    light *= paint.courses > 0 && normal.z < 0.98f && course - floorf(course) < 0.2f ? 0.84f : 1;
    light *= nearest > spot->height + 0.16f + 3 * pen / film->scale ? 0.62f : 1;
    float glint = lam_max(dot(normal, TO_GLINT), 0);
    for (uint32_t i = 0; i < 4; i++) {
        glint *= glint;
    }
    glint *= sun * 1.7f * (float)paint.gloss;
    sums[0] += lam_min((float)paint.red * light + glint, 255);
    sums[1] += lam_min((float)paint.green * light + glint, 255);
    sums[2] += lam_min((float)paint.blue * (light * 0.9f + 0.1f) + glint, 255);
    sums[3] += 1;
}

static lam_color develop(const plate *film, int32_t x, int32_t y) {
    float sums[4] = {0};
    for (int32_t down = y * FINE; down < (y + 1) * FINE; down++) {
        for (int32_t across = x * FINE; across < (x + 1) * FINE; across++) {
            shade(film, (float)across + 0.5f, (float)down + 0.5f, sums);
        }
    }
    const float cover = lam_max(sums[3], 1e-3f);
    return (lam_color){(uint8_t)(sums[0] / cover), (uint8_t)(sums[1] / cover),
                       (uint8_t)(sums[2] / cover), (uint8_t)(sums[3] * 255 / (FINE * FINE))};
}

figure_picture figure_render(const figure *toy, float scale) {
    lam_vec2 least = {0, 0};
    lam_vec2 most = {0, 0};
    for (uint32_t i = 0; i < toy->count; i++) {
        enclose(&toy->pieces[i], EYE, &least, &most);
        enclose(&toy->pieces[i], SUN, &least, &most);
    }
    figure_picture picture = {.left = (int32_t)(least.x * scale) - 2,
                              .top = (int32_t)(least.y * scale) - 2};
    picture.width = (int32_t)(most.x * scale) + 3 - picture.left;
    picture.height = (int32_t)(most.y * scale) + 3 - picture.top;
    const size_t count = (size_t)picture.width * (size_t)picture.height;
    const plate film = {lam_allocate(NULL, count * FINE * FINE, sizeof(sample)),
                        picture.width * FINE,
                        picture.height * FINE,
                        {(float)picture.left / scale, (float)picture.top / scale},
                        scale * FINE};
    picture.colors = film.samples ? lam_allocate(NULL, count, sizeof(lam_color)) : NULL;
    for (uint32_t i = 0; picture.colors && i < 2 * toy->count; i++) {
        cast(&film, &toy->pieces[i / 2], lam_or_default(toy->ceiling, 100), i % 2 == 0);
    }
    for (int32_t i = 0; picture.colors && i < (int32_t)count; i++) {
        picture.colors[i] = develop(&film, i % picture.width, i / picture.width);
    }
    lam_release(NULL, film.samples, count * FINE * FINE, sizeof(sample));
    return picture;
}

void figure_release(figure_picture *picture) {
    lam_release(NULL, picture->colors, (size_t)picture->width * (size_t)picture->height,
                sizeof(lam_color));
    *picture = (figure_picture){0};
}
