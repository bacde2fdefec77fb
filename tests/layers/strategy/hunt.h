/* Packs of two hounds, each after a hare that is faster than they are, on a plane that wraps. */
#ifndef TESTS_LAYERS_STRATEGY_HUNT_H
#define TESTS_LAYERS_STRATEGY_HUNT_H

#include "../tactics/camp.h"

/* Texts for a pack: one chases while the other cuts off; or both chase, in one of two ways. */
extern const char *const hunt_pincer;
extern const char *const hunt_pursuit;
extern const char *const hunt_interception;

typedef struct hunt {
    lam_agent pack;
    lam_agent hounds[2];
    lam_agent hare;
} hunt;

/* Returns whether memory sufficed. The camp must be closed either way. */
bool hunt_open(camp *place, lam_world_def def, const char *pack);

/* Puts the hounds side by side, and the hare some way off. */
hunt hunt_start(camp *place, lam_random *random);

bool hunt_is_caught(const camp *place, const hunt *chase);

#endif
