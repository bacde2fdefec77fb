#include "frame.h"
#include "grid_bits.h"

#include <lamina/base/vectors.h>

#include <string.h>

#ifdef LAM_HAS_AVX2
#include <emmintrin.h>
#endif

static size_t grid_bytes(size_t row_words, int32_t rows) {
    const size_t tiled_rows = ((size_t)rows + TILE_SIDE - 1) / TILE_SIDE * TILE_SIDE;
    return sizeof(lam_grid) + row_words * ((size_t)rows + tiled_rows) * sizeof(uint64_t);
}

lam_grid *lam_grid_create(const lam_grid_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "grid: the definition is NULL");
        return NULL;
    }
    const float width = lam_or_default(def->cell_size.x, 1);
    const lam_cells cells = {def->origin,  {width, lam_or_default(def->cell_size.y, width)},
                             def->columns, def->rows,
                             def->wrap_x,  def->wrap_y};
    if (lami_frame_check(&cells, LAM_GRID_KIND, error) != LAM_OK) {
        return NULL;
    }
    const size_t row_words = ((size_t)cells.columns + WORD_BITS - 1) / WORD_BITS;
    lam_grid *grid = lam_allocate(&def->allocator, 1, grid_bytes(row_words, cells.rows));
    if (!grid) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a grid of %d by %d cells",
                      (int)cells.columns, (int)cells.rows);
        return NULL;
    }
    grid->allocator = def->allocator;
    grid->cells = cells;
    grid->columns_per_unit = 1 / (double)cells.cell_size.x;
    grid->rows_per_unit = 1 / (double)cells.cell_size.y;
    grid->solid_outside = def->solid_outside;
    grid->row_words = row_words;
    grid->tiles = grid->words + row_words * (size_t)cells.rows;
    grid->row_tiles = row_words * (WORD_BITS / TILE_SIDE);
    return grid;
}

void lam_grid_destroy(lam_grid *grid) {
    if (grid) {
        const lam_allocator allocator = grid->allocator;
        lam_release(&allocator, grid, 1, grid_bytes(grid->row_words, grid->cells.rows));
    }
}

const lam_cells *lam_grid_cells(const lam_grid *grid) {
    return &grid->cells;
}

static size_t word_of(const lam_grid *grid, lam_cell cell) {
    return (size_t)cell.row * grid->row_words + (size_t)cell.column / WORD_BITS;
}

static uint64_t bit_of(lam_cell cell) {
    return (uint64_t)1 << ((uint32_t)cell.column % WORD_BITS);
}

static inline bool is_solid_at(const lam_grid *grid, lam_cell cell) {
    const lam_cells *cells = &grid->cells;
    const bool beside = (uint32_t)cell.column >= (uint32_t)cells->columns;
    const bool beyond = (uint32_t)cell.row >= (uint32_t)cells->rows;
    if (beside || beyond) {
        return grid->solid_outside && ((beside && !cells->wrap_x) || (beyond && !cells->wrap_y));
    }
    const uint32_t column = (uint32_t)cell.column;
    const uint32_t row = (uint32_t)cell.row;
    const uint64_t tile = grid->tiles[row / TILE_SIDE * grid->row_tiles + column / TILE_SIDE];
    return (tile >> (row % TILE_SIDE * TILE_SIDE + column % TILE_SIDE) & 1) != 0;
}

bool lam_grid_is_solid(const lam_grid *grid, lam_cell cell) {
    return is_solid_at(grid, cell);
}

const uint64_t *lam_grid_row(const lam_grid *grid, int32_t row) {
    const lam_cell first = {0, row};
    return lam_cells_contain(&grid->cells, first) ? &grid->words[word_of(grid, first)] : NULL;
}

/* Copies a cell, and those beside it in its tile, from its word. */
static void copy_to_tile(lam_grid *grid, lam_cell cell) {
    const uint32_t across = (uint32_t)cell.column / TILE_SIDE;
    const uint32_t shift = (uint32_t)cell.row % TILE_SIDE * TILE_SIDE;
    const uint64_t byte = grid->words[word_of(grid, cell)] >> across * TILE_SIDE % WORD_BITS & 0xff;
    uint64_t *tile = &grid->tiles[(size_t)cell.row / TILE_SIDE * grid->row_tiles + across];
    *tile = (*tile & ~((uint64_t)0xff << shift)) | byte << shift;
}

