/* The small tasks that every technique's definitions need.
 *
 *     in a file                       succeeds
 *     check: health < 0.5             if the expression holds, and otherwise fails, at once
 *     set: {alert: 1, shots: 0}       at once, having set each variable in turn
 *     wait: 2                         after so many seconds
 *     steps: [a, b]   or   [a, b]     when each has in turn; it fails when one does
 *     together: [a, b]                when all have, side by side; it fails when one does
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_LEAVES_H
#define LAMINA_TECHNIQUES_DECIDE_LEAVES_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_LISTED_TASKS = 255 /* in `steps` or `together`; and assignments in `set` */
};

typedef struct lam_check_def {
    const char *when;
} lam_check_def;

typedef struct lam_assignment {
    const char *variable;
    const char *value; /* an expression */
} lam_assignment;

typedef struct lam_set_def {
    const lam_assignment *assignments;
    uint32_t assignment_count;
} lam_set_def;

/* Both are expressions, worked out in each turn, so the wait follows the facts that they read. */
typedef struct lam_pause_def {
    const char *seconds; /* up to 1,000,000, or "forever", which is the default */
    const char *spread;  /* up to this much longer, at random */
} lam_pause_def;

typedef struct lam_task_list {
    const lam_task_def *tasks;
    uint32_t task_count;
} lam_task_list;

LAM_API lam_task_def lam_check_use(const lam_check_def *def);
LAM_API lam_task_def lam_set_use(const lam_set_def *def);
LAM_API lam_task_def lam_pause_use(const lam_pause_def *def);
LAM_API lam_task_def lam_steps_use(const lam_task_list *def);
LAM_API lam_task_def lam_together_use(const lam_task_list *def);

/* For other forms: `{variable: expression}` pairs, as a LAM_HELD_AS_LIST of lam_assignment. */
LAM_API const lam_form *lam_assignment_form(void);

#endif
