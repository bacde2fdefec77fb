#include "influence_map.h"

/* Faint enough that the game shows through. */
static const lam_color kind_colors[] = {
    [LAM_INFLUENCE_OCCUPANCY] = {250, 200, 70, 120},
    [LAM_INFLUENCE_CONTROL] = {70, 150, 255, 120},
    [LAM_INFLUENCE_FLAGS] = {90, 220, 150, 120},
    [LAM_INFLUENCE_DANGER] = {255, 70, 60, 120},
};

static float largest_value(const lam_influence *map) {
    float largest = 0;
    for (lam_cell cell = {0, 0}; cell.row < map->cells.rows; cell.row++) {
        for (cell.column = 0; cell.column < map->cells.columns; cell.column++) {
            largest = lam_max(largest, fabsf(lam_influence_value(map, cell)));
        }
    }
    return largest;
}

void lam_influence_draw(const lam_influence *map, const lam_draw *draw,
                        const lam_heat_style *style) {
    if (!draw || !draw->rectangle) {
        return;
    }
    lam_heat_style heat = style ? *style : (lam_heat_style){0};
    heat.full = heat.full > 0 ? heat.full : largest_value(map);
    heat.positive = heat.positive.alpha != 0 ? heat.positive : kind_colors[map->def.kind];
    heat.negative = heat.negative.alpha != 0 ? heat.negative : kind_colors[LAM_INFLUENCE_DANGER];
    const lam_cells *cells = &map->cells;
    for (lam_cell cell = {0, 0}; cell.row < cells->rows && heat.full > 0; cell.row++) {
        for (cell.column = 0; cell.column < cells->columns; cell.column++) {
            const float value = lam_influence_value(map, cell);
            lam_color color = value < 0 ? heat.negative : heat.positive;
            color.alpha = (uint8_t)((float)color.alpha * lam_min(fabsf(value) / heat.full, 1));
            if (color.alpha > 0) {
                const lam_cell beyond = {cell.column + 1, cell.row + 1};
                lam_draw_rectangle(draw, lam_cells_corner(cells, cell),
                                   lam_cells_corner(cells, beyond), color);
            }
        }
    }
}
