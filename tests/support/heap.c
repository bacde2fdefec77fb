#include "heap.h"

#include <stdlib.h>

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_heap *heap = user;
    if (new_size == 0) {
        free(block);
        heap->bytes -= old_size;
        return NULL;
    }
    if (++heap->requests == heap->fail_at || heap->exhausted) {
        heap->refused++;
        heap->exhausted |= heap->stays_short;
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (resized) {
        heap->bytes += new_size - old_size;
    }
    return resized;
}

lam_allocator test_heap_allocator(test_heap *heap) {
    return (lam_allocator){resize, heap};
}
