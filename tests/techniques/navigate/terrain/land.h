/* A seeded terrain, with a plain array of the same cells and the slow, obvious answers about it. */
#ifndef TESTS_TERRAIN_LAND_H
#define TESTS_TERRAIN_LAND_H

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/terrain.h>

typedef struct land_def {
    int32_t most_across; /* 24 */
    bool weighted, dangerous, wraps;
    test_heap *heap;
} land_def;

typedef struct land {
    land_def def;
    lam_random random;
    lam_cells cells;
    lam_plane plane;
    float *costs;
    float plain; /* the cost of most open cells */
    lam_terrain *terrain;
    lam_influence *danger;
    lam_pathfinder *finder;
} land;

/* Of any size, origin and shape of cell, with rubble, blocks and long walls. */
land land_make(uint32_t seed, land_def def);
void land_release(land *world);

/* The first row of text is row 0. '#' is blocked, and a digit is a cost. */
land land_draw(const char *const *rows, int32_t row_count);

int32_t land_below(land *world, int32_t bound);
lam_cell land_any_cell(land *world);
lam_vec2 land_any_point(land *world);
float land_any_cost(land *world);

/* Often 0, and never within a rounding of a whole number of cells across. */
float land_any_radius(land *world);

/* Changes the terrain and the array alike, in one of the ways that there are. */
void land_edit(land *world);

/* ---- The answers. A body's place is the least cell of its block ---- */

/* Into `costs`, across any seam; -1 beyond an edge. */
int32_t land_index(const land *world, lam_cell cell);
float land_cost(const land *world, lam_cell cell);
lam_cell land_block(const land *world, float radius);
lam_vec2 land_center(const land *world, lam_cell place, float radius);
lam_cell land_place(const land *world, lam_vec2 point, float radius);

/* With the danger there; LAM_TERRAIN_BLOCKED if the body does not fit. */
double land_price(const land *world, lam_cell place, const lam_traveller *who);

/* A place that the body fits, unless there are very few. */
lam_cell land_open_place(land *world, const lam_traveller *who);

/* The least cost to each place, or HUGE_VAL. Free it. */
double *land_dijkstra(const land *world, lam_cell from, const lam_traveller *who);

/* How near a segment comes to a blocked cell, up to `range`. Negative if it goes that far into one.
 */
double land_clearance(const land *world, lam_vec2 from, lam_vec2 to, double range);

/* A length that is small beside a cell, and large beside a rounding. */
double land_hair(const land *world);

/* ---- Saves of the terrain, then the finder; either may be NULL ---- */

uint64_t land_hash(lam_terrain *terrain, lam_pathfinder *finder);
lam_writer land_save(lam_terrain *terrain, lam_pathfinder *finder);
lam_error land_load(lam_terrain *terrain, lam_pathfinder *finder, const lam_writer *save);

/* Of all that a caller can see of it. */
uint64_t path_hash(lam_path path);

#endif
