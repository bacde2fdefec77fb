/* Learning from examples and by evolution, and reading examples. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/learn/examples.h>

#include <math.h>

enum {
    ROWS = 200
};

typedef struct lessons {
    float inputs[ROWS * 2], targets[ROWS * 2];
    lam_examples examples;
} lessons;

/* Is a point inside a circle? Its coordinates have unlike units, and some answers are wrong. */
static void make_circle(lessons *made, uint64_t seed, float wrong) {
    lam_random random = lam_random_make(seed, 0);
    for (size_t row = 0; row < ROWS; row++) {
        const float x = lam_random_range(&random, -1, 1);
        const float y = lam_random_range(&random, -1, 1);
        const bool inside = (x * x + y * y < 0.6f) != lam_random_chance(&random, wrong);
        made->inputs[2 * row] = 5000 + 1000 * x;
        made->inputs[2 * row + 1] = y / 1000;
        made->targets[2 * row] = inside;
        made->targets[2 * row + 1] = (float)!inside;
    }
    made->examples = (lam_examples){made->inputs, made->targets, ROWS, 2, 2};
}

static lam_neural *make_network(uint32_t output) {
    lam_neural *network = lam_neural_create(&(lam_neural_def){2, {8}, 2, .output = output}, NULL);
    REQUIRE(network);
    return network;
}

static void each_optimiser_and_loss_learns_what_holds_on_fresh_rows(void) {
    lessons seen, fresh;
    make_circle(&seen, 1, 0);
    make_circle(&fresh, 2, 0);
    const uint32_t outputs[] = {LAM_ACTIVATION_SOFTMAX, LAM_ACTIVATION_SIGMOID,
                                LAM_ACTIVATION_LINEAR};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(outputs); i++) {
        lam_neural *network = make_network(outputs[i / 2]);
        const lam_training_def def = {.optimizer = i % 2, .rate = 0.05f, .epochs = 200};
        lam_neural_marks marks;
        REQUIRE(!lam_neural_train(network, &seen.examples, &def, NULL, NULL));
        REQUIRE(!lam_neural_test(network, &fresh.examples, LAM_LOSS_USUAL, &marks, NULL));
        CHECK_BETWEEN(marks.accuracy, 0.9, 1);
        lam_neural_destroy(network);
    }
}

/* One row, on which the output is weight + bias and should be 5. */
static void steps_follow_the_published_rules(void) {
    for (uint32_t optimizer = 0; optimizer < 2; optimizer++) {
        lam_neural *unit = lam_neural_create(&(lam_neural_def){1, {0}, 1}, NULL);
        REQUIRE(unit && !lam_neural_set_weights(unit, (float[]){1, 0}, NULL) &&
                !lam_neural_set_scales(unit, NULL, NULL, NULL));
        const lam_training_def def = {
            .optimizer = optimizer, .rate = 0.02f, .decay = 0.5f, .epochs = 5, .averaging = -1};
        REQUIRE(!lam_neural_train(unit, &(lam_examples){&(float){1}, &(float){5}, 1, 1, 1}, &def,
                                  NULL, NULL));
        double weight = 1, bias = 0, mean = 0, square = 0;
        for (int step = 1; step <= 5; step++) {
            const double slope = weight + bias - 5;
            mean = 0.9 * mean + (optimizer == LAM_OPTIMIZER_ADAM ? 0.1 : 1) * slope;
            square = 0.999 * square + 0.001 * slope * slope;
            const double adam = mean / (1 - pow(0.9, step)) / sqrt(square / (1 - pow(0.999, step)));
            const double move = 0.02 * (optimizer == LAM_OPTIMIZER_ADAM ? adam : mean);
            weight = weight * (1 - 0.02 * 0.5) - move;
            bias -= move;
        }
        float weights[2];
        lam_neural_get_weights(unit, weights);
        CHECK_NEAR(weights[0], weight, 1e-5);
        CHECK_NEAR(weights[1], bias, 1e-5);
        lam_neural_destroy(unit);
    }
}

