/* Spreading and decaying a 512 by 512 influence map, against the plain loop with vectorising off.
 * The sides take turns on one thread, and must hold the same value in every cell after each. */
#include "../stopwatch.h"
#include "scalar.h"

#include <lamina/base/random.h>
#include <lamina/techniques/space/influence.h>

#include <stdio.h>

enum {
    TURNS = 41,
    STEPS = 30, /* in a turn; even, so that the plain loop ends in the array that it began in */
    DEPOSITS = 2000,
};

/* Slow enough that a step is one pass over the map. */
static const float half_life = 4, spread = 2, seconds = 1.0f / 60;

typedef struct side {
    lam_influence *map;
    double times[TURNS];
} side;

static lam_influence *create_map(lam_vectors vectors, lam_error *error) {
    const lam_influence_def def = {.size = {SIDE, SIDE},
                                   .cell_size = 1,
                                   .half_life = half_life,
                                   .spread = spread,
                                   .vectors = vectors};
    lam_influence *map = lam_influence_create(&def, error);
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; map && i < DEPOSITS; i++) {
        lam_stamp stamp = {.reach = 12, .strength = lam_random_range(&random, 1, 10)};
        stamp.position.x = lam_random_range(&random, 0, SIDE);
        stamp.position.y = lam_random_range(&random, 0, SIDE);
        lam_influence_deposit(map, &stamp, NULL);
    }
    return map;
}

static float value_of(const lam_influence *map, int32_t index) {
    return lam_influence_value(map, (lam_cell){index % SIDE, index / SIDE});
}

static bool is_same(const lam_influence *map, const float *cells) {
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        if (value_of(map, i) != cells[i]) {
            return false;
        }
    }
    return true;
}

static double time_scalar(float *cells, float *spare) {
    const float kept = lam_exp(-0.69314718f * (seconds / half_life));
    const float outflow = spread * spread * seconds / 2;
    const scalar_weights weights = {kept * (1 - 4 * outflow), kept * outflow};
    const double start = stopwatch_seconds();
    for (uint32_t i = 0; i < STEPS; i += 2) {
        scalar_step(weights, cells, spare);
        scalar_step(weights, spare, cells);
    }
    return (stopwatch_seconds() - start) / STEPS;
}

static double time_map(lam_influence *map) {
    const double start = stopwatch_seconds();
    for (uint32_t i = 0; i < STEPS; i++) {
        lam_influence_step(map, seconds, NULL, NULL);
    }
    return (stopwatch_seconds() - start) / STEPS;
}

static void print_row(const char *name, double step, double scalar) {
    printf("%-28s %10.1f %10.3f %8.2f\n", name, 1e6 * step, 1e9 * step / (SIDE * SIDE),
           scalar / step);
}

static bool race(side *portable, side *widest) {
    static float cells[SIDE * SIDE], spare[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        cells[i] = value_of(widest->map, i);
    }
    double scalar_times[TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        scalar_times[turn] = time_scalar(cells, spare);
        portable->times[turn] = time_map(portable->map);
        widest->times[turn] = time_map(widest->map);
        if (!is_same(portable->map, cells) || !is_same(widest->map, cells)) {
            fprintf(stderr, "the maps differ from the plain loop's after turn %u\n",
                    (unsigned)turn);
            return false;
        }
    }
    const double scalar = stopwatch_median(scalar_times, TURNS);
    const double narrow = stopwatch_median(portable->times, TURNS);
    const double wide = stopwatch_median(widest->times, TURNS);
    const bool has_avx2 = lam_vectors_choose(LAM_VECTORS_WIDEST) == LAM_VECTORS_AVX2;
    printf("%d x %d cells, the median of %d turns of %d steps\n\n", SIDE, SIDE, TURNS, STEPS);
    printf("%-28s %10s %10s %8s\n", "", "us a step", "ns a cell", "speedup");
    print_row("the plain loop", scalar, scalar);
    print_row("Lamina, portable", narrow, scalar);
    print_row(has_avx2 ? "Lamina, AVX2" : "Lamina, with no AVX2 here", wide, scalar);
    printf("\n{\"speedup_vs_scalar\": %.4g, \"portable_speedup_vs_scalar\": %.4g, "
           "\"step_us\": %.4g, \"portable_step_us\": %.4g, \"scalar_step_us\": %.4g, "
           "\"avx2\": %s}\n",
           scalar / wide, scalar / narrow, 1e6 * wide, 1e6 * narrow, 1e6 * scalar,
           has_avx2 ? "true" : "false");
    return true;
}

int main(int count, char **arguments) {
    (void)arguments;
    if (count > 1) {
        fprintf(stderr, "usage: tests/run bench influence\n");
        return 2;
    }
    lam_error error;
    side portable = {create_map(LAM_VECTORS_PORTABLE, &error)};
    side widest = {create_map(LAM_VECTORS_WIDEST, &error)};
    if (!portable.map || !widest.map) {
        fprintf(stderr, "%s\n", error.message);
    }
    const bool done = portable.map && widest.map && race(&portable, &widest);
    lam_influence_destroy(portable.map);
    lam_influence_destroy(widest.map);
    return done ? 0 : 1;
}
