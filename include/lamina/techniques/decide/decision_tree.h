/* Decision trees: questions within questions, asked from the top in every turn.
 *
 *     decision_tree:
 *       default: patrol
 *       branches:
 *         - when: enemy.visible
 *           default: take_cover
 *           branches:
 *             - {when: health < 0.3, while: health < 0.5, do: flee}
 *             - {when: ammo > 0, do: shoot}
 *
 * The first branch that holds is followed, and never backed out of. Where none holds, the nearest
 * default runs; the root must have one, so there is always an answer. See docs/rules.md.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_DECISION_TREE_H
#define LAMINA_TECHNIQUES_DECIDE_DECISION_TREE_H

#include <lamina/techniques/decide/choosing.h>

enum {
    LAM_MAX_BRANCHES = 1024, /* in a whole tree */
    LAM_BRANCH_DEPTH = 32,   /* branches within each other, at most */
};

/* A leaf, which has a task or a name or both; or a fork, which has branches. */
typedef struct lam_branch_def {
    const char *when;
    lam_task_def task; /* `do` in files. If it ends, it starts again */
    const struct lam_branch_def *branches;
    uint32_t branch_count;
    lam_named_task fallback; /* of a fork; `default` in files. That of the fork around it */
    const char *as_long_as;  /* `while` in files: asked while the branch is followed; `when` */
    const char *name;        /* after its task, or its first leaf */
} lam_branch_def;

typedef struct lam_decision_tree_def {
    const lam_branch_def *branches;
    uint32_t branch_count;
    lam_named_task fallback; /* `default` in files. Required */
    lam_choosing choosing;
} lam_decision_tree_def;

LAM_API lam_task_def lam_decision_tree_use(const lam_decision_tree_def *def);

#endif
