/* Each unit's queue of orders, and the clock that says for how long it has made no progress. */
#include "state.h"

#include <string.h>

/* An order to a place this far from the last one's is another errand, which may retrace steps. */
static const float OTHER_GOAL = 3;

static void note_change(game_session *game, const game_thing *thing) {
    secret_of(game, thing)->is_reordered = true;
}

/* ---- The trail ---- */

static game_trail *trail_of(const game_session *game, const game_thing *unit) {
    return &side_of(game, unit->id)->trails[game_slot_of(unit->id)];
}

static void forget_crumbs(game_trail *trail) {
    memset(trail->fresh_until, 0, sizeof trail->fresh_until);
}

void orders_start_trail(game_session *game, const game_thing *unit) {
    *trail_of(game, unit) = (game_trail){.crumbs = {unit->position}, .goal = unit->position};
}

static bool is_on_new_ground(const game_session *game, game_trail *trail, lam_vec2 position) {
    const float near = game->tuning.stall.stride * game->tuning.stall.stride;
    const uint32_t now = game->state->progress.tick;
    if (distance_squared(trail->crumbs[trail->here], position) < near) {
        return false;
    }
    trail->fresh_until[trail->here] = now + ticks_of(game->tuning.stall.memory);
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < GAME_CRUMBS; i++) {
        if (trail->fresh_until[i] > now && distance_squared(trail->crumbs[i], position) < near) {
            trail->here = i;
            return false;
        }
        oldest = trail->fresh_until[i] < trail->fresh_until[oldest] ? i : oldest;
    }
    trail->crumbs[oldest] = position;
    trail->here = oldest;
    return true;
}

static void keep_clock(game_session *game, const game_thing *unit, game_inner *inner) {
    game_trail *trail = trail_of(game, unit);
    const bool has_moved_on = is_on_new_ground(game, trail, unit->position);
    const bool has_acted = unit->act >= GAME_STRIKE && unit->act <= GAME_WORK;
    const bool is_excused =
        inner->order_count == 0 || inner->orders[0].verb == GAME_HOLD || inner->shelter;
    const uint32_t rest = ticks_of(game->tuning.stall.rest);
    trail->rest = is_excused ? trail->rest + (trail->rest < rest) : 0;
    if (has_acted || trail->rest >= rest) {
        forget_crumbs(trail);
    }
    if (has_moved_on || has_acted || trail->rest >= rest) {
        inner->stalled = 0;
    } else if (!is_excused) {
        game_account *account = &side_of(game, unit->id)->account;
        inner->stalled++;
        if (inner->stalled > account->longest_stall) {
            account->longest_stall = inner->stalled;
        }
    }
}

/* ---- The queue ---- */

static void begin(game_session *game, game_thing *thing) {
    const game_inner *inner = inner_of(game, thing);
    game_trail *trail = trail_of(game, thing);
    const game_order *order = &inner->orders[0];
    note_change(game, thing);
    if (inner->order_count == 0) {
        return;
    }
    if (distance_squared(order->position, trail->goal) > OTHER_GOAL * OTHER_GOAL) {
        forget_crumbs(trail);
    }
    trail->goal = order->position;
    if (order->verb != GAME_SHELTER || order->target != inner->shelter) {
        labour_leave(game, thing, order->position);
    }
}

static void empty(game_inner *inner) {
    memset(inner->orders, 0, inner->order_count * sizeof *inner->orders);
    inner->order_count = 0;
}

bool orders_give(game_session *game, game_thing *thing, const game_order *order, bool queued) {
    game_inner *inner = inner_of(game, thing);
    const uint32_t present = inner->orders[0].verb;
    /* Nothing would ever come after these two. */
    if (!queued || present == GAME_HOLD || (present == GAME_SHELTER && inner->shelter)) {
        empty(inner);
    }
    if (inner->order_count == GAME_MAX_ORDERS) {
        return false;
    }
    inner->orders[inner->order_count++] = *order;
    if (order->verb == GAME_HOLD && inner->order_count == 1) {
        inner->orders[0].position = thing->position;
    }
    if (inner->order_count == 1) {
        begin(game, thing);
    }
    return true;
}

void orders_clear(game_session *game, game_thing *unit) {
    empty(inner_of(game, unit));
    note_change(game, unit);
    labour_leave(game, unit, unit->position);
}

static void drop(game_session *game, game_thing *thing, uint32_t index) {
    game_inner *inner = inner_of(game, thing);
    inner->order_count--;
    memmove(&inner->orders[index], &inner->orders[index + 1],
            (inner->order_count - index) * sizeof *inner->orders);
    inner->orders[inner->order_count] = (game_order){0};
    if (index == 0) {
        if (inner->orders[0].verb == GAME_HOLD) {
            inner->orders[0].position = thing->position;
        }
        begin(game, thing);
    }
}

void orders_end(game_session *game, game_thing *unit, game_outcome outcome) {
    game_inner *inner = inner_of(game, unit);
    if (inner->order_count == 0) {
        return;
    }
    const game_order *order = &inner->orders[0];
    const float near = game->tuning.stall.arrival;
    const bool is_move = order->verb == GAME_MOVE || order->verb == GAME_ATTACK_MOVE;
    if (outcome == GAME_FAILED) {
        side_of(game, unit->id)->account.orders_failed++;
    } else if (is_move && distance_squared(unit->position, order->position) <= near * near) {
        inner->stalled = 0;
    }
    drop(game, unit, 0);
}

void orders_drop_dying(game_session *game, uint32_t side) {
    EACH_THING (thing, &game->state->sides[side]) {
        const game_inner *inner = inner_of(game, thing);
        for (uint32_t i = inner->order_count; i-- > 0;) {
            const game_order *order = &inner->orders[i];
            const game_thing *target = things_find(game->state, order->target);
            /* A gatherer goes on to the next deposit, and a rally sends others to do so. */
            if (target && secret_of(game, target)->is_dying && is_seen_by(game, target, side) &&
                order->verb != GAME_GATHER && order->verb != GAME_RALLY) {
                drop(game, thing, i);
            }
        }
    }
}

static void follow_target(game_session *game, game_thing *unit, game_order *order) {
    const game_thing *target = things_find(game->state, order->target);
    if (!target || !is_seen_by(game, target, game_side_of(unit->id))) {
        return;
    }
    order->position = target->position;
    if (order->verb == GAME_BUILD && target->built == 1 &&
        target->health >= kind_of(game, target)->health) {
        orders_end(game, unit, GAME_DONE);
    }
}

void orders_review(game_session *game, uint32_t side) {
    EACH_THING (thing, &game->state->sides[side]) {
        game_inner *inner = inner_of(game, thing);
        game_secret *secret = secret_of(game, thing);
        if (kind_of(game, thing)->class_of == MODEL_UNIT) {
            const uint32_t verb = inner->orders[0].verb;
            if (verb == GAME_ATTACK || verb == GAME_BUILD) {
                follow_target(game, thing, &inner->orders[0]);
            }
            keep_clock(game, thing, inner);
        }
        if (secret->is_reordered) {
            secret->is_reordered = false;
            events_tell(game, side,
                        &(game_event){GAME_EVENT_ORDERED, *thing, .position = thing->position,
                                      .order = inner->orders[0]});
        }
    }
}
