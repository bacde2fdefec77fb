/* Training by evolution: a genome is a network's weights. */
#include "network.h"

/* As shares of the range. A nudge is a quarter of a typical weight, or so. */
static const float usual_reach = 4;
static const float usual_spread = 0.06f;
static const float usual_nudge = 0.03f;

static void fill_in(lam_genetic_def *def, const float *weights) {
    if (!def->ranges && def->range.least == 0 && def->range.most == 0) {
        float reach = usual_reach;
        for (uint32_t i = 0; i < def->length; i++) {
            reach = lam_max(reach, fabsf(weights[i]));
        }
        def->range = (lam_gene_range){-reach, reach};
    }
    if (!def->starts) {
        def->starts = weights;
        def->start_count = 1;
        def->start_spread = def->start_spread != 0 ? def->start_spread : usual_spread;
    }
    def->mutation_size = def->mutation_size != 0 ? def->mutation_size : usual_nudge;
    /* One weight a child, as is usual for other genomes, is too slow among hundreds. */
    if (def->mutation_rate == 0) {
        def->mutation_rate = 1 / sqrtf((float)def->length);
    }
}

lam_genetic *lam_neural_search(const lam_neural *network, const lam_genetic_def *def,
                               lam_error *error) {
    lam_genetic_def filled = def ? *def : (lam_genetic_def){0};
    filled.kind = LAM_GENOME_REAL;
    filled.length = lam_neural_weight_count(network);
    filled.allocator = filled.allocator.resize ? filled.allocator : network->shape.allocator;
    float *weights = lam_allocate(&filled.allocator, filled.length, sizeof *weights);
    if (!weights) {
        lam_error_set(error, LAM_NO_MEMORY, "no memory to evolve a network");
        return NULL;
    }
    lam_neural_get_weights(network, weights);
    fill_in(&filled, weights);
    for (uint32_t i = 0; i < filled.length; i++) {
        const lam_gene_range range = filled.ranges ? filled.ranges[i] : filled.range;
        weights[i] = lam_clamp(weights[i], range.least, range.most);
    }
    lam_genetic *search = lam_genetic_create(&filled, error);
    lam_release(&filled.allocator, weights, filled.length, sizeof *weights);
    return search;
}

static lam_status play(lam_genetic *search, lam_neural *candidate, const lam_evolution_def *def,
                       lam_error *error) {
    const uint32_t generations = def->generations ? def->generations : 100;
    lam_status status = LAM_OK;
    uint32_t generation = 0;
    lam_genome genome;
    while (status == LAM_OK && generation < generations && lam_genetic_ask(search, &genome)) {
        status = lam_neural_set_weights(candidate, genome.reals, error);
        if (status == LAM_OK) {
            const double score = def->score(def->user, candidate, generation);
            status = lam_genetic_tell(search, genome.ticket, score, error);
        }
        generation = lam_genetic_report(search).generation;
    }
    return status;
}

lam_status lam_neural_evolve(lam_neural *network, const lam_evolution_def *def,
                             lam_genetic_progress *progress, lam_error *error) {
    if (!def || !def->score) {
        return lam_error_set(error, LAM_INVALID, "evolution needs a 'score' function");
    }
    lam_error fault = {0};
    lam_genetic *search = lam_neural_search(network, &def->genetic, &fault);
    lam_neural *candidate =
        search ? lam_neural_copy(network, &network->shape.allocator, &fault) : NULL;
    if (candidate && play(search, candidate, def, &fault) == LAM_OK) {
        lam_genome best;
        if (lam_genetic_best(search, &best) && isfinite(best.score)) {
            lam_neural_set_weights(network, best.reals, &fault);
        } else {
            lam_error_set(&fault, LAM_FAILED, "no network had a finite score");
        }
        if (progress) {
            *progress = lam_genetic_report(search);
        }
    }
    lam_neural_destroy(candidate);
    lam_genetic_destroy(search);
    return fault.status ? lam_error_set(error, fault.status, "%s", fault.message) : LAM_OK;
}
