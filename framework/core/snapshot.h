/* The parts of a snapshot. Each function hashes, saves or loads, as its archive says. Loading
 * replaces what was there, and allocates only past a high-water mark. */
#ifndef LAMINA_CORE_PRIVATE_SNAPSHOT_H
#define LAMINA_CORE_PRIVATE_SNAPSHOT_H

#include "world.h"

/* ---- snapshot_bus.c ---- */

/* The mailboxes come before the agents, whose inboxes refer to them. */
void lami_transfer_bus(lam_world *world, lam_archive *archive);

/* The inboxes of one layer of one archetype. A NULL stage skips them. */
void lami_transfer_inboxes(lam_world *world, const lami_archetype *archetype,
                           const lami_stage *stage, uint32_t rows, lam_archive *archive);

/* ---- snapshot_agents.c ---- */

void lami_transfer_agents(lam_world *world, lam_archive *archive);
/* Last of all, because a world cannot forget the tags that it learns. */
void lami_transfer_tags(lam_world *world, lam_archive *archive);

/* ---- snapshot.c ---- */

/* A number that must not be above `most`. */
uint32_t lami_transfer_up_to(lam_archive *archive, uint32_t value, uint32_t most);

void lami_archive_damaged(lam_archive *archive, const char *what);
void lami_archive_out_of_memory(lam_archive *archive);

/* Steps through the layers by name: the world's when saving, the snapshot's when loading. Returns
 * the world's index of the one at `position`, or -1 if it has none of that name. */
int32_t lami_transfer_layer(const lam_world *world, lam_archive *archive, uint32_t position);

#endif
