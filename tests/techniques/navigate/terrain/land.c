#include "land.h"

#include <stdlib.h>
#include <string.h>

/* ---- Chance ---- */

int32_t land_below(land *world, int32_t bound) {
    return (int32_t)lam_random_below(&world->random, (uint32_t)bound);
}

lam_cell land_any_cell(land *world) {
    const int32_t column = land_below(world, world->cells.columns);
    return (lam_cell){column, land_below(world, world->cells.rows)};
}

lam_vec2 land_any_point(land *world) {
    lam_vec2 point = lam_cells_corner(&world->cells, land_any_cell(world));
    point.x += lam_random_range(&world->random, 0.01f, 0.99f) * world->cells.cell_size.x;
    point.y += lam_random_range(&world->random, 0.01f, 0.99f) * world->cells.cell_size.y;
    return point;
}

float land_any_cost(land *world) {
    const float costs[] = {
        LAM_TERRAIN_BLOCKED, world->plain, LAM_TERRAIN_BLOCKED, 0.5f, 2, 3.25f, 12};
    return costs[land_below(world, world->def.weighted ? (int32_t)LAM_COUNT(costs) : 2)];
}

float land_any_radius(land *world) {
    const float radii[] = {0, 0, 0.13f, 0.37f, 0.61f, 0.93f, 1.31f};
    return radii[land_below(world, LAM_COUNT(radii))] *
           lam_min(world->cells.cell_size.x, world->cells.cell_size.y);
}

/* ---- Making and changing it ---- */

static float read_array(void *user, lam_cell cell) {
    return land_cost(user, cell);
}

static void paint(land *world, lam_cell first, lam_cell last, float cost) {
    for (lam_cell cell = first; cell.row <= last.row; cell.row++) {
        for (cell.column = first.column; cell.column <= last.column; cell.column++) {
            if (land_index(world, cell) >= 0) {
                world->costs[land_index(world, cell)] = cost;
            }
        }
    }
}

/* It may reach over an edge or a seam, and its sides lie on boundaries or within cells. */
static void edit_rectangle(land *world, lam_cell extent) {
    lam_cell first = land_any_cell(world);
    first = (lam_cell){first.column - 2, first.row - 2};
    const lam_cell end = {first.column + extent.column, first.row + extent.row};
    const float cost = land_any_cost(world), inset = (float)land_below(world, 2) * 0.3f;
    const lam_cells *cells = &world->cells;
    paint(world, first, (lam_cell){end.column - 1, end.row - 1}, cost);
    REQUIRE(lam_terrain_fill_rectangle(
                world->terrain,
                lam_vec2_advance(lam_cells_corner(cells, first), cells->cell_size, inset),
                lam_vec2_advance(lam_cells_corner(cells, end), cells->cell_size, -inset), cost,
                NULL) == LAM_OK);
}

static void edit_by_callback(land *world) {
    const lam_cell first = land_any_cell(world), last = {first.column + 4, first.row + 3};
    for (int32_t i = 0; i < 10; i++) {
        const lam_cell cell = {first.column + i % 5, first.row + land_below(world, 4)};
        if (lam_cells_contain(&world->cells, cell)) {
            paint(world, cell, cell, land_any_cost(world));
        }
    }
    REQUIRE(lam_terrain_fill(world->terrain, first, last, read_array, world, NULL) == LAM_OK);
}

void land_edit(land *world) {
    const int32_t way = land_below(world, 6), small = 1 + land_below(world, 6);
    const int32_t large = 1 + land_below(world, world->def.most_across);
    if (way < 3) {
        const lam_cell extents[] = {{small, 1 + large / 5}, {large, 1}, {1, large}};
        edit_rectangle(world, extents[way]);
    } else if (way == 3) {
        edit_by_callback(world);
    } else {
        lam_cell cell = land_any_cell(world);
        cell.column += small - 3;
        const float cost = land_any_cost(world);
        paint(world, cell, cell, cost);
        REQUIRE(lam_terrain_set(world->terrain, cell, cost, NULL) == LAM_OK);
    }
}

static void add_danger(land *world) {
    const lam_cells *cells = &world->cells;
    const lam_vec2 size = {(float)cells->columns * cells->cell_size.x,
                           (float)cells->rows * cells->cell_size.y};
    const float cell = lam_max(cells->cell_size.x, cells->cell_size.y);
    world->danger =
        lam_influence_create(&(lam_influence_def){LAM_INFLUENCE_CONTROL, cells->origin, size,
                                                  1.7f * cell, cells->wrap_x, cells->wrap_y},
                             NULL);
    REQUIRE(world->danger);
    for (int32_t i = 0; i < 4; i++) {
        const lam_stamp stamp = {land_any_point(world), .reach = 5 * cell,
                                 .strength = i == 0 ? -2 : (float)i};
        REQUIRE(lam_influence_stamp(world->danger, &stamp, NULL) == LAM_OK);
    }
}

