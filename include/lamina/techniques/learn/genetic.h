/* A genetic algorithm that asks for scores and is told them, so the scoring may take a call, a
 * match or a farm of machines.
 *
 *     lam_genetic *search = lam_genetic_create(
 *         &(lam_genetic_def){.length = 4, .range = {-1, 1}, .seed = 7}, &error);
 *     for (lam_genome genome; lam_genetic_report(search).generation < 50;) {
 *         lam_genetic_ask(search, &genome);
 *         lam_genetic_tell(search, genome.ticket, play(genome.reals), &error);
 *     }
 *     lam_genetic_best(search, &genome);
 *
 * A generation's genomes may all be out at once, and be told in any order: one seed and the same
 * scores give the same bits. Asking and telling allocate nothing. docs/genetics.md has the
 * operators.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_GENETIC_H
#define LAMINA_TECHNIQUES_LEARN_GENETIC_H

#include <lamina/base/error.h>
#include <lamina/base/form.h>
#include <lamina/base/stream.h>

enum {
    LAM_MAX_POPULATION = 16384,
    LAM_MAX_GENES = 1 << 26, /* in a whole population */
};

typedef enum lam_genome_kind {
    LAM_GENOME_REAL,
    LAM_GENOME_BIT,
    LAM_GENOME_INTEGER,
    LAM_GENOME_PERMUTATION, /* of 0 to length - 1 */
} lam_genome_kind;

typedef enum lam_parent_selection {
    LAM_PARENTS_TOURNAMENT,
    LAM_PARENTS_ROULETTE,
    LAM_PARENTS_UNIVERSAL, /* one spin of a wheel with evenly spaced pointers */
    LAM_PARENTS_RANK,
} lam_parent_selection;

typedef enum lam_crossover {
    LAM_CROSSOVER_USUAL, /* blend for reals, order for permutations, and else uniform */
    LAM_CROSSOVER_ONE_POINT,
    LAM_CROSSOVER_TWO_POINT,
    LAM_CROSSOVER_UNIFORM,
    LAM_CROSSOVER_BLEND,    /* reals and integers */
    LAM_CROSSOVER_ORDER,    /* this and the next two: permutations */
    LAM_CROSSOVER_MAPPED,   /* partially mapped */
    LAM_CROSSOVER_POSITION, /* keeps scattered places of one parent, and the other's order */
    LAM_CROSSOVER_NONE,
} lam_crossover;

typedef enum lam_mutation {
    LAM_MUTATION_USUAL,    /* flip for bits, invert for permutations, and else nudge */
    LAM_MUTATION_FLIP,     /* bits */
    LAM_MUTATION_NUDGE,    /* reals and integers: by a normal step */
    LAM_MUTATION_RESET,    /* reals and integers: to anywhere in the range */
    LAM_MUTATION_SWAP,     /* this and the next three: permutations */
    LAM_MUTATION_INSERT,   /* moves one item */
    LAM_MUTATION_INVERT,   /* reverses a stretch */
    LAM_MUTATION_SCRAMBLE, /* shuffles a stretch */
    LAM_MUTATION_NONE,
} lam_mutation;

/* How scores become shares of the wheel, for roulette and universal selection. */
typedef enum lam_fitness_scaling {
    LAM_FITNESS_USUAL, /* raw with `sharing`, and else sigma */
    LAM_FITNESS_SIGMA, /* by their distance from the mean, in deviations */
    LAM_FITNESS_RAW, /* as they are; less the worst ever, if that is negative or `lowest` is set */
    LAM_FITNESS_WINDOW,    /* less the worst */
    LAM_FITNESS_BOLTZMANN, /* exponentially, and more sharply with each generation */
} lam_fitness_scaling;

typedef struct lam_gene_range {
    float least;
    float most;     /* may be reached */
    float step;     /* values lie whole steps above `least`; none, or 1 for integers */
    bool unordered; /* its values name choices: they are never blended, and mutate to any other */
} lam_gene_range;