static void an_early_stop_leaves_the_best_epochs_weights(void) {
    lessons noisy;
    make_circle(&noisy, 3, 0.3f);
    lam_neural *stopped = make_network(LAM_ACTIVATION_SOFTMAX);
    lam_neural *cut = make_network(LAM_ACTIVATION_SOFTMAX);
    lam_training_def def = {.rate = 0.05f, .held_out = 0.3f, .patience = 15};
    lam_training_progress end;
    REQUIRE(!lam_neural_train(stopped, &noisy.examples, &def, &end, NULL));
    CHECK(end.finished && end.best_epoch > 0 && end.best_loss < end.judged_loss);
    CHECK_INT(end.epoch, end.best_epoch + 15);
    CHECK_INT(end.held_out, 60);
    def.epochs = end.best_epoch;
    REQUIRE(!lam_neural_train(cut, &noisy.examples, &def, NULL, NULL));
    CHECK_INT(lam_neural_hash(cut), lam_neural_hash(stopped));
    lam_neural_destroy(stopped);
    lam_neural_destroy(cut);
}

static void rows_that_are_held_out_teach_nothing(void) {
    lessons seen;
    make_circle(&seen, 1, 0);
    seen.examples.count = 40;
    double usual = 0;
    uint32_t idle = 0;
    for (size_t row = 0; row <= 40; row++) {
        lam_neural *network = make_network(LAM_ACTIVATION_SOFTMAX);
        lam_training_progress end;
        float *input = &seen.inputs[2 * (40 - row)]; /* first one that is past the end */
        *input += 512;
        REQUIRE(!lam_neural_train(network, &seen.examples,
                                  &(lam_training_def){.epochs = 2, .held_out = 0.25f}, &end, NULL));
        *input -= 512;
        usual = row == 0 ? end.loss : usual;
        idle += row > 0 && end.loss == usual;
        lam_neural_destroy(network);
    }
    CHECK_INT(idle, 10);
}

static void importance_weighs_rows_that_disagree(void) {
    lam_neural *unit = lam_neural_create(&(lam_neural_def){1, {0}, 1}, NULL);
    const lam_examples examples = {(float[]){7, 7, 7}, (float[]){10, 20, 900}, 3, 1, 1,
                                   (float[]){1, 3, 0}};
    REQUIRE(unit &&
            !lam_neural_train(unit, &examples, &(lam_training_def){.epochs = 300}, NULL, NULL));
    float output = 0;
    lam_neural_run(unit, &(float){7}, &output);
    CHECK_NEAR(output, 17.5, 0.05);
    lam_neural_destroy(unit);
}

static void sparsity_silences_an_input_that_says_nothing(void) {
    lessons seen;
    make_circle(&seen, 1, 0);
    for (size_t row = 0; row < ROWS; row++) {
        seen.targets[row] = (float)(seen.inputs[2 * row] > 5000);
    }
    seen.examples.output_count = 1;
    float weights[2][3];
    for (int i = 0; i < 2; i++) {
        lam_neural *unit =
            lam_neural_create(&(lam_neural_def){2, {0}, 1, .output = LAM_ACTIVATION_SIGMOID}, NULL);
        const lam_training_def def = {
            .rate = 0.05f, .epochs = 40, .held_out = -1, .sparsity = i ? 8 : -1};
        REQUIRE(unit && !lam_neural_train(unit, &seen.examples, &def, NULL, NULL));
        lam_neural_get_weights(unit, weights[i]);
        lam_neural_destroy(unit);
    }
    CHECK(weights[1][0] > 1 && fabsf(weights[1][1]) < fabsf(weights[0][1]) / 2);
}

