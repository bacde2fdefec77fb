#include "carrier.h"

#include "../connection.h"

#include <lamina/addons/nats/bridge.h>
#include <lamina/base/names.h>

#include <signal.h>
#include <stdio.h>

enum {
    SUBJECT_SIZE = 2 * LAM_NAME_LENGTH + 32,
    /* The client's own queue, before ours. Copying out of it is all that its thread does. */
    PENDING_PACKETS = 65536,
    PENDING_BYTES = 16 << 20,
    CONFIRM_MILLISECONDS = 2000,
    IDLE_SECONDS = 60
};

struct lami_carrier {
    lami_carrier_def def;
    char subject[SUBJECT_SIZE];
    lam_writer packet;
    pthread_t sender;
    bool is_sending;

    natsSubscription *subscription;
    int64_t shed; /* by the client, as last seen */
    lami_latch latch;
    bool is_listening;
};

static void on_packet(natsConnection *client, natsSubscription *subscription, natsMsg *message,
                      void *user) {
    (void)client;
    lami_carrier *carrier = user;
    int64_t shed = 0;
    if (natsSubscription_GetDropped(subscription, &shed) == NATS_OK && shed > carrier->shed) {
        lami_mailbag_note_undelivered(carrier->def.incoming, (uint64_t)(shed - carrier->shed));
        carrier->shed = shed;
    }
    lami_mailbag_put(carrier->def.incoming, natsMsg_GetData(message),
                     (size_t)natsMsg_GetDataLength(message));
    natsMsg_Destroy(message);
}

static void on_last_packet(void *user) {
    lami_carrier *carrier = user;
    pthread_mutex_lock(&carrier->latch.lock);
    carrier->is_listening = false;
    pthread_cond_broadcast(&carrier->latch.changed);
    pthread_mutex_unlock(&carrier->latch.lock);
}

static bool is_connected(const lami_carrier *carrier) {
    return lam_nats_inspect(carrier->def.nats).state == LAM_NATS_CONNECTED;
}

static void *send_packets(void *user) {
    lami_carrier *carrier = user;
    lami_mailbag *bag = carrier->def.outgoing;
    for (bool is_last_round = false; !is_last_round;) {
        lami_mailbag_wait(bag, IDLE_SECONDS);
        is_last_round = lami_mailbag_is_closed(bag);
        while (lami_mailbag_take(bag, &carrier->packet)) {
            /* With no connection the client would keep it, only for it to arrive stale. */
            const bool sent =
                is_connected(carrier) &&
                natsConnection_Publish(lami_nats_client(carrier->def.nats), carrier->subject,
                                       carrier->packet.bytes, (int)carrier->packet.size) == NATS_OK;
            carrier->packet.size = 0;
            if (!sent) {
                lami_mailbag_note_undelivered(bag, 1);
                if (lami_mailbag_is_closed(bag)) {
                    break;
                }
            }
        }
    }
    nats_ReleaseThreadMemory();
    return NULL;
}

static lam_status listen_for_packets(lami_carrier *carrier, lam_error *error) {
    const lami_carrier_def *def = &carrier->def;
    natsConnection *client = lami_nats_client(def->nats);
    char subject[SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "lamina.bridge.%s.%s", def->channel, def->name);
    natsStatus status =
        natsConnection_Subscribe(&carrier->subscription, client, subject, on_packet, carrier);
    if (status == NATS_OK) {
        carrier->is_listening = true;
        status = natsSubscription_SetOnCompleteCB(carrier->subscription, on_last_packet, carrier);
        if (status != NATS_OK) {
            on_last_packet(carrier);
        }
    }
    if (status == NATS_OK) {
        status = natsSubscription_SetPendingLimits(carrier->subscription, PENDING_PACKETS,
                                                   PENDING_BYTES);
    }
    if (status != NATS_OK) {
        return lami_nats_fail(def->nats, status, "subscribe for a bridge", error);
    }
    if (is_connected(carrier)) {
        /* So that nothing sent from now on is missed. If it fails, reconnecting subscribes. */
        natsConnection_FlushTimeout(client, CONFIRM_MILLISECONDS);
    }
    return LAM_OK;
}

/* The thread takes none of the host's signals. */
static bool start_sender(lami_carrier *carrier) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    carrier->is_sending = pthread_create(&carrier->sender, NULL, send_packets, carrier) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return carrier->is_sending;
}

lami_carrier *lami_carrier_start(const lami_carrier_def *def, lam_error *error) {
    lami_carrier *carrier = lam_allocate(def->allocator, 1, sizeof *carrier);
    if (!carrier || !lami_latch_start(&carrier->latch)) {
        lam_release(def->allocator, carrier, 1, sizeof *carrier);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a bridge");
        return NULL;
    }
    carrier->def = *def;
    snprintf(carrier->subject, sizeof carrier->subject, "lamina.bridge.%s.%s", def->channel,
             def->peer);
    /* All its room now, as the world's allocator is for the game's thread. */
    carrier->packet = (lam_writer){*def->allocator};
    lam_write_space(&carrier->packet, LAM_BRIDGE_PACKET_SIZE);
    carrier->packet.size = 0;
    if (carrier->packet.failed || !start_sender(carrier)) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory or threads for a bridge");
    } else if (listen_for_packets(carrier, error) == LAM_OK) {
        return carrier;
    }
    lami_carrier_stop(carrier);
    return NULL;
}

void lami_carrier_stop(lami_carrier *carrier) {
    if (!carrier) {
        return;
    }
    if (carrier->is_sending) {
        lami_mailbag_close(carrier->def.outgoing);
        pthread_join(carrier->sender, NULL);
    }
    if (carrier->subscription) {
        natsSubscription_Unsubscribe(carrier->subscription);
        pthread_mutex_lock(&carrier->latch.lock);
        while (carrier->is_listening) {
            pthread_cond_wait(&carrier->latch.changed, &carrier->latch.lock);
        }
        pthread_mutex_unlock(&carrier->latch.lock);
        natsSubscription_Destroy(carrier->subscription);
    }
    lami_latch_release(&carrier->latch);
    lam_writer_release(&carrier->packet);
    lam_release(carrier->def.allocator, carrier, 1, sizeof *carrier);
}
