/* Has trials played by `lamina work`, through a NATS server. */
#include "events.h"
#include "output.h"
#include "server.h"

#include <lamina/base/number.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONELY_SECONDS = 3, /* without a worker, before it says how to start one */
    KEY_SIZE = 256,     /* more than the queue takes, so that it refuses one that was cut */
};

typedef struct remote_runner {
    trial_runner runner;
    lam_nats *nats;
    lam_trial_queue *queue;
    double timeout;
    double company_at; /* when it last had a worker; infinite once it has complained */
    char why[TRIAL_MOST_WHY + 1];
    char state[32];
} remote_runner;

static lam_status submit(trial_runner *runner, const trial *given, lam_error *error) {
    remote_runner *remote = (remote_runner *)runner;
    uint32_t options = 0;
    for (const char *const *word = given->words; word && *word; word += 2, options++) {
        if (**word != '-' || !word[1]) {
            return lam_error_set(
                error, LAM_INVALID,
                "a worker takes only values and seeds, so '%s' cannot go with --nats", *word);
        }
    }
    const uint32_t count = given->value_count + options;
    lam_trial_value *values = calloc(count + 1, sizeof *values);
    char(*keys)[KEY_SIZE] = calloc(options + 1, sizeof *keys);
    if (!values || !keys) {
        free(values);
        free(keys);
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    }
    for (size_t i = 0; i < options; i++) {
        snprintf(keys[i], sizeof *keys, TRIAL_OPTION_MARK "%s", given->words[2 * i]);
        values[given->value_count + i] = (lam_trial_value){keys[i], given->words[2 * i + 1]};
    }
    for (uint32_t i = 0; i < given->value_count; i++) {
        values[i] = (lam_trial_value){given->values[i].key, given->values[i].text};
    }
    const lam_trial sent = {given->id, given->seed, values, count, remote->timeout};
    const lam_status status = lam_trial_queue_submit(remote->queue, &sent, error);
    free(values);
    free(keys);
    return status;
}

static bool take_outcome(remote_runner *remote, trial_outcome *outcome) {
    lam_trial_outcome got;
    if (!lam_trial_queue_next(remote->queue, &got)) {
        return false;
    }
    *outcome = (trial_outcome){got.id, (trial_end)got.end, .seconds = got.seconds};
    if (got.end == LAM_TRIAL_DONE) {
        outcome->json = got.text;
    } else {
        snprintf(remote->why, sizeof remote->why, "%s", got.text);
        trial_text_clean(remote->why);
        outcome->why = remote->why;
    }
    return true;
}

static void miss_workers(remote_runner *remote) {
    const lam_trial_counts counts = lam_trial_queue_counts(remote->queue);
    if (counts.workers > 0 || !counts.is_connected) {
        remote->company_at = trial_now();
    } else if (trial_now() - remote->company_at > LONELY_SECONDS) {
        remote->company_at = HUGE_VAL;
        trial_say("waiting for a worker; start one with: lamina work --nats URL -- PROGRAM "
                  "ARGUMENTS");
    }
}

static trial_wait next(trial_runner *runner, double seconds, trial_outcome *outcome,
                       lam_error *error) {
    remote_runner *remote = (remote_runner *)runner;
    const double until = trial_now() + seconds;
    while (!trial_events_stopped()) {
        if (lam_trial_queue_update(remote->queue, error) != LAM_OK) {
            return TRIAL_BROKEN;
        }
        if (take_outcome(remote, outcome)) {
            return TRIAL_READY;
        }
        miss_workers(remote);
        if (trial_now() >= until) {
            return TRIAL_WAITING;
        }
        struct pollfd bell;
        trial_events_wait(&bell, 1, fmin(until - trial_now(), 0.2));
    }
    return TRIAL_STOPPED;
}

static const char *state(trial_runner *runner) {
    remote_runner *remote = (remote_runner *)runner;
    const lam_trial_counts counts = lam_trial_queue_counts(remote->queue);
    snprintf(remote->state, sizeof remote->state, "%u worker%s", counts.workers,
             counts.workers == 1 ? "" : "s");
    return counts.is_connected ? remote->state : "reconnecting";
}

/* The journal is the only record, so a run that will be resumed leaves nothing either. */
static void destroy(trial_runner *runner, bool finished) {
    (void)finished;
    remote_runner *remote = (remote_runner *)runner;
    if (remote->queue) {
        const lam_trial_counts counts = lam_trial_queue_counts(remote->queue);
        trial_server_tell(&counts);
    }
    lam_trial_queue_destroy(remote->queue);
    lam_nats_close(remote->nats);
    free(remote);
}

trial_runner *trial_runner_nats(const trial_server *server, uint64_t run, double timeout,
                                lam_error *error) {
    double lease = 0;
    if (server->lease && (lam_number_read(server->lease, &lease) != strlen(server->lease) ||
                          !(lease >= 1) || lease > 3600)) {
        lam_error_set(error, LAM_INVALID, "--lease takes from 1 to 3600 seconds, not '%s'",
                      server->lease);
        return NULL;
    }
    remote_runner *remote = calloc(1, sizeof *remote);
    if (!remote) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return NULL;
    }
    lam_trial_def def = trial_server_connect(server, "lamina tune", false, error);
    def.lease = (float)lease;
    *remote = (remote_runner){{submit, next, state, destroy}, def.nats, .timeout = timeout};
    remote->queue = def.nats ? lam_trial_queue_create(&def, run, error) : NULL;
    if (!remote->queue) {
        destroy(&remote->runner, false);
        return NULL;
    }
    remote->company_at = trial_now();
    return &remote->runner;
}
