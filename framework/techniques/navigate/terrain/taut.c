/* Pulls a path taut over ground that all costs the same, with few tests of its legs.
 *
 * A string that is wound round the pegs within a bend is clear, except in a gap that the body only
 * just fits, or at an end that hugs a corner. So this takes that on trust, and tests the legs once,
 * when the path is finished. A point on a peg remembers its wall, which mostly shows at a glance
 * that it must stay. */
#include "smooth.h"

/* In steps of a search: seeking the pegs of a bend or testing a leg, on a part of the map that is
 * not in the cache; and each cell of its way.
 */
#define STEPS_FOR_A_LOOK 1.6
#define STEPS_FOR_A_CELL 0.02

enum {
    CHANGES_FOR_A_POINT = 8, /* a path that needs more is going round in circles */
};

static spot offset_between(lam_vec2 from, lam_vec2 to) {
    return (spot){(double)to.x - (double)from.x, (double)to.y - (double)from.y};
}

static spot spot_of(lam_vec2 offset) {
    return (spot){(double)offset.x, (double)offset.y};
}

static void charge(smoother *path, spot way) {
    const double *density = path->rates->terrain->density;
    path->work +=
        STEPS_FOR_A_LOOK + STEPS_FOR_A_CELL * (fabs(way.x) * density[0] + fabs(way.y) * density[1]);
}

static bool is_open(smoother *path, lam_vec2 from, lam_vec2 to) {
    charge(path, offset_between(from, to));
    return lami_leg_is_open(path->rates->terrain, from, to, path->rates->radius);
}

/* Whether a point's wall lies within its bend. */
static bool is_held(const bend *turn, lam_vec2 wall) {
    const double side = spot_cross(turn->before, turn->after);
    return side * spot_cross(turn->before, spot_of(wall)) > 0 &&
           side * spot_cross(turn->after, spot_of(wall)) < 0;
}

/* Whether the leg that would cut the bend meets a wall where it is nearest to a peg's corner. */
static bool is_plainly_barred(const smoother *path, const bend *turn, const peg *by) {
    const lam_terrain *terrain = path->rates->terrain;
    const lam_cells *cells = &terrain->ground.cells;
    const spot corner = {
        by->at.x + (double)(by->wall.x - copysignf(cells->cell_size.x / 2, by->wall.x)),
        by->at.y + (double)(by->wall.y - copysignf(cells->cell_size.y / 2, by->wall.y))};
    const spot leg = spot_between(turn->before, turn->after);
    const spot out = spot_between(turn->before, corner);
    const double squared = leg.x * leg.x + leg.y * leg.y, ahead = out.x * leg.x + out.y * leg.y;
    if (!(ahead > 0 && ahead < squared)) {
        return false;
    }
    const double aside = spot_cross(leg, out);
    const double room = larger((double)path->rates->radius - 4 * turn->slack, 0);
    if (aside * aside < room * room * squared) {
        return true;
    }
    const spot origin = offset_between(turn->at, cells->origin);
    const double share = ahead / squared;
    const lam_cell cell = {
        (int32_t)((turn->before.x + leg.x * share - origin.x) * terrain->density[0]),
        (int32_t)((turn->before.y + leg.y * share - origin.y) * terrain->density[1])};
    /* A leg that only grazes the corner may be clear. */
    return aside * aside > 16 * turn->slack * turn->slack * squared &&
           passage_is_blocked(&terrain->ground, cell);
}

/* The leg may be clear by passing the peg's wall on the other side, or within the octagon. */
static bool may_cut(smoother *path, const bend *turn, const peg *by) {
    return !is_plainly_barred(path, turn, by) &&
           is_open(path, last_done(path)->position, stops_ahead(path)[1].position);
}

/* Puts the first so many pegs of the list in the place of the current point. */
static bool replace_point(smoother *path, const bend *turn, uint32_t count) {
    if (!smoother_make_room(path, count)) {
        return false;
    }
    path->ahead = path->ahead + count - 1;
    path_stop *fresh = stops_ahead(path);
    for (uint32_t i = 0; i < count; i++) {
        const peg *next = &path->scratch->pegs[i];
        const lam_vec2 position = {(float)((double)turn->at.x + next->at.x),
                                   (float)((double)turn->at.y + next->at.y)};
        fresh[i] = (path_stop){position, .wall = next->wall};
    }
    return true;
}

/* Returns whether it has moved. */
static bool move_point(smoother *path) {
    const path_stop *stop = stops_ahead(path);
    const lam_vec2 at = stop->position;
    const bend turn = {at, offset_between(at, last_done(path)->position),
                       offset_between(at, stop[1].position),
                       terrain_slack(path->rates->terrain, magnitude(at), path->rates->radius) / 2};
    if (is_held(&turn, stop->wall)) {
        return may_cut(path, &turn, &(peg){.wall = stop->wall}) && replace_point(path, &turn, 0);
    }
    if (spot_cross(turn.before, turn.after) == 0) {
        return replace_point(path, &turn, 0);
    }
    charge(path, spot_between(turn.before, turn.after));
    lami_find_pegs(path, &turn, HUGE_VAL);
    const bool stays = lami_is_on_a_peg(path, &turn);
    const uint32_t count = lami_wind_string(path, &turn);
    if (count == 0 || may_cut(path, &turn, &path->scratch->pegs[count / 2])) {
        return replace_point(path, &turn, 0);
    }
    return !stays && replace_point(path, &turn, count);
}

static bool move_points(smoother *path) {
    for (uint64_t changes_left = (uint64_t)path->ahead * CHANGES_FOR_A_POINT; path->ahead > 0;) {
        if (path->done == 0 || path->ahead == 1 || !move_point(path)) {
            path->scratch->stops[path->done++] = *stops_ahead(path);
            path->ahead--;
        } else if (changes_left-- == 0) {
            return false;
        } else {
            path->ahead++;
            *stops_ahead(path) = *last_done(path);
            path->done--;
        }
    }
    return !path->out_of_memory;
}

bool lami_path_tighten(smoother *path, const lam_waypoint *points, uint32_t count) {
    const lam_terrain *terrain = path->rates->terrain;
    if (tariff_varies(path->rates) || terrain->ground.cells.wrap_x ||
        terrain->ground.cells.wrap_y) {
        return false;
    }
    path->ahead = count;
    double spare = 0; /* by which it has become shorter */
    for (uint32_t i = 0; i < count; i++) {
        stops_ahead(path)[i] = (path_stop){points[i].position, .wall = {0, 0}};
        spare += i ? spot_length(offset_between(points[i - 1].position, points[i].position)) : 0;
    }
    if (!move_points(path)) {
        return false;
    }
    spare *= 1 + COST_ROUNDING;
    path_stop *stops = path->scratch->stops;
    stops[0].cost = 0;
    for (uint32_t i = 1; i < path->done; i++) {
        const double length = spot_length(offset_between(stops[i - 1].position, stops[i].position));
        stops[i].cost = length * (double)terrain->range.most;
        spare -= length;
        if (!is_open(path, stops[i - 1].position, stops[i].position)) {
            return false;
        }
    }
    return spare >= 0;
}
