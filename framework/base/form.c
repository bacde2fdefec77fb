/* Reading structs and lists by their forms. */
#include "setting.h"

#include <lamina/base/number.h>

#include <string.h>

const lam_form *lam_setting_form(const lam_setting *setting) {
    return setting->form_of ? setting->form_of() : setting->form;
}

/* Adds to `offset` that of the struct which holds the setting. */
static const lam_setting *locate(const lam_form *form, const char *key, lam_hint *hint,
                                 size_t *offset) {
    for (uint32_t i = 0; form && i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        if (setting->shape == LAM_HELD_INLINE) {
            const lam_setting *found = locate(lam_setting_form(setting), key, hint, offset);
            if (found) {
                *offset += setting->offset;
                return found;
            }
        } else if (strcmp(setting->key, key) == 0) {
            return setting;
        } else if (hint) {
            lam_hint_offer(hint, setting->key);
        }
    }
    return NULL;
}

const lam_setting *lam_form_find(const lam_form *form, const char *key, lam_hint *hint) {
    size_t offset = 0;
    return locate(form, key, hint, &offset);
}

/* Where a designer would say that a value is: at its key, unless it is a scalar. */
static lam_place place_of(const lam_value *value) {
    const bool by_key = value->kind != LAM_VALUE_SCALAR && value->key_place.line > 0;
    return by_key ? value->key_place : value->place;
}

const lam_value *lam_form_prepend(lam_draft *draft, const char *key, const lam_value *first,
                                  const lam_value *rest) {
    const uint32_t count = rest && rest->kind == LAM_VALUE_MAP ? rest->count : 0;
    lam_value *map = lam_draft_allocate(draft, 2 + (size_t)count, sizeof *map);
    if (!map) {
        return NULL;
    }
    lam_value *items = map + 1;
    *map = (lam_value){LAM_VALUE_MAP, 1, items, .place = place_of(first)};
    items[0] = *first;
    items[0].key = key;
    items[0].key_place = place_of(first);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(rest->items[i].key, key) == 0) {
            lam_draft_fault_at(draft, rest->items[i].key_place, LAM_INVALID,
                               "'%s' is given twice, here and by what this stands under", key);
        } else {
            items[map->count++] = rest->items[i];
        }
    }
    return map;
}

static void read_item(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                      void *item) {
    if (setting->kind == LAM_SET_STRUCT) {
        lam_form_read(draft, value, lam_setting_form(setting), item);
    } else {
        lam_draft_mark(draft, item, lami_setting_size(setting), place_of(value));
        lami_setting_read_plain(draft, value, setting, item);
    }
}

/* `idle: {do: rest}` as `{name: idle, do: rest}`, and `alert: 1` as `{name: alert, value: 1}`. */
static const lam_value *with_its_key(lam_draft *draft, const lam_value *item,
                                     const lam_form *form) {
    const lam_value name = {LAM_VALUE_SCALAR, .text = item->key, .place = item->key_place};
    if (item->kind == LAM_VALUE_MAP || item->kind == LAM_VALUE_NOTHING) {
        return lam_form_prepend(draft, form->key, &name, item);
    }
    if (!form->main || strcmp(form->main, form->key) == 0) {
        lam_draft_fault_at(draft, item->place, LAM_INVALID,
                           "'%s' must be a map of settings, but is %s", item->key,
                           lam_value_kind_text(item->kind));
        return lam_form_prepend(draft, form->key, &name, NULL);
    }
    lam_value lone = *item;
    lone.label = item->key;
    const lam_value *rest = lam_form_prepend(draft, form->main, &lone, NULL);
    return rest ? lam_form_prepend(draft, form->key, &name, rest) : NULL;
}

