/* Archetypes' own numbers by name, as `fox.aggression`: listing them, and overriding them. */
#include "set.h"

#include <lamina/base/number.h>
#include <lamina/core/archetype_read.h>

#include <math.h>
#include <string.h>

static const char *const sections[] = {"constants", "traits"};

/* ---- Walking a file's numbers ---- */

typedef struct walker {
    lam_draft *draft;
    /* Returns the number's new text, or NULL to leave it. */
    const char *(*visit)(void *user, const char *key, const lam_value *number);
    void *user;
} walker;

static const char *name_in(const lam_value *map) {
    const lam_value *name = lam_value_find(map, "name");
    return name && name->kind == LAM_VALUE_SCALAR ? name->text : NULL;
}

/* Parsed trees are shared, so each step down makes its own copy. NULL if it has no items. */
static lam_value *own_items(lam_draft *draft, lam_value *value) {
    lam_value *items =
        value->count > 0 ? lam_draft_allocate(draft, value->count, sizeof *items) : NULL;
    if (items) {
        value->items = memcpy(items, value->items, value->count * sizeof *items);
    }
    return items;
}

static lam_word joined(const char *prefix, const char *key) {
    lam_word whole;
    lam_format(whole.text, sizeof whole.text, "%s.%s", prefix, key);
    return whole;
}

static void visit(const walker *with, const char *key, lam_value *number) {
    const char *text = with->visit(with->user, key, number);
    number->text = text ? text : number->text;
}

static void walk_constants(const walker *with, const char *prefix, lam_value *map) {
    lam_value *items = map->kind == LAM_VALUE_MAP ? own_items(with->draft, map) : NULL;
    for (uint32_t i = 0; items && i < map->count; i++) {
        const lam_word key = joined(prefix, items[i].key);
        if (lam_value_to_number(&items[i], &(double){0})) {
            visit(with, key.text, &items[i]);
        } else {
            walk_constants(with, key.text, &items[i]);
        }
    }
}

/* One is `skill: 1`, `skill: {value: 1}` or, in a list, `{name: skill, value: 1}`. */
static void walk_traits(const walker *with, const char *prefix, lam_value *traits) {
    lam_value *items = own_items(with->draft, traits);
    for (uint32_t i = 0; items && i < traits->count; i++) {
        const char *name = traits->kind == LAM_VALUE_MAP ? items[i].key : name_in(&items[i]);
        lam_value *number = &items[i];
        if (number->kind == LAM_VALUE_MAP) {
            lam_value *keys = own_items(with->draft, number);
            const lam_value *value = keys ? lam_value_find(number, "value") : NULL;
            number = value ? &keys[value - keys] : NULL;
        }
        if (name && number && number->kind == LAM_VALUE_SCALAR) {
            visit(with, joined(prefix, name).text, number);
        }
    }
}

/* `merged` is the file `root` over its parents. */
static void walk(const walker *with, const lam_value *root, lam_value *merged) {
    const char *name = name_in(root);
    lam_value *items = name ? own_items(with->draft, merged) : NULL;
    for (uint32_t i = 0; items && i < merged->count; i++) {
        if (strcmp(items[i].key, sections[0]) == 0) {
            walk_constants(with, name, &items[i]);
        } else if (strcmp(items[i].key, sections[1]) == 0) {
            walk_traits(with, name, &items[i]);
        }
    }
}

/* ---- Overriding ---- */

static const char *find_override(void *user, const char *key, const lam_value *number) {
    const lami_overrides *overrides = user;
    (void)number;
    for (uint32_t i = overrides->count; i-- > 0;) {
        if (strcmp(overrides->items[i].key, key) == 0) {
            return overrides->items[i].text;
        }
    }
    return NULL;
}

void lami_overrides_apply(lam_draft *draft, const lami_overrides *overrides, const lam_value *root,
                          lam_value *merged) {
    if (overrides && overrides->count > 0) {
        lami_overrides copy = *overrides;
        walk(&(walker){draft, find_override, &copy}, root, merged);
    }
}

