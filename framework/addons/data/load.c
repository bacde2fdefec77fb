/* Attempts to load: once, into a set, and again. */
#include "looks.h"
#include "set.h"

#include <lamina/base/maths.h>
#include <lamina/base/number.h>
#include <lamina/base/path.h>
#include <lamina/core/archetype_read.h>

#include <math.h>
#include <string.h>

/* ---- A document's numbers as constants ---- */

static bool read_number(const lam_setting *setting, const void *member, double *number) {
    if (setting->kind == LAM_SET_NUMBER || setting->kind == LAM_SET_ANGLE) {
        /* As it was typed: 0.1, not the float nearest to that; and an angle in degrees. */
        const double scale = setting->kind == LAM_SET_ANGLE ? 180 / (double)LAM_PI : 1;
        const lami_decimal decimal = lami_decimal_of((double)*(const float *)member * scale, true);
        return lam_number_read(decimal.text, number) > 0 && isfinite(*number);
    }
    *number = setting->kind == LAM_SET_INT     ? (double)*(const int32_t *)member
              : setting->kind == LAM_SET_COUNT ? (double)*(const uint32_t *)member
              : setting->kind == LAM_SET_BOOL  ? (double)*(const bool *)member
                                               : (double)NAN;
    return isfinite(*number);
}

/* With no `items` it only counts. */
static void add_numbers(lam_draft *draft, lami_constants *all, const lam_form *form,
                        const uint8_t *owner, const char *prefix) {
    for (uint32_t i = 0; i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        const bool is_inline = setting->shape == LAM_HELD_INLINE;
        if (!is_inline && setting->shape != LAM_HELD_DIRECTLY) {
            continue;
        }
        lam_word name;
        lam_format(name.text, sizeof name.text, "%s%s%s", prefix, *prefix && !is_inline ? "." : "",
                   is_inline ? "" : setting->key);
        double number = 0;
        if (setting->kind == LAM_SET_STRUCT) {
            add_numbers(draft, all, lam_setting_form(setting), owner + setting->offset, name.text);
        } else if (read_number(setting, owner + setting->offset, &number)) {
            const char *kept =
                all->items ? lam_draft_copy(draft, name.text, strlen(name.text)) : NULL;
            if (kept) {
                all->items[all->count] = (lam_data_constant){kept, number};
            }
            all->count += kept || !all->items;
        }
    }
}

static void add_documents(const lam_data *data, lam_draft *draft, lami_constants *all) {
    for (uint32_t i = 0; i < data->document_count; i++) {
        const lami_document *document = &data->documents[i];
        const void *value = document->next ? document->next : document->value;
        value = value ? value : document->kind.defaults;
        if (value && document->kind.gives_constants) {
            add_numbers(draft, all, document->kind.form, value, "");
        }
    }
}

lami_constants lami_gather_constants(const lam_data *data, lam_draft *draft) {
    lami_constants all = {0};
    add_documents(data, draft, &all);
    all = (lami_constants){
        lam_draft_allocate(draft, (size_t)all.count + data->constants.count, sizeof *all.items)};
    if (all.items) {
        add_documents(data, draft, &all);
    }
    for (uint32_t i = 0; all.items && i < data->constants.count; i++) {
        all.items[all.count++] = data->constants.items[i];
    }
    return all;
}

/* ---- Steps of an attempt ---- */

/* The world's reason, where it has not left one in the draft. */
static void blame_world(lam_world *world, lam_draft *draft) {
    if (draft->failures == 0) {
        const lam_error *error = lam_world_error(world);
        lam_draft_fault_at(draft, (lam_place){0}, error->status ? error->status : LAM_BUSY, "%s",
                           error->status ? error->message : "the world is in the midst of a tick");
    }
}

static lami_attempt *begin(lam_data *data) {
    lami_attempt *attempt = lam_allocate(&data->allocator, 1, sizeof *attempt);
    if (attempt) {
        attempt->draft =
            (lam_draft){{data->allocator},
                        lami_watch_loader(&data->watch),
                        data->world ? lam_world_registry(data->world) : (lam_registry){0}};
    }
    return attempt;
}

void lami_attempts_release(const lam_data *data, lami_attempt *attempt) {
    while (attempt) {
        lami_attempt *earlier = attempt->earlier;
        lam_draft_release(&attempt->draft);
        lam_release(&data->allocator, attempt, 1, sizeof *attempt);
        attempt = earlier;
    }
}

