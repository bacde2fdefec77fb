/* A level from a Moving AI map, which is scaled to the game's tiles.
 *
 * A tile is open if most of its cells are. That alone would lose thin walls and narrow doors, so
 * each open tile also stands for one of its cells. Tiles side by side whose cells are not joined
 * get a wall between them, and cells that are joined where tiles are not get a way.
 */
#include "level_ground.h"

#include <lamina/techniques/navigate/moving_ai.h>

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ACROSS = 128, /* tiles along the longer side */
    MOST_ACROSS = 171,  /* a third of 512 */
    LEAST_BREADTH = 32, /* along the shorter */
    USUAL_AREA = 13000, /* open tiles */
    WIDEST_LEDGE = 6, /* tiles; ground that is no wider is worth no way on a map of broad fields */
    SHORT_DETOUR = 6, /* tiles that an army may go round, rather than be given a way */
    NO_CELL = -1,
};

/* The map's usual passage must come to this many tiles: a lane, and most of a wall. */
static const float LEAST_PASSAGE = 2.66f;
static const float GOOD_PASSAGE = 6; /* and to this many, if the whole map still fits */

/* The part of the map that is played. Its cells may be finer than the file's. */
typedef struct source {
    lam_arena *arena;
    int32_t columns, rows;
    uint8_t *ground; /* grass only where the largest piece of open ground is */
    float scale;     /* cells across a tile; at least 1 */
    int32_t *queue, *marks;
    float passage;  /* the usual width of its open ground, in tiles */
    int32_t search; /* the number of the latest, which is what it marks cells with */
} source;

typedef struct scaling {
    source from;
    level_yard *yard;
    level_plan *plan;
    int32_t *cells; /* that each tile stands for, or NO_CELL */
    float *shares;  /* of each tile that is open */
} scaling;

static int32_t least_of(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static int32_t most_of(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static bool make_source(source *map, int32_t columns, int32_t rows) {
    const size_t count = (size_t)columns * (size_t)rows;
    *map = (source){map->arena,
                    columns,
                    rows,
                    lam_arena_allocate(map->arena, count, sizeof *map->ground),
                    1,
                    lam_arena_allocate(map->arena, count, sizeof *map->queue),
                    lam_arena_allocate(map->arena, count, sizeof *map->marks)};
    return map->ground && map->queue && map->marks;
}

static lam_cell cell_in(const source *map, int32_t index) {
    return (lam_cell){index % map->columns, index / map->columns};
}

/* The open cell one step on, or NO_CELL. */
static int32_t step_in(const source *map, int32_t index, uint32_t direction) {
    const lam_cell cell = level_step(cell_in(map, index), LEVEL_STEPS[direction]);
    const int32_t next = cell.row * map->columns + cell.column;
    return cell.column >= 0 && cell.column < map->columns && cell.row >= 0 &&
                   cell.row < map->rows && map->ground[next] == MODEL_GRASS
               ? next
               : NO_CELL;
}

/* Marks the cells that a walk comes to within a square round its start, until it finds `goal`.
 * Returns how many, which are left in the queue. */
static int32_t flood(source *map, int32_t start, int32_t reach, int32_t goal) {
    const lam_cell middle = cell_in(map, start);
    int32_t count = 1;
    map->queue[0] = start;
    map->marks[start] = ++map->search;
    for (int32_t head = 0; head < count && map->queue[head] != goal; head++) {
        for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
            const int32_t next = step_in(map, map->queue[head], i);
            if (next != NO_CELL && map->marks[next] != map->search &&
                abs(cell_in(map, next).column - middle.column) <= reach &&
                abs(cell_in(map, next).row - middle.row) <= reach) {
                map->marks[next] = map->search;
                map->queue[count++] = next;
            }
        }
    }
    return count;
}

/* ---- Choosing the part and the scale ---- */

/* Fills all open ground but the largest piece. Returns its size. */
static int32_t keep_largest(source *map) {
    int32_t most = 0;
    int32_t largest = 0;
    for (int32_t cell = 0; cell < map->columns * map->rows; cell++) {
        if (map->ground[cell] == MODEL_GRASS && map->marks[cell] == 0) {
            const int32_t count = flood(map, cell, INT32_MAX, NO_CELL);
            largest = count > most ? map->search : largest;
            most = most_of(most, count);
        }
    }
    for (int32_t cell = 0; cell < map->columns * map->rows; cell++) {
        if (map->ground[cell] == MODEL_GRASS && map->marks[cell] != largest) {
            map->ground[cell] = MODEL_FOREST;
        }
    }
    return most;
}

static model_plot bounds_of(const source *map) {
    model_plot box = {{map->columns, map->rows}, {0, 0}};
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        if (map->ground[i] == MODEL_GRASS) {
            box = (model_plot){
                {least_of(box.first.column, cell.column), least_of(box.first.row, cell.row)},
                {most_of(box.last.column, cell.column), cell.row}};
        }
    }
    return box;
}

