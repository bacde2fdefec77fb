#include "published.h"

#include "../../techniques/navigate/line/shapes.h"

#include <lamina/base/number.h>

#include <stdio.h>

enum {
    SWEEPS = 30, /* of Gauss and Seidel */
    MOST_SAMPLES = 4 * SHAPE_MOST_POINTS,
};

static const double STEP = 2;

typedef struct knot {
    double place[2], moment[2];
    double gap; /* to the next */
} knot;

static uint32_t read_knots(const char *path, knot *knots) {
    FILE *file = fopen(path, "r");
    uint32_t count = 0;
    for (char row[256]; file && count < SHAPE_MOST_POINTS && fgets(row, sizeof row, file);) {
        knots[count] = (knot){0};
        const size_t used = lam_number_read(row, &knots[count].place[0]);
        count += used > 0 && row[used] == ',' &&
                 lam_number_read(row + used + 1, &knots[count].place[1]) > 0;
    }
    if (file) {
        fclose(file);
    }
    return count;
}

static void fit(knot *knots, uint32_t count) {
    for (uint32_t step = 0; step < SWEEPS * count; step++) {
        const knot *before = &knots[(step + count - 1) % count];
        const knot *after = &knots[(step + 1) % count];
        knot *at = &knots[step % count];
        for (uint32_t axis = 0; axis < 2; axis++) {
            const double bend = (after->place[axis] - at->place[axis]) / at->gap -
                                (at->place[axis] - before->place[axis]) / before->gap;
            at->moment[axis] =
                (6 * bend - before->gap * before->moment[axis] - at->gap * after->moment[axis]) /
                (2 * (before->gap + at->gap));
        }
    }
}

static float between(const knot *from, const knot *to, uint32_t axis, double gone) {
    const double left = 1 - gone;
    const double bow =
        (left * left - 1) * left * from->moment[axis] + (gone * gone - 1) * gone * to->moment[axis];
    return (float)(left * from->place[axis] + gone * to->place[axis] +
                   bow * from->gap * from->gap / 6);
}

double published_lap(const char *path) {
    static knot knots[SHAPE_MOST_POINTS];
    static lam_vec2 samples[MOST_SAMPLES];
    const uint32_t count = read_knots(path, knots);
    double length = 0;
    for (uint32_t i = 0; i < count; i++) {
        const knot *next = &knots[(i + 1) % count];
        knots[i].gap =
            hypot(next->place[0] - knots[i].place[0], next->place[1] - knots[i].place[1]);
        length += knots[i].gap;
    }
    if (count < 3 || !(length > 3 * STEP && length / STEP < MOST_SAMPLES)) {
        return 0;
    }
    fit(knots, count);
    const uint32_t steps = (uint32_t)round(length / STEP);
    uint32_t at = 0;
    double past = 0;
    for (uint32_t i = 0; i < steps; i++) {
        for (; past > knots[at].gap; at = (at + 1) % count) {
            past -= knots[at].gap;
        }
        const knot *next = &knots[(at + 1) % count];
        samples[i] = (lam_vec2){between(&knots[at], next, 0, past / knots[at].gap),
                                between(&knots[at], next, 1, past / knots[at].gap)};
        past += length / steps;
    }
    return reference_lap(samples, steps);
}