static bool load_lineage(lam_draft *draft, const char *path, lami_lineage *lineage) {
    lam_file file;
    return lami_load_path(draft, path, &file) && lami_lineage_load(draft, &file, lineage);
}

static const void *read_document(const lam_data *data, lam_draft *draft,
                                 const lam_document_kind *kind, const char *path) {
    const lami_request request = {data->world, kind, data->difficulty, data->levels,
                                  &data->constants};
    lami_lineage lineage;
    return load_lineage(draft, path, &lineage) ? lami_read_document(draft, &lineage, &request)
                                               : NULL;
}

static bool read_archetype(const lam_data *data, lam_draft *draft, const lam_data_use *use,
                           const lami_constants *constants, lam_archetype_def *def) {
    const lami_request request = {
        data->world,  NULL,      use->difficulty ? use->difficulty : data->difficulty,
        data->levels, constants, &data->overrides};
    lami_lineage lineage;
    if (!load_lineage(draft, use->path, &lineage) ||
        !lami_read_archetype(data->world, draft, &lineage, &request, use->name, def)) {
        return false;
    }
    if (use->adjust) {
        lami_looks looks;
        lami_looks_begin(&looks, draft, &request);
        use->adjust(use->user, def);
        lami_looks_end(&looks, draft, NULL);
    }
    return true;
}

/* Adds the attempt's faults to those that stand, and returns its status. */
static lam_status report(lam_data *data, const lami_attempt *attempt, lam_error *error) {
    const lam_draft starved = {.failures = 1, .out_of_memory = true};
    const lam_draft *draft = attempt ? &attempt->draft : &starved;
    data->faults.size = data->standing;
    data->faults.failed = false;
    if (draft->fault_count > 0 || draft->failures > 0 || data->faults.bytes) {
        lam_draft_write_faults(draft, &data->faults);
    }
    return lam_draft_error(draft, error);
}

static void end_addition(lam_data *data, bool succeeded) {
    data->addition_failed = !succeeded;
    if (succeeded) {
        data->standing = data->faults.size;
        lami_watch_join(&data->watch);
    } else {
        lami_watch_forget(&data->watch);
    }
}

static bool keep_text(lam_data *data, lam_draft *draft, const char **text) {
    const char *given = *text;
    *text = given ? lam_arena_copy_text(&data->paths, given) : NULL;
    return *text || !given || lami_draft_starve(draft);
}

/* ---- Adding ---- */

