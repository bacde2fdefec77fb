/* An archetype is a kind of agent: which layers it has, with what settings. It is compiled once and
 * shared by all its agents.
 *
 *     const lam_trait traits[] = {{"speed", 3.5f}, {"reaction", 0.25f}};
 *     lam_archetype guard = lam_archetype_create(world, &(lam_archetype_def){
 *         .name = "guard",
 *         .tags = "guard",
 *         .traits = traits,
 *         .trait_count = LAM_COUNT(traits),
 *         .layers = {lam_perception_use(&senses), lam_behavior_use(&stack)},
 *     });
 *
 * A list of names is one text, with spaces or commas between them.
 */
#ifndef LAMINA_CORE_ARCHETYPE_H
#define LAMINA_CORE_ARCHETYPE_H

#include <lamina/base/draft.h>
#include <lamina/core/world.h>

enum {
    LAM_MAX_TRAITS = 4096,
    LAM_MAX_GAME_SOURCES = 256,
};

/* A float fact that the game writes, with the value that new agents start from. */
typedef struct lam_trait {
    const char *name;
    float value;
} lam_trait;

/* A source through which the game itself writes signals, such as a human's controller. */
typedef struct lam_source_def {
    const char *name;
    const char *signals; /* "steer throttle buttons" */
    int32_t priority;
} lam_source_def;

typedef struct lam_layer_use {
    const char *layer; /* its name; NULL leaves this item out */
    const void *def;   /* that layer's own definition, which is read only while compiling */
    float interval;    /* seconds between updates, staggered evenly over the agents; every tick */
} lam_layer_use;

typedef struct lam_archetype_def {
    const char *name;
    const char *tags;
    const lam_trait *traits;
    uint32_t trait_count;
    lam_layer_use layers[LAM_MAX_LAYERS]; /* in any order: the world's order decides */
    const lam_source_def *sources;
    uint32_t source_count;
    const char *game_reads; /* signals that the game follows itself, in place of a layer: "move" */
    const char *blends;     /* numeric signals that blend by weight for these agents */
    const char *file;       /* where it is defined, for messages and descriptions */

    /* That it was read in, if any. It gets every fault, with its place. If it holds a failure
     * already, the archetype is compiled only to find more. */
    lam_draft *draft;

    const char *topics; /* to declare, without payloads, unless the world has them: "alarm" */

    const struct lam_detail_def *detail; /* its levels of detail, if any: core/detail.h */
} lam_archetype_def;

/* Its agents get every fact that the game has declared so far. Null on failure, with an error that
 * names the archetype, the layer and the fault. */
LAM_API lam_archetype lam_archetype_create(lam_world *world, const lam_archetype_def *def);

/* Compiles archetypes in order, each either new or in place of the one of its name, whose handle
 * and agents it takes over. Agents keep their facts, memories and state wherever the names remain.
 * Of the game's facts, an archetype keeps those that it was created with. It is all or nothing: on
 * any failure the world runs on as it was. Between ticks. docs/reloading.md has the whole account.
 */
LAM_API lam_status lam_archetype_reload(lam_world *world, const lam_archetype_def *defs,
                                        uint32_t count);

/* Null, or "", if there is none. */
LAM_API lam_archetype lam_archetype_find(const lam_world *world, const char *name);
LAM_API const char *lam_archetype_name(const lam_world *world, lam_archetype archetype);

#endif
