/* The handles of the core. All are plain values, and a zeroed one is null. Each belongs to the
 * world that made it.
 */
#ifndef LAMINA_CORE_HANDLES_H
#define LAMINA_CORE_HANDLES_H

#include <lamina/base/api.h>

typedef struct lam_world lam_world;

/* Goes stale when its agent is removed, even if another takes its index. In a field table it is a
 * LAM_HANDLE. */
typedef struct lam_agent {
    uint32_t index;
    uint32_t generation; /* 0 is no agent */
} lam_agent;

typedef struct lam_archetype {
    uint32_t id;
} lam_archetype;

typedef struct lam_fact {
    uint32_t id;
} lam_fact;

typedef struct lam_topic {
    uint32_t id;
} lam_topic;

typedef struct lam_signal {
    uint32_t id;
} lam_signal;

/* One posting of a message. In a field table its id is a LAM_UINT64. */
typedef struct lam_ticket {
    uint64_t id;
} lam_ticket;

/* One link in a chain of causes. In a field table it is a LAM_CAUSE. Nothing may depend on it. */
typedef struct lam_cause {
    uint64_t id;
} lam_cause;

/* A set of tags, one bit each; see lam_world_tags(). Saves do not translate the bits in a layer's
 * state, so keep tags in the plan. */
typedef uint64_t lam_tags;

static inline bool lam_agent_is_null(lam_agent agent) {
    return agent.generation == 0;
}

static inline bool lam_agent_equal(lam_agent first, lam_agent second) {
    return first.index == second.index && first.generation == second.generation;
}

#endif
