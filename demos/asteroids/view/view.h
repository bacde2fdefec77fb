/* The picture, the sound and the keys. The view watches a match and never changes it. */
#ifndef ASTEROIDS_VIEW_VIEW_H
#define ASTEROIDS_VIEW_VIEW_H

#include "shell/shell.h"

/* What outlasts a match. Start it zeroed. */
typedef struct view_profile {
    uint32_t high_score;
    bool high_score_loaded;
    bool assist_flipped; /* from what the tuning says */
} view_profile;

typedef enum view_action {
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_THRUST,
    VIEW_REVERSE,
    VIEW_FIRE,
    VIEW_HYPERSPACE,
    VIEW_ASSIST,
    VIEW_ACTIONS
} view_action;

/* One for each action. */
const shell_binding *view_bindings(void);

shell_view_def view_functions(void);

#endif
