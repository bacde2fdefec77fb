/* What every part of compiling a fuzzy engine needs: memory, faults, words and names. */
#include "fuzzy_logic_engine.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    QUOTED_LENGTH = 80 /* of a rule in a message */
};

void *lami_fuzzy_allocate(lami_fuzzy_builder *builder, size_t count, size_t size) {
    void *block = lam_arena_allocate(builder->arena, count, size);
    if (!block) {
        builder->failed = true;
        lam_draft_fault_at(builder->draft, (lam_place){0}, LAM_NO_MEMORY,
                           "out of memory for a fuzzy engine");
    }
    return block;
}

const char *lami_fuzzy_keep_text(lami_fuzzy_builder *builder, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = lami_fuzzy_allocate(builder, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

static size_t whole_characters(const char *text, size_t length, size_t most) {
    if (length <= most) {
        return length;
    }
    while (most > 0 && ((unsigned char)text[most] & 0xC0U) == 0x80U) {
        most--;
    }
    return most;
}

void lami_fuzzy_fault(lami_fuzzy_builder *builder, const void *about, const char *within,
                      lam_status status, const char *format, ...) {
    builder->failed |= status != LAM_SUSPECT;
    lam_error error;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&error, status, format, values);
    va_end(values);
    /* Finding a place is slow, and the draft keeps no more faults anyway. */
    const bool is_full = builder->draft->fault_count >= LAM_MAX_FAULTS;
    const lam_place place =
        is_full && status == LAM_SUSPECT ? (lam_place){0} : lam_draft_place(builder->draft, about);
    if (place.line > 0 || !within) {
        lam_draft_fault_at(builder->draft, place, status, "%s", error.message);
    } else {
        lam_draft_fault_at(builder->draft, place, status, "in '%.*s': %s",
                           (int)whole_characters(within, strlen(within), QUOTED_LENGTH), within,
                           error.message);
    }
}

size_t lami_fuzzy_comma_length(const char *text) {
    static const char digits[] = "0123456789";
    const size_t sign = *text == '-' || *text == '+';
    const size_t whole = sign + strspn(text + sign, digits);
    if (whole == sign || text[whole] != ',' || !lami_fuzzy_is_digit(text[whole + 1])) {
        return 0;
    }
    return whole + 1 + strspn(text + whole + 1, digits);
}

lam_word lami_fuzzy_word(const char *text, size_t length) {
    lam_word word = {{0}};
    memcpy(word.text, text, whole_characters(text, length, sizeof word.text - 1));
    return word;
}

const lam_fuzzy_variable_def *lami_fuzzy_variable_def(const lam_fuzzy_engine_def *def,
                                                      uint32_t index) {
    return index < def->input_count ? &def->inputs[index]
                                    : &def->outputs[index - def->input_count].variable;
}

bool lami_fuzzy_find_variable(const lam_fuzzy_engine_def *def, lam_hint *hint, uint32_t *index) {
    const uint32_t first = *index;
    const uint32_t end = def->input_count + def->output_count;
    for (; *index < end; ++*index) {
        if (strcmp(lami_fuzzy_variable_def(def, *index)->name, hint->typed) == 0) {
            return true;
        }
    }
    for (uint32_t other = first; other < end; other++) {
        lam_hint_offer(hint, lami_fuzzy_variable_def(def, other)->name);
    }
    return false;
}
