/* Making a set, its settings, and what can be asked of it. */
#include "set.h"

#include <math.h>
#include <string.h>

static lam_status no_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a set of files");
}

static lam_status no_set(lam_error *error) {
    lam_error_set(error, LAM_INVALID, "the set of files is NULL");
    return LAM_INVALID;
}

static lam_status take_kinds(lam_data *data, const lam_data_def *def, lam_error *error) {
    data->documents = lam_arena_allocate(&data->paths, def->kind_count, sizeof *data->documents);
    if (!data->documents) {
        return no_memory(error);
    }
    for (uint32_t i = 0; i < def->kind_count; i++) {
        const lam_document_kind *kind = &def->kinds[i];
        if (!kind->name || !kind->form) {
            return lam_error_set(error, LAM_INVALID, "a kind of document needs a name and a form");
        }
        if (strcmp(kind->name, LAMI_NAMES_DOCUMENT) == 0) {
            return lam_error_set(error, LAM_INVALID,
                                 "'%s' is the kind of the names file; choose another", kind->name);
        }
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(def->kinds[j].name, kind->name) == 0) {
                return lam_error_set(error, LAM_INVALID, "two kinds of document are named '%s'",
                                     kind->name);
            }
        }
        data->documents[data->document_count++].kind = *kind;
    }
    return LAM_OK;
}

static lam_status set_up(lam_data *data, const lam_data_def *def, lam_error *error) {
    lam_status status = lam_list_check("kind_count", def->kinds, def->kind_count, 1024, error);
    if (status == LAM_OK) {
        status = lam_list_check("constant_count", def->constants, def->constant_count, 4096, error);
    }
    data->levels = def->levels ? lam_arena_copy_text(&data->paths, def->levels) : NULL;
    if (status == LAM_OK) {
        status = def->levels && !data->levels ? no_memory(error) : take_kinds(data, def, error);
    }
    for (uint32_t i = 0; status == LAM_OK && i < def->constant_count; i++) {
        status =
            lam_data_set_constant(data, def->constants[i].name, def->constants[i].value, error);
    }
    if (status == LAM_OK && def->overrides) {
        status = lami_overrides_read(&data->overrides, &data->paths, def->overrides, error);
    }
    return status == LAM_OK ? lam_data_set_difficulty(data, def->difficulty, error) : status;
}

lam_data *lam_data_create(const lam_data_def *def, lam_error *error) {
    const lam_data_def none = {0};
    def = def ? def : &none;
    const lam_allocator allocator =
        !def->allocator.resize && def->world ? *lam_world_allocator(def->world) : def->allocator;
    lam_data *data = lam_allocate(&allocator, 1, sizeof *data);
    if (!data) {
        no_memory(error);
        return NULL;
    }
    *data = (lam_data){allocator,
                       def->world,
                       {allocator},
                       {allocator},
                       .watch = {allocator, def->loader.load ? def->loader : lam_data_disk()},
                       .faults = {allocator}};
    if (set_up(data, def, error) != LAM_OK) {
        lam_data_destroy(data);
        return NULL;
    }
    return data;
}

void lam_data_destroy(lam_data *data) {
    if (!data) {
        return;
    }
    const lam_allocator allocator = data->allocator;
    lami_attempts_release(data, data->kept);
    lami_watch_release(&data->watch);
    lam_release(&allocator, data->constants.items, data->constants.capacity,
                sizeof *data->constants.items);
    lam_release(&allocator, data->entries, data->entry_capacity, sizeof *data->entries);
    lam_writer_release(&data->faults);
    lam_names_release(&data->texts);
    lam_arena_release(&data->paths);
    lam_release(&allocator, data, 1, sizeof *data);
}

/* Gives the path as a draft would ask for it. */
static lam_status note_path(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)bytes;
    (void)error;
    *(const char **)user = path;
    return LAM_OK;
}

lam_status lam_data_hold(lam_data *data, const lam_file *file, lam_error *error) {
    if (!data || !file || !file->path || !*file->path) {
        return data ? lam_error_set(error, LAM_INVALID, "a file to hold needs a path")
                    : no_set(error);
    }
    lam_file tidy = *file;
    lam_draft draft = {{data->allocator}, {note_path, &tidy.path}};
    const lam_status status = lami_load_path(&draft, file->path, &(lam_file){0})
                                  ? lami_watch_hold(&data->watch, &tidy, error)
                                  : no_memory(error);
    lam_draft_release(&draft);
    return status;
}

