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
    lam_neural *average; /* of the learner's recent weights: what is judged */
    neural_pass pass;
    lam_random random;
    uint32_t *order;  /* of the rows: those to learn from, then those held out */
    uint32_t learned; /* how many are of the first kind */
    float factor;     /* the inverse of their mean importance */

    bool judging;
    uint32_t at;            /* in `order` */
    double sum, importance; /* of the losses so far, in this half of the epoch */
    double learning_loss;   /* of the last whole epoch */
    double guessing_loss;   /* of a network that always gave the targets' means */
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
    if (def->optimizer > LAM_OPTIMIZER_MOMENTUM) {
        fault = "'optimizer' is a lam_optimizer";
    } else if (!(def->rate >= 0 && def->rate <= 100)) {
        fault = "'rate' must be from 0 to 100";
    } else if (!within(def->momentum, 1) || def->momentum == 1) {
        fault = "'momentum' must be from 0 to below 1, or -1 for none";
    } else if (!within(def->decay, 100)) {
        fault = "'decay' must be from 0 to 100, or -1 for none";
    } else if (!within(def->sparsity, 1000) || !within(def->averaging, 1000)) {
        fault = "'sparsity' and 'averaging' must be from 0 to 1000, or -1 for none";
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
    def->averaging = or_none(def->averaging, 3);
    def->held_out = or_none(def->held_out, 0.15f);
    def->batch = def->batch ? def->batch : 32;
    return LAM_OK;
}

/* An epoch of a small table is only a few steps, so it gets more of them. A tiny one is more
 * likely a rule to learn by heart than a sample, and gets no pull. */
static void settle_by_size(lam_training_def *def, uint32_t rows, uint32_t held_out) {
    def->sparsity = or_none(def->sparsity, rows + held_out < 50 ? 0 : 1);
    const uint32_t batches = (rows + def->batch - 1) / def->batch;
    const uint32_t patience = batches < 40 ? 2000 / batches : 50;
    def->patience = def->patience ? def->patience : (int32_t)patience;
    def->epochs = def->epochs ? def->epochs : batches < 20 ? 20000 / batches : 1000;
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
    training->pass.network = judging ? training->average : training->learner;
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
    training->average = lam_neural_copy(network, &arena->allocator, NULL);
    training->pass.network = training->learner;
    training->order = lam_arena_allocate(arena, training->pass.examples.count, sizeof(uint32_t));
    training->drift = lami_neural_floats(arena, network->padded_count);
    training->spread = lami_neural_floats(arena, network->padded_count);
    return training->learner && training->average && training->order && training->drift &&
           training->spread && lami_neural_prepare(&training->pass, arena, training->def.batch);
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
    settle_by_size(&training->def, training->learned, training->progress.held_out);
    if (!network->scaled) {
        measure_scales(training);
    }
    lami_neural_assign(training->average, training->learner);
    training->guessing_loss =
        lami_neural_guess(&training->pass, training->order, training->learned);
    begin_half(training, true); /* the weights that it came with are the ones to beat */
    return training;
}

void lam_training_destroy(lam_training *training) {
    if (training) {
        lam_arena arena = training->arena;
        lam_neural_destroy(training->learner);
        lam_neural_destroy(training->average);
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

/* The loss stands for a likelihood, and the pull for a belief that weights are small, which counts
 * for less the more rows there are. Squared error is a likelihood only in units of the noise.
 * The pull comes in as the network learns: at full strength from the start, it would take every
 * weight to zero on a problem, such as parity, whose first steps gain nothing. */
static float pull_of(const lam_training *training) {
    const double loss = training->learning_loss;
    if (!(loss < training->guessing_loss)) {
        return 0;
    }
    const double explained = 1 - loss / training->guessing_loss;
    const double noise = training->pass.loss == LAM_LOSS_SQUARED
                             ? 2 * loss / training->pass.examples.output_count
                             : 1;
    return (float)((double)training->def.sparsity * explained * noise / training->learned);
}

static void restrain(lam_training *training) {
    const lam_neural *learner = training->learner;
    const float kept = lam_max(1 - training->def.rate * training->def.decay, 0);
    const float pull = pull_of(training);
    for (const neural_layer *layer = learner->layers; layer <= last_layer(learner); layer++) {
        float *restrict weights = learner->weights + layer->offset;
        float *restrict slopes = training->pass.slopes + layer->offset;
        const uint32_t count = layer->inputs * layer->stride;
        for (uint32_t i = 0; i < count; i++) {
            slopes[i] += (weights[i] > 0 ? pull : 0) - (weights[i] < 0 ? pull : 0);
            weights[i] = flushed(weights[i] * kept);
        }
    }
}

static void follow(lam_training *training, uint32_t rows) {
    /* Early on the span is short, or the first weights would linger in the mean. */
    const float seen =
        (float)training->progress.epoch * (float)training->learned + (float)training->at;
    const float span = lam_min(training->def.averaging * (float)training->learned, seen / 4);
    const float kept = span / (span + (float)rows);
    const uint32_t count = training->learner->padded_count;
    const float *weights = training->learner->weights;
    float *restrict average = training->average->weights;
    for (uint32_t i = 0; i < count; i++) {
        average[i] = flushed(weights[i] + kept * (average[i] - weights[i]));
    }
}

static void learn(lam_training *training, const uint32_t *rows, uint32_t count) {
    lami_neural_propagate(&training->pass, rows, count, training->factor / (float)count);
    restrain(training);
    if (training->def.optimizer == LAM_OPTIMIZER_ADAM) {
        descend_by_adam(training);
    } else {
        descend_by_momentum(training);
    }
    follow(training, count);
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
    progress->diverged = !isfinite(loss) || !is_finite(training->average);
    if (!progress->diverged && (first || loss < progress->best_loss)) {
        progress->best_loss = loss;
        progress->best_epoch = progress->epoch;
        lami_neural_assign(training->network, training->average);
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
