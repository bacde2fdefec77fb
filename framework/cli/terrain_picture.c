/* Draws an analysis in two panels, each with its legend: the regions, and what is seen. */
#include "cli.h"
#include "sheet.h"
#include "terrain.h"

/* In pixels. */
enum {
    USUAL_SIDE = 640,
    LONGEST_SIDE = 1100,
    LARGEST_CELL = 16,
    LEAST_WIDTH = 520, /* of a panel: room for its legend */
    LEGEND = 40,
    SWATCH = 14,
    MOST_LABELS = 80, /* chokes' widths; more would hide the map */
};

static const lam_color WALL = {84, 96, 116, 255};
static const lam_color WATER = {60, 112, 176, 255};
static const lam_color CHOKE = {214, 30, 50, 255};
static const lam_color EXPOSED = {255, 250, 228, 255};
static const lam_color SHELTERED = {96, 164, 124, 255};
static const lam_color AMBUSH = {226, 42, 60, 255};
static const lam_color WAYS[] = {{0, 104, 220, 255}, {150, 70, 210, 255}};
static const lam_color MASONRY = {240, 130, 10, 255};

typedef struct panel {
    lam_canvas *canvas;
    const lam_analysis *analysis;
    const lam_cells *cells;
    lam_vec2 corner;
    float scale;     /* pixels to a cell */
    lam_vec2 legend; /* where its next entry goes */
} panel;

static lam_vec2 pixel_of(const panel *view, lam_vec2 point) {
    return lam_vec2_advance(view->corner, lam_vec2_subtract(point, view->cells->origin),
                            view->scale);
}

static uint8_t mix(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lam_lerp(from, to, share);
}

static lam_color color_at(const panel *view, lam_cell cell, bool shows_sight) {
    const lam_vec2 center = lam_cells_center(view->cells, cell);
    const uint32_t region = lam_analysis_region_at(view->analysis, center);
    if (region == LAM_ANALYSIS_NOWHERE) {
        return lam_grid_is_solid(lam_analysis_definition(view->analysis)->screens, cell) ? WALL
                                                                                         : WATER;
    }
    if (!shows_sight) {
        return lam_analysis_color(view->analysis, region);
    }
    const float share = lam_analysis_exposure(view->analysis, center);
    return (lam_color){mix(SHELTERED.red, EXPOSED.red, share),
                       mix(SHELTERED.green, EXPOSED.green, share),
                       mix(SHELTERED.blue, EXPOSED.blue, share), 255};
}

static void fill_cells(const panel *view, lam_cell first, lam_cell beyond, lam_color color) {
    lam_canvas_fill_rectangle(view->canvas, pixel_of(view, lam_cells_corner(view->cells, first)),
                              pixel_of(view, lam_cells_corner(view->cells, beyond)), 0, color);
}

static void draw_ground(const panel *view, bool shows_sight) {
    const int32_t step = (int32_t)lam_max(roundf(1 / view->scale), 1);
    for (lam_cell cell = {0, 0}; cell.row < view->cells->rows; cell.row += step) {
        for (cell.column = 0; cell.column < view->cells->columns; cell.column += step) {
            fill_cells(view, cell, (lam_cell){cell.column + step, cell.row + step},
                       color_at(view, cell, shows_sight));
        }
    }
}

typedef enum symbol {
    PATCH,
    STROKE,
    DOT,
} symbol;

static void draw_dot(const panel *view, lam_vec2 at, float radius, lam_color color) {
    lam_canvas_fill_circle(view->canvas, at, radius + 1.5f, PAPER);
    lam_canvas_fill_circle(view->canvas, at, radius, color);
}

static void explain(panel *view, symbol shape, lam_color color, const char *meaning) {
    const lam_vec2 at = view->legend;
    const float half = shape == PATCH ? SWATCH / 2.0f : 1.5f;
    if (shape == DOT) {
        draw_dot(view, lam_vec2_make(at.x + SWATCH / 2.0f, at.y), 5, color);
    } else {
        lam_canvas_fill_rectangle(view->canvas, lam_vec2_make(at.x, at.y - half),
                                  lam_vec2_make(at.x + SWATCH, at.y + half), 0, color);
    }
    view->legend.x += SWATCH + 5;
    view->legend.x +=
        lam_canvas_text(view->canvas, view->legend, &(lam_text_style){INK, 12}, "%s", meaning) + 12;
}

