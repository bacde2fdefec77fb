/* Carries packets between two mailbags and NATS. Each of the client's calls can wait for the
 * socket, or for a lock that is held by one that does, so all are made on other threads than the
 * game's. */
#ifndef LAMINA_BRIDGE_CARRIER_H
#define LAMINA_BRIDGE_CARRIER_H

#include "mailbag.h"

#include <lamina/addons/nats.h>

typedef struct lami_carrier lami_carrier;

typedef struct lami_carrier_def {
    lam_nats *nats;
    const char *channel, *name, *peer;
    lami_mailbag *incoming, *outgoing;
    const lam_allocator *allocator;
} lami_carrier_def;

lami_carrier *lami_carrier_start(const lami_carrier_def *def, lam_error *error);

/* Sends what is still waiting, unless the server fails to take it. NULL is ignored. */
void lami_carrier_stop(lami_carrier *carrier);

#endif
