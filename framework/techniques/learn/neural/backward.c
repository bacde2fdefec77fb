/* Losses, backpropagation, and marks for a network. */
#include "backward.h"

#include <string.h>

/* ---- Checks ---- */

static lam_status check_values(const char *what, const float *values, uint32_t rows, uint32_t width,
                               float least, float most, lam_error *error) {
    for (size_t i = 0; values && i < (size_t)rows * width; i++) {
        if (!(values[i] >= least && values[i] <= most)) {
            return lam_error_set(error, LAM_INVALID,
                                 "example %u: %s %u is %g, but must be from %g to %g",
                                 (uint32_t)(i / width), what, (uint32_t)(i % width),
                                 (double)values[i], (double)least, (double)most);
        }
    }
    return LAM_OK;
}

static lam_status check_shares(const lam_examples *examples, lam_error *error) {
    const float rounding = 0.02f; /* as of thirds that were written with two decimals */
    for (uint32_t row = 0; row < examples->count; row++) {
        float sum = 0;
        for (uint32_t i = 0; i < examples->output_count; i++) {
            sum += examples->targets[(size_t)row * examples->output_count + i];
        }
        if (fabsf(sum - 1) > rounding) {
            return lam_error_set(
                error, LAM_INVALID,
                "example %u: the targets add up to %g, but a softmax's add up to 1", row,
                (double)sum);
        }
    }
    return LAM_OK;
}

static double total_importance(const lam_examples *examples) {
    double total = 0;
    for (uint32_t row = 0; row < examples->count; row++) {
        total += (double)importance_of(examples, row);
    }
    return total;
}

lam_status lami_neural_check_examples(const lam_neural *network, const lam_examples *examples,
                                      lam_loss *loss, lam_error *error) {
    const lam_neural_def *shape = &network->shape;
    const bool softmax = shape->output == LAM_ACTIVATION_SOFTMAX;
    const bool shares = softmax || shape->output == LAM_ACTIVATION_SIGMOID;
    if (!examples || !examples->count || !examples->inputs || !examples->targets) {
        return lam_error_set(error, LAM_INVALID, "there are no examples");
    }
    if (examples->count > LAM_MAX_EXAMPLES) {
        return lam_error_set(error, LAM_LIMIT, "there are %u examples, and the limit is %d",
                             examples->count, LAM_MAX_EXAMPLES);
    }
    if (examples->input_count != shape->input_count ||
        examples->output_count != shape->output_count) {
        return lam_error_set(
            error, LAM_INVALID,
            "the examples have %u inputs and %u outputs, but the network has %u and %u",
            examples->input_count, examples->output_count, shape->input_count, shape->output_count);
    }
    if ((uint32_t)*loss > LAM_LOSS_CROSS_ENTROPY) {
        return lam_error_set(error, LAM_INVALID, "'loss' is a lam_loss");
    }
    if (*loss == LAM_LOSS_CROSS_ENTROPY && !shares) {
        return lam_error_set(error, LAM_INVALID,
                             "cross-entropy needs softmax or sigmoid outputs, not %s ones",
                             lam_activation_text(shape->output));
    }
    if (*loss == LAM_LOSS_USUAL) {
        *loss = shares ? LAM_LOSS_CROSS_ENTROPY : LAM_LOSS_SQUARED;
    }
    if (check_values("input", examples->inputs, examples->count, shape->input_count, -NEURAL_MOST,
                     NEURAL_MOST, error) ||
        check_values("target", examples->targets, examples->count, shape->output_count,
                     shares ? 0 : -NEURAL_MOST, shares ? 1 : NEURAL_MOST, error) ||
        check_values("importance", examples->importance, examples->count, 1, 0, 1e6f, error) ||
        (softmax && check_shares(examples, error))) {
        return LAM_INVALID;
    }
    if (total_importance(examples) < 1 / (double)NEURAL_MOST) {
        return lam_error_set(error, LAM_INVALID, "no example has any importance");
    }
    return LAM_OK;
}

