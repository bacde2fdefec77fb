/* Growing a classifier. Information is in nats, and summed over the examples. */
#include "../checks.h"
#include "classifier_parts.h"

#include <lamina/base/maths.h>
#include <lamina/base/precise.h>

#include <stdlib.h>
#include <string.h>

#define NAMES LAM_MAX_CLASSIFIER_NAMES
#define NOISE 1e-6 /* information that rounding may have made */

typedef struct question {
    uint32_t attribute;
    float threshold;
    uint32_t branch_count; /* 0 if there is nothing worth asking */
    double gain;
    double split; /* the information in the answer itself */
} question;

/* What a node has while the tree grows. */
typedef struct shoot {
    uint32_t start; /* of its examples, within `order` */
    uint32_t depth;
    question best;
} shoot;

typedef struct sample {
    float value;
    uint32_t label;
} sample;

typedef struct grower {
    lam_classifier_def def;
    lam_classifier *tree;
    node *nodes;
    shoot *shoots;
    double *expected;
    uint32_t count, leaves;
    uint32_t *order, *spare;
    sample *samples;
    double *n_log_n;
    question *questions;        /* the best about each attribute */
    uint32_t (*tallies)[NAMES]; /* of each label, for each answer */
} grower;

static float value_of(const grower *work, uint32_t example, uint32_t attribute) {
    return work->def.rows[(size_t)example * work->def.attribute_count + attribute];
}

/* ---- Choosing a question ---- */

static uint32_t total_of(const grower *work, const uint32_t *tally) {
    uint32_t total = 0;
    for (uint32_t label = 0; label < work->tree->labels.count; label++) {
        total += tally[label];
    }
    return total;
}

static double information(const grower *work, const uint32_t *tally) {
    double sum = work->n_log_n[total_of(work, tally)];
    for (uint32_t label = 0; label < work->tree->labels.count; label++) {
        sum -= work->n_log_n[tally[label]];
    }
    return sum;
}

/* In both of these, examples that lack the value add nothing to the gain, and count as one more
 * answer in the split. */
static question ask_category(grower *work, const uint32_t *examples, uint32_t count,
                             uint32_t attribute) {
    const uint32_t categories = work->tree->columns[attribute].categories.count;
    uint32_t known[NAMES] = {0};
    memset(work->tallies, 0, categories * sizeof *work->tallies);
    for (uint32_t i = 0; i < count; i++) {
        const float value = value_of(work, examples[i], attribute);
        if (!isnan(value)) {
            work->tallies[(uint32_t)value][work->def.labels[examples[i]]]++;
            known[work->def.labels[examples[i]]]++;
        }
    }
    question asked = {attribute, .gain = information(work, known),
                      .split = work->n_log_n[count] - work->n_log_n[count - total_of(work, known)]};
    uint32_t large = 0;
    for (uint32_t category = 0; category < categories; category++) {
        const uint32_t size = total_of(work, work->tallies[category]);
        asked.branch_count += size > 0;
        large += size >= work->def.least;
        asked.gain -= information(work, work->tallies[category]);
        asked.split -= work->n_log_n[size];
    }
    return large >= 2 ? asked : (question){0};
}

static int by_value(const void *first, const void *second) {
    const float one = ((const sample *)first)->value;
    const float other = ((const sample *)second)->value;
    return (one > other) - (one < other);
}

/* At least `low`, and below `high`, even if they are neighbours. It is never -0. */
static float between(float low, float high) {
    const float middle = (float)(((double)low + (double)high) / 2);
    return (middle < high ? middle : low) + 0.0f;
}

