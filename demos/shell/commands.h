/* What the shell's own keys and buttons ask for. Only the window's loop includes it. */
#ifndef DEMOS_SHELL_COMMANDS_H
#define DEMOS_SHELL_COMMANDS_H

#include <SDL.h>

typedef enum command {
    NOTHING,
    START,
    START_OR_PAUSE,
    BACK,
    QUIT,
    HAND_OVER,
    PAUSE,
    STEP,
    SLOW,
    SLOWER,
    FASTER,
    HELP,
    MUTE,
    OVERLAY,
    FULLSCREEN,
    SAVE,
    LOAD,
    ROW_ABOVE,
    ROW_BELOW,
    CHOICE_BEFORE,
    CHOICE_AFTER,
    LAYER, /* the first of nine */
} command;

command shell_key_command(const SDL_KeyboardEvent *event);
command shell_pad_command(uint8_t button);

#endif
