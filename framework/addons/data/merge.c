/* Laying a child's values over its parent's. docs/format.md has the rules. */
#include "guide.h"

#include <lamina/core/archetype_read.h>

#include <string.h>

enum {
    MAX_WORK = 4 * LAM_DATA_MAX_VALUES, /* items copied or moved, over all files */
    MOVES_A_COPY = 64,                  /* moving an item costs no memory, and little time */
};

/* The items of a map, or of a list whose items have names, as the child's are laid over them. */
typedef struct collection {
    lami_merger *merger;
    const char *name_key; /* NULL for a map */
    lam_value *items;     /* in the order added; `order` has the one that they end in */
    uint32_t *order;
    bool *overridden;
    uint32_t count;
    uint32_t order_count;
    lami_index index;
} collection;

static lam_value merge(lami_merger *merger, const lam_value *base, const lam_value *over,
                       lami_guide guide);

static bool spend(lami_merger *merger, size_t work, lam_place place) {
    merger->work += (uint32_t)work;
    if (merger->work > MAX_WORK && !merger->stopped) {
        lam_draft_fault_at(merger->draft, place, LAM_LIMIT,
                           "this file and its parents have too many values to merge");
    }
    merger->stopped |= merger->work > MAX_WORK || merger->draft->out_of_memory;
    return !merger->stopped;
}

static lam_value *allocate_items(lami_merger *merger, size_t count, lam_place place) {
    lam_value *items = spend(merger, count, place)
                           ? lam_draft_allocate(merger->draft, count, sizeof *items)
                           : NULL;
    merger->stopped |= !items;
    return items;
}

/* ---- Directives ---- */

static bool is_word(const lam_value *value, const char *word) {
    return value->kind == LAM_VALUE_SCALAR && strcmp(value->text, word) == 0;
}

static bool says(const lam_value *map, const char *directive) {
    bool truth = false;
    return lam_value_to_truth(lam_value_find(map, directive), &truth) && truth;
}

/* `$schema` is for editors. */
static bool is_directive(lam_draft *draft, const lam_value *item) {
    static const char *const words[] = {"$remove", "$replace", "$before", "$after", "$schema"};
    if (item->key[0] != '$') {
        return false;
    }
    lam_hint hint = {item->key};
    for (uint32_t i = 0; i < LAM_COUNT(words); i++) {
        bool truth = false;
        if (strcmp(words[i], item->key) != 0) {
            lam_hint_offer(&hint, words[i]);
            continue;
        }
        if (i < 2 ? !lam_value_to_truth(item, &truth) : item->kind != LAM_VALUE_SCALAR) {
            lam_draft_fault_at(draft, item->place, LAM_INVALID, "'%s' takes %s", item->key,
                               i < 2 ? "true or false" : "one name");
        }
        return true;
    }
    lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND,
                       "'%s' is none of $remove, $replace, $before and $after, and a constant "
                       "cannot be a key%s",
                       item->key, lam_hint_text(&hint));
    return true;
}

/* ---- Items by name ---- */

static const lam_value *name_in(const lam_value *item, const char *name_key) {
    const lam_value *name = lam_value_find(item, name_key);
    return name && name->kind == LAM_VALUE_SCALAR ? name : NULL;
}

static const char *name_of(const collection *all, const lam_value *item) {
    const lam_value *name = all->name_key ? name_in(item, all->name_key) : NULL;
    return name ? name->text : item->key;
}

static uint32_t add(collection *all, const lam_value *item) {
    const char *name = name_of(all, item);
    if (name) {
        lami_index_add(&all->index, name, all->count);
    }
    all->items[all->count] = *item;
    all->order[all->order_count++] = all->count;
    return all->count++;
}

/* Where an item stands in the order; `order_count` if it is not there. */
static uint32_t rank_of(const collection *all, uint32_t item) {
    uint32_t rank = 0;
    while (rank < all->order_count && all->order[rank] != item) {
        rank++;
    }
    return rank;
}

