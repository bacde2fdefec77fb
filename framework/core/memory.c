#include "memory.h"

static void *resize_counted(void *user, void *block, size_t old_size, size_t new_size) {
    lami_meter *meter = user;
    void *resized = lam_resize(&meter->inner, block, old_size, new_size);
    if (resized || new_size == 0) {
        meter->bytes += new_size - old_size;
        meter->allocations += new_size > 0;
    }
    return resized;
}

void lami_meter_start(lami_meter *meter, const lam_allocator *inner) {
    *meter = (lami_meter){.allocator = {resize_counted, meter}, .inner = *inner};
}

void lami_buffer_release(lami_buffer *buffer, const lam_allocator *allocator) {
    lam_release(allocator, buffer->bytes, buffer->capacity, 1);
    *buffer = (lami_buffer){0};
}
