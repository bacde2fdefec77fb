#include "shapes.h"

#include <lamina/base/random.h>

#include <stdlib.h>

static const float GAP = 5;

void shape_lay(shape *road, float length, float angle, float width) {
    const uint32_t steps = (uint32_t)ceilf(lam_max(length / GAP, 4 * fabsf(angle)));
    for (uint32_t i = 0; i < steps && road->count < SHAPE_MOST_POINTS; i++) {
        const float half = angle / (float)steps / 2;
        const float chord = length / (float)steps * (half != 0 ? lam_sin(half) / half : 1);
        road->points[road->count++] = (lam_racetrack_point){road->end, width / 2, width / 2};
        road->end = lam_vec2_advance(road->end, lam_vec2_from_angle(road->heading + half), chord);
        road->heading += 2 * half;
    }
}

void shape_stadium(shape *road, float straight, float radius, float width) {
    *road = (shape){.end = {0, -radius}};
    for (uint32_t half = 0; half < 2; half++) {
        shape_lay(road, straight, 0, width);
        shape_lay(road, LAM_PI * radius, LAM_PI, width);
    }
}

/* A ring of posts at random distances from a centre, joined by straights and arcs. */
void shape_random(shape *road, uint64_t seed, float length) {
    enum {
        MOST_POSTS = 128
    };
    lam_random random = lam_random_make(seed, 0);
    const uint32_t count = (uint32_t)lam_clamp(length / 280, 6, MOST_POSTS);
    const float side = length / (float)count;
    lam_vec2 posts[MOST_POSTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float distance =
            0.85f * length / LAM_TAU + lam_random_range(&random, -0.6f, 0.6f) * side;
        posts[i] = lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)i / (float)count), distance);
    }
    const lam_vec2 first = lam_vec2_subtract(posts[0], posts[count - 1]);
    *road =
        (shape){.end = lam_vec2_advance(posts[0], first, -0.5f), .heading = lam_vec2_angle(first)};
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 in = lam_vec2_subtract(posts[i], posts[(i + count - 1) % count]);
        const lam_vec2 out = lam_vec2_subtract(posts[(i + 1) % count], posts[i]);
        const float angle = lam_atan2(lam_vec2_cross(in, out), lam_vec2_dot(in, out));
        const float tangent = fabsf(lam_sin(angle / 2) / lam_cos(angle / 2));
        const float room = 0.45f * lam_min(lam_vec2_length(in), lam_vec2_length(out));
        const float wanted = 10 * lam_exp(lam_random_range(&random, 0, 2.5f));
        const float radius = wanted * tangent > room ? room / tangent : wanted;
        const float width = lam_random_range(&random, 8, 15);
        shape_lay(road, lam_vec2_length(in) / 2 - radius * tangent, 0, width);
        shape_lay(road, radius * fabsf(angle), angle, width);
        shape_lay(road, lam_vec2_length(out) / 2 - radius * tangent, 0, width);
    }
}

lam_racetrack *shape_track(const shape *road) {
    return lam_racetrack_create(&(lam_racetrack_def){road->points, road->count, road->open}, NULL);
}

float line_margin(const lam_racetrack *track, const lam_raceline *line) {
    uint32_t count;
    lam_raceline_points(line, &count);
    float least = LAM_MAX_LENGTH;
    for (uint32_t i = 0; i <= 4 * count; i++) {
        const float along = lam_racetrack_length(track) * (float)i / (float)(4 * count);
        least = lam_min(least,
                        lam_racetrack_margin(track, lam_raceline_at(line, along).position, along));
    }
    return least;
}

typedef struct sample {
    double gap, heading; /* to the next */
    double curvature, speed;
} sample;

static const double GRIP = 12;
static const double DRIVE = 6;
static const double TOP_SPEED = 70;

static double reach(const sample *from, double most, double gap) {
    const double sideways = from->speed * from->speed * from->curvature;
    const double spare = sqrt(fmax(GRIP * GRIP - sideways * sideways, 0));
    return sqrt(from->speed * from->speed + 2 * fmin(most, spare) * gap);
}

double reference_lap(const lam_vec2 *points, uint32_t count) {
    sample *samples = calloc(count, sizeof *samples);
    if (!samples) {
        return -1;
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 chord = lam_vec2_subtract(points[(i + 1) % count], points[i]);
        samples[i].gap = hypot((double)chord.x, (double)chord.y);
        samples[i].heading = atan2((double)chord.y, (double)chord.x);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sample *before = &samples[(i + count - 1) % count];
        const double turn = remainder(samples[i].heading - before->heading, 2 * acos(-1));
        samples[i].curvature = 2 * turn / (before->gap + samples[i].gap);
        samples[i].speed = fmin(TOP_SPEED, sqrt(GRIP / fmax(fabs(samples[i].curvature), 1e-12)));
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        sample *to = &samples[(i + 1) % count];
        to->speed = fmin(to->speed, reach(&samples[i % count], DRIVE, samples[i % count].gap));
    }
    for (uint32_t i = 2 * count; i > 0; i--) {
        sample *from = &samples[(i - 1) % count];
        from->speed = fmin(from->speed, reach(&samples[i % count], GRIP, from->gap));
    }
    double time = 0;
    for (uint32_t i = 0; i < count; i++) {
        time += 2 * samples[i].gap / (samples[i].speed + samples[(i + 1) % count].speed);
    }
    free(samples);
    return time;
}

double reference_line_lap(const lam_raceline *line) {
    uint32_t count;
    const lam_raceline_point *points = lam_raceline_points(line, &count);
    lam_vec2 *places = calloc(count, sizeof *places);
    for (uint32_t i = 0; places && i < count; i++) {
        places[i] = points[i].position;
    }
    const double time = places ? reference_lap(places, count) : -1;
    free(places);
    return time;
}
