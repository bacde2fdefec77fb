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

enum {
    SHELL_RECORDING_VERSION = 1,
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
} shell_block;

const lam_archive_format *shell_recording_format(void);
uint32_t shell_frame_check(uint32_t kind, uint32_t size);

/* ---- Writing. Running out of memory leaves the writer failed. ---- */

/* Frames whatever is appended between the two calls. */
size_t shell_block_begin(lam_writer *bytes);
void shell_block_end(lam_writer *bytes, size_t begun, shell_block kind);

void shell_recording_begin(lam_writer *bytes, const shell_game *game, const shell_recipe *recipe,
                           const lam_world *world, lam_writer *edition);
void shell_recording_add_reload(lam_writer *bytes, uint32_t tick, lam_writer *edition);
void shell_recording_add(lam_writer *bytes, const shell_tape *tape, uint32_t first);
void shell_recording_end(lam_writer *bytes);

/* ---- Reading ---- */

typedef struct shell_reload {
    uint32_t tick; /* that it follows */
    lam_writer edition;
} shell_reload;

typedef struct shell_recording {
    lam_writer file;
    lam_reader blocks[SHELL_BLOCK_TICKS]; /* those that come once; no bytes where absent */
    lam_word layers[LAM_MAX_LAYERS];
    uint32_t layer_count;
    shell_tape tape;
    lam_writer edition; /* the data files at its start */
    shell_reload *reloads;
    uint32_t reload_count, reload_capacity;
    bool cut_short;
} shell_recording;

/* Checks the whole file, and fills the recipe from it. Release it even after a failure. */
lam_status shell_recording_read(shell_recording *recording, const char *path,
                                const shell_game *game, shell_recipe *recipe, lam_error *error);
void shell_recording_release(shell_recording *recording);

#endif
