/* Spreading and decaying a map as a game would write it for itself. */
#ifndef TESTS_BENCH_INFLUENCE_SCALAR_H
#define TESTS_BENCH_INFLUENCE_SCALAR_H

enum {
    SIDE = 512
};

/* The weights of a cell and of each of its four neighbours, decay included. */
typedef struct scalar_weights {
    float own, neighbour;
} scalar_weights;

void scalar_step(scalar_weights weights, const float *restrict cells, float *restrict next);

#endif
