/* What each side sees, and what it remembers. */
#include "state.h"

#include <string.h>

enum {
    WILD_CELL = 4, /* tiles. Beasts notice whatever is in a cell that their sight touches */
    WILD_CELLS = MODEL_MAX_SIDE / WILD_CELL,
};

static const float FOUNDATION_SIGHT = 3; /* beyond its own edge */

/* ---- The fog ---- */

static void redraw_fog(game_session *game) {
    game_state *state = game->state;
    lam_fog_begin(state->fog);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        EACH_THING (thing, &state->sides[side]) {
            const model_kind *kind = kind_of(game, thing);
            const float range = thing->built < 1
                                    ? lam_min(kind->sight, FOUNDATION_SIGHT + (float)kind->size / 2)
                                    : kind->sight;
            if (!inner_of(game, thing)->shelter) {
                lam_fog_add(state->fog, &(lam_viewer){thing->position, range, side});
            }
        }
    }
    lam_fog_end(state->fog, state->progress.tick);
}

bool sight_shows(const game_session *game, uint32_t side, lam_vec2 point) {
    return lam_fog_at(game->state->fog, side, point) == LAM_FOG_VISIBLE;
}

/* Whether any tile that it stands on is visible. */
static bool is_in_view(const game_session *game, const uint8_t *fog, const game_thing *thing) {
    const int32_t columns = game->level->map.columns, size = kind_of(game, thing)->size;
    const float half = (float)size / 2;
    const uint8_t *tile =
        &fog[(int32_t)(thing->position.y - half) * columns + (int32_t)(thing->position.x - half)];
    bool visible = *tile == GAME_VISIBLE;
    for (int32_t row = 0; row < size; row++, tile += columns) {
        for (int32_t column = 0; column < size; column++) {
            visible |= tile[column] == GAME_VISIBLE;
        }
    }
    return visible;
}

/* ---- Who sees what ---- */

static void set_seen(game_secret *secret, uint32_t side, bool seen) {
    secret->seen_by = (secret->seen_by & ~(1u << side)) | (uint32_t)seen << side;
}

static int32_t wild_cell(float place) {
    return (int32_t)lam_clamp(place / WILD_CELL, 0, WILD_CELLS - 1);
}

static void mark_for_wild(game_session *game) {
    uint64_t near[WILD_CELLS] = {0};
    EACH_THING (beast, &game->state->sides[GAME_WILD]) {
        const model_kind *kind = kind_of(game, beast);
        if (kind->class_of != MODEL_BEAST) {
            continue;
        }
        const uint64_t columns = UINT64_MAX << wild_cell(beast->position.x - kind->sight) &
                                 UINT64_MAX >> (63 - wild_cell(beast->position.x + kind->sight));
        const int32_t last = wild_cell(beast->position.y + kind->sight);
        for (int32_t row = wild_cell(beast->position.y - kind->sight); row <= last; row++) {
            near[row] |= columns;
        }
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        EACH_THING (thing, &game->state->sides[side]) {
            set_seen(secret_of(game, thing), GAME_WILD,
                     near[wild_cell(thing->position.y)] >> wild_cell(thing->position.x) & 1 &&
                         !inner_of(game, thing)->shelter);
        }
    }
}

static void mark(game_session *game, uint32_t viewer, uint32_t owner, bool has_looked) {
    const uint8_t *fog = lam_fog_states(game->state->fog, viewer);
    EACH_THING (thing, &game->state->sides[owner]) {
        game_secret *secret = secret_of(game, thing);
        if (!has_looked && kind_of(game, thing)->class_of == MODEL_DEPOSIT) {
            continue;
        }
        const bool seen =
            is_in_view(game, fog, thing) || secret->revealed_until > game->state->progress.tick;
        set_seen(secret, viewer, seen && !inner_of(game, thing)->shelter);
        if (thing->act == GAME_ENTER) {
            set_seen(secret, GAME_WILD, false);
        }
    }
}

/* ---- Memory ---- */

static void remember(game_session *game, uint32_t side, bool has_looked) {
    game_side *own = &game->state->sides[side];
    const uint8_t *fog = lam_fog_states(game->state->fog, side);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < own->memory_count; i++) {
        const game_thing *memory = &own->memories[i], *thing = things_find(game->state, memory->id);
        if (thing ? !is_seen_by(game, thing, side)
                  : !(has_looked && is_in_view(game, fog, memory))) {
            if (kept != i) {
                own->memories[kept] = *memory;
            }
            kept++;
        }
    }
    /* The list of others is still the last tick's. One of those that has gone was seen to go. */
    for (uint32_t i = 0; i < own->other_count && kept < GAME_MAX_OTHERS; i++) {
        const game_thing *thing = things_find(game->state, own->others[i].id);
        if (thing && kind_of(game, thing)->size > 0 && !is_seen_by(game, thing, side)) {
            own->memories[kept] = own->others[i];
            own->memories[kept++].act = GAME_NO_ACT;
        }
    }
    own->memory_count = kept;
}

const game_thing *sight_known(const game_session *game, uint32_t side, uint32_t id) {
    const game_side *own = &game->state->sides[side];
    const game_thing *thing = things_find(game->state, id);
    if (thing && game_side_of(id) == side) {
        return secret_of(game, thing)->is_dying ? NULL : thing;
    }
    /* It is as the player saw it, since the tick may have taken it out of sight. */
    for (uint32_t i = 0; thing && i < own->other_count; i++) {
        if (own->others[i].id == id) {
            return &own->others[i];
        }
    }
    for (uint32_t i = 0; i < own->memory_count; i++) {
        if (own->memories[i].id == id) {
            return &own->memories[i];
        }
    }
    return NULL;
}

/* ---- Lists ---- */

void sight_list(game_session *game) {
    game_state *state = game->state;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        state->sides[side].other_count = 0;
    }
    for (uint32_t owner = 0; owner < GAME_SIDES; owner++) {
        const game_side *own = &state->sides[owner];
        for (uint32_t slot = 0; slot < own->slot_count; slot++) {
            for (uint32_t side = 0, bits = own->secrets[slot].seen_by; bits; side++, bits >>= 1) {
                if (bits & 1) {
                    state->sides[side].others[state->sides[side].other_count++] = own->things[slot];
                }
            }
        }
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        game->shot_counts[side] = 0;
        for (uint32_t i = 0; i < state->missile_count; i++) {
            if (sight_shows(game, side, state->missiles[i].shot.position)) {
                game->shots[side][game->shot_counts[side]++] = state->missiles[i].shot;
            }
        }
    }
}

void sight_update(game_session *game, bool look) {
    if (look) {
        redraw_fog(game);
        mark_for_wild(game);
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        mark(game, side, 1 - side, look);
        mark(game, side, GAME_WILD, look);
        remember(game, side, look);
    }
    sight_list(game);
}
