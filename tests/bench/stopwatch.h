/* For benchmarks whose sides take short turns, so that a busy machine slows them all alike. */
#ifndef TESTS_BENCH_STOPWATCH_H
#define TESTS_BENCH_STOPWATCH_H

#include <stdlib.h>
#include <time.h>

/* Of the processor. */
static inline double stopwatch_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static inline int stopwatch_compare(const void *first, const void *second) {
    const double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

/* It sorts them. */
static inline double stopwatch_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, stopwatch_compare);
    return times[count / 2];
}

#endif
