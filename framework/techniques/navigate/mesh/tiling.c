/* A mesh from a terrain. Each axis is cut into bands, within which a square body covers the same
 * cells. A column's band and a row's make a tile, and open tiles are merged into rectangles. */
#include "parts.h"

enum {
    RECTANGLE_POINTS = 4,
    /* Floats must place a cell's edges to within this share of it. */
    LEAST_CELL_ROUNDINGS = 4,
};

typedef struct band {
    float least, most;   /* of the body's centre */
    int32_t first, last; /* the cells that it covers */
} band;

typedef struct axis {
    band *bands;
    uint32_t count;
} axis;

typedef struct tiler {
    const lam_grid *grid;
    const lam_cells *cells;
    lam_arena arena;
    axis columns, rows;
    bool *vacant; /* for each tile: open, and in no rectangle yet */
    lam_vec2 *points;
    uint32_t point_count, point_capacity;
    lam_mesh_wall *walls;
    uint32_t wall_count, wall_capacity;
} tiler;

static float largest_coordinate(const lam_cells *cells) {
    const lam_vec2 far = lam_cells_corner(cells, (lam_cell){cells->columns, cells->rows});
    return lam_max(lam_max(fabsf(cells->origin.x), fabsf(cells->origin.y)),
                   lam_max(fabsf(far.x), fabsf(far.y)));
}

static double rounding_of(const lam_cells *cells) {
    return lattice_unit(largest_coordinate(cells)) * LATTICE_ROUNDING;
}

static void add_band(axis *cut, double least, double most, int32_t first, int32_t last) {
    /* Each starts at the very float at which the last one ended. */
    const float start = cut->count > 0 ? cut->bands[cut->count - 1].most : (float)least;
    if (start < (float)most) {
        cut->bands[cut->count++] = (band){start, (float)most, first, last};
    }
}

/* A body that needs `span` cells covers that many, or straddles one more. One that just fills them
 * is taken for narrower by a rounding, since a band of no width would shut its gap. */
static bool cut_axis(tiler *work, axis *cut, double origin, double size, int32_t count,
                     double radius) {
    const double spare = rounding_of(work->cells) / 2;
    const double needed = ceil(2 * (radius - spare) / size);
    const int32_t span = needed < 1 ? 1 : needed > count ? count + 1 : (int32_t)needed;
    const double widest = span * size / 2 - spare;
    const double reach = radius > widest ? widest : radius > 0 && radius < spare ? spare : radius;
    cut->bands = lam_arena_allocate(&work->arena, 2 * (size_t)count, sizeof *cut->bands);
    for (int32_t first = 0; cut->bands && first + span <= count; first++) {
        const double leaves = origin + (first + span) * size - reach;
        add_band(cut, origin + first * size + reach, leaves, first, first + span - 1);
        if (first + span < count) {
            add_band(cut, leaves, origin + (first + 1) * size + reach, first, first + span);
        }
    }
    return cut->bands != NULL;
}

/* Going down the rows, it keeps each column's last blocked row; and along a band of rows, the last
 * column that is blocked within it. */
static bool find_open_tiles(tiler *work) {
    const int32_t width = work->cells->columns;
    int32_t *clear_from = lam_arena_allocate(&work->arena, (size_t)width, sizeof *clear_from);
    work->vacant =
        lam_arena_allocate(&work->arena, (size_t)work->columns.count * work->rows.count, 1);
    if (!clear_from || !work->vacant) {
        return false;
    }
    bool *tile = work->vacant;
    int32_t row = 0;
    for (uint32_t y = 0; y < work->rows.count; y++) {
        const band *rows = &work->rows.bands[y];
        for (; row <= rows->last; row++) {
            for (int32_t column = 0; column < width; column++) {
                if (lam_grid_is_solid(work->grid, (lam_cell){column, row})) {
                    clear_from[column] = row + 1;
                }
            }
        }
        int32_t column = 0;
        int32_t blocked = -1;
        for (uint32_t x = 0; x < work->columns.count; x++) {
            for (; column <= work->columns.bands[x].last; column++) {
                blocked = clear_from[column] > rows->first ? column : blocked;
            }
            *tile++ = blocked < work->columns.bands[x].first;
        }
    }
    return true;
}

