/* The far end of the bridge: a staff alone in a world, which keeps the game's time. */
#ifndef RTS_REMOTE_HEADQUARTERS_H
#define RTS_REMOTE_HEADQUARTERS_H

#include "remote.h"

typedef struct headquarters_def {
    shell_link link;
    const char *brain; /* the one that the game would have had */
    const char *level; /* the game's own */
    const char *folder;
    lam_loader loader;
    const char *overrides; /* as for lam_data_def */
    /* Asked a few times a second, and at least as often as something arrives. */
    bool (*should_stop)(void);
} headquarters_def;

/* Commands whichever game is on the channel, one after another, and tells standard error how it
 * goes. It fails for a bad file, another map, other rules at its first game, or when another
 * general takes over. */
lam_status headquarters_serve(const headquarters_def *def, lam_error *error);

/* Reads the files, and appends the description of the far world if `text` is given. */
lam_status headquarters_check(const headquarters_def *def, lam_describe_style style,
                              lam_writer *text, lam_error *error);

#endif