/* `{name: chase, do: pursue}` where a list is wanted would read as two things, `name` and `do`. */
static bool is_item_out_of_its_list(lam_draft *draft, const lam_value *value,
                                    const lam_form *form) {
    const lam_value *name = lam_value_find(value, form->key);
    bool has_setting = false;
    for (uint32_t i = 0; i < value->count; i++) {
        has_setting |= &value->items[i] != name && lam_form_find(form, value->items[i].key, NULL);
    }
    if (!name || name->kind != LAM_VALUE_SCALAR || !has_setting) {
        return false;
    }
    lam_draft_fault_at(draft, name->key_place, LAM_INVALID,
                       "'%s' must stand in a list: put '- ' before it, or brackets around it",
                       name->text);
    return true;
}

static void read_list(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                      uint8_t *owner) {
    const lam_form *form = setting->kind == LAM_SET_STRUCT ? lam_setting_form(setting) : NULL;
    const bool is_keyed = form && form->key && value->kind == LAM_VALUE_MAP;
    if (is_keyed && is_item_out_of_its_list(draft, value, form)) {
        return;
    }
    const bool is_lone = !is_keyed && value->kind != LAM_VALUE_LIST;
    const uint32_t given = is_lone ? 1 : value->count;
    const size_t size = lami_setting_size(setting);
    uint8_t *items = given > 0 ? lam_draft_allocate(draft, given, size) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; items && i < given; i++) {
        const lam_value *item = is_lone ? value : &value->items[i];
        if (is_keyed) {
            item = lami_report_split_decimal(draft, value, item) ? NULL
                                                                 : with_its_key(draft, item, form);
        }
        if (item) {
            read_item(draft, item, setting, items + size * count++);
        }
    }
    items = count > 0 ? items : NULL;
    memcpy(owner + setting->offset, &items, sizeof items);
    memcpy(owner + setting->count_offset, &count, sizeof count);
    lam_draft_mark(draft, owner + setting->offset, sizeof items, place_of(value));
    lam_draft_mark(draft, owner + setting->count_offset, sizeof count, place_of(value));
}

void lam_setting_read(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                      void *target) {
    uint8_t *owner = target;
    if (value->kind == LAM_VALUE_NOTHING) {
        return;
    }
    if (setting->shape == LAM_HELD_AS_LIST) {
        read_list(draft, value, setting, owner);
    } else if (setting->shape == LAM_HELD_BY_POINTER) {
        void *item = lam_draft_allocate(draft, 1, lami_setting_size(setting));
        if (item) {
            read_item(draft, value, setting, item);
            memcpy(owner + setting->offset, &item, sizeof item);
            lam_draft_mark(draft, owner + setting->offset, sizeof item, place_of(value));
        }
    } else {
        read_item(draft, value, setting, owner + setting->offset);
    }
}

/* Returns false, having offered the hint each key, if no part has the item's. */
static bool read_key(lam_draft *draft, const lam_value *item, const lam_form_part *parts,
                     uint32_t count, lam_hint *hint) {
    for (uint32_t i = 0; i < count; i++) {
        size_t offset = 0;
        const lam_setting *setting =
            parts[i].form ? locate(parts[i].form, item->key, hint, &offset) : NULL;
        if (setting) {
            lam_setting_read(draft, item, setting, (uint8_t *)parts[i].target + offset);
            return true;
        }
    }
    return false;
}

static void list_keys(const lam_form *form, char *text, size_t size) {
    for (uint32_t i = 0; form && i < form->setting_count; i++) {
        const size_t used = strlen(text);
        if (form->settings[i].shape == LAM_HELD_INLINE) {
            list_keys(lam_setting_form(&form->settings[i]), text, size);
        } else if (used + strlen(form->settings[i].key) + sizeof ", , ..." <= size) {
            lam_format(text + used, size - used, "%s%s", used ? ", " : "", form->settings[i].key);
        } else if (used > 0 && text[used - 1] != '.') {
            lam_format(text + used, size - used, ", ...");
        }
    }
}

