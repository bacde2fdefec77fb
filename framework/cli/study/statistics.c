/* Student's interval, by the delta method, with two guards for results that are far from normal:
 * one for rare events and one for long tails. */
#include "statistics.h"

#include <math.h>

/* Counts and truths may hide an event too rare to have been seen, so they are given the scatter of
 * this many more. With none seen in n games the interval then reaches about 3 / n. */
static const double UNSEEN_EVENTS = 2;

/* The 97.5th percentile of Student's distribution. */
static double student(uint32_t freedom) {
    static const double few[] = {12.706, 4.303, 3.182, 2.776};
    if (freedom <= LAM_COUNT(few)) {
        return few[freedom - 1];
    }
    /* Fisher's expansion about the normal's. */
    const double share = 1.0 / freedom;
    return 1.959964 + share * (2.372272 + share * (2.822499 + share * (2.55585 + share * 1.58953)));
}

static study_sample sum_of_seed(study_series series, uint32_t seed) {
    return study_sum((study_series){series.samples + (size_t)seed * series.cases, 1, series.cases});
}

study_sample study_sum(study_series series) {
    study_sample sum = {0};
    for (size_t i = 0; i < (size_t)series.seeds * series.cases; i++) {
        sum.above += series.samples[i].above;
        sum.below += series.samples[i].below;
    }
    return sum;
}

double study_ratio(study_series series) {
    const study_sample sum = study_sum(series);
    return sum.below > 0 && isfinite(sum.above / sum.below) ? sum.above / sum.below : (double)NAN;
}

typedef struct shape {
    double ratio, below;
    bool is_whole, has_negative, exceeds_one;
} shape;

static shape shape_of(study_series series) {
    shape found = {study_ratio(series), study_sum(series).below, true};
    for (size_t i = 0; i < (size_t)series.seeds * series.cases; i++) {
        const study_sample sample = series.samples[i];
        found.is_whole &= sample.above == floor(sample.above);
        found.has_negative |= sample.above < 0;
        found.exceeds_one |= sample.above > 1 || (sample.below != 1 && sample.below != 0);
    }
    return found;
}

/* How far one seed pulls the ratio. */
static double pull(shape whole, study_sample seed) {
    return (seed.above - whole.ratio * seed.below) / whole.below;
}

double study_variance(study_series series) {
    const shape whole = shape_of(series);
    double squares = 0;
    for (uint32_t i = 0; i < series.seeds; i++) {
        const double one = pull(whole, sum_of_seed(series, i));
        squares += one * one;
    }
    return squares * series.seeds / (series.seeds - 1);
}

study_estimate study_estimate_pair(study_series first, double weight, study_series second) {
    const shape one = shape_of(first);
    const shape other = shape_of(second);
    const double value = one.ratio + weight * other.ratio;
    double squares = 0;
    double cubes = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < first.seeds; i++) {
        const study_sample own = sum_of_seed(first, i);
        const study_sample paired = sum_of_seed(second, i);
        const double both = pull(one, own) + weight * pull(other, paired);
        squares += both * both;
        cubes += both * both * both;
        count += own.above != 0 || own.below != 0 || paired.above != 0 || paired.below != 0;
    }
    if (count < 2 || isnan(value)) {
        return (study_estimate){value, (double)NAN, (double)NAN};
    }
    const double event = 1 / fmin(one.below, other.below);
    const double unseen = one.is_whole && other.is_whole ? UNSEEN_EVENTS * event * event : 0;
    const double variance = squares * count / (count - 1) + unseen;
    const double reach = student(count - 1);
    const double half = reach * sqrt(variance);
    /* Cornish and Fisher's correction for skew. It only ever widens, on the side of the tail. */
    const double lean = variance > 0 ? cubes / variance * (2 * reach * reach + 1) / 6 : 0;
    return (study_estimate){value, value - half + fmin(lean, 0), value + half + fmax(lean, 0)};
}

study_estimate study_estimate_one(study_series series) {
    study_estimate estimate = study_estimate_pair(series, 0, series);
    const shape whole = shape_of(series);
    if (!whole.has_negative && estimate.low < 0) {
        estimate.low = 0;
    }
    if (!whole.has_negative && whole.is_whole && !whole.exceeds_one && estimate.high > 1) {
        estimate.high = 1;
    }
    return estimate;
}
