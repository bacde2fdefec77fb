/* A formula over maps: an expression whose names are read at a place.
 *
 *     const lam_gauge gauges[] = {lam_influence_gauge("food", food),
 *                                 lam_influence_gauge("wolves", wolves)};
 *     const lam_formula *appeal = lam_formula_compile("food - 3 * wolves", gauges, 2, NULL,
 *                                                     &arena, &error);
 *     float here = lam_formula_value(appeal, &(lam_probe){position});
 *     lam_formula_paint(appeal, pasture, 0, 1);
 *
 * The maps may have different cells. docs/expressions.md has the language. Only compiling
 * allocates, and any number of threads may evaluate one formula.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_FORMULA_H
#define LAMINA_TECHNIQUES_SPACE_FORMULA_H

#include <lamina/techniques/decide/expression.h>
#include <lamina/techniques/space/influence.h>

enum {
    LAM_FORMULA_MAX_NAMES = 32, /* different ones in a formula */
    LAM_FORMULA_MAX_SAMPLES = 16,
};

typedef struct lam_formula lam_formula;

/* Where a formula is read, and for whom. */
typedef struct lam_probe {
    lam_vec2 point;
    uint32_t team;
    const void *values; /* those of the scope `others` */
    const void *user;   /* for gauges */
    lam_vec2 origin;    /* likewise: where the asker measures from */
} lam_probe;

/* Anything that has a number at each place. Its name may have dots. */
typedef struct lam_gauge {
    const char *name;
    float (*read)(const void *source, const lam_probe *probe);
    const void *source; /* it must outlive the formulas that read it */
} lam_gauge;

/* The map's value, blended between cells. */
LAM_API lam_gauge lam_influence_gauge(const char *name, const lam_influence *map);

/* A name is the first gauge's that has it, or else is looked for in `others`, which may be NULL.
 * The formula lives as long as the arena. An error names the column and what was expected. */
LAM_API const lam_formula *lam_formula_compile(const char *text, const lam_gauge *gauges,
                                               uint32_t gauge_count, const lam_scope *others,
                                               lam_arena *arena, lam_error *error);

LAM_API float lam_formula_value(const lam_formula *formula, const lam_probe *probe);

/* The gauges that it reads, from 0 until NULL. */
LAM_API const lam_gauge *lam_formula_gauge(const lam_formula *formula, uint32_t index);

/* As lam_influence_paint(), with the mean of `samples` by `samples` points in each cell: so a map
 * with larger cells is a coarse copy. Values of `others` read as 0. */
LAM_API void lam_formula_paint(const lam_formula *formula, lam_influence *map, uint32_t team,
                               uint32_t samples);

#endif
