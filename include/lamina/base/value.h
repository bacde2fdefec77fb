/* The value tree: what a file says, whatever its format. Add-ons make one from YAML, JSON or a Lua
 * table, and forms (form.h) read definitions from it.
 *
 * A scalar stays as it was typed, and its reader decides what it means: `no` is false where a
 * truth is wanted, and a name where a name is. A tree is never changed once made, so trees may
 * share parts.
 */
#ifndef LAMINA_BASE_VALUE_H
#define LAMINA_BASE_VALUE_H

#include <lamina/base/api.h>

/* Lines and columns count from 1, columns in characters. 0 is unknown. */
typedef struct lam_place {
    const char *file; /* NULL if unknown */
    uint32_t line;
    uint32_t column;
} lam_place;

typedef enum lam_value_kind {
    LAM_VALUE_NOTHING, /* a key with nothing after it, or null */
    LAM_VALUE_SCALAR,
    LAM_VALUE_LIST,
    LAM_VALUE_MAP,
} lam_value_kind;

enum {
    LAM_VALUE_DEPTH = 128 /* lists and maps within each other, at most */
};

typedef struct lam_value {
    lam_value_kind kind;
    uint32_t count;                /* of items */
    const struct lam_value *items; /* of a list or a map, in the file's order */
    const char *text;              /* of a scalar: UTF-8 */
    lam_place place;               /* of a scalar, where its text begins, after any quote */
    const char *key;               /* of an item in a map. No two in a map are equal */
    lam_place key_place;
    const char *label; /* what a message calls it; its key */
} lam_value;

/* NULL unless `map` is a map with that key. `map` may be NULL. */
LAM_API const lam_value *lam_value_find(const lam_value *map, const char *key);

/* Whether the value is a scalar that is all one finite number. */
LAM_API bool lam_value_to_number(const lam_value *value, double *number);

/* Whether it is true, yes or on, or false, no or off, in any case. */
LAM_API bool lam_value_to_truth(const lam_value *value, bool *truth);

/* "nothing", "a single value", "a list" or "a map". */
LAM_API const char *lam_value_kind_text(lam_value_kind kind);

#endif
