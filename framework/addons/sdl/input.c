/* SDL's events as plain ones. */
#include <lamina/addons/sdl.h>

#include <SDL.h>

static lam_input_key key_of(SDL_Keycode code) {
    static const struct {
        SDL_Keycode code;
        lam_input_key key;
    } keys[] = {
        {SDLK_F1, LAM_KEY_F1},
        {SDLK_RETURN, LAM_KEY_ENTER},
        {SDLK_KP_ENTER, LAM_KEY_ENTER},
        {SDLK_ESCAPE, LAM_KEY_ESCAPE},
        {SDLK_TAB, LAM_KEY_TAB},
        {SDLK_BACKSPACE, LAM_KEY_BACKSPACE},
        {SDLK_DELETE, LAM_KEY_DELETE},
        {SDLK_LEFT, LAM_KEY_LEFT},
        {SDLK_RIGHT, LAM_KEY_RIGHT},
        {SDLK_UP, LAM_KEY_UP},
        {SDLK_DOWN, LAM_KEY_DOWN},
        {SDLK_HOME, LAM_KEY_HOME},
        {SDLK_END, LAM_KEY_END},
        {SDLK_PAGEUP, LAM_KEY_PAGE_UP},
        {SDLK_PAGEDOWN, LAM_KEY_PAGE_DOWN},
    };
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        if (keys[i].code == code) {
            return keys[i].key;
        }
    }
    return LAM_KEY_OTHER;
}

bool lam_input_from_sdl(const union SDL_Event *event, float unit, lam_vec2 *pointer,
                        lam_input *input) {
    bool known = true;
    *input = (lam_input){0};
    switch (event->type) {
    case SDL_MOUSEMOTION:
        *pointer = lam_vec2_make((float)event->motion.x * unit, (float)event->motion.y * unit);
        input->kind = LAM_INPUT_MOVE;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *pointer = lam_vec2_make((float)event->button.x * unit, (float)event->button.y * unit);
        input->kind = event->type == SDL_MOUSEBUTTONDOWN ? LAM_INPUT_PRESS : LAM_INPUT_RELEASE;
        known = event->button.button == SDL_BUTTON_LEFT;
        break;
    case SDL_MOUSEWHEEL:
        *input = (lam_input){LAM_INPUT_WHEEL, .wheel = event->wheel.preciseY};
        break;
    case SDL_KEYDOWN:
        *input = (lam_input){LAM_INPUT_KEY, .key = key_of(event->key.keysym.sym)};
        known = input->key != LAM_KEY_F1 || !event->key.repeat;
        break;
    case SDL_TEXTINPUT:
        *input = (lam_input){LAM_INPUT_TEXT, .text = event->text.text};
        break;
    default:
        known = false;
    }
    input->screen = *pointer;
    return known;
}
