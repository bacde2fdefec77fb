/* What a definition that holds a curve needs of it. */
#ifndef LAMINA_DECIDE_CURVE_PARTS_H
#define LAMINA_DECIDE_CURVE_PARTS_H

#include <lamina/techniques/decide/curve.h>

/* The member at fault, with the reason in `error`; or NULL. */
const void *lami_curve_fault(const lam_curve *curve, lam_error *error);

/* For a curve read from `map`: refuses the zeros that C would take for defaults. */
void lami_curve_refuse_zeros(lam_draft *draft, const lam_value *map, const lam_curve *curve);

/* "linear", or "points". */
const char *lami_curve_name(const lam_curve *curve);

/* For a base of at least 0 and an exponent above it. */
float lami_power(float base, float exponent);

#endif
