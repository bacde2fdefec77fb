/* The track and the pit lane, with what is painted on them. They are cut into short pieces, so a
 * frame costs what is in view and not what the circuit has. */
#ifndef RACER_VIEW_ROAD_H
#define RACER_VIEW_ROAD_H

#include "stage.h"

/* A disc that holds a short stretch. */
typedef struct road_piece {
    lam_vec2 center;
    float radius;
} road_piece;

typedef struct road_ribbon {
    const lam_racetrack *track;
    road_piece *pieces;
    uint32_t count;
    float step; /* the length of a piece */
} road_ribbon;

typedef struct view_road {
    road_ribbon track, pits;
} view_road;

/* False if out of memory. Release it either way. */
bool road_lay(view_road *road, const game_circuit *circuit);
void road_release(view_road *road);

/* Whether a disc keeps off all tarmac. It errs toward no. */
bool road_is_clear(const view_road *road, lam_vec2 center, float radius);

/* The mown strips beside the track. */
void road_draw_verges(const view_road *road, const view_stage *stage);

/* All that is on the ground, or else the bridges. */
void road_draw(const view_road *road, const view_stage *stage, bool aloft);

#endif
