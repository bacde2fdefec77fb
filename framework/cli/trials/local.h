/* What a worker needs of the local runner, beyond trials.h. */
#ifndef LAMINA_CLI_TRIALS_LOCAL_H
#define LAMINA_CLI_TRIALS_LOCAL_H

#include "trials.h"

/* As `submit`, with a time limit of the trial's own. */
lam_status trial_local_submit(trial_runner *runner, const trial *given, double timeout,
                              lam_error *error);

/* As `next`, but it sleeps only once, so trial_events_wake() ends it. */
trial_wait trial_local_step(trial_runner *runner, double seconds, trial_outcome *outcome,
                            lam_error *error);

/* Withdraws a trial, and kills it if it has begun. It has no outcome. */
void trial_local_cancel(trial_runner *runner, uint64_t id);

#endif