lam_status lami_overrides_read(lami_overrides *overrides, lam_arena *arena, const char *text,
                               lam_error *error) {
    static const char spaces[] = " \t\r\n";
    char *at = lam_arena_copy_text(arena, text);
    overrides->items = lam_arena_allocate(arena, strlen(text) / 4 + 1, sizeof *overrides->items);
    if (!at || !overrides->items) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the overrides");
    }
    for (at += strspn(at, spaces); *at; at += strspn(at, spaces)) {
        char *word = at;
        at += strcspn(at, spaces);
        if (*at) {
            *at++ = '\0';
        }
        char *equals = strchr(word, '=');
        double value = 0;
        const size_t used = equals && equals > word ? lam_number_read(equals + 1, &value) : 0;
        if (used == 0 || equals[1 + used] != '\0' || !isfinite(value)) {
            return lam_error_set(error, LAM_INVALID,
                                 "an override is a key and a number with no spaces, as in "
                                 "'guard.speed=3.5', not '%.100s'",
                                 word);
        }
        *equals = '\0';
        overrides->items[overrides->count++] = (lami_override){word, equals + 1};
    }
    return LAM_OK;
}

/* ---- Listing ---- */

typedef struct listing {
    lam_data_number_visitor *visit;
    void *user;
} listing;

static const char *pass_on(void *user, const char *key, const lam_value *number) {
    const listing *list = user;
    list->visit(list->user, key, number->text);
    return NULL;
}

bool lam_data_list_numbers(lam_draft *draft, const char *path, lam_data_number_visitor *visitor,
                           void *user) {
    lam_file file;
    lami_lineage lineage;
    if (!draft || !path || !visitor || !lami_load_path(draft, path, &file) ||
        !lami_lineage_load(draft, &file, &lineage)) {
        return false;
    }
    const uint32_t count = lami_lineage_find(&lineage, "document") ? 0 : lineage.count;
    lami_merger merger = {draft, &(lami_request){0}};
    lam_value merged = {0};
    for (uint32_t i = 0; i < count && !merger.stopped; i++) {
        lam_value *own = lam_draft_allocate(draft, 1 + LAM_COUNT(sections), sizeof *own);
        if (!own) {
            return false;
        }
        *own = (lam_value){LAM_VALUE_MAP, 0, own + 1, .place = lineage.roots[i]->place};
        for (uint32_t j = 0; j < LAM_COUNT(sections); j++) {
            const lam_value *section = lam_value_find(lineage.roots[i], sections[j]);
            if (section) {
                own[++own->count] = *section;
            }
        }
        merged = lami_merge(&merger, i > 0 ? &merged : NULL, own);
        walk(&(walker){draft, pass_on, &(listing){visitor, user}}, lineage.roots[i], &merged);
    }
    return !merger.stopped && !draft->out_of_memory;
}

typedef struct search {
    lam_hint hint;
    bool found;
} search;

static void compare(void *user, const char *key, const char *value) {
    search *self = user;
    (void)value;
    self->found |= strcmp(key, self->hint.typed) == 0;
    lam_hint_offer(&self->hint, key);
}

static lam_status load_as_used(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    lam_file file;
    for (uint32_t i = 0; lam_data_file_at(user, i, &file); i++) {
        if (file.text && strcmp(file.path, path) == 0) {
            lam_write_bytes(bytes, file.text, file.size);
            return LAM_OK;
        }
    }
    return lam_error_set(error, LAM_NOT_FOUND, "it is not among the set's files");
}

lam_status lam_data_check_overrides(lam_data *data, lam_error *error) {
    if (!data) {
        return lam_error_set(error, LAM_INVALID, "the set of files is NULL");
    }
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < data->overrides.count; i++) {
        search sought = {{data->overrides.items[i].key}};
        lam_draft draft = {{data->allocator},
                           {load_as_used, data},
                           data->world ? lam_world_registry(data->world) : (lam_registry){0}};
        for (uint32_t j = 0; !sought.found && j < data->entry_count; j++) {
            lam_data_list_numbers(&draft, data->entries[j].use.path, compare, &sought);
        }
        if (!sought.found) {
            status = draft.out_of_memory
                         ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for the overrides")
                         : lam_error_set(error, LAM_NOT_FOUND,
                                         "no archetype has a constant or a trait '%.100s'%s",
                                         sought.hint.typed, lam_hint_text(&sought.hint));
        }
        lam_draft_release(&draft);
    }
    return status;
}
