/* Which values genes may have, and how far apart two genomes are. */
#include "search.h"

#include <string.h>

/* A float's rounding must not cost a range such as 0 to 1 by 0.1 its last step. */
static double last_step(const lam_gene_range *range) {
    const double reach = fmax(fabs((double)range->least), fabs((double)range->most));
    const double slack = fmin(4 * (double)FLT_EPSILON * reach / (double)range->step, 0.25);
    return floor(((double)range->most - (double)range->least) / (double)range->step + slack);
}

float lami_gene_snap(const lam_gene_range *range, double value) {
    const double least = (double)range->least;
    if (range->step > 0) {
        const double steps = floor((value - least) / (double)range->step + 0.5);
        value = least + fmin(steps, last_step(range)) * (double)range->step;
    }
    return value <= least                 ? range->least
           : value >= (double)range->most ? range->most
                                          : (float)value;
}

float lami_gene_draw(const lam_gene_range *range, lam_random *random) {
    const double least = (double)range->least;
    if (range->step > 0) {
        const uint32_t steps = lam_random_below(random, (uint32_t)last_step(range) + 1);
        return lami_gene_snap(range, least + steps * (double)range->step);
    }
    const double share = (double)lam_random_unit(random);
    return lami_gene_snap(range, least + share * ((double)range->most - least));
}

void lami_genes_draw(const lam_genetic_def *def, float *genes, lam_random *random) {
    for (uint32_t gene = 0; gene < def->length; gene++) {
        if (def->kind == LAM_GENOME_PERMUTATION) {
            const uint32_t place = lam_random_below(random, gene + 1);
            genes[gene] = genes[place];
            genes[place] = (float)gene;
        } else {
            genes[gene] = lami_gene_draw(&def->ranges[gene], random);
        }
    }
}

float lami_genes_distance(const lam_genetic_def *def, const float *first, const float *second) {
    double sum = 0;
    for (uint32_t gene = 0; gene < def->length; gene++) {
        const lam_gene_range *range = &def->ranges[gene];
        if (first[gene] != second[gene]) {
            const double gap = fabs((double)first[gene] - (double)second[gene]);
            sum += range->unordered ? 1 : gap / ((double)range->most - (double)range->least);
        }
    }
    return (float)(sum / def->length);
}

uint32_t lami_genes_find_fault(const lam_genetic_def *def, const float *genes, uint32_t *spare) {
    memset(spare, 0, def->length * sizeof *spare);
    for (uint32_t gene = 0; gene < def->length; gene++) {
        const float value = genes[gene];
        const bool is_within = value >= def->ranges[gene].least && value <= def->ranges[gene].most;
        if (!is_within || (def->kind != LAM_GENOME_REAL && floorf(value) != value)) {
            return gene;
        }
        if (def->kind == LAM_GENOME_PERMUTATION && spare[(uint32_t)value]++ > 0) {
            return gene;
        }
    }
    return def->length;
}
