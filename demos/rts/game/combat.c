/* Blows, shots, and what a shell does where it bursts. */
#include "physics.h"

static const float SHOT_RADIUS = 0.05f;
static const float USUAL_RADIUS = 0.35f; /* of the unit that the tuning's `knock` is for */
static const float STILL_SPEED = 0.3f;   /* below which a thrown unit has come to rest */
static const float REBOUND = 0.5f;       /* the share of its speed that it keeps off a building */

static bool is_exposed(const game_session *game, const game_thing *thing) {
    return !secret_of(game, thing)->is_dying && !inner_of(game, thing)->shelter &&
           kind_of(game, thing)->class_of != MODEL_DEPOSIT;
}

static const model_kind *dealer_of(const game_session *game, const game_blow *blow) {
    return &game->kinds[game_side_of(blow->striker)][blow->kind];
}

static void hurt(game_session *game, game_thing *target, game_blow blow, float share) {
    if (!is_exposed(game, target) || share <= 0) {
        return;
    }
    const model_kind *kind = kind_of(game, target);
    const float amount =
        lam_min(share * model_damage(dealer_of(game, &blow), kind, target->kind), target->health);
    const game_thing *striker = things_find(game->state, blow.striker);
    if (striker && game_side_of(target->id) == 1 - game_side_of(striker->id)) {
        secret_of(game, striker)->revealed_until =
            game->state->progress.tick + ticks_of(game->tuning.combat.reveal);
    }
    blow.origin = striker ? striker->position : blow.origin;
    target->health -= amount;
    events_show(game, &(game_event){GAME_EVENT_HURT, *target, blow.striker, blow.origin, blow.kind,
                                    amount});
    if (target->health <= 0) {
        side_of(game, target->id)->account.now.lost += price_of(&kind->recipe);
        things_kill(game, target, &blow, amount);
    }
}

/* ---- Striking ---- */

static void shoot(game_session *game, const game_thing *striker, const game_thing *target,
                  game_blow blow) {
    game_state *state = game->state;
    /* A count of all shots would tell a player of those that it has not seen. */
    const uint32_t id = (uint32_t)lam_hash_uint64(striker->id, state->progress.tick) | 1;
    state->missiles[state->missile_count++] = (game_missile){
        .shot = {id, striker->kind, game_side_of(striker->id), striker->position},
        .blow = blow,
        .target = kind_of(game, striker)->weapon.splash > 0 ? 0 : target->id,
        .aim = target->position,
    };
    secret_of(game, striker)->rooted = ticks_of(game->tuning.combat.aim);
}

bool combat_strike(game_session *game, game_thing *striker, game_thing *target) {
    const model_kind *kind = kind_of(game, striker);
    const model_weapon *weapon = &kind->weapon;
    const uint32_t side = game_side_of(striker->id);
    game_inner *inner = inner_of(game, striker);
    if (weapon->damage == 0 || inner->reload > 0 || striker->built < 1 ||
        game_side_of(target->id) == side || !is_seen_by(game, target, side) ||
        !is_exposed(game, target) ||
        model_gap_between(kind, striker->position, kind_of(game, target), target->position) >
            weapon->range + GAME_SLACK ||
        (weapon->shot_speed > 0 && game->state->missile_count == GAME_MAX_SHOTS)) {
        return false;
    }
    const game_blow blow = {striker->id, striker->kind, striker->position};
    inner->reload = ticks_of(weapon->reload);
    events_show(game, &(game_event){GAME_EVENT_STRUCK, *striker, target->id, target->position,
                                    target->kind});
    if (weapon->shot_speed > 0) {
        shoot(game, striker, target, blow);
    } else {
        hurt(game, target, blow, 1);
    }
    return true;
}

/* ---- Landing ---- */

static void blast(game_session *game, const game_missile *missile, game_thing *thing,
                  float splash) {
    const game_combat_tuning *tuning = &game->tuning.combat;
    const model_kind *kind = kind_of(game, thing);
    const float gap = model_gap(missile->aim, 0, kind, thing->position);
    if (gap > splash || !is_exposed(game, thing)) {
        return;
    }
    const float force = lam_lerp(1, tuning->splash_edge, lam_max(gap, 0) / splash) *
                        (game_side_of(thing->id) == missile->shot.side ? tuning->friendly_fire : 1);
    hurt(game, thing, missile->blow, force);
    if (kind->size == 0) {
        /* A direct hit throws it onward. Mass goes with the square of the radius. */
        const lam_vec2 from = gap > -kind->radius / 2 ? missile->aim : missile->blow.origin;
        const float lightness = USUAL_RADIUS * USUAL_RADIUS / (kind->radius * kind->radius);
        lam_vec2 *knock = &secret_of(game, thing)->knock;
        *knock =
            lam_vec2_advance(*knock, lam_vec2_normalize(lam_vec2_subtract(thing->position, from)),
                             tuning->knock * force * lightness);
        *knock = lam_vec2_limit(*knock, MODEL_TOP_SPEED);
    }
}