static void slices_and_kernels_change_no_bit(void) {
    lessons seen;
    make_circle(&seen, 1, 0.1f);
    for (uint32_t kernel = LAM_VECTORS_WIDEST; kernel <= LAM_VECTORS_AVX2; kernel++) {
        test_heap heap = {0};
        lam_neural *network =
            lam_neural_create(&(lam_neural_def){2,
                                                {19, 5},
                                                2,
                                                .output = LAM_ACTIVATION_SOFTMAX,
                                                .allocator = test_heap_allocator(&heap)},
                              NULL);
        REQUIRE(network);
        lam_neural_use_kernel(network, kernel);
        lam_training *training =
            lam_training_create(network, &seen.examples, &(lam_training_def){4, .epochs = 8}, NULL);
        REQUIRE(training);
        const uint64_t requests = heap.requests;
        while (lam_training_step(training, kernel ? kernel : UINT32_MAX)) {
        }
        CHECK_INT(heap.requests, requests);
        CHECK_INT(lam_neural_hash(network), 0x1E60F81DC83338F8ULL);
        lam_training_destroy(training);
        lam_neural_destroy(network);
    }
}

static void divergence_leaves_a_network_that_works(void) {
    lessons seen;
    make_circle(&seen, 1, 0);
    lam_neural *network = make_network(LAM_ACTIVATION_LINEAR);
    const lam_training_def def = {.optimizer = LAM_OPTIMIZER_MOMENTUM, .rate = 100};
    lam_training_progress end;
    CHECK_INT(lam_neural_train(network, &seen.examples, &def, &end, NULL), LAM_FAILED);
    float outputs[2];
    CHECK(end.diverged && lam_neural_run(network, seen.inputs, outputs) && isfinite(outputs[0]));
    lam_neural_destroy(network);
}

static void bad_examples_and_settings_change_nothing(void) {
    const float sound[] = {1, 0}, zeros[] = {0, 0}, broken[] = {0, NAN};
    const struct {
        lam_examples examples;
        lam_training_def def;
        const char *reason;
    } cases[] = {
        {{sound, sound, 0, 2, 2}, {0}, "no examples"},
        {{sound, sound, 1, 1, 2}, {0}, "the network has 2 and 2"},
        {{broken, sound, 1, 2, 2}, {0}, "example 0: input 1 is nan"},
        {{sound, zeros, 1, 2, 2}, {0}, "add up to 0"},
        {{sound, sound, 1, 2, 2, zeros}, {0}, "any importance"},
        {{sound, sound, 1, 2, 2}, {.rate = NAN}, "'rate'"},
        {{sound, sound, 1, 2, 2}, {.momentum = 1}, "'momentum'"},
        {{sound, sound, 1, 2, 2}, {.held_out = 1}, "'held_out'"},
        {{sound, sound, 1, 2, 2}, {.batch = 5000}, "'batch'"},
        {{sound, sound, 1, 2, 2}, {.loss = 3}, "'loss'"},
    };
    lam_neural *network = make_network(LAM_ACTIVATION_SOFTMAX);
    const uint64_t hash = lam_neural_hash(network);
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error;
        CHECK_INT(lam_neural_train(network, &cases[i].examples, &cases[i].def, NULL, &error),
                  LAM_INVALID);
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
    CHECK_INT(lam_neural_hash(network), hash);
    lam_neural_destroy(network);
}

/* ---- Evolution ---- */

static const float corners[] = {-1, -1, -1, 1, 1, -1, 1, 1}, differ[] = {0, 1, 1, 0};

static double score_exclusive_or(void *user, const lam_neural *candidate, uint32_t generation) {
    (void)generation;
    lam_neural_marks marks = {0};
    lam_neural_test(candidate, &(lam_examples){corners, differ, 4, 2, 1}, 0, &marks, NULL);
    return user ? (double)NAN : -marks.error;
}

static void evolution_finds_exclusive_or(void) {
    lam_neural *network =
        lam_neural_create(&(lam_neural_def){2, {4}, 1, .output = LAM_ACTIVATION_SIGMOID}, NULL);
    REQUIRE(network);
    const uint64_t hash = lam_neural_hash(network);
    const lam_evolution_def hopeless = {score_exclusive_or, network, 2};
    CHECK_INT(lam_neural_evolve(network, &hopeless, NULL, NULL), LAM_FAILED);
    CHECK_INT(lam_neural_hash(network), hash);
    lam_genetic_progress end;
    REQUIRE(!lam_neural_evolve(network, &(lam_evolution_def){score_exclusive_or, NULL, 40}, &end,
                               NULL));
    CHECK_INT(end.generation, 40);
    CHECK_NEAR(score_exclusive_or(NULL, network, 0), end.best, 0);
    CHECK_BETWEEN(end.best, -0.1, 0);
    lam_neural_destroy(network);
}

