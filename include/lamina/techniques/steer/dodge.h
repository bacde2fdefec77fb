/* Keeps a vehicle clear of moving discs by trying manoeuvres ahead of time.
 *
 *     lam_dodge_result way = lam_dodge(&(lam_dodge_def){
 *         .mover = ship, .radius = 20, .top_speed = 240, .turn_rate = LAM_PI,
 *         .step = fly, .wanted = controls, .heading = aim}, &forecast);
 *     controls = way.controls;
 *
 * Each manoeuvre is flown through the vehicle's own step function among all the discs of a
 * forecast at once, so it never swerves from one into another, ignores what will be gone in time,
 * and minds fragments that have yet to appear. It keeps the wanted controls while they leave room.
 * Otherwise it prefers to change the throttle alone, which leaves a gunner the aim, and among
 * equals to end up in open space. Call it every tick: it keeps no state and allocates nothing.
 */
#ifndef LAMINA_TECHNIQUES_STEER_DODGE_H
#define LAMINA_TECHNIQUES_STEER_DODGE_H

#include <lamina/techniques/steer/forecast.h>
#include <lamina/techniques/steer/thruster.h>

/* Where a vehicle is after holding the controls for a time. Pure; it may wrap the position. */
typedef lam_mover lam_dodge_step(const void *user, lam_mover mover, lam_thrust controls,
                                 float seconds);

typedef struct lam_dodge_def {
    lam_mover mover;
    float radius;    /* must be above 0, like the next two */
    float top_speed; /* bounds which discs can matter */
    float turn_rate; /* radians a second at full steer */
    lam_dodge_step *step;
    const void *user;

    lam_thrust wanted; /* what it would do if nothing were in the way */
    float heading;     /* where the wanted steering ends */
    bool has_refuge;
    lam_vec2 refuge; /* open space, to make for when there is a choice */

    float shielded; /* seconds for which nothing can hurt it */
    float horizon;  /* seconds to look ahead; 1.3 */
    float room;     /* the gap that it likes to keep; its radius */
} lam_dodge_def;

typedef struct lam_dodge_result {
    lam_thrust controls;
    bool steered, throttled; /* which of the wanted controls it overrode */
    bool trapped;            /* every manoeuvre ends in a collision; this one puts it off longest */
    float impact;            /* if so, the seconds until then */
} lam_dodge_result;

/* A definition with a NaN in it, or that lacks what it must have, gets the wanted controls back. */
LAM_API lam_dodge_result lam_dodge(const lam_dodge_def *def, const lam_forecast *forecast);

#endif
