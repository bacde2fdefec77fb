/* Drawing any map of numbers as heat, with a bounded number of rectangles. */
#ifndef LAMINA_TECHNIQUES_SPACE_HEAT_H
#define LAMINA_TECHNIQUES_SPACE_HEAT_H

#include <lamina/base/draw.h>
#include <lamina/techniques/space/cells.h>

enum {
    LAM_HEAT_BLOCKS = 128 /* along either side, at most */
};

typedef struct lam_heat_style {
    float full;         /* the value drawn at full colour; the largest on the map */
    lam_color positive; /* its alpha is that of a full cell; a colour for the map's kind */
    lam_color negative;
} lam_heat_style;

typedef struct lam_heat_source {
    const lam_cells *cells;
    float (*read)(const void *map, lam_cell cell);
    const void *map;
} lam_heat_source;

typedef struct lam_heat_range {
    float least, most;
} lam_heat_range;

/* One rectangle for each run of cells in a row that look alike. A larger map than LAM_HEAT_BLOCKS
 * is drawn in square blocks, each as the cell furthest from zero, so that no peak is lost. Returns
 * the range of its values, even with a NULL `draw`. */
LAM_API lam_heat_range lam_heat_draw(const lam_heat_source *source, const lam_draw *draw,
                                     const lam_heat_style *style);

#endif
