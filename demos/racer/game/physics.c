#include "physics.h"

#include "walls.h"

#include <string.h>

enum {
    CAR_COLLISION_TYPE = 1,
    /* Of a tick in which something may be hit. In one, the fastest cars close by well under half a
     * width, so nothing gets far enough in to be pushed out on the wrong side. The number is fixed
     * because Chipmunk scales a contact's last impulse by the ratio of two steps' lengths. */
    SUB_STEPS = 8,
};

#define CORNER_RADIUS 0.35
#define SLOP 0.02 /* metres of overlap that are left alone */

/* Metres added to each reach, for what a car's spin or a push out of an overlap may move it. */
#define SLACK 0.3f

struct physics {
    game_session *game;
    cpSpace *space;
    walls barriers;
    cpBody *bodies[GAME_MAX_CARS];
    cpShape *shapes[GAME_MAX_CARS];
    physics_touch between[GAME_PAIRS];
    physics_touch of_barrier[GAME_MAX_CARS];
};

static lam_vec2 narrow(cpVect vector) {
    return lam_vec2_make((float)vector.x, (float)vector.y);
}

static uint32_t index_of(const physics *world, const cpBody *body) {
    return (uint32_t)((const game_car *)cpBodyGetUserData(body) - world->game->state.cars);
}

static void meet(cpArbiter *arbiter, const game_impact_tuning *impact, physics_touch *touch) {
    CP_ARBITER_GET_BODIES(arbiter, first, second);
    const cpVect point = cpArbiterGetPointA(arbiter, 0);
    const cpVect closing = cpvsub(cpBodyGetVelocityAtWorldPoint(first, point),
                                  cpBodyGetVelocityAtWorldPoint(second, point));
    const float speed = lam_max((float)cpvdot(closing, cpArbiterGetNormal(arbiter)), 0);
    if (!touch->happened || speed > touch->speed) {
        *touch = (physics_touch){true, narrow(point), speed};
    }
    cpArbiterSetRestitution(arbiter, (cpFloat)impact->bounce);
    cpArbiterSetFriction(arbiter, (cpFloat)impact->friction);
}

static cpBool meet_car(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    physics *world = data;
    const game_session *game = world->game;
    CP_ARBITER_GET_BODIES(arbiter, first_body, second_body);
    const uint32_t first = index_of(world, first_body);
    const uint32_t second = index_of(world, second_body);
    (void)space;
    if (circuit_is_apart(game->circuit, game->state.cars[first].spot.along,
                         game->state.cars[second].spot.along)) {
        return cpFalse;
    }
    const uint32_t pair =
        first < second ? game_pair_index(first, second) : game_pair_index(second, first);
    meet(arbiter, &game->tuning.cars, &world->between[pair]);
    return cpTrue;
}

static cpBool meet_barrier(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    physics *world = data;
    CP_ARBITER_GET_SHAPES(arbiter, car, barrier);
    const uint32_t index = index_of(world, cpShapeGetBody(car));
    (void)space;
    if (!walls_stops(&world->barriers, barrier, world->game->state.cars[index].spot.along,
                     cpvneg(cpArbiterGetNormal(arbiter)))) {
        return cpFalse;
    }
    meet(arbiter, &world->game->tuning.barriers, &world->of_barrier[index]);
    return cpTrue;
}

static void set_motion(cpBody *body, const lam_car_motion *motion) {
    cpBodySetAngle(body, (cpFloat)motion->heading);
    cpBodySetPosition(body, walls_widen(motion->position));
    cpBodySetVelocity(body, walls_widen(motion->velocity));
    cpBodySetAngularVelocity(body, (cpFloat)motion->spin);
}

static void add_car(physics *world, uint32_t index) {
    const game_entry *entry = &world->game->entries[index];
    game_car *car = &world->game->state.cars[index];
    const cpFloat mass = (cpFloat)entry->mass;
    const cpFloat length = (cpFloat)entry->car.length;
    const cpFloat width = (cpFloat)entry->car.width;
    cpBody *body = cpBodyNew(mass, cpMomentForBox(mass, length, width));
    cpBodySetUserData(body, car);
    set_motion(body, &car->motion);
    cpShape *shape =
        cpBoxShapeNew(body, length - 2 * CORNER_RADIUS, width - 2 * CORNER_RADIUS, CORNER_RADIUS);
    cpShapeSetCollisionType(shape, CAR_COLLISION_TYPE);
    world->bodies[index] = cpSpaceAddBody(world->space, body);
    world->shapes[index] = cpSpaceAddShape(world->space, shape);
}

static void handle(physics *world, cpCollisionType other, cpCollisionPreSolveFunc function) {
    cpCollisionHandler *handler =
        cpSpaceAddCollisionHandler(world->space, CAR_COLLISION_TYPE, other);
    handler->preSolveFunc = function;
    handler->userData = world;
}