/* Once its cells are chosen. */
static void furnish(land *world) {
    const lam_cells *cells = &world->cells;
    const lam_terrain_def def = {cells->columns,
                                 cells->rows,
                                 cells->origin,
                                 cells->cell_size,
                                 cells->wrap_x,
                                 cells->wrap_y,
                                 world->def.heap ? test_heap_allocator(world->def.heap)
                                                 : (lam_allocator){0}};
    world->terrain = lam_terrain_create(&def, NULL);
    world->costs = calloc((size_t)cells->columns * (size_t)cells->rows, sizeof(float));
    REQUIRE(world->terrain && world->costs);
    if (world->def.dangerous) {
        add_danger(world);
    }
    world->finder =
        lam_terrain_pathfinder(world->terrain, &(lam_terrain_search_def){world->danger}, NULL);
    REQUIRE(world->finder);
    world->plane = *lam_pathfinder_plane(world->finder);
}

static void fill_all(land *world) {
    const lam_cell last = {world->cells.columns - 1, world->cells.rows - 1};
    REQUIRE(lam_terrain_fill(world->terrain, (lam_cell){0, 0}, last, read_array, world, NULL) ==
            LAM_OK);
}

land land_make(uint32_t seed, land_def def) {
    const lam_vec2 sizes[] = {{1, 1}, {1, 1}, {16, 16}, {0.1f, 0.1f}, {3, 4}, {2, 0.75f}, {1, 9}};
    def.most_across = def.most_across ? def.most_across : 24;
    land world = {def, lam_random_make(seed, 7), .plain = seed % 5 == 4 ? 2.5f : 1};
    lam_cells *cells = &world.cells;
    /* Round a seam of fewer than three cells, no leg could say which way it goes. */
    const int32_t least = def.wraps ? 5 : seed % 8 == 7 ? 1 : def.most_across / 3;
    cells->columns = least + land_below(&world, def.most_across - least + 1);
    cells->rows = least + land_below(&world, def.most_across - least + 1);
    cells->cell_size = sizes[land_below(&world, LAM_COUNT(sizes))];
    if (seed % 2) {
        cells->origin.x = lam_random_range(&world.random, -40, 40) * cells->cell_size.x;
        cells->origin.y = lam_random_range(&world.random, -4, 4) * cells->cell_size.y;
    }
    cells->wrap_x = def.wraps && seed % 3 != 0;
    cells->wrap_y = def.wraps && seed % 3 != 1;
    furnish(&world);

    const float rubble[] = {0, 0.003f, 0.03f, 0.12f, 0.3f};
    const float share = rubble[land_below(&world, LAM_COUNT(rubble))];
    for (int32_t i = 0; i < cells->columns * cells->rows; i++) {
        world.costs[i] =
            lam_random_chance(&world.random, share) ? LAM_TERRAIN_BLOCKED : world.plain;
    }
    fill_all(&world);
    for (int32_t left = land_below(&world, def.most_across); left > 0; left--) {
        land_edit(&world);
    }
    return world;
}

land land_draw(const char *const *rows, int32_t row_count) {
    const int32_t columns = (int32_t)strlen(rows[0]);
    land world = {.cells = {{0, 0}, {1, 1}, columns, row_count}, .plain = 1};
    furnish(&world);
    for (int32_t i = 0; i < columns * row_count; i++) {
        const char mark = rows[i / columns][i % columns];
        world.costs[i] = mark == '#' ? LAM_TERRAIN_BLOCKED : mark == '.' ? 1 : (float)(mark - '0');
    }
    fill_all(&world);
    return world;
}

void land_release(land *world) {
    lam_pathfinder_destroy(world->finder);
    lam_influence_destroy(world->danger);
    lam_terrain_destroy(world->terrain);
    free(world->costs);
}

/* ---- Cells and blocks ---- */

static int32_t lap(int32_t index, int32_t count, bool wraps) {
    return wraps ? (index % count + count) % count : index;
}

