/* Names that a person types for agents, layers, topics and archetypes. */
#ifndef LAMINA_INSPECTOR_MONITOR_WHOM_H
#define LAMINA_INSPECTOR_MONITOR_WHOM_H

#include "feed.h"

#include <lamina/core/inventory.h>

/* Whether "player", an archetype's name, an agent's name or an id means this agent. It may begin
 * with a world's name and a slash. `room` is scratch. */
bool lami_whom_fits(const lam_inspected *inspected, const char *whom, const lami_party *party,
                    lam_writer *room);

/* Fails unless it means some agent that is there, or one that may come. */
lam_status lami_whom_check(const lam_inspected *inspected, const char *whom, lam_error *error);

/* Each offers all that the world has to the hint, whose `typed` is looked for. "game" counts as a
 * layer. */
bool lami_knows_layer(const lam_world *world, lam_hint *hint);
bool lami_knows_listed(const lam_world *world, lam_listed what, lam_hint *hint);

#endif
