/* An archetype's own keys, and handing each of the others to the layer of that name. */
#include "detail.h"

#include <lamina/core/archetype_read.h>
#include <lamina/core/decision.h>
#include <lamina/core/resource.h>
#include <lamina/core/standard.h>

#include <string.h>

static const lam_setting trait_settings[] = {
    {LAM_SETTING(lam_trait, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_trait, value, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .required = true,
     .takes_truth = true},
};
static const lam_form trait_form = {LAM_FORM("a trait", lam_trait, trait_settings), .main = "value",
                                    .key = "name"};

static const lam_setting source_settings[] = {
    {LAM_SETTING(lam_source_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_source_def, signals, LAM_SET_NAMES), .required = true},
    {LAM_SETTING(lam_source_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST},
};
static const lam_form source_form = {LAM_FORM("a source", lam_source_def, source_settings),
                                     .main = "signals", .key = "name"};

static const lam_setting archetype_settings[] = {
    {LAM_SETTING(lam_archetype_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_archetype_def, tags, LAM_SET_NAMES)},
    {LAM_SETTING_LIST("traits", lam_archetype_def, traits, trait_count, LAM_SET_STRUCT),
     .form = &trait_form},
    {LAM_SETTING_LIST("sources", lam_archetype_def, sources, source_count, LAM_SET_STRUCT),
     .form = &source_form},
    {LAM_SETTING(lam_archetype_def, game_reads, LAM_SET_NAMES)},
    {LAM_SETTING(lam_archetype_def, blends, LAM_SET_NAMES)},
    {LAM_SETTING(lam_archetype_def, topics, LAM_SET_NAMES)},
    {LAM_SETTING(lam_archetype_def, detail, LAM_SET_STRUCT), .shape = LAM_HELD_BY_POINTER,
     .form = &lami_detail_form},
};
static const lam_form archetype_form = {
    LAM_FORM("an archetype", lam_archetype_def, archetype_settings)};

const lam_form *lam_archetype_form(void) {
    return &archetype_form;
}

static const void *find_code(void *user, const char *kind, const char *name, lam_hint *hint) {
    const void *code = lam_code_find(user, kind, name, hint);
    const lam_task_kind *post = lam_post_use(NULL).kind;
    if (code || strcmp(kind, LAM_TASK_CODE) != 0) {
        return code;
    }
    if (hint) {
        lam_hint_offer(hint, post->name);
    }
    return strcmp(name, post->name) == 0 ? post : NULL;
}

lam_registry lam_world_registry(lam_world *world) {
    return (lam_registry){find_code, world};
}

static const lam_layer_def *find_layer(const lam_world *world, lam_draft *draft,
                                       const lam_value *item) {
    lam_hint hint = {item->key};
    for (uint32_t i = 0; lam_world_layer(world, i); i++) {
        if (strcmp(lam_world_layer(world, i)->name, item->key) == 0) {
            return lam_world_layer(world, i);
        }
        lam_hint_offer(&hint, lam_world_layer(world, i)->name);
    }
    lam_form_find(&archetype_form, item->key, &hint);
    const lam_value *task = lam_form_prepend(draft, item->key, item, NULL);
    bool wanted = false; /* a game's own layer is given by its settings, or by `true` */
    if (task && !*lam_hint_text(&hint) && lam_task_is_named_in(draft, task)) {
        lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                           "'%s' is a technique; put it within 'tactics' or 'strategy'", item->key);
    } else if (item->kind == LAM_VALUE_MAP || lam_value_to_truth(item, &wanted)) {
        lam_draft_unknown(draft, item->key_place, &hint, "an archetype has no key or layer '%s'",
                          item->key);
    } else {
        lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND,
                           "an archetype has no key or layer '%s'%s", item->key,
                           lam_hint_text(&hint));
    }
    return NULL;
}

/* Any layer may have an interval, whether or not its own form has. */
static void read_layer(lam_draft *draft, const lam_layer_def *layer, const lam_value *value,
                       lam_layer_use *use) {
    static const lam_setting settings[] = {{LAM_SETTING(lam_layer_use, interval, LAM_SET_NUMBER)}};
    const lam_form timing = {LAM_FORM(layer->name, lam_layer_use, settings)};
    if (!layer->form) {
        lam_form_read(draft, value, &timing, use);
        return;
    }
    const lam_value *rest =
        lam_value_find(value, "interval") ? lam_form_read_known(draft, value, &timing, use) : value;
    if (rest) {
        const bool has_own = lam_form_find(layer->form, "interval", NULL) != NULL;
        use->def = lam_form_make(draft, has_own ? value : rest, layer->form);
    }
}

bool lam_archetype_read(lam_world *world, lam_draft *draft, const lam_value *value,
                        lam_archetype_def *def) {
    if (!world || !draft || !value || !def) {
        lam_world_report(world, LAM_INVALID, "%s needs a draft, a value and a definition",
                         __func__);
        return false;
    }
    const uint32_t failures = draft->failures;
    if (!draft->registry.find) {
        draft->registry = lam_world_registry(world);
    }
    /* Its members are marked with their places, so they must last as long as the draft. */
    lam_archetype_def *file = lam_draft_allocate(draft, 1, sizeof *file);
    const lam_value *layers =
        file ? lam_form_read_known(draft, value, &archetype_form, file) : NULL;
    *def = file ? *file : (lam_archetype_def){0};
    def->draft = draft;
    def->file = value->place.file;
    if (!layers) {
        return false;
    }
    lam_layer_use *use = def->layers;
    for (const lam_value *item = layers->items; item != layers->items + layers->count; item++) {
        const lam_layer_def *layer = find_layer(world, draft, item);
        const lam_value defaults = {.place = item->place, .key_place = item->key_place};
        bool wanted = true;
        const bool is_switch = lam_value_to_truth(item, &wanted);
        if (layer && wanted && use != def->layers + LAM_MAX_LAYERS) {
            read_layer(draft, layer, is_switch ? &defaults : item, use);
            /* The core knows a layer by this text, so its faults come to this place. */
            lam_draft_mark(draft, item->key, strlen(item->key) + 1, item->key_place);
            use++->layer = item->key;
        }
    }
    return draft->failures == failures;
}
