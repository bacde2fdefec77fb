/* Every change, a load included, is first written to a draft, where it may fail and do no harm. Only
 * the cells in which the draft differs are then changed. */
#include "terrain_map.h"

#include <lamina/base/number.h>

/* With the limits on lengths, these keep a path's cost within a float. */
#define LEAST_COST 1e-6f
#define MOST_COST 1e9f

static bool is_cost(float cost) {
    return cost == LAM_BLOCKED || (cost >= LEAST_COST && cost <= MOST_COST);
}

static lam_status refuse_cost(float cost, const char *whose, lam_error *error) {
    return lam_error_set(error, LAM_INVALID,
                         "terrain: %s is %g, but must be LAM_BLOCKED or from %g to %g", whose,
                         (double)cost, (double)LEAST_COST, (double)MOST_COST);
}

static lam_status lack_memory(const lam_terrain *terrain, lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY,
                         "out of memory for the costs of a terrain of %d by %d cells",
                         (int)terrain->ground.cells.columns, (int)terrain->ground.cells.rows);
}

static size_t box_area(cell_box box) {
    return (size_t)(box.last.column - box.first.column + 1) *
           (size_t)(box.last.row - box.first.row + 1);
}

/* ---- The draft ---- */

static void begin_draft(terrain_draft *draft, cell_box box) {
    draft->box = box;
    draft->common = 0;
    draft->varied = false;
}

/* Gives each cell of the draft a cost of its own. */
static bool vary_draft(lam_terrain *terrain) {
    terrain_draft *draft = &terrain->draft;
    const size_t area = box_area(draft->box);
    draft->varied =
        lam_reserve(&terrain->allocator, &draft->costs, &draft->capacity, area, sizeof(float));
    for (size_t i = 0; i < area && draft->varied; i++) {
        draft->costs[i] = draft->common;
    }
    return draft->varied;
}

static lam_status draft_cell(lam_terrain *terrain, lam_cell cell, size_t index, float cost,
                             lam_error *error) {
    terrain_draft *draft = &terrain->draft;
    if (!is_cost(cost)) {
        char whose[64];
        lam_format(whose, sizeof whose, "the cost of cell (%d, %d)", (int)cell.column,
                   (int)cell.row);
        return refuse_cost(cost, whose, error);
    }
    lam_grid_set(draft->blocked, cell, cost == LAM_BLOCKED);
    if (cost == LAM_BLOCKED) {
        return LAM_OK;
    }
    draft->common = lam_or_default(draft->common, cost);
    if (cost != draft->common && !draft->varied && !vary_draft(terrain)) {
        return lack_memory(terrain, error);
    }
    if (draft->varied) {
        draft->costs[index] = cost;
    }
    return LAM_OK;
}

/* ---- Making the change ---- */

static const cost_range no_costs = {MOST_COST, LEAST_COST};

static void measure_rows(lam_terrain *terrain, int32_t first, int32_t last) {
    const lam_cells *cells = &terrain->ground.cells;
    for (int32_t row = first; row <= last; row++) {
        const float *costs = &terrain->ground.costs[frame_index(cells, (lam_cell){0, row})];
        cost_range range = no_costs;
        for (int32_t column = 0; column < cells->columns; column++) {
            range.least = lam_min(range.least, costs[column] > 0 ? costs[column] : MOST_COST);
            range.most = lam_max(range.most, costs[column]);
        }
        terrain->row_ranges[row] = range;
    }
    cost_range all = no_costs;
    for (int32_t row = 0; row < cells->rows; row++) {
        all.least = lam_min(all.least, terrain->row_ranges[row].least);
        all.most = lam_max(all.most, terrain->row_ranges[row].most);
    }
    terrain->range = all.least <= all.most ? all : (cost_range){1, 1};
}

/* The ground's array comes last, so that where it has one, every passage has. */
static bool weigh(lam_terrain *terrain) {
    for (lam_passage *passage = terrain->ground.next; passage; passage = passage->next) {
        if (!lami_passage_weigh(passage, &terrain->allocator)) {
            return false;
        }
    }
    if (!lami_passage_weigh(&terrain->ground, &terrain->allocator)) {
        return false;
    }
    measure_rows(terrain, 0, terrain->ground.cells.rows - 1);
    return true;
}

/* Returns the box round the cells that changed, which is inside out if none did. */
static cell_box copy_draft(lam_terrain *terrain) {
    const terrain_draft *draft = &terrain->draft;
    const cell_box box = draft->box;
    cell_box changed = {{INT32_MAX, INT32_MAX}, {-1, -1}};
    size_t index = 0;
    for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
        for (cell.column = box.first.column; cell.column <= box.last.column; cell.column++) {
            const float open = draft->varied ? draft->costs[index++] : draft->common;
            const float cost = lam_grid_is_solid(draft->blocked, cell) ? LAM_BLOCKED : open;
            if (cost != passage_cost(&terrain->ground, cell)) {
                lami_passage_put(&terrain->ground, cell, cost);
                changed.first.column = least_of(changed.first.column, cell.column);
                changed.first.row = least_of(changed.first.row, cell.row);
                changed.last = (lam_cell){most_of(changed.last.column, cell.column), cell.row};
            }
        }
    }
    return changed;
}

