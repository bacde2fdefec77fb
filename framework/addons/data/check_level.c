/* Checking a file at one difficulty, by compiling it in a stand-in world. */
#include "check.h"
#include "looks.h"

#include <lamina/core/archetype_read.h>

#include <string.h>

static lami_request request_for(const lami_checker *with, const lam_world *world,
                                const char *level) {
    return (lami_request){world, NULL, level, with->game.file.difficulties, &with->game.constants};
}

static lam_archetype compile(const lami_checker *with, lam_world *world, lam_draft *draft,
                             const lami_lineage *lineage, const char *level) {
    const lami_request request = request_for(with, world, level);
    lam_archetype_def def;
    if (!lami_read_archetype(world, draft, lineage, &request, NULL, &def)) {
        return (lam_archetype){0};
    }
    lami_check_links(&with->game, world, &def, with->names != NULL);
    lami_game_adjust(&with->game, world, &def);
    const lam_archetype archetype = lam_archetype_create(world, &def);
    if (archetype.id == 0 && draft->failures == 0) {
        const lam_error *error = lam_world_error(world);
        lam_draft_fault(draft, def.name, error->status, "%s", error->message);
    }
    return archetype;
}

static bool mentions_group(const lam_value *value) {
    bool found = value->text && strstr(value->text, "group");
    for (uint32_t i = 0; !found && i < value->count; i++) {
        found = mentions_group(&value->items[i]);
    }
    return found;
}

/* Only for a file that needs them, or checking many files would read each for every other. */
static void load_groups(const lami_checker *with, lam_world *world, const char *level) {
    bool is_member = lami_lineage_find(&with->lineage, "tactics") != NULL;
    for (uint32_t i = 0; i < with->lineage.count; i++) {
        is_member |= mentions_group(with->lineage.roots[i]);
    }
    const lam_value *own_name = lami_lineage_find(&with->lineage, "name");
    for (uint32_t i = 0; is_member && i < with->def->group_count; i++) {
        lam_draft draft = lami_check_draft(with, world);
        lam_file file;
        lami_lineage lineage;
        if (lami_load_path(&draft, with->def->groups[i], &file) &&
            lami_lineage_load(&draft, &file, &lineage) && lami_lineage_find(&lineage, "strategy") &&
            !(own_name && own_name->text &&
              lami_value_is(lami_lineage_find(&lineage, "name"), own_name->text))) {
            compile(with, world, &draft, &lineage, level);
        }
        if (draft.out_of_memory) {
            lami_draft_starve(with->report);
        }
        lam_draft_release(&draft);
    }
}

static void check_archetype(const lami_checker *with, lam_world *world, lam_draft *draft,
                            const char *level) {
    load_groups(with, world, level);
    /* Read anew, because parsing leaves places in its draft. */
    lam_file file;
    lami_lineage lineage;
    if (!lami_load_path(draft, with->def->path, &file) ||
        !lami_lineage_load(draft, &file, &lineage)) {
        return;
    }
    const lam_archetype archetype = compile(with, world, draft, &lineage, level);
    const lam_data_check_def *def = with->def;
    if (archetype.id != 0 && def->description &&
        lam_archetype_describe(world, archetype, def->style, def->description) != LAM_OK) {
        lami_draft_starve(draft);
    }
}

static void read_anything(lam_draft *draft, const lam_value *value, void *target) {
    (void)draft;
    (void)value;
    (void)target;
}

/* One that is not known can still be merged, and have its constants put in. */
static const lam_document_kind *find_kind(const lami_checker *with, lam_draft *draft,
                                          const lam_value *named, lam_document_kind *unknown) {
    static const lam_form any_form = {"a document", 1, .read = read_anything};
    *unknown = (lam_document_kind){named->text ? named->text : "", &any_form};
    lam_hint hint = {unknown->name};
    for (uint32_t i = 0; i < with->game.file.documents.count; i++) {
        if (strcmp(with->game.kinds[i].name, unknown->name) == 0) {
            return &with->game.kinds[i];
        }
        lam_hint_offer(&hint, with->game.kinds[i].name);
    }
    if (named->text) {
        lam_draft_unknown(draft, named->place, &hint, "the game has no kind of document '%s'",
                          unknown->name);
    } else {
        lam_draft_fault_at(draft, named->key_place, LAM_INVALID,
                           "'document' must be the name of a kind, but is %s",
                           lam_value_kind_text(named->kind));
    }
    return unknown;
}

