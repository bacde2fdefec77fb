/* A world of the standard layers, whose bodies the test moves. It has a terrain from -40 to 40 each
 * way, which gives its walls. Every body has radius 1 unless told otherwise, and so a top speed
 * of 8.
 */
#ifndef TESTS_LAYERS_BEHAVIOR_PADDOCK_H
#define TESTS_LAYERS_BEHAVIOR_PADDOCK_H

#include "support/harness.h"

#include <lamina/lamina.h>

enum {
    PADDOCK_AGENTS = 320
};

/* Start from zeros, or from the first three. It must not move. */
typedef struct paddock {
    lam_world_def def;
    lam_motion_def motion;
    float interval; /* of perception and behavior */

    lam_world *world;
    lam_terrain *terrain;
    lam_error report; /* the first */
    uint32_t zigzags; /* times that a body's acceleration has reversed twice running */
    lam_vec2 pushes[PADDOCK_AGENTS][2];
} paddock;

/* False if memory ran out. */
bool paddock_open(paddock *farm);

/* Checks that nothing was reported. */
void paddock_close(paddock *farm);

void paddock_wall(paddock *farm, lam_vec2 least, lam_vec2 most);

/* A sheep. It has the percepts `mates` and `rocks`, which are lists, and `wolf` and `lamb`. */
lam_archetype paddock_breed(paddock *farm, const lam_entry_def *entries, uint32_t count);

lam_agent paddock_spawn(paddock *farm, lam_archetype breed, float x, float y);

/* A body with no mind and one tag, which keeps its velocity. */
lam_agent paddock_thing(paddock *farm, const char *tag, lam_body body);

void paddock_run(paddock *farm, float seconds);

lam_body paddock_body(const paddock *farm, lam_agent agent);
float paddock_distance(const paddock *farm, lam_agent agent, lam_vec2 point);

/* How an agent's first entry last ended. */
lam_result paddock_result(const paddock *farm, lam_agent agent);

#endif
