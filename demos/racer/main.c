#include "match.h"

int main(int count, char **arguments) {
    const shell_game racer = match_program();
    return shell_main(&racer, count, arguments);
}
