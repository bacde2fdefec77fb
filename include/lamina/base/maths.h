/* Vectors, angles and the functions that must give the same bits everywhere.
 *
 * The C library's trigonometry, exp and log differ between platforms, so anything that affects an
 * agent uses these. Arithmetic, sqrtf, fabsf, floorf, ceilf and fmodf are exact and safe to use.
 * Compile with -ffp-contract=off, as pkg-config says. Angles are radians, from +x toward +y.
 */
#ifndef LAMINA_BASE_MATHS_H
#define LAMINA_BASE_MATHS_H

#include <lamina/base/api.h>

#include <math.h>

#define LAM_PI 3.14159265358979323846f
#define LAM_TAU (2 * LAM_PI)

/* The limit of any coordinate, speed or radius, so that its square is still a float. */
#define LAM_MAX_LENGTH 1e15f

typedef struct lam_vec2 {
    float x, y;
} lam_vec2;

/* NaN in gives NaN out, and infinities give what the C library gives. The largest errors, measured
 * against double precision:
 *
 *     sin, cos          1.3e-7 absolute, for angles up to 1e8; beyond, still a unit vector
 *     atan2             1.2e-7 relative
 *     exp, log, tanh    1.0e-7 relative
 */
LAM_API float lam_sin(float angle);
LAM_API float lam_cos(float angle);
LAM_API float lam_atan2(float y, float x); /* 0 at the origin */
LAM_API float lam_exp(float value);
LAM_API float lam_log(float value);
LAM_API float lam_tanh(float value);

/* The same direction, from -pi to pi. */
LAM_API float lam_angle_wrap(float angle);

/* The unit vector at an angle. */
LAM_API lam_vec2 lam_vec2_from_angle(float angle);

static inline float lam_radians(float degrees) {
    return degrees * (LAM_PI / 180);
}

static inline float lam_min(float first, float second) {
    return first < second ? first : second;
}

static inline float lam_max(float first, float second) {
    return first > second ? first : second;
}

static inline float lam_clamp(float value, float least, float most) {
    return lam_min(lam_max(value, least), most);
}

static inline float lam_lerp(float from, float to, float share) {
    return from + (to - from) * share;
}

/* A setting, or its default where it was left at zero. */
static inline float lam_or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static inline lam_vec2 lam_vec2_make(float x, float y) {
    const lam_vec2 made = {x, y};
    return made;
}

static inline lam_vec2 lam_vec2_add(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_make(first.x + second.x, first.y + second.y);
}

static inline lam_vec2 lam_vec2_subtract(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_make(first.x - second.x, first.y - second.y);
}

static inline lam_vec2 lam_vec2_scale(lam_vec2 vector, float factor) {
    return lam_vec2_make(vector.x * factor, vector.y * factor);
}

/* start + step * amount */
static inline lam_vec2 lam_vec2_advance(lam_vec2 start, lam_vec2 step, float amount) {
    return lam_vec2_make(start.x + step.x * amount, start.y + step.y * amount);
}

static inline float lam_vec2_dot(lam_vec2 first, lam_vec2 second) {
    return first.x * second.x + first.y * second.y;
}

/* Positive where `second` lies at a greater angle than `first`. */
static inline float lam_vec2_cross(lam_vec2 first, lam_vec2 second) {
    return first.x * second.y - first.y * second.x;
}

static inline float lam_vec2_length_squared(lam_vec2 vector) {
    return lam_vec2_dot(vector, vector);
}

static inline float lam_vec2_length(lam_vec2 vector) {
    return sqrtf(lam_vec2_length_squared(vector));
}

static inline float lam_vec2_angle(lam_vec2 vector) {
    return lam_atan2(vector.y, vector.x);
}

/* Of length 1; the zero vector stays zero. */
static inline lam_vec2 lam_vec2_normalize(lam_vec2 vector) {
    const float length = lam_vec2_length(vector);
    return length > 0 ? lam_vec2_scale(vector, 1 / length) : lam_vec2_make(0, 0);
}

/* Shortened to `most` if it is longer. */
static inline lam_vec2 lam_vec2_limit(lam_vec2 vector, float most) {
    const float squared = lam_vec2_length_squared(vector);
    return squared > most * most ? lam_vec2_scale(vector, most / sqrtf(squared)) : vector;
}

/* A quarter turn from +x toward +y. */
static inline lam_vec2 lam_vec2_perpendicular(lam_vec2 vector) {
    return lam_vec2_make(-vector.y, vector.x);
}

/* Turned by the angle of a unit vector. */
static inline lam_vec2 lam_vec2_rotate(lam_vec2 vector, lam_vec2 turn) {
    return lam_vec2_make(vector.x * turn.x - vector.y * turn.y,
                         vector.x * turn.y + vector.y * turn.x);
}

static inline bool lam_vec2_is_finite(lam_vec2 vector) {
    return isfinite(vector.x) && isfinite(vector.y);
}

#endif
