/* Reads what stops feet and what stops sight, from a map of Moving AI's or of Tiled's. */
#include "files.h"
#include "terrain.h"

#ifdef CLI_HAS_DATA
#include <lamina/addons/data/tiled.h>
#endif

#include <string.h>

static bool make_grids(lam_draft *draft, const char *path, lam_cell first, lam_cell size,
                       terrain_grids *grids) {
    const lam_grid_def def = {
        size.column, size.row, {(float)first.column - 0.5f, (float)first.row - 0.5f}};
    lam_error error;
    grids->walls = lam_grid_create(&def, &error);
    grids->screens = grids->walls ? lam_grid_create(&def, &error) : NULL;
    if (!grids->screens) {
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, error.status, "%s", error.message);
    }
    return grids->screens != NULL;
}

static bool read_symbols(lam_draft *draft, const lam_file *file, terrain_grids *grids) {
    lam_moving_ai_symbols map;
    if (!lam_moving_ai_read_symbols(draft, file, &map) ||
        !make_grids(draft, file->path, (lam_cell){0, 0}, (lam_cell){map.columns, map.rows},
                    grids)) {
        return false;
    }
    for (int32_t i = 0; i < map.columns * map.rows; i++) {
        const lam_cell cell = {i % map.columns, i / map.columns};
        const bool is_wall = !lam_moving_ai_is_open(map.cells[i]);
        lam_grid_set(grids->walls, cell, is_wall);
        lam_grid_set(grids->screens, cell, is_wall && map.cells[i] != 'W');
    }
    return true;
}

#ifdef CLI_HAS_DATA
static bool is_listed(const char *name, const char *list) {
    while (*list) {
        list += strspn(list, ", ");
        const size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
        list += length;
    }
    return false;
}

/* The topmost tile that has a class decides. */
static bool read_tiles(lam_draft *draft, const lam_file *file, terrain_classes classes,
                       terrain_grids *grids) {
    const lam_tiled_map *map = lam_tiled_read(draft, file);
    if (map && map->orientation != LAM_TILED_ORTHOGONAL &&
        map->orientation != LAM_TILED_ISOMETRIC) {
        lam_draft_fault_at(draft, map->place, LAM_UNSUPPORTED,
                           "this map is %s, but only square cells can be analysed",
                           lam_tiled_orientation_text(map->orientation));
        return false;
    }
    if (!map || !make_grids(draft, file->path, (lam_cell){map->area.column, map->area.row},
                            (lam_cell){map->area.width, map->area.height}, grids)) {
        return false;
    }
    bool has_walls = false;
    for (uint32_t index = 0; index < map->layer_count; index++) {
        const lam_tiled_layer *layer = &map->layers[index];
        const lam_tiled_area area = layer->area;
        for (int32_t i = 0; layer->gids && layer->visible && i < area.width * area.height; i++) {
            const char *name = lam_tiled_tile_of(map, layer->gids[i]).detail->class_name;
            const lam_cell cell = {area.column + i % area.width - map->area.column,
                                   area.row + i / area.width - map->area.row};
            if (*name) {
                has_walls = has_walls || is_listed(name, classes.walls);
                lam_grid_set(grids->walls, cell, is_listed(name, classes.walls));
                lam_grid_set(grids->screens, cell, is_listed(name, classes.screens));
            }
        }
    }
    if (!has_walls) {
        lam_draft_fault_at(
            draft, map->place, LAM_SUSPECT,
            "no tile has any of the classes %s; name those that stop feet with --walls",
            classes.walls);
    }
    return true;
}
#endif

bool cli_read_grids(lam_draft *draft, const char *path, terrain_classes classes,
                    terrain_grids *grids) {
    lam_file file;
    if (!cli_read_file(draft, path, LAM_MOVING_AI_MAX_BYTES, &file)) {
        return false;
    }
#ifdef CLI_HAS_DATA
    if (lam_tiled_recognize(draft, &file)) {
        return read_tiles(draft, &file, classes, grids);
    }
#else
    (void)classes;
#endif
    return read_symbols(draft, &file, grids);
}