/* ---- Losses ---- */

/* A value of an output, as the last layer would give it. */
static float unscaled(const lam_neural *network, uint32_t output, float value) {
    const uint32_t index = network->shape.input_count + output;
    return (value - network->means[index]) * network->factors[index];
}

static double surprise(float target, float share, float least) {
    return target > 0 ? -(double)target * (double)lam_log(share < least ? least : share) : 0;
}

static double row_loss(const lam_neural *network, lam_loss loss, const float *outputs,
                       const float *targets) {
    const float least_share = 1e-7f; /* about as near as a float comes to 1 */
    double sum = 0;
    for (uint32_t i = 0; i < network->shape.output_count; i++) {
        if (loss == LAM_LOSS_SQUARED) {
            const double miss = (double)(outputs[i] - unscaled(network, i, targets[i]));
            sum += miss * miss / 2;
            continue;
        }
        sum += surprise(targets[i], outputs[i], least_share);
        if (network->shape.output == LAM_ACTIVATION_SIGMOID) {
            sum += surprise(1 - targets[i], 1 - outputs[i], least_share);
        }
    }
    return sum;
}

bool lami_neural_prepare(neural_pass *pass, lam_arena *arena, uint32_t batch) {
    const lam_neural *network = pass->network;
    const size_t block = (size_t)batch * network->widest;
    const size_t square = (size_t)network->widest * network->widest;
    float *room = lami_neural_floats(arena, (network->layer_count + 3) * block + square +
                                                network->padded_count);
    if (!room) {
        return false;
    }
    for (uint32_t i = 0; i <= NEURAL_LAYERS; i++) {
        pass->values[i] = room;
        room += i <= network->layer_count ? block : 0;
    }
    pass->errors[0] = room;
    pass->errors[1] = room + block;
    pass->transposed = room + 2 * block;
    pass->slopes = pass->transposed + square;
    return true;
}

double lami_neural_assess(neural_pass *pass, const uint32_t *rows, uint32_t count) {
    const lam_neural *network = pass->network;
    const lam_examples *examples = &pass->examples;
    for (size_t i = 0; i < count; i++) {
        network->kernel->enter(network, examples->inputs + (size_t)rows[i] * examples->input_count,
                               pass->values[0] + i * padded(examples->input_count), 1);
    }
    for (uint32_t i = 0; i < network->layer_count; i++) {
        lami_neural_forward(network, &network->layers[i], pass->values[i], pass->values[i + 1],
                            count);
    }
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const float *outputs = pass->values[network->layer_count] + i * last_layer(network)->stride;
        const float *targets = examples->targets + (size_t)rows[i] * examples->output_count;
        sum += (double)importance_of(examples, rows[i]) *
               row_loss(network, pass->loss, outputs, targets);
    }
    return sum;
}

double lami_neural_guess(const neural_pass *pass, const uint32_t *rows, uint32_t count) {
    const lam_examples *examples = &pass->examples;
    const size_t width = examples->output_count;
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += (double)importance_of(examples, rows[i]);
    }
    float guess[LAM_NEURAL_MAX_WIDTH];
    for (uint32_t output = 0; output < width; output++) {
        double sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            sum += (double)importance_of(examples, rows[i]) *
                   (double)examples->targets[rows[i] * width + output];
        }
        guess[output] = unscaled(pass->network, output, (float)(sum / total));
    }
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += (double)importance_of(examples, rows[i]) *
               row_loss(pass->network, pass->loss, guess, examples->targets + rows[i] * width);
    }
    return sum / total;
}

/* ---- Slopes ---- */

