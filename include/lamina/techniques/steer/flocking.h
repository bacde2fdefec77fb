/* Keeping company. steerer.h has the conventions, and no list of others includes the steerer.
 *
 *     lam_vec2 wanted = lam_steer_wander(&wander, &bends, &random, self.handling.speed, seconds);
 *     wanted = lam_steer_flock(&self, wanted, others, count, NULL);
 *     lam_wander_heed(&wander, wanted, self.handling.speed, seconds);
 */
#ifndef LAMINA_TECHNIQUES_STEER_FLOCKING_H
#define LAMINA_TECHNIQUES_STEER_FLOCKING_H

#include <lamina/techniques/steer/steerer.h>

/* Away from each one whose edge is within `gap` of its own, the harder the nearer. The gap defaults
 * to two radii, and to more for a vehicle that is slow to respond. */
LAM_API lam_vec2 lam_steer_separate(const lam_steerer *self, const lam_steer_body *others,
                                    uint32_t count, float gap);

/* The mean velocity of the others; zero if there are none. Given a `range`, each counts for less
 * the farther it is, and for nothing from there on. */
LAM_API lam_vec2 lam_steer_align(const lam_steerer *self, const lam_steer_body *others,
                                 uint32_t count, float range);

/* Toward the middle of the others, easing to nothing at `distance` from it: two radii. */
LAM_API lam_vec2 lam_steer_cohere(const lam_steerer *self, const lam_steer_body *others,
                                  uint32_t count, float distance);

typedef struct lam_flock_def {
    /* Weights, beside 1 for the steerer's own wish; 1.5, 1 and 0.5. */
    float separation, alignment, cohesion;
    float gap;   /* as for separating */
    float range; /* as for aligning */
} lam_flock_def;

/* All three, mixed with what the steerer itself wants. Alone, it does just that; in company
 * it does not press into the others. */
LAM_API lam_vec2 lam_steer_flock(const lam_steerer *self, lam_vec2 wanted,
                                 const lam_steer_body *others, uint32_t count,
                                 const lam_flock_def *def);

/* Another's velocity, as far as its own speed allows. */
LAM_API lam_vec2 lam_steer_match(const lam_steerer *self, lam_vec2 velocity);

/* A guard: the wanted way, at the speed of another's velocity. Zero stays zero. */
LAM_API lam_vec2 lam_steer_match_speed(const lam_steerer *self, lam_vec2 wanted, lam_vec2 velocity);

/* A guard that only slows: it stays `gap` (one radius) behind those who are nearer to `goal`, such
 * as a door. The nearest waits for nobody, so a queue cannot deadlock. */
LAM_API lam_vec2 lam_steer_queue(const lam_steerer *self, lam_vec2 wanted, lam_vec2 goal,
                                 const lam_steer_body *others, uint32_t count, float gap);

#endif
