/* What the parts of smoothing share: smooth.c and taut.c move a path, and corners.c says where to.
 */
#ifndef LAMINA_TERRAIN_SMOOTH_H
#define LAMINA_TERRAIN_SMOOTH_H

#include "search.h"

/* How far an octagon's points stand out from the circle within it, in radii. */
#define OCTAGON_EXCESS 0.0824

/* A leg may seem dearer than those that it replaces by this share, through rounding alone. */
#define COST_ROUNDING 1e-7

typedef struct spot {
    double x, y;
} spot;

typedef struct peg {
    spot at;
    lam_vec2 wall; /* from there to the middle of the cell whose corner it stands by */
} peg;

typedef struct path_stop {
    lam_vec2 position;
    union {
        double cost;   /* of the leg to it */
        lam_vec2 wall; /* instead, while taut.c moves the path: as a peg's, or else zero */
    };
    bool settled; /* it would not move, and its neighbours have not moved since */
} path_stop;

/* A point of a path, and where its neighbours lie from it. */
typedef struct bend {
    lam_vec2 at;
    spot before, after;
    double slack; /* as terrain_slack() */
} bend;

/* The path is cut in two at the point being worked on, with room between the parts. */
typedef struct smoother {
    const tariff *rates;
    smooth_scratch *scratch;
    uint32_t done;  /* stops before the cut, at the start of the scratch's array */
    uint32_t ahead; /* stops after it, at the array's end */
    uint32_t peg_count;
    uint32_t changes_left;
    double work; /* in steps of a search */
    bool out_of_memory;
} smoother;

static inline double spot_cross(spot first, spot second) {
    return first.x * second.y - first.y * second.x;
}

static inline double spot_length(spot offset) {
    return sqrt(offset.x * offset.x + offset.y * offset.y);
}

static inline spot spot_scale(spot offset, double factor) {
    return (spot){offset.x * factor, offset.y * factor};
}

static inline spot spot_between(spot from, spot to) {
    return (spot){to.x - from.x, to.y - from.y};
}

static inline bool smoother_reserve(smoother *path, void *array, uint32_t *capacity, size_t needed,
                                    size_t size) {
    if (needed > *capacity &&
        !lam_reserve(&path->rates->terrain->allocator, array, capacity, needed, size)) {
        path->out_of_memory = true;
    }
    return !path->out_of_memory;
}

static inline path_stop *last_done(const smoother *path) {
    return &path->scratch->stops[path->done - 1];
}

/* The first is the point being worked on. */
static inline path_stop *stops_ahead(const smoother *path) {
    return &path->scratch->stops[path->scratch->stop_capacity - path->ahead];
}

static inline bool smoother_make_room(smoother *path, uint32_t more) {
    smooth_scratch *scratch = path->scratch;
    const uint32_t was = scratch->stop_capacity;
    if (!smoother_reserve(path, &scratch->stops, &scratch->stop_capacity,
                          (size_t)path->done + path->ahead + more, sizeof(path_stop))) {
        return false;
    }
    if (scratch->stop_capacity != was) {
        memmove(stops_ahead(path), &scratch->stops[was - path->ahead],
                path->ahead * sizeof(path_stop));
    }
    return true;
}

/* Puts the taut path before the cut, with its costs. False if the ground or the path needs more
 * care. There must be room for the points. */
bool lami_path_tighten(smoother *path, const lam_waypoint *points, uint32_t count);

/* Lists the pegs in the triangle of a bend, its legs cut to a length, and perhaps some just beyond
 * its third side. */
void lami_find_pegs(smoother *path, const bend *turn, double within);

/* Of the pegs in the list: whether one is at the bend's point. And the second leaves just those
 * that a string would touch, in order, and returns how many. */
bool lami_is_on_a_peg(const smoother *path, const bend *turn);
uint32_t lami_wind_string(const smoother *path, const bend *turn);

#endif
