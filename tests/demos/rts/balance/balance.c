/* The counters of data/kinds.yaml, with the units' own minds: they focus, keep their range and fall
 * back, which the puppets of the rules' tests do not. */
#include "units/fray.h"

#include "support/harness.h"

#include <stdio.h>

static const char *const KINDS[] = {"light", "heavy", "ranged"};

typedef struct army {
    const char *name;
    float shares[LAM_COUNT(KINDS)]; /* of its cost */
} army;

static const army LIGHT = {"light", {1, 0, 0}}, HEAVY = {"heavy", {0, 1, 0}};
static const army RANGED = {"ranged", {0, 0, 1}}, MIXED = {"mixed", {0.4f, 0.3f, 0.3f}};

static void muster(fray *fight, uint32_t side, const army *force, float budget, float back) {
    fray_band band = {0};
    for (uint32_t i = 0; i < LAM_COUNT(KINDS); i++) {
        const uint32_t *cost = scene_numbers(fight->stage, KINDS[i])->recipe.cost;
        const float count =
            roundf(force->shares[i] * budget / (float)(cost[MODEL_ORE] + cost[MODEL_TIMBER]));
        if (count > 0) {
            const lam_vec2 place = {side ? 40 + back : 40 - back, 24};
            const fray_band part = fray_put(fight, side, KINDS[i], (uint32_t)count, place);
            band = fray_join(band, &part);
            back += 4;
        }
    }
    const lam_vec2 goal = {side ? 20.0f : 60.0f, 24};
    fray_command(fight, &band,
                 (game_order){GAME_ATTACK_MOVE, .position = goal, .shape = GAME_LINE});
}

/* How much more the second army loses than the first, as a share of what each cost. */
static float lead_from(const army *first, const army *second, float budget, float back) {
    fray *fight = fray_open(&(fray_def){.scene = {.columns = 80}});
    muster(fight, 0, first, budget, back);
    muster(fight, 1, second, budget, back);
    game_tally tally = game_figures(fight->stage->game);
    for (uint32_t seconds = 0;
         seconds < 60 && tally.sides[0].now.army > 0 && tally.sides[1].now.army > 0; seconds++) {
        fray_play(fight, 1);
        tally = game_figures(fight->stage->game);
    }
    const float share = ((float)tally.sides[1].now.lost - (float)tally.sides[0].now.lost) / budget;
    printf("# %s against %s, at %.0f: %+.0f%%\n", first->name, second->name, (double)budget,
           (double)(100 * share));
    fray_close(fight);
    return share;
}

static float lead(const army *first, const army *second, float budget) {
    return lead_from(first, second, budget, 16);
}

/* A close fight turns on small things, so this is the mean of several, from different distances. */
static float mean_lead(const army *first, const army *second, float budget) {
    const uint32_t fights = 6;
    float sum = 0;
    for (uint32_t i = 0; i < fights; i++) {
        sum += lead_from(first, second, budget, 16 - 0.7f * (float)i);
    }
    return sum / (float)fights;
}

static void each_kind_beats_the_one_that_it_counters(void) {
    static const float budgets[] = {850, 2800};
    for (uint32_t i = 0; i < LAM_COUNT(budgets); i++) {
        CHECK(lead(&LIGHT, &RANGED, budgets[i]) >= 0.25f);
        CHECK(lead(&RANGED, &HEAVY, budgets[i]) >= 0.25f);
        CHECK(lead(&HEAVY, &LIGHT, budgets[i]) >= 0.25f);
    }
}

static void no_one_kind_routs_a_mixed_army(void) {
    CHECK(lead(&MIXED, &LIGHT, 2800) > -0.4f);
    CHECK(lead(&MIXED, &HEAVY, 2800) > -0.4f);
    CHECK(mean_lead(&MIXED, &RANGED, 2800) > -0.4f);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_kind_beats_the_one_that_it_counters),
        TEST(no_one_kind_routs_a_mixed_army),
    };
    return test_run(cases, LAM_COUNT(cases));
}