/* Lowers each open cell's item in the queue to the length of its run along one line. */
static void measure_runs(source *map, int32_t first, int32_t step, int32_t length) {
    for (int32_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && map->ground[first + end * step] == MODEL_GRASS) {
            end++;
        }
        for (int32_t i = start; i < end; i++) {
            map->queue[first + i * step] = least_of(map->queue[first + i * step], end - start);
        }
    }
}

/* The median, over open cells, of the shorter of the row's and the column's run through each. */
static int32_t usual_passage(source *map, int32_t area) {
    int32_t counts[LAM_ANALYSIS_MAX_SIDE + 1] = {0};
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        map->queue[i] = map->ground[i] == MODEL_GRASS ? LAM_ANALYSIS_MAX_SIDE : 0;
    }
    for (int32_t row = 0; row < map->rows; row++) {
        measure_runs(map, row * map->columns, 1, map->columns);
    }
    for (int32_t column = 0; column < map->columns; column++) {
        measure_runs(map, column, map->columns, map->rows);
    }
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        counts[map->queue[i]]++;
    }
    int32_t width = 1;
    for (int32_t below = counts[1]; 2 * below < area; below += counts[width]) {
        width++;
    }
    return width;
}

/* Shrinks a box to so many cells a side at most, round the open cell nearest to its middle. */
static model_plot crop(const source *map, model_plot box, int32_t side) {
    lam_cell middle = box.first;
    int32_t nearest = INT32_MAX;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        const int32_t distance = abs(2 * cell.column - box.first.column - box.last.column) +
                                 abs(2 * cell.row - box.first.row - box.last.row);
        if (map->ground[i] == MODEL_GRASS && distance < nearest) {
            nearest = distance;
            middle = cell;
        }
    }
    const lam_cell first = {
        most_of(box.first.column, least_of(middle.column - side / 2, box.last.column + 1 - side)),
        most_of(box.first.row, least_of(middle.row - side / 2, box.last.row + 1 - side))};
    return (model_plot){first,
                        {least_of(box.last.column, first.column + side - 1),
                         least_of(box.last.row, first.row + side - 1)}};
}

/* Replaces the map with the part that is played, and returns the file's cells across a tile; or 0
 * if memory runs out. A map that is too fine to shrink so far loses its outskirts instead. */
static float frame(source *map, int32_t area) {
    model_plot box = bounds_of(map);
    const float longer =
        (float)(1 + most_of(box.last.column - box.first.column, box.last.row - box.first.row));
    const float passage = (float)usual_passage(map, area);
    const float wished = lam_min(sqrtf((float)area / USUAL_AREA), passage / GOOD_PASSAGE);
    const float whole = lam_clamp(wished, longer / MOST_ACROSS, longer / LEAST_ACROSS);
    const float scale = lam_min(whole, passage / LEAST_PASSAGE);
    box = crop(map, box, (int32_t)roundf(scale * MOST_ACROSS));

    const int32_t zoom = (int32_t)ceilf(1 / scale);
    const source file = *map;
    if (!make_source(map, (box.last.column - box.first.column + 1) * zoom,
                     (box.last.row - box.first.row + 1) * zoom)) {
        return 0;
    }
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        map->ground[i] = file.ground[(box.first.row + cell.row / zoom) * file.columns +
                                     box.first.column + cell.column / zoom];
    }
    map->scale = lam_max(scale * (float)zoom, 1);
    map->passage = passage / scale;
    keep_largest(map);
    return scale;
}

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
    flood(map, work->cells[tile], (int32_t)(2 * map->scale) + 1, work->cells[next]);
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
    if (make_source(&work->from, symbols->columns, symbols->rows)) {
        for (int32_t i = 0; i < symbols->columns * symbols->rows; i++) {
            work->from.ground[i] = ground_for(symbols->cells[i]);
        }
        const int32_t area = keep_largest(&work->from);
        if (area == 0) {
            lam_draft_fault_at(draft, place, LAM_INVALID, "this map has no open ground to play on");
            return false;
        }
        work->plan->level->scale = frame(&work->from, area);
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
