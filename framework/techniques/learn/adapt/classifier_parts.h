/* What a classifier is made of. */
#ifndef LAMINA_LEARN_CLASSIFIER_PARTS_H
#define LAMINA_LEARN_CLASSIFIER_PARTS_H

#include <lamina/techniques/learn/classifier.h>

typedef struct vocabulary {
    const char *names[LAM_MAX_CLASSIFIER_NAMES];
    uint32_t count;
} vocabulary;

typedef struct column {
    const char *name;
    vocabulary categories; /* none for a number */
} column;

/* A number's question has two branches: up to the threshold, and above it. A category's has one for
 * each that an example had, in order. */
typedef struct node {
    uint32_t answer; /* to its parent's question: a category, or 1 for above */
    uint32_t label;  /* of most of its examples */
    uint32_t examples, errors;
    uint32_t first, branch_count; /* none for a leaf */
    uint32_t attribute;
    float threshold;
    uint32_t usual; /* the branch that most examples took, counting from `first` */
} node;

struct lam_classifier {
    lam_arena arena; /* holds all but this struct */
    column *columns;
    uint32_t column_count;
    vocabulary labels;
    node *nodes; /* breadth first */
    uint32_t node_count;
    uint32_t leaves, depth;
};

enum {
    MAX_NODES = 2 * LAM_MAX_CLASSIFIER_LEAVES
};

/* With no names and no nodes yet. NULL on failure. */
lam_classifier *lami_classifier_create(const lam_allocator *allocator, lam_error *error);

/* Zeroed memory that lives as long as the tree; or NULL, with an error. */
void *lami_classifier_allocate(lam_classifier *tree, size_t count, size_t size, lam_error *error);

/* Each checks a name and keeps a copy. There must be room for the column. `attribute` is that of a
 * category, or NULL for a label. */
bool lami_classifier_add_column(lam_classifier *tree, const char *name, lam_error *error);
bool lami_classifier_add_name(lam_classifier *tree, column *attribute, const char *name,
                              lam_error *error);

/* Counts the leaves and the depth. False unless the nodes make a sound tree within the limits. */
bool lami_classifier_survey(lam_classifier *tree);

/* The step from a fork into one of its branches. */
lam_classifier_step lami_classifier_step(const lam_classifier *tree, const node *fork,
                                         uint32_t branch);

/* Turns into leaves the forks that are not expected to do better than one. A fork must come before
 * its branches. `expected` is scratch, with room for each node. */
void lami_classifier_prune(node *nodes, uint32_t count, double certainty, double *expected);

#endif
