/* Elementary functions of doubles that give the same bits on every platform, which the C library's
 * do not. maths.h has quicker ones for floats.
 *
 * They treat infinities, NaN and arguments outside their domains as the C library does, and are
 * within a few units of the last place, with two exceptions. Angles beyond a million radians lose
 * as much as a change in their own last place would make. A power's relative error grows with the
 * logarithm of its result, to 2e-13 at the ends of a double's range.
 */
#ifndef LAMINA_BASE_PRECISE_H
#define LAMINA_BASE_PRECISE_H

#include <lamina/base/api.h>

LAM_API double lam_precise_exp(double value);
LAM_API double lam_precise_log(double value);
LAM_API double lam_precise_log10(double value);
LAM_API double lam_precise_log1p(double value); /* of 1 + value */
LAM_API double lam_precise_pow(double base, double exponent);

LAM_API double lam_precise_sin(double angle);
LAM_API double lam_precise_cos(double angle);
LAM_API double lam_precise_tan(double angle);
LAM_API double lam_precise_asin(double value);
LAM_API double lam_precise_acos(double value);
LAM_API double lam_precise_atan(double value);
LAM_API double lam_precise_atan2(double y, double x);

LAM_API double lam_precise_sinh(double value);
LAM_API double lam_precise_cosh(double value);
LAM_API double lam_precise_tanh(double value);
LAM_API double lam_precise_asinh(double value);
LAM_API double lam_precise_acosh(double value);
LAM_API double lam_precise_atanh(double value);

#endif
