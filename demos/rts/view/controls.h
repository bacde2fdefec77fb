/* The keys and buttons. */
#ifndef RTS_VIEW_CONTROLS_H
#define RTS_VIEW_CONTROLS_H

#include "card.h"

#include "shell/input.h"

enum {
    CONTROL_GROUPS = 9
};

typedef enum view_control {
    CONTROL_SELECT,
    CONTROL_ORDER,
    CONTROL_SHIFT,
    CONTROL_CARD, /* the first of its buttons */
    CONTROL_CTRL = CONTROL_CARD + CARD_BUTTONS,
    CONTROL_GROUP, /* the first */
    CONTROL_IDLE = CONTROL_GROUP + CONTROL_GROUPS,
    CONTROL_ARMY,
    CONTROL_ALERT,
    CONTROL_HOME,
    CONTROL_LEFT,
    CONTROL_RIGHT,
    CONTROL_UP,
    CONTROL_DOWN,
    CONTROL_PAN,
    CONTROL_ZOOM_IN,
    CONTROL_ZOOM_OUT,
    CONTROL_OVERLAY,
    CONTROL_SIDE,
    CONTROL_FOLLOW,
    CONTROL_HINTS,
    CONTROL_RESIGN,
    CONTROL_COUNT
} view_control;

/* One for each control. */
const shell_binding *controls_bindings(void);

#endif
