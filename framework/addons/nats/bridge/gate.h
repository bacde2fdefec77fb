/* Stamps packets, and judges by their stamps whose they are and whether they are in time.
 *
 * The two ends share no clock. So each packet echoes the last tick that its sender heard from the
 * receiver, who takes its age from that, by its own ticks. A `run` is one unbroken stretch of an
 * end's ticks: a restart or a rewind begins another, whose ticks cannot be mistaken for the last's.
 */
#ifndef LAMINA_BRIDGE_GATE_H
#define LAMINA_BRIDGE_GATE_H

#include "codec.h"

enum {
    LAMI_RUN_LENGTH = 32,
    LAMI_RUNS_KEPT = 8,
    LAMI_STAMP_SIZE = 512 /* bytes of a packet that are not its items, at most */
};

typedef struct lami_run {
    char name[LAMI_RUN_LENGTH + 1];
    uint64_t sequence;
} lami_run;

typedef struct lami_gate {
    const char *name, *peer;
    uint32_t stale_after, lease; /* in ticks */
    bool is_timeless;            /* nothing is stale */

    uint32_t now;
    lami_run own;
    bool owes_greeting; /* to a run that has yet to hear this one */

    lami_run runs[LAMI_RUNS_KEPT]; /* the peer's: the current one, then those that it replaced */
    uint32_t run_count;            /* ever adopted */
    uint32_t peer_tick;
    uint32_t heard_at;
    bool was_fresh; /* a packet of the current run has been, at `fresh_at` */
    uint32_t fresh_at, echoed;
    uint64_t missed;
} lami_gate;

typedef enum lami_verdict {
    LAMI_FRESH,
    LAMI_LATE,     /* the peer's, and new, but stale */
    LAMI_KNOCKING, /* a new run's, which must hear this end before it can take over */
    LAMI_BARRED,
} lami_verdict;

void lami_gate_begin_run(lami_gate *gate, uint32_t now);

/* Writes a packet up to its first item. "]}" ends it. */
void lami_gate_stamp(lami_gate *gate, lam_writer *packet);

/* The refusal is set for all but LAMI_FRESH. */
lami_verdict lami_gate_judge(lami_gate *gate, const json_t *packet, lami_refusal *refusal);

/* Letters, digits, '-' and '_', which are safe in a subject and in JSON. */
bool lami_is_token(const char *text, size_t longest);

#endif
