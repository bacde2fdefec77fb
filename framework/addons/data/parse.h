/* From a file's bytes to its value tree: what the formats share. */
#ifndef LAMINA_DATA_PARSE_H
#define LAMINA_DATA_PARSE_H

#include <lamina/addons/data.h>

/* ---- Text ---- */

/* A position in such a text. Start from `{text, {path, 1, 1}}`. */
typedef struct lami_cursor {
    const char *at;
    lam_place place;
} lami_cursor;

/* Each moves forward only, and stops at the end of the text. */
void lami_cursor_step(lami_cursor *cursor);
void lami_cursor_seek(lami_cursor *cursor, uint32_t line, uint32_t column);

/* What to say of a character at the start of `text` that word processors put in place of a plain
 * one; or NULL. */
const char *lami_text_lookalike(const char *text);

static inline bool lami_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Whether it is in the set, which unlike with strchr() does not hold the zero. */
bool lami_is_one_of(char letter, const char *set);

/* ---- Finding items by name, in time that does not grow with their number ---- */

typedef struct lami_index {
    struct lami_index_item *items;
    uint32_t mask;
} lami_index;

/* With room for `count` names. False if out of memory. */
bool lami_index_start(lami_index *index, lam_draft *draft, size_t count);

/* Gives the name this position unless it has one, and returns the one that it has. */
uint32_t lami_index_add(lami_index *index, const char *name, uint32_t position);

/* UINT32_MAX if the name is not there. */
uint32_t lami_index_find(const lami_index *index, const char *name);

/* ---- Building a tree from its values in the order written ---- */

/* A value, and what it comes to once its aliases are put in. */
typedef struct lami_node {
    lam_value value;
    uint32_t weight;
    uint32_t height;
} lami_node;

typedef struct lami_branch {
    lami_node node;
    uint32_t first; /* of its items, among those waiting */
    const char *key;
    lam_place key_place;
    bool merges; /* it has YAML's key `<<` */
} lami_branch;

/* Start from `{draft}`. */
typedef struct lami_tree {
    lam_draft *draft;
    lami_branch open[LAM_VALUE_DEPTH];
    uint32_t depth;
    lam_value *waiting; /* the items of all that is open */
    uint32_t waiting_count;
    uint32_t waiting_capacity;
    uint32_t weight;
    lam_value *root; /* once it is complete */
} lami_tree;

/* What a text counts for against LAM_DATA_MAX_VALUES, beyond its value's one. */
uint32_t lami_text_weight(const char *text);

/* Each returns false after a fault past which there is no reading on. */
bool lami_tree_open(lami_tree *tree, lam_value_kind kind, lam_place place);
bool lami_tree_put(lami_tree *tree, const lami_node *node);
bool lami_tree_close(lami_tree *tree, lami_node *closed);

/* Whether the next scalar is a key, which lami_tree_key() then takes. */
bool lami_tree_wants_key(const lami_tree *tree);
void lami_tree_key(lami_tree *tree, const char *key, lam_place place);

/* Copies the text. False after a fault. */
bool lami_tree_scalar(lami_tree *tree, const char *text, size_t length, lam_place place,
                      lami_node *node);

void lami_tree_release(lami_tree *tree);

/* Notes that memory ran out elsewhere than in the draft, and returns false. */
bool lami_draft_starve(lam_draft *draft);

/* ---- Formats. Each takes a decoded text, and leaves its faults in the draft ---- */

void lami_yaml_parse(lami_tree *tree, const char *path, char *text);
void lami_json_parse(lami_tree *tree, const char *path, char *text);

/* The `load` of lam_tiled_disk(). */
lam_status lami_load_large_from_disk(void *user, const char *path, lam_writer *bytes,
                                     lam_error *error);

/* Whether the path ends in a dot and this lower-case word, in any case. */
bool lami_path_has_extension(const char *path, const char *extension);

#endif
