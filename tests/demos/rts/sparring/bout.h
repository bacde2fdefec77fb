/* A whole match with no window, run as the shell runs it: for tests and the benchmark. */
#ifndef TESTS_RTS_BOUT_H
#define TESTS_RTS_BOUT_H

#include "rts/match.h"
#include "shell/run.h"

typedef struct bout_def {
    const char *brain, *opponent; /* the opponent plays at its hardest */
    const char *level;            /* the game's own */
    uint32_t side;
    uint64_t seed;
    const char *without; /* a list of the player's layers */
    bool battle;         /* that scenario */
    const lam_writer *memory;
} bout_def;

typedef struct bout {
    shell_game game;
    match_settings settings;
    shell_setting scenario;
    shell_session session;
    shell_moment moment;
    game_commands none;
    rts_match *match;
    lam_error error;
} bout;

/* It must stay where it is. Close it whether or not it opened. */
bool bout_open(bout *played, const bout_def *def);
void bout_close(bout *played);

/* Plays until the match is over, or so many seconds from its start. False on failure. */
bool bout_play(bout *played, double seconds);

#endif
