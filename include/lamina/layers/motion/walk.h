/* Moving walkers, for a game that has no physics of its own.
 *
 *     static void after_tick(void *user, lam_world *world) {
 *         for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
 *             lam_motion_walk(world, agent);
 *         }
 *     }
 */
#ifndef LAMINA_LAYERS_MOTION_WALK_H
#define LAMINA_LAYERS_MOTION_WALK_H

#include <lamina/base/error.h>
#include <lamina/core/handles.h>

/* Moves and turns a body by one tick of its drive. It slides along the world's walls and crosses
 * seams, but passes through other bodies: `avoid: crowd` keeps those apart. The body's velocity and
 * spin become what it really made. A group, or an agent whose model is not the walker, is left
 * alone, and that is no failure. */
LAM_API lam_status lam_motion_walk(lam_world *world, lam_agent agent);

#endif
