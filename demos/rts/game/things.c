/* Things come and go, and sides hear of it. */
#include "physics.h"

/* A slot rests so long, so that a command on its way cannot reach a newborn in a dead one's place.
 */
static const uint32_t SLOT_REST = 5 * MODEL_TICK_RATE;
static const uint32_t LAST_GENERATION = UINT32_MAX >> 13;

/* ---- Events ---- */

void events_tell(game_session *game, uint32_t side, const game_event *event) {
    game_side *hearer = &game->state->sides[side];
    if (hearer->event_count < GAME_MAX_EVENTS) {
        hearer->events[hearer->event_count++] = *event;
    }
}

void events_refuse(game_session *game, uint32_t side, const game_order *order, game_refusal why,
                   const game_thing *thing) {
    events_tell(game, side,
                &(game_event){GAME_EVENT_REFUSED, thing ? *thing : (game_thing){0},
                              .position = order->position, .detail = why, .order = *order});
}

void events_show(game_session *game, const game_event *event) {
    const game_thing *other = things_find(game->state, event->other);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        if (!is_seen_by(game, &event->thing, side)) {
            continue;
        }
        const bool knows_other = game_side_of(event->thing.id) == side ||
                                 game_side_of(event->other) == side ||
                                 (other && is_seen_by(game, other, side));
        events_tell(game, side,
                    knows_other ? event
                                : &(game_event){event->kind, event->thing,
                                                .position = event->thing.position,
                                                .amount = event->amount});
    }
}

/* ---- Coming ---- */

static uint32_t free_slot(const game_session *game, const game_side *side) {
    uint32_t resting = GAME_MAX_SLOTS;
    for (uint32_t slot = 0; slot < GAME_MAX_SLOTS; slot++) {
        const game_secret *secret = &side->secrets[slot];
        if (side->things[slot].id != 0 || secret->generation == LAST_GENERATION) {
            continue;
        }
        if (secret->generation == 0 || game->state->progress.tick - secret->freed_at >= SLOT_REST) {
            return slot;
        }
        resting = slot;
    }
    return resting;
}

bool things_have_room(const game_session *game, uint32_t side) {
    return free_slot(game, &game->state->sides[side]) < GAME_MAX_SLOTS;
}

game_thing *things_add(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position) {
    game_side *own = &game->state->sides[side];
    const model_kind *numbers = &game->kinds[side][kind];
    const uint32_t slot = free_slot(game, own);
    if (slot == GAME_MAX_SLOTS) {
        return NULL;
    }
    own->slot_count = slot < own->slot_count ? own->slot_count : slot + 1;
    const uint32_t generation = own->secrets[slot].generation + 1;
    own->secrets[slot] = (game_secret){generation};
    game_thing *thing = &own->things[slot];
    *thing = (game_thing){.id = generation << 13 | side << 11 | slot,
                          .kind = kind,
                          .position = position,
                          .health = numbers->health,
                          .built = 1,
                          .amount = numbers->amount,
                          .carries = numbers->gives};
    if (numbers->class_of != MODEL_DEPOSIT) {
        thing->amount = thing->carries = 0;
    }
    orders_start_trail(game, thing);
    if (numbers->size > 0) {
        ground_cover(game, model_plot_at(numbers, position), true);
    }
    if (numbers->class_of == MODEL_BUILDING) {
        physics_add_building(game, thing);
    }
    return thing;
}

game_thing *things_place(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position) {
    if (side >= GAME_SIDES || kind >= game->rules.kind_count ||
        !ground_holds(&game->level->map, position)) {
        return NULL;
    }
    const model_kind *numbers = &game->rules.kinds[kind];
    const bool is_wild = numbers->class_of == MODEL_DEPOSIT || numbers->class_of == MODEL_BEAST;
    const model_plot plot = model_plot_at(numbers, position);
    if (is_wild != (side == GAME_WILD) || !ground_is_free(game, plot)) {
        return NULL;
    }
    if (numbers->size == 0) {
        return things_add(
            game, side, kind,
            ground_slide(&game->ground, position, lam_vec2_make(0, 0), numbers->radius));
    }
    game_thing *thing = things_add(game, side, kind, model_snap(numbers, position));
    if (thing) {
        ground_clear(game, plot);
    }
    return thing;
}

