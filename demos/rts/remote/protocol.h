/* What the game tells a far general, besides the dispatches.
 *
 * Each tick ends with a roll, which holds a fingerprint of the ledger. A general whose own ledger
 * differs has joined late or missed something, and asks for a briefing: the ledger and the dossier,
 * which are all that its side knows.
 */
#ifndef RTS_REMOTE_PROTOCOL_H
#define RTS_REMOTE_PROTOCOL_H

#include "../ai/staff/liaison.h"
#include "remote.h"

#include <lamina/addons/nats/bridge.h>

#define PROTOCOL_GAME "rts"
#define PROTOCOL_GENERAL "headquarters"
#define PROTOCOL_TOPICS "stock own other event roll briefing recollection dossier"

/* Seconds of game time: a strategy's interval. */
#define PROTOCOL_HEARTBEAT 0.4f

enum {
    PROTOCOL_QUEUE_BYTES = 16 << 20, /* a briefing on a thousand units a side takes about 1 MiB */
    PROTOCOL_PAGE_BYTES = 960,
};

typedef struct protocol_roll {
    uint32_t game; /* a token: another after a load, a rewind or a restart */
    uint32_t tick; /* that has just run */
    uint32_t side, start;
    uint32_t map, rules, ledger; /* fingerprints */
    lam_name brain, difficulty;  /* of the general that the game would have had */
    uint32_t token;              /* of the general that it is listening to, or 0 */
    lam_name holder;             /* that one's brain */
} protocol_roll;

/* A piece of the dossier, as the library saves it. */
typedef struct protocol_page {
    uint32_t offset, size, total;
    uint8_t bytes[PROTOCOL_PAGE_BYTES];
} protocol_page;

typedef struct protocol_topics {
    lam_topic roll;
    /* In this order, with `stock` and `own` after the first. */
    lam_topic briefing;     /* no payload: forget the ledger */
    lam_topic recollection; /* a ledger_other */
    lam_topic dossier;      /* a protocol_page */
} protocol_topics;

/* False on failure. */
bool protocol_declare(lam_world *world, protocol_topics *topics);

/* Not 0, and unlike any other that is made. It reaches no world but as an arrival. */
uint32_t protocol_make_token(const void *address);

uint32_t protocol_map_fingerprint(const model_map *map);
uint32_t protocol_rules_fingerprint(const model_rules *rules);

/* It leaves out the ticks of events, as a general that lags hears several ticks' worth at once. */
uint32_t protocol_ledger_fingerprint(const ledger *book);

/* Why a general cannot use a message, or NULL. */
const char *protocol_check(const staff *office, const protocol_topics *topics,
                           const lam_bridge_item *item);

#endif
