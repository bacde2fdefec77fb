/* The layered pilot against the faults of textbook ones, a staged scene for each. */
#include "flight.h"
#include "support/harness.h"

static const lam_vec2 centre = {500, 400};
static const lam_vec2 still = {0, 0};

static uint32_t deaths(const flight *trip) {
    return game_figures(trip->game).deaths;
}

static lam_vec2 ship_position(const flight *trip) {
    return scene_first(trip->game, GAME_SHIP).position;
}

/* Small rocks all round, closing on the centre, with a gap of `open` rocks to either side of +y. */
static void close_a_ring(flight *trip, int count, int open, float radius, float speed) {
    for (int i = open; i < count - open; i++) {
        const lam_vec2 way = lam_vec2_from_angle(LAM_PI / 2 + LAM_TAU * (float)i / (float)count);
        game_add_rock(trip->game, 1, lam_vec2_advance(centre, way, radius),
                      lam_vec2_scale(way, -speed));
    }
}

static void it_shoots_across_the_wrap(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_place_ship(trip.game, (model_motion){{950, 400}}, 0);
    game_add_rock(trip.game, 1, (lam_vec2){150, 400}, still);
    CHECK(flight_clear(&trip, GAME_ROCK, 120) <= 15);
    CHECK_NEAR(scene_first(trip.game, GAME_SHIP).heading, 0, 0.01);
    flight_end(&trip);
}

static void it_dodges_what_comes_across_the_wrap(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_place_ship(trip.game, (model_motion){{500, 10}}, 0);
    game_add_rock(trip.game, 4, (lam_vec2){500, 680}, (lam_vec2){0, 120});
    flight_run_unarmed(&trip, 8);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "evade");
    flight_run_unarmed(&trip, 180);
    CHECK_INT(deaths(&trip), 0);
    flight_end(&trip);
}

static void it_wastes_no_shot_on_a_doomed_rock(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_add_rock(trip.game, 1, (lam_vec2){960, 400}, still);
    CHECK(flight_clear(&trip, GAME_ROCK, 120) > 30);
    CHECK_INT(game_figures(trip.game).shots, 1);
    flight_end(&trip);
}

static void it_takes_a_large_rock_apart_with_a_shot_for_each_piece(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_add_rock(trip.game, 4, (lam_vec2){900, 380}, (lam_vec2){10, 50});
    /* Waiting to see each hit's fragments would take far longer than the gun's four seconds. */
    CHECK(flight_clear(&trip, GAME_ROCK, 600) < 300);
    CHECK_INT(game_figures(trip.game).shots, 1 + 3 + 9 + 27);
    flight_end(&trip);
}

static void it_waits_on_the_path_of_a_rock_out_of_range(void) {
    game_tuning tuning = *scene_rules().tuning;
    tuning.gun.life = 0.2f;
    tuning.planet.radius = 0;
    flight trip;
    flight_begin(&trip, scene_start(&(game_def){.rules = {&tuning}}), 1);
    game_clear(trip.game, true);
    game_place_ship(trip.game, (model_motion){centre}, 0);
    game_add_rock(trip.game, 1, (lam_vec2){50, 290}, (lam_vec2){80, 0});
    flight_run(&trip, 120);
    CHECK_INT(game_figures(trip.game).shots, 0);

    /* It has gone to the rock's track, not after the rock, and faces the way that it will come. */
    const game_thing ship = scene_first(trip.game, GAME_SHIP);
    CHECK_NEAR(ship.position.y, 290, 40);
    CHECK(ship.position.x > scene_first(trip.game, GAME_ROCK).position.x + 200);
    CHECK(lam_vec2_from_angle(ship.heading).x < -0.9f);
    CHECK(flight_clear(&trip, GAME_ROCK, 300) < 150);
    CHECK_INT(game_figures(trip.game).shots, 1);
    flight_end(&trip);
}