/* Turns slopes along what units gave into slopes along their sums. */
static void pass_back(float *restrict errors, const float *restrict values, size_t count,
                      uint32_t activation) {
    if (activation == LAM_ACTIVATION_SIGMOID) {
        for (size_t i = 0; i < count; i++) {
            errors[i] *= values[i] * (1 - values[i]);
        }
    } else if (activation == LAM_ACTIVATION_TANH) {
        for (size_t i = 0; i < count; i++) {
            errors[i] *= 1 - values[i] * values[i];
        }
    } else if (activation == LAM_ACTIVATION_SOFTMAX) {
        float mean = 0;
        for (size_t i = 0; i < count; i++) {
            mean += errors[i] * values[i];
        }
        for (size_t i = 0; i < count; i++) {
            errors[i] = (errors[i] - mean) * values[i];
        }
    } else if (activation != LAM_ACTIVATION_LINEAR) {
        const float slopes[] = {activation == LAM_ACTIVATION_RELU ? 0 : NEURAL_LEAK, 1};
        for (size_t i = 0; i < count; i++) {
            errors[i] *= slopes[values[i] > 0];
        }
    }
}

static void output_errors(const neural_pass *pass, const float *outputs, uint32_t row, float factor,
                          float *errors) {
    const float negligible = 1e-15f; /* smaller ones would lead to subnormals, which are slow */
    const neural_layer *layer = last_layer(pass->network);
    const float *targets = pass->examples.targets + (size_t)row * layer->units;
    factor *= importance_of(&pass->examples, row);
    memset(errors, 0, layer->stride * sizeof *errors);
    for (uint32_t i = 0; i < layer->units; i++) {
        const float miss = outputs[i] - unscaled(pass->network, i, targets[i]);
        errors[i] = fabsf(miss) < negligible ? 0 : miss * factor;
    }
    /* Cross-entropy's slope cancels that of its activation. */
    if (pass->loss == LAM_LOSS_SQUARED) {
        pass_back(errors, outputs, layer->units, layer->activation);
    }
}

static void weight_slopes(const neural_pass *pass, uint32_t index, const float *errors,
                          uint32_t count) {
    const neural_layer *layer = &pass->network->layers[index];
    neural_product product = {
        .left = pass->values[index],
        .row_step = 1,
        .depth_step = padded(layer->inputs),
        .right = errors,
        .out = pass->slopes + layer->offset,
        .rows = layer->inputs,
        .depth = count,
        .columns = layer->stride,
    };
    pass->network->kernel->multiply(&product);

    /* A bias is the weight of an input that is always 1. */
    const float one = 1;
    product.left = &one;
    product.depth_step = 0;
    product.out += (size_t)layer->inputs * layer->stride;
    product.rows = 1;
    pass->network->kernel->multiply(&product);
}

static void earlier_errors(const neural_pass *pass, uint32_t index, const float *errors,
                           uint32_t count, float *earlier) {
    const neural_layer *layer = &pass->network->layers[index];
    const float *weights = pass->network->weights + layer->offset;
    const uint32_t width = padded(layer->inputs);
    for (uint32_t unit = 0; unit < layer->units; unit++) {
        for (uint32_t input = 0; input < width; input++) {
            pass->transposed[unit * width + input] =
                input < layer->inputs ? weights[input * layer->stride + unit] : 0;
        }
    }
    pass->network->kernel->multiply(&(neural_product){
        .left = errors,
        .row_step = layer->stride,
        .depth_step = 1,
        .right = pass->transposed,
        .out = earlier,
        .rows = count,
        .depth = layer->units,
        .columns = width,
    });
    pass_back(earlier, pass->values[index], (size_t)count * width, layer[-1].activation);
}

void lami_neural_propagate(neural_pass *pass, const uint32_t *rows, uint32_t count, float factor) {
    const uint32_t layers = pass->network->layer_count;
    const size_t stride = last_layer(pass->network)->stride;
    for (uint32_t i = 0; i < count; i++) {
        output_errors(pass, pass->values[layers] + i * stride, rows[i], factor,
                      pass->errors[(layers - 1) % 2] + i * stride);
    }
    for (uint32_t index = layers; index-- > 0;) {
        weight_slopes(pass, index, pass->errors[index % 2], count);
        if (index > 0) {
            earlier_errors(pass, index, pass->errors[index % 2], count,
                           pass->errors[(index - 1) % 2]);
        }
    }
}

