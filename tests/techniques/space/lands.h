/* Small grids for the tests of the terrain analysis, and plain answers to check it against. */
#ifndef TESTS_SPACE_LANDS_H
#define TESTS_SPACE_LANDS_H

#include <lamina/techniques/space/analyst.h>

enum {
    LAND_MAX_CELLS = 64 * 64
};

typedef struct land {
    lam_grid *walls, *screens;
    lam_analysis *analysis;
    lam_analyst *analyst;
    lam_cells cells;
    int32_t count;
} land;

/* `#` stops feet and sight, and `~` only feet. A NULL follows the last row. */
land land_drawn(const char *const *rows);

/* Caves, rooms or noise, by the seed, with a size of cell and an origin that vary too. */
land land_seeded(uint64_t seed);
void land_close(land *ground);

lam_cell land_cell(const land *ground, int32_t index);
int32_t land_index(const land *ground, lam_vec2 point);
lam_vec2 land_center(const land *ground, int32_t index);
bool land_is_open(const land *ground, lam_cell cell);

/* The first open cell from this one on, round the end if need be. */
int32_t land_open_from(const land *ground, uint32_t index);

/* The shortest walks from some cells, by relaxing every step until none helps. */
void land_walks(const land *ground, const int32_t *starts, uint32_t count, float *walks);

#endif
