/* A level from a Moving AI map, which is scaled to the game's tiles.
 *
 * A tile is open if most of its cells are. That alone would lose thin walls and narrow doors, so
 * each open tile also stands for one of its cells. Tiles side by side whose cells are not joined
 * get a wall between them, and cells that are joined where tiles are not get a way.
 */
#include "level_source.h"

#include <lamina/techniques/navigate/moving_ai.h>

#include <string.h>

typedef struct scaling {
    source from;
    level_yard *yard;
    level_plan *plan;
    int32_t *cells; /* that each tile stands for, or NO_CELL */
    float *shares;  /* of each tile that is open */
} scaling;

/* ---- Tiles ---- */

static int32_t tiles_across(const source *map, int32_t cells) {
    return least_of((int32_t)((float)(cells - 1) / map->scale) + 1, MOST_ACROSS);
}

/* A narrow map lies in the middle of the level. */
static lam_cell tile_of(const scaling *work, int32_t index) {
    const source *map = &work->from;
    const lam_cell cell = cell_in(map, index);
    const lam_cells *tiles = &work->plan->cells;
    return (lam_cell){tiles_across(map, cell.column + 1) - 1 +
                          (tiles->columns - tiles_across(map, map->columns)) / 2,
                      tiles_across(map, cell.row + 1) - 1 +
                          (tiles->rows - tiles_across(map, map->rows)) / 2};
}

typedef struct tally {
    int32_t counts[MODEL_ROCK + 1];
    float nearest; /* of its open cells to its middle */
} tally;

static uint8_t wall_for(const tally *tile) {
    uint8_t wall = MODEL_ROCK;
    for (int32_t ground = MODEL_WATER; ground < MODEL_ROCK; ground++) {
        wall = tile->counts[ground] > tile->counts[wall] ? (uint8_t)ground : wall;
    }
    return wall;
}

static void sample(scaling *work, tally *tallies) {
    const source *map = &work->from;
    level_plan *plan = work->plan;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const int32_t index = level_index(plan, tile_of(work, i));
        tally *tile = &tallies[index];
        const lam_cell cell = cell_in(map, i);
        const float aside = fabsf(fmodf((float)cell.column, map->scale) - (map->scale - 1) / 2) +
                            fabsf(fmodf((float)cell.row, map->scale) - (map->scale - 1) / 2);
        if (map->ground[i] == MODEL_GRASS &&
            (tile->counts[MODEL_GRASS] == 0 || aside < tile->nearest)) {
            tile->nearest = aside;
            work->cells[index] = i;
        }
        tile->counts[map->ground[i]]++;
    }
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        const int32_t *counts = tallies[i].counts;
        const int32_t walls = counts[MODEL_WATER] + counts[MODEL_FOREST] + counts[MODEL_ROCK];
        const bool is_open = counts[MODEL_GRASS] > 0 && counts[MODEL_GRASS] >= walls;
        work->shares[i] =
            is_open ? (float)counts[MODEL_GRASS] / (float)(counts[MODEL_GRASS] + walls) : 0;
        work->cells[i] = is_open ? work->cells[i] : NO_CELL;
        plan->ground[i] = is_open ? MODEL_GRASS : wall_for(&tallies[i]);
    }
}

/* The open tile one step on, if a wall of the map stands between their cells; or else NO_CELL. */
static int32_t walled_off(scaling *work, int32_t tile, uint32_t direction) {
    const lam_cell cell = level_step(level_cell(work->plan, tile), LEVEL_STEPS[direction]);
    const int32_t next = level_index(work->plan, cell);
    if (!level_is_free(work->plan, cell) || work->cells[tile] == NO_CELL ||
        work->cells[next] == NO_CELL || (work->shares[tile] == 1 && work->shares[next] == 1)) {
        return NO_CELL;
    }
    source *map = &work->from;
    source_flood(map, work->cells[tile], (int32_t)(2 * map->scale) + 1, work->cells[next]);
    return map->marks[work->cells[next]] == map->search ? NO_CELL : next;
}

static void block(scaling *work, const tally *tallies, int32_t tile) {
    work->plan->ground[tile] = wall_for(&tallies[tile]);
    work->cells[tile] = NO_CELL;
}

static void keep_walls(scaling *work, const tally *tallies) {
    for (int32_t tile = 0; tile < level_tiles(work->plan); tile++) {
        for (uint32_t i = 0; i < 2; i++) {
            const int32_t next = walled_off(work, tile, i);
            if (next != NO_CELL) {
                block(work, tallies, work->shares[next] < work->shares[tile] ? next : tile);
            }
        }
    }
}

