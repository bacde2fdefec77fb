/* A scene that uses every part of the core at random: spawns, removals, groups, each kind of
 * message, signals, sleep, failure and a resource. Whatever an agent sees feeds back into its
 * state, so any difference in order or content shows in the hash. */
#ifndef TESTS_CORE_BAZAAR_H
#define TESTS_CORE_BAZAAR_H

#include <support/harness.h>

#include <lamina/core/archetype.h>
#include <lamina/core/snapshot.h>

/* Declares everything, with no agents yet. `reversed` does so in the opposite order. NULL, with the
 * reason, if memory ran out. */
lam_world *bazaar_create(lam_world_def def, bool reversed, lam_error *error);

void bazaar_populate(lam_world *world, uint32_t count);

/* Runs ticks as a game would. Returns the first failure other than a layer's. */
lam_status bazaar_play(lam_world *world, uint32_t ticks);

/* A digest of what the agents have seen, which does not depend on the order of declarations. */
uint64_t bazaar_digest(const lam_world *world);

#endif
