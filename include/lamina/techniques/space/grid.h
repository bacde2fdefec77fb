/* A grid of solid and open cells, two bits each, that can serve as walls.
 *
 *     lam_grid *grid = lam_grid_create(
 *         &(lam_grid_def){.columns = 40, .rows = 30, .cell_size = {16, 16}}, &error);
 *     lam_grid_fill_tiles(grid, tiles, 40, solid_tiles, LAM_COUNT(solid_tiles), &error);
 *     lam_grid_set(grid, door, false);
 *     lam_walls walls = lam_grid_walls(grid);
 *
 * A change counts at once. Any number of threads may read a grid that none is changing. Its
 * own rays and fills stop at a seam: lam_walls_cast() carries a ray across.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_GRID_H
#define LAMINA_TECHNIQUES_SPACE_GRID_H

#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/techniques/space/cells.h>
#include <lamina/techniques/space/walls.h>

/* The kind of the world resources that are grids. */
#define LAM_GRID_KIND "grid"

typedef struct lam_grid lam_grid;

typedef struct lam_grid_def {
    int32_t columns, rows;
    lam_vec2 origin;     /* the least corner */
    lam_vec2 cell_size;  /* x is 1, and y is the same as x */
    bool solid_outside;  /* all beyond the edges is wall, but for those that are seams */
    bool wrap_x, wrap_y; /* those edges are seams of the plane */
    lam_allocator allocator;
} lam_grid_def;

/* Every cell starts open. */
LAM_API lam_grid *lam_grid_create(const lam_grid_def *def, lam_error *error);
LAM_API void lam_grid_destroy(lam_grid *grid);

LAM_API const lam_cells *lam_grid_cells(const lam_grid *grid);

/* ---- Changing it. What falls outside the grid is passed over ---- */

LAM_API void lam_grid_set(lam_grid *grid, lam_cell cell, bool solid);

/* Sets the cells that a rectangle of the plane overlaps; one that it only touches is left alone. */
LAM_API void lam_grid_fill_rectangle(lam_grid *grid, lam_vec2 least, lam_vec2 most, bool solid);

/* Sets every cell from an array of tiles, whose rows are `stride` tiles apart. The tiles listed in
 * `solid` are solid; with no list, all but 0 are. A stride shorter than a row is refused. */
LAM_API lam_status lam_grid_fill_tiles(lam_grid *grid, const uint32_t *tiles, size_t stride,
                                       const uint32_t *solid, uint32_t solid_count,
                                       lam_error *error);

/* Asks about each cell from `first` to `last`, both included, row by row. */
typedef bool lam_grid_source(void *user, lam_cell cell);
LAM_API void lam_grid_fill(lam_grid *grid, lam_cell first, lam_cell last, lam_grid_source *is_solid,
                           void *user);

/* ---- Reading it ---- */

LAM_API bool lam_grid_is_solid(const lam_grid *grid, lam_cell cell);

/* A row's cells: column c is bit c % 64 of word c / 64, and 1 is solid. Bits past the last column
 * are 0. NULL outside the grid. */
LAM_API const uint64_t *lam_grid_row(const lam_grid *grid, int32_t row);

/* Finds the first solid cell on a segment, its ends included. A ray through the very corner of a
 * solid cell is stopped, so none leaks between two that meet diagonally. A ray along a cell
 * boundary lies in the cells on its greater side. `hit` may be NULL. */
LAM_API bool lam_grid_cast(const lam_grid *grid, lam_vec2 from, lam_vec2 to, lam_hit *hit);

/* A hint that short rays will soon be cast within `reach` of a point. It does nothing unless the
 * walls are those of lam_grid_walls(), and too many to stay in the cache. */
LAM_API void lam_grid_walls_prefetch(const lam_walls *walls, lam_vec2 point, float reach);

/* Valid while the grid lives. */
LAM_API lam_walls lam_grid_walls(lam_grid *grid);

/* One rectangle for each run of solid cells in a row. */
LAM_API void lam_grid_draw(const lam_grid *grid, const lam_draw *draw, lam_color color);

/* Hashes, saves or loads the cells. Loading allocates nothing, and refuses a grid of another size
 * or place. */
LAM_API void lam_grid_transfer(lam_grid *grid, lam_archive *archive);

#endif
