/* Runs the shell as a command line would, and keeps what it prints. */
#ifndef TESTS_LAUNCH_H
#define TESTS_LAUNCH_H

#include "puck.h"
#include "support/harness.h"

typedef struct outcome {
    int status;
    char output[4096];
    char errors[1024];
} outcome;

/* The arguments are the words between the spaces. */
outcome launch_game(const shell_game *game, const char *format, ...) LAM_PRINTF(2, 3);
outcome launch(const char *format, ...) LAM_PRINTF(1, 2); /* the puck */

/* One of the numbers that --json printed, or NaN. */
double outcome_number(const outcome *result, const char *key);

/* Checks the exit status, that standard error says this, and that there is no result. */
#define CHECK_REFUSED(result, status, words)                                                       \
    check_refused(result, status, words, __FILE__, __LINE__)
void check_refused(outcome result, int status, const char *words, const char *file, int line);

/* Like test_run(), in a new folder that is then removed. */
int test_run_in_scratch(const test_case *cases, size_t count);

/* In the current folder, whose names contain the text. */
uint32_t count_files(const char *part);

#endif
