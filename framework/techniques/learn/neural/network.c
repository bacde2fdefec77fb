/* Making networks, and their names, weights and scales. */
#include "network.h"

#include <lamina/base/names.h>

#include <string.h>

const char *lam_activation_text(uint32_t activation) {
    static const char *const names[] = {"usual", "linear",     "sigmoid", "tanh",
                                        "relu",  "leaky_relu", "softmax"};
    return activation < LAM_COUNT(names) ? names[activation] : NULL;
}

static lam_status check_ends(const char *end, uint32_t count, const char *const *names,
                             lam_error *error) {
    if (count < 1 || count > LAM_NEURAL_MAX_WIDTH) {
        return lam_error_set(error, count ? LAM_LIMIT : LAM_INVALID,
                             "a network has from 1 to %d %ss, not %u", LAM_NEURAL_MAX_WIDTH, end,
                             count);
    }
    for (uint32_t i = 0; names && i < count; i++) {
        if (!names[i] || !names[i][0] || strlen(names[i]) > LAM_NAME_LENGTH) {
            return lam_error_set(error, LAM_INVALID, "%s %u needs a name of 1 to %d bytes", end, i,
                                 LAM_NAME_LENGTH);
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(names[earlier], names[i]) == 0) {
                return lam_error_set(error, LAM_INVALID, "two %ss are named '%s'", end, names[i]);
            }
        }
    }
    return LAM_OK;
}

static lam_status check(const lam_neural_def *def, lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "a network needs a definition");
    }
    for (uint32_t i = 0; i < LAM_NEURAL_MAX_HIDDEN; i++) {
        if (def->hidden[i] > LAM_NEURAL_MAX_WIDTH) {
            return lam_error_set(error, LAM_LIMIT, "a hidden layer has at most %d units, not %u",
                                 LAM_NEURAL_MAX_WIDTH, def->hidden[i]);
        }
        if (i > 0 && def->hidden[i] && !def->hidden[i - 1]) {
            return lam_error_set(error, LAM_INVALID, "hidden[%u] follows a layer of no units", i);
        }
    }
    if (def->activation == LAM_ACTIVATION_SOFTMAX) {
        return lam_error_set(error, LAM_INVALID, "only the outputs can be a softmax");
    }
    if (!lam_activation_text(def->activation) || !lam_activation_text(def->output)) {
        return lam_error_set(error, LAM_INVALID, "'activation' and 'output' are lam_activations");
    }
    if (def->output == LAM_ACTIVATION_SOFTMAX && def->output_count == 1) {
        return lam_error_set(error, LAM_INVALID,
                             "a softmax of one output is always 1: use a sigmoid");
    }
    const lam_status status = check_ends("input", def->input_count, def->input_names, error);
    return status ? status : check_ends("output", def->output_count, def->output_names, error);
}

float *lami_neural_floats(lam_arena *arena, size_t count) {
    float *block =
        lam_arena_allocate(arena, count + NEURAL_ALIGNMENT / sizeof(float), sizeof(float));
    return block ? block + (0 - (uintptr_t)block) % NEURAL_ALIGNMENT / sizeof(float) : NULL;
}

/* Points `*names` to copies. */
static bool own_names(lam_arena *arena, const char *const **names, uint32_t count) {
    if (!*names) {
        return true;
    }
    const char **copies = lam_arena_allocate(arena, count, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i] = lam_arena_copy_text(arena, (*names)[i]);
        if (!copies[i]) {
            return false;
        }
    }
    *names = copies;
    return copies != NULL;
}

static void lay_out(lam_neural *network) {
    lam_neural_def *shape = &network->shape;
    shape->activation = shape->activation ? shape->activation : LAM_ACTIVATION_TANH;
    shape->output = shape->output ? shape->output : LAM_ACTIVATION_LINEAR;
    uint32_t inputs = shape->input_count;
    network->widest = padded(inputs);
    for (bool hidden = true; hidden; network->layer_count++) {
        const uint32_t index = network->layer_count;
        hidden = index < LAM_NEURAL_MAX_HIDDEN && shape->hidden[index];
        const uint32_t units = hidden ? shape->hidden[index] : shape->output_count;
        network->layers[index] = (neural_layer){inputs, units, padded(units), network->padded_count,
                                                hidden ? shape->activation : shape->output};
        network->padded_count += (inputs + 1) * padded(units);
        network->widest = padded(units) > network->widest ? padded(units) : network->widest;
        inputs = units;
    }
}

