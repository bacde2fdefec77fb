/* How fair a level is, measured with none of the code that made it. */
#ifndef TESTS_RTS_MEASURE_H
#define TESTS_RTS_MEASURE_H

#include "rts/game/level.h"

/* Walks are in tiles, by lanes two tiles wide, with every site's base and deposits standing. Each
 * share is the difference between the sides over the greater. */
typedef struct level_measures {
    float apart;        /* the walk between the starts */
    float least_room;   /* that either start has: free tiles within a walk of 18 */
    float room;         /* share */
    float natural;      /* share, of the walk to the nearest other site */
    float expansions;   /* share, of the walks to the nearest half of the other sites, summed */
    float ground;       /* share, of the tiles that are nearer to each start */
    uint32_t stranded;  /* free tiles, sites, deposits and beasts that no lane leads to */
    uint32_t misplaced; /* tiles of bases and deposits that are on a wall, or on each other */
    bool are_deposits_equal; /* round both starts, in kind, amount and distance */
} level_measures;

level_measures level_measure(const game_level *level, const model_rules *rules);

#endif