/* It may lack any key, and name what only its children define. So only unknown keys count. */
static void check_abstract(const lami_checker *with, lam_world *world, lam_draft *draft,
                           const lami_request *request) {
    draft->lenient = true;
    const lam_value *tree = lami_resolve(draft, &with->lineage, request);
    lam_draft trial = lami_check_draft(with, world);
    if (tree && request->kind) {
        lam_form_make(&trial, tree, request->kind->form);
    } else if (tree) {
        lami_looks looks;
        lami_looks_begin(&looks, &trial, request);
        lam_archetype_read(world, &trial, tree, &(lam_archetype_def){0});
        lami_looks_end(&looks, &trial, NULL);
    }
    for (uint32_t i = 0; i < trial.fault_count; i++) {
        const lam_fault *fault = &trial.faults[i];
        if (fault->status == LAM_NOT_FOUND) {
            lam_draft_fault_at(draft, fault->place, fault->status, "%s", fault->message);
        }
    }
    if (trial.out_of_memory) {
        lami_draft_starve(draft);
    }
    lam_draft_release(&trial);
}

static void try_level(lami_checker *with, const char *level, lam_draft *draft) {
    lam_world *world = lami_check_world(with);
    *draft = lami_check_draft(with, world);
    if (!world) {
        return;
    }
    const lam_value *root = with->lineage.roots[with->lineage.count - 1];
    const lam_value *named = lami_lineage_find(&with->lineage, "document");
    lam_document_kind unknown;
    lami_request request = request_for(with, world, level);
    const bool is_table = lami_looks_is_table(&with->lineage) && !with->def->description;
    request.kind = named && !is_table ? find_kind(with, draft, named, &unknown) : NULL;
    bool is_abstract = false;
    lam_value_to_truth(lam_value_find(root, "abstract"), &is_abstract);
    if (is_table) {
        lami_looks_check_table(world, draft, &with->lineage, request);
    } else if (is_abstract && !with->def->description) {
        check_abstract(with, world, draft, &request);
    } else if (named) {
        lami_read_document(draft, &with->lineage, &request);
    } else {
        check_archetype(with, world, draft, level);
    }
    lam_world_destroy(world);
}

static bool has_fault_at(const lam_draft *draft, const lam_fault *fault) {
    const lam_place place = fault->place;
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        const lam_fault *own = &draft->faults[i];
        if (own->status == fault->status && own->place.line == place.line &&
            own->place.column == place.column &&
            strcmp(own->place.file ? own->place.file : "", place.file ? place.file : "") == 0) {
            return true;
        }
    }
    return false;
}

/* A constant on trust has no value, and the guess at it may be what is at fault. So a second guess
 * is made, and only what is wrong with both is. */
static void drop_faults_of_guessing(lami_checker *with, const char *level, lam_draft *first) {
    lam_draft second;
    with->game.constants.omits_unknown = true;
    try_level(with, level, &second);
    with->game.constants.omits_unknown = false;
    first->out_of_memory |= second.out_of_memory;
    /* What neither guess compiles cannot be drawn. */
    if (second.failures == 0 || (!with->def->description && second.fault_count < LAM_MAX_FAULTS)) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < first->fault_count; i++) {
            if (first->faults[i].status == LAM_OK || has_fault_at(&second, &first->faults[i])) {
                first->faults[kept++] = first->faults[i];
            }
        }
        first->fault_count = kept;
    }
    lam_draft_release(&second);
}

void lami_check_level(lami_checker *with, const char *level) {
    lam_draft draft;
    try_level(with, level, &draft);
    if (draft.failures > 0 && draft.fault_count > 0 && !with->names) {
        drop_faults_of_guessing(with, level, &draft);
    }
    lami_check_pass_on(with, &draft, with->def->path);
    lam_draft_release(&draft);
}
