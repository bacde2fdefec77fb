/* Steering behaviors. Each is a pure function that answers "what velocity do I want?", the short
 * way round a wrapping plane. A vehicle (thruster.h, walker.h) turns the answer into controls.
 *
 *     const lam_walker legs = {.top_speed = 3, .acceleration = 12, .turn_rate = 10};
 *     const lam_handling handling = lam_walker_handling(&legs, seconds);
 *     const lam_course course = {lam_steer_arrive(&plane, &bob, door, 0.1f, &handling)};
 *     bob = lam_walker_step(&legs, &plane, bob, lam_walker_drive(&legs, &bob, &course, seconds),
 *                           seconds);
 *
 * Numbers must be finite, and speeds, distances and times not negative.
 */
#ifndef LAMINA_TECHNIQUES_STEER_STEERING_H
#define LAMINA_TECHNIQUES_STEER_STEERING_H

#include <lamina/base/field.h>
#include <lamina/base/random.h>
#include <lamina/techniques/space/plane.h>

/* ---- What all vehicles share ---- */

typedef struct lam_mover {
    lam_vec2 position;
    lam_vec2 velocity;
    float heading;
} lam_mover;

/* What a vehicle is asked to do. */
typedef struct lam_course {
    lam_vec2 velocity;
    lam_vec2 facing; /* a direction to point in, of any length; zero for none */
    bool move_first; /* a vehicle that cannot do both at once gives up the facing */
    /* Seconds over which to spread a small correction; one step. Controls that may be held for
     * longer than this overshoot. */
    float response;
} lam_course;

/* What steering must know of a vehicle in order to stop it in time. */
typedef struct lam_handling {
    float speed;   /* the most to ask for */
    float braking; /* the deceleration to count on; 0 if it stops at once */
    float lag;     /* seconds before the braking begins */
} lam_handling;

LAM_API const lam_table *lam_handling_table(void);

/* The distance that it takes to stop from a speed, and the speed that takes a distance. */
static inline float lam_handling_stopping_distance(const lam_handling *handling, float speed) {
    const float braking_time = handling->braking > 0 ? speed / handling->braking : 0;
    return speed * (handling->lag + braking_time / 2);
}
LAM_API float lam_handling_safe_speed(const lam_handling *handling, float distance);

#define LAM_INTERNAL_TRIM_SLACK 1.000002f /* of a squared speed */

/* Like lam_vec2_limit(), but it lets an excess of a millionth pass. A velocity is often at its
 * limit but for a rounding, and no processor can guess on which side. */
static inline lam_vec2 lam_steer_trim(lam_vec2 velocity, float most) {
    const float squared = lam_vec2_length_squared(velocity);
    return squared > most * most * LAM_INTERNAL_TRIM_SLACK
               ? lam_vec2_scale(velocity, most / sqrtf(squared))
               : velocity;
}

/* The share of `turn_rate`, from -1 to 1, that brings a heading round to a direction in `seconds`,
 * or as near as it can. 0 for a zero direction. */
LAM_API float lam_steer_turn(float heading, lam_vec2 direction, float turn_rate, float seconds);

/* ---- Behaviors ---- */

/* Straight at the target; zero when exactly on it. */
LAM_API lam_vec2 lam_steer_seek(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                                float speed);

/* Straight away from the threat; along +x when exactly on it. On a wrapping plane it eases to rest
 * at the farthest point. */
LAM_API lam_vec2 lam_steer_flee(const lam_plane *plane, lam_vec2 position, lam_vec2 threat,
                                float speed);

/* At the target, as fast as leaves room to stop there; zero within `tolerance` of it. A
 * mover that is already too fast to stop in time passes the target and comes back. */
LAM_API lam_vec2 lam_steer_arrive(const lam_plane *plane, const lam_mover *mover, lam_vec2 target,
                                  float tolerance, const lam_handling *handling);

/* Toward where the target will be by the time that the gap could be closed. It is a smooth guess
 * that always has an answer; lam_steer_intercept() is exact. */
LAM_API lam_vec2 lam_steer_pursue(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                                  lam_vec2 target_velocity, float speed);

/* The way that keeps the threat farthest off: out of its path if it is faster and closing, and
 * otherwise straight away. */
LAM_API lam_vec2 lam_steer_evade(const lam_plane *plane, lam_vec2 position, lam_vec2 threat,
                                 lam_vec2 threat_velocity, float speed);

/* Along the straight line that meets the target soonest. If none does, it pursues. */
LAM_API lam_vec2 lam_steer_intercept(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                                     lam_vec2 target_velocity, float speed);

typedef struct lam_wander_def {
    float turn_rate; /* radians a second in the sharpest bend; 1.5 */
    float period;    /* seconds that a bend lasts, on average; 1 */
} lam_wander_def;

/* Start from `{heading}`. */
typedef struct lam_wander {
    float heading;
    float turn;      /* radians a second in this bend */
    float remaining; /* seconds of it */
} lam_wander;

LAM_API const lam_table *lam_wander_table(void);

/* Moves a path of random bends on by `seconds`. It draws by the clock and not by the call, so one
 * stream gives one path at any frame rate, up to 64 bends a call. */
LAM_API lam_vec2 lam_steer_wander(lam_wander *wander, const lam_wander_def *def, lam_random *random,
                                  float speed, float seconds);

/* Tells a wanderer that asked for `speed` what velocity came of it, among other forces. It comes
 * round to that, and so turns away from a wall rather than leaning on it until its luck changes. */
LAM_API void lam_wander_heed(lam_wander *wander, lam_vec2 outcome, float speed, float seconds);

#endif
