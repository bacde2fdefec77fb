#include "lands.h"

#include "support/harness.h"

#include <lamina/base/random.h>

#include <string.h>

static land make(lam_grid_def def, const char *symbols) {
    lam_error error;
    land ground = {lam_grid_create(&def, &error), lam_grid_create(&def, &error)};
    REQUIRE(ground.walls && ground.screens);
    ground.cells = *lam_grid_cells(ground.walls);
    ground.count = def.columns * def.rows;
    for (int32_t i = 0; i < ground.count; i++) {
        lam_grid_set(ground.walls, land_cell(&ground, i), symbols[i] != '.');
        lam_grid_set(ground.screens, land_cell(&ground, i), symbols[i] == '#');
    }
    ground.analysis =
        lam_analysis_create(&(lam_analysis_def){ground.walls, ground.screens}, &error);
    REQUIRE(ground.analysis);
    ground.analyst = lam_analyst_create(ground.analysis, &error);
    REQUIRE(ground.analyst);
    return ground;
}

land land_drawn(const char *const *rows) {
    char symbols[LAND_MAX_CELLS] = "";
    lam_grid_def def = {(int32_t)strlen(rows[0])};
    for (; rows[def.rows]; def.rows++) {
        memcpy(symbols + (ptrdiff_t)def.rows * def.columns, rows[def.rows], (size_t)def.columns);
    }
    return make(def, symbols);
}

static char seeded_symbol(uint64_t seed, lam_random *random, lam_cell cell, const lam_vec2 *rooms) {
    if (seed % 3 == 0) {
        const bool is_wall = cell.column % 9 == 8 || cell.row % 9 == 8;
        return lam_random_chance(random, is_wall ? 0.85f : 0.02f) ? '#' : '.';
    }
    bool is_open = seed % 3 == 1;
    for (uint32_t i = 0; i < 14; i++) {
        const lam_vec2 offset = {rooms[i].x - (float)cell.column, rooms[i].y - (float)cell.row};
        is_open = is_open || lam_vec2_length(offset) < (float)(4 + i % 4);
    }
    const float noise = seed % 3 == 1 ? 0.04f * (float)(seed % 10) : 0.02f;
    return (char)(is_open && !lam_random_chance(random, noise) ? '.'
                  : cell.row % 16 < 4                          ? '~'
                                                               : '#');
}

land land_seeded(uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    const float unit = seed % 2 ? 16 : 0.5f;
    const lam_grid_def def = {20 + (int32_t)lam_random_below(&random, 30),
                              20 + (int32_t)lam_random_below(&random, 30),
                              {-7 * unit, 3 * unit},
                              {unit}};
    lam_vec2 rooms[14];
    for (uint32_t i = 0; i < LAM_COUNT(rooms); i++) {
        rooms[i].x = lam_random_range(&random, 0, (float)def.columns);
        rooms[i].y = lam_random_range(&random, 0, (float)def.rows);
    }
    char symbols[LAND_MAX_CELLS] = "";
    for (int32_t i = 0; i < def.columns * def.rows; i++) {
        symbols[i] =
            seeded_symbol(seed, &random, (lam_cell){i % def.columns, i / def.columns}, rooms);
    }
    return make(def, symbols);
}

void land_close(land *ground) {
    lam_analyst_destroy(ground->analyst);
    lam_analysis_destroy(ground->analysis);
    lam_grid_destroy(ground->walls);
    lam_grid_destroy(ground->screens);
}

lam_cell land_cell(const land *ground, int32_t index) {
    return (lam_cell){index % ground->cells.columns, index / ground->cells.columns};
}

int32_t land_index(const land *ground, lam_vec2 point) {
    const lam_cell cell = lam_cells_at(&ground->cells, point);
    return cell.row * ground->cells.columns + cell.column;
}

lam_vec2 land_center(const land *ground, int32_t index) {
    return lam_cells_center(&ground->cells, land_cell(ground, index));
}

bool land_is_open(const land *ground, lam_cell cell) {
    return lam_cells_contain(&ground->cells, cell) && !lam_grid_is_solid(ground->walls, cell);
}

int32_t land_open_from(const land *ground, uint32_t index) {
    int32_t at = (int32_t)(index % (uint32_t)ground->count);
    while (!land_is_open(ground, land_cell(ground, at))) {
        at = (at + 1) % ground->count;
    }
    return at;
}

void land_walks(const land *ground, const int32_t *starts, uint32_t count, float *walks) {
    bool is_due[LAND_MAX_CELLS] = {false};
    for (int32_t i = 0; i < ground->count; i++) {
        walks[i] = INFINITY;
    }
    for (uint32_t i = 0; i < count; i++) {
        walks[starts[i]] = 0;
        is_due[starts[i]] = true;
    }
    for (bool has_helped = true; has_helped;) {
        has_helped = false;
        for (int32_t i = 0; i < ground->count; i++) {
            for (int32_t step = 0; is_due[i] && step < 9; step++) {
                const lam_cell from = land_cell(ground, i);
                const lam_cell to = {from.column + step % 3 - 1, from.row + step / 3 - 1};
                const int32_t next = to.row * ground->cells.columns + to.column;
                const float walk = walks[i] + (step % 2 ? 1 : sqrtf(2)) * ground->cells.cell_size.x;
                if (land_is_open(ground, to) && walk < walks[next] * 0.99999f &&
                    land_is_open(ground, (lam_cell){from.column, to.row}) &&
                    land_is_open(ground, (lam_cell){to.column, from.row})) {
                    walks[next] = walk;
                    is_due[next] = has_helped = true;
                }
            }
            is_due[i] = false;
        }
    }
}
