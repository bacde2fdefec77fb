/* The teams' boxes, garages and crews. */
#ifndef RACER_VIEW_PITS_H
#define RACER_VIEW_PITS_H

#include "road.h"

/* What lies under the cars. */
void pits_draw_boxes(const view_road *road, const view_stage *stage);

void pits_draw_crews(const view_stage *stage);

/* Metres that a car has to go to its box, along the lane; negative once it is past. */
float pits_to_box(const game_observation *seen, uint32_t car);

#endif
