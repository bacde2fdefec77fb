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
    struct shell_log *log;               /* NULL unless an option of log.h's is given */
    shell_audio *audio;
    struct shell_past *past; /* NULL if the match cannot be rewound */
    bool keeps_past;         /* even though nobody looks */
    const char *resumed;     /* the file that the next match starts from, if any */
    bool is_lost;            /* a rewind failed, and left no match or no view */
    bool has_reloaded;       /* for whoever says so to clear */

    shell_link link;               /* zeroed without --nats */
    shell_link_status link_status; /* as last told */
    lam_writer arrivals;

    shell_phase phase;
    shell_moment next;  /* what the next tick gets, unless it is replayed */
    uint32_t last_tick; /* where --seconds or a replay ends a match */
    uint32_t matches;   /* begun, not counting those behind the title */
    lam_writer result;  /* of the latest that ended */
    lam_error error;
    bool bad_usage; /* is what the error is about */
} shell_run;

/* Each leaves its failure in the run's error. */

/* Checks the game, and reads the command line into a zeroed run. */
lam_status shell_run_open(shell_run *run, const shell_game *game, int count, char **arguments);

/* Reads what the options name, and checks all that can be checked before a window opens. */
lam_status shell_run_prepare(shell_run *run);

/* Ends the current match, and begins one in SHELL_TITLE or SHELL_PLAYING. */
lam_status shell_run_begin(shell_run *run, shell_phase phase, uint64_t seed);

lam_status shell_run_tick(shell_run *run);

/* Reloads the data files if they have changed on the disk; but not in a replay, or in the past. */
lam_status shell_run_poll(shell_run *run, lam_data_outcome *outcome);

/* As shell_session_change(). In the past, or in a replay, it first drops the ticks that followed.
 */
lam_status shell_run_change(shell_run *run, const void *bytes, size_t size);

/* Whether the match that is being played has ended or used up its time. */
bool shell_run_is_done(const shell_run *run);

/* Completes the files and the result of a match that is being played, and enters SHELL_OVER.
 */
lam_status shell_run_end(shell_run *run);

void shell_run_release(shell_run *run);

/* Ends the current match, and goes on from a save or recording. If that is `refused`, the current
 * match is untouched. */
lam_status shell_run_load(shell_run *run, const char *path, bool *refused);

/* Where F5 saves. It makes the folder. */
lam_status shell_quick_save_path(const shell_game *game, char path[SHELL_PATH_LENGTH],
                                 lam_error *error);

/* ---- For rewinding and loading ---- */

/* Begins a match from the run's recording, which came from that file. */
lam_status shell_run_resume(shell_run *run, const char *path);

/* The recording's next tick, which neither the view nor the inspector is told of. */
lam_status shell_run_replay_unseen(shell_run *run);

/* The run's part of going on from the past, after the store's. */
lam_status shell_run_branch(shell_run *run);

lam_status shell_run_make_view(shell_run *run);

/* Plays in a window until the player quits. */
lam_status shell_run_window(shell_run *run);

#endif
