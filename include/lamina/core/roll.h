/* Keeps an agent for each of a game's things, for a game that has no hook for a thing's birth and
 * death and no room in it for a handle. Each frame the game says which things there are:
 *
 *     lam_roll_call(roll, ids, count);
 *     for (uint32_t i = 0; i < count; i++) {
 *         lam_roll_place(roll, i, kinds[things[i].kind], &bodies[i], NULL);
 *     }
 *     lam_world_step(world);
 *     lam_drive drive = lam_agent_drive(world, lam_roll_agent(roll, ship_id));
 *
 * Change it between ticks, on the game's thread; layers may read it. Failures are the world's, as
 * in lam_world_error(). Nothing but creating it allocates, beyond what a spawn does.
 */
#ifndef LAMINA_CORE_ROLL_H
#define LAMINA_CORE_ROLL_H

#include <lamina/base/archive.h>
#include <lamina/core/agent.h>

typedef struct lam_roll lam_roll;

/* For up to `capacity` things at once, which must be from 1 to LAM_MAX_AGENTS. NULL on
 * failure. */
LAM_API lam_roll *lam_roll_create(lam_world *world, uint32_t capacity);

/* Call it before the world is destroyed. Its agents stay in the world. NULL is ignored. */
LAM_API void lam_roll_destroy(lam_roll *roll);

/* Takes the ids of all the things that there now are, in any order. A thing's index is its place
 * in this list. One that was in the last call keeps its agent, and the agents of those that have
 * gone are removed, in that call's order. Too many ids, or one given twice, change nothing. */
LAM_API lam_status lam_roll_call(lam_roll *roll, const uint64_t *ids, uint32_t count);

/* Sets the body of a thing's agent, and gives the agent. If the thing has none, or one of another
 * archetype, it gets a new one whose lam_agent_id() is the thing's, and `is_new` (which may be
 * NULL) says so. Null on failure. */
LAM_API lam_agent lam_roll_place(lam_roll *roll, uint32_t index, lam_archetype archetype,
                                 const lam_body *body, bool *is_new);

/* Of the last call. */
LAM_API uint32_t lam_roll_count(const lam_roll *roll);

/* A thing's index, or the count if the last call did not have it. */
LAM_API uint32_t lam_roll_find(const lam_roll *roll, uint64_t id);

/* A thing's agent, by its id or by its index. Null if there is no such thing, or it has not been
 * placed. */
LAM_API lam_agent lam_roll_agent(const lam_roll *roll, uint64_t id);
LAM_API lam_agent lam_roll_agent_at(const lam_roll *roll, uint32_t index);

/* Hashes, saves or loads it; the world's snapshot does not hold it. A load that fails leaves it as
 * it was. */
LAM_API void lam_roll_transfer(lam_roll *roll, lam_archive *archive);

#endif
