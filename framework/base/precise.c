/* As in maths.c, each function brings its argument into a small range and sums a Taylor series
 * there, using only operations that IEEE 754 defines exactly.
 */
#include <lamina/base/precise.h>

#include <math.h>
#include <string.h>

static const double pi = 3.14159265358979323846;
static const double undefined = (double)NAN;
static const double endless = (double)INFINITY;

/* Constants in parts, whose leading ones are short enough to be multiplied without rounding. */
static const double log_of_two[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
static const double quarter_turn[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

/* Adding and then subtracting this rounds a double to a whole number. */
static const double rounder = 0x1.8p52;

/* Beyond this, 1 is lost beside a value's square. */
static const double vast = 0x1p28;

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    LONGEST_PRODUCT = 64, /* whole powers up to this are multiplied out */
};

/* ---- Exponentials and logarithms ---- */

static double power_of_two(int32_t exponent) {
    const uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* exp(x) - 1 for |x| up to half of log 2. Terms go in pairs, which a processor can sum at once. */
static inline double small_growth(double x) {
    const double square = x * x;
    const double fourth = square * square;
    const double low = (1.0 / 2 + x * (1.0 / 6)) + square * (1.0 / 24 + x * (1.0 / 120));
    const double middle =
        (1.0 / 720 + x * (1.0 / 5040)) + square * (1.0 / 40320 + x * (1.0 / 362880));
    const double high = (1.0 / 3628800 + x * (1.0 / 39916800)) +
                        square * (1.0 / 479001600 + x * (1.0 / 6227020800));
    return x + square * (low + fourth * (middle + fourth * high));
}

double lam_precise_exp(double value) {
    if (!(fabs(value) < 750)) {
        return value < 0 ? 0 : value * endless;
    }
    const double doublings = (value * 1.44269504088896340736 + rounder) - rounder;
    const double rest = (value - doublings * log_of_two[0]) - doublings * log_of_two[1];
    /* In two steps, since the whole scale may lie outside the normal doubles. */
    const int32_t half = (int32_t)doublings / 2;
    return (1 + small_growth(rest)) * power_of_two(half) * power_of_two((int32_t)doublings - half);
}

static double growth(double value) {
    return fabs(value) < 0.34 ? small_growth(value) : lam_precise_exp(value) - 1;
}

/* 1 + x/3 + x^2/5 + ... for |x| up to 0.04, which both atan and atanh are made of. */
static double odd_series(double x) {
    static const double factors[] = {1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                     1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    double sum = 0;
    for (uint32_t index = 0; index < LAM_COUNT(factors); index++) {
        sum = sum * x + factors[index];
    }
    return sum;
}

double lam_precise_log(double value) {
    if (!(value > 0) || isinf(value)) {
        return value == 0 ? -endless : value < 0 ? undefined : value;
    }
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    if (fraction < 0.70710678118654752440) {
        fraction *= 2;
        exponent--;
    }
    const double ratio = (fraction - 1) / (fraction + 1);
    const double small = 2 * ratio * odd_series(ratio * ratio);
    return exponent * log_of_two[0] + (small + exponent * log_of_two[1]);
}

double lam_precise_log10(double value) {
    const double result = lam_precise_log(value) * 0.43429448190325182765;
    /* People count digits with this, so a power of ten must give a whole number. */
    const double whole = round(result);
    return fabs(whole) <= 22 && lam_precise_pow(10, whole) == value ? whole : result;
}

double lam_precise_log1p(double value) {
    const double sum = 1 + value;
    if (sum == 1 || value == endless) {
        return value;
    }
    /* The ratio undoes the rounding of the sum. */
    return lam_precise_log(sum) * (value / (sum - 1));
}

static double whole_power(double base, uint32_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) {
            result *= base;
        }
        base *= base;
    }
    return result;
}

double lam_precise_pow(double base, double exponent) {
    if (fabs(exponent) <= LONGEST_PRODUCT && (int32_t)exponent == exponent) {
        const double product = whole_power(base, (uint32_t)fabs(exponent));
        if (exponent >= 0 || isnormal(product)) {
            return exponent < 0 ? 1 / product : product;
        }
    }
    if (base == 1 || (base == -1 && isinf(exponent))) {
        return 1;
    }
    if (base < 0 && isfinite(base) && floor(exponent) != exponent) {
        return undefined;
    }
    const double size = exponent == 0.5 ? sqrt(fabs(base))
                                        : lam_precise_exp(exponent * lam_precise_log(fabs(base)));
    return signbit(base) && fabs(fmod(exponent, 2)) == 1 ? -size : size;
}

/* ---- Angles ---- */

/* The sine of a finite angle that is first advanced by some quarter turns. */
static double sine_ahead(double angle, uint32_t ahead) {
    static const double factors[2][8] = {
        {1.0 / 272, 1.0 / 210, 1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6},
        {1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90, 1.0 / 56, 1.0 / 30, 1.0 / 12, 1.0 / 2},
    };
    double rest = fabs(angle) < 0x1p20 ? angle : fmod(angle, 2 * pi);
    const double quarters = (rest * (2 / pi) + rounder) - rounder;
    for (uint32_t part = 0; part < LAM_COUNT(quarter_turn); part++) {
        rest -= quarters * quarter_turn[part];
    }
    const uint32_t quadrant = (uint32_t)(int32_t)quarters + ahead;
    double sum = 1;
    for (uint32_t index = 0; index < LAM_COUNT(factors[0]); index++) {
        sum = 1 - rest * rest * factors[quadrant % 2][index] * sum;
    }
    const double size = quadrant % 2 == 0 ? rest * sum : sum;
    return quadrant % 4 < 2 ? size : -size;
}

double lam_precise_sin(double angle) {
    return isfinite(angle) ? sine_ahead(angle, 0) : undefined;
}

double lam_precise_cos(double angle) {
    return isfinite(angle) ? sine_ahead(angle, 1) : undefined;
}

double lam_precise_tan(double angle) {
    return lam_precise_sin(angle) / lam_precise_cos(angle);
}

double lam_precise_atan(double value) {
    const bool steep = fabs(value) > 1;
    double slope = steep ? 1 / fabs(value) : fabs(value);
    double parts = 1;
    /* Halving the angle twice is enough. */
    while (slope > 0.2) {
        slope /= 1 + sqrt(1 + slope * slope);
        parts *= 2;
    }
    const double angle = parts * slope * odd_series(-slope * slope);
    return copysign(steep ? pi / 2 - angle : angle, value);
}

double lam_precise_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return undefined;
    }
    const double slope = y == 0 ? 0 : isinf(x) && isinf(y) ? 1 : fabs(y / x);
    const double angle = lam_precise_atan(slope);
    return copysign(signbit(x) ? pi - angle : angle, y);
}

