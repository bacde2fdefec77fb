/* Learned decision trees. */
#include "support/damage.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/data.h>
#include <lamina/techniques/decide/task.h>
#include <lamina/techniques/learn/classifier.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static lam_classifier *learn(const lam_classifier_def *def) {
    lam_error error = {0};
    lam_classifier *tree = lam_classifier_learn(def, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(tree);
    return tree;
}

static void check_tree(const lam_classifier_def *def, const char *expected) {
    lam_classifier *tree = learn(def);
    lam_writer text = {0};
    lam_classifier_describe(tree, &text);
    CHECK_TEXT((const char *)text.bytes, expected);
    lam_writer_release(&text);
    lam_classifier_destroy(tree);
}

/* ---- Quinlan's examples ---- */

static const lam_classifier_attribute weather[] = {
    {"outlook", "sunny overcast rain"}, {"temperature"}, {"humidity"}, {"windy", "no yes"}};
static const float days[] = {0, 85, 85, 0, 0, 80, 90, 1, 1, 83, 78, 0, 2, 70, 96, 0, 2, 68, 80, 0,
                             2, 65, 70, 1, 1, 64, 65, 1, 0, 72, 95, 0, 0, 69, 70, 0, 2, 75, 80, 0,
                             0, 75, 70, 1, 1, 72, 90, 1, 1, 81, 75, 0, 2, 71, 80, 1};
static const uint32_t played[] = {0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0};
static const lam_classifier_def golf = {weather, 4, "stay play", days, played, 14};

static void the_golf_days_give_the_well_known_tree(void) {
    check_tree(&golf, "outlook is sunny:\n"
                      "  humidity <= 77.5: play (2 of 2)\n"
                      "  humidity > 77.5: stay (3 of 3)\n"
                      "outlook is overcast: play (4 of 4)\n"
                      "outlook is rain:\n"
                      "  windy is no: play (3 of 3)\n"
                      "  windy is yes: stay (2 of 2)\n");
}

static void a_verdict_says_why_and_what_it_assumed(void) {
    lam_classifier *tree = learn(&golf);
    lam_writer text = {0};
    const float row[] = {0, 70, NAN, 0};
    lam_classifier_explain(tree, row, &text);
    CHECK_TEXT((const char *)text.bytes,
               "stay, because outlook is sunny and humidity > 77.5 (assumed)");
    CHECK_NEAR(lam_classifier_decide(tree, row).confidence, 0.8, 1e-6);
    CHECK_TEXT(lam_classifier_decide(tree, (float[]){0, 70, 77.5f, 0}).name, "play");
    lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH];
    CHECK_INT(lam_classifier_path(tree, (float[]){-7.5f, 0, 0, 0}, steps), 2);
    CHECK(steps[0].assumed && !steps[1].assumed && steps[1].attribute == 2);
    lam_writer_release(&text);
    lam_classifier_destroy(tree);
}

/* Three pure leaves of 6, 9 and 1 expect 3.27 errors, and one leaf 2.55. With 6, 9 and 2 it is 3.52
 * against 3.69. */
static void pruning_follows_the_pessimistic_estimate(void) {
    const float votes[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2};
    const uint32_t parties[17] = {[15] = 1, [16] = 1};
    lam_classifier_def def = {
        &(lam_classifier_attribute){"vote", "n y u"}, 1, "d r", votes, parties, 16};
    check_tree(&def, "d (15 of 16)\n");
    def.unpruned = true;
    check_tree(&def, "vote is n: d (6 of 6)\nvote is y: d (9 of 9)\nvote is u: r (1 of 1)\n");
    def.unpruned = false;
    def.example_count = 17;
    check_tree(&def, "vote is n: d (6 of 6)\nvote is y: d (9 of 9)\nvote is u: r (2 of 2)\n");
    def.certainty = 0.1f;
    check_tree(&def, "d (15 of 17)\n");
}

/* ---- Random examples ---- */

enum {
    COLUMNS = 4,
    MOST = 2000,
};

/* The names are those that YAML, constants, expressions or tasks might take for something else. */
static const lam_classifier_attribute senses[COLUMNS] = {
    {"x"}, {"y"}, {"kind", "no 007 it's $a \"q\" b\\#: ~ é"}, {"side", "null 1e3"}};
static const char *const kinds[] = {"no", "007", "it's", "$a", "\"q\"", "b\\#:", "~", "é"};
static const char *const sides[] = {"null", "1e3"};

