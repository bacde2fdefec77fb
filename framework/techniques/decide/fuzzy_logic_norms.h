/* The operators of fuzzy logic, on single degrees. */
#ifndef LAMINA_DECIDE_FUZZY_LOGIC_NORMS_H
#define LAMINA_DECIDE_FUZZY_LOGIC_NORMS_H

#include <lamina/techniques/decide/fuzzy_logic.h>

#include <math.h>

/* The FuzzyLite Language counts numbers closer than this as equal: at a term's corners, between
 * peaks, and in whether a rule fires. Its engines give their published results only that way. */
#define LAMI_FUZZY_TOLERANCE 1e-6

#define LAMI_FUZZY_UNDEFINED ((double)NAN)

static inline bool lami_fuzzy_same(double first, double second) {
    return first == second || fabs(first - second) < LAMI_FUZZY_TOLERANCE;
}

static inline bool lami_fuzzy_below(double first, double second) {
    return second - first >= LAMI_FUZZY_TOLERANCE;
}

static inline bool lami_fuzzy_at_most(double first, double second) {
    return first <= second || first - second < LAMI_FUZZY_TOLERANCE;
}

/* These two pass over NaN, so that an unknown input leaves a rule to its other clauses. */
static inline double lami_fuzzy_lesser(double first, double second) {
    const double lesser = first < second ? first : second;
    return isnan(second) ? first : lesser;
}

static inline double lami_fuzzy_greater(double first, double second) {
    const double greater = first > second ? first : second;
    return isnan(second) ? first : greater;
}

static inline double lami_fuzzy_and(lam_fuzzy_t_norm norm, double first, double second) {
    const double sum = first + second;
    const double product = first * second;
    switch (norm) {
    case LAM_FUZZY_MINIMUM:
        return lami_fuzzy_lesser(first, second);
    case LAM_FUZZY_ALGEBRAIC_PRODUCT:
        return product;
    case LAM_FUZZY_BOUNDED_DIFFERENCE:
        return lami_fuzzy_greater(0, sum - 1);
    case LAM_FUZZY_DRASTIC_PRODUCT:
        return lami_fuzzy_same(lami_fuzzy_greater(first, second), 1)
                   ? lami_fuzzy_lesser(first, second)
                   : 0;
    case LAM_FUZZY_EINSTEIN_PRODUCT:
        return product / (2 - (sum - product));
    case LAM_FUZZY_HAMACHER_PRODUCT:
        return lami_fuzzy_same(sum, 0) ? 0 : product / (sum - product);
    default:
        return lami_fuzzy_below(1, sum) ? lami_fuzzy_lesser(first, second) : 0;
    }
}

static inline double lami_fuzzy_or(lam_fuzzy_s_norm norm, double first, double second) {
    const double sum = first + second;
    const double product = first * second;
    switch (norm) {
    case LAM_FUZZY_MAXIMUM:
        return lami_fuzzy_greater(first, second);
    case LAM_FUZZY_ALGEBRAIC_SUM:
        return sum - product;
    case LAM_FUZZY_BOUNDED_SUM:
        return lami_fuzzy_lesser(1, sum);
    case LAM_FUZZY_DRASTIC_SUM:
        return lami_fuzzy_same(lami_fuzzy_lesser(first, second), 0)
                   ? lami_fuzzy_greater(first, second)
                   : 1;
    case LAM_FUZZY_EINSTEIN_SUM:
        return sum / (1 + product);
    case LAM_FUZZY_HAMACHER_SUM:
        return lami_fuzzy_same(product, 1) ? 1 : (sum - 2 * product) / (1 - product);
    case LAM_FUZZY_NILPOTENT_MAXIMUM:
        return lami_fuzzy_below(sum, 1) ? lami_fuzzy_greater(first, second) : 1;
    case LAM_FUZZY_NORMALIZED_SUM:
        return sum / lami_fuzzy_greater(1, sum);
    default:
        return sum;
    }
}

typedef enum lami_fuzzy_hedge {
    LAMI_FUZZY_NOT = 1,
    LAMI_FUZZY_VERY,
    LAMI_FUZZY_SOMEWHAT,
    LAMI_FUZZY_EXTREMELY,
    LAMI_FUZZY_SELDOM,
    LAMI_FUZZY_ANY,
} lami_fuzzy_hedge;

enum {
    LAMI_FUZZY_HEDGE_BITS = 4
};

/* Rounding can leave a sum of degrees just above 1, and so its complement just below 0. */
static inline double lami_fuzzy_root(double degree) {
    return degree < 0 && lami_fuzzy_same(degree, 0) ? 0 : sqrt(degree);
}

/* `hedges` is a packed list, whose lowest bits are the one next to the term. */
static inline double lami_fuzzy_hedged(uint32_t hedges, double degree) {
    for (; hedges != 0; hedges >>= LAMI_FUZZY_HEDGE_BITS) {
        const double rest = 1 - degree;
        switch (hedges % (1U << LAMI_FUZZY_HEDGE_BITS)) {
        case LAMI_FUZZY_NOT:
            degree = rest;
            break;
        case LAMI_FUZZY_VERY:
            degree *= degree;
            break;
        case LAMI_FUZZY_SOMEWHAT:
            degree = lami_fuzzy_root(degree);
            break;
        case LAMI_FUZZY_EXTREMELY:
            degree = lami_fuzzy_at_most(degree, 0.5) ? 2 * degree * degree : 1 - 2 * rest * rest;
            break;
        case LAMI_FUZZY_SELDOM:
            degree = lami_fuzzy_at_most(degree, 0.5) ? lami_fuzzy_root(degree / 2)
                                                     : 1 - lami_fuzzy_root(rest / 2);
            break;
        default:
            degree = 1;
        }
    }
    return degree;
}

#endif
