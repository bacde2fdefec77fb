/* The cars, as the animation layer poses them. */
#ifndef RACER_VIEW_CARS_H
#define RACER_VIEW_CARS_H

#include "stage.h"

/* Those on the ground, or else those on a bridge or its ramps. */
void cars_draw(const view_stage *stage, bool aloft);

/* Outlines those that a bridge hides. */
void cars_draw_hidden(const view_stage *stage);

void cars_draw_ghost(const view_stage *stage, stage_place place);

/* Names the others, and marks the one that is followed. In screen units, on top of the world. */
void cars_draw_tags(const view_stage *stage);

/* The middle of a wheel: 0 and 1 are the front ones, and the odd ones are on the left. */
lam_vec2 cars_wheel(const lam_car *car, stage_place place, uint32_t wheel);

#endif