typedef struct lessons {
    float rows[MOST][COLUMNS];
    uint32_t labels[MOST];
} lessons;

static lessons taught;

static uint32_t truth_of(const float *row) {
    if (row[0] < -0.3f) {
        return row[2] < 4 ? 0 : 1;
    }
    return row[1] > 4000 ? 2 : 0;
}

static uint32_t make_row(float *row, float gaps, float noise, lam_random *dice) {
    row[0] = lam_random_range(dice, -1, 1);
    row[1] = 1000 * (float)lam_random_below(dice, 10);
    row[2] = (float)lam_random_below(dice, 8);
    row[3] = (float)lam_random_below(dice, 2);
    const uint32_t label =
        lam_random_chance(dice, noise) ? lam_random_below(dice, 3) : truth_of(row);
    for (int i = 0; i < COLUMNS; i++) {
        row[i] = lam_random_chance(dice, gaps) ? NAN : row[i];
    }
    return label;
}

static lam_classifier_def make(uint32_t count, float gaps, float noise, lam_random *dice) {
    for (uint32_t i = 0; i < count; i++) {
        taught.labels[i] = make_row(taught.rows[i], gaps, noise, dice);
    }
    return (lam_classifier_def){senses,        COLUMNS, "wait off $5", (float *)taught.rows,
                                taught.labels, count};
}

static double entropy(const double *counts, int size) {
    double total = 0;
    double sum = 0;
    for (int i = 0; i < size; i++) {
        total += counts[i];
    }
    for (int i = 0; i < size; i++) {
        sum -= counts[i] > 0 ? counts[i] / total * log2(counts[i] / total) : 0;
    }
    return sum;
}

typedef struct merit {
    double gain, split;
} merit;

/* In bits for each example, as the textbooks have it. No split, if it is not allowed. */
static merit merit_of(uint32_t count, int column, float cut) {
    double tallies[8][3] = {{0}};
    double sizes[9] = {0};
    double known[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float value = taught.rows[i][column];
        const int answer = isnan(value) ? 8 : (column < 2 ? value > cut : (int)value);
        sizes[answer]++;
        if (answer < 8) {
            tallies[answer][taught.labels[i]]++;
            known[taught.labels[i]]++;
        }
    }
    double gain = entropy(known, 3) * (count - sizes[8]) / count;
    int large = 0;
    for (int answer = 0; answer < 8; answer++) {
        gain -= entropy(tallies[answer], 3) * sizes[answer] / count;
        large += sizes[answer] >= 2;
    }
    return large >= 2 ? (merit){gain, entropy(sizes, 9)} : (merit){0};
}

static merit best_cut(uint32_t count, int column) {
    merit best = {0};
    float lowest = INFINITY;
    int cuts = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float cut = taught.rows[i][column];
        bool is_new = !isnan(cut);
        for (uint32_t j = 0; j < i; j++) {
            is_new = is_new && taught.rows[j][column] != cut;
        }
        const merit one = is_new ? merit_of(count, column, cut) : (merit){0};
        cuts += one.split > 0;
        if (one.gain > best.gain + 1e-9 || (one.gain > best.gain - 1e-9 && cut < lowest)) {
            best = one;
            lowest = cut;
        }
    }
    best.gain -= cuts > 0 ? log2(cuts) / count : 0;
    return best;
}

static void the_first_question_is_the_one_that_brute_force_finds(void) {
    uint32_t chosen[COLUMNS + 1] = {0};
    for (uint32_t seed = 0; seed < 120; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_classifier_def def = make(8 + seed % 40, seed % 2 ? 0.2f : 0, 0.4f, &dice);
        def.unpruned = true;
        def.depth = 1;
        merit merits[COLUMNS];
        double sum = 0;
        int telling = 0;
        for (int i = 0; i < COLUMNS; i++) {
            merits[i] = i < 2 ? best_cut(def.example_count, i) : merit_of(def.example_count, i, 0);
            sum += merits[i].gain > 1e-9 ? merits[i].gain : 0;
            telling += merits[i].gain > 1e-9;
        }
        uint32_t expected = COLUMNS;
        double best = 0;
        for (uint32_t i = 0; telling > 0 && i < COLUMNS; i++) {
            if (merits[i].gain > sum / telling - 1e-9 &&
                merits[i].gain / merits[i].split > best + 1e-9) {
                best = merits[i].gain / merits[i].split;
                expected = i;
            }
        }
        lam_classifier *tree = learn(&def);
        lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH] = {{COLUMNS}};
        lam_classifier_path(tree, taught.rows[0], steps);
        CHECK_INT(steps[0].attribute, expected);
        chosen[expected]++;
        lam_classifier_destroy(tree);
    }
    CHECK(chosen[0] > 0 && chosen[1] > 0 && chosen[2] > 0 && chosen[3] > 0);
}

