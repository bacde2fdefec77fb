#include "match.h"

int main(int count, char **arguments) {
    const shell_game platformer = match_program();
    return shell_main(&platformer, count, arguments);
}
