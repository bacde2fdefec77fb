/* Rays against the space's shapes. Chipmunk's own queries either write the space's lock or cannot
 * tell a static body from another, so this asks the space's two indexes directly.
 */
#include "link.h"

#include <chipmunk/chipmunk_structs.h>

typedef struct ray {
    uint32_t wall_categories;
    cpVect from, to;
    bool blocked;
    cpSegmentQueryInfo nearest;
} ray;

bool lam_link_has_trees(const cpSpace *space) {
    cpBBTree *sample = cpBBTreeAlloc();
    if (!sample) {
        return false;
    }
    cpSpatialIndex *tree = cpBBTreeInit(sample, NULL, NULL);
    const bool alike = tree->klass == space->staticShapes->klass;
    cpSpatialIndexFree(tree);
    return alike;
}

static void try_shape(void *shape, void *data) {
    ray *cast = data;
    cpSegmentQueryInfo hit;
    if (link_is_wall(cast->wall_categories, shape) &&
        cpShapeSegmentQuery(shape, cast->from, cast->to, 0, &hit) &&
        (!cast->blocked || hit.alpha < cast->nearest.alpha)) {
        cast->blocked = true;
        cast->nearest = hit;
    }
}

static cpFloat try_leaf(void *data, void *shape, void *unused) {
    (void)unused;
    const ray *cast = data;
    try_shape(shape, data);
    return cast->nearest.alpha;
}

/* A spatial hash stamps what a query visits, so workers must walk all its shapes instead. */
static void search(const lam_chipmunk *link, cpSpatialIndex *index, ray *cast) {
    if (link->has_trees) {
        cpSpatialIndexSegmentQuery(index, cast, cast->from, cast->to, 1, try_leaf, NULL);
    } else {
        cpSpatialIndexEach(index, try_shape, cast);
    }
}

static bool cast_ray(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const lam_chipmunk *link = user;
    if (!link->space || !lam_vec2_is_finite(from) || !lam_vec2_is_finite(to)) {
        return false;
    }
    ray cast = {link->wall_categories, link_widen(from), link_widen(to), .nearest.alpha = 1};
    search(link, link->space->staticShapes, &cast);
    if (link->wall_categories) {
        search(link, link->space->dynamicShapes, &cast);
    }
    if (cast.blocked && hit) {
        const bool inside = cast.nearest.alpha == 0;
        *hit = (lam_hit){(float)cast.nearest.alpha,
                         link_narrow(inside ? cpvzero : cast.nearest.normal)};
    }
    return cast.blocked;
}

lam_walls lam_chipmunk_walls(lam_chipmunk *link) {
    return (lam_walls){.cast = cast_ray, .user = link, .faces = lam_link_faces};
}
