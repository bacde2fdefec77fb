/* Every change, a load included, is first written to a draft, where it may fail and do no harm.
 * Only the cells in which the draft differs are then changed. */
#include "terrain_map.h"

#include <lamina/base/number.h>

/* With the limits on lengths, these keep a path's cost within a float. */
#define LEAST_COST 1e-6f
#define MOST_COST 1e9f

static bool is_cost(float cost) {
    return cost == LAM_TERRAIN_BLOCKED || (cost >= LEAST_COST && cost <= MOST_COST);
}

static lam_status refuse_cost(float cost, const char *whose, lam_error *error) {
    return lam_error_set(error, LAM_INVALID,
                         "terrain: %s is %g, but must be LAM_TERRAIN_BLOCKED or from %g to %g",
                         whose, (double)cost, (double)LEAST_COST, (double)MOST_COST);
}

static lam_status refuse_cell(lam_cell cell, float cost, lam_error *error) {
    char whose[64];
    lam_format(whose, sizeof whose, "the cost of cell (%d, %d)", (int)cell.column, (int)cell.row);
    return refuse_cost(cost, whose, error);
}

static lam_status lack_memory(const lam_terrain *terrain, lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY,
                         "out of memory for the costs of a terrain of %d by %d cells",
                         (int)terrain->ground.cells.columns, (int)terrain->ground.cells.rows);
}

static size_t box_index(cell_box box, lam_cell cell) {
    return (size_t)(cell.row - box.first.row) * (size_t)(box.last.column - box.first.column + 1) +
           (size_t)(cell.column - box.first.column);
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
    const size_t area = box_index(draft->box, draft->box.last) + 1;
    draft->varied =
        lam_reserve(&terrain->allocator, &draft->costs, &draft->capacity, area, sizeof(float));
    for (size_t i = 0; i < area && draft->varied; i++) {
        draft->costs[i] = draft->common;
    }
    return draft->varied;
}

/* Notes the cost of an open cell that the draft's common cost does not cover. */
static lam_status draft_cost(lam_terrain *terrain, lam_cell cell, float cost, lam_error *error) {
    terrain_draft *draft = &terrain->draft;
    if (!is_cost(cost)) {
        return refuse_cell(cell, cost, error);
    }
    draft->common = lam_or_default(draft->common, cost);
    if (cost != draft->common && !draft->varied && !vary_draft(terrain)) {
        return lack_memory(terrain, error);
    }
    if (draft->varied) {
        draft->costs[box_index(draft->box, cell)] = cost;
    }
    return LAM_OK;
}

