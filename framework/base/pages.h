/* What a zeroed lam_allocator calls. */
#ifndef LAMINA_BASE_PAGES_H
#define LAMINA_BASE_PAGES_H

#include <stddef.h>

/* Like realloc, for a size above 0. The block is released with free(). */
void *lami_system_resize(void *block, size_t old_size, size_t new_size);

#endif
