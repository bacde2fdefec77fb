#include "session.h"

#include <lamina/core/layer.h>

#include <stdlib.h>
#include <string.h>

static lam_world *world_of(const shell_session *session) {
    return session->game->match.world(session->match);
}

/* From the recipe, as if nothing had been changed since. */
static lam_status make_match(shell_session *session, const lam_writer *edition, lam_error *error) {
    const shell_game *game = session->game;
    const shell_recipe *recipe = &session->recipe;
    if (session->settings) {
        memcpy(session->settings, recipe->settings, game->settings_size);
    }
    session->start.override_count = 0;
    for (uint32_t i = 0; i < game->tuning_count; i++) {
        if (recipe->overridden[i]) {
            session->overrides[session->start.override_count++] = game->tuning[i].field;
        }
    }
    session->shelf.edition = edition;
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
    return session->match ? shell_session_take_edition(session, error) : LAM_FAILED;
}

/* The options' settings and memory may change while the match still needs them. */
static bool copy_recipe(shell_session *session, const shell_recipe *recipe) {
    const size_t size = session->game->settings_size;
    session->recipe = *recipe;
    session->recipe.memory = (lam_writer){0};
    lam_write_bytes(&session->recipe.memory, recipe->memory.bytes, recipe->memory.size);
    if (size > 0) {
        session->settings = calloc(4, size);
        if (!session->settings) {
            return false;
        }
        session->recipe.settings = memcpy((char *)session->settings + size, recipe->settings, size);
        session->filed = (char *)session->settings + 2 * size;
        session->read = (char *)session->settings + 3 * size;
    }
    return !session->recipe.memory.failed;
}

lam_status shell_session_open(shell_session *session, const shell_game *game,
                              const shell_recipe *recipe, const lam_writer *edition,
                              uint32_t threads, lam_error *error) {
    *session = (shell_session){.game = game, .tape = {game->controls}};
    if (!copy_recipe(session, recipe)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the settings");
    }
    session->start = (shell_start){
        .seed = recipe->seed,
        .brain = session->recipe.brain,
        .level = *recipe->level ? session->recipe.level : NULL,
        .settings = session->settings ? session->settings : recipe->settings,
        .world = {.seed = recipe->seed,
                  .tick_rate = (float)game->tick_rate,
                  .threads = threads,
                  .on_report = shell_session_hear,
                  .user = session},
        .folder = *recipe->folder ? session->recipe.folder : game->data_folder,
        .loader = shell_shelf_loader(&session->shelf),
        .overrides = session->overrides,
        .faults = &session->refusal,
        .session = session,
        .tuning_offset = game->tuning_offset,
        .numbers = session->recipe.numbers,
    };
    shell_shelf_open(&session->shelf, game->name, *recipe->folder ? NULL : game->data_folder);
    session->shelf.tops_up = recipe->rechosen;
    const lam_status status = make_match(session, edition, error);
    lam_write_bytes(&session->first_edition, session->edition.bytes, session->edition.size);
    return status;
}

lam_status shell_session_remake(shell_session *session, lam_error *error) {
    session->game->match.destroy(session->match);
    session->match = NULL;
    session->changes_made = 0;
    session->trouble.status = LAM_OK;
    return make_match(session, &session->first_edition, error);
}

void shell_session_close(shell_session *session) {
    shell_session_close_rows(session, NULL);
    if (session->match) {
        session->game->match.destroy(session->match);
    }
    shell_output_discard(&session->recording);
    shell_output_discard(&session->save);
    lam_writer_release(&session->checkpoint);
    lam_writer_release(&session->pending);
    lam_writer_release(&session->edition);
    lam_writer_release(&session->shelf.noted);
    lam_writer_release(&session->first_edition);
    shell_changes_cut(session->changes, &session->change_count, 0);
    lam_release(NULL, session->changes, session->change_capacity, sizeof(shell_reload));
    lam_writer_release(&session->recipe.memory);
    lam_writer_release(&session->scratch);
    free(session->settings);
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
    const bool due = session->tick >= session->recorded + session->game->tick_rate;
    return due ? shell_session_write_ticks(session, error) : LAM_OK;
}

lam_status shell_session_step(shell_session *session, const shell_moment *moment,
                              lam_error *error) {
    const shell_game *game = session->game;
    const bool is_due = session->tick % game->checkpoint_ticks == 0 || !session->has_checkpoint;
    if ((is_due && shell_session_make_checkpoint(session, error) != LAM_OK) ||
        switch_layers(session, moment->layers_off, error) != LAM_OK) {
        return error->status;
    }
    lam_error reason;
    reason.message[0] = '\0';
    const shell_turn turn = {moment->human, moment->controls, moment->arrivals,
                             moment->arrival_size};
    session->ticking = true;
    const lam_status status = game->match.step(session->match, &turn, &reason);
    session->ticking = false;
    session->tick++;
    /* A tick that failed is recorded too, so that the failure can be played again. */
    if ((session->recording.file || session->may_save) &&
        keep_moment(session, *moment, error) != LAM_OK) {
        return error->status;
    }
    if (status != LAM_OK) {
        return lam_error_set(error, status, "tick %u failed: %s", session->tick, reason.message);
    }
    return shell_session_write_rows(session, &turn, error);
}

lam_status shell_session_replay(shell_session *session, const shell_tape *tape, lam_error *error) {
    const shell_moment *moment = &tape->moments[session->tick - tape->start];
    return shell_session_step(session, moment, error) == LAM_OK
               ? shell_session_compare(session, moment, error)
               : error->status;
}

lam_status shell_session_compare(const shell_session *session, const shell_moment *moment,
                                 lam_error *error) {
    if (shell_session_hash(session) != moment->hash) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "the game first differs from the recording at tick %u (%.2f s): the "
                             "rules, the AI or their tuning have changed",
                             session->tick, shell_session_seconds(session));
    }
    return LAM_OK;
}
