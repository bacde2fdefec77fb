/* One run of the program: what it does alike with and without a window. */
#ifndef DEMOS_SHELL_RUN_H
#define DEMOS_SHELL_RUN_H

#include "session.h"

typedef struct shell_run {
    shell_game game; /* with its defaults filled in */
    shell_options options;
    shell_recording recording; /* of --replay or --load */
    shell_session session;
    shell_setting tuning[SHELL_MAX_TUNING]; /* those of the game's `tuning_form` */
    lam_arena tuning_names;
    void *view; /* NULL if nobody looks */
    lam_canvas *canvas;
    struct shell_inspection *inspection; /* NULL if there is no inspector */
    shell_audio *audio;

    shell_phase phase;
    shell_moment next;  /* what the next tick gets, unless it is replayed */
    uint32_t last_tick; /* where --seconds or a replay ends a match */
    uint32_t matches;   /* begun, not counting those behind the title */
    lam_writer result;  /* of the latest that ended */
    lam_error error;
    bool bad_usage; /* is what the error is about */
} shell_run;

/* Each leaves its failure in the run's error. */

/* Reads what the options name, and checks all that can be checked before a window opens. */
lam_status shell_run_prepare(shell_run *run);

/* Ends the current match, and begins one in SHELL_TITLE or SHELL_PLAYING. */
lam_status shell_run_begin(shell_run *run, shell_phase phase, uint64_t seed);

lam_status shell_run_tick(shell_run *run);

/* Whether the match that is being played has ended or used up its time. */
bool shell_run_is_done(const shell_run *run);

/* Completes the files and the result of a match that is being played, and enters SHELL_OVER.
 */
lam_status shell_run_end(shell_run *run);

void shell_run_release(shell_run *run);

/* Plays in a window until the player quits. */
lam_status shell_run_window(shell_run *run);

#endif
