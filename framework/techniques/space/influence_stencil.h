/* Crowds stamp the same small mark again and again, each in the middle of a cell. What such a mark
 * adds to the cells about it is worked out once, and kept as a stencil. A stamp uses one only if it
 * would come to the very same numbers, so stencils are no part of a map's state. */
#ifndef LAMINA_SPACE_INFLUENCE_STENCIL_H
#define LAMINA_SPACE_INFLUENCE_STENCIL_H

#include <lamina/techniques/space/influence.h>

#include "frame.h"

enum {
    STENCIL_MARGIN = 4, /* cells on each side of the middle one; the outermost are unmarked */
    STENCIL_SIDE = 2 * STENCIL_MARGIN + 1,
    STENCILS_KEPT = 4,
};

typedef struct stencil {
    lam_stamp shape;      /* but for its position */
    lam_vec2 shift;       /* from the stamp to the centre of its cell, in cells */
    lam_cell first, last; /* that it marks, from that cell */
    uint32_t parts[STENCIL_SIDE][STENCIL_SIDE];
} stencil;

typedef struct stencil_rack {
    stencil kept[STENCILS_KEPT];
    uint32_t count;
    uint32_t oldest;
} stencil_rack;

/* Where a stamp lies. False if it moves, or is so near an edge or a seam that its mark may be cut.
 */
static inline bool stencil_place(const lam_cells *cells, const lam_stamp *stamp, lam_cell *home,
                                 lam_vec2 *shift) {
    const double x = frame_measure(stamp->position.x, cells->origin.x, cells->cell_size.x);
    const double y = frame_measure(stamp->position.y, cells->origin.y, cells->cell_size.y);
    if (!(x >= STENCIL_MARGIN && x < cells->columns - STENCIL_MARGIN && y >= STENCIL_MARGIN &&
          y < cells->rows - STENCIL_MARGIN && stamp->velocity.x == 0 && stamp->velocity.y == 0 &&
          lam_max(fabsf(stamp->position.x), fabsf(stamp->position.y)) <= LAM_MAX_LENGTH)) {
        return false;
    }
    *home = (lam_cell){(int32_t)x, (int32_t)y};
    *shift = lam_vec2_make((float)(home->column + 0.5 - x), (float)(home->row + 0.5 - y));
    return true;
}

/* The stencil that a stamp may use, and the cell for its middle; or NULL. A bad stamp has none. */
static inline const stencil *stencil_find(const stencil_rack *rack, const lam_cells *cells,
                                          const lam_stamp *stamp, lam_cell *home) {
    lam_vec2 shift;
    if (rack->count == 0 || !stencil_place(cells, stamp, home, &shift)) {
        return NULL;
    }
    for (const stencil *kept = rack->kept; kept < rack->kept + rack->count; kept++) {
        if (kept->shape.radius == stamp->radius && kept->shape.reach == stamp->reach &&
            kept->shape.strength == stamp->strength && kept->shape.falloff == stamp->falloff &&
            kept->shift.x == shift.x && kept->shift.y == shift.y) {
            return kept;
        }
    }
    return NULL;
}

/* Keeps a stamp's stencil, if it can have one, in place of the oldest. */
void lami_stencil_cut(lam_influence *map, const lam_stamp *stamp);

#endif
