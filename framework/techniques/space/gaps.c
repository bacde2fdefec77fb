/* A grid's gaps come from the few cells round the point, held as one word with a byte for each row.
 * All other walls, and a grid's awkward cases, go by their faces. wide_gaps.c does the same for
 * eight points, and must keep to the same bits. */
#include "../bits.h"
#include "faces.h"
#include "grid_bits.h"

#include <lamina/base/vectors.h>
#include <lamina/techniques/space/gaps.h>

enum {
    MOST_REACH = 3, /* cells on each side, so that a run of them ends within the word */
    ROW_BITS = 8,
    UNANSWERED = LAM_MAX_GAPS + 1,
};

#define EACH_ROW UINT64_C(0x0101010101010101)

/* A square of cells, with the point's in the middle. */
typedef struct patch {
    lam_cell first;
    uint32_t reach;
    uint64_t solid;
} patch;

/* The point's cell. False unless the patch round it lies within the grid. */
LAM_ALWAYS_INLINE bool find_middle(const lam_grid *grid, lam_vec2 point, uint32_t reach,
                                   lam_cell *middle) {
    const lam_cells *cells = &grid->cells;
    const double x = ((double)point.x - (double)cells->origin.x) * grid->columns_per_unit;
    const double y = ((double)point.y - (double)cells->origin.y) * grid->rows_per_unit;
    if (!(x >= reach && y >= reach && x < cells->columns - (int32_t)reach &&
          y < cells->rows - (int32_t)reach)) {
        return false;
    }
    *middle = (lam_cell){(int32_t)x, (int32_t)y};
    return true;
}

/* The columns of a tile from `shift` on, and then those of another. */
static inline uint64_t join_tiles(uint64_t left, uint64_t right, uint32_t shift) {
    const uint64_t of_left = EACH_ROW * (0xffU >> shift);
    return (left >> shift & of_left) | (right << (TILE_SIDE - shift) & ~of_left);
}

/* It lies in four tiles at most, and so mostly in two cache lines. */
LAM_ALWAYS_INLINE bool read_patch(const lam_grid *grid, lam_vec2 point, uint32_t reach,
                                  patch *near) {
    lam_cell middle;
    if (!find_middle(grid, point, reach, &middle)) {
        return false;
    }
    const uint32_t column = (uint32_t)middle.column - reach;
    const uint32_t row = (uint32_t)middle.row - reach;
    const uint32_t left = column / TILE_SIDE, right = (column + 2 * reach) / TILE_SIDE;
    const uint64_t *low = &grid->tiles[row / TILE_SIDE * grid->row_tiles];
    const uint64_t *high = &grid->tiles[(row + 2 * reach) / TILE_SIDE * grid->row_tiles];
    const uint64_t lower = join_tiles(low[left], low[right], column % TILE_SIDE);
    const uint64_t higher = join_tiles(high[left], high[right], column % TILE_SIDE);
    const uint32_t shift = row % TILE_SIDE * ROW_BITS;
    const uint64_t wanted =
        EACH_ROW * ((2U << 2 * reach) - 1) >> ROW_BITS * (TILE_SIDE - 1 - 2 * reach);
    const uint64_t solid = (lower >> shift | higher << 1 << (WORD_BITS - 1 - shift)) & wanted;
    *near = (patch){{(int32_t)column, (int32_t)row}, reach, solid};
    return true;
}

/* From the cell of a bit to the point. */
static inline lam_vec2 offset_from(const lam_cells *cells, const patch *near, uint32_t bit,
                                   lam_vec2 point) {
    const lam_cell cell = {near->first.column + (int32_t)(bit % ROW_BITS),
                           near->first.row + (int32_t)(bit / ROW_BITS)};
    const lam_vec2 least = lam_cells_corner(cells, cell);
    const lam_vec2 most = lam_cells_corner(cells, (lam_cell){cell.column + 1, cell.row + 1});
    return lam_vec2_make(point.x - lam_clamp(point.x, least.x, most.x),
                         point.y - lam_clamp(point.y, least.y, most.y));
}

