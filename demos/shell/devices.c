#include "devices.h"

#define DOWN_LEVEL 0.5f
#define DEAD_ZONE 0.2f /* a stick at rest strays about this far */

enum {
    MOST_UNREAD_PRESSES = 4 /* more would still be playing out long after a stall */
};

static shell_control key_named(const char *name) {
    const char *const clicks[] = {"Left click", "Middle click", "Right click"};
    for (int32_t i = 0; i < (int32_t)LAM_COUNT(clicks); i++) {
        if (SDL_strcmp(name, clicks[i]) == 0) {
            return (shell_control){SHELL_CLICK, SDL_BUTTON_LEFT + i};
        }
    }
    const SDL_Scancode code = SDL_GetScancodeFromName(name);
    return (shell_control){code == SDL_SCANCODE_UNKNOWN ? SHELL_NO_CONTROL : SHELL_KEY,
                           (int32_t)code};
}

static shell_control pad_control_named(const char *name) {
    shell_control control = {SHELL_PAD_BUTTON, SDL_GameControllerGetButtonFromString(name)};
    if (*name == '+' || *name == '-') {
        control = (shell_control){*name == '+' ? SHELL_PAD_PLUS : SHELL_PAD_MINUS,
                                  SDL_GameControllerGetAxisFromString(name + 1)};
    }
    return control.code < 0 ? (shell_control){0} : control;
}

lam_status shell_devices_bind(shell_devices *devices, const shell_binding *bindings, uint32_t count,
                              lam_error *error) {
    *devices = (shell_devices){.action_count = count, .pointer_unit = 1};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < 2 * SHELL_MAX_CHOICES; j++) {
            const bool is_key = j < SHELL_MAX_CHOICES;
            const char *name = (is_key ? bindings[i].keys : bindings[i].pad)[j % SHELL_MAX_CHOICES];
            if (!name) {
                continue;
            }
            devices->actions[i].controls[j] = is_key ? key_named(name) : pad_control_named(name);
            if (devices->actions[i].controls[j].kind == SHELL_NO_CONTROL) {
                return lam_error_set(error, LAM_NOT_FOUND, "binding %u: SDL knows no %s '%s'", i,
                                     is_key ? "key" : "gamepad control", name);
            }
        }
    }
    return LAM_OK;
}

static void settle(shell_devices *devices, uint32_t index) {
    shell_action_state *action = &devices->actions[index];
    float level = 0;
    for (uint32_t i = 0; i < LAM_COUNT(action->controls); i++) {
        level = lam_max(level, action->controls[i].level);
    }
    const bool down = level >= DOWN_LEVEL;
    const bool changed = down != (action->level >= DOWN_LEVEL);
    if (changed && devices->stroke_count < SHELL_MAX_STROKES) {
        devices->strokes[devices->stroke_count++] =
            (shell_stroke){index, down, devices->pointer, devices->seconds};
    }
    if (changed && down) {
        action->pressed_at = devices->pointer;
        for (uint32_t reader = 0; reader < SHELL_READERS; reader++) {
            action->presses[reader] += action->presses[reader] < MOST_UNREAD_PRESSES;
        }
    }
    action->level = level;
}

enum {
    ANY_CODE = -1
};

static bool set_level(shell_devices *devices, shell_control_kind kind, int32_t code, float level) {
    bool bound = false;
    for (uint32_t i = 0; i < devices->action_count; i++) {
        shell_action_state *action = &devices->actions[i];
        for (uint32_t j = 0; j < LAM_COUNT(action->controls); j++) {
            shell_control *control = &action->controls[j];
            if (control->kind == kind && (control->code == code || code == ANY_CODE)) {
                control->level = level;
                settle(devices, i);
                bound = true;
            }
        }
    }
    return bound;
}

static bool move_axis(shell_devices *devices, const SDL_ControllerAxisEvent *event) {
    const float tilt = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    const float level = lam_clamp((fabsf(tilt) - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
    const bool plus = set_level(devices, SHELL_PAD_PLUS, event->axis, tilt > 0 ? level : 0);
    return set_level(devices, SHELL_PAD_MINUS, event->axis, tilt < 0 ? level : 0) || plus;
}

static void move_pointer(shell_devices *devices, int32_t x, int32_t y) {
    devices->pointer =
        lam_vec2_subtract(lam_vec2_scale(lam_vec2_make((float)x, (float)y), devices->pointer_unit),
                          devices->pointer_origin);
    devices->has_pointer = true;
}

bool shell_devices_handle(shell_devices *devices, const SDL_Event *event) {
    devices->seconds = event->common.timestamp / 1000.0;
    switch (event->type) {
    case SDL_WINDOWEVENT:
        devices->has_pointer &= event->window.event != SDL_WINDOWEVENT_LEAVE &&
                                event->window.event != SDL_WINDOWEVENT_FOCUS_LOST;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return set_level(devices, SHELL_KEY, (int32_t)event->key.keysym.scancode,
                         event->type == SDL_KEYDOWN ? 1.0f : 0);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_pointer(devices, event->button.x, event->button.y);
        return set_level(devices, SHELL_CLICK, event->button.button,
                         event->type == SDL_MOUSEBUTTONDOWN ? 1.0f : 0);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return set_level(devices, SHELL_PAD_BUTTON, event->cbutton.button,
                         event->type == SDL_CONTROLLERBUTTONDOWN ? 1.0f : 0);
    case SDL_CONTROLLERAXISMOTION:
        return move_axis(devices, &event->caxis);
    case SDL_MOUSEMOTION:
        move_pointer(devices, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        devices->wheel[SHELL_EACH_FRAME] += event->wheel.preciseY;
        devices->wheel[SHELL_EACH_TICK] += event->wheel.preciseY;
        break;
    case SDL_CONTROLLERDEVICEADDED:
        SDL_GameControllerOpen(event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        for (shell_control_kind kind = SHELL_PAD_BUTTON; kind <= SHELL_PAD_MINUS; kind++) {
            set_level(devices, kind, ANY_CODE, 0);
        }
        break;
    default:
        break;
    }
    return false;
}

void shell_devices_read(shell_devices *devices, shell_reader reader, shell_input *input) {
    *input = (shell_input){.pointer = devices->pointer,
                           .screen = devices->screen,
                           .wheel = devices->wheel[reader],
                           .has_pointer = devices->has_pointer};
    if (reader == SHELL_EACH_FRAME) {
        SDL_memcpy(input->strokes, devices->strokes, sizeof input->strokes);
        input->stroke_count = devices->stroke_count;
        devices->stroke_count = 0;
    }
    devices->wheel[reader] = 0;
    for (uint32_t i = 0; i < devices->action_count; i++) {
        shell_action_state *action = &devices->actions[i];
        const bool pressed = action->presses[reader] > 0;
        const float value = pressed && action->level < DOWN_LEVEL ? 1 : action->level;
        const bool down = value >= DOWN_LEVEL;
        input->actions[i] =
            (shell_action){value, pressed, action->was_down[reader] && !down, action->pressed_at};
        action->presses[reader] -= pressed;
        action->was_down[reader] = down;
    }
}

void shell_devices_forget(shell_devices *devices) {
    devices->wheel[SHELL_EACH_TICK] = 0;
    for (uint32_t i = 0; i < devices->action_count; i++) {
        devices->actions[i].presses[SHELL_EACH_TICK] = 0;
    }
}
