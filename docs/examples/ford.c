/* A soldier and a tank cross a tile map, before and after a gate shuts. */
#include <lamina/techniques/navigate/terrain.h>

#include <stdio.h>

enum {
    GRASS,
    WALL,
    RIVER
};

static void report(lam_pathfinder *finder, const char *who, float radius) {
    const lam_path_query query = {{20, 20}, {110, 20}, {radius}, .smooth = true};
    const lam_path path = lam_pathfinder_find(finder, &query, NULL);
    printf("%s: %s, %.0f long, costing %.0f\n", who, lam_path_status_text(path.status),
           (double)path.length, (double)path.cost);
}

int main(void) {
    const uint32_t tiles[] = {
        0, 0, 0, 1, 0, 0, 0, 0, //
        0, 0, 0, 0, 0, 0, 0, 0, //
        0, 0, 0, 1, 0, 0, 0, 0, //
        0, 0, 0, 2, 2, 0, 0, 0, //
        0, 0, 0, 2, 2, 0, 0, 0, //
    };
    const lam_tile_cost costs[] = {{WALL, LAM_TERRAIN_BLOCKED}, {RIVER, 3}};
    lam_error error;
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){.columns = 8, .rows = 5, .cell_size = {16}}, &error);
    lam_pathfinder *finder = terrain ? lam_terrain_pathfinder(terrain, NULL, &error) : NULL;
    const bool ready = finder && lam_terrain_fill_tiles(terrain, tiles, 8, costs, LAM_COUNT(costs),
                                                        &error) == LAM_OK;
    if (ready) {
        report(finder, "soldier", 4);
        report(finder, "tank", 14);
        lam_terrain_set(terrain, (lam_cell){3, 1}, LAM_TERRAIN_BLOCKED, NULL);
        report(finder, "soldier, with the gate shut", 4);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_pathfinder_destroy(finder);
    lam_terrain_destroy(terrain);
    return ready ? 0 : 1;
}
