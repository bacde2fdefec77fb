#include "pages.h"

#include <lamina/base/memory.h>

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CAPACITY = 8,
    FIRST_PAGE_BYTES = 1024,
    LARGEST_PAGE_BYTES = 32768,
};

/* MSVC's C library has no max_align_t. */
typedef union any_type {
    long double real;
    uint64_t whole;
    void *pointer;
} any_type;

typedef struct lam_arena_page {
    struct lam_arena_page *next;
    size_t size;
    size_t used;
    any_type blocks[];
} arena_page;

void *lam_resize(const lam_allocator *allocator, void *block, size_t old_size, size_t new_size) {
    if (allocator && allocator->resize) {
        return allocator->resize(allocator->user, block, old_size, new_size);
    }
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return lami_system_resize(block, old_size, new_size);
}

/* At least 1, since a size of 0 would mean release; 0 for more than any object can hold. */
static size_t block_size(size_t count, size_t size) {
    if (count == 0 || size == 0) {
        return 1;
    }
    return count > (size_t)PTRDIFF_MAX / size ? 0 : count * size;
}

void *lam_allocate(const lam_allocator *allocator, size_t count, size_t size) {
    const size_t bytes = block_size(count, size);
    void *block = bytes > 0 ? lam_resize(allocator, NULL, 0, bytes) : NULL;
    return block ? memset(block, 0, bytes) : NULL;
}

void lam_release(const lam_allocator *allocator, void *block, size_t count, size_t size) {
    if (block) {
        lam_resize(allocator, block, block_size(count, size), 0);
    }
}

bool lam_reserve(const lam_allocator *allocator, void *array, uint32_t *capacity, size_t needed,
                 size_t size) {
    if (needed <= *capacity) {
        return true;
    }
    if ((uint64_t)needed > UINT32_MAX) {
        return false;
    }
    uint64_t grown = (uint64_t)*capacity + (*capacity + 1ULL) / 2;
    grown = grown < needed ? needed : grown;
    grown = grown < LEAST_CAPACITY ? LEAST_CAPACITY : grown;
    grown = grown > UINT32_MAX ? UINT32_MAX : grown;

    uint8_t *items = NULL;
    memcpy(&items, array, sizeof items);
    const size_t old_bytes = items ? block_size(*capacity, size) : 0;
    const size_t new_bytes = block_size((size_t)grown, size);
    items = new_bytes > 0 ? lam_resize(allocator, items, old_bytes, new_bytes) : NULL;
    if (!items) {
        return false;
    }
    const size_t kept = old_bytes > 0 ? *capacity * size : 0;
    memset(items + kept, 0, new_bytes - kept);
    memcpy(array, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}

static arena_page *add_page(lam_arena *arena, size_t bytes) {
    arena_page *current = arena->pages;
    size_t usual = FIRST_PAGE_BYTES;
    if (current) {
        usual = current->size < LARGEST_PAGE_BYTES / 2 ? 2 * current->size : LARGEST_PAGE_BYTES;
    }
    const size_t size = bytes > usual ? bytes : usual;
    arena_page *page = lam_allocate(&arena->allocator, 1, sizeof *page + size);
    if (!page) {
        return NULL;
    }
    page->size = size;
    /* A block that fills its own page goes behind the current one, which still has room. */
    arena_page **link = current && size == bytes ? &current->next : &arena->pages;
    page->next = *link;
    *link = page;
    return page;
}

void *lam_arena_allocate(lam_arena *arena, size_t count, size_t size) {
    const size_t unit = _Alignof(any_type);
    const size_t bytes = (block_size(count, size) + unit - 1) / unit * unit;
    if (bytes == 0) {
        return NULL;
    }
    arena_page *page = arena->pages;
    if (!page || page->size - page->used < bytes) {
        page = add_page(arena, bytes);
    }
    if (!page) {
        return NULL;
    }
    void *block = (uint8_t *)page->blocks + page->used;
    page->used += bytes;
    return block;
}

char *lam_arena_copy_text(lam_arena *arena, const char *text) {
    text = text ? text : "";
    const size_t size = strlen(text) + 1;
    char *copy = lam_arena_allocate(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void lam_arena_release(lam_arena *arena) {
    while (arena->pages) {
        arena_page *page = arena->pages;
        arena->pages = page->next;
        lam_release(&arena->allocator, page, 1, sizeof *page + page->size);
    }
}
