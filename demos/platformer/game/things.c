/* The list of things, and the tick's events. */
#include "state.h"

#include <math.h>

/* Something placed in a wall looks this many tiles each way for room, in half tiles. */
enum {
    SETTLE_REACH = 3,
};

game_thing *things_add(game_session *game, game_kind kind, uint32_t breed, lam_vec2 position) {
    game_state *state = &game->state;
    if (state->thing_count == GAME_MAX_THINGS) {
        return NULL;
    }
    game_thing *thing = &state->things[state->thing_count++];
    *thing = (game_thing){.id = ++state->progress.last_id,
                          .kind = kind,
                          .breed = breed,
                          .body = {position, .facing = 1},
                          .home = position,
                          .health = game->breeds[breed].health};
    return thing;
}

static bool find_room(const model_mover *mover, const model_map *map, lam_vec2 *position) {
    if (model_fits(mover, map, *position)) {
        return true;
    }
    const lam_vec2 wanted = *position;
    float nearest = INFINITY;
    for (int32_t up = SETTLE_REACH; up >= -SETTLE_REACH; up--) {
        for (int32_t across = -2 * SETTLE_REACH; across <= 2 * SETTLE_REACH; across++) {
            const lam_vec2 place = {wanted.x + (float)across / 2,
                                    ceilf(wanted.y) - (float)up - mover->half.y};
            const float distance = lam_vec2_length_squared(lam_vec2_subtract(place, wanted));
            if (distance < nearest && place.y < (float)map->height &&
                model_fits(mover, map, place)) {
                nearest = distance;
                *position = place;
            }
        }
    }
    return nearest < INFINITY;
}

bool things_settle(const game_session *game, game_thing *thing) {
    const model_mover *mover = game_mover(game, thing);
    const model_map map = game_map(game);
    model_body *body = &thing->body;
    if (mover->passes_walls) {
        return true;
    }
    if (!find_room(mover, &map, &body->position)) {
        if (thing->kind != GAME_HERO) {
            return false;
        }
        /* There is always the sky. */
        body->position = lam_vec2_make(
            lam_clamp(body->position.x, mover->half.x, (float)map.width - mover->half.x),
            -mover->half.y);
    }
    model_body trial = {body->position};
    model_step(mover, &map, &trial, 0);
    body->grounded = trial.grounded;
    body->ledge = trial.ledge;
    body->position.y = trial.grounded ? trial.position.y : body->position.y;
    return true;
}

game_thing *things_stand(game_session *game, game_kind kind, uint32_t breed, lam_vec2 feet) {
    const lam_vec2 centre = {feet.x, feet.y - game->breeds[breed].mover.half.y};
    game_thing *thing = things_add(game, kind, breed, centre);
    if (thing && !things_settle(game, thing)) {
        game->state.thing_count--;
        return NULL;
    }
    if (thing) {
        thing->home = thing->body.position;
    }
    return thing;
}

game_thing *things_find(game_session *game, game_kind kind) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (thing->kind == kind && thing->health > 0) {
            return thing;
        }
    }
    return NULL;
}

bool things_touch(const game_session *game, const game_thing *first, const game_thing *second) {
    return first->health > 0 && second->health > 0 &&
           model_overlap(first->body.position, game_mover(game, first)->half, second->body.position,
                         game_mover(game, second)->half);
}

bool things_is_outside(const game_session *game, lam_vec2 place, float depth) {
    const game_level *level = game_level_of(game);
    const float far = GAME_MARGIN / 2.0f;
    return !(place.y <= (float)level->height + lam_min(depth, far) && place.y > -far &&
             place.x > -far && place.x < (float)level->width + far);
}

bool things_has_fallen(const game_session *game, const game_thing *thing) {
    const float head = game_mover(game, thing)->half.y;
    return things_is_outside(game, thing->body.position, head + 0.5f);
}

void things_sweep(game_session *game) {
    game_state *state = &game->state;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < state->thing_count; i++) {
        if (state->things[i].health > 0) {
            state->things[kept++] = state->things[i];
        }
    }
    state->thing_count = kept;
}

static void report(game_state *state, game_event event) {
    /* The last places are kept for what decides the game, which a crowd's hops must not hide. */
    const bool is_minor = event.kind <= GAME_EVENT_FIRED;
    const bool is_decisive = event.kind >= GAME_EVENT_HURT;
    const uint32_t room = is_minor      ? GAME_MAX_EVENTS / 2
                          : is_decisive ? GAME_MAX_EVENTS
                                        : GAME_MAX_EVENTS - GAME_MAX_EVENTS / 16;
    if (state->event_count < room) {
        state->events[state->event_count++] = event;
    }
}

void things_report(game_session *game, game_event_kind kind, const game_thing *thing) {
    report(&game->state, (game_event){kind, *thing, thing->body.position});
}

void things_report_at(game_session *game, game_event_kind kind, const game_thing *thing,
                      game_cell cell) {
    const lam_vec2 centre = {(float)cell.column + 0.5f, (float)cell.row + 0.5f};
    report(&game->state, (game_event){kind, *thing, centre});
}
