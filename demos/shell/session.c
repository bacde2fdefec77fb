#include "session.h"

#include <lamina/addons/lua.h>
#include <lamina/core/layer.h>
#include <lamina/core/snapshot.h>

#include <errno.h>
#include <string.h>

static lam_world *world_of(const shell_session *session) {
    return session->game->match.world(session->match);
}

static lam_status world_failure(const shell_session *session, lam_error *error) {
    *error = *lam_world_error(world_of(session));
    return error->status;
}

lam_status shell_session_open(shell_session *session, const shell_game *game,
                              const shell_recipe *recipe, const lam_writer *edition,
                              uint32_t threads, lam_error *error) {
    *session = (shell_session){.game = game, .recipe = *recipe, .tape = {game->controls}};
    session->start = (shell_start){
        .seed = recipe->seed,
        .brain = session->recipe.brain,
        .level = *recipe->level ? session->recipe.level : NULL,
        .settings = recipe->settings,
        .world = {.seed = recipe->seed,
                  .tick_rate = (float)game->tick_rate,
                  .threads = threads,
                  .on_report = shell_session_hear,
                  .user = session},
        .folder = *recipe->folder ? session->recipe.folder : game->data_folder,
        .loader = shell_shelf_loader(&session->shelf),
        .overrides = session->overrides,
        .faults = &session->refusal,
    };
    for (uint32_t i = 0; i < game->tuning_count; i++) {
        if (recipe->overridden[i]) {
            session->overrides[session->start.override_count++] = game->tuning[i].field;
        }
    }
    shell_shelf_open(&session->shelf, game->name, *recipe->folder ? NULL : game->data_folder);
    session->shelf.edition = edition;
    session->shelf.tops_up = recipe->rechosen;
    lam_error_set(error, LAM_FAILED, "the game could not start");
    /* Debian's Chipmunk announces its debug build as the first space is made. */
    const int hushed = shell_stream_hush(stdout);
    session->loading = true;
    session->shelf.noting = true;
    session->match = game->match.create(&session->start, error);
    session->shelf.noting = false;
    session->loading = false;
    shell_stream_restore(stdout, hushed);
    session->shelf.edition = NULL;
    shell_session_gather_notices(session, shell_session_faults(session));
    if (session->match && recipe->memory.size > 0 &&
        game->match.recall(session->match, recipe->memory.bytes, recipe->memory.size, error) !=
            LAM_OK) {
        return LAM_BAD_DATA;
    }
    const lam_status status =
        session->match ? shell_session_take_edition(session, error) : LAM_FAILED;
    lam_write_bytes(&session->first_edition, session->edition.bytes, session->edition.size);
    return status;
}

void shell_session_close(shell_session *session) {
    if (session->match) {
        session->game->match.destroy(session->match);
    }
    if (session->trace.file) {
        fclose(session->trace.file);
    }
    shell_output_discard(&session->recording);
    shell_output_discard(&session->save);
    lam_writer_release(&session->checkpoint);
    lam_writer_release(&session->pending);
    lam_writer_release(&session->edition);
    lam_writer_release(&session->shelf.noted);
    lam_writer_release(&session->first_edition);
    lam_writer_release(&session->reloads);
    lam_writer_release(&session->refusal);
    lam_writer_release(&session->unsaid);
    lam_writer_release(&session->notices);
    shell_tape_release(&session->tape);
    *session = (shell_session){0};
}

