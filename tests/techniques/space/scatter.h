/* Random places for the tests of this folder. */
#ifndef TESTS_SPACE_SCATTER_H
#define TESTS_SPACE_SCATTER_H

#include <lamina/base/maths.h>
#include <lamina/base/random.h>

static inline lam_vec2 random_point(lam_random *random, float reach) {
    const float x = lam_random_range(random, -reach, reach);
    return lam_vec2_make(x, lam_random_range(random, -reach, reach));
}

#endif