static lam_status commit(lam_terrain *terrain, lam_error *error) {
    const terrain_draft *draft = &terrain->draft;
    const bool plain = !draft->varied && lam_or_default(draft->common, 1) == 1;
    if (!plain && !terrain->ground.costs && !weigh(terrain)) {
        return lack_memory(terrain, error);
    }
    const cell_box changed = copy_draft(terrain);
    if (changed.last.row < 0) {
        return LAM_OK;
    }
    if (terrain->ground.costs) {
        measure_rows(terrain, changed.first.row, changed.last.row);
    }
    lami_passages_refresh(terrain, changed);
    terrain->edits[++terrain->revision % EDITS_KEPT] = changed;
    terrain->edit_count += terrain->edit_count < EDITS_KEPT;
    return LAM_OK;
}

/* ---- The ways to ask for one ---- */

lam_status lam_terrain_fill(lam_terrain *terrain, lam_cell first, lam_cell last,
                            lam_terrain_source *cost_of, void *user, lam_error *error) {
    if (!terrain || !cost_of) {
        return lam_error_set(error, LAM_INVALID, "terrain: %s is NULL",
                             terrain ? "the source of costs" : "the terrain");
    }
    const lam_cell end = box_of_all(&terrain->ground.cells).last;
    first = (lam_cell){most_of(first.column, 0), most_of(first.row, 0)};
    last = (lam_cell){least_of(last.column, end.column), least_of(last.row, end.row)};
    if (first.column > last.column || first.row > last.row) {
        return LAM_OK;
    }
    begin_draft(&terrain->draft, (cell_box){first, last});
    size_t index = 0;
    for (lam_cell cell = first; cell.row <= last.row; cell.row++) {
        for (cell.column = first.column; cell.column <= last.column; cell.column++) {
            const lam_status status = draft_cell(terrain, cell, index++, cost_of(user, cell), error);
            if (status != LAM_OK) {
                return status;
            }
        }
    }
    return commit(terrain, error);
}

static float one_cost(void *user, lam_cell cell) {
    (void)cell;
    return *(const float *)user;
}

lam_status lam_terrain_set(lam_terrain *terrain, lam_cell cell, float cost, lam_error *error) {
    return lam_terrain_fill(terrain, cell, cell, one_cost, &cost, error);
}

/* An edge that misses a boundary by a rounding must not claim a row of cells. */
static double edge_place(float edge, float origin, float size) {
    const double place = frame_measure(edge, origin, size);
    const double whole = floor(place + 0.5);
    const double slack = 0x1p-22 * (fabs(place) + fabs((double)origin / (double)size));
    return fabs(place - whole) <= slack ? whole : place;
}

lam_status lam_terrain_fill_rectangle(lam_terrain *terrain, lam_vec2 least, lam_vec2 most,
                                      float cost, lam_error *error) {
    if (!terrain) {
        return lam_error_set(error, LAM_INVALID, "terrain: the terrain is NULL");
    }
    if (!is_cost(cost)) {
        return refuse_cost(cost, "the rectangle's cost", error);
    }
    if (!(least.x <= most.x && least.y <= most.y)) {
        return lam_error_set(error, LAM_INVALID,
                             "terrain: a rectangle runs from (%g, %g) to (%g, %g); give its least "
                             "corner and then its greatest",
                             (double)least.x, (double)least.y, (double)most.x, (double)most.y);
    }
    if (least.x == most.x || least.y == most.y) {
        return LAM_OK;
    }
    const lam_cells *cells = &terrain->ground.cells;
    const lam_vec2 origin = cells->origin, size = cells->cell_size;
    const lam_cell first = {frame_floor(edge_place(least.x, origin.x, size.x), 0, cells->columns),
                            frame_floor(edge_place(least.y, origin.y, size.y), 0, cells->rows)};
    const lam_cell last = {
        frame_ceiling(edge_place(most.x, origin.x, size.x), 0, cells->columns) - 1,
        frame_ceiling(edge_place(most.y, origin.y, size.y), 0, cells->rows) - 1};
    return lam_terrain_fill(terrain, first, last, one_cost, &cost, error);
}

typedef struct tile_prices {
    const uint32_t *tiles;
    size_t stride;
    const lam_tile_cost *costs;
    uint32_t count;
} tile_prices;

