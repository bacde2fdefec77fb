/* The keys that belong to a file rather than to what it defines, and reading what is left. */
#include "resolve.h"

#include "looks.h"

#include <lamina/core/archetype_read.h>
#include <lamina/core/layer.h>

#include <string.h>

static const char *const file_keys[] = {"extends", "difficulty", "document", "abstract"};

/* A document's form may have a use of its own for one of these words. */
static bool is_file_key(const lami_request *request, const char *key) {
    for (uint32_t i = 0; i < LAM_COUNT(file_keys); i++) {
        if (strcmp(file_keys[i], key) == 0) {
            return !request->kind || !lam_form_find(request->kind->form, key, NULL);
        }
    }
    return false;
}

/* A copy of a map with room for one more item, or NULL. */
static lam_value *copy_without(lam_draft *draft, const lam_value *map, const lami_request *request,
                               const char *key) {
    lam_value *copy = lam_draft_allocate(draft, 2 + (size_t)map->count, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = (lam_value){LAM_VALUE_MAP, 0, copy + 1, .place = map->place};
    for (uint32_t i = 0; i < map->count; i++) {
        const lam_value *item = &map->items[i];
        if (!(request && is_file_key(request, item->key)) &&
            !(key && strcmp(item->key, key) == 0)) {
            copy[++copy->count] = *item;
        }
    }
    return copy;
}

static void check_level(lam_draft *draft, const lam_value *level, const lami_request *request) {
    if (level->kind != LAM_VALUE_MAP && level->kind != LAM_VALUE_NOTHING) {
        lam_draft_fault_at(draft, level->place, LAM_INVALID,
                           "difficulty '%s' must be a map of what it changes, but is %s",
                           level->key, lam_value_kind_text(level->kind));
    }
    for (uint32_t i = 0; level->kind == LAM_VALUE_MAP && i < level->count; i++) {
        const lam_value *item = &level->items[i];
        if (is_file_key(request, item->key) || (!request->kind && strcmp(item->key, "name") == 0)) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' cannot change with the difficulty", item->key);
        }
    }
    lam_hint hint = {level->key};
    const char *levels = request->levels;
    for (lam_word word; lam_word_next(&levels, &word);) {
        if (strcmp(word.text, level->key) == 0) {
            return;
        }
        lam_hint_offer(&hint, word.text);
    }
    if (request->levels) {
        lam_draft_fault_at(draft, level->key_place, LAM_NOT_FOUND,
                           "the game has no difficulty '%s', only: %s%s", level->key,
                           request->levels, lam_hint_text(&hint));
    }
}

/* The file's overrides for the chosen difficulty, or NULL. */
static const lam_value *choose_level(lam_draft *draft, const lam_value *root,
                                     const lami_request *request) {
    const lam_value *levels = lam_value_find(root, "difficulty");
    if (!levels || levels->kind == LAM_VALUE_NOTHING || !is_file_key(request, "difficulty")) {
        return NULL;
    }
    if (levels->kind != LAM_VALUE_MAP) {
        lam_draft_fault_at(draft, levels->place, LAM_INVALID,
                           "'difficulty' must be a map of levels, such as {easy: {traits: "
                           "{skill: 0.5}}}; the game chooses among them");
        return NULL;
    }
    for (uint32_t i = 0; i < levels->count; i++) {
        check_level(draft, &levels->items[i], request);
    }
    const lam_value *chosen =
        request->difficulty ? lam_value_find(levels, request->difficulty) : NULL;
    return chosen && chosen->kind == LAM_VALUE_MAP ? chosen : NULL;
}

/* Left to the archetype's reader, these would be unknown layers with no likely name. */
static bool is_misspelt_file_key(lam_draft *draft, const lam_value *item,
                                 const lami_request *request) {
    lam_hint hint = {item->key};
    for (uint32_t i = 0; i < LAM_COUNT(file_keys); i++) {
        lam_hint_offer(&hint, file_keys[i]);
    }
    lam_hint_offer(&hint, "constants");
    bool is_known =
        strcmp(item->key, "constants") == 0 ||
        lam_form_find(request->kind ? request->kind->form : lam_archetype_form(), item->key, NULL);
    for (uint32_t i = 0; !request->kind && lam_world_layer(request->world, i); i++) {
        is_known |= strcmp(lam_world_layer(request->world, i)->name, item->key) == 0;
    }
    if (is_known || !*lam_hint_text(&hint) || (request->kind && request->kind->form->read)) {
        return false;
    }
    lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND, "a file has no key '%s'%s", item->key,
                       lam_hint_text(&hint));
    return true;
}

