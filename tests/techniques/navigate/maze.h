/* Seeded terrains that keep changing, and a plain search to hold answers against. */
#ifndef TESTS_NAVIGATE_MAZE_H
#define TESTS_NAVIGATE_MAZE_H

#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    MAZE_COLUMNS = 24,
    MAZE_ROWS = 16
};

/* A quarter of it is blocked, and with `weighted` some of the rest is dear. NULL if memory ran out.
 */
lam_terrain *maze_create(lam_random *random, bool weighted, lam_allocator allocator);

/* Blocks an open cell, or opens a blocked one, other than those under the `kept` points. */
void maze_edit(lam_terrain *terrain, lam_random *random, const lam_vec2 *kept, uint32_t kept_count);

/* The centre of an open cell. */
lam_vec2 maze_place(const lam_terrain *terrain, lam_random *random);

/* The least cost, by Dijkstra's method with no heap; below zero if there is no way. */
double maze_cost(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to);

/* Whether each leg is a run of allowed moves. */
bool maze_allows(const lam_terrain *terrain, const lam_path *path);

#endif
