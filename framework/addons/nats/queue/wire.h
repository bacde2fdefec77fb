/* The queue's three messages, as docs/workers.md gives them. Whatever reads one checks all of it,
 * and its texts point into a tree that the caller releases with json_decref(). */
#ifndef LAMINA_NATS_QUEUE_WIRE_H
#define LAMINA_NATS_QUEUE_WIRE_H

#include <lamina/addons/nats/queue.h>

#include <jansson.h>

enum {
    LAMI_TRIAL_MOST_NAME = 64, /* a queue's or a run's */
    LAMI_TRIAL_MOST_LABEL = 200,
    LAMI_TRIAL_MOST_VALUES = 1024,
    LAMI_TRIAL_LONGEST_LEASE = 3600,
    LAMI_TRIAL_LONGEST_BEAT = 2, /* seconds between reports, and audits, however long the lease */
    LAMI_TRIAL_OFFER_SIZE = 32 * 1024,
    LAMI_TRIAL_REPORT_SIZE = 512 * 1024,
};

bool lami_trial_is_name(const char *text);
bool lami_trial_is_text(const char *text, size_t most);

/* From the owner, through the stream. */
typedef struct lami_trial_offer {
    const char *run;
    lam_trial trial;
    double lease;
    bool alone; /* a worker has died on it, so it must not share one with others */
} lami_trial_offer;

lam_status lami_trial_check(const lam_trial *given, lam_error *error);
json_t *lami_trial_offer_write(const lami_trial_offer *offer);
/* `values` has room for LAMI_TRIAL_MOST_VALUES. */
lam_status lami_trial_offer_read(json_t *tree, lami_trial_offer *offer, lam_trial_value *values,
                                 lam_error *error);

/* From a worker, straight to the owner. */
typedef enum lami_trial_state {
    LAMI_TRIAL_HOLDING,
    LAMI_TRIAL_PLAYING,
    LAMI_TRIAL_RETURNED,
    LAMI_TRIAL_ENDED,
} lami_trial_state;

typedef struct lami_trial_report {
    const char *worker;
    const char *build;
    lami_trial_state state;
    lam_trial_outcome outcome; /* only the id, until it has ended */
} lami_trial_report;

json_t *lami_trial_report_write(const lami_trial_report *report);
lam_status lami_trial_report_read(json_t *tree, lami_trial_report *report, lam_error *error);

/* The owner's answer to a report. */
typedef enum lami_trial_verdict {
    LAMI_TRIAL_KEEP,
    LAMI_TRIAL_DROP,
    LAMI_TRIAL_PASS,  /* put it back for another worker */
    LAMI_TRIAL_LEAVE, /* likewise, and so with all of this run */
} lami_trial_verdict;

json_t *lami_trial_verdict_write(lami_trial_verdict verdict, const char *why);
lam_status lami_trial_verdict_read(json_t *tree, lami_trial_verdict *verdict, const char **why,
                                   lam_error *error);

#endif
