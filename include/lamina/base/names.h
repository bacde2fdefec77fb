/* Names as numbers. A lam_name is a hash of its text, so it is the same in every world, process and
 * save, and may be kept in an agent's state. A lam_names table finds things by name, and refuses
 * the rare pair of texts that share a number.
 */
#ifndef LAMINA_BASE_NAMES_H
#define LAMINA_BASE_NAMES_H

#include <lamina/base/error.h>
#include <lamina/base/memory.h>

typedef struct lam_name {
    uint32_t id; /* 0 is no name */
} lam_name;

enum {
    LAM_NAME_LENGTH = 127 /* bytes in the longest name */
};

/* NULL and "" give no name. */
LAM_API lam_name lam_name_of(const char *text);

static inline bool lam_name_equal(lam_name first, lam_name second) {
    return first.id == second.id;
}

/* The bytes of the letter that `text` begins with, or 0. A letter is one of ASCII's, '_', or any
 * other character of UTF-8 but the common spaces, marks of punctuation and signs. */
LAM_API uint32_t lam_name_letter(const char *text);

/* One name from a list. A word that is too long is cut, but stays too long to be any name. */
typedef struct lam_word {
    char text[LAM_NAME_LENGTH + 2];
} lam_word;

/* Steps through a list such as "player ship", with white space or commas between its words. A NULL
 * list is empty.
 *
 *     for (lam_word word; lam_word_next(&list, &word);)
 */
LAM_API bool lam_word_next(const char **list, lam_word *word);

/* Texts with a number each, in the order added. Start from `{allocator}`. Any number of threads may
 * read a table that none is changing. */
typedef struct lam_names {
    lam_allocator allocator;
    struct lam_names_entry *entries;
} lam_names;

/* Adds a copy of `text` with its value, and returns the copy, which lives as long as the table. If
 * the text is there already, its value is kept and its copy returned. NULL for an empty or overlong
 * text, a clash of numbers or no memory. */
LAM_API const char *lam_names_add(lam_names *names, const char *text, uint32_t value,
                                  lam_error *error);

/* Whether the text is there. `value` may be NULL. */
LAM_API bool lam_names_find(const lam_names *names, const char *text, uint32_t *value);

/* The text behind a name, or NULL. */
LAM_API const char *lam_names_text(const lam_names *names, lam_name name);

LAM_API uint32_t lam_names_count(const lam_names *names);

/* Drops all but the first `count` that were added. */
LAM_API void lam_names_truncate(lam_names *names, uint32_t count);

LAM_API void lam_names_release(lam_names *names);

/* Finds what a mistyped name was meant to be. Start from `{typed}`, offer each real name, then
 * print lam_hint_text() at the end of the message. */
typedef struct lam_hint {
    const char *typed;
    uint32_t distance;
    char text[LAM_NAME_LENGTH + 24];
} lam_hint;

LAM_API void lam_hint_offer(lam_hint *hint, const char *candidate);
LAM_API void lam_hint_offer_all(lam_hint *hint, const lam_names *names);

/* "; did you mean 'health'?", or "" if nothing came close. */
LAM_API const char *lam_hint_text(const lam_hint *hint);

/* Whether the nearest name may well be another word, as "shift" is to "shout". */
LAM_API bool lam_hint_is_loose(const lam_hint *hint);

#endif