static double accuracy(const lam_classifier *tree) {
    lam_random dice = lam_random_make(99, 0);
    double right = 0;
    for (int i = 0; i < MOST; i++) {
        float row[COLUMNS];
        const uint32_t label = make_row(row, 0, 0, &dice);
        right += lam_classifier_decide(tree, row).label == label;
    }
    return right / MOST;
}

static void pruning_finds_the_rule_behind_noise_and_gaps(void) {
    lam_random dice = lam_random_make(1, 0);
    lam_classifier_def def = make(MOST, 0.03f, 0.2f, &dice);
    lam_classifier *pruned = learn(&def);
    def.unpruned = true;
    lam_classifier *whole = learn(&def);
    printf("# pruned: %u leaves, %.3f right; whole: %u, %.3f\n",
           lam_classifier_measure(pruned).leaves, accuracy(pruned),
           lam_classifier_measure(whole).leaves, accuracy(whole));
    CHECK(accuracy(pruned) > 0.98 && accuracy(pruned) > accuracy(whole));
    CHECK(lam_classifier_measure(pruned).leaves * 3 < lam_classifier_measure(whole).leaves);
    lam_classifier_destroy(pruned);
    lam_classifier_destroy(whole);
}

static void the_limits_hold_and_the_order_of_examples_does_not_matter(void) {
    for (uint32_t seed = 0; seed < 20; seed++) {
        lam_random dice = lam_random_make(seed, 1);
        lam_classifier_def def = make(200, 0.1f, 0.4f, &dice);
        def.depth = 1 + seed % 5;
        def.leaves = 1 + seed * 2;
        def.unpruned = seed % 3 > 0;
        lam_classifier *first = learn(&def);
        uint32_t wrong = 0;
        double owned = 0; /* each example has an equal part in the errors of its leaf */
        for (uint32_t i = 0; i < def.example_count; i++) {
            const lam_classifier_verdict verdict = lam_classifier_decide(first, taught.rows[i]);
            wrong += verdict.label != taught.labels[i];
            owned += (double)verdict.errors / verdict.examples;
        }
        CHECK_NEAR(owned, wrong, 1e-6);
        for (uint32_t i = 1; i < def.example_count; i++) {
            const uint32_t other = lam_random_below(&dice, i);
            const uint32_t label = taught.labels[i];
            float row[COLUMNS];
            memcpy(row, taught.rows[i], sizeof row);
            memcpy(taught.rows[i], taught.rows[other], sizeof row);
            memcpy(taught.rows[other], row, sizeof row);
            taught.labels[i] = taught.labels[other];
            taught.labels[other] = label;
        }
        lam_classifier *second = learn(&def);
        CHECK(lam_classifier_hash(first) == lam_classifier_hash(second));
        CHECK(lam_classifier_measure(first).depth <= def.depth);
        CHECK(lam_classifier_measure(first).leaves <= def.leaves);
        lam_classifier_destroy(first);
        lam_classifier_destroy(second);
    }
}

static void neighbouring_and_huge_numbers_are_told_apart(void) {
    const float pairs[][2] = {{0x1.000002p0f, 0x1.000004p0f}, {3e38f, FLT_MAX}, {-0.0f, 1e-45f}};
    for (size_t i = 0; i < LAM_COUNT(pairs); i++) {
        lam_classifier *tree = learn(&(lam_classifier_def){
            senses, 1, "a b", pairs[i], (const uint32_t[]){0, 1}, 2, .least = 1, .unpruned = true});
        CHECK_INT(lam_classifier_decide(tree, &pairs[i][0]).label, 0);
        CHECK_INT(lam_classifier_decide(tree, &pairs[i][1]).label, 1);
        lam_classifier_destroy(tree);
    }
}

/* ---- As YAML ---- */

