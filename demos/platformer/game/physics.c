#include "physics.h"

#include <chipmunk/chipmunk.h>

#include <string.h>

enum {
    /* A taut chain of light planks needs both to keep still. */
    SUBSTEPS = 4,
    ITERATIONS = 20,
    /* A new space knows none of the forces that hold it still, and must find them at once. */
    FIRST_ITERATIONS = 400,
    /* Tiles enter the space in strips of columns, as bodies come near them. */
    STRIP = 16,
    STRIPS = (LEVEL_MAX_COLUMNS + 2 * GAME_MARGIN) / STRIP + 1,
};

enum {
    TILES = 1,
    CRATES = 2,
    BOARDS = 4, /* see-saws and planks, which may reach into the ground at their ends */
    DEBRIS = 8,
};

static const cpFloat SUBSTEP = 1.0 / (MODEL_TICK_RATE * SUBSTEPS);
static const cpFloat SLOP = 0.005;         /* by which shapes may overlap */
static const cpFloat BEVEL = 0.04;         /* of a crate, so that it slides over seams */
static const cpFloat CLEARANCE = 0.02;     /* of a crate, so that it fits a hole of its own width */
static const cpFloat PLATFORM_DEPTH = 0.5; /* a crate cannot rise through one, so it is a slab */
static const cpFloat DEBRIS_BOUNCE = 0.35;
static const cpFloat STILL_SPEED = 0.02, STILL_SECONDS = 0.5; /* after which a body sleeps */

static const cpFloat STRENGTH = 4;      /* the hero's push, in his own weights */
static const cpFloat THUMP = 0.06;      /* the share of his momentum that a landing passes on */
static const cpFloat TIPPING = 0.8;     /* radians a second, with him on a see-saw's end */
static const cpFloat LEVELLING = 1.2;   /* the rate at which an empty see-saw comes level */
static const cpFloat PLANK_DRAG = 12;   /* a second, so that a bridge sways once and settles */
static const cpFloat BRIDGE_GIVE = 0.3; /* how far its end may draw away from the bank */
static const cpFloat ROPE = 20;         /* so long a spring pulls that end with a steady force */

struct game_physics {
    cpSpace *space;
    cpBody *parts[GAME_MAX_PARTS], *debris[GAME_MAX_DEBRIS];
    cpConstraint *joints[3 * GAME_MAX_PARTS];
    uint32_t part_count, debris_count, joint_count;
    bool strips[STRIPS];
};

static cpVect widen(lam_vec2 vector) {
    return cpv((cpFloat)vector.x, (cpFloat)vector.y);
}

static lam_vec2 narrow(cpVect vector) {
    return lam_vec2_make((float)vector.x, (float)vector.y);
}

/* ---- Taking the space down ---- */

static void free_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

static void free_bodies(cpSpace *space, cpBody **bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        cpBodyEachShape(bodies[i], free_shape, space);
        cpSpaceRemoveBody(space, bodies[i]);
        cpBodyFree(bodies[i]);
    }
}

void physics_close(game_physics *physics) {
    cpSpace *space = physics->space;
    if (!space) {
        return;
    }
    for (uint32_t i = 0; i < physics->joint_count; i++) {
        cpSpaceRemoveConstraint(space, physics->joints[i]);
        cpConstraintFree(physics->joints[i]);
    }
    free_bodies(space, physics->parts, physics->part_count);
    free_bodies(space, physics->debris, physics->debris_count);
    cpBodyEachShape(cpSpaceGetStaticBody(space), free_shape, space);
    cpSpaceFree(space);
    memset(physics, 0, sizeof *physics);
}

game_physics *physics_create(const lam_allocator *allocator) {
    /* Debian's Chipmunk prints a greeting with its first space. The shell hushes it only now. */
    cpSpaceFree(cpSpaceNew());
    return lam_allocate(allocator, 1, sizeof(game_physics));
}

