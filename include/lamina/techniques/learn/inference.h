/* A neural network between expressions and facts: its named inputs are worked out from what an
 * agent knows, and its outputs become facts, which any condition or score can read.
 *
 *     neural: {file: nerve.network, inputs: {gap: wolf.distance}, outputs: {fear: panic}}
 *
 * Here is the task, which needs no world. The same definition is one of the perception layer's
 * `networks`, which run in batches, and a part of the behavior layer's action "neural".
 * docs/inference.md compares the three.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_INFERENCE_H
#define LAMINA_TECHNIQUES_LEARN_INFERENCE_H

#include <lamina/techniques/decide/task.h>
#include <lamina/techniques/learn/neural.h>

typedef struct lam_neural_binding {
    const char *name; /* of one of the network's inputs or outputs */
    const char *to;   /* an input's expression, or the fact that an output becomes */
} lam_neural_binding;

/* Give `file` or `network`, which must have names for its inputs and outputs. One with no binding
 * goes by its own name. An input that is NaN or infinite counts as its mean, and such an output
 * leaves its fact as it was. */
typedef struct lam_inference_def {
    lam_file file;             /* as lam_neural_save() wrote it */
    const lam_neural *network; /* it is copied */
    const lam_neural_binding *inputs;
    uint32_t input_count;
    const lam_neural_binding *outputs;
    uint32_t output_count;
    const char *from;    /* with "radar", an input `left` with no binding reads `radar.left` */
    const char *publish; /* a name fact, which gets the name of the greatest output; none */
} lam_inference_def;

typedef struct lam_neural_task_def {
    lam_inference_def inference; /* in a file, its keys stand among these */
    bool once;                   /* succeed after one turn; it runs for ever */
} lam_neural_task_def;

LAM_API lam_task_def lam_neural_use(const lam_neural_task_def *def);

/* ---- For whatever else hosts a network ---- */

LAM_API const lam_form *lam_inference_form(void);

/* All but the `const char *` arrays, which are the draft's, lie in the memory that was given. */
typedef struct lam_inference {
    const lam_neural *network;
    uint32_t input_count, output_count;
    const char **sources;          /* each input's expression, as text */
    const char **facts;            /* each output's fact */
    const lam_expression **inputs; /* for the host to compile `sources` into */
    const lam_neural_scale *scales;
} lam_inference;

/* Memory that is never released but as a whole, as a compiler's or a builder's: zeroed, or NULL. */
typedef struct lam_inference_memory {
    void *(*allocate)(void *user, size_t count, size_t size);
    void *user;
} lam_inference_memory;

/* Loads the network, and matches the bindings to it. Faults go to the draft. Without a network
 * `network` is NULL, and `facts` has only those that the definition names, so that a host can
 * still declare them and spare their readers a second fault. */
LAM_API lam_inference lam_inference_prepare(const lam_inference_def *def, lam_draft *draft,
                                            lam_inference_memory memory);

/* Works out one agent's inputs. */
LAM_API void lam_inference_gather(const lam_inference *inference, const void *facts, float *inputs);

/* The input that lies the most deviations from its mean: what is unusual about this moment. */
LAM_API uint32_t lam_inference_leading_input(const lam_inference *inference, const float *inputs);

#endif
