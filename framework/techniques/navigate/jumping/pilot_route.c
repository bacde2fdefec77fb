/* Where a pilot is going, and by which link it goes next. */
#include "pilot.h"

/* It looks for somewhere to flee or roam to within the time that it takes to run so many cells. */
static const float OUTLOOK = 24;

/* For one who flees, a cell of the way there takes off this share of a cell of distance gained. */
static const float WEARINESS = 0.25f;

/* It does not flee past a threat that is within so many cells of its own height. */
static const float IN_THE_WAY = 2;

/* Added to the prospect of a place from which the goal cannot be reached. */
static const float DEAD_END = 1e6f;

enum {
    SEARCH_STEPS = 1500, /* about a third of a millisecond */
    ROUTE_TICKS = 8,     /* for which a route stands although the graph or the goal is changing */
    FLIGHT_TICKS = 20,   /* and a place to flee to */
    SHUN_TICKS = 600,
};

static lam_graph_route ask(jump_trip *trip, const lam_graph_query *query) {
    trip->search->shunned = trip->pilot->shunned;
    trip->search->shunned_count = LAM_JUMP_SHUNNED;
    return lami_jump_search_ask(trip->search, query, trip->error);
}

static float safety(const jump_trip *trip, const lam_graph_stop *stop) {
    const lam_vec2 at = trip->jumps->places[stop->node].at;
    const lam_vec2 threat = trip->goal;
    const bool passes = (at.x - threat.x) * (trip->body.at.x - threat.x) < 0 &&
                        fabsf(threat.y - trip->body.at.y) < IN_THE_WAY;
    const float distance = lam_vec2_length(lam_vec2_subtract(at, threat));
    return passes ? 0 : distance - WEARINESS * (float)stop->cost * trip->jumps->build.speed;
}

/* Somewhere to flee or to roam to. */
static uint32_t pick_place(jump_trip *trip) {
    ask(trip, &(lam_graph_query){
                  trip->here, .method = LAM_GRAPH_DIJKSTRA, .aim = LAM_GRAPH_EVERYTHING,
                  .range = OUTLOOK / trip->jumps->build.speed, .step_limit = SEARCH_STEPS});
    trip->pilot->stale = trip->search->stale + 1;
    uint32_t best = trip->here;
    float most = -INFINITY;
    uint32_t count = 0;
    lam_graph_stop stop;
    for (; lam_graph_search_reached(trip->search->search, count, &stop); count++) {
        if (safety(trip, &stop) > most) {
            most = safety(trip, &stop);
            best = (uint32_t)stop.node;
        }
    }
    if (trip->wish->kind == LAM_JUMP_ROAM && count > 0) {
        lam_graph_search_reached(trip->search->search, trip->wish->luck % count, &stop);
        best = (uint32_t)stop.node;
    }
    return best;
}

static uint32_t choose_goal(jump_trip *trip) {
    lam_jump_pilot *pilot = trip->pilot;
    const uint32_t kept = jump_kept(trip->jumps, pilot->goal);
    const lam_jump_wish_kind kind = trip->wish->kind;
    if (kind == LAM_JUMP_FLEE || kind == LAM_JUMP_ROAM) {
        const bool ended = pilot->end == trip->here + 1 && pilot->route_age >= ROUTE_TICKS;
        if (kept != JUMP_NO_SITE &&
            (kind == LAM_JUMP_FLEE ? pilot->goal_age < FLIGHT_TICKS : !ended)) {
            return kept;
        }
        pilot->goal_age = 0;
        return pick_place(trip);
    }
    /* What is off the grid, or far from any floor, is approached along the pilot's own height. */
    uint32_t site = lami_jump_beneath(trip->jumps, trip->goal);
    const float x = lam_clamp(trip->goal.x, 0.5f, (float)trip->jumps->length - 0.5f);
    site = site != JUMP_NO_SITE ? site
                                : lami_jump_beneath(trip->jumps, lam_vec2_make(x, trip->body.at.y));
    return site != JUMP_NO_SITE ? site : kept != JUMP_NO_SITE ? kept : trip->here;
}

/* The last place that a route walks to from this stop. */
static uint32_t end_of_walk(const lam_graph_route *route, uint32_t stop) {
    while (stop + 1 < route->count && route->stops[stop + 1].label == 0) {
        stop++;
    }
    return (uint32_t)route->stops[stop].node;
}

