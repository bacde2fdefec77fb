/* Throws, and what comes of things that meet. */
#include "state.h"

#include <math.h>

static void spare(const game_session *game, game_thing *thing) {
    thing->mercy = game_ticks_in(game->breeds[thing->breed].mercy);
}

/* ---- Throws ---- */

/* The velocity that brings a shot to a place `offset` away. */
static lam_vec2 aim_at(const game_session *game, const model_mover *shot, lam_vec2 offset) {
    if (shot->gravity == 0) {
        return lam_vec2_scale(lam_vec2_normalize(offset), shot->run);
    }
    const float tick = 1.0f / MODEL_TICK_RATE;
    const float time = lam_max(fabsf(offset.x) / lam_max(shot->run, 1), game->tuning.foe.lob);
    const float drop = shot->gravity * time * (time + tick) / 2;
    return lam_vec2_make(offset.x / time,
                         lam_clamp((offset.y - drop) / time, -MODEL_TOP_SPEED, shot->fall));
}

static uint32_t count_shots(const game_state *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->thing_count; i++) {
        count += state->things[i].kind == GAME_SHOT && state->things[i].health > 0;
    }
    return count;
}

void combat_throw(game_session *game, game_thing *thrower, lam_vec2 aim) {
    const model_breed *breed = &game->breeds[thrower->breed];
    const bool is_hero = thrower->kind == GAME_HERO;
    if (breed->throws < 0 || thrower->reload > 0 ||
        (is_hero && count_shots(&game->state) >= game->tuning.shots)) {
        return;
    }
    const model_breed *thrown = &game->breeds[breed->throws];
    const game_kind kind = is_hero                         ? GAME_SHOT
                           : thrown->habit == MODEL_DRIFTS ? GAME_FOE_SHOT
                                                           : GAME_FOE;
    const lam_vec2 from = thrower->body.position;
    game_thing *shot = things_add(game, kind, (uint32_t)breed->throws, from);
    if (!shot) {
        return;
    }
    shot->health = things_settle(game, shot) ? shot->health : 0;
    const lam_vec2 offset = lam_vec2_subtract(aim, from);
    const bool is_aimed = (aim.x != 0 || aim.y != 0) && lam_vec2_length(offset) < LEVEL_MAX_COLUMNS;
    shot->body.velocity = is_aimed
                              ? aim_at(game, &thrown->mover, offset)
                              : lam_vec2_make((float)thrower->body.facing * thrown->mover.run, 0);
    shot->body.facing = (int8_t)(shot->body.velocity.x < 0 ? -1 : 1);
    shot->body.grounded = false;
    thrower->reload = game_ticks_in(breed->reload);
    things_report(game, GAME_EVENT_THREW, thrower);
}

/* ---- Blows ---- */

void combat_hit(game_session *game, game_thing *foe) {
    if (foe->health == 0 || foe->mercy > 0) {
        return;
    }
    if (foe->guarded) {
        things_report(game, GAME_EVENT_PARRIED, foe);
        return;
    }
    foe->health--;
    spare(game, foe);
    things_report(game, foe->health > 0 ? GAME_EVENT_HURT : GAME_EVENT_DEFEATED, foe);
}

/* What is left is a new thing, since it has another mind and another look. */
static void transform(game_session *game, game_thing *foe, uint32_t breed) {
    const lam_vec2 feet = {foe->body.position.x,
                           foe->body.position.y + game_mover(game, foe)->half.y};
    foe->health = 0;
    game_thing *rest = things_stand(game, GAME_FOE, breed, feet);
    if (rest) {
        rest->body.facing = foe->body.facing;
        spare(game, rest);
    }
}

static void stomp(game_session *game, game_thing *foe) {
    const model_breed *breed = &game->breeds[foe->breed];
    if (foe->guarded) {
        things_report(game, GAME_EVENT_PARRIED, foe);
        return;
    }
    game->state.progress.tally.stomps++;
    things_report(game, GAME_EVENT_STOMPED, foe);
    if (breed->kickable) {
        foe->body.velocity.x = 0;
        spare(game, foe);
    } else if (breed->becomes >= 0 && foe->health == 1) {
        transform(game, foe, (uint32_t)breed->becomes);
    } else {
        combat_hit(game, foe);
    }
}

