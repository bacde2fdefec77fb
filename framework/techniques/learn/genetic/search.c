/* A search's life: its first generation, asking and telling, and each generation after. */
#include "search.h"

#include <string.h>

void lami_herd_mirror(const lam_genetic *search, const lami_herd *herd, uint32_t index) {
    const size_t first = (size_t)index * search->def.length;
    for (size_t gene = first; herd->integers && gene < first + search->def.length; gene++) {
        herd->integers[gene] = (int32_t)herd->genes[gene];
    }
}

static void copy(const lam_genetic *search, const lami_herd *to, uint32_t place,
                 const lami_herd *from, uint32_t index) {
    to->individuals[place] = from->individuals[index];
    memcpy(lami_herd_genes(search, to, place), lami_herd_genes(search, from, index),
           search->def.length * sizeof(float));
    lami_herd_mirror(search, to, place);
}

static void open_generation(lam_genetic *search, uint32_t wanted) {
    search->first_ticket += search->wanted;
    search->wanted = search->untold = wanted;
    search->asked = 0;
    for (uint32_t i = 0; i < wanted; i++) {
        lami_individual *one = &search->trying.individuals[i];
        *one = (lami_individual){search->first_ticket + i, (double)NAN, one->rate, one->size};
        lami_herd_mirror(search, &search->trying, i);
    }
}

static void begin(lam_genetic *search, const float *starts, uint32_t start_count) {
    const lam_genetic_def *def = &search->def;
    for (uint32_t i = 0; i < def->population; i++) {
        float *genes = lami_herd_genes(search, &search->trying, i);
        search->trying.individuals[i].rate = def->mutation_rate;
        search->trying.individuals[i].size = def->mutation_size;
        if (i >= start_count && !(start_count > 0 && def->start_spread > 0)) {
            lami_genes_draw(def, genes, &search->random);
            continue;
        }
        const float *start = starts + (size_t)(i % start_count) * def->length;
        for (uint32_t gene = 0; gene < def->length; gene++) {
            genes[gene] = lami_gene_snap(&def->ranges[gene], (double)start[gene]);
        }
        if (i >= start_count) {
            lami_genes_spread(def, genes, &search->random);
        }
    }
    open_generation(search, def->population);
}

static bool make_herd(lam_genetic *search, lami_herd *herd, uint32_t count) {
    const size_t genes = (size_t)count * search->def.length;
    const bool is_real = search->def.kind == LAM_GENOME_REAL;
    herd->individuals = lam_arena_allocate(&search->arena, count, sizeof *herd->individuals);
    herd->genes = lam_arena_allocate(&search->arena, genes, sizeof(float));
    herd->integers = is_real ? NULL : lam_arena_allocate(&search->arena, genes, sizeof(int32_t));
    for (uint32_t i = 0; herd->individuals && i < count; i++) {
        herd->individuals[i].score = (double)NAN;
    }
    return herd->individuals && herd->genes && (is_real || herd->integers);
}

static bool make_room(lam_genetic *search) {
    const uint32_t count = search->def.population;
    const uint32_t most = count > search->def.length ? count : search->def.length;
    search->merit = lam_arena_allocate(&search->arena, count, sizeof(double));
    search->order = lam_arena_allocate(&search->arena, count, sizeof(uint32_t));
    search->parents = lam_arena_allocate(&search->arena, count, 2 * sizeof(uint32_t));
    search->spare = lam_arena_allocate(&search->arena, most, sizeof(uint32_t));
    return search->merit && search->order && search->parents && search->spare &&
           make_herd(search, &search->trying, count) &&
           make_herd(search, &search->members, count) && make_herd(search, &search->record, 1);
}

static lam_status set_up(lam_genetic *search, const lam_genetic_def *def, lam_error *error) {
    const lam_status status = lami_genetic_settle(def, &search->def, &search->arena, error);
    if (status != LAM_OK) {
        return status;
    }
    if (!make_room(search)) {
        return lam_error_set(error, LAM_NO_MEMORY, "no memory for a genetic search");
    }
    for (uint32_t i = 0; i < def->start_count; i++) {
        const float *start = def->starts + (size_t)i * def->length;
        const uint32_t gene = lami_genes_find_fault(&search->def, start, search->spare);
        if (gene < def->length) {
            return lam_error_set(error, LAM_INVALID,
                                 "gene %u of start %u is %g, which is out of its range%s", gene, i,
                                 (double)start[gene],
                                 def->kind == LAM_GENOME_PERMUTATION ? " or comes twice" : "");
        }
    }
    search->def.starts = NULL;
    search->def.start_count = 0;
    search->random = lam_random_make(def->seed, 0);
    search->first_ticket = 1;
    search->worst_ever = (double)NAN;
    lami_genetic_sum_up(search);
    begin(search, def->starts, def->start_count);
    return LAM_OK;
}

