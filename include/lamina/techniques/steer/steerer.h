/* What the behaviors of flocking.h, avoiding.h, following.h and stations.h know of the one who
 * steers, and of those around it. forces.h combines their answers.
 *
 *     const lam_steerer self = {&plane, bob.position, bob.velocity, radius,
 *                               lam_walker_handling(&legs, seconds)};
 *     lam_vec2 wanted = lam_steer_orbit(&self, &(lam_steer_body){fire}, 5, false);
 *     wanted = lam_steer_avoid_obstacles(&self, wanted, logs, log_count, NULL);
 *
 * A behavior gives a wanted velocity. A *guard*, such as the second above, takes one and amends it
 * only as far as it must. Default lengths go by the radius, and speeds by the handling, so the same
 * call suits metres or pixels, and a walker or a ship that must turn round to brake.
 *
 * Numbers must be finite, and lengths and times not negative; others give a meaningless velocity,
 * but do no harm. A list with a count of 0 may be NULL, and so may a definition.
 */
#ifndef LAMINA_TECHNIQUES_STEER_STEERER_H
#define LAMINA_TECHNIQUES_STEER_STEERER_H

#include <lamina/techniques/steer/steering.h>

typedef struct lam_steerer {
    const lam_plane *plane;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius; /* a point goes by how far it moves in the handling's lag */
    lam_handling handling;
    uint32_t number; /* any that its neighbours do not have: it parts two on the same spot */
} lam_steerer;

/* A neighbour, an obstacle or a leader. */
typedef struct lam_steer_body {
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
} lam_steer_body;

/* The radius, or a point's stand-in for one. */
static inline float lam_steerer_size(const lam_steerer *self) {
    return self->radius > 0 ? self->radius : self->handling.speed * self->handling.lag;
}

#endif
