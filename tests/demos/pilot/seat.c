/* The human's controller as one more source of the ship's signals, and what the view is given. */
#include "flight.h"
#include "support/harness.h"

#include <string.h>

static void the_human_has_every_control_until_the_seat_is_handed_over(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    game_add_rock(trip.game, 4, (lam_vec2){800, 400}, (lam_vec2){0, 0});
    trip.seat = (assembly_seat){true};
    flight_run(&trip, 30);
    CHECK_INT(game_figures(trip.game).shots, 0);
    CHECK_TEXT(flight_behavior(&trip, GAME_SHIP), "human");

    trip.seat.controls = (game_ship_controls){0.5f, -0.25f, .fire = true};
    flight_run(&trip, 1);
    CHECK(trip.controls.ship.thrust == 0.5f && trip.controls.ship.turn == -0.25f);
    CHECK_INT(game_figures(trip.game).shots, 1);

    trip.seat = (assembly_seat){0};
    flight_run(&trip, 30);
    CHECK(game_figures(trip.game).shots > 2);

    trip.seat = (assembly_seat){true, .controls = {NAN, INFINITY, .hyperspace = true}};
    flight_run(&trip, 1);
    CHECK(trip.controls.ship.thrust == 0 && trip.controls.ship.turn == 1);
    CHECK_INT(trip.jumps, 1);
    flight_end(&trip);
}

static void shield_assist_briefly_overrides_a_human_in_danger(void) {
    for (int assist = 0; assist <= 1; assist++) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        game_add_rock(trip.game, 3, (lam_vec2){500, 150}, (lam_vec2){0, 120});
        trip.seat = (assembly_seat){true, assist};
        flight_run(&trip, 60);
        CHECK_INT(trip.assist_ticks, 0);
        flight_run(&trip, 120);
        CHECK_INT(game_figures(trip.game).deaths, !assist);
        CHECK_BETWEEN(trip.assist_ticks, assist, assist ? 45 : 0);
        CHECK(!assembly_is_assisting(trip.minds));
        flight_end(&trip);
    }
}

static void shield_assist_saves_a_human_who_flies_straight_at_a_rock(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    game_add_rock(trip.game, 4, (lam_vec2){900, 400}, (lam_vec2){0, 0});
    trip.seat = (assembly_seat){true, true, {.thrust = 1}};
    flight_run(&trip, 150);
    CHECK(trip.assist_ticks > 0);
    CHECK_INT(game_figures(trip.game).deaths, 0);
    flight_end(&trip);
}

static void hunting_and_collecting_never_override_the_human(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    game_add_rock(trip.game, 2, (lam_vec2){500, 150}, (lam_vec2){40, 0});
    game_add_power_up(trip.game, GAME_POWER_SPREAD, (lam_vec2){400, 450}, (lam_vec2){0, 0});
    trip.seat = (assembly_seat){true, true};
    flight_run(&trip, 120);
    CHECK_INT(trip.assist_ticks + trip.thrust_ticks + game_figures(trip.game).shots, 0);
    CHECK_NEAR(scene_first(trip.game, GAME_SHIP).heading, 0, 0);
    flight_end(&trip);
}

static void the_flames_follow_whoever_flies(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    const uint32_t ship = scene_first(trip.game, GAME_SHIP).id;
    for (int way = -1; way <= 1; way++) {
        trip.seat = (assembly_seat){true, .controls = {(float)way, (float)-way}};
        flight_run(&trip, 10);
        CHECK_INT(assembly_pose_of(trip.minds, ship).engine, way);
        CHECK_INT(assembly_pose_of(trip.minds, ship).jet, -way);
    }
    trip.seat.controls.fire = true;
    flight_run(&trip, 2);
    CHECK(assembly_pose_of(trip.minds, ship).recoil > 0.5f);
    CHECK_INT(assembly_switch_layer(trip.minds, "animation", false), LAM_OK);
    flight_run(&trip, 2);
    CHECK_INT(assembly_pose_of(trip.minds, ship).engine, 0);
    flight_end(&trip);
}

typedef struct picture {
    uint32_t cells;
    bool named_evade, named_rock, timed_threat;
} picture;

static void note_cell(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    ((picture *)user)->cells += color.alpha > 0 && least.x < most.x;
}

static void note_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    picture *seen = user;
    seen->named_evade |= strcmp(text, "evade") == 0;
    seen->named_rock |= strcmp(text, "rock") == 0;
    seen->timed_threat |= strcmp(text, "0.7 s") == 0;
}

static void the_overlay_shows_the_danger_map_the_threat_and_the_winner(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    game_add_rock(trip.game, 4, (lam_vec2){500, 240}, (lam_vec2){0, 120});
    picture seen = {0};
    for (int i = 0; i < 10; i++) {
        flight_run_unarmed(&trip, 1);
        assembly_draw(trip.minds,
                      &(lam_draw){.rectangle = note_cell, .text = note_text, .user = &seen});
    }
    CHECK(seen.cells > 10 && seen.named_evade && seen.timed_threat);
    CHECK(assembly_foresees(trip.minds) && !seen.named_rock);
    flight_end(&trip);
}

static void the_overlay_shows_the_percepts_of_a_pilot_with_no_forecast(void) {
    flight trip;
    flight_begin_as(&trip, scene_empty(true), "fsm", 1);
    game_add_rock(trip.game, 4, (lam_vec2){500, 240}, (lam_vec2){0, 0});
    flight_run_unarmed(&trip, 5);
    picture seen = {0};
    assembly_draw(trip.minds, &(lam_draw){.text = note_text, .user = &seen});
    CHECK(!assembly_foresees(trip.minds) && seen.named_rock);
    flight_end(&trip);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_human_has_every_control_until_the_seat_is_handed_over),
        TEST(shield_assist_briefly_overrides_a_human_in_danger),
        TEST(shield_assist_saves_a_human_who_flies_straight_at_a_rock),
        TEST(hunting_and_collecting_never_override_the_human),
        TEST(the_flames_follow_whoever_flies),
        TEST(the_overlay_shows_the_danger_map_the_threat_and_the_winner),
        TEST(the_overlay_shows_the_percepts_of_a_pilot_with_no_forecast),
    };
    return test_run(cases, LAM_COUNT(cases));
}
