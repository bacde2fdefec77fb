/* One match as the shell runs it: its ticks, checkpoints, recording, trace and result. */
#ifndef DEMOS_SHELL_SESSION_H
#define DEMOS_SHELL_SESSION_H

#include "recording.h"

struct shell_trace {
    FILE *file;
    double seconds;
};

typedef struct shell_session {
    const shell_game *game;
    shell_recipe recipe;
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
    /* Those that it began with, and the blocks of every reload since. A save holds them all, as a
     * match may leave part of an edit for the next, and so differ from one begun with that edit. */
    lam_writer first_edition, reloads;
    uint32_t repeated; /* how many of a recording's reloads have been made again */

    lam_writer checkpoint; /* the latest, as blocks; the AI's only if a file may need them */
    shell_tape tape;       /* the ticks since, while there is a recording or a save to write */
    uint32_t recorded;     /* how many of those the recording has */
    bool has_checkpoint;
    bool checkpoint_is_partial; /* a script was under way, which no snapshot holds */
    lam_writer pending;
    shell_output recording, save;
    shell_trace trace;
    const char *trace_path;
} shell_session;

/* The session must stay where it is. Close it whether or not it opened; a zeroed one is closed. The
 * match starts from the files of `edition`, or with NULL from those on the disk. LAM_BAD_DATA means
 * that the recipe's memory was refused. */
lam_status shell_session_open(shell_session *session, const shell_game *game,
                              const shell_recipe *recipe, const lam_writer *edition,
                              uint32_t threads, lam_error *error);
void shell_session_close(shell_session *session);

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

/* ---- session_data.c ---- */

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