static question ask_number(grower *work, const uint32_t *examples, uint32_t count,
                           uint32_t attribute) {
    uint32_t below[NAMES] = {0};
    uint32_t above[NAMES] = {0};
    uint32_t known = 0;
    sample *samples = work->samples;
    for (uint32_t i = 0; i < count; i++) {
        const sample one = {value_of(work, examples[i], attribute), work->def.labels[examples[i]]};
        if (!isnan(one.value)) {
            samples[known++] = one;
            above[one.label]++;
        }
    }
    qsort(samples, known, sizeof *samples, by_value);
    const double before = information(work, above);
    question best = {0};
    uint32_t cuts = 0;
    for (uint32_t size = 1; size < known; size++) {
        const sample last = samples[size - 1];
        below[last.label]++;
        above[last.label]--;
        if (last.value == samples[size].value || size < work->def.least ||
            known - size < work->def.least) {
            continue;
        }
        cuts++;
        const double gain = before - information(work, below) - information(work, above);
        if (gain > best.gain + NOISE) {
            best = (question){attribute, between(last.value, samples[size].value), 2, gain,
                              work->n_log_n[count] - work->n_log_n[size] -
                                  work->n_log_n[known - size] - work->n_log_n[count - known]};
        }
    }
    /* The best of many cuts gains something by luck alone, so it pays for saying which it is. */
    best.gain -= cuts > 0 ? lam_precise_log(cuts) : 0;
    return best;
}

static bool is_telling(const question *asked) {
    return asked->branch_count > 0 && asked->gain > NOISE;
}

/* The best gain ratio. A lopsided split has a good ratio for little gain, so the gain must also be
 * no less than the average. */
static question choose(grower *work, const uint32_t *examples, uint32_t count) {
    double sum = 0;
    uint32_t telling = 0;
    for (uint32_t i = 0; i < work->tree->column_count; i++) {
        work->questions[i] = work->tree->columns[i].categories.count > 0
                                 ? ask_category(work, examples, count, i)
                                 : ask_number(work, examples, count, i);
        if (is_telling(&work->questions[i])) {
            sum += work->questions[i].gain;
            telling++;
        }
    }
    question best = {.split = 1};
    for (uint32_t i = 0; telling > 0 && i < work->tree->column_count; i++) {
        const question *asked = &work->questions[i];
        if (is_telling(asked) && asked->gain >= sum / telling - NOISE &&
            asked->gain / asked->split > best.gain / best.split * (1 + NOISE)) {
            best = *asked;
        }
    }
    return best;
}

/* ---- Growing ---- */

/* Completes a node that has its number of examples. */
static void sprout(grower *work, uint32_t index, uint32_t start, uint32_t depth) {
    node *leaf = &work->nodes[index];
    uint32_t tally[NAMES] = {0};
    for (uint32_t i = 0; i < leaf->examples; i++) {
        tally[work->def.labels[work->order[start + i]]]++;
    }
    for (uint32_t label = 0; label < work->tree->labels.count; label++) {
        leaf->label = tally[label] > tally[leaf->label] ? label : leaf->label;
    }
    leaf->errors = leaf->examples - tally[leaf->label];
    work->shoots[index] = (shoot){start, depth};
    if (leaf->errors > 0 && depth < work->def.depth) {
        work->shoots[index].best = choose(work, work->order + start, leaf->examples);
    }
}

/* NAMES if the example lacks the value. */
static uint32_t answer_of(const grower *work, const question *asked, uint32_t example) {
    const float value = value_of(work, example, asked->attribute);
    if (isnan(value)) {
        return NAMES;
    }
    return work->tree->columns[asked->attribute].categories.count > 0 ? (uint32_t)value
                                                                      : value > asked->threshold;
}

