/* After any mishap a driver finds its own way back into the race.
 *
 * MISHAPS=N runs N of each case, and MISHAPS_LEVEL=FILE runs them on another track.
 */
#include "stage.h"

#include "support/harness.h"

#include <lamina/base/random.h>

#include <stdio.h>
#include <stdlib.h>

static const float PATIENCE = 45;   /* seconds */
static const float ONWARD = 30;     /* metres that it must then race, on the road */
static const float WALL_GAP = 2.6f; /* from a barrier to the middle of a car that clears it */

typedef enum mishap_kind {
    SPUN,
    FACING_A_WALL,
    ON_THE_GRASS,
    BACKWARDS,
    MISHAP_KINDS
} mishap_kind;

typedef struct mishap {
    lam_car_motion motion;
    float along;
} mishap;

/* Where along the track mishaps happen. */
typedef struct stretch {
    float from, length;
} stretch;

static float distance_to(const circuit_barrier *wall, lam_vec2 position) {
    const lam_vec2 run = lam_vec2_subtract(wall->to, wall->from);
    const lam_vec2 offset = lam_vec2_subtract(position, wall->from);
    const float share = lam_clamp(lam_vec2_dot(offset, run) / lam_vec2_length_squared(run), 0, 1);
    return lam_vec2_length(lam_vec2_advance(offset, run, -share));
}

/* Walks out from the middle of the road, as far as asked or until a barrier is near. */
static lam_vec2 walk_out(const game_circuit *circuit, float along, lam_vec2 way, float distance,
                         const circuit_barrier **met) {
    const lam_vec2 center = lam_racetrack_section_at(circuit->track, along).center;
    const float step = 0.25f;
    float clear = distance;
    *met = NULL;
    for (uint32_t i = 0; i < circuit->barrier_count; i++) {
        const circuit_barrier *wall = &circuit->barriers[i];
        if (distance_to(wall, center) > clear + WALL_GAP ||
            circuit_is_apart(circuit, along, wall->along)) {
            continue;
        }
        for (int steps = 0; (float)steps * step < clear; steps++) {
            if (distance_to(wall, lam_vec2_advance(center, way, (float)(steps + 1) * step)) <
                WALL_GAP) {
                clear = (float)steps * step;
                *met = wall;
            }
        }
    }
    return lam_vec2_advance(center, way, clear);
}

static mishap devise(const stage *scene, lam_random *random, mishap_kind kind, stretch where) {
    const game_circuit *circuit = scene->circuit;
    mishap made = {.along = lam_racetrack_wrap(
                       circuit->track, where.from + lam_random_range(random, 0, where.length))};
    const lam_racetrack_section section = lam_racetrack_section_at(circuit->track, made.along);
    const float side = lam_random_range(random, -1, 1) < 0 ? -1.0f : 1.0f;
    const lam_vec2 out = lam_vec2_scale(lam_vec2_perpendicular(section.direction), side);
    const float edge = side > 0 ? section.left : section.right;
    const float reach = kind == FACING_A_WALL  ? 60
                        : kind == ON_THE_GRASS ? edge + lam_random_range(random, 2, 20)
                                               : lam_random_range(random, 0, edge);
    const circuit_barrier *wall = NULL;
    lam_car_motion *motion = &made.motion;
    motion->position = walk_out(circuit, made.along, out, reach, &wall);
    motion->heading = lam_random_range(random, -LAM_PI, LAM_PI);
    if (kind == SPUN) {
        motion->velocity = lam_vec2_scale(section.direction, lam_random_range(random, 10, 45));
        motion->spin = lam_random_range(random, -5, 5);
        return made;
    }
    if (kind == FACING_A_WALL && wall) {
        motion->heading = lam_vec2_angle(lam_vec2_subtract(wall->to, wall->from)) - LAM_PI / 2 +
                          lam_random_range(random, -0.7f, 0.7f);
    } else if (kind == BACKWARDS) {
        motion->heading =
            lam_vec2_angle(section.direction) + LAM_PI + lam_random_range(random, -0.4f, 0.4f);
    }
    const float speed = lam_random_range(random, -10, kind == FACING_A_WALL ? 4 : 20);
    motion->velocity = lam_vec2_scale(lam_vec2_from_angle(motion->heading), lam_max(speed, 0));
    return made;
}

