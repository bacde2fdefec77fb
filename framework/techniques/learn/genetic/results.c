/* What a search has found so far. */
#include "search.h"

lam_genome lami_herd_genome(const lam_genetic *search, const lami_herd *herd, uint32_t index) {
    const size_t first = (size_t)index * search->def.length;
    return (lam_genome){
        .ticket = herd->individuals[index].ticket,
        .reals = herd->integers ? NULL : herd->genes + first,
        .integers = herd->integers ? herd->integers + first : NULL,
        .score = herd->individuals[index].score,
    };
}

uint32_t lami_genetic_count_scored(const lam_genetic *search) {
    uint32_t count = search->def.population;
    while (count > 0 && isnan(search->members.individuals[count - 1].score)) {
        count--;
    }
    return count;
}

bool lam_genetic_best(const lam_genetic *search, lam_genome *genome) {
    if (isnan(search->record.individuals->score)) {
        return false;
    }
    *genome = lami_herd_genome(search, &search->record, 0);
    return true;
}

bool lam_genetic_member(const lam_genetic *search, uint32_t rank, lam_genome *genome) {
    if (search->generation == 0 || rank >= search->def.population) {
        return false;
    }
    *genome = lami_herd_genome(search, &search->members, rank);
    return true;
}

static float gene_of(const lam_genetic *search, uint32_t rank, uint32_t gene) {
    return lami_herd_genes(search, &search->members, rank)[gene];
}

static float mean_of(const lam_genetic *search, uint32_t count, uint32_t gene) {
    double sum = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        sum += (count - rank) * (double)gene_of(search, rank, gene);
    }
    return lami_gene_snap(&search->def.ranges[gene], sum / (count * (count + 1.0) / 2));
}

/* Choices have no mean, so they are put to the vote. */
static float favourite_of(const lam_genetic *search, uint32_t count, uint32_t gene) {
    uint32_t favourite = 0;
    uint32_t most = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t votes = 0;
        for (uint32_t voter = rank; voter < count; voter++) {
            votes +=
                gene_of(search, voter, gene) == gene_of(search, rank, gene) ? count - voter : 0;
        }
        if (votes > most) {
            most = votes;
            favourite = rank;
        }
    }
    return gene_of(search, favourite, gene);
}

bool lam_genetic_center(const lam_genetic *search, float *reals) {
    const uint32_t count = (lami_genetic_count_scored(search) + 1) / 2;
    if (count == 0 || search->def.kind != LAM_GENOME_REAL) {
        return false;
    }
    for (uint32_t gene = 0; gene < search->def.length; gene++) {
        reals[gene] = search->def.ranges[gene].unordered ? favourite_of(search, count, gene)
                                                         : mean_of(search, count, gene);
    }
    return true;
}

lam_genetic_progress lam_genetic_report(const lam_genetic *search) {
    lam_genetic_progress progress = search->progress;
    progress.generation = search->generation;
    progress.size = search->wanted;
    progress.untold = search->untold;
    return progress;
}

void lami_genetic_sum_up(lam_genetic *search) {
    const uint32_t count = lami_genetic_count_scored(search);
    const lami_individual *members = search->members.individuals;
    lam_genetic_progress *progress = &search->progress;
    *progress = (lam_genetic_progress){
        .best = members[0].score,
        .mean = count > 0 ? 0 : (double)NAN,
        .worst = members[count > 0 ? count - 1 : 0].score,
    };
    for (uint32_t rank = 0; rank < count; rank++) {
        const float *genes = lami_herd_genes(search, &search->members, rank);
        progress->mean += members[rank].score / count;
        progress->diversity +=
            lami_genes_distance(&search->def, search->members.genes, genes) / (float)count;
    }
    /* Rounding can carry the sum past every score, and even to infinity. */
    progress->mean = fmin(fmax(progress->mean, fmin(progress->best, progress->worst)),
                          fmax(progress->best, progress->worst));
}
