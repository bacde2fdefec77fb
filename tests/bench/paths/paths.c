/* What a path on a grid costs, against libtcod's A*.
 *
 * A round visits every map, so that the processor cannot learn one map's queries by heart. At each
 * visit Lamina starts from the tiles, with a new terrain and a new finder, and answers all of the
 * queries. The peer, being slow, then answers a share of them, so both meet the same disturbances.
 */
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ROUNDS = 5
};

#define SAME_LENGTH 0.01

/* What is timed. Each is kept as seconds for all of a map's queries. */
enum {
    QUERY,
    LOAD,
    EDIT,
    SMOOTH,
    A_STAR,
    PEER,
    TIMES
};

typedef struct map_result {
    double seconds[TIMES];
    double lengths[BENCH_QUERIES], peer_lengths[BENCH_QUERIES];
    uint32_t peer_longer;
} map_result;

double bench_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double since(double began) {
    return fmax(bench_seconds() - began, 1.0 / CLOCKS_PER_SEC);
}

static double answer(const bench_map *map, lam_pathfinder *finder, bool smooth, double *lengths) {
    const lam_cells *cells = lam_terrain_cells(map->terrain);
    const double began = bench_seconds();
    for (uint32_t i = 0; i < map->count; i++) {
        const lam_path_query query = {lam_cells_center(cells, map->queries[i].start),
                                      lam_cells_center(cells, map->queries[i].goal),
                                      .smooth = smooth};
        const lam_path path = lam_pathfinder_find(finder, &query, NULL);
        lengths[i] = path.status == LAM_PATH_FOUND ? (double)path.length : BENCH_NO_PATH;
    }
    return since(began);
}

static bool visit(const bench_map *map, uint32_t round, map_result *result, lam_error *error) {
    const lam_cells *cells = lam_terrain_cells(map->terrain);
    const double began = bench_seconds();
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){cells->columns, cells->rows}, error);
    lam_pathfinder *finder = NULL;
    if (terrain && lam_terrain_fill_tiles(terrain, map->tiles, (size_t)cells->columns, NULL, 0,
                                          error) == LAM_OK) {
        finder = lam_terrain_pathfinder(terrain, NULL, error);
    }
    const bool loaded = finder != NULL;
    if (loaded) {
        result->seconds[LOAD] += since(began) / ROUNDS;
        result->seconds[QUERY] += answer(map, finder, false, result->lengths) / ROUNDS;
        result->seconds[PEER] += bench_libtcod(map, round, ROUNDS, result->peer_lengths);
    }
    lam_pathfinder_destroy(finder);
    lam_terrain_destroy(terrain);
    return loaded;
}

/* Blocks each query's start, and opens it again. */
static double time_edits(const bench_map *map) {
    const double began = bench_seconds();
    for (uint32_t i = 0; i < map->count; i++) {
        const float cost = lam_terrain_cost(map->terrain, map->queries[i].start);
        lam_terrain_set(map->terrain, map->queries[i].start, -cost, NULL);
        lam_terrain_set(map->terrain, map->queries[i].start, cost, NULL);
    }
    return since(began) / 2;
}

static bool disagree(const bench_map *map, uint32_t query, double ours, const char *who,
                     double theirs, lam_error *error) {
    const lam_cell start = map->queries[query].start, goal = map->queries[query].goal;
    lam_error_set(error, LAM_FAILED, "%s, (%d, %d) to (%d, %d): Lamina says %.3f, but %s says %.3f",
                  map->name, (int)start.column, (int)start.row, (int)goal.column, (int)goal.row,
                  ours, who, theirs);
    return false;
}

static bool time_other_ways(const bench_map *map, map_result *result, double *a_star_lengths,
                            lam_error *error) {
    lam_pathfinder *jumps = lam_terrain_pathfinder(map->terrain, NULL, error);
    lam_pathfinder *a_star = lam_terrain_pathfinder(
        map->terrain, &(lam_terrain_search_def){.method = LAM_TERRAIN_A_STAR}, error);
    const bool made = jumps && a_star;
    if (made) {
        double smooth_lengths[BENCH_QUERIES];
        result->seconds[EDIT] = time_edits(map);
        result->seconds[SMOOTH] = answer(map, jumps, true, smooth_lengths);
        result->seconds[A_STAR] = answer(map, a_star, false, a_star_lengths);
    }
    lam_pathfinder_destroy(jumps);
    lam_pathfinder_destroy(a_star);
    return made;
}

/* Every length must be A*'s, and the one that a file states. The peer may miss the shortest path,
 * which is counted, but it must not beat it. */
