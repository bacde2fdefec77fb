#include "recording.h"

#include "numbers.h"

#include <lamina/core/layer.h>

#include <string.h>

const lam_archive_format *shell_recording_format(void) {
    static const lam_archive_format format = {"PLAY", SHELL_RECORDING_VERSION, "recording"};
    return &format;
}

/* Without it, a damaged size would pass for a file that was cut short. */
uint32_t shell_frame_check(uint32_t kind, uint32_t size) {
    return (uint32_t)lam_hash_uint64(0, (uint64_t)(kind + 1) << 32 | size);
}

size_t shell_block_begin(lam_writer *bytes) {
    const size_t begun = bytes->size;
    const uint8_t frame[SHELL_FRAME_SIZE] = {0};
    lam_write_bytes(bytes, frame, sizeof frame);
    return begun;
}

void shell_block_end(lam_writer *bytes, size_t begun, shell_block kind) {
    if (bytes->failed) {
        return;
    }
    const size_t end = bytes->size;
    const uint32_t size = (uint32_t)(end - begun - SHELL_FRAME_SIZE);
    bytes->size = begun;
    lam_write_uint32(bytes, kind);
    lam_write_uint32(bytes, size);
    lam_write_uint32(bytes, shell_frame_check(kind, size));
    bytes->size = end;
}

static void end_archive(lam_writer *bytes, lam_archive *archive, size_t begun, shell_block kind) {
    if (lam_archive_end(archive) != LAM_OK) {
        bytes->failed = true;
    }
    shell_block_end(bytes, begun, kind);
}

/* Defaults are saved too, so that a recording outlives a change to them; but those that come from
 * a file are saved with it, and then `given` picks the others. */
static void save_settings(lam_archive *archive, const shell_setting *list, uint32_t count,
                          const void *settings, const bool *given, const char *numbers) {
    uint32_t saved = 0;
    lam_word key;
    lam_word value;
    for (const char *rest = numbers; shell_recipe_next_number(&rest, &key, &value);) {
        saved++;
    }
    for (uint32_t i = 0; i < count; i++) {
        saved += !given || given[i];
    }
    lam_archive_count(archive, saved, UINT32_MAX);
    for (uint32_t i = 0; i < count; i++) {
        if (!given || given[i]) {
            lam_archive_text(archive, list[i].name);
            lam_archive_text(archive, shell_setting_value(&list[i], settings).text);
        }
    }
    while (shell_recipe_next_number(&numbers, &key, &value)) {
        char marked[sizeof value.text + 1];
        snprintf(marked, sizeof marked, "%c%s", SHELL_NUMBER_MARK, value.text);
        lam_archive_text(archive, key.text);
        lam_archive_text(archive, marked);
    }
}

static void save_path(lam_archive *archive, const char *path) {
    char copy[SHELL_PATH_LENGTH];
    memcpy(copy, path, sizeof copy);
    const uint32_t length = lam_archive_count(archive, (uint32_t)strlen(copy), UINT32_MAX);
    lam_archive_values(archive, lam_type_table(LAM_UINT8), copy, length);
}

void shell_recording_begin(lam_writer *bytes, const shell_game *game, const shell_recipe *recipe,
                           const lam_world *world, lam_writer *edition) {
    lam_write_bytes(bytes, SHELL_RECORDING_MARK, SHELL_MARK_LENGTH);
    lam_write_uint32(bytes, SHELL_RECORDING_VERSION);

    const size_t begun = shell_block_begin(bytes);
    lam_archive archive;
    lam_archive_begin_save(&archive, shell_recording_format(), bytes);
    lam_archive_text(&archive, game->name);
    save_path(&archive, recipe->brain);
    lam_archive_number(&archive, recipe->seed);
    save_path(&archive, recipe->level);
    save_path(&archive, recipe->folder);
    shell_edition_transfer(edition, &archive);

    save_settings(&archive, game->options, game->option_count, recipe->settings, NULL, "");
    save_settings(&archive, game->tuning, game->tuning_count, recipe->settings,
                  game->tuning_form ? recipe->overridden : NULL, recipe->numbers);

    uint32_t layer_count = 0;
    while (lam_world_layer(world, layer_count)) {
        layer_count++;
    }
    lam_archive_count(&archive, layer_count, LAM_MAX_LAYERS);
    for (uint32_t i = 0; i < layer_count; i++) {
        lam_archive_text(&archive, lam_world_layer(world, i)->name);
    }
    if (game->match.remember) {
        const uint32_t size =
            lam_archive_count(&archive, (uint32_t)recipe->memory.size, UINT32_MAX);
        if (size > 0) {
            lam_archive_values(&archive, lam_type_table(LAM_UINT8), recipe->memory.bytes, size);
        }
    }
    end_archive(bytes, &archive, begun, SHELL_BLOCK_RECIPE);
}

static size_t begin_archive(lam_writer *bytes, lam_archive *archive) {
    const size_t begun = shell_block_begin(bytes);
    lam_archive_begin_save(archive, shell_recording_format(), bytes);
    return begun;
}

void shell_recording_add(lam_writer *bytes, const shell_tape *tape, uint32_t first) {
    lam_archive archive;
    const size_t begun = begin_archive(bytes, &archive);
    shell_tape_save(tape, first, &archive);
    end_archive(bytes, &archive, begun, SHELL_BLOCK_TICKS);
}

void shell_recording_add_change(lam_writer *bytes, shell_reload *change) {
    lam_archive archive;
    const size_t begun = begin_archive(bytes, &archive);
    lam_archive_number(&archive, change->tick);
    shell_edition_transfer(&change->edition, &archive);
    end_archive(bytes, &archive, begun, change->is_other ? SHELL_BLOCK_CHANGE : SHELL_BLOCK_RELOAD);
}

void shell_recording_add_cut(lam_writer *bytes, uint32_t tick, uint32_t changes) {
    lam_archive archive;
    const size_t begun = begin_archive(bytes, &archive);
    lam_archive_number(&archive, tick);
    lam_archive_number(&archive, changes);
    end_archive(bytes, &archive, begun, SHELL_BLOCK_CUT);
}

void shell_recording_add_state(lam_writer *bytes, lam_writer *state) {
    lam_archive archive;
    const size_t begun = begin_archive(bytes, &archive);
    shell_edition_transfer(state, &archive);
    end_archive(bytes, &archive, begun, SHELL_BLOCK_STATE);
}

void shell_changes_cut(shell_reload *changes, uint32_t *count, uint32_t kept) {
    while (*count > kept) {
        lam_writer_release(&changes[--*count].edition);
    }
}

void shell_recording_end(lam_writer *bytes) {
    shell_block_end(bytes, shell_block_begin(bytes), SHELL_BLOCK_END);
}
