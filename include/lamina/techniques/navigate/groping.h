/* Getting about by touch, with no map: for dim creatures, and for any that is stuck.
 *
 *     const lam_groper rat = {&walls, &plane, position, .radius = 0.4f, .stride = speed * seconds};
 *     velocity = lam_vec2_scale(lam_detour_step(&memory, &rat, cheese), speed);
 *
 * Call a step once a tick. It gives a direction of length 1 in which the body can go a stride, or
 * zero if there is none, it is at its goal, or a number is NaN or negative. Each state starts
 * zeroed, and is all that a step changes.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_GROPING_H
#define LAMINA_TECHNIQUES_NAVIGATE_GROPING_H

#include <lamina/base/field.h>
#include <lamina/base/random.h>
#include <lamina/techniques/space/walls.h>

typedef struct lam_groper {
    const lam_walls *walls; /* NULL for none */
    const lam_plane *plane; /* NULL for an endless one */
    lam_vec2 position;
    float radius; /* above zero */
    /* How far it goes before the next step, or before it can turn if that is further; a quarter of
     * its radius. With more than half its radius it may pass a narrow opening by. */
    float stride;
    float gap; /* that it keeps from walls, and needs on each side; a tenth of its radius */
} lam_groper;

/* ---- Bump and turn ---- */

typedef struct lam_bump {
    lam_vec2 heading;
    float sulk;     /* the distance left before it makes for the goal again */
    uint32_t bumps; /* so far */
} lam_bump;

/* Goes straight for the goal. At a wall it turns a random open way, and holds that for 2 to 12
 * radii. That gets it round pillars and crates, but seldom out of a deep pocket. With a NULL goal
 * it roams, turning only at walls. */
LAM_API lam_vec2 lam_bump_step(lam_bump *bump, const lam_groper *body, const lam_vec2 *goal,
                               lam_random *dice);

/* ---- Following a wall ---- */

/* The side on which the wall is kept. Left is the side of greater angles, which is the right on a
 * screen whose y runs down. */
typedef enum lam_hand {
    LAM_HAND_EITHER, /* whichever needs the lesser turn */
    LAM_HAND_LEFT,
    LAM_HAND_RIGHT,
} lam_hand;

typedef struct lam_wall_hold {
    uint32_t hand;  /* a lam_hand: the one on the wall, or LAM_HAND_EITHER while it has no wall */
    lam_vec2 touch; /* where */
    lam_vec2 heading;
} lam_wall_hold;

/* Goes along `heading` until it meets a wall, and then along that wall for as long as it is there.
 * A zero heading is the one that it last had. */
LAM_API lam_vec2 lam_wall_follow(lam_wall_hold *hold, const lam_groper *body, lam_vec2 heading,
                                 lam_hand hand);

/* ---- Following walls to a goal ---- */

typedef struct lam_detour {
    lam_wall_hold hold;
    /* Times that it has come full circle and found no way on. Above zero, the goal is walled off,
     * unless walls moved or the body was carried elsewhere. It keeps trying. */
    uint32_t laps;
    bool has_best;
    lam_vec2 best;               /* the place nearest the goal at which a wall has stopped it */
    lam_vec2 mark, mark_heading; /* a place on its way, by which it knows a circle */
    float walked, mark_span;     /* since the mark, and before the mark is moved */
} lam_detour;

/* Goes straight for the goal, and follows any wall in the way until going straight would take it
 * nearer than it has ever been stopped: a rule of the Bug family. Among walls that hold still, on a
 * plane that does not wrap, it reaches any goal that it has room to reach, though seldom by the
 * shortest way. The goal may move; zero the state for a new one. */
LAM_API lam_vec2 lam_detour_step(lam_detour *detour, const lam_groper *body, lam_vec2 goal);

LAM_API const lam_table *lam_bump_table(void);
LAM_API const lam_table *lam_wall_hold_table(void);
LAM_API const lam_table *lam_detour_table(void);

#endif
