/* A window, its clock and its keyboard. */
#include <lamina/addons/sdl/display.h>

#include <SDL.h>

enum {
    /* The canvas is painted by the processor, so past this size the renderer stretches it. */
    MOST_PIXELS = 1920 * 1200,
    LEAST_FRAME_MILLISECONDS = 8, /* for a renderer that does not wait for the display */
};

static const double HEADLESS_FRAME = 1.0 / 60;
static const double LONGEST_FRAME = 0.25;

struct lam_display {
    lam_allocator allocator;
    lam_canvas *canvas;
    bool has_video;
    SDL_Window *window; /* NULL if headless */
    SDL_Renderer *renderer;
    uint64_t counter; /* as this frame began; 0 before the first */
    double frame_seconds, seconds, limit;
    bool closed;
    bool held[SDL_NUM_SCANCODES], pressed[SDL_NUM_SCANCODES];
};

/* SDL falls back to drawing nowhere without a word. That is right only if it was asked to. */
static bool start_video(lam_display *display) {
#ifdef __linux__
    if (!SDL_getenv("XDG_RUNTIME_DIR")) {
        /* Wayland cannot work then, and would print an error of its own. */
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
    }
#endif
    display->has_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!display->has_video) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    return (asked && *asked) ||
           (SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0);
}

static lam_status open_window(lam_display *display, const lam_display_def *def, lam_error *error) {
    if (!start_video(display)) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "there is no display to open a window on; run headless instead");
    }
    const lam_vec2 size =
        lam_vec2_scale(lam_canvas_use_screen(display->canvas), lam_canvas_density(display->canvas));
    display->window =
        SDL_CreateWindow(def->title ? def->title : "Lamina", SDL_WINDOWPOS_CENTERED,
                         SDL_WINDOWPOS_CENTERED, (int)lroundf(size.x), (int)lroundf(size.y),
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (display->window) {
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (display->window && !display->renderer) {
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_SOFTWARE);
    }
    if (!display->renderer) {
        return lam_error_set(error, LAM_UNSUPPORTED, "cannot open a window: %s", SDL_GetError());
    }
    /* An input method would otherwise take held keys for the start of an accent. */
    SDL_StopTextInput();
    return LAM_OK;
}

lam_display *lam_display_create(const lam_display_def *def, lam_error *error) {
    if (!def || !(def->seconds >= 0)) {
        lam_error_set(error, LAM_INVALID,
                      "a window needs a definition, with `seconds` of 0 or more");
        return NULL;
    }
    lam_display *display = lam_allocate(&def->canvas.allocator, 1, sizeof *display);
    if (!display) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a window");
        return NULL;
    }
    display->allocator = def->canvas.allocator;
    display->limit = (double)def->seconds;
    display->canvas = lam_canvas_create(&def->canvas, error);
    if (!display->canvas || (!def->headless && open_window(display, def, error) != LAM_OK)) {
        lam_display_destroy(display);
        return NULL;
    }
    return display;
}

void lam_display_destroy(lam_display *display) {
    if (!display) {
        return;
    }
    lam_canvas_destroy(display->canvas);
    if (display->renderer) {
        SDL_DestroyRenderer(display->renderer);
    }
    if (display->window) {
        SDL_DestroyWindow(display->window);
    }
    if (display->has_video) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    const lam_allocator allocator = display->allocator;
    lam_release(&allocator, display, 1, sizeof *display);
}

static void read_events(lam_display *display) {
    SDL_memset(display->pressed, 0, sizeof display->pressed);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        display->closed |= event.type == SDL_QUIT;
        if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat &&
            (uint32_t)event.key.keysym.scancode < SDL_NUM_SCANCODES) {
            display->held[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
            display->pressed[event.key.keysym.scancode] |= event.type == SDL_KEYDOWN;
        }
    }
}

