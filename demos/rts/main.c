#include "match.h"

int main(int count, char **arguments) {
    const shell_game rts = match_program();
    return shell_main(&rts, count, arguments);
}
