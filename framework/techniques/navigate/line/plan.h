/* A line is made in passes. Each spreads nodes along the last one's line, so that they slide at
 * right angles to it, measures their room, and descends. */
#ifndef LAMINA_LINE_PLAN_H
#define LAMINA_LINE_PLAN_H

#include "corridor.h"
#include "descent.h"
#include "line.h"

typedef struct lami_line_planner {
    const lam_raceline_def *def;
    lami_corridor corridor;
    lami_descent descent;
    lami_strand strand, spare;
    lam_raceline_point *points; /* of the strand; they have spots only if there is a surface */
    float *speeds;
    uint32_t coarse, fine; /* counts of nodes */
    double half_room;      /* that coarse passes keep to each side, for two cars abreast */
} lami_line_planner;

/* Spreads and bounds the nodes, and gives them grips and energies. Returns the strand's time. */
float lami_line_begin_pass(lami_line_planner *plan, bool is_coarse);

/* Ends a coarse pass with a descent on time. */
void lami_line_quicken(lami_line_planner *plan);

/* Narrows a pass's bounds, so that no node slides onto a worse surface than it has. */
void lami_line_hold_grip(lami_line_planner *plan, double clearance);

/* Tries both ways round each slippery place that the strand crosses. False if memory ran out. */
bool lami_line_try_detours(lami_line_planner *plan, lam_arena *scratch);

#endif