static void draw_regions(panel *view) {
    draw_ground(view, false);
    const uint32_t count = lam_analysis_choke_count(view->analysis);
    for (uint32_t i = 0; i < count; i++) {
        const lam_choke *choke = lam_analysis_choke(view->analysis, i);
        lam_canvas_line(view->canvas, pixel_of(view, choke->ends[0]),
                        pixel_of(view, choke->ends[1]), &(lam_pen){CHOKE, 3});
    }
    for (uint32_t i = 0; count <= MOST_LABELS && i < count; i++) {
        const lam_choke *choke = lam_analysis_choke(view->analysis, i);
        lam_canvas_text(view->canvas,
                        lam_vec2_advance(pixel_of(view, choke->center), choke->across, 12),
                        &(lam_text_style){INK, 11, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER}, "%.0f",
                        (double)choke->width);
    }
    explain(view, PATCH, lam_analysis_color(view->analysis, 0), "regions");
    explain(view, STROKE, CHOKE, count <= MOST_LABELS ? "choke, and its width" : "choke");
    explain(view, PATCH, WALL, "stops feet and sight");
    explain(view, PATCH, WATER, "stops feet");
}

static void draw_way(const panel *view, const terrain_way *way, lam_color color) {
    for (uint32_t i = 1; i < way->point_count; i++) {
        lam_canvas_line(view->canvas, pixel_of(view, way->points[i - 1]),
                        pixel_of(view, way->points[i]), &(lam_pen){color, 2.5f});
    }
    draw_dot(view, pixel_of(view, way->points[0]), 5, color);
    draw_dot(view, pixel_of(view, way->points[way->point_count - 1]), 5, color);
}

static void draw_tactics(panel *view, const terrain_study *study) {
    draw_ground(view, true);
    for (uint32_t i = study->way_count; i-- > 0;) {
        draw_way(view, &study->ways[i], WAYS[i]);
    }
    for (const terrain_wall *wall = study->walls; wall < study->walls + study->wall_count; wall++) {
        for (const lam_cell *cell = wall->cells; cell < wall->cells + wall->count; cell++) {
            const lam_vec2 center = pixel_of(view, lam_cells_center(view->cells, *cell));
            const lam_vec2 half = lam_vec2_scale(lam_vec2_make(1, 1), lam_max(view->scale / 2, 2));
            lam_canvas_fill_rectangle(view->canvas, lam_vec2_subtract(center, half),
                                      lam_vec2_add(center, half), 0, MASONRY);
        }
    }
    for (uint32_t i = 0; i < study->ambush_count; i++) {
        draw_dot(view, pixel_of(view, study->ambushes[i].position), 5, AMBUSH);
    }
    explain(view, PATCH, SHELTERED, "cover");
    explain(view, PATCH, lam_color_fade((lam_color){240, 224, 160, 255}, 0.4f), "exposed");
    explain(view, STROKE, WAYS[0], "way");
    explain(view, STROKE, WAYS[1], "second way");
    explain(view, DOT, AMBUSH, "ambush");
    explain(view, PATCH, MASONRY, "wall");
}

/* A whole number of pixels to a cell, or of cells to a pixel, keeps thin walls even. */
static float scale_for(const lam_cells *cells) {
    const float across = (float)(cells->columns > cells->rows ? cells->columns : cells->rows);
    return across > LONGEST_SIDE
               ? 1 / ceilf(across / LONGEST_SIDE)
               : lam_clamp(floorf(USUAL_SIDE / across), lam_min(floorf(LONGEST_SIDE / across), 2),
                           LARGEST_CELL);
}

bool cli_draw_terrain(const terrain_study *study, const char *path) {
    const lam_cells *cells = lam_analysis_cells(study->analysis);
    const float scale = scale_for(cells);
    const float width = lam_max(ceilf((float)cells->columns * scale), LEAST_WIDTH);
    const lam_vec2 size = {2 * width + 3 * MARGIN,
                           ceilf((float)cells->rows * scale) + HEADING + LEGEND};
    lam_canvas *canvas = cli_sheet_begin(size, study->title);
    if (!canvas) {
        return false;
    }
    cli_sheet_caption(canvas, study->summary);
    const float below = size.y - LEGEND / 2.0f;
    const float right = width + 2 * MARGIN;
    draw_regions(
        &(panel){canvas, study->analysis, cells, {MARGIN, HEADING}, scale, {MARGIN, below}});
    draw_tactics(&(panel){canvas, study->analysis, cells, {right, HEADING}, scale, {right, below}},
                 study);
    return cli_sheet_finish(canvas, path);
}
