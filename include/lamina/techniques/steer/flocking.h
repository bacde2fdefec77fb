/* Keeping company. steerer.h has the conventions, and no list of others includes the steerer.
 *
 *     lam_force forces[] = {
 *         {lam_steer_separate(&self, others, count, 0), 1.5f},
 *         {lam_steer_align(&self, others, count, 0), 0.6f},
 *         {lam_steer_cohere(&self, others, count, 0), 0.3f},
 *         {lam_steer_wander(&wander, &bends, &random, self.handling.speed, seconds), 0.3f},
 *     };
 *     const lam_vec2 wanted = lam_forces_sum(forces, 4, self.handling.speed);
 */
#ifndef LAMINA_TECHNIQUES_STEER_FLOCKING_H
#define LAMINA_TECHNIQUES_STEER_FLOCKING_H

#include <lamina/techniques/steer/steerer.h>

/* Away from each one whose edge is within `gap` of its own, the harder the nearer. The gap defaults
 * to two radii. */
LAM_API lam_vec2 lam_steer_separate(const lam_steerer *self, const lam_steer_body *others,
                                    uint32_t count, float gap);

/* The mean velocity of the others; zero if there are none. Given a `range`, each counts for less
 * the farther it is, and for nothing from there on. */
LAM_API lam_vec2 lam_steer_align(const lam_steerer *self, const lam_steer_body *others,
                                 uint32_t count, float range);

/* Toward the middle of the others, easing to nothing at `distance` from it: two radii. */
LAM_API lam_vec2 lam_steer_cohere(const lam_steerer *self, const lam_steer_body *others,
                                  uint32_t count, float distance);

/* Another's velocity, as far as its own speed allows. */
LAM_API lam_vec2 lam_steer_match(const lam_steerer *self, lam_vec2 velocity);

/* A guard: the wanted way, at the speed of another's velocity. Zero stays zero. */
LAM_API lam_vec2 lam_steer_match_speed(const lam_steerer *self, lam_vec2 wanted, lam_vec2 velocity);

/* A guard that only slows: it stays `gap` (one radius) behind those who are nearer to `goal`, such
 * as a door. The nearest waits for nobody, so a queue cannot deadlock. */
LAM_API lam_vec2 lam_steer_queue(const lam_steerer *self, lam_vec2 wanted, lam_vec2 goal,
                                 const lam_steer_body *others, uint32_t count, float gap);

#endif
