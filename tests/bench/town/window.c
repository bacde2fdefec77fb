/* The town of the stack benchmark, in a window. */
#include "picture.h"

#include <SDL.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_PEOPLE = 10000,
    TICKS_BEFORE_A_PICTURE = 180,
};

static const float usual_height = 80;
static const double smoothing = 0.05;

typedef struct window {
    exhibit shown;
    lam_canvas *canvas;
    SDL_Window *frame;
    SDL_Renderer *renderer;
    lam_vec2 pointer, pressed_at;
    bool sliding, dragging, quitting;
    lam_error error;
} window;

/* The map grows with its people, so a new count is a new town. */
static void rebuild(window *open, town_def def) {
    exhibit *shown = &open->shown;
    const int32_t old_side = shown->place.side;
    town_close(&shown->place);
    if (town_open(&shown->place, &def, &open->error) != LAM_OK) {
        return;
    }
    shown->def = def;
    shown->slid_to = def.agents;
    shown->chosen = (lam_agent){0};
    shown->tick_seconds = 0;
    if (shown->place.side != old_side) {
        const float middle = (float)shown->place.side / 2;
        shown->camera = (lam_camera){{middle, middle}, {0, usual_height}};
    }
    if (open->frame) {
        char title[64];
        snprintf(title, sizeof title, "Lamina: a town of %u", def.agents);
        SDL_SetWindowTitle(open->frame, title);
    }
}

static void step(window *open) {
    exhibit *shown = &open->shown;
    const lam_vec2 screen = lam_canvas_use_screen(open->canvas);
    shown->place.camera_is_held = true;
    shown->place.camera = (lam_viewpoint){
        shown->camera.center, .size = lam_vec2_scale(screen, shown->camera.size.y / screen.y)};
    const double before = lam_world_statistics(shown->place.world).seconds;
    lam_world_step(shown->place.world);
    const double spent = lam_world_statistics(shown->place.world).seconds - before;
    shown->tick_seconds +=
        (spent - shown->tick_seconds) * (shown->tick_seconds > 0 ? smoothing : 1);
}

static lam_vec2 in_town(const window *open, lam_vec2 pointer) {
    lam_canvas_set_camera(open->canvas, &open->shown.camera);
    return lam_canvas_from_screen(open->canvas, pointer);
}

static void choose(exhibit *shown, lam_vec2 point, float within) {
    const lam_roster roster = lam_world_roster(shown->place.world);
    float nearest = within;
    shown->chosen = (lam_agent){0};
    for (uint32_t i = 0; i < roster.count; i++) {
        const float distance = lam_vec2_length(lam_vec2_subtract(roster.bodies[i].position, point));
        if (distance < nearest) {
            nearest = distance;
            shown->chosen = roster.agents[i];
        }
    }
}

/* Moves the camera so that a point of the town lies under the pointer. */
static void hold_under_pointer(window *open, lam_vec2 point) {
    const lam_vec2 slip = lam_vec2_subtract(point, in_town(open, open->pointer));
    open->shown.camera.center = lam_vec2_add(open->shown.camera.center, slip);
}

static void point(window *open, const lam_input *input, lam_vec2 was) {
    exhibit *shown = &open->shown;
    const lam_vec2 held = in_town(open, was);
    if (input->kind == LAM_INPUT_PRESS) {
        open->sliding = picture_is_on_slider(input->screen);
        open->dragging = !open->sliding;
        open->pressed_at = input->screen;
    } else if (input->kind == LAM_INPUT_WHEEL) {
        shown->camera.size.y = lam_clamp(shown->camera.size.y * powf(0.8f, input->wheel), 10,
                                         1.2f * (float)shown->place.side);
        hold_under_pointer(open, held);
    } else if (input->kind == LAM_INPUT_MOVE && open->dragging) {
        hold_under_pointer(open, held);
    }
    if (open->sliding) {
        shown->slid_to = picture_count_at(input->screen);
    }
    if (input->kind != LAM_INPUT_RELEASE) {
        return;
    }
    if (shown->slid_to != shown->def.agents) {
        town_def def = shown->def;
        def.agents = shown->slid_to;
        rebuild(open, def);
    } else if (open->dragging &&
               lam_vec2_length(lam_vec2_subtract(input->screen, open->pressed_at)) < 4) {
        choose(shown, held, shown->camera.size.y / 30);
    }
    open->sliding = open->dragging = false;
}

