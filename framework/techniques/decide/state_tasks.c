#include "state_tasks.h"

#include <lamina/techniques/decide/parts.h>

const lam_task *lami_compile_enter(lam_compiler *compiler, const lam_task_def *def) {
    if (!lam_task_is_given(def)) {
        return NULL;
    }
    const bool fits = lam_compiler_enter(compiler, "enter", NULL, def) != 0;
    const lam_task *task = fits ? lam_compiler_task_once(compiler, def) : NULL;
    lam_compiler_leave(compiler);
    return task;
}

typedef struct exit_plan {
    const lam_task *task;
} exit_plan;

/* It runs all the while that its state does, but only to be halted. */
static void probe_exit(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)turn;
    (void)plan;
    (void)item;
    info->status = LAM_PART_PLAIN;
}

static void compile_exit(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, probe_exit, NULL);
    ((exit_plan *)plan)->task = lam_compiler_task_once(compiler, settings);
}

static lam_result await_exit(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static void run_exit(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    lam_task_run_once(((const exit_plan *)plan)->task, turn);
}

static const lam_task_kind exit_kind = {
    .name = "exit",
    .plan_size = sizeof(exit_plan),
    .compile = compile_exit,
    .update = await_exit,
    .stop = run_exit,
};

const lam_task *lami_compile_exit(lam_compiler *compiler, const lam_task_def *def) {
    const lam_task_def waiting = {&exit_kind, def};
    return lam_task_is_given(def) ? lam_compiler_task(compiler, &waiting) : NULL;
}