double lam_precise_asin(double value) {
    return lam_precise_atan2(value, sqrt((1 - value) * (1 + value)));
}

double lam_precise_acos(double value) {
    return lam_precise_atan2(sqrt((1 - value) * (1 + value)), value);
}

/* ---- Hyperbolic functions ---- */

/* Half of exp(size), which may be finite where the whole is not. */
static double half_exp(double size) {
    const double root = lam_precise_exp(size / 2);
    return root / 2 * root;
}

double lam_precise_sinh(double value) {
    if (fabs(value) > 20) {
        return copysign(half_exp(fabs(value)), value);
    }
    const double grown = growth(fabs(value));
    return copysign((grown + grown / (grown + 1)) / 2, value);
}

double lam_precise_cosh(double value) {
    if (fabs(value) > 20) {
        return half_exp(fabs(value));
    }
    const double grown = lam_precise_exp(fabs(value));
    return (grown + 1 / grown) / 2;
}

double lam_precise_tanh(double value) {
    const double shrunk = growth(-2 * fabs(value));
    return copysign(shrunk / (shrunk + 2), value);
}

static double log_of_double(double value) {
    return lam_precise_log(value) + (log_of_two[0] + log_of_two[1]);
}

double lam_precise_asinh(double value) {
    const double size = fabs(value);
    if (size > vast) {
        return copysign(log_of_double(size), value);
    }
    return copysign(lam_precise_log1p(size + size * size / (1 + sqrt(1 + size * size))), value);
}

double lam_precise_acosh(double value) {
    if (value < 1) {
        return undefined;
    }
    if (value > vast) {
        return log_of_double(value);
    }
    return lam_precise_log1p(value - 1 + sqrt((value - 1) * (value + 1)));
}

double lam_precise_atanh(double value) {
    const double size = fabs(value);
    return size > 1 ? undefined : copysign(lam_precise_log1p(2 * size / (1 - size)) / 2, value);
}