static void it_dodges_a_group_toward_open_space(void) {
    for (int side = -1; side <= 1; side += 2) {
        flight trip;
        flight_begin(&trip, scene_empty(true), 1);
        for (int i = -1; i <= 1; i++) {
            game_add_rock(trip.game, 2, (lam_vec2){500 + 25 * (float)i, 110}, (lam_vec2){0, 130});
            game_add_rock(trip.game, 4, (lam_vec2){500 - 220 * (float)side, 400 + 90 * (float)i},
                          still);
        }
        flight_run_unarmed(&trip, 160);
        CHECK_INT(deaths(&trip), 0);
        CHECK_BETWEEN((ship_position(&trip).x - centre.x) * (float)side, 50, 300);
        flight_end(&trip);
    }
}

static void it_eases_away_from_a_crowd_that_is_no_threat_yet(void) {
    for (int mapped = 0; mapped <= 1; mapped++) {
        flight trip;
        flight_begin(&trip, scene_empty(true), 1);
        assembly_switch_layer(trip.minds, "location", mapped);
        for (int i = -1; i <= 1; i++) {
            game_add_rock(trip.game, 4, (lam_vec2){620, 400 + 70 * (float)i}, still);
        }
        flight_run_unarmed(&trip, 15);
        CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), mapped ? "reposition" : "hunt");
        flight_run_unarmed(&trip, 120);
        CHECK_BETWEEN(centre.x - ship_position(&trip).x, mapped ? 30 : 0, mapped ? 200 : 0);
        flight_end(&trip);
    }
}

static void it_shoots_its_way_out_of_a_closed_ring(void) {
    for (int armed = 0; armed <= 1; armed++) {
        flight trip;
        flight_begin(&trip, scene_empty(true), 1);
        close_a_ring(&trip, 48, 0, 200, 90);
        (armed ? flight_run : flight_run_unarmed)(&trip, 170);
        CHECK_INT(deaths(&trip), armed ? 0 : 1);
        flight_end(&trip);
    }
}

static void it_holds_its_ground_while_invulnerable(void) {
    for (uint32_t shield = 0; shield <= 180; shield += 180) {
        flight trip;
        flight_begin(&trip, scene_empty(true), 1);
        game_place_ship(trip.game, (model_motion){centre}, shield);
        game_add_rock(trip.game, 4, (lam_vec2){500, 250}, (lam_vec2){0, 150});
        flight_run_unarmed(&trip, 100);
        CHECK_INT(trip.thrust_ticks > 0, shield == 0);
        CHECK_INT(deaths(&trip), 0);
        flight_end(&trip);
    }
}

static void it_is_clear_by_the_time_its_invulnerability_ends(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_place_ship(trip.game, (model_motion){centre}, 120);
    game_add_rock(trip.game, 4, centre, still);
    flight_run_unarmed(&trip, 200);
    CHECK_INT(deaths(&trip), 0);
    flight_end(&trip);
}

static void it_turns_while_it_thrusts(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_add_rock(trip.game, 4, (lam_vec2){880, 400}, (lam_vec2){-450, 0});
    flight_run_unarmed(&trip, 100);
    CHECK_BETWEEN(trip.swerve_ticks, 5, 100);
    CHECK_INT(deaths(&trip), 0);
    flight_end(&trip);
}

static void it_goes_on_shooting_while_it_evades(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_add_rock(trip.game, 4, (lam_vec2){500, 250}, (lam_vec2){0, 120});
    game_add_rock(trip.game, 3, (lam_vec2){900, 400}, still);
    flight_run(&trip, 15);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "evade");
    CHECK_INT(game_figures(trip.game).shots, 3);
    flight_end(&trip);
}

static void it_shoots_round_the_planet_and_not_into_it(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    const lam_vec2 planet = trip.planet.position;
    game_place_ship(trip.game, (model_motion){{planet.x - 200, planet.y}}, 0);
    game_add_rock(trip.game, 1, (lam_vec2){planet.x + 200, planet.y}, still);
    CHECK(flight_clear(&trip, GAME_ROCK, 300) < 300);
    CHECK_INT(game_figures(trip.game).shots, 1);
    flight_end(&trip);
}

