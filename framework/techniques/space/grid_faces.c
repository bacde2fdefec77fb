/* A grid's faces. Each belongs to its solid cell, so one on a seam is listed once. */
#include "../bits.h"
#include "faces.h"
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
    lam_face_visitor *visit;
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

/* A rectangle, in cells. */
typedef struct extent {
    double left, top, right, bottom;
} extent;

static inline extent extent_of(const lam_grid *grid, lam_vec2 least, lam_vec2 most) {
    const double x = (double)grid->cells.origin.x;
    const double y = (double)grid->cells.origin.y;
    return (extent){((double)least.x - x) * grid->columns_per_unit - TOUCHING,
                    ((double)least.y - y) * grid->rows_per_unit - TOUCHING,
                    ((double)most.x - x) * grid->columns_per_unit + TOUCHING,
                    ((double)most.y - y) * grid->rows_per_unit + TOUCHING};
}

static inline bool is_inside(const lam_grid *grid, const extent *area) {
    return area->left >= 0 && area->top >= 0 && area->right < grid->cells.columns &&
           area->bottom < grid->cells.rows;
}

/* Whether it is quickly seen to hold nothing solid. */
static inline bool is_plainly_open(const lam_grid *grid, const extent *area) {
    if (!(is_inside(grid, area) && area->left <= area->right && area->top <= area->bottom)) {
        return false;
    }
    const uint32_t first = (uint32_t)area->left;
    const uint32_t last = (uint32_t)area->right;
    const size_t further = last / WORD_BITS - first / WORD_BITS;
    size_t word = (uint32_t)area->top * grid->row_words + first / WORD_BITS;
    uint64_t near = 0;
    uint64_t far = 0;
    for (uint32_t row = (uint32_t)area->top; row <= (uint32_t)area->bottom; row++, word += grid->row_words) {
        near |= grid->words[word];
        far |= grid->words[word + further];
    }
    near &= UINT64_MAX << first % WORD_BITS;
    const uint64_t up_to_last = UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
    return further == 0 ? !(near & up_to_last) : further == 1 && !(near | (far & up_to_last));
}

void lami_grid_faces(void *user, lam_vec2 least, lam_vec2 most, lam_face_visitor *visit,
                     void *context) {
    const lam_grid *grid = user;
    const lam_cells *cells = &grid->cells;
    const extent area = extent_of(grid, least, most);
    if (is_plainly_open(grid, &area)) {
        return;
    }
    const int32_t rim_x = grid->solid_outside && !cells->wrap_x;
    const int32_t rim_y = grid->solid_outside && !cells->wrap_y;
    const int32_t first_row = frame_floor(area.top, -rim_y, cells->rows + rim_y);
    const int32_t last_row = frame_floor(area.bottom, -rim_y - 1, cells->rows - 1 + rim_y);
    const int32_t last = frame_floor(area.right, -rim_x - 1, cells->columns - 1 + rim_x);
    for (int32_t first = frame_floor(area.left, -rim_x, cells->columns + rim_x); first <= last;
         first += STRIP_COLUMNS) {
        const strip part = {grid, first - 1, visit, context};
        visit_strip(&part, last - first < STRIP_COLUMNS ? last - first + 1 : STRIP_COLUMNS,
                    first_row, last_row);
    }
}

/* ---- A few cells round a point, as one word with a byte for each row ---- */

enum {
    PATCH_ROWS = 8,
    PATCH_COLUMNS = 7, /* so that a run ends within its byte */
    ROWS_AT_ONCE = 4,
};

#define EACH_ROW UINT64_C(0x0101010101010101)

typedef struct patch {
    const lam_cells *cells;
    lam_cell first;
    lam_vec2 eye;
    float range;
    face_list *list;
} patch;

/* The loop turns alike for most, at the price of reading the last row again. */
static inline uint64_t read_patch(const lam_grid *grid, lam_cell first, uint32_t columns,
                                  uint32_t rows) {
    const uint32_t shift = (uint32_t)first.column % WORD_BITS;
    const size_t further = (shift + columns - 1) / WORD_BITS;
    const uint64_t *words =
        &grid->words[(size_t)first.row * grid->row_words + (size_t)first.column / WORD_BITS];
    uint64_t solid = 0;
    for (uint32_t base = 0; base < rows; base += ROWS_AT_ONCE) {
        for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
            const uint32_t row = base + i < rows ? base + i : rows - 1;
            const uint64_t *near = words + row * grid->row_words;
            const uint64_t bits = near[0] >> shift | near[further] << 1 << (WORD_BITS - 1 - shift);
            solid |= (bits & UINT8_MAX) << 8 * row;
        }
    }
    return solid & EACH_ROW * ((1U << columns) - 1);
}

