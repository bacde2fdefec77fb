/* Pattern scripts: timed moves, waits, loops and random branches, as for a boss or a wave.
 *
 *     static const lam_script_def sweep[] = {
 *         {.task = {.call = go_left}, .seconds = "0.5"},
 *         {.task = {.call = go_right}, .seconds = "0.5"},
 *         {.task = {.call = fire}, .condition = "ammo > 0"},
 *     };
 *     static const lam_script_def boss = {sweep, 3, .repeat = "forever"};
 *     lam_decider_create(&(lam_decider_def){lam_script_use(&boss), &boss_table}, &error);
 *
 * A script keeps its own clock. Each timed step begins when the one before it was due to end, not
 * when a turn noticed, so the beat does not drift however seldom the script is updated.
 * docs/scripts.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_SCRIPT_H
#define LAMINA_TECHNIQUES_DECIDE_SCRIPT_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_SCRIPT_STEPS = 1024, /* in a script, and begun in one turn */
};

/* A step is a list of `steps`, or else a move: a task, a wait, or a task with a time. All texts but
 * the name are expressions. */
typedef struct lam_script_def {
    const struct lam_script_def *steps;
    uint32_t step_count;
    bool random; /* runs one of `steps`, drawn by weight, rather than each in turn */

    /* Alone, a task runs to its end, and the script fails if it does. With `seconds` or `until`,
     * the move lasts just that long, however and whenever its task ends. */
    lam_task_def task;
    const char *seconds;
    const char *spread; /* up to this much longer, at random */
    const char *until;

    const char *name;      /* for charts and causes, and to know the step again after an edit */
    const char *condition; /* the step is skipped unless this holds when it is reached */
    const struct lam_script_def *otherwise; /* and this one runs in its place */
    const char *repeat;                     /* so many rounds, or "forever" */
    const char *as_long_as;                 /* rounds, while this holds ahead of each */
    const char *weight;                     /* among random steps; 1. At 0 or less it is left out */
} lam_script_def;

/* The task `script`. It succeeds when its step is done. */
LAM_API lam_task_def lam_script_use(const lam_script_def *def);

#endif
