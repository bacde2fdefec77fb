/* Cars against barriers and each other. */
#include "cases.h"

#include <lamina/base/random.h>

enum {
    PIECES = 100
};

#define WALL_Y (-SCENE_RADIUS - 5) /* on the first straight's tarmac, to the right */

/* The stadium, with one straight row of short barriers in place of its own. */
static const game_circuit *walled(void) {
    static circuit_barrier pieces[PIECES];
    static game_circuit circuit;
    for (int i = 0; i < PIECES; i++) {
        const float x = 3 * (float)i;
        pieces[i] = (circuit_barrier){{x, WALL_Y}, {x + 3, WALL_Y}, x};
    }
    circuit = *scene_stadium();
    circuit.barriers = pieces;
    circuit.barrier_count = PIECES;
    return &circuit;
}

static void launch(scene *race, uint32_t car, lam_vec2 position, float course, float speed,
                   float heading) {
    const lam_vec2 velocity = lam_vec2_scale(lam_vec2_from_angle(course), speed);
    game_place_car(race->game, car, (lam_car_motion){position, velocity, heading}, position.x);
}

void no_car_passes_through_a_barrier(void) {
    scene *race = scene_open(&(scene_def){walled()});
    lam_random dice = lam_random_make(1, 0);
    for (int run = 0; run < 150; run++) {
        const lam_vec2 start = {100 + (float)run / 7, WALL_Y + lam_random_range(&dice, 2.6f, 4)};
        const float course = -lam_random_range(&dice, 0.2f, LAM_PI - 0.2f);
        launch(race, 0, start, course, run % 2 ? 80 : 110, lam_random_range(&dice, -3, 3));
        float nearest = 9;
        for (int tick = 0; tick < 20; tick++) {
            scene_step(race);
            nearest = lam_min(nearest, scene_car(race, 0)->motion.position.y - WALL_Y);
        }
        CHECK_BETWEEN(nearest, 0.5, 2.7);
    }
    CHECK(race->events[GAME_EVENT_BARRIER] >= 150);
    CHECK_INT(game_figures(race->game).contacts, 0);
    scene_close(race);
}

void a_glancing_blow_slides_along_the_barrier(void) {
    scene *race = scene_open(&(scene_def){walled()});
    for (int run = 0; run < 40; run++) {
        const float angle = -lam_radians(2 + (float)run / 4);
        const uint32_t scrapes = race->events[GAME_EVENT_BARRIER];
        launch(race, 0, lam_vec2_make(20 + (float)run, WALL_Y + 1.5f), angle, 60, angle);
        race->controls.cars[0].levers = (lam_car_controls){run % 2 ? -0.02f : 0, 0.5f};
        scene_run(race, 1);
        CHECK(race->events[GAME_EVENT_BARRIER] > scrapes);
        CHECK_BETWEEN(scene_car(race, 0)->motion.velocity.x, 50, 62);
        CHECK_NEAR(scene_car(race, 0)->motion.heading, 0, 0.35);
    }
    scene_close(race);
}

void the_circuit_s_own_barriers_keep_a_car_in(void) {
    scene *race = scene_open(&(scene_def){.laps = 99});
    const game_circuit *circuit = scene_stadium();
    lam_random dice = lam_random_make(2, 0);
    for (int run = 0; run < 40; run++) {
        scene_put(race, 0, 43 * (float)run, 0, 80);
        lam_car_motion motion = scene_car(race, 0)->motion;
        const float turn = lam_random_range(&dice, 0.6f, 2.5f) * (run % 2 ? 1.0f : -1.0f);
        motion.velocity = lam_vec2_rotate(motion.velocity, lam_vec2_from_angle(turn));
        motion.heading += turn;
        game_place_car(race->game, 0, motion, 43 * (float)run);
        const uint32_t scrapes = race->events[GAME_EVENT_BARRIER];
        scene_run(race, 1.5f);
        const lam_vec2 end = scene_car(race, 0)->motion.position;
        CHECK(race->events[GAME_EVENT_BARRIER] > scrapes);
        CHECK_BETWEEN(end.x, circuit->least.x, circuit->most.x);
        CHECK_BETWEEN(end.y, circuit->least.y, circuit->most.y);
    }
    scene_close(race);
}

