/* A network's sums and slopes against double precision, its kernels against each other, and its
 * saves. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/archive.h>
#include <lamina/base/jobs.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/neural.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 40,
    WEIGHTS = 4 * (WIDTH + 1) * WIDTH,
    ROWS = 71, /* more than one block or batch, and no multiple of a tile */
};

/* A random network, with what the reference needs to know of it. */
typedef struct sample {
    lam_neural *network;
    lam_neural_def shape;
    uint32_t weight_count;
    double weights[WEIGHTS];
    lam_neural_scale input_scales[WIDTH], output_scales[WIDTH];
    float inputs[ROWS * WIDTH], targets[ROWS * WIDTH], importance[ROWS];
} sample;

static void make_sample(sample *made, uint32_t seed, uint32_t widest) {
    lam_random random = lam_random_make(seed, 5);
    lam_neural_def def = {.activation = 1 + seed % 5, .output = 1 + seed / 5 % 6, .seed = seed};
    def.input_count = 1 + lam_random_below(&random, widest);
    def.output_count = 2 + lam_random_below(&random, widest - 1);
    for (uint32_t i = 0; i < seed % 4; i++) {
        def.hidden[i] = 1 + lam_random_below(&random, widest);
    }
    made->shape = def;
    made->network = lam_neural_create(&def, NULL);
    REQUIRE(made->network);
    static float weights[WEIGHTS];
    made->weight_count = lam_neural_weight_count(made->network);
    for (uint32_t i = 0; i < made->weight_count; i++) {
        weights[i] = lam_random_range(&random, -0.5f, 0.5f);
        made->weights[i] = (double)weights[i];
    }
    for (uint32_t i = 0; i < WIDTH; i++) {
        made->input_scales[i] = (lam_neural_scale){(float)(i % 3), 1 + (float)(i % 4)};
        made->output_scales[i] =
            def.output == LAM_ACTIVATION_LINEAR ? made->input_scales[i] : (lam_neural_scale){0, 1};
    }
    REQUIRE(!lam_neural_set_weights(made->network, weights, NULL));
    REQUIRE(!lam_neural_set_scales(made->network, made->input_scales, made->output_scales, NULL));
    memset(made->targets, 0, sizeof made->targets);
    for (uint32_t i = 0; i < ROWS * WIDTH; i++) {
        made->inputs[i] = lam_random_range(&random, -2, 4);
    }
    for (uint32_t row = 0; row < ROWS; row++) {
        made->targets[row * def.output_count + lam_random_below(&random, def.output_count)] = 1;
        made->importance[row] = (float)(row % 3);
    }
}

static double activated(double sum, uint32_t activation) {
    switch (activation) {
    case LAM_ACTIVATION_SIGMOID:
        return 1 / (1 + exp(-sum));
    case LAM_ACTIVATION_TANH:
        return tanh(sum);
    case LAM_ACTIVATION_RELU:
        return fmax(sum, 0);
    case LAM_ACTIVATION_LEAKY_RELU:
        return sum > 0 ? sum : 0.01 * sum;
    case LAM_ACTIVATION_SOFTMAX:
        return exp(sum);
    default:
        return sum;
    }
}

/* Leaves the last layer's values, before they are scaled. */
static void reference(const sample *made, size_t row, double *values) {
    const lam_neural_def *shape = &made->shape;
    const double *weight = made->weights;
    uint32_t count = shape->input_count;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = ((double)made->inputs[row * count + i] - (double)made->input_scales[i].mean) /
                    (double)made->input_scales[i].deviation;
    }
    double total = 0;
    for (uint32_t layer = 0, is_hidden = 1; is_hidden; layer++) {
        is_hidden = shape->hidden[layer] > 0;
        const uint32_t units = is_hidden ? shape->hidden[layer] : shape->output_count;
        double next[WIDTH];
        total = 0;
        for (uint32_t unit = 0; unit < units; unit++) {
            double sum = 0;
            for (uint32_t i = 0; i < count; i++) {
                sum += *weight++ * values[i];
            }
            next[unit] = activated(sum + *weight++, is_hidden ? shape->activation : shape->output);
            total += next[unit];
        }
        count = units;
        memcpy(values, next, count * sizeof *next);
    }
    for (uint32_t i = 0; shape->output == LAM_ACTIVATION_SOFTMAX && i < count; i++) {
        values[i] /= total;
    }
}

