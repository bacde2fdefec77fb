/* How the motion layer keeps agents out of each other and out of walls. docs/crowds.md has the
 * whole account.
 *
 *     const lam_motion_def legs = {.avoid = {LAM_AVOID_CROWD, .ignore = "bullet coin"}};
 *
 * Such agents give way to each other, and go round every other body that has a radius. One with no
 * goal, or told to stop, steps aside and returns. One whose goal is taken comes to rest as near as
 * it can, and has then arrived. Two traits tell them apart:
 *
 *     priority         it makes any whose is lower by 1 or more give way; 0
 *     personal_space   the gap that it likes to keep; half its radius
 */
#ifndef LAMINA_LAYERS_MOTION_AVOIDANCE_H
#define LAMINA_LAYERS_MOTION_AVOIDANCE_H

#include <lamina/base/api.h>

typedef enum lam_avoid_method {
    LAM_AVOID_NOTHING,
    LAM_AVOID_CROWD, /* other bodies, and walls */
} lam_avoid_method;

typedef struct lam_avoid_def {
    lam_avoid_method method;
    const char *tags;   /* it avoids only bodies with any of these; all */
    const char *ignore; /* and with none of these */
    float horizon; /* seconds that it looks ahead; 9 times its time to stop or to go a radius */

    /* For a game whose bodies may overlap. An agent that slips out of the crowd avoids nothing, and
     * nobody avoids it. It does so from the update after this condition holds; never. */
    const char *unless;
    /* And for the next 8 radii, once it has been held up for as many seconds as this expression
     * gives; never. */
    const char *squeeze;
} lam_avoid_def;

#endif