static float tile_cost(void *user, lam_cell cell) {
    const tile_prices *prices = user;
    const uint32_t *row = &prices->tiles[(size_t)cell.row * prices->stride];
    for (uint32_t i = 0; i < prices->count; i++) {
        if (prices->costs[i].tile == row[cell.column]) {
            return prices->costs[i].cost;
        }
    }
    return prices->count == 0 && row[cell.column] != 0 ? LAM_BLOCKED : 1;
}

lam_status lam_terrain_fill_tiles(lam_terrain *terrain, const uint32_t *tiles, size_t stride,
                                  const lam_tile_cost *costs, uint32_t cost_count,
                                  lam_error *error) {
    if (!terrain || !tiles || (!costs && cost_count > 0)) {
        const char *array = tiles ? "the list of costs" : "the array of tiles";
        return lam_error_set(error, LAM_INVALID, "terrain: %s is NULL",
                             terrain ? array : "the terrain");
    }
    const cell_box all = box_of_all(&terrain->ground.cells);
    if (stride <= (size_t)all.last.column) {
        return lam_error_set(error, LAM_INVALID,
                             "terrain: a stride of %zu is shorter than a row of %d tiles", stride,
                             (int)all.last.column + 1);
    }
    for (uint32_t i = 0; i < cost_count; i++) {
        if (!is_cost(costs[i].cost)) {
            char whose[64];
            lam_format(whose, sizeof whose, "the cost of tile %u", (unsigned)costs[i].tile);
            return refuse_cost(costs[i].cost, whose, error);
        }
    }
    tile_prices prices = {tiles, stride, costs, cost_count};
    return lam_terrain_fill(terrain, all.first, all.last, tile_cost, &prices, error);
}

/* ---- Saving ---- */

static const lam_field box_fields[] = {
    {"first", LAM_INT, offsetof(cell_box, first), sizeof(lam_cell), NULL},
    {"last", LAM_INT, offsetof(cell_box, last), sizeof(lam_cell), NULL},
};
static const lam_table box_table = LAM_TABLE(cell_box, box_fields);

static void load_costs(lam_terrain *terrain, lam_archive *archive) {
    terrain_draft *draft = &terrain->draft;
    const lam_cells *cells = &terrain->ground.cells;
    if (!vary_draft(terrain)) {
        lack_memory(terrain, &archive->error);
        return;
    }
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), draft->costs, frame_area(cells));
    for (size_t i = 0; i < frame_area(cells); i++) {
        if (!is_cost(draft->costs[i])) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the saved terrain has a cost of %g",
                             (double)draft->costs[i]);
            return;
        }
    }
}

static void load(lam_terrain *terrain, lam_archive *archive) {
    const lam_cells *cells = &terrain->ground.cells;
    begin_draft(&terrain->draft, box_of_all(cells));
    terrain->draft.common = 1;
    lam_grid_transfer(terrain->draft.blocked, archive);
    if (lam_archive_number(archive, 0) != 0) {
        load_costs(terrain, archive);
    }
    const uint32_t revision = (uint32_t)lam_archive_number(archive, 0);
    const uint32_t count = lam_archive_count(archive, 0, EDITS_KEPT);
    cell_box edits[EDITS_KEPT] = {0};
    for (uint32_t age = 0; age < count; age++) {
        cell_box *box = &edits[(revision - age) % EDITS_KEPT];
        lam_archive_values(archive, &box_table, box, 1);
        if (!lam_cells_contain(cells, box->first) || !lam_cells_contain(cells, box->last)) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the saved terrain has an edit outside it");
        }
    }
    if (lam_archive_is_ok(archive) && commit(terrain, &archive->error) == LAM_OK) {
        terrain->revision = revision;
        terrain->edit_count = count;
        memcpy(terrain->edits, edits, sizeof edits);
    }
}

void lam_terrain_transfer(lam_terrain *terrain, lam_archive *archive) {
    const lam_passage *ground = &terrain->ground;
    lami_frame_transfer(&ground->cells, "terrain", archive);
    if (lam_archive_is_loading(archive)) {
        load(terrain, archive);
        return;
    }
    lam_grid_transfer(ground->grid, archive);
    if (lam_archive_number(archive, terrain->range.least != 1 || terrain->range.most != 1)) {
        lam_archive_values(archive, lam_type_table(LAM_FLOAT), ground->costs,
                           frame_area(&ground->cells));
    }
    lam_archive_number(archive, terrain->revision);
    lam_archive_count(archive, terrain->edit_count, EDITS_KEPT);
    for (uint32_t age = 0; age < terrain->edit_count; age++) {
        lam_archive_values(archive, &box_table,
                           &terrain->edits[(terrain->revision - age) % EDITS_KEPT], 1);
    }
}