static double reference_loss(const sample *made, lam_loss loss) {
    const uint32_t count = made->shape.output_count;
    double sum = 0, total = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        double values[WIDTH] = {0};
        reference(made, row, values);
        total += (double)made->importance[row];
        for (uint32_t i = 0; i < count; i++) {
            const lam_neural_scale scale = made->output_scales[i];
            const double target =
                (double)(made->targets[row * count + i] - scale.mean) / (double)scale.deviation;
            const bool is_sigmoid = made->shape.output == LAM_ACTIVATION_SIGMOID;
            const double part = loss == LAM_LOSS_SQUARED ? pow(values[i] - target, 2) / 2
                                : target > 0             ? -log(values[i])
                                : is_sigmoid             ? -log(1 - values[i])
                                                         : 0;
            sum += (double)made->importance[row] * part;
        }
    }
    return sum / total;
}

static sample made;

static void outputs_match_double_precision(void) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        make_sample(&made, seed, WIDTH);
        static float outputs[ROWS * WIDTH];
        CHECK(lam_neural_run_batch(made.network, made.inputs, outputs, ROWS));
        double worst = 0;
        for (uint32_t row = 0; row < ROWS; row += 5) {
            double values[WIDTH] = {0};
            reference(&made, row, values);
            for (uint32_t i = 0; i < made.shape.output_count; i++) {
                const lam_neural_scale scale = made.output_scales[i];
                const double value = values[i] * (double)scale.deviation + (double)scale.mean;
                const double miss = (double)outputs[row * made.shape.output_count + i] - value;
                worst = fabs(miss) <= worst ? worst : fabs(miss);
            }
        }
        CHECK_NEAR(worst, 0, 2e-5);
        lam_neural_destroy(made.network);
    }
}

static void activations_are_exact_to_a_few_bits_and_never_overflow(void) {
    for (uint32_t kind = LAM_ACTIVATION_SIGMOID; kind <= LAM_ACTIVATION_TANH; kind++) {
        lam_neural *unit = lam_neural_create(&(lam_neural_def){1, {0}, 1, .output = kind}, NULL);
        REQUIRE(unit && !lam_neural_set_weights(unit, (float[]){1, 0}, NULL));
        double worst = 0;
        for (int i = -3000; i <= 3000; i++) {
            const float sum = copysignf(powf(1.01f, (float)abs(i)) * 1e-10f, (float)i);
            float value = 0;
            lam_neural_run(unit, &sum, &value);
            const double exact = activated((double)sum, kind);
            const double miss = fabs((double)value - exact) / fmax(fabs(exact), 1e-19);
            worst = miss <= worst && fabsf(value) <= 1 ? worst : fabsf(value) <= 1 ? miss : 1;
        }
        CHECK_NEAR(worst, 0, 5e-7);
        lam_neural_destroy(unit);
    }
    lam_neural *shares =
        lam_neural_create(&(lam_neural_def){1, {0}, 2, .output = LAM_ACTIVATION_SOFTMAX}, NULL);
    REQUIRE(shares && !lam_neural_set_weights(shares, (float[]){1, 0, 1, -1}, NULL));
    float outputs[2];
    lam_neural_run(shares, &(float){5000}, outputs);
    CHECK_NEAR(outputs[0], activated(1, LAM_ACTIVATION_SIGMOID), 1e-6);
    lam_neural_destroy(shares);
}

static void slopes_match_finite_differences(void) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        make_sample(&made, seed, seed % 7 ? 4 : 11);
        const lam_neural_def *shape = &made.shape;
        const bool shares =
            shape->output == LAM_ACTIVATION_SIGMOID || shape->output == LAM_ACTIVATION_SOFTMAX;
        const lam_loss loss = shares && seed < 30 ? LAM_LOSS_CROSS_ENTROPY : LAM_LOSS_SQUARED;
        const lam_examples examples = {made.inputs,        made.targets,        ROWS,
                                       shape->input_count, shape->output_count, made.importance};
        static float slopes[WEIGHTS];
        lam_neural_marks marks;
        REQUIRE(!lam_neural_gradient(made.network, &examples, loss, slopes, NULL));
        REQUIRE(!lam_neural_test(made.network, &examples, loss, &marks, NULL));
        const double middle = reference_loss(&made, loss);
        CHECK_NEAR(marks.loss, middle, 1e-5);
        for (uint32_t i = 0; i < made.weight_count; i += 1 + made.weight_count / 40) {
            const double step = 1e-7, weight = made.weights[i];
            made.weights[i] = weight + step;
            CHECK_NEAR(slopes[i], (reference_loss(&made, loss) - middle) / step, 1e-5);
            made.weights[i] = weight;
        }
        lam_neural_destroy(made.network);
    }
}

