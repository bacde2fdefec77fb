#include "commands.h"

#include <lamina/base/memory.h>

command shell_key_command(const SDL_KeyboardEvent *event) {
    static const struct {
        SDL_Keycode key;
        command order;
    } keys[] = {
        {SDLK_RETURN, START},
        {SDLK_KP_ENTER, START},
        {SDLK_ESCAPE, BACK},
        {SDLK_TAB, HAND_OVER},
        {SDLK_p, PAUSE},
        {SDLK_PAUSE, PAUSE},
        {SDLK_PERIOD, STEP},
        {SDLK_COMMA, SLOW},
        {SDLK_h, HELP},
        {SDLK_m, MUTE},
        {SDLK_F2, OVERLAY},
        {SDLK_F5, SAVE},
        {SDLK_F9, LOAD},
        {SDLK_F11, FULLSCREEN},
        {SDLK_UP, ROW_ABOVE},
        {SDLK_DOWN, ROW_BELOW},
        {SDLK_LEFT, CHOICE_BEFORE},
        {SDLK_RIGHT, CHOICE_AFTER},
    };
    const SDL_Keysym *key = &event->keysym;
    command order = NOTHING;
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        order = keys[i].key == key->sym ? keys[i].order : order;
    }
    /* By place, since some layouts need Shift for their digits. */
    if (key->scancode >= SDL_SCANCODE_1 && key->scancode <= SDL_SCANCODE_9) {
        order = (command)(LAYER + (key->scancode - SDL_SCANCODE_1));
    } else if (key->scancode == SDL_SCANCODE_LEFTBRACKET) {
        order = SLOWER;
    } else if (key->scancode == SDL_SCANCODE_RIGHTBRACKET) {
        order = FASTER;
    } else if (key->sym == SDLK_q && key->mod & KMOD_CTRL) {
        order = QUIT;
    } else if (key->mod & KMOD_ALT && (order == START || order == HAND_OVER)) {
        /* Alt and Tab belongs to the desktop. */
        order = order == START ? FULLSCREEN : NOTHING;
    }
    return event->repeat && order != STEP ? NOTHING : order;
}

command shell_pad_command(uint8_t button) {
    static const command commands[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_START] = START_OR_PAUSE,
        [SDL_CONTROLLER_BUTTON_BACK] = HELP,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = HAND_OVER,
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = OVERLAY,
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = ROW_ABOVE,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = ROW_BELOW,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = CHOICE_BEFORE,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = CHOICE_AFTER,
    };
    return button < LAM_COUNT(commands) ? commands[button] : NOTHING;
}
