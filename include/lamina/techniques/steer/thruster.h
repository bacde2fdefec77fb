/* A vehicle that drifts, and can push only along its nose: a spaceship, a hovercraft, a missile.
 *
 *     const lam_thruster engine = {.top_speed = 240, .turn_rate = LAM_PI, .thrust = 480};
 *     const lam_course course = {lam_steer_seek(&plane, ship.position, prize, engine.top_speed)};
 *     const lam_thrust controls = lam_thruster_drive(&engine, &ship, &course, seconds);
 *     ship = lam_thruster_step(&engine, &plane, ship, controls, seconds);
 *
 * All three functions are pure. `seconds` is the length of a step, and above zero.
 */
#ifndef LAMINA_TECHNIQUES_STEER_THRUSTER_H
#define LAMINA_TECHNIQUES_STEER_THRUSTER_H

#include <lamina/techniques/steer/steering.h>

/* The first three must be above zero. The motion layer has defaults for them. */
typedef struct lam_thruster {
    float top_speed;
    float turn_rate; /* radians a second */
    float thrust;    /* acceleration at a throttle of 1 */
    float reverse;   /* acceleration at a throttle of -1; 0 if it has none */
    float drag;      /* a constant deceleration */
} lam_thruster;

typedef struct lam_thrust {
    float steer;    /* -1 to 1 */
    float throttle; /* -1 to 1 */
    bool facing;    /* `steer` serves the course's facing, not its velocity */
} lam_thrust;

/* For lam_steer_arrive(). It allows for turning round to brake. `response` is the course's, or the
 * step if that is longer. */
LAM_API lam_handling lam_thruster_handling(const lam_thruster *thruster, float response);

/* The controls that reach the course's velocity. It thrusts while it turns, and uses reverse where
 * that is quicker. Given a facing, it holds that and gains what velocity it can along the nose;
 * with `move_first`, it takes up the facing only while it needs no thrust. */
LAM_API lam_thrust lam_thruster_drive(const lam_thruster *thruster, const lam_mover *mover,
                                      const lam_course *course, float seconds);

/* Turns, thrusts, drags, limits the speed and moves, in that order. Controls are clamped. */
LAM_API lam_mover lam_thruster_step(const lam_thruster *thruster, const lam_plane *plane,
                                    lam_mover mover, lam_thrust controls, float seconds);

#endif