typedef struct tile_block {
    uint32_t x, y, width, height;
} tile_block;

/* The block of vacant tiles with the greatest area that has this least tile. */
static tile_block largest_block(const tiler *work, uint32_t x, uint32_t y) {
    tile_block best = {x, y, 1, 1};
    double best_area = 0;
    uint32_t width = work->columns.count - x;
    for (uint32_t height = 1; y + height <= work->rows.count; height++) {
        const bool *tiles = &work->vacant[(size_t)(y + height - 1) * work->columns.count + x];
        uint32_t run = 0;
        while (run < width && tiles[run]) {
            run++;
        }
        if (run == 0) {
            break;
        }
        width = run;
        const double area =
            (double)(work->columns.bands[x + width - 1].most - work->columns.bands[x].least) *
            (double)(work->rows.bands[y + height - 1].most - work->rows.bands[y].least);
        if (area >= best_area) {
            best = (tile_block){x, y, width, height};
            best_area = area;
        }
    }
    return best;
}

static bool add_rectangle(tiler *work, tile_block block) {
    if (!lam_reserve(&work->arena.allocator, &work->points, &work->point_capacity,
                     (size_t)work->point_count + RECTANGLE_POINTS, sizeof *work->points)) {
        return false;
    }
    for (uint32_t y = block.y; y < block.y + block.height; y++) {
        for (uint32_t x = block.x; x < block.x + block.width; x++) {
            work->vacant[(size_t)y * work->columns.count + x] = false;
        }
    }
    const lam_vec2 least = {work->columns.bands[block.x].least, work->rows.bands[block.y].least};
    const lam_vec2 most = {work->columns.bands[block.x + block.width - 1].most,
                           work->rows.bands[block.y + block.height - 1].most};
    work->points[work->point_count++] = least;
    work->points[work->point_count++] = (lam_vec2){most.x, least.y};
    work->points[work->point_count++] = most;
    work->points[work->point_count++] = (lam_vec2){least.x, most.y};
    return true;
}

