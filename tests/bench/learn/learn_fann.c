#include "learn_peer.h"

#include <lamina/base/random.h>

#include <floatfann.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

peer_network *peer_copy(const lam_neural *network, bool stepwise) {
    const lam_neural_def *shape = lam_neural_definition(network);
    unsigned widths[LAM_NEURAL_MAX_HIDDEN + 2] = {shape->input_count};
    unsigned count = 1;
    for (; count <= LAM_NEURAL_MAX_HIDDEN && shape->hidden[count - 1]; count++) {
        widths[count] = shape->hidden[count - 1];
    }
    widths[count++] = shape->output_count;
    struct fann *peer = fann_create_standard_array(count, widths);
    if (peer) {
        fann_set_activation_function_hidden(peer, stepwise ? FANN_SIGMOID_SYMMETRIC_STEPWISE
                                                           : FANN_SIGMOID_SYMMETRIC);
        fann_set_activation_function_output(peer, FANN_LINEAR);
        fann_set_activation_steepness_hidden(peer, 1);
        fann_set_activation_steepness_output(peer, 1);
        lam_neural_get_weights(network, peer->weights); /* which it keeps in the same order */
    }
    return peer;
}

void peer_destroy(peer_network *peer) {
    if (peer) {
        fann_destroy(peer);
    }
}

/* FANN has no batched call. */
void peer_run(peer_network *peer, float *inputs, float *outputs, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        memcpy(outputs + row * peer->num_output, fann_run(peer, inputs + row * peer->num_input),
               peer->num_output * sizeof(float));
    }
}

/* In a random order. */
static struct fann_train_data *convert(const lam_examples *examples, lam_random *random) {
    const size_t ins = examples->input_count, outs = examples->output_count;
    struct fann_train_data *data =
        fann_create_train(examples->count, examples->input_count, examples->output_count);
    for (uint32_t row = 0; data && row < examples->count; row++) {
        const uint32_t place = lam_random_below(random, row + 1);
        memmove(data->input[row], data->input[place], ins * sizeof(float));
        memmove(data->output[row], data->output[place], outs * sizeof(float));
        memcpy(data->input[place], examples->inputs + row * ins, ins * sizeof(float));
        memcpy(data->output[place], examples->targets + row * outs, outs * sizeof(float));
    }
    return data;
}

static double mark(struct fann *peer, const struct fann_train_data *test) {
    const uint32_t width = test->num_output;
    uint32_t right = 0;
    for (uint32_t row = 0; row < test->num_data; row++) {
        const float *outputs = fann_run(peer, test->input[row]);
        const float *targets = test->output[row];
        right += width == 1
                     ? (*outputs > 0.5f) == (*targets > 0.5f)
                     : lam_neural_choice(outputs, width) == lam_neural_choice(targets, width);
    }
    return (double)right / test->num_data;
}

/* The same kind of early stop that Lamina has. */
static void train(struct fann *peer, struct fann_train_data *all, lam_random *random) {
    const uint32_t most_epochs = 1000, patience = 100;
    const unsigned held = all->num_data * 15 / 100;
    struct fann_train_data *judges = fann_subset_train_data(all, 0, held);
    struct fann_train_data *lessons = fann_subset_train_data(all, held, all->num_data - held);
    const size_t size = peer->total_connections * sizeof(float);
    float *best = malloc(size);
    if (judges && lessons && best) {
        for (uint32_t i = 0; i < peer->total_connections; i++) {
            best[i] = peer->weights[i] = lam_random_range(random, -0.1f, 0.1f);
        }
        float best_error = INFINITY;
        for (uint32_t epoch = 0, at = 0; epoch < most_epochs && epoch < at + patience; epoch++) {
            fann_train_epoch(peer, lessons);
            const float error = fann_test_data(peer, judges);
            if (error < best_error) {
                best_error = error;
                at = epoch;
                memcpy(best, peer->weights, size);
            }
        }
        memcpy(peer->weights, best, size);
    }
    free(best);
    fann_destroy_train(judges);
    fann_destroy_train(lessons);
}

double peer_accuracy(const lam_examples *lessons, const lam_examples *test, uint32_t hidden,
                     uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    struct fann *peer =
        fann_create_standard(3, lessons->input_count, hidden, lessons->output_count);
    struct fann_train_data *all = convert(lessons, &random);
    struct fann_train_data *exam = convert(test, &random);
    double accuracy = (double)NAN;
    if (peer && all && exam && lessons->count >= 7) {
        fann_set_training_algorithm(peer, FANN_TRAIN_RPROP);
        /* With its default, a stepwise sigmoid, it does far worse where classes are many. */
        fann_set_activation_function_hidden(peer, FANN_SIGMOID);
        fann_set_activation_function_output(peer, FANN_SIGMOID);
        train(peer, all, &random);
        accuracy = mark(peer, exam);
    }
    fann_destroy_train(all);
    fann_destroy_train(exam);
    peer_destroy(peer);
    return accuracy;
}
