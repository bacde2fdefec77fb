/* A rectangle of the plane cut into equal cells: the frame of a grid or an influence map. */
#ifndef LAMINA_TECHNIQUES_SPACE_CELLS_H
#define LAMINA_TECHNIQUES_SPACE_CELLS_H

#include <lamina/techniques/space/plane.h>

enum {
    LAM_MAX_CELLS_ACROSS = 1 << 16,
    LAM_MAX_CELLS = 1 << 26,
};

typedef struct lam_cell {
    int32_t column, row;
} lam_cell;

/* Cell (c, r) covers from `origin + (c, r) * cell_size` up to, but not including, the next. */
typedef struct lam_cells {
    lam_vec2 origin;
    lam_vec2 cell_size;
    int32_t columns, rows;
    bool wrap_x, wrap_y;
} lam_cells;

/* The cell that holds a point, across any seam. Beyond an edge that does not wrap it gives the
 * column or row just outside, and so does a NaN. */
LAM_API lam_cell lam_cells_at(const lam_cells *cells, lam_vec2 point);

static inline bool lam_cells_contain(const lam_cells *cells, lam_cell cell) {
    return cell.column >= 0 && cell.column < cells->columns && cell.row >= 0 &&
           cell.row < cells->rows;
}

static inline lam_vec2 lam_cells_corner(const lam_cells *cells, lam_cell cell) {
    return lam_vec2_make(cells->origin.x + (float)cell.column * cells->cell_size.x,
                         cells->origin.y + (float)cell.row * cells->cell_size.y);
}

static inline lam_vec2 lam_cells_center(const lam_cells *cells, lam_cell cell) {
    return lam_vec2_advance(lam_cells_corner(cells, cell), cells->cell_size, 0.5f);
}

static inline bool lam_cell_equal(lam_cell first, lam_cell second) {
    return first.column == second.column && first.row == second.row;
}

#endif
