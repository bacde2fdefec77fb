#include "study.h"

#include <string.h>

static bool make_case(lam_draft *draft, const lam_value *source, const lam_value *values,
                      study_case *made) {
    if (source->kind != LAM_VALUE_MAP || source->count > STUDY_MOST_CASE_KEYS) {
        lam_draft_fault_at(draft, source->place, LAM_INVALID,
                           "cases are a map of lists, as in {side: [0, 1]}, or a list of maps; a "
                           "map has %d keys at most",
                           STUDY_MOST_CASE_KEYS);
        return false;
    }
    made->keys = lam_draft_allocate(draft, source->count, sizeof *made->keys);
    made->texts = lam_draft_allocate(draft, source->count, sizeof *made->texts);
    for (; made->keys && made->texts && made->count < source->count; made->count++) {
        const lam_value *item = &source->items[made->count];
        made->keys[made->count] = item->key;
        if (!*item->key || strpbrk(item->key, "=\n")) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' can be neither an option nor the key of a --set KEY=VALUE",
                               item->key);
        } else if (lam_value_find(values, item->key)) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'%s' is among both the values and the cases", item->key);
        }
    }
    return made->keys && made->texts;
}

static const char *text_of(lam_draft *draft, const lam_value *value) {
    if (value->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "expected a single value, but found %s",
                           lam_value_kind_text(value->kind));
    }
    return value->text;
}

static void fill_combination(lam_draft *draft, const lam_value *source, uint32_t index,
                             study_case *made) {
    for (uint32_t i = 0; i < source->count; i++) {
        const lam_value *item = &source->items[i];
        const bool is_list = item->kind == LAM_VALUE_LIST;
        made->texts[i] = text_of(draft, is_list ? &item->items[index % item->count] : item);
        index /= is_list ? item->count : 1;
    }
}

static uint64_t count_cases(const lam_value *source) {
    uint64_t count = source->kind == LAM_VALUE_LIST ? source->count : 1;
    for (uint32_t i = 0;
         source->kind == LAM_VALUE_MAP && i < source->count && count <= STUDY_MOST_CASES; i++) {
        count *= source->items[i].kind == LAM_VALUE_LIST ? source->items[i].count : 1;
    }
    return count;
}

void study_read_cases(lam_draft *draft, const lam_value *source, const lam_value *values,
                      study *read) {
    const uint64_t count = source ? count_cases(source) : 1;
    if (source && (count < 1 || count > STUDY_MOST_CASES)) {
        lam_draft_fault_at(draft, source->place, LAM_INVALID, "there must be from 1 to %d cases",
                           STUDY_MOST_CASES);
        return;
    }
    read->case_count = (uint32_t)count;
    read->cases = lam_draft_allocate(draft, read->case_count, sizeof *read->cases);
    for (uint32_t i = 0; source && read->cases && i < count; i++) {
        const lam_value *own = source->kind == LAM_VALUE_LIST ? &source->items[i] : source;
        if (!make_case(draft, own, values, &read->cases[i])) {
            return;
        }
        if (own == source) {
            fill_combination(draft, source, i, &read->cases[i]);
        }
        for (uint32_t key = 0; own != source && key < own->count; key++) {
            read->cases[i].texts[key] = text_of(draft, &own->items[key]);
        }
    }
}

static bool has_key_before(const study *studied, uint32_t last_case, const char *key) {
    for (const study_case *one = studied->cases; one < studied->cases + last_case; one++) {
        for (uint32_t i = 0; i < one->count; i++) {
            if (strcmp(one->keys[i], key) == 0) {
                return true;
            }
        }
    }
    return false;
}

void study_write_case_options(const study *studied, lam_writer *text) {
    const char *comma = "";
    for (uint32_t i = 0; i < studied->case_count; i++) {
        for (uint32_t j = 0; j < studied->cases[i].count; j++) {
            const char *key = studied->cases[i].keys[j];
            if (*key == '-' && !has_key_before(studied, i, key)) {
                lam_write_text(text, "%s%s", comma, key);
                comma = ",";
            }
        }
    }
}