static void check_export(const lam_classifier *tree, lam_random *dice) {
    typedef struct facts {
        float x, y;
        lam_name kind, side, verdict;
    } facts;
    static const lam_field fields[] = {
        LAM_FIELD(facts, x, LAM_FLOAT), LAM_FIELD(facts, y, LAM_FLOAT),
        LAM_FIELD(facts, kind, LAM_NAME), LAM_FIELD(facts, side, LAM_NAME),
        LAM_FIELD(facts, verdict, LAM_NAME)};
    static const lam_table table = LAM_TABLE(facts, fields);
    static const lam_setting settings[] = {{LAM_SETTING_TASK("task", lam_decider_def, task)}};
    static const lam_form form = {LAM_FORM("mind", lam_decider_def, settings)};

    lam_writer text = {0};
    lam_error error = {0};
    lam_write_text(&text, "document: mind\ntask:\n");
    lam_classifier_export(tree, &(lam_classifier_export_def){"verdict", .indent = 2}, &text,
                          &error);
    lam_data *data = lam_data_create(
        &(lam_data_def){.kinds = &(lam_document_kind){"mind", &form}, .kind_count = 1}, &error);
    lam_data_hold(data, &(lam_file){"mind.yaml", (const char *)text.bytes, text.size}, &error);
    lam_data_add_document(data, "mind", "mind.yaml", &error);
    const lam_decider_def *read = lam_data_document(data, "mind");
    lam_decider *decider =
        read ? lam_decider_create(&(lam_decider_def){read->task, &table}, &error) : NULL;
    CHECK_TEXT(error.message, "");
    REQUIRE(decider);

    void *state = calloc(1, lam_decider_state(decider)->size);
    uint32_t differences = 0;
    for (uint32_t tick = 1; tick <= 300; tick++) {
        float row[COLUMNS];
        lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH];
        make_row(row, 0.15f, 0, dice);
        const uint32_t count = lam_classifier_path(tree, row, steps);
        if (count > 0 && !steps[count - 1].category && tick % 3 > 0) {
            const float edge = steps[count - 1].threshold;
            row[steps[count - 1].attribute] = tick % 3 == 1 ? edge : nextafterf(edge, INFINITY);
        }
        facts known = {row[0], row[1], lam_name_of(isnan(row[2]) ? "" : kinds[(int)row[2]]),
                       lam_name_of(isnan(row[3]) ? "other" : sides[(int)row[3]])};
        lam_decider_update(decider, &(lam_turn){&known, state, tick});
        differences +=
            !lam_name_equal(known.verdict, lam_name_of(lam_classifier_decide(tree, row).name));
    }
    CHECK_INT(differences, 0);
    free(state);
    lam_decider_destroy(decider);
    lam_data_destroy(data);
    lam_writer_release(&text);
}

static void its_yaml_gives_the_same_verdicts_whatever_the_names(void) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        lam_random dice = lam_random_make(seed, 2);
        lam_classifier_def def = make(1 + seed * 50, 0.1f, 0.3f, &dice);
        def.unpruned = seed % 2;
        def.least = 1;
        lam_classifier *tree = learn(&def);
        check_export(tree, &dice);
        lam_classifier_destroy(tree);
    }
}

/* Labels that alternate along a number make a tree as deep as it may be. */
static void the_deepest_tree_can_be_exported(void) {
    lam_random dice = lam_random_make(1, 3);
    lam_classifier_def def = make(MOST, 0, 0, &dice);
    for (uint32_t i = 0; i < MOST; i++) {
        const uint32_t group = i / 40;
        taught.rows[i][0] = (float)group / 25 - 1;
        taught.labels[i] = group % 2;
    }
    def.depth = LAM_MAX_CLASSIFIER_DEPTH;
    def.unpruned = true;
    lam_classifier *tree = learn(&def);
    CHECK_INT(lam_classifier_measure(tree).depth, LAM_MAX_CLASSIFIER_DEPTH);
    check_export(tree, &dice);
    lam_classifier_destroy(tree);
}

static void a_name_that_no_expression_can_hold_is_not_exported(void) {
    const lam_classifier_attribute unfit[] = {{"hit points"}, {"x", "a'\" b"}};
    for (size_t i = 0; i < LAM_COUNT(unfit); i++) {
        lam_classifier *tree = learn(&(lam_classifier_def){
            &unfit[i], 1, "a b", (const float[]){0, 0, 1, 1}, (const uint32_t[]){0, 0, 1, 1}, 4});
        lam_writer text = {0};
        CHECK_INT(lam_classifier_export(tree, &(lam_classifier_export_def){"v"}, &text, NULL),
                  LAM_INVALID);
        CHECK_INT(text.size, 0);
        lam_classifier_destroy(tree);
    }
}

