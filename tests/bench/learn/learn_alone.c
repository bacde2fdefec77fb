/* In the peer's place, where it is not installed. */
#include "learn_peer.h"

#include <math.h>

peer_network *peer_copy(const lam_neural *network, bool stepwise) {
    (void)network;
    (void)stepwise;
    return NULL;
}

void peer_destroy(peer_network *peer) {
    (void)peer;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void peer_run(peer_network *peer, float *inputs, float *outputs, size_t rows) {
    (void)peer;
    (void)inputs;
    (void)outputs;
    (void)rows;
}

double peer_accuracy(const lam_examples *lessons, const lam_examples *test, uint32_t hidden,
                     uint64_t seed) {
    (void)lessons;
    (void)test;
    (void)hidden;
    (void)seed;
    return (double)NAN;
}
