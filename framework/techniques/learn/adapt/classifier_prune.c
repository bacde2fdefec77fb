/* C4.5's pessimistic pruning, with the exact binomial limit. */
#include "classifier_parts.h"

#include <lamina/base/precise.h>

enum {
    HALVINGS = 32
};

#define NEGLIGIBLE 1e-12 /* of a sum */
#define SIMPLER 0.1      /* errors by which a leaf may be worse, and still be preferred */

/* The chance of no more than so many errors, at a rate of at least errors / examples. There the
 * terms only shrink from the last one down. */
static double chance_of_at_most(uint32_t errors, uint32_t examples, double log_ways, double rate) {
    double term = lam_precise_exp(log_ways + errors * lam_precise_log(rate) +
                                  (examples - errors) * lam_precise_log1p(-rate));
    double sum = term;
    for (uint32_t count = errors; count > 0 && term > sum * NEGLIGIBLE; count--) {
        term *= count * (1 - rate) / ((examples - count + 1) * rate);
        sum += term;
    }
    return sum;
}

/* The upper limit of the rate of error, where so many of the examples were wrong. */
static double pessimism(uint32_t errors, uint32_t examples, double certainty) {
    double log_ways = 0;
    for (uint32_t i = 1; i <= errors; i++) {
        log_ways += lam_precise_log((double)(examples - errors + i) / i);
    }
    double low = (double)errors / examples;
    double high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        if (chance_of_at_most(errors, examples, log_ways, middle) > certainty) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

void lami_classifier_prune(node *nodes, uint32_t count, double certainty, double *expected) {
    for (uint32_t i = count; i-- > 0;) {
        node *one = &nodes[i];
        double as_fork = 0;
        for (uint32_t branch = 0; branch < one->branch_count; branch++) {
            as_fork += expected[one->first + branch];
        }
        expected[i] = one->examples * pessimism(one->errors, one->examples, certainty);
        if (expected[i] <= as_fork + SIMPLER) {
            one->branch_count = 0;
        } else if (one->branch_count > 0) {
            expected[i] = as_fork;
        }
    }
}
