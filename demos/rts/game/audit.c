/* What a save may hold. Its numbers index arrays, and Chipmunk aborts on a bad one. */
#include "state.h"

#include <string.h>

static const float FASTEST = 1000; /* far above any speed, and far below an overflow */

static bool is_share(float value) {
    return value >= 0 && value <= 1;
}

static bool is_slow(lam_vec2 velocity, float most) {
    return fabsf(velocity.x) <= most && fabsf(velocity.y) <= most;
}

static bool is_possible_thing(const game_session *game, const game_thing *thing) {
    const model_map *map = &game->level->map;
    if (thing->kind >= game->rules.kind_count || game_side_of(thing->id) >= GAME_SIDES ||
        game_slot_of(thing->id) >= GAME_MAX_SLOTS || !ground_holds(map, thing->position)) {
        return false;
    }
    const model_kind *kind = &game->rules.kinds[thing->kind];
    const model_plot plot = model_plot_at(kind, thing->position);
    const bool is_wild = kind->class_of == MODEL_DEPOSIT || kind->class_of == MODEL_BEAST;
    return is_wild == (game_side_of(thing->id) == GAME_WILD) && is_slow(thing->velocity, FASTEST) &&
           fabsf(thing->heading) <= LAM_TAU && thing->health >= 0 && isfinite(thing->health) &&
           is_share(thing->built) && (thing->built == 1 || kind->class_of == MODEL_BUILDING) &&
           thing->carries < MODEL_RESOURCES && thing->act <= GAME_LEAVE &&
           (kind->size == 0 ||
            (distance_squared(model_snap(kind, thing->position), thing->position) == 0 &&
             plot.first.column >= 0 && plot.first.row >= 0 && plot.last.column < map->columns &&
             plot.last.row < map->rows));
}

static bool is_possible_order(const game_session *game, const game_order *order, bool is_rally) {
    const bool fits =
        is_rally ? order->verb == GAME_RALLY : order->verb > GAME_IDLE && order->verb < GAME_STOP;
    return fits && order->kind < game->rules.kind_count && order->shape <= GAME_WEDGE &&
           ground_holds(&game->level->map, order->position) &&
           (order->verb != GAME_BUILD || game->rules.kinds[order->kind].class_of == MODEL_BUILDING);
}

static bool is_possible_inner(const game_session *game, game_state *state, const game_thing *thing,
                              const game_inner *inner) {
    const model_rules *rules = &game->rules;
    const bool is_building = rules->kinds[thing->kind].class_of == MODEL_BUILDING;
    const game_thing *shelter = things_find(state, inner->shelter);
    bool possible =
        is_share(inner->progress) &&
        (inner->shelter == 0 || (shelter && !is_building && shelter->kind < rules->kind_count &&
                                 rules->kinds[shelter->kind].class_of == MODEL_BUILDING &&
                                 game_side_of(shelter->id) == game_side_of(thing->id)));
    for (uint32_t i = 0; possible && i < inner->order_count; i++) {
        possible = is_possible_order(game, &inner->orders[i], is_building);
    }
    for (uint32_t i = 0; possible && i < inner->work_count; i++) {
        const game_work work = inner->works[i];
        possible =
            work.verb == GAME_TRAIN
                ? work.kind < rules->kind_count && rules->kinds[work.kind].class_of == MODEL_UNIT
                : work.verb == GAME_RESEARCH && work.kind < rules->tech_count;
    }
    return possible;
}

static bool is_possible_slot(const game_session *game, game_state *state, uint32_t side,
                             uint32_t slot) {
    const game_side *own = &state->sides[side];
    const game_thing *thing = &own->things[slot];
    const game_secret *secret = &own->secrets[slot];
    if (secret->generation > UINT32_MAX >> 13) {
        return false;
    }
    if (thing->id == 0) {
        return secret->seen_by == 0 && is_slow(secret->knock, 0);
    }
    return thing->id == (secret->generation << 13 | side << 11 | slot) &&
           is_possible_thing(game, thing) && secret->seen_by < 1u << GAME_SIDES &&
           !(secret->seen_by >> side & 1) &&
           is_slow(secret->knock,
                   game->rules.kinds[thing->kind].size > 0 || own->inner[slot].shelter
                       ? 0
                       : 2 * MODEL_TOP_SPEED) &&
           own->trails[slot].here < GAME_CRUMBS &&
           is_possible_inner(game, state, thing, &own->inner[slot]);
}

