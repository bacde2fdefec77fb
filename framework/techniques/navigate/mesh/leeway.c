/* Whether a line stays near a mesh. A body that is narrower than the mesh allows may stray from it
 * by the difference, which is what lets a jostled one carry on past a corner that its path grazes.
 *
 * A patch with a border round it is still convex, so it holds one stretch of the line.
 */
#include "parts.h"

/* In units of the lattice. */
typedef struct course {
    double x, y;
    double heading_x, heading_y; /* of length 1 */
    double leeway;
} course;

/* Distances along the line. */
typedef struct stretch {
    double from, to;
} stretch;

/* A point as seen from the line's start. */
typedef struct bearing {
    double ahead, left;
} bearing;

static bearing bearing_of(const course *line, spot at) {
    const double x = at.x - line->x;
    const double y = at.y - line->y;
    return (bearing){x * line->heading_x + y * line->heading_y,
                     y * line->heading_x - x * line->heading_y};
}

static void include(stretch *held, double from, double to) {
    held->from = from < held->from ? from : held->from;
    held->to = to > held->to ? to : held->to;
}

/* The border is made of a circle about each point, and each side moved outward. */
static stretch stretch_near(const lam_mesh *mesh, const mesh_patch *patch, const course *line) {
    stretch held = {HUGE_VAL, -HUGE_VAL};
    for (uint32_t i = patch->first; i < patch->first + patch->count; i++) {
        const spot start = mesh->sides[i].from;
        const spot end = side_end(mesh, &mesh->sides[i]);
        const bearing from = bearing_of(line, start);
        const bearing to = bearing_of(line, end);
        if (fabs(from.left) <= line->leeway) {
            const double half = sqrt(line->leeway * line->leeway - from.left * from.left);
            include(&held, from.ahead - half, from.ahead + half);
        }
        const bearing along = {to.ahead - from.ahead, to.left - from.left};
        const double outward = line->leeway / spot_distance(start, end);
        const double left = from.left - along.ahead * outward;
        if ((left < 0) != (left + along.left < 0)) {
            const double ahead =
                from.ahead + along.left * outward - along.ahead * left / along.left;
            include(&held, ahead, ahead);
        }
    }
    return held;
}

static int32_t on_lattice(double value) {
    return (int32_t)fmin(fmax(value, -LATTICE_REACH), LATTICE_REACH);
}

/* How far along the line the patches near one place on it reach. */
static double reach_from(const lam_mesh *mesh, const course *line, double distance) {
    const double x = line->x + line->heading_x * distance;
    const double y = line->y + line->heading_y * distance;
    const double range = line->leeway + LATTICE_ROUNDING;
    const box bounds = {{on_lattice(x - range), on_lattice(y - range)},
                        {on_lattice(x + range), on_lattice(y + range)}};
    double reach = -1;
    for (uint32_t cursor = 0, patch;
         (patch = box_tree_next(&mesh->patch_tree, bounds, &cursor)) != NOTHING;) {
        const stretch held = stretch_near(mesh, &mesh->patches[patch], line);
        reach = held.from <= distance && held.to > reach ? held.to : reach;
    }
    return reach;
}

bool lami_mesh_stays_near(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to, double leeway) {
    const double x = ((double)to.x - (double)from.x) / mesh->unit;
    const double y = ((double)to.y - (double)from.y) / mesh->unit;
    const double length = sqrt(x * x + y * y);
    const course line = {(double)from.x / mesh->unit, (double)from.y / mesh->unit,
                         length > 0 ? x / length : 1, length > 0 ? y / length : 0,
                         leeway / mesh->unit};
    for (double distance = 0;;) {
        const double reach = reach_from(mesh, &line, distance);
        if (reach >= length || reach <= distance) {
            return reach >= length;
        }
        distance = reach;
    }
}
