/* Agents and groups. A rock is an agent whose archetype has no layers. A squad is an agent with
 * members and no body.
 *
 *     lam_agent squad = lam_agent_spawn(world, squad_kind, NULL);
 *     lam_agent bob = lam_agent_spawn(world, guard, &(lam_body){.position = {4, 2}, .radius = 1});
 *     lam_agent_join(world, bob, squad);
 *
 * A call that changes something refuses a stale handle with LAM_STALE. One that only reads gives
 * NULL or zero.
 */
#ifndef LAMINA_CORE_AGENT_H
#define LAMINA_CORE_AGENT_H

#include <lamina/base/error.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

/* Every number must be finite, and below LAM_MAX_LENGTH in size. */
typedef struct lam_body {
    lam_vec2 position;
    lam_vec2 velocity;
    float heading;
    float spin; /* radians a second */
    float radius;
    uint32_t team; /* 0 is no team */
    lam_tags tags; /* its archetype's are always added */
} lam_body;

/* A NULL body makes a group. The agent's layers start at once. Null on failure. */
LAM_API lam_agent lam_agent_spawn(lam_world *world, lam_archetype archetype, const lam_body *body);

/* Stops its layers and ends its subscriptions. A group's members live on without it. */
LAM_API lam_status lam_agent_remove(lam_world *world, lam_agent agent);

LAM_API bool lam_agent_exists(const lam_world *world, lam_agent agent);
LAM_API lam_archetype lam_agent_archetype(const lam_world *world, lam_agent agent);

/* Call it each frame for whatever moves. A bad body is refused, and the last good one stays. */
LAM_API lam_status lam_agent_set_body(lam_world *world, lam_agent agent, const lam_body *body);

/* NULL for a group. Valid until the next spawn or restore. */
LAM_API const lam_body *lam_agent_body(const lam_world *world, lam_agent agent);

/* The game's own number for the agent. It is hashed and saved, so an address will not do. */
LAM_API lam_status lam_agent_set_id(lam_world *world, lam_agent agent, uint64_t id);
LAM_API uint64_t lam_agent_id(const lam_world *world, lam_agent agent);

/* An agent is in one group at most, and groups may be in groups. A null group means leave. */
LAM_API lam_status lam_agent_join(lam_world *world, lam_agent agent, lam_agent group);
LAM_API lam_agent lam_agent_group(const lam_world *world, lam_agent agent);

/* Steps through a group's members in the order that they joined. Start from a null handle. The
 * loop ends early if the current one leaves, so to remove them all, start afresh each time.
 *
 *     for (lam_agent member = {0}; lam_agent_next_member(world, squad, &member);)
 */
LAM_API bool lam_agent_next_member(const lam_world *world, lam_agent group, lam_agent *member);

/* Steps through all agents by index, from a null handle. The current one may be removed. */
LAM_API bool lam_world_next_agent(const lam_world *world, lam_agent *agent);

/* For loops over many agents, and for the ids of lam_world_index(): arrays by agent index. A free
 * index has a null handle; it and a group have a zeroed body. Valid until the next spawn or
 * restore. */
typedef struct lam_roster {
    const lam_agent *agents;
    const lam_body *bodies;
    uint32_t count;
} lam_roster;

LAM_API lam_roster lam_world_roster(const lam_world *world);

/* Some of a roster's places, empty ones among them, for a loop that should not pay for the rest:
 *
 *     const lam_selection awake = lam_world_awake(world);
 *     for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) { ... roster.bodies[i] ... }
 */
typedef struct lam_selection {
    const uint64_t *left_out; /* a bit for each place; NULL if none is */
    uint32_t count;           /* the roster's */
} lam_selection;

/* All but the dormant (core/detail.h). It lasts as long as a roster does. */
LAM_API lam_selection lam_world_awake(const lam_world *world);

/* The first place from `index` on that is selected, or else `count`. */
LAM_API uint32_t lam_selection_find(const lam_selection *selection, uint32_t index);

static inline bool lam_selection_has(const lam_selection *selection, uint32_t index) {
    return !selection->left_out || (selection->left_out[index / 64] >> index % 64 & 1) == 0;
}

/* Moves `index` on until it is selected. False at the end. */
static inline bool lam_selection_seek(const lam_selection *selection, uint32_t *index) {
    if (*index < selection->count && !lam_selection_has(selection, *index)) {
        *index = lam_selection_find(selection, *index);
    }
    return *index < selection->count;
}

#endif
