#include "guide.h"

#include <lamina/core/archetype_read.h>
#include <lamina/core/decision.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/layers/motion/vehicle.h>
#include <lamina/layers/perception/computation.h>

#include <string.h>

/* Keys that choose code, whose own settings stand beside them; and the key to give instead. */
static const struct {
    const char *key;
    const char *kind;
    const char *rival;
} selectors[] = {
    {"do", LAMI_ACTION_CODE, "steps"},
    {"model", LAMI_VEHICLE_CODE, NULL},
    {"computation", LAMI_COMPUTATION_CODE, "expression"},
};

const lam_form *lami_code_form(const char *kind, const void *code) {
    if (code && strcmp(kind, LAMI_ACTION_CODE) == 0) {
        return ((const lam_action_def *)code)->form;
    }
    if (code && strcmp(kind, LAMI_VEHICLE_CODE) == 0) {
        return ((const lam_vehicle_def *)code)->form;
    }
    if (code && strcmp(kind, LAMI_COMPUTATION_CODE) == 0) {
        return ((const lam_computation *)code)->form;
    }
    return code && strcmp(kind, LAM_TASK_CODE) == 0 ? ((const lam_task_kind *)code)->form : NULL;
}

static const lam_setting *main_of(const lam_form *form) {
    return form && form->main ? lam_form_find(form, form->main, NULL) : NULL;
}

const lam_setting *lami_open_list(const lam_form *form) {
    const lam_setting *main = form && form->read ? main_of(form) : NULL;
    const bool is_list = main && main->shape == LAM_HELD_AS_LIST && main->kind == LAM_SET_STRUCT;
    return is_list && lam_setting_form(main)->key ? main : NULL;
}

static lami_guide guide_of(const lam_setting *setting) {
    if (!setting || setting->kind == LAM_SET_VALUE) {
        return (lami_guide){0};
    }
    const bool is_struct = setting->kind == LAM_SET_STRUCT;
    return (lami_guide){is_struct ? lam_setting_form(setting) : NULL,
                        setting->shape == LAM_HELD_AS_LIST, !is_struct};
}

static const lam_task_kind *find_kind(const lam_draft *draft, const char *name) {
    const lam_task_kind *kind = lam_draft_find(draft, LAM_TASK_CODE, name, NULL);
    for (uint32_t i = 0; !kind && lam_task_kind_at(i); i++) {
        kind = strcmp(lam_task_kind_at(i)->name, name) == 0 ? lam_task_kind_at(i) : NULL;
    }
    return kind;
}

/* The technique that a map names. One kind's name may be a setting of another, which then wins. */
static const lam_task_kind *kind_in(const lam_draft *draft, const lam_form *form,
                                    const lam_value *map, const lam_task_kind *around) {
    const lam_task_kind *found = NULL;
    for (uint32_t i = 0; map && i < map->count; i++) {
        const char *key = map->items[i].key;
        const lam_task_kind *kind = lam_form_find(form, key, NULL) ? NULL : find_kind(draft, key);
        const lam_task_kind *owner = found ? found : around;
        if (kind && (kind == around || !owner || !lam_form_find(owner->form, key, NULL))) {
            found = kind;
        }
    }
    return found;
}

static const char *text_at(const lam_value *map, const char *key) {
    const lam_value *value = lam_value_find(map, key);
    return value && value->kind == LAM_VALUE_SCALAR ? value->text : NULL;
}

static bool guide_selector(const lam_draft *draft, lami_keys_guide *keys, const lam_value *base,
                           const lam_value *over) {
    for (uint32_t i = 0; i < LAM_COUNT(selectors); i++) {
        const lam_setting *setting = lam_form_find(keys->owner.form, selectors[i].key, NULL);
        if (!setting || setting->kind != LAM_SET_TEXT) {
            continue;
        }
        const char *before = text_at(base, selectors[i].key);
        const char *now = text_at(over, selectors[i].key);
        const char *rival = selectors[i].rival;
        const bool gives_rival = !now && before && rival && lam_value_find(over, rival);
        const char *name = now ? now : before;
        keys->changes_kind = gives_rival || (now && before && strcmp(now, before) != 0);
        keys->gains_kind = now && !before;
        keys->dropped = gives_rival ? selectors[i].key : NULL;
        keys->dropped = now && rival && !lam_value_find(over, rival) ? rival : keys->dropped;
        keys->chosen = lami_code_form(
            selectors[i].kind, name ? lam_draft_find(draft, selectors[i].kind, name, NULL) : NULL);
        return true;
    }
    return false;
}

lami_keys_guide lami_guide_keys(const lam_draft *draft, lami_guide owner, const lam_value *base,
                                const lam_value *over) {
    lami_keys_guide keys = {owner};
    if (owner.is_list || !owner.form || !owner.form->read || lami_open_list(owner.form) ||
        guide_selector(draft, &keys, base, over)) {
        return keys;
    }
    const lam_task_kind *before = kind_in(draft, owner.form, base, NULL);
    const lam_task_kind *now = kind_in(draft, owner.form, over, before);
    const lam_task_kind *kind = now ? now : before;
    keys.changes_kind = now && before && now != before;
    keys.chosen = kind ? kind->form : NULL;
    keys.head = kind ? kind->name : NULL;
    return keys;
}

lami_guide lami_guide_key(const lami_keys_guide *keys, const lami_request *request,
                          const char *key) {
    const lami_guide *owner = &keys->owner;
    if (owner->is_list) {
        return (lami_guide){owner->form};
    }
    const lam_setting *own = lam_form_find(owner->form, key, NULL);
    if (own) {
        return guide_of(own);
    }
    for (uint32_t i = 0; owner->is_root && !request->kind && lam_world_layer(request->world, i);
         i++) {
        const lam_layer_def *layer = lam_world_layer(request->world, i);
        if (strcmp(layer->name, key) == 0) {
            return (lami_guide){layer->form, .is_layer = true};
        }
    }
    if (lami_open_list(owner->form)) {
        return (lami_guide){lam_setting_form(lami_open_list(owner->form))};
    }
    if (keys->head && strcmp(keys->head, key) == 0) {
        const lam_setting *main = main_of(keys->chosen);
        return main && main->kind == LAM_SET_STRUCT ? guide_of(main) : (lami_guide){keys->chosen};
    }
    return guide_of(lam_form_find(keys->chosen, key, NULL));
}

bool lami_guide_inherits(const lami_keys_guide *keys, const char *key) {
    if (keys->dropped && strcmp(keys->dropped, key) == 0) {
        return false;
    }
    if (lam_form_find(keys->owner.form, key, NULL) ||
        (keys->owner.is_layer && strcmp(key, "interval") == 0)) {
        return true;
    }
    return keys->gains_kind ? lam_form_find(keys->chosen, key, NULL) != NULL : !keys->changes_kind;
}
