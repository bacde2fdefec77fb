/* Starts games, each in a process group of its own, and sees that none outlives the tool.
 *
 * A killed process can do nothing, so a small second one, the warden, is told of each group. When
 * its line to the tool closes, it kills those that are left.
 */
#ifndef LAMINA_CLI_TRIALS_PROCESS_H
#define LAMINA_CLI_TRIALS_PROCESS_H

#include "trials.h"

#include <sys/types.h>

typedef struct trial_warden {
    pid_t id;
    int line;
} trial_warden;

lam_status trial_warden_start(trial_warden *warden, lam_error *error);
void trial_warden_stop(trial_warden *warden);

typedef struct trial_process {
    pid_t id;
    uint32_t seat; /* under TRIAL_MOST_JOBS, and no other running process's */
    int output;
    int errors;
} trial_process;

/* LAM_LIMIT if the system is short of processes, memory or files; LAM_NOT_FOUND if the program
 * cannot be run. Reading the two streams does not block, and the caller closes them. */
lam_status trial_process_start(trial_process *process, const trial_warden *warden, uint32_t seat,
                               char *const *words, lam_error *error);

bool trial_process_has_ended(const trial_process *process);

/* Kills what is left of its group, and returns its status as from waitpid(). */
int trial_process_end(const trial_process *process, const trial_warden *warden);

#endif
