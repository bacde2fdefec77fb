/* Where two stretches cross, or touch so that no wall fits between them, the later one is raised
 * over the earlier.
 */
#include "site.h"

#define TOUCHING 0.7f      /* a gap with no room for a wall */
#define OTHER_STRETCH 60.f /* along the track; nearer than this it is the same bend */
#define RAMP 10.0f         /* so that a car is wholly on a level before the roads meet */

enum {
    MAX_BRIDGES = 64
};

/* Stations. These are not wrapped, so that `from` is never above `to`. */
typedef struct span {
    int from, to;
} span;

static float gap_between(const circuit_site *site, int first, int second) {
    const site_station *one = site_at(site, first), *other = site_at(site, second);
    return site_distance(one->center, other->center) -
           one->width[site_side_toward(one, other->center)] -
           other->width[site_side_toward(other, one->center)];
}

static bool is_beside(const circuit_site *site, int at, span other, float spread) {
    for (int index = other.from; index <= other.to; index++) {
        if (gap_between(site, at, index) < spread) {
            return true;
        }
    }
    return false;
}

static bool grow(const circuit_site *site, span *own, span other, float spread) {
    const bool back = is_beside(site, own->from - 1, other, spread);
    const bool forward = is_beside(site, own->to + 1, other, spread);
    own->from -= back;
    own->to += forward;
    return back || forward;
}

/* Lengthens both until the roads are `spread` apart. False if they run into each other first, as
 * the legs of a hairpin do. */
static bool grow_both(const circuit_site *site, span *lower, span *upper, float spread) {
    const int ramp = site_steps(site, RAMP);
    for (bool growing = true; growing;) {
        growing = grow(site, lower, *upper, spread);
        growing = grow(site, upper, *lower, spread) || growing;
        if (upper->from - lower->to <= 3 * ramp ||
            lower->from + site->count - upper->to <= 3 * ramp) {
            return false;
        }
    }
    *lower = (span){lower->from - ramp, lower->to + ramp};
    *upper = (span){upper->from - ramp, upper->to + ramp};
    return true;
}

static void mark(const circuit_site *site, span stations) {
    for (int at = stations.from; at <= stations.to; at++) {
        site_at(site, at)->at_bridge = true;
    }
}

static int nearest_station(const circuit_site *site, span own, span other) {
    int best = own.from;
    float least = FLT_MAX;
    for (int at = own.from; at <= own.to; at++) {
        for (int index = other.from; index <= other.to; index++) {
            const float distance =
                site_distance(site_at(site, at)->center, site_at(site, index)->center);
            best = distance < least ? at : best;
            least = lam_min(least, distance);
        }
    }
    return best;
}

static bool span_over(const circuit_site *site, int below, int above, circuit_bridge *bridge) {
    static const float spreads[] = {8, 2 * TOUCHING}; /* room for run-off, or else for a wall */
    for (size_t index = 0; index < LAM_COUNT(spreads); index++) {
        span lower = {below, below}, upper = {above, above};
        if (grow_both(site, &lower, &upper, spreads[index])) {
            mark(site, lower);
            mark(site, upper);
            /* Half a step more, so that rounding leaves out neither end. */
            const lam_racetrack *track = site->circuit->track;
            const float half = site->step / 2;
            *bridge = (circuit_bridge){
                lam_racetrack_wrap(track, site_along(site, upper.from) - half),
                site_along(site, upper.to) + half,
                site_along(site, nearest_station(site, lower, upper)),
                lam_racetrack_wrap(track, site_along(site, lower.from) - half),
                site_along(site, lower.to) + half,
            };
            return true;
        }
    }
    return false;
}

static bool needs_bridge(const circuit_site *site, int at, int other) {
    const float direct = site_distance(site->stations[at].center, site->stations[other].center);
    return site_between(site, at, other) > lam_max(OTHER_STRETCH, 2 * direct) &&
           gap_between(site, at, other) < TOUCHING && !site_is_apart(site, at, other);
}

bool site_build_bridges(circuit_site *site) {
    game_circuit *circuit = site->circuit;
    circuit_bridge *bridges = lam_draft_allocate(site->shelf, MAX_BRIDGES, sizeof *bridges);
    circuit->bridges = bridges;
    const float range = 2 * site->widest + TOUCHING;
    for (int at = 0; bridges && at < site->count; at++) {
        for (int other = at; site_next_near(site, site->stations[at].center, range, &other);) {
            if (!needs_bridge(site, at, other)) {
                continue;
            }
            if (circuit->bridge_count == MAX_BRIDGES) {
                lam_draft_fault_at(site->shelf, site->place, LAM_INVALID,
                                   "the track crosses or touches itself more than %d times; are "
                                   "its points in the order of travel?",
                                   MAX_BRIDGES);
                return false;
            }
            if (span_over(site, at, other, &bridges[circuit->bridge_count])) {
                circuit->bridge_count++;
            } else {
                other += site_steps(site, OTHER_STRETCH); /* its neighbours would fail alike */
            }
        }
    }
    return bridges != NULL;
}
