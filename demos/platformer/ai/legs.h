/* The jump graphs of the game's characters. Each breed that schemes and walks has one under its own
 * name, for `motion: {model: jumper, graph: NAME}`. The graphs `hero` and `companion` are of the
 * player's map, and the others are of the level as it is.
 */
#ifndef PLATFORMER_AI_LEGS_H
#define PLATFORMER_AI_LEGS_H

#include "minds.h"

#include <lamina/techniques/navigate/jumps.h>

/* The hero's, which is mended a little in each tick, nearest to him first. It stays where it is
 * from the part's `load` on. Its cells are the game's, with the row above the map. */
const lam_jumps *legs_seen(const assembly *minds);

/* A mover, for a graph whose maps are model_maps. It must outlive the graph. */
lam_jumper legs_jumper(const model_mover *mover);

#endif
