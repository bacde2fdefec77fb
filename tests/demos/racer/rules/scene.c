#include "scene.h"

#include "support/harness.h"

enum {
    POINTS = 340
};

static const game_circuit *lay_out(lam_draft *shelf, lam_vec2 (*centre)(float share)) {
    lam_racetrack_point points[POINTS];
    for (uint32_t i = 0; i < POINTS; i++) {
        points[i] =
            (lam_racetrack_point){centre((float)i / POINTS), SCENE_HALF_WIDTH, SCENE_HALF_WIDTH};
    }
    const game_circuit *circuit = circuit_lay_out(shelf, &(lam_racetrack_def){points, POINTS});
    REQUIRE(circuit != NULL);
    return circuit;
}

static lam_vec2 round_stadium(float share) {
    const float bend = LAM_PI * SCENE_RADIUS;
    const float end = SCENE_STRAIGHT / 2;
    const float along = 2 * fmodf(share, 0.5f) * (SCENE_STRAIGHT + bend);
    const float turned = lam_clamp(along - end, 0, bend) / SCENE_RADIUS;
    const lam_vec2 point = {lam_min(along, end) - lam_max(along - end - bend, 0) +
                                SCENE_RADIUS * lam_sin(turned),
                            -SCENE_RADIUS * lam_cos(turned)};
    return lam_vec2_scale(point, share < 0.5f ? 1 : -1);
}

static lam_vec2 round_eight(float share) {
    const float angle = LAM_TAU * (share + 0.2f);
    return lam_vec2_make(280 * lam_sin(angle), 130 * lam_sin(2 * angle));
}

const game_circuit *scene_stadium(void) {
    static lam_draft shelf;
    static const game_circuit *circuit;
    circuit = circuit ? circuit : lay_out(&shelf, round_stadium);
    return circuit;
}

const game_circuit *scene_eight(void) {
    static lam_draft shelf;
    static const game_circuit *circuit;
    circuit = circuit ? circuit : lay_out(&shelf, round_eight);
    return circuit;
}

scene *scene_open(const scene_def *def) {
    lam_error error = {0};
    scene *race = lam_allocate(NULL, 1, sizeof *race);
    REQUIRE(race != NULL);
    race->data = documents_open(&(documents_def){.folder = SCENE_DATA_FOLDER}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(race->data != NULL);
    const game_def game = {.seed = def->seed,
                           .rules = documents_rules(race->data),
                           .circuit = def->circuit ? def->circuit : scene_stadium(),
                           .cars = def->cars > 0 ? def->cars : 1,
                           .laps = def->laps > 0 ? def->laps : 3,
                           .trial = def->trial,
                           .weather = def->weather};
    race->tuning = *game.rules.tuning;
    race->game = game_create(&game, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(race->game != NULL);
    if (!def->on_grid) {
        game_start_now(race->game);
    }
    return race;
}

void scene_close(scene *race) {
    game_destroy(race->game);
    lam_data_destroy(race->data);
    lam_release(NULL, race, 1, sizeof *race);
}

void scene_retune(scene *race) {
    game_set_rules(race->game, (game_rules){&race->tuning, documents_rules(race->data).field});
}

const game_car *scene_car(const scene *race, uint32_t car) {
    return &game_observe(race->game).cars[car];
}

float scene_speed(const scene *race, uint32_t car) {
    return lam_vec2_length(scene_car(race, car)->motion.velocity);
}

void scene_put(scene *race, uint32_t car, float distance, float across, float speed) {
    const lam_racetrack *track = game_observe(race->game).circuit->track;
    const float along = lam_racetrack_wrap(track, distance);
    const lam_vec2 direction = lam_racetrack_section_at(track, along).direction;
    const lam_car_motion motion = {
        lam_racetrack_position(track, (lam_racetrack_spot){along, across}),
        lam_vec2_scale(direction, speed), lam_vec2_angle(direction)};
    game_place_car(race->game, car, motion, distance);
}

void scene_cruise(scene *race, uint32_t car, float speed, float across) {
    race->pilots[car] = (scene_pilot){.on = true, .speed = speed, .across = across};
}

/* Steers along the circle through a point ahead. */
static lam_car_controls fly(const scene_pilot *pilot, const game_observation *seen,
                            uint32_t index) {
    const lam_car_motion *motion = &seen->cars[index].motion;
    const lam_car *car = &seen->entries[index].car;
    const lam_racetrack *track = pilot->in_lane ? seen->circuit->pits.lane : seen->circuit->track;
    const float along = pilot->in_lane
                            ? lam_racetrack_find(track, motion->position, motion->velocity).along
                            : seen->cars[index].spot.along;
    const float speed = lam_vec2_length(motion->velocity);
    const lam_racetrack_spot aim = {lam_racetrack_wrap(track, along + 6 + speed / 2),
                                    pilot->across};
    const lam_vec2 offset = lam_vec2_subtract(lam_racetrack_position(track, aim), motion->position);
    const float curvature = 2 * lam_vec2_cross(lam_vec2_from_angle(motion->heading), offset) /
                            lam_vec2_length_squared(offset);
    return (lam_car_controls){curvature * car->wheelbase / car->lock, 2 * (pilot->speed - speed)};
}

void scene_step(scene *race) {
    game_observation seen = game_observe(race->game);
    game_controls controls = race->controls;
    for (uint32_t i = 0; i < seen.car_count; i++) {
        if (race->pilots[i].on) {
            controls.cars[i].levers = fly(&race->pilots[i], &seen, i);
        }
    }
    game_step(race->game, &controls);
    seen = game_observe(race->game);
    for (uint32_t i = 0; i < seen.event_count; i++) {
        race->events[seen.events[i].kind]++;
    }
}

void scene_run(scene *race, float seconds) {
    for (int ticks = (int)(seconds * MODEL_TICK_RATE + 0.5f); ticks > 0; ticks--) {
        scene_step(race);
    }
}

uint64_t scene_hash(const scene *race) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(race->game, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}