void physics_destroy(game_physics *physics, const lam_allocator *allocator) {
    if (physics) {
        physics_close(physics);
        lam_release(allocator, physics, 1, sizeof *physics);
    }
}

/* ---- Tiles ---- */

static cpFloat depth_of(model_tile tile) {
    return model_is_solid(tile) ? 1 : tile == MODEL_PLATFORM ? PLATFORM_DEPTH : 0;
}

static void add_strip(game_physics *physics, const model_map *map, int32_t left) {
    cpBody *ground = cpSpaceGetStaticBody(physics->space);
    for (int32_t row = -1; row < map->height; row++) {
        for (int32_t start = left, end = left; start < left + STRIP; start = end) {
            const cpFloat depth = depth_of(model_tile_at(map, start, row));
            while (end < left + STRIP && depth_of(model_tile_at(map, end, row)) == depth) {
                end++;
            }
            if (depth > 0) {
                cpShape *shape = cpBoxShapeNew2(ground, cpBBNew(start, row, end, row + depth), 0);
                cpShapeSetFriction(shape, 1);
                cpShapeSetElasticity(shape, 1);
                cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, TILES, CRATES | DEBRIS));
                cpSpaceAddShape(physics->space, shape);
            }
        }
    }
}

static void add_tiles_near(game_session *game, float x, float reach) {
    const model_map map = game_map(game);
    const int32_t first = (int32_t)lam_max((x - reach - 1 + GAME_MARGIN) / STRIP, 0);
    const int32_t last = (int32_t)lam_min((x + reach + 1 + GAME_MARGIN) / STRIP, STRIPS - 1);
    for (int32_t strip = first; strip <= last; strip++) {
        if (!game->physics->strips[strip]) {
            game->physics->strips[strip] = true;
            add_strip(game->physics, &map, strip * STRIP - GAME_MARGIN);
        }
    }
}

/* ---- Bodies ---- */

static void hasten(cpBody *body, cpVect gravity, cpFloat damping, cpFloat step) {
    const cpFloat top = (cpFloat)PHYSICS_TOP_SPEED;
    cpBodyUpdateVelocity(body, gravity, damping, step);
    /* Setting a velocity wakes a body, so it is done only when it must be. */
    if (cpvlength(cpBodyGetVelocity(body)) > top) {
        cpBodySetVelocity(body, cpvclamp(cpBodyGetVelocity(body), top));
    }
}

static void hasten_plank(cpBody *body, cpVect gravity, cpFloat damping, cpFloat step) {
    hasten(body, gravity, damping * (1 - PLANK_DRAG * step), step);
}

static cpBody *add_body(cpSpace *space, const game_motion *motion, cpFloat mass, cpFloat moment) {
    cpBody *body = cpBodyNew(mass, moment);
    cpBodySetPosition(body, widen(motion->position));
    cpBodySetVelocity(body, widen(motion->velocity));
    cpBodySetAngle(body, (cpFloat)motion->angle);
    cpBodySetAngularVelocity(body, (cpFloat)motion->spin);
    cpBodySetVelocityUpdateFunc(body, hasten);
    return cpSpaceAddBody(space, body);
}

static cpShape *add_box(const game_session *game, cpBody *body, cpVect size, cpBitmask kind,
                        cpBitmask partners) {
    cpShape *shape = cpBoxShapeNew(body, size.x - 2 * BEVEL, size.y - 2 * BEVEL, BEVEL);
    cpShapeSetFriction(shape, (cpFloat)game->tuning.props.friction);
    cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, kind, partners));
    return cpSpaceAddShape(game->physics->space, shape);
}

static void add_joint(game_physics *physics, cpConstraint *joint) {
    cpConstraintSetMaxBias(joint, (cpFloat)PHYSICS_TOP_SPEED);
    physics->joints[physics->joint_count++] = cpSpaceAddConstraint(physics->space, joint);
}

