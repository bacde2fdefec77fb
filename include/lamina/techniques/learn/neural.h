/* Feed-forward neural networks: small ones, run for many agents.
 *
 *     lam_neural *network = lam_neural_create(
 *         &(lam_neural_def){.input_count = 2, .hidden = {8}, .output_count = 1}, &error);
 *     const lam_examples lessons = {inputs, targets, .count = 500, 2, 1};
 *     lam_neural_train(network, &lessons, &(lam_training_def){.seed = 7}, NULL, &error);
 *     lam_neural_run(network, (float[]){0.3f, 12}, &throttle);
 *
 * A network keeps its inputs' names and scales, so it takes and gives values in the game's units.
 * Any number of threads may use one that none is changing. Running allocates nothing, and takes
 * 17 KiB of stack. One seed gives the same bits with every compiler and set of instructions.
 * docs/networks.md has the formulas.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_NEURAL_H
#define LAMINA_TECHNIQUES_LEARN_NEURAL_H

#include <lamina/base/vectors.h>
#include <lamina/techniques/learn/genetic.h>

enum {
    LAM_NEURAL_MAX_HIDDEN = 7,  /* layers */
    LAM_NEURAL_MAX_WIDTH = 512, /* inputs, outputs, or units in a layer */
    LAM_MAX_EXAMPLES = 1 << 24,
};

/* The numbers are stored in saves. */
typedef enum lam_activation {
    LAM_ACTIVATION_USUAL, /* tanh for hidden layers, and linear for outputs */
    LAM_ACTIVATION_LINEAR,
    LAM_ACTIVATION_SIGMOID, /* 0 to 1 */
    LAM_ACTIVATION_TANH,    /* -1 to 1 */
    LAM_ACTIVATION_RELU,
    LAM_ACTIVATION_LEAKY_RELU, /* a slope of 0.01 below zero */
    LAM_ACTIVATION_SOFTMAX,    /* outputs only: shares that add up to 1 */
} lam_activation;

typedef struct lam_neural_def {
    uint32_t input_count;
    uint32_t hidden[LAM_NEURAL_MAX_HIDDEN]; /* units in each hidden layer, up to the first 0 */
    uint32_t output_count;
    uint32_t activation; /* a lam_activation, of the hidden layers */
    uint32_t output;     /* and of the outputs */
    /* One for each, all different and of at most LAM_NAME_LENGTH bytes; or NULL. */
    const char *const *input_names;
    const char *const *output_names;
    uint64_t seed; /* of the first weights */
    lam_allocator allocator;
} lam_neural_def;

typedef struct lam_neural lam_neural;

/* Keeps nothing of `def`. NULL on failure. */
LAM_API lam_neural *lam_neural_create(const lam_neural_def *def, lam_error *error);
LAM_API lam_neural *lam_neural_copy(const lam_neural *network, const lam_allocator *allocator,
                                    lam_error *error);
LAM_API void lam_neural_destroy(lam_neural *network);

/* Its shape and names, with the defaults filled in and no seed. Lasts as long as the network. */
LAM_API const lam_neural_def *lam_neural_definition(const lam_neural *network);

/* The index of the one with that name, or -1. */
LAM_API int32_t lam_neural_find_input(const lam_neural *network, const char *name);
LAM_API int32_t lam_neural_find_output(const lam_neural *network, const char *name);

/* "tanh", "leaky_relu" and so on; NULL for a number that is no activation. */
LAM_API const char *lam_activation_text(uint32_t activation);

/* ---- Running ---- */

/* An input that is NaN or infinite counts as its mean, and makes the result false. Any other is
 * held within 1e15 deviations of its mean. */
LAM_API bool lam_neural_run(const lam_neural *network, const float *inputs, float *outputs);

/* The same, to the bit, for rows that lie end to end; and faster. The arrays must not overlap. */
LAM_API bool lam_neural_run_batch(const lam_neural *network, const float *inputs, float *outputs,
                                  size_t rows);

