/* How fair the skirmish's maps are, and how long they take to load and to analyse. */
#include "../../demos/rts/levels/measure.h"
#include "rts/documents.h"

#include <lamina/techniques/navigate/moving_ai.h>
#include <lamina/techniques/space/analysis.h>

#include <stdio.h>
#include <time.h>

static double milliseconds_since(clock_t start) {
    return 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double time_analysis(const lam_grid *walls) {
    lam_error error;
    const clock_t start = clock();
    lam_analysis_destroy(lam_analysis_create(&(lam_analysis_def){walls}, &error));
    return milliseconds_since(start);
}

static double time_tiles(const model_map *map) {
    lam_error error;
    lam_grid *walls = lam_grid_create(&(lam_grid_def){map->columns, map->rows}, &error);
    for (int32_t i = 0; walls && i < map->columns * map->rows; i++) {
        lam_grid_set(walls, (lam_cell){i % map->columns, i / map->columns},
                     !model_ground_is_open(map->ground[i]));
    }
    const double time = time_analysis(walls);
    lam_grid_destroy(walls);
    return time;
}

/* 0 for a map of Tiled's. */
static double time_cells(const char *path) {
    lam_draft draft = {.loader = lam_data_disk()};
    lam_file file;
    lam_terrain *terrain =
        lam_draft_load(&draft, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &file)
            ? lam_moving_ai_read_map(&draft, &file, NULL)
            : NULL;
    const double time = terrain ? time_analysis(lam_terrain_grid(terrain)) : 0;
    lam_terrain_destroy(terrain);
    lam_draft_release(&draft);
    return time;
}

static bool report(const char *path, const model_rules *rules) {
    lam_draft draft = {0};
    const clock_t start = clock();
    const game_level *level = level_load(&draft, path, rules);
    const double load = milliseconds_since(start);
    lam_error error;
    if (level) {
        const level_measures fair = level_measure(level, rules);
        printf("| %s | %d × %d | %u | %.0f | %.0f | %.0f%% | %.0f%% | %.0f%% | %.0f%% | %u | %.0f "
               "| %.0f | %.0f |\n",
               level->title, (int)level->map.columns, (int)level->map.rows, level->map.site_count,
               (double)fair.apart, (double)fair.least_room, 100 * (double)fair.room,
               100 * (double)fair.natural, 100 * (double)fair.expansions, 100 * (double)fair.ground,
               fair.stranded + fair.misplaced, load, time_tiles(&level->map), time_cells(path));
    } else if (lam_draft_error(&draft, &error) != LAM_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_draft_release(&draft);
    return level != NULL;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: bench-rts-maps MAP...\n", stderr);
        return 2;
    }
    lam_error error;
    lam_data *data = documents_open(&(documents_def){.folder = DATA_FOLDER}, &error);
    if (!data) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    puts("| Map | Size | Sites | Apart | Least room | Room | Natural | Expansions | Ground | "
         "Faults | "
         "Load, ms | Tiles, ms | File, ms |");
    bool are_sound = true;
    for (int i = 1; i < count; i++) {
        are_sound = report(arguments[i], documents_rules(data)) && are_sound;
    }
    lam_data_destroy(data);
    return are_sound ? 0 : 1;
}
