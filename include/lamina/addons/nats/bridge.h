/* A bridge carries chosen topics and signals between two worlds, so that a layer can live in
 * another process. docs/bridge.md has the whole account, and the wire format.
 *
 *     const lam_bridge_def def = {.nats = nats, .name = "game", .peer = "general",
 *                                 .topics_out = "sighting", .signals_in = "posture"};
 *     lam_bridge *bridge = lam_bridge_create(world, &def, &error);
 *     while (playing) {
 *         const lam_bridge_record record = lam_bridge_receive(bridge);
 *         keep(record.bytes, record.size);    // for lam_bridge_replay()
 *         lam_world_step(world);
 *         lam_bridge_send(bridge);
 *     }
 *
 * Both worlds declare the topics and signals, and know an agent by lam_agent_set_id(); one whose id
 * is 0 cannot be named. A LAM_HANDLE in a payload is taken to be an agent. Times are this world's
 * game time, so both ends must keep stepping, at about the same pace.
 *
 * Call these between ticks, on the game's thread, unless said otherwise. Only lam_bridge_create(),
 * lam_bridge_wait() and lam_bridge_destroy() can wait for the network.
 */
#ifndef LAMINA_ADDONS_NATS_BRIDGE_H
#define LAMINA_ADDONS_NATS_BRIDGE_H

#include <lamina/addons/nats.h>
#include <lamina/base/stream.h>
#include <lamina/core/signal.h>

enum {
    LAM_BRIDGE_VERSION = 1,        /* of packets and of records */
    LAM_BRIDGE_PACKET_SIZE = 65536 /* bytes in a packet, at most */
};

typedef struct lam_bridge lam_bridge;

/* Bounds, both included, for a number that comes in. */
typedef struct lam_bridge_range {
    const char *name; /* of a topic or a signal that comes in */
    const char *path; /* as for lam_table_find(): "place.x" */
    double least, most;
} lam_bridge_range;

/* A message or a write that has passed every other check. */
typedef struct lam_bridge_item {
    lam_topic topic; /* one of these two is null */
    lam_signal signal;
    lam_address to; /* for a signal, its agent */
    lam_agent sender;
    const char *source; /* of a signal */
    const void *value;  /* NULL for a withdrawal, or a topic with no payload */
    uint32_t key;       /* of a message */
    uint32_t peer_tick; /* the peer's own, as it sent this */
} lam_bridge_item;

/* Everything is copied. */
typedef struct lam_bridge_def {
    lam_nats *nats; /* must outlive the bridge. If NULL, the host carries the packets: see below */
    /* Letters, digits, '-' and '_'. The peer has the same channel, and the other two swapped. */
    const char *channel; /* keeps games on one server apart; "main" */
    const char *name, *peer;

    /* Lists such as "order report". A topic may go both ways, and what came in is not sent back. A
     * signal goes one way, for each agent that has an id. */
    const char *topics_in, *topics_out;
    const char *signals_in, *signals_out;
    /* Of the archetypes' `sources`, those that the peer may write. A write that names none goes to
     * the first; "bridge". */
    const char *sources_in;
    /* If given, these sources go out, each under its name, winning or not. Else the winner does. */
    const char *sources_out;
    const char
        *never_stale; /* of `topics_in`, those that are wanted however late, as a log's are */

    /* If given: the peer may address, write to and speak for only the agents with these ids, and
     * may not address an area or all. Only these agents' signals go out. */
    const uint64_t *agents;
    uint32_t agent_count;
    const lam_bridge_range *ranges;
    uint32_t range_count;
    /* The game's own last check: NULL to accept, or why not. It must not change the world. */
    const char *(*refuse)(void *user, const lam_world *world, const lam_bridge_item *item);
    void *user;
    /* A sender, or an agent in a payload, that this world lacks becomes null; else it is a drop. */
    bool forgives_strangers;
    /* A receive only checks, and the host applies its record with lam_bridge_replay(). No topic may
     * then go both ways. */
    bool defers;

    /* Seconds since this world sent the last packet that the sender had heard; 0.5. With INFINITY
     * nothing is stale, even if its sender has never heard this end. */
    float stale_after;
    float lease;     /* seconds that a write lives, and that a silent peer counts as alive; 1 */
    float heartbeat; /* seconds between packets, and between a signal's renewals, at most; 0.1 */

    uint32_t queue_bytes;    /* of packets waiting, each way, past which the oldest go; 1 MiB */
    uint32_t bytes_per_tick; /* of packets, after which a receive reads no more; 128 KiB */
} lam_bridge_def;

/* NULL on failure. Destroy it before its world. */
LAM_API lam_bridge *lam_bridge_create(lam_world *world, const lam_bridge_def *def,
                                      lam_error *error);
