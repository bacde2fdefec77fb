/* What the states of both kinds of machine, and moods, compile alike. */
#ifndef LAMINA_DECIDE_STATE_TASKS_H
#define LAMINA_DECIDE_STATE_TASKS_H

#include <lamina/techniques/decide/compiler.h>

/* A state's `enter`, in a part of its own. NULL if none is given. */
const lam_task *lami_compile_enter(lam_compiler *compiler, const lam_task_def *def);

/* A task that does nothing until it is halted, and then runs the state's `exit`. Keep it running
 * for as long as the state is entered: a state then exits even if a reload removes it. Compile it
 * ahead of what lies within the state, which a reload then halts first. NULL if none is given. */
const lam_task *lami_compile_exit(lam_compiler *compiler, const lam_task_def *def);

#endif
