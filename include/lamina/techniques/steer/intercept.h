/* Where to send something of fixed speed, a bullet or oneself, so that it meets a moving target.
 *
 *     const lam_intercept lead = lam_intercept_find(&plane, &(lam_intercept_def){
 *         .position = ship, .target = rock, .target_velocity = drift, .speed = 800, .muzzle = 20});
 *     if (lead.found) {
 *         fire(lead.direction);
 *     }
 */
#ifndef LAMINA_TECHNIQUES_STEER_INTERCEPT_H
#define LAMINA_TECHNIQUES_STEER_INTERCEPT_H

#include <lamina/techniques/space/plane.h>

enum {
    LAM_INTERCEPT_LAPS = 16 /* the search looks this many times round each axis that wraps */
};

typedef struct lam_intercept_def {
    lam_vec2 position;  /* of the shooter */
    lam_vec2 inherited; /* a velocity that is added to the shot's: the shooter's, or zero */
    lam_vec2 target;
    lam_vec2 target_velocity;
    float speed;   /* of the shot */
    float muzzle;  /* how far from `position`, along its direction, the shot starts */
    float horizon; /* seconds within which they must meet; no limit */
} lam_intercept_def;

typedef struct lam_intercept {
    bool found;
    float time;         /* seconds until they meet */
    lam_vec2 direction; /* to shoot in; of length 1 */
    lam_vec2 point;     /* where they meet, wrapped into the plane */
} lam_intercept;

/* The earliest meeting, in closed form. On a wrapping plane it may lie the long way round, and an
 * inherited velocity carries the shot sideways, so aim along `direction` and not at `point`.
 *
 * There is none if the target outruns the shot, or is nearer than the muzzle and stays behind the
 * shot. Then `time` is 0, and `direction` and `point` are those of the target as it is now. NaN,
 * infinity or a negative setting gives all zeros. */
LAM_API lam_intercept lam_intercept_find(const lam_plane *plane, const lam_intercept_def *def);

#endif
