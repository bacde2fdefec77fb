/* Whole searches: what they find, and that they repeat, resume and fail cleanly. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/maths.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/genetic.h>

enum {
    LENGTH = 12,
    MOST_OUT = 64,
};

typedef double (*scoring)(const lam_genome *genome);

static float gene_of(const lam_genome *genome, uint32_t gene) {
    return genome->reals ? genome->reals[gene] : (float)genome->integers[gene];
}

/* Least, at 0, where each gene is its own index. */
static double distance_from_home(const lam_genome *genome) {
    double sum = 0;
    for (uint32_t gene = 0; gene < LENGTH; gene++) {
        const double gap = (double)gene_of(genome, gene) - gene;
        sum += gap * gap;
    }
    return sum;
}

static void run(lam_genetic *search, scoring score, uint32_t generations) {
    REQUIRE(search);
    for (lam_genome genome; lam_genetic_report(search).generation < generations;) {
        if (!lam_genetic_ask(search, &genome) ||
            lam_genetic_tell(search, genome.ticket, score(&genome), NULL) != LAM_OK) {
            REQUIRE(false);
        }
    }
}

static double solve(lam_genetic_def def, scoring score, uint32_t generations) {
    lam_genetic *search = lam_genetic_create(&def, NULL);
    run(search, score, generations);
    lam_genome best = {0};
    REQUIRE(lam_genetic_best(search, &best));
    CHECK_NEAR(score(&best), best.score, 0);
    lam_genetic_destroy(search);
    return best.score;
}

static lam_genetic_def homing(lam_genome_kind kind, uint64_t seed) {
    return (lam_genetic_def){kind, LENGTH, {-20, 20}, .seed = seed, .lowest = true};
}

static void each_kind_finds_its_optimum_by_each_selection(void) {
    for (lam_parent_selection way = 0; way <= LAM_PARENTS_RANK; way++) {
        for (lam_genome_kind kind = 0; kind <= LAM_GENOME_PERMUTATION; kind++) {
            lam_genetic_def def = homing(kind, way);
            def.selection = way;
            def.mutation = kind == LAM_GENOME_PERMUTATION ? LAM_MUTATION_SWAP : LAM_MUTATION_USUAL;
            /* A random real genome scores about 2,100. Bits can come no nearer than all ones. */
            const double optimum = kind == LAM_GENOME_BIT ? 385 : 0;
            CHECK_NEAR(solve(def, distance_from_home, 150), optimum,
                       kind == LAM_GENOME_BIT ? 0 : 2);
        }
    }
}

static void self_adapting_rates_close_in_where_fixed_ones_stall(void) {
    lam_genetic_def def = homing(LAM_GENOME_REAL, 3);
    def.crossover = LAM_CROSSOVER_UNIFORM;
    const double fixed = solve(def, distance_from_home, 250);
    def.self_adapting = true;
    CHECK_BETWEEN(solve(def, distance_from_home, 250), 0, fixed / 100);
}

static double peaks(const lam_genome *genome) {
    const float place = genome->reals[0];
    return (double)((1 - place / 5) * fabsf(lam_sin(4 * LAM_PI * place)));
}

static double pits(const lam_genome *genome) {
    return 100 - peaks(genome);
}

static uint32_t count_peaks_held(float sharing, uint32_t brood, bool lowest) {
    const lam_genetic_def def = {.length = 1,
                                 .selection = LAM_PARENTS_UNIVERSAL,
                                 .brood = brood,
                                 .sharing = sharing,
                                 .lowest = lowest,
                                 .mutation_rate = 0.05f,
                                 .mutation_size = 0.02f,
                                 .crossover = LAM_CROSSOVER_NONE};
    lam_genetic *search = lam_genetic_create(&def, NULL);
    run(search, lowest ? pits : peaks, 120);
    uint32_t held[5] = {0};
    lam_genome member;
    for (uint32_t rank = 0; lam_genetic_member(search, rank, &member); rank++) {
        held[(int)(member.reals[0] * 4)] += peaks(&member) > 0.6;
    }
    lam_genetic_destroy(search);
    uint32_t count = 0;
    for (uint32_t peak = 0; peak < 4; peak++) {
        count += held[peak] >= 3;
    }
    return count;
}

