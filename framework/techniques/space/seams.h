/* Follows a straight line through a wrapping plane, one piece between seams at a time. */
#ifndef LAMINA_SPACE_SEAMS_H
#define LAMINA_SPACE_SEAMS_H

#include <lamina/techniques/space/plane.h>

/* One axis of the line. It is at `start + rate * time`, which the walk keeps within `least` to
 * `least + wrap` by moving `start`. Doubles keep a long walk from drifting. */
typedef struct seam_axis {
    double start, rate, least, wrap;
} seam_axis;

static inline double seam_place(const seam_axis *axis, double time) {
    return axis->start + axis->rate * time;
}

/* When the line next meets a seam of this axis; infinite if it never does. */
static inline double seam_time(const seam_axis *axis) {
    if (!(axis->wrap > 0) || axis->rate == 0) {
        return HUGE_VAL;
    }
    const double seam = axis->rate > 0 ? axis->least + axis->wrap : axis->least;
    return (seam - axis->start) / axis->rate;
}

/* Comes in at the far side, if the line has reached the seam by `time`. */
static inline void seam_cross(seam_axis *axis, double time) {
    if (seam_time(axis) <= time) {
        axis->start += axis->rate > 0 ? -axis->wrap : axis->wrap;
    }
}

/* When the present piece ends: at the first seam, or at `end`. */
static inline double seam_piece_end(const seam_axis *x, const seam_axis *y, double end) {
    const double along_x = seam_time(x);
    const double along_y = seam_time(y);
    const double first = along_x < along_y ? along_x : along_y;
    return first < end ? first : end;
}

#endif