static bool furnish(lam_neural *network) {
    lam_neural_def *shape = &network->shape;
    const uint32_t ends = shape->input_count + shape->output_count;
    network->weights =
        lami_neural_floats(&network->arena, network->padded_count + 3 * (size_t)ends);
    if (!network->weights) {
        return false;
    }
    network->means = network->weights + network->padded_count;
    network->deviations = network->means + ends;
    network->factors = network->deviations + ends;
    for (uint32_t i = 0; i < ends; i++) {
        lami_neural_put_scale(network, i, (lam_neural_scale){0, 1});
    }
    return own_names(&network->arena, &shape->input_names, shape->input_count) &&
           own_names(&network->arena, &shape->output_names, shape->output_count);
}

/* Sized so that signals neither grow nor fade from layer to layer: He's rule for rectifiers, and
 * Glorot's for the rest. Hidden biases are random too: without them, tanh units make only odd
 * functions, and are slow to learn any other. */
static void randomise(lam_neural *network, uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    for (uint32_t i = 0; i < network->layer_count; i++) {
        const neural_layer *layer = &network->layers[i];
        const bool rectifies = layer->activation == LAM_ACTIVATION_RELU ||
                               layer->activation == LAM_ACTIVATION_LEAKY_RELU;
        const float reach = sqrtf(6 / (float)(layer->inputs + (rectifies ? 0 : layer->units)));
        float *weights = network->weights + layer->offset;
        for (uint32_t unit = 0; unit < layer->units; unit++) {
            for (uint32_t input = 0; input < layer->inputs; input++) {
                weights[input * layer->stride + unit] = lam_random_range(&random, -reach, reach);
            }
            if (layer != last_layer(network)) {
                weights[layer->inputs * layer->stride + unit] = lam_random_range(&random, -1, 1);
            }
        }
    }
}

lam_neural *lam_neural_create(const lam_neural_def *def, lam_error *error) {
    if (check(def, error) != LAM_OK) {
        return NULL;
    }
    lam_arena arena = {def->allocator};
    lam_neural *network = lam_arena_allocate(&arena, 1, sizeof *network);
    if (network) {
        *network = (lam_neural){.shape = *def, .arena = arena};
        network->shape.seed = 0;
        lay_out(network);
    }
    if (!network || !furnish(network)) {
        lam_neural_destroy(network);
        lam_error_set(error, LAM_NO_MEMORY, "no memory for a network");
        return NULL;
    }
    lam_neural_use_kernel(network, LAM_VECTORS_WIDEST);
    randomise(network, def->seed);
    return network;
}

void lami_neural_assign(lam_neural *to, const lam_neural *from) {
    const size_t ends = from->shape.input_count + from->shape.output_count;
    memcpy(to->weights, from->weights, (from->padded_count + 3 * ends) * sizeof(float));
    to->scaled = from->scaled;
}

lam_neural *lam_neural_copy(const lam_neural *network, const lam_allocator *allocator,
                            lam_error *error) {
    lam_neural_def def = network->shape;
    def.allocator = allocator ? *allocator : (lam_allocator){0};
    lam_neural *copy = lam_neural_create(&def, error);
    if (copy) {
        lami_neural_assign(copy, network);
        copy->kernel = network->kernel;
    }
    return copy;
}

void lam_neural_destroy(lam_neural *network) {
    if (network) {
        lam_arena arena = network->arena;
        lam_arena_release(&arena);
    }
}

const lam_neural_def *lam_neural_definition(const lam_neural *network) {
    return &network->shape;
}

