/* The C library's allocator, but that on Linux large blocks ask for huge pages. A tick skips
 * through megabytes of rows, and with small pages much of its time goes on finding them. */
#ifdef __linux__
#define _GNU_SOURCE
#endif

#include "pages.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef MADV_HUGEPAGE

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

/* The advice must come before the first write, so the block is always a new one. It covers only
 * whole pages, so that no more memory is taken than was asked for. */
void *lami_system_resize(void *block, size_t old_size, size_t new_size) {
    void *large = NULL;
    if (new_size < HUGE_PAGE_BYTES || posix_memalign(&large, HUGE_PAGE_BYTES, new_size) != 0) {
        return realloc(block, new_size);
    }
    (void)madvise(large, new_size - new_size % HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    if (block) {
        memcpy(large, block, old_size < new_size ? old_size : new_size);
        free(block);
    }
    return large;
}

#else

void *lami_system_resize(void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    return realloc(block, new_size);
}

#endif
