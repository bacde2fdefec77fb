/* What choosing a floor to aim at shares with trying for it. */
#ifndef LAMINA_JUMPING_JUMP_AIM_H
#define LAMINA_JUMPING_JUMP_AIM_H

#include "jump_graph.h"

/* A floor that is this many cells higher or lower is above or below, rather than beside. */
#define JUMP_OTHER_LEVEL 0.5f

/* The floor round a place, for at most so many cells each way. */
jump_floor_view lami_jump_floor_view(const lam_jumps *jumps, uint32_t site, int32_t most);

static inline float jump_edge_of(const jump_floor_view *floor, int32_t way, float beyond) {
    return floor->ends[way > 0] + (float)way * (0.5f + beyond);
}

static inline bool jump_ends_here(const jump_floor_view *floor, int32_t way, jump_side side) {
    return floor->sides[way > 0] == side && floor->ends[way > 0] == floor->at.x;
}

/* How far a body that leaves at `x` must travel to touch the floor. */
static inline float jump_gap_to(const lam_jumps *jumps, const jump_floor_view *floor, float x) {
    return lam_max(jump_edge_of(floor, -1, jumps->half.x) - x,
                   x - jump_edge_of(floor, 1, jumps->half.x));
}

#endif
