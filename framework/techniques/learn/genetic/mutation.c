/* Chance changes to one genome, and to its own rates. */
#include "search.h"

/* A nudge any smaller is lost in a float's rounding. */
#define SMALLEST_NUDGE 1e-7f

static float draw_normal(lam_random *random) {
    const float radius = sqrtf(-2 * lam_log(1 - lam_random_unit(random)));
    return radius * lam_cos(LAM_TAU * lam_random_unit(random));
}

/* Evenly, any value of a stepped range but this one, if it has another. */
static float draw_another(const lam_gene_range *range, float value, lam_random *random) {
    if (lami_gene_snap(range, (double)range->most) == range->least) {
        return value;
    }
    float other = value;
    while (other == value) {
        other = lami_gene_draw(range, random);
    }
    return other;
}

static float nudge(const lam_gene_range *range, float value, float size, lam_random *random) {
    double move =
        (double)(draw_normal(random) * size) * ((double)range->most - (double)range->least);
    if (fabs(move) < (double)range->step) {
        move = copysign((double)range->step, move);
    }
    return lami_gene_snap(range, (double)value + move);
}

static void swap(float *genes, uint32_t one, uint32_t other) {
    const float held = genes[one];
    genes[one] = genes[other];
    genes[other] = held;
}

static void rearrange(lam_mutation mutation, float *genes, uint32_t from, uint32_t length,
                      lam_random *random) {
    const uint32_t to = (from + 1 + lam_random_below(random, length - 1)) % length;
    uint32_t first = from < to ? from : to;
    uint32_t last = from < to ? to : from;
    if (mutation == LAM_MUTATION_SWAP) {
        swap(genes, from, to);
    } else if (mutation == LAM_MUTATION_INSERT) {
        while (from != to) {
            const uint32_t next = from < to ? from + 1 : from - 1;
            swap(genes, from, next);
            from = next;
        }
    } else if (mutation == LAM_MUTATION_INVERT) {
        while (first < last) {
            swap(genes, first++, last--);
        }
    } else {
        for (; last > first; last--) {
            swap(genes, last, first + lam_random_below(random, last - first + 1));
        }
    }
}

void lami_genes_mutate(const lam_genetic_def *def, lam_mutation mutation, float rate, float size,
                       float *genes, lam_random *random) {
    if (mutation == LAM_MUTATION_NONE) {
        return;
    }
    for (uint32_t gene = 0; gene < def->length; gene++) {
        const lam_gene_range *range = &def->ranges[gene];
        if (!lam_random_chance(random, rate)) {
            continue;
        }
        if (def->kind == LAM_GENOME_PERMUTATION) {
            rearrange(mutation, genes, gene, def->length, random);
        } else if (mutation == LAM_MUTATION_FLIP) {
            genes[gene] = 1 - genes[gene];
        } else if (range->unordered) {
            genes[gene] = draw_another(range, genes[gene], random);
        } else if (mutation == LAM_MUTATION_RESET) {
            genes[gene] = lami_gene_draw(range, random);
        } else {
            genes[gene] = nudge(range, genes[gene], size, random);
        }
    }
}

/* Each is multiplied by a log-normal factor before it is used, so a child that does well passes on
 * the rates that made it. Selection favours those who do not mutate at all, so the rate has a floor
 * of one gene in two children. */
void lami_individual_adapt(const lam_genetic_def *def, lami_individual *child, lam_random *random) {
    const float pace = 0.4f;
    const float least_rate = 0.5f / (float)def->length;
    const float most_rate = def->kind == LAM_GENOME_REAL ? 1 : 0.5f;
    child->rate =
        lam_clamp(child->rate * lam_exp(pace * draw_normal(random)), least_rate, most_rate);
    child->size = lam_clamp(child->size * lam_exp(pace * draw_normal(random)), SMALLEST_NUDGE, 1);
}

/* Genes with an order all move a little. Of the others, about that share change. */
void lami_genes_spread(const lam_genetic_def *def, float *genes, lam_random *random) {
    if (def->kind == LAM_GENOME_PERMUTATION) {
        lami_genes_mutate(def, LAM_MUTATION_SWAP, def->start_spread / 2, 0, genes, random);
        return;
    }
    for (uint32_t gene = 0; gene < def->length; gene++) {
        const lam_gene_range *range = &def->ranges[gene];
        if (!range->unordered) {
            const double span = (double)range->most - (double)range->least;
            const double move = (double)(draw_normal(random) * def->start_spread) * span;
            genes[gene] = lami_gene_snap(range, (double)genes[gene] + move);
        } else if (lam_random_chance(random, def->start_spread)) {
            genes[gene] = draw_another(range, genes[gene], random);
        }
    }
}
