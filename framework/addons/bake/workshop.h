/* One bake's dealings with GEOS.
 *
 * GEOS is given lengths in steps, a step being the gap between floats at the floors' largest
 * coordinate. Every whole number of steps is then a float, and a level bakes alike at any scale.
 *
 * The first failure sticks. A geometry is NULL after one, and every call here accepts that, so the
 * stages need no checks between them. A call takes over each geometry that is not const.
 */
#ifndef LAMINA_ADDONS_BAKE_WORKSHOP_H
#define LAMINA_ADDONS_BAKE_WORKSHOP_H

#include <lamina/addons/bake.h>

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

/* In steps. */
typedef struct position {
    double x, y;
} position;

typedef struct workshop {
    GEOSContextHandle_t geos;
    const lam_allocator *allocator;
    double step;
    lam_error fault;
} workshop;

/* Geometries that are waiting to be merged. */
typedef struct pile {
    GEOSGeometry **items;
    uint32_t count, capacity;
} pile;

/* The points of a line or a ring. A ring's last repeats its first. */
typedef struct chain {
    position *points;
    uint32_t count, capacity;
} chain;

typedef GEOSGeometry *geos_operation(GEOSContextHandle_t geos, const GEOSGeometry *first,
                                     const GEOSGeometry *second);

/* Takes a closed chain that has open ground on its left, and no two points running the same. */
typedef void rim_visitor(workshop *shop, const chain *rim, void *user);

void lami_bake_open(workshop *shop, const lam_bake_def *def);
void lami_bake_close(workshop *shop);

void lami_bake_fail(workshop *shop, lam_status status, const char *format, ...) LAM_PRINTF(3, 4);
void lami_bake_no_memory(workshop *shop);

static inline bool workshop_is_ok(const workshop *shop) {
    return shop->fault.status == LAM_OK;
}

/* As lam_reserve(), but false after any failure. */
bool lami_bake_reserve(workshop *shop, void *array, uint32_t *capacity, size_t needed, size_t size);

/* Passes over a point that repeats the last. */
void lami_bake_chain_add(workshop *shop, chain *line, position point);
void lami_bake_chain_release(workshop *shop, chain *line);

GEOSGeometry *lami_bake_line(workshop *shop, const chain *line);
GEOSGeometry *lami_bake_polygon(workshop *shop, const chain *ring);
void lami_bake_discard(workshop *shop, GEOSGeometry *geometry);
GEOSGeometry *lami_bake_copy(workshop *shop, const GEOSGeometry *geometry);
GEOSGeometry *lami_bake_combine(workshop *shop, geos_operation *operation, GEOSGeometry *first,
                                GEOSGeometry *second);

void lami_bake_pile_add(workshop *shop, pile *heap, GEOSGeometry *geometry);

/* Each leaves the pile empty. */
GEOSGeometry *lami_bake_pile_collect(workshop *shop, pile *heap);
GEOSGeometry *lami_bake_pile_merge(workshop *shop, pile *heap);

/* Visits each ring of each polygon; and each line, there and back again. */
void lami_bake_visit_rims(workshop *shop, const GEOSGeometry *geometry, rim_visitor *visit,
                          void *user);

static inline position workshop_position(const workshop *shop, lam_vec2 point) {
    return (position){(double)point.x / shop->step, (double)point.y / shop->step};
}

static inline lam_vec2 workshop_point(const workshop *shop, position at) {
    return lam_vec2_make((float)(at.x * shop->step), (float)(at.y * shop->step));
}

/* Positive where a point lies to the left of a line. Exact for whole steps. */
static inline double position_side(position from, position to, position point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/* By x, and then by y. */
static inline int position_compare(position first, position second) {
    return first.x != second.x ? (first.x > second.x) - (first.x < second.x)
                               : (first.y > second.y) - (first.y < second.y);
}

static inline bool position_equal(position first, position second) {
    return first.x == second.x && first.y == second.y;
}

#endif
