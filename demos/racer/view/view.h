/* The picture, the sound and the keys. The view watches a match and never changes it. */
#ifndef RACER_VIEW_VIEW_H
#define RACER_VIEW_VIEW_H

#include "shell/shell.h"

typedef enum view_action {
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_THROTTLE,
    VIEW_BRAKE,
    VIEW_ACTIONS
} view_action;

/* One for each action. */
const shell_binding *view_bindings(void);

shell_view_def view_functions(void);

#endif