/* ---- Ways that were lost ---- */

/* The map's cells, each reached from the nearest lane. */
typedef struct fronts {
    const tally *tallies;
    int32_t *order, *parents, *owners;
    int32_t *visits; /* for each tile, the search that last came to it */
    int32_t search;
    bool *is_dug; /* for each tile */
} fronts;

static bool is_near_by_lanes(scaling *work, fronts *spread, int32_t from, int32_t to,
                             int32_t steps) {
    int32_t *queue = work->yard->queue;
    int32_t count = 1;
    queue[0] = from;
    spread->visits[from] = ++spread->search;
    for (int32_t head = 0, layer_end = 1; head < count && steps > 0; head++) {
        for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
            const lam_cell cell = level_step(level_cell(work->plan, queue[head]), LEVEL_STEPS[i]);
            const int32_t next = level_index(work->plan, cell);
            if (level_is_lane(work->plan, cell) && spread->visits[next] != spread->search) {
                spread->visits[next] = spread->search;
                queue[count++] = next;
            }
        }
        if (spread->visits[to] == spread->search) {
            return true;
        }
        steps -= head + 1 == layer_end;
        layer_end = head + 1 == layer_end ? count : layer_end;
    }
    return false;
}

/* Opens the tiles from a cell back to its lane, and pushes aside any wall that this would breach.
 */
static void dig(scaling *work, fronts *spread, int32_t cell) {
    for (; cell != NO_CELL; cell = spread->parents[cell]) {
        const lam_cell at = tile_of(work, cell);
        const int32_t tile = level_index(work->plan, at);
        if (spread->is_dug[tile]) {
            continue;
        }
        spread->is_dug[tile] = true;
        work->plan->ground[tile] = MODEL_GRASS;
        work->cells[tile] = cell;
        for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
            const int32_t next = walled_off(work, tile, i);
            if (next != NO_CELL && !spread->is_dug[next]) {
                block(work, spread->tallies, next);
            }
        }
        level_want(work->yard, lam_cells_center(&work->plan->cells, at), 1.5f);
    }
}

static void meet(scaling *work, fronts *spread, const int32_t cells[2]) {
    if (spread->is_dug[level_index(work->plan, tile_of(work, cells[0]))]) {
        return;
    }
    int32_t length = 0;
    for (uint32_t side = 0; side < 2; side++) {
        for (int32_t cell = cells[side]; cell != NO_CELL; cell = spread->parents[cell]) {
            length++;
        }
    }
    const int32_t steps = (int32_t)(2 * (float)length / work->from.scale) + SHORT_DETOUR;
    if (!is_near_by_lanes(work, spread, spread->owners[cells[0]], spread->owners[cells[1]],
                          steps)) {
        dig(work, spread, cells[0]);
        dig(work, spread, cells[1]);
        level_wear(work->yard, 1, false);
    }
}

/* Gives each piece of lanes the side of the largest square of tiles in it. */
static void measure_pieces(const scaling *work, int32_t *squares, int32_t *sides) {
    const int32_t *labels = work->yard->labels;
    const int32_t columns = work->plan->cells.columns;
    memset(sides, 0, (size_t)level_tiles(work->plan) * sizeof *sides);
    for (int32_t tile = level_tiles(work->plan) - 1; tile >= 0; tile--) {
        squares[tile] = labels[tile] == 0
                            ? 0
                            : 1 + least_of(least_of(squares[tile + 1], squares[tile + columns]),
                                           squares[tile + columns + 1]);
        sides[labels[tile]] = most_of(sides[labels[tile]], squares[tile] + 1);
    }
}

/* Returns how many cells the fronts start from. */
static int32_t start_fronts(scaling *work, fronts *spread) {
    const int32_t *labels = work->yard->labels;
    int32_t *sides = work->yard->queue;
    level_label_lanes(work->yard);
    measure_pieces(work, spread->visits, sides);
    memset(spread->visits, 0, (size_t)level_tiles(work->plan) * sizeof *spread->visits);
    const int32_t ledge = (int32_t)lam_min(work->from.passage / 3, WIDEST_LEDGE);
    int32_t count = 0;
    for (int32_t tile = 0; tile < level_tiles(work->plan); tile++) {
        if (labels[tile] != 0 && sides[labels[tile]] > ledge) {
            spread->order[count++] = work->cells[tile];
            spread->parents[work->cells[tile]] = NO_CELL;
            spread->owners[work->cells[tile]] = tile;
        }
    }
    return count;
}

