/* The terrain as bodies of one size find it. */
#include "terrain_map.h"

bool lami_passage_create(lam_passage *passage, const lam_allocator *allocator) {
    const lam_cells *cells = &passage->cells;
    /* Only the ground's grid is measured in lengths. Another's origin could be out of range. */
    const bool is_ground = lam_cell_equal(passage->block, (lam_cell){1, 1});
    const lam_grid_def def = {.columns = cells->columns,
                              .rows = cells->rows,
                              .origin = is_ground ? cells->origin : (lam_vec2){0, 0},
                              .cell_size = cells->cell_size,
                              .solid_outside = true,
                              .wrap_x = cells->wrap_x,
                              .wrap_y = cells->wrap_y,
                              .allocator = *allocator};
    passage->grid = lam_grid_create(&def, NULL);
    return passage->grid && lines_create(&passage->rows, cells->columns, cells->rows, allocator) &&
           lines_create(&passage->columns, cells->rows, cells->columns, allocator) &&
           lami_lanes_create(&passage->lanes, &passage->rows, &passage->columns, allocator) &&
           lami_regions_create(passage, allocator);
}

void lami_passage_release(lam_passage *passage, const lam_allocator *allocator) {
    lam_grid_destroy(passage->grid);
    lines_release(&passage->rows, allocator);
    lines_release(&passage->columns, allocator);
    lami_lanes_release(&passage->lanes, allocator);
    lam_release(allocator, passage->costs, frame_area(&passage->cells), sizeof(float));
    lami_regions_release(passage, allocator);
}

bool lami_passage_weigh(lam_passage *passage, const lam_allocator *allocator) {
    if (passage->costs) {
        return true;
    }
    const lam_cells *cells = &passage->cells;
    float *costs = lam_allocate(allocator, frame_area(cells), sizeof(float));
    for (lam_cell cell = {0, 0}; costs && cell.row < cells->rows; cell.row++) {
        for (cell.column = 0; cell.column < cells->columns; cell.column++) {
            costs[frame_index(cells, cell)] = passage_cost(passage, cell);
        }
    }
    passage->costs = costs;
    return costs != NULL;
}

void lami_passage_put(lam_passage *passage, lam_cell cell, float cost) {
    line_set(lines_at(&passage->rows, cell.row), cell.column, cost == LAM_TERRAIN_BLOCKED);
    if (passage->costs) {
        passage->costs[frame_index(&passage->cells, cell)] = cost;
    }
}

/* ---- Following its rows ---- */

/* Swaps the square's top right quarter with its bottom left, then does so within each quarter. */
static void transpose(uint64_t square[WORD_BITS]) {
    uint64_t mask = UINT32_MAX;
    for (uint32_t half = WORD_BITS / 2; half > 0; half /= 2, mask ^= mask << half) {
        for (uint32_t i = 0; i < WORD_BITS; i = (i + half + 1) & ~half) {
            const uint64_t differ = (square[i] >> half ^ square[i + half]) & mask;
            square[i] ^= differ << half;
            square[i + half] ^= differ;
        }
    }
}

/* Copies a square of rows, a word across and as many down, to the grid and the columns. */
static void copy_square(lam_passage *passage, int32_t across, int32_t down) {
    const lam_cells *cells = &passage->cells;
    const uint64_t within = word_mask(across, 0, cells->columns - 1);
    uint64_t square[WORD_BITS];
    memset(square, 0xff, sizeof square);
    for (int32_t i = 0; i < least_of(WORD_BITS, cells->rows - down * WORD_BITS); i++) {
        square[i] = lines_at(&passage->rows, down * WORD_BITS + i)[across + 1];
        lami_grid_set_word(passage->grid, down * WORD_BITS + i, across, square[i] & within);
    }
    transpose(square);
    for (int32_t i = 0; i < least_of(WORD_BITS, cells->columns - across * WORD_BITS); i++) {
        lines_at(&passage->columns, across * WORD_BITS + i)[down + 1] = square[i];
    }
}

static void follow_rows(lam_passage *passage, cell_box box) {
    for (int32_t y = box.first.row / WORD_BITS; y <= box.last.row / WORD_BITS; y++) {
        for (int32_t x = box.first.column / WORD_BITS; x <= box.last.column / WORD_BITS; x++) {
            copy_square(passage, x, y);
        }
    }
    lami_lanes_follow(&passage->lanes, &passage->rows, &passage->columns, box.first, box.last);
    lami_regions_label(passage, box);
}

/* ---- Following the ground ---- */

static float dearer(float first, float second) {
    return first == LAM_TERRAIN_BLOCKED || second == LAM_TERRAIN_BLOCKED ? LAM_TERRAIN_BLOCKED
                                                                         : lam_max(first, second);
}

static float strip_cost(const lam_passage *ground, lam_cell top, int32_t height) {
    float cost = 0;
    for (int32_t i = 0; i < height && cost != LAM_TERRAIN_BLOCKED; i++) {
        cost = dearer(cost, lam_passage_cost(ground, (lam_cell){top.column, top.row + i}));
    }
    return cost;
}

/* A block is as dear as the dearest of its upright strips, which its neighbours share. */
static void derive_row(lam_terrain *terrain, lam_passage *passage, int32_t row, int32_t first,
                       int32_t last) {
    const lam_cells *cells = &passage->cells;
    const lam_cell block = passage->block;
    float *strips = terrain->row_scratch;
    const int32_t strip_count = least_of(last - first + block.column, cells->columns);
    for (int32_t i = 0; i < strip_count; i++) {
        strips[i] = strip_cost(&terrain->ground, (lam_cell){first + i, row}, block.row);
    }
    for (int32_t column = first; column <= last; column++) {
        float cost =
            !cells->wrap_x && column + block.column > cells->columns ? LAM_TERRAIN_BLOCKED : 0;
        for (int32_t i = 0; i < block.column && cost != LAM_TERRAIN_BLOCKED; i++) {
            cost = dearer(cost, strips[frame_wrap(column - first + i, cells->columns)]);
        }
        lami_passage_put(passage, (lam_cell){column, row}, cost);
    }
}

