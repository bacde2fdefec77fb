/* Building a spatial index straight from an array of the caller's own structs, which spares the
 * time and the 24 bytes of a copy of each.
 *
 *     uint32_t *chosen = lam_spatial_begin_rows(index, count);
 *     ... fill in the numbers of the rows to index ...
 *     const lam_spatial_rows rows = {&rocks->position, &rocks->radius, &rocks->tags,
 *                                    sizeof *rocks};
 *     lam_spatial_build_rows(index, &rows, count);
 */
#ifndef LAMINA_TECHNIQUES_SPACE_SPATIAL_ROWS_H
#define LAMINA_TECHNIQUES_SPACE_SPATIAL_ROWS_H

#include <lamina/base/jobs.h>
#include <lamina/base/vectors.h>
#include <lamina/techniques/space/spatial.h>

/* The fields of row 0. An item's id is the number of its row. */
typedef struct lam_spatial_rows {
    const lam_vec2 *position;
    const float *radius;
    const uint64_t *tags;
    size_t stride; /* bytes from one row to the next */
    /* No result depends on these. */
    const lam_jobs *jobs; /* that share a build of thousands; or NULL */
    lam_vectors vectors;
} lam_spatial_rows;

/* Empties the index and returns room for `capacity` numbers, or NULL if memory ran out. */
LAM_API uint32_t *lam_spatial_begin_rows(lam_spatial *index, uint32_t capacity);

/* Indexes the rows that the first `count` of those numbers name, just as lam_spatial_build() would
 * their copies. It cannot fail, and does not read the rows afterwards. Returns whether it left the
 * numbers as they were, in which case a lam_spatial_begin_rows() for no more room keeps them too.
 */
LAM_API bool lam_spatial_build_rows(lam_spatial *index, const lam_spatial_rows *rows,
                                    uint32_t count);

#endif
