/* The plane that agents live on. An axis may wrap, as in asteroids; measure every distance through
 * these functions and the wrap is honoured. A zeroed plane is endless.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_PLANE_H
#define LAMINA_TECHNIQUES_SPACE_PLANE_H

#include <lamina/base/error.h>
#include <lamina/base/maths.h>
#include <lamina/base/vectors.h>

#include <string.h>

enum {
    LAM_PLANE_MAX_SEAMS = 1024 /* a prediction or a ray that has crossed this many finds nothing */
};

typedef struct lam_plane {
    lam_vec2 origin; /* the least corner of a wrapping plane */
    lam_vec2 wrap;   /* the length after which each axis repeats; 0 where it does not */
} lam_plane;

/* Refuses a plane that is not finite, or has a negative wrap. */
LAM_API lam_status lam_plane_check(const lam_plane *plane, lam_error *error);

/* On either axis. */
static inline bool lam_plane_wraps(const lam_plane *plane) {
    const uint64_t but_signs = UINT64_C(0x7fffffff7fffffff);
    uint64_t bits;
    memcpy(&bits, &plane->wrap, sizeof bits);
    return (bits & but_signs) != 0;
}

/* The shortest equivalent of a difference along one axis. */
static inline float lam_plane_shorten(float difference, float wrap) {
    if (wrap > 0 && fabsf(difference) > wrap / 2) {
        return difference - wrap * floorf(difference / wrap + 0.5f);
    }
    return difference;
}

/* The shortest way from one point to another. */
static inline lam_vec2 lam_plane_offset(const lam_plane *plane, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 offset = lam_vec2_subtract(to, from);
    if (LAM_RARELY(lam_plane_wraps(plane))) {
        return lam_vec2_make(lam_plane_shorten(offset.x, plane->wrap.x),
                             lam_plane_shorten(offset.y, plane->wrap.y));
    }
    return offset;
}

static inline float lam_plane_distance(const lam_plane *plane, lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_plane_offset(plane, from, to));
}

/* The same place, from the origin up to but never at origin + wrap on each axis that wraps. */
LAM_API lam_vec2 lam_plane_wrap(const lam_plane *plane, lam_vec2 point);

/* Seconds until two circles first touch, both keeping their velocities, across any seam. `offset`
 * and `velocity` are the other's less one's own, and `reach` is the sum of the radii. 0 if they
 * overlap now; negative if they do not touch within `horizon` seconds. */
LAM_API float lam_plane_time_to_impact(const lam_plane *plane, lam_vec2 offset, lam_vec2 velocity,
                                       float reach, float horizon);

#endif
