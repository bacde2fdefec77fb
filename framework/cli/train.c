/* lamina train: tables of examples in, a network out. */
#include "train.h"
#include "cli.h"
#include "files.h"

#include <lamina/base/jobs.h>
#include <lamina/base/number.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct train_job {
    lam_example_columns columns;
    lam_neural_def shape; /* its hidden layers, activations and seed */
    lam_training_def training;
    const char *from, *test, *out;
    bool as_json;
} train_job;

/* ---- Options ---- */

/* Each of these does nothing if `text` is NULL, and says why it returns false. */

static bool read_word(const char *option, const char *text, const char *const *words,
                      uint32_t count, uint32_t *choice) {
    char list[128] = "";
    for (uint32_t i = 0; text && i < count; i++) {
        const size_t used = strlen(list);
        if (words[i] && strcmp(words[i], text) == 0) {
            *choice = i;
            return true;
        }
        if (words[i]) {
            lam_format(list + used, sizeof list - used, "%s%s", used ? ", " : "", words[i]);
        }
    }
    if (text) {
        cli_misuse(&cli_train, "%s takes one of %s; not '%s'", option, list, text);
    }
    return !text;
}

static bool read_activation(const char *option, const char *text, uint32_t last, uint32_t *choice) {
    const char *words[LAM_ACTIVATION_SOFTMAX + 1] = {0};
    for (uint32_t i = LAM_ACTIVATION_LINEAR; i <= last; i++) {
        words[i] = lam_activation_text(i);
    }
    return read_word(option, text, words, last + 1, choice);
}

/* A 0 on the command line is none, which a definition writes as -1. */
static bool read_amount(const char *option, const char *text, double least, double most,
                        float *amount) {
    double number = 0;
    if (!text) {
        return true;
    }
    if (!*text || lam_number_read(text, &number) != strlen(text) || number < least ||
        number > most) {
        cli_misuse(&cli_train, "%s takes a number from %g to %g, not '%s'", option, least, most,
                   text);
        return false;
    }
    *amount = (float)number > 0 ? (float)number : -1;
    return true;
}

static bool read_hidden(const char *text, uint32_t *hidden) {
    if (strcmp(text, "none") == 0 || strcmp(text, "0") == 0) {
        return true;
    }
    const char *at = text;
    for (uint32_t i = 0; i < LAM_NEURAL_MAX_HIDDEN; i++) {
        double units = 0;
        at += lam_number_read(at, &units);
        if (!(units >= 1 && units <= LAM_NEURAL_MAX_WIDTH) || units != floor(units)) {
            break;
        }
        hidden[i] = (uint32_t)units;
        if (*at == '\0') {
            return true;
        }
        if (*at++ != ',') {
            break;
        }
    }
    cli_misuse(&cli_train,
               "--hidden takes up to %d widths from 1 to %d, as in 32,16, or none; not '%s'",
               LAM_NEURAL_MAX_HIDDEN, LAM_NEURAL_MAX_WIDTH, text);
    return false;
}

typedef struct typed_options {
    const char *hidden, *activation, *output;
    const char *seed, *loss, *optimizer, *rate, *momentum, *decay, *sparsity, *averaging;
    const char *batch, *epochs, *held_out, *patience;
} typed_options;

static bool read_settings(const typed_options *typed, train_job *job) {
    static const char *const losses[] = {NULL, "squared", "cross_entropy"};
    static const char *const optimisers[] = {"adam", "momentum"};
    lam_training_def *def = &job->training;
    uint32_t seed = 1;
    uint32_t patience = 0;
    const bool is_sound =
        read_hidden(typed->hidden ? typed->hidden : "32", job->shape.hidden) &&
        read_activation("--activation", typed->activation, LAM_ACTIVATION_LEAKY_RELU,
                        &job->shape.activation) &&
        read_activation("--output", typed->output, LAM_ACTIVATION_SOFTMAX, &job->shape.output) &&
        read_word("--loss", typed->loss, losses, LAM_COUNT(losses), &def->loss) &&
        read_word("--optimizer", typed->optimizer, optimisers, LAM_COUNT(optimisers),
                  &def->optimizer) &&
        read_amount("--rate", typed->rate, 1e-9, 100, &def->rate) &&
        read_amount("--momentum", typed->momentum, 0, 0.9999, &def->momentum) &&
        read_amount("--decay", typed->decay, 0, 100, &def->decay) &&
        read_amount("--sparsity", typed->sparsity, 0, 1000, &def->sparsity) &&
        read_amount("--averaging", typed->averaging, 0, 1000, &def->averaging) &&
        read_amount("--held-out", typed->held_out, 0, 0.9, &def->held_out) &&
        cli_read_count(&cli_train, "--seed", typed->seed, 0, UINT32_MAX, &seed) &&
        cli_read_count(&cli_train, "--batch", typed->batch, 1, 4096, &def->batch) &&
        cli_read_count(&cli_train, "--epochs", typed->epochs, 1, INT32_MAX, &def->epochs) &&
        cli_read_count(&cli_train, "--patience", typed->patience, 0, INT32_MAX, &patience);
    def->patience = typed->patience && patience == 0 ? -1 : (int32_t)patience;
    def->seed = job->shape.seed = seed;
    return is_sound;
}

