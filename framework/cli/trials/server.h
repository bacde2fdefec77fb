/* What `--nats` means to both of the commands that take it. */
#ifndef LAMINA_CLI_TRIALS_SERVER_H
#define LAMINA_CLI_TRIALS_SERVER_H

#include "trials.h"

#include <lamina/addons/nats/queue.h>

/* An option's value travels under a key of this and the option, as in "option:--side". */
#define TRIAL_OPTION_MARK "option:"

_Static_assert((int)TRIAL_DONE == (int)LAM_TRIAL_DONE && (int)TRIAL_MUTE == (int)LAM_TRIAL_MUTE &&
                   (int)TRIAL_MOST_JSON == (int)LAM_TRIAL_MAX_RESULT &&
                   (int)TRIAL_MOST_WHY == (int)LAM_TRIAL_MAX_WHY,
               "an outcome is the same by either runner");

/* Connects, with the environment's login unless the options give one. The definition's notices go
 * to standard error, and its wakes to trial_events_wake(). Its `nats` is NULL on failure. */
lam_trial_def trial_server_connect(const trial_server *server, const char *client, bool patient,
                                   lam_error *error);

/* Says how many messages were dropped, if any were. */
void trial_server_tell(const lam_trial_counts *counts);

/* A line on standard error, made safe to print. */
void trial_say(const char *text);

#endif
