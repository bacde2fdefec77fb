#include <lamina/base/random.h>

#include "bytes.h"

lam_random lam_random_make(uint64_t seed, uint64_t stream) {
    return (lam_random){scramble(scramble(seed + GOLDEN_STEP) + stream)};
}

/* SplitMix64: a counter, scrambled. */
uint32_t lam_random_next(lam_random *random) {
    random->state += GOLDEN_STEP;
    return (uint32_t)(scramble(random->state) >> 32);
}

uint32_t lam_random_below(lam_random *random, uint32_t bound) {
    uint64_t scaled = (uint64_t)lam_random_next(random) * bound;
    if ((uint32_t)scaled < bound) {
        /* Draws that would favour some results are made again. */
        const uint32_t surplus = (0U - bound) % bound;
        while ((uint32_t)scaled < surplus) {
            scaled = (uint64_t)lam_random_next(random) * bound;
        }
    }
    return (uint32_t)(scaled >> 32);
}

float lam_random_unit(lam_random *random) {
    return (float)(lam_random_next(random) >> 8) * 0x1p-24f;
}

float lam_random_range(lam_random *random, float least, float most) {
    /* In double, so that the width cannot overflow nor rounding pass `most`. */
    const double width = (double)most - (double)least;
    return (float)((double)least + width * (double)lam_random_unit(random));
}

bool lam_random_chance(lam_random *random, float probability) {
    return lam_random_unit(random) < probability;
}