static void hinge_seesaw(game_session *game, const game_part *part, cpBody *body) {
    const game_prop_tuning *tuning = &game->tuning.props;
    cpBody *ground = cpSpaceGetStaticBody(game->physics->space);
    const cpFloat tilt = (cpFloat)tuning->tilt;
    const cpFloat damping = (cpFloat)(tuning->hero_mass * tuning->gravity * part->half.x) / TIPPING;
    add_joint(game->physics, cpPivotJointNew2(ground, body, widen(part->home.position), cpvzero));
    add_joint(game->physics, cpRotaryLimitJointNew(ground, body, -tilt, tilt));
    add_joint(game->physics,
              cpDampedRotarySpringNew(ground, body, 0, damping * LEVELLING, damping));
}

/* A chain between two fixed ends would hardly sag more under a load. So the right end slides, and
 * is pulled with the tension that gives the empty bridge its sag. */
static void hang_plank(game_session *game, uint32_t index) {
    game_physics *physics = game->physics;
    const game_prop_tuning *tuning = &game->tuning.props;
    const game_part *part = &game->parts[index];
    const game_box box = part->prop->box;
    cpBody *ground = cpSpaceGetStaticBody(physics->space), *body = physics->parts[index];
    const cpVect left = widen(lam_vec2_make(-part->half.x, -part->half.y));
    const cpVect right = cpv(-left.x, left.y);
    cpBodySetVelocityUpdateFunc(body, hasten_plank);
    add_joint(physics, part->first
                           ? cpPivotJointNew2(ground, body, widen(box.least), left)
                           : cpPivotJointNew2(physics->parts[index - 1], body, right, left));
    if (part->last) {
        const float span = box.most.x - box.least.x;
        const cpFloat tension =
            (cpFloat)(tuning->plank_mass * tuning->gravity * span / (8 * tuning->sag));
        const cpVect bank = widen(lam_vec2_make(box.most.x, box.least.y));
        add_joint(physics, cpGrooveJointNew(ground, body, cpv(bank.x - BRIDGE_GIVE, bank.y),
                                            cpv(bank.x + BRIDGE_GIVE, bank.y), right));
        add_joint(physics, cpDampedSpringNew(ground, body, cpv(bank.x + ROPE, bank.y), right, 0,
                                             tension / ROPE, 0));
    }
}

static void add_part(game_session *game, uint32_t index) {
    const game_prop_tuning *tuning = &game->tuning.props;
    const game_part *part = &game->parts[index];
    const game_prop_kind kind = part->prop->kind;
    const cpVect size = cpvmult(widen(part->half), 2);
    const cpFloat mass = kind == GAME_CRATE ? (cpFloat)tuning->crate_mass * size.x * size.y
                                            : (cpFloat)tuning->plank_mass * size.x;
    /* A plank that turned as lightly as a real one would flutter under the bridge's tension. */
    const cpFloat moment =
        kind == GAME_PLANK ? mass * size.x * size.x : cpMomentForBox(mass, size.x, size.y);
    cpBody *body = add_body(game->physics->space, &game->state.parts[index], mass, moment);
    game->physics->parts[game->physics->part_count++] = body;
    if (kind == GAME_CRATE) {
        add_box(game, body, cpv(size.x - 2 * CLEARANCE, size.y), CRATES, TILES | CRATES | BOARDS);
        return;
    }
    cpShapeSetFriction(add_box(game, body, size, BOARDS, CRATES), 1);
    if (kind == GAME_SEESAW) {
        hinge_seesaw(game, part, body);
    } else {
        hang_plank(game, index);
    }
}

