/* Reading a task of any kind from a value tree. */
#include "decider.h"

#include <lamina/techniques/decide/leaves.h>

#include <string.h>

const lam_task_kind *lami_task_kind_find(const lam_draft *draft, const char *name, lam_hint *hint) {
    const lam_task_kind *kind = lam_draft_find(draft, LAM_TASK_CODE, name, hint);
    for (uint32_t i = 0; !kind && lam_task_kind_at(i); i++) {
        if (strcmp(lam_task_kind_at(i)->name, name) == 0) {
            kind = lam_task_kind_at(i);
        }
        lam_hint_offer(hint, lam_task_kind_at(i)->name);
    }
    return kind;
}

/* How many of the map's other keys the kind has no use for. */
static uint32_t count_strangers(const lam_value *map, const lam_value *head,
                                const lam_task_kind *kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        count += &map->items[i] != head && !lam_form_find(kind->form, map->items[i].key, NULL);
    }
    return count;
}

/* A kind's name may also be another's setting, so the one that best explains the rest is meant. */
static const lam_task_kind *choose_kind(const lam_draft *draft, const lam_value *map,
                                        const lam_value **head) {
    const lam_task_kind *best = NULL;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < map->count && fewest > 0; i++) {
        const lam_value *item = &map->items[i];
        const lam_task_kind *kind = lami_task_kind_find(draft, item->key, &(lam_hint){0});
        const uint32_t strangers = kind ? count_strangers(map, item, kind) : UINT32_MAX;
        if (strangers < fewest) {
            best = kind;
            fewest = strangers;
            *head = item;
        }
    }
    return best;
}

bool lam_task_is_named_in(const lam_draft *draft, const lam_value *map) {
    const lam_value *head = NULL;
    return map->kind == LAM_VALUE_MAP && choose_kind(draft, map, &head);
}

static void read_unknown(lam_draft *draft, const lam_value *map, const lam_form *beside,
                         lam_task_def *task) {
    const lam_value *culprit = map->items;
    lam_hint nearest = {0};
    for (uint32_t i = 0; i < map->count && !*lam_hint_text(&nearest); i++) {
        nearest = (lam_hint){map->items[i].key};
        lam_form_find(beside, nearest.typed, &nearest);
        lami_task_kind_find(draft, nearest.typed, &nearest);
        culprit = *lam_hint_text(&nearest) ? &map->items[i] : culprit;
    }
    const bool trusted = beside
                             ? lam_draft_unknown(draft, culprit->key_place, &nearest,
                                                 "'%s' is neither a key of %s nor a kind of task",
                                                 culprit->key, beside->name)
                             : lam_draft_unknown(draft, culprit->key_place, &nearest,
                                                 "there is no kind of task '%s'", culprit->key);
    *task = lam_pause_use(NULL);
    task->name = trusted ? culprit->key : NULL;
}

/* One map of the settings that stand under the kind's key and beside it. */
static const lam_value *gather_settings(lam_draft *draft, const lam_value *map,
                                        const lam_value *head, const lam_form *form) {
    const lam_setting *main = form->main ? lam_form_find(form, form->main, NULL) : NULL;
    const bool is_main = main && head->kind != LAM_VALUE_NOTHING &&
                         (head->kind != LAM_VALUE_MAP || main->kind == LAM_SET_STRUCT);
    if (!is_main && map->count == 1) {
        return head;
    }
    if (!is_main && head->kind != LAM_VALUE_MAP && head->kind != LAM_VALUE_NOTHING) {
        return head; /* which its form will refuse */
    }
    const uint32_t within = is_main ? 0 : head->count;
    lam_value *all = lam_draft_allocate(draft, (size_t)map->count + within, sizeof *all);
    if (!all) {
        return NULL;
    }
    *all = (lam_value){LAM_VALUE_MAP, 0, all + 1, .place = head->key_place};
    for (uint32_t i = 0; i < within; i++) {
        all[++all->count] = head->items[i];
    }
    for (const lam_value *item = map->items; item != map->items + map->count; item++) {
        if (item != head && !is_main && lam_value_find(head, item->key)) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' is given both within '%s' and beside it", item->key,
                               head->key);
        } else if (item != head) {
            all[++all->count] = *item;
        }
    }
    return is_main ? lam_form_prepend(draft, form->main, head, all) : all;
}

