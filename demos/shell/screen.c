#include "screen.h"

enum {
    LEAST_WIDTH = 320,
    LEAST_HEIGHT = 240,
    /* The canvas is painted by the processor, so past this size the renderer stretches it. */
    MOST_PIXELS = 1920 * 1200,
};

/* SDL falls back to drawing nowhere without a word. That is right only if it was asked to. */
static bool start_video(void) {
#ifdef __linux__
    if (!SDL_getenv("XDG_RUNTIME_DIR")) {
        /* Wayland cannot work then, and would print an error of its own. */
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
    }
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    return (asked && *asked) ||
           (SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0);
}

lam_status shell_screen_open(shell_screen *screen, const char *title, const shell_options *options,
                             lam_error *error) {
    *screen = (shell_screen){0};
    if (!start_video()) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "there is no display to open a window on. Add --headless to let the "
                             "AI play without one, and --screenshot FILE.png to see the result");
    }
    /* The keyboard will do if this fails. */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    screen->window =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)options->width,
                         (int)options->height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                             (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    if (screen->window) {
        SDL_SetWindowMinimumSize(screen->window, LEAST_WIDTH, LEAST_HEIGHT);
        screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (screen->window && !screen->renderer) {
        screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_SOFTWARE);
    }
    if (!screen->renderer) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "cannot open a window: %s. Add --headless to play without one",
                             SDL_GetError());
    }
    /* An input method would otherwise take held keys for the start of an accent. */
    SDL_StopTextInput();
    return LAM_OK;
}

void shell_screen_close(shell_screen *screen) {
    if (screen->renderer) {
        SDL_DestroyRenderer(screen->renderer);
    }
    if (screen->window) {
        SDL_DestroyWindow(screen->window);
    }
    SDL_Quit();
}

lam_status shell_screen_fit(const shell_screen *screen, lam_canvas *canvas, shell_devices *devices,
                            lam_error *error) {
    int width = 1;
    int height = 1;
    SDL_GetRendererOutputSize(screen->renderer, &width, &height);
    const float shrink = lam_min(sqrtf(MOST_PIXELS / ((float)width * (float)height)), 1);
    const lam_status status = lam_canvas_resize(
        canvas, (uint32_t)lam_clamp((float)width * shrink + 0.5f, 1, LAM_CANVAS_MAX_SIDE),
        (uint32_t)lam_clamp((float)height * shrink + 0.5f, 1, LAM_CANVAS_MAX_SIDE), error);
    SDL_GetWindowSize(screen->window, &width, &height);
    devices->screen = lam_canvas_use_screen(canvas);
    devices->pointer_unit = devices->screen.x / lam_max((float)width, 1);
    return status;
}

void shell_screen_toggle_fullscreen(const shell_screen *screen) {
    const bool is_full = SDL_GetWindowFlags(screen->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(screen->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void shell_screen_set_title(const shell_screen *screen, const char *title) {
    if (SDL_strcmp(SDL_GetWindowTitle(screen->window), title) != 0) {
        SDL_SetWindowTitle(screen->window, title);
    }
}
