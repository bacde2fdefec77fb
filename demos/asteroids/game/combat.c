/* Shooting, splitting, dying, collecting and scoring. */
#include "physics.h"

bool combat_can_fire(const game_session *game, const game_thing *ship) {
    const model_gun gun = fleet_gun(game, game->state.progress.power);
    return ship->reload == 0 && things_count(game, GAME_SHOT) + gun.barrels <= gun.most_shots;
}

void combat_fire(game_session *game, game_thing *shooter, const model_gun *gun) {
    game_progress *progress = &game->state.progress;
    const bool friendly = shooter->kind == GAME_SHIP;
    shooter->reload = gun->reload_ticks;
    for (uint32_t barrel = 0; barrel < gun->barrels; barrel++) {
        const model_motion start =
            model_muzzle(gun, game_motion_of(shooter), shooter->radius, barrel);
        const game_thing *shot =
            things_add(game, (game_thing){.kind = friendly ? GAME_SHOT : GAME_SAUCER_SHOT,
                                          .variant = friendly ? progress->power : shooter->variant,
                                          .size = gun->hits,
                                          .position = start.position,
                                          .velocity = start.velocity,
                                          .heading = start.heading,
                                          .ticks_left = gun->life_ticks});
        if (shot) {
            progress->tally.shots += friendly;
            things_report(game, GAME_EVENT_FIRED, shot, shooter->id, 0);
        }
    }
}

/* Returns the points, for the event that earned them. */
static uint32_t award(game_session *game, uint32_t points) {
    game_tally *tally = &game->state.progress.tally;
    if (tally->over) {
        return 0;
    }
    if (points > UINT32_MAX - tally->score) {
        points = UINT32_MAX - tally->score;
    }
    const uint32_t step = game->tuning.extra_life;
    const uint32_t earned = (tally->score + points) / step - tally->score / step;
    tally->score += points;
    if (earned > 0 && !game->gauntlet) {
        tally->lives += earned;
        things_report(game, GAME_EVENT_EXTRA_LIFE, NULL, 0, 0);
    }
    return points;
}

static bool can_hit(const game_session *game, const game_thing *shot, const game_thing *target) {
    switch (target->kind) {
    case GAME_PLANET:
        return true;
    case GAME_ROCK:
    case GAME_SAUCER:
        return shot->kind == GAME_SHOT;
    case GAME_SHIP:
        return shot->kind == GAME_SAUCER_SHOT && game->state.progress.invulnerable == 0;
    default:
        return false;
    }
}

/* Of two met at the same instant, the older. */
static game_thing *first_on_path(game_session *game, const game_thing *shot) {
    game_thing *first = NULL;
    float soonest = INFINITY;
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *target = &game->state.things[i];
        if (!game->presences[i].gone && can_hit(game, shot, target)) {
            const float share = physics_trace(game, shot, target);
            if (share >= 0 && share < soonest) {
                soonest = share;
                first = target;
            }
        }
    }
    return first;
}

static void strike(game_session *game, game_thing *shot, game_thing *target) {
    if (target->kind == GAME_ROCK) {
        const uint32_t worth = game->tuning.rock_points * (MODEL_LARGEST_ROCK + 1 - target->size);
        things_end(game, target, GAME_EVENT_DESTROYED, shot->id, award(game, worth));
    } else if (--target->size > 0) {
        things_report(game, GAME_EVENT_DAMAGED, target, shot->id, 0);
    } else {
        const uint32_t worth = fleet_saucer_tuning(game, target->variant)->points;
        things_end(game, target, GAME_EVENT_DESTROYED, shot->id, award(game, worth));
    }
    const bool first_hit = shot->size == fleet_gun(game, shot->variant).hits;
    game->state.progress.tally.hits += first_hit;
    game_presence_of(game, shot)->gone = --shot->size == 0;
}

static void trace_shot(game_session *game, game_thing *shot) {
    game_thing *target = first_on_path(game, shot);
    if (!target) {
        return;
    }
    if (target->kind == GAME_PLANET) {
        things_end(game, shot, GAME_EVENT_BLOCKED, target->id, 0);
    } else if (target->kind == GAME_SHIP) {
        game_presence_of(game, shot)->gone = true;
        things_end(game, target, GAME_EVENT_DESTROYED, shot->id, 0);
    } else {
        strike(game, shot, target);
    }
}

static void grow_older(game_session *game, game_thing *thing) {
    const game_presence *presence = game_presence_of(game, thing);
    thing->age++;
    if (presence->gone) {
        return;
    }
    if (presence->bounced) {
        things_report(game, GAME_EVENT_BOUNCED, thing, 0, 0);
    }
    if (thing->ticks_left > 0 && --thing->ticks_left == 0) {
        things_end(game, thing, GAME_EVENT_EXPIRED, 0, 0);
    }
}

static void touch(game_session *game, game_thing *ship, game_thing *other) {
    game_progress *progress = &game->state.progress;
    if (other->kind == GAME_POWER_UP) {
        progress->power = other->variant;
        progress->power_left = game_ticks_in(game->tuning.power.lasts);
        things_end(game, other, GAME_EVENT_COLLECTED, ship->id,
                   award(game, game->tuning.power.points));
    } else if (other->kind != GAME_PLANET && progress->invulnerable == 0) {
        things_end(game, ship, GAME_EVENT_DESTROYED, other->id, 0);
    }
}

static void lose_ship(game_session *game, const game_thing *wreck) {
    game_progress *progress = &game->state.progress;
    game_tally *tally = &progress->tally;
    tally->deaths++;
    progress->power = GAME_POWER_NONE;
    progress->power_left = 0;
    if (game->gauntlet) {
        /* The gun goes on reloading, so that dying cannot beat its rate. */
        arrivals_add_ship(game, wreck->heading, wreck->reload);
    } else if (--tally->lives == 0) {
        tally->over = true;
        things_report(game, GAME_EVENT_GAME_OVER, NULL, 0, 0);
    } else {
        progress->until_ship = game_ticks_in(game->tuning.respawn);
    }
}

static void split(game_session *game, const game_thing *rock) {
    for (uint32_t i = 0; rock->size > 1 && i < MODEL_FRAGMENTS; i++) {
        game_add_rock(game, rock->size - 1, rock->position, model_fragment(rock->velocity, i));
    }
}

void combat_resolve(game_session *game) {
    game_state *state = &game->state;
    const uint32_t count = state->thing_count;
    game_thing *ship = things_find(game, GAME_SHIP);
    for (uint32_t i = 0; i < count; i++) {
        if (state->things[i].kind == GAME_SHOT || state->things[i].kind == GAME_SAUCER_SHOT) {
            trace_shot(game, &state->things[i]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        grow_older(game, &state->things[i]);
    }
    for (uint32_t i = 0; ship && i < count && !game_presence_of(game, ship)->gone; i++) {
        if (game->presences[i].touches_ship && !game->presences[i].gone) {
            touch(game, ship, &state->things[i]);
        }
    }
    if (state->progress.invulnerable > 0) {
        state->progress.invulnerable--;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (game->presences[i].gone && state->things[i].kind == GAME_ROCK) {
            split(game, &state->things[i]);
        }
    }
    if (ship && game_presence_of(game, ship)->gone) {
        lose_ship(game, ship);
    }
    things_sweep(game);
}
