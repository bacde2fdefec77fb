/* The same tests of saving and rewinding, for each game. Given arguments, the test program is the
 * game itself, which is how a save is loaded in a new process.
 *
 * For a wider sweep, LAMINA_REWIND replaces the game's options and LAMINA_REWIND_TICKS says how
 * many random ticks to try. Only the first test then runs, and it prints how long its seeks took.
 */
#ifndef TESTS_REWINDING_H
#define TESTS_REWINDING_H

#include "shell/shell.h"

typedef struct rewinding_def {
    const char *options;       /* with --seconds, for more than one checkpoint */
    const char *other_options; /* optional: a second run for the first test */
    const char *layer;         /* whose loss changes the game */
    const char *old, *fresh;   /* an edit to tuning.yaml that changes it too */
} rewinding_def;

/* Each game's file has one. */
rewinding_def rewinding_of_game(void);

int tested_main(const shell_game *played, int count, char **arguments);

#endif
