/* Tracks for the racing line's tests and benchmark, and plain ways to judge a line. */
#ifndef TESTS_LINE_SHAPES_H
#define TESTS_LINE_SHAPES_H

#include <lamina/techniques/navigate/raceline.h>

enum {
    SHAPE_MOST_POINTS = 8192
};

typedef struct shape {
    lam_racetrack_point points[SHAPE_MOST_POINTS];
    uint32_t count;
    bool open;
    lam_vec2 end; /* of what has been laid so far */
    float heading;
} shape;

/* Lays more road from its end, with points at most 5 apart. It turns left by `angle`. */
void shape_lay(shape *road, float length, float angle, float width);

/* Each runs anticlockwise. A stadium starts with a straight; with none it is a circle. */
void shape_stadium(shape *road, float straight, float radius, float width);
void shape_random(shape *road, uint64_t seed, float length);

/* NULL if it is refused. */
lam_racetrack *shape_track(const shape *road);

/* The least distance from the edges, between the line's points too. */
float line_margin(const lam_racetrack *track, const lam_raceline *line);

/* A lap of a loop by the default car, from positions alone. Negative if memory ran out. */
double reference_lap(const lam_vec2 *points, uint32_t count);
double reference_line_lap(const lam_raceline *line);

#endif