static uint32_t find_rank(collection *all, const char *name, lam_place place, const char *verb) {
    spend(all->merger, all->count / MOVES_A_COPY, place);
    const uint32_t rank = rank_of(all, lami_index_find(&all->index, name));
    if (rank == all->order_count) {
        lam_hint hint = {name};
        for (uint32_t i = 0; i < all->order_count && spend(all->merger, 1, place); i++) {
            const char *other = name_of(all, &all->items[all->order[i]]);
            lam_hint_offer(&hint, other ? other : "");
        }
        lam_draft_fault_at(all->merger->draft, place, LAM_NOT_FOUND,
                           "there is no '%s' here to %s%s", name, verb, lam_hint_text(&hint));
    }
    return rank;
}

static void take_out(collection *all, uint32_t rank) {
    if (rank < all->order_count) {
        all->order_count--;
        memmove(all->order + rank, all->order + rank + 1,
                (all->order_count - rank) * sizeof *all->order);
    }
}

static void reorder(collection *all, uint32_t item, const lam_value *given) {
    const lam_value *before = name_in(given, "$before");
    const lam_value *after = name_in(given, "$after");
    const lam_value *other = before ? before : after;
    if (!other) {
        return;
    }
    if (before && after) {
        lam_draft_fault_at(all->merger->draft, after->key_place, LAM_INVALID,
                           "give '$before' or '$after', not both");
    }
    take_out(all, rank_of(all, item));
    uint32_t rank = find_rank(all, other->text, other->place, before ? "go before" : "go after");
    rank += !before && rank < all->order_count;
    memmove(all->order + rank + 1, all->order + rank,
            (all->order_count - rank) * sizeof *all->order);
    all->order[rank] = item;
    all->order_count++;
}

static void lay_over(collection *all, const lam_value *item, lami_guide guide) {
    const char *name = name_of(all, item);
    const lam_place place = all->name_key ? item->place : item->key_place;
    uint32_t at = name ? lami_index_find(&all->index, name) : UINT32_MAX;
    /* A name that the child gives twice stays twice, for its reader to report. */
    at = at != UINT32_MAX && all->overridden[at] ? UINT32_MAX : at;
    if (is_word(item, "$remove") || says(item, "$remove")) {
        if (name) {
            take_out(all, find_rank(all, name, place, "remove"));
        } else {
            lam_draft_fault_at(all->merger->draft, place, LAM_INVALID,
                               "say what to remove, as in {%s: chase, $remove: true}",
                               all->name_key);
        }
    } else if (at == UINT32_MAX) {
        const lam_value made = merge(all->merger, NULL, item, guide);
        at = add(all, &made);
        reorder(all, at, item);
    } else {
        all->items[at] = merge(all->merger, &all->items[at], item, guide);
        reorder(all, at, item);
    }
    if (at != UINT32_MAX) {
        all->overridden[at] = true;
    }
}

static bool start(collection *all, const lam_value *base, const lam_value *over) {
    const size_t most = (size_t)(base ? base->count : 0) + over->count;
    lam_draft *draft = all->merger->draft;
    all->items = allocate_items(all->merger, most, over->place);
    all->order = all->items ? lam_draft_allocate(draft, most, sizeof *all->order) : NULL;
    all->overridden = all->order ? lam_draft_allocate(draft, most, sizeof(bool)) : NULL;
    return all->overridden && lami_index_start(&all->index, draft, most);
}

static lam_value finish(collection *all, const lam_value *over) {
    bool is_in_order = all->order_count == all->count;
    for (uint32_t i = 0; is_in_order && i < all->count; i++) {
        is_in_order = all->order[i] == i;
    }
    lam_value *items =
        is_in_order ? all->items : allocate_items(all->merger, all->order_count, over->place);
    for (uint32_t i = 0; !is_in_order && items && i < all->order_count; i++) {
        items[i] = all->items[all->order[i]];
    }
    lam_value made = *over;
    made.items = items;
    made.count = items ? all->order_count : 0;
    return made;
}

