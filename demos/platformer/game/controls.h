/* What a player, or any other character, can do in one tick. A zeroed value does nothing. */
#ifndef PLATFORMER_GAME_CONTROLS_H
#define PLATFORMER_GAME_CONTROLS_H

#include <lamina/base/maths.h>

enum {
    GAME_MAX_THINGS = 256, /* awake at once */
    GAME_MAX_POSTINGS = 8, /* in one tick */
};

/* Opposite directions cancel. Only what flies heeds UP and DOWN. */
typedef enum game_button {
    GAME_LEFT = 1,
    GAME_RIGHT = 2,
    GAME_JUMP = 4,
    GAME_RUN = 8,
    GAME_THROW = 16, /* throws if the thrower has a shot and is ready */
    GAME_UP = 32,
    GAME_DOWN = 64,
} game_button;

/* For a foe, the companion or the ghost. */
typedef struct game_command {
    uint32_t id; /* of the thing */
    uint32_t buttons;
    lam_vec2 aim; /* where a throw should land; zero for straight ahead */
    bool guarded; /* a stomp or a shot bounces off it in this tick, if its breed `guards` */
    bool strikes; /* it hurts along the ground in this tick, as far as its breed's `reach` */
} game_command;

/* Moves a foe that sleeps off the screen to another cell off the screen, within the tuning's reach
 * of its home. Any other posting is ignored. */
typedef struct game_posting {
    uint32_t sleeper; /* a game_sleeper's `spawn` */
    int32_t column, row;
} game_posting;

typedef struct game_controls {
    uint32_t hero; /* game_button bits */
    bool give_up;  /* ends the game, lost */
    bool ghost;    /* the player would like the ghost's help after repeated failure */

    game_command commands[GAME_MAX_THINGS];
    uint32_t command_count;
    game_posting postings[GAME_MAX_POSTINGS];
    uint32_t posting_count;
} game_controls;

#endif
