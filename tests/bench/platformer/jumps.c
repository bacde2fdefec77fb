/* What it costs to build the platformer's jump graphs, and to mend them when a solid tile goes. */
#include "outing.h"
#include "platformer/ai/legs.h"

#include <lamina/base/random.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    LEVELS = 20,
    COLUMNS = 200,
    BREAKS = 10, /* in each level */
    FLAT_COLUMNS = 1024,
};

typedef struct cost {
    double milliseconds, steps;
} cost;

typedef struct totals {
    cost building, mending;
    double places, links;
} totals;

static bool mend(lam_jumps *jumps, cost *sum) {
    const uint64_t steps = lam_jumps_tally(jumps).steps;
    const clock_t start = clock();
    const bool mended = lam_jumps_mend(jumps, NULL, NULL) == LAM_OK;
    sum->milliseconds += 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
    sum->steps += (double)(lam_jumps_tally(jumps).steps - steps);
    return mended;
}

/* The first solid tile from the top, in a random column that has one. */
static lam_jump_cell pick_tile(const model_map *map, lam_random *random) {
    for (;;) {
        const int32_t column = (int32_t)lam_random_below(random, (uint32_t)map->width);
        for (int32_t row = 0; row < map->height; row++) {
            if (model_is_solid(model_tile_at(map, column, row))) {
                return (lam_jump_cell){column, row};
            }
        }
    }
}

static bool measure(const game_observation *seen, const char *breed, totals *sum) {
    uint8_t floor[FLAT_COLUMNS];
    uint8_t tiles[COLUMNS * COURSE_ROWS];
    memset(floor, MODEL_GROUND, sizeof floor);
    memcpy(tiles, seen->backstage.tiles.map.tiles, sizeof tiles);
    const model_map flat = {floor, FLAT_COLUMNS, 1}, map = {tiles, COLUMNS, COURSE_ROWS};
    const int32_t index = game_breed_named(seen->breeds, seen->breed_count, breed);
    const lam_jumps_def def = {
        legs_jumper(&seen->breeds[index].mover), &map, &flat, {64, -1}, COLUMNS, COURSE_ROWS};
    lam_jumps *jumps = lam_jumps_create(&def, NULL);
    bool good = jumps && mend(jumps, &sum->building);
    if (good) {
        sum->places += lam_jumps_tally(jumps).places;
        sum->links += lam_jumps_tally(jumps).links;
    }
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; good && i < BREAKS; i++) {
        const lam_jump_cell cell = pick_tile(&map, &random);
        tiles[cell.row * COLUMNS + cell.column] = MODEL_EMPTY;
        lam_jumps_change(jumps, cell, cell);
        good = mend(jumps, &sum->mending);
    }
    lam_jumps_destroy(jumps);
    return good;
}

int main(void) {
    static const char *const breeds[] = {"hero", "companion", "hunter"};
    totals sums[LAM_COUNT(breeds)] = {0};
    bool good = true;
    for (uint64_t seed = 1; good && seed <= LEVELS; seed++) {
        const course_text level = course_make(seed, COLUMNS);
        outing trip;
        good = outing_open(&trip, &(outing_def){level.text});
        for (uint32_t i = 0; good && i < LAM_COUNT(breeds); i++) {
            good = measure(&trip.seen, breeds[i], &sums[i]);
        }
        outing_close(&trip);
    }
    for (uint32_t i = 0; good && i < LAM_COUNT(breeds); i++) {
        const totals *sum = &sums[i];
        printf("%-10s %4.0f places %5.0f links; built in %5.1f ms, %7.0f steps; mended in %4.2f "
               "ms, %6.0f steps\n",
               breeds[i], sum->places / LEVELS, sum->links / LEVELS,
               sum->building.milliseconds / LEVELS, sum->building.steps / LEVELS,
               sum->mending.milliseconds / (LEVELS * BREAKS),
               sum->mending.steps / (LEVELS * BREAKS));
    }
    return good ? 0 : 1;
}
