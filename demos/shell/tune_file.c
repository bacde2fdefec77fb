/* The file of --tuning: the keys of --set, each with its value. */
#include "numbers.h"
#include "tune.h"

#include <lamina/base/number.h>

#include <string.h>

typedef struct reading {
    shell_run *run;
    lam_draft draft;
    uint32_t lines[SHELL_MAX_TUNING]; /* on which each was given */
    shell_numbers numbers;
    lam_names number_lines;
} reading;

/* YAML's truths come in any case. */
static const char *text_of(const shell_setting *setting, const lam_value *item) {
    bool truth = false;
    if (setting->field.type == LAM_BOOL && lam_value_to_truth(item, &truth)) {
        return truth ? "on" : "off";
    }
    return item->text;
}

/* Says so, if it is not the first of its name and a single value. `earlier` is a line, or 0. */
static bool is_usable(reading *self, const char *name, const lam_value *item, uint32_t earlier) {
    if (earlier > 0) {
        lam_draft_fault_at(&self->draft, item->key_place, LAM_INVALID,
                           "'%s' was given already, on line %u", name, earlier);
    } else if (item->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(&self->draft, item->key_place, LAM_INVALID,
                           "'%s' needs a single value, but has %s", name,
                           lam_value_kind_text(item->kind));
    }
    return earlier == 0 && item->kind == LAM_VALUE_SCALAR;
}

static void read_number(reading *self, const char *name, const lam_value *item) {
    uint32_t earlier = 0;
    lam_error error;
    lam_names_find(&self->number_lines, name, &earlier);
    if (is_usable(self, name, item, earlier) &&
        shell_recipe_set_number(&self->run->options.recipe, name, item->text, &error) != LAM_OK) {
        lam_draft_fault_at(&self->draft, item->place, error.status, "%s", error.message);
    }
    lam_names_add(&self->number_lines, name, item->key_place.line, NULL);
}

static void read_value(reading *self, const char *name, const lam_value *item) {
    const shell_game *game = &self->run->game;
    shell_recipe *recipe = &self->run->options.recipe;
    lam_hint hint = {name};
    const shell_setting *setting =
        shell_setting_find(game->tuning, game->tuning_count, name, &hint);
    if (!setting && shell_numbers_have(&self->numbers, name, &hint)) {
        read_number(self, name, item);
        return;
    }
    if (!setting) {
        const bool is_option = shell_setting_find(game->options, game->option_count, name, NULL);
        lam_draft_fault_at(&self->draft, item->key_place, LAM_NOT_FOUND,
                           "%s has no tuning value '%s'%s", game->name, name,
                           is_option               ? "; it is an option of its own"
                           : *lam_hint_text(&hint) ? lam_hint_text(&hint)
                                                   : "; --help lists them");
        return;
    }
    const ptrdiff_t index = setting - game->tuning;
    lam_error error;
    if (is_usable(self, name, item, self->lines[index]) &&
        shell_setting_parse(setting, name, text_of(setting, item), recipe->settings, &error) !=
            LAM_OK) {
        lam_draft_fault_at(&self->draft, item->place, error.status, "%s", error.message);
    }
    self->lines[index] = item->key_place.line;
    recipe->overridden[index] = true;
}

static void read_map(reading *self, const char *group, const lam_value *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        const lam_value *item = &map->items[i];
        lam_word name;
        lam_format(name.text, sizeof name.text, "%s%s%s", group, *group ? "." : "", item->key);
        if (item->kind == LAM_VALUE_MAP) {
            read_map(self, name.text, item);
        } else {
            read_value(self, name.text, item);
        }
    }
}

static void read_tree(reading *self, const lam_value *tree) {
    if (tree->kind == LAM_VALUE_MAP) {
        read_map(self, "", tree);
    } else if (tree->kind != LAM_VALUE_NOTHING) {
        lam_draft_fault_at(&self->draft, tree->place, LAM_INVALID,
                           "write each value on a line of its own, as 'name: value', with a space "
                           "after the colon");
    }
}

lam_status shell_run_read_tuning(shell_run *run) {
    const char *path = run->options.tuning;
    reading self = {run, .numbers = {&run->game, &run->options.recipe}};
    lam_writer bytes = {0};
    const lam_loader disk = lam_data_disk();
    lam_error reason;
    lam_status status = disk.load(disk.user, path, &bytes, &reason);
    lam_write_uint8(&bytes, 0);
    if (status != LAM_OK || bytes.failed) {
        status = lam_error_set(&run->error, LAM_FAILED, "--tuning: cannot read '%.120s': %s", path,
                               status != LAM_OK ? reason.message : "out of memory");
    } else {
        const lam_file file = {path, (const char *)bytes.bytes, bytes.size - 1};
        const lam_value *tree = lam_data_parse(&self.draft, &file);
        if (tree) {
            read_tree(&self, tree);
        }
        lam_writer faults = {0};
        lam_draft_write_faults(&self.draft, &faults);
        fputs(faults.size > 0 && !faults.failed ? (const char *)faults.bytes : "", stderr);
        lam_writer_release(&faults);
        if (self.draft.failures > 0) {
            status = lam_error_set(&run->error, LAM_BAD_DATA, "cannot use '%.120s', %s", path,
                                   self.draft.fault_count > 0 ? "for the faults above"
                                                              : "for lack of memory");
        }
    }
    shell_numbers_release(&self.numbers);
    lam_names_release(&self.number_lines);
    lam_draft_release(&self.draft);
    lam_writer_release(&bytes);
    return status == LAM_OK ? shell_options_override(&run->options, &run->game, &run->error)
                            : status;
}
