#include "flight.h"
#include "support/harness.h"

static uint64_t hash_of_arcade(uint32_t threads) {
    flight trip;
    flight_begin(&trip, scene_start(&(game_def){.seed = 4}), threads);
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        game_add_saucer(trip.game, kind, (lam_vec2){100 + 300 * (float)kind, 30});
    }
    flight_run(&trip, 30 * MODEL_TICK_RATE);
    const uint64_t hash = flight_hash(&trip);
    flight_end(&trip);
    return hash;
}

static void the_thread_count_changes_nothing(void) {
    CHECK(hash_of_arcade(3) == hash_of_arcade(1));
}

int main(void) {
    const test_case cases[] = {
        TEST(the_thread_count_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