lam_status lam_data_set_constant(lam_data *data, const char *name, double value, lam_error *error) {
    if (!data) {
        return no_set(error);
    }
    if (!name || !lam_name_letter(name) || !isfinite(value)) {
        return lam_error_set(error, LAM_INVALID,
                             "constant '%s' needs a finite value, and a name that begins with a "
                             "letter, without the '$'",
                             name ? name : "");
    }
    lami_constants *all = &data->constants;
    uint32_t at = 0;
    while (at < all->count && strcmp(all->items[at].name, name) != 0) {
        at++;
    }
    lam_error reason;
    const char *kept = lam_names_add(&data->texts, name, 0, &reason);
    if (!kept) {
        return lam_error_set(error, reason.status, "constant: %s", reason.message);
    }
    if (!lam_reserve(&data->allocator, &all->items, &all->capacity, at + 1, sizeof *all->items)) {
        return no_memory(error);
    }
    data->watch.is_stale |=
        data->watch.watched.count > 0 && (at == all->count || all->items[at].value != value);
    all->items[at] = (lam_data_constant){kept, value};
    all->count += at == all->count;
    return LAM_OK;
}

lam_status lami_check_difficulty(const lam_data *data, const char *level, lam_error *error) {
    const char *levels = data->levels;
    lam_hint hint = {level};
    for (lam_word word; level && lam_word_next(&levels, &word);) {
        if (strcmp(word.text, level) == 0) {
            return LAM_OK;
        }
        lam_hint_offer(&hint, word.text);
    }
    return level && data->levels
               ? lam_error_set(error, LAM_NOT_FOUND, "there is no difficulty '%s', only: %s%s",
                               level, data->levels, lam_hint_text(&hint))
               : LAM_OK;
}

lam_status lam_data_set_difficulty(lam_data *data, const char *level, lam_error *error) {
    level = level && *level ? level : NULL;
    if (!data) {
        return no_set(error);
    }
    const lam_status status = lami_check_difficulty(data, level, error);
    if (status != LAM_OK) {
        return status;
    }
    lam_error reason;
    const char *kept = level ? lam_names_add(&data->texts, level, 0, &reason) : NULL;
    if (level && !kept) {
        return lam_error_set(error, reason.status, "difficulty: %s", reason.message);
    }
    data->watch.is_stale |= data->watch.watched.count > 0 && kept != data->difficulty;
    data->difficulty = kept;
    return LAM_OK;
}

const void *lam_data_document(const lam_data *data, const char *kind) {
    for (uint32_t i = 0; data && kind && i < data->document_count; i++) {
        if (strcmp(data->documents[i].kind.name, kind) == 0) {
            return data->documents[i].value;
        }
    }
    return NULL;
}

const char *lam_data_faults(const lam_data *data) {
    if (data && data->faults.failed) {
        return "out of memory for the text of the faults\n";
    }
    return data && data->faults.size > 0 ? (const char *)data->faults.bytes : "";
}

bool lam_data_is_broken(const lam_data *data) {
    return data && (data->reload_failed || data->addition_failed);
}

bool lam_data_file_at(const lam_data *data, uint32_t index, lam_file *file) {
    if (!data || !file || index >= data->watch.watched.count) {
        return false;
    }
    const lami_watched *watched = &data->watch.watched.items[index];
    const bool was_read = watched->used.outcome.status == LAM_OK;
    *file = (lam_file){(const char *)watched->path.bytes,
                       was_read ? (const char *)watched->used.bytes.bytes : NULL,
                       watched->used.bytes.size};
    return true;
}

void lam_data_add_source(lam_archetype_def *def, const lam_source_def *source) {
    for (uint32_t i = 0; i < def->source_count; i++) {
        if (def->sources[i].name && strcmp(def->sources[i].name, source->name) == 0) {
            return;
        }
    }
    lam_source_def *sources = lam_draft_allocate(def->draft, def->source_count + 1, sizeof *source);
    if (sources) {
        for (uint32_t i = 0; i < def->source_count; i++) {
            sources[i] = def->sources[i];
        }
        sources[def->source_count++] = *source;
        def->sources = sources;
    }
}
