/* Pulls a path taut.
 *
 * Each change replaces the two legs at one point with others that are open and no dearer, so the
 * path is sound at every moment, whatever the radius, costs and danger. The points on either side
 * are then looked at again, until none will move. Where it can, taut.c does the same for less. */
#include "smooth.h"

#include <float.h>

/* On weighted ground, in cells of the cheapest kind: what is worth moving a point for, and what is
 * worth another point. */
#define WORTH_A_MOVE 0.01
#define WORTH_A_POINT 0.1

/* Its shortest move, in cells. No multiple of it leads from a centre to a boundary between costs.
 */
#define LEAST_NUDGE 0.11

/* Pricing and testing a leg takes about this many steps of a search, and this many more for each
 * cell along it. */
#define STEPS_FOR_A_LEG 0.6
#define STEPS_FOR_A_CELL 0.075
#define MOST_WORK 1e9

enum {
    CHANGES_FOR_A_POINT = 64, /* far more than are ever needed; it bounds the time */
    SLIDE_HALVINGS = 12,
    NUDGE_SIZES = 4,
    NUDGE_GROWTH = 3,
};

static spot offset_to(const smoother *path, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 offset = lam_plane_offset(&path->rates->terrain->plane, from, to);
    return (spot){(double)offset.x, (double)offset.y};
}

static lam_vec2 place_of(const smoother *path, const bend *turn, spot offset) {
    return terrain_wrap(path->rates->terrain, (lam_vec2){(float)((double)turn->at.x + offset.x),
                                                         (float)((double)turn->at.y + offset.y)});
}

static bool is_open(const smoother *path, lam_vec2 from, lam_vec2 to) {
    return lami_leg_is_open(path->rates->terrain, from, to, path->rates->radius);
}

static double price(smoother *path, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 size = path->rates->terrain->ground.cells.cell_size;
    const spot way = offset_to(path, from, to);
    const double cells = fabs(way.x) / (double)size.x + fabs(way.y) / (double)size.y;
    path->work += STEPS_FOR_A_LEG + STEPS_FOR_A_CELL * cells;
    return lami_tariff_leg(path->rates, from, to, NULL);
}

/* Puts a chain of points in the place of the current one, if its legs are open and it saves more
 * than `saving`. */
static bool try_chain(smoother *path, const bend *turn, const peg *chain, uint32_t count,
                      double saving) {
    if (!smoother_make_room(path, 2 * count + 1)) {
        return false;
    }
    path_stop *fresh = last_done(path) + 1, *old = stops_ahead(path);
    double left = old[0].cost + old[1].cost - saving;
    for (uint32_t i = 0; i <= count && left > 0; i++) {
        const lam_vec2 to = i < count ? place_of(path, turn, chain[i].at) : old[1].position;
        fresh[i] = (path_stop){to, .cost = price(path, (fresh + i - 1)->position, to)};
        left -= fresh[i].cost;
    }
    if (!(left > 0)) {
        return false;
    }
    for (uint32_t i = 0; i <= count; i++) {
        if (!is_open(path, (fresh + i - 1)->position, fresh[i].position)) {
            return false;
        }
    }
    path->ahead = path->ahead + count - 1;
    memcpy(stops_ahead(path), fresh, (count + 1) * sizeof *fresh);
    return true;
}

static bool drop(smoother *path, const bend *turn) {
    const path_stop *old = stops_ahead(path);
    return try_chain(path, turn, NULL, 0, -COST_ROUNDING * (old[0].cost + old[1].cost) - DBL_MIN);
}

/* ---- Round walls ---- */

/* A diagonal from centre to centre that grazes a corner is clear, but not open. With a point on it
 * that is no centre, it is both. */
static bool break_diagonal(smoother *path, const bend *turn, double saving) {
    const lam_vec2 from = last_done(path)->position, to = stops_ahead(path)[1].position;
    const lam_vec2 size = path->rates->terrain->ground.cells.cell_size;
    const spot way = spot_between(turn->before, turn->after);
    const spot corner = {turn->before.x + copysign((double)size.x / 2, way.x),
                         turn->before.y + copysign((double)size.y / 2, way.y)};
    return !is_open(path, from, to) &&
           lam_terrain_is_clear(path->rates->terrain, from, to, path->rates->radius) &&
           try_chain(path, turn, &(peg){corner}, 1, saving);
}

/* An end of the path may lie between a corner's circle and its octagon, where no peg serves. The
 * point next to it slides along its legs instead, as far as the wall lets it. */
static bool slide(smoother *path, const bend *turn, double saving) {
    for (uint32_t i = 0; i < 2 * SLIDE_HALVINGS; i++) {
        const spot move = spot_scale(i % 2 ? turn->after : turn->before, 0.5 / (1 << i / 2));
        if (try_chain(path, turn, &(peg){move}, 1, saving)) {
            return true;
        }
    }
    return false;
}

static bool pull(smoother *path, const bend *turn) {
    if (spot_cross(turn->before, turn->after) == 0) {
        return false;
    }
    /* Most points that are looked at again are where they should be, which is quick to see. */
    lami_find_pegs(path, turn, turn->slack);
    if (lami_is_on_a_peg(path, turn)) {
        return false;
    }
    lami_find_pegs(path, turn, HUGE_VAL);
    const uint32_t count = lami_wind_string(path, turn);
    const path_stop *old = stops_ahead(path);
    const double saving = COST_ROUNDING * (old[0].cost + old[1].cost);
    if (count > 0 ? try_chain(path, turn, path->scratch->pegs, count, saving)
                  : break_diagonal(path, turn, saving)) {
        return true;
    }
    return !tariff_varies(path->rates) && slide(path, turn, saving);
}

