/* Packets on their way between two threads, in a fixed room. Its lock is held only to copy, so
 * neither thread can be kept waiting by what the other does with them. */
#ifndef LAMINA_BRIDGE_MAILBAG_H
#define LAMINA_BRIDGE_MAILBAG_H

#include "../waiting.h"

#include <lamina/base/stream.h>

/* What has been lost since the last look. */
typedef struct lami_losses {
    uint64_t oversized;
    uint64_t crowded_out;
    uint64_t undelivered;
} lami_losses;

typedef struct lami_mailbag {
    lami_latch latch;
    uint8_t *ring; /* each packet follows its size, a uint32_t */
    size_t capacity, first, used;
    bool is_closed;
    lami_losses losses;
} lami_mailbag;

/* The capacity must exceed the largest packet and its size. */
bool lami_mailbag_start(lami_mailbag *bag, const lam_allocator *allocator, size_t capacity);

/* Also takes one that is zeroed, or failed to start. */
void lami_mailbag_release(lami_mailbag *bag, const lam_allocator *allocator);

/* Crowds out the oldest if need be: the newest is the least likely to be stale. */
void lami_mailbag_put(lami_mailbag *bag, const void *bytes, size_t size);

/* Appends the oldest. False if there is none, or no memory. */
bool lami_mailbag_take(lami_mailbag *bag, lam_writer *packet);

/* Whether a packet is waiting. It returns early once one is, or the bag is closed. */
bool lami_mailbag_wait(lami_mailbag *bag, double seconds);

void lami_mailbag_close(lami_mailbag *bag);
bool lami_mailbag_is_closed(lami_mailbag *bag);

void lami_mailbag_note_undelivered(lami_mailbag *bag, uint64_t count);
lami_losses lami_mailbag_take_losses(lami_mailbag *bag);

#endif
