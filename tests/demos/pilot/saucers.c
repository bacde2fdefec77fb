/* Each saucer against a ship that sits still and cannot be hurt. */
#include "flight.h"
#include "support/harness.h"

#include <lamina/core/standard.h>

static void sit_at(flight *trip, lam_vec2 place) {
    trip->seat = (assembly_seat){true};
    game_place_ship(trip->game, (model_motion){place}, 100000);
}

static lam_vec2 saucer_position(const flight *trip) {
    return scene_first(trip->game, GAME_SAUCER).position;
}

static bool is_hidden(const flight *trip) {
    const lam_plane plane = model_plane();
    const lam_vec2 ship = scene_first(trip->game, GAME_SHIP).position;
    return lam_walls_cast(lam_world_walls(assembly_world(trip->minds)), &plane, ship,
                          lam_plane_offset(&plane, ship, saucer_position(trip)), NULL);
}

static void the_dancer_flies_its_pattern_wherever_the_ship_is(void) {
    flight trips[2];
    for (int i = 0; i < 2; i++) {
        flight_begin(&trips[i], scene_empty(false), 1);
        sit_at(&trips[i], (lam_vec2){300 + 400 * (float)i, 380});
        game_add_saucer(trips[i].game, GAME_SAUCER_DANCER, (lam_vec2){100, 100});
    }
    float furthest = 0;
    for (int second = 0; second < 12; second++) {
        flight_run(&trips[0], 60);
        flight_run(&trips[1], 60);
        CHECK_NEAR(scene_distance(saucer_position(&trips[0]), saucer_position(&trips[1])), 0, 0);
        furthest = lam_max(furthest, saucer_position(&trips[0]).x);
    }
    CHECK_BETWEEN(furthest, 780, 900);
    flight_end(&trips[0]);
    flight_end(&trips[1]);
}

static void the_hunter_closes_in_and_keeps_its_distance(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    const lam_vec2 ship = {400, 300};
    sit_at(&trip, ship);
    game_add_saucer(trip.game, GAME_SAUCER_HUNTER, (lam_vec2){50, 100});
    flight_run(&trip, 420);
    CHECK_TEXT(flight_behavior(&trip, GAME_SAUCER), "chase");
    CHECK_BETWEEN(scene_distance(saucer_position(&trip), ship), 130, 200);
    flight_end(&trip);
}

static void the_hunter_sidesteps_a_long_shot(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    sit_at(&trip, (lam_vec2){100, 200});
    game_add_saucer(trip.game, GAME_SAUCER_HUNTER, (lam_vec2){600, 200});
    trip.seat.controls.fire = true;
    flight_run(&trip, 1);
    trip.seat.controls.fire = false;
    flight_run(&trip, 15);
    CHECK_TEXT(flight_behavior(&trip, GAME_SAUCER), "sidestep");
    flight_run(&trip, 45);
    CHECK_INT(game_figures(trip.game).hits, 0);
    flight_end(&trip);
}

static void the_hunter_backs_away_from_a_bump(void) {
    flight trip;
    flight_begin(&trip, scene_empty(false), 1);
    sit_at(&trip, (lam_vec2){600, 200});
    const uint32_t id = game_add_saucer(trip.game, GAME_SAUCER_HUNTER, (lam_vec2){200, 200});
    flight_run(&trip, 1);
    const lam_address hunter = lam_to_agent(assembly_agent(trip.minds, id));
    for (int ended = 0; ended <= 1; ended++) {
        const lam_contact bump = {
            .point = {217, 200}, .normal = {1, 0}, .impulse = 50, .ended = ended};
        lam_bus_post(assembly_world(trip.minds),
                     &(lam_post){LAM_TOPIC_CONTACT, hunter, LAM_PAYLOAD(bump)});
        flight_run(&trip, 12);
    }
    CHECK_TEXT(flight_behavior(&trip, GAME_SAUCER), "retreat");
    CHECK(saucer_position(&trip).x < 190);
    flight_run(&trip, 60);
    CHECK_TEXT(flight_behavior(&trip, GAME_SAUCER), "chase");
    flight_end(&trip);
}

