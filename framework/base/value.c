#include <lamina/base/value.h>

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

const lam_value *lam_value_find(const lam_value *map, const char *key) {
    for (uint32_t i = 0; map && map->kind == LAM_VALUE_MAP && i < map->count; i++) {
        if (strcmp(map->items[i].key, key) == 0) {
            return &map->items[i];
        }
    }
    return NULL;
}

bool lam_value_to_number(const lam_value *value, double *number) {
    if (!value || value->kind != LAM_VALUE_SCALAR) {
        return false;
    }
    double read = 0;
    const size_t used = lam_number_read(value->text, &read);
    if (used == 0 || value->text[used] != '\0' || !isfinite(read)) {
        return false;
    }
    *number = read;
    return true;
}

static bool is_word(const char *text, const char *lower_case) {
    for (; *lower_case; text++, lower_case++) {
        if ((*text | ('a' - 'A')) != *lower_case) {
            return false;
        }
    }
    return *text == '\0';
}

bool lam_value_to_truth(const lam_value *value, bool *truth) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (uint32_t i = 0; value && value->kind == LAM_VALUE_SCALAR && i < LAM_COUNT(words); i++) {
        if (is_word(value->text, words[i])) {
            *truth = i % 2 == 1;
            return true;
        }
    }
    return false;
}

const char *lam_value_kind_text(lam_value_kind kind) {
    static const char *const texts[] = {"nothing", "a single value", "a list", "a map"};
    return (uint32_t)kind < LAM_COUNT(texts) ? texts[kind] : "an unknown kind of value";
}