static bool is_same_text(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

static bool is_same_use(const lam_data_use *first, const lam_data_use *second) {
    return is_same_text(first->path, second->path) && is_same_text(first->name, second->name) &&
           is_same_text(first->difficulty, second->difficulty) && first->adjust == second->adjust &&
           first->user == second->user;
}

static lam_archetype find_added(const lam_data *data, const lam_data_use *use) {
    for (uint32_t i = 0; i < data->entry_count; i++) {
        if (is_same_use(&data->entries[i].use, use)) {
            return lam_archetype_find(data->world, data->entries[i].name);
        }
    }
    return (lam_archetype){0};
}

static lam_archetype create(lam_data *data, lam_draft *draft, const lam_data_use *use) {
    const lami_constants constants = lami_gather_constants(data, draft);
    lam_archetype_def def;
    if (!read_archetype(data, draft, use, &constants, &def)) {
        return (lam_archetype){0};
    }
    lami_entry entry = {*use, def.name};
    const bool has_room = lam_reserve(&data->allocator, &data->entries, &data->entry_capacity,
                                      data->entry_count + 1, sizeof entry) ||
                          lami_draft_starve(draft);
    if (!has_room || !keep_text(data, draft, &entry.name) ||
        !keep_text(data, draft, &entry.use.path) || !keep_text(data, draft, &entry.use.name) ||
        !keep_text(data, draft, &entry.use.difficulty)) {
        return (lam_archetype){0};
    }
    const lam_archetype archetype = lam_archetype_create(data->world, &def);
    if (archetype.id == 0) {
        blame_world(data->world, draft);
    } else {
        data->entries[data->entry_count++] = entry;
    }
    return archetype;
}

/* NULL after a fault. */
static const char *path_of(const lam_data *data, lam_draft *draft, const lam_data_use *use) {
    if (!use->shelf || strpbrk(use->path, "./\\")) {
        return lam_path_beside(draft, NULL, use->path);
    }
    const char *folder = data->folder ? data->folder : ".";
    const size_t size = strlen(folder) + strlen(use->shelf) + strlen(use->path) + sizeof "//.yaml";
    char *path = lam_draft_allocate(draft, size, 1);
    if (!path) {
        return NULL;
    }
    lam_format(path, size, "%s/%s/%s.yaml", folder, use->shelf, use->path);
    return lam_path_beside(draft, NULL, path);
}

static lam_archetype find_or_create(lam_data *data, lam_draft *draft, lam_data_use use) {
    use.path = path_of(data, draft, &use);
    use.shelf = NULL;
    if (!use.path) {
        return (lam_archetype){0};
    }
    const lam_archetype added = find_added(data, &use);
    return added.id != 0 ? added : create(data, draft, &use);
}

lam_archetype lam_data_add_archetype(lam_data *data, const lam_data_use *use, lam_error *error) {
    if (!data || !data->world || !use || !use->path) {
        lam_error_set(error, LAM_INVALID, "an archetype needs a path, and a set with a world");
        return (lam_archetype){0};
    }
    if (lami_check_difficulty(data, use->difficulty, error) != LAM_OK) {
        return (lam_archetype){0};
    }
    lami_attempt *attempt = begin(data);
    const lam_archetype made =
        attempt ? find_or_create(data, &attempt->draft, *use) : (lam_archetype){0};
    report(data, attempt, made.id == 0 ? error : NULL);
    end_addition(data, made.id != 0);
    lami_attempts_release(data, attempt);
    return made;
}

static lami_document *find_document(lam_data *data, const char *kind, lam_error *error) {
    lam_hint hint = {kind};
    for (uint32_t i = 0; i < data->document_count; i++) {
        if (strcmp(data->documents[i].kind.name, kind) == 0) {
            return &data->documents[i];
        }
        lam_hint_offer(&hint, data->documents[i].kind.name);
    }
    lam_error_set(error, LAM_NOT_FOUND, "the set has no kind of document '%s'%s", kind,
                  lam_hint_text(&hint));
    return NULL;
}

lam_status lam_data_add_document(lam_data *data, const char *kind, const char *path,
                                 lam_error *error) {
    if (!data || !kind || !path) {
        return lam_error_set(error, LAM_INVALID, "a document needs a set, a kind and a path");
    }
    lami_document *document = find_document(data, kind, error);
    if (!document) {
        return LAM_NOT_FOUND;
    }
    lami_attempt *attempt = begin(data);
    const void *value =
        attempt ? read_document(data, &attempt->draft, &document->kind, path) : NULL;
    if (value) {
        keep_text(data, &attempt->draft, &path);
    }
    const lam_status status = report(data, attempt, error);
    end_addition(data, status == LAM_OK);
    if (status != LAM_OK || !attempt) {
        lami_attempts_release(data, attempt);
        return status;
    }
    document->path = path;
    document->value = value;
    attempt->earlier = data->kept;
    data->kept = attempt;
    data->watch.is_stale |= document->kind.gives_constants && data->entry_count > 0;
    return LAM_OK;
}

lam_data *lam_data_open_folder(const lam_data_def *def, const char *folder, lam_writer *faults,
                               lam_error *error) {
    if (!def || !folder) {
        lam_error_set(error, LAM_INVALID, "a set of documents needs a definition and a folder");
        return NULL;
    }
    lam_data *data = lam_data_create(def, error);
    if (data) {
        data->folder = lam_arena_copy_text(&data->paths, folder);
    }
    if (data && !data->folder) {
        lam_data_destroy(data);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path");
        return NULL;
    }
    for (uint32_t i = 0; data && i < def->kind_count; i++) {
        if (def->kinds[i].on_demand) {
            continue;
        }
        const char *kind = def->kinds[i].name;
        lam_writer path = {.allocator = data->allocator};
        lam_write_text(&path, "%s/%s.yaml", folder, kind);
        const lam_status status =
            path.failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path")
                        : lam_data_add_document(data, kind, (const char *)path.bytes, error);
        lam_writer_release(&path);
        if (status != LAM_OK) {
            if (faults) {
                lam_write_text(faults, "%s", lam_data_faults(data));
            }
            lam_data_destroy(data);
            data = NULL;
        }
    }
    return data;
}

/* ---- Reloading ---- */

static void reload_archetypes(lam_data *data, lam_draft *draft) {
    const lami_constants constants = lami_gather_constants(data, draft);
    lam_archetype_def *defs = lam_draft_allocate(draft, data->entry_count, sizeof *defs);
    uint32_t count = 0;
    for (uint32_t i = 0; defs && i < data->entry_count; i++) {
        const lami_entry *entry = &data->entries[i];
        lam_archetype_def *def = &defs[count];
        if (!read_archetype(data, draft, &entry->use, &constants, def)) {
            continue;
        }
        if (strcmp(def->name, entry->name) != 0) {
            lam_draft_fault(draft, def->name, LAM_SUSPECT,
                            "this archetype stays '%s' until the game loads it anew", entry->name);
            def->name = entry->name;
        }
        count++;
    }
    /* A draft that holds a failure is compiled only to find more. */
    if (count > 0 && lam_archetype_reload(data->world, defs, count) != LAM_OK) {
        blame_world(data->world, draft);
    }
}

lam_status lam_data_reload(lam_data *data, lam_error *error) {
    if (!data) {
        return lam_error_set(error, LAM_INVALID, "the set of files is NULL");
    }
    lami_attempt *attempt = begin(data);
    for (uint32_t i = 0; attempt && i < data->document_count; i++) {
        lami_document *document = &data->documents[i];
        document->next = document->path
                             ? read_document(data, &attempt->draft, &document->kind, document->path)
                             : NULL;
    }
    if (attempt && data->entry_count > 0) {
        reload_archetypes(data, &attempt->draft);
    }
    data->standing = 0;
    const lam_status status = report(data, attempt, error);
    data->standing = data->faults.size;
    data->reload_failed = status != LAM_OK;
    data->addition_failed = false;

    /* Where the files are not at fault, the same ones deserve another try. */
    if (status == LAM_NO_MEMORY || status == LAM_BUSY) {
        lami_watch_join(&data->watch);
        data->watch.is_stale = true;
    } else {
        lami_watch_replace(&data->watch);
    }
    bool holds_documents = false;
    for (uint32_t i = 0; i < data->document_count; i++) {
        lami_document *document = &data->documents[i];
        document->value = status == LAM_OK ? document->next : document->value;
        holds_documents |= status == LAM_OK && document->next;
        document->next = NULL;
    }
    lami_attempts_release(data, holds_documents ? data->kept : attempt);
    data->kept = holds_documents ? attempt : data->kept;
    return status;
}

lam_data_outcome lam_data_poll(lam_data *data) {
    if (!data || !lami_watch_poll(&data->watch)) {
        return LAM_DATA_UNCHANGED;
    }
    return lam_data_reload(data, NULL) == LAM_OK ? LAM_DATA_RELOADED : LAM_DATA_REFUSED;
}

/* ---- Loading once ---- */

/* Nothing keeps the text of the faults here, so the world hears the warnings. */
static lam_archetype load_once(lam_world *world, const char *path, const lam_file *file,
                               lam_error *error) {
    if (!world || (!path && !file)) {
        lam_error_set(error, LAM_INVALID, "an archetype needs a world and a file");
        return (lam_archetype){0};
    }
    lam_draft draft = {{*lam_world_allocator(world)}, lam_data_disk(), lam_world_registry(world)};
    lami_lineage lineage;
    lam_archetype_def def;
    lam_archetype archetype = {0};
    if ((file ? lami_lineage_load(&draft, file, &lineage) : load_lineage(&draft, path, &lineage)) &&
        lami_read_archetype(world, &draft, &lineage, &(lami_request){world}, NULL, &def)) {
        const uint32_t read = draft.failures == 0 ? draft.fault_count : 0;
        for (const lam_fault *fault = draft.faults; read && fault < draft.faults + read; fault++) {
            lam_world_report(
                world, LAM_SUSPECT, "%s:%u:%u: %s", fault->place.file ? fault->place.file : "",
                (unsigned)fault->place.line, (unsigned)fault->place.column, fault->message);
        }
        archetype = lam_archetype_create(world, &def);
    } else {
        lam_error reason = {0};
        lam_draft_error(&draft, &reason);
        lam_world_report(world, reason.status, "%s", reason.message);
    }
    if (archetype.id == 0) {
        blame_world(world, &draft);
        lam_draft_error(&draft, error);
    }
    lam_draft_release(&draft);
    return archetype;
}

lam_archetype lam_data_load_archetype(lam_world *world, const char *path, lam_error *error) {
    return load_once(world, path, NULL, error);
}

lam_archetype lam_data_read_archetype(lam_world *world, const lam_file *file, lam_error *error) {
    return load_once(world, NULL, file, error);
}
