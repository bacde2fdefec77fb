/* Each operator does what its name says, as seen in the children of known parents. */
#include "support/harness.h"

#include <lamina/techniques/learn/genetic.h>

#include <math.h>
#include <string.h>

enum {
    LENGTH = 9,
    BROOD = 600,
};

typedef struct family {
    float parents[2][LENGTH];
    float children[BROOD][LENGTH];
} family;

static void read_genes(const lam_genome *genome, uint32_t length, float *genes) {
    for (uint32_t gene = 0; gene < length; gene++) {
        genes[gene] = genome->reals ? genome->reals[gene] : (float)genome->integers[gene];
    }
}

/* All but the two parents fail, so only they breed. */
static void breed(lam_genetic_def def, family *kin) {
    def.length = LENGTH;
    def.population = BROOD;
    def.elites = -1;
    def.starts = &kin->parents[0][0];
    def.start_count = 2;
    def.tournament = 1;
    def.crossover_rate = 1;
    lam_genetic *search = lam_genetic_create(&def, NULL);
    REQUIRE(search);
    lam_genome genome;
    for (uint32_t i = 0; i < BROOD && lam_genetic_ask(search, &genome); i++) {
        lam_genetic_tell(search, genome.ticket, i < 2 ? 1 : (double)NAN, NULL);
    }
    for (uint32_t i = 0; i < BROOD; i++) {
        REQUIRE(lam_genetic_ask(search, &genome));
        read_genes(&genome, LENGTH, kin->children[i]);
    }
    lam_genetic_destroy(search);
}

static bool same(const float *first, const float *second) {
    uint32_t gene = 0;
    while (gene < LENGTH && first[gene] == second[gene]) {
        gene++;
    }
    return gene == LENGTH;
}

static uint32_t most_changes_of_parent(lam_crossover crossover) {
    static family kin = {{{0}, {1, 1, 1, 1, 1, 1, 1, 1, 1}}};
    breed((lam_genetic_def){LAM_GENOME_BIT, .crossover = crossover, .mutation = LAM_MUTATION_NONE},
          &kin);
    uint32_t most = 0;
    for (uint32_t i = 0; i < BROOD; i++) {
        uint32_t changes = 0;
        for (uint32_t gene = 1; gene < LENGTH; gene++) {
            changes += kin.children[i][gene] != kin.children[i][gene - 1];
        }
        most = changes > most ? changes : most;
    }
    return most;
}

static void point_crossovers_cut_as_often_as_they_say(void) {
    CHECK_INT(most_changes_of_parent(LAM_CROSSOVER_NONE), 0);
    CHECK_INT(most_changes_of_parent(LAM_CROSSOVER_ONE_POINT), 1);
    CHECK_INT(most_changes_of_parent(LAM_CROSSOVER_TWO_POINT), 2);
    CHECK(most_changes_of_parent(LAM_CROSSOVER_UNIFORM) >= 7);
}

static void a_blend_reaches_past_the_parents_but_keeps_to_ranges_steps_and_choices(void) {
    static family kin = {{{10, 0, 2, 1}, {20, 10, 4, 7}}};
    const lam_gene_range ranges[LENGTH] = {{0, 100}, {0, 10}, {0, 9, 0.5f}, {0, 9, 1, true}};
    breed((lam_genetic_def){.ranges = ranges, .mutation = LAM_MUTATION_NONE}, &kin);
    float least = 100;
    float most = 0;
    for (uint32_t i = 0; i < BROOD; i++) {
        const float *child = kin.children[i];
        least = fminf(least, child[0]);
        most = fmaxf(most, child[0]);
        CHECK_BETWEEN(child[1], 0, 10);
        CHECK_NEAR(fmodf(child[2], 0.5f), 0, 0);
        CHECK(child[3] == 1 || child[3] == 7);
        CHECK_NEAR(child[4], 0, 0);
    }
    CHECK_BETWEEN(least, 6, 6.3);
    CHECK_BETWEEN(most, 23.7, 24);
}

static uint32_t place_of(const float *genes, float item) {
    uint32_t place = 0;
    while (place < LENGTH - 1 && genes[place] != item) {
        place++;
    }
    return place;
}

/* Goldberg and Lingle's: start from the father, and swap each of the mother's items into place. */
static void map_by_swapping(const float *mother, const float *father, uint32_t kept, float *child) {
    memcpy(child, father, LENGTH * sizeof *child);
    for (uint32_t place = 0; place < LENGTH; place++) {
        if (kept >> place & 1) {
            child[place_of(child, mother[place])] = child[place];
            child[place] = mother[place];
        }
    }
}

static void fill_from(const float *mother, const float *father, uint32_t kept, uint32_t start,
                      float *child) {
    float rest[LENGTH] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < LENGTH; i++) {
        const float item = father[(start + i) % LENGTH];
        if (!(kept >> place_of(mother, item) & 1)) {
            rest[count++] = item;
        }
    }
    for (uint32_t i = 0, next = 0; i < LENGTH; i++) {
        const uint32_t place = (start + i) % LENGTH;
        child[place] = kept >> place & 1 ? mother[place] : rest[next++];
    }
}

