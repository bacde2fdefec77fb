/* A vehicle that can step in any direction, whichever way it faces: a person, an animal, a saucer.
 * steering.h has an example.
 *
 * All the functions are pure. `seconds` is the length of a step, and above zero.
 */
#ifndef LAMINA_TECHNIQUES_STEER_WALKER_H
#define LAMINA_TECHNIQUES_STEER_WALKER_H

#include <lamina/techniques/steer/steering.h>

/* All must be above zero. The motion layer has defaults for them. */
typedef struct lam_walker {
    float top_speed;
    float turn_rate; /* radians a second */
    float acceleration;
} lam_walker;

typedef struct lam_stride {
    lam_vec2 velocity; /* to move at; the game's own collision may clip it */
    float steer;       /* -1 to 1 */
} lam_stride;

/* For lam_steer_arrive(). `response` is the course's, or the step if that is longer. */
static inline lam_handling lam_walker_handling(const lam_walker *walker, float response) {
    /* Arriving counts on this share of the acceleration. The rest corrects sideways drift. */
    const float braking_share = 0.8f;
    const lam_handling handling = {walker->top_speed, braking_share * walker->acceleration,
                                   response};
    return handling;
}

/* The two halves of lam_walker_drive(). */
static inline lam_vec2 lam_walker_accelerate(const lam_walker *walker, lam_vec2 velocity,
                                             lam_vec2 wanted, float seconds) {
    const lam_vec2 change = lam_vec2_subtract(lam_vec2_limit(wanted, walker->top_speed), velocity);
    return lam_vec2_add(velocity, lam_vec2_limit(change, walker->acceleration * seconds));
}

static inline float lam_walker_steer(const lam_walker *walker, float heading,
                                     const lam_course *course, float seconds) {
    const bool has_facing = course->facing.x != 0 || course->facing.y != 0;
    return lam_steer_turn(heading, has_facing ? course->facing : course->velocity,
                          walker->turn_rate, lam_max(course->response, seconds));
}

/* The nearest to the course's velocity that it can reach in one step, and a turn toward the
 * course's facing, or else the way that it wants to go. */
LAM_API lam_stride lam_walker_drive(const lam_walker *walker, const lam_mover *mover,
                                    const lam_course *course, float seconds);

/* Turns, changes velocity and moves, within the walker's limits whatever the controls ask. */
LAM_API lam_mover lam_walker_step(const lam_walker *walker, const lam_plane *plane, lam_mover mover,
                                  lam_stride controls, float seconds);

#endif
