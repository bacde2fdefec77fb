/* Keywords, which every little language here takes in any case. The locale plays no part. */
#ifndef LAMINA_DECIDE_WORDS_H
#define LAMINA_DECIDE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

static inline int lami_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Whether `length` bytes are the word, in any case. */
static inline bool lami_is_keyword(const char *text, size_t length, const char *word) {
    size_t index = 0;
    while (index < length && word[index] &&
           lami_lower_case(text[index]) == lami_lower_case(word[index])) {
        index++;
    }
    return index == length && !word[index];
}

#endif
