/* Looking into a spatial index through a cone. Only the cells under the cone are read, their items
 * are tested eight at a time, and the matches are handed over in batches.
 *
 *     const lam_spatial_view view = {{eye, 12}, lam_vec2_from_angle(heading), lam_cos(angle / 2)};
 *     lam_spatial_look(index, &view, take, context);
 */
#ifndef LAMINA_TECHNIQUES_SPACE_SPATIAL_VIEW_H
#define LAMINA_TECHNIQUES_SPACE_SPATIAL_VIEW_H

#include <lamina/base/vectors.h>
#include <lamina/techniques/space/spatial.h>

enum {
    LAM_SPATIAL_BATCH = 64
};

typedef struct lam_spatial_view {
    lam_spatial_filter filter;
    lam_vec2 facing;     /* of length 1; zero looks all round */
    float cosine;        /* of half the cone's width */
    lam_vectors vectors; /* no result depends on it */
} lam_spatial_view;

/* Takes from 1 to LAM_SPATIAL_BATCH ids. */
typedef void lam_spatial_taker(void *context, const uint32_t *ids, uint32_t count);

/* Whether a circle has its centre in a cone. One that covers the eye has no direction, and counts.
 * `distance` is the length of `offset`. */
static inline bool lam_cone_holds(lam_vec2 facing, float cosine, lam_vec2 offset, float distance,
                                  float radius) {
    const bool covers = distance <= radius;
    const bool is_ahead = lam_vec2_dot(offset, facing) >= cosine * distance;
    return covers | is_ahead;
}

/* Finds each item that lam_spatial_query() would and that the cone holds, in an order that depends
 * only on the items and the view. Any number of threads may look at once. */
LAM_API void lam_spatial_look(const lam_spatial *index, const lam_spatial_view *view,
                              lam_spatial_taker *take, void *context);

/* Hints that a query or a look with this filter is coming, which help where its circle is small.
 * The second reads what the first fetches, so leave some work between them. */
LAM_API void lam_spatial_prefetch_cells(const lam_spatial *index, const lam_spatial_filter *filter);
LAM_API void lam_spatial_prefetch_items(const lam_spatial *index, const lam_spatial_filter *filter);

#endif
