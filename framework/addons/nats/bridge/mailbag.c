#include "mailbag.h"

#include <lamina/addons/nats/bridge.h>

#include <string.h>

bool lami_mailbag_start(lami_mailbag *bag, const lam_allocator *allocator, size_t capacity) {
    *bag = (lami_mailbag){.ring = lam_allocate(allocator, capacity, 1), .capacity = capacity};
    if (bag->ring && !lami_latch_start(&bag->latch)) {
        lam_release(allocator, bag->ring, capacity, 1);
        bag->ring = NULL;
    }
    return bag->ring != NULL;
}

void lami_mailbag_release(lami_mailbag *bag, const lam_allocator *allocator) {
    if (bag->ring) {
        lami_latch_release(&bag->latch);
        lam_release(allocator, bag->ring, bag->capacity, 1);
    }
}

static void push(lami_mailbag *bag, const void *bytes, size_t size) {
    if (size == 0) {
        return;
    }
    const size_t at = (bag->first + bag->used) % bag->capacity;
    const size_t before_end = size < bag->capacity - at ? size : bag->capacity - at;
    memcpy(bag->ring + at, bytes, before_end);
    memcpy(bag->ring, (const uint8_t *)bytes + before_end, size - before_end);
    bag->used += size;
}

/* NULL `bytes` discards them. */
static void pull(lami_mailbag *bag, void *bytes, size_t size) {
    const size_t before_end = size < bag->capacity - bag->first ? size : bag->capacity - bag->first;
    if (bytes) {
        memcpy(bytes, bag->ring + bag->first, before_end);
        memcpy((uint8_t *)bytes + before_end, bag->ring, size - before_end);
    }
    bag->first = (bag->first + size) % bag->capacity;
    bag->used -= size;
}

static uint32_t pull_size(lami_mailbag *bag) {
    uint32_t size = 0;
    pull(bag, &size, sizeof size);
    return size;
}

void lami_mailbag_put(lami_mailbag *bag, const void *bytes, size_t size) {
    pthread_mutex_lock(&bag->latch.lock);
    if (size > LAM_BRIDGE_PACKET_SIZE) {
        bag->losses.oversized++;
    } else {
        const uint32_t length = (uint32_t)size;
        while (bag->capacity - bag->used < sizeof length + size) {
            pull(bag, NULL, pull_size(bag));
            bag->losses.crowded_out++;
        }
        push(bag, &length, sizeof length);
        push(bag, bytes, size);
    }
    pthread_mutex_unlock(&bag->latch.lock);
    pthread_cond_broadcast(&bag->latch.changed);
}

bool lami_mailbag_take(lami_mailbag *bag, lam_writer *packet) {
    pthread_mutex_lock(&bag->latch.lock);
    const bool has_one = bag->used > 0;
    if (has_one) {
        const uint32_t size = pull_size(bag);
        pull(bag, size > 0 ? lam_write_space(packet, size) : NULL, size);
        bag->losses.undelivered += packet->failed;
    }
    pthread_mutex_unlock(&bag->latch.lock);
    return has_one && !packet->failed;
}

bool lami_mailbag_wait(lami_mailbag *bag, double seconds) {
    const struct timespec deadline = lami_deadline_in(seconds);
    pthread_mutex_lock(&bag->latch.lock);
    while (bag->used == 0 && !bag->is_closed && lami_latch_wait(&bag->latch, &deadline)) {
    }
    const bool has_one = bag->used > 0;
    pthread_mutex_unlock(&bag->latch.lock);
    return has_one;
}

void lami_mailbag_close(lami_mailbag *bag) {
    pthread_mutex_lock(&bag->latch.lock);
    bag->is_closed = true;
    pthread_cond_broadcast(&bag->latch.changed);
    pthread_mutex_unlock(&bag->latch.lock);
}

bool lami_mailbag_is_closed(lami_mailbag *bag) {
    pthread_mutex_lock(&bag->latch.lock);
    const bool is_closed = bag->is_closed;
    pthread_mutex_unlock(&bag->latch.lock);
    return is_closed;
}

void lami_mailbag_note_undelivered(lami_mailbag *bag, uint64_t count) {
    pthread_mutex_lock(&bag->latch.lock);
    bag->losses.undelivered += count;
    pthread_mutex_unlock(&bag->latch.lock);
}

lami_losses lami_mailbag_take_losses(lami_mailbag *bag) {
    pthread_mutex_lock(&bag->latch.lock);
    const lami_losses losses = bag->losses;
    bag->losses = (lami_losses){0};
    pthread_mutex_unlock(&bag->latch.lock);
    return losses;
}