void lami_grid_set_word(lam_grid *grid, int32_t row, int32_t word, uint64_t bits) {
    grid->words[word_of(grid, (lam_cell){word * WORD_BITS, row})] = bits;
    for (int32_t column = 0; column < WORD_BITS; column += TILE_SIDE) {
        copy_to_tile(grid, (lam_cell){word * WORD_BITS + column, row});
    }
}

void lam_grid_set(lam_grid *grid, lam_cell cell, bool solid) {
    if (lam_cells_contain(&grid->cells, cell)) {
        uint64_t *word = &grid->words[word_of(grid, cell)];
        *word = solid ? *word | bit_of(cell) : *word & ~bit_of(cell);
        copy_to_tile(grid, cell);
    }
}

void lam_grid_fill(lam_grid *grid, lam_cell first, lam_cell last, lam_grid_source *is_solid,
                   void *user) {
    lam_cell cell;
    for (cell.row = first.row > 0 ? first.row : 0;
         cell.row <= last.row && cell.row < grid->cells.rows; cell.row++) {
        for (cell.column = first.column > 0 ? first.column : 0;
             cell.column <= last.column && cell.column < grid->cells.columns; cell.column++) {
            lam_grid_set(grid, cell, is_solid(user, cell));
        }
    }
}

static bool same_everywhere(void *user, lam_cell cell) {
    (void)cell;
    return *(const bool *)user;
}

/* An edge that is meant to lie on a boundary, such as 0.3 with cells of 0.1, misses it by a
 * rounding, which must not claim a whole row of cells. */
static double edge_in_cells(float edge, float origin, float cell_size) {
    const double place = frame_measure(edge, origin, cell_size);
    const double boundary = floor(place + 0.5);
    const double rounding = 0x1p-22 * (fabs(place) + fabs((double)origin / (double)cell_size));
    return fabs(place - boundary) <= rounding ? boundary : place;
}

void lam_grid_fill_rectangle(lam_grid *grid, lam_vec2 least, lam_vec2 most, bool solid) {
    if (!(least.x < most.x && least.y < most.y)) {
        return;
    }
    const lam_vec2 origin = grid->cells.origin;
    const lam_vec2 size = grid->cells.cell_size;
    const int32_t limit = LAM_MAX_CELLS_ACROSS;
    const lam_cell first = {frame_floor(edge_in_cells(least.x, origin.x, size.x), 0, limit),
                            frame_floor(edge_in_cells(least.y, origin.y, size.y), 0, limit)};
    const lam_cell last = {frame_ceiling(edge_in_cells(most.x, origin.x, size.x), 0, limit) - 1,
                           frame_ceiling(edge_in_cells(most.y, origin.y, size.y), 0, limit) - 1};
    lam_grid_fill(grid, first, last, same_everywhere, &solid);
}

typedef struct tile_source {
    const uint32_t *tiles;
    size_t stride;
    const uint32_t *solid;
    uint32_t solid_count;
} tile_source;

static bool is_solid_tile(void *user, lam_cell cell) {
    const tile_source *source = user;
    const uint32_t tile = source->tiles[(size_t)cell.row * source->stride + (size_t)cell.column];
    for (uint32_t i = 0; i < source->solid_count; i++) {
        if (source->solid[i] == tile) {
            return true;
        }
    }
    return source->solid_count == 0 && tile != 0;
}