static lam_value merge_maps(lami_merger *merger, const lam_value *base, const lam_value *over,
                            lami_guide guide) {
    collection all = {merger};
    if (!start(&all, base, over)) {
        return *over;
    }
    const lami_keys_guide keys = lami_guide_keys(merger->draft, guide, base, over);
    for (uint32_t i = 0; base && i < base->count; i++) {
        const lam_value *said = keys.changes_kind ? lam_value_find(over, base->items[i].key) : NULL;
        if (lami_guide_inherits(&keys, base->items[i].key) || (said && is_word(said, "$remove"))) {
            add(&all, &base->items[i]);
        }
    }
    for (uint32_t i = 0; i < over->count && !merger->stopped; i++) {
        const lam_value *item = &over->items[i];
        if (!is_directive(merger->draft, item)) {
            lay_over(&all, item, lami_guide_key(&keys, merger->request, item->key));
        }
    }
    return finish(&all, over);
}

static uint32_t count_named(const lam_value *list, const char *name_key) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        count += name_in(&list->items[i], name_key) != NULL;
    }
    return count;
}

static lam_value merge_lists(lami_merger *merger, const lam_value *base, const lam_value *over,
                             lami_guide guide) {
    const lam_form *form = guide.is_list ? guide.form : NULL;
    collection all = {merger, form && form->key ? form->key : "name"};
    const bool by_name = base && over->count > 0 && count_named(base, all.name_key) > 0 &&
                         count_named(over, all.name_key) == over->count;
    if (!start(&all, by_name ? base : NULL, over)) {
        return *over;
    }
    for (uint32_t i = 0; by_name && i < base->count; i++) {
        add(&all, &base->items[i]);
    }
    for (uint32_t i = 0; i < over->count && !merger->stopped; i++) {
        if (i > 0 || !is_word(&over->items[i], "$replace")) {
            lay_over(&all, &over->items[i], (lami_guide){form});
        }
    }
    return finish(&all, over);
}

/* ---- One thing written in two ways ---- */

/* `fire` as `{do: fire}`. */
static lam_value under_key(lami_merger *merger, const char *key, const lam_value *value,
                           const lam_value *rest) {
    const lam_value *made = spend(merger, 2 + (size_t)(rest ? rest->count : 0), value->place)
                                ? lam_form_prepend(merger->draft, key, value, rest)
                                : NULL;
    lam_value whole = made ? *made : (lam_value){LAM_VALUE_MAP};
    whole.key = value->key;
    whole.key_place = value->key_place;
    return whole;
}

/* `{idle: rest}` as `[{name: idle, do: rest}]`. */
static lam_value as_list(lami_merger *merger, const lam_value *map, const lam_form *form) {
    lam_value *items = allocate_items(merger, map->count, map->place);
    lam_value list = {LAM_VALUE_LIST, 0, items, NULL, map->place, map->key, map->key_place};
    for (uint32_t i = 0; items && i < map->count; i++) {
        const lam_value *item = &map->items[i];
        if (is_directive(merger->draft, item)) {
            continue;
        }
        lam_value rest = *item;
        if (is_word(item, "$remove")) {
            rest.text = "true";
            rest = under_key(merger, "$remove", &rest, NULL);
        } else if (item->kind != LAM_VALUE_MAP && item->kind != LAM_VALUE_NOTHING) {
            rest = under_key(merger, form->main ? form->main : form->key, item, NULL);
        }
        const lam_value name = {LAM_VALUE_SCALAR, .text = item->key, .place = item->key_place};
        items[list.count++] = under_key(merger, form->key, &name, &rest);
    }
    return list;
}