/* UNANSWERED from in or on a wall, or if there are too many. */
LAM_ALWAYS_INLINE uint32_t gaps_in(const lam_cells *cells, const patch *near, lam_vec2 point,
                                   float range, lam_gap *gaps) {
    const uint64_t solid = near->solid;
    if ((solid >> (ROW_BITS + 1) * near->reach & 1) != 0) {
        return UNANSWERED;
    }
    const uint64_t above = ((uint64_t)1 << ROW_BITS * near->reach) - 1;
    const uint64_t below = ~above << ROW_BITS;
    const uint64_t left = EACH_ROW * ((1U << near->reach) - 1);
    const uint64_t right = left << (near->reach + 1);

    /* A solid cell shows the point a face wherever the next cell toward it is open. Of a run that
     * makes one face, only the nearest is kept. */
    uint64_t level = solid & ((above & ~(solid >> ROW_BITS)) | (below & ~(solid << ROW_BITS)));
    uint64_t upright = solid & ((left & ~(solid >> 1)) | (right & ~(solid << 1)));
    level &= ~((left & level >> 1) | (right & level << 1));
    upright &= ~((above & upright >> ROW_BITS) | (below & upright << ROW_BITS));

    /* Both kinds share one loop and select by masks, since which comes next cannot be predicted. */
    uint32_t count = 0;
    while ((level | upright) != 0) {
        const uint64_t if_upright = 0 - (uint64_t)(level == 0);
        const uint32_t bit = (uint32_t)lowest_bit(level | (upright & if_upright));
        level &= level - 1;
        upright &= upright + if_upright;

        const lam_vec2 offset = offset_from(cells, near, bit, point);
        const float distance = lam_vec2_length(offset);
        if (!(distance > 0) || count == LAM_MAX_GAPS) {
            return UNANSWERED;
        }
        gaps[count] = (lam_gap){{offset.x / distance, offset.y / distance}, distance};
        count += distance <= range;
    }
    return count;
}

LAM_ALWAYS_INLINE uint32_t gaps_within(const lam_grid *grid, lam_vec2 point, float range,
                                       uint32_t reach, lam_gap *gaps) {
    patch near;
    return !read_patch(grid, point, reach, &near) ? UNANSWERED
           : near.solid == 0                      ? 0
                             : gaps_in(&grid->cells, &near, point, range, gaps);
}

/* Each reach is compiled apart, which makes its masks constants. */
static inline uint32_t gaps_of_grid(const lam_grid *grid, lam_vec2 point, float range,
                                    lam_gap *gaps) {
    const float side = lam_min(grid->cells.cell_size.x, grid->cells.cell_size.y);
    return range < side                ? gaps_within(grid, point, range, 1, gaps)
           : range < 2 * side          ? gaps_within(grid, point, range, 2, gaps)
           : range < MOST_REACH * side ? gaps_within(grid, point, range, MOST_REACH, gaps)
                                       : UNANSWERED;
}

static uint32_t gaps_of_faces(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                              float range, lam_gap *gaps) {
    lam_wall_face faces[LAM_MAX_GAPS];
    const uint32_t count = lam_walls_near(walls, plane, point, range, faces, LAM_MAX_GAPS);
    for (uint32_t i = 0; i < count; i++) {
        gaps[i] = (lam_gap){lam_wall_face_away(&faces[i]), faces[i].distance};
    }
    return count > 0 && faces[0].distance < 0 ? 1 : count;
}

static inline bool spans_no_seam(const lam_plane *plane, lam_vec2 point, float range) {
    return !plane ||
           (faces_span_no_seam(point.x - range, point.x + range, plane->origin.x, plane->wrap.x) &&
            faces_span_no_seam(point.y - range, point.y + range, plane->origin.y, plane->wrap.y));
}

uint32_t lam_walls_gaps(const lam_walls *walls, const lam_plane *plane, lam_vec2 point, float range,
                        lam_gap gaps[LAM_MAX_GAPS]) {
    if (!walls || !gaps) {
        return 0;
    }
    const uint32_t count = walls->faces == lami_grid_faces && spans_no_seam(plane, point, range)
                               ? gaps_of_grid(walls->user, point, range, gaps)
                               : UNANSWERED;
    return count != UNANSWERED ? count : gaps_of_faces(walls, plane, point, range, gaps);
}
