#include "scalar.h"

#include <math.h>
#include <stddef.h>

/* What has all but faded becomes zero, as a denormal would slow the loop a hundredfold. */
static inline float blend(scalar_weights weights, float own, float across, float down) {
    const float value = weights.own * own + weights.neighbour * across + weights.neighbour * down;
    return fabsf(value) >= 0x1p-30f ? value : 0;
}

/* At an edge a cell is its own neighbour. The edges are kept out of the inner loop. */
void scalar_step(scalar_weights weights, const float *restrict cells, float *restrict next) {
    const size_t last = SIDE - 1;
    for (size_t y = 0; y < SIDE; y++, next += SIDE) {
        const float *row = cells + y * SIDE;
        const float *above = y > 0 ? row - SIDE : row;
        const float *below = y < last ? row + SIDE : row;
        next[0] = blend(weights, row[0], row[0] + row[1], above[0] + below[0]);
        for (size_t x = 1; x < last; x++) {
            next[x] = blend(weights, row[x], row[x - 1] + row[x + 1], above[x] + below[x]);
        }
        next[last] =
            blend(weights, row[last], row[last - 1] + row[last], above[last] + below[last]);
    }
}
