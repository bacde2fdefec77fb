/* What a pilot that learns is shown: how dangerous each way looks, in the ship's own frame. It
 * rests only on the places and speeds of the things nearby, so a player sees as much. Lessons and
 * the fact `radar` both come from radar_scan(), so a network flies on what it was taught with.
 */
#ifndef ASTEROIDS_AI_RADAR_H
#define ASTEROIDS_AI_RADAR_H

#include "../game/observe.h"

#include <lamina/base/field.h>

enum {
    RADAR_WAYS = 8,
    RADAR_RANGE = 360, /* between centres; a pilot's percept `hazards` must reach as far */
};

/* Each vector has x ahead and y to the right. A danger is 0 for a clear path, and nears 1 for a hit
 * that is square and soon. All of it is floats, in the order of radar_table(). */
typedef struct radar_view {
    float course;           /* the danger of coasting on */
    float ways[RADAR_WAYS]; /* and of a push in each direction, clockwise from the nose */
    lam_vec2 velocity;      /* the ship's */
    lam_vec2 bearing;       /* toward what endangers the course most, as long as that danger */
    lam_vec2 miss;          /* likewise toward the side on which that will pass */
} radar_view;

enum {
    RADAR_VALUES = sizeof(radar_view) / sizeof(float)
};

/* A field for each float, named as a network's inputs are. */
const lam_table *radar_table(void);

/* Of the ship, which must be there. */
radar_view radar_scan(const game_observation *seen);

/* The same scene with left and right exchanged. */
radar_view radar_mirror(const radar_view *view);

/* Whether there is anything to dodge. pilots/pupil.yaml asks the same of `radar.course`. */
static inline bool radar_is_alarming(const radar_view *view) {
    return view->course > 0;
}

#endif