lam_genetic *lam_genetic_create(const lam_genetic_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "a genetic search needs a definition");
        return NULL;
    }
    lam_genetic *search = lam_allocate(&def->allocator, 1, sizeof *search);
    if (!search) {
        lam_error_set(error, LAM_NO_MEMORY, "no memory for a genetic search");
        return NULL;
    }
    search->arena.allocator = def->allocator;
    if (set_up(search, def, error) != LAM_OK) {
        lam_genetic_destroy(search);
        return NULL;
    }
    return search;
}

void lam_genetic_destroy(lam_genetic *search) {
    if (search) {
        const lam_allocator allocator = search->arena.allocator;
        lam_arena_release(&search->arena);
        lam_release(&allocator, search, 1, sizeof *search);
    }
}

static double worth(const lam_genetic *search, double score) {
    return isnan(score) ? -(double)INFINITY : search->def.lowest ? -score : score;
}

/* Children come first, so on a tie they take their elders' places, and the search crosses plains.
 */
static void rank_members(lam_genetic *search) {
    for (uint32_t i = 0; i < search->def.population; i++) {
        search->merit[i] = worth(search, search->trying.individuals[i].score);
    }
    lami_genetic_sort(search);
    for (uint32_t rank = 0; rank < search->def.population; rank++) {
        copy(search, &search->members, rank, &search->trying, search->order[rank]);
    }
    if (search->def.noisy || worth(search, search->members.individuals->score) >
                                 worth(search, search->record.individuals->score)) {
        copy(search, &search->record, 0, &search->members, 0);
    }
}

static void bear(lam_genetic *search, uint32_t place) {
    const lam_genetic_def *def = &search->def;
    const uint32_t *parents = &search->parents[2 * (size_t)place];
    lami_individual *child = &search->trying.individuals[place];
    float *genes = lami_herd_genes(search, &search->trying, place);
    copy(search, &search->trying, place, &search->members, parents[0]);
    if (def->crossover != LAM_CROSSOVER_NONE &&
        lam_random_chance(&search->random, def->crossover_rate)) {
        const lami_individual *father = &search->members.individuals[parents[1]];
        lami_genes_cross(def, lami_herd_genes(search, &search->members, parents[0]),
                         lami_herd_genes(search, &search->members, parents[1]), genes,
                         &search->random, search->spare);
        child->rate = sqrtf(child->rate * father->rate);
        child->size = sqrtf(child->size * father->size);
    }
    if (def->self_adapting) {
        lami_individual_adapt(def, child, &search->random);
    } else {
        child->rate = def->mutation_rate;
        child->size = def->mutation_size;
    }
    lami_genes_mutate(def, def->mutation, child->rate, child->size, genes, &search->random);
}

static void breed(lam_genetic *search) {
    const lam_genetic_def *def = &search->def;
    if (isnan(search->members.individuals->score)) {
        begin(search, NULL, 0); /* all failed, so nothing is worth keeping */
        return;
    }
    const uint32_t elites = def->elites > 0 ? (uint32_t)def->elites : 0;
    const uint32_t children = def->brood ? def->brood : def->population - elites;
    lami_genetic_weigh(search);
    /* The very best lives on even from a crowded niche. */
    for (uint32_t place = children, rank = 0; place < def->population; place++) {
        rank += place > children && search->order[rank] == 0;
        const uint32_t survivor = place == children ? 0 : search->order[rank++];
        copy(search, &search->trying, place, &search->members, survivor);
    }
    lami_genetic_choose_parents(search, 2 * children);
    for (uint32_t place = 0; place < children; place++) {
        bear(search, place);
    }
    open_generation(search, def->noisy ? def->population : children);
}

bool lam_genetic_ask(lam_genetic *search, lam_genome *genome) {
    while (search->asked < search->wanted) {
        const uint32_t index = search->asked++;
        if (!search->trying.individuals[index].told) {
            *genome = lami_herd_genome(search, &search->trying, index);
            return true;
        }
    }
    return false;
}

lam_status lam_genetic_tell(lam_genetic *search, uint64_t ticket, double score, lam_error *error) {
    const uint64_t index = ticket - search->first_ticket;
    if (index >= search->asked || search->trying.individuals[index].told) {
        const bool is_told = ticket > 0 && (ticket < search->first_ticket || index < search->asked);
        return lam_error_set(error, LAM_STALE, "genome %llu %s", (unsigned long long)ticket,
                             is_told ? "has its score already" : "has not been asked for");
    }
    search->trying.individuals[index].score = isfinite(score) ? score : (double)NAN;
    search->trying.individuals[index].told = true;
    if (--search->untold == 0) {
        search->generation++;
        rank_members(search);
        lami_genetic_sum_up(search);
        breed(search);
    }
    return LAM_OK;
}
