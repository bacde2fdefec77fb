/* The parts of `tests/run bench decide`. Each prints its table and adds its figures. */
#ifndef TESTS_BENCH_DECIDE_H
#define TESTS_BENCH_DECIDE_H

#include <lamina/base/api.h>

typedef struct bench_figures bench_figures;

/* The texts are kept. */
void bench_add(bench_figures *figures, const char *key, const char *meaning, double value);

/* Of this process's processor time. */
double bench_seconds(void);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* Each returns what went wrong, or NULL. */
const char *bench_tree(bench_figures *figures);
const char *bench_fuzzy(bench_figures *figures);

#endif
