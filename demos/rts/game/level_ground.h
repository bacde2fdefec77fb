/* Reshaping the ground of an imported map, so that armies and towns fit on it. */
#ifndef RTS_GAME_LEVEL_GROUND_H
#define RTS_GAME_LEVEL_GROUND_H

#include "level_plan.h"

#include <lamina/techniques/space/analyst.h>

/* A plan, with room to work on it. Every array has an item for each tile. */
typedef struct level_yard {
    level_plan *plan;
    lam_place place; /* for faults */
    bool *wanted;    /* the tiles that level_wear() may open; all false between uses */
    int32_t *queue, *labels;
    lam_analysis *analysis; /* as of the last level_survey() */
    lam_analyst *analyst;
} level_yard;

bool level_yard_open(level_yard *yard, level_plan *plan, const char *path);
void level_yard_close(level_yard *yard);

/* Analyses the free tiles as they now are. False after a fault. */
bool level_survey(level_yard *yard);

static const lam_cell LEVEL_STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static inline lam_cell level_step(lam_cell cell, lam_cell step) {
    return (lam_cell){cell.column + step.column, cell.row + step.row};
}

/* Whether the two by two tiles from this one are free: the least that an army can pass along. */
bool level_is_lane(const level_plan *plan, lam_cell cell);

/* Numbers each connected piece of lanes in `labels`, from 1, and gives other tiles 0. Returns the
 * number of the largest. */
int32_t level_label_lanes(level_yard *yard);

/* Fills each free tile that is no part of the largest piece of lanes. Returns how many are left. */
int32_t level_fill_pockets(level_yard *yard);

/* Marks as wanted the tiles whose centres lie within a circle. */
void level_want(level_yard *yard, lam_vec2 center, float radius);

/* Unmarks the tiles round every choke of the last survey. */
void level_spare_chokes(level_yard *yard);

/* Takes up to so many layers off the wanted walls, but never breaks through one, so no new way
 * opens. With `breaks` it then opens the rest too. Returns how many could not be worn away. */
int32_t level_wear(level_yard *yard, int32_t layers, bool breaks);

/* Widens the chokes that an army would jam. */
bool level_widen_chokes(level_yard *yard);

/* Places the starts, the other sites, their deposits and the flocks (level_sites.c). */
bool level_furnish(level_yard *yard);

#endif
