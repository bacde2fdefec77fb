#include "recording.h"

#include "numbers.h"

#include <string.h>

static void load_settings(lam_archive *archive, const shell_setting *list, uint32_t count,
                          shell_recipe *recipe, bool *given) {
    for (uint32_t left = lam_archive_count(archive, 0, UINT32_MAX);
         left > 0 && lam_archive_is_ok(archive); left--) {
        const char *name = lam_archive_text(archive, "");
        const char *value = lam_archive_text(archive, "");
        const shell_setting *setting = shell_setting_find(list, count, name, NULL);
        lam_error error;
        if (*value == SHELL_NUMBER_MARK) {
            if (shell_recipe_set_number(recipe, name, value + 1, &error) != LAM_OK) {
                lam_archive_fail(archive, LAM_BAD_DATA, "%s", error.message);
            }
        } else if (!setting) {
            lam_archive_fail(archive, LAM_BAD_DATA, "it sets '%s', which this version lacks", name);
        } else if (shell_setting_parse(setting, name, value, recipe->settings, &error) != LAM_OK) {
            lam_archive_fail(archive, LAM_BAD_DATA, "%s", error.message);
        } else if (given) {
            given[setting - list] = true;
        }
    }
}

static void load_path(lam_archive *archive, char *path) {
    const uint32_t length = lam_archive_count(archive, 0, SHELL_PATH_LENGTH - 1);
    lam_archive_values(archive, lam_type_table(LAM_UINT8), path, length);
    path[length] = '\0';
}

static void load_reload(shell_recording *recording, bool is_other, lam_archive *archive) {
    if (!lam_reserve(NULL, &recording->reloads, &recording->reload_capacity,
                     recording->reload_count + 1, sizeof(shell_reload))) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for its data files");
        return;
    }
    shell_reload *reload = &recording->reloads[recording->reload_count++];
    *reload = (shell_reload){(uint32_t)lam_archive_number(archive, 0), .is_other = is_other};
    shell_edition_transfer(&reload->edition, archive);
}

static void load_cut(shell_recording *recording, lam_archive *archive) {
    shell_tape *tape = &recording->tape;
    const uint64_t tick = lam_archive_number(archive, 0);
    const uint64_t changes = lam_archive_number(archive, 0);
    if (tick < tape->start || tick - tape->start > tape->count ||
        changes > recording->reload_count) {
        lam_archive_fail(archive, LAM_BAD_DATA, "it goes back to a tick that it lacks");
        return;
    }
    tape->count = (uint32_t)tick - tape->start;
    shell_changes_cut(recording->reloads, &recording->reload_count, (uint32_t)changes);
}

static void load_memory(lam_archive *archive, lam_writer *memory) {
    const uint32_t size = lam_archive_count(archive, 0, UINT32_MAX);
    memory->size = 0;
    if (size > 0 && lam_write_space(memory, size)) {
        lam_archive_values(archive, lam_type_table(LAM_UINT8), memory->bytes, size);
    } else if (size > 0) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for what the AI remembers");
    }
}

static void load_recipe(shell_recording *recording, const shell_game *game, shell_recipe *recipe,
                        lam_archive *archive) {
    const char *name = lam_archive_text(archive, "");
    if (strcmp(name, game->name) != 0) {
        lam_archive_fail(archive, LAM_BAD_DATA, "it is a recording of %s, not of %s", name,
                         game->name);
    }
    load_path(archive, recipe->brain);
    if (!shell_brain_is_known(game, recipe->brain, NULL)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "it needs the brain '%.100s', which this version lacks", recipe->brain);
    }
    recipe->seed = lam_archive_number(archive, 0);
    load_path(archive, recipe->level);
    load_path(archive, recipe->folder);
    shell_edition_transfer(&recording->edition, archive);

    load_settings(archive, game->options, game->option_count, recipe, NULL);
    load_settings(archive, game->tuning, game->tuning_count, recipe, recipe->overridden);

    recording->layer_count = lam_archive_count(archive, 0, LAM_MAX_LAYERS);
    for (uint32_t i = 0; i < recording->layer_count; i++) {
        snprintf(recording->layers[i].text, sizeof(lam_word), "%s", lam_archive_text(archive, ""));
    }
    if (game->match.remember) {
        load_memory(archive, &recipe->memory);
    }
}

static lam_status load_block(shell_recording *recording, shell_block kind, lam_reader block,
                             const shell_game *game, shell_recipe *recipe, lam_error *error) {
    if (kind < SHELL_BLOCK_TICKS) {
        recording->blocks[kind] = block;
    }
    /* A checkpoint's blocks are checked as they are loaded into a match. */
    if ((kind != SHELL_BLOCK_RECIPE && kind < SHELL_BLOCK_TICKS) || kind == SHELL_BLOCK_END) {
        return LAM_OK;
    }
    lam_archive archive;
    lam_archive_begin_load(&archive, shell_recording_format(), block.bytes, block.size, NULL);
    if (kind == SHELL_BLOCK_RECIPE) {
        load_recipe(recording, game, recipe, &archive);
    } else if (kind == SHELL_BLOCK_RELOAD || kind == SHELL_BLOCK_CHANGE) {
        load_reload(recording, kind == SHELL_BLOCK_CHANGE, &archive);
    } else if (kind == SHELL_BLOCK_CUT) {
        load_cut(recording, &archive);
    } else if (kind == SHELL_BLOCK_STATE) {
        shell_edition_transfer(&recording->state, &archive);
    } else {
        shell_tape_load(&recording->tape, &archive);
    }
    const lam_status status = lam_archive_end(&archive);
    *error = archive.error;
    return status;
}

