/* Three ways to make one wanted velocity of several. A force here is a wanted velocity with a
 * weight; the vehicle works out the acceleration.
 *
 *     lam_force forces[] = {{lam_steer_separate(&self, others, count, 0)},
 *                           {lam_steer_seek(&plane, self.position, prize, speed), 0.5f}};
 *     lam_vec2 wanted = lam_forces_prioritize(forces, 2, speed);
 *     wanted = lam_steer_avoid_walls(&self, wanted, &walls, NULL);
 *     wanted = lam_steer_settle(&self, wanted, &moving);
 *
 * Apply guards to the result, so that no mixture can outvote a wall. Each way gives a velocity no
 * longer than `budget`, and notes in each force the part of it that is that force's.
 */
#ifndef LAMINA_TECHNIQUES_STEER_FORCES_H
#define LAMINA_TECHNIQUES_STEER_FORCES_H

#include <lamina/techniques/steer/steerer.h>

typedef struct lam_force {
    lam_vec2 velocity;
    float weight;  /* 1 */
    float chance;  /* in dithering; 0.5 */
    lam_vec2 part; /* of the result */
} lam_force;

/* All of them added, and shortened together. */
LAM_API lam_vec2 lam_forces_sum(lam_force *forces, uint32_t count, float budget);

/* From the first on, each spends its length out of the budget. The one that exhausts it is cut
 * short, and the rest get nothing. */
LAM_API lam_vec2 lam_forces_prioritize(lam_force *forces, uint32_t count, float budget);

/* One force alone: the first that is not zero and wins its chance, or else the last that is not
 * zero. It changes from call to call, so pass it through lam_steer_ease(). */
LAM_API lam_vec2 lam_forces_dither(lam_force *forces, uint32_t count, float budget,
                                   lam_random *random);

/* The index of the force with the longest part, or `count` if none has any. The one that led before
 * keeps the lead until another is a quarter longer; pass `count` for none. */
LAM_API uint32_t lam_forces_leader(const lam_force *forces, uint32_t count, uint32_t before);

/* Moves `eased` toward `wanted` for `seconds`, covering 63% of the way in each `smoothing`. */
LAM_API lam_vec2 lam_steer_ease(lam_vec2 eased, lam_vec2 wanted, float smoothing, float seconds);

/* Forces that balance leave a remnant, for which a body would creep and turn for ever. This makes
 * one below 2% of top speed zero, and keeps it so until it is 6%. Keep `moving` between calls. */
LAM_API lam_vec2 lam_steer_settle(const lam_steerer *self, lam_vec2 wanted, bool *moving);

#endif
