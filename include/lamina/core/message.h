/* Messages are what happened. They are posted at any time and delivered at the next barrier: before
 * the first layer, and after each. docs/bus.md has the whole account.
 *
 *     lam_topic alarm = lam_topic_declare(world, &(lam_topic_def){"alarm", &alarm_table});
 *     lam_bus_post(world, &(lam_post){alarm, lam_to_area(door, 20), LAM_PAYLOAD(details)});
 *     lam_bus_listen(world, &(lam_listener_def){.topic = alarm, .hear = ring_bell, .user = game});
 *
 * This is the game's side. A layer uses lam_self_post() and lam_self_receive().
 */
#ifndef LAMINA_CORE_MESSAGE_H
#define LAMINA_CORE_MESSAGE_H

#include <lamina/base/field.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

enum {
    LAM_MAX_PAYLOAD = 1024 /* bytes in a message or a signal */
};

/* What happens when a message falls due while another with the same address and key is still to be
 * delivered. */
typedef enum lam_merge {
    LAM_MERGE_NEVER,
    LAM_MERGE_DUPLICATES, /* of this topic, with an equal payload: the later is dropped */
    LAM_MERGE_NEWEST,     /* of this topic: the later takes its place in the queue */
    LAM_MERGE_OPPOSITES,  /* of the opposite topic: both are dropped */
} lam_merge;

typedef struct lam_topic_def {
    const char *name;
    const lam_table *table; /* of the payload; NULL for none */
    lam_merge merge;
    lam_topic opposite; /* makes both topics LAM_MERGE_OPPOSITES, each of the other */
} lam_topic_def;

/* Declaring it again alike gives the same handle. Null on failure. */
LAM_API lam_topic lam_topic_declare(lam_world *world, const lam_topic_def *def);

/* Null, or "", if there is none. */
LAM_API lam_topic lam_topic_find(const lam_world *world, const char *name);
LAM_API const char *lam_topic_name(const lam_world *world, lam_topic topic);

/* Of its payload; NULL if it has none. */
LAM_API const lam_table *lam_topic_table(const lam_world *world, lam_topic topic);

/* Within its audience, a message reaches the layers that subscribe to its topic. */
typedef enum lam_audience {
    LAM_TO_ALL,
    LAM_TO_AGENT,
    LAM_TO_GROUP, /* the group itself, its members, and theirs */
    LAM_TO_AREA,  /* the bodies that touch a circle when it is delivered */
    LAM_TO_GAME,  /* no agent; kept for lam_bus_next() unless a listener hears it */
} lam_audience;

typedef struct lam_address {
    uint32_t audience; /* a lam_audience */
    lam_agent agent;
    lam_vec2 center;
    float radius;
} lam_address;

static inline lam_address lam_to_all(void) {
    const lam_address address = {LAM_TO_ALL, {0, 0}, {0, 0}, 0};
    return address;
}

static inline lam_address lam_to_agent(lam_agent agent) {
    const lam_address address = {LAM_TO_AGENT, agent, {0, 0}, 0};
    return address;
}

static inline lam_address lam_to_group(lam_agent group) {
    const lam_address address = {LAM_TO_GROUP, group, {0, 0}, 0};
    return address;
}

static inline lam_address lam_to_area(lam_vec2 center, float radius) {
    const lam_address address = {LAM_TO_AREA, {0, 0}, center, radius};
    return address;
}

static inline lam_address lam_to_game(void) {
    const lam_address address = {LAM_TO_GAME, {0, 0}, {0, 0}, 0};
    return address;
}

typedef struct lam_post {
    lam_topic topic;
    lam_address to;
    const void *payload; /* copied */
    size_t size;         /* must be that of the topic's table */
    float delay;         /* seconds */
    float period;        /* seconds between repeats, until cancelled or either end is removed */
    uint32_t times;      /* with a period: how many deliveries in all; no limit */
    int32_t priority;    /* under a budget, the higher goes first */
    uint32_t key;        /* only messages with the same key merge */
    bool receipt;        /* the poster gets a lam_receipt for each delivery, or for its end */
    lam_agent sender;    /* from the game: on whose behalf. A layer always sends as its agent */
    lam_cause cause;     /* from the game. A layer's is its `self->cause` */
} lam_post;

/* Fills in a payload or value and its size: `(lam_post){topic, to, LAM_PAYLOAD(details)}`. */
#define LAM_PAYLOAD(value) &(value), sizeof(value)

typedef struct lam_message {
    lam_topic topic;
    lam_address to;
    lam_agent sender; /* null for the game; may have been removed since */
    uint32_t tick;    /* when it was posted */
    lam_ticket ticket;
    lam_cause cause;
    const void *payload; /* valid for the whole of the update or call that receives it */
} lam_message;

/* Null on failure: a wrong payload, NaN, a stale address, a full queue. */
LAM_API lam_ticket lam_bus_post(lam_world *world, const lam_post *post);

/* Posts a message of its own to each of `count` agents, as that many calls of lam_bus_post() would,
 * but several times as fast. `post->payload` is an array of `count`, each of `post->size` bytes,
 * and `post->to` is ignored. Returns the first ticket, whose id the others count up from. On any
 * failure none is posted, and the ticket is null, as it is for a count of 0. */
LAM_API lam_ticket lam_bus_post_each(lam_world *world, const lam_post *post,
                                     const lam_agent *agents, uint32_t count);

/* Withdraws a message and its repeats, if it has not been delivered by the next barrier. A ticket
 * that is spent is ignored. */
LAM_API lam_status lam_bus_cancel(lam_world *world, lam_ticket ticket);

typedef struct lam_listener {
    uint64_t id;
} lam_listener;

typedef struct lam_listener_def {
    lam_topic topic;
    /* Runs on the game's thread for each message of the topic, whatever its audience. It may post,
     * spawn, remove, listen and stop listening. If NULL, the messages are kept for lam_bus_next().
     */
    void (*hear)(void *user, lam_world *world, const lam_message *message);
    void *user;
    lam_agent agent; /* if given: only messages from or to this agent, until it is removed */
    /* It only looks on, as a log does: a message to the game is still kept for lam_bus_next(). */
    bool observes;
} lam_listener_def;

/* Listeners run in the order added. They are the host's, so a snapshot leaves them out. */
LAM_API lam_listener lam_bus_listen(lam_world *world, const lam_listener_def *def);
LAM_API lam_status lam_bus_unlisten(lam_world *world, lam_listener listener);

/* Takes the oldest message kept for the game on a topic. Messages wait until they are taken,
 * however many ticks pass. The payload is valid until the world next delivers a message or is
 * restored. */
LAM_API bool lam_bus_next(lam_world *world, lam_topic topic, lam_message *message);

#endif
