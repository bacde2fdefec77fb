/* What an owner and a worker share: the stream on the server, a box of messages that have come, a
 * clock, and the count of what was dropped. */
#ifndef LAMINA_NATS_QUEUE_DEPOT_H
#define LAMINA_NATS_QUEUE_DEPOT_H

#include "../connection.h"
#include "../waiting.h"
#include "wire.h"

enum {
    LAMI_DEPOT_LETTERS = 4096,
    LAMI_DEPOT_SUBJECT_SIZE = 256,
};

typedef enum lami_depot_fault {
    LAMI_DEPOT_MALFORMED,
    LAMI_DEPOT_OVERSIZED,
    LAMI_DEPOT_LATE,
} lami_depot_fault;

typedef struct lami_depot {
    lam_trial_def def; /* without its texts */
    char name[LAMI_TRIAL_MOST_NAME + 1];
    char build[LAMI_TRIAL_MOST_LABEL + 1];
    char token[32]; /* no other process has it */
    lam_trial_counts counts;

    /* Seconds. It stands still while the server is away or this process is suspended, so that
     * nobody is blamed for the silence. */
    double time;
    double looked; /* by the real clock */
    uint32_t connections;
    bool is_prepared; /* the stream and its consumer are thought to be there */
    bool has_complained;
    double prepare_at;

    natsSubscription *subscription;
    lami_latch latch; /* guards the rest */
    bool is_listening;
    natsMsg *letters[LAMI_DEPOT_LETTERS];
    uint32_t first_letter, letter_count;
    size_t letter_bytes;
} lami_depot;

/* On failure, there is nothing to close. */
lam_status lami_depot_open(lami_depot *depot, const lam_trial_def *def, lam_error *error);
lam_status lami_depot_listen(lami_depot *depot, const char *subject, lam_error *error);
void lami_depot_close(lami_depot *depot);

/* Moves the clock on, follows the connection, and makes the stream again if need be. `is_renewed`
 * says that it has, so that whatever was asked of the server may be forgotten. */
lam_status lami_depot_update(lami_depot *depot, bool *is_renewed, lam_error *error);

/* The oldest message, for the caller to destroy; or NULL. */
natsMsg *lami_depot_take(lami_depot *depot);

/* A message's tree. NULL, having counted it, if it is too large or not JSON. */
json_t *lami_depot_parse(lami_depot *depot, const natsMsg *message, size_t most);

/* Nothing is sent while the server is away, and nothing tells whether it arrived. */
void lami_depot_send(lami_depot *depot, const char *subject, const char *reply, const char *text);
/* It releases the tree, which may be NULL. */
void lami_depot_send_tree(lami_depot *depot, const char *subject, const char *reply, json_t *tree);

/* Asks for one trial, to come to `reply` within so many seconds. */
void lami_depot_pull(lami_depot *depot, const char *reply, int seconds);

/* Whether the server answers promptly. If not, the clock stops until it does. */
bool lami_depot_is_served(lami_depot *depot);

/* How many messages of a subject the workers can still get. Waits for the server. */
bool lami_depot_count(lami_depot *depot, const char *subject, uint64_t *count);
void lami_depot_purge(lami_depot *depot, const char *subject);

void lami_depot_notice(lami_depot *depot, const char *format, ...) LAM_PRINTF(2, 3);
void lami_depot_drop(lami_depot *depot, lami_depot_fault fault, const char *why);

#endif
