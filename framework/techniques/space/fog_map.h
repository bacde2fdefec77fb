/* The inside of a fog. */
#ifndef LAMINA_SPACE_FOG_MAP_H
#define LAMINA_SPACE_FOG_MAP_H

#include <lamina/techniques/space/fog.h>

#include "../bits.h"
#include "frame.h"

/* In `times`. Any other value is 1 more than the time at which the cell was last seen. */
#define FOG_NEVER 0u
#define FOG_NOW UINT32_MAX

enum {
    FOG_WORD = 64,
    FOG_MIDDLE = LAM_FOG_MAX_RANGE_CELLS, /* the viewer's bit in each row of a view */
};

typedef struct fog_team {
    uint32_t *times; /* all of the state: the rest follows from it */
    uint8_t *states;
    /* Bits in strips of 64 columns, each strip's rows together, so that a view is laid on
     * consecutive words. */
    uint64_t *visible, *next;
    uint32_t counts[LAM_FOG_VISIBLE + 1];
} fog_team;

struct lam_fog {
    lam_arena arena;
    lam_cells cells;
    size_t strips;
    int32_t reach; /* the longest range, in whole cells */
    float longest; /* the same, not rounded */
    uint32_t now;  /* of the latest look */
    uint32_t lasts;
    fog_team *teams;
    uint32_t team_count;

    const lam_grid *walls;
    uint64_t *solid;   /* the walls as the kept views saw them, row by row */
    uint64_t *shadows; /* by a wall's row and column from the viewer, the rows that it hides */
    /* A kept view is its key and then its rows. Each has one place, which others share. */
    uint64_t *views;
    uint32_t view_bits;
};

/* Makes `solid`, `shadows` and `views`. False if there is no memory. */
bool lami_fog_prepare_views(lam_fog *fog);

#endif
