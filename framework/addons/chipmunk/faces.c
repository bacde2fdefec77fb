/* The faces of the space's shapes. Each shape is a convex ring of points, grown by a radius: a
 * circle has one point, and a segment two. */
#include "link.h"

#include <chipmunk/chipmunk_structs.h>

enum {
    /* A quarter turn is halved at least once, and at most this often. */
    MOST_HALVINGS = 12
};

/* How far a chord may lie inside its arc, as a share of the rectangle's narrower side. */
#define SAG_SHARE 0.005

typedef struct tracing {
    uint32_t wall_categories;
    cpBB bounds;
    cpFloat sag;
    lam_wall_face_visitor *visit;
    void *context;
} tracing;

static bool is_within(const tracing *trace, cpVect first, cpVect second, cpFloat margin) {
    return cpBBIntersects(trace->bounds, cpBBMerge(cpBBNewForCircle(first, margin),
                                                   cpBBNewForCircle(second, margin)));
}

/* Chipmunk's rings have their inside on the side of greater angles, and faces their open side. */
static void trace_line(const tracing *trace, cpVect first, cpVect second) {
    if (is_within(trace, first, second, 0)) {
        trace->visit(trace->context, link_narrow(second), link_narrow(first));
    }
}

/* An arc of up to a quarter turn, between two directions from its centre. */
typedef struct arc {
    cpVect first, second;
    int halvings;
} arc;

static void trace_arc(const tracing *trace, cpVect center, cpFloat radius, arc whole) {
    arc waiting[MOST_HALVINGS + 1] = {whole};
    for (int count = 1; count > 0;) {
        const arc part = waiting[--count];
        const cpVect first = cpvadd(center, cpvmult(part.first, radius));
        const cpVect second = cpvadd(center, cpvmult(part.second, radius));
        const cpVect middle = cpvnormalize(cpvadd(part.first, part.second));
        const cpFloat sag = radius * (1 - cpvdot(middle, part.first));
        if (part.halvings == MOST_HALVINGS || (part.halvings > 0 && sag <= trace->sag)) {
            trace_line(trace, first, second);
        } else if (is_within(trace, first, second, sag)) {
            waiting[count++] = (arc){middle, part.second, part.halvings + 1};
            waiting[count++] = (arc){part.first, middle, part.halvings + 1};
        }
    }
}

/* Round a point, from one side's outward direction to the next's: at most a half turn. */
static void trace_corner(const tracing *trace, cpVect center, cpFloat radius, cpVect before,
                         cpVect after) {
    if (!(radius > 0)) {
        return;
    }
    if (cpvdot(before, after) < 0) {
        const cpVect middle = cpvnormalize(cpvsub(cpvperp(before), cpvperp(after)));
        trace_arc(trace, center, radius, (arc){before, middle});
        before = middle;
    }
    trace_arc(trace, center, radius, (arc){before, after});
}

/* A side, and the corner at its end. */
static void trace_side(const tracing *trace, cpVect from, cpVect to, cpFloat radius, cpVect outward,
                       cpVect next_outward) {
    const cpVect shift = cpvmult(outward, radius);
    if (!cpveql(from, to)) {
        trace_line(trace, cpvadd(from, shift), cpvadd(to, shift));
    }
    trace_corner(trace, to, radius, outward, next_outward);
}

static void trace_capsule(const tracing *trace, cpVect from, cpVect to, cpFloat radius) {
    const cpVect outward = cpveql(from, to) ? cpv(1, 0) : cpvrperp(cpvnormalize(cpvsub(to, from)));
    trace_side(trace, from, to, radius, outward, cpvneg(outward));
    trace_side(trace, to, from, radius, cpvneg(outward), outward);
}

/* A plane holds the end of its side. */
static void trace_polygon(const tracing *trace, const cpPolyShape *polygon) {
    const struct cpSplittingPlane *planes = polygon->planes;
    const int count = polygon->count;
    if (count < 3) {
        trace_capsule(trace, planes[0].v0, planes[count - 1].v0, polygon->r);
        return;
    }
    for (int i = 0; i < count; i++) {
        trace_side(trace, planes[(i + count - 1) % count].v0, planes[i].v0, polygon->r, planes[i].n,
                   planes[(i + 1) % count].n);
    }
}

static void trace_shape(void *object, void *data) {
    const cpShape *shape = object;
    const tracing *trace = data;
    if (!cpBBIntersects(shape->bb, trace->bounds) || !link_is_wall(trace->wall_categories, shape)) {
        return;
    }
    if (shape->klass->type == CP_CIRCLE_SHAPE) {
        const cpCircleShape *circle = object;
        trace_capsule(trace, circle->tc, circle->tc, circle->r);
    } else if (shape->klass->type == CP_SEGMENT_SHAPE) {
        const cpSegmentShape *segment = object;
        trace_capsule(trace, segment->ta, segment->tb, segment->r);
    } else {
        trace_polygon(trace, object);
    }
}

static cpCollisionID trace_leaf(void *data, void *shape, cpCollisionID id, void *unused) {
    (void)unused;
    trace_shape(shape, data);
    return id;
}

/* As for rays, a spatial hash must not be queried. */
static void trace_index(const lam_chipmunk *link, cpSpatialIndex *index, tracing *trace) {
    if (link->has_trees) {
        cpSpatialIndexQuery(index, trace, trace->bounds, trace_leaf, NULL);
    } else {
        cpSpatialIndexEach(index, trace_shape, trace);
    }
}

void lam_link_faces(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                    void *context) {
    const lam_chipmunk *link = user;
    if (!link->space) {
        return;
    }
    const cpVect first = link_widen(least), last = link_widen(most);
    tracing trace = {link->wall_categories, cpBBNew(first.x, first.y, last.x, last.y),
                     SAG_SHARE * cpfmin(last.x - first.x, last.y - first.y), visit, context};
    trace_index(link, link->space->staticShapes, &trace);
    if (link->wall_categories) {
        trace_index(link, link->space->dynamicShapes, &trace);
    }
}