/* ---- Tables ---- */

/* The table as a line of text, or else its fault. */
static const char *read_as_text(const char *first, const char *second,
                                lam_example_columns columns) {
    static lam_error line;
    lam_draft draft = {0};
    lam_example_table table;
    const lam_file files[] = {{"a", first}, {"b", second}};
    lam_writer text = {0};
    if (lam_examples_read(&draft, files, second ? 2 : 1, &columns, &table)) {
        const lam_examples *all = &table.examples;
        lam_write_text(&text, "%s", lam_activation_text(table.shape.output));
        for (uint32_t i = 0; i < all->input_count + all->output_count; i++) {
            const bool is_input = i < all->input_count;
            const uint32_t at = is_input ? i : i - all->input_count;
            const char *const *names =
                is_input ? table.shape.input_names : table.shape.output_names;
            lam_write_text(&text, "%s %s:", i == all->input_count ? " ->" : "",
                           names ? names[at] : "");
            for (uint32_t row = 0; row < all->count; row++) {
                const float value = is_input ? all->inputs[row * all->input_count + at]
                                             : all->targets[row * all->output_count + at];
                lam_write_text(&text, "%s%g", row ? "," : "", (double)value);
            }
        }
        lam_error_set(&line, LAM_OK, "%s", (const char *)text.bytes);
    }
    lam_draft_error(&draft, &line);
    lam_writer_release(&text);
    lam_draft_release(&draft);
    return line.message;
}

