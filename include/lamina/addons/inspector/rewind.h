/* Going back in time, for a game that can save its state and repeat its ticks. */
#ifndef LAMINA_ADDONS_INSPECTOR_REWIND_H
#define LAMINA_ADDONS_INSPECTOR_REWIND_H

#include <lamina/base/error.h>

typedef struct lam_timeline_span {
    uint32_t first, now, last; /* ticks */
} lam_timeline_span;

/* What the inspector needs in order to rewind. Zeroed, it offers all else. */
typedef struct lam_timeline {
    lam_timeline_span (*span)(void *user);
    /* Takes the game to just after that tick, and keeps what followed. It may replace the worlds,
     * through lam_inspector_attach(). */
    lam_status (*seek)(void *user, uint32_t tick, lam_error *error);
    /* Forgets what followed, so that the game goes on afresh from here. */
    lam_status (*branch)(void *user, lam_error *error);
    void *user;
} lam_timeline;

#endif