static bool is_racing_on(const stage *scene) {
    const game_car *car = &scene->seen.cars[0];
    const lam_vec2 way = lam_racetrack_section_at(scene->circuit->track, car->spot.along).direction;
    return stage_is(scene, 0, "race") && stage_margin(scene, 0) > 0 &&
           lam_vec2_dot(car->motion.velocity, way) > 5;
}

/* The seconds until it was racing again for good, or more than PATIENCE. */
static float seconds_to_rejoin(stage *scene, const mishap *made) {
    /* It drove there, so it knows which level of a bridge it is on. */
    stage_place(scene, 0, (stage_spot){made->along - 100});
    stage_step(scene);
    stage_place(scene, 0, (stage_spot){made->along});
    stage_step(scene);
    game_place_car(scene->game, 0, made->motion, made->along);
    game_fit_tyres(scene->game, 0, scene->seen.cars[0].tyres, 0);
    stage_observe(scene);
    float seconds = 0, rejoined = 0, from = made->along, longest_step = 0;
    while (rejoined <= PATIENCE && scene->seen.cars[0].distance < from + ONWARD) {
        const lam_car_motion before = scene->seen.cars[0].motion;
        stage_step(scene);
        seconds += MODEL_TICK;
        const lam_vec2 expected = lam_vec2_advance(before.position, before.velocity, MODEL_TICK);
        longest_step = lam_max(longest_step, lam_vec2_length(lam_vec2_subtract(
                                                 scene->seen.cars[0].motion.position, expected)));
        if (!is_racing_on(scene)) {
            rejoined = seconds;
            from = scene->seen.cars[0].distance;
        }
    }
    CHECK_BETWEEN(longest_step, 0, 0.5); /* no teleport */
    if (!CHECK(rejoined <= PATIENCE)) {
        const game_car *car = &scene->seen.cars[0];
        printf("# a mishap at %.0f ends at %.1f, %.1f across, in the state %s\n",
               (double)made->along, (double)car->spot.along, (double)car->spot.across,
               assembly_state(scene->minds, 0));
    }
    return rejoined;
}

static stretch whole_lap(const game_circuit *circuit) {
    return (stretch){0, lam_racetrack_length(circuit->track)};
}

static stretch beside_the_pits(const game_circuit *circuit) {
    const circuit_pits *pits = &circuit->pits;
    REQUIRE(pits->lane != NULL);
    return (stretch){pits->entry, lam_racetrack_wrap(circuit->track, pits->exit - pits->entry)};
}

static stretch under_the_bridge(const game_circuit *circuit) {
    return circuit->bridge_count > 0 ? (stretch){circuit->bridges[0].under - 30, 60}
                                     : whole_lap(circuit);
}

static stretch on_the_bridge(const game_circuit *circuit) {
    return circuit->bridge_count > 0 ? (stretch){circuit->bridges[0].from - 10, 70}
                                     : whole_lap(circuit);
}

static void suffer(stage_def def, stretch (*where)(const game_circuit *), uint32_t count) {
    const char *asked = getenv("MISHAPS");
    const char *level = getenv("MISHAPS_LEVEL");
    count = asked ? (uint32_t)strtoul(asked, NULL, 10) : count;
    def.level = level ? level : def.level;
    def.laps = GAME_MAX_LAPS;
    stage *scene = stage_open(&def);
    float total = 0, longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        lam_random random = lam_random_make(i, def.seed);
        const mishap made =
            devise(scene, &random, (mishap_kind)(i % MISHAP_KINDS), where(scene->circuit));
        const float seconds = seconds_to_rejoin(scene, &made);
        total += seconds;
        longest = lam_max(longest, seconds);
    }
    printf("# %u mishaps: racing again after %.1f s on average, and %.1f s at most\n",
           (unsigned)count, (double)(total / (float)count), (double)longest);
    stage_close(scene);
}