static void open_space(game_session *game) {
    game_physics *physics = game->physics;
    physics->space = cpSpaceNew();
    cpSpaceSetGravity(physics->space, cpv(0, (cpFloat)game->tuning.props.gravity));
    cpSpaceSetIterations(physics->space, game->state.part_count ? FIRST_ITERATIONS : ITERATIONS);
    cpSpaceSetCollisionSlop(physics->space, SLOP);
    cpSpaceSetIdleSpeedThreshold(physics->space, STILL_SPEED);
    cpSpaceSetSleepTimeThreshold(physics->space, STILL_SECONDS);
    for (uint32_t i = 0; i < game->state.part_count; i++) {
        add_part(game, i);
    }
    for (uint32_t i = 0; i < game->state.debris_count; i++) {
        const cpFloat side = 2 * (cpFloat)PHYSICS_DEBRIS_HALF;
        cpBody *body = add_body(physics->space, &game->state.debris[i].motion, 1,
                                cpMomentForBox(1, side, side));
        cpShapeSetElasticity(add_box(game, body, cpv(side, side), DEBRIS, TILES), DEBRIS_BOUNCE);
        physics->debris[physics->debris_count++] = body;
    }
}

/* ---- A tick ---- */

static void bear(const game_session *game, const physics_load *load, bool is_first) {
    const game_prop_tuning *tuning = &game->tuning.props;
    const cpFloat weight = (cpFloat)(tuning->hero_mass * tuning->gravity);
    /* A crate only passes his weight down, so that it does not tip when he stands on its edge. */
    if (load->ridden) {
        cpBody *body = game->physics->parts[load->ridden - 1];
        const bool is_crate = game->parts[load->ridden - 1].prop->kind == GAME_CRATE;
        const cpVect point = is_crate ? cpBodyGetPosition(body) : widen(load->feet);
        cpBodyApplyForceAtWorldPoint(body, cpv(0, weight), point);
        if (is_first && !is_crate) {
            const cpFloat thump = (cpFloat)(tuning->hero_mass * load->landing) * THUMP;
            cpBodyApplyImpulseAtWorldPoint(body, cpv(0, thump), point);
        }
    }
    if (load->pushed) {
        cpBody *body = game->physics->parts[load->pushed - 1];
        const cpFloat way = (cpFloat)load->way;
        const cpFloat lack = (cpFloat)tuning->push - cpBodyGetVelocity(body).x * way;
        const cpFloat force = cpfclamp(lack * cpBodyGetMass(body) / SUBSTEP, 0, weight * STRENGTH);
        cpBodyApplyForceAtWorldPoint(body, cpv(force * way, 0), cpBodyGetPosition(body));
    }
}

static game_motion motion_of(const cpBody *body) {
    return (game_motion){
        narrow(cpBodyGetPosition(body)),
        lam_vec2_limit(narrow(cpBodyGetVelocity(body)), PHYSICS_TOP_SPEED),
        lam_angle_wrap((float)cpBodyGetAngle(body)),
        lam_clamp((float)cpBodyGetAngularVelocity(body), -PHYSICS_TOP_SPEED, PHYSICS_TOP_SPEED)};
}

void physics_step(game_session *game, const physics_load *load) {
    game_state *state = &game->state;
    game_physics *physics = game->physics;
    if (state->part_count == 0 && state->debris_count == 0) {
        return;
    }
    if (!physics->space) {
        open_space(game);
    }
    for (uint32_t i = 0; i < state->part_count; i++) {
        if (game->parts[i].prop->kind == GAME_CRATE) {
            add_tiles_near(game, state->parts[i].position.x, lam_vec2_length(game->parts[i].half));
        }
    }
    for (uint32_t i = 0; i < state->debris_count; i++) {
        add_tiles_near(game, state->debris[i].motion.position.x, PHYSICS_DEBRIS_HALF);
    }
    for (uint32_t i = 0; i < SUBSTEPS; i++) {
        bear(game, load, i == 0);
        cpSpaceStep(physics->space, SUBSTEP);
        cpSpaceSetIterations(physics->space, ITERATIONS);
    }
    for (uint32_t i = 0; i < state->part_count; i++) {
        state->parts[i] = motion_of(physics->parts[i]);
    }
    for (uint32_t i = 0; i < state->debris_count; i++) {
        state->debris[i].motion = motion_of(physics->debris[i]);
    }
}
