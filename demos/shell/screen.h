/* The window itself. */
#ifndef DEMOS_SHELL_SCREEN_H
#define DEMOS_SHELL_SCREEN_H

#include "devices.h"
#include "options.h"

typedef struct shell_screen {
    SDL_Window *window;
    SDL_Renderer *renderer;
} shell_screen;

/* Starts SDL. Close it whether or not it opened, and only once the canvas is done with it. */
lam_status shell_screen_open(shell_screen *screen, const char *title, const shell_options *options,
                             lam_error *error);
void shell_screen_close(shell_screen *screen);

/* Brings the canvas and the pointer's scale into line with the window's size. */
lam_status shell_screen_fit(const shell_screen *screen, lam_canvas *canvas, shell_devices *devices,
                            lam_error *error);

void shell_screen_toggle_fullscreen(const shell_screen *screen);
void shell_screen_set_title(const shell_screen *screen, const char *title);

#endif