static inline lam_vec2 offset_to(const patch *near, int32_t column, int32_t row) {
    const lam_cell cell = {near->first.column + column, near->first.row + row};
    return lam_vec2_subtract(lam_cells_corner(near->cells, cell), near->eye);
}

static inline void list_face(const patch *near, lam_vec2 from, lam_vec2 to, lam_vec2 normal) {
    const lam_face face = face_make(from, to, normal);
    if (face.distance <= near->range) {
        face_list_insert(near->list, &face);
    }
}

/* `bits` are the cells whose faces look along the columns, toward the eye's row. */
static inline void list_level_faces(const patch *near, uint64_t bits, int32_t eye_row) {
    while (bits) {
        const int32_t first = lowest_bit(bits);
        const uint64_t carried = bits + ((uint64_t)1 << first);
        const bool open_beyond = first / 8 < eye_row;
        const int32_t ends[2] = {first % 8, lowest_bit(carried) % 8};
        const int32_t line = first / 8 + open_beyond;
        list_face(near, offset_to(near, ends[!open_beyond], line),
                  offset_to(near, ends[open_beyond], line),
                  lam_vec2_make(-0.0f, (float)(2 * open_beyond - 1)));
        bits &= carried;
    }
}

static inline void list_upright_faces(const patch *near, uint64_t bits, int32_t eye_column) {
    while (bits) {
        const int32_t first = lowest_bit(bits);
        const uint64_t gaps = ~(bits >> first) & EACH_ROW;
        const int32_t length = gaps ? lowest_bit(gaps) / 8 : PATCH_ROWS;
        const bool open_before = first % 8 > eye_column;
        const int32_t ends[2] = {first / 8, first / 8 + length};
        const int32_t line = first % 8 + !open_before;
        list_face(near, offset_to(near, line, ends[!open_before]),
                  offset_to(near, line, ends[open_before]),
                  lam_vec2_make((float)(1 - 2 * open_before), 0));
        bits &= ~(EACH_ROW >> 8 * (PATCH_ROWS - length) << first);
    }
}

bool lami_grid_list_near(const lam_grid *grid, lam_vec2 point, float range, face_list *list) {
    const lam_vec2 reach = {range, range};
    const extent area = extent_of(grid, lam_vec2_subtract(point, reach), lam_vec2_add(point, reach));
    if (!is_inside(grid, &area)) {
        return false;
    }
    const patch near = {&grid->cells, {(int32_t)area.left, (int32_t)area.top}, point, range, list};
    const int32_t columns = (int32_t)area.right - near.first.column + 1;
    const int32_t rows = (int32_t)area.bottom - near.first.row + 1;
    if (columns > PATCH_COLUMNS || rows > PATCH_ROWS) {
        return false;
    }
    const uint64_t solid = read_patch(grid, near.first, (uint32_t)columns, (uint32_t)rows);
    if (solid == 0) {
        return true;
    }
    const int32_t column = (int32_t)((area.left + area.right) / 2) - near.first.column;
    const int32_t row = (int32_t)((area.top + area.bottom) / 2) - near.first.row;
    const lam_vec2 least = offset_to(&near, column, row);
    const lam_vec2 most = offset_to(&near, column + 1, row + 1);
    if (!(least.x < 0 && least.y < 0 && most.x > 0 && most.y > 0) ||
        (solid >> (8 * row + column) & 1) != 0) {
        return false;
    }

    /* A solid cell shows the eye a face wherever the next cell toward it is open. */
    const uint64_t earlier_rows = ((uint64_t)1 << 8 * row) - 1;
    const uint64_t later_rows = ~earlier_rows << 8;
    const uint64_t earlier_columns = EACH_ROW * ((1U << column) - 1);
    const uint64_t later_columns = EACH_ROW * (UINT8_MAX & UINT8_MAX << (column + 1));
    list_level_faces(&near, solid & ((earlier_rows & ~(solid >> 8)) | (later_rows & ~(solid << 8))), row);
    list_upright_faces(
        &near, solid & ((earlier_columns & ~(solid >> 1)) | (later_columns & ~(solid << 1))), column);
    return true;
}
