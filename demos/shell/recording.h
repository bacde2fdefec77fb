/* The file format of recordings and saves, which docs/demos.md lays out. A file is a row of blocks,
 * each a checksummed archive, so one that was cut short is good up to its last whole block.
 */
#ifndef DEMOS_SHELL_RECORDING_H
#define DEMOS_SHELL_RECORDING_H

#include "edition.h"
#include "options.h"
#include "parse.h"
#include "tape.h"

#define SHELL_RECORDING_MARK "LAMINREC"

/* Among the tuning values, it comes before that of an archetype's number. */
#define SHELL_NUMBER_MARK '$'

enum {
    SHELL_RECORDING_VERSION = 2,
    SHELL_MARK_LENGTH = sizeof SHELL_RECORDING_MARK - 1,
    SHELL_FRAME_SIZE = 12, /* bytes ahead of each block: its kind, its size and a check of both */
};

/* The numbers are stored, and blocks come in their order, but for reloads, which stand among the
 * ticks. */
typedef enum shell_block {
    SHELL_BLOCK_RECIPE,
    SHELL_BLOCK_GAME, /* these three are a checkpoint, which only a save starts from */
    SHELL_BLOCK_WORLD,
    SHELL_BLOCK_AI,
    SHELL_BLOCK_TICKS,  /* any number */
    SHELL_BLOCK_END,    /* empty */
    SHELL_BLOCK_RELOAD, /* a tick, and the data files from then on */
    SHELL_BLOCK_CHANGE, /* a tick, and another change */
    SHELL_BLOCK_CUT,    /* the game went on from an earlier tick */
    SHELL_BLOCK_STATE,  /* a save's own tick, for when the ticks do not repeat */
} shell_block;

typedef struct shell_reload {
    uint32_t tick; /* that it follows */
    lam_writer edition;
    bool is_other; /* it is no reload, and the bytes are for shell_change_apply() */
} shell_reload;

/* Releases all but the first `kept`. */
void shell_changes_cut(shell_reload *changes, uint32_t *count, uint32_t kept);

const lam_archive_format *shell_recording_format(void);
uint32_t shell_frame_check(uint32_t kind, uint32_t size);

/* ---- Writing. Running out of memory leaves the writer failed. ---- */

/* Frames whatever is appended between the two calls. */
size_t shell_block_begin(lam_writer *bytes);
void shell_block_end(lam_writer *bytes, size_t begun, shell_block kind);

void shell_recording_begin(lam_writer *bytes, const shell_game *game, const shell_recipe *recipe,
                           const lam_world *world, lam_writer *edition);
void shell_recording_add_change(lam_writer *bytes, shell_reload *change);
void shell_recording_add_cut(lam_writer *bytes, uint32_t tick, uint32_t changes);
void shell_recording_add_state(lam_writer *bytes, lam_writer *state);
void shell_recording_add(lam_writer *bytes, const shell_tape *tape, uint32_t first);
void shell_recording_end(lam_writer *bytes);

/* ---- Reading ---- */

typedef struct shell_recording {
    lam_writer file;
    lam_reader blocks[SHELL_BLOCK_TICKS]; /* those that come once; no bytes where absent */
    lam_word layers[LAM_MAX_LAYERS];
    uint32_t layer_count;
    shell_tape tape;
    lam_writer edition; /* the data files at its start */
    shell_reload *reloads;
    uint32_t reload_count, reload_capacity;
    lam_writer state; /* after the last tick; only a save has it */
    bool cut_short;
    bool is_fitted; /* the tape's layers are in a session's order */
    bool fell_back;
} shell_recording;

/* Checks the whole file, and fills the recipe from it. Release it even after a failure. */
lam_status shell_recording_read(shell_recording *recording, const char *path,
                                const shell_game *game, shell_recipe *recipe, lam_error *error);

/* Reads a checkpoint's three blocks into their places. False if they are not there. */
bool shell_state_split(lam_reader *state, lam_reader blocks[SHELL_BLOCK_TICKS]);

/* Makes a save start from its own tick, with no ticks to repeat. False if it has no such state. */
bool shell_recording_fall_back(shell_recording *recording);

void shell_recording_release(shell_recording *recording);

#endif