void cars_that_meet_at_speed_stay_on_their_sides_and_keep_their_momentum(void) {
    scene *race = scene_open(&(scene_def){.cars = 2});
    const game_entry *entries = game_observe(race->game).entries;
    for (int run = 0; run < 20; run++) {
        const float heading = run % 2 ? LAM_PI / 2 : 0;
        launch(race, 0, lam_vec2_make(100, -SCENE_RADIUS), 0, 80, heading);
        launch(race, 1, lam_vec2_make(105 + (float)run / 7, -SCENE_RADIUS), LAM_PI, 80,
               heading + LAM_PI);
        scene_run(race, 0.1f);
        const lam_car_motion *first = &scene_car(race, 0)->motion;
        const lam_car_motion *second = &scene_car(race, 1)->motion;
        CHECK(first->position.x < second->position.x);
        CHECK_NEAR(first->velocity.x * entries[0].mass + second->velocity.x * entries[1].mass,
                   80 * (entries[0].mass - entries[1].mass), 2000);
    }
    scene_close(race);
}

static float energy_of(const scene *race) {
    const game_observation seen = game_observe(race->game);
    float energy = 0;
    for (uint32_t i = 0; i < seen.car_count; i++) {
        const lam_car_motion *motion = &seen.cars[i].motion;
        const lam_car *car = &seen.entries[i].car;
        const float gyration = lam_vec2_length_squared(lam_vec2_make(car->length, car->width)) / 12;
        energy +=
            seen.entries[i].mass / 2 *
            (lam_vec2_length_squared(motion->velocity) + gyration * motion->spin * motion->spin);
    }
    return energy;
}

void a_pile_up_never_gains_energy(void) {
    scene *race = scene_open(&(scene_def){walled(), .cars = 4});
    lam_random dice = lam_random_make(4, 0);
    float most = 0;
    for (int run = 0; run < 60; run++) {
        for (uint32_t i = 0; i < 4; i++) {
            const lam_vec2 start = {i % 2 ? 100 : 103, WALL_Y + (i < 2 ? 3.0f : 9.0f)};
            const float course = lam_random_range(&dice, -0.2f, 0.2f) - LAM_PI / 2;
            launch(race, i, start, course, lam_random_range(&dice, 50, 80), course);
        }
        for (int tick = 0; tick < 20; tick++) {
            const float before = energy_of(race);
            scene_step(race);
            most = lam_max(most, (energy_of(race) - 1000) / before);
        }
    }
    CHECK_BETWEEN(most, 0.9, 1.03);
    scene_close(race);
}

void a_contact_counts_however_light_and_once_a_second(void) {
    scene *race = scene_open(&(scene_def){.cars = 2, .trial = true});
    scene_put(race, 0, 100, 0, 20);
    scene_put(race, 1, 100, 1.82f, 20);
    scene_run(race, 1);
    CHECK_INT(game_figures(race->game).contacts, 0);

    scene_put(race, 0, 100, 0, 20.1f);
    scene_put(race, 1, 104.42f, 0, 20);
    scene_run(race, 0.3f);
    CHECK_INT(game_figures(race->game).contacts, 1);

    race->controls.cars[0].levers.throttle = 1;
    scene_run(race, 3.2f);
    CHECK_INT(game_figures(race->game).contacts, 4);
    CHECK_INT(race->events[GAME_EVENT_CONTACT], 4);
    CHECK_INT(scene_car(race, 1)->contacts, 4);
    scene_close(race);
}

void nothing_touches_across_the_levels_of_a_bridge(void) {
    const game_circuit *circuit = scene_eight();
    uint32_t count;
    const lam_racetrack_crossing *crossing = lam_racetrack_crossings(circuit->track, &count);
    REQUIRE(count == 1);
    scene *race = scene_open(&(scene_def){circuit, .cars = 2});
    scene_put(race, 0, crossing->first - 40, 0, 30);
    scene_put(race, 1, crossing->second - 40, 0, 30);
    scene_cruise(race, 0, 30, 0);
    scene_cruise(race, 1, 30, 0);
    float nearest = 99;
    for (int tick = 0; tick < 160; tick++) {
        scene_step(race);
        const lam_vec2 apart = lam_vec2_subtract(scene_car(race, 0)->motion.position,
                                                 scene_car(race, 1)->motion.position);
        nearest = lam_min(nearest, lam_vec2_length(apart));
        CHECK_NEAR(scene_car(race, 0)->shelter + scene_car(race, 1)->shelter, 0, 0);
    }
    CHECK(nearest < 1);
    CHECK_INT(race->events[GAME_EVENT_CONTACT] + race->events[GAME_EVENT_BARRIER], 0);
    CHECK_NEAR(scene_car(race, 0)->distance, crossing->first + 40, 2);
    CHECK_NEAR(scene_car(race, 1)->distance, crossing->second + 40, 2);
    scene_close(race);
}