static void it_steers_clear_of_the_planet(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    const lam_vec2 planet = trip.planet.position;
    game_place_ship(trip.game, (model_motion){{planet.x - 260, planet.y}, {300, 0}, LAM_PI / 2}, 0);
    uint32_t bounces = 0;
    for (int i = 0; i < 120; i++) {
        flight_run(&trip, 1);
        bounces += scene_events(trip.game, GAME_EVENT_BOUNCED, GAME_SHIP);
    }
    CHECK_INT(bounces, 0);
    flight_end(&trip);
}

static void it_dodges_a_rock_that_will_rebound_from_the_planet(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    /* With no refuge to drift to, only a dodge moves it. */
    CHECK_INT(assembly_switch_layer(trip.minds, "location", false), LAM_OK);
    const lam_vec2 top = {trip.planet.position.x, trip.planet.position.y - trip.planet.radius - 8};
    game_place_ship(trip.game, (model_motion){{top.x + 35, top.y - 35}, still, -LAM_PI / 4}, 0);
    game_add_rock(trip.game, 1, (lam_vec2){top.x - 300, top.y - 300}, (lam_vec2){200, 200});
    flight_run_unarmed(&trip, 150);
    CHECK(scene_first(trip.game, GAME_ROCK).velocity.y < 0);
    CHECK_INT(deaths(&trip), 0);
    CHECK_INT(trip.jumps, 0);
    flight_end(&trip);
}

static void it_outlives_a_saucers_shots_and_shoots_it_down(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    game_add_saucer(trip.game, GAME_SAUCER_HUNTER, (lam_vec2){200, 200});
    uint32_t bolts = 0;
    for (int i = 0; i < 900; i++) {
        flight_run_unarmed(&trip, 1);
        bolts += scene_events(trip.game, GAME_EVENT_FIRED, GAME_SAUCER_SHOT);
    }
    CHECK(bolts >= 5);
    CHECK(flight_clear(&trip, GAME_SAUCER, 400) < 400);
    CHECK_INT(deaths(&trip), 0);
    flight_end(&trip);
}

static void it_collects_a_power_up_but_evades_first(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    game_add_power_up(trip.game, GAME_POWER_RAPID, (lam_vec2){300, 250}, (lam_vec2){20, 0});
    game_add_rock(trip.game, 1, (lam_vec2){600, 400}, (lam_vec2){-100, 0});
    flight_run_unarmed(&trip, 8);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "evade");
    flight_run(&trip, 30);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "collect");
    CHECK(flight_clear(&trip, GAME_POWER_UP, 300) < 300);
    CHECK_INT(game_observe(trip.game).power, GAME_POWER_RAPID);
    flight_run(&trip, 2);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "hunt");
    flight_end(&trip);
}

static void it_jumps_only_when_there_is_no_other_way_out(void) {
    for (int open = 0; open <= 12; open += 12) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        close_a_ring(&trip, 48, open, 150, 80);
        flight_run_unarmed(&trip, 120);
        CHECK_INT(trip.jumps, open == 0);
        CHECK_INT(deaths(&trip), 0);
        flight_end(&trip);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_shoots_across_the_wrap),
        TEST(it_dodges_what_comes_across_the_wrap),
        TEST(it_wastes_no_shot_on_a_doomed_rock),
        TEST(it_takes_a_large_rock_apart_with_a_shot_for_each_piece),
        TEST(it_waits_on_the_path_of_a_rock_out_of_range),
        TEST(it_dodges_a_group_toward_open_space),
        TEST(it_eases_away_from_a_crowd_that_is_no_threat_yet),
        TEST(it_shoots_its_way_out_of_a_closed_ring),
        TEST(it_holds_its_ground_while_invulnerable),
        TEST(it_is_clear_by_the_time_its_invulnerability_ends),
        TEST(it_turns_while_it_thrusts),
        TEST(it_goes_on_shooting_while_it_evades),
        TEST(it_shoots_round_the_planet_and_not_into_it),
        TEST(it_steers_clear_of_the_planet),
        TEST(it_dodges_a_rock_that_will_rebound_from_the_planet),
        TEST(it_outlives_a_saucers_shots_and_shoots_it_down),
        TEST(it_collects_a_power_up_but_evades_first),
        TEST(it_jumps_only_when_there_is_no_other_way_out),
    };
    return test_run(cases, LAM_COUNT(cases));
}
