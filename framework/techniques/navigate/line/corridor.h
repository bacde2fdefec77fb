/* A track's edges, and how far they let a strand's nodes slide. */
#ifndef LAMINA_LINE_CORRIDOR_H
#define LAMINA_LINE_CORRIDOR_H

#include "strand.h"

#include <lamina/techniques/navigate/racetrack.h>

/* The line across the track at one of its points. */
typedef struct lami_corridor_gate {
    lami_pair middle, forward;
    lami_pair ends[2];    /* right, left */
    lami_pair inwards[2]; /* at right angles to each edge, from here to the next gate */
    double width;
    double gap; /* to the next middle */
} lami_corridor_gate;

typedef struct lami_corridor {
    lami_corridor_gate *gates;
    uint32_t count;
    bool open;
    double length, width; /* through the middles; the mean */
} lami_corridor;

bool lami_corridor_make(lami_corridor *corridor, const lam_racetrack *track, lam_arena *arena);

/* Spreads a strand's nodes along the middle, with its corners rounded. */
void lami_corridor_thread(const lami_corridor *corridor, lami_strand *strand);

/* Bounds a strand that has just been spread. It keeps `extra` beyond the margin where it can. */
void lami_corridor_bound(const lami_corridor *corridor, double margin, double extra,
                         lami_strand *strand);

#endif