/* ---- Over weighted ground, where the best place for a point is found by trial ---- */

static bool nudge_by(smoother *path, const bend *turn, double distance, double cell_cost) {
    const spot back = spot_scale(turn->before, smaller(distance / spot_length(turn->before), 0.5));
    const spot on = spot_scale(turn->after, smaller(distance / spot_length(turn->after), 0.5));
    const peg moves[] = {{back},          {on}, {{distance, 0}}, {{-distance, 0}}, {{0, distance}},
                         {{0, -distance}}};
    for (uint32_t i = 0; i < LAM_COUNT(moves); i++) {
        if (try_chain(path, turn, &moves[i], 1, WORTH_A_MOVE * cell_cost)) {
            return true;
        }
    }
    /* The first two together cut the corner. */
    return try_chain(path, turn, moves, 2, WORTH_A_POINT * cell_cost);
}

static bool nudge(smoother *path, const bend *turn) {
    const lam_terrain *terrain = path->rates->terrain;
    const lam_vec2 size = terrain->ground.cells.cell_size;
    const double cell = (double)lam_min(size.x, size.y);
    double distance = LEAST_NUDGE * cell;
    for (uint32_t i = 1; i < NUDGE_SIZES; i++) {
        distance *= NUDGE_GROWTH;
    }
    for (uint32_t i = 0; i < NUDGE_SIZES; i++) {
        if (nudge_by(path, turn, distance, cell * (double)terrain->range.least)) {
            return true;
        }
        distance /= NUDGE_GROWTH;
    }
    return false;
}

/* ---- The whole path ---- */

typedef bool path_change(smoother *path, const bend *turn);

static bool drop_or_pull(smoother *path, const bend *turn) {
    return drop(path, turn) || pull(path, turn);
}

static bool any_change(smoother *path, const bend *turn) {
    return drop_or_pull(path, turn) ||
           (spot_length(turn->before) > 0 && spot_length(turn->after) > 0 && nudge(path, turn));
}

static bool change_point(smoother *path, path_change *change) {
    const path_stop *old = stops_ahead(path);
    const lam_vec2 at = old->position;
    const bend turn = {at, offset_to(path, at, last_done(path)->position),
                       offset_to(path, at, old[1].position),
                       terrain_slack(path->rates->terrain, magnitude(at), path->rates->radius) / 2};
    return change(path, &turn);
}

/* Takes the stops that are before the cut, and leaves them there. */
static void settle(smoother *path, path_change *change) {
    for (; path->done > 0; path->done--) {
        path->ahead++;
        *stops_ahead(path) = *last_done(path);
        stops_ahead(path)->settled = false;
    }
    while (path->ahead > 0) {
        if (path->done == 0 || path->ahead == 1 || stops_ahead(path)->settled ||
            path->changes_left == 0 || !change_point(path, change)) {
            path->scratch->stops[path->done++] = *stops_ahead(path);
            path->ahead--;
            last_done(path)->settled = true;
        } else {
            path->changes_left--;
            path->ahead++;
            *stops_ahead(path) = *last_done(path);
            stops_ahead(path)->settled = false;
            path->done--;
        }
    }
}

static void smooth_with_care(smoother *path, const lam_waypoint *points, uint32_t count) {
    path->changes_left =
        count < UINT32_MAX / CHANGES_FOR_A_POINT ? count * CHANGES_FOR_A_POINT : UINT32_MAX;
    path->done = count;
    path->ahead = 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 to = points[i].position;
        path->scratch->stops[i] =
            (path_stop){to, .cost = i ? price(path, points[i - 1].position, to) : 0};
    }
    settle(path, drop_or_pull);
    if (tariff_varies(path->rates)) {
        settle(path, any_change);
    }
}

bool lami_path_smooth(const tariff *rates, smooth_scratch *scratch, lam_pathfinder *finder,
                      uint32_t count, double *cost, uint32_t *steps) {
    smoother path = {rates, scratch};
    lam_waypoint *points = lam_pathfinder_points(finder, count);
    if (!smoother_make_room(&path, count)) {
        return false;
    }
    if (!lami_path_tighten(&path, points, count) && !path.out_of_memory) {
        smooth_with_care(&path, points, count);
    }
    const path_stop *stops = scratch->stops;
    if (path.done == 2 &&
        spot_length(offset_to(&path, stops[0].position, stops[1].position)) == 0) {
        count = 1; /* it goes nowhere */
    } else {
        count = path.done;
    }
    points = path.out_of_memory ? NULL : lam_pathfinder_points(finder, count);
    *cost = 0;
    *steps = (uint32_t)smaller(path.work, MOST_WORK);
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = (lam_waypoint){stops[i].position};
        *cost += stops[i].cost;
    }
    return points != NULL;
}

bool lami_smooth_reserve(smooth_scratch *scratch, uint32_t points, const lam_allocator *allocator) {
    return lam_reserve(allocator, &scratch->stops, &scratch->stop_capacity, points,
                       sizeof(path_stop)) &&
           lam_reserve(allocator, &scratch->pegs, &scratch->peg_capacity, points, sizeof(peg));
}

void lami_smooth_release(smooth_scratch *scratch, const lam_allocator *allocator) {
    lam_release(allocator, scratch->stops, scratch->stop_capacity, sizeof(path_stop));
    lam_release(allocator, scratch->pegs, scratch->peg_capacity, sizeof(peg));
}
