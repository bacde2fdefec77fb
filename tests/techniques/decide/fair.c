#include "support/harness.h"

#include <lamina/techniques/decide/fair.h>

#include <math.h>

enum {
    ROLLS = 4000,
    LAGS = 64,
};

static void roll_many(float chance, uint64_t seed, bool *hits, uint32_t count) {
    lam_fair fair = {0};
    lam_random random = lam_random_make(seed, 0);
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = lam_fair_roll(&fair, chance, &random);
    }
}

static void seventy_percent_gives_fourteen_in_twenty(void) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        bool hits[100];
        roll_many(0.7f, seed, hits, LAM_COUNT(hits));
        uint32_t count = 0;
        for (uint32_t i = 1; i <= LAM_COUNT(hits); i++) {
            count += hits[i - 1];
            REQUIRE(i % 20 != 0 || count == i / 20 * 14);
        }
    }
}

/* Below twice the mean of plain dice, 100 / (100 - percent); but two are always allowed. */
static bool is_short(uint32_t streak, uint32_t percent) {
    return streak <= 2 || streak * (100 - percent) < 200;
}

static void every_percentage_keeps_its_count_with_no_long_streak(void) {
    for (uint32_t run = 0; run < 101 * 20; run++) {
        const uint32_t percent = run % 101;
        bool hits[400];
        roll_many((float)percent / 100, run, hits, LAM_COUNT(hits));
        int64_t excess = 0;
        uint32_t streak = 0;
        bool is_fair = true;
        for (uint32_t i = 0; i < LAM_COUNT(hits); i++) {
            excess += (hits[i] ? 100 : 0) - (int64_t)percent;
            streak = i > 0 && hits[i] == hits[i - 1] ? streak + 1 : 1;
            is_fair &= is_short(streak, hits[i] ? percent : 100 - percent);
            is_fair &= i % 20 != 19 || (excess > -100 && excess < 100);
        }
        REQUIRE(is_fair);
    }
}

/* The greatest correlation of the rolls with themselves at any lag. A period gives 1. */
static double strongest_echo(const bool *hits, double chance) {
    double strongest = 0;
    for (uint32_t lag = 1; lag <= LAGS; lag++) {
        double sum = 0;
        for (uint32_t i = lag; i < ROLLS; i++) {
            sum += (hits[i] - chance) * (hits[i - lag] - chance);
        }
        strongest = fmax(strongest, sum / ((ROLLS - lag) * chance * (1 - chance)));
    }
    return strongest;
}

static void no_period_shows_at_any_chance(void) {
    static bool hits[ROLLS];
    for (uint32_t percent = 2; percent <= 98; percent++) {
        const double chance = percent / 100.0;
        double by_place[LAM_FAIR_ROUND] = {0};
        for (uint64_t seed = 0; seed < 3; seed++) {
            roll_many((float)chance, seed * 100 + percent, hits, ROLLS);
            CHECK_BETWEEN(strongest_echo(hits, chance), 0, 0.2);
            for (uint32_t i = 0; i < ROLLS; i++) {
                by_place[i % LAM_FAIR_ROUND] += hits[i] * (LAM_FAIR_ROUND / (3.0 * ROLLS));
            }
        }
        for (uint32_t place = 0; place < LAM_FAIR_ROUND; place++) {
            CHECK_NEAR(by_place[place], chance, 0.13);
        }
    }
    for (uint32_t i = 0; i < ROLLS; i++) {
        hits[i] = (i + 1) * 7 / 10 > i * 7 / 10; /* as even as can be, and so periodic */
    }
    CHECK_NEAR(strongest_echo(hits, 0.7), 1, 0.01);
}