lam_status lam_grid_fill_tiles(lam_grid *grid, const uint32_t *tiles, size_t stride,
                               const uint32_t *solid, uint32_t solid_count, lam_error *error) {
    if (!tiles || (!solid && solid_count > 0)) {
        return lam_error_set(error, LAM_INVALID, "grid: the array of %s is NULL",
                             tiles ? "solid tiles" : "tiles");
    }
    if (stride < (size_t)grid->cells.columns) {
        return lam_error_set(error, LAM_INVALID,
                             "grid: the tiles' stride is %zu, but a row has %d columns", stride,
                             (int)grid->cells.columns);
    }
    tile_source source = {tiles, stride, solid, solid_count};
    lam_grid_fill(grid, (lam_cell){0, 0}, (lam_cell){INT32_MAX, INT32_MAX}, is_solid_tile, &source);
    return LAM_OK;
}

/* One axis of a ray, in cells. All that lies beyond an edge counts as one wide cell, so a ray from
 * far away needs no clipping. */
typedef struct ray_axis {
    double start, length;
    int32_t cell, last, step;
} ray_axis;

static inline ray_axis aim(float from, float to, float origin, float cell_size, int32_t count) {
    const double start = frame_measure(from, origin, cell_size);
    const double end = frame_measure(to, origin, cell_size);
    return (ray_axis){start, fabs(end - start), frame_floor(start, -1, count),
                      frame_floor(end, -1, count), end > start ? 1 : -1};
}

static inline double to_boundary(const ray_axis *axis) {
    return fabs((double)(axis->cell + (axis->step > 0)) - axis->start);
}

static bool strike(lam_hit *hit, double share, int32_t normal_x, int32_t normal_y) {
    if (hit) {
        *hit = (lam_hit){(float)share, {(float)normal_x, (float)normal_y}};
    }
    return true;
}

/* Far more than multiplying can differ from the division that places a ray. */
static const double span_rounding = 0x1p-24;

#ifdef LAM_HAS_AVX2

_Static_assert(offsetof(lam_cells, rows) == offsetof(lam_cells, columns) + sizeof(int32_t),
               "they are read as a pair");

static inline __m128d pair_of(lam_vec2 point) {
    double both;
    memcpy(&both, &point, sizeof both);
    return _mm_cvtps_pd(_mm_castpd_ps(_mm_set_sd(both)));
}

/* The cells that a ray may touch. False unless they are all in the grid. */
static inline bool find_spans(const lam_grid *grid, lam_vec2 from, lam_vec2 to, uint32_t columns[2],
                              uint32_t rows[2]) {
    const __m128d origin = pair_of(grid->cells.origin);
    const __m128d scale = _mm_setr_pd(grid->columns_per_unit, grid->rows_per_unit);
    const __m128d counts = _mm_cvtepi32_pd(_mm_loadl_epi64((const void *)&grid->cells.columns));
    const __m128d start = (pair_of(from) - origin) * scale;
    const __m128d end = (pair_of(to) - origin) * scale;
    /* Each gives its second if either is NaN, so that a NaN at either end fails a test. */
    const __m128d least = _mm_min_pd(start, end) - span_rounding;
    const __m128d most = _mm_max_pd(end, start) + span_rounding;
    if (_mm_movemask_pd(
            _mm_and_pd(_mm_cmpge_pd(least, _mm_setzero_pd()), _mm_cmplt_pd(most, counts))) != 3) {
        return false;
    }
    const uint64_t firsts = (uint64_t)_mm_cvtsi128_si64(_mm_cvttpd_epi32(least));
    const uint64_t lasts = (uint64_t)_mm_cvtsi128_si64(_mm_cvttpd_epi32(most));
    columns[0] = (uint32_t)firsts;
    columns[1] = (uint32_t)lasts;
    rows[0] = (uint32_t)(firsts >> 32);
    rows[1] = (uint32_t)(lasts >> 32);
    return true;
}

#else

static inline bool find_span(float from, float to, float origin, double cells_per_unit,
                             int32_t count, uint32_t span[2]) {
    const double start = ((double)from - (double)origin) * cells_per_unit;
    const double end = ((double)to - (double)origin) * cells_per_unit;
    /* Asking which end is the lesser would be a branch that cannot be predicted. */
    const double middle = (start + end) / 2;
    const double half = fabs(end - start) / 2 + span_rounding;
    const double least = middle - half;
    const double most = middle + half;
    if (!(least >= 0 && most < count)) {
        return false;
    }
    span[0] = (uint32_t)(int32_t)least;
    span[1] = (uint32_t)(int32_t)most;
    return true;
}