/* A refusal gives back the wish's target, which may be anything. */
static bool is_possible_event(const game_session *game, const game_event *event) {
    const bool names_tech =
        event->kind == GAME_EVENT_RESEARCHED || event->order.verb == GAME_RESEARCH;
    const uint32_t kinds = names_tech ? MODEL_MAX_TECHS : game->rules.kind_count;
    const uint32_t details = event->kind == GAME_EVENT_REFUSED     ? GAME_NOBODY + 1
                             : event->kind == GAME_EVENT_DELIVERED ? MODEL_RESOURCES
                                                                   : kinds;
    const bool has_thing = event->thing.id != 0 || event->thing.kind != 0 ||
                           (event->kind != GAME_EVENT_REFUSED && event->kind != GAME_EVENT_IMPACT);
    return event->kind <= GAME_EVENT_DIED && event->detail < details &&
           event->order.verb < GAME_VERBS && event->order.kind < kinds &&
           !lam_table_find_non_finite(&game_event_table, event) &&
           (!has_thing || is_possible_thing(game, &event->thing));
}

static const char *audit_side(const game_session *game, game_state *state, uint32_t side) {
    const game_side *own = &state->sides[side];
    if (!is_share(own->account.debt[MODEL_ORE]) || !is_share(own->account.debt[MODEL_TIMBER]) ||
        own->account.credit > GAME_MOST_PER_MINUTE * GAME_MINUTE) {
        return "an account";
    }
    for (uint32_t slot = 0; slot < own->slot_count; slot++) {
        if (!is_possible_slot(game, state, side, slot)) {
            return "a thing";
        }
    }
    for (uint32_t i = 0; i < own->memory_count; i++) {
        const game_thing *memory = &own->memories[i];
        if (!is_possible_thing(game, memory) || game->rules.kinds[memory->kind].size == 0) {
            return "a memory";
        }
    }
    for (uint32_t i = 0; i < own->event_count; i++) {
        if (!is_possible_event(game, &own->events[i])) {
            return "an event";
        }
    }
    return NULL;
}

static bool is_possible_missile(const game_session *game, const game_missile *missile) {
    const model_map *map = &game->level->map;
    const game_shot *shot = &missile->shot;
    return shot->side < GAME_PLAYERS && game_side_of(missile->blow.striker) == shot->side &&
           shot->kind < game->rules.kind_count && missile->blow.kind == shot->kind &&
           ground_holds(map, shot->position) && ground_holds(map, missile->aim) &&
           ground_holds(map, missile->blow.origin) && is_slow(shot->velocity, FASTEST) &&
           is_share(shot->flown);
}

/* Nothing stands on another, and nobody is buried. */
static bool is_possible_layout(const game_session *game, game_state *state) {
    const game_ground *ground = &game->ground;
    uint32_t *taken = ground->queue;
    bool possible = true;
    memset(taken, 0, ground->tile_count * sizeof *taken);
    for (uint32_t pass = 0; pass < 2 * GAME_SIDES; pass++) {
        game_side *own = &state->sides[pass % GAME_SIDES];
        EACH_THING (thing, own) {
            const model_kind *kind = &game->rules.kinds[thing->kind];
            const bool stands = kind->size > 0;
            if (stands != (pass < GAME_SIDES) || own->inner[game_slot_of(thing->id)].shelter) {
                continue;
            }
            const lam_cell under = {(int32_t)thing->position.x, (int32_t)thing->position.y};
            const model_plot plot =
                stands ? model_plot_at(kind, thing->position) : (model_plot){under, under};
            for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
                for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
                    const uint32_t tile = ground_index(ground, column, row);
                    possible &= ground->lands[tile] != 0 && !taken[tile];
                    taken[tile] |= stands;
                }
            }
        }
    }
    return possible;
}

const char *audit_state(const game_session *game, game_state *state) {
    const game_progress *progress = &state->progress;
    if (progress->winner > GAME_DRAWN || progress->start >= GAME_PLAYERS ||
        progress->scenario > GAME_BATTLE || progress->sample_ticks == 0 ||
        progress->sample_ticks > INT32_MAX ||
        (!progress->bare && game->level->map.site_count < GAME_PLAYERS)) {
        return "a stage";
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const char *fault = audit_side(game, state, side);
        if (fault) {
            return fault;
        }
    }
    for (uint32_t i = 0; i < state->missile_count; i++) {
        if (!is_possible_missile(game, &state->missiles[i])) {
            return "a shot";
        }
    }
    return is_possible_layout(game, state) ? NULL : "a layout";
}
