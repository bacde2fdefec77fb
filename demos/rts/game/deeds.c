/* What units, towers and beasts try to do in a tick, cut down to what is possible. All acts are
 * judged from where things stood as the tick began, and whoever falls in it still strikes. */
#include "state.h"

static const float PARTING_SPEED = 4;    /* at which enemies that overlap are pushed apart */
static const float TURNING_SPEED = 0.2f; /* below which a unit keeps its heading */

/* ---- Acts ---- */

static bool attempt(game_session *game, game_thing *thing, game_act act, game_thing *target) {
    const game_inner *inner = inner_of(game, thing);
    if (act == GAME_LEAVE) {
        return labour_leave(game, thing,
                            inner->order_count > 0 ? inner->orders[0].position : thing->position);
    }
    if (inner->shelter) {
        return false;
    }
    if (act == GAME_FOUND) {
        return labour_found(game, thing);
    }
    if (!target || secret_of(game, target)->is_dying) {
        return false;
    }
    if (act == GAME_STRIKE) {
        return combat_strike(game, thing, target);
    }
    if (kind_of(game, thing)->class_of != MODEL_UNIT) {
        return false;
    }
    switch (act) {
    case GAME_MINE:
        return labour_mine(game, thing, target);
    case GAME_DELIVER:
        return labour_deliver(game, thing, target);
    case GAME_WORK:
        return labour_work(game, thing, target);
    case GAME_ENTER:
        return labour_enter(game, thing, target);
    default:
        return false;
    }
}

static void act(game_session *game, game_thing *thing, const game_deed *deed) {
    game_thing *target = things_find(game->state, deed->target);
    if (attempt(game, thing, deed->act, target)) {
        thing->act = deed->act;
        if (target && deed->act != GAME_FOUND && deed->act < GAME_ENTER) {
            thing->heading = lam_vec2_angle(lam_vec2_subtract(target->position, thing->position));
        }
    }
}

static void prepare(game_side *own) {
    for (uint32_t slot = 0; slot < own->slot_count; slot++) {
        game_secret *secret = &own->secrets[slot];
        secret->hands = 0;
        secret->has_mined = own->things[slot].act == GAME_MINE;
        own->things[slot].act = GAME_NO_ACT;
    }
}

/* Those who were at a deposit keep their places, and then whoever has waited longest gets one. */
static uint32_t claim_of(const game_session *game, const game_thing *worker, uint32_t deposit) {
    const game_secret *secret = secret_of(game, worker);
    return secret->has_mined && secret->deposit == deposit ? UINT32_MAX
                                                           : inner_of(game, worker)->stalled;
}

static void act_all(game_session *game, const game_controls *controls, const uint32_t *counts) {
    struct {
        uint32_t id, claim;
    } miners[GAME_PLAYERS * GAME_MAX_SLOTS];
    uint32_t miner_count = 0;
    for (uint32_t turn = 0; turn < GAME_PLAYERS; turn++) {
        const uint32_t side = (turn + game->state->progress.tick) % GAME_PLAYERS;
        for (uint32_t slot = 0; slot < counts[side]; slot++) {
            game_thing *thing = &game->state->sides[side].things[slot];
            const game_deed *deed = &controls->deeds[side][slot];
            if (deed->act == GAME_NO_ACT || thing->id == 0) {
                continue;
            }
            if (deed->act != GAME_MINE) {
                act(game, thing, deed);
                continue;
            }
            const uint32_t claim = claim_of(game, thing, deed->target);
            uint32_t at = miner_count++;
            for (; at > 0 && miners[at - 1].claim < claim; at--) {
                miners[at] = miners[at - 1];
            }
            miners[at].id = thing->id;
            miners[at].claim = claim;
        }
    }
    for (uint32_t i = 0; i < miner_count; i++) {
        const uint32_t id = miners[i].id;
        act(game, things_find(game->state, id),
            &controls->deeds[game_side_of(id)][game_slot_of(id)]);
    }
}

/* ---- Walking ---- */

static void walk(game_session *game, game_thing *unit, lam_vec2 wish) {
    const model_kind *kind = kind_of(game, unit);
    const lam_vec2 from = unit->position;
    const bool is_sane = fabsf(wish.x) < LAM_MAX_LENGTH && fabsf(wish.y) < LAM_MAX_LENGTH;
    if (!is_sane || (wish.x == 0 && wish.y == 0) || secret_of(game, unit)->rooted > 0 ||
        inner_of(game, unit)->shelter) {
        unit->velocity = lam_vec2_make(0, 0);
        return;
    }
    const lam_vec2 step = lam_vec2_scale(lam_vec2_limit(wish, kind->speed), GAME_TICK_SECONDS);
    unit->position = ground_slide(&game->ground, from, step, kind->radius);
    unit->velocity = lam_vec2_scale(lam_vec2_subtract(unit->position, from), MODEL_TICK_RATE);
    if (unit->act == GAME_NO_ACT && lam_vec2_length_squared(wish) > TURNING_SPEED * TURNING_SPEED) {
        unit->heading = lam_vec2_angle(wish);
    }
}