/* ---- Going ---- */

void things_kill(game_session *game, game_thing *thing, const game_blow *blow, float amount) {
    const game_blow by = blow ? *blow : (game_blow){.origin = thing->position};
    if (!secret_of(game, thing)->is_dying) {
        secret_of(game, thing)->is_dying = game->has_dying = true;
        thing->health = 0;
        events_show(game,
                    &(game_event){GAME_EVENT_DIED, *thing, by.striker, by.origin, by.kind, amount});
    }
}

static void remove_building(game_session *game, game_thing *building) {
    game_side *own = side_of(game, building->id);
    while (inner_of(game, building)->work_count > 0) {
        works_cancel(game, building);
    }
    EACH_THING (unit, own) {
        if (inner_of(game, unit)->shelter == building->id) {
            labour_leave(game, unit, unit->position);
        }
    }
    physics_remove_building(game, building);
}

static void remove_thing(game_session *game, game_thing *thing) {
    const model_kind *kind = kind_of(game, thing);
    if (kind->size > 0) {
        ground_cover(game, model_plot_at(kind, thing->position), false);
    }
    if (kind->class_of == MODEL_BUILDING) {
        remove_building(game, thing);
    }
    game_secret *secret = secret_of(game, thing);
    *secret = (game_secret){secret->generation, game->state->progress.tick};
    *inner_of(game, thing) = (game_inner){0};
    *thing = (game_thing){0};
}

void things_sweep(game_session *game) {
    if (!game->has_dying) {
        return;
    }
    game->has_dying = false;
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        orders_drop_dying(game, side);
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        EACH_THING (thing, &game->state->sides[side]) {
            if (secret_of(game, thing)->is_dying) {
                remove_thing(game, thing);
            }
        }
        things_count(game, side);
    }
}

/* ---- What follows from them ---- */

void things_count(game_session *game, uint32_t side) {
    game_side *own = &game->state->sides[side];
    game_account *account = &own->account;
    game_stock *stock = &account->stock;
    stock->upkeep = stock->supply = stock->researching = 0;
    account->standing = account->vitals = account->units = 0;
    account->now.workers = account->now.army = 0;
    EACH_THING (thing, own) {
        const model_kind *kind = kind_of(game, thing);
        if (kind->class_of == MODEL_UNIT) {
            stock->upkeep += kind->upkeep;
            account->units++;
            account->now.workers += kind->load > 0;
            account->now.army += kind->load > 0 ? 0 : price_of(&kind->recipe);
            continue;
        }
        account->vitals += kind->vital;
        if (thing->built == 1) {
            stock->supply += kind->supply;
            account->standing |= 1u << thing->kind;
        }
        const game_inner *inner = inner_of(game, thing);
        for (uint32_t i = 0; i < inner->work_count; i++) {
            if (inner->works[i].verb == GAME_TRAIN) {
                stock->upkeep += game->rules.kinds[inner->works[i].kind].upkeep;
            } else {
                stock->researching |= 1u << inner->works[i].kind;
            }
        }
    }
    if (stock->supply > game->rules.supply_limit) {
        stock->supply = game->rules.supply_limit;
    }
}

void things_improve(game_session *game, uint32_t side) {
    game_side *own = &game->state->sides[side];
    float before[MODEL_MAX_KINDS] = {0};
    for (uint32_t kind = 0; kind < game->rules.kind_count; kind++) {
        before[kind] = game->kinds[side][kind].health;
        game->kinds[side][kind] = model_improved(&game->rules, kind, own->account.stock.techs);
    }
    EACH_THING (thing, own) {
        const float full = kind_of(game, thing)->health;
        if (full != before[thing->kind] && before[thing->kind] > 0) {
            thing->health = full * (thing->health / before[thing->kind]);
        }
    }
}