static void derive(lam_terrain *terrain, lam_passage *passage, cell_box box) {
    if (box.first.column > box.last.column || box.first.row > box.last.row) {
        return;
    }
    for (int32_t row = box.first.row; row <= box.last.row; row++) {
        derive_row(terrain, passage, row, box.first.column, box.last.column);
    }
    follow_rows(passage, box);
}

/* The blocks that hold a changed cell begin up to a block before it, which may be across a seam. */
static void refresh(lam_terrain *terrain, lam_passage *passage, cell_box changed) {
    const lam_cells *cells = &passage->cells;
    const lam_cell first = {changed.first.column - passage->block.column + 1,
                            changed.first.row - passage->block.row + 1};
    for (int32_t laps_y = 0; laps_y <= cells->wrap_y; laps_y++) {
        for (int32_t laps_x = 0; laps_x <= cells->wrap_x; laps_x++) {
            const cell_box box = {{most_of(first.column + laps_x * cells->columns, 0),
                                   most_of(first.row + laps_y * cells->rows, 0)},
                                  {laps_x ? cells->columns - 1 : changed.last.column,
                                   laps_y ? cells->rows - 1 : changed.last.row}};
            derive(terrain, passage, box);
        }
    }
    lami_regions_join(passage);
}

void lami_passages_refresh(lam_terrain *terrain, cell_box changed) {
    follow_rows(&terrain->ground, changed);
    lami_regions_join(&terrain->ground);
    for (lam_passage *passage = terrain->ground.next; passage; passage = passage->next) {
        refresh(terrain, passage, changed);
    }
}

/* ---- Finding one ---- */

/* A body that is a whole number of cells wide but for a rounding needs no more than those. */
static int32_t cells_needed(float radius, float size, int32_t count, bool wraps) {
    const double width = 2 * (double)radius / (double)size * (1 - 0x1p-22);
    return width > 1 ? frame_ceiling(width, 1, wraps ? count : count + 1) : 1;
}

lam_cell lam_terrain_block(const lam_terrain *terrain, float radius) {
    const lam_cells *cells = &terrain->ground.cells;
    return (lam_cell){cells_needed(radius, cells->cell_size.x, cells->columns, cells->wrap_x),
                      cells_needed(radius, cells->cell_size.y, cells->rows, cells->wrap_y)};
}

const lam_passage *lami_passage_find(const lam_terrain *terrain, float radius) {
    const lam_cell block = lam_terrain_block(terrain, radius);
    const lam_passage *passage = &terrain->ground;
    while (passage && !lam_cell_equal(passage->block, block)) {
        passage = passage->next;
    }
    return passage;
}

static lam_passage *add_passage(lam_terrain *terrain, lam_cell block) {
    const lam_allocator *allocator = &terrain->allocator;
    lam_passage *passage = lam_allocate(allocator, 1, sizeof *passage);
    if (!passage) {
        return NULL;
    }
    *passage = (lam_passage){terrain->ground.next, block, terrain->ground.cells};
    lam_cells *cells = &passage->cells;
    cells->origin.x += (float)(block.column - 1) / 2 * cells->cell_size.x;
    cells->origin.y += (float)(block.row - 1) / 2 * cells->cell_size.y;
    if (!lami_passage_create(passage, allocator) ||
        (terrain->ground.costs && !lami_passage_weigh(passage, allocator))) {
        lami_passage_release(passage, allocator);
        lam_release(allocator, passage, 1, sizeof *passage);
        return NULL;
    }
    derive(terrain, passage, box_of_all(cells));
    lami_regions_join(passage);
    terrain->ground.next = passage;
    return passage;
}

const lam_passage *lam_terrain_passage(lam_terrain *terrain, float radius, lam_error *error) {
    if (!terrain) {
        lam_error_set(error, LAM_INVALID, "passage: the terrain is NULL");
        return NULL;
    }
    if (!(radius >= 0 && radius <= LAM_MAX_LENGTH)) {
        lam_error_set(error, LAM_INVALID, "passage: the radius is %g, but must be from 0 to %g",
                      (double)radius, (double)LAM_MAX_LENGTH);
        return NULL;
    }
    const lam_passage *passage = lami_passage_find(terrain, radius);
    passage = passage ? passage : add_passage(terrain, lam_terrain_block(terrain, radius));
    if (!passage) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a terrain's passage of radius %g",
                      (double)radius);
    }
    return passage;
}

/* ---- Reading one ---- */

const lam_cells *lam_passage_cells(const lam_passage *passage) {
    return &passage->cells;
}

const uint64_t *lam_passage_row(const lam_passage *passage, int32_t row) {
    return lam_grid_row(passage->grid, row);
}

float lam_passage_cost(const lam_passage *passage, lam_cell cell) {
    cell = cell_wrapped(&passage->cells, cell);
    return lam_cells_contain(&passage->cells, cell) ? passage_cost(passage, cell)
                                                    : LAM_TERRAIN_BLOCKED;
}

bool lam_passage_connects(const lam_passage *passage, lam_cell first, lam_cell second) {
    const uint32_t region = lami_region_at(passage, cell_wrapped(&passage->cells, first));
    return region != 0 && region == lami_region_at(passage, cell_wrapped(&passage->cells, second));
}
