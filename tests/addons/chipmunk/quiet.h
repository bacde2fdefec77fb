/* Debian's Chipmunk greets its first space on standard output, where only TAP may go. */
#ifndef TESTS_CHIPMUNK_QUIET_H
#define TESTS_CHIPMUNK_QUIET_H

#include <chipmunk/chipmunk.h>

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Gets the greeting over with, unseen. Call it before making a space. */
static inline void quiet_chipmunk(void) {
    fflush(stdout);
    const int kept = dup(STDOUT_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    if (kept >= 0 && nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        cpSpaceFree(cpSpaceNew());
        fflush(stdout);
        dup2(kept, STDOUT_FILENO);
    }
    close(kept);
    close(nowhere);
}

#endif
