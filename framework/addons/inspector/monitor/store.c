#include "store.h"

#include <string.h>

enum {
    MOST_TEXTS = 8192,
    LEAST_MEMORY = 64 << 10,
};

bool lami_ring_open(lami_ring *ring, const lam_allocator *allocator, size_t bytes,
                    size_t item_size) {
    const size_t capacity = bytes / item_size;
    *ring = (lami_ring){lam_allocate(allocator, capacity, item_size), item_size, capacity};
    return ring->items != NULL;
}

void lami_ring_close(lami_ring *ring, const lam_allocator *allocator) {
    lam_release(allocator, ring->items, ring->capacity, ring->item_size);
    *ring = (lami_ring){0};
}

uint64_t lami_ring_push_run(lami_ring *ring, size_t count) {
    const size_t left = ring->capacity - (size_t)(ring->end % ring->capacity);
    const uint64_t start = ring->end + (count > left ? left : 0);
    ring->end = start + count;
    if (ring->end - ring->first > ring->capacity) {
        ring->first = ring->end - ring->capacity;
    }
    return start;
}

const char *lami_keep_text(lam_names *kept, const char *text) {
    if (!text || !*text) {
        return "";
    }
    lam_word cut;
    size_t length = strlen(text);
    if (length > LAM_NAME_LENGTH) {
        length = LAM_NAME_LENGTH;
        while (length > 1 && ((unsigned char)text[length] & 0xC0U) == 0x80U) {
            length--;
        }
        memcpy(cut.text, text, length);
        cut.text[length] = '\0';
        text = cut.text;
    }
    const bool fits = lam_names_count(kept) < MOST_TEXTS || lam_names_find(kept, text, NULL);
    const char *copy = fits ? lam_names_add(kept, text, 0, NULL) : NULL;
    return copy ? copy : "\xE2\x80\xA6";
}

size_t lami_memory_allowed(size_t asked, size_t usual) {
    if (asked == 0) {
        return usual;
    }
    return asked < LEAST_MEMORY ? LEAST_MEMORY : asked;
}
