/* The inside of a genetic search. Every kind of gene is held as a float. */
#ifndef LAMINA_LEARN_GENETIC_SEARCH_H
#define LAMINA_LEARN_GENETIC_SEARCH_H

#include <lamina/base/maths.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/genetic.h>

typedef struct lami_individual {
    uint64_t ticket;
    double score; /* NaN until told, and for a failure */
    float rate;   /* of mutation */
    float size;
    bool told;
} lami_individual;

typedef struct lami_herd {
    lami_individual *individuals;
    float *genes;
    int32_t *integers; /* the same again, unless they are real */
} lami_herd;

struct lam_genetic {
    lam_genetic_def def; /* with its defaults filled in, and a range for each gene */
    lam_arena arena;

    lam_random random;
    uint32_t generation;
    double worst_ever;     /* NaN until there is a score */
    uint64_t first_ticket; /* of the generation under way */
    uint32_t wanted;       /* so many at the start of `trying` need scores; the rest have them */
    uint32_t untold;
    uint32_t asked;                /* those before this one are out or told */
    lami_herd trying;              /* the generation under way */
    lami_herd members;             /* the last whole one, from the best */
    lami_herd record;              /* of one: the best so far */
    lam_genetic_progress progress; /* the members' figures */

    /* Room for work. */
    double *merit;     /* of each member */
    uint32_t *order;   /* of the members, by merit */
    uint32_t *parents; /* two for each child */
    uint32_t *spare;   /* as many as the members or the genes, whichever is more */
};

static inline float *lami_herd_genes(const lam_genetic *search, const lami_herd *herd,
                                     uint32_t index) {
    return herd->genes + (size_t)index * search->def.length;
}

/* ---- definition.c ---- */

/* Checks `given`, and fills `def` with it and its defaults. The ranges are made in `arena`. */
lam_status lami_genetic_settle(const lam_genetic_def *given, lam_genetic_def *def, lam_arena *arena,
                               lam_error *error);

/* ---- genes.c ---- */

/* The nearest value that the gene may have. */
float lami_gene_snap(const lam_gene_range *range, double value);
float lami_gene_draw(const lam_gene_range *range, lam_random *random);
void lami_genes_draw(const lam_genetic_def *def, float *genes, lam_random *random);
float lami_genes_distance(const lam_genetic_def *def, const float *first, const float *second);

/* The first gene that is outside its range or repeats in a permutation, or else the length. */
uint32_t lami_genes_find_fault(const lam_genetic_def *def, const float *genes, uint32_t *spare);

/* ---- crossover.c, mutation.c ---- */

void lami_genes_cross(const lam_genetic_def *def, const float *mother, const float *father,
                      float *child, lam_random *random, uint32_t *spare);
void lami_genes_mutate(const lam_genetic_def *def, lam_mutation mutation, float rate, float size,
                       float *genes, lam_random *random);
void lami_individual_adapt(const lam_genetic_def *def, lami_individual *child, lam_random *random);

/* Moves a genome from its start, by `start_spread`. */
void lami_genes_spread(const lam_genetic_def *def, float *genes, lam_random *random);

/* ---- selection.c ---- */

/* Sorts `order` by `merit`, from the highest. Ties keep their places. */
void lami_genetic_sort(lam_genetic *search);

/* Works out the members' `merit` and `order`. */
void lami_genetic_weigh(lam_genetic *search);
void lami_genetic_choose_parents(lam_genetic *search, uint32_t count);

/* ---- results.c ---- */

lam_genome lami_herd_genome(const lam_genetic *search, const lami_herd *herd, uint32_t index);

/* How many members did not fail. They come first. */
uint32_t lami_genetic_count_scored(const lam_genetic *search);
void lami_genetic_sum_up(lam_genetic *search);

/* ---- search.c ---- */

/* Brings one genome's integers up to date. */
void lami_herd_mirror(const lam_genetic *search, const lami_herd *herd, uint32_t index);

#endif
