/* Small formulas over named values, compiled once: `health < 0.25 and intruder.visible`.
 *
 * Names are bound to offsets when compiling, and read from one block of memory when evaluating.
 * docs/expressions.md has the language.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_EXPRESSION_H
#define LAMINA_TECHNIQUES_DECIDE_EXPRESSION_H

#include <lamina/base/field.h>
#include <lamina/base/memory.h>

typedef struct lam_expression lam_expression;

enum {
    LAM_EXPRESSION_LENGTH = 1024, /* bytes of text, at most */
    LAM_EXPRESSION_DEPTH = 32,    /* parentheses, calls and signs within each other, at most */
};

/* For a caller that gives a fault its own place in a file. */
typedef struct lam_expression_spot {
    const char *at;   /* within the text: the path being found, or the fault */
    lam_error reason; /* the fault without its column or text. Untouched if it has no one place */
} lam_expression_spot;

/* Where an expression's names come from: a table, or a function. */
typedef struct lam_scope {
    const lam_table *table;
    /* Like lam_table_find. Used instead of the table if it is given. If it finds the type
     * LAM_STRUCT with no table, the value passes for any type, and is read as a float. */
    lam_status (*find)(void *user, const char *path, lam_field *found, lam_error *error);
    void *user;
    lam_expression_spot *spot; /* optional */
    /* Optional. Hears of each name that is compared with a quoted text, which begins at `at`. */
    void (*compare)(void *user, const char *path, const char *name, const char *at);
} lam_scope;

/* The expression lives as long as the arena. An error names the column and what was expected. */
LAM_API const lam_expression *lam_expression_compile(const char *text, const lam_scope *scope,
                                                     lam_arena *arena, lam_error *error);

/* The column of a place within a text, in characters from 1. */
LAM_API uint32_t lam_expression_column(const char *text, const char *at);

/* True is 1 and false is 0. Both may be called from any thread. */
LAM_API float lam_expression_value(const lam_expression *expression, const void *values);

/* Whether the value is neither 0 nor NaN. */
LAM_API bool lam_expression_holds(const lam_expression *expression, const void *values);

LAM_API const char *lam_expression_text(const lam_expression *expression);

/* The values that it reads, each once, named by their whole paths, in the order written. */
LAM_API const lam_field *lam_expression_inputs(const lam_expression *expression, uint32_t *count);

#endif
