/* The pilots beside `layered`: what each of them must manage, and what sets them apart. */
#include "flight.h"
#include "support/harness.h"

#include <lamina/core/snapshot.h>
#include <lamina/layers/tactics.h>

static const char *const brains[] = {"fsm", "fuzzy", "tree", "lua", "steering"};
static const lam_vec2 still = {0, 0};

static void check_running(const flight *trip, const char *task) {
    lam_world *world = assembly_world(trip->minds);
    lam_writer outline = {0};
    lam_tactics_describe(world, assembly_agent(trip->minds, scene_first(trip->game, GAME_SHIP).id),
                         &outline);
    CHECK_CONTAINS(outline.size > 0 ? (const char *)outline.bytes : "", task);
    lam_writer_release(&outline);
}

static void each_turns_and_hits_a_rock_that_crosses_behind_it(void) {
    for (uint32_t i = 0; i < LAM_COUNT(brains); i++) {
        flight trip;
        flight_begin_as(&trip, scene_empty(true), brains[i], 1);
        game_add_rock(trip.game, 1, (lam_vec2){250, 300}, (lam_vec2){0, 70});
        CHECK_BETWEEN(flight_clear(&trip, GAME_ROCK, 300), 30, 180);
        CHECK_INT(game_figures(trip.game).deaths, 0);
        flight_end(&trip);
    }
}

static void each_gets_out_of_the_way_of_a_rock_that_it_cannot_shoot(void) {
    for (uint32_t i = 0; i < LAM_COUNT(brains); i++) {
        flight trip;
        flight_begin_as(&trip, scene_empty(true), brains[i], 1);
        game_add_rock(trip.game, 1, (lam_vec2){700, 410}, (lam_vec2){-50, 0});
        flight_run_unarmed(&trip, 300);
        CHECK_INT(game_figures(trip.game).deaths, 0);
        flight_end(&trip);
    }
}

static void each_collects_a_power_up(void) {
    for (uint32_t i = 0; i < LAM_COUNT(brains); i++) {
        flight trip;
        flight_begin_as(&trip, scene_empty(false), brains[i], 1);
        game_add_power_up(trip.game, GAME_POWER_RAPID, (lam_vec2){500, 200}, still);
        CHECK_TEXT(flight_clear(&trip, GAME_POWER_UP, 360) < 360 ? "" : brains[i], "");
        CHECK_INT(game_observe(trip.game).power, GAME_POWER_RAPID);
        flight_end(&trip);
    }
}

static void the_state_machine_approaches_attacks_and_evades(void) {
    flight trip;
    flight_begin_as(&trip, scene_empty(true), "fsm", 1);
    game_add_rock(trip.game, 1, (lam_vec2){950, 100}, still);
    flight_run_unarmed(&trip, 10);
    check_running(&trip, "approach");
    flight_run_unarmed(&trip, 120);
    check_running(&trip, "attack");
    const game_thing ship = scene_first(trip.game, GAME_SHIP);
    game_add_rock(trip.game, 1, lam_vec2_add(ship.position, (lam_vec2){0, 70}),
                  lam_vec2_add(ship.velocity, (lam_vec2){0, -100}));
    flight_run_unarmed(&trip, 3);
    check_running(&trip, "evade");
    flight_end(&trip);
}

static void the_fuzzy_machine_withdraws_and_attacks_at_once(void) {
    flight trip;
    flight_begin_as(&trip, scene_empty(true), "fuzzy", 1);
    game_add_rock(trip.game, 1, (lam_vec2){570, 400}, still);
    flight_run_unarmed(&trip, 5);
    check_running(&trip, "withdraw");
    check_running(&trip, "attack");
    flight_end(&trip);
}

static void the_steering_pilot_swerves_round_a_rock_on_its_way_to_a_prize(void) {
    flight trip;
    flight_begin_as(&trip, scene_empty(false), "steering", 1);
    game_add_power_up(trip.game, GAME_POWER_RAPID, (lam_vec2){500, 80}, still);
    game_add_rock(trip.game, 1, (lam_vec2){500, 240}, still);
    float widest = 0;
    for (int tick = 0; tick < 300 && game_observe(trip.game).power != GAME_POWER_RAPID; tick++) {
        flight_run_unarmed(&trip, 1);
        const lam_vec2 at = scene_first(trip.game, GAME_SHIP).position;
        widest = fabsf(at.y - 240) < 10 ? fabsf(at.x - 500) : widest;
    }
    CHECK_INT(game_observe(trip.game).power, GAME_POWER_RAPID);
    CHECK_BETWEEN(widest, 15 + scene_first(trip.game, GAME_ROCK).radius, 150);
    flight_end(&trip);
}

static game_tally run_gauntlet(const char *brain, uint64_t *hash) {
    flight trip;
    flight_begin_as(&trip, scene_start(&(game_def){.seed = 12, .gauntlet = true}), brain, 1);
    flight_run(&trip, 20 * MODEL_TICK_RATE);
    const game_tally tally = game_figures(trip.game);
    *hash = lam_world_hash(assembly_world(trip.minds));
    flight_end(&trip);
    return tally;
}

static void each_scores_in_the_gauntlet_and_repeats_exactly(void) {
    for (uint32_t i = 0; i < LAM_COUNT(brains); i++) {
        uint64_t first;
        uint64_t second;
        CHECK(run_gauntlet(brains[i], &first).hits > 20);
        run_gauntlet(brains[i], &second);
        CHECK(first == second);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_turns_and_hits_a_rock_that_crosses_behind_it),
        TEST(each_gets_out_of_the_way_of_a_rock_that_it_cannot_shoot),
        TEST(each_collects_a_power_up),
        TEST(the_state_machine_approaches_attacks_and_evades),
        TEST(the_fuzzy_machine_withdraws_and_attacks_at_once),
        TEST(the_steering_pilot_swerves_round_a_rock_on_its_way_to_a_prize),
        TEST(each_scores_in_the_gauntlet_and_repeats_exactly),
    };
    return test_run(cases, LAM_COUNT(cases));
}
