/* A whole match with a bot in the seat, as `--headless --lives 1` plays it. */
#ifndef TESTS_PLATFORMER_OUTING_H
#define TESTS_PLATFORMER_OUTING_H

#include "platformer/match.h"

/* The parts of cunning. */
enum {
    OUTING_SIDESTEP = 1,
    OUTING_SPREAD = 2,
    OUTING_POSTING = 4,
    OUTING_FEINT = 8,
};

typedef struct outing_def {
    const char *rows;  /* a level of characters; or */
    const char *path;  /* a level's file; with neither, the game's three */
    const char *brain; /* "layered" */
    uint64_t seed;
    uint32_t lives; /* 1 */
    bool cunning;
    lam_allocator allocator; /* of the world */
    uint32_t forgoes;        /* parts of cunning, whose tuning is set to 0 */
    bool alone;              /* without the companion */
    uint32_t threads;
} outing_def;

/* It must stay where it is while it is open. */
typedef struct outing {
    outing_def def;
    match_settings settings;
    lam_field overrides[5];
    shell_start start;
    platformer_match *match;
    game_observation seen;
    uint32_t reports; /* failures and warnings of the world */
    lam_error error;
} outing;

/* Each is false on failure, with the reason in `error`. */
bool outing_open(outing *trip, const outing_def *def);
bool outing_step(outing *trip);                        /* the bot plays */
bool outing_press(outing *trip, match_controls human); /* a human does */

/* Until the game is over, or for so many seconds. */
game_tally outing_play(outing *trip, float seconds);

void outing_close(outing *trip);

enum {
    COURSE_ROWS = 16,
    COURSE_MOST_COLUMNS = 256,
};

typedef struct course_text {
    char text[COURSE_ROWS * (COURSE_MOST_COLUMNS + 1) + 1];
    int32_t width;
} course_text;

/* Level ground with its top at y = 14, the hero at the left and the finish at the right. */
course_text course_flat(int32_t width);

/* Fills a rectangle of cells, from its top left one. What is outside the level is left out. */
void course_draw(course_text *level, char symbol, int32_t column, int32_t row, int32_t columns,
                 int32_t rows);

/* A random run of gaps, walls, pillars, pipes, cannons, blocks, tunnels, dead ends and foes. Each
 * piece is within the hero's reach. */
course_text course_make(uint64_t seed, int32_t width);

#endif
