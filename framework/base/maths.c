/* Each function brings its argument into a small range and sums a Taylor series there. Only
 * operations that IEEE 754 defines exactly are used, in a fixed order.
 */
#include <lamina/base/maths.h>

#include <string.h>

static const double pi = 3.14159265358979323846;
static const double log_of_two = 0.69314718055994530942;

/* Adding and then subtracting this rounds a double to a whole number, which the sum's low bits
 * hold meanwhile. */
static const double rounder = 0x1.8p52;

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
};

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* What is left of a finite angle beside the nearest whole number of periods. */
static inline float reduce(float angle, double period, uint32_t *periods) {
    const double near = fabsf(angle) < 0x1p20f ? (double)angle : fmod((double)angle, 2 * pi);
    const double rounded = near * (1 / period) + rounder;
    *periods = (uint32_t)bits_of(rounded);
    return (float)(near - (rounded - rounder) * period);
}

static inline lam_vec2 unit_vector(float angle) {
    if (!isfinite(angle)) {
        return lam_vec2_make(NAN, NAN);
    }
    uint32_t quarters = 0;
    const float rest = reduce(angle, pi / 2, &quarters);
    const float square = rest * rest;
    const float fourth = square * square;
    const float odd =
        (-1.0f / 6 + square * (1.0f / 120)) + fourth * (-1.0f / 5040 + square * (1.0f / 362880));
    const float even =
        (-1.0f / 2 + square * (1.0f / 24)) + fourth * (-1.0f / 720 + square * (1.0f / 40320));
    const float sine = rest + rest * square * odd;
    const float cosine = 1 + square * even;
    /* A table, because a branch on the quadrant would be mispredicted. */
    const float sines[4] = {sine, cosine, -sine, -cosine};
    return lam_vec2_make(sines[(quarters + 1) & 3], sines[quarters & 3]);
}

lam_vec2 lam_vec2_from_angle(float angle) {
    return unit_vector(angle);
}

float lam_sin(float angle) {
    return unit_vector(angle).y;
}

float lam_cos(float angle) {
    return unit_vector(angle).x;
}

float lam_angle_wrap(float angle) {
    if (fabsf(angle) <= LAM_PI) {
        return angle;
    }
    uint32_t turns = 0;
    return isfinite(angle) ? reduce(angle, 2 * pi, &turns) : NAN;
}

float lam_atan2(float y, float x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    /* Sizes are ordered as their bits are, and whole numbers are chosen between with no branch. */
    const uint64_t across = bits_of((double)fabsf(x));
    const uint64_t up = bits_of((double)fabsf(y));
    double small = from_bits(across < up ? across : up);
    double large = from_bits(across < up ? up : across);
    if (isinf(large)) {
        small = isinf(small) ? 1 : 0;
        large = 1;
    }
    if (large == 0) {
        return 0;
    }
    /* Measured from the nearer of the axis and the diagonal, the tangent is below tan(pi / 8). */
    const int diagonal = small > 0.41421356237 * large;
    const double tangent = (small - diagonal * large) / (large + diagonal * small);
    const double square = tangent * tangent;
    const double fourth = square * square;
    const double low = (1 - square * (1.0 / 3)) + fourth * (1.0 / 5 - square * (1.0 / 7));
    const double high = (1.0 / 9 - square * (1.0 / 11)) + fourth * (1.0 / 13 - square * (1.0 / 15));
    const double in_octant = diagonal * (pi / 4) + tangent * (low + fourth * fourth * high);

    static const double quarter_turns[4] = {0, 1, 2, 1};
    static const double directions[4] = {1, -1, -1, 1};
    const int octant = (up > across) + 2 * (x < 0);
    return copysignf((float)(quarter_turns[octant] * (pi / 2) + directions[octant] * in_octant), y);
}

/* e^value is (1 + the result) * power, so that tanh can subtract 1 without losing digits. */
static inline double split_exp(double value, double *power) {
    const double rounded = value * (1 / log_of_two) + rounder;
    const double rest = value - (rounded - rounder) * log_of_two;
    *power = from_bits((bits_of(rounded) + EXPONENT_BIAS) << FRACTION_BITS);
    const double square = rest * rest;
    const double high =
        (1.0 / 24 + rest * (1.0 / 120)) + square * (1.0 / 720 + rest * (1.0 / 5040));
    return rest + square * ((1.0 / 2 + rest * (1.0 / 6)) + square * high);
}

float lam_exp(float value) {
    const float last_finite = 88.7228317f;
    const float surely_zero = -110;
    if (!(value <= last_finite)) {
        return isnan(value) ? NAN : INFINITY;
    }
    double power = 0;
    const double part = split_exp((double)lam_max(value, surely_zero), &power);
    return (float)((1 + part) * power);
}

float lam_tanh(float value) {
    const float surely_one = 10;
    if (isnan(value)) {
        return NAN;
    }
    double power = 0;
    const double part = split_exp(2 * (double)lam_min(fabsf(value), surely_one), &power);
    const double less_one = part * power + (power - 1);
    return copysignf((float)(less_one / (less_one + 2)), value);
}

float lam_log(float value) {
    if (!(value > 0)) {
        return value == 0 ? -INFINITY : NAN;
    }
    if (isinf(value)) {
        return value;
    }
    /* value = fraction * 2^exponent, with the fraction between 1 / sqrt(2) and sqrt(2). */
    const uint64_t biased = bits_of((double)value * 1.4142135623730951) >> FRACTION_BITS;
    const double fraction =
        from_bits(bits_of((double)value) - ((biased - EXPONENT_BIAS) << FRACTION_BITS));
    const double ratio = (fraction - 1) / (fraction + 1);
    const double square = ratio * ratio;
    const double high = (1.0 / 5 + square * (1.0 / 7)) + square * square * (1.0 / 9);
    const double series = (1 + square * (1.0 / 3)) + square * square * high;
    return (float)(((int)biased - EXPONENT_BIAS) * log_of_two + 2 * ratio * series);
}
