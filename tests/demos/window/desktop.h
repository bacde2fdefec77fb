/* A display of the test's own, and a player's hands on it. */
#ifndef TESTS_DESKTOP_H
#define TESTS_DESKTOP_H

#include "process.h"
#include "support/harness.h"

typedef struct desktop {
    const char *xvfb, *xdotool; /* paths */
    process server;
    char window[32]; /* the id of the one that has the keys */
} desktop;

/* What a window test's cases share. */
typedef struct desktop_test {
    const char **program; /* is given the game's path */
    desktop *display;
    process *game;
} desktop_test;

/* A window test's whole main(): reads its arguments, runs its cases, and stops what they left. */
int desktop_main(desktop_test shared, int count, char **arguments, const test_case *cases,
                 size_t case_count);

/* Starts Xvfb, and points the environment at it and at the current folder for a game's own files.
 * Stop the server afterwards. */
void desktop_open(desktop *display);

/* Waits for a window with this word in its title, and gives it the keys. */
void desktop_focus(desktop *display, const char *word);

/* Runs one xdotool command, such as "key Return". */
void desktop_do(const desktop *display, const char *command);

void desktop_resize(const desktop *display, int width, int height);

/* Waits for the window to have exactly this title. */
bool desktop_shows(const desktop *display, const char *title);

#endif
