/* What the two halves of smoothing share: smooth.c moves a path, and corners.c says where to. */
#ifndef LAMINA_TERRAIN_SMOOTH_H
#define LAMINA_TERRAIN_SMOOTH_H

#include "search.h"

/* How far an octagon's points stand out from the circle within it, in radii. */
#define OCTAGON_EXCESS 0.0824

typedef struct spot {
    double x, y;
} spot;

/* A point of a path, and where its neighbours lie from it. */
typedef struct bend {
    lam_vec2 at;
    spot before, after;
    double slack; /* as lami_sight_slack() */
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

/* Lists the pegs in the triangle of a bend, its legs cut to a length, and perhaps some just beyond
 * its third side. */
void lami_find_pegs(smoother *path, const bend *turn, double within);

#endif
