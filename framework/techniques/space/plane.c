#include <lamina/techniques/space/plane.h>

#include "seams.h"

static float wrap_axis(float value, float origin, float wrap) {
    if (!(wrap > 0) || (value >= origin && value < origin + wrap)) {
        return value;
    }
    double within = fmod((double)value - (double)origin, (double)wrap);
    if (within < 0) {
        within += (double)wrap;
    }
    const float wrapped = (float)((double)origin + within);
    /* A point just short of the seam can round onto it. */
    return wrapped >= origin + wrap ? origin : wrapped;
}

lam_vec2 lam_plane_wrap(const lam_plane *plane, lam_vec2 point) {
    return lam_vec2_make(wrap_axis(point.x, plane->origin.x, plane->wrap.x),
                         wrap_axis(point.y, plane->origin.y, plane->wrap.y));
}

lam_status lam_plane_check(const lam_plane *plane, lam_error *error) {
    if (!lam_vec2_is_finite(lam_vec2_add(plane->origin, plane->wrap)) || plane->wrap.x < 0 ||
        plane->wrap.y < 0) {
        return lam_error_set(error, LAM_INVALID,
                             "the plane has origin (%g, %g) and wrap (%g, %g): both must be "
                             "finite, and a wrap is a positive length or 0 for none",
                             (double)plane->origin.x, (double)plane->origin.y,
                             (double)plane->wrap.x, (double)plane->wrap.y);
    }
    return LAM_OK;
}

static seam_axis centered_axis(float offset, float velocity, float wrap) {
    return (seam_axis){(double)lam_plane_shorten(offset, wrap), (double)velocity, (double)wrap / -2,
                       (double)wrap};
}

/* Within half a wrap of oneself the nearest copy of the other does not change, so each piece of
 * the path is the plain problem of a line and one circle. */
float lam_plane_time_to_impact(const lam_plane *plane, lam_vec2 offset, lam_vec2 velocity,
                               float reach, float horizon) {
    seam_axis x = centered_axis(offset.x, velocity.x, plane->wrap.x);
    seam_axis y = centered_axis(offset.y, velocity.y, plane->wrap.y);
    const double reach_squared = (double)reach * (double)reach;
    if (x.start * x.start + y.start * y.start <= reach_squared) {
        return 0;
    }
    const double speed_squared = x.rate * x.rate + y.rate * y.rate;
    if (!(speed_squared > 0)) {
        return -1;
    }
    for (int i = 0; i <= LAM_PLANE_MAX_SEAMS; i++) {
        const double end = seam_piece_end(&x, &y, (double)horizon);
        const double closing = -(x.start * x.rate + y.start * y.rate);
        const double sideways = x.start * y.rate - y.start * x.rate;
        const double room = reach_squared * speed_squared - sideways * sideways;
        if (closing > 0 && room >= 0) {
            const double time = (closing - sqrt(room)) / speed_squared;
            if (time <= end) {
                return lam_max((float)time, 0);
            }
        }
        if (!(end < (double)horizon)) {
            break;
        }
        seam_cross(&x, end);
        seam_cross(&y, end);
    }
    return -1;
}
