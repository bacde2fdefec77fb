/* Networks against FANN's: how fast they run and, given a folder of data sets, how well they learn.
 * All times are processor time, on one thread. */
#include "learn_peer.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/examples.h>

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    INPUTS = 16,
    OUTPUTS = 4,
    AGENTS = 1000,
    ROUNDS = 15,
    SEEDS = 7,
    HIDDEN = 32, /* as `lamina train` has by default */
    PATH_LENGTH = 1024,
};

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static int compare_numbers(const void *first, const void *second) {
    const double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
    return values[count / 2];
}

static void add_figure(lam_writer *json, const char *name, const char *ending, double value) {
    lam_write_text(json, "%s\"%s%s\": ", json->size ? ", " : "", name, ending);
    if (isfinite(value)) {
        lam_write_text(json, "%.4g", value);
    } else {
        lam_write_text(json, "null");
    }
}

/* ---- Speed ---- */

typedef struct runner {
    const char *name;
    lam_vectors kernel;
    bool singly;
    peer_network *peer;
    double times[ROUNDS]; /* nanoseconds a row */
    float outputs[AGENTS * OUTPUTS];
} runner;

static double time_round(runner *way, lam_neural *network, float *inputs) {
    const double least_seconds = 0.01;
    const double start = now();
    uint32_t passes = 0;
    for (; now() - start < least_seconds; passes++) {
        if (way->peer) {
            peer_run(way->peer, inputs, way->outputs, AGENTS);
        } else if (!way->singly) {
            lam_neural_run_batch(network, inputs, way->outputs, AGENTS);
        }
        for (size_t row = 0; way->singly && row < AGENTS; row++) {
            lam_neural_run(network, inputs + row * INPUTS, way->outputs + row * OUTPUTS);
        }
    }
    return 1e9 * (now() - start) / passes / AGENTS;
}

static double difference(const runner *first, const runner *second) {
    double most = 0;
    for (uint32_t i = 0; i < AGENTS * OUTPUTS; i++) {
        const double gap = fabs((double)first->outputs[i] - (double)second->outputs[i]);
        most = gap <= most ? most : isnan(gap) ? (double)INFINITY : gap;
    }
    return most;
}

static bool measure_speed(lam_neural *network, lam_writer *json) {
    static runner ways[] = {
        {"batch"},
        {"fann"},
        {"fann_stepwise"},
        {"single", .singly = true},
        {"batch_four_lanes", LAM_VECTORS_PORTABLE},
        {"batch_plain", LAM_VECTORS_PLAIN},
    };
    static float inputs[AGENTS * INPUTS];
    runner *ours = &ways[0], *exact = &ways[1], *rough = &ways[2];
    exact->peer = peer_copy(network, false);
    rough->peer = peer_copy(network, true);
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; i < LAM_COUNT(inputs); i++) {
        inputs[i] = lam_random_range(&random, -1, 1);
    }
    /* In turns, so that a busy moment costs all of them alike. */
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (runner *way = ways; way < ways + LAM_COUNT(ways); way++) {
            const bool is_there = (way->peer || (way != exact && way != rough)) &&
                                  lam_neural_use_kernel(network, way->kernel);
            way->times[round] = is_there ? time_round(way, network, inputs) : 0;
        }
    }
    printf("16-32-32-4 with tanh, %d rows\n%-18s %10s %12s\n", AGENTS, "", "ns a row",
           "differs by");
    bool agree = true;
    for (runner *way = ways; way < ways + LAM_COUNT(ways); way++) {
        const double time = median(way->times, ROUNDS);
        if (time > 0) {
            printf("%-18s %10.1f %12.2g\n", way->name, time, difference(way, ours));
            add_figure(json, way->name, "_ns", time);
            agree &= way == rough || difference(way, ours) <= (way == exact ? 1e-5 : 0);
        }
    }
    if (exact->peer && rough->peer) {
        const double time = median(ours->times, ROUNDS);
        add_figure(json, "network_vs_fann", "", median(exact->times, ROUNDS) / time);
        add_figure(json, "network_vs_fann", "_stepwise", median(rough->times, ROUNDS) / time);
    } else {
        fprintf(stderr, "FANN is not installed (libfann-dev), so there is nothing to compare\n");
    }
    peer_destroy(exact->peer);
    peer_destroy(rough->peer);
    if (!agree) {
        fprintf(stderr, "the outputs do not agree\n");
    }
    return agree;
}

/* ---- Accuracy ---- */

