/* Tracks for tests, drawn as a turtle would or from a formula. */
#ifndef TESTS_TRACK_SHAPES_H
#define TESTS_TRACK_SHAPES_H

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/racetrack.h>

#include "support/harness.h"

enum {
    SHAPE_POINTS = 8000
};

typedef struct shape {
    lam_racetrack_point points[SHAPE_POINTS];
    uint32_t count;
    bool open;
    lam_vec2 pen;
    float heading;
} shape;

static inline void shape_add(shape *made, lam_vec2 centre, float right, float left) {
    REQUIRE(made->count < SHAPE_POINTS);
    made->points[made->count++] = (lam_racetrack_point){centre, right, left};
}

/* An arc, in steps of about `step`, with `half` to each side. Its end is left to the next. */
static inline void shape_run(shape *made, float length, float turn, float step, float half) {
    const int steps = (int)ceilf(length / step);
    for (int i = 0; i < steps; i++) {
        const float bit = turn / (float)steps;
        shape_add(made, made->pen, half, half);
        made->pen = lam_vec2_advance(made->pen, lam_vec2_from_angle(made->heading + bit / 2),
                                     length / (float)steps);
        made->heading += bit;
    }
}

/* Two straights, the first from the origin along +x, joined by half circles to the left. */
static inline void shape_stadium(shape *made, float straight, float radius, float step,
                                 float half) {
    *made = (shape){0};
    for (int i = 0; i < 2; i++) {
        shape_run(made, straight, 0, step, half);
        shape_run(made, LAM_PI * radius, LAM_PI, lam_min(step, radius / 2), half);
    }
}

/* It crosses itself at the origin, a quarter and three quarters of the way round. */
static inline void shape_eight(shape *made, uint32_t count) {
    *made = (shape){0};
    for (uint32_t i = 0; i < count; i++) {
        const float angle = LAM_TAU * (float)i / (float)count;
        const bool is_middle = 4 * i == count || 4 * i == 3 * count;
        const lam_vec2 centre = {200 * lam_cos(angle), 90 * lam_sin(2 * angle)};
        shape_add(made, is_middle ? lam_vec2_make(0, 0) : centre, 5, 6);
    }
}

static inline lam_racetrack *shape_track(const shape *made) {
    lam_error error = {0};
    lam_racetrack *track =
        lam_racetrack_create(&(lam_racetrack_def){made->points, made->count, made->open}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(track != NULL);
    return track;
}

static inline float distance_between(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

#endif
