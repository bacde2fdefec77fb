/* FANN, for the learning benchmark to measure against. */
#ifndef BENCH_LEARN_PEER_H
#define BENCH_LEARN_PEER_H

#include <lamina/techniques/learn/neural.h>

typedef struct fann peer_network;

/* With the weights of a network of tanh units, linear outputs and no scales. `stepwise` asks for
 * FANN's rough, quicker tanh. NULL if the peer is not installed. */
peer_network *peer_copy(const lam_neural *network, bool stepwise);
void peer_destroy(peer_network *peer);
void peer_run(peer_network *peer, float *inputs, float *outputs, size_t rows);

/* Trains by RPROP, and returns the share of test rows whose class it gets right; or NaN. */
double peer_accuracy(const lam_examples *lessons, const lam_examples *test, uint32_t hidden,
                     uint64_t seed);

#endif
