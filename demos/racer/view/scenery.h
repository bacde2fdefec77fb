/* What stands beside the road. It follows from the circuit alone, so every race there has the same.
 */
#ifndef RACER_VIEW_SCENERY_H
#define RACER_VIEW_SCENERY_H

#include "road.h"

typedef struct scenery_tree {
    lam_vec2 position;
    float radius;
    uint32_t kind;
} scenery_tree;

typedef struct scenery_pond {
    lam_vec2 position;
    float radius;
} scenery_pond;

enum {
    SCENERY_MAX_STANDS = 32,
    SCENERY_MAX_PONDS = 64,
};

typedef struct view_scenery {
    scenery_tree *trees;
    uint32_t tree_count, tree_capacity;
    stage_place stands[SCENERY_MAX_STANDS]; /* each faces the road */
    scenery_pond ponds[SCENERY_MAX_PONDS];
    uint32_t stand_count, pond_count;
} view_scenery;

/* False if out of memory. Release it either way. */
bool scenery_plant(view_scenery *scenery, const view_road *road, const game_circuit *circuit,
                   const lam_raceline *line);
void scenery_release(view_scenery *scenery);

/* Clears the canvas to grass, and mows the verges. */
void scenery_draw_grass(const view_road *road, const view_stage *stage);

void scenery_draw_barriers(const view_stage *stage, bool aloft);

/* Braking boards, ponds, grandstands and trees. */
void scenery_draw(const view_scenery *scenery, const view_road *road, const view_stage *stage);

#endif
