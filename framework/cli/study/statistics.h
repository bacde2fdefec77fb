/* Estimates from a few noisy games. Every measure is a ratio of two sums; a mean is one whose
 * samples each have 1 below. */
#ifndef LAMINA_CLI_STATISTICS_H
#define LAMINA_CLI_STATISTICS_H

#include <lamina/base/api.h>

typedef struct study_sample {
    double above, below;
} study_sample;

/* Games on one seed share their luck, so each seed counts as one observation. */
typedef struct study_series {
    const study_sample *samples; /* seed by seed. One of zeros is a game that is left out */
    uint32_t seeds;
    uint32_t cases; /* samples for each seed */
} study_series;

/* With its 95% confidence interval. What cannot be told is NaN. */
typedef struct study_estimate {
    double value, low, high;
} study_estimate;

study_sample study_sum(study_series series);

/* NaN unless the sum below is above zero. */
double study_ratio(study_series series);

/* Of the ratio, as far as the seeds show it. It needs two of them. */
double study_variance(study_series series);

study_estimate study_estimate_one(study_series series);

/* Of first + weight * second, which were played on the same seeds. */
study_estimate study_estimate_pair(study_series first, double weight, study_series second);

#endif