static bool would_replace_table(const train_job *job, char **tables, int count) {
    bool is_table = job->test && strcmp(job->out, job->test) == 0;
    for (int i = 0; i < count; i++) {
        is_table |= strcmp(job->out, tables[i]) == 0;
    }
    static const char *const endings[] = {".csv", ".tsv", ".train", ".test"};
    for (size_t i = 0; i < LAM_COUNT(endings); i++) {
        is_table |= cli_has_extension(job->out, endings[i]);
    }
    return is_table;
}

/* Returns how many tables are named, or -1. */
static int read_options(int count, char **arguments, train_job *job) {
    typed_options typed = {0};
    const cli_option options[] = {
        {"--out", &job->out},
        {"--test", &job->test},
        {"--from", &job->from},
        {"--json", .flag = &job->as_json},
        {"--inputs", &job->columns.inputs},
        {"--outputs", &job->columns.outputs},
        {"--ignore", &job->columns.ignored},
        {"--importance", &job->columns.importance},
        {"--classes", .flag = &job->columns.classes},
        {"--hidden", &typed.hidden},
        {"--activation", &typed.activation},
        {"--output", &typed.output},
        {"--seed", &typed.seed},
        {"--loss", &typed.loss},
        {"--optimizer", &typed.optimizer},
        {"--rate", &typed.rate},
        {"--momentum", &typed.momentum},
        {"--decay", &typed.decay},
        {"--sparsity", &typed.sparsity},
        {"--averaging", &typed.averaging},
        {"--batch", &typed.batch},
        {"--epochs", &typed.epochs},
        {"--held-out", &typed.held_out},
        {"--patience", &typed.patience},
    };
    count = cli_read_options(&cli_train, count, arguments, options, LAM_COUNT(options));
    if (count < 0 || !read_settings(&typed, job)) {
        return -1;
    }
    if (count == 0 && !job->from) {
        cli_misuse(&cli_train, "name a table to learn from, or a network with --from");
        return -1;
    }
    if (job->out && would_replace_table(job, arguments, count)) {
        cli_misuse(&cli_train, "--out takes the network's file, but '%s' names a table", job->out);
        return -1;
    }
    if (job->from && (typed.hidden || typed.activation || typed.output || job->columns.inputs)) {
        cli_misuse(&cli_train, "a network from a file keeps its inputs, layers and activations");
        return -1;
    }
    return count;
}

/* ---- The work ---- */

static bool train(lam_neural *network, const lam_examples *examples, const lam_training_def *def,
                  lam_training_progress *progress) {
    const double seconds_between_lines = 5;
    lam_error error;
    lam_training *training = lam_training_create(network, examples, def, &error);
    if (!training) {
        cli_say("%s", error.message);
        return false;
    }
    for (double told = lam_clock_seconds(); lam_training_step(training, 256);) {
        *progress = lam_training_report(training);
        if (progress->epoch > 0 && lam_clock_seconds() > told + seconds_between_lines) {
            told = lam_clock_seconds();
            cli_say("epoch %u, loss %.4g; the best is epoch %u, at %.4g", progress->epoch,
                    progress->judged_loss, progress->best_epoch, progress->best_loss);
        }
    }
    *progress = lam_training_report(training);
    lam_training_destroy(training);
    if (progress->diverged) {
        cli_say("training diverged in epoch %u; try a lower --rate", progress->epoch);
    } else if (progress->best_epoch == 0) {
        cli_say("warning: no epoch did better than the weights that it began with");
    }
    return !progress->diverged;
}

static bool mark(const lam_neural *network, const lam_examples *examples, const train_job *job,
                 const char *which, lam_neural_marks *marks) {
    lam_error error;
    if (examples->count > 0 &&
        lam_neural_test(network, examples, (lam_loss)job->training.loss, marks, &error)) {
        cli_say("in the %s table, %s", which, error.message);
        return false;
    }
    return true;
}

/* Whether the targets are only yes and no, so that a row is either right or wrong. */
static bool has_answers(const lam_examples *examples) {
    for (size_t i = 0; i < (size_t)examples->count * examples->output_count; i++) {
        if (examples->targets[i] != 0 && fabsf(examples->targets[i]) != 1) {
            return false;
        }
    }
    return true;
}

