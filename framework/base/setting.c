/* Reading one plain setting: a number, a truth, a text, a choice or a point. */
#include "setting.h"

#include <lamina/base/maths.h>
#include <lamina/base/number.h>

#include <float.h>
#include <string.h>

#define DIGITS "0123456789"

size_t lami_setting_size(const lam_setting *setting) {
    switch (setting->kind) {
    case LAM_SET_BOOL:
        return sizeof(bool);
    case LAM_SET_TEXT:
    case LAM_SET_NAMES:
    case LAM_SET_VALUE:
        return sizeof(const void *);
    case LAM_SET_VEC2:
        return sizeof(lam_vec2);
    case LAM_SET_FILE:
        return sizeof(lam_file);
    case LAM_SET_STRUCT:
        return lam_setting_form(setting)->size;
    default:
        return sizeof(uint32_t);
    }
}

/* A setting that holds a map's values is better known by the key that was typed. */
static const char *key_of(const lam_value *value, const lam_setting *setting) {
    return value->label ? value->label : value->key ? value->key : setting->key;
}

static bool is_scalar(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                      const char *wanted) {
    if (value->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' must be %s, but is %s",
                           key_of(value, setting), wanted, lam_value_kind_text(value->kind));
    }
    return value->kind == LAM_VALUE_SCALAR;
}

bool lami_report_split_decimal(lam_draft *draft, const lam_value *map, const lam_value *item) {
    if (item == map->items || item->kind != LAM_VALUE_NOTHING || strspn(item->key, DIGITS) == 0) {
        return false;
    }
    const lam_value *before = item - 1;
    const size_t length = before->kind == LAM_VALUE_SCALAR ? strlen(before->text) : 0;
    if (length == 0 || !strchr(DIGITS, before->text[length - 1])) {
        return false;
    }
    lam_draft_fault_at(draft, before->place, LAM_INVALID,
                       "'%s,%s' has a decimal comma; write a point, as in '%s.%s'", before->text,
                       item->key, before->text, item->key);
    return true;
}

static bool is_unit_of_time(const char *text) {
    const char *units = "ms msec millisecond milliseconds min mins minute minutes h hour hours "
                        "tick ticks frame frames";
    for (lam_word unit; lam_word_next(&units, &unit);) {
        if (strcmp(text + strspn(text, " "), unit.text) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_path(const char *text) {
    const char *at = text;
    while (lam_name_letter(at) > 0 || (at > text && *at && strchr(DIGITS ".", *at))) {
        at += lam_name_letter(at) > 0 ? lam_name_letter(at) : 1;
    }
    return at > text && *at == '\0';
}

static void report_non_number(lam_draft *draft, const lam_value *value, const char *key) {
    double number = 0;
    const char *rest = value->text + lam_number_read(value->text, &number);
    const char *why = "";
    if (rest == value->text && is_path(rest)) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "'%s' must be a number, but is '%s'; a constant is written '$%s', and "
                           "a fact cannot stand here",
                           key, rest, rest);
        return;
    }
    if (rest == value->text) {
        why = "";
    } else if (*rest == '\0') {
        why = ", which is too large";
    } else if (*rest == ',' && strspn(rest + 1, DIGITS) > 0) {
        why = "; write a point in place of a decimal comma, and no comma between thousands";
    } else if (*rest == '%') {
        why = "; write a share from 0 to 1, such as 0.7, with no '%'";
    } else if (is_unit_of_time(rest)) {
        why = "; times are in seconds, with no unit, as 0.2 for 200 ms";
    } else {
        why = "; write the number alone, with no unit or separator";
    }
    lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' must be a number, but is '%s'%s",
                       key, value->text, why);
}

static bool read_number(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                        double least, double most, double *number) {
    if (!is_scalar(draft, value, setting, "a number")) {
        return false;
    }
    const char *key = key_of(value, setting);
    if (!lam_value_to_number(value, number)) {
        report_non_number(draft, value, key);
        return false;
    }
    /* The limits are floats, so a number that rounds to one of them is within them. */
    const bool fits = *number >= least && *number <= most;
    const float rounded = fits ? (float)*number : 0;
    if (fits && rounded >= setting->least && (setting->most == 0 || rounded <= setting->most)) {
        return true;
    }
    const double lowest = fmax(least, (double)setting->least);
    if (*number < lowest && setting->least == LAM_ABOVE_ZERO) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' is %s, but must be above 0", key,
                           value->text);
    } else if (setting->most != 0) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "'%s' is %s, but must be from %.7g to %.7g", key, value->text,
                           setting->least == LAM_ABOVE_ZERO ? 0 : lowest, (double)setting->most);
    } else {
        lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' is %s, but must be at %s %.*g",
                           key, value->text, *number < lowest ? "least" : "most",
                           *number < lowest && lowest > INT32_MIN ? 7 : 10,
                           *number < lowest ? lowest : most);
    }
    return false;
}

static void read_float(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                       float *member) {
    double number = 0;
    bool truth = false;
    if (setting->takes_truth && lam_value_to_truth(value, &truth)) {
        *member = truth ? 1 : 0;
    } else if (read_number(draft, value, setting, -(double)FLT_MAX, (double)FLT_MAX, &number)) {
        const float made =
            (float)(setting->kind == LAM_SET_ANGLE ? number / 180 * (double)LAM_PI : number);
        *member = made == 0 && setting->has_default ? FLT_MIN : made;
    }
}

