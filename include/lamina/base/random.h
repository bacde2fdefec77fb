/* Random streams of eight bytes that give the same numbers everywhere. Not for secrets.
 *
 *     lam_random dice = lam_random_make(seed, 0);
 *     uint32_t roll = 1 + lam_random_below(&dice, 6);
 *
 * C leaves the order of a call's arguments and an initialiser's items open, and compilers differ:
 * draw at most once in each statement.
 */
#ifndef LAMINA_BASE_RANDOM_H
#define LAMINA_BASE_RANDOM_H

#include <lamina/base/api.h>

typedef struct lam_random {
    uint64_t state; /* any value is valid */
} lam_random;

/* Streams of one seed are unrelated to each other. */
LAM_API lam_random lam_random_make(uint64_t seed, uint64_t stream);

LAM_API uint32_t lam_random_next(lam_random *random);

/* From 0 to bound - 1, evenly. A bound of 0 gives 0. */
LAM_API uint32_t lam_random_below(lam_random *random, uint32_t bound);

/* From 0 up to, but never, 1. */
LAM_API float lam_random_unit(lam_random *random);

LAM_API float lam_random_range(lam_random *random, float least, float most);
LAM_API bool lam_random_chance(lam_random *random, float probability);

#endif
