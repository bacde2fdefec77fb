/* Hashing, saving and restoring a world's state, between ticks.
 *
 *     lam_writer saved = {0};
 *     lam_world_save(world, &saved);
 *     ...
 *     lam_world_restore(world, saved.bytes, saved.size);
 *
 * A snapshot holds state, not definitions. Restore it into a world that has the same tick rate and
 * plane, and has declared its archetypes, topics and resources, in any order. Everything is matched
 * by name: a fact or field that is new starts from its default, and one that is gone is dropped.
 * Traits and tags follow the archetypes as they are now, but for those that the game has set.
 * A resource that the snapshot lacks stays as it is. Agents' handles stay valid across a save and a
 * restore.
 */
#ifndef LAMINA_CORE_SNAPSHOT_H
#define LAMINA_CORE_SNAPSHOT_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>
#include <lamina/core/handles.h>

enum {
    LAM_SNAPSHOT_VERSION = 2
};

/* Equal for worlds that were defined alike and are in the same state, on any platform and at any
 * thread count. Time left over by lam_world_advance() and messages kept for the game are saved but
 * not hashed, as no agent depends on them. Allocates nothing; 0 within a tick. */
LAM_API uint64_t lam_world_hash(lam_world *world);

/* Appends a snapshot. Saving changes nothing. */
LAM_API lam_status lam_world_save(lam_world *world, lam_writer *writer);

/* Replaces all state. A damaged, newer or mismatched snapshot is refused with the reason, and the
 * world stays as it was. */
LAM_API lam_status lam_world_restore(lam_world *world, const void *bytes, size_t size);

#endif