/* Each file's overrides apply before the next file does, so a child always outranks its parent. */
static bool merge_all(lam_draft *draft, const lami_lineage *lineage, const lami_request *request,
                      lam_value *merged) {
    lami_merger merger = {draft, request};
    for (uint32_t i = 0; i < lineage->count && !merger.stopped; i++) {
        const bool keeps_name = request->kind || i + 1 == lineage->count;
        const lam_value *own =
            copy_without(draft, lineage->roots[i], request, keeps_name ? NULL : "name");
        if (!own) {
            return false;
        }
        for (uint32_t j = 0; j < own->count; j++) {
            merger.stopped |= is_misspelt_file_key(draft, &own->items[j], request);
        }
        *merged = lami_merge(&merger, i > 0 ? merged : NULL, own);
        const lam_value *level = choose_level(draft, lineage->roots[i], request);
        level = level ? copy_without(draft, level, request, request->kind ? NULL : "name") : NULL;
        if (level) {
            *merged = lami_merge(&merger, merged, level);
        }
        lami_overrides_apply(draft, request->overrides, lineage->roots[i], merged);
        merged->place = own->place;
    }
    return !merger.stopped && !draft->out_of_memory;
}

const lam_value *lami_resolve(lam_draft *draft, const lami_lineage *lineage,
                              const lami_request *request) {
    lam_value merged = {0};
    if (!merge_all(draft, lineage, request, &merged)) {
        return NULL;
    }
    const lam_value *own = lam_value_find(&merged, "constants");
    if (own && own->kind != LAM_VALUE_MAP && own->kind != LAM_VALUE_NOTHING) {
        lam_draft_fault_at(draft, own->place, LAM_INVALID,
                           "'constants' must be a map, such as {reach: 12}, but is %s",
                           lam_value_kind_text(own->kind));
        return NULL;
    }
    const lam_value *rest = copy_without(draft, &merged, NULL, "constants");
    return rest ? lami_constants_put_in(draft, rest, own, request->constants) : NULL;
}

static bool is_of_kind(lam_draft *draft, const lami_lineage *lineage, const lami_request *request) {
    const lam_value *abstract = lam_value_find(lineage->roots[lineage->count - 1], "abstract");
    bool is_abstract = false;
    if (is_file_key(request, "abstract") && lam_value_to_truth(abstract, &is_abstract) &&
        is_abstract) {
        lam_draft_fault_at(draft, abstract->key_place, LAM_INVALID,
                           "this file is abstract: load one that extends it");
        return false;
    }
    const lam_value *named = lami_lineage_find(lineage, "document");
    const char *name = named && named->kind == LAM_VALUE_SCALAR ? named->text : "";
    if (!named || !is_file_key(request, "document") ||
        (request->kind && strcmp(name, request->kind->name) == 0)) {
        return true;
    }
    lam_draft_fault_at(draft, named->place, LAM_INVALID,
                       "this is a document of the kind '%s', but is loaded as %s%s", name,
                       request->kind ? "one of the kind " : "an archetype",
                       request->kind ? request->kind->name : "");
    return false;
}

bool lami_read_archetype(lam_world *world, lam_draft *draft, const lami_lineage *lineage,
                         const lami_request *request, const char *name, lam_archetype_def *def) {
    const lam_value *tree =
        is_of_kind(draft, lineage, request) ? lami_resolve(draft, lineage, request) : NULL;
    if (tree && name) {
        lam_value *renamed = copy_without(draft, tree, NULL, "name");
        if (renamed) {
            renamed[++renamed->count] =
                (lam_value){LAM_VALUE_SCALAR, .text = name, tree->place, "name", tree->place};
        }
        tree = renamed;
    }
    if (!tree) {
        return false;
    }
    lami_looks looks;
    lami_looks_begin(&looks, draft, request);
    lam_archetype_read(world, draft, tree, def);
    lami_looks_end(&looks, draft, def);
    return def->name && !draft->out_of_memory;
}

void *lami_read_document(lam_draft *draft, const lami_lineage *lineage,
                         const lami_request *request) {
    const lam_document_kind *kind = request->kind;
    const uint32_t failures = draft->failures;
    const lam_value *tree =
        is_of_kind(draft, lineage, request) ? lami_resolve(draft, lineage, request) : NULL;
    void *document = tree ? lam_draft_allocate(draft, 1, kind->form->size) : NULL;
    if (!document) {
        return NULL;
    }
    if (kind->defaults) {
        memcpy(document, kind->defaults, kind->form->size);
    }
    lam_form_read(draft, tree, kind->form, document);
    if (kind->check && draft->failures == failures) {
        kind->check(kind->user, draft, document);
    }
    return draft->failures == failures ? document : NULL;
}