static bool read_set(lam_draft *draft, const char *stem, const char *ending,
                     const lam_neural_def *like, lam_example_table *table) {
    char path[PATH_LENGTH], block[1 << 14];
    lam_format(path, sizeof path, "%s%s", stem, ending);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, LAM_NOT_FOUND, "cannot read this file");
        return false;
    }
    lam_writer text = {0};
    for (size_t size = 1; size > 0;) {
        size = fread(block, 1, sizeof block, stream);
        lam_write_bytes(&text, block, size);
    }
    fclose(stream);
    lam_write_uint8(&text, 0);
    const lam_file file = {path, text.failed ? "" : (const char *)text.bytes};
    const bool is_read =
        lam_examples_read(draft, &file, 1, &(lam_example_columns){.like = like}, table);
    lam_writer_release(&text);
    return is_read;
}

static bool learn(const lam_example_table *lessons, const lam_examples *test, uint64_t seed,
                  double *accuracy, lam_error *error) {
    lam_neural_def shape = lessons->shape;
    shape.hidden[0] = HIDDEN;
    shape.seed = seed;
    lam_neural *network = lam_neural_create(&shape, error);
    lam_neural_marks marks = {0};
    const bool is_done =
        network &&
        !lam_neural_train(network, &lessons->examples, &(lam_training_def){seed}, NULL, error) &&
        !lam_neural_test(network, test, LAM_LOSS_USUAL, &marks, error);
    lam_neural_destroy(network);
    *accuracy = 100 * marks.accuracy;
    return is_done;
}

/* FANN gets the hidden layer that is usual for a set of that many inputs: 8, 16 or 32. */
static uint32_t peer_width(uint32_t inputs) {
    return inputs < 16 ? 8 : inputs < 32 ? 16 : 32;
}

static bool compare(const char *name, const lam_example_table *lessons, const lam_examples *test,
                    lam_writer *json, lam_error *error) {
    double ours[SEEDS], theirs[SEEDS];
    const double start = now();
    for (uint32_t i = 0; i < SEEDS; i++) {
        if (!learn(lessons, test, i + 1, &ours[i], error)) {
            return false;
        }
    }
    const double middle = now();
    for (uint32_t i = 0; i < SEEDS; i++) {
        theirs[i] =
            100 * peer_accuracy(&lessons->examples, test, peer_width(test->input_count), i + 1);
    }
    add_figure(json, name, "_accuracy", median(ours, SEEDS));
    add_figure(json, name, "_fann_accuracy", median(theirs, SEEDS));
    printf("%-18s %6.1f (%5.1f to %5.1f) %7.2f s %6.1f (%5.1f to %5.1f) %7.2f s\n", name,
           ours[SEEDS / 2], ours[0], ours[SEEDS - 1], (middle - start) / SEEDS, theirs[SEEDS / 2],
           theirs[0], theirs[SEEDS - 1], (now() - middle) / SEEDS);
    fflush(stdout);
    return true;
}

static bool measure_set(const char *folder, const char *name, lam_writer *json) {
    char stem[PATH_LENGTH];
    lam_format(stem, sizeof stem, "%s/%s", folder, name);
    lam_draft draft = {0};
    lam_example_table lessons, test;
    lam_error error = {0};
    if (read_set(&draft, stem, ".train", NULL, &lessons) &&
        read_set(&draft, stem, ".test", &lessons.shape, &test)) {
        if (lessons.shape.output == LAM_ACTIVATION_LINEAR) {
            printf("%-18s has no classes\n", name);
        } else {
            compare(name, &lessons, &test.examples, json, &error);
        }
    }
    lam_draft_error(&draft, &error);
    lam_draft_release(&draft);
    if (error.status != LAM_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return error.status == LAM_OK;
}

static int is_set(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcmp(ending, ".train") == 0 && !strpbrk(entry->d_name, "\"\\");
}

static bool measure_accuracy(const char *folder, lam_writer *json) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_set, alphasort);
    if (count <= 0) {
        fprintf(stderr, "there is no NAME.train in %s\n", folder);
        free(entries);
        return false;
    }
    printf("\nTest accuracy in percent, the median and range of %d seeds, and the time to train\n"
           "%-18s %6s %33s\n",
           SEEDS, "", "lamina", "fann");
    bool is_done = true;
    for (int i = 0; i < count; i++) {
        *strrchr(entries[i]->d_name, '.') = '\0';
        is_done &= measure_set(folder, entries[i]->d_name, json);
        free(entries[i]);
    }
    free(entries);
    return is_done;
}

int main(int count, char **arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        fprintf(stderr,
                "usage: tests/run bench learn [FOLDER of NAME.train and NAME.test files]\n");
        return 2;
    }
    lam_neural *network = lam_neural_create(&(lam_neural_def){INPUTS, {32, 32}, OUTPUTS}, NULL);
    lam_writer json = {0};
    const bool is_done = network && measure_speed(network, &json) &&
                         (count < 2 || measure_accuracy(arguments[1], &json)) && !json.failed;
    if (is_done) {
        printf("{%s}\n", (const char *)json.bytes);
    }
    lam_writer_release(&json);
    lam_neural_destroy(network);
    return is_done ? 0 : 1;
}
