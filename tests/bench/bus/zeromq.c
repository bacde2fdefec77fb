/* The peer: an inproc PAIR at its fastest. Both ends are on one thread, so no call waits, and there
 * is no high-water mark and no I/O thread. A message of 32 bytes lies within its zmq_msg_t, so none
 * is allocated, and it is read where it lies. Nothing is routed to an addressee. */
#include "bus.h"

#include <stdio.h>
#include <stdlib.h>
#include <zmq.h>

typedef struct pair {
    void *context, *sender, *receiver;
    int flags; /* of all but a batch's last */
} pair;

static uint64_t carry(void *state, const batch *sent) {
    const pair *ends = state;
    zmq_msg_t message;
    for (uint32_t i = 0; i < BATCH; i++) {
        zmq_msg_init_size(&message, sizeof(sighting));
        memcpy(zmq_msg_data(&message), &sent->messages[i], sizeof(sighting));
        zmq_msg_send(&message, ends->sender, ZMQ_DONTWAIT | (i + 1 < BATCH ? ends->flags : 0));
    }
    uint64_t digests = 0;
    zmq_msg_init(&message);
    for (uint32_t i = 0; i < BATCH; i++) {
        if (zmq_msg_recv(&message, ends->receiver, 0) == (int)sizeof(sighting)) {
            const void *bytes = zmq_msg_data(&message);
            uint32_t addressee = 0;
            memcpy(&addressee, bytes, sizeof addressee);
            digests += sighting_digest(bytes, addressee);
        }
    }
    zmq_msg_close(&message);
    return digests;
}

static void close_pair(void *state) {
    pair *ends = state;
    zmq_close(ends->sender);
    zmq_close(ends->receiver);
    zmq_ctx_term(ends->context);
    free(ends);
}

static void *open_socket(void *context) {
    void *socket = zmq_socket(context, ZMQ_PAIR);
    const int none = 0, patience_ms = 1000;
    zmq_setsockopt(socket, ZMQ_SNDHWM, &none, sizeof none);
    zmq_setsockopt(socket, ZMQ_RCVHWM, &none, sizeof none);
    zmq_setsockopt(socket, ZMQ_LINGER, &none, sizeof none);
    zmq_setsockopt(socket, ZMQ_RCVTIMEO, &patience_ms, sizeof patience_ms);
    return socket;
}

bool zeromq_open(carrier *made, bool is_multipart, lam_error *error) {
    pair *ends = calloc(1, sizeof *ends);
    if (!ends) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return false;
    }
    *made = (carrier){ends, carry, close_pair};
    ends->flags = is_multipart ? ZMQ_SNDMORE : 0;
    ends->context = zmq_ctx_new();
    zmq_ctx_set(ends->context, ZMQ_IO_THREADS, 0);
    ends->sender = open_socket(ends->context);
    ends->receiver = open_socket(ends->context);
    if (zmq_bind(ends->receiver, "inproc://bus") != 0 ||
        zmq_connect(ends->sender, "inproc://bus") != 0) {
        lam_error_set(error, LAM_FAILED, "ZeroMQ: %s", zmq_strerror(zmq_errno()));
        return false;
    }
    return true;
}

void zeromq_print_version(void) {
    int major = 0, minor = 0, patch = 0;
    zmq_version(&major, &minor, &patch);
    printf("the peer is ZeroMQ %d.%d.%d\n", major, minor, patch);
}