static bool verify(const bench_map *map, map_result *result, const double *a_star_lengths,
                   lam_error *error) {
    for (uint32_t i = 0; i < map->count; i++) {
        const double ours = result->lengths[i], stated = map->queries[i].length;
        const double peer = result->seconds[PEER] > 0 ? result->peer_lengths[i] : ours;
        if (fabs(ours - a_star_lengths[i]) > SAME_LENGTH) {
            return disagree(map, i, ours, "its A*", a_star_lengths[i], error);
        }
        if (ours >= 0 && stated > 0 && fabs(ours - stated) > SAME_LENGTH) {
            return disagree(map, i, ours, "the file", stated, error);
        }
        if ((ours < 0) != (peer < 0) || peer < ours - SAME_LENGTH) {
            return disagree(map, i, ours, "libtcod", peer, error);
        }
        result->peer_longer += peer > ours + SAME_LENGTH;
    }
    return true;
}

static void print_row(const bench_map *map, const map_result *result) {
    const double *seconds = result->seconds, each = 1e6 / map->count;
    printf("%-18s %8.0f %6.1f %8.1f %8.1f %8.0f", map->name, seconds[LOAD] * 1e6,
           seconds[EDIT] * each, seconds[QUERY] * each, seconds[SMOOTH] * each,
           seconds[A_STAR] * each);
    if (seconds[PEER] > 0) {
        printf(" %8.0f %8.1f %6u", seconds[PEER] * each, seconds[PEER] / seconds[QUERY],
               (unsigned)result->peer_longer);
    }
    printf("\n");
    fflush(stdout);
}

/* The means are geometric. */
static void print_means(const bench_maps *maps, const map_result *results) {
    double means[TIMES] = {1, 1, 1, 1, 1, 1}, with_load = 1;
    for (uint32_t i = 0; i < maps->count; i++) {
        const double *seconds = results[i].seconds, each = 1e6 / maps->items[i].count;
        for (uint32_t kind = 0; kind < TIMES; kind++) {
            means[kind] *= pow(seconds[kind] * (kind == LOAD ? 1e6 : each), 1.0 / maps->count);
        }
        with_load *= pow((seconds[QUERY] + seconds[LOAD]) * each, 1.0 / maps->count);
    }
    printf("\n%s{\"maps\": %u, \"load_us\": %.4g, \"edit_us\": %.4g, \"query_us\": %.4g, "
           "\"smooth_query_us\": %.4g, \"a_star_us\": %.4g",
           means[PEER] > 0 ? "" : "libtcod is not here, so Lamina is timed alone.\n",
           (unsigned)maps->count, means[LOAD], means[EDIT], means[QUERY], means[SMOOTH],
           means[A_STAR]);
    if (means[PEER] > 0) {
        printf(", \"libtcod_us\": %.4g, \"speedup_with_load\": %.4g, \"speedup_vs_libtcod\": %.4g",
               means[PEER], means[PEER] / with_load, means[PEER] / means[QUERY]);
    }
    printf("}\n");
}

static bool measure(const bench_maps *maps, map_result *results, lam_error *error) {
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < maps->count; i++) {
            if (!visit(&maps->items[i], round, &results[i], error)) {
                return false;
            }
        }
    }
    printf("Microseconds to load a map, to change a cell, and for a query.\n"
           "`longer` counts libtcod's paths that are not the shortest.\n\n");
    printf("%-18s %8s %6s %8s %8s %8s %8s %8s %6s\n", "map", "load", "edit", "Lamina", "smoothed",
           "its A*", "libtcod", "speedup", "longer");
    for (uint32_t i = 0; i < maps->count; i++) {
        const bench_map *map = &maps->items[i];
        double a_star_lengths[BENCH_QUERIES];
        if (!time_other_ways(map, &results[i], a_star_lengths, error) ||
            !verify(map, &results[i], a_star_lengths, error)) {
            return false;
        }
        print_row(map, &results[i]);
    }
    print_means(maps, results);
    return true;
}

int main(int count, char **arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        const bool asked = strcmp(arguments[1], "--help") == 0;
        fprintf(asked ? stdout : stderr,
                "usage: tests/run bench paths [FOLDER]\n\n"
                "Times generated maps, or each NAME.map and NAME.map.scen in a folder.\n");
        return asked ? 0 : 2;
    }
    static bench_maps maps;
    static map_result results[BENCH_MOST_MAPS];
    lam_error error;
    const bool done = (count == 2 ? bench_read_maps(&maps, arguments[1], &error)
                                  : bench_make_maps(&maps, &error)) &&
                      measure(&maps, results, &error);
    if (!done) {
        fprintf(stderr, "bench paths: %s\n", error.message);
    }
    for (uint32_t i = 0; i < maps.count; i++) {
        free(maps.items[i].tiles);
        lam_terrain_destroy(maps.items[i].terrain);
    }
    return done ? 0 : 1;
}
