/* A town of agents with all five layers, for the tests and the benchmark alike. Two teams run
 * errands between buildings; the timid flee from rivals, the bold chase them, and each calls out
 * about once a second. It uses only the public interface, as a game would. */
#ifndef TESTS_STACK_TOWN_H
#define TESTS_STACK_TOWN_H

#include <lamina/lamina.h>

typedef struct town_def {
    uint32_t agents; /* the map grows with them: 512 by 512 cells for 10,000 */
    float unit;      /* the length of a cell; 1 */
    lam_world_def world;
} town_def;

typedef struct town {
    lam_world *world; /* its `after_tick` moves the agents */
    lam_grid *walls;
    lam_archetype citizen;
    lam_fact errand;
    lam_fact courage;
    lam_walker legs;
    lam_random random;
    float unit;
    int32_t side; /* in cells */
    uint64_t noticed, arrived, calls;
    double game_seconds; /* spent moving the agents, outside the world's own time */
} town;

/* The town must not move afterwards. On failure there is nothing to close. */
lam_status town_open(town *made, const town_def *def, lam_error *error);
void town_close(town *opened);

#endif
