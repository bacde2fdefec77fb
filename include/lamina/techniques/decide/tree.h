/* Behavior trees. A node is a list of other nodes, a subtree or any task, and may carry a guard and
 * decorators.
 *
 *     static const lam_node_def branches[] = {
 *         {.when = "health < 0.25", .task = {.call = flee}},
 *         {.when = "enemy_seen", .task = {.call = attack}, .timeout = "5", .cooldown = "2"},
 *         {.task = {.call = patrol}},
 *     };
 *     static const lam_tree_def soldier = {{LAM_NODE_REACTIVE_SELECTOR, branches, 3}};
 *     lam_decider_create(&(lam_decider_def){lam_tree_use(&soldier), &soldier_table}, &error);
 *
 * Guards, `check` tasks and tests are conditions: they only look, so they can be tried while
 * another branch runs. Every other task is an action, and before an action starts, the branch that
 * it displaces is halted. docs/trees.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_TREE_H
#define LAMINA_TECHNIQUES_DECIDE_TREE_H

#include <lamina/techniques/decide/leaves.h>

enum {
    LAM_MAX_NODE_CHILDREN = 255,     /* of a node */
    LAM_MAX_SUBTREES = 1024,         /* in a tree's definition */
    LAM_MAX_SUBTREE_PARAMETERS = 32, /* of a subtree */
};

/* A sequence runs its children until one fails, and a selector until one succeeds. */
typedef enum lam_node_kind {
    LAM_NODE_TASK, /* runs `task` */
    LAM_NODE_TEST, /* runs `task` as a condition, which holds if it succeeds at once */
    LAM_NODE_SEQUENCE,
    LAM_NODE_SELECTOR,
    LAM_NODE_REACTIVE_SEQUENCE, /* in each turn, the earlier conditions must still hold */
    LAM_NODE_REACTIVE_SELECTOR, /* in each turn, the earlier children are tried again */
    LAM_NODE_RANDOM_SEQUENCE,   /* draws each next child by `weight` */
    LAM_NODE_RANDOM_SELECTOR,
    LAM_NODE_SCORED_SEQUENCE, /* takes next the child with the highest `score` */
    LAM_NODE_SCORED_SELECTOR,
    LAM_NODE_PARALLEL, /* runs its children side by side, each to its end once */
    LAM_NODE_SUBTREE,  /* runs `subtree` */
} lam_node_kind;

/* What a node reports when it ends. */
typedef enum lam_node_result {
    LAM_NODE_AS_IT_IS,
    LAM_NODE_INVERT,
    LAM_NODE_SUCCEED,
    LAM_NODE_FAIL,
} lam_node_result;

/* For `successes` and `failures`. */
#define LAM_ALL_CHILDREN UINT32_MAX

/* A node runs only while it holds its token, which comes from the turn's broker. */
typedef struct lam_node_token {
    const char *name;  /* no token */
    uint32_t capacity; /* 1 */
    const char *bid;   /* an expression; 0 */
    bool queue;        /* if it is refused, wait for it rather than fail */
} lam_node_token;

/* In a subtree's definition, `value` is the default, or NULL if a value must be given. */
typedef struct lam_subtree_parameter {
    const char *name;
    const char *value; /* a name, a path or an expression */
} lam_subtree_parameter;

typedef struct lam_node_def {
    lam_node_kind kind;
    const struct lam_node_def *children;
    uint32_t child_count;
    lam_task_def task;
    const char *name; /* for charts and causes, and to know the node again after an edit */

    /* Decorators, from the outermost in. The texts are expressions. */
    lam_node_result result;
    const char *when;       /* it fails unless this holds, as it starts and in each turn after */
    const char *as_long_as; /* `while` in files: asked in place of `when` once it runs */
    const char *hold;       /* seconds for which it runs on while neither holds */
    const char *cooldown;   /* having acted and ended, it fails for so many seconds */
    lam_node_token token;
    const char *timeout; /* it is halted, and fails, after so many seconds */
    const char *repeat;  /* it must succeed so many times, or "forever"; 1 */
    const char *retry;   /* it may fail so many times in a row, or "forever"; 0 */

    const char *weight; /* under a random node; 1. At 0 or less it is left out */
    const char *score;  /* under a scored node; 0 */

    /* A parallel node ends when so many children have succeeded, or failed. It also fails once too
     * few are left to succeed. */
    uint32_t successes; /* all */
    uint32_t failures;  /* all */

    const char *subtree;
    const lam_subtree_parameter *arguments;
    uint32_t argument_count;
} lam_node_def;

typedef struct lam_subtree_def {
    const char *name;
    lam_node_def root;
    const lam_subtree_parameter *parameters;
    uint32_t parameter_count;
} lam_subtree_def;

typedef struct lam_tree_def {
    lam_node_def root;
    const lam_subtree_def *subtrees;
    uint32_t subtree_count;
} lam_tree_def;

/* The task `tree`. It ends when its root does. */
LAM_API lam_task_def lam_tree_use(const lam_tree_def *def);

#endif
