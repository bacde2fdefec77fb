/* All of a level that is not alive. The backdrop is drawn on the page, and the rest in the level.
 */
#ifndef PLATFORMER_VIEW_SCENERY_H
#define PLATFORMER_VIEW_SCENERY_H

#include "stage.h"

enum {
    SCENERY_MAX_BUMPS = 8,
    SCENERY_MAX_PROPS = 256, /* that move smoothly; any more move by ticks */
};

/* The blocks that were lately struck. Start from zeros. */
typedef struct terrain_bumps {
    struct {
        game_cell cell;
        float until; /* game time */
    } blocks[SCENERY_MAX_BUMPS];
    uint32_t count; /* ever */
} terrain_bumps;

/* The props on the screen in the last two ticks. Start from zeros. */
typedef struct props_past {
    game_prop props[2][SCENERY_MAX_PROPS];
    uint32_t counts[2];
} props_past;

void backdrop_draw(const view_stage *stage);

void terrain_watch(terrain_bumps *bumps, const game_observation *seen);

/* What the characters pass before, and what a plant hides in. */
void terrain_draw_behind(const view_stage *stage);
void terrain_draw(const terrain_bumps *bumps, const view_stage *stage);

/* Signposts, checkpoints and the finish. */
void landmarks_draw(const view_stage *stage);

void props_watch(props_past *past, const game_observation *seen);
void props_draw(const props_past *past, const view_stage *stage);

#endif
