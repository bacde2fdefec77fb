/* The ground that an agent can see, for a game that shows it to the player.
 *
 *     lam_vec2 cone[48];
 *     const uint32_t count = lam_perception_cone(world, guard, "intruder", cone, LAM_COUNT(cone));
 *     lam_canvas_fill_polygon(canvas, cone, count, torchlight);
 */
#ifndef LAMINA_LAYERS_PERCEPTION_CONE_H
#define LAMINA_LAYERS_PERCEPTION_CONE_H

#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

/* Outlines a sight percept's present reach as a polygon: the agent's position, and then the ends
 * of evenly spread rays, each cut short by the first wall. They run on past a seam.
 *
 * Returns `capacity`. It returns 0 if that is below 3, if the agent has no body or no such percept
 * of sight with a range, or while the agent is blinded or its layer is off. */
LAM_API uint32_t lam_perception_cone(const lam_world *world, lam_agent agent, const char *percept,
                                     lam_vec2 *points, uint32_t capacity);

#endif
