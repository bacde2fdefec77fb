/* Outlines. A pixel's shade follows from its distance to the nearest point of the whole outline,
 * which gives smooth edges, round joints and the halo at once. SDL 2's own software triangles snap
 * to whole pixels, so they cannot do this.
 */
#include "canvas.h"

enum {
    MAX_ARC_STEPS = 256
};

/* The halo's share of the line's own brightness where it leaves the edge. */
#define HALO_STRENGTH 0.42f

/* A pen in pixels. */
typedef struct brush {
    ink paint;
    float edge;  /* the distance at which the line itself has faded out */
    float reach; /* and the halo too */
    float halo_falloff;
} brush;

static bool make_brush(const lam_canvas *canvas, const lam_pen *pen, brush *made) {
    const float width = pen->width != 0 ? pen->width * canvas->scale : canvas->screen_scale;
    const float glow = pen->glow * canvas->scale;
    made->paint = ink_of(pen->color, pen->additive);
    /* A line thinner than a pixel is drawn fainter, since it would otherwise break up. */
    made->paint.strength *= lam_min(width, 1);
    made->edge = lam_max(width, 1) / 2 + 0.5f;
    made->reach = made->edge + glow;
    made->halo_falloff = glow > 0.01f ? 1 / glow : 0;
    return width > 0 && glow >= 0 && isfinite(made->reach * made->reach) && pen->color.alpha > 0;
}

static inline uint32_t shade(const brush *tip, uint32_t pixel, float distance) {
    const float line = lam_clamp(tip->edge - distance, 0, 1);
    const float near = lam_clamp((tip->reach - distance) * tip->halo_falloff, 0, 1);
    return ink_apply(tip->paint, pixel, line + (1 - line) * HALO_STRENGTH * near * near * near);
}

typedef struct segment {
    lam_vec2 start, direction;
    float length;
    pixel_box box;
} segment;

/* Narrows the shares of a line, from `enter` to `leave`, to those between two bounds. */
static void trim(double start, double step, double least, double most, double *enter,
                 double *leave) {
    if (step != 0) {
        *enter = fmax(*enter, ((step > 0 ? least : most) - start) / step);
        *leave = fmin(*leave, ((step > 0 ? most : least) - start) / step);
    } else if (start < least || start > most) {
        *leave = -1;
    }
}

/* Keeps only the part that can show, so that floats stay exact enough on a line of any length. */
static segment make_segment(const lam_canvas *canvas, lam_vec2 from, lam_vec2 to, float reach) {
    const double x = (double)from.x;
    const double y = (double)from.y;
    const double run = (double)to.x - x;
    const double rise = (double)to.y - y;
    const double margin = (double)reach;
    double enter = 0;
    double leave = 1;
    trim(x, run, canvas->clip.left - margin, canvas->clip.right + margin, &enter, &leave);
    trim(y, rise, canvas->clip.top - margin, canvas->clip.bottom + margin, &enter, &leave);
    if (enter > leave) {
        return (segment){0};
    }
    const lam_vec2 start = {(float)(x + run * enter), (float)(y + rise * enter)};
    const lam_vec2 end = {(float)(x + run * leave), (float)(y + rise * leave)};
    const lam_vec2 along = lam_vec2_subtract(end, start);
    const float length = lam_vec2_length(along);
    return (segment){
        start, length > 1e-4f ? lam_vec2_scale(along, 1 / length) : lam_vec2_make(1, 0), length,
        canvas_box(canvas, lam_vec2_make(lam_min(start.x, end.x), lam_min(start.y, end.y)),
                   lam_vec2_make(lam_max(start.x, end.x), lam_max(start.y, end.y)), reach)};
}

/* The pixels of one row that may be within reach. */
static pixel_box segment_row(const segment *line, int32_t y, float reach) {
    pixel_box row = line->box;
    if (fabsf(line->direction.y) > 0.01f) {
        const float down = (float)y + 0.5f - line->start.y;
        const float middle = line->start.x + down * line->direction.x / line->direction.y;
        const float half = reach / fabsf(line->direction.y);
        row.left = pixel_within(middle - half, line->box.left, line->box.right);
        row.right = pixel_within(middle + half + 1, line->box.left, line->box.right);
    }
    return row;
}

/* Leaves in the scratch how far within reach each pixel is, as reach² - distance². */
static void gather(lam_canvas *canvas, segment line, float reach) {
    for (int32_t y = line.box.top; y < line.box.bottom; y++) {
        float *within = canvas->scratch + canvas_row(canvas, y);
        const pixel_box row = segment_row(&line, y, reach);
        for (int32_t x = row.left; x < row.right; x++) {
            const lam_vec2 offset = {(float)x + 0.5f - line.start.x,
                                     (float)y + 0.5f - line.start.y};
            const float along = lam_vec2_dot(offset, line.direction);
            const float beyond = along - lam_clamp(along, 0, line.length);
            const float aside = lam_vec2_cross(offset, line.direction);
            within[x] = lam_max(reach * reach - beyond * beyond - aside * aside, within[x]);
        }
    }
}

static void paint(lam_canvas *canvas, segment line, brush tip) {
    for (int32_t y = line.box.top; y < line.box.bottom; y++) {
        float *within = canvas->scratch + canvas_row(canvas, y);
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        const pixel_box row = segment_row(&line, y, tip.reach);
        for (int32_t x = row.left; x < row.right; x++) {
            if (within[x] > 0) {
                pixels[x] = shade(&tip, pixels[x], sqrtf(tip.reach * tip.reach - within[x]));
                within[x] = 0;
            }
        }
    }
}

