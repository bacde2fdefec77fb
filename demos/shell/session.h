/* One match as the shell runs it: its ticks, checkpoints, recording, trace and result. */
#ifndef DEMOS_SHELL_SESSION_H
#define DEMOS_SHELL_SESSION_H

#include "recording.h"

struct shell_trace {
    FILE *file;
    double seconds;
    const char *path; /* as the option gave it */
};

typedef struct shell_session {
    const shell_game *game;
    shell_recipe recipe; /* with its own copies of the settings and the memory */
    void *settings;      /* the recipe's, as changed since */
    void *filed, *read;  /* settings as the files in use gave them, and as those last read did */
    shell_start start;
    void *match;
    uint32_t tick;
    uint32_t layers_off;
    lam_field overrides[SHELL_MAX_TUNING];
    bool ticking;
    lam_error trouble; /* the world's latest failure since its files were last loaded, if any */

    bool loading;
    lam_writer refusal; /* the faults of the files from which the match could not start */
    lam_writer unsaid;  /* the world's warnings while the files load, a line each */
    lam_writer notices;
    bool has_news; /* among the notices; for whoever shows them to clear */

    shell_shelf shelf;
    lam_writer edition; /* the files that the match runs on */
    /* Those that it began with, and every reload or other change since. A save holds them all, as a
     * match may leave part of an edit for the next, and so differ from one begun with that edit. */
    lam_writer first_edition;
    shell_reload *changes;
    uint32_t change_count, change_capacity;
    uint32_t changes_made; /* fewer than there are, if it was rewound past some */
    uint32_t repeated;     /* how many of a recording's reloads have been made again */

    lam_writer checkpoint; /* the latest, as blocks; the AI's only if a file may need them */
    shell_tape tape;       /* the ticks since, while there is a recording or a save to write */
    lam_writer scratch;
    bool may_save; /* set it before the first tick, for shell_session_save() */
    bool has_checkpoint;
    bool checkpoint_is_partial; /* a script was under way, which no snapshot holds */

    uint32_t number; /* of the match, which its files carry; 0 if it has none */
    uint32_t first_recorded;
    uint32_t recorded,
        traced; /* the last tick in each file; a tick that is repeated is not added */
    bool recording_has_start;
    lam_writer pending;
    shell_output recording, save;
    shell_trace trace, lesson_rows;
    void *lessons; /* the game's, while their file is open */
} shell_session;

/* The session must stay where it is. Close it whether or not it opened; a zeroed one is closed. The
 * match starts from the files of `edition`, or with NULL from those on the disk. LAM_BAD_DATA means
 * that the recipe's memory was refused. */
lam_status shell_session_open(shell_session *session, const shell_game *game,
                              const shell_recipe *recipe, const lam_writer *edition,
                              uint32_t threads, lam_error *error);
void shell_session_close(shell_session *session);

/* Replaces the match by one as it was opened, for a state to be loaded into. After a failure there
 * may be no match. */
lam_status shell_session_remake(shell_session *session, lam_error *error);

/* Starts to write the files that the options name. From the second match of a run on, the match's
 * number follows each name. */
lam_status shell_session_begin_files(shell_session *session, const shell_options *options,
                                     uint32_t number, lam_error *error);

/* Completes them. Later ticks are written nowhere. */
lam_status shell_session_end_files(shell_session *session, lam_error *error);

/* Fits a recording's layer switches to a new session, and takes it to the recording's start. */
lam_status shell_session_seek(shell_session *session, shell_recording *recording, lam_error *error);

/* One tick. The moment's hash is ignored. */
lam_status shell_session_step(shell_session *session, const shell_moment *moment, lam_error *error);

/* The tape's next tick, which fails if the game's hash then differs from the tape's. */
lam_status shell_session_replay(shell_session *session, const shell_tape *tape, lam_error *error);

