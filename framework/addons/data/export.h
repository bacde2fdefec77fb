/* Writing a names file. */
#ifndef LAMINA_DATA_EXPORT_H
#define LAMINA_DATA_EXPORT_H

#include "names.h"

/* The tables and forms that the file's other parts refer to, each written once under a name of its
 * own. Start from `{draft, {allocator}, {allocator}}`. */
typedef struct lami_shapes {
    lam_draft *draft;
    lam_writer types; /* the text under `types` */
    lam_writer forms; /* and under `forms` */
    struct lami_shape *written;
} lami_shapes;

/* Each returns the name to refer to it by, which lives as long as the draft. */
const char *lami_shapes_table(lami_shapes *shapes, const lam_table *table);
const char *lami_shapes_form(lami_shapes *shapes, const lam_form *form);

/* Any text as a YAML scalar that reads back the same, within brackets too. */
void lami_write_scalar(lam_writer *text, const char *words);

/* `label`, and then such a scalar. */
void lami_write_labelled(lam_writer *text, const char *label, const char *words);

void lami_write_number(lam_writer *text, const char *label, float number);

/* `[move, aim]`: the words whose bits are set. */
void lami_write_words(lam_writer *text, const char *label, const char *words, uint64_t bits);

/* `name: float`, or `name: {type: float, count: 2}`. */
void lami_write_typed(lam_writer *text, const char *name, const char *type, uint32_t count);

#endif
