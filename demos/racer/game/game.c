/* A session's life, the order of a tick, and what can be seen of it. */
#include "physics.h"

enum {
    USUAL_CARS = 8
};

#define FORECAST 60.0f /* seconds ahead */

static void copy_rules(game_session *game, game_rules rules) {
    game->tuning = *rules.tuning;
    game->tuning.model.grounds[MODEL_TARMAC] = (model_ground){1, 0};
    if (game->trial) {
        game_tuning_fit_trial(&game->tuning);
    }
    field_copy(rules.field, game->seats);
}

static bool set_up(game_session *game, const game_def *def, lam_error *error) {
    const uint32_t usual_cars = def->trial ? 1 : USUAL_CARS;
    game->allocator = def->allocator;
    game->circuit = def->circuit;
    game->length = lam_racetrack_length(def->circuit->track);
    game->car_count = def->cars > 0 ? def->cars : usual_cars;
    game->laps = def->laps > 0 ? def->laps : def->circuit->laps;
    game->trial = def->trial;
    copy_rules(game, def->rules);
    weather_plan(game, def->weather, def->seed);
    if (!grid_form(game, def->seed, error)) {
        return false;
    }
    driving_survey(game);
    game->physics = physics_create(game);
    if (!game->physics) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for the circuit's barriers");
    }
    return game->physics != NULL;
}

game_session *game_create(const game_def *def, lam_error *error) {
    if (def->cars > GAME_MAX_CARS || def->laps > GAME_MAX_LAPS) {
        lam_error_set(error, LAM_LIMIT, "a race has at most %d cars and %d laps", GAME_MAX_CARS,
                      GAME_MAX_LAPS);
        return NULL;
    }
    game_session *game = lam_allocate(&def->allocator, 1, sizeof *game);
    if (!game) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a race");
    } else if (!set_up(game, def, error)) {
        game_destroy(game);
        return NULL;
    }
    return game;
}

void game_destroy(game_session *game) {
    if (game) {
        const lam_allocator allocator = game->allocator;
        physics_destroy(game->physics);
        lam_release(&allocator, game, 1, sizeof *game);
    }
}

void game_set_rules(game_session *game, game_rules rules) {
    copy_rules(game, rules);
    grid_enter(game);
    physics_rebuild(game->physics);
}

const game_tuning *game_tuning_of(const game_session *game) {
    return &game->tuning;
}

void game_report_at(game_session *game, game_event event) {
    if (game->state.event_count < GAME_MAX_EVENTS) {
        game->state.events[game->state.event_count++] = event;
    }
}

void game_report(game_session *game, game_event_kind kind, uint32_t car, uint32_t other,
                 float amount) {
    game_report_at(game,
                   (game_event){kind, car, other, game->state.cars[car].motion.position, amount});
}

void game_step(game_session *game, const game_controls *controls) {
    game_progress *progress = &game->state.progress;
    const game_phase phase = progress->phase;
    progress->tick++;
    progress->racing_ticks += phase != GAME_GRID;
    game->state.event_count = 0;
    lam_car_forces forces[GAME_MAX_CARS];
    for (uint32_t i = 0; i < game->car_count; i++) {
        forces[i] = driving_push(game, i, controls->cars[i].levers);
    }
    physics_step(game->physics, forces);
    timing_update(game);
    for (uint32_t i = 0; i < game->car_count; i++) {
        pits_update(game, i, controls->cars[i].tyres);
    }
    if (phase == GAME_GRID) {
        grid_run_lights(game);
    } else if (phase != GAME_OVER) {
        tally_update(game);
    }
    weather_update(game);
    driving_survey(game);
}

game_observation game_observe(const game_session *game) {
    const game_state *state = &game->state;
    const game_progress *progress = &state->progress;
    return (game_observation){.tick = progress->tick,
                              .trial = game->trial,
                              .phase = progress->phase,
                              .lights = progress->lights,
                              .clock = game_clock(game),
                              .laps = game->laps,
                              .circuit = game->circuit,
                              .slick_count = game->trial ? 0 : game->circuit->slick_count,
                              .rules = &game->tuning.model,
                              .rain = weather_rain(game, 0),
                              .wetness = progress->wetness,
                              .rain_ahead = weather_rain(game, FORECAST),
                              .entries = game->entries,
                              .cars = state->cars,
                              .order = state->order,
                              .car_count = game->car_count,
                              .player = 0,
                              .events = state->events,
                              .event_count = state->event_count};
}

game_tally game_figures(const game_session *game) {
    return game->state.progress.tally;
}

void game_place_car(game_session *game, uint32_t car, lam_car_motion motion, float distance) {
    if (car >= game->car_count || !game_is_possible(&motion) ||
        !(fabsf(distance) <= GAME_MAX_LAPS * game->length)) {
        return;
    }
    game->state.cars[car].motion = motion;
    game->state.cars[car].pit = GAME_ON_TRACK;
    game->state.cars[car].service_left = 0;
    timing_place(game, car, distance);
    timing_rank(game);
    tally_settle(game, car);
    driving_survey(game);
}

void game_fit_tyres(game_session *game, uint32_t car, game_tyres tyres, float wear) {
    if (car < game->car_count) {
        game_car *fitted = &game->state.cars[car];
        fitted->tyres = tyres == GAME_WETS ? GAME_WETS : GAME_SLICKS;
        fitted->wear = lam_clamp(wear, 0, 1);
        fitted->grip = model_tyre_grip(&game->tuning.model, fitted->tyres, fitted->wear,
                                       game->state.progress.wetness);
    }
}
