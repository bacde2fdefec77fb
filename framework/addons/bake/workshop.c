#include "workshop.h"

#include <float.h>
#include <string.h>

void lami_bake_fail(workshop *shop, lam_status status, const char *format, ...) {
    if (workshop_is_ok(shop)) {
        va_list values;
        va_start(values, format);
        lam_error_set_list(&shop->fault, status, format, values);
        va_end(values);
    }
}

void lami_bake_no_memory(workshop *shop) {
    lami_bake_fail(shop, LAM_NO_MEMORY, "out of memory baking a mesh");
}

static void hear_error(const char *message, void *user) {
    if (strstr(message, "bad_alloc")) {
        lami_bake_no_memory(user);
    } else {
        lami_bake_fail(user, LAM_FAILED, "bake: GEOS gave up: %s", message);
    }
}

/* A power of two is itself the last of the finer floats, so it takes their step. */
static double step_of(const lam_bake_def *def) {
    float largest = FLT_MIN / FLT_EPSILON;
    for (uint32_t i = 0; i < def->floor_count; i++) {
        for (uint32_t j = 0; j < def->floors[i].point_count; j++) {
            const lam_vec2 point = def->floors[i].points[j];
            largest = lam_max(largest, lam_max(fabsf(point.x), fabsf(point.y)));
        }
    }
    return (double)(largest - nextafterf(largest, 0));
}

void lami_bake_open(workshop *shop, const lam_bake_def *def) {
    *shop = (workshop){GEOS_init_r(), &def->allocator, step_of(def)};
    if (shop->geos) {
        GEOSContext_setErrorMessageHandler_r(shop->geos, hear_error, shop);
    } else {
        lami_bake_no_memory(shop);
    }
}

void lami_bake_close(workshop *shop) {
    if (shop->geos) {
        GEOS_finish_r(shop->geos);
    }
}

bool lami_bake_reserve(workshop *shop, void *array, uint32_t *capacity, size_t needed,
                       size_t size) {
    if (workshop_is_ok(shop) && !lam_reserve(shop->allocator, array, capacity, needed, size)) {
        lami_bake_no_memory(shop);
    }
    return workshop_is_ok(shop);
}

/* ---- Chains ---- */

void lami_bake_chain_add(workshop *shop, chain *line, position point) {
    if ((line->count == 0 || !position_equal(line->points[line->count - 1], point)) &&
        lami_bake_reserve(shop, &line->points, &line->capacity, (size_t)line->count + 1,
                          sizeof point)) {
        line->points[line->count++] = point;
    }
}

void lami_bake_chain_release(workshop *shop, chain *line) {
    lam_release(shop->allocator, line->points, line->capacity, sizeof *line->points);
    *line = (chain){0};
}

static GEOSCoordSequence *sequence_of(workshop *shop, const chain *line) {
    GEOSCoordSequence *sequence =
        workshop_is_ok(shop) ? GEOSCoordSeq_create_r(shop->geos, line->count, 2) : NULL;
    for (uint32_t i = 0; sequence && i < line->count; i++) {
        GEOSCoordSeq_setXY_r(shop->geos, sequence, i, line->points[i].x, line->points[i].y);
    }
    return sequence;
}

/* ---- Geometries ---- */

GEOSGeometry *lami_bake_line(workshop *shop, const chain *line) {
    GEOSCoordSequence *sequence = sequence_of(shop, line);
    return sequence ? GEOSGeom_createLineString_r(shop->geos, sequence) : NULL;
}

GEOSGeometry *lami_bake_polygon(workshop *shop, const chain *ring) {
    GEOSCoordSequence *sequence = sequence_of(shop, ring);
    GEOSGeometry *shell = sequence ? GEOSGeom_createLinearRing_r(shop->geos, sequence) : NULL;
    return shell ? GEOSGeom_createPolygon_r(shop->geos, shell, NULL, 0) : NULL;
}

void lami_bake_discard(workshop *shop, GEOSGeometry *geometry) {
    if (geometry) {
        GEOSGeom_destroy_r(shop->geos, geometry);
    }
}

GEOSGeometry *lami_bake_copy(workshop *shop, const GEOSGeometry *geometry) {
    return geometry ? GEOSGeom_clone_r(shop->geos, geometry) : NULL;
}

