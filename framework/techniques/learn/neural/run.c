/* The forward pass. */
#include "network.h"

bool lam_neural_use_kernel(lam_neural *network, lam_vectors kernel) {
    const neural_kernel *const kernels[] = {
        [LAM_VECTORS_PLAIN] = lami_neural_plain_kernel(),
        [LAM_VECTORS_PORTABLE] = lami_neural_vector_kernel(),
        [LAM_VECTORS_AVX2] = lami_neural_avx2_kernel(),
    };
    for (uint32_t i = LAM_VECTORS_AVX2; i >= LAM_VECTORS_PLAIN; i--) {
        if (kernels[i] && (kernel == LAM_VECTORS_WIDEST || (uint32_t)kernel == i)) {
            network->kernel = kernels[i];
            return true;
        }
    }
    return false;
}

uint32_t lam_neural_choice(const float *outputs, uint32_t count) {
    uint32_t choice = 0;
    for (uint32_t i = 1; i < count; i++) {
        choice = outputs[i] > outputs[choice] ? i : choice;
    }
    return choice;
}

static void subtract_greatest(float *values, uint32_t count) {
    float greatest = values[0];
    for (uint32_t i = 1; i < count; i++) {
        greatest = lam_max(greatest, values[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        values[i] -= greatest;
    }
}

static void divide_by_sum(float *values, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += values[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        values[i] /= sum;
    }
}

void lami_neural_forward(const lam_neural *network, const neural_layer *layer, const float *from,
                         float *to, uint32_t rows) {
    const float *weights = network->weights + layer->offset;
    const size_t stride = layer->stride;
    const bool softmax = layer->activation == LAM_ACTIVATION_SOFTMAX;
    network->kernel->multiply(&(neural_product){
        .left = from,
        .row_step = padded(layer->inputs),
        .depth_step = 1,
        .right = weights,
        .start = weights + layer->inputs * stride,
        .out = to,
        .rows = rows,
        .depth = layer->inputs,
        .columns = layer->stride,
    });
    for (uint32_t row = 0; softmax && row < rows; row++) {
        subtract_greatest(to + row * stride, layer->units);
    }
    network->kernel->activate(to, rows * stride, layer->activation);
    for (uint32_t row = 0; softmax && row < rows; row++) {
        divide_by_sum(to + row * stride, layer->units);
    }
}

static void leave(const lam_neural *network, const float *from, float *restrict outputs,
                  uint32_t rows) {
    const size_t count = network->shape.output_count;
    const size_t stride = last_layer(network)->stride;
    for (size_t i = 0; i < count; i++) {
        const float mean = network->means[network->shape.input_count + i];
        const float deviation = network->deviations[network->shape.input_count + i];
        for (size_t row = 0; row < rows; row++) {
            outputs[row * count + i] = from[row * stride + i] * deviation + mean;
        }
    }
}

bool lam_neural_run_batch(const lam_neural *network, const float *inputs, float *outputs,
                          size_t rows) {
    /* A block of rows goes through all the layers while it is in the nearest cache. */
    _Alignas(NEURAL_ALIGNMENT) float buffers[2][NEURAL_BLOCK];
    const uint32_t block = NEURAL_BLOCK / network->widest / 4 * 4;
    bool sound = true;
    for (size_t first = 0; first < rows; first += block) {
        const uint32_t count = rows - first < block ? (uint32_t)(rows - first) : block;
        sound &= network->kernel->enter(network, inputs + first * network->shape.input_count,
                                        buffers[0], count);
        for (uint32_t i = 0; i < network->layer_count; i++) {
            lami_neural_forward(network, &network->layers[i], buffers[i % 2], buffers[(i + 1) % 2],
                                count);
        }
        leave(network, buffers[network->layer_count % 2],
              outputs + first * network->shape.output_count, count);
    }
    return sound;
}

bool lam_neural_run(const lam_neural *network, const float *inputs, float *outputs) {
    return lam_neural_run_batch(network, inputs, outputs, 1);
}
