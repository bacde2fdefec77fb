/* One child from two parents. */
#include "search.h"

#include <string.h>

/* A blend reaches this share of the parents' gap beyond each. It keeps a population's spread, where
 * less would shrink it with every generation (Eshelman and Schaffer's BLX). */
#define BLEND_REACH 0.4

typedef struct mating {
    const lam_genetic_def *def;
    const float *mother, *father;
    float *child;
    lam_random *random;
    uint32_t *kept; /* for each item of a permutation: 1 + its place, if it is from the mother */
} mating;

typedef struct stretch {
    uint32_t first, end;
} stretch;

static stretch draw_stretch(const mating *pair) {
    const uint32_t one = lam_random_below(pair->random, pair->def->length);
    const uint32_t other = lam_random_below(pair->random, pair->def->length);
    return one < other ? (stretch){one, other + 1} : (stretch){other, one + 1};
}

static void splice(const mating *pair, stretch fathers) {
    for (uint32_t gene = 0; gene < pair->def->length; gene++) {
        const bool is_his = gene >= fathers.first && gene < fathers.end;
        pair->child[gene] = is_his ? pair->father[gene] : pair->mother[gene];
    }
}

static void mix(const mating *pair, bool blends) {
    for (uint32_t gene = 0; gene < pair->def->length; gene++) {
        const lam_gene_range *range = &pair->def->ranges[gene];
        const double draw = (double)lam_random_unit(pair->random);
        if (blends && !range->unordered) {
            const double share = draw * (1 + 2 * BLEND_REACH) - BLEND_REACH;
            const double hers = (double)pair->mother[gene];
            pair->child[gene] =
                lami_gene_snap(range, hers + share * ((double)pair->father[gene] - hers));
        } else {
            pair->child[gene] = draw < 0.5 ? pair->mother[gene] : pair->father[gene];
        }
    }
}

static uint32_t *kept_of(const mating *pair, float item) {
    return &pair->kept[(uint32_t)item];
}

/* The places that the mother does not keep get the other items, in the father's order from `start`
 * round to it again. */
static void fill_in_order(const mating *pair, uint32_t start) {
    const uint32_t length = pair->def->length;
    uint32_t from = start;
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t place = (start + i) % length;
        if (*kept_of(pair, pair->mother[place])) {
            pair->child[place] = pair->mother[place];
            continue;
        }
        while (*kept_of(pair, pair->father[from % length])) {
            from++;
        }
        pair->child[place] = pair->father[from++ % length];
    }
}

/* They get the father's own item or, if that is taken, the one that it displaced. */
static void fill_by_mapping(const mating *pair) {
    for (uint32_t place = 0; place < pair->def->length; place++) {
        float item = pair->mother[place];
        if (!*kept_of(pair, item)) {
            item = pair->father[place];
            while (*kept_of(pair, item)) {
                item = pair->father[*kept_of(pair, item) - 1];
            }
        }
        pair->child[place] = item;
    }
}

static void cross_permutations(const mating *pair) {
    const uint32_t length = pair->def->length;
    const bool scatters = pair->def->crossover == LAM_CROSSOVER_POSITION;
    const stretch hers = scatters ? (stretch){0, length} : draw_stretch(pair);
    memset(pair->kept, 0, length * sizeof *pair->kept);
    for (uint32_t place = hers.first; place < hers.end; place++) {
        if (!scatters || lam_random_chance(pair->random, 0.5f)) {
            *kept_of(pair, pair->mother[place]) = place + 1;
        }
    }
    if (pair->def->crossover == LAM_CROSSOVER_MAPPED) {
        fill_by_mapping(pair);
    } else {
        fill_in_order(pair, hers.end);
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): both are written through the mating. */
void lami_genes_cross(const lam_genetic_def *def, const float *mother, const float *father,
                      float *child, lam_random *random, uint32_t *spare) {
    /* NOLINTEND(readability-non-const-parameter) */
    const mating pair = {def, mother, father, child, random, spare};
    switch ((lam_crossover)def->crossover) {
    case LAM_CROSSOVER_ONE_POINT:
        splice(&pair, (stretch){1 + lam_random_below(random, def->length - 1), def->length});
        break;
    case LAM_CROSSOVER_TWO_POINT:
        splice(&pair, draw_stretch(&pair));
        break;
    case LAM_CROSSOVER_UNIFORM:
    case LAM_CROSSOVER_BLEND:
        mix(&pair, def->crossover == LAM_CROSSOVER_BLEND);
        break;
    case LAM_CROSSOVER_ORDER:
    case LAM_CROSSOVER_MAPPED:
    case LAM_CROSSOVER_POSITION:
        cross_permutations(&pair);
        break;
    case LAM_CROSSOVER_USUAL:
    case LAM_CROSSOVER_NONE:
        splice(&pair, (stretch){0, 0});
        break;
    }
}