GEOSGeometry *lami_bake_combine(workshop *shop, geos_operation *operation, GEOSGeometry *first,
                                GEOSGeometry *second) {
    GEOSGeometry *result = workshop_is_ok(shop) ? operation(shop->geos, first, second) : NULL;
    lami_bake_discard(shop, first);
    lami_bake_discard(shop, second);
    return result;
}

/* ---- Piles ---- */

void lami_bake_pile_add(workshop *shop, pile *heap, GEOSGeometry *geometry) {
    if (lami_bake_reserve(shop, (void *)&heap->items, &heap->capacity, (size_t)heap->count + 1,
                          sizeof(GEOSGeometry *))) {
        heap->items[heap->count++] = geometry;
    } else {
        lami_bake_discard(shop, geometry);
    }
}

GEOSGeometry *lami_bake_pile_collect(workshop *shop, pile *heap) {
    GEOSGeometry *all = NULL;
    if (workshop_is_ok(shop)) {
        all = GEOSGeom_createCollection_r(shop->geos, GEOS_GEOMETRYCOLLECTION, heap->items,
                                          heap->count);
    } else {
        for (uint32_t i = 0; i < heap->count; i++) {
            lami_bake_discard(shop, heap->items[i]);
        }
    }
    lam_release(shop->allocator, (void *)heap->items, heap->capacity, sizeof(GEOSGeometry *));
    *heap = (pile){0};
    return all;
}

GEOSGeometry *lami_bake_pile_merge(workshop *shop, pile *heap) {
    GEOSGeometry *all = lami_bake_pile_collect(shop, heap);
    GEOSGeometry *merged = all ? GEOSUnaryUnion_r(shop->geos, all) : NULL;
    lami_bake_discard(shop, all);
    return merged;
}

/* ---- Rims ---- */

typedef struct tour {
    workshop *shop;
    rim_visitor *visit;
    void *user;
    chain rim;
} tour;

static void follow(tour *walk, const GEOSGeometry *line, bool backward) {
    GEOSContextHandle_t geos = walk->shop->geos;
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(geos, line);
    unsigned count = 0;
    GEOSCoordSeq_getSize_r(geos, sequence, &count);
    for (unsigned i = 0; i < count; i++) {
        position point = {0};
        GEOSCoordSeq_getXY_r(geos, sequence, backward ? count - 1 - i : i, &point.x, &point.y);
        lami_bake_chain_add(walk->shop, &walk->rim, point);
    }
}

static void hand_over(tour *walk) {
    if (workshop_is_ok(walk->shop) && walk->rim.count > 2) {
        walk->visit(walk->shop, &walk->rim, walk->user);
    }
    walk->rim.count = 0;
}

static void visit_ring(tour *walk, const GEOSGeometry *ring, bool is_hole) {
    GEOSContextHandle_t geos = walk->shop->geos;
    char turns_left = 0;
    GEOSCoordSeq_isCCW_r(geos, GEOSGeom_getCoordSeq_r(geos, ring), &turns_left);
    follow(walk, ring, (turns_left != 0) == is_hole);
    hand_over(walk);
}

static void visit_parts(tour *walk, const GEOSGeometry *geometry) {
    GEOSContextHandle_t geos = walk->shop->geos;
    if (!workshop_is_ok(walk->shop) || GEOSisEmpty_r(geos, geometry)) {
        return;
    }
    const int type = GEOSGeomTypeId_r(geos, geometry);
    if (type == GEOS_POLYGON) {
        visit_ring(walk, GEOSGetExteriorRing_r(geos, geometry), false);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(geos, geometry); i++) {
            visit_ring(walk, GEOSGetInteriorRingN_r(geos, geometry, i), true);
        }
    } else if (type == GEOS_LINESTRING) {
        follow(walk, geometry, false);
        follow(walk, geometry, true);
        hand_over(walk);
    } else if (type >= GEOS_MULTIPOINT) {
        for (int i = 0; i < GEOSGetNumGeometries_r(geos, geometry); i++) {
            visit_parts(walk, GEOSGetGeometryN_r(geos, geometry, i));
        }
    }
}

void lami_bake_visit_rims(workshop *shop, const GEOSGeometry *geometry, rim_visitor *visit,
                          void *user) {
    tour walk = {shop, visit, user};
    visit_parts(&walk, geometry);
    lami_bake_chain_release(shop, &walk.rim);
}
