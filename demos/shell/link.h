/* A run's connection to other processes, and what comes over it in each tick. */
#ifndef DEMOS_SHELL_LINK_H
#define DEMOS_SHELL_LINK_H

#include "run.h"

/* Each leaves its failure in the run's error, and does nothing without --nats. */

/* Ahead of a tick that is played for the first time: fills in the arrivals of the run's `next`. */
lam_status shell_link_receive(shell_run *run);

/* After that tick. It tells standard error of a change in the link's state, with or without
 * --nats. */
void shell_link_send(shell_run *run);

/* False if the match has no part in another process. */
bool shell_link_describe(const shell_run *run, shell_link_status *status);

/* Checks the options against the match, and connects. */
lam_status shell_link_open(shell_run *run);

/* Once the match is destroyed. */
void shell_link_close(shell_run *run);

#endif
