/* What the shell's files that use the inspector add-on share. */
#ifndef DEMOS_SHELL_INSPECTION_H
#define DEMOS_SHELL_INSPECTION_H

#include "inspect.h"

#include <lamina/addons/inspector.h>

typedef struct shell_inspection {
    lam_inspector *inspector;
    lam_canvas *page;   /* NULL if nobody looks */
    lam_vec2 screen;    /* the page's size in its screen units */
    lam_vec2 corner;    /* where the game's canvas lies on it */
    float pointer_unit; /* those units in one of the window's */
    lam_vec2 pointer;
    lam_camera camera; /* through which the game last showed the AI's world */
    bool has_scene;    /* the game's canvas is fitted to the free part */
    bool was_paused;
    bool shares_press; /* with the game, which must then hear of the release too */
} shell_inspection;

/* Fills in the match's worlds, the player's first, and returns how many. */
uint32_t shell_inspected_worlds(const shell_run *run, lam_inspected worlds[SHELL_MAX_WORLDS]);

/* The agent that a name means, in the first world that has one. "opponent/general" names the world
 * too. Null on failure. */
lam_agent shell_inspected_agent(shell_run *run, const char *name, uint32_t *world);

/* Whether the game's panels or the shell's bar lie at a point of the page. `user` is the run. */
bool shell_inspect_covers(void *user, lam_vec2 point);

/* ---- tune.c: before the inspector is made, and after ---- */

void shell_tune_define(shell_run *run, lam_inspector_def *def);
lam_status shell_tune_begin(shell_run *run);

#endif