static void stroke(lam_canvas *canvas, const lam_vec2 *points, uint32_t count, bool closed,
                   const lam_pen *pen) {
    brush tip;
    if (!make_brush(canvas, pen, &tip) || !lam_canvas_can_project(canvas, points, count)) {
        return;
    }
    const uint32_t segments = closed || count == 1 ? count : count - 1;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < segments; i++) {
            const segment line =
                make_segment(canvas, canvas_project(canvas, points[i]),
                             canvas_project(canvas, points[(i + 1) % count]), tip.reach);
            if (pass == 0) {
                gather(canvas, line, tip.reach);
            } else {
                paint(canvas, line, tip);
            }
        }
    }
}

void lam_canvas_line(lam_canvas *canvas, lam_vec2 from, lam_vec2 to, const lam_pen *pen) {
    stroke(canvas, (const lam_vec2[]){from, to}, 2, false, pen);
}

void lam_canvas_path(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                     const lam_pen *pen) {
    stroke(canvas, points, count, false, pen);
}

void lam_canvas_polygon(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                        const lam_pen *pen) {
    stroke(canvas, points, count, true, pen);
}

void lam_canvas_circle(lam_canvas *canvas, lam_vec2 center, float radius, const lam_pen *pen) {
    const lam_vec2 middle = canvas_project(canvas, center);
    const float size = radius * canvas->scale;
    brush tip;
    if (!make_brush(canvas, pen, &tip) || !lam_vec2_is_finite(middle) || !(size >= 0) ||
        !isfinite(size * size)) {
        return;
    }
    const float outer = size + tip.reach;
    const float inner = lam_max(size - tip.reach, 0);
    const pixel_box box = canvas_box(canvas, middle, middle, outer);
    for (int32_t y = box.top; y < box.bottom; y++) {
        uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        const float down = (float)y + 0.5f - middle.y;
        const float span = sqrtf(lam_max(outer * outer - down * down, 0));
        const float hole = sqrtf(lam_max(inner * inner - down * down, 0));
        const int32_t left = pixel_within(middle.x - span, box.left, box.right);
        const int32_t right = pixel_within(middle.x + span + 1, left, box.right);
        const int32_t hole_left = pixel_within(middle.x - hole + 1, left, right);
        const int32_t hole_right = pixel_within(middle.x + hole, hole_left, right);
        const int32_t sides[2][2] = {{left, hole_left}, {hole_right, right}};
        for (int side = 0; side < 2; side++) {
            for (int32_t x = sides[side][0]; x < sides[side][1]; x++) {
                const lam_vec2 offset = {(float)x + 0.5f - middle.x, down};
                pixels[x] = shade(&tip, pixels[x], fabsf(lam_vec2_length(offset) - size));
            }
        }
    }
}

void lam_canvas_arc(lam_canvas *canvas, lam_vec2 center, float radius, float from_angle,
                    float sweep, const lam_pen *pen) {
    if (!(radius >= 0) || !isfinite(sweep)) {
        return;
    }
    const float angle = lam_clamp(sweep, -LAM_TAU, LAM_TAU);
    /* Chords this short stray an eighth of a pixel from the curve. */
    const uint32_t steps =
        (uint32_t)pixel_within(fabsf(angle) * sqrtf(radius * canvas->scale) + 1, 1, MAX_ARC_STEPS);
    lam_vec2 points[MAX_ARC_STEPS + 1];
    for (uint32_t i = 0; i <= steps; i++) {
        const lam_vec2 outward = lam_vec2_from_angle(from_angle + angle * (float)i / (float)steps);
        points[i] = lam_vec2_advance(center, outward, radius);
    }
    stroke(canvas, points, steps + 1, false, pen);
}

uint32_t lam_canvas_round_corners(lam_vec2 least, lam_vec2 most, float corner,
                                  lam_vec2 points[ROUNDED_POINTS]) {
    if (!lam_vec2_is_finite(least) || !lam_vec2_is_finite(most) || !isfinite(corner)) {
        return 0;
    }
    const lam_vec2 low = {lam_min(least.x, most.x), lam_min(least.y, most.y)};
    const lam_vec2 high = {lam_max(least.x, most.x), lam_max(least.y, most.y)};
    const float radius = lam_clamp(corner, 0, lam_min(high.x - low.x, high.y - low.y) / 2);
    const lam_vec2 centers[] = {{high.x - radius, high.y - radius},
                                {low.x + radius, high.y - radius},
                                {low.x + radius, low.y + radius},
                                {high.x - radius, low.y + radius}};
    const uint32_t steps = radius > 0 ? CORNER_STEPS : 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAM_COUNT(centers); i++) {
        for (uint32_t j = 0; j <= steps; j++) {
            const float angle = ((float)i + (float)j / CORNER_STEPS) * (LAM_PI / 2);
            points[count++] = lam_vec2_advance(centers[i], lam_vec2_from_angle(angle), radius);
        }
    }
    return count;
}

void lam_canvas_rectangle(lam_canvas *canvas, lam_vec2 least, lam_vec2 most, float corner,
                          const lam_pen *pen) {
    lam_vec2 points[ROUNDED_POINTS];
    stroke(canvas, points, lam_canvas_round_corners(least, most, corner, points), true, pen);
}
