/* Seeded terrains for the tests of flow fields, and a plain search that shares no code with them.
 */
#ifndef TESTS_FIELD_LAND_H
#define TESTS_FIELD_LAND_H

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/flow.h>

enum {
    LAND_MOST_SIDE = 28,
    LAND_MOST_CELLS = LAND_MOST_SIDE * LAND_MOST_SIDE,
    LAND_MOST_GOALS = 4,
};

typedef struct land {
    lam_random dice;
    lam_terrain *terrain;
    lam_influence *danger;
    lam_plane plane;
    bool weighted;
    lam_flow_goal goals[LAND_MOST_GOALS];
    lam_flow_def def; /* its goals are those above */
    lam_flow *flow;   /* aimed, but not yet run */
} land;

/* The seed decides the size, place, seams, walls and costs, and the field's goals and settings. */
void land_make(land *made, uint32_t seed, bool flee, lam_allocator allocator);
void land_release(land *made);

/* Changes some cells, or the danger. */
void land_edit(land *made);

lam_vec2 land_point(land *made);
const lam_passage *land_passage(const land *made);

/* The cost from each cell of the passage to a goal, row by row; HUGE_VAL where there is no way. */
void land_costs(const land *made, double *costs);

/* Of the move between two neighbouring cells; HUGE_VAL if it is not allowed. */
double land_move(const land *made, lam_cell from, int32_t columns, int32_t rows);

/* A terrain from rows of text, in which '#' is blocked. */
lam_terrain *land_drawn(const char *const *rows, uint32_t row_count);

/* Between a body and the nearest wall, up to its radius; negative if they overlap. */
float land_room(const lam_terrain *terrain, lam_vec2 point, float radius);

uint64_t land_hash(lam_flow *flow);

#endif
