/* A mesh's points are whole numbers of a unit, a power of two that is finer than a float can tell
 * at the mesh's edge. Every question of left or right then has an exact answer, so collinear points
 * and slivers need no tolerances.
 */
#ifndef LAMINA_NAVIGATE_MESH_LATTICE_H
#define LAMINA_NAVIGATE_MESH_LATTICE_H

#include <lamina/base/maths.h>

enum {
    LATTICE_BITS = 29, /* so that a difference fits in 32 bits, and a cross product in 64 */
    LATTICE_REACH = 1 << LATTICE_BITS,
    LATTICE_ROUNDING = 4 << (LATTICE_BITS - 24), /* four steps of the coarsest float */
};

/* A point, or the difference of two. */
typedef struct spot {
    int32_t x, y;
} spot;

static inline spot spot_subtract(spot first, spot second) {
    return (spot){first.x - second.x, first.y - second.y};
}

static inline bool spot_equal(spot first, spot second) {
    return first.x == second.x && first.y == second.y;
}

static inline bool spot_precedes(spot first, spot second) {
    return first.x != second.x ? first.x < second.x : first.y < second.y;
}

/* Positive where `second` lies to the left of `first`, which is to say at a greater angle. */
static inline int64_t spot_cross(spot first, spot second) {
    return (int64_t)first.x * second.y - (int64_t)first.y * second.x;
}

static inline int64_t spot_dot(spot first, spot second) {
    return (int64_t)first.x * second.x + (int64_t)first.y * second.y;
}

/* Positive where a point lies to the left of the line from `from` to `to`. */
static inline int64_t spot_side(spot from, spot to, spot point) {
    return spot_cross(spot_subtract(to, from), spot_subtract(point, from));
}

static inline double spot_distance(spot from, spot to) {
    const spot offset = spot_subtract(to, from);
    return sqrt((double)spot_dot(offset, offset));
}

/* The unit for coordinates of up to this size. */
static inline double lattice_unit(float largest) {
    int exponent = 0;
    (void)frexp((double)largest, &exponent);
    return ldexp(1, exponent - LATTICE_BITS);
}

static inline bool lattice_holds(double unit, lam_vec2 point) {
    return fabs((double)point.x) <= unit * LATTICE_REACH &&
           fabs((double)point.y) <= unit * LATTICE_REACH;
}

/* For a point that the lattice holds. */
static inline spot lattice_spot(double unit, lam_vec2 point) {
    return (spot){(int32_t)floor((double)point.x / unit + 0.5),
                  (int32_t)floor((double)point.y / unit + 0.5)};
}

/* Exact for any spot that came from lattice_spot(). */
static inline lam_vec2 lattice_point(double unit, spot at) {
    return lam_vec2_make((float)(at.x * unit), (float)(at.y * unit));
}

#endif