/* What differed between compilers or processors would change this. */
static void every_kernel_and_batch_gives_the_golden_bits(void) {
    uint64_t hash = 0;
    for (uint32_t seed = 0; seed < 30; seed++) {
        make_sample(&made, seed, WIDTH);
        const size_t ins = made.shape.input_count, outs = made.shape.output_count;
        static float first[ROWS * WIDTH], other[ROWS * WIDTH];
        made.inputs[seed] = seed % 2 ? NAN : 1e30f;
        lam_neural_run_batch(made.network, made.inputs, first, ROWS);
        hash = lam_table_hash(lam_type_table(LAM_FLOAT), first, ROWS * outs, hash);
        for (uint32_t kernel = LAM_VECTORS_PLAIN; kernel <= LAM_VECTORS_AVX2; kernel++) {
            CHECK(lam_neural_use_kernel(made.network, kernel) || kernel != LAM_VECTORS_PLAIN);
            CHECK(lam_neural_run_batch(made.network, made.inputs, other, ROWS) == !(seed % 2));
            CHECK(memcmp(first, other, ROWS * outs * sizeof(float)) == 0);
            for (size_t row = 0; row < ROWS; row += 3) {
                lam_neural_run(made.network, made.inputs + row * ins, other);
                CHECK(memcmp(first + row * outs, other, outs * sizeof(float)) == 0);
            }
        }
        lam_neural_destroy(made.network);
    }
    CHECK_INT(hash, 0x393A8363F5FDB5AFULL);
}

static void an_input_that_is_not_finite_counts_as_its_mean(void) {
    make_sample(&made, 2, WIDTH);
    for (uint32_t i = 0; i < made.shape.input_count; i++) {
        float spoiled[WIDTH], usual[WIDTH];
        made.inputs[i] = i % 2 ? NAN : -INFINITY;
        CHECK(!lam_neural_run(made.network, made.inputs, spoiled));
        made.inputs[i] = made.input_scales[i].mean;
        CHECK(lam_neural_run(made.network, made.inputs, usual));
        CHECK(memcmp(spoiled, usual, made.shape.output_count * sizeof(float)) == 0);
    }
    lam_neural_destroy(made.network);
}

static void the_widest_network_runs_without_allocating(void) {
    enum {
        MOST = LAM_NEURAL_MAX_WIDTH
    };
    test_heap heap = {0};
    lam_neural *network = lam_neural_create(
        &(lam_neural_def){
            MOST, {3, MOST, 3, 3, 3, 3, 3}, MOST, .allocator = test_heap_allocator(&heap)},
        NULL);
    REQUIRE(network);
    static float inputs[9 * MOST], outputs[9 * MOST];
    const uint64_t requests = heap.requests;
    CHECK(lam_neural_run_batch(network, inputs, outputs, 9));
    CHECK(outputs[MOST - 1] != 0 && outputs[MOST - 1] == outputs[9 * MOST - 1]);
    CHECK_INT(heap.requests, requests);
    lam_neural_destroy(network);
    CHECK_INT(heap.bytes, 0);
}

