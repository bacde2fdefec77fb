/* lam_walls_gaps() for eight points at once. */
#ifndef LAMINA_SPACE_WIDE_GAPS_H
#define LAMINA_SPACE_WIDE_GAPS_H

#include "../wide.h"

#include <lamina/techniques/space/gaps.h>

#ifdef LAM_HAS_AVX2

typedef struct wide_gap {
    wide2 away;
    wide distance;
    wide_int found; /* the rest means nothing elsewhere */
} wide_gap;

/* Each lane's gaps come in the same order as they would alone, but not in every one of those
 * counted. The plane does not wrap. */
LAM_TARGET_AVX2 uint32_t lami_walls_wide_gaps(const lam_walls *walls, const wide2 *points,
                                              const wide *ranges, wide_gap gaps[LAM_MAX_GAPS]);

#endif

#endif
