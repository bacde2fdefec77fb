/* A session's state: saving it, loading it, and the checkpoints that every run makes. */
#include "session.h"

#include <lamina/addons/lua.h>
#include <lamina/core/snapshot.h>

enum {
    MOST_PASSED_OVER = 60 /* checkpoints, whose ticks a load would have to repeat */
};

static lam_world *world_of(const shell_session *session) {
    return session->game->match.world(session->match);
}

static lam_status world_failure(const shell_session *session, lam_error *error) {
    *error = *lam_world_error(world_of(session));
    return error->status;
}

static void transfer_block(shell_session *session, shell_block kind, lam_archive *archive) {
    if (kind == SHELL_BLOCK_GAME) {
        session->game->match.transfer(session->match, archive);
        return;
    }
    session->layers_off = (uint32_t)lam_archive_number(archive, session->layers_off);
    if (session->game->match.transfer_ai) {
        session->game->match.transfer_ai(session->match, archive);
    }
}

static lam_status end_archive(lam_archive *archive, lam_error *error) {
    const lam_status status = lam_archive_end(archive);
    return status == LAM_OK
               ? LAM_OK
               : lam_error_set(error, status, "in a checkpoint: %s", archive->error.message);
}

static lam_status save_block(shell_session *session, shell_block kind, lam_writer *bytes,
                             lam_error *error) {
    const size_t begun = shell_block_begin(bytes);
    lam_status status = LAM_OK;
    if (kind != SHELL_BLOCK_WORLD) {
        lam_archive archive;
        lam_archive_begin_save(&archive, shell_recording_format(), bytes);
        transfer_block(session, kind, &archive);
        status = end_archive(&archive, error);
    } else if (lam_world_save(world_of(session), bytes) != LAM_OK) {
        status = world_failure(session, error);
    }
    if (status == LAM_OK) {
        shell_block_end(bytes, begun, kind);
    }
    return status;
}

static lam_status load_block(shell_session *session, shell_block kind, lam_reader block,
                             lam_error *error) {
    if (kind == SHELL_BLOCK_WORLD) {
        return lam_world_restore(world_of(session), block.bytes, block.size) == LAM_OK
                   ? LAM_OK
                   : world_failure(session, error);
    }
    lam_archive archive;
    if (lam_archive_begin_load(&archive, shell_recording_format(), block.bytes, block.size, NULL) ==
        LAM_OK) {
        transfer_block(session, kind, &archive);
    }
    return end_archive(&archive, error);
}

/* ---- States ---- */

lam_status shell_session_save_state(shell_session *session, lam_writer *bytes, lam_error *error) {
    for (shell_block kind = SHELL_BLOCK_GAME; kind <= SHELL_BLOCK_AI; kind++) {
        if (save_block(session, kind, bytes, error) != LAM_OK) {
            return error->status;
        }
    }
    return LAM_OK;
}

static lam_status load_blocks(shell_session *session, const lam_reader *blocks, lam_error *error) {
    for (shell_block kind = SHELL_BLOCK_GAME; kind <= SHELL_BLOCK_AI; kind++) {
        if (blocks[kind].bytes && load_block(session, kind, blocks[kind], error) != LAM_OK) {
            return error->status;
        }
    }
    return LAM_OK;
}

lam_status shell_session_load_state(shell_session *session, uint32_t tick, uint32_t changes,
                                    lam_reader *state, lam_error *error) {
    lam_reader blocks[SHELL_BLOCK_TICKS];
    if (!shell_state_split(state, blocks)) {
        return lam_error_set(error, LAM_BAD_DATA, "a checkpoint is damaged");
    }
    if (shell_session_write_ticks(session, error) != LAM_OK) {
        return error->status;
    }
    session->tick = tick;
    session->has_checkpoint = false;
    shell_tape_restart(&session->tape, tick);
    return shell_session_redo_changes(session, changes, error) == LAM_OK
               ? load_blocks(session, blocks, error)
               : error->status;
}

