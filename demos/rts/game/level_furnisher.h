/* What the two halves of furnishing an imported map share. Lengths are tiles. */
#ifndef RTS_GAME_LEVEL_FURNISHER_H
#define RTS_GAME_LEVEL_FURNISHER_H

#include "level_ground.h"

enum {
    EDGE_MARGIN = 9,   /* from a site to the map's edge, which leaves room for its deposits */
    SITE_SPACING = 20, /* so that two sites' deposits leave a lane between them */
    SITE_CLEARANCE = 10,
    WORN_LAYERS = 12,
};

typedef struct spot {
    lam_vec2 position;
    float walks[2]; /* from each start */
    float merit;
} spot;

typedef struct furnisher {
    level_yard *yard;
    level_plan *plan;
    float *walks[2]; /* to each tile, from each start */
    uint8_t *backup; /* of the ground */
    float *trial;    /* walks on ground that may be put back */
    spot *spots[2];
    uint32_t spot_counts[2];
} furnisher;

static inline lam_vec2 point_of(lam_cell cell) {
    return lam_vec2_make((float)cell.column, (float)cell.row);
}

static inline float apart(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

/* From 0 for equal amounts, up to 1. */
static inline float unlike(float first, float second) {
    return first == second ? 0 : fabsf(first - second) / lam_max(first, second);
}

static inline bool is_inland(const level_plan *plan, lam_cell cell) {
    return cell.column >= EDGE_MARGIN && cell.column <= plan->cells.columns - EDGE_MARGIN &&
           cell.row >= EDGE_MARGIN && cell.row <= plan->cells.rows - EDGE_MARGIN;
}

/* From the corners of the base at a site, or from its middle if none stands there yet. */
void furnish_walks(const furnisher *work, lam_vec2 site, float *walks);

/* Fills pockets, surveys, and renews `walks`. False after a fault. */
bool furnish_survey(const furnisher *work);

/* The way to face that breaks no wall, and then that puts the deposits farthest from a threat whose
 * walks are given, if they are. Returns whether a wall must break even so. */
bool furnish_facing(const furnisher *work, lam_vec2 site, const float *threat, uint32_t *best);

/* Clears the ground, and adds the site and its deposits. */
void furnish_site(const furnisher *work, lam_vec2 site, uint32_t facing);

/* Chooses and founds the two starts (level_starts.c). False after a fault. */
bool furnish_starts(const furnisher *work);

#endif