LAM_API void lam_bridge_destroy(lam_bridge *bridge);

/* ---- Each tick ---- */

typedef struct lam_bridge_record {
    const void *bytes; /* one line of JSON, valid until the next receive */
    size_t size;       /* 0 if nothing was accepted */
} lam_bridge_record;

/* Before a tick: checks what has arrived, and posts or writes what passes. */
LAM_API lam_bridge_record lam_bridge_receive(lam_bridge *bridge);

/* After a tick: queues the messages that were delivered, the signals that changed or are due for
 * renewal, or else a heartbeat if one is due or a new run of the peer has called. It may be called
 * again with no tick between, as may a receive. Sending never changes the world or its hash. */
LAM_API void lam_bridge_send(lam_bridge *bridge);

/* While muted, only heartbeats go out, and nothing is spent on the rest. */
LAM_API void lam_bridge_set_muted(lam_bridge *bridge, bool muted);

/* Adds a message of one of `topics_out` to the next send, without posting it in this world. It uses
 * the topic, address, payload, sender and key. Listeners may call it too. */
LAM_API lam_status lam_bridge_post(lam_bridge *bridge, const lam_post *post, lam_error *error);

/* Does to a world just what the receive that gave these bytes did, if called at the same point of
 * the same tick. It needs no bridge and no connection. LAM_BAD_DATA, with nothing changed, for a
 * record that is damaged, newer, of another tick or names what the world lacks. */
LAM_API lam_status lam_bridge_replay(lam_world *world, const void *bytes, size_t size,
                                     lam_error *error);

/* For a process with nothing else to do: sleeps until a packet is waiting, for at most so many
 * seconds of real time. Returns whether one is. */
LAM_API bool lam_bridge_wait(lam_bridge *bridge, double seconds);

/* ---- How it is going ---- */

typedef enum lam_bridge_drop {
    /* Whole packets. */
    LAM_DROP_OVERSIZED,
    LAM_DROP_MALFORMED, /* not JSON, too deep, or not of the format; may be one item too */
    LAM_DROP_VERSION,
    LAM_DROP_ECHO,      /* this bridge's own */
    LAM_DROP_STRANGER,  /* not from the peer, or from a run of it that a newer has replaced */
    LAM_DROP_DUPLICATE, /* or out of order */
    LAM_DROP_STALE,     /* a heartbeat that is stale loses nothing, and is not counted */
    LAM_DROP_OVERFLOW,  /* more arrived than the queue holds */
    LAM_DROP_UNSENT,    /* going out: the queue was full, or there was no connection */
    /* Single messages and writes. */
    LAM_DROP_UNLISTED, /* its topic, signal, agent or audience */
    LAM_DROP_NO_AGENT, /* an id that no agent has; going out, an addressee with no id */
    LAM_DROP_VALUE,    /* a wrong type, or out of range */
    LAM_DROP_REFUSED,  /* by `refuse`, or by the world: the archetype lacks the source, say */
    LAM_DROP_KINDS
} lam_bridge_drop;

/* A word or two: "stale". */
LAM_API const char *lam_bridge_drop_text(lam_bridge_drop drop);

/* None of this is state, and a replay has none of it: show it, but let nothing in the game depend
 * on it. To act on the peer's death, read a signal that it writes. */
typedef struct lam_bridge_info {
    bool peer_is_alive;  /* a fresh packet came within the lease */
    uint32_t peer_runs;  /* how many runs of the peer have been heard; it grows with a restart */
    uint32_t silence;    /* ticks since any packet of the peer's, fresh or not; or UINT32_MAX */
    uint32_t peer_tick;  /* the peer's own, in the last packet heard */
    uint32_t heard_tick; /* this world's tick that the last fresh packet echoed */
    uint32_t lag;        /* how many ticks old that was as it was read */
    uint64_t packets_in, packets_out;
    uint64_t packets_missed; /* gaps in the sequence of one run of the peer */
    uint64_t accepted, sent; /* messages, writes and withdrawals */
    uint64_t unknown_fields; /* in payloads; they are ignored */
    uint64_t dropped[LAM_DROP_KINDS];
    char last_drop[LAM_ERROR_LENGTH]; /* why; "" if there was none */
} lam_bridge_info;

LAM_API lam_bridge_info lam_bridge_inspect(lam_bridge *bridge);

/* ---- Another transport, for a bridge with no `nats`. Any thread may call these ---- */

/* Appends the oldest packet that waits to go out. False if there is none, or no memory. */
LAM_API bool lam_bridge_take_packet(lam_bridge *bridge, lam_writer *packet);

/* Copies a packet that has arrived, for the next receive. */
LAM_API void lam_bridge_give_packet(lam_bridge *bridge, const void *bytes, size_t size);

#endif
