/* Training by descent: epochs of shuffled batches, each judged on rows that were held out. */
#include "backward.h"

enum {
    LEAST_HELD_OUT = 8, /* fewer rows would judge by luck */
    MOST_BATCH = 4096,
};

struct lam_training {
    lam_training_def def;
    lam_neural *network; /* the caller's, which gets each new best */
    lam_neural *learner;
    neural_pass pass;
    lam_random random;
    uint32_t *order;  /* of the rows: those to learn from, then those held out */
    uint32_t learned; /* how many are of the first kind */
    float factor;     /* the inverse of their mean importance */

    bool judging;
    uint32_t at;            /* in `order` */
    double sum, importance; /* of the losses so far, in this half of the epoch */
    double learning_loss;
    lam_training_progress progress;

    float *drift;                   /* each weight's running slope */
    float *spread;                  /* and its square's, for Adam */
    double drift_bias, spread_bias; /* how much of each is still the zero that it began as */
    lam_arena arena;
};

/* ---- Setting up ---- */

static float or_none(float value, float usual) {
    return value == 0 ? usual : lam_max(value, 0);
}

static bool within(float value, float most) {
    return value == -1 || (value >= 0 && value <= most);
}

static lam_status settle(lam_training_def *def, lam_error *error) {
    const char *fault = NULL;
    if (def->optimiser > LAM_OPTIMISER_MOMENTUM) {
        fault = "'optimiser' is a lam_optimiser";
    } else if (!(def->rate >= 0 && def->rate <= 100)) {
        fault = "'rate' must be from 0 to 100";
    } else if (!within(def->momentum, 1) || def->momentum == 1) {
        fault = "'momentum' must be from 0 to below 1, or -1 for none";
    } else if (!within(def->decay, 100)) {
        fault = "'decay' must be from 0 to 100, or -1 for none";
    } else if (!within(def->held_out, 0.9f)) {
        fault = "'held_out' must be from 0 to 0.9, or -1 for none";
    } else if (def->batch > MOST_BATCH) {
        fault = "'batch' must be at most 4096";
    } else if (def->patience < -1) {
        fault = "'patience' must be a number of epochs, or -1 for no early stop";
    }
    if (fault) {
        return lam_error_set(error, LAM_INVALID, "%s", fault);
    }
    def->rate = or_none(def->rate, 0.01f);
    def->momentum = or_none(def->momentum, 0.9f);
    def->decay = or_none(def->decay, 0.01f);
    def->held_out = or_none(def->held_out, 0.15f);
    def->batch = def->batch ? def->batch : 32;
    def->epochs = def->epochs ? def->epochs : 1000;
    def->patience = def->patience ? def->patience : 50;
    return LAM_OK;
}

static void shuffle(lam_random *random, uint32_t *rows, uint32_t count) {
    for (; count > 1; count--) {
        const uint32_t other = lam_random_below(random, count);
        const uint32_t last = rows[count - 1];
        rows[count - 1] = rows[other];
        rows[other] = last;
    }
}

/* Rows of no importance are left out altogether. */
static void divide_rows(lam_training *training) {
    const lam_examples *examples = &training->pass.examples;
    uint32_t count = 0;
    double importance = 0;
    for (uint32_t row = 0; row < examples->count; row++) {
        if (importance_of(examples, row) > 0) {
            training->order[count++] = row;
            importance += (double)importance_of(examples, row);
        }
    }
    shuffle(&training->random, training->order, count);
    const uint32_t held = (uint32_t)((double)training->def.held_out * count + 0.5);
    training->progress.held_out = held < LEAST_HELD_OUT ? 0 : held;
    training->learned = count - training->progress.held_out;
    training->factor = (float)(count / importance);
}

/* Of one column, among the rows to learn from. */
static lam_neural_scale measure(const lam_training *training, const float *column, size_t step) {
    double mean = 0;
    double squares = 0;
    for (uint32_t i = 0; i < training->learned; i++) {
        mean += (double)column[training->order[i] * step];
    }
    mean /= training->learned;
    for (uint32_t i = 0; i < training->learned; i++) {
        const double offset = (double)column[training->order[i] * step] - mean;
        squares += offset * offset;
    }
    const float deviation = (float)sqrt(squares / training->learned);
    const bool constant = deviation < lam_max(1e-7f * fabsf((float)mean), 1 / NEURAL_MOST);
    return (lam_neural_scale){(float)mean, constant ? 1 : deviation};
}

