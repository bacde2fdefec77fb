/* A world's fading trails: named resources, hashed and saved with it.
 *
 *     lam_location_add_trail(world, &(lam_named_trail_def){"scent", {.half_life = 20}, "fox"});
 *     const lam_question lead = {"lead", .trail = "scent", .ask = LAM_ASK_FRESHEST, .range = 4};
 *
 * Add them before the archetypes that name them. The location layer lays and ages them; while it is
 * switched off for the whole world they stand still.
 */
#ifndef LAMINA_LAYERS_LOCATION_TRAILS_H
#define LAMINA_LAYERS_LOCATION_TRAILS_H

#include <lamina/core/handles.h>
#include <lamina/techniques/space/trail.h>

typedef struct lam_named_trail_def {
    const char *name;
    lam_trail_def trail; /* its plane and allocator are the world's */
    const char *tags;    /* every body with any of these lays it, with or without layers */
} lam_named_trail_def;

/* In an archetype: its agents lay this trail, whatever their tags. */
typedef struct lam_laying {
    const char *trail;
    float strength; /* 1 */
} lam_laying;

/* The world owns the trail. The game may read, lay and clear it between ticks. NULL on failure. */
LAM_API lam_trail *lam_location_add_trail(lam_world *world, const lam_named_trail_def *def);

/* NULL if there is none. */
LAM_API lam_trail *lam_location_trail(const lam_world *world, const char *name);

/* The `who` of the footprints that the layer lays, and back. */
static inline uint64_t lam_trail_who(lam_agent agent) {
    return (uint64_t)agent.generation << 32 | agent.index;
}

static inline lam_agent lam_trail_agent(uint64_t who) {
    const lam_agent agent = {(uint32_t)who, (uint32_t)(who >> 32)};
    return agent;
}

#endif