/* Whether it is a bare word after a value on the same line, as in `{tags: rock, saucer}`. */
static bool continues_a_list(const lam_value *map, const lam_value *item) {
    const lam_value *first = item;
    while (first != map->items && first->kind == LAM_VALUE_NOTHING) {
        first--;
    }
    return first != item && first->kind == LAM_VALUE_SCALAR &&
           first->place.line == item->key_place.line;
}

static void report_unknown_key(lam_draft *draft, const lam_value *map, const lam_value *item,
                               const lam_form_part *parts, uint32_t count, const char *owner) {
    lam_hint hint = {item->key};
    char keys[LAM_ERROR_LENGTH / 2] = "";
    for (uint32_t i = 0; i < count; i++) {
        lam_form_find(parts[i].form, item->key, &hint);
        list_keys(parts[i].form, keys, sizeof keys);
    }
    const char *advice = lam_hint_text(&hint);
    if (item->kind == LAM_VALUE_NOTHING && strchr(item->key, ':')) {
        advice = "; put a space after the colon";
    } else if (item->kind == LAM_VALUE_NOTHING && strchr(item->key, ')')) {
        advice = "; within { }, put quotes round an expression that has a comma";
    } else if (continues_a_list(map, item)) {
        advice = "; within { }, put a list in brackets, as in [one, two]";
    }
    const bool lists = !*advice && *keys;
    lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND, "%s has no key '%s'%s%s%s", owner,
                       item->key, advice, lists ? "; it has " : "", lists ? keys : "");
}

/* A misspelt key is reported as that, and not again as missing. */
static bool is_given_or_misspelt(const lam_value *map, const lam_form *form, const char *key) {
    const lam_value *given = lam_value_find(map, key);
    lam_hint hint = {key};
    for (uint32_t i = 0; !given && i < map->count; i++) {
        if (!lam_form_find(form, map->items[i].key, NULL)) {
            lam_hint_offer(&hint, map->items[i].key);
        }
    }
    return given ? given->kind != LAM_VALUE_NOTHING : *lam_hint_text(&hint) != '\0';
}

static void require(lam_draft *draft, const lam_value *map, const lam_form *form) {
    for (uint32_t i = 0; form && i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        if (setting->shape == LAM_HELD_INLINE) {
            require(draft, map, lam_setting_form(setting));
        } else if (setting->required && !is_given_or_misspelt(map, form, setting->key)) {
            lami_report_missing_key(draft, place_of(map), form->name, setting->key);
        }
    }
}

/* The value as a map of the form's keys, or NULL. */
static const lam_value *as_map(lam_draft *draft, const lam_value *value, const lam_form *form) {
    if (value->kind == LAM_VALUE_MAP || value->kind == LAM_VALUE_NOTHING) {
        return value;
    }
    if (form && form->main) {
        return lam_form_prepend(draft, form->main, value, NULL);
    }
    lam_draft_fault_at(draft, value->place, LAM_INVALID, "%s must be a map of settings, but is %s",
                       form ? form->name : "this", lam_value_kind_text(value->kind));
    return NULL;
}

bool lam_form_read_parts(lam_draft *draft, const lam_value *value, const lam_form_part *parts,
                         uint32_t count) {
    const uint32_t failures = draft->failures;
    const lam_form *first = NULL;
    for (uint32_t i = count; i-- > 0;) {
        if (parts[i].form) {
            first = parts[i].form;
            lam_draft_mark(draft, parts[i].target, first->size, place_of(value));
        }
    }
    const lam_value *map = as_map(draft, value, first);
    for (uint32_t i = 0; map && i < map->count; i++) {
        const lam_value *item = &map->items[i];
        if (!read_key(draft, item, parts, count, NULL) &&
            !lami_report_split_decimal(draft, map, item)) {
            report_unknown_key(draft, map, item, parts, count, first ? first->name : "this");
        }
    }
    for (uint32_t i = 0; map && i < count; i++) {
        require(draft, map, parts[i].form);
    }
    return draft->failures == failures;
}

