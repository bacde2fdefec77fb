/* Chooses the next shot of a gun that turns slowly and can keep only so many shots in flight.
 *
 *     const lam_gun gun = {.position = ship.position, .heading = ship.heading, .turn_rate = LAM_PI,
 *                          .speed = 800, .life = 1, .period = 0.1f, .most_shots = 8};
 *     lam_gunnery_solution next = lam_gunnery_solve(&gun, &forecast, &(lam_split){crack});
 *     if (next.found) { turn_toward(next.angle); }
 *     if (next.fire) { shoot(); }
 *
 * It weighs every way of hitting every target, fragments yet to appear and paths across a seam
 * included, by the time to turn, the time of flight, and the danger that the target is. It offers
 * only a shot that the forecast says will hit a target which is not doomed already, and will rob no
 * earlier shot of its own. Where none is in range it waits on the path of the first to come.
 */
#ifndef LAMINA_TECHNIQUES_STEER_GUNNERY_H
#define LAMINA_TECHNIQUES_STEER_GUNNERY_H

#include <lamina/techniques/steer/forecast.h>

/* In each tick of the forecast the gun first turns, and may then fire. */
typedef struct lam_gun {
    lam_vec2 position, velocity; /* of its carrier; a shot does not inherit the velocity */
    float radius;                /* of its carrier; shots start on this rim */
    float heading;
    float turn_rate;     /* radians a second; no limit */
    float speed;         /* of a shot; must be above 0, like `life` */
    float life;          /* seconds that a shot flies */
    float period;        /* seconds from one shot to the next, at least */
    float reload;        /* seconds until it can next fire */
    uint32_t most_shots; /* in flight; no limit */
    float shielded;      /* seconds for which nothing can hurt the carrier */
    float caution;       /* seconds of warning that the carrier needs to get out of the way; 0.6 */
} lam_gun;

typedef struct lam_gunnery_solution {
    bool found;    /* if not, the rest is zero */
    bool fire;     /* the gun can turn to the angle and shoot in this tick */
    uint32_t disc; /* the index of the target */
    float angle;
    float leeway;   /* radians by which the shot may be off the angle */
    float wait;     /* seconds until the shot */
    float flight;   /* and from then until it lands */
    lam_vec2 point; /* where it lands, not wrapped */
} lam_gunnery_solution;

/* The forecast must be settled, and its shots are taken to be this gun's. Finds nothing for a gun
 * with a NaN in it or with shots that do not move. */
LAM_API lam_gunnery_solution lam_gunnery_solve(const lam_gun *gun, const lam_forecast *forecast,
                                               const lam_split *split);

/* For a gun that something else is turning: the shot that it could fire now, straight along its
 * heading, if that is a good one. It asks for a surer hit, and so has more leeway. */
LAM_API lam_gunnery_solution lam_gunnery_snap(const lam_gun *gun, const lam_forecast *forecast,
                                              const lam_split *split);

#endif