int32_t land_index(const land *world, lam_cell cell) {
    const lam_cells *cells = &world->cells;
    cell = (lam_cell){lap(cell.column, cells->columns, cells->wrap_x),
                      lap(cell.row, cells->rows, cells->wrap_y)};
    return lam_cells_contain(cells, cell) ? cell.row * cells->columns + cell.column : -1;
}

float land_cost(const land *world, lam_cell cell) {
    const int32_t index = land_index(world, cell);
    return index < 0 ? LAM_TERRAIN_BLOCKED : world->costs[index];
}

lam_cell land_block(const land *world, float radius) {
    return (lam_cell){(int32_t)(2 * radius / world->cells.cell_size.x) + 1,
                      (int32_t)(2 * radius / world->cells.cell_size.y) + 1};
}

/* From a block's least corner to its middle. */
static lam_vec2 half_block(const land *world, float radius) {
    const lam_cell block = land_block(world, radius);
    return (lam_vec2){(float)block.column * world->cells.cell_size.x / 2,
                      (float)block.row * world->cells.cell_size.y / 2};
}

lam_vec2 land_center(const land *world, lam_cell place, float radius) {
    return lam_vec2_add(lam_cells_corner(&world->cells, place), half_block(world, radius));
}

lam_cell land_place(const land *world, lam_vec2 point, float radius) {
    const lam_vec2 from_first =
        lam_vec2_subtract(point, land_center(world, (lam_cell){0, 0}, radius));
    return (lam_cell){(int32_t)floorf(from_first.x / world->cells.cell_size.x + 0.5f),
                      (int32_t)floorf(from_first.y / world->cells.cell_size.y + 0.5f)};
}

double land_price(const land *world, lam_cell place, const lam_traveller *who) {
    const lam_cell block = land_block(world, who->radius);
    float dearest = 0;
    for (int32_t i = 0; i < block.column * block.row; i++) {
        const float cost = land_cost(
            world, (lam_cell){place.column + i % block.column, place.row + i / block.column});
        if (cost == LAM_TERRAIN_BLOCKED) {
            return (double)LAM_TERRAIN_BLOCKED;
        }
        dearest = lam_max(dearest, cost);
    }
    const float danger =
        world->danger
            ? lam_influence_sample(world->danger, land_center(world, place, who->radius), NULL)
            : 0;
    return (double)(dearest + who->caution * lam_max(danger, 0));
}

lam_cell land_open_place(land *world, const lam_traveller *who) {
    lam_cell place = land_any_cell(world);
    for (int32_t tries = 0; tries < 20 && land_price(world, place, who) < 0; tries++) {
        place = land_any_cell(world);
    }
    return place;
}

/* ---- Dijkstra's search, with a list of the fringe in place of a heap ---- */

typedef struct flood {
    double *least, *prices;
    int32_t *fringe;
    int32_t count;
} flood;

static void spread(const land *world, flood *search, int32_t from) {
    const lam_cell here = {from % world->cells.columns, from / world->cells.columns};
    for (int32_t i = 0; i < 9; i++) {
        const int32_t x = i % 3 - 1, y = i / 3 - 1;
        const int32_t to = land_index(world, (lam_cell){here.column + x, here.row + y});
        if (to < 0 || search->prices[to] < 0 ||
            search->prices[land_index(world, (lam_cell){here.column + x, here.row})] < 0 ||
            search->prices[land_index(world, (lam_cell){here.column, here.row + y})] < 0) {
            continue;
        }
        const double run = x * (double)world->cells.cell_size.x;
        const double rise = y * (double)world->cells.cell_size.y;
        const double cost = search->least[from] + sqrt(run * run + rise * rise) *
                                                      (search->prices[from] + search->prices[to]) /
                                                      2;
        if (search->least[to] == HUGE_VAL) {
            search->fringe[search->count++] = to;
        }
        search->least[to] = cost < search->least[to] ? cost : search->least[to];
    }
}

double *land_dijkstra(const land *world, lam_cell from, const lam_traveller *who) {
    const int32_t columns = world->cells.columns, area = columns * world->cells.rows;
    flood search = {calloc((size_t)area, sizeof(double)), calloc((size_t)area, sizeof(double)),
                    calloc((size_t)area, sizeof(int32_t))};
    REQUIRE(search.least && search.prices && search.fringe);
    for (int32_t i = 0; i < area; i++) {
        search.least[i] = HUGE_VAL;
        search.prices[i] = land_price(world, (lam_cell){i % columns, i / columns}, who);
    }
    if (land_price(world, from, who) > 0) {
        search.fringe[search.count++] = land_index(world, from);
        search.least[search.fringe[0]] = 0;
    }
    while (search.count > 0) {
        int32_t best = 0;
        for (int32_t i = 1; i < search.count; i++) {
            best = search.least[search.fringe[i]] < search.least[search.fringe[best]] ? i : best;
        }
        const int32_t next = search.fringe[best];
        search.fringe[best] = search.fringe[--search.count];
        spread(world, &search, next);
    }
    free(search.prices);
    free(search.fringe);
    return search.least;
}

