#include "influence_map.h"

/* Faint enough that the game shows through. */
static const lam_color kind_colors[] = {
    [LAM_INFLUENCE_OCCUPANCY] = {250, 200, 70, 120},
    [LAM_INFLUENCE_CONTROL] = {70, 150, 255, 120},
    [LAM_INFLUENCE_FLAGS] = {90, 220, 150, 120},
    [LAM_INFLUENCE_DANGER] = {255, 70, 60, 120},
};

static float read_cell(const void *map, lam_cell cell) {
    return lam_influence_value(map, cell);
}

lam_heat_range lam_influence_draw(const lam_influence *map, const lam_draw *draw,
                                  const lam_heat_style *style) {
    lam_heat_style heat = style ? *style : (lam_heat_style){0};
    heat.positive = heat.positive.alpha != 0 ? heat.positive : kind_colors[map->def.kind];
    heat.negative = heat.negative.alpha != 0 ? heat.negative : kind_colors[LAM_INFLUENCE_DANGER];
    return lam_heat_draw(&(lam_heat_source){&map->cells, read_cell, map}, draw, &heat);
}
