#include "camp.h"

enum {
    GUARDS = 64, /* enough for four threads to get some each */
    EDITS = 20,
};

static studio here;

static void play(uint32_t threads, bool tracing, uint64_t *hashes) {
    lam_agent guards[GUARDS];
    lam_random random = lam_random_make(4, 0);
    camp_recipe recipe = camp_full_recipe();
    camp_open(&here, (lam_world_def){.threads = threads, .trace_length = 256}, &recipe, guards,
              GUARDS);
    here.quiet = true;
    lam_world_set_tracing(here.world, tracing);
    for (uint32_t round = 0; round < EDITS; round++) {
        studio_step(&here, 4);
        hashes[round] = lam_world_hash(here.world);
        camp_edit(&recipe, &random);
        REQUIRE(camp_load(&here, &recipe, "") == LAM_OK);
    }
    CHECK_INT(here.failures, 0);
}

static void edits_give_the_same_bits_at_any_thread_count(void) {
    uint64_t alone[EDITS];
    play(1, false, alone);
    for (uint32_t threads = 3; threads <= 4; threads++) {
        uint64_t shared[EDITS];
        play(threads, threads == 4, shared);
        for (uint32_t round = 0; round < EDITS; round++) {
            CHECK(shared[round] == alone[round]);
        }
    }
}

int main(void) {
    const test_case cases[] = {TEST(edits_give_the_same_bits_at_any_thread_count)};
    return studio_run(&here, cases, LAM_COUNT(cases));
}