bool shell_session_runs_scripts(const shell_session *session) {
    const shell_match_def *def = &session->game->match;
    lam_inspected worlds[SHELL_MAX_WORLDS] = {{world_of(session)}};
    const uint32_t count = def->inspected ? def->inspected(session->match, worlds) : 1;
    for (uint32_t i = 0; i < count; i++) {
        if (lam_lua_measure(worlds[i].world).coroutines > 0) {
            return true;
        }
    }
    return false;
}

/* ---- Checkpoints ---- */

/* A physics space cannot be restored exactly, but two that are built from one state agree. So every
 * run builds its space anew at the same ticks, and a save that starts from one changes nothing. */
lam_status shell_session_make_checkpoint(shell_session *session, lam_error *error) {
    lam_writer *bytes = &session->scratch;
    bytes->size = 0;
    if (shell_session_write_ticks(session, error) != LAM_OK ||
        save_block(session, SHELL_BLOCK_GAME, bytes, error) != LAM_OK) {
        return error->status;
    }
    const lam_reader state = {bytes->bytes + SHELL_FRAME_SIZE, bytes->size - SHELL_FRAME_SIZE};
    if (load_block(session, SHELL_BLOCK_GAME, state, error) != LAM_OK) {
        return error->status;
    }
    /* A restore starts each coroutine again, so a save rather starts from before them. */
    const bool is_partial = shell_session_runs_scripts(session);
    if (is_partial && session->may_save && session->has_checkpoint &&
        !session->checkpoint_is_partial &&
        session->tape.count < MOST_PASSED_OVER * session->game->checkpoint_ticks) {
        return LAM_OK;
    }
    shell_tape_restart(&session->tape, session->tick);
    const bool opens_recording =
        session->recording.file && !session->recording_has_start && session->tick > 0;
    session->has_checkpoint = session->recording_has_start = true;
    session->checkpoint_is_partial = is_partial;
    if ((session->may_save || opens_recording) &&
        (save_block(session, SHELL_BLOCK_WORLD, bytes, error) != LAM_OK ||
         save_block(session, SHELL_BLOCK_AI, bytes, error) != LAM_OK)) {
        return error->status;
    }
    if (opens_recording) {
        lam_write_bytes(&session->pending, bytes->bytes, bytes->size);
    }
    const lam_writer earlier = session->checkpoint;
    session->checkpoint = *bytes;
    *bytes = earlier;
    return LAM_OK;
}

/* Turns bits in the recording's order of layers into the session's. */
static lam_status fit_layers(const shell_session *session, const shell_recording *recording,
                             uint32_t *layers_off, lam_error *error) {
    uint32_t fitted = 0;
    for (uint32_t i = 0; i < recording->layer_count; i++) {
        if (*layers_off >> i & 1) {
            const char *name = recording->layers[i].text;
            const uint32_t bit = shell_session_layer_bit(session, name, &(lam_hint){name});
            if (bit == 0) {
                return lam_error_set(error, LAM_BAD_DATA,
                                     "it switches the layer '%s', which this version lacks", name);
            }
            fitted |= bit;
        }
    }
    *layers_off = fitted;
    return LAM_OK;
}

lam_status shell_session_seek(shell_session *session, shell_recording *recording,
                              lam_error *error) {
    /* A checkpoint follows the reloads of its own tick. */
    session->tick = recording->tape.start;
    if (recording->blocks[SHELL_BLOCK_GAME].bytes &&
        shell_session_repeat_reloads(session, recording, error) != LAM_OK) {
        return error->status;
    }
    if (load_blocks(session, recording->blocks, error) != LAM_OK) {
        return error->status;
    }
    lam_status status = fit_layers(session, recording, &session->layers_off, error);
    const uint32_t count = recording->is_fitted ? 0 : recording->tape.count;
    for (uint32_t i = 0; status == LAM_OK && i < count; i++) {
        status = fit_layers(session, recording, &recording->tape.moments[i].layers_off, error);
    }
    recording->is_fitted = true;
    return status;
}
