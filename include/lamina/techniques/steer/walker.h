/* A vehicle that can step in any direction, whichever way it faces: a person, an animal, a saucer.
 * steering.h has an example.
 *
 * All three functions are pure. `seconds` is the length of a step, and above zero.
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
LAM_API lam_handling lam_walker_handling(const lam_walker *walker, float response);

/* The nearest to the course's velocity that it can reach in one step, and a turn toward the
 * course's facing, or else the way that it wants to go. */
LAM_API lam_stride lam_walker_drive(const lam_walker *walker, const lam_mover *mover,
                                    const lam_course *course, float seconds);

/* Turns, changes velocity and moves, within the walker's limits whatever the controls ask. */
LAM_API lam_mover lam_walker_step(const lam_walker *walker, const lam_plane *plane, lam_mover mover,
                                  lam_stride controls, float seconds);

#endif
