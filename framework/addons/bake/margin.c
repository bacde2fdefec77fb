/* Takes a margin of one radius off the open ground.
 *
 * GEOS's own buffer would not do. It draws arcs by their chords, which pass too near a corner; it
 * first simplifies the outline, by a share of the radius; and it calls the C library's
 * trigonometry. Here each edge gets a convex pad, whose arc is drawn by tangents.
 */
#include "stages.h"

/* Rounding to whole steps moves a rim by less than one. A margin that is this much too thin leaves
 * a passage of just the body's width open; and one at least this thick keeps a thin wall shut. */
#define SPARE_STEPS 1.5

/* It lets a right angle be rounded in two bends. */
#define DEFAULT_TOLERANCE 0.1f

#define NEEDLE_ANGLE 0x1p-30

typedef struct padder {
    workshop *shop;
    double reach;
    double least_cosine; /* of the angle that one bend may turn through */
    chain outline;       /* of the pad in hand, in no order */
    pile pads;
} padder;

static position advance(position from, position heading, double distance) {
    return (position){from.x + heading.x * distance, from.y + heading.y * distance};
}

static position unit(double x, double y) {
    const double length = sqrt(x * x + y * y);
    return (position){x / length, y / length};
}

static position normal_of(position from, position to) {
    return unit(from.y - to.y, to.x - from.x);
}

/* Adds where the tangents meet, as their normal turns right from `first` to `last`: at every bend,
 * or only at the last. Halving an angle needs no trigonometry. */
static void add_bends(padder *work, position corner, position first, position last, bool every) {
    const double cosine = first.x * last.x + first.y * last.y;
    const position sum = {first.x + last.x, first.y + last.y};
    if (cosine >= work->least_cosine) {
        lami_bake_chain_add(work->shop, &work->outline,
                            advance(corner, sum, work->reach / (1 + cosine)));
        return;
    }
    const position middle =
        cosine > 0 ? unit(sum.x, sum.y) : unit(first.y - last.y, last.x - first.x);
    if (every) {
        add_bends(work, corner, first, middle, true);
    }
    add_bends(work, corner, middle, last, every);
}

/* Whether the rim juts into the open at a point. The end of a thin wall does, and so may any tip
 * that is too sharp for doubles to judge. */
static bool juts(position before, position at, position after) {
    const double back = (at.x - before.x) * (at.x - after.x) + (at.y - before.y) * (at.y - after.y);
    return position_side(before, at, after) <= fmax(back, 0) * NEEDLE_ANGLE;
}

/* A pad reaches from the last bend round its edge's start to the last round its end, so neighbours
 * share a point exactly. Behind and beyond the edge it has half the reach, so that they overlap. */
static void add_pad(padder *work, position before, position from, position to, position after) {
    workshop *shop = work->shop;
    const position normal = normal_of(from, to);
    const position heading = {normal.y, -normal.x};
    const double half = work->reach / 2;
    work->outline.count = 0;
    if (juts(before, from, to)) {
        add_bends(work, from, normal_of(before, from), normal, false);
    } else {
        lami_bake_chain_add(shop, &work->outline, advance(from, normal, work->reach));
    }
    if (juts(from, to, after)) {
        add_bends(work, to, normal, normal_of(to, after), true);
    } else {
        lami_bake_chain_add(shop, &work->outline, advance(to, normal, work->reach));
    }
    lami_bake_chain_add(shop, &work->outline, advance(advance(to, heading, half), normal, -half));
    lami_bake_chain_add(shop, &work->outline,
                        advance(advance(from, heading, -half), normal, -half));
    GEOSGeometry *points = lami_bake_line(shop, &work->outline);
    lami_bake_pile_add(shop, &work->pads, points ? GEOSConvexHull_r(shop->geos, points) : NULL);
    lami_bake_discard(shop, points);
}

static void pad_rim(workshop *shop, const chain *rim, void *user) {
    const uint32_t count = rim->count - 1;
    for (uint32_t i = 0; i < count && workshop_is_ok(shop); i++) {
        add_pad(user, rim->points[(i + count - 1) % count], rim->points[i], rim->points[i + 1],
                rim->points[(i + 2) % count]);
    }
}

GEOSGeometry *lami_bake_keep_margin(workshop *shop, const ground *level, const lam_bake_def *def) {
    const double reach = fmax((double)def->radius / shop->step - SPARE_STEPS, SPARE_STEPS);
    const float tolerance = lam_or_default(def->tolerance, def->radius * DEFAULT_TOLERANCE);
    /* A bend lies out from its corner by the reach over the cosine of half its angle. */
    const double half_cosine = reach / (reach + fmax((double)tolerance / shop->step, 1));
    padder work = {shop, reach, fmax(2 * half_cosine * half_cosine - 1, -0x1p-20)};
    lami_bake_visit_rims(shop, level->open, pad_rim, &work);
    lami_bake_visit_rims(shop, level->thin_walls, pad_rim, &work);
    lami_bake_chain_release(shop, &work.outline);
    GEOSGeometry *exact =
        lami_bake_combine(shop, GEOSDifference_r, lami_bake_copy(shop, level->open),
                          lami_bake_pile_merge(shop, &work.pads));
    GEOSGeometry *rounded = exact ? GEOSGeom_setPrecision_r(shop->geos, exact, 1, 0) : NULL;
    lami_bake_discard(shop, exact);
    return rounded;
}