static inline bool find_spans(const lam_grid *grid, lam_vec2 from, lam_vec2 to, uint32_t columns[2],
                              uint32_t rows[2]) {
    const lam_cells *cells = &grid->cells;
    return find_span(from.x, to.x, cells->origin.x, grid->columns_per_unit, cells->columns,
                     columns) &&
           find_span(from.y, to.y, cells->origin.y, grid->rows_per_unit, cells->rows, rows);
}

#endif

/* The cells of a tile from each of its columns on, and up to each; and likewise for its rows. */
typedef struct tile_sides {
    uint64_t from[TILE_SIDE], to[TILE_SIDE];
} tile_sides;

static const tile_sides column_sides = {
    {0xFFFFFFFFFFFFFFFF, 0xFEFEFEFEFEFEFEFE, 0xFCFCFCFCFCFCFCFC, 0xF8F8F8F8F8F8F8F8,
     0xF0F0F0F0F0F0F0F0, 0xE0E0E0E0E0E0E0E0, 0xC0C0C0C0C0C0C0C0, 0x8080808080808080},
    {0x0101010101010101, 0x0303030303030303, 0x0707070707070707, 0x0F0F0F0F0F0F0F0F,
     0x1F1F1F1F1F1F1F1F, 0x3F3F3F3F3F3F3F3F, 0x7F7F7F7F7F7F7F7F, 0xFFFFFFFFFFFFFFFF},
};
static const tile_sides row_sides = {
    {0xFFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF00, 0xFFFFFFFFFFFF0000, 0xFFFFFFFFFF000000,
     0xFFFFFFFF00000000, 0xFFFFFF0000000000, 0xFFFF000000000000, 0xFF00000000000000},
    {0x00000000000000FF, 0x000000000000FFFF, 0x0000000000FFFFFF, 0x00000000FFFFFFFF,
     0x000000FFFFFFFFFF, 0x0000FFFFFFFFFFFF, 0x00FFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFF},
};

/* The cells of a span in the tile that it starts in, and in the next if it reaches that. */
typedef struct span_cells {
    uint64_t first, next;
} span_cells;

static inline span_cells cells_of_span(const tile_sides *sides, const uint32_t span[2]) {
    const uint64_t if_apart = (uint64_t)(span[0] / TILE_SIDE) - span[1] / TILE_SIDE; /* or 0 */
    const uint64_t to = sides->to[span[1] % TILE_SIDE];
    return (span_cells){sides->from[span[0] % TILE_SIDE] & (to | if_apart), to & if_apart};
}

/* Most short rays cross open ground, which four tiles show with no stepping. False for a box that
 * needs more tiles or leaves the grid, whatever it holds. */
static inline bool is_box_open(const lam_grid *grid, lam_vec2 from, lam_vec2 to) {
    uint32_t columns[2], rows[2];
    if (!find_spans(grid, from, to, columns, rows)) {
        return false;
    }
    const size_t left = columns[0] / TILE_SIDE, right = columns[1] / TILE_SIDE;
    const size_t low = rows[0] / TILE_SIDE, high = rows[1] / TILE_SIDE;
    if (((right - left) | (high - low)) > 1) {
        return false;
    }
    const uint64_t *lower = &grid->tiles[low * grid->row_tiles];
    const uint64_t *higher = &grid->tiles[high * grid->row_tiles];
    const span_cells across = cells_of_span(&column_sides, columns);
    const span_cells up = cells_of_span(&row_sides, rows);
    return ((((lower[left] & across.first) | (lower[right] & across.next)) & up.first) |
            (((higher[left] & across.first) | (higher[right] & across.next)) & up.next)) == 0;
}