/* The second half of that, after the moment's tick. */
lam_status shell_session_compare(const shell_session *session, const shell_moment *moment,
                                 lam_error *error);

/* ---- session_files.c ---- */

/* Writes a save of this tick, and changes nothing. */
lam_status shell_session_save(shell_session *session, const char *path, lam_error *error);

/* After a rewind: drops the later changes, and the later ticks from the files, which it opens again
 * if they were completed. */
lam_status shell_session_branch(shell_session *session, const shell_options *options,
                                lam_error *error);

/* After a tick: adds its rows to the trace and the lessons, unless they have them already. */
lam_status shell_session_write_rows(shell_session *session, const shell_turn *turn,
                                    lam_error *error);

/* Closes those two as they stand. `error` may be NULL. */
lam_status shell_session_close_rows(shell_session *session, lam_error *error);

lam_status shell_session_write_ticks(shell_session *session, lam_error *error);

/* ---- session_state.c ---- */

/* Appends the blocks of the game, its world and the rest of its AI. */
lam_status shell_session_save_state(shell_session *session, lam_writer *bytes, lam_error *error);

/* Reads those, as of a tick at which so many changes had been made. It must not have made more. */
lam_status shell_session_load_state(shell_session *session, uint32_t tick, uint32_t changes,
                                    lam_reader *state, lam_error *error);

/* Whether a Lua coroutine is under way in any world, so that a state would not be whole. */
bool shell_session_runs_scripts(const shell_session *session);

lam_status shell_session_make_checkpoint(shell_session *session, lam_error *error);

/* ---- change.c ---- */

/* Carries out a change. Before a state is loaded, all earlier ones are made on a new match. */
lam_status shell_change_apply(shell_session *session, lam_reader bytes, lam_error *error);

/* ---- session_data.c ---- */

/* Between ticks, and not in the past: carries out a change and, unless that fails, records it. */
lam_status shell_session_change(shell_session *session, const void *bytes, size_t size,
                                lam_error *error);

/* After a rewind: makes its own changes again that are due by now, until `most` are made. */
lam_status shell_session_redo_changes(shell_session *session, uint32_t most, lam_error *error);

/* Between ticks: reloads the data files if they have changed on the disk. */
lam_status shell_session_poll(shell_session *session, lam_data_outcome *outcome, lam_error *error);

/* Makes those of a recording's reloads that are due by now. */
lam_status shell_session_repeat_reloads(shell_session *session, const shell_recording *recording,
                                        lam_error *error);

lam_status shell_session_take_edition(shell_session *session, lam_error *error);

/* As lam_data_faults() and lam_data_is_broken(). */
const char *shell_session_faults(const shell_session *session);
bool shell_session_is_broken(const shell_session *session);

/* ---- session_notices.c ---- */

/* The world's `on_report`. */
void shell_session_hear(void *user, const lam_error *report);

/* Begins the notices anew, after an attempt to load the files. */
void shell_session_gather_notices(shell_session *session, const char *faults);

/* The faults and warnings of the last attempt, which are for the caller to print, and the world's
 * warnings since, which were printed as they came. A line each. */
const char *shell_session_notices(const shell_session *session);

/* ---- Queries ---- */

uint64_t shell_session_hash(const shell_session *session);
double shell_session_seconds(const shell_session *session);

/* The name of a layer, from 0 until NULL. */
const char *shell_session_layer(const shell_session *session, uint32_t index);

/* Lists the layers that some archetype has, which are those with a number key; returns how many. */
uint32_t shell_session_used_layers(const shell_session *session, uint32_t indices[LAM_MAX_LAYERS]);

/* A layer's bit, or 0. Every name is offered to `hint`. */
uint32_t shell_session_layer_bit(const shell_session *session, const char *name, lam_hint *hint);

/* Replaces `text` with the result so far: one line of JSON, or a table for people. */
void shell_session_report(const shell_session *session, bool json, lam_writer *text);

#endif
