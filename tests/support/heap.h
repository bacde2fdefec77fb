/* An allocator for tests: it counts, and it fails when told to. For one thread. */
#ifndef TESTS_HEAP_H
#define TESTS_HEAP_H

#include <lamina/base/memory.h>

typedef struct test_heap {
    size_t bytes;      /* held now; zero once all is released with the right sizes */
    uint64_t requests; /* to allocate or grow, so far */
    uint64_t fail_at;  /* the request with this number, from 1, fails; 0 for none */
    bool exhausted;    /* every request fails */
    bool stays_short;  /* once one has failed, so do all that follow */
    uint64_t refused;
} test_heap;

lam_allocator test_heap_allocator(test_heap *heap);

#endif
