/* Slides a strand's nodes, within their bounds, to lessen its curvature or its time. */
#ifndef LAMINA_LINE_DESCENT_H
#define LAMINA_LINE_DESCENT_H

#include "band.h"
#include "strand.h"

#include <lamina/techniques/navigate/raceline.h>

/* Room to work in. */
typedef struct lami_descent {
    lami_band band;
    lami_strand_bend *bends;
    struct lami_descent_span *spans;
} lami_descent;

bool lami_descent_make(lami_descent *descent, uint32_t most_nodes, lam_arena *arena);

typedef struct lami_descent_pace {
    /* How hard limits repel at first and at last, as shares of the mean cost of a span. */
    double first_barrier, last_barrier;
} lami_descent_pace;

typedef struct lami_descent_def {
    lami_descent_pace pace;
    /* For time: a complete car. The nodes' energies must be near what it can do. */
    const lam_car_limits *car;
    /* For time: a change of curvature costs as if it were felt over this length and time. */
    double easing_length, easing_time;
    /* For curvature: above 0, nodes are drawn to the middle, and smoothed over about this far. */
    double tether;
} lami_descent_def;

/* Always leaves the shifts within their bounds. */
void lami_descend(lami_descent *descent, const lami_descent_def *def, lami_strand *strand);

#endif
