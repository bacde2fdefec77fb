#include "physics.h"

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_unsafe.h>

enum {
    MAX_FLYERS = GAME_MAX_SHOTS + GAME_SIDES * GAME_MAX_SLOTS,
    MAX_BURST = 128, /* more than the tiles that the widest splash can touch */
};

enum {
    BUILDING_TYPE = 1,
    FLYER_TYPE,
};

/* Each player's buildings have the category 1 << side. */
static const cpBitmask FLYER_CATEGORY = 1 << GAME_PLAYERS;

struct game_physics {
    cpSpace *space;
    cpShape *buildings[GAME_PLAYERS][GAME_MAX_SLOTS];
    physics_flyer flyers[MAX_FLYERS];
    cpShape *capsules[MAX_FLYERS]; /* each on a body of its own. They are made once, and kept */
    uint32_t made, in_space;
    uint32_t burst[MAX_BURST], burst_count;
};

static cpVect to_space(lam_vec2 vector) {
    return cpv((cpFloat)vector.x, (cpFloat)vector.y);
}

/* ---- Buildings ---- */

void physics_add_building(game_session *game, const game_thing *building) {
    game_physics *physics = game->physics;
    const uint32_t side = game_side_of(building->id), slot = game_slot_of(building->id);
    const cpFloat half = (cpFloat)kind_of(game, building)->size / 2;
    cpShape *box = cpBoxShapeNew2(cpSpaceGetStaticBody(physics->space),
                                  cpBBNewForExtents(to_space(building->position), half, half), 0);
    cpShapeSetCollisionType(box, BUILDING_TYPE);
    cpShapeSetFilter(box, cpShapeFilterNew(CP_NO_GROUP, 1u << side, FLYER_CATEGORY));
    cpShapeSetUserData(box, &game->state->sides[side].things[slot]);
    physics->buildings[side][slot] = cpSpaceAddShape(physics->space, box);
}

void physics_remove_building(game_session *game, const game_thing *building) {
    cpShape **box =
        &game->physics->buildings[game_side_of(building->id)][game_slot_of(building->id)];
    cpSpaceRemoveShape(game->physics->space, *box);
    cpShapeFree(*box);
    *box = NULL;
}

/* ---- Flyers ---- */

/* Chipmunk's order of contacts depends on the history of its tree, so the nearest is picked here.
 */
static cpBool meet(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    const game_session *game = data;
    CP_ARBITER_GET_SHAPES(arbiter, capsule, box);
    physics_flyer *flyer = cpShapeGetUserData(capsule);
    const game_thing *met = cpShapeGetUserData(box), *first = things_find(game->state, flyer->hit);
    const float gap = model_gap(flyer->position, 0, kind_of(game, met), met->position);
    const float least =
        first ? model_gap(flyer->position, 0, kind_of(game, first), first->position) : INFINITY;
    (void)space;
    if (gap < least || (gap == least && met->id < flyer->hit)) {
        flyer->hit = met->id;
    }
    return cpFalse;
}

static void keep_in_space(game_physics *physics, uint32_t count) {
    for (; physics->made < count; physics->made++) {
        cpShape *capsule =
            cpSegmentShapeNew(cpBodyNew(1, (cpFloat)INFINITY), cpvzero, cpv(1, 0), 0);
        cpShapeSetCollisionType(capsule, FLYER_TYPE);
        cpShapeSetUserData(capsule, &physics->flyers[physics->made]);
        physics->capsules[physics->made] = capsule;
    }
    while (physics->in_space > count) {
        cpShape *capsule = physics->capsules[--physics->in_space];
        cpSpaceRemoveShape(physics->space, capsule);
        cpSpaceRemoveBody(physics->space, cpShapeGetBody(capsule));
    }
    while (physics->in_space < count) {
        cpShape *capsule = physics->capsules[physics->in_space++];
        cpSpaceAddBody(physics->space, cpShapeGetBody(capsule));
        cpSpaceAddShape(physics->space, capsule);
    }
}

physics_flyer *physics_flyers(const game_session *game) {
    return game->physics->flyers;
}

