/* Near a target, a few games cannot tell 45% from 50%, and choosing by them picks at random. But
 * all the recent games together can. So a plane is fitted through them, and each candidate's
 * measure is drawn toward it by as much as chance explains their scatter: in a game without
 * chance, not at all. */
#include "run.h"

#include <math.h>

enum {
    MOST_POINTS = 1024, /* in one fit */
    SWEEPS = 40, /* of coordinate descent, which needs no matrix and bears any collinearity */
};

struct study_point {
    const float *genes;
    double value, seeds;
    double noise;    /* the variance of one seed */
    double residual; /* above the plane */
};

/* Choices have no order, so all that counts is whether one is the leader's. */
static double feature(const study *studied, const study_point *point, const float *leader,
                      uint32_t gene) {
    return studied->values[gene].choices.count > 0 ? point->genes[gene] == leader[gene]
                                                   : (double)point->genes[gene];
}

static void remove_slope(const study *studied, study_point *points, uint32_t count,
                         const float *leader, uint32_t gene) {
    double weight = 0;
    double mean = 0;
    double level = 0;
    for (const study_point *point = points; point < points + count; point++) {
        weight += point->seeds;
        mean += point->seeds * feature(studied, point, leader, gene);
        level += point->seeds * point->residual;
    }
    mean /= weight;
    level /= weight;
    double spread = 0;
    double product = 0;
    for (const study_point *point = points; point < points + count; point++) {
        const double offset = feature(studied, point, leader, gene) - mean;
        spread += point->seeds * offset * offset;
        product += point->seeds * offset * (point->residual - level);
    }
    const double slope = spread > 0 ? product / spread : 0;
    for (study_point *point = points; point < points + count; point++) {
        point->residual -= level + slope * (feature(studied, point, leader, gene) - mean);
    }
}

/* The variance that the plane leaves and chance does not explain, and that of one seed's chance. */
static void fit(const study *studied, study_point *points, uint32_t count, const float *leader,
                double *misfit, double *noise) {
    for (uint32_t i = 0; i < count; i++) {
        points[i].residual = points[i].value;
    }
    for (uint32_t step = 0; step < SWEEPS * studied->value_count; step++) {
        remove_slope(studied, points, count, leader, step % studied->value_count);
    }
    double squares = 0;
    double seeds = 0;
    *noise = 0;
    for (const study_point *point = points; point < points + count; point++) {
        squares += point->seeds * point->residual * point->residual;
        seeds += point->seeds;
        *noise += point->noise / count;
    }
    *misfit = fmax(0, squares / (count - studied->value_count - 1) - *noise) * count / seeds;
}

static bool is_usable(const study_round *round, const study_standing *standing) {
    return round->seeds > 1 && !isnan(standing->value) &&
           study_failures_of(round, standing->candidate) < round->games - 1;
}

bool study_follow_trend(study_run *run, study_trend *trend, const study_round *round,
                        study_standing *standings) {
    const study *studied = run->study;
    const study_plan *plan = &studied->plan;
    if (!trend->points) {
        trend->points = study_allocate(
            &run->arena, (size_t)plan->population * plan->generations + STUDY_FINALISTS,
            sizeof *trend->points);
    }
    float *genes = study_allocate(&run->arena, round->count, studied->value_count * sizeof *genes);
    if (!trend->points || !genes) {
        return false;
    }
    const uint32_t first = trend->count;
    for (const study_standing *one = standings; one < standings + round->count; one++) {
        if (is_usable(round, one)) {
            const double noise = study_variance(study_series_of(studied, round, 0, one->candidate));
            trend->points[trend->count++] =
                (study_point){genes, one->value, round->seeds, noise * round->seeds};
            for (uint32_t i = 0; i < studied->value_count; i++) {
                *genes++ = round->candidates[one->candidate][i];
            }
        }
    }
    /* The earliest lie far off, where the plane does not hold. */
    const uint32_t start = first - first / 3 > MOST_POINTS ? first - MOST_POINTS : first / 3;
    if (first == trend->count || trend->count - start < 2 * (studied->value_count + 1)) {
        return true;
    }
    double misfit = 0;
    double noise = 0;
    fit(studied, trend->points + start, trend->count - start, trend->points[first].genes, &misfit,
        &noise);
    const double chance = noise > 0 ? noise / (noise + misfit * round->seeds) : 0;
    const study_point *point = &trend->points[first];
    for (study_standing *one = standings; one < standings + round->count; one++) {
        if (is_usable(round, one)) {
            const double loss =
                fabs(one->value - chance * point++->residual - studied->measures[0].bound);
            /* Its failures were counted as bad games, which the plane must not undo. */
            one->loss = study_failures_of(round, one->candidate) > 0 ? fmax(loss, one->loss) : loss;
        }
    }
    study_sort(standings, round->count);
    return true;
}