static void sharing_keeps_every_peak_alive(void) {
    for (uint32_t i = 0; i < 4; i++) {
        CHECK_INT(count_peaks_held(0, i / 2 * 6, i % 2), 1);
        CHECK_INT(count_peaks_held(0.2f, i / 2 * 6, i % 2), 4);
    }
}

static void survivors_are_the_best_and_are_asked_again_only_under_noise(void) {
    const struct {
        int32_t elites;
        uint32_t brood, survivors;
    } plans[] = {{0, 0, 3}, {-1, 0, 0}, {10, 0, 10}, {0, 2, 46}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(plans); i++) {
        lam_genetic_def def = homing(LAM_GENOME_REAL, i);
        def.elites = plans[i / 2].elites;
        def.brood = plans[i / 2].brood;
        def.noisy = i % 2;
        lam_genetic *search = lam_genetic_create(&def, NULL);
        double before[MOST_OUT] = {0};
        for (uint32_t generation = 1; generation < 12; generation++) {
            run(search, distance_from_home, generation);
            CHECK_INT(lam_genetic_report(search).size,
                      def.noisy ? 48 : 48 - plans[i / 2].survivors);
            lam_genome member;
            for (uint32_t rank = 0; lam_genetic_member(search, rank, &member); rank++) {
                CHECK(generation == 1 || rank >= plans[i / 2].survivors ||
                      member.score <= before[rank]);
                CHECK(rank == 0 || member.score >= before[rank - 1]);
                before[rank] = member.score;
            }
            CHECK_NEAR(lam_genetic_report(search).best, before[0], 0);
            CHECK_NEAR(lam_genetic_report(search).worst, before[47], 0);
        }
        lam_genetic_destroy(search);
    }
}

static void under_noise_the_centre_beats_the_luckiest(void) {
    double centres = 0;
    double luckiest = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        lam_genetic_def def = homing(LAM_GENOME_REAL, seed);
        def.noisy = true;
        lam_genetic *search = lam_genetic_create(&def, NULL);
        lam_random noise = lam_random_make(seed, 1);
        lam_genome genome;
        while (lam_genetic_report(search).generation < 20 && lam_genetic_ask(search, &genome)) {
            const double error = (double)lam_random_range(&noise, -400, 400);
            lam_genetic_tell(search, genome.ticket, distance_from_home(&genome) + error, NULL);
        }
        float centre[LENGTH];
        REQUIRE(lam_genetic_best(search, &genome) && lam_genetic_center(search, centre));
        luckiest += distance_from_home(&genome);
        centres += distance_from_home(&(lam_genome){.reals = centre});
        lam_genetic_destroy(search);
    }
    CHECK_BETWEEN(centres, 0, luckiest * 0.7);
}

static uint64_t hash_of(const lam_genetic *search) {
    lam_writer saved = {0};
    CHECK_INT(lam_genetic_save(search, &saved, NULL), LAM_OK);
    const uint64_t hash = lam_hash_bytes(0, saved.bytes, saved.size);
    lam_writer_release(&saved);
    return hash;
}

/* Takes some genomes out, tells some of those in a random order, and carries on from a save. */
static lam_genetic *stumble_on(lam_genetic *search, const lam_genetic_def *def, lam_random *dice) {
    lam_genome out[MOST_OUT];
    uint32_t count = 0;
    for (uint32_t wanted = lam_random_below(dice, MOST_OUT);
         count < wanted && lam_genetic_ask(search, &out[count]);) {
        count++;
    }
    while (count > 0 && !lam_random_chance(dice, 0.05f)) {
        lam_genome *told = &out[lam_random_below(dice, count)];
        CHECK_INT(lam_genetic_tell(search, told->ticket, distance_from_home(told), NULL), LAM_OK);
        CHECK_INT(lam_genetic_tell(search, told->ticket, 0, NULL), LAM_STALE);
        *told = out[--count];
    }
    lam_writer saved = {0};
    lam_genetic_save(search, &saved, NULL);
    lam_genetic_destroy(search);
    search = lam_genetic_create(def, NULL);
    CHECK_INT(lam_genetic_load(search, saved.bytes, saved.size, NULL), LAM_OK);
    lam_writer_release(&saved);
    return search;
}

