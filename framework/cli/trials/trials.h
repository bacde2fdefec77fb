/* A trial is one run of a game: `PROGRAM ARGUMENTS --seed N --set KEY=VALUE... --json`. A runner
 * plays many at once, in local processes or on other machines, and gives each one's outcome once.
 *
 *     trial_runner *runner = trial_runner_local(&(trial_program){words}, 0, &error);
 *     runner->submit(runner, &trial, &error);
 *     while (runner->next(runner, 0.2, &outcome, &error) == TRIAL_WAITING) { show_progress(); }
 */
#ifndef LAMINA_CLI_TRIALS_H
#define LAMINA_CLI_TRIALS_H

#include <lamina/base/error.h>

enum {
    TRIAL_TIMEOUT = 600,          /* seconds, by default */
    TRIAL_MOST_JOBS = 1024,       /* at once, on one machine */
    TRIAL_MOST_JSON = 128 * 1024, /* bytes of a result */
    TRIAL_MOST_WHY = 1000,        /* bytes of a failure's reason */
};

typedef struct trial_program {
    const char *const *words; /* the program and its own arguments, then NULL. No shell sees them */
    double timeout;           /* seconds, after which it and its children are killed; 600 */
} trial_program;

typedef struct trial_value {
    const char *key;
    const char *text;
} trial_value;

typedef struct trial {
    uint64_t id; /* the caller's: the same trial has the same one when a run is resumed */
    uint32_t seed;
    const trial_value *values;
    uint32_t value_count;
    /* More arguments, then NULL; or NULL. For workers, they must be options that each have a
     * value. */
    const char *const *words;
} trial;

typedef enum trial_end {
    TRIAL_DONE,
    TRIAL_REFUSED, /* it exited with a status other than 0 */
    TRIAL_CRASHED,
    TRIAL_HUNG,
    TRIAL_MUTE, /* it printed no JSON object */
} trial_end;

/* Its texts are good until the runner is next called. */
typedef struct trial_outcome {
    uint64_t id;
    trial_end end;
    const char *json; /* if done: the last JSON object that it printed */
    const char *why;  /* otherwise: what happened, with the end of its standard error */
    double seconds;   /* that it ran */
} trial_outcome;

typedef enum trial_wait {
    TRIAL_READY,
    TRIAL_WAITING,
    TRIAL_STOPPED, /* by Ctrl-C or SIGTERM */
    TRIAL_BROKEN,  /* no trial can run, as when the program is not there; see the error */
} trial_wait;

typedef struct trial_runner trial_runner;
struct trial_runner {
    /* Copies the trial, and queues it. */
    lam_status (*submit)(trial_runner *runner, const trial *trial, lam_error *error);
    /* Waits at most so many seconds for the outcome of any trial. */
    trial_wait (*next)(trial_runner *runner, double seconds, trial_outcome *outcome,
                       lam_error *error);
    /* A few words for the progress line, such as "3 workers" or "reconnecting". */
    const char *(*state)(trial_runner *runner);
    /* Kills what still runs here. `finished` says that the run will not be resumed. */
    void (*destroy)(trial_runner *runner, bool finished);
};

uint32_t trial_core_count(void);

/* Runs `jobs` at once; one for each core. NULL on failure. From the first runner on, Ctrl-C and
 * SIGTERM no longer end the process: `next` reports them. */
trial_runner *trial_runner_local(const trial_program *program, uint32_t jobs, lam_error *error);

/* How to reach a NATS server, and which of its queues to use. Each is an option's value, or NULL.
 */
typedef struct trial_server {
    const char *url;
    const char *queue;
    const char *credentials;
    const char *authority;
    const char *certificate;
    const char *key;
    const char *build;
    const char *lease;
} trial_server;

/* For a command's list of cli_option. */
/* clang-format off */
#define TRIAL_CONNECTION_OPTIONS(server)                                                           \
    {"--nats", &(server).url}, {"--queue", &(server).queue}, {"--creds", &(server).credentials},   \
    {"--tls-ca", &(server).authority}, {"--tls-cert", &(server).certificate},                      \
    {"--tls-key", &(server).key}, {"--build", &(server).build}
#define TRIAL_SERVER_OPTIONS(server) TRIAL_CONNECTION_OPTIONS(server), {"--lease", &(server).lease}
/* clang-format on */

/* Queues trials for `lamina work`. `run` labels them on the server, where no two runners' trials
 * are ever confused. NULL on failure, or in a build without NATS. */
trial_runner *trial_runner_nats(const trial_server *server, uint64_t run, double timeout,
                                lam_error *error);

#endif
