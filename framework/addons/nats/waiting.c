#include "waiting.h"

#include <math.h>

bool lami_latch_start(lami_latch *latch) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) {
        return false;
    }
    const bool made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                      pthread_cond_init(&latch->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    if (made && pthread_mutex_init(&latch->lock, NULL) != 0) {
        pthread_cond_destroy(&latch->changed);
        return false;
    }
    return made;
}

void lami_latch_release(lami_latch *latch) {
    pthread_cond_destroy(&latch->changed);
    pthread_mutex_destroy(&latch->lock);
}

struct timespec lami_deadline_in(double seconds) {
    const double longest = 1e8; /* three years, which any time_t holds */
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double ahead = fmin(fmax(seconds, 0), longest) + (double)now.tv_nsec / 1e9;
    const double whole = floor(ahead);
    return (struct timespec){.tv_sec = now.tv_sec + (time_t)whole,
                             .tv_nsec = (long)((ahead - whole) * 999999999)};
}

bool lami_latch_wait(lami_latch *latch, const struct timespec *deadline) {
    return pthread_cond_timedwait(&latch->changed, &latch->lock, deadline) == 0;
}
