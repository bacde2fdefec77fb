/* A session's life, the order of a tick, and what can be seen of it. */
#include "physics.h"

game_session *game_create(const game_def *def, lam_error *error) {
    game_session *game = lam_allocate(&def->allocator, 1, sizeof *game);
    if (!game) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a game of asteroids");
        return NULL;
    }
    game->allocator = def->allocator;
    game->gauntlet = def->gauntlet;
    game_set_rules(game, def->rules);
    game->state.progress.random = lam_random_make(def->seed, 0);
    game->state.progress.tally.lives = def->gauntlet ? 0 : game->tuning.lives;
    physics_open(game);
    arrivals_begin(game);
    return game;
}

void game_destroy(game_session *game) {
    if (game) {
        const lam_allocator allocator = game->allocator;
        physics_close(game);
        lam_release(&allocator, game, 1, sizeof *game);
    }
}

void game_set_rules(game_session *game, game_rules rules) {
    game->tuning = *rules.tuning;
    if (game->gauntlet) {
        game_tuning_fit_gauntlet(&game->tuning);
    }
    game->wave_count = rules.waves->count;
    for (uint32_t i = 0; i < game->wave_count; i++) {
        game->waves[i] = rules.waves->items[i];
    }
}

const game_tuning *game_tuning_of(const game_session *game) {
    return &game->tuning;
}

void game_rebuild(game_session *game) {
    physics_close(game);
    physics_open(game);
}

static void set_motion(game_session *game, game_thing *thing, model_motion motion) {
    thing->position = motion.position;
    thing->velocity = motion.velocity;
    thing->heading = motion.heading;
    physics_update(game, thing);
}

static bool can_jump(const game_session *game) {
    return !game->gauntlet && game->state.progress.until_jump == 0;
}

static void fly_ship(game_session *game, game_thing *ship, const game_ship_controls *controls) {
    game_progress *progress = &game->state.progress;
    const model_ship model = fleet_ship(game);
    model_motion motion =
        model_steer_ship(&model, game_motion_of(ship), controls->thrust, controls->turn);
    if (controls->hyperspace && can_jump(game)) {
        things_report(game, GAME_EVENT_JUMPED, ship, 0, 0);
        progress->until_jump = game_ticks_in(game->tuning.hyperspace);
        motion.position = arrivals_pick_place(game, ship->radius, GAME_CLEARANCE);
        motion.velocity = lam_vec2_make(0, 0);
    }
    set_motion(game, ship, motion);
    if (controls->fire && combat_can_fire(game, ship)) {
        const model_gun gun = fleet_gun(game, progress->power);
        combat_fire(game, ship, &gun);
    }
}

static void fly_saucer(game_session *game, game_thing *saucer,
                       const game_saucer_controls *controls) {
    const model_saucer model = fleet_saucer(game, saucer->variant);
    set_motion(game, saucer,
               (model_motion){saucer->position,
                              model_steer_saucer(&model, saucer->velocity, controls->move),
                              isfinite(controls->aim) ? lam_angle_wrap(controls->aim) : 0});
    if (controls->fire && saucer->reload == 0) {
        combat_fire(game, saucer, &model.gun);
    }
}

static void count_down(game_state *state) {
    game_progress *progress = &state->progress;
    for (uint32_t i = 0; i < state->thing_count; i++) {
        state->things[i].reload -= state->things[i].reload > 0;
    }
    progress->until_jump -= progress->until_jump > 0;
    progress->power_left -= progress->power_left > 0;
    if (progress->power_left == 0) {
        progress->power = GAME_POWER_NONE;
    }
}

void game_step(game_session *game, const game_controls *controls) {
    game_state *state = &game->state;
    state->progress.tick++;
    state->event_count = 0;
    for (uint32_t i = 0; i < state->thing_count; i++) {
        game_thing *thing = &state->things[i];
        if (thing->kind == GAME_SHIP) {
            fly_ship(game, thing, &controls->ship);
        } else if (thing->kind == GAME_SAUCER) {
            fly_saucer(game, thing, &controls->saucers[thing->variant]);
        }
    }
    physics_step(game);
    combat_resolve(game);
    count_down(state);
    arrivals_update(game);
}

game_observation game_observe(const game_session *game) {
    const game_state *state = &game->state;
    const game_progress *progress = &state->progress;
    game_observation seen = {.tick = progress->tick,
                             .gauntlet = game->gauntlet,
                             .wave = progress->tally.wave,
                             .score = progress->tally.score,
                             .lives = progress->tally.lives,
                             .things = state->things,
                             .thing_count = state->thing_count,
                             .events = state->events,
                             .event_count = state->event_count,
                             .ship_model = fleet_ship(game),
                             .gun = fleet_gun(game, progress->power),
                             .power = progress->power,
                             .power_ticks = progress->power_left,
                             .invulnerable_ticks = progress->invulnerable};
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        seen.saucer_models[kind] = fleet_saucer(game, kind);
    }
    for (uint32_t i = 0; i < state->thing_count; i++) {
        const game_thing *thing = &state->things[i];
        if (thing->kind == GAME_SHIP) {
            seen.ship = thing;
        } else if (thing->kind == GAME_PLANET) {
            seen.planet = thing;
        } else if (thing->kind == GAME_SAUCER) {
            seen.saucers[thing->variant] = thing;
        }
    }
    seen.gun_ready = seen.ship && combat_can_fire(game, seen.ship);
    seen.hyperspace_ready = seen.ship && can_jump(game);
    return seen;
}

game_tally game_figures(const game_session *game) {
    return game->state.progress.tally;
}

struct cpSpace *game_space(const game_session *game) {
    return game->space;
}

struct cpBody *game_body(const game_session *game, const game_thing *thing) {
    return game->presences[thing - game->state.things].body;
}

void game_clear(game_session *game, bool hold) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        const game_kind kind = game->state.things[i].kind;
        game->presences[i].gone = kind != GAME_SHIP && kind != GAME_PLANET;
    }
    things_sweep(game);
    game->state.progress.held = hold;
}

void game_place_ship(game_session *game, model_motion motion, uint32_t invulnerable_ticks) {
    game_thing *ship = things_find(game, GAME_SHIP);
    if (ship) {
        motion.position = model_move(motion.position, motion.velocity, 0);
        set_motion(game, ship, motion);
        game->state.progress.invulnerable = invulnerable_ticks;
    }
}