static int32_t find(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; names && name && i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t lam_neural_find_input(const lam_neural *network, const char *name) {
    return find(network->shape.input_names, network->shape.input_count, name);
}

int32_t lam_neural_find_output(const lam_neural *network, const char *name) {
    return find(network->shape.output_names, network->shape.output_count, name);
}

/* ---- Weights ---- */

uint32_t lam_neural_weight_count(const lam_neural *network) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < network->layer_count; i++) {
        count += (network->layers[i].inputs + 1) * network->layers[i].units;
    }
    return count;
}

void lami_neural_list(const lam_neural *network, const float *weights, float *list) {
    for (const neural_layer *layer = network->layers; layer <= last_layer(network); layer++) {
        for (uint32_t unit = 0; unit < layer->units; unit++) {
            for (uint32_t input = 0; input <= layer->inputs; input++) {
                *list++ = weights[layer->offset + input * layer->stride + unit];
            }
        }
    }
}

void lam_neural_get_weights(const lam_neural *network, float *weights) {
    lami_neural_list(network, network->weights, weights);
}

lam_status lam_neural_set_weights(lam_neural *network, const float *weights, lam_error *error) {
    if (!weights) {
        return lam_error_set(error, LAM_INVALID, "no weights were given");
    }
    const uint32_t count = lam_neural_weight_count(network);
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(weights[i])) {
            return lam_error_set(error, LAM_INVALID, "weight %u is not finite", i);
        }
    }
    for (const neural_layer *layer = network->layers; layer <= last_layer(network); layer++) {
        for (uint32_t unit = 0; unit < layer->units; unit++) {
            for (uint32_t input = 0; input <= layer->inputs; input++) {
                network->weights[layer->offset + input * layer->stride + unit] = *weights++;
            }
        }
    }
    return LAM_OK;
}

/* ---- Scales ---- */

void lami_neural_put_scale(lam_neural *network, uint32_t index, lam_neural_scale scale) {
    network->means[index] = scale.mean;
    network->deviations[index] = scale.deviation;
    network->factors[index] = 1 / scale.deviation;
}

void lam_neural_get_scales(const lam_neural *network, lam_neural_scale *inputs,
                           lam_neural_scale *outputs) {
    const uint32_t first = network->shape.input_count;
    for (uint32_t i = 0; inputs && i < first; i++) {
        inputs[i] = (lam_neural_scale){network->means[i], network->deviations[i]};
    }
    for (uint32_t i = 0; outputs && i < network->shape.output_count; i++) {
        outputs[i] = (lam_neural_scale){network->means[first + i], network->deviations[first + i]};
    }
}

static lam_status check_scales(const char *end, const lam_neural_scale *scales, uint32_t count,
                               bool linear, lam_error *error) {
    for (uint32_t i = 0; scales && i < count; i++) {
        const lam_neural_scale scale = scales[i];
        if (!(fabsf(scale.mean) <= NEURAL_MOST && scale.deviation >= 1 / NEURAL_MOST &&
              scale.deviation <= NEURAL_MOST)) {
            return lam_error_set(error, LAM_INVALID,
                                 "%s %u needs a mean within 1e15 of zero and a deviation from "
                                 "1e-15 to 1e15, not %g and %g",
                                 end, i, (double)scale.mean, (double)scale.deviation);
        }
        if (!linear && (scale.mean != 0 || scale.deviation != 1)) {
            return lam_error_set(error, LAM_INVALID, "%s %u is not linear, so it has no scale", end,
                                 i);
        }
    }
    return LAM_OK;
}

lam_status lam_neural_set_scales(lam_neural *network, const lam_neural_scale *inputs,
                                 const lam_neural_scale *outputs, lam_error *error) {
    const lam_neural_def *shape = &network->shape;
    if (check_scales("input", inputs, shape->input_count, true, error) ||
        check_scales("output", outputs, shape->output_count, shape->output == LAM_ACTIVATION_LINEAR,
                     error)) {
        return LAM_INVALID;
    }
    for (uint32_t i = 0; inputs && i < shape->input_count; i++) {
        lami_neural_put_scale(network, i, inputs[i]);
    }
    for (uint32_t i = 0; outputs && i < shape->output_count; i++) {
        lami_neural_put_scale(network, shape->input_count + i, outputs[i]);
    }
    network->scaled = true;
    return LAM_OK;
}