static void the_lurker_hides_behind_the_planet_and_comes_out_to_shoot(void) {
    const lam_vec2 places[] = {{500, 400}, {900, 250}, {700, 790}};
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        sit_at(&trip, places[i]);
        game_add_saucer(trip.game, GAME_SAUCER_LURKER, (lam_vec2){560, 560});
        flight_run(&trip, 240);
        uint32_t hidden = 0;
        uint32_t shots = 0;
        uint32_t blunders = 0;
        for (int tick = 0; tick < 1200; tick++) {
            flight_run(&trip, 1);
            hidden += is_hidden(&trip);
            shots += scene_events(trip.game, GAME_EVENT_FIRED, GAME_SAUCER_SHOT);
            blunders += scene_events(trip.game, GAME_EVENT_BLOCKED, GAME_SAUCER_SHOT) +
                        scene_events(trip.game, GAME_EVENT_BOUNCED, GAME_SAUCER);
        }
        CHECK_BETWEEN(hidden, 600, 1100);
        CHECK_BETWEEN(shots, 3, 8);
        CHECK_INT(blunders, 0);
        flight_end(&trip);
    }
}

/* How near the ship's centre a shot will pass, in the ship's radii. */
static float clearance_of(const game_thing *shot, const game_thing *ship) {
    const lam_plane plane = model_plane();
    const lam_vec2 offset = lam_plane_offset(&plane, shot->position, ship->position);
    return fabsf(lam_vec2_cross(lam_vec2_from_angle(shot->heading), offset)) / ship->radius;
}

static void a_saucer_hits_as_often_as_its_skill_and_otherwise_misses_narrowly(void) {
    const float skills[GAME_SAUCER_KINDS] = {0.3f, 0.55f, 0.8f};
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        sit_at(&trip, (lam_vec2){500, 400});
        uint32_t shots = 0;
        uint32_t hits = 0;
        for (int tick = 0; tick < 60 * 600 && shots < 100; tick++) {
            game_add_saucer(trip.game, kind, (lam_vec2){200, 200});
            flight_run(&trip, 1);
            const game_observation seen = game_observe(trip.game);
            for (uint32_t i = 0; i < seen.event_count; i++) {
                if (seen.events[i].kind == GAME_EVENT_FIRED) {
                    const float clearance = clearance_of(&seen.events[i].thing, seen.ship);
                    CHECK_BETWEEN(clearance, 0, 3);
                    shots++;
                    hits += clearance < 1;
                }
            }
        }
        CHECK_INT(shots, 100);
        CHECK_NEAR(hits, 100 * skills[kind], 12);
        flight_end(&trip);
    }
}

static void each_saucer_kills_a_ship_that_sits_still(void) {
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        trip.seat = (assembly_seat){true};
        game_add_saucer(trip.game, kind, (lam_vec2){200, 200});
        CHECK(flight_clear(&trip, GAME_SHIP, 1700) < 1700);
        flight_end(&trip);
    }
}

static void the_pilot_beats_each_saucer_before_it_leaves(void) {
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        flight trip;
        flight_begin(&trip, scene_empty(false), 1);
        game_add_saucer(trip.game, kind, (lam_vec2){900, 650});
        CHECK(flight_clear(&trip, GAME_SAUCER, 1500) < 1500);
        CHECK(game_figures(trip.game).score > 0);
        CHECK_INT(game_figures(trip.game).deaths, 0);
        flight_end(&trip);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(the_dancer_flies_its_pattern_wherever_the_ship_is),
        TEST(the_hunter_closes_in_and_keeps_its_distance),
        TEST(the_hunter_sidesteps_a_long_shot),
        TEST(the_hunter_backs_away_from_a_bump),
        TEST(the_lurker_hides_behind_the_planet_and_comes_out_to_shoot),
        TEST(a_saucer_hits_as_often_as_its_skill_and_otherwise_misses_narrowly),
        TEST(each_saucer_kills_a_ship_that_sits_still),
        TEST(the_pilot_beats_each_saucer_before_it_leaves),
    };
    return test_run(cases, LAM_COUNT(cases));
}