/* ---- Clearance ---- */

/* A segment's start from the middle of a cell, its extent, and half the cell. */
typedef struct approach {
    double x, y, run, rise, half_width, half_height;
} approach;

static double signed_distance(const approach *pass, double share) {
    const double x = fabs(pass->x + share * pass->run) - pass->half_width;
    const double y = fabs(pass->y + share * pass->rise) - pass->half_height;
    return x > 0 && y > 0 ? sqrt(x * x + y * y) : x > y ? x : y;
}

/* The distance is convex along the segment, so thirds can be cut away. */
static double least_distance(const approach *pass, double known) {
    const double squared = pass->run * pass->run + pass->rise * pass->rise;
    const double aside = fabs(pass->x * pass->rise - pass->y * pass->run);
    if (aside > (known + pass->half_width + pass->half_height) * sqrt(squared)) {
        return known;
    }
    double first = 0, last = 1;
    for (int32_t i = 0; i < 36; i++) {
        const double third = (last - first) / 3;
        if (signed_distance(pass, first + third) < signed_distance(pass, last - third)) {
            last -= third;
        } else {
            first += third;
        }
    }
    return fmin(known, signed_distance(pass, first));
}

double land_clearance(const land *world, lam_vec2 from, lam_vec2 to, double range) {
    const lam_cells *cells = &world->cells;
    const lam_vec2 offset = lam_plane_offset(&world->plane, from, to);
    const double width = (double)cells->cell_size.x, height = (double)cells->cell_size.y;
    const double x = (double)from.x - (double)cells->origin.x, run = (double)offset.x;
    const double y = (double)from.y - (double)cells->origin.y, rise = (double)offset.y;
    const lam_cell first = {(int32_t)floor((x + fmin(run, 0) - range) / width),
                            (int32_t)floor((y + fmin(rise, 0) - range) / height)};
    const lam_cell last = {(int32_t)floor((x + fmax(run, 0) + range) / width),
                           (int32_t)floor((y + fmax(rise, 0) + range) / height)};
    for (lam_cell cell = first; cell.row <= last.row; cell.row++) {
        for (cell.column = first.column; cell.column <= last.column; cell.column++) {
            if (land_cost(world, cell) == LAM_TERRAIN_BLOCKED) {
                range = least_distance(&(approach){x - (cell.column + 0.5) * width,
                                                   y - (cell.row + 0.5) * height, run, rise,
                                                   width / 2, height / 2},
                                       range);
            }
        }
    }
    return range;
}

double land_hair(const land *world) {
    return 1e-3 * (double)lam_min(world->cells.cell_size.x, world->cells.cell_size.y);
}

/* ---- Saves ---- */

static const lam_archive_format format = {"LAND", 1, "save"};

static lam_archive finish(lam_terrain *terrain, lam_pathfinder *finder, lam_archive *archive) {
    if (terrain) {
        lam_terrain_transfer(terrain, archive);
    }
    if (finder) {
        lam_pathfinder_transfer(finder, archive);
    }
    lam_archive_end(archive);
    return *archive;
}

uint64_t land_hash(lam_terrain *terrain, lam_pathfinder *finder) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    return finish(terrain, finder, &archive).hash;
}

lam_writer land_save(lam_terrain *terrain, lam_pathfinder *finder) {
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    REQUIRE(finish(terrain, finder, &archive).error.status == LAM_OK);
    return save;
}

lam_error land_load(lam_terrain *terrain, lam_pathfinder *finder, const lam_writer *save) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, save->bytes, save->size, NULL);
    return finish(terrain, finder, &archive).error;
}

uint64_t path_hash(lam_path path) {
    const uint32_t numbers[] = {path.status, path.count, path.steps, path.cut_short};
    const float lengths[] = {path.length, path.cost};
    uint64_t hash =
        lam_hash_bytes(lam_hash_bytes(0, numbers, sizeof numbers), lengths, sizeof lengths);
    for (uint32_t i = 0; i < path.count; i++) {
        hash = lam_hash_bytes(hash, &path.points[i].position, sizeof(lam_vec2));
    }
    return hash;
}
