/* Guards that keep a body off obstacles and walls, and within bounds. steerer.h has the
 * conventions.
 *
 *     wanted = lam_steer_avoid_obstacles(&self, wanted, rocks, rock_count, NULL);
 *     wanted = lam_steer_avoid_walls(&self, wanted, &walls, NULL);
 *
 * Each judges the wanted velocity rather than the present one, so it does not let go as soon as it
 * has taken effect, and then grab again. They look only nearby: a dead end takes a path search.
 */
#ifndef LAMINA_TECHNIQUES_STEER_AVOIDING_H
#define LAMINA_TECHNIQUES_STEER_AVOIDING_H

#include <lamina/techniques/space/walls.h>
#include <lamina/techniques/steer/steerer.h>

typedef struct lam_steer_avoid_def {
    /* To leave between edges; half a radius. For walls and bounds a quarter, or more for a vehicle
     * that is slow to respond. */
    float gap;
    /* Seconds that it looks ahead. For obstacles, 1 more than it takes to stop; otherwise 0.3. */
    float horizon;
    /* How far it means to go; no limit. A still obstacle beyond that is ignored, and at one that
     * covers the end of the way it stops rather than circles. */
    float range;
} lam_steer_avoid_def;

/* Turns just enough to pass round circles, still or moving, and round a whole clump if it does not
 * fit between them. It keeps to the side that it has taken, and heeds the 16 that are nearest. */
LAM_API lam_vec2 lam_steer_avoid_obstacles(const lam_steerer *self, lam_vec2 wanted,
                                           const lam_steer_body *obstacles, uint32_t count,
                                           const lam_steer_avoid_def *def);

/* The nearest velocity that leaves room to stop short of every wall. So it slides along a wall,
 * rests in a corner, and backs out of one that it overlaps. */
LAM_API lam_vec2 lam_steer_avoid_walls(const lam_steerer *self, lam_vec2 wanted,
                                       const lam_walls *walls, const lam_steer_avoid_def *def);

/* A rectangle, a circle, or what they share. A zero is no bound. */
typedef struct lam_steer_area {
    lam_vec2 center;
    lam_vec2 size; /* whole width and height */
    float radius;
} lam_steer_area;

/* Treats the area's edge as a wall, and from outside heads back in. */
LAM_API lam_vec2 lam_steer_contain(const lam_steerer *self, lam_vec2 wanted,
                                   const lam_steer_area *area, const lam_steer_avoid_def *def);

#endif
