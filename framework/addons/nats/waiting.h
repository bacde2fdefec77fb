/* A lock with one condition, whose waits go by the monotonic clock. */
#ifndef LAMINA_NATS_WAITING_H
#define LAMINA_NATS_WAITING_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

typedef struct lami_latch {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} lami_latch;

bool lami_latch_start(lami_latch *latch);
void lami_latch_release(lami_latch *latch);

struct timespec lami_deadline_in(double seconds);

/* With the lock held. False once the deadline has passed. */
bool lami_latch_wait(lami_latch *latch, const struct timespec *deadline);

#endif