void physics_step(game_session *game, uint32_t count) {
    const cpFloat seconds = 1.0 / MODEL_TICK_RATE;
    game_physics *physics = game->physics;
    keep_in_space(physics, count);
    if (count == 0) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const physics_flyer *flyer = &physics->flyers[i];
        cpShape *capsule = physics->capsules[i];
        cpBodySetPosition(cpShapeGetBody(capsule), to_space(flyer->position));
        cpBodySetVelocity(cpShapeGetBody(capsule), to_space(flyer->velocity));
        /* It trails over the whole step, so that no speed takes it through a wall. */
        cpSegmentShapeSetEndpoints(capsule, cpvmult(to_space(flyer->velocity), -seconds), cpvzero);
        cpSegmentShapeSetRadius(capsule, (cpFloat)flyer->radius);
        cpShapeSetFilter(capsule, cpShapeFilterNew(CP_NO_GROUP, FLYER_CATEGORY, flyer->stopped_by));
    }
    cpSpaceStep(physics->space, seconds);
    for (uint32_t i = 0; i < count; i++) {
        const cpVect position = cpBodyGetPosition(cpShapeGetBody(physics->capsules[i]));
        physics->flyers[i].position = lam_vec2_make((float)position.x, (float)position.y);
    }
}

/* ---- Bursts ---- */

static void note_burst(cpShape *box, cpVect point, cpFloat distance, cpVect gradient, void *data) {
    game_physics *physics = data;
    const uint32_t id = ((const game_thing *)cpShapeGetUserData(box))->id;
    (void)point;
    (void)distance;
    (void)gradient;
    if (physics->burst_count < MAX_BURST) {
        uint32_t at = physics->burst_count++;
        for (; at > 0 && physics->burst[at - 1] > id; at--) {
            physics->burst[at] = physics->burst[at - 1];
        }
        physics->burst[at] = id;
    }
}

uint32_t physics_burst(game_session *game, lam_vec2 center, float radius, const uint32_t **ids) {
    game_physics *physics = game->physics;
    physics->burst_count = 0;
    cpSpacePointQuery(physics->space, to_space(center), (cpFloat)radius,
                      cpShapeFilterNew(CP_NO_GROUP, FLYER_CATEGORY, FLYER_CATEGORY - 1), note_burst,
                      physics);
    *ids = physics->burst;
    return physics->burst_count;
}

/* ---- The space ---- */

static void free_space(game_physics *physics) {
    if (physics->space) {
        keep_in_space(physics, 0);
        cpSpaceFree(physics->space);
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        for (uint32_t slot = 0; slot < GAME_MAX_SLOTS; slot++) {
            if (physics->buildings[side][slot]) {
                cpShapeFree(physics->buildings[side][slot]);
                physics->buildings[side][slot] = NULL;
            }
        }
    }
}

void physics_rebuild(game_session *game) {
    game_physics *physics = game->physics;
    free_space(physics);
    physics->space = cpSpaceNew();
    cpCollisionHandler *handler =
        cpSpaceAddCollisionHandler(physics->space, FLYER_TYPE, BUILDING_TYPE);
    handler->preSolveFunc = meet;
    handler->userData = game;
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        EACH_THING (thing, &game->state->sides[side]) {
            if (kind_of(game, thing)->class_of == MODEL_BUILDING) {
                physics_add_building(game, thing);
            }
        }
    }
}

bool physics_open(game_session *game) {
    game->physics = lam_allocate(&game->allocator, 1, sizeof *game->physics);
    if (game->physics) {
        physics_rebuild(game);
    }
    return game->physics != NULL;
}

void physics_close(game_session *game) {
    game_physics *physics = game->physics;
    if (!physics) {
        return;
    }
    free_space(physics);
    for (uint32_t i = 0; i < physics->made; i++) {
        cpBody *body = cpShapeGetBody(physics->capsules[i]);
        cpShapeFree(physics->capsules[i]);
        cpBodyFree(body);
    }
    lam_release(&game->allocator, physics, 1, sizeof *physics);
}
