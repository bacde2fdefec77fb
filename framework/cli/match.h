/* A round robin: match.c plays it, and match_table.c adds it up. */
#ifndef LAMINA_CLI_MATCH_H
#define LAMINA_CLI_MATCH_H

#include "cli.h"

enum {
    MATCH_MOST_ENTRANTS = 64,
    MATCH_MOST_GAMES = 1000000,
};

typedef struct match_game {
    uint32_t player, opponent; /* entrants; the same, if it plays alone */
    uint32_t round;            /* from 0: one for each seed */
    /* 1, 0 or -1 as the player won, drew or lost; or, alone, its measure. NaN if there is none. */
    double result;
} match_game;

typedef struct match_event {
    const char *names[MATCH_MOST_ENTRANTS];
    uint32_t entrant_count;
    uint32_t first_seed, rounds;
    const char *measure; /* the key by which those who play alone are compared, or NULL */
    bool lowest;
    match_game *games; /* round by round; alone, each round's are in the entrants' order */
    uint32_t game_count;
} match_event;

/* Prints the table of the games that have a result. False if out of memory. */
bool match_print(const match_event *event, bool json);

#endif