static void split(grower *work, uint32_t index) {
    node *fork = &work->nodes[index];
    const shoot from = work->shoots[index];
    uint32_t *examples = work->order + from.start;
    uint32_t sizes[NAMES + 1] = {0};
    for (uint32_t i = 0; i < fork->examples; i++) {
        sizes[answer_of(work, &from.best, examples[i])]++;
    }
    uint32_t usual = 0;
    for (uint32_t answer = 1; answer < NAMES; answer++) {
        usual = sizes[answer] > sizes[usual] ? answer : usual;
    }
    sizes[usual] += sizes[NAMES];

    fork->first = work->count;
    fork->attribute = from.best.attribute;
    fork->threshold = from.best.threshold;
    uint32_t places[NAMES];
    for (uint32_t answer = 0, place = 0; answer < NAMES; place += sizes[answer++]) {
        places[answer] = place;
        if (sizes[answer] > 0) {
            fork->usual = answer == usual ? fork->branch_count : fork->usual;
            fork->branch_count++;
            work->nodes[work->count++] = (node){answer, .examples = sizes[answer]};
        }
    }
    for (uint32_t i = 0; i < fork->examples; i++) {
        const uint32_t answer = answer_of(work, &from.best, examples[i]);
        work->spare[places[answer < NAMES ? answer : usual]++] = examples[i];
    }
    memcpy(examples, work->spare, fork->examples * sizeof *examples);
    work->leaves += fork->branch_count - 1;
    for (uint32_t i = fork->first, start = from.start; i < work->count; i++) {
        sprout(work, i, start, from.depth + 1);
        start += work->nodes[i].examples;
    }
}

/* The leaf with the most to gain whose question there is room for, or `count`. */
static uint32_t most_promising(const grower *work) {
    uint32_t best = work->count;
    double most = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        const question *asked = &work->shoots[i].best;
        if (work->nodes[i].branch_count == 0 && asked->gain > most &&
            work->leaves + asked->branch_count - 1 <= work->def.leaves) {
            best = i;
            most = asked->gain;
        }
    }
    return best;
}

static void grow(grower *work) {
    for (uint32_t i = 0; i < work->def.example_count; i++) {
        work->order[i] = i;
        work->n_log_n[i + 1] = (i + 1) * lam_precise_log(i + 1);
    }
    work->count = work->leaves = 1;
    work->nodes[0].examples = work->def.example_count;
    sprout(work, 0, 0, 0);
    for (uint32_t next = most_promising(work); next < work->count; next = most_promising(work)) {
        split(work, next);
    }
}

/* Copies what pruning has left into the tree, breadth first. */
static bool harvest(const grower *work, lam_error *error) {
    lam_classifier *tree = work->tree;
    tree->nodes = lami_classifier_allocate(tree, work->count, sizeof(node), error);
    if (!tree->nodes) {
        return false;
    }
    tree->nodes[tree->node_count++] = work->nodes[0];
    for (uint32_t i = 0; i < tree->node_count; i++) {
        node *one = &tree->nodes[i];
        if (one->branch_count == 0) {
            *one = (node){one->answer, one->label, one->examples, one->errors};
            continue;
        }
        memcpy(tree->nodes + tree->node_count, work->nodes + one->first,
               one->branch_count * sizeof(node));
        one->first = tree->node_count;
        tree->node_count += one->branch_count;
    }
    return lami_classifier_survey(tree);
}

static bool learn(lam_classifier *tree, const lam_classifier_def *def, lam_error *error) {
    lam_arena scratch = {def->allocator};
    const size_t nodes = 2 * (size_t)def->leaves;
    grower work = {*def, tree};
    work.nodes = lam_arena_allocate(&scratch, nodes, sizeof *work.nodes);
    work.shoots = lam_arena_allocate(&scratch, nodes, sizeof *work.shoots);
    work.expected = lam_arena_allocate(&scratch, nodes, sizeof *work.expected);
    work.order = lam_arena_allocate(&scratch, def->example_count, sizeof *work.order);
    work.spare = lam_arena_allocate(&scratch, def->example_count, sizeof *work.spare);
    work.samples = lam_arena_allocate(&scratch, def->example_count, sizeof *work.samples);
    work.n_log_n = lam_arena_allocate(&scratch, def->example_count + 1, sizeof *work.n_log_n);
    work.questions = lam_arena_allocate(&scratch, def->attribute_count, sizeof *work.questions);
    work.tallies = lam_arena_allocate(&scratch, NAMES, sizeof *work.tallies);
    bool learned = false;
    if (work.nodes && work.shoots && work.expected && work.order && work.spare && work.samples &&
        work.n_log_n && work.questions && work.tallies) {
        grow(&work);
        if (!def->unpruned) {
            lami_classifier_prune(work.nodes, work.count, (double)def->certainty, work.expected);
        }
        learned = harvest(&work, error);
    } else {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for learning from %u examples",
                      def->example_count);
    }
    lam_arena_release(&scratch);
    return learned;
}

