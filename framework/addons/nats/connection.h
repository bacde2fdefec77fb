/* What the bridge and the queue need of a connection. */
#ifndef LAMINA_NATS_CONNECTION_H
#define LAMINA_NATS_CONNECTION_H

#include <lamina/addons/nats.h>

#include <nats/nats.h>

/* Any call on it may wait for the network, up to the definition's `timeout`. */
natsConnection *lami_nats_client(const lam_nats *nats);

/* Sets "cannot DOING at ADDRESS: why" for the client's call that has just failed on this thread. */
lam_status lami_nats_fail(const lam_nats *nats, natsStatus status, const char *doing,
                          lam_error *error);

#endif
