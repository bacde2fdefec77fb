/* The picture, the sound and the keys. The view watches a match and never changes it. */
#ifndef RACER_VIEW_VIEW_H
#define RACER_VIEW_VIEW_H

#include "shell/shell.h"

typedef enum view_action {
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_THROTTLE,
    VIEW_BRAKE,
    VIEW_HANDBRAKE,
    VIEW_BRAKING_ASSIST,
    VIEW_STEERING_ASSIST,
    VIEW_TYRES,
    VIEW_CAMERA,
    VIEW_GUIDE,
    VIEW_GHOST,
    VIEW_FOLLOW_AHEAD,
    VIEW_FOLLOW_BEHIND,
    VIEW_ACTIONS
} view_action;

typedef enum view_tyres {
    VIEW_ADVISED_TYRES,
    VIEW_SLICKS,
    VIEW_WETS,
    VIEW_TYRE_CHOICES
} view_tyres;

/* What the player has switched. Zeroed, every aid is on. */
typedef struct view_choices {
    bool no_braking_assist, no_steering_assist;
    bool no_guide, no_ghost;
    bool north_up;
} view_choices;

/* One for each action. */
const shell_binding *view_bindings(void);

shell_view_def view_functions(void);

/* The camera with which a view drew its latest frame. */
lam_camera view_latest_camera(const void *view);

#endif
