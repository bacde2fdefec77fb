/* The whole stack, from the hounds' eyes through their pack's play to their legs. */
#include "hunt.h"

#include <stdio.h>

enum {
    HUNTS = 40,
    PATIENCE = 20 * SECOND,
};

static uint32_t count_catches(const char *name, const char *pack) {
    uint32_t catches = 0;
    for (uint32_t seed = 1; seed <= HUNTS; seed++) {
        camp place;
        const bool is_open = hunt_open(&place, (lam_world_def){seed}, pack);
        CHECK_TEXT(place.text, "");
        REQUIRE(is_open);
        lam_random random = lam_random_make(seed, 0);
        const hunt chase = hunt_start(&place, &random);
        while (lam_world_tick(place.world) < PATIENCE && !hunt_is_caught(&place, &chase)) {
            camp_run(&place, 1);
        }
        catches += hunt_is_caught(&place, &chase);
        camp_close(&place);
    }
    printf("# %s: %u of %d hares caught\n", name, catches, HUNTS);
    return catches;
}

static void one_chasing_while_the_other_cuts_off_catches_more_than_two_chasers(void) {
    const uint32_t pincer = count_catches("pincer", hunt_pincer);
    CHECK(pincer >= HUNTS * 9 / 10);
    CHECK(pincer >= HUNTS / 4 + count_catches("both pursue", hunt_pursuit));
    CHECK(pincer >= HUNTS / 4 + count_catches("both intercept", hunt_interception));
}

int main(void) {
    const test_case cases[] = {
        TEST(one_chasing_while_the_other_cuts_off_catches_more_than_two_chasers),
    };
    return test_run(cases, LAM_COUNT(cases));
}
