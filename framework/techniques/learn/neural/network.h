/* What the parts of a network share. */
#ifndef LAMINA_LEARN_NEURAL_NETWORK_H
#define LAMINA_LEARN_NEURAL_NETWORK_H

#include <lamina/base/maths.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/neural.h>

enum {
    NEURAL_PAD = 8,        /* rows of floats are padded to a multiple of the widest vector */
    NEURAL_ALIGNMENT = 64, /* a cache line */
    NEURAL_LAYERS = LAM_NEURAL_MAX_HIDDEN + 1,
    NEURAL_BLOCK = 4 * LAM_NEURAL_MAX_WIDTH, /* floats in each of a run's two buffers */
};

#define NEURAL_LEAK 0.01f
#define NEURAL_MOST 1e15f /* of a value or a scale, so that its square is still a float */

static inline uint32_t padded(uint32_t width) {
    return (width + NEURAL_PAD - 1) / NEURAL_PAD * NEURAL_PAD;
}

/* ---- Kernels ---- */

/* out[row][column] = start[column] + the sum, in order, of left[row][k] * right[k][column].
 * Vectors run along the columns, so their width changes no sum's order. */
typedef struct neural_product {
    const float *left;
    size_t row_step, depth_step; /* between its items */
    const float *right;
    const float *start; /* NULL for zeros */
    float *out;
    uint32_t rows, depth;
    uint32_t columns; /* padded; also the step between the rows of `right` and of `out` */
} neural_product;

typedef struct neural_kernel {
    void (*multiply)(const neural_product *product);
    /* In place, on a padded count. A softmax gets only its exponentials. */
    void (*activate)(float *values, size_t count, uint32_t activation);
    /* Standardises rows that lie end to end into padded ones. False if any value is not finite. */
    bool (*enter)(const lam_neural *network, const float *inputs, float *out, uint32_t rows);
} neural_kernel;

/* NULL if this build or processor lacks it. */
const neural_kernel *lami_neural_plain_kernel(void);
const neural_kernel *lami_neural_vector_kernel(void);
const neural_kernel *lami_neural_avx2_kernel(void);

/* ---- Networks ---- */

/* Its weights are a padded row for each input, then a row of biases. The padding stays zero. */
typedef struct neural_layer {
    uint32_t inputs, units;
    uint32_t stride; /* the units, padded */
    uint32_t offset; /* among the network's weights */
    uint32_t activation;
} neural_layer;

struct lam_neural {
    lam_neural_def shape;
    const neural_kernel *kernel;
    neural_layer layers[NEURAL_LAYERS];
    uint32_t layer_count;
    uint32_t widest;       /* padded, of the inputs and the layers */
    uint32_t padded_count; /* of weights */
    bool scaled;           /* the scales have been set or measured */
    float *weights;
    float *means, *deviations; /* of the inputs, and then of the outputs */
    float *factors;            /* the inverses of the inputs' deviations */
    lam_arena arena;           /* holds all of it, this struct included */
};

static inline const neural_layer *last_layer(const lam_neural *network) {
    return &network->layers[network->layer_count - 1];
}

/* Zeroed floats that begin a cache line, or NULL. */
float *lami_neural_floats(lam_arena *arena, size_t count);

/* Copies the weights and scales between networks of one shape. */
void lami_neural_assign(lam_neural *to, const lam_neural *from);

/* Copies padded weights, or their slopes, into the public order. */
void lami_neural_list(const lam_neural *network, const float *weights, float *list);

/* `index` counts the inputs and then the outputs. */
void lami_neural_put_scale(lam_neural *network, uint32_t index, lam_neural_scale scale);

/* One layer for some padded rows. */
void lami_neural_forward(const lam_neural *network, const neural_layer *layer, const float *from,
                         float *to, uint32_t rows);

#endif
