/* The backdrop and the planet. */
#ifndef ASTEROIDS_VIEW_SKY_H
#define ASTEROIDS_VIEW_SKY_H

#include "stage.h"

/* These three never change, so their picture can be kept. The margins are in screen units. */
void sky_draw_margins(const view_stage *stage, lam_vec2 screen);
void sky_draw_nebula(const view_stage *stage);
void sky_draw_planet(const view_stage *stage, lam_vec2 center, float radius);

/* The near stars twinkle, and slide a little as the ship travels. `planet` may be NULL. */
void sky_draw_stars(const view_stage *stage, lam_vec2 travelled, const game_thing *planet);

#endif