static void kick(game_session *game, game_thing *shell) {
    model_body *body = &shell->body;
    body->facing = (int8_t)(body->position.x < game_hero(game)->body.position.x ? -1 : 1);
    body->velocity.x = (float)body->facing * game_mover(game, shell)->run;
    spare(game, shell);
    things_report(game, GAME_EVENT_KICKED, shell);
}

static void hurt_hero(game_session *game) {
    game_thing *hero = game_hero(game);
    if (hero->health > 1) {
        hero->health--;
        spare(game, hero);
        things_report(game, GAME_EVENT_HURT, hero);
    } else {
        course_kill_hero(game);
    }
}

/* A blow runs along the ground, so the least hop clears it. */
static bool is_struck(const game_session *game, const game_thing *hero, const game_thing *foe) {
    const float height = 0.25f;
    const model_breed *breed = &game->breeds[foe->breed];
    const lam_vec2 half = {breed->mover.half.x + breed->reach, height / 2};
    const lam_vec2 centre = {foe->body.position.x,
                             foe->body.position.y + breed->mover.half.y - half.y};
    return foe->striking && foe->body.grounded &&
           model_overlap(hero->body.position, game_mover(game, hero)->half, centre, half);
}

/* Every meeting is judged before he rebounds, so that two foes side by side are both stomped. */
static void meet_hero(game_session *game) {
    game_thing *hero = game_hero(game);
    const model_mover *mover = game_mover(game, hero);
    const uint32_t count = game->state.thing_count;
    bool bounces = false, is_hurt = false;
    for (uint32_t i = 1; i < count; i++) {
        game_thing *other = &game->state.things[i];
        if (other->kind == GAME_PRIZE && things_touch(game, hero, other)) {
            other->health = 0;
            blocks_give_prize(game, other->breed);
        }
        const bool is_foe = other->kind == GAME_FOE || other->kind == GAME_FOE_SHOT;
        if (!is_foe || other->health == 0 || other->mercy > 0) {
            continue;
        }
        const model_meeting meeting =
            model_meet(mover, &hero->body, &game->breeds[other->breed], &other->body);
        if (meeting == MODEL_STOMP) {
            stomp(game, other);
        } else if (meeting == MODEL_KICK) {
            kick(game, other);
        }
        bounces = bounces || meeting == MODEL_STOMP;
        is_hurt = is_hurt || meeting == MODEL_HURT || is_struck(game, hero, other);
    }
    if (bounces) {
        model_bounce(mover, &hero->body);
    }
    if (is_hurt && hero->mercy == 0) {
        hurt_hero(game);
    }
}

static bool is_sliding(const game_session *game, const game_thing *thing) {
    return game->breeds[thing->breed].kickable && thing->body.velocity.x != 0;
}

/* A shot is spent on the first foe, and a shell goes on. */
static void strike_foes(game_session *game, game_thing *missile) {
    for (uint32_t i = 1; i < game->state.thing_count; i++) {
        game_thing *foe = &game->state.things[i];
        if (foe == missile || foe->kind != GAME_FOE || !things_touch(game, missile, foe)) {
            continue;
        }
        const bool is_mutual = is_sliding(game, foe) && missile->kind == GAME_FOE;
        combat_hit(game, foe);
        if (missile->kind == GAME_SHOT) {
            missile->health = 0;
        } else if (is_mutual) {
            combat_hit(game, missile);
        }
    }
}

void combat_resolve(game_session *game) {
    for (uint32_t i = 1; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (thing->kind == GAME_SHOT || is_sliding(game, thing)) {
            strike_foes(game, thing);
        }
    }
    if (game->state.progress.phase == GAME_PLAYING) {
        meet_hero(game);
    }
}
