/* Reads fuzzy engines from the FuzzyLite Language, which docs/fuzzy-logic.md describes.
 *
 *     lam_fuzzy_engine *engine =
 *         lam_fuzzy_engine_from_fll(&(lam_file){"aim.fll", text}, NULL, &error);
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_FLL_H
#define LAMINA_TECHNIQUES_DECIDE_FLL_H

#include <lamina/techniques/decide/fuzzy_logic.h>

enum {
    LAM_FLL_MAX_BYTES = 1 << 22,
};

/* The error is the first fault, as "file:line:column: message". `allocator` may be NULL. */
LAM_API lam_fuzzy_engine *
lam_fuzzy_engine_from_fll(const lam_file *file, const lam_allocator *allocator, lam_error *error);

/* The definition, in the draft's memory, to change or to compile. It is what could be read despite
 * any faults, so that compiling it finds the rest, and then fails. NULL if nothing could be. */
LAM_API lam_fuzzy_engine_def *lam_fll_read(lam_draft *draft, const lam_file *file);

/* Leaves all of the file's faults and warnings in the draft. Returns whether it would load. */
LAM_API bool lam_fll_check(lam_draft *draft, const lam_file *file);

#endif