static void neither_the_order_of_telling_nor_a_restore_changes_a_bit(void) {
    uint64_t all = 0;
    for (uint32_t seed = 0; seed < 16; seed++) {
        lam_genetic_def def = homing(seed % 4, seed);
        def.selection = seed / 4;
        def.scaling = seed % 3 ? LAM_FITNESS_SIGMA : LAM_FITNESS_BOLTZMANN;
        def.self_adapting = seed % 3 == 1;
        def.sharing = seed % 5 == 0 ? 0.2f : 0;
        def.brood = seed % 7 == 0 ? 5 : 0;
        def.population = 20;
        lam_genetic *plain = lam_genetic_create(&def, NULL);
        run(plain, distance_from_home, 6);
        lam_genetic *troubled = lam_genetic_create(&def, NULL);
        lam_random dice = lam_random_make(seed, 2);
        while (lam_genetic_report(troubled).generation < 6) {
            troubled = stumble_on(troubled, &def, &dice);
        }
        CHECK(hash_of(troubled) == hash_of(plain));
        CHECK_NEAR(lam_genetic_report(troubled).mean, lam_genetic_report(plain).mean, 0);
        all = lam_hash_uint64(all, hash_of(plain));
        lam_genetic_destroy(plain);
        lam_genetic_destroy(troubled);
    }
    CHECK_INT(all >> 32, 1584940059); /* with any compiler */
}

static double failing(const lam_genome *genome) {
    return genome->ticket <= 100 || genome->ticket % 3 == 0 ? -(double)INFINITY
           : genome->ticket % 7 == 0                        ? 1.7e308
                                                            : distance_from_home(genome);
}

static void failures_and_huge_scores_do_no_harm(void) {
    lam_genetic_def def = homing(LAM_GENOME_REAL, 1);
    def.selection = LAM_PARENTS_ROULETTE;
    lam_genetic *search = lam_genetic_create(&def, NULL);
    run(search, failing, 2);
    lam_genome genome;
    CHECK(!lam_genetic_best(search, &genome));
    CHECK(isnan(lam_genetic_report(search).mean));
    run(search, failing, 60);
    REQUIRE(lam_genetic_best(search, &genome));
    CHECK_BETWEEN(genome.score, 0, 500);
    lam_error error;
    CHECK_INT(lam_genetic_tell(search, UINT64_MAX, 1, &error), LAM_STALE);
    CHECK_CONTAINS(error.message, "has not been asked for");
    lam_genetic_destroy(search);
}

static void steps_reach_both_ends_and_starts_come_first(void) {
    const float start[] = {0.3f, 5};
    const lam_gene_range ranges[] = {{0.1f, 0.7f, 0.1f}, {0, 10}};
    for (int spread = 0; spread < 2; spread++) {
        const lam_genetic_def def = {.length = 2,
                                     .ranges = ranges,
                                     .starts = start,
                                     .start_count = 1,
                                     .start_spread = 0.01f * (float)spread,
                                     .population = 200};
        lam_genetic *search = lam_genetic_create(&def, NULL);
        uint32_t seen = 0;
        float furthest = 0;
        for (lam_genome genome; lam_genetic_ask(search, &genome);) {
            CHECK(genome.ticket > 1 || genome.reals[1] == 5);
            CHECK_NEAR(remainderf(genome.reals[0], 0.1f), 0, 1e-6);
            seen |= 1U << (int)(genome.reals[0] * 10 + 0.5f);
            furthest = lam_max(furthest, fabsf(genome.reals[1] - 5));
        }
        CHECK_INT(seen, spread ? 1 << 3 : 0xFE);
        CHECK_NEAR(furthest, spread ? 0.3 : 4.9, 0.1);
        lam_genetic_destroy(search);
    }
}

