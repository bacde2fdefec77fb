/* The list of things on the field, and of the tick's events. */
#include "physics.h"

game_thing *things_add(game_session *game, game_thing thing) {
    game_state *state = &game->state;
    if (state->thing_count == GAME_MAX_THINGS || !lam_vec2_is_finite(thing.position) ||
        !lam_vec2_is_finite(thing.velocity)) {
        return NULL;
    }
    const lam_plane plane = model_plane();
    thing.id = ++state->progress.last_id;
    thing.position = lam_plane_wrap(&plane, thing.position);
    game_thing *added = &state->things[state->thing_count++];
    *added = thing;
    physics_add(game, added);
    return added;
}

void things_end(game_session *game, game_thing *thing, game_event_kind why, uint32_t other,
                uint32_t points) {
    game_presence_of(game, thing)->gone = true;
    things_report(game, why, thing, other, points);
}

void things_sweep(game_session *game) {
    game_state *state = &game->state;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->thing_count; i++) {
        if (game->presences[i].gone) {
            physics_remove(game, &state->things[i]);
            continue;
        }
        if (kept != i) {
            state->things[kept] = state->things[i];
            game->presences[kept] = game->presences[i];
            physics_update(game, &state->things[kept]);
        }
        kept++;
    }
    state->thing_count = kept;
}

game_thing *things_find(game_session *game, game_kind kind) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        if (game->state.things[i].kind == kind && !game->presences[i].gone) {
            return &game->state.things[i];
        }
    }
    return NULL;
}

game_thing *things_find_saucer(game_session *game, game_saucer_kind kind) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (thing->kind == GAME_SAUCER && thing->variant == kind) {
            return thing;
        }
    }
    return NULL;
}

uint32_t things_count(const game_session *game, game_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        count += game->state.things[i].kind == kind;
    }
    return count;
}

void things_report(game_session *game, game_event_kind kind, const game_thing *thing,
                   uint32_t other, uint32_t points) {
    game_state *state = &game->state;
    if (state->event_count < GAME_MAX_EVENTS) {
        state->events[state->event_count++] =
            (game_event){kind, thing ? *thing : (game_thing){0}, other, points};
    }
}
