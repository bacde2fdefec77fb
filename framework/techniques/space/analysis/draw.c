/* Showing an analysis. */
#include "parts.h"

static const lam_color SHADES[] = {
    {132, 184, 232, 255}, {244, 196, 116, 255}, {148, 208, 148, 255}, {204, 164, 220, 255},
    {116, 208, 200, 255}, {240, 164, 160, 255}, {212, 216, 116, 255}, {168, 172, 236, 255},
    {216, 180, 144, 255}, {240, 180, 212, 255},
};

/* Each takes the first, from a place of its own in the list, that no earlier neighbour has. */
void lami_find_shades(lam_analysis *analysis) {
    for (uint32_t index = 0; index < analysis->region_count; index++) {
        const lam_map_region *region = &analysis->regions[index];
        uint32_t used = 0;
        for (uint32_t i = 0; i < region->choke_count; i++) {
            const uint32_t other = lam_choke_beyond(&analysis->chokes[region->chokes[i]], index);
            used |= other < index ? 1U << analysis->details[other].shade : 0;
        }
        uint32_t shade = index % LAM_COUNT(SHADES);
        for (uint32_t i = 0; i < LAM_COUNT(SHADES) && used >> shade & 1; i++) {
            shade = (shade + 1) % LAM_COUNT(SHADES);
        }
        analysis->details[index].shade = (uint8_t)shade;
    }
}

lam_color lam_analysis_color(const lam_analysis *analysis, uint32_t region) {
    return region < analysis->region_count ? SHADES[analysis->details[region].shade]
                                           : (lam_color){0};
}

void lam_analysis_draw(const lam_analysis *analysis, const lam_draw *draw, uint8_t alpha,
                       lam_color choke_color) {
    for (int32_t first = 0, cell = 1; alpha > 0 && cell < analysis->count; cell++) {
        const uint32_t region = analysis->region_of[first];
        if (analysis->region_of[cell] == region) {
            continue;
        }
        if (region != LAM_ANALYSIS_NOWHERE) {
            lam_color color = lam_analysis_color(analysis, region);
            color.alpha = alpha;
            lam_draw_rectangle(
                draw, lam_cells_corner(&analysis->cells, cell_of(analysis, first)),
                lam_cells_corner(&analysis->cells, cell_of(analysis, cell + analysis->stride)),
                color);
        }
        first = cell;
    }
    for (uint32_t i = 0; i < analysis->choke_count; i++) {
        const lam_choke *choke = &analysis->chokes[i];
        lam_draw_line(draw, choke->ends[0], choke->ends[1], choke_color);
        lam_draw_text(draw, choke->center, choke_color, "%.3g", (double)choke->width);
    }
}
