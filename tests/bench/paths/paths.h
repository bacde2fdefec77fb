/* The parts of `tests/run bench paths`. */
#ifndef TESTS_BENCH_PATHS_H
#define TESTS_BENCH_PATHS_H

#include <lamina/techniques/navigate/moving_ai.h>

enum {
    BENCH_QUERIES = 200,
    BENCH_MOST_MAPS = 256,
};

/* The length of a path that does not exist. */
#define BENCH_NO_PATH (-1.0)

typedef struct bench_map {
    char name[64];
    lam_terrain *terrain;
    uint32_t *tiles; /* the same cells, row by row: 1 is blocked */
    lam_scenario_query queries[BENCH_QUERIES];
    uint32_t count;
} bench_map;

typedef struct bench_maps {
    bench_map items[BENCH_MOST_MAPS];
    uint32_t count;
} bench_maps;

/* Whether or not they fail, the terrains and tiles are the caller's. */
bool bench_make_maps(bench_maps *maps, lam_error *error);
bool bench_read_maps(bench_maps *maps, const char *folder, lam_error *error);

/* Of this process's processor time. */
double bench_seconds(void);

/* Has libtcod answer every `stride`th query from `first`. Returns the seconds that it took, or 0 if
 * it is not here. */
double bench_libtcod(const bench_map *map, uint32_t first, uint32_t stride, double *lengths);

#endif