static void a_bad_definition_is_refused_with_its_cause(void) {
    const float twice[] = {0, 1, 1};
    const struct {
        lam_genetic_def def;
        const char *cause;
    } faults[] = {
        {{0}, "length is 0"},
        {{.length = 1, .population = 1}, "population is 1"},
        {{.length = 1, .elites = 48}, "elites is 48, but must be from -1 to 47"},
        {{.length = 1, .mutation_rate = NAN}, "mutation_rate"},
        {{.length = 1 << 24}, "past the limit"},
        {{.length = 2, .range = {3, 1}}, "ends before it begins"},
        {{.length = 2, .range = {0, INFINITY}}, "not finite"},
        {{.length = 2, .range = {0, 1, 1e-20f}}, "too small"},
        {{.length = 2, .range = {0, 1, 0, true}}, "needs a step"},
        {{LAM_GENOME_INTEGER, 2, {0, 2.5f}}, "whole numbers"},
        {{LAM_GENOME_BIT, 2, .crossover = LAM_CROSSOVER_BLEND}, "crossover of bit genomes"},
        {{LAM_GENOME_PERMUTATION, 2, .mutation = LAM_MUTATION_FLIP}, "swap, insert"},
        {{LAM_GENOME_PERMUTATION, 3, .starts = twice, .start_count = 1}, "gene 2 of start 0"},
        {{.length = 3, .start_count = 1}, "start_count"},
    };
    for (size_t i = 0; i < LAM_COUNT(faults); i++) {
        lam_error error = {0};
        CHECK(!lam_genetic_create(&faults[i].def, &error));
        CHECK_CONTAINS(error.message, faults[i].cause);
    }
}

static double first_gene(const lam_genome *genome) {
    return (double)gene_of(genome, 0);
}

static void the_smallest_search_of_each_kind_runs(void) {
    for (uint32_t i = 0; i < 8; i++) {
        const lam_genetic_def def = {i % 4, 1, .population = 2, .self_adapting = i / 4,
                                     .crossover = i == 1 ? LAM_CROSSOVER_ONE_POINT : 0};
        CHECK_BETWEEN(solve(def, first_gene, 30), 0, 1);
    }
}

static void a_save_that_does_not_fit_changes_nothing(void) {
    lam_genetic_def def = homing(LAM_GENOME_INTEGER, 1);
    lam_genetic *source = lam_genetic_create(&def, NULL);
    run(source, distance_from_home, 2);
    lam_writer saved = {0};
    lam_genetic_save(source, &saved, NULL);
    const char *const causes[] = {"population is 48, but this one's is 30", "does not allow", ""};
    for (size_t i = 0; i < LAM_COUNT(causes); i++) {
        def.population = i == 0 ? 30 : 48;
        def.range.most = i == 1 ? 3 : 20;
        lam_genetic *search = lam_genetic_create(&def, NULL);
        const uint64_t before = hash_of(search);
        lam_error error = {0};
        CHECK_INT(lam_genetic_load(search, saved.bytes, saved.size - (i == 2), &error),
                  LAM_BAD_DATA);
        CHECK_CONTAINS(error.message, causes[i]);
        CHECK(hash_of(search) == before);
        lam_genetic_destroy(search);
    }
    lam_writer_release(&saved);
    lam_genetic_destroy(source);
}

static void each_failed_allocation_is_an_error_and_a_search_makes_none(void) {
    lam_genetic_def def = homing(LAM_GENOME_PERMUTATION, 1);
    lam_genetic *source = lam_genetic_create(&def, NULL);
    lam_writer saved = {0};
    lam_genetic_save(source, &saved, NULL);
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        def.allocator = test_heap_allocator(&heap);
        lam_error error = {0};
        lam_genetic *search = lam_genetic_create(&def, &error);
        if (search) {
            lam_genetic_load(search, saved.bytes, saved.size, &error);
            const uint64_t requests = heap.requests;
            run(search, distance_from_home, 3);
            CHECK_INT(heap.requests, requests);
        }
        CHECK_INT(error.status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
        lam_genetic_destroy(search);
        CHECK_INT(heap.bytes, 0);
    }
    lam_writer_release(&saved);
    lam_genetic_destroy(source);
}

