/* A worker's shift: it plays what a queue hands it, in local processes, until it is stopped. */
#ifndef LAMINA_CLI_TRIALS_SHIFT_H
#define LAMINA_CLI_TRIALS_SHIFT_H

#include "trials.h"

typedef struct trial_shift {
    trial_server server;
    const char *const *words; /* the program and its arguments, then NULL */
    uint32_t jobs;            /* one for each core */
    const char *keys; /* those that it accepts, between commas, with * for any letters; all */
    const char
        *options;     /* likewise, the program's options to which a trial may give values; none */
    uint32_t timeout; /* the most seconds that it gives a trial; what each asks for */
    bool patient;     /* wait for a server that is not there yet */
} trial_shift;

/* LAM_OK once it is stopped by a signal. */
lam_status trial_shift_work(const trial_shift *shift, lam_error *error);

#endif
