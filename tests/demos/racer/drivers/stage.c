#include "stage.h"

#include "support/harness.h"

#include <lamina/core/fact.h>

#include <stdlib.h>
#include <string.h>

#define OWN_BRAIN RACER_DATA_FOLDER "/drivers/staged.yaml"

enum {
    MOST_POINTS = 400
};

typedef struct piece {
    float length, degrees;
} piece;

const lam_racetrack_def *stage_track(void) {
    static lam_racetrack_point points[MOST_POINTS];
    static lam_racetrack_def def = {points};
    /* Half a lap. The other half is the same, turned about. */
    static const piece pieces[] = {{260, 0}, {90, 150}, {60, 0}, {60, -60}, {90, 90}, {140, 0}};
    const float step = 5;
    if (def.point_count > 0) {
        return &def;
    }
    lam_vec2 position = {0};
    float heading = 0;
    for (uint32_t i = 0; i < 2 * LAM_COUNT(pieces); i++) {
        const piece next = pieces[i % LAM_COUNT(pieces)];
        const uint32_t count = (uint32_t)(next.length / step);
        const float turn = lam_radians(next.degrees) / (float)count;
        for (uint32_t j = 0; j < count; j++) {
            points[def.point_count++] = (lam_racetrack_point){position, 6, 6};
            position = lam_vec2_advance(position, lam_vec2_from_angle(heading + turn / 2), step);
            heading += turn;
        }
    }
    return &def;
}

static void expect(bool succeeded, const lam_error *error) {
    if (!succeeded) {
        CHECK_TEXT(error->message, "");
    }
    REQUIRE(succeeded);
}

static void complain(void *user, const lam_error *report) {
    (void)user;
    CHECK_TEXT(report->message, "");
}

stage *stage_open(const stage_def *def) {
    stage *scene = calloc(1, sizeof *scene);
    REQUIRE(scene != NULL);
    lam_error error = {0};
    const lam_world_def world = {.seed = def->seed, .threads = def->threads, .on_report = complain};
    scene->minds = assembly_create(&world, &error);
    expect(scene->minds, &error);
    const documents_def files = {
        {assembly_world(scene->minds), .difficulty = def->difficulty ? def->difficulty : "normal"},
        RACER_DATA_FOLDER};
    scene->data = documents_open(&files, &error);
    expect(scene->data, &error);
    scene->shelf.loader = lam_data_disk();
    scene->circuit = def->level
                         ? circuit_load(&scene->shelf, def->level)
                         : circuit_lay_out(&scene->shelf, def->track ? def->track : stage_track());
    expect(lam_draft_error(&scene->shelf, &error) == LAM_OK, &error);
    if (def->oil) {
        scene->oiled = *scene->circuit;
        scene->oiled.slicks = def->oil;
        scene->oiled.slick_count = 1;
        scene->circuit = &scene->oiled;
    }
    const game_def game = {.seed = def->seed,
                           .rules = documents_rules(scene->data),
                           .circuit = scene->circuit,
                           .cars = def->cars ? def->cars : 1,
                           .laps = def->laps ? def->laps : 3,
                           .trial = def->trial,
                           .weather = def->weather ? def->weather : GAME_WEATHER_DRY};
    scene->game = game_create(&game, &error);
    expect(scene->game, &error);
    if (!def->on_grid) {
        game_start_now(scene->game);
    }
    assembly_cast cast = {scene->data, def->brain ? def->brain : "layered"};
    if (def->brain_text) {
        cast.brain = OWN_BRAIN;
        expect(lam_data_hold(scene->data, &(lam_file){OWN_BRAIN, def->brain_text}, &error) ==
                   LAM_OK,
               &error);
    }
    scene->seen = game_observe(scene->game);
    const bool loaded = assembly_load(scene->minds, &cast, &scene->seen, &error);
    CHECK_TEXT(lam_data_faults(scene->data), "");
    expect(loaded, &error);
    stage_observe(scene);
    return scene;
}

void stage_close(stage *scene) {
    lam_data_destroy(scene->data);
    assembly_destroy(scene->minds);
    game_destroy(scene->game);
    lam_draft_release(&scene->shelf);
    free(scene);
}

void stage_observe(stage *scene) {
    lam_error error;
    scene->seen = game_observe(scene->game);
    if (assembly_observe(scene->minds, &scene->seen, &error) != LAM_OK) {
        expect(false, &error);
    }
}

void stage_place(stage *scene, uint32_t car, stage_spot spot) {
    const lam_racetrack *track = scene->circuit->track;
    const float along = lam_racetrack_wrap(track, spot.distance);
    const float heading =
        lam_vec2_angle(lam_racetrack_section_at(track, along).direction) + spot.turn;
    const lam_car_motion motion = {
        lam_racetrack_position(track, (lam_racetrack_spot){along, spot.across}),
        lam_vec2_scale(lam_vec2_from_angle(heading), spot.speed), heading};
    game_place_car(scene->game, car, motion, spot.distance);
    stage_observe(scene);
}

void stage_step(stage *scene) {
    lam_error error;
    if (assembly_think(scene->minds, &scene->seat, &scene->applied, &error) != LAM_OK) {
        expect(false, &error);
    }
    game_step(scene->game, &scene->applied);
    stage_observe(scene);
}

void stage_play(stage *scene, float seconds) {
    for (uint32_t tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++) {
        stage_step(scene);
    }
}

bool stage_is(const stage *scene, uint32_t car, const char *state) {
    return strcmp(assembly_state(scene->minds, car), state) == 0;
}

bool stage_play_until(stage *scene, uint32_t car, const char *state, float seconds) {
    for (uint32_t tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++) {
        stage_step(scene);
        if (stage_is(scene, car, state)) {
            return true;
        }
    }
    return false;
}

float stage_speed(const stage *scene, uint32_t car) {
    return lam_vec2_length(scene->seen.cars[car].motion.velocity);
}

float stage_fact(const stage *scene, uint32_t car, const char *name) {
    const lam_world *world = assembly_world(scene->minds);
    return lam_fact_get_float(world, assembly_agent(scene->minds, car), lam_fact_find(world, name));
}

void stage_set_trait(stage *scene, uint32_t car, const char *name, float value) {
    lam_world *world = assembly_world(scene->minds);
    CHECK_INT(lam_fact_set_float(world, assembly_agent(scene->minds, car),
                                 lam_fact_find(world, name), value),
              LAM_OK);
}

void stage_clear_but(stage *scene, uint32_t first, uint32_t second) {
    const float far =
        scene->seen.cars[first].distance - lam_racetrack_length(scene->circuit->track) / 2;
    for (uint32_t car = 0; car < scene->seen.car_count; car++) {
        if (car != first && car != second) {
            stage_place(scene, car, (stage_spot){far + 12 * (float)car});
        }
    }
}

static uint32_t another(const stage *scene, uint32_t car, bool of_team) {
    const game_entry *entries = scene->seen.entries;
    uint32_t other = 0;
    while (other < scene->seen.car_count &&
           (other == car || (entries[other].team == entries[car].team) != of_team)) {
        other++;
    }
    REQUIRE(other < scene->seen.car_count);
    return other;
}

uint32_t stage_mate(const stage *scene, uint32_t car) {
    return another(scene, car, true);
}

uint32_t stage_rival(const stage *scene, uint32_t car) {
    return another(scene, car, false);
}

float stage_margin(const stage *scene, uint32_t car) {
    const game_car *seen = &scene->seen.cars[car];
    return lam_racetrack_margin(scene->circuit->track, seen->motion.position, seen->spot.along);
}
