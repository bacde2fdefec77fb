/* --log, --profile, --break and --warnings. In a build without the inspector add-on they are
 * refused, and the rest of these do nothing. Each leaves its failure in the run's error.
 */
#ifndef DEMOS_SHELL_LOG_H
#define DEMOS_SHELL_LOG_H

#include "run.h"

/* After shell_inspect_begin(). Checks the options against the match, and opens the files. */
lam_status shell_log_begin(shell_run *run);

/* Completes the files, also of a run that failed. */
lam_status shell_log_finish(shell_run *run);
void shell_log_release(shell_run *run);

/* Before a match is destroyed. */
void shell_log_detach(shell_run *run);

/* As a match begins: what was kept of the last is forgotten. */
void shell_log_set_out(shell_run *run);

/* Before a seek: nothing is logged, and no breakpoint fires, until the next tick that is played. */
void shell_log_seek(shell_run *run);

lam_status shell_log_before_tick(shell_run *run);

/* After the inspector's own. A breakpoint ends a headless run. */
lam_status shell_log_after_tick(shell_run *run);

#endif
