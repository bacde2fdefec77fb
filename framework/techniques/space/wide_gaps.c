/* As gaps.c, with the five by five cells round each point in one lane. What that cannot answer is
 * asked of lam_walls_gaps(). */
#include "wide_gaps.h"

#include "../bits.h"
#include "grid_bits.h"

#ifdef LAM_HAS_AVX2

enum {
    REACH = 2,
    SIDE = 2 * REACH + 1,
    FIRST_ROW = (1 << SIDE) - 1,
    FIRST_COLUMN = 0x108421,
    MIDDLE = 1 << (SIDE + 1) * REACH,
    ABOVE = (1 << SIDE * REACH) - 1,
    BELOW = ABOVE << SIDE * (REACH + 1),
    LEFT = FIRST_COLUMN * ((1 << REACH) - 1),
    RIGHT = LEFT << (REACH + 1),
    ALL_LANES = (1 << WIDE) - 1,
};

/* One axis of the patches. */
typedef struct patch_axis {
    wide places;
    wide_int first; /* cells */
    float origin, size;
} patch_axis;

WIDE_INLINE __m128i cells_of_four(__m128 places, float origin, double per_unit) {
    return _mm256_cvttpd_epi32((_mm256_cvtps_pd(places) - (double)origin) * per_unit);
}

/* Clears `fits` where a patch would not lie within the grid. */
WIDE_INLINE patch_axis axis_of(wide places, float origin, float size, double per_unit,
                               int32_t count, wide_int *fits) {
    const wide_int middle = (wide_int)_mm256_set_m128i(
        cells_of_four(_mm256_extractf128_ps(places, 1), origin, per_unit),
        cells_of_four(_mm256_castps256_ps128(places), origin, per_unit));
    const wide_int within = (middle >= REACH) & (middle < count - REACH);
    *fits &= within;
    return (patch_axis){places, ((middle & within) - REACH) & within, origin, size};
}

WIDE_INLINE wide edge_of(const patch_axis *axis, wide_int cells) {
    return axis->origin + __builtin_convertvector(axis->first + cells, wide) * axis->size;
}

/* From so many cells into each patch, to its point. */
WIDE_INLINE wide offset_along(const patch_axis *axis, wide_int cells) {
    return axis->places -
           wide_min(wide_max(axis->places, edge_of(axis, cells)), edge_of(axis, cells + 1));
}

/* The rows or columns that are within range. `line` is the first, and `step` the bits to the next.
 */
WIDE_INLINE wide_int lines_within(const patch_axis *axis, wide range, wide_int is_far_sighted,
                                  int32_t line, int32_t step) {
    const wide_int none = {0};
    const wide_int outer = ((axis->places - edge_of(axis, none + 1) <= range) & line) |
                           ((edge_of(axis, none + 4) - axis->places <= range) & line << 4 * step);
    return (outer & is_far_sighted) | line << 2 * step |
           ((axis->places - edge_of(axis, none + 2) <= range) & line << step) |
           ((edge_of(axis, none + 3) - axis->places <= range) & line << 3 * step);
}

/* The tiles lie after the words, so a read may run past the last row's end. */
WIDE_INLINE wide_int read_patches(const lam_grid *grid, wide_int columns, wide_int rows) {
    const int32_t pitch = (int32_t)(grid->row_words * sizeof *grid->words);
    const wide_int bytes = rows * pitch + (columns >> 3);
    uint32_t starts[WIDE];
    memcpy(starts, &bytes, sizeof starts);
    wide_int solid = {0};
    for (int32_t row = 0; row < SIDE; row++) {
        const wide_int bits = wide_gather(grid->words + (size_t)row * grid->row_words, starts);
        solid |= (bits >> (columns & 7) & FIRST_ROW) << SIDE * row;
    }
    return solid;
}