/* `{interval: 1, noise: {}}` as `{interval: 1, percepts: {noise: {}}}`. */
static lam_value as_closed(lami_merger *merger, const lam_value *map, const lam_form *form) {
    lam_value *items = allocate_items(merger, 2 * (size_t)map->count, map->place);
    if (!items || lam_value_find(map, form->main)) {
        return *map;
    }
    lam_value own = {LAM_VALUE_MAP, 0, items, NULL, map->place, map->key, map->key_place};
    lam_value things = own;
    things.items = items + map->count;
    for (uint32_t i = 0; i < map->count; i++) {
        if (lam_form_find(form, map->items[i].key, NULL)) {
            items[own.count++] = map->items[i];
        } else {
            items[map->count + things.count++] = map->items[i];
        }
    }
    return things.count > 0 ? under_key(merger, form->main, &things, &own) : own;
}

/* Brings both to one shape, where the form allows several. */
static void align(lami_merger *merger, lam_value *both[2], lami_guide *guide) {
    const lam_form *form = guide->form;
    if (form && !guide->is_list && form->main &&
        (both[0]->kind == LAM_VALUE_MAP || both[1]->kind == LAM_VALUE_MAP)) {
        for (uint32_t i = 0; i < 2; i++) {
            if (both[i]->kind != LAM_VALUE_MAP) {
                *both[i] = under_key(merger, form->main, both[i], NULL);
            }
        }
        if (lami_open_list(form) &&
            (lam_value_find(both[0], form->main) || lam_value_find(both[1], form->main))) {
            *both[0] = as_closed(merger, both[0], form);
            *both[1] = as_closed(merger, both[1], form);
        }
    }
    for (uint32_t i = 0; form && guide->is_list && form->key && i < 2; i++) {
        if (both[i]->kind == LAM_VALUE_MAP && both[1 - i]->kind == LAM_VALUE_LIST) {
            *both[i] = as_list(merger, both[i], form);
        }
    }
    const lam_setting *main = form && form->main ? lam_form_find(form, form->main, NULL) : NULL;
    if (!guide->is_list && both[1]->kind == LAM_VALUE_LIST && main &&
        main->kind == LAM_SET_STRUCT && main->shape == LAM_HELD_AS_LIST) {
        *guide = (lami_guide){lam_setting_form(main), .is_list = true};
    }
    /* Such a map is a list's lone item. */
    guide->is_list &= both[1]->kind != LAM_VALUE_MAP || !guide->form || guide->form->key;
}

static lam_value merge(lami_merger *merger, const lam_value *base, const lam_value *over,
                       lami_guide guide) {
    bool is_on = false;
    bool was_on = false;
    const bool is_switch = guide.is_layer && lam_value_to_truth(over, &is_on);
    if (base && (base->kind == LAM_VALUE_NOTHING ||
                 (guide.is_layer && lam_value_to_truth(base, &was_on)))) {
        base = NULL;
    }
    if (base && (over->kind == LAM_VALUE_NOTHING || is_on)) {
        return *base;
    }
    const bool replaces =
        says(over, "$replace") || (guide.is_whole && over->count != 1) ||
        (over->kind == LAM_VALUE_LIST && over->count > 0 && is_word(over->items, "$replace"));
    lam_value parent = base ? *base : (lam_value){0};
    lam_value child = *over;
    if (base && !replaces && !is_switch) {
        align(merger, (lam_value *[]){&parent, &child}, &guide);
    }
    base = base && !replaces && parent.kind == child.kind ? &parent : NULL;
    if (child.count == 0 || merger->stopped) {
        return base && child.kind == LAM_VALUE_MAP ? parent : child;
    }
    return child.kind == LAM_VALUE_MAP ? merge_maps(merger, base, &child, guide)
                                       : merge_lists(merger, base, &child, guide);
}

lam_value lami_merge(lami_merger *merger, const lam_value *base, const lam_value *over) {
    const lam_document_kind *kind = merger->request->kind;
    return merge(merger, base, over,
                 (lami_guide){kind ? kind->form : lam_archetype_form(), .is_root = true});
}
