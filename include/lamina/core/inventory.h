/* Steps through what a world has been told of. A game exports this, so that its files can be
 * checked in full without it.
 *
 *     for (lam_listing fact = {LAM_LISTED_FACTS}; lam_world_next_listed(world, &fact);) {
 *         printf("%s: %u of %s\n", fact.name, fact.count, fact.table->name);
 *     }
 */
#ifndef LAMINA_CORE_INVENTORY_H
#define LAMINA_CORE_INVENTORY_H

#include <lamina/base/field.h>
#include <lamina/core/handles.h>
#include <lamina/core/world.h>
#include <lamina/techniques/decide/task.h>

typedef enum lam_listed {
    LAM_LISTED_FACTS,   /* those that the game declared, or all of one archetype's */
    LAM_LISTED_TOPICS,  /* the standard ones too */
    LAM_LISTED_SIGNALS, /* likewise */
    LAM_LISTED_TAGS,
    LAM_LISTED_RESOURCES,
    LAM_LISTED_CODE, /* of a name that was registered again, only the last */
    LAM_LISTED_ARCHETYPES,
} lam_listed;

/* Start from `{what}`. Its pointers last until the world next changes. */
typedef struct lam_listing {
    lam_listed what;
    const char *only_kind;   /* of resources or code; every kind */
    lam_archetype archetype; /* whose facts to list */
    uint32_t next;

    const char *name;
    const char *kind;       /* of a resource or of code; otherwise "" */
    const void *data;       /* likewise; otherwise NULL */
    const lam_table *table; /* of a fact, a signal or a topic's payload; otherwise NULL */
    uint32_t count;         /* of a fact's items */
    bool blend;             /* whether a signal blends by default */
} lam_listing;

/* Moves to the next, in the order declared. False after the last. */
LAM_API bool lam_world_next_listed(const lam_world *world, lam_listing *listing);

/* What each agent of an archetype takes. Spare rows, queues and resources are not in it: those make
 * up the rest of lam_statistics.bytes. */
typedef struct lam_agent_bytes {
    uint32_t total;
    uint32_t core; /* its handle, its body and its place in a group */
    uint32_t facts;
    uint32_t signals;
    uint32_t causes;                 /* only while tracing */
    uint32_t layers[LAM_MAX_LAYERS]; /* in tick order: state, schedule and random stream */
} lam_agent_bytes;

/* Zeros for an unknown archetype. */
LAM_API lam_agent_bytes lam_archetype_bytes(const lam_world *world, lam_archetype archetype);

/* ---- What one agent's layers hold, for tools. Not for use while a layer updates ---- */

/* The table of all that a layer keeps for each agent, at a lam_view's `state`; or NULL. */
LAM_API const lam_table *lam_agent_state_table(const lam_world *world, lam_agent agent,
                                               const char *layer);

/* The deciders that a layer runs through core/decision.h, from `index` 0 until NULL, each with a
 * turn for its queries (techniques/decide/parts.h). The turn lasts until the world next changes. */
LAM_API const lam_decider *lam_agent_decider(const lam_world *world, lam_agent agent,
                                             const char *layer, uint32_t index, lam_turn *turn);

/* The cause of that decider's newest choice. */
LAM_API lam_cause lam_agent_decider_cause(const lam_world *world, lam_agent agent,
                                          const char *layer, uint32_t index);

/* Why a layer has failed for the agent, or "". A layer keeps the newest few reasons of each
 * archetype, and they are not saved. */
LAM_API const char *lam_agent_layer_fault(const lam_world *world, lam_agent agent,
                                          const char *layer);

#endif