static void burst(game_session *game, const game_missile *missile, float splash) {
    const uint32_t *buildings;
    const uint32_t count = physics_burst(game, missile->aim, splash, &buildings);
    for (uint32_t i = 0; i < count; i++) {
        blast(game, missile, things_find(game->state, buildings[i]), splash);
    }
    const float reach = splash + MODEL_MAX_RADIUS;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        EACH_THING (thing, &game->state->sides[side]) {
            if (distance_squared(thing->position, missile->aim) <= reach * reach &&
                kind_of(game, thing)->size == 0) {
                blast(game, missile, thing, splash);
            }
        }
    }
}

static void land(game_session *game, const game_missile *missile, uint32_t victim, lam_vec2 place) {
    const float splash = dealer_of(game, &missile->blow)->weapon.splash;
    game_thing *thing = things_find(game->state, victim);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        if (sight_shows(game, side, place)) {
            events_tell(game, side,
                        &(game_event){GAME_EVENT_IMPACT, .position = place,
                                      .detail = missile->shot.kind, .amount = splash});
        }
    }
    if (thing) {
        hurt(game, thing, missile->blow, 1);
    } else if (splash > 0) {
        burst(game, missile, splash);
    }
}

/* ---- Flying ---- */

/* Its `owner` says whether this step takes it all the way. */
static physics_flyer launch(const game_session *game, game_missile *missile) {
    const model_weapon *weapon = &dealer_of(game, &missile->blow)->weapon;
    const game_thing *target = things_find(game->state, missile->target);
    if (target && is_exposed(game, target)) {
        missile->aim = target->position;
    } else {
        missile->target = 0;
    }
    const lam_vec2 way = lam_vec2_subtract(missile->aim, missile->shot.position);
    const float left = lam_vec2_length(way), step = weapon->shot_speed * GAME_TICK_SECONDS;
    const bool arrives = left <= step || step == 0; /* a reload may have made it a blow */
    const float share = arrives ? 1 : step / left;
    missile->shot.velocity = lam_vec2_scale(way, share * MODEL_TICK_RATE);
    missile->shot.flown = lam_min(lam_lerp(missile->shot.flown, 1, share), 1);
    /* Shells are lobbed, and a side's own walls have loopholes. */
    return (physics_flyer){missile->shot.position, missile->shot.velocity, SHOT_RADIUS,
                           weapon->splash > 0 ? 0 : 1u << (1 - missile->shot.side), arrives};
}

static void tumble(game_session *game, const physics_flyer *flyer) {
    game_thing *unit = things_find(game->state, flyer->owner);
    const game_thing *building = things_find(game->state, flyer->hit);
    lam_vec2 knock = flyer->velocity;
    unit->position =
        ground_slide(&game->ground, unit->position,
                     lam_vec2_subtract(flyer->position, unit->position), flyer->radius);
    if (building) {
        const lam_vec2 off = lam_vec2_subtract(unit->position, building->position);
        const bool sideways = fabsf(off.x) > fabsf(off.y);
        knock.x *= sideways && knock.x * off.x < 0 ? -REBOUND : 1;
        knock.y *= !sideways && knock.y * off.y < 0 ? -REBOUND : 1;
    }
    knock = lam_vec2_scale(knock, 1 - game->tuning.combat.drag * GAME_TICK_SECONDS);
    secret_of(game, unit)->knock =
        lam_vec2_length(knock) < STILL_SPEED ? lam_vec2_make(0, 0) : knock;
}

void combat_fly(game_session *game) {
    game_state *state = game->state;
    physics_flyer *flyers = physics_flyers(game);
    const uint32_t shots = state->missile_count;
    uint32_t count = 0;
    for (; count < shots; count++) {
        flyers[count] = launch(game, &state->missiles[count]);
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_side *own = &state->sides[side];
        for (uint32_t slot = 0; slot < own->slot_count; slot++) {
            const lam_vec2 knock = own->secrets[slot].knock;
            if (knock.x != 0 || knock.y != 0) {
                const game_thing *unit = &own->things[slot];
                flyers[count++] =
                    (physics_flyer){unit->position, knock, kind_of(game, unit)->radius,
                                    (1u << GAME_PLAYERS) - 1, unit->id};
            }
        }
    }
    physics_step(game, count);
    for (uint32_t i = shots; i < count; i++) {
        tumble(game, &flyers[i]);
    }
    state->missile_count = 0;
    for (uint32_t i = 0; i < shots; i++) {
        game_missile missile = state->missiles[i];
        missile.shot.position = flyers[i].position;
        if (flyers[i].hit || flyers[i].owner) {
            land(game, &missile, flyers[i].hit ? flyers[i].hit : missile.target,
                 flyers[i].position);
        } else {
            state->missiles[state->missile_count++] = missile;
        }
    }
}