static void read_whole(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                       void *member) {
    const bool is_signed = setting->kind == LAM_SET_INT;
    double number = 0;
    if (!read_number(draft, value, setting, is_signed ? INT32_MIN : 0,
                     is_signed ? (double)INT32_MAX : (double)UINT32_MAX, &number)) {
        return;
    }
    if (number != floor(number)) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "'%s' is %s, but must be a whole number", key_of(value, setting),
                           value->text);
    } else if (number == 0 && setting->has_default) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "'%s' cannot be 0; leave it out for the default",
                           key_of(value, setting));
    } else if (is_signed) {
        *(int32_t *)member = (int32_t)number;
    } else {
        *(uint32_t *)member = (uint32_t)number;
    }
}

static void read_truth(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                       bool *member) {
    if (!is_scalar(draft, value, setting, "true or false") || lam_value_to_truth(value, member)) {
        return;
    }
    double number = 0;
    if (lam_value_to_number(value, &number) && (number == 0 || number == 1)) {
        *member = number == 1;
        return;
    }
    lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' must be true or false, but is '%s'",
                       key_of(value, setting), value->text);
}

static const char *read_text(lam_draft *draft, const lam_value *value, const lam_setting *setting) {
    if (!is_scalar(draft, value, setting, "a single value")) {
        return NULL;
    }
    lam_draft_mark_text(draft, value->text, value->place);
    return value->text;
}

static const char *read_names(lam_draft *draft, const lam_value *value,
                              const lam_setting *setting) {
    if (value->kind != LAM_VALUE_LIST) {
        return is_scalar(draft, value, setting, "a name or a list of names")
                   ? read_text(draft, value, setting)
                   : NULL;
    }
    size_t size = 1;
    for (uint32_t i = 0; i < value->count; i++) {
        if (!is_scalar(draft, &value->items[i], setting, "a list of names")) {
            return NULL;
        }
        size += strlen(value->items[i].text) + 1;
    }
    char *joined = lam_draft_allocate(draft, size, 1);
    size_t used = 0;
    for (uint32_t i = 0; joined && i < value->count; i++) {
        const lam_value *item = &value->items[i];
        lam_draft_mark(draft, joined + used + (i > 0), strlen(item->text), item->place);
        used += (size_t)lam_format(joined + used, size - used, i > 0 ? " %s" : "%s", item->text);
    }
    lam_draft_mark(draft, joined, size, value->place);
    return joined;
}

/* The index of a word among the choices, or a fault and -1. */
static int32_t choose(lam_draft *draft, const char *typed, lam_place place,
                      const lam_setting *setting) {
    lam_hint hint = {typed};
    const char *choices = setting->choices;
    int32_t index = 0;
    for (lam_word word; lam_word_next(&choices, &word); index++) {
        if (strcmp(word.text, typed) == 0) {
            return index;
        }
        lam_hint_offer(&hint, word.text);
    }
    lam_draft_fault_at(draft, place, LAM_NOT_FOUND, "'%s' is '%s', but must be one of: %s%s",
                       setting->key, typed, setting->choices, lam_hint_text(&hint));
    return -1;
}

static void read_choice(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                        uint32_t *member) {
    const char *typed = read_text(draft, value, setting);
    const int32_t index = typed ? choose(draft, typed, value->place, setting) : -1;
    *member = index >= 0 ? (uint32_t)index : *member;
}

static void read_flags(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                       uint32_t *member) {
    const char *names = read_names(draft, value, setting);
    *member = 0;
    for (lam_word word; lam_word_next(&names, &word);) {
        const lam_place place = lam_draft_place(draft, names - strlen(word.text));
        const int32_t index = choose(draft, word.text, place, setting);
        *member |= index >= 0 && index < 32 ? 1U << (uint32_t)index : 0;
    }
}

static void read_point(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                       lam_vec2 *member) {
    const bool is_list = value->kind == LAM_VALUE_LIST;
    const lam_value *x = is_list ? value->items : lam_value_find(value, "x");
    const lam_value *y = is_list && value->count == 2 ? x + 1 : lam_value_find(value, "y");
    if (!x || !y || value->count != 2) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID,
                           "'%s' must be a point of two numbers, such as [4, 2.5]%s",
                           key_of(value, setting),
                           value->count > 2 ? "; is there a decimal comma in it?" : "");
        return;
    }
    const lam_setting coordinate = {setting->key, LAM_SET_NUMBER, .least = LAM_NO_LEAST};
    read_float(draft, x, &coordinate, &member->x);
    read_float(draft, y, &coordinate, &member->y);
}

void lami_setting_read_plain(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                             void *member) {
    switch (setting->kind) {
    case LAM_SET_NUMBER:
    case LAM_SET_ANGLE:
        read_float(draft, value, setting, member);
        break;
    case LAM_SET_INT:
    case LAM_SET_COUNT:
        read_whole(draft, value, setting, member);
        break;
    case LAM_SET_BOOL:
        read_truth(draft, value, setting, member);
        break;
    case LAM_SET_TEXT:
        *(const char **)member = read_text(draft, value, setting);
        break;
    case LAM_SET_NAMES:
        *(const char **)member = read_names(draft, value, setting);
        break;
    case LAM_SET_CHOICE:
        read_choice(draft, value, setting, member);
        break;
    case LAM_SET_FLAGS:
        read_flags(draft, value, setting, member);
        break;
    case LAM_SET_VEC2:
        read_point(draft, value, setting, member);
        break;
    case LAM_SET_FILE:
        lam_draft_load(draft, value, member);
        break;
    default:
        *(const lam_value **)member = value;
        break;
    }
}
