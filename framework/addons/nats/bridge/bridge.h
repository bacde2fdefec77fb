/* A bridge's own state. A packet comes by way of carrier, mailbag, gate, codec and routes. */
#ifndef LAMINA_BRIDGE_BRIDGE_H
#define LAMINA_BRIDGE_BRIDGE_H

#include "carrier.h"
#include "gate.h"
#include "routes.h"

enum {
    LAMI_ARRIVALS_KEPT = 256
};

/* The game's tickets count up, so those of one receive lie together. */
typedef struct lami_tickets {
    uint64_t first, last;
} lami_tickets;

/* What the peer was last told of one signal's source, for one agent. */
typedef struct lami_told {
    uint64_t id; /* 0 if nothing, or a withdrawal */
    uint64_t hash;
} lami_told;

struct lam_bridge {
    lam_world *world;
    const lam_allocator *allocator;
    lami_routes routes;
    lami_gate gate;
    lami_mailbag incoming, outgoing;
    lami_carrier *carrier;
    lam_bridge_info counts;

    /* Receiving. */
    float lease;
    bool defers;
    uint32_t bytes_per_tick;
    lami_decoder decoder;
    lam_writer record;
    lami_tickets arrivals[LAMI_ARRIVALS_KEPT]; /* a ring: what came in, not to be sent back */
    uint64_t arrival_count;

    /* Sending. */
    bool is_muted;
    uint32_t heartbeat; /* in ticks */
    uint32_t sent_at, renewed_at;
    size_t written;   /* bytes of items since the last send */
    lam_writer items; /* of the next packet, with commas between */
    lami_told *told;  /* by agent's index, then signal, then source */
    uint32_t told_capacity;

    lam_writer packet; /* the one being read or stamped, with room for any */
};

/* Begins a new run if the world has gone back in time. Returns its tick. */
uint32_t lami_bridge_keep_time(lam_bridge *bridge);

void lami_bridge_count_drop(lam_bridge *bridge, const lami_refusal *refusal, uint64_t count);

/* Whether this bridge posted it. */
bool lami_bridge_brought(const lam_bridge *bridge, lam_ticket ticket);

/* The listener of each topic that goes out. */
void lami_bridge_hear(void *user, lam_world *world, const lam_message *message);

#endif
