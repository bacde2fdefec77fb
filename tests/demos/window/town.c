/* The benchmark's town, in a real window. */
#include "desktop.h"

#include <stdio.h>

static const char *program;
static desktop display;
static process game;

static void on_slider(int x, const char *deed) {
    char command[96];
    snprintf(command, sizeof command, "mousemove --window %s %d 72 %s 1", display.window, x, deed);
    desktop_do(&display, command);
}

static void the_slider_sets_the_count(void) {
    desktop_open(&display);
    game = process_start(program, "200");
    desktop_focus(&display, "town");
    CHECK(desktop_shows(&display, "Lamina: a town of 200"));
    on_slider(60, "mousedown");
    on_slider(130, "mouseup");
    CHECK(desktop_shows(&display, "Lamina: a town of 1000"));
    desktop_do(&display, "key Escape");
    CHECK_INT(process_wait(&game), 0);
}

int main(int count, char **arguments) {
    const test_case cases[] = {TEST(the_slider_sets_the_count)};
    return desktop_main((desktop_test){&program, &display, &game}, count, arguments, cases,
                        LAM_COUNT(cases));
}