static void close_space(physics *world) {
    if (!world->space) {
        return;
    }
    walls_withdraw(&world->barriers, world->space);
    for (uint32_t i = 0; i < world->game->car_count; i++) {
        cpSpaceRemoveShape(world->space, world->shapes[i]);
        cpSpaceRemoveBody(world->space, world->bodies[i]);
        cpShapeFree(world->shapes[i]);
        cpBodyFree(world->bodies[i]);
    }
    cpSpaceFree(world->space);
}

void physics_rebuild(physics *world) {
    close_space(world);
    world->space = cpSpaceNew();
    cpSpaceSetCollisionSlop(world->space, SLOP);
    handle(world, CAR_COLLISION_TYPE, meet_car);
    handle(world, WALLS_COLLISION_TYPE, meet_barrier);
    for (uint32_t i = 0; i < world->game->car_count; i++) {
        add_car(world, i);
    }
}

physics *physics_create(game_session *game) {
    physics *world = lam_allocate(&game->allocator, 1, sizeof *world);
    if (!world) {
        return NULL;
    }
    world->game = game;
    if (!walls_open(&world->barriers, game->circuit, &game->allocator)) {
        physics_destroy(world);
        return NULL;
    }
    physics_rebuild(world);
    return world;
}

void physics_destroy(physics *world) {
    if (world) {
        const lam_allocator *allocator = &world->game->allocator;
        close_space(world);
        walls_close(&world->barriers, allocator);
        lam_release(allocator, world, 1, sizeof *world);
    }
}

static float radius_of(const game_entry *entry) {
    return lam_vec2_length(lam_vec2_make(entry->car.length, entry->car.width)) / 2;
}

/* Brings in the barriers that cars may reach, and says whether anything may be hit in this tick. A
 * car that may hit another may be thrown at a barrier too. */
static bool prepare(physics *world) {
    const game_session *game = world->game;
    const game_car *cars = game->state.cars;
    bool close = false;
    for (uint32_t i = 0; i < game->car_count; i++) {
        const lam_car_motion *motion = &cars[i].motion;
        const float radius = radius_of(&game->entries[i]) + SLACK;
        float travel = lam_vec2_length(motion->velocity) * MODEL_TICK;
        for (uint32_t j = 0; j < game->car_count; j++) {
            const lam_car_motion *other = &cars[j].motion;
            const float apart =
                lam_vec2_length(lam_vec2_subtract(other->position, motion->position));
            const float closing =
                lam_vec2_length(lam_vec2_subtract(other->velocity, motion->velocity)) * MODEL_TICK;
            if (j != i && apart < radius + radius_of(&game->entries[j]) + closing) {
                close = true;
                travel += closing;
            }
        }
        close |= walls_admit(&world->barriers, world->space, walls_widen(motion->position),
                             (cpFloat)(radius + travel));
    }
    return close;
}

/* Chipmunk aborts on a number that is not finite, so none goes in. */
static void push(cpBody *body, const lam_car_forces *forces, cpFloat boost) {
    if (lam_vec2_is_finite(forces->acceleration) && isfinite(forces->spin_acceleration)) {
        cpBodySetForce(body,
                       cpvmult(walls_widen(forces->acceleration), boost * cpBodyGetMass(body)));
        cpBodySetTorque(body, (cpFloat)forces->spin_acceleration * boost * cpBodyGetMoment(body));
    }
}

static void take_motion(const cpBody *body, lam_car_motion *motion) {
    motion->position = narrow(cpBodyGetPosition(body));
    motion->velocity = lam_vec2_limit(narrow(cpBodyGetVelocity(body)), GAME_FASTEST);
    motion->heading = lam_angle_wrap((float)cpBodyGetAngle(body));
    motion->spin =
        lam_clamp((float)cpBodyGetAngularVelocity(body), -GAME_FASTEST_SPIN, GAME_FASTEST_SPIN);
}

void physics_step(physics *world, const lam_car_forces *forces) {
    game_session *game = world->game;
    const uint32_t count = game->car_count;
    memset(world->between, 0, game_pair_index(0, count) * sizeof *world->between);
    memset(world->of_barrier, 0, sizeof world->of_barrier);
    for (uint32_t i = 0; i < count; i++) {
        set_motion(world->bodies[i], &game->state.cars[i].motion);
    }
    const uint32_t steps = prepare(world) ? SUB_STEPS : 1;
    const cpFloat seconds = (cpFloat)MODEL_TICK / steps;
    for (uint32_t step = 1; step < steps; step++) {
        cpSpaceStep(world->space, seconds);
    }
    /* The whole push comes in the last sub-step, after the last move. So how many there are changes
     * nothing for a car that touches nothing. */
    for (uint32_t i = 0; i < count; i++) {
        push(world->bodies[i], &forces[i], steps);
    }
    cpSpaceStep(world->space, seconds);
    for (uint32_t i = 0; i < count; i++) {
        take_motion(world->bodies[i], &game->state.cars[i].motion);
    }
}

const physics_touch *physics_touch_between(const physics *world, uint32_t first, uint32_t second) {
    return &world->between[game_pair_index(first, second)];
}

const physics_touch *physics_touch_of_barrier(const physics *world, uint32_t car) {
    return &world->of_barrier[car];
}