static void random_tables_keep_their_counts_with_no_long_streak(void) {
    for (uint64_t seed = 0; seed < 1000; seed++) {
        lam_random random = lam_random_make(seed, 0);
        const uint32_t count = 2 + lam_random_below(&random, 6);
        const uint32_t step = seed % 2 ? 5 : 1;
        float percents[7] = {0};
        for (uint32_t given = 0; given < 100; given += step) {
            percents[lam_random_below(&random, 1 + lam_random_below(&random, count))] +=
                (float)step;
        }
        lam_fair_round round = {0};
        lam_fair_tally tallies[7] = {0};
        double got[7] = {0};
        uint32_t streak = 0;
        uint32_t before = count;
        double worst = 0;
        for (uint32_t draws = 1; draws <= 200; draws++) {
            const uint32_t picked = lam_fair_pick(&round, tallies, percents, count, &random);
            streak = picked == before ? streak + 1 : 1;
            before = picked;
            REQUIRE(picked < count && percents[picked] > 0 &&
                    is_short(streak, (uint32_t)percents[picked]));
            got[picked]++;
            for (uint32_t i = 0; draws % 20 == 0 && i < count; i++) {
                worst = fmax(worst, fabs(got[i] - (double)percents[i] * draws / 100));
            }
        }
        CHECK_BETWEEN(worst, 0, step == 5 ? 0 : 2);
    }
}

static void the_count_follows_odds_that_change(void) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        lam_fair fair = {0};
        lam_random random = lam_random_make(seed, 0);
        double excess = 0;
        double worst = 0;
        float chance = 0.5f;
        for (uint32_t i = 0; i < 2000; i++) {
            chance = i % (1 + seed) == 0 ? lam_random_range(&random, 0.01f, 0.99f) : chance;
            excess += lam_fair_roll(&fair, chance, &random) - (double)chance;
            worst = fmax(worst, fabs(excess));
        }
        CHECK_BETWEEN(worst, 0, 7);
    }
}

static void a_rare_chance_comes_at_its_rate(void) {
    static bool hits[100000];
    roll_many(0.001f, 1, hits, LAM_COUNT(hits));
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAM_COUNT(hits); i++) {
        count += hits[i];
    }
    CHECK_INT(count, 100);
}

static void odd_weights_and_any_state_are_safe(void) {
    const float weights[] = {NAN, FLT_MAX, -1, 0, INFINITY, FLT_MAX, FLT_MIN};
    lam_random random = lam_random_make(1, 0);
    lam_fair_round round = {0};
    lam_fair_tally tallies[LAM_COUNT(weights)];
    for (uint32_t i = 0; i < 5000; i++) {
        round.drawn = (uint16_t)lam_random_below(&random, 30);
        for (size_t j = 0; j < LAM_COUNT(tallies); j++) {
            tallies[j].owed = (int32_t)lam_random_next(&random);
            tallies[j].streak = lam_random_next(&random);
        }
        const uint32_t picked = lam_fair_pick(&round, tallies, weights, 7, &random);
        const uint32_t plain = lam_plain_pick(weights, 7, &random);
        REQUIRE((picked == 1 || picked == 5) && (plain == 1 || plain == 5));
    }
    CHECK_INT(lam_fair_pick(&round, tallies, weights + 2, 3, &random), 3);
    CHECK_INT(lam_fair_pick(&round, tallies, weights, 65, &random), 65);
    CHECK_INT(lam_plain_pick(weights, 1, &random), 1);
    CHECK(!lam_fair_roll(&(lam_fair){0}, NAN, &random));
    CHECK_INT(lam_table_check(lam_fair_table(), NULL), LAM_OK);
}

int main(void) {
    const test_case cases[] = {
        TEST(seventy_percent_gives_fourteen_in_twenty),
        TEST(every_percentage_keeps_its_count_with_no_long_streak),
        TEST(no_period_shows_at_any_chance),
        TEST(random_tables_keep_their_counts_with_no_long_streak),
        TEST(the_count_follows_odds_that_change),
        TEST(a_rare_chance_comes_at_its_rate),
        TEST(odd_weights_and_any_state_are_safe),
    };
    return test_run(cases, LAM_COUNT(cases));
}
