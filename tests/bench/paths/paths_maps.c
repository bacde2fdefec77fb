/* The maps to time: made from a seed, or read from a folder. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */

#include "paths.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 512,
    PATH_LENGTH = 4096,
};

static bool copy_tiles(bench_map *map, lam_error *error) {
    const lam_cells *cells = lam_terrain_cells(map->terrain);
    const int32_t area = cells->columns * cells->rows;
    map->tiles = calloc((size_t)area, sizeof *map->tiles);
    if (!map->tiles) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for %s", map->name);
        return false;
    }
    for (int32_t i = 0; i < area; i++) {
        const lam_cell cell = {i % cells->columns, i / cells->columns};
        map->tiles[i] = lam_terrain_cost(map->terrain, cell) == LAM_TERRAIN_BLOCKED;
    }
    return true;
}

/* ---- Made ---- */

typedef struct canvas {
    uint32_t tiles[SIDE][SIDE]; /* 1 is wall */
    lam_random random;
} canvas;

static int32_t below(canvas *map, int32_t bound) {
    return (int32_t)lam_random_below(&map->random, (uint32_t)bound);
}

static void paint(canvas *map, int32_t left, int32_t top, int32_t width, int32_t height,
                  uint32_t tile) {
    for (int32_t y = top < 0 ? 0 : top; y < top + height && y < SIDE; y++) {
        for (int32_t x = left < 0 ? 0 : left; x < left + width && x < SIDE; x++) {
            map->tiles[y][x] = tile;
        }
    }
}

static void make_rubble(canvas *map) {
    for (int32_t i = 0; i < SIDE * SIDE / 5; i++) {
        const int32_t x = below(map, SIDE);
        paint(map, x, below(map, SIDE), 1, 1, 1);
    }
}

static void make_town(canvas *map) {
    for (int32_t i = 0; i < 300; i++) {
        const int32_t x = below(map, SIDE), y = below(map, SIDE), width = 4 + below(map, 28);
        paint(map, x, y, width, 4 + below(map, 28), 1);
    }
}

static void make_rooms(canvas *map) {
    const int32_t room = 16;
    for (int32_t y = 0; y < SIDE; y += room) {
        for (int32_t x = 0; x < SIDE; x += room) {
            paint(map, x, y, room, 1, 1);
            paint(map, x, y, 1, room, 1);
            paint(map, x + 1 + below(map, room - 1), y, 1, 1, 0);
            const int32_t door = y + 1 + below(map, room - 1);
            paint(map, x, door, 1, 1, below(map, 3) == 0);
        }
    }
}

/* Round chambers along a wandering line. */
static void make_caves(canvas *map) {
    paint(map, 0, 0, SIDE, SIDE, 1);
    lam_vec2 at = {SIDE / 2.0f, SIDE / 2.0f};
    float heading = 0;
    for (int32_t i = 0; i < 2500; i++) {
        heading += lam_random_range(&map->random, -0.7f, 0.7f);
        at = lam_vec2_advance(at, lam_vec2_from_angle(heading), 5);
        at = (lam_vec2){lam_clamp(at.x, 0, SIDE), lam_clamp(at.y, 0, SIDE)};
        const int32_t radius = 4 + below(map, 8);
        for (int32_t y = -radius; y <= radius; y++) {
            const int32_t half = (int32_t)sqrtf((float)(radius * radius - y * y));
            paint(map, (int32_t)at.x - half, (int32_t)at.y + y, 2 * half + 1, 1, 0);
        }
    }
}

/* Halves a chamber with a wall that has one gap. Sizes are in corridors. */
static void divide(canvas *map, int32_t x, int32_t y, int32_t width, int32_t height) {
    const int32_t pitch = 8;
    if (width < 2 || height < 2) {
        return;
    }
    const bool upright = width > height;
    const int32_t cut = 1 + below(map, (upright ? width : height) - 1);
    const int32_t gap = below(map, upright ? height : width);
    if (upright) {
        paint(map, (x + cut) * pitch, y * pitch, 1, height * pitch, 1);
        paint(map, (x + cut) * pitch, (y + gap) * pitch + 1, 1, pitch - 1, 0);
        divide(map, x, y, cut, height);
        divide(map, x + cut, y, width - cut, height);
    } else {
        paint(map, x * pitch, (y + cut) * pitch, width * pitch, 1, 1);
        paint(map, (x + gap) * pitch + 1, (y + cut) * pitch, pitch - 1, 1, 0);
        divide(map, x, y, width, cut);
        divide(map, x, y + cut, width, height - cut);
    }
}

