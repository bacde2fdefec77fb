/* Why an expression is true or false. Its clauses are what `and`, `or` and `not` join, and its
 * grounds are those that settle it now: of `a and b` both if it holds, and else those that fail.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_CLAUSES_H
#define LAMINA_TECHNIQUES_DECIDE_CLAUSES_H

#include <lamina/techniques/decide/expression.h>

/* The texts live as long as the expression. */
typedef struct lam_clause {
    const char *text;      /* "health < 0.25", without any `not` before it */
    const char *statement; /* what is so: the text, or "not (health < 0.25)" */
    bool holds;
    bool is_test; /* a comparison or a flag, rather than a number */
    /* For <, <=, > and >=: the gap between its sides as a share of their sizes, from 0 to 1. For
     * any other it is negative. */
    float margin;
    const void *node; /* the library's own */
} lam_clause;

/* Visits the grounds in the order written. Any thread may call it. */
LAM_API void lam_expression_grounds(const lam_expression *expression, const void *values,
                                    void (*visit)(void *user, const lam_clause *clause),
                                    void *user);

/* Whether it reads one of lam_expression_inputs(). */
LAM_API bool lam_clause_reads(const lam_clause *clause, const lam_field *input);

#endif
