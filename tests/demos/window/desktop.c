#include "desktop.h"

#include "demos/shell/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void desktop_open(desktop *display) {
    display->server =
        process_start(display->xvfb, "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24");
    char name[16] = ":";
    process_read_line(&display->server, name + 1, sizeof name - 1);
    REQUIRE(name[1] != '\0');
    setenv("DISPLAY", name, 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("XDG_DATA_HOME", "./", 1);
    /* With no graphics card, OpenGL is slower than drawing straight to the window. */
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
}

void desktop_focus(desktop *display, const char *word) {
    process search = process_start(display->xdotool, "search --sync --onlyvisible --name %s", word);
    process_read_line(&search, display->window, sizeof display->window);
    process_stop(&search);
    REQUIRE(display->window[0] != '\0');
    process focus = process_start(display->xdotool, "windowfocus --sync %s", display->window);
    REQUIRE(process_wait(&focus) == 0);
}

void desktop_do(const desktop *display, const char *command) {
    process hands = process_start(display->xdotool, "%s", command);
    REQUIRE(process_wait(&hands) == 0);
}

void desktop_resize(const desktop *display, int width, int height) {
    char command[96];
    snprintf(command, sizeof command, "windowsize --sync %s %d %d", display->window, width, height);
    desktop_do(display, command);
}

typedef struct wanted_title {
    const desktop *display;
    const char *text;
} wanted_title;

static bool has_title(const void *subject) {
    const wanted_title *wanted = subject;
    process query =
        process_start(wanted->display->xdotool, "getwindowname %s", wanted->display->window);
    char title[256];
    process_read_line(&query, title, sizeof title);
    REQUIRE(process_wait(&query) == 0);
    return strcmp(title, wanted->text) == 0;
}

bool desktop_shows(const desktop *display, const char *title) {
    return wait_until(has_title, &(wanted_title){display, title});
}

int desktop_main(desktop_test shared, int count, char **arguments, const test_case *cases,
                 size_t case_count) {
    if (count != 4) {
        fprintf(stderr, "usage: %s GAME XVFB XDOTOOL, each a full path\n", arguments[0]);
        return EXIT_FAILURE;
    }
    *shared.program = arguments[1];
    *shared.display = (desktop){.xvfb = arguments[2], .xdotool = arguments[3]};
    const int status = test_run_in_scratch(cases, case_count);
    process_stop(shared.game);
    process_stop(&shared.display->server);
    return status;
}
