/* A decision tree that is learned from examples, in the manner of C4.5. It needs no world, and
 * leaves nothing to chance: the same examples give the same tree, in whatever order they come.
 *
 *     const lam_classifier_attribute attributes[] = {{"health"}, {"weapon", "sword bow"}};
 *     const float rows[] = {0.9f, 0, 0.2f, 1, 0.7f, NAN, 0.1f, 0};
 *     const uint32_t labels[] = {0, 1, 0, 1};
 *     const lam_classifier_def def = {attributes, 2, "fight flee", rows, labels, 4};
 *     lam_classifier *tree = lam_classifier_learn(&def, &error);
 *     uint32_t label = lam_classifier_decide(tree, (float[]){0.3f, 1}).label;
 *
 * A row has a float for each attribute: a number, the index of a category, or NaN where it is
 * missing. A classifier never changes, so any number of threads may use it. See docs/adapting.md.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_CLASSIFIER_H
#define LAMINA_TECHNIQUES_LEARN_CLASSIFIER_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>

enum {
    LAM_MAX_CLASSIFIER_ATTRIBUTES = 256,
    LAM_MAX_CLASSIFIER_NAMES = 64, /* labels, and categories of one attribute */
    LAM_MAX_CLASSIFIER_EXAMPLES = 1 << 20,
    LAM_MAX_CLASSIFIER_DEPTH = 32, /* these two fit within decide/decision_tree.h's limits */
    LAM_MAX_CLASSIFIER_LEAVES = 1024,
};

/* Lists of names have spaces or commas between them. No name has a control character, or more than
 * LAM_NAME_LENGTH bytes. */
typedef struct lam_classifier_attribute {
    const char *name;
    const char *categories; /* a list of names; none, for a number */
} lam_classifier_attribute;

typedef struct lam_classifier_def {
    const lam_classifier_attribute *attributes;
    uint32_t attribute_count;
    const char *label_names; /* a list of the possible answers */
    const float *rows;       /* end to end */
    const uint32_t *labels;  /* the right answer to each row, as an index into `label_names` */
    uint32_t example_count;

    uint32_t depth;  /* the most questions on a path; 12 */
    uint32_t leaves; /* the most that are grown, the most telling questions first; 256 */
    uint32_t least;  /* examples that two of a question's answers must each have; 2 */
    /* C4.5's confidence factor, up to 0.5. The lower it is, the more is pruned; 0.25. */
    float certainty;
    bool unpruned;
    lam_allocator allocator;
} lam_classifier_def;

typedef struct lam_classifier lam_classifier;

/* Keeps nothing of `def`. NULL on failure. */
LAM_API lam_classifier *lam_classifier_learn(const lam_classifier_def *def, lam_error *error);
LAM_API void lam_classifier_destroy(lam_classifier *tree);

/* ---- Asking it. None of these allocates ---- */

typedef struct lam_classifier_verdict {
    uint32_t label;
    const char *name;          /* the label's. Such texts live as long as the tree */
    uint32_t examples, errors; /* that reached this leaf, and how many of those it gets wrong */
    float confidence;          /* the share that it gets right, had each label one example more */
} lam_classifier_verdict;

/* A value that is missing, or a category that no example had there, takes the branch that most
 * examples took. */
LAM_API lam_classifier_verdict lam_classifier_decide(const lam_classifier *tree, const float *row);

/* A question on the way to a verdict, and the branch that was taken. */
typedef struct lam_classifier_step {
    uint32_t attribute;
    const char *name;     /* the attribute's */
    const char *category; /* NULL for a number, which has the next two */
    float threshold;
    bool above;
    bool assumed; /* the row did not say, so this is the usual branch */
} lam_classifier_step;

/* Returns how many steps there are. */
LAM_API uint32_t lam_classifier_path(const lam_classifier *tree, const float *row,
                                     lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH]);

typedef struct lam_classifier_size {
    uint32_t attributes, labels, leaves, depth;
} lam_classifier_size;

LAM_API lam_classifier_size lam_classifier_measure(const lam_classifier *tree);

/* The same on every platform. */
LAM_API uint64_t lam_classifier_hash(const lam_classifier *tree);

/* ---- As text, which is appended ---- */

/* The path in one line: "flee, because health <= 0.45 and weapon is bow (assumed)". */
LAM_API void lam_classifier_explain(const lam_classifier *tree, const float *row, lam_writer *text);

/* The whole tree, with a line for each branch. */
LAM_API void lam_classifier_describe(const lam_classifier *tree, lam_writer *text);

/* Give `publish`, `request` or both. */
typedef struct lam_classifier_export_def {
    const char *publish; /* a LAM_NAME fact that gets the label */
    bool request;        /* each leaf requests the behavior that its label names */
    uint32_t indent;     /* spaces before each line, up to 64 */
} lam_classifier_export_def;

/* The YAML of a `decision_tree` task that gives the same verdicts. Each attribute must be the name
 * of a fact: a number, or for categories a LAM_NAME. Every name is quoted, so `no` and `007` stay
 * text. A category with both kinds of quote in it is refused. On failure nothing is appended. */
LAM_API lam_status lam_classifier_export(const lam_classifier *tree,
                                         const lam_classifier_export_def *def, lam_writer *text,
                                         lam_error *error);

/* ---- Saving ---- */

/* Appends it, names and all, as an archive (base/archive.h) of kind LAMT. */
LAM_API lam_status lam_classifier_save(const lam_classifier *tree, lam_writer *writer,
                                       lam_error *error);

/* NULL for bytes that are damaged or newer. The allocator may be NULL. */
LAM_API lam_classifier *lam_classifier_load(const void *bytes, size_t size,
                                            const lam_allocator *allocator, lam_error *error);

#endif