LAM_NEVER_INLINE static bool step_along(const lam_grid *grid, lam_vec2 from, lam_vec2 to,
                                        lam_hit *hit) {
    if (!lam_vec2_is_finite(from) || !lam_vec2_is_finite(to)) {
        return false;
    }
    const lam_cells *cells = &grid->cells;
    ray_axis x = aim(from.x, to.x, cells->origin.x, cells->cell_size.x, cells->columns);
    ray_axis y = aim(from.y, to.y, cells->origin.y, cells->cell_size.y, cells->rows);
    if (is_solid_at(grid, (lam_cell){x.cell, y.cell})) {
        return strike(hit, 0, 0, 0);
    }
    while (x.cell != x.last || y.cell != y.last) {
        /* Which boundary comes first, cross-multiplied so that a corner is an exact tie. */
        const double lead = x.cell == x.last ? 1
                            : y.cell == y.last
                                ? -1
                                : to_boundary(&x) * y.length - to_boundary(&y) * x.length;
        if (lead <= 0 && is_solid_at(grid, (lam_cell){x.cell + x.step, y.cell})) {
            return strike(hit, to_boundary(&x) / x.length, -x.step, 0);
        }
        if (lead >= 0 && is_solid_at(grid, (lam_cell){x.cell, y.cell + y.step})) {
            return strike(hit, to_boundary(&y) / y.length, 0, -y.step);
        }
        if (lead <= 0) {
            x.cell += x.step;
        } else {
            y.cell += y.step;
        }
    }
    return false;
}

bool lam_grid_cast(const lam_grid *grid, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    return !is_box_open(grid, from, to) && step_along(grid, from, to, hit);
}

static bool cast_walls(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    return lam_grid_cast(user, from, to, hit);
}

void lam_grid_walls_prefetch(const lam_walls *walls, lam_vec2 point, float reach) {
    const size_t most_cached_words = 8192;
    const lam_grid *grid = walls->user;
    if (walls->cast != cast_walls ||
        grid->row_words * (size_t)grid->cells.rows <= most_cached_words) {
        return;
    }
    const lam_vec2 corner = {reach, reach};
    uint32_t columns[2], rows[2];
    if (find_spans(grid, lam_vec2_subtract(point, corner), lam_vec2_add(point, corner), columns,
                   rows)) {
        for (uint32_t half = 0; half <= 2; half++) {
            const size_t row = (rows[0] + (rows[1] - rows[0]) * half / 2) / TILE_SIDE;
            lam_prefetch(&grid->tiles[row * grid->row_tiles + columns[0] / TILE_SIDE], 1);
            lam_prefetch(&grid->tiles[row * grid->row_tiles + columns[1] / TILE_SIDE], 1);
        }
    }
}

lam_walls lam_grid_walls(lam_grid *grid) {
    return (lam_walls){cast_walls, grid, lami_grid_faces};
}

void lam_grid_draw(const lam_grid *grid, const lam_draw *draw, lam_color color) {
    const lam_cells *cells = &grid->cells;
    for (int32_t row = 0; row < cells->rows; row++) {
        int32_t first = 0;
        for (int32_t column = 0; column <= cells->columns; column++) {
            if (column < cells->columns && is_solid_at(grid, (lam_cell){column, row})) {
                continue;
            }
            if (first < column) {
                lam_draw_rectangle(draw, lam_cells_corner(cells, (lam_cell){first, row}),
                                   lam_cells_corner(cells, (lam_cell){column, row + 1}), color);
            }
            first = column + 1;
        }
    }
}

void lam_grid_transfer(lam_grid *grid, lam_archive *archive) {
    const lam_cells *cells = &grid->cells;
    lami_frame_transfer(cells, LAM_GRID_KIND, archive);
    lam_archive_values(archive, lam_type_table(LAM_UINT64), grid->words,
                       grid->row_words * (size_t)cells->rows);
    for (int32_t row = 0; row < cells->rows && lam_archive_is_loading(archive); row++) {
        const lam_cell last = {cells->columns - 1, row};
        grid->words[word_of(grid, last)] &= bit_of(last) | (bit_of(last) - 1);
        for (int32_t column = 0; column < cells->columns; column += TILE_SIDE) {
            copy_to_tile(grid, (lam_cell){column, row});
        }
    }
}
