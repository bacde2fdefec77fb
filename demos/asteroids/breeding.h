/* Finds a pupil's network by evolution: no teacher, only how each candidate fares in the gauntlet.
 */
#ifndef ASTEROIDS_BREEDING_H
#define ASTEROIDS_BREEDING_H

#include <lamina/techniques/learn/neural.h>

typedef struct breeding_def {
    lam_loader loader;
    const char *folder; /* of the game's data files */
    uint64_t seed;
    uint32_t generations; /* with none, the network is one of the first, which are random */
    uint32_t population;
    uint32_t ticks; /* that each candidate flies in a generation */
    void (*on_generation)(const lam_genetic_progress *progress); /* optional */
} breeding_def;

/* NULL on failure. One definition gives the same bits. */
lam_neural *breeding_run(const breeding_def *def, lam_error *error);

#endif
