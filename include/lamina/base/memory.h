/* Where memory comes from. Every owner takes a lam_allocator in its definition and keeps a copy;
 * a zeroed one, or a NULL pointer to one, means the C library's. Running out is an ordinary error.
 */
#ifndef LAMINA_BASE_MEMORY_H
#define LAMINA_BASE_MEMORY_H

#include <lamina/base/api.h>

typedef struct lam_allocator {
    /* Like realloc, aligned for any type. A NULL block allocates; a new size of 0 releases. On
     * failure it returns NULL and leaves the block alone. A world with worker threads calls it from
     * them too. */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} lam_allocator;

/* `count` zeroed items, or NULL if the allocator refuses or the size overflows. Zero items still
 * give a block. */
LAM_API void *lam_allocate(const lam_allocator *allocator, size_t count, size_t size);

/* Takes the count and size that the block was made or last grown with. NULL is ignored. */
LAM_API void lam_release(const lam_allocator *allocator, void *block, size_t count, size_t size);

/* Calls the allocator directly, with its contract. For allocators that wrap another. */
LAM_API void *lam_resize(const lam_allocator *allocator, void *block, size_t old_size,
                         size_t new_size);

/* Makes room for `needed` items in a growing array. `array` is the address of the pointer to its
 * items. Capacity grows by at least half, and new items are zeroed. On failure nothing changes.
 *
 *     if (!lam_reserve(allocator, &list->items, &list->capacity, list->count + 1, sizeof(item)))
 */
LAM_API bool lam_reserve(const lam_allocator *allocator, void *array, uint32_t *capacity,
                         size_t needed, size_t size);

/* Many small blocks that never move and are released together. Start from `{allocator}`. */
typedef struct lam_arena {
    lam_allocator allocator;
    struct lam_arena_page *pages;
} lam_arena;

/* Zeroed and aligned for any type, or NULL. */
LAM_API void *lam_arena_allocate(lam_arena *arena, size_t count, size_t size);
LAM_API char *lam_arena_copy_text(lam_arena *arena, const char *text);

/* Releases every block. The arena can be used again. */
LAM_API void lam_arena_release(lam_arena *arena);

/* A hint that so many bytes will soon be read, which changes nothing but the time that takes. */
static inline void lam_prefetch(const void *start, size_t size) {
#ifdef __GNUC__
    const size_t cache_line = 64;
    for (size_t at = 0; at < size; at += cache_line) {
        __builtin_prefetch((const char *)start + at);
    }
    /* Or gcc finds that a function which only prefetches has no effect, and drops calls to it. */
    __asm__ volatile("");
#else
    (void)start;
    (void)size;
#endif
}

#endif
