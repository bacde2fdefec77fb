#include "match.h"

#include <string.h>

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "general") == 0) {
        return remote_main(count - 2, arguments + 2);
    }
    const shell_game rts = match_program();
    return shell_main(&rts, count, arguments);
}
