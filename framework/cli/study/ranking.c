/* Which of a round's candidates is best. */
#include "run.h"

#include <math.h>
#include <stdlib.h>

/* In deviations: so three failures against none are held against a finalist, but not two. */
static const double FORGIVEN = 1.5;

static study_sample *samples_of(const study_round *round, uint32_t measure, uint32_t candidate) {
    return round->samples + ((size_t)measure * round->count + candidate) * round->games;
}

study_series study_series_of(const study *studied, const study_round *round, uint32_t measure,
                             uint32_t candidate) {
    return (study_series){samples_of(round, measure, candidate), round->seeds, studied->case_count};
}

uint32_t study_failures_of(const study_round *round, uint32_t candidate) {
    uint32_t count = 0;
    for (uint32_t game = 0; game < round->games; game++) {
        count += round->failed[(size_t)candidate * round->games + game];
    }
    return count;
}

static study_sample find_worst(const study_round *round, uint32_t measure, double ratio,
                               double sign) {
    const study_sample *all = samples_of(round, measure, 0);
    study_sample worst = {0};
    double most_harm = 0;
    for (size_t i = 0; i < (size_t)round->count * round->games; i++) {
        const double harm = sign * (ratio * all[i].below - all[i].above);
        if (!round->failed[i] && all[i].below >= 0 && harm >= most_harm) {
            most_harm = harm;
            worst = all[i];
        }
    }
    return worst;
}

void study_assume_worst(const study *studied, study_round *round, uint32_t candidate) {
    if (study_failures_of(round, candidate) == 0) {
        return;
    }
    for (uint32_t i = 0; i < studied->measure_count; i++) {
        const study_measure *measure = &studied->measures[i];
        const double ratio = study_ratio(study_series_of(studied, round, i, candidate));
        const double sign = measure->sign != 0 ? measure->sign : ratio < measure->bound ? 1 : -1;
        const study_sample worst = find_worst(round, i, ratio, sign);
        for (uint32_t game = 0; game < round->games; game++) {
            if (round->failed[(size_t)candidate * round->games + game]) {
                samples_of(round, i, candidate)[game] = worst;
            }
        }
    }
}

static study_standing weigh(const study *studied, const study_round *round, uint32_t candidate) {
    const study_measure *goal = &studied->measures[0];
    const study_series series = study_series_of(studied, round, 0, candidate);
    study_standing standing = {candidate, study_failures_of(round, candidate), study_ratio(series),
                               .below = study_sum(series).below};
    standing.loss =
        goal->sign != 0 ? -goal->sign * standing.value : fabs(standing.value - goal->bound);
    for (uint32_t i = 1; i < studied->measure_count; i++) {
        const study_measure *rule = &studied->measures[i];
        const double value = study_ratio(study_series_of(studied, round, i, candidate));
        const double scale = rule->bound != 0 ? fabs(rule->bound) : 1;
        standing.shortfall +=
            isnan(value) ? HUGE_VAL : fmax(0, rule->sign * (rule->bound - value)) / scale;
    }
    return standing;
}

static int compare_standings(const void *one, const void *other) {
    const study_standing *first = one;
    const study_standing *second = other;
    const double keys[][2] = {
        {!!isnan(first->value), !!isnan(second->value)},
        {first->failures, second->failures},
        {first->shortfall, second->shortfall},
        {first->loss, second->loss},
        {second->below, first->below},
        {first->candidate, second->candidate},
    };
    for (size_t i = 0; i < LAM_COUNT(keys); i++) {
        if (keys[i][0] < keys[i][1] || keys[i][0] > keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

void study_sort(study_standing *standings, uint32_t count) {
    qsort(standings, count, sizeof *standings, compare_standings);
}

/* A game that all failed tells none from another. */
static void leave_out_common_failures(study_round *round) {
    for (uint32_t game = 0; game < round->games; game++) {
        bool is_common = true;
        for (size_t i = 0; i < round->count; i++) {
            is_common &= round->failed[i * round->games + game];
        }
        for (size_t i = 0; is_common && i < round->count; i++) {
            round->failed[i * round->games + game] = false;
        }
    }
}

study_standing *study_rank(const study *studied, study_round *round, bool forgives_chance) {
    study_standing *standings = study_allocate(&round->arena, round->count, sizeof *standings);
    if (!standings) {
        return NULL;
    }
    leave_out_common_failures(round);
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < round->count; i++) {
        study_assume_worst(studied, round, i);
        standings[i] = weigh(studied, round, i);
        fewest = standings[i].failures < fewest ? standings[i].failures : fewest;
    }
    for (uint32_t i = 0; forgives_chance && i < round->count; i++) {
        if (standings[i].failures - fewest <= FORGIVEN * sqrt(standings[i].failures + fewest)) {
            standings[i].failures = 0;
        }
    }
    study_sort(standings, round->count);
    return standings;
}