static void tables_are_read_or_their_fault_is_placed(void) {
    const char *const ins[] = {"y", "x"}, *const classes[] = {"no", "yes"};
    const lam_neural_def like = {2, {0}, 2, 0, LAM_ACTIVATION_SOFTMAX, ins, classes};
    const struct {
        const char *expected, *first, *second;
        lam_example_columns columns;
    } cases[] = {
        {"linear x:1,4 X:2,5 -> x+:3,6", "x,X,x+\n1,2,3\n", "x+;x;X\r\n6;4;5\r\n"},
        {"linear a b:1.5 -> c:2", "Run 7 of the game\n\na b;c\n1,5;2\n"},
        {"sigmoid a:5,6 -> b:0,1", "# a,b\n5,0\n6,1\n"},
        {"linear a:5 -> b:6", ",a,b\n0,5,6\n"},
        {"tanh column1:0.5 column2:2 -> column3:-1", "0.5 2 -1\n"},
        {"softmax a:1,2 -> fight:0,1 run:1,0", "a,do\n1,run\n2,fight\n"},
        {"softmax a:1,2 -> 3:0,1 7:1,0", "a,do\n1,7\n2,3\n", NULL, {.classes = true}},
        {"linear d:4 -> c:3 a:1", "a,b,c,d\n1,,3,4\n", NULL, {.outputs = "c, a", .ignored = "b"}},
        {"linear a:1 -> b:2", "a,b,w\n1,2,3\n", NULL, {.importance = "w"}},
        {"softmax y:2 x:1 -> no:0 yes:1", "do,x,y,t\nyes,1,2,3\n", NULL, {.like = &like}},
        {"softmax :1,3 -> :0,1 :1,0", "2 1 2\n1\n0 1\n3\n1 0\n"},
        {"a:2:5: the network has no output for the class 'maybe'",
         "x,y,do\n1,2,maybe\n",
         NULL,
         {.like = &like}},
        {"b:1:1: there is no column 'a'", "a,b\n1,2\n", "c,b\n1,2\n"},
        {"a:1:1: the column 'a' is chosen twice", "a,b\n1,2\n", NULL, {"a", "a"}},
        {"a:3:1: expected a number for 'a', but found 'nan'", "a,b\n1,2\nnan,3\n"},
        {"a:1:1: 'b' needs two classes at least", "a,b\n1,same\n"},
        {"softmax a:1,2 b:3,4 -> x:1,0 y:0,1", "a,b,c\n\"1\",\"3\",\"x\"\n2,4,y\n"},
        {"a:2:1: expected a number for 'a', but found 'm'", "a,b\nm,s\n1,2\n"},
        {"a:3:3: 'b' has the number 2.5, but begins with the word 'n/a'", "a,b\n1,n/a\n2,2.5\n"},
        {"a:1:1: there is no row of numbers here", "a,b\n"},
        {"a:1:1: the file is too short for 9000000 rows; is it cut off?", "9000000 512 1\n1\n"},
        {"a:3:1: there are fewer numbers than the first line says; is the file cut off?",
         "1 2 1\n0.5 0.5\n"},
        {"a:4:1: there is more here than the 1 rows that the first line says", "1 1 1\n1\n1\n1\n"},
        {"b:1:1: it has 2 inputs and 1 outputs, but 1 and 1 are wanted", "1 1 1\n1\n1\n",
         "1 2 1\n1 1\n1\n"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_CONTAINS(read_as_text(cases[i].first, cases[i].second, cases[i].columns),
                       cases[i].expected);
    }
}

/* ---- Memory ---- */

static lam_status use_everything(lam_allocator allocator, const char *text) {
    lam_draft draft = {{allocator}};
    lam_writer bytes = {allocator};
    lam_example_table table;
    lam_error error = {0};
    lam_neural *network = NULL, *loaded = NULL;
    if (lam_examples_read(&draft, &(lam_file){"a", text}, 1, NULL, &table)) {
        table.shape.hidden[0] = 70;
        table.shape.allocator = allocator;
        network = lam_neural_create(&table.shape, &error);
    }
    float slopes[400];
    const lam_evolution_def evolution = {score_exclusive_or, NULL, 1, {.population = 4}};
    if (network &&
        !lam_neural_train(network, &table.examples, &(lam_training_def){.epochs = 1}, NULL,
                          &error) &&
        !lam_neural_gradient(network, &table.examples, LAM_LOSS_USUAL, slopes, &error) &&
        !lam_neural_evolve(network, &evolution, NULL, &error) &&
        !lam_neural_save(network, &bytes, &error)) {
        loaded = lam_neural_load(bytes.bytes, bytes.size, &allocator, &error);
    }
    lam_draft_error(&draft, &error);
    CHECK((loaded != NULL) == (error.status == LAM_OK));
    lam_neural_destroy(loaded);
    lam_neural_destroy(network);
    lam_writer_release(&bytes);
    lam_draft_release(&draft);
    return error.status;
}

static void any_allocation_may_fail(void) {
    const char *const texts[] = {"a,b,do\n1,2,run\n3,4,hide\n", "1 2 1\n1 2\n3\n"};
    for (size_t i = 0; i < LAM_COUNT(texts); i++) {
        test_heap heap = {.refused = 1};
        for (uint64_t request = 1; heap.refused > 0; request++) {
            heap = (test_heap){.fail_at = request};
            const lam_status status = use_everything(test_heap_allocator(&heap), texts[i]);
            CHECK_INT(status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
            CHECK_INT(heap.bytes, 0);
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_optimiser_and_loss_learns_what_holds_on_fresh_rows),
        TEST(steps_follow_the_published_rules),
        TEST(an_early_stop_leaves_the_best_epochs_weights),
        TEST(rows_that_are_held_out_teach_nothing),
        TEST(importance_weighs_rows_that_disagree),
        TEST(sparsity_silences_an_input_that_says_nothing),
        TEST(slices_and_kernels_change_no_bit),
        TEST(divergence_leaves_a_network_that_works),
        TEST(bad_examples_and_settings_change_nothing),
        TEST(evolution_finds_exclusive_or),
        TEST(tables_are_read_or_their_fault_is_placed),
        TEST(any_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
