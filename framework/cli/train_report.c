/* What `lamina train` prints. */
#include "train.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_widths(const lam_neural_def *shape, const char *between) {
    printf("%u%s", shape->input_count, between);
    for (uint32_t i = 0; i < LAM_NEURAL_MAX_HIDDEN && shape->hidden[i]; i++) {
        printf("%u%s", shape->hidden[i], between);
    }
    printf("%u", shape->output_count);
}

/* ---- As text ---- */

static void print_names(const char *label, const char *const *names, uint32_t count) {
    for (uint32_t i = 0; names && i < count; i++) {
        printf("%s%s%s", i == 0 ? label : ", ", names[i], i + 1 == count ? "\n" : "");
    }
}

static void print_marks(const char *label, uint32_t rows, lam_neural_marks marks,
                        bool has_answers) {
    if (rows > 0 && has_answers) {
        printf("%s%u rows, loss %.4g, accuracy %.2f%%\n", label, rows, marks.loss,
               100 * marks.accuracy);
    } else if (rows > 0) {
        printf("%s%u rows, loss %.4g, error %.4g\n", label, rows, marks.loss, marks.error);
    }
}

static void print_text(const train_results *results) {
    const lam_neural_def *shape = lam_neural_definition(results->network);
    const lam_training_progress *progress = &results->progress;
    printf("network   ");
    print_widths(shape, "-");
    printf(", %s to %s, %u weights\n", lam_activation_text(shape->activation),
           lam_activation_text(shape->output), lam_neural_weight_count(results->network));
    print_names("inputs    ", shape->input_names, shape->input_count);
    print_names("outputs   ", shape->output_names, shape->output_count);
    if (results->rows > 0) {
        printf("epochs    %u, of which %u was best\n", progress->epoch, progress->best_epoch);
    }
    print_marks("training  ", results->rows, results->marks, results->has_answers);
    if (progress->held_out > 0) {
        printf("held out  %u of those, loss %.4g\n", progress->held_out, progress->best_loss);
    }
    print_marks("test      ", results->test_rows, results->test_marks, results->has_answers);
}

/* ---- As JSON ---- */

static void put_text(const char *text) {
    putchar('"');
    for (; *text; text++) {
        const bool is_plain = (unsigned char)*text >= ' ' && *text != '"' && *text != '\\';
        printf(is_plain ? "%c" : "\\u%04x", *text);
    }
    putchar('"');
}

static void put_names(const char *key, const char *const *names, uint32_t count) {
    printf(", \"%s\": %s", key, names ? "[" : "null");
    for (uint32_t i = 0; names && i < count; i++) {
        put_text(names[i]);
        printf(i + 1 < count ? ", " : "]");
    }
}

static void put_number(const char *part, const char *key, double value) {
    printf(", \"%s_%s\": ", part, key);
    if (isfinite(value)) {
        printf("%.9g", value);
    } else {
        printf("null");
    }
}

static void put_marks(const char *part, uint32_t rows, lam_neural_marks marks, bool has_answers) {
    if (rows > 0) {
        put_number(part, "rows", rows);
        put_number(part, "loss", marks.loss);
        put_number(part, "error", marks.error);
        put_number(part, "accuracy", has_answers ? marks.accuracy : (double)NAN);
    }
}

static void print_json(const train_results *results) {
    const lam_neural_def *shape = lam_neural_definition(results->network);
    const lam_training_progress *progress = &results->progress;
    printf("{\"layers\": [");
    print_widths(shape, ", ");
    printf("], \"activation\": \"%s\", \"output\": \"%s\", \"weights\": %u, \"hash\": \"%016" PRIx64
           "\"",
           lam_activation_text(shape->activation), lam_activation_text(shape->output),
           lam_neural_weight_count(results->network), lam_neural_hash(results->network));
    put_names("inputs", shape->input_names, shape->input_count);
    put_names("outputs", shape->output_names, shape->output_count);
    if (results->rows > 0) {
        printf(", \"epochs\": %u, \"best_epoch\": %u", progress->epoch, progress->best_epoch);
        put_number("held_out", "rows", progress->held_out);
        put_number("held_out", "loss", progress->held_out ? progress->best_loss : (double)NAN);
    }
    put_marks("training", results->rows, results->marks, results->has_answers);
    put_marks("test", results->test_rows, results->test_marks, results->has_answers);
    printf("}\n");
}

void cli_print_training(const train_results *results, bool as_json) {
    (as_json ? print_json : print_text)(results);
}