static void press(window *open, SDL_Keycode key) {
    town_def def = open->shown.def;
    if (key == SDLK_t) {
        def.world.threads = def.world.threads > 1 ? 1 : 2;
        rebuild(open, def);
    } else if (key == SDLK_l) {
        def.has_levels = !def.has_levels;
        rebuild(open, def);
    }
    open->shown.paused ^= key == SDLK_SPACE;
    open->quitting |= key == SDLK_ESCAPE;
}

static void read_events(window *open) {
    int width = 1;
    int height = 1;
    SDL_GetWindowSize(open->frame, &width, &height);
    lam_canvas_resize(open->canvas, (uint32_t)width, (uint32_t)height, NULL);
    const float unit = lam_canvas_use_screen(open->canvas).x / (float)width;
    for (SDL_Event event; open->error.status == LAM_OK && SDL_PollEvent(&event);) {
        const lam_vec2 was = open->pointer;
        lam_input input;
        open->quitting |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN) {
            press(open, event.key.keysym.sym);
        } else if (lam_input_from_sdl(&event, unit, &open->pointer, &input)) {
            point(open, &input, was);
        }
    }
}

/* One tick a frame: a town too large for real time runs slowly, and the window still answers. */
static void play(window *open) {
    for (read_events(open); !open->quitting && open->error.status == LAM_OK; read_events(open)) {
        const double start = lam_clock_seconds();
        if (!open->shown.paused) {
            step(open);
        }
        picture_draw(&open->shown, open->canvas);
        lam_canvas_show(open->canvas, open->renderer, &open->error);
        SDL_RenderPresent(open->renderer);
        const double spare = 1.0 / 60 - (lam_clock_seconds() - start);
        SDL_Delay(spare > 0 ? (uint32_t)(1e3 * spare) : 0);
    }
}

/* With no display SDL would draw nowhere without a word. */
static void open_frame(window *open) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &open->frame,
                                    &open->renderer)) {
        lam_error_set(&open->error, LAM_UNSUPPORTED,
                      "cannot open a window; --screenshot FILE.png needs none");
    }
}

static void take_picture(window *open, const char *path) {
    for (uint32_t tick = 0; tick < TICKS_BEFORE_A_PICTURE; tick++) {
        step(open);
    }
    choose(&open->shown, open->shown.camera.center, usual_height);
    picture_draw(&open->shown, open->canvas);
    lam_canvas_save_png(open->canvas, path, &open->error);
}

static int show(uint32_t agents, const char *picture) {
    static window open;
    open.canvas = lam_canvas_create(&(lam_canvas_def){0}, &open.error);
    if (open.canvas && !picture) {
        open_frame(&open);
    }
    if (open.error.status == LAM_OK) {
        rebuild(&open, (town_def){agents, .world = {.seed = 1, .on_report = lam_report_print}});
    }
    if (open.error.status == LAM_OK) {
        picture ? take_picture(&open, picture) : play(&open);
    }
    town_close(&open.shown.place);
    lam_canvas_destroy(open.canvas);
    if (open.renderer) {
        SDL_DestroyRenderer(open.renderer);
    }
    SDL_Quit();
    if (open.error.status != LAM_OK) {
        fprintf(stderr, "bench town: %s\n", open.error.message);
    }
    return open.error.status != LAM_OK;
}

int main(int count, char **arguments) {
    unsigned long agents = USUAL_PEOPLE;
    const char *picture = NULL;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--screenshot") == 0 && i + 1 < count) {
            picture = arguments[++i];
            continue;
        }
        char *end = NULL;
        agents = strtoul(arguments[i], &end, 10);
        if (*end || agents < LEAST_PEOPLE || agents > MOST_PEOPLE) {
            const bool asked = strcmp(arguments[i], "--help") == 0;
            fprintf(asked ? stdout : stderr,
                    "usage: tests/run bench town [AGENTS] [--screenshot FILE.png]\n\n"
                    "Shows the town of `bench stack`, with from %d to %d agents.\n",
                    LEAST_PEOPLE, MOST_PEOPLE);
            return asked ? 0 : 2;
        }
    }
    return show((uint32_t)agents, picture);
}