static bool can_bear(lam_crossover crossover, const float *mother, const float *father,
                     const float *child) {
    float expected[LENGTH];
    if (crossover == LAM_CROSSOVER_POSITION) {
        uint32_t kept = 0;
        for (uint32_t place = 0; place < LENGTH; place++) {
            kept |= (uint32_t)(child[place] == mother[place]) << place;
        }
        fill_from(mother, father, kept, 0, expected);
        return same(expected, child);
    }
    for (uint32_t first = 0; first < LENGTH; first++) {
        for (uint32_t end = first + 1; end <= LENGTH; end++) {
            const uint32_t kept = (1U << end) - (1U << first);
            if (crossover == LAM_CROSSOVER_MAPPED) {
                map_by_swapping(mother, father, kept, expected);
            } else {
                fill_from(mother, father, kept, end, expected);
            }
            if (same(expected, child)) {
                return true;
            }
        }
    }
    return false;
}

static void order_keeping_crossovers_match_their_textbook_forms(void) {
    static family kin = {{{0, 1, 2, 3, 4, 5, 6, 7, 8}, {8, 2, 6, 7, 1, 5, 4, 0, 3}}};
    for (lam_crossover way = LAM_CROSSOVER_ORDER; way <= LAM_CROSSOVER_POSITION; way++) {
        breed((lam_genetic_def){LAM_GENOME_PERMUTATION, .crossover = way,
                                .mutation = LAM_MUTATION_NONE},
              &kin);
        uint32_t novel = 0;
        for (uint32_t i = 0; i < BROOD; i++) {
            const float *child = kin.children[i];
            CHECK(can_bear(way, kin.parents[0], kin.parents[1], child) ||
                  can_bear(way, kin.parents[1], kin.parents[0], child));
            novel += !same(child, kin.parents[0]) && !same(child, kin.parents[1]);
        }
        CHECK_BETWEEN(novel, BROOD / 3.0, BROOD * 0.55); /* half have one parent twice */
    }
}

/* Whether a child of 0, 1, 2... is one such mutation away. */
static bool is_one(lam_mutation mutation, const float *child, uint32_t first, uint32_t last) {
    bool fits[2] = {true, true}; /* an item may be inserted either way */
    for (uint32_t at = first; at <= last; at++) {
        const uint32_t item = (uint32_t)child[at];
        if (mutation == LAM_MUTATION_INSERT) {
            fits[0] &= item == (at == last ? first : at + 1);
            fits[1] &= item == (at == first ? last : at - 1);
        } else {
            const bool moves = mutation == LAM_MUTATION_INVERT || at == first || at == last;
            fits[0] = fits[1] &= item == (moves ? first + last - at : at);
        }
    }
    return fits[0] || fits[1];
}

static double share_that_is(lam_mutation looked_for, lam_mutation mutation) {
    static family kin = {{{0, 1, 2, 3, 4, 5, 6, 7, 8}, {0, 1, 2, 3, 4, 5, 6, 7, 8}}};
    breed((lam_genetic_def){LAM_GENOME_PERMUTATION, .mutation = mutation, .mutation_rate = 0.02f},
          &kin);
    uint32_t changed = 0;
    uint32_t fitting = 0;
    for (uint32_t i = 0; i < BROOD; i++) {
        uint32_t first = LENGTH;
        uint32_t last = 0;
        uint32_t items = 0;
        for (uint32_t at = 0; at < LENGTH; at++) {
            items |= 1U << (uint32_t)kin.children[i][at];
            if (kin.children[i][at] != (float)at) {
                first = first < at ? first : at;
                last = at;
            }
        }
        CHECK_INT(items, (1 << LENGTH) - 1);
        if (first + 2 < last) { /* in a shorter stretch they are alike */
            changed++;
            fitting += is_one(looked_for, kin.children[i], first, last);
        }
    }
    CHECK(changed > 25);
    return (double)fitting / changed;
}

static void each_mutation_of_a_permutation_is_its_own(void) {
    for (lam_mutation sought = LAM_MUTATION_SWAP; sought <= LAM_MUTATION_INVERT; sought++) {
        for (lam_mutation used = LAM_MUTATION_SWAP; used <= LAM_MUTATION_SCRAMBLE; used++) {
            const double share = share_that_is(sought, used);
            CHECK(sought == used ? share > 0.75 : share < 0.2);
        }
    }
}

typedef struct change {
    double share, deviation; /* of the genes that changed, and of their steps */
} change;

static change mutate(lam_genetic_def def) {
    static family kin;
    breed(def, &kin);
    change found = {0};
    for (uint32_t i = 0; i < BROOD * LENGTH; i++) {
        const double gene = (double)kin.children[i / LENGTH][i % LENGTH];
        found.share += gene != 0;
        found.deviation += gene * gene;
    }
    return (change){found.share / (BROOD * LENGTH), sqrt(found.deviation / found.share)};
}

