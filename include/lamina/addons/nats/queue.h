/* Hands trials to workers on other machines, through a NATS server with JetStream. A trial is a
 * seed and some named values. docs/workers.md has the messages, for a worker in another language.
 *
 *     lam_trial_queue_submit(queue, &(lam_trial){.id = 1, .seed = 7}, &error);
 *     while (lam_trial_queue_update(queue, &error) == LAM_OK &&
 *            !lam_trial_queue_next(queue, &got)) {
 *         sleep_until_woken(0.2);
 *     }
 *
 * The queue's owner holds the truth: it keeps each trial until it has the outcome, and queues it
 * again if a worker or the server loses it. So a trial may be played twice, but has one outcome.
 *
 * Neither side has a thread of its own. Update each when it is woken, and five times a second
 * anyway. An update waits for the network only if the server is frozen, for a few seconds. Memory
 * comes from malloc.
 */
#ifndef LAMINA_ADDONS_NATS_QUEUE_H
#define LAMINA_ADDONS_NATS_QUEUE_H

#include <lamina/addons/nats.h>

enum {
    LAM_TRIAL_MAX_RESULT = 128 * 1024, /* bytes */
    LAM_TRIAL_MAX_WHY = 1000,          /* bytes */
    LAM_TRIAL_MAX_LOSSES = 3,          /* workers that may die on one trial before it fails */
};

typedef struct lam_trial_value {
    const char *key;  /* a letter, digit or _, then those or any of .:/- ; up to 127 bytes */
    const char *text; /* UTF-8 with no control characters; up to 1,024 bytes */
} lam_trial_value;

typedef struct lam_trial {
    uint64_t id;
    uint32_t seed;
    const lam_trial_value *values;
    uint32_t value_count; /* up to 1,024 */
    double timeout;       /* seconds that the game may take; 600 */
} lam_trial;

typedef enum lam_trial_end {
    LAM_TRIAL_DONE,
    LAM_TRIAL_REFUSED,
    LAM_TRIAL_CRASHED,
    LAM_TRIAL_HUNG,
    LAM_TRIAL_MUTE,
} lam_trial_end;

typedef struct lam_trial_outcome {
    uint64_t id;
    lam_trial_end end;
    const char *text; /* UTF-8. If done, the result: a JSON object. Otherwise why not */
    double seconds;
} lam_trial_outcome;

/* For both sides. The texts are copied. */
typedef struct lam_trial_def {
    lam_nats *nats;   /* required */
    const char *name; /* of the queue: up to 64 letters, digits, _ and - ; "default" */
    /* Names the game's build, in up to 200 bytes. An owner that gives one takes no other's workers.
     * One that does not is told when its workers' differ. */
    const char *build;
    /* Something has come. It is called on another thread, and must only signal. */
    void (*on_wake)(void *user);
    /* A line for people, called within an update. It may quote what came over the network. */
    void (*on_notice)(void *user, const char *text);
    void *user;

    float lease;        /* the owner's: seconds of a worker's silence that mean it is dead; 10 */
    uint32_t jobs;      /* a worker's: how many trials it holds at once; 1 */
    const char *worker; /* a worker's: what people call it, in up to 100 bytes; "worker" */
} lam_trial_def;

typedef struct lam_trial_counts {
    uint64_t malformed, oversized, late; /* messages that were dropped */
    uint64_t repeated;                   /* the owner's: times that a trial was queued again */
    uint32_t workers;                    /* the owner's: those heard from of late */
    bool is_connected;
} lam_trial_counts;

/* ---- The owner of the trials ---- */

typedef struct lam_trial_queue lam_trial_queue;

/* `run` only labels the messages: each owner has trials of its own, whatever it gives. NULL on
 * failure, as when the server has no JetStream. */
LAM_API lam_trial_queue *lam_trial_queue_create(const lam_trial_def *def, uint64_t run,
                                                lam_error *error);

/* Withdraws its trials. NULL is ignored. */
LAM_API void lam_trial_queue_destroy(lam_trial_queue *queue);

/* Copies the trial. No other that awaits its outcome may have the same id. */
LAM_API lam_status lam_trial_queue_submit(lam_trial_queue *queue, const lam_trial *given,
                                          lam_error *error);

/* Fails only for good: if the server has come to refuse the login. */
LAM_API lam_status lam_trial_queue_update(lam_trial_queue *queue, lam_error *error);

/* Takes an outcome, if there is one. Its text is good until this is next called. */
LAM_API bool lam_trial_queue_next(lam_trial_queue *queue, lam_trial_outcome *outcome);

LAM_API lam_trial_counts lam_trial_queue_counts(const lam_trial_queue *queue);

/* ---- A worker ---- */

typedef struct lam_trial_worker lam_trial_worker;

LAM_API lam_trial_worker *lam_trial_worker_create(const lam_trial_def *def, lam_error *error);

/* Gives back the trials that it holds. NULL is ignored. */
LAM_API void lam_trial_worker_destroy(lam_trial_worker *worker);

/* Fails only for good: if the server has come to refuse the login, or if this worker has never
 * succeeded and an owner has found that it fails trials that others can play. */
LAM_API lam_status lam_trial_worker_update(lam_trial_worker *worker, lam_error *error);

typedef enum lam_trial_duty {
    LAM_TRIAL_REST,   /* nothing until the next update */
    LAM_TRIAL_PLAY,   /* start it, and report when it ends */
    LAM_TRIAL_CANCEL, /* nobody wants it now: stop it. Only its id is given */
} lam_trial_duty;

/* Call it after each update, until it gives LAM_TRIAL_REST. The id is this worker's own, and the
 * values are good until the worker is next called. */
LAM_API lam_trial_duty lam_trial_worker_next(lam_trial_worker *worker, lam_trial *given);

/* Copies the outcome, and sends it until it is heard. */
LAM_API lam_status lam_trial_worker_report(lam_trial_worker *worker,
                                           const lam_trial_outcome *outcome, lam_error *error);

LAM_API lam_trial_counts lam_trial_worker_counts(const lam_trial_worker *worker);

#endif
