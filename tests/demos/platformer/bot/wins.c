/* The bot plays whole levels, with one life. */
#include "outing.h"
#include "support/harness.h"

static void it_wins_the_three_levels_in_one_game(void) {
    static outing trip;
    REQUIRE(outing_open(&trip, &(outing_def){.seed = 1}));
    const game_tally tally = outing_play(&trip, 300);
    CHECK(tally.won);
    CHECK_INT(tally.levels_won, 3);
    CHECK_INT(tally.deaths, 0);
    CHECK(tally.coins > 100);
    CHECK_INT(trip.reports, 0);
    outing_close(&trip);
}

static void it_wins_generated_levels(void) {
    static outing trip;
    for (uint64_t seed = 25; seed < 31; seed++) {
        const course_text level = course_make(seed, 120);
        REQUIRE(outing_open(&trip, &(outing_def){level.text, .seed = seed, .cunning = seed % 2}));
        CHECK_INT(outing_play(&trip, 60).won ? 0 : seed, 0);
        CHECK_INT(trip.reports, 0);
        outing_close(&trip);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_wins_the_three_levels_in_one_game),
        TEST(it_wins_generated_levels),
    };
    return test_run(cases, LAM_COUNT(cases));
}
