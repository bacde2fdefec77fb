/* The smallest game that uses all of the shell: a puck that a human or one layer pushes along a
 * line. Like a physics engine, it has a cache that affects the result and cannot be saved.
 */
#ifndef TESTS_PUCK_H
#define TESTS_PUCK_H

#include "shell/shell.h"

typedef struct puck_settings {
    uint32_t surface; /* ice or sand */
    uint32_t lives;
    bool assist;
    float push;
    int32_t ends_at, fails_at, warns_at; /* ticks; 0 for never */
    int32_t slips_at;                    /* where the rules take a different turn */
} puck_settings;

enum {
    PUCK_LEFT,
    PUCK_RIGHT,
    PUCK_FIRE,
    PUCK_MAGNET, /* bound to one of the shell's keys */
    PUCK_CHECKPOINT_TICKS = 100,
};

shell_game puck_game(void);

#endif
