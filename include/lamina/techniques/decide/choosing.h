/* What is common to the techniques that run one of several tasks: utility scoring, personality
 * tables and decision trees.
 *
 * Each halts the task that it leaves before it starts the next. Unless it is `once`, it never ends.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_CHOOSING_H
#define LAMINA_TECHNIQUES_DECIDE_CHOOSING_H

#include <lamina/techniques/decide/task.h>

/* In a file, these stand among the technique's own keys. */
typedef struct lam_choosing {
    float dwell;         /* seconds for which a choice stands while its task runs; none */
    const char *publish; /* a LAM_NAME fact that gets the choice, or no name for none */
    /* Ends as the chosen task does, at once if the choice has none, and fails if there is nothing
     * to choose. What it published then stays. */
    bool once;
} lam_choosing;

/* In a file, any task, with or without a `name` beside it. A lone word is both. */
typedef struct lam_named_task {
    const char *name;
    lam_task_def task; /* none */
} lam_named_task;

#endif
