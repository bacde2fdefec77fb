/* Connect Four on Lamina's game search. rules.c describes the game, solve.c finds exact scores, and
 * play.c plays within a budget. */
#include "commands.h"

int main(int count, char **arguments) {
    const console streams = {stdin, stdout, stderr};
    return connect4_run((const char *const *)arguments + 1, count - 1, &streams);
}
