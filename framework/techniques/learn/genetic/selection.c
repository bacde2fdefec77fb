/* From scores to merits, and from merits to parents. */
#include "search.h"

#include <lamina/base/precise.h>

#include <string.h>

#define LEAST_SIGMA_MERIT 0.1 /* leaves the worst a chance */
#define GENERATIONS_TO_COOL 8 /* in so many, Boltzmann's best gains a factor of e on the worst */

/* A merge sort, since qsort() may allocate, and leaves the order of ties open. */
void lami_genetic_sort(lam_genetic *search) {
    const uint32_t count = search->def.population;
    uint32_t *order = search->order;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    for (uint32_t width = 1; width < count; width *= 2) {
        const uint32_t *runs = memcpy(search->spare, order, count * sizeof *order);
        for (uint32_t first = 0; first + width < count; first += 2 * width) {
            const uint32_t middle = first + width;
            const uint32_t end = middle + width < count ? middle + width : count;
            for (uint32_t at = first, left = first, right = middle; at < end; at++) {
                const bool is_left =
                    right == end ||
                    (left < middle && search->merit[runs[left]] >= search->merit[runs[right]]);
                order[at] = runs[is_left ? left++ : right++];
            }
        }
    }
}

static void scale_by_sigma(double *merit, uint32_t count) {
    double mean = 0;
    double variance = 0;
    for (uint32_t i = 0; i < count; i++) {
        mean += merit[i] / count;
    }
    for (uint32_t i = 0; i < count; i++) {
        variance += (merit[i] - mean) * (merit[i] - mean) / count;
    }
    for (uint32_t i = 0; i < count && variance > 0; i++) {
        merit[i] = fmax(LEAST_SIGMA_MERIT, 1 + (merit[i] - mean) / (2 * sqrt(variance)));
    }
}

/* Of the `count` members that have scores, which come first. */
static void scale(lam_genetic *search, uint32_t count) {
    const lam_genetic_def *def = &search->def;
    const lami_individual *members = search->members.individuals;
    const double best = members[0].score / 2; /* halved, so that no difference overflows */
    double worst = members[count - 1].score / 2;
    search->worst_ever = (def->lowest ? fmax : fmin)(search->worst_ever, members[count - 1].score);
    if (def->scaling == LAM_FITNESS_RAW) {
        worst = !def->lowest && search->worst_ever > 0 ? 0 : search->worst_ever / 2;
    }
    const double sharpness = 1 + (double)search->generation / GENERATIONS_TO_COOL;
    for (uint32_t i = 0; i < count; i++) {
        const double share = best == worst ? 1 : (members[i].score / 2 - worst) / (best - worst);
        const bool is_cooled = def->scaling == LAM_FITNESS_BOLTZMANN;
        search->merit[i] = is_cooled ? lam_precise_exp((share - 1) * sharpness) : share;
    }
    if (def->scaling == LAM_FITNESS_SIGMA) {
        scale_by_sigma(search->merit, count);
    }
}

static void share(lam_genetic *search, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const float *own = lami_herd_genes(search, &search->members, i);
        double crowd = 0;
        for (uint32_t other = 0; other < count; other++) {
            const float distance = lami_genes_distance(
                &search->def, own, lami_herd_genes(search, &search->members, other));
            crowd += (double)lam_max(0, 1 - distance / search->def.sharing);
        }
        search->merit[i] /= crowd;
    }
}

void lami_genetic_weigh(lam_genetic *search) {
    const uint32_t scored = lami_genetic_count_scored(search);
    for (uint32_t i = 0; i < search->def.population; i++) {
        search->merit[i] = 0;
    }
    if (scored > 0) {
        scale(search, scored);
    }
    if (search->def.sharing > 0) {
        share(search, scored);
    }
    lami_genetic_sort(search);
}

static void hold_tournaments(lam_genetic *search, uint32_t members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t winner = members - 1;
        for (uint32_t round = 0; round < search->def.tournament; round++) {
            const uint32_t rank = lam_random_below(&search->random, members);
            winner = rank < winner ? rank : winner;
        }
        search->parents[i] = search->order[winner];
    }
}

/* The member whose share of the wheel has the point `turn`, from 0 to 1. */
static uint32_t point_at(const double *sums, uint32_t members, double turn) {
    const double point = turn * sums[members - 1];
    uint32_t low = 0;
    for (uint32_t high = members - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (sums[middle] > point) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Turns the merits into their running sums. */
static void spin_wheel(lam_genetic *search, uint32_t members, uint32_t count) {
    double *sums = search->merit;
    for (uint32_t rank = 0; rank < members && search->def.selection == LAM_PARENTS_RANK; rank++) {
        sums[search->order[rank]] = members - rank;
    }
    for (uint32_t i = 1; i < members; i++) {
        sums[i] += sums[i - 1];
    }
    const double offset = (double)lam_random_unit(&search->random);
    for (uint32_t i = 0; i < count; i++) {
        if (search->def.selection == LAM_PARENTS_UNIVERSAL) {
            /* Shuffled as they come, or each would mate with its neighbour. */
            const uint32_t place = lam_random_below(&search->random, i + 1);
            search->parents[i] = search->parents[place];
            search->parents[place] = point_at(sums, members, (offset + i) / count);
        } else {
            search->parents[i] = point_at(sums, members, (double)lam_random_unit(&search->random));
        }
    }
}

void lami_genetic_choose_parents(lam_genetic *search, uint32_t count) {
    const uint32_t members = lami_genetic_count_scored(search);
    if (search->def.selection == LAM_PARENTS_TOURNAMENT) {
        hold_tournaments(search, members, count);
    } else {
        spin_wheel(search, members, count);
    }
}