static bool save(const lam_neural *network, const char *path) {
    lam_writer bytes = {0};
    FILE *file = lam_neural_save(network, &bytes, NULL) == LAM_OK ? fopen(path, "wb") : NULL;
    bool is_saved = file && fwrite(bytes.bytes, 1, bytes.size, file) == bytes.size;
    is_saved = file && fclose(file) == 0 && is_saved;
    if (!is_saved) {
        cli_say("cannot write %s: %s", path, strerror(errno));
    }
    lam_writer_release(&bytes);
    return is_saved;
}

static lam_neural *make_network(lam_draft *draft, const train_job *job, lam_neural_def shape,
                                const char *path) {
    memcpy(shape.hidden, job->shape.hidden, sizeof shape.hidden);
    shape.activation = job->shape.activation;
    shape.output = job->shape.output ? job->shape.output : shape.output;
    shape.seed = job->shape.seed;
    lam_error error;
    lam_neural *network = lam_neural_create(&shape, &error);
    if (!network) {
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, error.status, "%s", error.message);
    }
    return network;
}

/* Reads every file before any time is spent. Returns the network, if it got so far. */
static lam_neural *prepare(lam_draft *draft, const train_job *job, const char *const *paths,
                           uint32_t count, lam_example_table *lessons, lam_example_table *test) {
    lam_example_columns columns = job->columns;
    lam_neural *network = job->from ? cli_read_network(draft, job->from) : NULL;
    if (job->from && !network) {
        return NULL;
    }
    columns.like = network ? lam_neural_definition(network) : NULL;
    if (count > 0 && cli_read_examples(draft, paths, count, &columns, lessons) && !network) {
        network = make_network(draft, job, lessons->shape, paths[0]);
    }
    if (network && job->test) {
        /* Classes stay classes, whatever --output made of them. */
        columns.like = job->from ? columns.like : &lessons->shape;
        columns.outputs = columns.outputs ? columns.outputs : lessons->class_column;
        cli_read_examples(draft, &job->test, 1, &columns, test);
    }
    return network;
}

static int run(int count, char **arguments) {
    train_job job = {0};
    count = read_options(count, arguments, &job);
    if (count < 0) {
        return CLI_MISUSED;
    }
    lam_draft draft = {0};
    lam_example_table lessons = {0}, test = {0};
    lam_neural *network =
        prepare(&draft, &job, (const char *const *)arguments, (uint32_t)count, &lessons, &test);
    train_results results = {
        network,
        has_answers(&lessons.examples) && has_answers(&test.examples),
        .rows = lessons.examples.count,
        .test_rows = test.examples.count,
    };
    const bool is_done =
        cli_tell_faults(&draft) && network &&
        (count == 0 || train(network, &lessons.examples, &job.training, &results.progress)) &&
        (!job.out || save(network, job.out)) &&
        mark(network, &lessons.examples, &job, "training", &results.marks) &&
        mark(network, &test.examples, &job, "test", &results.test_marks);
    if (is_done) {
        cli_print_training(&results, job.as_json);
    }
    lam_neural_destroy(network);
    lam_draft_release(&draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_train = {
    "train",
    "[options] TABLE...",
    "train a neural network on tables of examples",
    "Learns from CSV tables, or files in FANN's format, and prints how well it did. The same\n"
    "tables, options and seed give the same network. Lists have commas between their items.\n"
    "\n"
    "  --out FILE.network   save the network\n"
    "  --test TABLE         mark it on this table, which has no part in training\n"
    "  --from FILE.network  begin with this network; with no TABLE, only describe and test it\n"
    "  --json               print one JSON object\n"
    "  --seed N             1\n"
    "\n"
    "  --outputs NAMES      the columns to learn; the last\n"
    "  --inputs NAMES       the columns to learn them from; all the rest\n"
    "  --ignore NAMES       columns to leave out\n"
    "  --importance NAME    the column that says how much each row counts\n"
    "  --classes            the output column holds classes, though they are numbers\n"
    "\n"
    "  --hidden WIDTHS      units in each hidden layer, or none; 32\n"
    "  --activation NAME    linear, sigmoid, tanh, relu or leaky_relu; tanh\n"
    "  --output NAME        one of those or softmax, for the outputs; as the targets suggest\n"
    "\n"
    "  --loss NAME          squared or cross_entropy; as suits the outputs\n"
    "  --optimizer NAME     adam or momentum; adam\n"
    "  --rate R             0.01\n"
    "  --batch ROWS         32\n"
    "  --epochs N           at most; 1000, or more for a small table\n"
    "Each of these is turned off by 0:\n"
    "  --held-out SHARE     of the rows, to judge each epoch; 0.15\n"
    "  --patience N         stop after so many epochs with no new best; 50, or more\n"
    "  --momentum M         0.9\n"
    "  --decay D            of the weights; 0.01\n"
    "  --sparsity S         the pull toward zero on weights that do little; 1\n"
    "  --averaging EPOCHS   keep the weights' mean over about so long; 3\n",
    run,
};
