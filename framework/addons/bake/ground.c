/* Merges a level's floors, and takes its obstacles out of them. */
#include "stages.h"

/* A corner that was meant to lie on another floor's slanting edge misses it by a rounding, and the
 * crack would be a wall. Floors swell by this many steps and shrink again, which closes it. */
#define SWELLING 2.0

/* In steps: whatever is narrower has no area to speak of. */
#define THIN 0.25

/* A corner sharper than about a ninth of a degree is blunted as it swells. */
#define MITRE_LIMIT 1024.0

static void add_points(workshop *shop, chain *line, const lam_vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lami_bake_chain_add(shop, line, workshop_position(shop, points[i]));
    }
}

static bool winds_round(workshop *shop, const chain *ring, const GEOSGeometry *face) {
    GEOSGeometry *inner = GEOSPointOnSurface_r(shop->geos, face);
    position at = {0};
    if (inner) {
        GEOSGeomGetX_r(shop->geos, inner, &at.x);
        GEOSGeomGetY_r(shop->geos, inner, &at.y);
    }
    lami_bake_discard(shop, inner);
    int32_t winding = 0;
    for (uint32_t i = 1; i < ring->count; i++) {
        const position from = ring->points[i - 1];
        const position to = ring->points[i];
        const int rise = (to.y > at.y) - (from.y > at.y);
        winding += rise * position_side(from, to, at) > 0 ? rise : 0;
    }
    return winding != 0;
}

static GEOSGeometry *swell(workshop *shop, GEOSGeometry *area, double steps) {
    GEOSGeometry *swollen =
        area ? GEOSBufferWithStyle_r(shop->geos, area, steps, 1, GEOSBUF_CAP_FLAT,
                                     GEOSBUF_JOIN_MITRE, MITRE_LIMIT)
             : NULL;
    lami_bake_discard(shop, area);
    return swollen;
}

/* A ring that crosses or touches itself divides the plane into faces. */
static GEOSGeometry *untangle(workshop *shop, const chain *ring) {
    pile parts = {0};
    lami_bake_pile_add(shop, &parts, lami_bake_line(shop, ring));
    GEOSGeometry *lines = lami_bake_pile_merge(shop, &parts);
    const GEOSGeometry *borders = lines;
    GEOSGeometry *faces = lines ? GEOSPolygonize_r(shop->geos, &borders, 1) : NULL;
    for (int i = 0; faces && i < GEOSGetNumGeometries_r(shop->geos, faces); i++) {
        const GEOSGeometry *face = GEOSGetGeometryN_r(shop->geos, faces, i);
        if (winds_round(shop, ring, face)) {
            lami_bake_pile_add(shop, &parts, lami_bake_copy(shop, face));
        }
    }
    lami_bake_discard(shop, faces);
    lami_bake_discard(shop, lines);
    return lami_bake_pile_merge(shop, &parts);
}

/* The parts of a ring that bound next to nothing. Merging may drop them, but they are solid. */
static GEOSGeometry *strands_of(workshop *shop, const chain *ring, const GEOSGeometry *area) {
    GEOSGeometry *core = swell(shop, lami_bake_copy(shop, area), -THIN / 2);
    return lami_bake_combine(shop, GEOSDifference_r, lami_bake_line(shop, ring),
                             swell(shop, core, THIN));
}

/* `strands` is NULL for a ring round open ground. */
static GEOSGeometry *fill(workshop *shop, const lam_vec2 *points, uint32_t count, pile *strands) {
    chain ring = {0};
    add_points(shop, &ring, points, count);
    add_points(shop, &ring, points, 1);
    GEOSGeometry *area = ring.count > 3 ? lami_bake_polygon(shop, &ring) : NULL;
    double narrowest = 0;
    if (area && GEOSisValid_r(shop->geos, area) == 1) {
        GEOSMinimumClearance_r(shop->geos, area, &narrowest);
    } else {
        lami_bake_discard(shop, area);
        area = untangle(shop, &ring);
    }
    if (strands && narrowest < THIN) {
        lami_bake_pile_add(shop, strands, strands_of(shop, &ring, area));
    }
    lami_bake_chain_release(shop, &ring);
    return area;
}

static GEOSGeometry *fill_shape(workshop *shop, const lam_bake_shape *shape, pile *strands,
                                pile *hole_strands) {
    GEOSGeometry *area = fill(shop, shape->points, shape->point_count, strands);
    if (shape->hole_count == 0) {
        return area;
    }
    pile holes = {0};
    for (uint32_t i = 0; i < shape->hole_count; i++) {
        const lam_polygon *hole = &shape->holes[i];
        lami_bake_pile_add(shop, &holes, fill(shop, hole->points, hole->point_count, hole_strands));
    }
    return lami_bake_combine(shop, GEOSDifference_r, area, lami_bake_pile_merge(shop, &holes));
}

static GEOSGeometry *merge_floors(workshop *shop, const lam_bake_def *def, pile *strands) {
    pile floors = {0};
    for (uint32_t i = 0; i < def->floor_count; i++) {
        GEOSGeometry *area = fill_shape(shop, &def->floors[i], NULL, strands);
        if (area && GEOSisEmpty_r(shop->geos, area)) {
            lami_bake_fail(shop, LAM_INVALID,
                           "bake: floor %u has no area: its points lie in a line, or its holes "
                           "cover it",
                           i);
        }
        lami_bake_pile_add(shop, &floors,
                           def->floor_count > 1 ? swell(shop, area, SWELLING) : area);
    }
    GEOSGeometry *merged = lami_bake_pile_merge(shop, &floors);
    return def->floor_count > 1 ? swell(shop, merged, -SWELLING) : merged;
}

ground lami_bake_ground(workshop *shop, const lam_bake_def *def) {
    pile lines = {0};
    GEOSGeometry *floors = merge_floors(shop, def, &lines);
    pile obstacles = {0};
    for (uint32_t i = 0; i < def->obstacle_count; i++) {
        lami_bake_pile_add(shop, &obstacles, fill_shape(shop, &def->obstacles[i], &lines, NULL));
    }
    chain line = {0};
    for (uint32_t i = 0; i < def->wall_count; i++) {
        line.count = 0;
        add_points(shop, &line, def->walls[i].points, def->walls[i].point_count);
        lami_bake_pile_add(shop, &lines, lami_bake_line(shop, &line));
    }
    lami_bake_chain_release(shop, &line);
    GEOSGeometry *open =
        lami_bake_combine(shop, GEOSDifference_r, floors, lami_bake_pile_merge(shop, &obstacles));
    return (ground){open,
                    lami_bake_combine(shop, GEOSIntersection_r, lami_bake_pile_merge(shop, &lines),
                                      lami_bake_copy(shop, open))};
}
