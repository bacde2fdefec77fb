/* A grid to find paths on: each cell is blocked, or has a cost for each unit of length through it.
 *
 *     lam_terrain *terrain = lam_terrain_create(
 *         &(lam_terrain_def){.columns = 40, .rows = 30, .cell_size = {16, 16}}, &error);
 *     const lam_tile_cost costs[] = {{WALL, LAM_TERRAIN_BLOCKED}, {SWAMP, 3}};
 *     lam_terrain_fill_tiles(terrain, tiles, 40, costs, LAM_COUNT(costs), &error);
 *     lam_pathfinder *finder = lam_terrain_pathfinder(terrain, NULL, &error);
 *
 * A path moves in eight directions, and a diagonal needs both cells beside it open. A move costs
 * its length times the mean of its two cells' costs. All beyond an edge that does not wrap is
 * blocked. An edit counts at once. Any number of threads may read a terrain that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_TERRAIN_H
#define LAMINA_TECHNIQUES_NAVIGATE_TERRAIN_H

#include <lamina/techniques/navigate/path.h>
#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/space/influence.h>

/* The cost of a cell that cannot be entered. Any other is above zero, and plain ground's is 1. */
#define LAM_TERRAIN_BLOCKED (-1.0f)

typedef struct lam_terrain lam_terrain;

typedef struct lam_terrain_def {
    int32_t columns, rows;
    lam_vec2 origin;     /* the least corner */
    lam_vec2 cell_size;  /* x is 1, and y is the same as x */
    bool wrap_x, wrap_y; /* those edges are seams of the plane */
    lam_allocator allocator;
} lam_terrain_def;

/* Every cell starts as plain ground. */
LAM_API lam_terrain *lam_terrain_create(const lam_terrain_def *def, lam_error *error);
LAM_API void lam_terrain_destroy(lam_terrain *terrain);

LAM_API const lam_cells *lam_terrain_cells(const lam_terrain *terrain);
LAM_API const lam_allocator *lam_terrain_allocator(const lam_terrain *terrain);

/* ---- Changing it. What falls beyond an edge is passed over; a failed call changes nothing ---- */

LAM_API lam_status lam_terrain_set(lam_terrain *terrain, lam_cell cell, float cost,
                                   lam_error *error);

/* Sets the cells that a rectangle of the plane overlaps; one that it only touches is left alone.
 * It may reach across a seam. */
LAM_API lam_status lam_terrain_fill_rectangle(lam_terrain *terrain, lam_vec2 least, lam_vec2 most,
                                              float cost, lam_error *error);

typedef struct lam_tile_cost {
    uint32_t tile;
    float cost;
} lam_tile_cost;

/* Sets every cell from an array of tiles, whose rows are `stride` tiles apart. A tile that is not
 * listed is plain ground; with no list, all but 0 are blocked. */
LAM_API lam_status lam_terrain_fill_tiles(lam_terrain *terrain, const uint32_t *tiles,
                                          size_t stride, const lam_tile_cost *costs,
                                          uint32_t cost_count, lam_error *error);

/* Asks the cost of each cell from `first` to `last`, both included, row by row. It does not cross
 * a seam. The source may read the terrain, which is as it was until the end, but not change it. */
typedef float lam_terrain_source(void *user, lam_cell cell);
LAM_API lam_status lam_terrain_fill(lam_terrain *terrain, lam_cell first, lam_cell last,
                                    lam_terrain_source *cost_of, void *user, lam_error *error);

/* ---- Reading it ---- */

LAM_API float lam_terrain_cost(const lam_terrain *terrain, lam_cell cell);

/* Its blocked cells, for rays and drawing; and the same as walls. Valid while the terrain lives. */
LAM_API const lam_grid *lam_terrain_grid(const lam_terrain *terrain);
LAM_API lam_walls lam_terrain_walls(lam_terrain *terrain);