/* Reports what stands beside the task and is not for it, and returns the map without that. */
static const lam_value *drop_strangers(lam_draft *draft, const lam_value *map,
                                       const lam_value **head, const lam_task_kind *kind,
                                       const lam_form *beside) {
    lam_value *kept = lam_draft_allocate(draft, 1 + (size_t)map->count, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    *kept = (lam_value){LAM_VALUE_MAP, 1, kept + 1, .place = map->place};
    kept[1] = **head;
    for (const lam_value *item = map->items; item != map->items + map->count; item++) {
        lam_hint hint = {item->key};
        const bool is_known = item == *head || lam_form_find(kind->form, item->key, &hint);
        const uint32_t distance = *lam_hint_text(&hint) ? hint.distance : UINT32_MAX;
        lam_form_find(beside, item->key, &hint);
        if (!is_known && lami_task_kind_find(draft, item->key, &(lam_hint){0})) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' is a second task beside '%s'; put them in a list, or under "
                               "'together'",
                               item->key, (*head)->key);
        } else if (!is_known && beside && *lam_hint_text(&hint) && hint.distance < distance) {
            lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND, "%s has no key '%s'%s",
                               beside->name, item->key, lam_hint_text(&hint));
        } else if (item != *head) {
            kept[++kept->count] = *item;
        }
    }
    *head = &kept[1];
    return kept;
}

static void read_map(lam_draft *draft, const lam_value *map, const lam_form *beside,
                     lam_task_def *task) {
    const lam_value *head = NULL;
    const lam_task_kind *kind = choose_kind(draft, map, &head);
    if (!kind) {
        read_unknown(draft, map, beside, task);
        return;
    }
    const lam_form bare = {kind->name, 1};
    const lam_form *form = kind->form ? kind->form : &bare;
    lam_draft_mark(draft, task, sizeof *task, head->key_place);
    map = drop_strangers(draft, map, &head, kind, beside);
    const lam_value *settings = map ? gather_settings(draft, map, head, form) : NULL;
    void *read = settings ? lam_draft_allocate(draft, 1, form->size) : NULL;
    if (read) {
        lam_form_read(draft, settings, form, read);
        *task = (lam_task_def){kind, kind->form ? read : NULL};
    }
}

static void read_task(lam_draft *draft, const lam_value *value, void *target) {
    lam_task_def *task = target;
    if (value->kind == LAM_VALUE_SCALAR) {
        lam_draft_mark_text(draft, value->text, value->place);
        *task = (lam_task_def){.name = value->text};
    } else if (value->kind == LAM_VALUE_LIST) {
        *task = lam_steps_use(NULL);
        task->settings = lam_form_make(draft, value, task->kind->form);
    } else if (value->kind == LAM_VALUE_MAP && value->count > 0) {
        read_map(draft, value, NULL, task);
    }
}

const lam_form *lam_task_form(void) {
    static const lam_form form = {"task", sizeof(lam_task_def), .read = read_task};
    return &form;
}

void lam_task_read_among(lam_draft *draft, const lam_value *value, const lam_form *form,
                         void *target, lam_task_def *task) {
    if (value->kind == LAM_VALUE_SCALAR || value->kind == LAM_VALUE_LIST) {
        lam_draft_mark(draft, target, form->size, value->place);
        lam_form_read(draft, value, lam_task_form(), task);
        return;
    }
    const lam_value *rest = lam_form_read_known(draft, value, form, target);
    if (rest && rest->count > 0) {
        read_map(draft, rest, form, task);
    }
}