static bool merge_tiles(tiler *work) {
    for (uint32_t y = 0; y < work->rows.count; y++) {
        for (uint32_t x = 0; x < work->columns.count; x++) {
            if (work->vacant[(size_t)y * work->columns.count + x] &&
                !add_rectangle(work, largest_block(work, x, y))) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Walls ---- */

static bool is_open(const tiler *work, lam_cell cell) {
    return lam_cells_contain(work->cells, cell) && !lam_grid_is_solid(work->grid, cell);
}

/* The cell at a distance along a boundary between rows or, if `upright`, between columns. */
static lam_cell cell_on(bool upright, int32_t boundary, int32_t along) {
    return upright ? (lam_cell){boundary, along} : (lam_cell){along, boundary};
}

static lam_vec2 corner_of(const lam_cells *cells, lam_cell cell) {
    return lam_vec2_make(
        (float)((double)cells->origin.x + cell.column * (double)cells->cell_size.x),
        (float)((double)cells->origin.y + cell.row * (double)cells->cell_size.y));
}

/* One wall for each stretch of a boundary that is open on the same one side. */
static bool trace_boundary(tiler *work, bool upright, int32_t boundary) {
    const int32_t length = upright ? work->cells->rows : work->cells->columns;
    int32_t start = 0;
    int facing = 0;
    for (int32_t along = 0; along <= length; along++) {
        const int here = is_open(work, cell_on(upright, boundary, along)) -
                         is_open(work, cell_on(upright, boundary - 1, along));
        if (here == facing) {
            continue;
        }
        if (facing != 0) {
            if (!lam_reserve(&work->arena.allocator, &work->walls, &work->wall_capacity,
                             (size_t)work->wall_count + 1, sizeof *work->walls)) {
                return false;
            }
            const lam_vec2 first = corner_of(work->cells, cell_on(upright, boundary, start));
            const lam_vec2 last = corner_of(work->cells, cell_on(upright, boundary, along));
            work->walls[work->wall_count++] = (facing > 0) != upright
                                                  ? (lam_mesh_wall){first, last}
                                                  : (lam_mesh_wall){last, first};
        }
        start = along;
        facing = here;
    }
    return true;
}

static bool trace_walls(tiler *work) {
    bool traced = true;
    for (int32_t row = 0; traced && row <= work->cells->rows; row++) {
        traced = trace_boundary(work, false, row);
    }
    for (int32_t column = 0; traced && column <= work->cells->columns; column++) {
        traced = trace_boundary(work, true, column);
    }
    return traced;
}

/* ---- The whole ---- */

static lam_mesh *build(tiler *work, float radius, lam_error *error) {
    const lam_cells *cells = work->cells;
    const bool tiled = cut_axis(work, &work->columns, (double)cells->origin.x,
                                (double)cells->cell_size.x, cells->columns, (double)radius) &&
                       cut_axis(work, &work->rows, (double)cells->origin.y,
                                (double)cells->cell_size.y, cells->rows, (double)radius) &&
                       find_open_tiles(work) && merge_tiles(work) && trace_walls(work);
    const uint32_t count = work->point_count / RECTANGLE_POINTS;
    if (tiled && count == 0) {
        lam_error_set(error, LAM_INVALID, "mesh: the terrain has no room for a radius of %g",
                      (double)radius);
        return NULL;
    }
    lam_polygon *polygons =
        tiled ? lam_arena_allocate(&work->arena, count, sizeof *polygons) : NULL;
    if (!polygons) {
        lami_mesh_no_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        polygons[i] = (lam_polygon){&work->points[(size_t)i * RECTANGLE_POINTS], RECTANGLE_POINTS};
    }
    return lam_mesh_create(&(lam_mesh_def){polygons, count, radius, work->walls, work->wall_count,
                                           work->arena.allocator},
                           error);
}

static lam_status check_cells(const lam_cells *cells, lam_error *error) {
    if (cells->wrap_x || cells->wrap_y) {
        return lam_error_set(
            error, LAM_INVALID,
            "mesh: the terrain wraps, and a mesh cannot: search the terrain itself");
    }
    const double size = (double)lam_min(cells->cell_size.x, cells->cell_size.y);
    if (size < LEAST_CELL_ROUNDINGS * rounding_of(cells)) {
        return lam_error_set(error, LAM_INVALID,
                             "mesh: floats are too coarse for cells of %g at a coordinate of %g: "
                             "move the terrain nearer the origin",
                             size, (double)largest_coordinate(cells));
    }
    return LAM_OK;
}

lam_mesh *lam_mesh_from_terrain(const lam_terrain *terrain, float radius, lam_error *error) {
    if (!terrain) {
        lam_error_set(error, LAM_INVALID, "mesh: the terrain is NULL");
        return NULL;
    }
    tiler work = {lam_terrain_grid(terrain), lam_terrain_cells(terrain),
                  .arena.allocator = *lam_terrain_allocator(terrain)};
    if (lami_mesh_check_radius(radius, error) != LAM_OK ||
        check_cells(work.cells, error) != LAM_OK) {
        return NULL;
    }
    lam_mesh *mesh = build(&work, radius, error);
    lam_release(&work.arena.allocator, work.points, work.point_capacity, sizeof *work.points);
    lam_release(&work.arena.allocator, work.walls, work.wall_capacity, sizeof *work.walls);
    lam_arena_release(&work.arena);
    return mesh;
}