/* ---- Saves, memory and faults ---- */

static void a_save_loads_alike_and_a_damaged_one_is_refused_or_safe(void) {
    lam_classifier *tree = learn(&golf);
    lam_writer save = {0};
    lam_writer text = {0};
    REQUIRE(lam_classifier_save(tree, &save, NULL) == LAM_OK);
    lam_classifier *loaded = lam_classifier_load(save.bytes, save.size, NULL, NULL);
    REQUIRE(loaded);
    CHECK(lam_classifier_hash(loaded) == lam_classifier_hash(tree));
    lam_classifier_destroy(loaded);
    lam_random dice = lam_random_make(1, 0);
    for (int i = 0; i < 1500; i++) {
        lam_writer damaged = damaged_copy(&save, &dice);
        lam_error error = {0};
        loaded = lam_classifier_load(damaged.bytes, damaged.size, NULL, &error);
        CHECK((loaded != NULL) == (error.status == LAM_OK));
        if (loaded) {
            static const float row[LAM_MAX_CLASSIFIER_ATTRIBUTES] = {2, 70, NAN, 1};
            text.size = 0;
            lam_classifier_describe(loaded, &text);
            lam_classifier_explain(loaded, row, &text);
        }
        lam_classifier_destroy(loaded);
        lam_writer_release(&damaged);
    }
    for (int loads = 0; loads < 2; loads++) {
        loaded = NULL;
        for (uint64_t request = 1; !loaded; request++) {
            test_heap heap = {.fail_at = request};
            lam_error error = {0};
            lam_classifier_def def = golf;
            def.allocator = test_heap_allocator(&heap);
            loaded = loads ? lam_classifier_load(save.bytes, save.size, &def.allocator, &error)
                           : lam_classifier_learn(&def, &error);
            REQUIRE(error.status == (heap.refused > 0 ? LAM_NO_MEMORY : LAM_OK));
            lam_classifier_destroy(loaded);
            CHECK_INT(heap.bytes, 0);
        }
    }
    lam_writer_release(&save);
    lam_writer_release(&text);
    lam_classifier_destroy(tree);
}

static void check_fault(lam_classifier_attribute attribute, const char *names, float value,
                        const char *words) {
    lam_error error = {0};
    const uint32_t label = 1;
    CHECK(!lam_classifier_learn(&(lam_classifier_def){&attribute, 1, names, &value, &label, 1},
                                &error));
    CHECK_CONTAINS(error.message, words);
}

static void faults_are_named(void) {
    check_fault((lam_classifier_attribute){"x"}, "a", 0, "example 0 has label 1");
    check_fault((lam_classifier_attribute){"x"}, "a a", 0, "'label_names' lists 'a' twice");
    check_fault((lam_classifier_attribute){"x"}, "a b", INFINITY, "example 0: 'x' is infinite");
    check_fault((lam_classifier_attribute){"x", "p q"}, "a b", 2,
                "'x' is 2, but its categories count from 0");
    check_fault((lam_classifier_attribute){"x", "p q"}, "a b", 0.5f, "'x' is 0.5");
    check_fault((lam_classifier_attribute){0}, "a b", 0, "each attribute needs a name");
    CHECK(!lam_classifier_learn(NULL, NULL));
}

int main(void) {
    const test_case cases[] = {
        TEST(the_golf_days_give_the_well_known_tree),
        TEST(a_verdict_says_why_and_what_it_assumed),
        TEST(pruning_follows_the_pessimistic_estimate),
        TEST(the_first_question_is_the_one_that_brute_force_finds),
        TEST(pruning_finds_the_rule_behind_noise_and_gaps),
        TEST(the_limits_hold_and_the_order_of_examples_does_not_matter),
        TEST(neighbouring_and_huge_numbers_are_told_apart),
        TEST(its_yaml_gives_the_same_verdicts_whatever_the_names),
        TEST(the_deepest_tree_can_be_exported),
        TEST(a_name_that_no_expression_can_hold_is_not_exported),
        TEST(a_save_loads_alike_and_a_damaged_one_is_refused_or_safe),
        TEST(faults_are_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
