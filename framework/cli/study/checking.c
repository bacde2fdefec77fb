/* What `lamina check` knows of studies, and of the files that they leave. */
#include "store.h"
#include "study.h"

#include "../files.h"

#include <lamina/addons/data.h>

#include <string.h>

static bool names_overrides(const char *name) {
    static const char ending[] = ".tuned.yaml";
    const size_t length = strlen(name);
    return strcmp(name, "overrides.yaml") == 0 ||
           (length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0);
}

static bool begins_as_overrides(const lam_file *file) {
    return strncmp(file->text, STUDY_OVERRIDES_HEADING, strlen(STUDY_OVERRIDES_HEADING)) == 0;
}

/* Only the game knows its keys and their ranges. */
static void check_overrides(lam_draft *draft, const lam_value *map) {
    if (map->kind != LAM_VALUE_MAP) {
        lam_draft_fault_at(draft, map->place, LAM_INVALID,
                           "an override file holds lines such as 'ship.thrust: 620', not %s",
                           lam_value_kind_text(map->kind));
        return;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        const lam_value *item = &map->items[i];
        if (item->kind == LAM_VALUE_MAP) {
            check_overrides(draft, item);
        } else if (item->kind != LAM_VALUE_SCALAR) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' takes a single value, not %s", item->key,
                               lam_value_kind_text(item->kind));
        }
    }
}

bool study_check(lam_draft *draft, const char *path) {
    if (cli_has_extension(path, ".journal")) {
        study_journal_check(draft, path);
        return true;
    }
    /* A name with no ending may be a pipe, which can be read only once. */
    if (!strchr(cli_file_name(path), '.')) {
        return false;
    }
    lam_draft loading = {.loader = lam_data_disk()};
    lam_file file;
    const bool is_read =
        lam_draft_load(&loading, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &file);
    const bool is_study = is_read && study_recognise(lam_data_parse(&loading, &file));
    const bool is_known =
        is_study ||
        (is_read && (names_overrides(cli_file_name(path)) || begins_as_overrides(&file)));
    file.path = path;
    const lam_value *root = is_known ? lam_data_parse(draft, &file) : NULL;
    if (root && is_study) {
        study_read(draft, root, 0, &(study){0});
    } else if (root && root->kind != LAM_VALUE_NOTHING) {
        check_overrides(draft, root);
    }
    lam_draft_release(&loading);
    return is_known;
}
