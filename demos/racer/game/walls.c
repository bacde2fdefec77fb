#include "walls.h"

#define RADIUS 0.05
#define JOINED 0.01    /* metres between two ends that are one */
#define SQUARE_ON 0.02 /* the sine of the angle within which a push is straight off a barrier */

typedef struct wall {
    cpVect ends[2];
    cpVect onward[2]; /* the direction in which another barrier leaves each end; or zero */
    float along;
    cpShape *shape; /* while it is in the space */
} wall;

typedef struct wall_search {
    walls *all;
    cpSpace *space;
    cpVect point;
    cpFloat reach;
    bool found;
} wall_search;

static cpBB bounds_of(void *item) {
    const wall *piece = item;
    return cpBBExpand(cpBBNewForCircle(piece->ends[0], JOINED), piece->ends[1]);
}

bool walls_open(walls *all, const game_circuit *circuit, const lam_allocator *allocator) {
    const uint32_t count = circuit->barrier_count;
    *all = (walls){circuit, lam_allocate(allocator, count + 1, sizeof(wall))};
    if (!all->items) {
        return false;
    }
    all->index = cpBBTreeNew(bounds_of, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const circuit_barrier *barrier = &circuit->barriers[i];
        all->items[i] =
            (wall){{walls_widen(barrier->from), walls_widen(barrier->to)}, .along = barrier->along};
    }
    /* Coarse to fine: taken in their order, they would make the tree a list. */
    for (uint32_t stride = 1U << 30; stride > 0; stride /= 2) {
        for (uint32_t i = stride - 1; i < count; i += 2 * stride) {
            cpSpatialIndexInsert(all->index, &all->items[i], i);
        }
    }
    return true;
}

void walls_close(walls *all, const lam_allocator *allocator) {
    if (all->items) {
        cpSpatialIndexFree(all->index);
        lam_release(allocator, all->items, all->circuit->barrier_count + 1, sizeof(wall));
    }
}

static cpCollisionID join(void *subject, void *item, cpCollisionID id, void *unused) {
    wall *piece = subject;
    const wall *other = item;
    (void)unused;
    for (int end = 0; end < 2 && other != piece; end++) {
        const bool doubles_back = cpvnear(piece->ends[1 - end], other->ends[end], JOINED);
        if (cpvnear(piece->ends[end], other->ends[1 - end], JOINED) && !doubles_back) {
            piece->onward[end] = cpvnormalize(cpvsub(other->ends[end], other->ends[1 - end]));
        }
    }
    return id;
}

static cpCollisionID admit(void *subject, void *item, cpCollisionID id, void *unused) {
    wall_search *search = subject;
    wall *piece = item;
    (void)unused;
    if (cpveql(piece->ends[0], piece->ends[1]) ||
        !cpvnear(cpClosetPointOnSegment(search->point, piece->ends[0], piece->ends[1]),
                 search->point, search->reach + RADIUS)) {
        return id;
    }
    search->found = true;
    if (!piece->shape) {
        const cpBB around = bounds_of(piece);
        cpSpatialIndexQuery(
            search->all->index, piece,
            cpBBNew(around.l - JOINED, around.b - JOINED, around.r + JOINED, around.t + JOINED),
            join, NULL);
        piece->shape = cpSegmentShapeNew(cpSpaceGetStaticBody(search->space), piece->ends[0],
                                         piece->ends[1], RADIUS);
        cpShapeSetCollisionType(piece->shape, WALLS_COLLISION_TYPE);
        cpShapeSetUserData(piece->shape, piece);
        cpSpaceAddShape(search->space, piece->shape);
    }
    return id;
}

bool walls_admit(walls *all, cpSpace *space, cpVect point, cpFloat reach) {
    wall_search search = {all, space, point, reach};
    cpSpatialIndexQuery(all->index, &search, cpBBNewForCircle(point, reach + RADIUS), admit, NULL);
    return search.found;
}

void walls_withdraw(walls *all, cpSpace *space) {
    for (uint32_t i = 0; i < all->circuit->barrier_count; i++) {
        wall *piece = &all->items[i];
        if (piece->shape) {
            cpSpaceRemoveShape(space, piece->shape);
            cpShapeFree(piece->shape);
            piece->shape = NULL;
        }
    }
}

/* A car that slides along a row of barriers must not catch on a joint. So a push off a barrier's
 * end is left to the next barrier, if it leans over that one. */
bool walls_stops(const walls *all, const cpShape *shape, float along, cpVect push) {
    const wall *piece = cpShapeGetUserData(shape);
    const cpFloat lean = cpvdot(push, cpvnormalize(cpvsub(piece->ends[1], piece->ends[0])));
    const bool off_a_joint =
        cpfabs(lean) > SQUARE_ON && cpvdot(push, piece->onward[lean > 0]) > SQUARE_ON;
    return !off_a_joint && !circuit_is_apart(all->circuit, along, piece->along);
}