static bool keep_ways(scaling *work, const tally *tallies) {
    const source *map = &work->from;
    const size_t cells = (size_t)map->columns * (size_t)map->rows;
    const size_t tiles = (size_t)level_tiles(work->plan);
    fronts spread = {tallies,
                     lam_arena_allocate(map->arena, cells, sizeof(int32_t)),
                     lam_arena_allocate(map->arena, cells, sizeof(int32_t)),
                     lam_arena_allocate(map->arena, cells, sizeof(int32_t)),
                     lam_arena_allocate(map->arena, tiles, sizeof(int32_t)),
                     0,
                     lam_arena_allocate(map->arena, tiles, sizeof(bool))};
    if (!spread.order || !spread.parents || !spread.owners || !spread.visits || !spread.is_dug) {
        return false;
    }
    memset(spread.owners, 0xFF, cells * sizeof *spread.owners);
    for (int32_t head = 0, count = start_fronts(work, &spread); head < count; head++) {
        const int32_t cell = spread.order[head];
        for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
            const int32_t next = step_in(map, cell, i);
            if (next != NO_CELL && spread.owners[next] == NO_CELL) {
                spread.owners[next] = spread.owners[cell];
                spread.parents[next] = cell;
                spread.order[count++] = next;
            } else if (next != NO_CELL && spread.owners[next] < spread.owners[cell]) {
                meet(work, &spread, (int32_t[]){cell, next});
            }
        }
    }
    return true;
}

/* ---- The whole ---- */

/* False if memory runs out. */
static bool scale_down(scaling *work, const char *path) {
    const source *map = &work->from;
    level_plan *plan = work->plan;
    if (!level_plan_size(plan, most_of(tiles_across(map, map->columns), LEAST_BREADTH),
                         most_of(tiles_across(map, map->rows), LEAST_BREADTH)) ||
        !level_yard_open(work->yard, plan, path)) {
        return false;
    }
    const size_t tiles = (size_t)level_tiles(plan);
    tally *tallies = lam_arena_allocate(map->arena, tiles, sizeof *tallies);
    work->cells = lam_arena_allocate(map->arena, tiles, sizeof *work->cells);
    work->shares = lam_arena_allocate(map->arena, tiles, sizeof *work->shares);
    if (!tallies || !work->cells || !work->shares) {
        return false;
    }
    sample(work, tallies);
    keep_walls(work, tallies);
    return keep_ways(work, tallies);
}

static uint8_t ground_for(char symbol) {
    if (lam_moving_ai_is_open(symbol)) {
        return MODEL_GRASS;
    }
    return symbol == 'W' ? MODEL_WATER : symbol == 'T' ? MODEL_FOREST : MODEL_ROCK;
}

static bool lay_ground(scaling *work, const lam_moving_ai_symbols *symbols, const char *path) {
    lam_draft *draft = work->plan->draft;
    const lam_place place = {path, 1, 1};
    if (most_of(symbols->columns, symbols->rows) > LAM_ANALYSIS_MAX_SIDE) {
        lam_draft_fault_at(draft, place, LAM_LIMIT,
                           "this map is %d by %d cells, but a side may be %d at most",
                           (int)symbols->columns, (int)symbols->rows, LAM_ANALYSIS_MAX_SIDE);
        return false;
    }
    if (source_make(&work->from, symbols->columns, symbols->rows)) {
        for (int32_t i = 0; i < symbols->columns * symbols->rows; i++) {
            work->from.ground[i] = ground_for(symbols->cells[i]);
        }
        const int32_t area = source_keep_largest(&work->from);
        if (area == 0) {
            lam_draft_fault_at(draft, place, LAM_INVALID, "this map has no open ground to play on");
            return false;
        }
        work->plan->level->scale = source_frame(&work->from, area);
        if (work->plan->level->scale > 0 && scale_down(work, path)) {
            return true;
        }
    }
    lam_draft_fault_at(draft, place, LAM_NO_MEMORY, "out of memory for scaling this map");
    return false;
}

bool level_read_grid(level_plan *plan, const lam_file *file) {
    lam_arena arena = {plan->draft->arena.allocator};
    level_yard yard = {0};
    scaling work = {{&arena}, &yard, plan};
    lam_moving_ai_symbols symbols;
    const bool is_laid = lam_moving_ai_read_symbols(plan->draft, file, &symbols) &&
                         lay_ground(&work, &symbols, file->path);
    lam_arena_release(&arena);
    const bool is_done = is_laid && level_widen_chokes(&yard) && level_furnish(&yard);
    level_yard_close(&yard);
    return is_done;
}
