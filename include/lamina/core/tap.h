/* A tap lets a tool look on as a world runs: at each message and who got it, at failures, and
 * at where the time goes. It changes no receipt and no hash.
 *
 *     static void count(void *user, const lam_world *world, const lam_delivery *delivery) {
 *         *(uint32_t *)user += delivery->recipients == 0 && !delivery->reached_game;
 *     }
 *     const lam_tap tap = {.message = count, .user = &unheard};
 *     lam_world_add_tap(world, &tap);
 *
 * Each function is optional. They run on the game's thread, never while a layer updates, and but
 * for `span` in the same order at any thread count. What they are given is good for the call.
 */
#ifndef LAMINA_CORE_TAP_H
#define LAMINA_CORE_TAP_H

#include <lamina/core/message.h>

enum {
    LAM_MAX_TAPS = 8
};

typedef struct lam_delivery {
    lam_message message;
    const char *writer;      /* the layer that posted it, or "game" */
    uint32_t recipients;     /* agents with a layer that got it */
    const lam_agent *agents; /* those agents, by index; NULL if memory ran out */
    bool reached_game; /* it was for the game, or a listener that does not just observe heard it */
    /* Some layer of its audience may ask for its topic, though perhaps not just now. For an area or
     * for all, that is any layer of any archetype. */
    bool has_subscriber;
    bool is_notice; /* see lam_topic_mark_notice() */
} lam_delivery;

typedef enum lam_span_kind {
    LAM_SPAN_TICK,    /* the whole of one, `after_tick` aside */
    LAM_SPAN_LAYER,   /* within that: a layer, with its `before`, its `after` and its barrier */
    LAM_SPAN_UPDATES, /* within that: one worker's share of one archetype's agents */
} lam_span_kind;

typedef struct lam_span {
    lam_span_kind kind;
    uint32_t layer; /* as for lam_world_layer() */
    lam_archetype archetype;
    uint32_t agents; /* in the share, due or not */
    uint32_t worker; /* 0 for the game's thread; from 1 for a share that any thread may have run */
    double start, end; /* by lam_clock_seconds() */
} lam_span;

typedef struct lam_tap {
    /* As it is delivered. One that is cancelled, merged away or dropped never is. */
    void (*message)(void *user, const lam_world *world, const lam_delivery *delivery);
    /* A layer has given up on an agent. */
    void (*failure)(void *user, const lam_world *world, lam_agent agent, const char *layer,
                    const char *why);
    /* After a span, so the inner come first. Archetypes are timed only if some tap has this. */
    void (*span)(void *user, const lam_world *world, const lam_span *span);
    void *user;
} lam_tap;

/* Between ticks. The tap must stay where it is until it is removed or the world is destroyed. Add
 * it again after changing it. Taps are the host's, so a snapshot leaves them out. */
LAM_API lam_status lam_world_add_tap(lam_world *world, const lam_tap *tap);

/* Between ticks. One that is not there is ignored. */
LAM_API lam_status lam_world_remove_tap(lam_world *world, const lam_tap *tap);

/* Tells tools that a topic is news for whoever cares, so that it is no fault if nobody hears it.
 * The standard topics are such, but for orders and reports. Returns the topic, which may be null.
 */
LAM_API lam_topic lam_topic_mark_notice(lam_world *world, lam_topic topic);

#endif
