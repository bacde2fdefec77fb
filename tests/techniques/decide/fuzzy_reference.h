/* Fuzzy logic as a textbook has it, on the C library's maths and with no short cuts, and ways to
 * try an engine. Each list of names is in the order of its enum.
 */
#ifndef TESTS_DECIDE_FUZZY_REFERENCE_H
#define TESTS_DECIDE_FUZZY_REFERENCE_H

#include "support/harness.h"

#include <lamina/techniques/decide/fll.h>

#include <math.h>

enum {
    T_NORMS = 7,
    S_NORMS = 9,
    HEDGES = 5,
    OUTLINES = LAM_FUZZY_DISCRETE + 1,
};

extern const char *const t_norm_names[T_NORMS];
extern const char *const s_norm_names[S_NORMS];
extern const char *const hedge_names[HEDGES];
extern const char *const outline_names[OUTLINES];

double reference_and(lam_fuzzy_t_norm norm, double one, double other);
double reference_or(lam_fuzzy_s_norm norm, double one, double other);
double reference_hedge(uint32_t hedge, double degree);
double reference_membership(const lam_fuzzy_term_def *term, double x);

/* From the joined shape's height in the middle of each step. */
double reference_defuzzify(const lam_fuzzy_output_def *output, const double *heights);

double random_between(lam_random *random, double least, double most);

/* An outline within about 0 to 10. Returns how many parameters it has; a Discrete's eight numbers
 * go in `values`. */
uint32_t random_outline(lam_random *random, lam_fuzzy_shape shape, lam_fuzzy_term_def *term,
                        double *values);

/* From the FuzzyLite Language. Ends the case unless it loads. */
lam_fuzzy_engine *engine_of(const char *format, ...) LAM_PRINTF(1, 2);

/* The first output, for up to two inputs. The second function then destroys the engine. */
double answer(const lam_fuzzy_engine *engine, double first, double second);
double only_answer(lam_fuzzy_engine *engine, double first, double second);

/* Inputs `a` and `b`, each with a term `t` whose degree is the input itself. */
#define TWO_DEGREES                                                                                \
    "InputVariable: a\nterm: t Function x\n"                                                       \
    "InputVariable: b\nterm: t Function x\n"

/* An output that is the sum of the degrees of the rules that conclude `y is one`. */
#define DEGREE_SHOWN                                                                               \
    "OutputVariable: y\ndefuzzifier: WeightedSum\ndefault: 0\nterm: one Constant 1\n"

#endif