static void mutations_have_their_rates_and_sizes(void) {
    CHECK_NEAR(mutate((lam_genetic_def){LAM_GENOME_BIT}).share, 1.0 / LENGTH, 0.015);
    const change nudged = mutate(
        (lam_genetic_def){.range = {-50, 50}, .mutation_rate = 0.5f, .mutation_size = 0.03f});
    CHECK_NEAR(nudged.share, 0.5, 0.025);
    CHECK_NEAR(nudged.deviation, 3, 0.15);
    const change reset = mutate(
        (lam_genetic_def){.range = {-50, 50}, .mutation = LAM_MUTATION_RESET, .mutation_rate = 1});
    CHECK_NEAR(reset.deviation, 100 / sqrt(12), 1);
    const change stepped = mutate((lam_genetic_def){LAM_GENOME_INTEGER, .range = {-5, 5},
                                                    .mutation_rate = 1, .mutation_size = 1e-3f});
    CHECK_NEAR(stepped.share, 1, 0);
    CHECK_NEAR(stepped.deviation, 1, 0);
    const change chosen =
        mutate((lam_genetic_def){LAM_GENOME_INTEGER, .range = {0, 2, 1, true}, .mutation_rate = 1});
    CHECK_NEAR(chosen.share, 1, 0);
    CHECK_NEAR(chosen.deviation, sqrt(2.5), 0.03);
}

enum {
    RIVALS = 4,
    MANY = 8000,
};

/* Four members have the scores 1, 2, 3 and 10. Checks each one's share of the children. */
static void check_shares(lam_genetic_def def, const double weights[RIVALS], double tolerance) {
    const float starts[RIVALS] = {0, 1, 2, 3};
    const double scores[RIVALS] = {1, 2, 3, 10};
    def.kind = LAM_GENOME_INTEGER;
    def.length = 1;
    def.range.most = RIVALS - 1;
    def.starts = starts;
    def.start_count = RIVALS;
    def.population = def.brood = MANY;
    def.crossover = LAM_CROSSOVER_NONE;
    def.mutation = LAM_MUTATION_NONE;
    lam_genetic *search = lam_genetic_create(&def, NULL);
    REQUIRE(search);
    lam_genome genome;
    for (uint32_t i = 0; i < MANY && lam_genetic_ask(search, &genome); i++) {
        lam_genetic_tell(search, genome.ticket, i < RIVALS ? scores[i] : (double)INFINITY, NULL);
    }
    double shares[RIVALS] = {0};
    while (lam_genetic_ask(search, &genome)) {
        shares[genome.integers[0]] += 1.0 / MANY;
    }
    for (uint32_t i = 0; i < RIVALS; i++) {
        CHECK_NEAR(shares[i], weights[i] / (weights[0] + weights[1] + weights[2] + weights[3]),
                   tolerance);
    }
    lam_genetic_destroy(search);
}

static void parents_are_chosen_at_the_odds_that_theory_gives(void) {
    const double near = 0.016;
    check_shares((lam_genetic_def){.tournament = 2}, (double[]){1, 3, 5, 7}, near);
    check_shares((lam_genetic_def){.lowest = true}, (double[]){37, 19, 7, 1}, near);
    check_shares((lam_genetic_def){.selection = LAM_PARENTS_RANK}, (double[]){1, 2, 3, 4}, near);
    for (lam_parent_selection way = LAM_PARENTS_ROULETTE; way <= LAM_PARENTS_UNIVERSAL; way++) {
        lam_genetic_def def = {.selection = way};
        const double twice = 2 * sqrt(12.5); /* the scores' deviation, about their mean of 4 */
        check_shares(def, (double[]){twice - 3, twice - 2, twice - 1, twice + 6}, near);
        def.scaling = LAM_FITNESS_BOLTZMANN;
        check_shares(def, (double[]){1, exp(0.125), exp(0.25), exp(1.125)}, near);
        def.scaling = LAM_FITNESS_WINDOW;
        check_shares(def, (double[]){0, 1, 2, 9}, near);
        def.scaling = LAM_FITNESS_RAW;
        check_shares(def, (double[]){1, 2, 3, 10}, near);
        def.lowest = true;
        check_shares(def, (double[]){9, 8, 7, 0}, near);
    }
}

static void sharing_divides_a_merit_by_its_crowd(void) {
    /* Neighbours are a third apart, so within a half each counts for a third. */
    check_shares((lam_genetic_def){.selection = LAM_PARENTS_UNIVERSAL,
                                   .scaling = LAM_FITNESS_RAW,
                                   .sharing = 0.5f},
                 (double[]){1 / 4.0, 2 / 5.0, 3 / 5.0, 10 / 4.0}, 0.016);
}

int main(void) {
    const test_case cases[] = {
        TEST(point_crossovers_cut_as_often_as_they_say),
        TEST(a_blend_reaches_past_the_parents_but_keeps_to_ranges_steps_and_choices),
        TEST(order_keeping_crossovers_match_their_textbook_forms),
        TEST(each_mutation_of_a_permutation_is_its_own),
        TEST(mutations_have_their_rates_and_sizes),
        TEST(parents_are_chosen_at_the_odds_that_theory_gives),
        TEST(sharing_divides_a_merit_by_its_crowd),
    };
    return test_run(cases, LAM_COUNT(cases));
}