static void measure_scales(lam_training *training) {
    const lam_examples *examples = &training->pass.examples;
    lam_neural *learner = training->learner;
    for (uint32_t i = 0; i < examples->input_count; i++) {
        lami_neural_put_scale(learner, i,
                              measure(training, examples->inputs + i, examples->input_count));
    }
    const bool linear = learner->shape.output == LAM_ACTIVATION_LINEAR;
    for (uint32_t i = 0; linear && i < examples->output_count; i++) {
        lami_neural_put_scale(learner, examples->input_count + i,
                              measure(training, examples->targets + i, examples->output_count));
    }
    learner->scaled = true;
}

static void begin_half(lam_training *training, bool judging) {
    training->judging = judging;
    training->at = judging && training->progress.held_out ? training->learned : 0;
    training->sum = 0;
    training->importance = 0;
    if (!judging) {
        shuffle(&training->random, training->order, training->learned);
    }
}

static bool furnish(lam_training *training) {
    const lam_neural *network = training->network;
    lam_arena *arena = &training->arena;
    training->learner = lam_neural_copy(network, &arena->allocator, NULL);
    training->pass.network = training->learner;
    training->order = lam_arena_allocate(arena, training->pass.examples.count, sizeof(uint32_t));
    training->drift = lami_neural_floats(arena, network->padded_count);
    training->spread = lami_neural_floats(arena, network->padded_count);
    return training->learner && training->order && training->drift && training->spread &&
           lami_neural_prepare(&training->pass, arena, training->def.batch);
}

lam_training *lam_training_create(lam_neural *network, const lam_examples *examples,
                                  const lam_training_def *def, lam_error *error) {
    lam_training_def settled = def ? *def : (lam_training_def){0};
    lam_loss loss = (lam_loss)settled.loss;
    if (settle(&settled, error) || lami_neural_check_examples(network, examples, &loss, error)) {
        return NULL;
    }
    lam_arena arena = {network->shape.allocator};
    lam_training *training = lam_arena_allocate(&arena, 1, sizeof *training);
    if (training) {
        *training = (lam_training){
            .def = settled,
            .network = network,
            .pass = {.examples = *examples, .loss = loss},
            .random = lam_random_make(settled.seed, 1),
            .learning_loss = (double)NAN,
            .progress = {.loss = (double)NAN, .judged_loss = (double)NAN, .best_loss = (double)NAN},
            .drift_bias = 1,
            .spread_bias = 1,
            .arena = arena,
        };
    }
    if (!training || !furnish(training)) {
        lam_training_destroy(training);
        lam_error_set(error, LAM_NO_MEMORY, "no memory to train a network");
        return NULL;
    }
    divide_rows(training);
    if (!network->scaled) {
        measure_scales(training);
    }
    begin_half(training, true); /* the weights that it came with are the ones to beat */
    return training;
}

void lam_training_destroy(lam_training *training) {
    if (training) {
        lam_arena arena = training->arena;
        lam_neural_destroy(training->learner);
        lam_arena_release(&arena);
    }
}

/* ---- Descent ---- */

/* What fades for ever would become subnormal, and slow. */
static float flushed(float value) {
    return fabsf(value) < 1e-18f ? 0 : value;
}

static void descend_by_momentum(lam_training *training) {
    const lam_training_def def = training->def;
    const uint32_t count = training->learner->padded_count;
    const float *slopes = training->pass.slopes;
    float *restrict weights = training->learner->weights;
    float *restrict drift = training->drift;
    for (uint32_t i = 0; i < count; i++) {
        drift[i] = flushed(def.momentum * drift[i] + slopes[i]);
        weights[i] -= def.rate * drift[i];
    }
}

