/* Losses and their slopes, a batch at a time. */
#ifndef LAMINA_LEARN_NEURAL_BACKWARD_H
#define LAMINA_LEARN_NEURAL_BACKWARD_H

#include "network.h"

/* Room for one batch. All rows are padded. */
typedef struct neural_pass {
    const lam_neural *network;
    lam_examples examples;
    lam_loss loss;
    float *values[NEURAL_LAYERS + 1]; /* the inputs, and what each layer gave */
    float *errors[2];                 /* the loss's slopes along one layer's sums, and the next's */
    float *transposed;                /* one layer's weights */
    float *slopes;                    /* along the weights, and laid out as they are */
} neural_pass;

/* Checks that the examples and the loss suit the network, and settles which loss is meant. */
lam_status lami_neural_check_examples(const lam_neural *network, const lam_examples *examples,
                                      lam_loss *loss, lam_error *error);

/* Makes the room in a pass whose first three members are set. */
bool lami_neural_prepare(neural_pass *pass, lam_arena *arena, uint32_t batch);

/* Runs the examples with those indices, and returns the sum of their losses, by importance. */
double lami_neural_assess(neural_pass *pass, const uint32_t *rows, uint32_t count);

/* After that, finds the slopes of that sum times `factor`. */
void lami_neural_propagate(neural_pass *pass, const uint32_t *rows, uint32_t count, float factor);

/* The mean loss on those examples of always giving their mean targets. */
double lami_neural_guess(const neural_pass *pass, const uint32_t *rows, uint32_t count);

static inline float importance_of(const lam_examples *examples, uint32_t row) {
    return examples->importance ? examples->importance[row] : 1;
}

#endif