typedef struct lam_genetic_def {
    uint32_t kind;                /* a lam_genome_kind */
    uint32_t length;              /* genes in a genome */
    lam_gene_range range;         /* of every real or integer gene; 0 to 1 */
    const lam_gene_range *ranges; /* or of each */
    /* Genomes to begin with, end to end, as floats whatever the kind. The rest of the first
     * generation is random; or, with `start_spread`, is nudged from these by that share of each
     * range. */
    const float *starts;
    uint32_t start_count;
    float start_spread;

    uint64_t seed;
    bool lowest;         /* a lower score is better */
    uint32_t population; /* 48 */
    /* A sixteenth of the population, and at least 1: the best, who pass on unchanged. -1 for none.
     */
    int32_t elites;
    /* For a steady state: each generation after the first is so many children, who replace the
     * worst. */
    uint32_t brood;
    bool noisy; /* scores vary by chance, so whoever lives on is asked for again */

    uint32_t selection;  /* a lam_parent_selection */
    uint32_t tournament; /* how many take part in one; 3 */
    uint32_t scaling;    /* a lam_fitness_scaling */
    /* Genomes nearer than this share their fitness, which keeps several niches alive. Distances run
     * from 0 to 1. None. */
    float sharing;

    uint32_t crossover;   /* a lam_crossover */
    float crossover_rate; /* the share of children with two parents; 0.9 */
    uint32_t mutation;    /* a lam_mutation */
    float mutation_rate;  /* for each gene; 1 / length, and at most 0.5 */
    float mutation_size;  /* a nudge's deviation, as a share of the range; 0.1 */
    bool self_adapting;   /* each genome carries its own rate and size, which evolve with it */

    lam_allocator allocator;
} lam_genetic_def;

/* The keys from `population` on, for files. A choice is its enum's own words, as `two_point`. */
LAM_API const lam_form *lam_genetic_form(void);

typedef struct lam_genetic lam_genetic;

/* Keeps nothing of `def`. NULL on failure. */
LAM_API lam_genetic *lam_genetic_create(const lam_genetic_def *def, lam_error *error);
LAM_API void lam_genetic_destroy(lam_genetic *search);

/* Its genes are good until the generation ends, which is when the last score is told. */
typedef struct lam_genome {
    uint64_t ticket;         /* counts up from 1 */
    const float *reals;      /* of a real genome, and else NULL */
    const int32_t *integers; /* of any other, and else NULL */
    double score;            /* NaN if it is not told yet, or failed */
} lam_genome;

/* The next genome that needs a score. False if all of this generation's are out. */
LAM_API bool lam_genetic_ask(lam_genetic *search, lam_genome *genome);

/* A score that is not finite is a failure, which ranks below all else. A ticket that is not out is
 * refused with LAM_STALE, so nothing counts twice. */
LAM_API lam_status lam_genetic_tell(lam_genetic *search, uint64_t ticket, double score,
                                    lam_error *error);

/* The best of all whole generations; or, if scores are noisy, of the last. False if there is none.
 */
LAM_API bool lam_genetic_best(const lam_genetic *search, lam_genome *genome);

/* The population as of the last whole generation, from the best at 0, until it returns false. */
LAM_API bool lam_genetic_member(const lam_genetic *search, uint32_t rank, lam_genome *genome);

/* Of real genomes: stores the mean of the population's better half, weighted by rank, and put on
 * each gene's steps. Under noise it is often better than any member. False if there is none yet. */
LAM_API bool lam_genetic_center(const lam_genetic *search, float *reals);

typedef struct lam_genetic_progress {
    uint32_t generation; /* how many are whole */
    uint32_t size;       /* how many scores the one under way needs in all */
    uint32_t untold;     /* and of those, how many it still lacks */
    /* Of the population as of the last whole generation, failures aside; NaN if there is none. */
    double best, mean, worst;
    float diversity; /* the members' mean distance from the best, from 0 to 1 */
} lam_genetic_progress;

LAM_API lam_genetic_progress lam_genetic_report(const lam_genetic *search);

/* Of all that is saved. */
LAM_API uint64_t lam_genetic_hash(const lam_genetic *search);

/* Appends all of its state, as an archive of kind LAMG. */
LAM_API lam_status lam_genetic_save(const lam_genetic *search, lam_writer *writer,
                                    lam_error *error);

/* Into a search with the same genomes and population. Genomes that were out are asked for again,
 * under their old tickets. On failure nothing changes. */
LAM_API lam_status lam_genetic_load(lam_genetic *search, const void *bytes, size_t size,
                                    lam_error *error);

#endif
