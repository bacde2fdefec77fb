#include <lamina/techniques/space/heat.h>

#include <math.h>

enum {
    SHADES = 30 /* as many as can be told apart through a game's own picture */
};

static int32_t lesser(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static lam_heat_range measure(const lam_heat_source *source) {
    const float first = source->read(source->map, (lam_cell){0, 0});
    lam_heat_range range = {first, first};
    for (lam_cell cell = {0, 0}; cell.row < source->cells->rows; cell.row++) {
        for (cell.column = 0; cell.column < source->cells->columns; cell.column++) {
            const float value = source->read(source->map, cell);
            range = (lam_heat_range){lam_min(range.least, value), lam_max(range.most, value)};
        }
    }
    return range;
}

/* From -SHADES to SHADES, for the cells from `first` up to `end`. */
static int32_t shade_of(const lam_heat_source *source, lam_cell first, lam_cell end, float full) {
    float peak = 0;
    for (lam_cell cell = first; cell.row < end.row; cell.row++) {
        for (cell.column = first.column; cell.column < end.column; cell.column++) {
            const float value = source->read(source->map, cell);
            peak = fabsf(value) > fabsf(peak) ? value : peak;
        }
    }
    return (int32_t)roundf(lam_clamp(peak / full, -1, 1) * SHADES);
}

static void draw_run(const lam_cells *cells, const lam_heat_style *style, lam_cell first,
                     lam_cell end, int32_t shade, const lam_draw *draw) {
    lam_color color = shade < 0 ? style->negative : style->positive;
    color.alpha = (uint8_t)(color.alpha * (shade < 0 ? -shade : shade) / SHADES);
    if (color.alpha > 0) {
        lam_draw_rectangle(draw, lam_cells_corner(cells, first), lam_cells_corner(cells, end),
                           color);
    }
}

lam_heat_range lam_heat_draw(const lam_heat_source *source, const lam_draw *draw,
                             const lam_heat_style *style) {
    const lam_cells *cells = source && source->read ? source->cells : NULL;
    if (!cells || cells->columns <= 0 || cells->rows <= 0) {
        return (lam_heat_range){0};
    }
    const lam_heat_range range = measure(source);
    const float full = style && style->full > 0 ? style->full : lam_max(-range.least, range.most);
    if (!style || !draw || !draw->rectangle || !(full > 0) || isinf(full)) {
        return range;
    }
    const int32_t longer = cells->columns > cells->rows ? cells->columns : cells->rows;
    const int32_t side = (longer - 1) / LAM_HEAT_BLOCKS + 1;
    for (int32_t row = 0; row < cells->rows; row += side) {
        const int32_t below = lesser(row + side, cells->rows);
        lam_cell begun = {0, row};
        int32_t running = 0;
        for (int32_t column = 0; column < cells->columns; column += side) {
            const lam_cell end = {lesser(column + side, cells->columns), below};
            const int32_t shade = shade_of(source, (lam_cell){column, row}, end, full);
            if (shade != running) {
                draw_run(cells, style, begun, (lam_cell){column, below}, running, draw);
                begun.column = column;
                running = shade;
            }
        }
        draw_run(cells, style, begun, (lam_cell){cells->columns, below}, running, draw);
    }
    return range;
}
