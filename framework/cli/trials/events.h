/* What a runner sleeps on: a child's end, a request to stop, or a word from another thread. There
 * is one set for the process, as there is of signals. */
#ifndef LAMINA_CLI_TRIALS_EVENTS_H
#define LAMINA_CLI_TRIALS_EVENTS_H

#include <lamina/base/error.h>

#include <poll.h>

/* Catches the signals from now on. It may be called again. */
lam_status trial_events_start(lam_error *error);

/* Sleeps until an event, or one of `watched` is ready, for at most a second. It fills in
 * watched[0] itself, so `count` is at least 1. */
void trial_events_wait(struct pollfd *watched, size_t count, double seconds);

/* Ends the present or the next wait. Any thread may call it. */
void trial_events_wake(void);

/* Whether there has been a Ctrl-C, SIGTERM or SIGHUP. */
bool trial_events_stopped(void);

/* Seconds, on a clock that never goes back. */
double trial_now(void);

/* Makes a pipe that no program inherits, and whose reads do not block. */
bool trial_pipe(int ends[2]);

#endif
