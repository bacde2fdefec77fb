/* A server, a game in this process, and generals in processes of their own. */
#ifndef TESTS_RTS_THEATRE_H
#define TESTS_RTS_THEATRE_H

#include "rts/ai/staff/liaison.h"
#include "rts/match.h"
#include "shell/run.h"
#include "support/harness.h"
#include "support/nats_server.h"

#include <sys/types.h>

typedef struct far_general {
    pid_t id; /* 0 once it has ended */
    int status;
    char log[32];
} far_general;

typedef struct theatre {
    const char *program;
    test_server server;
    shell_run run;
    char line[1024];
    far_general generals[3];
    uint32_t last_arrival; /* the latest tick that had one */
} theatre;

extern theatre stage;

/* Ends whatever the last case left, and starts a server. */
void theatre_open(void);
void theatre_close(void);

/* Begins a headless game that keeps its past. The options follow --nats. */
void theatre_begin(const char *format, ...) LAM_PRINTF(1, 2);
void theatre_expect(lam_status status);

/* One tick. It first gives a general that is behind a moment to catch up, as a pace would. */
void theatre_tick(void);

/* Only a failure takes this many ticks. */
#define PLAY_UNTIL(condition)                                                                      \
    for (uint32_t ticks_left = 300 * MODEL_TICK_RATE; !(condition); theatre_tick()) {              \
        REQUIRE(ticks_left-- > 0 && !shell_run_is_done(&stage.run));                               \
    }

rts_match *theatre_match(void);
const staff *theatre_staff(void); /* of the side whose general is far */
liaison_record theatre_record(void);

/* Whether the general of that brain is in command. */
bool theatre_obeys(const char *brain);

far_general *general_start(const char *format, ...) LAM_PRINTF(1, 2);
void rival_game_start(const char *format, ...) LAM_PRINTF(1, 2); /* in a general's place */
bool general_has_ended(far_general *general);
void general_end(far_general *general, int signal);

/* Its standard error so far, until the next call. */
const char *general_log(const far_general *general);

#endif