/* Bits of the row that lie outside the box are left meaningless. */
static lam_status draft_row(lam_terrain *terrain, int32_t row, lam_terrain_source *cost_of,
                            void *user, lam_error *error) {
    const terrain_draft *draft = &terrain->draft;
    for (lam_cell cell = {draft->box.first.column, row}; cell.column <= draft->box.last.column;) {
        const int32_t last = least_of(cell.column | (WORD_BITS - 1), draft->box.last.column);
        uint64_t word = 0;
        for (; cell.column <= last; cell.column++) {
            const float cost = cost_of(user, cell);
            const bool blocked = cost == LAM_TERRAIN_BLOCKED;
            word |= (uint64_t)blocked << (uint32_t)cell.column % WORD_BITS;
            if (!blocked && (cost != draft->common || cost == 0)) {
                const lam_status status = draft_cost(terrain, cell, cost, error);
                if (status != LAM_OK) {
                    return status;
                }
            }
        }
        lami_grid_set_word(draft->blocked, row, last / WORD_BITS, word);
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

/* Each copies a row of the draft, and widens a box to hold the cells that this changes. */
static void note_change(cell_box *changed, int32_t row, int32_t first, int32_t last) {
    changed->first =
        (lam_cell){least_of(changed->first.column, first), least_of(changed->first.row, row)};
    changed->last = (lam_cell){most_of(changed->last.column, last), row};
}

static void copy_costs(lam_terrain *terrain, int32_t row, cell_box *changed) {
    const terrain_draft *draft = &terrain->draft;
    const cell_box box = draft->box;
    for (lam_cell cell = {box.first.column, row}; cell.column <= box.last.column; cell.column++) {
        const float open = draft->varied ? draft->costs[box_index(box, cell)] : draft->common;
        const float cost = lam_grid_is_solid(draft->blocked, cell) ? LAM_TERRAIN_BLOCKED : open;
        if (cost != passage_cost(&terrain->ground, cell)) {
            lami_passage_put(&terrain->ground, cell, cost);
            note_change(changed, row, cell.column, cell.column);
        }
    }
}

static void copy_walls(lam_terrain *terrain, int32_t row, cell_box *changed) {
    const int32_t first = terrain->draft.box.first.column, last = terrain->draft.box.last.column;
    const uint64_t *drafted = grid_row(terrain->draft.blocked, row);
    uint64_t *words = lines_at(&terrain->ground.rows, row) + 1;
    for (int32_t i = first / WORD_BITS; i <= last / WORD_BITS; i++) {
        const uint64_t differ = (words[i] ^ drafted[i]) & word_mask(i, first, last);
        if (differ) {
            words[i] ^= differ;
            note_change(changed, row, i * WORD_BITS + lowest_bit(differ),
                        i * WORD_BITS + highest_bit(differ));
        }
    }
}

static lam_status commit(lam_terrain *terrain, lam_error *error) {
    const terrain_draft *draft = &terrain->draft;
    const bool plain = !draft->varied && lam_or_default(draft->common, 1) == 1;
    if (!plain && !terrain->ground.costs && !weigh(terrain)) {
        return lack_memory(terrain, error);
    }
    cell_box changed = {{INT32_MAX, INT32_MAX}, {-1, -1}};
    for (int32_t row = draft->box.first.row; row <= draft->box.last.row; row++) {
        (terrain->ground.costs ? copy_costs : copy_walls)(terrain, row, &changed);
    }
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
    if (terrain->draft.asking) {
        return lam_error_set(error, LAM_INVALID, "terrain: its source of costs must not change it");
    }
    const lam_cell end = box_of_all(&terrain->ground.cells).last;
    first = (lam_cell){most_of(first.column, 0), most_of(first.row, 0)};
    last = (lam_cell){least_of(last.column, end.column), least_of(last.row, end.row)};
    if (first.column > last.column || first.row > last.row) {
        return LAM_OK;
    }
    begin_draft(&terrain->draft, (cell_box){first, last});
    lam_status status = LAM_OK;
    terrain->draft.asking = true;
    for (int32_t row = first.row; row <= last.row && status == LAM_OK; row++) {
        status = draft_row(terrain, row, cost_of, user, error);
    }
    terrain->draft.asking = false;
    return status == LAM_OK ? commit(terrain, error) : status;
}

static float one_cost(void *user, lam_cell cell) {
    (void)cell;
    return *(const float *)user;
}

lam_status lam_terrain_set(lam_terrain *terrain, lam_cell cell, float cost, lam_error *error) {
    if (!is_cost(cost)) {
        return refuse_cell(cell, cost, error);
    }
    cell = terrain ? cell_wrapped(&terrain->ground.cells, cell) : cell;
    return lam_terrain_fill(terrain, cell, cell, one_cost, &cost, error);
}

/* An edge that misses a boundary by a rounding must not claim a row of cells. */
static double edge_place(float edge, float origin, float size) {
    const double place = frame_measure(edge, origin, size);
    const double whole = floor(place + 0.5);
    const double slack = 0x1p-22 * (fabs(place) + fabs((double)origin / (double)size));
    return fabs(place - whole) <= slack ? whole : place;
}

/* The cells of one axis that a rectangle covers. Where `last` is the lesser, they cross a seam. */
typedef struct covered {
    int32_t first, last;
} covered;

/* False if there are none. */
static bool cover(double least, double most, int32_t count, bool wraps, covered *cells) {
    if (!wraps || !(ceil(most) - floor(least) < count)) {
        *cells = wraps ? (covered){0, count - 1}
                       : (covered){frame_floor(least, 0, count), frame_ceiling(most, 0, count) - 1};
        return cells->first <= cells->last;
    }
    *cells = (covered){(int32_t)frame_lap(floor(least), count),
                       (int32_t)frame_lap(ceil(most) - 1, count)};
    return floor(least) < ceil(most);
}

static bool covers(covered cells, int32_t index) {
    return cells.first <= cells.last || index >= cells.first || index <= cells.last;
}

static covered bounds_of(covered cells, int32_t count) {
    return cells.first <= cells.last ? cells : (covered){0, count - 1};
}

typedef struct rectangle {
    const lam_passage *ground;
    float cost;
    covered columns, rows;
} rectangle;

/* One that crosses a seam is still one edit, which keeps the cells between its parts. */
static float rectangle_cost(void *user, lam_cell cell) {
    const rectangle *shape = user;
    return covers(shape->columns, cell.column) && covers(shape->rows, cell.row)
               ? shape->cost
               : passage_cost(shape->ground, cell);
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
    rectangle shape = {&terrain->ground, cost};
    if (!cover(edge_place(least.x, origin.x, size.x), edge_place(most.x, origin.x, size.x),
               cells->columns, cells->wrap_x, &shape.columns) ||
        !cover(edge_place(least.y, origin.y, size.y), edge_place(most.y, origin.y, size.y),
               cells->rows, cells->wrap_y, &shape.rows)) {
        return LAM_OK;
    }
    const covered columns = bounds_of(shape.columns, cells->columns);
    const covered rows = bounds_of(shape.rows, cells->rows);
    return lam_terrain_fill(terrain, (lam_cell){columns.first, rows.first},
                            (lam_cell){columns.last, rows.last}, rectangle_cost, &shape, error);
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
    return prices->count == 0 && row[cell.column] != 0 ? LAM_TERRAIN_BLOCKED : 1;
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
