/* Keeps what matters of a game's output, in bounded memory however much it prints. */
#ifndef LAMINA_CLI_TRIALS_OUTPUT_H
#define LAMINA_CLI_TRIALS_OUTPUT_H

#include "trials.h"

/* The last bytes of a stream. */
typedef struct trial_tail {
    char bytes[400];
    size_t size;
} trial_tail;

void trial_tail_add(trial_tail *tail, const char *bytes, size_t size);

/* Adds ": " and the tail to the string `text`, on one line, unless it is blank. */
void trial_tail_quote(const trial_tail *tail, char *text, size_t room);

/* Replaces control characters and whatever is not UTF-8, so that it is safe to print and send. */
void trial_text_clean(char *text);

/* Finds the last JSON object, with at least one key, that is not inside another. If that is
 * broken or too large, there is none. */
typedef struct trial_sieve {
    size_t size;
    char unread[2 * TRIAL_MOST_JSON];
    char found[TRIAL_MOST_JSON + 1]; /* empty if none */
} trial_sieve;

void trial_sieve_start(trial_sieve *sieve);
void trial_sieve_add(trial_sieve *sieve, const char *bytes, size_t size);
void trial_sieve_finish(trial_sieve *sieve);

#endif
