/* A spatial index: which circles lie near a point, across any seam of the plane.
 *
 *     lam_spatial_item *items = lam_spatial_begin(index, count);
 *     ... fill them in ...
 *     lam_spatial_build(index, count);
 *     lam_spatial_query(index, &(lam_spatial_filter){center, 12}, visit, context);
 *
 * It is made to be rebuilt each tick, chooses its own cell size, and allocates only when it holds
 * more than ever before. Results and their order depend only on the items, and stay the same when
 * all lengths are scaled by a power of two.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_SPATIAL_H
#define LAMINA_TECHNIQUES_SPACE_SPATIAL_H

#include <lamina/base/error.h>
#include <lamina/base/memory.h>
#include <lamina/techniques/space/plane.h>

enum {
    LAM_SPATIAL_MAX_ITEMS = 1 << 28
};

typedef struct lam_spatial lam_spatial;

typedef struct lam_spatial_item {
    lam_vec2 position; /* finite, like the radius */
    float radius;
    uint32_t id;   /* the caller's own */
    uint64_t tags; /* bits for queries to choose by */
} lam_spatial_item;

typedef struct lam_spatial_filter {
    lam_vec2 center;
    float radius;  /* finds the items that touch this circle; may be infinite */
    uint64_t tags; /* only items with any of these; 0 for all */
} lam_spatial_filter;

/* `offset` is the shortest way from the center to the item. Return false to end the query. */
typedef bool lam_spatial_visitor(void *context, const lam_spatial_item *item, lam_vec2 offset);

LAM_API lam_spatial *lam_spatial_create(const lam_plane *plane, const lam_allocator *allocator,
                                        lam_error *error);
LAM_API void lam_spatial_destroy(lam_spatial *index);

/* Empties the index and returns room for `capacity` items, or NULL if memory ran out. */
LAM_API lam_spatial_item *lam_spatial_begin(lam_spatial *index, uint32_t capacity);

/* Indexes the first `count` of those items. It cannot fail. */
LAM_API void lam_spatial_build(lam_spatial *index, uint32_t count);

/* Visits each match once. A negative radius or a NaN finds nothing. Any number of threads may query
 * at once. */
LAM_API void lam_spatial_query(const lam_spatial *index, const lam_spatial_filter *filter,
                               lam_spatial_visitor *visit, void *context);

#endif
