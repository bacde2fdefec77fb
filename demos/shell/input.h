/* Keyboard, gamepad and mouse, as the actions that a game names.
 *
 *     enum { LEFT, RIGHT, FIRE };
 *     static const shell_binding bindings[] = {
 *         [LEFT] = {"Turn left", {"Left", "A"}, {"-leftx", "dpleft"}},
 *         [RIGHT] = {"Turn right", {"Right", "D"}, {"+leftx", "dpright"}},
 *         [FIRE] = {"Fire", {"Space"}, {"a", "+righttrigger"}},
 *     };
 *     controls->turn = input->actions[RIGHT].value - input->actions[LEFT].value;
 *
 * The shell's own keys are Enter, Escape, Tab, H, M, P, comma, period, the brackets, the digits and
 * the function keys, and a gamepad's back, start and shoulder buttons. A game that binds one of
 * them takes it over; with Alt held, a key always reaches the shell.
 */
#ifndef DEMOS_SHELL_INPUT_H
#define DEMOS_SHELL_INPUT_H

#include <lamina/base/maths.h>

enum {
    SHELL_MAX_BINDINGS = 64,
    SHELL_MAX_STROKES = 64, /* in one reading */
    SHELL_MAX_CHOICES = 3,  /* keys, or gamepad controls, for one action */
};

typedef struct shell_binding {
    const char *label; /* for the help; NULL leaves it out of there */
    /* SDL's scancode names, so places on a US keyboard: "W", "Space", "Left Shift". Also "Left
     * click", "Middle click" and "Right click". */
    const char *keys[SHELL_MAX_CHOICES];
    /* SDL's game controller names: a button such as "a" or "dpup", or a sign and an axis. */
    const char *pad[SHELL_MAX_CHOICES];
    /* What the help shows in place of `keys`, as for a row of keys or a gesture. */
    const char *shown[SHELL_MAX_CHOICES];
} shell_binding;

typedef struct shell_action {
    float value;   /* 0 to 1. A tap that began and ended since the last reading still gives 1 */
    bool pressed;  /* went down since the last reading. Two quick taps give two readings */
    bool released; /* was down in the last reading, and is not now */
    lam_vec2 pressed_at; /* where the pointer was at the latest press */
} shell_action;

/* An action going down or up. */
typedef struct shell_stroke {
    uint32_t action;
    bool down;
    lam_vec2 pointer;
    double seconds; /* when, by the device's own clock */
} shell_stroke;

/* A reading is made for each frame and for each tick, and neither uses up the other's taps. */
typedef struct shell_input {
    shell_action actions[SHELL_MAX_BINDINGS]; /* in the order of the bindings */
    lam_vec2 pointer;                         /* in the canvas's screen units */
    lam_vec2 screen;                          /* the canvas's size in those */
    float wheel;      /* notches away from the user since the last reading */
    bool has_pointer; /* over the window */
    bool commands;    /* a human has the seat in a match that is being played */

    /* For each frame only: what happened since the last reading, in order. An interface that reads
     * these acts the same however slow the frames are. */
    shell_stroke strokes[SHELL_MAX_STROKES];
    uint32_t stroke_count;
} shell_input;

#endif
