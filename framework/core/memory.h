/* How the core counts its memory, and the buffer that its queues are made of. */
#ifndef LAMINA_CORE_PRIVATE_MEMORY_H
#define LAMINA_CORE_PRIVATE_MEMORY_H

#include <lamina/base/memory.h>
#include <lamina/base/vectors.h>

#include <string.h>

/* Counts what passes through to another allocator. Each thread has its own, so none needs a lock.
 */
typedef struct lami_meter {
    lam_allocator allocator; /* the one to use */
    lam_allocator inner;
    size_t bytes;
    uint64_t allocations;
} lami_meter;

/* The meter must not move afterwards. */
void lami_meter_start(lami_meter *meter, const lam_allocator *inner);

/* Records of any size, one after another, each aligned for any field. */
typedef struct lami_buffer {
    uint8_t *bytes;
    uint32_t size;
    uint32_t capacity;
    uint32_t peak; /* the greatest size noted; see rush.c */
} lami_buffer;

enum {
    LAMI_ALIGNMENT = 8,
    LAMI_QUEUE_BYTES = 4096,
};

static inline uint32_t lami_align(size_t size) {
    return (uint32_t)((size + LAMI_ALIGNMENT - 1) & ~(size_t)(LAMI_ALIGNMENT - 1));
}

/* lam_reserve() without a call in the usual case. */
static inline bool lami_reserve(const lam_allocator *allocator, void *array, uint32_t *capacity,
                                size_t needed, size_t size) {
    return needed <= *capacity || lam_reserve(allocator, array, capacity, needed, size);
}

/* The same for a queue, whose length swings from tick to tick. In a small world it swings widely,
 * and would go on setting new records long after the rest is warm, so it starts with some room. */
static inline bool lami_reserve_queue(const lam_allocator *allocator, void *array,
                                      uint32_t *capacity, size_t needed, size_t size) {
    const size_t least = LAMI_QUEUE_BYTES / size;
    return needed <= *capacity ||
           lam_reserve(allocator, array, capacity, needed > least ? needed : least, size);
}

/* Room at the end, or NULL. `size` is above zero. */
static inline void *lami_buffer_extend(lami_buffer *buffer, const lam_allocator *allocator,
                                       size_t size) {
    const size_t end = (size_t)buffer->size + lami_align(size);
    if (!lami_reserve_queue(allocator, &buffer->bytes, &buffer->capacity, end, 1)) {
        return NULL;
    }
    void *room = buffer->bytes + buffer->size;
    buffer->size = (uint32_t)end;
    return room;
}

static inline void lami_buffer_note(lami_buffer *buffer) {
    buffer->peak = buffer->size > buffer->peak ? buffer->size : buffer->peak;
}

static inline void lami_buffer_clear(lami_buffer *buffer) {
    lami_buffer_note(buffer);
    buffer->size = 0;
}

void lami_buffer_release(lami_buffer *buffer, const lam_allocator *allocator);

/* memcpy() that allows a NULL source of no bytes. */
static inline void lami_copy(void *to, const void *from, size_t size) {
    if (size > 0) {
        memcpy(to, from, size);
    }
}

#endif