/* Without memory for the new size the canvas keeps its old one, and is stretched. */
static void fit_canvas(lam_display *display) {
    int width = 0;
    int height = 0;
    if (SDL_GetRendererOutputSize(display->renderer, &width, &height) == 0 && width > 0 &&
        height > 0) {
        const float shrink = lam_min(sqrtf(MOST_PIXELS / ((float)width * (float)height)), 1);
        lam_canvas_resize(
            display->canvas,
            (uint32_t)lam_clamp((float)width * shrink + 0.5f, 1, LAM_CANVAS_MAX_SIDE),
            (uint32_t)lam_clamp((float)height * shrink + 0.5f, 1, LAM_CANVAS_MAX_SIDE), NULL);
    }
}

static double seconds_since(uint64_t counter) {
    return (double)(SDL_GetPerformanceCounter() - counter) / (double)SDL_GetPerformanceFrequency();
}

bool lam_display_next_frame(lam_display *display) {
    display->frame_seconds = HEADLESS_FRAME;
    if (display->window) {
        read_events(display);
        fit_canvas(display);
        if (display->counter != 0) {
            display->frame_seconds = fmin(seconds_since(display->counter), LONGEST_FRAME);
        }
        display->counter = SDL_GetPerformanceCounter();
    }
    display->closed |= display->limit > 0 && display->seconds + HEADLESS_FRAME / 2 > display->limit;
    display->seconds += display->frame_seconds;
    return !display->closed;
}

double lam_display_frame_seconds(const lam_display *display) {
    return display->frame_seconds;
}

lam_canvas *lam_display_canvas(lam_display *display) {
    return display->canvas;
}

lam_status lam_display_show(lam_display *display, lam_error *error) {
    if (!display->window) {
        return LAM_OK;
    }
    SDL_RenderClear(display->renderer);
    const lam_status status = lam_canvas_show(display->canvas, display->renderer, error);
    SDL_RenderPresent(display->renderer);
    const double spare = LEAST_FRAME_MILLISECONDS - 1000 * seconds_since(display->counter);
    if (spare >= 1) {
        SDL_Delay((uint32_t)spare);
    }
    return status;
}

/* A layout without Latin letters has them in their usual places. */
static SDL_Scancode place_of(const lam_display *display, const char *key) {
    const SDL_Keycode code = display->window && key ? SDL_GetKeyFromName(key) : SDLK_UNKNOWN;
    if (code == SDLK_UNKNOWN) {
        return SDL_SCANCODE_UNKNOWN;
    }
    const SDL_Scancode place = SDL_GetScancodeFromKey(code);
    return place != SDL_SCANCODE_UNKNOWN ? place : SDL_GetScancodeFromName(key);
}

static bool is_down(const lam_display *display, SDL_Scancode place) {
    return place != SDL_SCANCODE_UNKNOWN && (display->held[place] || display->pressed[place]);
}

bool lam_display_is_down(const lam_display *display, const char *key) {
    char left[32], right[32];
    SDL_snprintf(left, sizeof left, "Left %s", key ? key : "");
    SDL_snprintf(right, sizeof right, "Right %s", key ? key : "");
    return is_down(display, place_of(display, key)) || is_down(display, place_of(display, left)) ||
           is_down(display, place_of(display, right));
}

bool lam_display_was_pressed(const lam_display *display, const char *key) {
    const SDL_Scancode place = place_of(display, key);
    return place != SDL_SCANCODE_UNKNOWN && display->pressed[place];
}

static float either(const lam_display *display, SDL_Scancode arrow, SDL_Scancode letter) {
    return is_down(display, arrow) || is_down(display, letter) ? 1 : 0;
}

lam_vec2 lam_display_direction(const lam_display *display) {
    const float right = either(display, SDL_SCANCODE_RIGHT, SDL_SCANCODE_D);
    const float left = either(display, SDL_SCANCODE_LEFT, SDL_SCANCODE_A);
    const float down = either(display, SDL_SCANCODE_DOWN, SDL_SCANCODE_S);
    const float up = either(display, SDL_SCANCODE_UP, SDL_SCANCODE_W);
    return lam_vec2_normalize(lam_vec2_make(right - left, down - up));
}
