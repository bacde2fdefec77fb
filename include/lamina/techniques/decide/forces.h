/* Assigning forces to objectives: who goes where, so that each objective has the strength that it
 * needs, and a lighter one never strips a weightier. It needs no world and allocates nothing.
 *
 *     lam_objective aims[] = {{.weight = 3, .need = 8, .position = home},
 *                             {.weight = 1, .need = 20, .least = 15, .most = 99,
 *                              .position = camp}};
 *     lam_troop army[40] = ...;   // each one's `objective` is kept from call to call
 *     lam_troops_assign(&(lam_deployment){aims, 2, army, 40, .stickiness = 5}, &error);
 *
 * Every force stays where it is, but for these moves:
 *
 *   1. The weightiest first, an objective that is short takes the nearest forces that are idle,
 *      that another can spare or replace by an idle one, or that serve one lighter by the margin.
 *      If all of those would not give it its `least`, it takes none and lets its own go.
 *   2. One that has more than its `most` lets the farthest go.
 *   3. Idle forces join the weightiest that has room.
 *   4. An idle force relieves one that is farther away by `stickiness`, if no need goes unmet.
 *
 * They are made until none is left, so asking again with nothing changed moves nobody.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_FORCES_H
#define LAMINA_TECHNIQUES_DECIDE_FORCES_H

#include <lamina/base/error.h>
#include <lamina/base/maths.h>

enum {
    LAM_MAX_OBJECTIVES = 32,
    LAM_MAX_TROOPS = 2048,
};

/* No number but a position may be negative, and none NaN or infinite. */
typedef struct lam_objective {
    float weight; /* one with none gets nobody */
    float need;   /* the strength that it asks for */
    float least;  /* with less than this it is better to send nobody; 0. At most the need counts */
    float most;   /* it takes idle forces until it has this much; the need */
    lam_vec2 position;
    float strength; /* a result: what it has */
} lam_objective;

/* A unit, or a squad that is not to be split. */
typedef struct lam_troop {
    float strength;
    lam_vec2 position;
    uint32_t objective; /* from 1; 0, or one that is not there, is none */
    bool pinned; /* as in a fight: it is taken only if no other will do, and is never let go as
                    surplus or relieved. The pin is cleared if it moves */
} lam_troop;

typedef struct lam_deployment {
    lam_objective *objectives;
    uint32_t objective_count;
    lam_troop *forces;
    uint32_t force_count;
    /* These two have, for each force in turn, a number for each objective. */
    const float *suitability; /* multiplies its strength there, and 0 rules it out; 1 */
    const float *distances;   /* or travel times; the straight line between the positions */
    /* A force that has an objective counts as this much farther from any other. */
    float stickiness;
    float margin; /* the share by which an objective must outweigh one to strip it; 0 */
} lam_deployment;

/* Sets each force's `objective` and each objective's `strength`. After a failure nothing has
 * changed. The time taken grows with the forces, times the objectives and the forces that move. */
LAM_API lam_status lam_troops_assign(const lam_deployment *deployment, lam_error *error);

#endif
