/* What a mesh costs to make and to search, and what its paths gain over a terrain's. */
#include "../paths/paths.h"

#include <lamina/addons/bake.h>
#include <lamina/base/random.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    ROCKS = 1000,
    FIELD_SIDE = 100,
};

#define SAME_LENGTH 0.01f

typedef struct answers {
    double seconds, total_length;
    uint64_t steps;
    float lengths[BENCH_QUERIES];
} answers;

typedef struct means {
    double query, smooth, saving; /* sums of logarithms */
} means;

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Destroys the finder. The second round is the one timed, so that it is warm. */
static answers answer(const bench_map *map, lam_pathfinder *finder) {
    const lam_cells *cells = lam_terrain_cells(map->terrain);
    answers result;
    for (uint32_t round = 0; round < 2; round++) {
        result = (answers){now()};
        for (uint32_t i = 0; i < map->count; i++) {
            const lam_path_query query = {lam_cells_center(cells, map->queries[i].start),
                                          lam_cells_center(cells, map->queries[i].goal),
                                          .smooth = true};
            const lam_path path = lam_pathfinder_find(finder, &query, NULL);
            result.lengths[i] = path.length;
            result.total_length += (double)path.length;
            result.steps += path.steps;
        }
        result.seconds = fmax(now() - result.seconds, 1.0 / CLOCKS_PER_SEC);
    }
    lam_pathfinder_destroy(finder);
    return result;
}

static bool measure(const bench_map *map, means *sums, lam_error *error) {
    const double began = now();
    lam_mesh *mesh = lam_mesh_from_terrain(map->terrain, 0, error);
    if (!mesh) {
        return false;
    }
    const double making = now() - began;
    const answers ours = answer(map, lam_mesh_pathfinder(mesh, NULL));
    const answers cells = answer(map, lam_terrain_pathfinder(map->terrain, NULL, NULL));
    const double each = 1e6 / map->count;
    printf("%-20s %9u %8.1f %9.1f %8.0f %9.1f %8.2f\n", map->name,
           (unsigned)lam_mesh_definition(mesh)->polygon_count, making * 1e3, ours.seconds * each,
           (double)ours.steps / map->count, cells.seconds * each,
           100 * (1 - ours.total_length / cells.total_length));
    lam_mesh_destroy(mesh);
    sums->query += log(ours.seconds * each);
    sums->smooth += log(cells.seconds * each);
    sums->saving += log(ours.total_length / cells.total_length);
    for (uint32_t i = 0; i < map->count; i++) {
        if ((ours.lengths[i] > 0) != (cells.lengths[i] > 0) ||
            ours.lengths[i] > cells.lengths[i] + SAME_LENGTH) {
            lam_error_set(error, LAM_FAILED,
                          "%s, query %u: the mesh says %.3f, but the terrain %.3f", map->name,
                          (unsigned)i, (double)ours.lengths[i], (double)cells.lengths[i]);
            return false;
        }
    }
    return true;
}

#ifdef BENCH_HAS_BAKE
/* Square rocks, turned and strewn at random, many of them overlapping. */
static bool time_baking(double *seconds, lam_error *error) {
    static lam_vec2 points[ROCKS][4];
    static lam_bake_shape rocks[ROCKS];
    lam_random dice = lam_random_make(1, 1);
    for (uint32_t i = 0; i < ROCKS; i++) {
        lam_vec2 middle = {lam_random_range(&dice, 0, FIELD_SIDE)};
        middle.y = lam_random_range(&dice, 0, FIELD_SIDE);
        lam_vec2 spoke = lam_vec2_from_angle(lam_random_range(&dice, 0, LAM_TAU));
        for (uint32_t j = 0; j < 4; j++, spoke = lam_vec2_perpendicular(spoke)) {
            points[i][j] = lam_vec2_add(middle, spoke);
        }
        rocks[i] = (lam_bake_shape){points[i], 4};
    }
    const lam_vec2 field[] = {{0, 0}, {FIELD_SIDE, 0}, {FIELD_SIDE, FIELD_SIDE}, {0, FIELD_SIDE}};
    const lam_bake_def def = {&(lam_bake_shape){field, 4}, 1, rocks, ROCKS, .radius = 0.25f};
    const double began = now();
    lam_mesh *mesh = lam_bake_mesh(&def, error);
    *seconds = now() - began;
    if (!mesh) {
        return false;
    }
    printf("\nBaked %d rocks into %u polygons in %.0f ms.\n", ROCKS,
           (unsigned)lam_mesh_definition(mesh)->polygon_count, *seconds * 1e3);
    lam_mesh_destroy(mesh);
    return true;
}
#endif

static bool measure_all(const bench_maps *maps, lam_error *error) {
    printf("Microseconds and steps a query, against the terrain's smoothed paths.\n\n");
    printf("%-20s %9s %8s %9s %8s %9s %8s\n", "map", "polygons", "make ms", "mesh", "steps",
           "terrain", "% less");
    means sums = {0};
    for (uint32_t i = 0; i < maps->count; i++) {
        if (!measure(&maps->items[i], &sums, error)) {
            return false;
        }
    }
    double baking = -1;
#ifdef BENCH_HAS_BAKE
    if (!time_baking(&baking, error)) {
        return false;
    }
#endif
    printf("\n{\"query_us\": %.6g, \"terrain_us\": %.6g, \"length_ratio\": %.6g",
           exp(sums.query / maps->count), exp(sums.smooth / maps->count),
           exp(sums.saving / maps->count));
    if (baking >= 0) {
        printf(", \"bake_ms\": %.6g", baking * 1e3);
    }
    printf("}\n");
    return true;
}

int main(int count, char **arguments) {
    const char *folder = count > 1 ? arguments[1] : NULL;
    if (count > 2 || (folder && folder[0] == '-')) {
        const bool asked = strcmp(folder, "--help") == 0;
        fputs("usage: tests/run bench meshes [FOLDER]\n\nUses the maps of `bench paths`.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    static bench_maps maps;
    lam_error error;
    const bool loaded =
        folder ? bench_read_maps(&maps, folder, &error) : bench_make_maps(&maps, &error);
    const bool done = loaded && measure_all(&maps, &error);
    while (maps.count > 0) {
        lam_terrain_destroy(maps.items[--maps.count].terrain);
    }
    if (!done) {
        fprintf(stderr, "bench meshes: %s\n", error.message);
    }
    return done ? 0 : 1;
}
