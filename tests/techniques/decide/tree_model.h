/* The rules of docs/trees.md in the plainest way: a recursive walk from the root in every turn.
 * The real tree and this one play against the same stage, which leaves a record to compare. */
#ifndef TESTS_DECIDE_TREE_MODEL_H
#define TESTS_DECIDE_TREE_MODEL_H

#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/tree.h>

enum {
    MOST_NODES = 64
};

typedef struct stage_facts {
    float x, y;
    bool flag;
} stage_facts;

typedef struct stage {
    stage_facts facts;
    uint32_t seed;
    uint32_t tick;
    lam_random random;
    uint64_t record;  /* a hash of each start, update and stop so far, in order */
    uint64_t running; /* a bit for each node whose task has started and not stopped */
    uint64_t updated; /* likewise, in this turn */
    uint64_t claims;  /* likewise, whose claim stands */
    uint32_t updates;
    uint32_t misuses; /* starts of running tasks, and updates or stops of others */
} stage;

/* What a node's task and its token's broker do. It depends only on the seed and the tick. */
void stage_start(stage *scene, uint32_t node);
lam_result stage_update(stage *scene, uint32_t node);
void stage_stop(stage *scene, uint32_t node, lam_result why);
lam_claim stage_claim(stage *scene, uint32_t node);

/* The expressions that definitions may use, besides plain numbers. */
enum {
    STAGE_CONDITIONS = 10
};
extern const char *const stage_conditions[STAGE_CONDITIONS];

typedef struct model_node {
    bool live, admitted, resting;
    bool acted, cooling, lapsed;
    uint32_t began, cooled, lapsed_at;
    uint32_t successes, failures;
    lam_result ended; /* as its parent remembers */
} model_node;

/* A node's number is its index in `nodes`, whose first is the root. A tick is a second. */
typedef struct tree_model {
    const lam_node_def *nodes;
    stage scene;
    model_node states[MOST_NODES];
    const lam_node_def *displaced;
    lam_result displaced_by;
    uint64_t asked;
} tree_model;

lam_result tree_model_update(tree_model *model);

#endif
