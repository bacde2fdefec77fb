/* Levels of detail: agents that matter less think less often, more cheaply, or not at all.
 *
 *     const lam_pace slowly[] = {{"behavior", 0.5f}, {"motion", 0.25f, .stand_in = true}};
 *     const lam_detail_level levels[] = {
 *         {"near", .margin = 4},
 *         {"far", .within = 200, .paces = slowly, .pace_count = LAM_COUNT(slowly)},
 *         {"away", .dormant = true},
 *     };
 *     const lam_detail_def detail = {levels, LAM_COUNT(levels)};  // for an archetype's .detail
 *
 *     const lam_viewpoint view = {camera, .size = {40, 24}};
 *     lam_world_set_viewpoints(world, &view, 1);  // each frame
 *
 * An agent is at the first level whose tests all pass, or else at the last. Levels and viewpoints
 * are state. The fact `detail.level` holds the level's name. docs/detail.md has the whole account.
 */
#ifndef LAMINA_CORE_DETAIL_H
#define LAMINA_CORE_DETAIL_H

#include <lamina/core/agent.h>
#include <lamina/core/world.h>

enum {
    LAM_MAX_DETAIL_LEVELS = 8,
    LAM_MAX_VIEWPOINTS = 64,
};

/* How one layer runs at one level. A layer that a level does not list runs as the archetype says.
 */
typedef struct lam_pace {
    const char *layer;
    float interval; /* seconds between updates, staggered evenly; the layer's own */
    bool stand_in;  /* sets lam_self.stand_in, which asks the layer for cheaper work */
    bool sleep;     /* no updates: its facts and state stay, and its signals lapse */
} lam_pace;

typedef struct lam_detail_level {
    const char *name;

    /* The tests; one that is left at zero passes. The first two must pass for the same viewpoint.
     * They always pass for a group, and until the game first sets the viewpoints. */
    float within;     /* its body is this near to a viewpoint's position */
    float margin;     /* its body is in a viewpoint's view, or this near to it */
    const char *when; /* a condition on its own facts: the game's own measure */

    const lam_pace *paces;
    uint32_t pace_count;

    /* Every layer sleeps, and others neither perceive nor avoid its body, so it costs nothing.
     * Messages and lam_world_query() still find it. */
    bool dormant;
} lam_detail_level;

typedef struct lam_detail_def {
    const lam_detail_level *levels; /* the fullest first */
    uint32_t level_count;
    float slack;  /* how far past `within` or `margin` an agent keeps its level; a tenth of each */
    float linger; /* seconds for which it keeps a level after failing its tests, or waking; 0.5 */
} lam_detail_def;

/* Whatever the agents are to look right for: a camera, or a player on a server. Its view is a
 * rectangle, a cone, or if it has neither, just its position. Walls do not block it. */
typedef struct lam_viewpoint {
    lam_vec2 position;
    float heading;
    lam_vec2 size; /* of a rectangle around the position, with x along the heading */
    float range;   /* of a cone from the position, along the heading */
    float angle;   /* the cone's whole width; all round */

    /* It also counts as being wherever these take it in the next `lead` seconds, so that agents are
     * ready however fast it pans. */
    lam_vec2 velocity;
    float spin;
    float lead; /* 1.5 */
} lam_viewpoint;

/* Replaces the world's viewpoints, from the next tick on. There may be none. */
LAM_API lam_status lam_world_set_viewpoints(lam_world *world, const lam_viewpoint *viewpoints,
                                            uint32_t count);

/* The name of its level; "" if its archetype has none. */
LAM_API const char *lam_agent_level(const lam_world *world, lam_agent agent);

/* Raises it to its first level, keeps it there for `seconds` or more, and has each layer run at its
 * next chance, bar those in a lam_self_sleep(). An agent without levels is left as it is. */
LAM_API lam_status lam_agent_wake(lam_world *world, lam_agent agent, float seconds);

/* None of this is state. The last two run from the world's creation. */
typedef struct lam_detail_statistics {
    uint32_t dormant;
    uint64_t turns;   /* for how many agents a layer looked further than its schedule */
    uint64_t reviews; /* how many agents were looked at to choose their levels */
} lam_detail_statistics;

LAM_API lam_detail_statistics lam_world_detail_statistics(const lam_world *world);

#endif
