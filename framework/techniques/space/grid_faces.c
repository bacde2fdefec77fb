/* A grid's faces. Each belongs to its solid cell, so one on a seam is listed once. */
#include "../bits.h"
#include "frame.h"
#include "grid_bits.h"

enum {
    STRIP_COLUMNS = WORD_BITS - 2 /* a word holds a strip and the column on each side of it */
};

/* In cells. A rectangle that only touches a solid cell holds its face. */
#define TOUCHING 0x1p-10

typedef struct strip {
    const lam_grid *grid;
    int32_t base; /* the column of bit 0 */
    lam_wall_face_visitor *visit;
    void *context;
} strip;

/* The faces that look one way along the rows, and began in an earlier row. */
typedef struct upright_runs {
    uint64_t open;
    int32_t first_row[WORD_BITS];
} upright_runs;

/* 64 cells of a row from column `base`, which is at least -2. Beyond an edge, the cells are right
 * as far as a strip can look. */
static uint64_t window(const lam_grid *grid, int32_t base, int32_t row) {
    const lam_cells *cells = &grid->cells;
    const uint64_t outside = grid->solid_outside ? UINT64_MAX : 0;
    if (row < 0 || row >= cells->rows) {
        if (!cells->wrap_y) {
            return outside;
        }
        row = frame_wrap(row, cells->rows);
    }
    const uint64_t *words = &grid->words[(size_t)row * grid->row_words];
    const uint32_t last = (uint32_t)cells->columns - 1;
    uint64_t bits;
    if (base < 0) {
        const uint64_t before =
            cells->wrap_x ? words[last / WORD_BITS] >> last % WORD_BITS : outside & 3;
        bits = words[0] << -base | (before & ((1U << -base) - 1));
    } else {
        const size_t word = (size_t)base / WORD_BITS;
        const int32_t shift = base % WORD_BITS;
        bits = words[word] >> shift;
        if (shift > 0 && word + 1 < grid->row_words) {
            bits |= words[word + 1] << (WORD_BITS - shift);
        }
    }
    if (cells->columns - base < WORD_BITS) {
        bits |= (cells->wrap_x ? words[0] & 1 : outside) << (cells->columns - base);
    }
    return bits;
}

static lam_vec2 corner(const strip *part, int32_t bit, int32_t row) {
    return lam_cells_corner(&part->grid->cells, (lam_cell){part->base + bit, row});
}

static void visit_between(const strip *part, lam_vec2 first, lam_vec2 second, bool forward) {
    part->visit(part->context, forward ? first : second, forward ? second : first);
}

static void visit_level_runs(const strip *part, uint64_t bits, int32_t row, bool open_beyond) {
    while (bits) {
        const int32_t first = lowest_bit(bits);
        const uint64_t carried = bits + ((uint64_t)1 << first);
        visit_between(part, corner(part, first, row), corner(part, lowest_bit(carried), row),
                      open_beyond);
        bits &= carried;
    }
}

static void extend_upright_runs(const strip *part, upright_runs *runs, uint64_t bits, int32_t row,
                                bool open_before) {
    for (uint64_t changed = bits ^ runs->open; changed; changed &= changed - 1) {
        const int32_t bit = lowest_bit(changed);
        if (bits >> bit & 1) {
            runs->first_row[bit] = row;
        } else {
            const int32_t line = bit + !open_before;
            visit_between(part, corner(part, line, runs->first_row[bit]), corner(part, line, row),
                          open_before);
        }
    }
    runs->open = bits;
}

static void visit_strip(const strip *part, int32_t columns, int32_t first_row, int32_t last_row) {
    const uint64_t wanted = (((uint64_t)1 << columns) - 1) << 1;
    upright_runs lesser;
    upright_runs greater;
    lesser.open = greater.open = 0;
    uint64_t before = window(part->grid, part->base, first_row - 1);
    uint64_t here = window(part->grid, part->base, first_row);
    for (int32_t row = first_row; row <= last_row; row++) {
        const uint64_t beyond = window(part->grid, part->base, row + 1);
        const uint64_t solid = here & wanted;
        visit_level_runs(part, solid & ~before, row, false);
        visit_level_runs(part, solid & ~beyond, row + 1, true);
        extend_upright_runs(part, &lesser, solid & ~(here << 1), row, true);
        extend_upright_runs(part, &greater, solid & ~(here >> 1), row, false);
        before = here;
        here = beyond;
    }
    extend_upright_runs(part, &lesser, 0, last_row + 1, true);
    extend_upright_runs(part, &greater, 0, last_row + 1, false);
}

/* Whether a rectangle, in cells, is quickly seen to hold nothing solid. */
static inline bool is_plainly_open(const lam_grid *grid, double left, double top, double right,
                                   double bottom) {
    if (!(left >= 0 && top >= 0 && right < grid->cells.columns && bottom < grid->cells.rows &&
          left <= right && top <= bottom)) {
        return false;
    }
    const uint32_t first = (uint32_t)left;
    const uint32_t last = (uint32_t)right;
    const size_t further = last / WORD_BITS - first / WORD_BITS;
    size_t word = (uint32_t)top * grid->row_words + first / WORD_BITS;
    uint64_t near = 0;
    uint64_t far = 0;
    for (uint32_t row = (uint32_t)top; row <= (uint32_t)bottom; row++, word += grid->row_words) {
        near |= grid->words[word];
        far |= grid->words[word + further];
    }
    near &= UINT64_MAX << first % WORD_BITS;
    const uint64_t up_to_last = UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
    return further == 0 ? !(near & up_to_last) : further == 1 && !(near | (far & up_to_last));
}

void lami_grid_faces(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                     void *context) {
    const lam_grid *grid = user;
    const lam_cells *cells = &grid->cells;
    const double x = (double)cells->origin.x;
    const double y = (double)cells->origin.y;
    const double left = ((double)least.x - x) * grid->columns_per_unit - TOUCHING;
    const double right = ((double)most.x - x) * grid->columns_per_unit + TOUCHING;
    const double top = ((double)least.y - y) * grid->rows_per_unit - TOUCHING;
    const double bottom = ((double)most.y - y) * grid->rows_per_unit + TOUCHING;
    if (is_plainly_open(grid, left, top, right, bottom)) {
        return;
    }
    const int32_t rim_x = grid->solid_outside && !cells->wrap_x;
    const int32_t rim_y = grid->solid_outside && !cells->wrap_y;
    const int32_t first_row = frame_floor(top, -rim_y, cells->rows + rim_y);
    const int32_t last_row = frame_floor(bottom, -rim_y - 1, cells->rows - 1 + rim_y);
    const int32_t last = frame_floor(right, -rim_x - 1, cells->columns - 1 + rim_x);
    for (int32_t first = frame_floor(left, -rim_x, cells->columns + rim_x); first <= last;
         first += STRIP_COLUMNS) {
        const strip part = {grid, first - 1, visit, context};
        visit_strip(&part, last - first < STRIP_COLUMNS ? last - first + 1 : STRIP_COLUMNS,
                    first_row, last_row);
    }
}
