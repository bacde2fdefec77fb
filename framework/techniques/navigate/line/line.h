/* What the files that make and answer for a racing line share. */
#ifndef LAMINA_LINE_LINE_H
#define LAMINA_LINE_LINE_H

#include "strand.h"

#include <lamina/techniques/navigate/raceline.h>

struct lam_raceline {
    lam_arena arena;
    const lam_racetrack *track;
    lam_raceline_point *points;
    uint32_t count;
    bool open;
    float length, time;
    float track_length, track_width; /* the mean */
    /* For each of `count` equal parts of the track, the last point at or before its start. */
    uint32_t *index;
    lam_raceline_corner *corners;
    uint32_t corner_count;
};

lam_car_limits lami_line_complete_car(const lam_car_limits *car);

/* Points that are `step` apart, of which only the curvature and the spot are read. */
typedef struct lami_line_run {
    const lam_raceline_point *points;
    uint32_t count;
    bool open;
    float step;
} lami_line_run;

float lami_line_grip(lam_surface surface, lam_racetrack_spot spot);

/* Fills the speeds for a complete car, and returns the time. */
float lami_line_profile(const lami_line_run *run, const lam_car_limits *car, lam_surface surface,
                        float *speeds);

/* Fills all but the speeds and times, from a strand that has just been spread. */
void lami_line_set_points(const lam_racetrack *track, const lami_strand *strand,
                          lam_raceline_point *points);

/* Finds the line for a complete definition, as a strand in `scratch` with the points' spacing. */
lam_status lami_line_plan(const lam_raceline_def *def, lam_arena *scratch, lami_strand *strand,
                          float *track_width, lam_error *error);

/* False if memory ran out. */
bool lami_line_find_corners(lam_raceline *line, const lam_car_limits *car);

#endif