static void bad_definitions_weights_and_scales_are_refused(void) {
    const char *const twice[] = {"a", "a"}, *const gap[] = {"a", NULL};
    const struct {
        lam_neural_def def;
        const char *reason;
    } cases[] = {
        {{0, {0}, 1}, "from 1 to 512 inputs, not 0"},
        {{1, {0}, 513}, "outputs, not 513"},
        {{1, {513}, 1}, "at most 512 units"},
        {{1, {4, 0, 4}, 1}, "hidden[2] follows"},
        {{1, {4}, 2, LAM_ACTIVATION_SOFTMAX}, "only the outputs"},
        {{1, {4}, 1, .output = LAM_ACTIVATION_SOFTMAX}, "use a sigmoid"},
        {{1, {4}, 1, .output = 7}, "lam_activation"},
        {{2, {4}, 1, .input_names = twice}, "two inputs are named 'a'"},
        {{2, {4}, 2, .output_names = gap}, "output 1 needs a name"},
    };
    lam_error error;
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(!lam_neural_create(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
    lam_neural *unit =
        lam_neural_create(&(lam_neural_def){1, {0}, 1, .output = LAM_ACTIVATION_TANH}, NULL);
    REQUIRE(unit);
    const uint64_t hash = lam_neural_hash(unit);
    const lam_neural_scale flat = {0, 0}, wide = {0, 2};
    CHECK_INT(lam_neural_set_weights(unit, (float[]){1, NAN}, NULL), LAM_INVALID);
    CHECK_INT(lam_neural_set_scales(unit, &flat, NULL, NULL), LAM_INVALID);
    CHECK_INT(lam_neural_set_scales(unit, &wide, &wide, NULL), LAM_INVALID);
    CHECK_INT(lam_neural_hash(unit), hash);
    lam_neural_destroy(unit);
}

/* ---- Saves ---- */

static void a_loaded_network_is_the_one_that_was_saved(void) {
    for (uint32_t seed = 0; seed < 30; seed += 7) {
        make_sample(&made, seed, WIDTH);
        lam_writer bytes = {0};
        CHECK_INT(lam_neural_save(made.network, &bytes, NULL), LAM_OK);
        lam_neural *loaded = lam_neural_load(bytes.bytes, bytes.size, NULL, NULL);
        lam_writer_release(&bytes);
        REQUIRE(loaded);
        float before[WIDTH], after[WIDTH];
        lam_neural_run(made.network, made.inputs, before);
        lam_neural_run(loaded, made.inputs, after);
        CHECK(memcmp(before, after, made.shape.output_count * sizeof(float)) == 0);
        CHECK_INT(lam_neural_hash(loaded), lam_neural_hash(made.network));
        lam_neural_destroy(loaded);
        lam_neural_destroy(made.network);
    }
}

static const char *const names[] = {"range", "health"};

static void every_cut_and_every_changed_byte_is_refused(void) {
    lam_neural *network =
        lam_neural_create(&(lam_neural_def){2, {3}, 1, .input_names = names}, NULL);
    lam_writer bytes = {0};
    REQUIRE(network && !lam_neural_save(network, &bytes, NULL));
    for (size_t i = 0; i < bytes.size; i++) {
        lam_error error = {0};
        CHECK(!lam_neural_load(bytes.bytes, i, NULL, &error) && error.status == LAM_BAD_DATA);
        bytes.bytes[i] ^= 0x10;
        CHECK(!lam_neural_load(bytes.bytes, bytes.size, NULL, NULL));
        bytes.bytes[i] ^= 0x10;
    }
    lam_writer_release(&bytes);
    lam_neural_destroy(network);
}

/* Version 1 by hand: a unit with a named input. The checksum is right, whatever is inside. */
static lam_neural *load_written(uint32_t version, uint64_t inputs, float deviation, float weight,
                                lam_error *error) {
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &(lam_archive_format){"LAMN", version, "network"}, &bytes);
    const uint64_t shape[] = {inputs, 0, 0, 0, 0, 0, 0, 0, 1, LAM_ACTIVATION_TANH, 1};
    for (size_t i = 0; i < LAM_COUNT(shape); i++) {
        lam_archive_number(&archive, shape[i]);
    }
    lam_archive_count(&archive, 1, 1);
    lam_archive_text(&archive, "range");
    lam_archive_count(&archive, 0, 1);
    lam_archive_number(&archive, true);
    lam_archive_values(&archive, lam_type_table(LAM_FLOAT), (float[]){10, 100}, 2);
    lam_archive_values(&archive, lam_type_table(LAM_FLOAT), (float[]){deviation, 2}, 2);
    lam_archive_values(&archive, lam_type_table(LAM_FLOAT), &weight, 1);
    lam_archive_values(&archive, lam_type_table(LAM_FLOAT), &(float){1}, 1);
    lam_archive_end(&archive);
    lam_neural *network = lam_neural_load(bytes.bytes, bytes.size, NULL, error);
    lam_writer_release(&bytes);
    return network;
}

static void version_one_loads_unless_it_holds_nonsense(void) {
    lam_error error;
    lam_neural *network = load_written(1, 1, 4, 3, &error);
    REQUIRE(network);
    float output = 0;
    lam_neural_run(network, &(float){18}, &output);
    CHECK_NEAR(output, ((18 - 10) / 4.0 * 3 + 1) * 2 + 100, 0);
    CHECK_INT(lam_neural_find_input(network, "range"), 0);
    CHECK_INT(lam_neural_find_output(network, "range"), -1);
    lam_neural_destroy(network);
    CHECK(!load_written(2, 1, 4, 3, &error));
    CHECK(!load_written(1, (1ULL << 32) + 1, 4, 3, &error));
    CHECK(!load_written(1, 2, 4, 3, &error));
    CHECK_CONTAINS(error.message, "1 names for 2 values");
    CHECK(!load_written(1, 1, 0, 3, &error));
    CHECK_CONTAINS(error.message, "deviation");
    CHECK(!load_written(1, 1, 4, NAN, &error));
    CHECK_CONTAINS(error.message, "not finite");
}

static void the_largest_floats_count_as_very_far(void) {
    enum {
        INPUTS = 9 /* a vector's worth, and one more */
    };
    for (uint32_t kind = LAM_ACTIVATION_LINEAR; kind <= LAM_ACTIVATION_LEAKY_RELU; kind++) {
        lam_neural *network = lam_neural_create(&(lam_neural_def){INPUTS, {16, 16}, 1, kind}, NULL);
        REQUIRE(network);
        lam_neural_scale scales[INPUTS];
        float largest[INPUTS], far[INPUTS];
        for (uint32_t i = 0; i < INPUTS; i++) {
            scales[i] = (lam_neural_scale){0, i % 2 ? 1 : 0.25f};
            largest[i] = i % 3 ? FLT_MAX : -FLT_MAX;
            far[i] = copysignf(1e15f, largest[i]) * scales[i].deviation;
        }
        REQUIRE(!lam_neural_set_scales(network, scales, NULL, NULL));
        for (uint32_t kernel = LAM_VECTORS_PLAIN; kernel <= LAM_VECTORS_AVX2; kernel++) {
            float outputs[2];
            lam_neural_use_kernel(network, (lam_vectors)kernel);
            CHECK(lam_neural_run(network, largest, &outputs[0]));
            CHECK(lam_neural_run(network, far, &outputs[1]));
            CHECK(isfinite(outputs[0]) && outputs[0] == outputs[1]);
        }
        lam_neural_destroy(network);
    }
}

enum {
    SHARERS = 64
};

typedef struct shared_run {
    sample made;
    float outputs[SHARERS + 1][ROWS * WIDTH];
} shared_run;

/* Each begins at another row, so that any scratch which they shared would hold other values. */
static void run_shared(void *context, uint32_t index) {
    shared_run *run = context;
    const lam_neural_def *shape = &run->made.shape;
    const size_t first = index % ROWS;
    lam_neural_run_batch(run->made.network, run->made.inputs + first * shape->input_count,
                         run->outputs[index] + first * shape->output_count, ROWS - first);
    lam_neural_run_batch(run->made.network, run->made.inputs, run->outputs[index], first);
}

static void many_threads_run_one_network_to_the_same_bits(void) {
    static shared_run run;
    make_sample(&run.made, 27, WIDTH);
    lam_threads *threads = lam_threads_create(4, NULL, NULL); /* NULL in a build without them */
    const lam_jobs jobs = threads ? lam_threads_jobs(threads) : (lam_jobs){0};
    lam_jobs_run(&jobs, run_shared, &run, SHARERS);
    lam_threads_destroy(threads);
    lam_neural_run_batch(run.made.network, run.made.inputs, run.outputs[SHARERS], ROWS);
    uint32_t differences = 0;
    for (uint32_t i = 0; i < SHARERS; i++) {
        for (uint32_t value = 0; value < ROWS * WIDTH; value++) {
            differences += run.outputs[i][value] != run.outputs[SHARERS][value];
        }
    }
    CHECK(differences == 0);
    CHECK(lam_neural_save(run.made.network, NULL, NULL) == LAM_INVALID);
    lam_neural_destroy(run.made.network);
}

int main(void) {
    const test_case cases[] = {
        TEST(outputs_match_double_precision),
        TEST(activations_are_exact_to_a_few_bits_and_never_overflow),
        TEST(slopes_match_finite_differences),
        TEST(every_kernel_and_batch_gives_the_golden_bits),
        TEST(an_input_that_is_not_finite_counts_as_its_mean),
        TEST(the_largest_floats_count_as_very_far),
        TEST(many_threads_run_one_network_to_the_same_bits),
        TEST(the_widest_network_runs_without_allocating),
        TEST(bad_definitions_weights_and_scales_are_refused),
        TEST(a_loaded_network_is_the_one_that_was_saved),
        TEST(every_cut_and_every_changed_byte_is_refused),
        TEST(version_one_loads_unless_it_holds_nonsense),
    };
    return test_run(cases, LAM_COUNT(cases));
}