lam_status lam_neural_gradient(const lam_neural *network, const lam_examples *examples,
                               lam_loss loss, float *slopes, lam_error *error) {
    const lam_status status = lami_neural_check_examples(network, examples, &loss, error);
    if (status != LAM_OK) {
        return status;
    }
    uint32_t rows[64];
    lam_arena arena = {network->shape.allocator};
    neural_pass pass = {network, *examples, loss};
    float *sums = lami_neural_floats(&arena, network->padded_count);
    if (!sums || !lami_neural_prepare(&pass, &arena, LAM_COUNT(rows))) {
        lam_arena_release(&arena);
        return lam_error_set(error, LAM_NO_MEMORY, "no memory for a network's gradient");
    }
    const float factor = (float)(1 / total_importance(examples));
    for (uint32_t row = 0; row < examples->count;) {
        uint32_t count = 0;
        while (count < LAM_COUNT(rows) && row < examples->count) {
            rows[count++] = row++;
        }
        lami_neural_assess(&pass, rows, count);
        lami_neural_propagate(&pass, rows, count, factor);
        for (uint32_t i = 0; i < network->padded_count; i++) {
            sums[i] += pass.slopes[i];
        }
    }
    lami_neural_list(network, sums, slopes);
    lam_arena_release(&arena);
    return LAM_OK;
}

/* ---- Marks ---- */

/* The answer that one output gives alone. */
static float verdict(const lam_neural *network, float value) {
    return network->shape.output == LAM_ACTIVATION_TANH ? (float)(value > 0) : floorf(value + 0.5f);
}

/* Whether each row has one class, so that it is right when its greatest output is. */
static bool has_classes(const lam_neural *network, const lam_examples *examples) {
    const uint32_t width = examples->output_count;
    if (network->shape.output == LAM_ACTIVATION_SOFTMAX || width == 1) {
        return width > 1;
    }
    for (size_t row = 0; row < examples->count; row++) {
        uint32_t chosen = 0;
        for (uint32_t i = 0; i < width; i++) {
            chosen += verdict(network, examples->targets[row * width + i]) > 0;
        }
        if (chosen != 1) {
            return false;
        }
    }
    return true;
}

lam_status lam_neural_test(const lam_neural *network, const lam_examples *examples, lam_loss loss,
                           lam_neural_marks *marks, lam_error *error) {
    const lam_status status = lami_neural_check_examples(network, examples, &loss, error);
    if (status != LAM_OK) {
        return status;
    }
    const uint32_t width = examples->output_count;
    const bool classes = has_classes(network, examples);
    lam_neural_marks sums = {0};
    for (uint32_t row = 0; row < examples->count; row++) {
        const float *targets = examples->targets + (size_t)row * width;
        const double importance = (double)importance_of(examples, row);
        float outputs[LAM_NEURAL_MAX_WIDTH];
        lam_neural_run(network, examples->inputs + (size_t)row * examples->input_count, outputs);
        bool right =
            !classes || lam_neural_choice(outputs, width) == lam_neural_choice(targets, width);
        for (uint32_t i = 0; i < width; i++) {
            const double miss = (double)outputs[i] - (double)targets[i];
            right =
                right && (classes || verdict(network, outputs[i]) == verdict(network, targets[i]));
            sums.error += importance * miss * miss;
            outputs[i] = unscaled(network, i, outputs[i]);
        }
        sums.accuracy += right ? importance : 0;
        sums.loss += importance * row_loss(network, loss, outputs, targets);
    }
    const double total = total_importance(examples);
    *marks = (lam_neural_marks){sums.loss / total, sqrt(sums.error / total / width),
                                sums.accuracy / total};
    return LAM_OK;
}
