/* Arrays that grow, and never shrink. */
#ifndef LAMINA_LOCATION_LIST_H
#define LAMINA_LOCATION_LIST_H

#include <lamina/base/archive.h>
#include <lamina/base/memory.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

#define LIST_RESERVE(allocator, list, needed)                                                      \
    ((needed) <= (list).capacity ||                                                                \
     lam_reserve(allocator, &(list).items, &(list).capacity, needed, sizeof *(list).items))

#define LIST_RELEASE(allocator, list)                                                              \
    lam_release(allocator, (list).items, (list).capacity, sizeof *(list).items)

/* Hashes, saves or loads the count, and makes room for so many. With no room, it is 0. */
uint32_t lami_list_transfer_count(lam_archive *archive, const lam_allocator *allocator, void *items,
                                  uint32_t count, uint32_t *capacity, size_t size);

#define LIST_TRANSFER_COUNT(archive, allocator, list)                                              \
    ((list).count = lami_list_transfer_count(archive, allocator, &(list).items, (list).count,      \
                                             &(list).capacity, sizeof *(list).items))

/* The place of the first item whose key is at least `key`, in an array whose keys rise. */
static inline uint32_t list_locate(const void *items, uint32_t count, size_t size,
                                   uint64_t (*key_of)(const void *item), uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (key_of((const uint8_t *)items + middle * size) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

#define LIST_LOCATE(list, key_of, key)                                                             \
    list_locate((list).items, (list).count, sizeof *(list).items, key_of, key)

#endif