static void walk_all(game_session *game, uint32_t side, const game_deed *deeds, uint32_t count) {
    game_side *own = &game->state->sides[side];
    for (uint32_t slot = 0; slot < count; slot++) {
        game_thing *thing = &own->things[slot];
        if (thing->id == 0) {
            continue;
        }
        game_secret *secret = &own->secrets[slot];
        if (kind_of(game, thing)->size == 0) {
            walk(game, thing, deeds[slot].velocity);
            /* If the rules have just changed its order, the outcome is about the one before. */
            const game_outcome outcome = deeds[slot].outcome;
            if ((outcome == GAME_DONE || outcome == GAME_FAILED) && !secret->is_reordered) {
                orders_end(game, thing, outcome);
            }
        }
        secret->rooted -= secret->rooted > 0;
        own->inner[slot].reload -= own->inner[slot].reload > 0;
    }
}

/* ---- Parting enemies ---- */

static bool is_afoot(const game_session *game, const game_thing *thing) {
    return kind_of(game, thing)->size == 0 && !inner_of(game, thing)->shelter;
}

/* One that holds its ground gives none of it. */
static float yielding(const game_session *game, const game_thing *unit) {
    const bool holds = inner_of(game, unit)->orders[0].verb == GAME_HOLD;
    return holds ? 0.001f : 1;
}

static void part(const game_session *game, const game_thing *first, const game_thing *second,
                 lam_vec2 *first_push, lam_vec2 *second_push) {
    const lam_vec2 between = lam_vec2_subtract(second->position, first->position);
    const float touching = kind_of(game, first)->radius + kind_of(game, second)->radius;
    if (lam_vec2_length_squared(between) >= touching * touching) {
        return;
    }
    const float distance = lam_vec2_length(between), overlap = touching - distance;
    const lam_vec2 way =
        distance > 1e-6f ? lam_vec2_scale(between, 1 / distance) : lam_vec2_make(1, 0);
    const float share = yielding(game, first) / (yielding(game, first) + yielding(game, second));
    *first_push = lam_vec2_advance(*first_push, way, -overlap * share);
    *second_push = lam_vec2_advance(*second_push, way, overlap * (1 - share));
}

static void push(game_session *game, game_thing *unit, lam_vec2 by) {
    if (by.x != 0 || by.y != 0) {
        const model_kind *kind = kind_of(game, unit);
        by = lam_vec2_limit(by, lam_max(PARTING_SPEED, kind->speed) * GAME_TICK_SECONDS);
        unit->position = ground_slide(&game->ground, unit->position, by, kind->radius);
    }
}

/* No unit is wider than a tile, so those that touch are on tiles that do. */
static void part_enemies(game_session *game) {
    game_side *listed = &game->state->sides[0];
    const game_ground *ground = &game->ground;
    uint16_t next[GAME_MAX_SLOTS];
    lam_vec2 pushes[GAME_MAX_SLOTS];
    EACH_THING (unit, listed) {
        const uint32_t slot = game_slot_of(unit->id);
        pushes[slot] = lam_vec2_make(0, 0);
        if (is_afoot(game, unit)) {
            uint16_t *head = &ground->heads[ground_index_at(ground, unit->position)];
            next[slot] = *head;
            *head = (uint16_t)(slot + 1);
        }
    }
    EACH_THING (unit, &game->state->sides[1]) {
        if (!is_afoot(game, unit)) {
            continue;
        }
        const uint16_t *middle = &ground->heads[ground_index_at(ground, unit->position)];
        lam_vec2 own_push = {0, 0};
        for (int32_t down = -ground->stride; down <= ground->stride; down += ground->stride) {
            for (int32_t across = -1; across <= 1; across++) {
                for (uint32_t link = middle[down + across]; link != 0; link = next[link - 1]) {
                    part(game, &listed->things[link - 1], unit, &pushes[link - 1], &own_push);
                }
            }
        }
        push(game, unit, own_push);
    }
    EACH_THING (unit, listed) {
        ground->heads[ground_index_at(ground, unit->position)] = 0;
        push(game, unit, pushes[game_slot_of(unit->id)]);
    }
}

void deeds_run(game_session *game, const game_controls *controls) {
    game_state *state = game->state;
    uint32_t counts[GAME_SIDES]; /* the deeds beyond these are stale */
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        counts[side] = state->sides[side].slot_count;
        prepare(&state->sides[side]);
    }
    act_all(game, controls, counts);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        walk_all(game, side, controls->deeds[side], counts[side]);
    }
    part_enemies(game);
}