const lam_value *lam_form_read_known(lam_draft *draft, const lam_value *value, const lam_form *form,
                                     void *target) {
    lam_draft_mark(draft, target, form->size, place_of(value));
    const lam_value *map = as_map(draft, value, form);
    lam_value *rest = lam_draft_allocate(draft, 1 + (size_t)(map ? map->count : 0), sizeof *rest);
    if (!rest) {
        return NULL;
    }
    *rest = (lam_value){LAM_VALUE_MAP, 0, rest + 1, .place = place_of(value)};
    for (uint32_t i = 0; map && i < map->count; i++) {
        const lam_value *item = &map->items[i];
        if (!read_key(draft, item, &(lam_form_part){form, target}, 1, NULL) &&
            !lami_report_split_decimal(draft, map, item)) {
            rest[++rest->count] = *item;
        }
    }
    if (map) {
        require(draft, map, form);
    }
    return rest;
}

void *lam_form_read_beside(lam_draft *draft, const lam_value *value, const lam_form *form,
                           void *target, const lam_form *other) {
    void *settings = other ? lam_draft_allocate(draft, 1, other->size) : NULL;
    const lam_form_part parts[] = {{form, target}, {settings ? other : NULL, settings}};
    lam_form_read_parts(draft, value, parts, LAM_COUNT(parts));
    return settings;
}

/* Whether an item is rather a slip for one of the form's keys than a thing for its main list. */
static bool is_misspelt_key(const lam_value *item, const lam_form *form, const lam_form *things) {
    lam_hint hint = {item->key};
    lam_form_find(form, item->key, &hint);
    const bool has_things_keys = item->kind == LAM_VALUE_MAP && item->count > 0 &&
                                 lam_form_find(things, item->items[0].key, NULL);
    return *lam_hint_text(&hint) && !has_things_keys;
}

void lam_form_read_open(lam_draft *draft, const lam_value *value, const lam_form *form,
                        void *target) {
    const lam_form_part whole = {form, target};
    if (value->kind != LAM_VALUE_MAP || lam_value_find(value, form->main)) {
        lam_form_read_parts(draft, value, &whole, 1);
        return;
    }
    const lam_setting *list = lam_form_find(form, form->main, NULL);
    const lam_value *rest = lam_form_read_known(draft, value, form, target);
    lam_value *things =
        rest ? lam_draft_allocate(draft, 1 + (size_t)rest->count, sizeof *rest) : NULL;
    if (!things) {
        return;
    }
    *things = (lam_value){LAM_VALUE_MAP, 0, things + 1, .place = rest->place};
    for (uint32_t i = 0; i < rest->count; i++) {
        if (is_misspelt_key(&rest->items[i], form, lam_setting_form(list))) {
            report_unknown_key(draft, rest, &rest->items[i], &whole, 1, form->name);
        } else {
            things[++things->count] = rest->items[i];
        }
    }
    lam_setting_read(draft, things, list, target);
}

bool lam_form_read(lam_draft *draft, const lam_value *value, const lam_form *form, void *target) {
    /* A form that wraps another can lead to itself without going deeper into the file. */
    if (draft->depth >= 2 * LAM_VALUE_DEPTH) {
        lam_draft_fault_at(draft, value->place, LAM_LIMIT, "%s is nested too deeply", form->name);
        return false;
    }
    const uint32_t failures = draft->failures;
    draft->depth++;
    if (form->read) {
        lam_draft_mark(draft, target, form->size, place_of(value));
        form->read(draft, value, target);
    } else {
        lam_form_read_parts(draft, value, &(lam_form_part){form, target}, 1);
    }
    draft->depth--;
    return draft->failures == failures;
}

void *lam_form_make(lam_draft *draft, const lam_value *value, const lam_form *form) {
    void *made = lam_draft_allocate(draft, 1, form->size);
    if (made) {
        lam_form_read(draft, value, form, made);
    }
    return made;
}