uint64_t shell_session_hash(const shell_session *session) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    session->game->match.transfer(session->match, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

double shell_session_seconds(const shell_session *session) {
    return (double)session->tick / session->game->tick_rate;
}

const char *shell_session_layer(const shell_session *session, uint32_t index) {
    const lam_layer_def *layer = lam_world_layer(world_of(session), index);
    return layer ? layer->name : NULL;
}

uint32_t shell_session_used_layers(const shell_session *session, uint32_t indices[LAM_MAX_LAYERS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        if (lam_world_uses_layer(world_of(session), shell_session_layer(session, i))) {
            indices[count++] = i;
        }
    }
    return count;
}

uint32_t shell_session_layer_bit(const shell_session *session, const char *name, lam_hint *hint) {
    for (uint32_t i = 0; i < LAM_MAX_LAYERS && shell_session_layer(session, i); i++) {
        if (strcmp(shell_session_layer(session, i), name) == 0) {
            return 1U << i;
        }
        lam_hint_offer(hint, shell_session_layer(session, i));
    }
    return 0;
}

/* ---- Checkpoints ---- */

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

static lam_status save_block(shell_session *session, shell_block kind, lam_error *error) {
    const size_t begun = shell_block_begin(&session->checkpoint);
    lam_status status = LAM_OK;
    if (kind != SHELL_BLOCK_WORLD) {
        lam_archive archive;
        lam_archive_begin_save(&archive, shell_recording_format(), &session->checkpoint);
        transfer_block(session, kind, &archive);
        status = end_archive(&archive, error);
    } else if (lam_world_save(world_of(session), &session->checkpoint) != LAM_OK) {
        status = world_failure(session, error);
    }
    if (status == LAM_OK) {
        shell_block_end(&session->checkpoint, begun, kind);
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

static lam_status write_ticks(shell_session *session, lam_error *error) {
    if (!session->recording.file) {
        return LAM_OK;
    }
    shell_recording_add(&session->pending, &session->tape, session->recorded);
    session->recorded = session->tape.count;
    return shell_output_write(&session->recording, &session->pending, error);
}

/* A physics space cannot be restored exactly, but two that are built from one state agree. So every
 * run builds its space anew at the same ticks, and a save that starts from one changes nothing. */
static lam_status make_checkpoint(shell_session *session, lam_error *error) {
    lam_writer *bytes = &session->checkpoint;
    if (write_ticks(session, error) != LAM_OK) {
        return error->status;
    }
    shell_tape_restart(&session->tape, session->tick);
    session->recorded = 0;
    bytes->size = 0;
    if (save_block(session, SHELL_BLOCK_GAME, error) != LAM_OK) {
        return error->status;
    }
    const lam_reader state = {bytes->bytes + SHELL_FRAME_SIZE, bytes->size - SHELL_FRAME_SIZE};
    if (load_block(session, SHELL_BLOCK_GAME, state, error) != LAM_OK) {
        return error->status;
    }
    const bool opens_recording =
        session->recording.file && !session->has_checkpoint && session->tick > 0;
    session->has_checkpoint = true;
    session->checkpoint_is_partial = lam_lua_measure(world_of(session)).coroutines > 0;
    if ((session->save.file || opens_recording) &&
        (save_block(session, SHELL_BLOCK_WORLD, error) != LAM_OK ||
         save_block(session, SHELL_BLOCK_AI, error) != LAM_OK)) {
        return error->status;
    }
    if (opens_recording) {
        lam_write_bytes(&session->pending, bytes->bytes, bytes->size);
    }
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
    for (shell_block kind = SHELL_BLOCK_GAME; kind <= SHELL_BLOCK_AI; kind++) {
        if (recording->blocks[kind].bytes &&
            load_block(session, kind, recording->blocks[kind], error) != LAM_OK) {
            return error->status;
        }
    }
    lam_status status = fit_layers(session, recording, &session->layers_off, error);
    for (uint32_t i = 0; status == LAM_OK && i < recording->tape.count; i++) {
        status = fit_layers(session, recording, &recording->tape.moments[i].layers_off, error);
    }
    return status;
}

/* ---- Files ---- */

typedef struct numbered_path {
    char text[SHELL_PATH_LENGTH + 16];
} numbered_path;

static numbered_path number_path(const char *path, uint32_t number) {
    numbered_path numbered;
    if (number > 1) {
        snprintf(numbered.text, sizeof numbered.text, "%s.%u", path, number);
    } else {
        snprintf(numbered.text, sizeof numbered.text, "%s", path);
    }
    return numbered;
}

static lam_status refuse_trace(const shell_session *session, lam_error *error) {
    return lam_error_set(error, LAM_UNSUPPORTED, "cannot write '%.200s': %s", session->trace_path,
                         strerror(errno));
}

static void begin_file(shell_session *session) {
    shell_recording_begin(&session->pending, session->game, &session->recipe, world_of(session),
                          &session->first_edition);
    lam_write_bytes(&session->pending, session->reloads.bytes, session->reloads.size);
    session->pending.failed |= session->reloads.failed || session->first_edition.failed;
}

lam_status shell_session_begin_files(shell_session *session, const shell_options *options,
                                     uint32_t number, lam_error *error) {
    if ((options->record &&
         shell_output_open(&session->recording, number_path(options->record, number).text, error) !=
             LAM_OK) ||
        (options->save && shell_output_open(&session->save, number_path(options->save, number).text,
                                            error) != LAM_OK)) {
        return error->status;
    }
    if (options->trace) {
        session->trace_path = options->trace;
        session->trace.file = fopen(number_path(options->trace, number).text, "w");
        if (!session->trace.file) {
            return refuse_trace(session, error);
        }
        /* In a window there is time to write each row as it comes, for whoever follows the file. */
        setvbuf(session->trace.file, NULL, options->headless ? _IOFBF : _IOLBF, BUFSIZ);
        fputs("time,id,x,y\n", session->trace.file);
    }
    if (options->record) {
        begin_file(session);
    }
    return LAM_OK;
}

static lam_status seal(shell_session *session, shell_output *output, lam_error *error) {
    shell_recording_end(&session->pending);
    return shell_output_write(output, &session->pending, error) == LAM_OK
               ? shell_output_commit(output, error)
               : error->status;
}

lam_status shell_session_end_files(shell_session *session, lam_error *error) {
    if (session->recording.file && (write_ticks(session, error) != LAM_OK ||
                                    seal(session, &session->recording, error) != LAM_OK)) {
        return error->status;
    }
    /* A restore starts each coroutine again, so the ticks since would not repeat. */
    const bool lacks_checkpoint = session->checkpoint_is_partial || !session->has_checkpoint;
    if (session->save.file && lacks_checkpoint && make_checkpoint(session, error) != LAM_OK) {
        return error->status;
    }
    if (session->save.file) {
        begin_file(session);
        lam_write_bytes(&session->pending, session->checkpoint.bytes, session->checkpoint.size);
        shell_recording_add(&session->pending, &session->tape, 0);
        if (seal(session, &session->save, error) != LAM_OK) {
            return error->status;
        }
    }
    FILE *trace = session->trace.file;
    session->trace.file = NULL;
    if (trace) {
        const bool failed = ferror(trace);
        if (fclose(trace) != 0 || failed) {
            return refuse_trace(session, error);
        }
    }
    return LAM_OK;
}

/* ---- Ticks ---- */

static lam_status switch_layers(shell_session *session, uint32_t layers_off, lam_error *error) {
    const shell_match_def *def = &session->game->match;
    for (uint32_t i = 0; i < LAM_MAX_LAYERS && session->layers_off != layers_off; i++) {
        const uint32_t bit = 1U << i;
        if ((session->layers_off ^ layers_off) & bit) {
            const char *name = shell_session_layer(session, i);
            const bool on = !(layers_off & bit);
            if ((def->switch_layer
                     ? def->switch_layer(session->match, name, on)
                     : lam_world_switch_layer(world_of(session), name, on)) != LAM_OK) {
                return lam_error_set(error, LAM_FAILED, "cannot switch %s: %s", name,
                                     lam_world_error(world_of(session))->message);
            }
            session->layers_off ^= bit;
        }
    }
    return LAM_OK;
}

static lam_status keep_moment(shell_session *session, shell_moment moment, lam_error *error) {
    moment.hash = shell_session_hash(session);
    if (!shell_tape_add(&session->tape, &moment)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the recording");
    }
    /* A crash then loses a second at most. */
    const bool due = session->tape.count - session->recorded >= session->game->tick_rate;
    return due ? write_ticks(session, error) : LAM_OK;
}

lam_status shell_session_step(shell_session *session, const shell_moment *moment,
                              lam_error *error) {
    const shell_game *game = session->game;
    const bool is_due = session->tick % game->checkpoint_ticks == 0 || !session->has_checkpoint;
    if ((is_due && make_checkpoint(session, error) != LAM_OK) ||
        switch_layers(session, moment->layers_off, error) != LAM_OK) {
        return error->status;
    }
    lam_error reason;
    reason.message[0] = '\0';
    const shell_turn turn = {moment->human, moment->controls};
    session->ticking = true;
    const lam_status status = game->match.step(session->match, &turn, &reason);
    session->ticking = false;
    session->tick++;
    /* A tick that failed is recorded too, so that the failure can be played again. */
    if ((session->recording.file || session->save.file) &&
        keep_moment(session, *moment, error) != LAM_OK) {
        return error->status;
    }
    if (status != LAM_OK) {
        return lam_error_set(error, status, "tick %u failed: %s", session->tick, reason.message);
    }
    if (session->trace.file && game->match.trace) {
        session->trace.seconds = shell_session_seconds(session);
        game->match.trace(session->match, &session->trace);
    }
    return LAM_OK;
}

lam_status shell_session_replay(shell_session *session, const shell_tape *tape, lam_error *error) {
    const shell_moment *moment = &tape->moments[session->tick - tape->start];
    if (shell_session_step(session, moment, error) != LAM_OK) {
        return error->status;
    }
    if (shell_session_hash(session) != moment->hash) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "the game first differs from the recording at tick %u (%.2f s): the "
                             "rules, the AI or their tuning have changed",
                             session->tick, shell_session_seconds(session));
    }
    return LAM_OK;
}
