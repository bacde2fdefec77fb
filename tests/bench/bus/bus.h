/* What the two sides of the bus benchmark share: the messages, and how a receiver checks them. */
#ifndef TESTS_BENCH_BUS_H
#define TESTS_BENCH_BUS_H

#include <lamina/base/error.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

#include <string.h>

enum {
    BATCH = 1000
};

typedef struct sighting {
    uint32_t addressee; /* an agent's index */
    uint32_t number;
    lam_vec2 position, velocity;
    uint64_t id;
} sighting;

_Static_assert(sizeof(sighting) == 32, "the messages are of 32 bytes");

typedef struct batch {
    sighting messages[BATCH];
    lam_agent addressees[BATCH];
    uint64_t digests; /* their sum */
} batch;

static inline uint64_t word_of(const void *bytes, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const uint8_t *)bytes + index * sizeof word, sizeof word);
    return word;
}

/* Depends on every byte, and on who read it. Those of all that arrive are added up. */
static inline uint64_t sighting_digest(const void *bytes, uint32_t reader) {
    return (word_of(bytes, 0) + 3 * word_of(bytes, 1) + 5 * word_of(bytes, 2) +
            9 * word_of(bytes, 3)) *
           (2 * (uint64_t)reader + 1);
}

/* One way of carrying messages. */
typedef struct carrier {
    void *state;
    /* Sends a batch and then receives it, and returns the sum of the digests. */
    uint64_t (*carry)(void *state, const batch *sent);
    void (*close)(void *state);
    const lam_agent *agents; /* by index; NULL if it has none */
} carrier;

/* `is_bulk` posts with lam_bus_post_each(), and otherwise with lam_bus_post(). `skims` reads
 * with lam_self_skim(), and otherwise each agent is woken for a turn. */
bool ours_open(carrier *made, uint32_t agents, bool is_bulk, bool skims, lam_error *error);

/* `is_multipart` sends a batch as the parts of one message, which spares a flush after each. */
bool zeromq_open(carrier *made, bool is_multipart, lam_error *error);
void zeromq_print_version(void);

#endif
