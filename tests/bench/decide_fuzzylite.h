/* The fuzzylite library, for C to call. */
#ifndef TESTS_BENCH_DECIDE_FUZZYLITE_H
#define TESTS_BENCH_DECIDE_FUZZYLITE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer_engine peer_engine;

/* From the FuzzyLite Language. NULL, having said why, if it is refused or not ready to run. */
peer_engine *peer_create(const char *text);
void peer_destroy(peer_engine *peer);

/* Reads a value for each input from each row, and writes the first output's. */
void peer_run(peer_engine *peer, const double *inputs, double *outputs, size_t rows);

#ifdef __cplusplus
}
#endif

#endif
