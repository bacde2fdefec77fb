/* Input without a window system, for tools that any engine can host. */
#ifndef LAMINA_BASE_INPUT_H
#define LAMINA_BASE_INPUT_H

#include <lamina/base/maths.h>

typedef enum lam_input_kind {
    LAM_INPUT_MOVE,
    LAM_INPUT_PRESS, /* of the main button */
    LAM_INPUT_RELEASE,
    LAM_INPUT_WHEEL,
    LAM_INPUT_KEY, /* down, or repeating */
    LAM_INPUT_TEXT,
} lam_input_kind;

typedef enum lam_input_key {
    LAM_KEY_OTHER,
    LAM_KEY_F1,
    LAM_KEY_ENTER,
    LAM_KEY_ESCAPE,
    LAM_KEY_TAB,
    LAM_KEY_BACKSPACE,
    LAM_KEY_DELETE,
    LAM_KEY_LEFT,
    LAM_KEY_RIGHT,
    LAM_KEY_UP,
    LAM_KEY_DOWN,
    LAM_KEY_HOME,
    LAM_KEY_END,
    LAM_KEY_PAGE_UP,
    LAM_KEY_PAGE_DOWN,
} lam_input_key;

typedef struct lam_input {
    lam_input_kind kind;
    lam_vec2 screen; /* the pointer, from the top left */
    lam_vec2 world;  /* the same point in the world */
    float wheel;     /* notches away from the user */
    lam_input_key key;
    const char *text; /* UTF-8 */
} lam_input;

#endif