#define CIRCUIT(name) RACER_DATA_FOLDER "/circuits/" name ".yaml"

static void it_rejoins_from_anywhere(void) {
    suffer((stage_def){1, CIRCUIT("quarry")}, whole_lap, 120);
}

static void it_rejoins_in_the_wet(void) {
    suffer((stage_def){2, CIRCUIT("millpond"), .weather = GAME_WEATHER_WET}, whole_lap, 32);
}

static void it_rejoins_beside_the_pits(void) {
    suffer((stage_def){3, CIRCUIT("millpond")}, beside_the_pits, 24);
}

static void it_rejoins_at_a_bridge(void) {
    suffer((stage_def){4, CIRCUIT("viaduct")}, under_the_bridge, 12);
    suffer((stage_def){5, CIRCUIT("viaduct")}, on_the_bridge, 12);
}

static void it_rejoins_from_the_pit_lane(void) {
    const char *asked = getenv("MISHAPS");
    const char *level = getenv("MISHAPS_LEVEL");
    stage *scene =
        stage_open(&(stage_def){6, level ? level : CIRCUIT("quarry"), .laps = GAME_MAX_LAPS});
    const circuit_pits *pits = &scene->circuit->pits;
    REQUIRE(pits->lane != NULL);
    for (uint32_t i = 0; i < (asked ? strtoul(asked, NULL, 10) : 8); i++) {
        lam_random random = lam_random_make(i, 6);
        const float along = lam_random_range(&random, pits->limit_from, pits->limit_to);
        mishap made = {{lam_racetrack_section_at(pits->lane, along).center,
                        .heading = lam_random_range(&random, -LAM_PI, LAM_PI)}};
        made.along =
            lam_racetrack_locate(scene->circuit->track, made.motion.position, pits->entry + along)
                .along;
        CHECK(seconds_to_rejoin(scene, &made) > 1);
    }
    stage_close(scene);
}

static void it_gets_round_a_parked_car_that_it_is_up_against(void) {
    stage *scene = stage_open(&(stage_def){7, .cars = 2, .laps = GAME_MAX_LAPS});
    const uint32_t parked = scene->seen.player, other = 1 - parked;
    scene->seat = (assembly_seat){true, {.handbrake = true}};
    for (uint32_t i = 0; i < (getenv("MISHAPS") ? 100U : 6U); i++) {
        lam_random random = lam_random_make(i, 7);
        const float along = lam_random_range(&random, 20, 1300);
        const float across = lam_random_range(&random, -4.5f, 4.5f);
        const float turn = i % 2 ? LAM_PI / 2 : 0;
        stage_place(scene, parked, (stage_spot){along + (i % 2 ? 3.6f : 4.9f), across, 0, turn});
        stage_place(scene, other, (stage_spot){along, across});
        int ticks = 0;
        for (; ticks < 60 * MODEL_TICK_RATE && scene->seen.cars[other].distance < along + 60;
             ticks++) {
            stage_step(scene);
        }
        CHECK_BETWEEN((float)ticks * MODEL_TICK, 3, PATIENCE);
        CHECK_BETWEEN(scene->seen.cars[parked].distance, along, along + 30); /* not bulldozed */
    }
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_rejoins_from_anywhere),     TEST(it_rejoins_in_the_wet),
        TEST(it_rejoins_beside_the_pits),   TEST(it_rejoins_at_a_bridge),
        TEST(it_rejoins_from_the_pit_lane), TEST(it_gets_round_a_parked_car_that_it_is_up_against),
    };
    return test_run(cases, LAM_COUNT(cases));
}
