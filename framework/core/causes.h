/* How causes are stored: in one array, in the order of recording. A cause is a number that rises
 * along the array and is never used twice, so records can be found by bisection, the array can be
 * compacted with no holder knowing, and a parent always lies before its children.
 * No cause has its top bit set, so a holder may save other things that way. */
#ifndef LAMINA_CORE_PRIVATE_CAUSES_H
#define LAMINA_CORE_PRIVATE_CAUSES_H

#include "world.h"

enum {
    LAMI_FORGOTTEN = 1, /* a cause that is not null, and never has a record */
    LAMI_DEPARTED = 512,
    LAMI_LANE_RANGE = 1 << 22, /* causes that one lane can number in one pass */
};

enum {
    LAMI_TEXT_VERB,
    LAMI_TEXT_NAME,
    LAMI_TEXT_MEASURE,
    LAMI_TEXT_DETAIL,
    LAMI_TEXT_WRITER,
    LAMI_TEXT_AGENT, /* its archetype */
    LAMI_TEXT_SUBJECT,
    LAMI_TEXTS,
};

/* What lam_self_because_still() compares comes first, to share a cache line. */
typedef struct lami_record {
    uint64_t parent;
    lam_agent agent, subject;
    uint32_t kind;
    float value;
    const char *texts[LAMI_TEXTS];
    uint64_t agent_id, subject_id;
    uint32_t tick;
} lami_record;

/* An agent that was removed lately, and may still be spoken of. */
typedef struct lami_departed {
    lam_agent agent;
    uint64_t id;
    lam_archetype archetype;
} lami_departed;

static inline uint32_t lami_departed_slot(lam_agent agent) {
    return (agent.index + agent.generation * 97) % LAMI_DEPARTED;
}

typedef struct lami_causes {
    lami_record *records;
    uint64_t *ids;
    uint8_t *depths;   /* links from the nearest holder, from 1, as lami_causes_mark() left them */
    uint32_t *hints;   /* where a cause was last put, by a hash of it; any may be out of date */
    uint64_t *stories; /* a hash of what it says, in the same place; good if `hinted` is not 0 */
    uint32_t hint_count; /* a power of two */
    uint32_t hinted;     /* records before this one have been entered there */
    uint32_t capacity;
    uint32_t sealed;    /* the count as this pass began: workers may read so many */
    uint64_t pass_from; /* `next`, likewise */
    lami_departed departed[LAMI_DEPARTED];

    uint32_t count;
    uint64_t next;
    uint64_t last_tick_from, next_tick_from; /* where a fresh cursor starts */
    uint64_t recorded_by_last_tick;
    lam_cause_statistics totals;
    lam_names texts; /* of those recorded before the last reload or restore */
} lami_causes;

/* The first of `count` records whose cause is not below `id`. */
static inline uint32_t lami_causes_bound(const lami_causes *causes, uint32_t count, uint64_t id) {
    uint32_t first = 0;
    for (; count > 1; count -= count / 2) {
        first += causes->ids[first + count / 2 - 1] < id ? count / 2 : 0;
    }
    return first + (count > 0 && causes->ids[first] < id);
}

/* Consecutive causes have consecutive hints, and each lane's run starts somewhere else. */
static inline size_t lami_causes_hint(const lami_causes *causes, uint64_t id) {
    return (size_t)((id + id / LAMI_LANE_RANGE * 0x9E3779B1U) & (causes->hint_count - 1));
}

/* Its place among the first `count` records, or `count`. */
static inline uint32_t lami_causes_find(const lami_causes *causes, uint32_t count, uint64_t id) {
    uint32_t at = causes->hints[lami_causes_hint(causes, id)];
    if (at < count && causes->ids[at] == id) {
        return at;
    }
    at = lami_causes_bound(causes, count, id);
    return at < count && causes->ids[at] == id ? at : count;
}

/* ---- cause_store.c ---- */

/* Turns tracing on, unless memory runs out. */
bool lami_causes_start(lam_world *world);

/* Whether `old`, which is not 0, tells the same story of the current agent. */
bool lami_cause_still_holds(const lam_self *self, const lam_reason *reason, uint64_t old);

/* ---- cause_holders.c ---- */

/* Meets each place that may hold a cause. */
typedef struct lami_cause_visitor {
    /* `key` names the place in any world. Only a fact's or a signal's stamp keeps a tick. */
    void (*meet)(void *context, uint64_t key, lami_stamp *held);
    void *context;
    bool saved_only; /* passes over holders without names. If not, the keys mean nothing */
} lami_cause_visitor;

void lami_causes_visit(lam_world *world, const lami_cause_visitor *visitor);

/* ---- cause_collect.c ---- */

/* Gives a depth to all that is held, and 0 to the rest. Records from `young` on count as held. */
void lami_causes_mark(lam_world *world, uint32_t young, bool saved_only);

#endif
