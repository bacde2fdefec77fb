#include "physics.h"

#include <chipmunk/chipmunk.h>

/* A change of speed below this is resting against the planet, not bouncing off it. */
#define LEAST_BOUNCE 20.0

/* The share of its speed that the ship or a saucer keeps in a bounce. All else keeps the whole. */
#define CRAFT_ELASTICITY 0.6

#define BIT(kind) (1U << (kind))

static cpVect widen(lam_vec2 vector) {
    return cpv((cpFloat)vector.x, (cpFloat)vector.y);
}

static lam_vec2 narrow(cpVect vector) {
    return lam_vec2_make((float)vector.x, (float)vector.y);
}

static cpBitmask partners_of(game_kind kind) {
    const cpBitmask drifters = BIT(GAME_ROCK) | BIT(GAME_SAUCER) | BIT(GAME_POWER_UP);
    switch (kind) {
    case GAME_SHIP:
        return drifters | BIT(GAME_PLANET);
    case GAME_PLANET:
        return drifters | BIT(GAME_SHIP);
    default:
        return BIT(GAME_SHIP) | BIT(GAME_PLANET);
    }
}

/* In a wildcard handler, the first of the pair has the handler's type. */
static const game_thing *partner_in(const cpArbiter *arbiter) {
    CP_ARBITER_GET_BODIES(arbiter, own, other);
    return cpBodyGetUserData(other);
}

static cpBool touch_ship(cpArbiter *arbiter, cpSpace *space, cpDataPointer game) {
    (void)space;
    const game_thing *other = partner_in(arbiter);
    game_presence_of(game, other)->touches_ship = true;
    return other->kind == GAME_PLANET;
}

static void leave_planet(cpArbiter *arbiter, cpSpace *space, cpDataPointer game) {
    (void)space;
    game_presence_of(game, partner_in(arbiter))->bounced =
        cpvlength(cpArbiterTotalImpulse(arbiter)) > LEAST_BOUNCE;
}

void physics_open(game_session *game) {
    game->space = cpSpaceNew();
    cpCollisionHandler *ship = cpSpaceAddWildcardHandler(game->space, GAME_SHIP);
    ship->preSolveFunc = touch_ship;
    ship->userData = game;
    cpCollisionHandler *planet = cpSpaceAddWildcardHandler(game->space, GAME_PLANET);
    planet->postSolveFunc = leave_planet;
    planet->userData = game;
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        physics_add(game, &game->state.things[i]);
    }
}

void physics_close(game_session *game) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        physics_remove(game, &game->state.things[i]);
    }
    cpSpaceFree(game->space);
    game->space = NULL;
}

static cpShape *add_circle(cpSpace *space, cpBody *body, const game_thing *thing, cpVect offset) {
    const bool craft = thing->kind == GAME_SHIP || thing->kind == GAME_SAUCER;
    cpShape *shape = cpCircleShapeNew(body, (cpFloat)thing->radius, offset);
    cpShapeSetCollisionType(shape, thing->kind);
    cpShapeSetFilter(shape,
                     cpShapeFilterNew(CP_NO_GROUP, BIT(thing->kind), partners_of(thing->kind)));
    cpShapeSetElasticity(shape, craft ? CRAFT_ELASTICITY : 1);
    return cpSpaceAddShape(space, shape);
}

/* Chipmunk knows no wrap, so the ship also has a circle in each neighbouring copy of the field.
 * Every contact that counts is the ship's, or the planet's, which lies far from the seams. */
static void add_images(cpSpace *space, cpBody *body, const game_thing *ship) {
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            if (x != 0 || y != 0) {
                add_circle(space, body, ship, cpv(x * MODEL_WIDTH, y * MODEL_HEIGHT));
            }
        }
    }
}

/* Bodies never turn: headings stay in the state, so Chipmunk's use of libm cannot change a bit. */
void physics_add(game_session *game, game_thing *thing) {
    cpBody *body = thing->kind == GAME_PLANET ? cpBodyNewStatic() : cpBodyNew(1, (cpFloat)INFINITY);
    game_presence *presence = game_presence_of(game, thing);
    *presence = (game_presence){.body = body};
    physics_update(game, thing);
    cpSpaceAddBody(game->space, body);
    if (thing->radius > 0) {
        presence->shape = add_circle(game->space, body, thing, cpvzero);
    }
    if (thing->kind == GAME_SHIP) {
        add_images(game->space, body, thing);
    }
}

static void remove_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

void physics_remove(game_session *game, const game_thing *thing) {
    cpBody *body = game_presence_of(game, thing)->body;
    cpBodyEachShape(body, remove_shape, game->space);
    cpSpaceRemoveBody(game->space, body);
    cpBodyFree(body);
}

void physics_update(game_session *game, game_thing *thing) {
    cpBody *body = game_presence_of(game, thing)->body;
    cpBodySetUserData(body, thing);
    cpBodySetPosition(body, widen(thing->position));
    cpBodySetVelocity(body, widen(thing->velocity));
}

void physics_step(game_session *game) {
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game->presences[i].touches_ship = false;
        game->presences[i].bounced = false;
    }
    cpSpaceStep(game->space, 1.0 / MODEL_TICK_RATE);
    const lam_plane plane = model_plane();
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        const cpBody *body = game->presences[i].body;
        thing->position = lam_plane_wrap(&plane, narrow(cpBodyGetPosition(body)));
        thing->velocity = narrow(cpBodyGetVelocity(body));
        physics_update(game, thing);
    }
}

/* The trace runs in the target's own frame, where it stands still and there is no seam. */
float physics_trace(game_session *game, const game_thing *shot, const game_thing *target) {
    const lam_plane plane = model_plane();
    const lam_vec2 end = lam_plane_offset(&plane, target->position, shot->position);
    const lam_vec2 path =
        lam_vec2_scale(lam_vec2_subtract(shot->velocity, target->velocity), MODEL_TICK);
    if (fabsf(end.x) > target->radius + fabsf(path.x) ||
        fabsf(end.y) > target->radius + fabsf(path.y)) {
        return -1;
    }
    cpShape *shape = game_presence_of(game, target)->shape;
    cpShapeCacheBB(shape);
    const cpVect to = cpvadd(widen(target->position), widen(end));
    cpSegmentQueryInfo hit;
    return cpShapeSegmentQuery(shape, cpvsub(to, widen(path)), to, 0, &hit) ? (float)hit.alpha : -1;
}
