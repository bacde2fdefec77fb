/* What a path on a grid costs, against libtcod's A*. */
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ROUNDS = 5
};

#define SAME_LENGTH 0.01

typedef struct map_result {
    lam_pathfinder *finder;
    double lengths[BENCH_QUERIES];
    double rounds[ROUNDS];
    double plain, smooth, a_star, peer; /* seconds for all of the queries */
    uint32_t peer_longer;
} map_result;

double bench_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static int compare(const void *first, const void *second) {
    const double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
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
    return fmax(bench_seconds() - began, 1.0 / CLOCKS_PER_SEC);
}

/* A round visits every map, so that the processor cannot learn one map's queries by heart. */
static bool time_rounds(const bench_maps *maps, map_result *results, lam_error *error) {
    for (uint32_t i = 0; i < maps->count; i++) {
        results[i].finder = lam_terrain_pathfinder(maps->items[i].terrain, NULL, error);
        if (!results[i].finder) {
            return false;
        }
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < maps->count; i++) {
            results[i].rounds[round] =
                answer(&maps->items[i], results[i].finder, false, results[i].lengths);
        }
    }
    for (uint32_t i = 0; i < maps->count; i++) {
        qsort(results[i].rounds, ROUNDS, sizeof(double), compare);
        results[i].plain = results[i].rounds[ROUNDS / 2];
    }
    return true;
}

static bool disagree(const bench_map *map, uint32_t query, double ours, const char *who,
                     double theirs, lam_error *error) {
    const lam_cell start = map->queries[query].start, goal = map->queries[query].goal;
    lam_error_set(error, LAM_FAILED, "%s, (%d, %d) to (%d, %d): Lamina says %.3f, but %s says %.3f",
                  map->name, (int)start.column, (int)start.row, (int)goal.column, (int)goal.row,
                  ours, who, theirs);
    return false;
}

/* A* must find the same lengths as jump points do, and both those that a file states. */
static bool time_other_ways(const bench_map *map, map_result *result, lam_error *error) {
    double lengths[BENCH_QUERIES];
    result->smooth = answer(map, result->finder, true, lengths);
    lam_pathfinder *finder = lam_terrain_pathfinder(
        map->terrain, &(lam_terrain_search_def){.method = LAM_TERRAIN_A_STAR}, error);
    if (!finder) {
        return false;
    }
    result->a_star = answer(map, finder, false, lengths);
    lam_pathfinder_destroy(finder);
    for (uint32_t i = 0; i < map->count; i++) {
        const double ours = result->lengths[i], stated = map->queries[i].length;
        if (fabs(ours - lengths[i]) > SAME_LENGTH) {
            return disagree(map, i, ours, "its A*", lengths[i], error);
        }
        if (ours >= 0 && stated > 0 && fabs(ours - stated) > SAME_LENGTH) {
            return disagree(map, i, ours, "the file", stated, error);
        }
    }
    return true;
}

/* The peer may miss the shortest path, which is counted. It must not beat it. */
static bool time_peer(const bench_map *map, map_result *result, lam_error *error) {
    double lengths[BENCH_QUERIES];
    result->peer = bench_libtcod(map, lengths);
    for (uint32_t i = 0; i < map->count && result->peer > 0; i++) {
        const double ours = result->lengths[i];
        if ((ours < 0) != (lengths[i] < 0) || lengths[i] < ours - SAME_LENGTH) {
            return disagree(map, i, ours, "libtcod", lengths[i], error);
        }
        result->peer_longer += lengths[i] > ours + SAME_LENGTH;
    }
    return true;
}

static void print_row(const bench_map *map, const map_result *result) {
    const double each = 1e6 / map->count;
    printf("%-20s %9.1f %9.1f %9.1f", map->name, result->plain * each, result->smooth * each,
           result->a_star * each);
    if (result->peer > 0) {
        printf(" %10.1f %8.1f %7u", result->peer * each, result->peer / result->plain,
               (unsigned)result->peer_longer);
    }
    printf("\n");
    fflush(stdout);
}

static void print_means(const bench_maps *maps, const map_result *results) {
    double plain = 0, smooth = 0, a_star = 0, peer = 0;
    bool has_peer = true;
    for (uint32_t i = 0; i < maps->count; i++) {
        const double each = 1e6 / maps->items[i].count;
        has_peer = has_peer && results[i].peer > 0;
        plain += log(results[i].plain * each) / maps->count;
        smooth += log(results[i].smooth * each) / maps->count;
        a_star += log(results[i].a_star * each) / maps->count;
        peer += has_peer ? log(results[i].peer * each) / maps->count : 0;
    }
    printf("\n%s{\"maps\": %u, \"query_us\": %.6g, \"smooth_query_us\": %.6g, \"a_star_us\": %.6g",
           has_peer ? "" : "libtcod is not here, so Lamina is timed alone.\n",
           (unsigned)maps->count, exp(plain), exp(smooth), exp(a_star));
    if (has_peer) {
        printf(", \"libtcod_us\": %.6g, \"speedup_vs_libtcod\": %.6g", exp(peer),
               exp(peer - plain));
    }
    printf("}\n");
}

static bool measure(const bench_maps *maps, map_result *results, lam_error *error) {
    if (!time_rounds(maps, results, error)) {
        return false;
    }
    printf("Microseconds a query. `longer` counts libtcod's paths that are not the shortest.\n\n");
    printf("%-20s %9s %9s %9s %10s %8s %7s\n", "map", "Lamina", "smoothed", "its A*", "libtcod",
           "speedup", "longer");
    for (uint32_t i = 0; i < maps->count; i++) {
        const bench_map *map = &maps->items[i];
        if (!time_other_ways(map, &results[i], error) || !time_peer(map, &results[i], error)) {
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
        lam_pathfinder_destroy(results[i].finder);
        lam_terrain_destroy(maps.items[i].terrain);
    }
    return done ? 0 : 1;
}
