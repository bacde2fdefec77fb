/* Turns SDL's events into readings of a game's actions. It follows events rather than polling, so a
 * tap that falls between two ticks is not lost.
 */
#ifndef DEMOS_SHELL_DEVICES_H
#define DEMOS_SHELL_DEVICES_H

#include "input.h"

#include <lamina/base/error.h>

#include <SDL.h>

typedef enum shell_control_kind {
    SHELL_NO_CONTROL,
    SHELL_KEY,
    SHELL_CLICK,
    SHELL_PAD_BUTTON,
    SHELL_PAD_PLUS, /* one half of an axis */
    SHELL_PAD_MINUS,
} shell_control_kind;

typedef struct shell_control {
    shell_control_kind kind;
    int32_t code; /* SDL's scancode, button or axis */
    float level;
} shell_control;

typedef enum shell_reader {
    SHELL_EACH_FRAME,
    SHELL_EACH_TICK,
    SHELL_READERS
} shell_reader;

typedef struct shell_action_state {
    shell_control controls[2 * SHELL_MAX_CHOICES];
    float level;
    lam_vec2 pressed_at;
    uint32_t presses[SHELL_READERS]; /* not yet read */
    bool was_down[SHELL_READERS];
} shell_action_state;

typedef struct shell_devices {
    shell_action_state actions[SHELL_MAX_BINDINGS];
    uint32_t action_count;
    lam_vec2 screen;    /* the canvas's size in screen units; the window keeps both up to date */
    float pointer_unit; /* screen units in one of the window's */
    lam_vec2 pointer_origin; /* where the canvas lies in the window, in screen units */
    lam_vec2 pointer;
    bool has_pointer;
    float wheel[SHELL_READERS];
    double seconds; /* of the latest event */
    shell_stroke strokes[SHELL_MAX_STROKES];
    uint32_t stroke_count;
} shell_devices;

/* Refuses a name that SDL does not know. */
lam_status shell_devices_bind(shell_devices *devices, const shell_binding *bindings, uint32_t count,
                              lam_error *error);

/* Returns whether the event was of a control that the game binds. Opens and closes gamepads as they
 * come and go; SDL_Quit() closes the rest. */
bool shell_devices_handle(shell_devices *devices, const SDL_Event *event);

void shell_devices_read(shell_devices *devices, shell_reader reader, shell_input *input);

/* Drops the presses that no tick has read, such as those made during a pause. */
void shell_devices_forget(shell_devices *devices);

#endif