/* The index of the greatest of some outputs; the first, if several are. */
LAM_API uint32_t lam_neural_choice(const float *outputs, uint32_t count);

/* For tests and measurements. False, and no change, if this build or processor lacks it. */
LAM_API bool lam_neural_use_kernel(lam_neural *network, lam_vectors kernel);

/* ---- Weights and scales ---- */

/* Weights are listed layer by layer and unit by unit: one for each of its inputs, then its bias.
 * Setting refuses any that is not finite, and then changes nothing. */
LAM_API uint32_t lam_neural_weight_count(const lam_neural *network);
LAM_API void lam_neural_get_weights(const lam_neural *network, float *weights);
LAM_API lam_status lam_neural_set_weights(lam_neural *network, const float *weights,
                                          lam_error *error);

/* An input enters as (value - mean) / deviation. An output leaves as value * deviation + mean. */
typedef struct lam_neural_scale {
    float mean;
    float deviation; /* from 1e-15 to 1e15 */
} lam_neural_scale;

/* One for each input and each output; either array may be NULL. All begin as {0, 1}, and only
 * linear outputs can have another. Training measures the scales, unless they have been set or
 * measured before. */
LAM_API void lam_neural_get_scales(const lam_neural *network, lam_neural_scale *inputs,
                                   lam_neural_scale *outputs);
LAM_API lam_status lam_neural_set_scales(lam_neural *network, const lam_neural_scale *inputs,
                                         const lam_neural_scale *outputs, lam_error *error);

/* ---- Saving ---- */

/* Appends an archive of kind LAMN, which is also what a .network file holds. */
LAM_API lam_status lam_neural_save(const lam_neural *network, lam_writer *writer, lam_error *error);

/* NULL if the data is damaged, cut short, newer or something else. */
LAM_API lam_neural *lam_neural_load(const void *bytes, size_t size, const lam_allocator *allocator,
                                    lam_error *error);

/* Of all that is saved. */
LAM_API uint64_t lam_neural_hash(const lam_neural *network);

/* ---- Learning from examples ---- */

/* Rows that lie end to end. Every value is finite and at most 1e15 in size. For a softmax, a row's
 * targets add up to 1: usually they are 1 for its class and 0 for the rest. */
typedef struct lam_examples {
    const float *inputs;
    const float *targets;
    uint32_t count;
    uint32_t input_count;
    uint32_t output_count;
    const float *importance; /* how much each row counts, from 0 to 1e6; all 1 */
} lam_examples;

typedef enum lam_loss {
    LAM_LOSS_USUAL,         /* cross-entropy for softmax and sigmoid outputs, and else squared */
    LAM_LOSS_SQUARED,       /* half the sum of a row's squared errors, in outputs' deviations */
    LAM_LOSS_CROSS_ENTROPY, /* in nats; needs softmax or sigmoid outputs */
} lam_loss;

typedef enum lam_optimizer {
    LAM_OPTIMIZER_ADAM,     /* with decoupled decay: AdamW */
    LAM_OPTIMIZER_MOMENTUM, /* plain descent, with momentum */
} lam_optimizer;

/* Where zero is the default, -1 means none. */
typedef struct lam_training_def {
    uint64_t seed;      /* of which rows are held out, and of their order */
    uint32_t loss;      /* a lam_loss */
    uint32_t optimizer; /* a lam_optimizer */
    float rate;         /* 0.01 */
    float momentum;     /* below 1; for Adam, that of its mean gradient; 0.9 */
    float decay;        /* each step takes rate * decay of every weight but the biases; 0.01 */
    uint32_t batch;     /* rows to a step; 32 */
    uint32_t epochs;    /* passes over the rows, at most; 1000, or 20,000 steps if that is more */
    /* The share of rows that is never learned from, but judges each epoch; 0.15, and at most 0.9.
     * If it is none, or comes to fewer than 8 rows, the rows that are learned from judge. */
    float held_out;
    /* Stop after so many epochs that bring no new best; 50, or 2,000 steps if that is more. */
    int32_t patience;
    /* How hard weights that do little are drawn to zero (L1); 1, or none for under 50 rows. */
    float sparsity;
    float averaging; /* what is judged and kept is the weights' mean over about so many epochs; 3 */
} lam_training_def;