/* The place of each lane's only bit. */
WIDE_INLINE wide_int place_of(wide_int bit) {
    const int32_t fraction_bits = 23;
    const int32_t bias = 127;
    return ((wide_int) __builtin_convertvector(bit, wide) >> fraction_bits) - bias;
}

/* Returns a bit for each lane that it has not answered. */
WIDE_INLINE uint32_t gaps_of_grid(const lam_grid *grid, wide2 points, wide range, wide_gap *gaps,
                                  uint32_t *count) {
    const lam_cells *cells = &grid->cells;
    const float side =
        cells->cell_size.x < cells->cell_size.y ? cells->cell_size.x : cells->cell_size.y;
    wide_int answered = range < REACH * side;
    const patch_axis across = axis_of(points.x, cells->origin.x, cells->cell_size.x,
                                      grid->columns_per_unit, cells->columns, &answered);
    const patch_axis down = axis_of(points.y, cells->origin.y, cells->cell_size.y,
                                    grid->rows_per_unit, cells->rows, &answered);
    if (wide_bits(answered) == 0) {
        return ALL_LANES;
    }
    const wide_int solid = read_patches(grid, across.first, down.first);
    answered &= (solid & MIDDLE) == 0;
    wide_int level = solid & ((ABOVE & ~(solid >> SIDE)) | (BELOW & ~(solid << SIDE)));
    wide_int upright = solid & ((LEFT & ~(solid >> 1)) | (RIGHT & ~(solid << 1)));
    const wide_int is_far_sighted = range >= side;
    const wide_int near = answered & lines_within(&across, range, is_far_sighted, FIRST_COLUMN, 1) &
                          lines_within(&down, range, is_far_sighted, FIRST_ROW, SIDE);
    level &= near & ~((LEFT & level >> 1) | (RIGHT & level << 1));
    upright &= near & ~((ABOVE & upright >> SIDE) | (BELOW & upright << SIDE));

    wide_int left = (level | upright) != 0;
    for (; wide_bits(left) != 0 && *count < LAM_MAX_GAPS - 1; left = (level | upright) != 0) {
        const wide_int if_upright = level == 0;
        const wide_int bits = level | (upright & if_upright);
        level &= level - 1;
        upright &= upright + if_upright;
        const wide_int place = place_of(bits & -bits) & left;
        const wide_int row = place * 13 >> 6; /* a fifth */
        const wide2 offset = {offset_along(&across, place - row * SIDE), offset_along(&down, row)};
        const wide distance = wide_root(wide2_dot(offset, offset));
        answered &= ~left | (distance > 0);
        gaps[(*count)++] = (wide_gap){
            {offset.x / distance, offset.y / distance}, distance, left & (distance <= range)};
    }
    return ALL_LANES & ~wide_bits(answered & ~left);
}

LAM_TARGET_AVX2 uint32_t lami_walls_wide_gaps(const lam_walls *walls, const wide2 *points,
                                              const wide *ranges, wide_gap gaps[LAM_MAX_GAPS]) {
    uint32_t count = 0;
    uint32_t left = walls->faces == lami_grid_faces
                        ? gaps_of_grid(walls->user, *points, *ranges, gaps, &count)
                        : ALL_LANES;
    for (; left != 0; left &= left - 1) {
        const int32_t lane = lowest_bit(left);
        lam_gap own[LAM_MAX_GAPS] = {0};
        const uint32_t found =
            lam_walls_gaps(walls, &(lam_plane){0}, (lam_vec2){points->x[lane], points->y[lane]},
                           (*ranges)[lane], own);
        while (count < found) {
            gaps[count++] = (wide_gap){0};
        }
        for (uint32_t i = 0; i < count; i++) {
            gaps[i].away.x[lane] = own[i].away.x;
            gaps[i].away.y[lane] = own[i].away.y;
            gaps[i].distance[lane] = own[i].distance;
            gaps[i].found[lane] = i < found ? -1 : 0;
        }
    }
    return count;
}

#endif
