#include "influence_map.h"

static bool fits(const footprint_axis *axis) {
    return axis->first > -STENCIL_MARGIN && axis->last < STENCIL_MARGIN;
}

void lami_stencil_cut(lam_influence *map, const lam_stamp *stamp) {
    stencil_rack *rack = &map->stencils;
    lam_cell home;
    lam_vec2 shift;
    if (influence_has_flags(map) || stencil_find(rack, &map->cells, stamp, &home) ||
        !stencil_place(&map->cells, stamp, &home, &shift) ||
        lam_influence_check(map, stamp, NULL) != LAM_OK) {
        return;
    }
    const footprint print = lami_footprint_make(map, stamp);
    if (!fits(&print.x) || !fits(&print.y)) {
        return;
    }
    stencil *cut = &rack->kept[rack->oldest];
    rack->oldest = (rack->oldest + 1) % STENCILS_KEPT;
    rack->count += rack->count < STENCILS_KEPT;
    *cut = (stencil){*stamp, shift, {print.x.first, print.y.first}, {print.x.last, print.y.last}};
    for (int32_t y = cut->first.row; y <= cut->last.row; y++) {
        for (int32_t x = cut->first.column; x <= cut->last.column; x++) {
            cut->parts[STENCIL_MARGIN + y][STENCIL_MARGIN + x] =
                lami_footprint_amount(map, &print, (lam_cell){home.column + x, home.row + y});
        }
    }
}