static void descend_by_adam(lam_training *training) {
    const float memory = 0.999f; /* of the squares; this and the floor are Kingma and Ba's */
    const float floor = 1e-8f;
    const float momentum = training->def.momentum;
    training->drift_bias = (double)flushed((float)training->drift_bias * momentum);
    training->spread_bias = (double)flushed((float)training->spread_bias * memory);
    const float rate = training->def.rate / (float)(1 - training->drift_bias);
    const float correction = (float)(1 / (1 - training->spread_bias));
    const uint32_t count = training->learner->padded_count;
    const float *slopes = training->pass.slopes;
    float *restrict weights = training->learner->weights;
    float *restrict drift = training->drift;
    float *restrict spread = training->spread;
    for (uint32_t i = 0; i < count; i++) {
        const float slope = flushed(slopes[i]);
        const float mean = flushed(momentum * drift[i] + (1 - momentum) * slope);
        const float square = memory * spread[i] + (1 - memory) * (slope * slope + floor * floor);
        drift[i] = mean;
        spread[i] = square;
        weights[i] -= rate * mean / sqrtf(square * correction);
    }
}

static void decay(lam_training *training) {
    const lam_neural *learner = training->learner;
    const float kept = lam_max(1 - training->def.rate * training->def.decay, 0);
    for (const neural_layer *layer = learner->layers; layer <= last_layer(learner); layer++) {
        float *weights = learner->weights + layer->offset;
        const uint32_t count = layer->inputs * layer->stride;
        for (uint32_t i = 0; i < count; i++) {
            weights[i] = flushed(weights[i] * kept);
        }
    }
}

static void learn(lam_training *training, const uint32_t *rows, uint32_t count) {
    lami_neural_propagate(&training->pass, rows, count, training->factor / (float)count);
    decay(training);
    if (training->def.optimiser == LAM_OPTIMISER_ADAM) {
        descend_by_adam(training);
    } else {
        descend_by_momentum(training);
    }
}

/* ---- Epochs ---- */

static bool is_finite(const lam_neural *network) {
    for (uint32_t i = 0; i < network->padded_count; i++) {
        if (!isfinite(network->weights[i])) {
            return false;
        }
    }
    return true;
}

static void judge(lam_training *training, double loss) {
    lam_training_progress *progress = &training->progress;
    const bool first = isnan(progress->best_loss);
    progress->epoch += !first;
    progress->loss = training->learning_loss;
    progress->judged_loss = loss;
    progress->diverged = !isfinite(loss) || !is_finite(training->learner);
    if (!progress->diverged && (first || loss < progress->best_loss)) {
        progress->best_loss = loss;
        progress->best_epoch = progress->epoch;
        lami_neural_assign(training->network, training->learner);
    }
    const int32_t patience = training->def.patience;
    progress->finished =
        progress->diverged || progress->epoch >= training->def.epochs ||
        (patience > 0 && progress->epoch - progress->best_epoch >= (uint32_t)patience);
}

static void take_batch(lam_training *training) {
    const uint32_t end = training->learned + (training->judging ? training->progress.held_out : 0);
    const uint32_t left = end - training->at;
    const uint32_t count = left < training->def.batch ? left : training->def.batch;
    const uint32_t *rows = training->order + training->at;
    training->sum += lami_neural_assess(&training->pass, rows, count);
    for (uint32_t i = 0; i < count; i++) {
        training->importance += (double)importance_of(&training->pass.examples, rows[i]);
    }
    if (!training->judging) {
        learn(training, rows, count);
    }
    training->at += count;
    if (training->at < end) {
        return;
    }
    if (training->judging) {
        judge(training, training->sum / training->importance);
    } else {
        training->learning_loss = training->sum / training->importance;
    }
    begin_half(training, !training->judging);
}

bool lam_training_step(lam_training *training, uint32_t batches) {
    for (; batches > 0 && !training->progress.finished; batches--) {
        take_batch(training);
    }
    return !training->progress.finished;
}

lam_training_progress lam_training_report(const lam_training *training) {
    return training->progress;
}

lam_status lam_neural_train(lam_neural *network, const lam_examples *examples,
                            const lam_training_def *def, lam_training_progress *progress,
                            lam_error *error) {
    lam_error fault = {0};
    lam_training *training = lam_training_create(network, examples, def, &fault);
    if (!training) {
        return lam_error_set(error, fault.status, "%s", fault.message);
    }
    while (lam_training_step(training, UINT32_MAX)) {
    }
    const lam_training_progress end = training->progress;
    lam_training_destroy(training);
    if (progress) {
        *progress = end;
    }
    if (end.diverged) {
        return lam_error_set(error, LAM_FAILED, "training diverged in epoch %u: lower the rate",
                             end.epoch);
    }
    return LAM_OK;
}
