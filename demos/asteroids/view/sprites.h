/* How each thing looks. All that moves on a ship or a saucer comes from its pose, and so from the
 * animation layer.
 */
#ifndef ASTEROIDS_VIEW_SPRITES_H
#define ASTEROIDS_VIEW_SPRITES_H

#include "../ai/assembly.h"
#include "stage.h"

/* Draws any thing but the planet at a position, which need not be its own. */
void sprites_draw(const view_stage *stage, const game_thing *thing, const assembly_pose *pose,
                  lam_vec2 position);

/* How far from its position a thing's picture may reach. */
float sprites_reach(const game_thing *thing);

void sprites_draw_shield(const view_stage *stage, lam_vec2 position, float radius, lam_color color);

const char *sprites_power_name(game_power power);

#endif