static bool may_follow(uint32_t kind, uint32_t previous) {
    if (previous == SHELL_BLOCK_GAME || previous == SHELL_BLOCK_WORLD) {
        return kind == previous + 1;
    }
    if (previous == SHELL_BLOCK_STATE) {
        return kind == SHELL_BLOCK_END;
    }
    if (kind == SHELL_BLOCK_GAME) {
        return previous == SHELL_BLOCK_RECIPE || previous == SHELL_BLOCK_CUT;
    }
    return kind >= SHELL_BLOCK_TICKS && kind <= SHELL_BLOCK_STATE;
}

static lam_status load_blocks(shell_recording *recording, lam_reader *file, const shell_game *game,
                              shell_recipe *recipe, lam_error *error) {
    for (uint32_t previous = SHELL_BLOCK_RECIPE; previous != SHELL_BLOCK_END;) {
        const size_t place = file->at;
        const uint32_t kind = lam_read_uint32(file);
        const uint32_t size = lam_read_uint32(file);
        const uint32_t check = lam_read_uint32(file);
        const bool in_order = recording->blocks[SHELL_BLOCK_RECIPE].bytes
                                  ? may_follow(kind, previous)
                                  : kind == SHELL_BLOCK_RECIPE;
        if (!file->failed && (check != shell_frame_check(kind, size) || !in_order)) {
            return lam_error_set(error, LAM_BAD_DATA, "it is damaged at byte %zu", place);
        }
        const lam_reader block = {lam_read_bytes(file, size), size};
        if (file->failed) {
            recording->cut_short = true;
            return recording->tape.count > 0
                       ? LAM_OK
                       : lam_error_set(error, LAM_BAD_DATA,
                                       "it is cut short before its first tick");
        }
        if (load_block(recording, (shell_block)kind, block, game, recipe, error) != LAM_OK) {
            return error->status;
        }
        previous = kind == SHELL_BLOCK_RELOAD || kind == SHELL_BLOCK_CHANGE ? previous : kind;
    }
    if (file->at != file->size) {
        return lam_error_set(error, LAM_BAD_DATA, "it is damaged: more follows its end at byte %zu",
                             file->at);
    }
    return LAM_OK;
}

static lam_status load_file(shell_recording *recording, const shell_game *game,
                            shell_recipe *recipe, lam_error *error) {
    lam_reader file = {recording->file.bytes, recording->file.size};
    const uint8_t *mark = lam_read_bytes(&file, SHELL_MARK_LENGTH);
    if (!mark || memcmp(mark, SHELL_RECORDING_MARK, SHELL_MARK_LENGTH) != 0) {
        return lam_error_set(error, LAM_BAD_DATA, "it is %s",
                             file.size ? "not a Lamina recording or save" : "empty");
    }
    const uint32_t version = lam_read_uint32(&file);
    if (version > SHELL_RECORDING_VERSION) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "its format is version %u, newer than this program's %d; play it with "
                             "a newer Lamina",
                             version, SHELL_RECORDING_VERSION);
    }
    if (version == 0 && !file.failed) {
        return lam_error_set(error, LAM_BAD_DATA, "it is damaged at byte %d", SHELL_MARK_LENGTH);
    }
    if (load_blocks(recording, &file, game, recipe, error) != LAM_OK) {
        return error->status;
    }
    if (recording->tape.start > 0 && !recording->blocks[SHELL_BLOCK_AI].bytes) {
        return lam_error_set(error, LAM_BAD_DATA, "it is damaged: its first %u ticks are missing",
                             recording->tape.start);
    }
    return LAM_OK;
}

lam_status shell_recording_read(shell_recording *recording, const char *path,
                                const shell_game *game, shell_recipe *recipe, lam_error *error) {
    *recording = (shell_recording){.tape = {game->controls}};
    if (shell_file_read(path, &recording->file, error) != LAM_OK) {
        return error->status;
    }
    lam_error reason;
    if (load_file(recording, game, recipe, &reason) != LAM_OK) {
        return lam_error_set(error, reason.status, "cannot play '%.120s': %s", path,
                             reason.message);
    }
    return LAM_OK;
}

bool shell_state_split(lam_reader *state, lam_reader blocks[SHELL_BLOCK_TICKS]) {
    for (uint32_t kind = SHELL_BLOCK_GAME; kind <= SHELL_BLOCK_AI; kind++) {
        const bool in_order = lam_read_uint32(state) == kind;
        const uint32_t size = lam_read_uint32(state);
        const bool is_sound = lam_read_uint32(state) == shell_frame_check(kind, size);
        blocks[kind] = (lam_reader){lam_read_bytes(state, size), size};
        if (!in_order || !is_sound || state->failed) {
            return false;
        }
    }
    return true;
}

bool shell_recording_fall_back(shell_recording *recording) {
    lam_reader state = {recording->state.bytes, recording->state.size};
    if (recording->fell_back || !shell_state_split(&state, recording->blocks)) {
        return false;
    }
    shell_tape_restart(&recording->tape, recording->tape.start + recording->tape.count);
    recording->fell_back = true;
    return true;
}

void shell_recording_release(shell_recording *recording) {
    lam_writer_release(&recording->file);
    shell_tape_release(&recording->tape);
    lam_writer_release(&recording->edition);
    lam_writer_release(&recording->state);
    shell_changes_cut(recording->reloads, &recording->reload_count, 0);
    lam_release(NULL, recording->reloads, recording->reload_capacity, sizeof(shell_reload));
}
