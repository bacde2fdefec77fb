/* A window with a canvas and a keyboard, for a small game that has no engine. The game needs none
 * of SDL's headers. Link with lamina-sdl.
 *
 *     lam_display *display = lam_display_create(&(lam_display_def){.title = "Heist"}, &error);
 *     while (lam_display_next_frame(display)) {
 *         walk(lam_display_direction(display), lam_display_is_down(display, "Shift"));
 *         lam_world_advance(world, lam_display_frame_seconds(display));
 *         draw(lam_display_canvas(display));
 *         lam_display_show(display, &error);
 *     }
 *     lam_display_destroy(display);
 *
 * It takes all of SDL's events, so have one at a time, on the main thread. A game with its own SDL
 * loop uses lam_canvas_show() instead.
 */
#ifndef LAMINA_ADDONS_SDL_DISPLAY_H
#define LAMINA_ADDONS_SDL_DISPLAY_H

#include <lamina/addons/sdl.h>

typedef struct lam_display lam_display;

typedef struct lam_display_def {
    const char *title;     /* "Lamina" */
    lam_canvas_def canvas; /* its size is the window's at first, and its allocator the window's */
    /* There is only the canvas. No key is ever down, and each frame counts as 1/60 s however
     * quickly it comes, so the same loop serves for tests. */
    bool headless;
    float seconds; /* of frames, after which it closes; no limit */
} lam_display_def;

/* NULL on failure, as when there is no display. */
LAM_API lam_display *lam_display_create(const lam_display_def *def, lam_error *error);

/* Destroys its canvas too. NULL is ignored. */
LAM_API void lam_display_destroy(lam_display *display);

/* Reads the keyboard and the clock. False once the user has closed it, or its `seconds` are up. */
LAM_API bool lam_display_next_frame(lam_display *display);

/* Since the frame before, but at most a quarter of a second. */
LAM_API double lam_display_frame_seconds(const lam_display *display);

/* It keeps the window's shape as that is resized, from the next frame on. */
LAM_API lam_canvas *lam_display_canvas(lam_display *display);

/* Puts the canvas on the screen, and waits so that there are at most about 120 frames a second. */
LAM_API lam_status lam_display_show(lam_display *display, lam_error *error);

/* A key has SDL's name for what is printed on it, in any case: "R", "Space", "Left Shift",
 * "Escape", "F2". An unknown name is never down. A tap shorter than a frame is down for one.
 * Here "Shift", "Ctrl" and "Alt" mean either of the two. */
LAM_API bool lam_display_is_down(const lam_display *display, const char *key);

/* Whether it went down in this frame. Repeats do not count. */
LAM_API bool lam_display_was_pressed(const lam_display *display, const char *key);

/* Where the arrows point, or the keys in the places of WASD: of length 1 or 0, with y down. */
LAM_API lam_vec2 lam_display_direction(const lam_display *display);

#endif