typedef struct lam_training_progress {
    uint32_t epoch;      /* how many are whole */
    uint32_t best_epoch; /* whose weights the network has; 0 for those that it began with */
    uint32_t held_out;   /* rows */
    double loss;         /* mean of the rows learned from, during the last whole epoch */
    double judged_loss;  /* mean of the rows that judge, after it */
    double best_loss;    /* and after the best epoch. All three are NaN until they are known */
    bool finished;
    bool diverged; /* it finished because the loss was no longer finite */
} lam_training_progress;

/* Trains to the end, and leaves the best epoch's weights in the network. `def` and `progress` may
 * be NULL. Divergence is LAM_FAILED; any other failure changes nothing. */
LAM_API lam_status lam_neural_train(lam_neural *network, const lam_examples *examples,
                                    const lam_training_def *def, lam_training_progress *progress,
                                    lam_error *error);

/* The same in slices, to the same bits however it is cut. The network and the examples' arrays
 * must last, and be changed by nothing else, until it is destroyed. Between slices the network
 * can be run, and is the best so far. Nothing allocates after creation. */
typedef struct lam_training lam_training;

LAM_API lam_training *lam_training_create(lam_neural *network, const lam_examples *examples,
                                          const lam_training_def *def, lam_error *error);
LAM_API void lam_training_destroy(lam_training *training);

/* Learns from, or is judged on, at most so many batches. False once it has finished. */
LAM_API bool lam_training_step(lam_training *training, uint32_t batches);
LAM_API lam_training_progress lam_training_report(const lam_training *training);

typedef struct lam_neural_marks {
    double loss;  /* the mean of the rows' */
    double error; /* the root of the mean squared error, in the outputs' own units */
    /* The share of rows that are right. With one class a row, the greatest output must be that
     * class's. Otherwise each output must round as its target does, or for tanh have its sign. */
    double accuracy;
} lam_neural_marks;

/* How well the network does on some examples. Allocates nothing. */
LAM_API lam_status lam_neural_test(const lam_neural *network, const lam_examples *examples,
                                   lam_loss loss, lam_neural_marks *marks, lam_error *error);

/* The slope of that mean loss along each weight, for an optimiser of your own. */
LAM_API lam_status lam_neural_gradient(const lam_neural *network, const lam_examples *examples,
                                       lam_loss loss, float *slopes, lam_error *error);

/* ---- Learning by evolution ---- */

/* A search whose genomes are the network's weights: pass each to lam_neural_set_weights(), play,
 * and tell the score. `def` may be NULL; its kind and length are ignored. Unless it says otherwise,
 * the first generation is spread around the present weights, and the range is -4 to 4, or wider
 * if they need it. */
LAM_API lam_genetic *lam_neural_search(const lam_neural *network, const lam_genetic_def *def,
                                       lam_error *error);

typedef struct lam_evolution_def {
    /* Plays with a candidate. The generation can seed a game that is the same for all rivals. */
    double (*score)(void *user, const lam_neural *candidate, uint32_t generation);
    void *user;
    uint32_t generations; /* 100 */
    lam_genetic_def genetic;
} lam_evolution_def;

/* Runs such a search, and leaves the best weights in the network. `progress` may be NULL. On
 * failure, as when no score was finite, nothing changes. */
LAM_API lam_status lam_neural_evolve(lam_neural *network, const lam_evolution_def *def,
                                     lam_genetic_progress *progress, lam_error *error);

#endif