/* ---- The definition ---- */

static bool check_settings(const lam_classifier_def *def, lam_error *error) {
    if (!def->attributes || !def->rows || !def->labels) {
        lam_error_set(error, LAM_INVALID, "a classifier needs 'attributes', 'rows' and 'labels'");
        return false;
    }
    return lami_check_range("attribute_count", def->attribute_count, 1,
                            LAM_MAX_CLASSIFIER_ATTRIBUTES, error) &&
           lami_check_range("example_count", def->example_count, 1, LAM_MAX_CLASSIFIER_EXAMPLES,
                            error) &&
           lami_check_range("depth", def->depth, 1, LAM_MAX_CLASSIFIER_DEPTH, error) &&
           lami_check_range("leaves", def->leaves, 1, LAM_MAX_CLASSIFIER_LEAVES, error) &&
           lami_check_range("certainty", (double)def->certainty, 0, 0.5, error);
}

static bool add_names(lam_classifier *tree, column *attribute, const char *list, lam_error *error) {
    for (lam_word word; lam_word_next(&list, &word);) {
        if (!lami_classifier_add_name(tree, attribute, word.text, error)) {
            return false;
        }
    }
    return true;
}

static bool name_all(lam_classifier *tree, const lam_classifier_def *def, lam_error *error) {
    tree->columns = lami_classifier_allocate(tree, def->attribute_count, sizeof(column), error);
    if (!tree->columns) {
        return false;
    }
    for (uint32_t i = 0; i < def->attribute_count; i++) {
        if (!lami_classifier_add_column(tree, def->attributes[i].name, error) ||
            !add_names(tree, &tree->columns[i], def->attributes[i].categories, error)) {
            return false;
        }
    }
    return add_names(tree, NULL, def->label_names, error);
}

static lam_status check_example(const lam_classifier *tree, const lam_classifier_def *def,
                                uint32_t example, lam_error *error) {
    if (def->labels[example] >= tree->labels.count) {
        return lam_error_set(error, LAM_INVALID,
                             "example %u has label %u, but 'label_names' lists only %u", example,
                             def->labels[example], tree->labels.count);
    }
    for (uint32_t i = 0; i < tree->column_count; i++) {
        const float value = def->rows[(size_t)example * tree->column_count + i];
        const uint32_t categories = tree->columns[i].categories.count;
        if (isinf(value)) {
            return lam_error_set(error, LAM_INVALID,
                                 "example %u: '%s' is infinite; give NaN for a missing value",
                                 example, tree->columns[i].name);
        }
        if (categories > 0 && !isnan(value) &&
            (value < 0 || value >= (float)categories || value != floorf(value))) {
            return lam_error_set(error, LAM_INVALID,
                                 "example %u: '%s' is %g, but its categories count from 0 to %u",
                                 example, tree->columns[i].name, (double)value, categories - 1);
        }
    }
    return LAM_OK;
}

lam_classifier *lam_classifier_learn(const lam_classifier_def *def, lam_error *error) {
    lam_classifier_def full = def ? *def : (lam_classifier_def){0};
    full.depth = full.depth ? full.depth : 12;
    full.leaves = full.leaves ? full.leaves : 256;
    full.least = full.least ? full.least : 2;
    full.certainty = lam_or_default(full.certainty, 0.25f);
    lam_classifier *tree =
        check_settings(&full, error) ? lami_classifier_create(&full.allocator, error) : NULL;
    bool is_ok = tree && name_all(tree, &full, error);
    for (uint32_t i = 0; is_ok && i < full.example_count; i++) {
        is_ok = check_example(tree, &full, i, error) == LAM_OK;
    }
    if (is_ok && learn(tree, &full, error)) {
        return tree;
    }
    lam_classifier_destroy(tree);
    return NULL;
}
