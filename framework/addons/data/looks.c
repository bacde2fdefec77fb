/* The files that the animation layer names: sheets and tables. */
#include "looks.h"

#include <lamina/addons/data/aseprite.h>
#include <lamina/core/archetype_read.h>
#include <lamina/layers/animation.h>

#include <string.h>

/* ---- For an archetype ---- */

static const lam_sheet *read_sheet(void *user, lam_draft *draft, const lam_value *name) {
    (void)user;
    lam_file file;
    return lam_draft_load(draft, name, &file) ? lam_aseprite_read(draft, &file) : NULL;
}

static lam_document_kind table_kind(void) {
    return (lam_document_kind){LAMI_TABLE_DOCUMENT, lam_animation_layer()->form};
}

/* The one tree that a table and its parents stand for. NULL after a fault. */
static const lam_value *resolve_table(lam_draft *draft, const lami_lineage *lineage,
                                      const lami_request *request) {
    const lam_value *named = lami_lineage_find(lineage, "document");
    const lam_value *nested = lami_lineage_find(lineage, "table");
    if (named && !(named->text && strcmp(named->text, LAMI_TABLE_DOCUMENT) == 0)) {
        lam_draft_fault_at(draft, named->place, LAM_INVALID,
                           "this is loaded as a table, so its 'document' must be '%s'",
                           LAMI_TABLE_DOCUMENT);
        return NULL;
    }
    if (nested) {
        lam_draft_fault_at(draft, nested->key_place, LAM_INVALID,
                           "one table builds on another with 'extends'");
        return NULL;
    }
    return lami_resolve(draft, lineage, request);
}

static const lam_value *read_table(void *user, lam_draft *draft, const lam_value *name,
                                   const lam_value *own) {
    const lam_document_kind kind = table_kind();
    lami_request request = *((const lami_looks *)user)->request;
    request.kind = &kind;
    lam_file file;
    lami_lineage lineage;
    if (!lam_draft_load(draft, name, &file) || !lami_lineage_load(draft, &file, &lineage)) {
        return NULL;
    }
    const lam_value *table = resolve_table(draft, &lineage, &request);
    lam_value *merged = table ? lam_draft_allocate(draft, 1, sizeof *merged) : NULL;
    lami_merger merger = {draft, &request};
    if (merged) {
        *merged = lami_merge(&merger, table, own);
    }
    return merger.stopped ? NULL : merged;
}

/* The game's own reader comes first, if it has registered one. */
static const void *find_code(void *user, const char *kind, const char *name, lam_hint *hint) {
    lami_looks *looks = user;
    const lam_registry *inner = &looks->inner;
    const void *code = inner->find ? inner->find(inner->user, kind, name, hint) : NULL;
    return !code && strcmp(kind, LAM_ANIMATION_FILES_CODE) == 0 ? &looks->files : code;
}

void lami_looks_begin(lami_looks *looks, lam_draft *draft, const lami_request *request) {
    *looks = (lami_looks){draft->registry, request, {read_sheet, read_table, looks}};
    draft->registry = (lam_registry){find_code, looks};
}

void lami_looks_end(const lami_looks *looks, lam_draft *draft, lam_archetype_def *def) {
    draft->registry = looks->inner;
    /* The core looked for an interval only in the archetype's own file. */
    const lam_layer_def *standard = lam_animation_layer();
    for (uint32_t i = 0; def && lam_world_layer(looks->request->world, i); i++) {
        const bool is_standard = lam_world_layer(looks->request->world, i)->form == standard->form;
        for (lam_layer_use *use = def->layers; is_standard && use != def->layers + LAM_MAX_LAYERS;
             use++) {
            if (use->layer && use->def && strcmp(use->layer, standard->name) == 0) {
                use->interval = ((const lam_animation_def *)use->def)->interval;
            }
        }
    }
}

void lam_data_add_animation(lam_archetype_def *def, const char *table) {
    const lam_layer_def *layer = lam_animation_layer();
    lam_layer_use *vacant = NULL;
    for (uint32_t i = def && def->draft ? LAM_MAX_LAYERS : 0; i-- > 0;) {
        if (!def->layers[i].layer) {
            vacant = &def->layers[i];
        } else if (strcmp(def->layers[i].layer, layer->name) == 0) {
            return;
        }
    }
    const lam_value name = {LAM_VALUE_SCALAR, .text = table ? table : ""};
    const lam_value *own = vacant ? lam_form_prepend(def->draft, "table", &name, NULL) : NULL;
    if (own) {
        *vacant = lam_animation_use(lam_form_make(def->draft, own, layer->form));
    }
}

/* ---- On their own ---- */

bool lami_looks_is_sheet(const lam_value *root) {
    return (lam_value_find(root, "frames") || lam_value_find(root, "meta")) &&
           !lam_value_find(root, "name") && !lam_value_find(root, "document");
}

bool lami_looks_is_table(const lami_lineage *lineage) {
    const lam_value *named = lami_lineage_find(lineage, "document");
    if (named) {
        return named->text && strcmp(named->text, LAMI_TABLE_DOCUMENT) == 0;
    }
    return !lami_lineage_find(lineage, "name") &&
           (lami_lineage_find(lineage, "channels") || lami_lineage_find(lineage, "clips"));
}

/* The definition is the draft's own memory, which only this check will see. */
static void *writable(const void *part) {
    void *same;
    memcpy(&same, &part, sizeof same);
    return same;
}

static void forget_conditions(const lam_animation_choice_def *choices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lam_animation_choice_def *choice = writable(&choices[i]);
        choice->when = NULL;
    }
}

/* Which facts and entries there are is for each archetype to say. */
static void forget_facts(lam_animation_def *def) {
    def->time_scale = NULL;
    for (uint32_t i = 0; i < def->channel_count; i++) {
        for (uint32_t j = 0; j < def->channels[i].row_count; j++) {
            lam_animation_row_def *row = writable(&def->channels[i].rows[j]);
            row->when = row->behavior = NULL;
            row->fit = row->fit ? "0" : NULL;
            forget_conditions(row->choices, row->choice_count);
            forget_conditions(row->fidgets, row->fidget_count);
        }
    }
}

void lami_looks_check_table(lam_world *world, lam_draft *draft, const lami_lineage *lineage,
                            lami_request request) {
    const lam_document_kind kind = table_kind();
    request.kind = &kind;
    const lam_value *tree = resolve_table(draft, lineage, &request);
    lami_looks looks;
    lami_looks_begin(&looks, draft, &request);
    lam_animation_def *def = tree ? lam_form_make(draft, tree, kind.form) : NULL;
    lami_looks_end(&looks, draft, NULL);
    /* Without a sheet, any clip may be a tag of the one that an archetype will name. */
    if (!def || !def->sheet || draft->out_of_memory) {
        return;
    }
    forget_facts(def);
    const lam_archetype_def wearer = {
        .name = "table", .layers = {lam_animation_use(def)}, .draft = draft};
    if (lam_archetype_create(world, &wearer).id == 0 && draft->failures == 0) {
        const lam_error *error = lam_world_error(world);
        lam_draft_fault_at(draft, tree->place, error->status, "%s", error->message);
    }
}