static void find_route(jump_trip *trip, uint32_t goal) {
    lam_jump_pilot *pilot = trip->pilot;
    const lam_graph_route route = ask(
        trip, &(lam_graph_query){trip->here, goal, .step_limit = SEARCH_STEPS, .partial = true});
    const uint32_t stale = trip->search->stale;
    pilot->stale = stale != JUMP_NO_SITE ? stale + 1 : pilot->stale;
    pilot->route = route.status == LAM_PATH_FOUND              ? JUMP_WHOLE_ROUTE
                   : stale != JUMP_NO_SITE || route.count == 0 ? JUMP_UNSURE_ROUTE
                   : route.cut_short                           ? JUMP_LONG_ROUTE
                                                               : JUMP_NEAREST_ROUTE;
    const uint32_t from = pilot->from;
    pilot->end = 1 + (route.count > 0 ? (uint32_t)route.stops[route.count - 1].node : trip->here);
    pilot->from = pilot->target = pilot->stone = pilot->onward = 0;
    for (uint32_t i = 1; i < route.count; i++) {
        if (route.stops[i].label == 0) {
            continue;
        }
        const jump_attempt *leg = &trip->jumps->attempts[route.stops[i].label];
        if (pilot->route == JUMP_UNSURE_ROUTE) {
            /* A jump may not be undone, so it is not made on a guess. */
            pilot->end = leg->from + 1;
        } else {
            pilot->from = leg->from + 1;
            pilot->target = leg->target + 1;
            pilot->stone = leg->stone + 1;
            pilot->onward = end_of_walk(&route, i) + 1;
        }
        break;
    }
    pilot->failures = pilot->from == from ? pilot->failures : 0;
    pilot->here = trip->here + 1;
    pilot->goal = goal + 1;
    pilot->revision = trip->jumps->revision;
    pilot->route_age = 0;
}

void lami_jump_pilot_route(jump_trip *trip) {
    lam_jump_pilot *pilot = trip->pilot;
    if (pilot->shun_age > SHUN_TICKS && pilot->shunned[0] != pilot->shunned[1]) {
        for (uint32_t i = 0; i < LAM_COUNT(pilot->shunned); i++) {
            pilot->shunned[i] = 0;
        }
        pilot->route = JUMP_NO_ROUTE;
    }
    const uint32_t goal = choose_goal(trip);
    const bool changed = pilot->revision != trip->jumps->revision;
    const bool broken = jump_kept(trip->jumps, pilot->end) == JUMP_NO_SITE ||
                        (pilot->from != 0 && !lami_jump_pilot_leg(pilot, trip->jumps));
    if (pilot->route == JUMP_NO_ROUTE || broken || pilot->here != trip->here + 1 ||
        pilot->goal != goal + 1 ||
        (pilot->route_age >= ROUTE_TICKS && (changed || pilot->route == JUMP_UNSURE_ROUTE))) {
        find_route(trip, goal);
    }
}

const jump_attempt *lami_jump_pilot_leg(const lam_jump_pilot *pilot, const lam_jumps *jumps) {
    const uint32_t from = jump_kept(jumps, pilot->from);
    if (from == JUMP_NO_SITE || jump_kept(jumps, pilot->target) == JUMP_NO_SITE ||
        (pilot->stone != 0 && jump_kept(jumps, pilot->stone) == JUMP_NO_SITE)) {
        return NULL;
    }
    for (uint32_t number = jumps->places[from].first; number;) {
        const jump_attempt *attempt = &jumps->attempts[number];
        if (attempt->target + 1 == pilot->target && attempt->stone + 1 == pilot->stone) {
            return attempt->to != JUMP_NO_SITE ? attempt : NULL;
        }
        number = attempt->next;
    }
    return NULL;
}

float lami_jump_pilot_prospect(jump_trip *trip, uint32_t site) {
    const lam_vec2 at = trip->jumps->places[site].at;
    const lam_jump_wish_kind kind = trip->wish->kind;
    const uint32_t goal = kind == LAM_JUMP_ARRIVE || kind == LAM_JUMP_CHARGE
                              ? lami_jump_beneath(trip->jumps, trip->goal)
                              : jump_kept(trip->jumps, trip->pilot->goal);
    if (goal == JUMP_NO_SITE) {
        return lam_vec2_length(lam_vec2_subtract(at, trip->body.at));
    }
    const lam_graph_route route =
        ask(trip, &(lam_graph_query){site, goal, .step_limit = SEARCH_STEPS / 4});
    const float apart = lam_vec2_length(lam_vec2_subtract(at, trip->jumps->places[goal].at));
    return route.status == LAM_PATH_FOUND ? (float)route.cost : DEAD_END + apart;
}