static void the_mean_of_equal_scores_is_that_score(void) {
    const double scores[] = {0.1, 0x1.fffffffffffffp1023, -0x1.fffffffffffffp1023};
    for (uint32_t i = 0; i < 30; i++) {
        lam_genetic *search =
            lam_genetic_create(&(lam_genetic_def){.length = 1, .population = 2 + i / 3}, NULL);
        REQUIRE(search);
        lam_genome genome;
        while (lam_genetic_report(search).generation == 0 && lam_genetic_ask(search, &genome)) {
            lam_genetic_tell(search, genome.ticket, scores[i % 3], NULL);
        }
        CHECK(lam_genetic_report(search).mean == scores[i % 3]);
        lam_genetic_destroy(search);
    }
}

static void the_hash_follows_scores_and_saves(void) {
    lam_genetic *search = lam_genetic_create(&(lam_genetic_def){.length = 3}, NULL);
    REQUIRE(search);
    const uint64_t first = lam_genetic_hash(search);
    lam_writer bytes = {0};
    CHECK(lam_genetic_save(search, NULL, NULL) == LAM_INVALID);
    CHECK(lam_genetic_save(search, &bytes, NULL) == LAM_OK);
    lam_genome genome;
    REQUIRE(lam_genetic_ask(search, &genome));
    lam_genetic_tell(search, genome.ticket, 1, NULL);
    CHECK(lam_genetic_hash(search) != first);
    CHECK(lam_genetic_load(search, bytes.bytes, bytes.size, NULL) == LAM_OK);
    CHECK(lam_genetic_hash(search) == first);
    lam_writer_release(&bytes);
    lam_genetic_destroy(search);
}

/* Makes an archive's checksum fit its changed bytes. */
static void reseal(const lam_writer *saved) {
    enum {
        CHECKSUM_AT = 8,
        SUMMED_FROM = 16
    };
    uint64_t sum = 0;
    for (size_t i = CHECKSUM_AT; i-- > 0;) {
        sum = sum << 8 | saved->bytes[i];
    }
    sum = lam_hash_bytes(sum, saved->bytes + SUMMED_FROM, saved->size - SUMMED_FROM);
    for (size_t i = CHECKSUM_AT; i < SUMMED_FROM; i++, sum >>= 8) {
        saved->bytes[i] = (uint8_t)sum;
    }
}

static bool goes_on(lam_genetic *search, uint32_t scores) {
    lam_genome genome;
    while (scores > 0 && lam_genetic_ask(search, &genome) &&
           lam_genetic_tell(search, genome.ticket, scores, NULL) == LAM_OK) {
        scores--;
    }
    return scores == 0;
}

static void whatever_loads_can_go_on(void) {
    lam_genetic *search =
        lam_genetic_create(&(lam_genetic_def){LAM_GENOME_PERMUTATION, 3, .population = 3}, NULL);
    lam_writer saved = {0};
    REQUIRE(search && goes_on(search, 4) && !lam_genetic_save(search, &saved, NULL));
    uint32_t loads = 0;
    for (size_t i = 0; i < saved.size; i++) {
        saved.bytes[i] ^= 1;
        reseal(&saved);
        if (lam_genetic_load(search, saved.bytes, saved.size, NULL) == LAM_OK) {
            CHECK(goes_on(search, 6));
            loads++;
        }
        saved.bytes[i] ^= 1;
    }
    CHECK(loads > 20);
    lam_writer_release(&saved);
    lam_genetic_destroy(search);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_kind_finds_its_optimum_by_each_selection),
        TEST(self_adapting_rates_close_in_where_fixed_ones_stall),
        TEST(sharing_keeps_every_peak_alive),
        TEST(survivors_are_the_best_and_are_asked_again_only_under_noise),
        TEST(under_noise_the_centre_beats_the_luckiest),
        TEST(neither_the_order_of_telling_nor_a_restore_changes_a_bit),
        TEST(failures_and_huge_scores_do_no_harm),
        TEST(steps_reach_both_ends_and_starts_come_first),
        TEST(a_bad_definition_is_refused_with_its_cause),
        TEST(the_smallest_search_of_each_kind_runs),
        TEST(a_save_that_does_not_fit_changes_nothing),
        TEST(each_failed_allocation_is_an_error_and_a_search_makes_none),
        TEST(the_mean_of_equal_scores_is_that_score),
        TEST(whatever_loads_can_go_on),
        TEST(the_hash_follows_scores_and_saves),
    };
    return test_run(cases, LAM_COUNT(cases));
}
