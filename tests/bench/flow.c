/* What a flow field costs to build, to repair and to read, on the maps of the paths benchmark. */
#include "paths/paths.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/flow.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    GOALS = 5,
    EDITS = 20, /* for each goal */
    WALKERS = 1000,
    TICKS = 100,
    FLIGHT_RANGE = 20,
    FLIGHTS = 20, /* for each goal */
};

static const float RADIUS = 0.4f, STRIDE = 0.15f;

typedef struct tally {
    double seconds, steps, times;
} tally;

typedef struct tallies {
    tally build, repair, flight, reading;
} tallies;

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void finish(lam_flow *flow, double began, tally *sum) {
    uint32_t budget = UINT32_MAX;
    lam_flow_run(flow, &budget, NULL);
    sum->seconds += now() - began;
    sum->steps += UINT32_MAX - budget;
    sum->times++;
}

static lam_cell pick_cell(const bench_map *map, lam_random *dice) {
    return map->queries[lam_random_below(dice, map->count)].start;
}

static lam_vec2 pick_place(const bench_map *map, lam_random *dice) {
    return lam_cells_center(lam_terrain_cells(map->terrain), pick_cell(map, dice));
}

static bool build(lam_flow *flow, lam_vec2 goal, bool flee, tally *sum, lam_error *error) {
    const double began = now();
    const lam_flow_def def = {&(lam_flow_goal){goal}, 1, RADIUS, .range = flee ? FLIGHT_RANGE : 0,
                              .flee = flee};
    if (lam_flow_aim(flow, &def, error) != LAM_OK) {
        return false;
    }
    finish(flow, began, sum);
    return true;
}

static float tile_cost(void *user, lam_cell cell) {
    const bench_map *map = user;
    const int32_t columns = lam_terrain_cells(map->terrain)->columns;
    return map->tiles[cell.row * columns + cell.column] ? LAM_TERRAIN_BLOCKED : 1;
}

static float wall_cost(void *user, lam_cell cell) {
    (void)user;
    (void)cell;
    return LAM_TERRAIN_BLOCKED;
}

/* A building of three cells by three goes up, and comes down again. */
static void edit(bench_map *map, lam_flow *flow, lam_cell first, tally *sum) {
    const lam_cell last = {first.column + 2, first.row + 2};
    lam_terrain_fill(map->terrain, first, last, wall_cost, NULL, NULL);
    finish(flow, now(), sum);
    lam_terrain_fill(map->terrain, first, last, tile_cost, map, NULL);
    finish(flow, now(), sum);
}

static void walk(const bench_map *map, const lam_flow *flow, lam_random *dice, tally *sum) {
    lam_vec2 places[WALKERS];
    for (uint32_t i = 0; i < WALKERS; i++) {
        places[i] = pick_place(map, dice);
    }
    const double began = now();
    for (uint32_t i = 0; i < WALKERS * TICKS; i++) {
        lam_vec2 *place = &places[i % WALKERS];
        *place = lam_vec2_advance(*place, lam_flow_at(flow, *place).direction, STRIDE);
    }
    sum->seconds += now() - began;
    sum->times += WALKERS * TICKS;
}

static bool measure(bench_map *map, tallies *sums, lam_error *error) {
    lam_random dice = lam_random_make(1, 0);
    lam_flow *flow = lam_flow_create(map->terrain, NULL, error);
    bool sound = flow && build(flow, pick_place(map, &dice), true, &(tally){0}, error);
    for (uint32_t i = 0; sound && i < GOALS * FLIGHTS; i++) {
        sound = build(flow, pick_place(map, &dice), true, &sums->flight, error);
    }
    for (uint32_t i = 0; sound && i < GOALS; i++) {
        sound = build(flow, pick_place(map, &dice), false, &sums->build, error);
        for (uint32_t k = 0; k < EDITS; k++) {
            edit(map, flow, pick_cell(map, &dice), &sums->repair);
        }
        walk(map, flow, &dice, &sums->reading);
    }
    lam_flow_destroy(flow);
    return sound;
}

static bool report(bench_maps *maps, lam_error *error) {
    static const char *const names[] = {"build_ms",        "build_ns_per_cell", "repair_ms",
                                        "repair_of_build", "flight_ms",         "reading_ns"};
    double logs[LAM_COUNT(names)] = {0};
    uint32_t counted = 0;
    printf("%-20s", "map");
    for (uint32_t k = 0; k < LAM_COUNT(names); k++) {
        printf("%19s", names[k]);
    }
    for (bench_map *map = maps->items; map < maps->items + maps->count; map++) {
        tallies sums = {0};
        if (map->count == 0) {
            continue;
        }
        if (!measure(map, &sums, error)) {
            return false;
        }
        const double built = sums.build.seconds / sums.build.times;
        const double repaired = sums.repair.seconds / sums.repair.times;
        const double figures[] = {1e3 * built,
                                  1e9 * sums.build.seconds / sums.build.steps,
                                  1e3 * repaired,
                                  repaired / built,
                                  1e3 * sums.flight.seconds / sums.flight.times,
                                  1e9 * sums.reading.seconds / sums.reading.times};
        printf("\n%-20s", map->name);
        for (uint32_t k = 0; k < LAM_COUNT(names); k++) {
            printf("%19.3f", figures[k]);
            logs[k] += log(figures[k]);
        }
        counted++;
    }
    printf("\n{\"maps\": %u", (unsigned)counted);
    for (uint32_t k = 0; counted > 0 && k < LAM_COUNT(names); k++) {
        printf(", \"%s\": %.4g", names[k], exp(logs[k] / counted));
    }
    printf("}\n");
    return true;
}

int main(int count, char **arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        fprintf(stderr, "usage: tests/run bench flow [FOLDER of .map and .scen files]\n");
        return 2;
    }
    static bench_maps maps;
    lam_error error;
    const bool done = (count == 2 ? bench_read_maps(&maps, arguments[1], &error)
                                  : bench_make_maps(&maps, &error)) &&
                      report(&maps, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (uint32_t i = 0; i < maps.count; i++) {
        lam_terrain_destroy(maps.items[i].terrain);
        free(maps.items[i].tiles);
    }
    return done ? 0 : 1;
}