static void make_maze(canvas *map) {
    divide(map, 0, 0, SIDE / 8, SIDE / 8);
}

static lam_cell any_cell(canvas *map) {
    const int32_t column = below(map, SIDE);
    return (lam_cell){column, below(map, SIDE)};
}

/* Only queries that have a path, since the others would flatter Lamina. */
static bool take_canvas(bench_map *map, canvas *drawn, lam_error *error) {
    map->terrain = lam_terrain_create(&(lam_terrain_def){SIDE, SIDE}, error);
    if (!map->terrain || lam_terrain_fill_tiles(map->terrain, (uint32_t *)drawn->tiles, SIDE, NULL,
                                                0, error) != LAM_OK) {
        return false;
    }
    const lam_passage *passage = lam_terrain_passage(map->terrain, 0, error);
    while (map->count < BENCH_QUERIES) {
        const lam_cell start = any_cell(drawn), goal = any_cell(drawn);
        if (lam_passage_connects(passage, start, goal)) {
            map->queries[map->count++] = (lam_scenario_query){start, goal, BENCH_NO_PATH};
        }
    }
    return copy_tiles(map, error);
}

bool bench_make_maps(bench_maps *maps, lam_error *error) {
    const struct {
        const char *name;
        void (*make)(canvas *map);
    } kinds[] = {{"caves", make_caves},
                 {"maze", make_maze},
                 {"rooms", make_rooms},
                 {"rubble", make_rubble},
                 {"town", make_town}};
    static canvas drawn;
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        paint(&drawn, 0, 0, SIDE, SIDE, 0);
        drawn.random = lam_random_make(1, i);
        kinds[i].make(&drawn);
        bench_map *map = &maps->items[maps->count++];
        lam_format(map->name, sizeof map->name, "%s", kinds[i].name);
        if (!take_canvas(map, &drawn, error)) {
            return false;
        }
    }
    return true;
}

/* ---- Read ---- */

/* NULL if it cannot be read. */
static char *read_text(const char *path, lam_error *error) {
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size >= 0 && size <= LAM_MOVING_AI_MAX_BYTES ? calloc((size_t)size + 1, 1) : NULL;
    if (!text || fseek(file, 0, SEEK_SET) != 0 ||
        fread(text, 1, (size_t)size, file) != (size_t)size) {
        lam_error_set(error, LAM_NOT_FOUND, "%s cannot be read", path);
        free(text);
        text = NULL;
    }
    if (file) {
        fclose(file);
    }
    return text;
}

static bool read_queries(bench_map *map, const lam_file *file, lam_error *error) {
    lam_draft draft = {0};
    lam_scenario all;
    if (lam_moving_ai_read_scenario(&draft, file, map->terrain, &all)) {
        map->count = all.count < BENCH_QUERIES ? all.count : BENCH_QUERIES;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        map->queries[i] = all.queries[(uint64_t)i * all.count / map->count];
    }
    lam_draft_release(&draft);
    if (map->count == 0) {
        lam_error_set(error, LAM_BAD_DATA, "%s is faulty or empty; `lamina path` says where",
                      file->path);
    }
    return map->count > 0;
}

static bool read_map(bench_map *map, const char *folder, const char *name, lam_error *error) {
    char path[PATH_LENGTH];
    lam_format(map->name, sizeof map->name, "%.*s", (int)(strlen(name) - strlen(".map")), name);
    lam_format(path, sizeof path, "%s/%s", folder, name);
    char *text = read_text(path, error);
    map->terrain = text ? lam_terrain_from_moving_ai(&(lam_file){path, text}, NULL, error) : NULL;
    free(text);
    lam_format(path, sizeof path, "%s/%s.scen", folder, name);
    text = map->terrain ? read_text(path, error) : NULL;
    const bool read = text && read_queries(map, &(lam_file){path, text}, error);
    free(text);
    return read && copy_tiles(map, error);
}

static int is_map(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcmp(ending, ".map") == 0;
}

bool bench_read_maps(bench_maps *maps, const char *folder, lam_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_map, alphasort);
    bool read = count > 0 && count <= BENCH_MOST_MAPS;
    if (!read) {
        lam_error_set(error, LAM_INVALID, "%s must be a folder with from 1 to %d .map files",
                      folder, BENCH_MOST_MAPS);
    }
    for (int i = 0; i < count; i++) {
        read = read && read_map(&maps->items[maps->count++], folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return read;
}