/* Line of sight: whether a circle can slide from one point to another and overlap no blocked cell.
 * Touching one is allowed, but no radius slips between two that meet diagonally. */
LAM_API bool lam_terrain_is_clear(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to,
                                  float radius);

/* Each call that changes a cell raises the revision by one. */
LAM_API uint32_t lam_terrain_revision(const lam_terrain *terrain);

/* The cells, both included, within which the edit that led to a revision fell. False if that is too
 * long ago, and anything may have changed. */
LAM_API bool lam_terrain_edit(const lam_terrain *terrain, uint32_t revision, lam_cell *first,
                              lam_cell *last);

/* Hashes, saves or loads the cells and the recent edits. It refuses another size or place. */
LAM_API void lam_terrain_transfer(lam_terrain *terrain, lam_archive *archive);

/* ---- Clearance ---- */

/* The terrain as bodies of one size find it. A body needs a block of open cells as wide as itself.
 * The passage has a cell for each such block, numbered as the block's least cell and centred on the
 * block's middle, so a body two cells wide takes a gap of two. */
typedef struct lam_passage lam_passage;

/* Made at its first use, which counts as changing the terrain, and kept up to date from then on.
 * Radii that need the same block share one. The terrain owns it. */
LAM_API const lam_passage *lam_terrain_passage(lam_terrain *terrain, float radius,
                                               lam_error *error);

/* Columns and rows of the block that a radius needs. */
LAM_API lam_cell lam_terrain_block(const lam_terrain *terrain, float radius);

LAM_API const lam_cells *lam_passage_cells(const lam_passage *passage);

/* As lam_grid_row(): 1 is blocked. */
LAM_API const uint64_t *lam_passage_row(const lam_passage *passage, int32_t row);

/* That of the block's dearest cell, or LAM_TERRAIN_BLOCKED. */
LAM_API float lam_passage_cost(const lam_passage *passage, lam_cell cell);

/* Whether both cells are open, and some path joins them. It takes no search. */
LAM_API bool lam_passage_connects(const lam_passage *passage, lam_cell first, lam_cell second);

/* The open cell whose centre is nearest to a point, if the point is in it or within `range` of its
 * centre. */
LAM_API bool lam_passage_nearest(const lam_passage *passage, lam_vec2 point, float range,
                                 lam_cell *found);

/* ---- Searching it ---- */

/* Jumps apply if all open cells cost the same, nothing wraps, and neither side of a cell is over 8
 * times the other. If the path that they find meets danger that the traveller heeds, A* takes over.
 * Both methods find a cheapest path. */
typedef enum lam_terrain_method {
    LAM_TERRAIN_FASTEST, /* jump point search where it applies, or else A* */
    LAM_TERRAIN_A_STAR,
} lam_terrain_method;

/* Whether they apply as the terrain is now. */
LAM_API bool lam_terrain_suits_jumps(const lam_terrain *terrain);

typedef struct lam_terrain_search_def {
    /* Each cell's cost rises by this map's value at its centre, where above zero, times the
     * traveller's caution. It may have other cells than the terrain, and change at any time. */
    const lam_influence *danger;
    lam_terrain_method method;
    /* Searches by jumps to one goal learn from each other until the next edit, which makes a
     * throng's far quicker. Paths are still cheapest, but which of several equal ones is found
     * depends on what went before, so save and load the finder with its terrain. It takes up to a
     * byte a cell. */
    bool learns;
    /* While jumps apply it holds about 1 byte a cell rather than 4, and a short search touches
     * little of that. Long ones take about a tenth longer. The results are the same. */
    bool frugal;
} lam_terrain_search_def;

/* `def` may be NULL. The terrain and the danger map must outlive the finder. A query makes the
 * passage for its radius, so make that first if several threads search one terrain. */
LAM_API lam_pathfinder *lam_terrain_pathfinder(lam_terrain *terrain,
                                               const lam_terrain_search_def *def, lam_error *error);

#endif
