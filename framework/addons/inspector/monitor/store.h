/* The two bounded stores that monitors and profiles are made of. */
#ifndef LAMINA_INSPECTOR_MONITOR_STORE_H
#define LAMINA_INSPECTOR_MONITOR_STORE_H

#include <lamina/base/names.h>
#include <lamina/base/stream.h>

/* Items are numbered as they come. Those from `first` to before `end` are kept. */
typedef struct lami_ring {
    uint8_t *items;
    size_t item_size, capacity;
    uint64_t first, end;
} lami_ring;

bool lami_ring_open(lami_ring *ring, const lam_allocator *allocator, size_t bytes,
                    size_t item_size);
void lami_ring_close(lami_ring *ring, const lam_allocator *allocator);

static inline void *lami_ring_at(const lami_ring *ring, uint64_t number) {
    return ring->items + (size_t)(number % ring->capacity) * ring->item_size;
}

/* Room for the next, in place of the oldest if need be. */
static inline void *lami_ring_push(lami_ring *ring) {
    ring->first += ring->end - ring->first == ring->capacity;
    return lami_ring_at(ring, ring->end++);
}

/* Room for `count` that lie side by side, which is at most the capacity. Returns the first's
 * number.
 */
uint64_t lami_ring_push_run(lami_ring *ring, size_t count);

/* A copy that outlasts reloads and worlds, and is the same pointer for the same text. One that is
 * too long is cut. "" for NULL, and an ellipsis once there is no more room. */
const char *lami_keep_text(lam_names *kept, const char *text);

/* What a writer holds, or "" if that is nothing or memory ran out. */
static inline const char *lami_written(const lam_writer *writer) {
    return writer->size > 0 && !writer->failed ? (const char *)writer->bytes : "";
}

/* Empties a writer for another use, and forgives its failure. */
static inline lam_writer *lami_emptied(lam_writer *writer) {
    writer->size = 0;
    writer->failed = false;
    return writer;
}

/* The memory that a definition asks for, with its default and its floor. */
size_t lami_memory_allowed(size_t asked, size_t usual);

#endif
