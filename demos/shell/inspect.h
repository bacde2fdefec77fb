/* The inspector in a run. While it is open the game is drawn smaller, in the part of the window
 * that its panels leave free. In a build without that add-on these do nothing.
 */
#ifndef DEMOS_SHELL_INSPECT_H
#define DEMOS_SHELL_INSPECT_H

#include "devices.h"
#include "hud.h"

/* Each leaves its failure in the run's error. */

/* Makes it, if the run has a window or its options ask for it. The run's canvas comes first. */
lam_status shell_inspect_begin(shell_run *run);
void shell_inspect_end(shell_run *run);

/* After a match is made, and before it is destroyed. */
lam_status shell_inspect_attach(shell_run *run);
void shell_inspect_detach(shell_run *run);

void shell_inspect_after_tick(shell_run *run);

/* Opens it as --inspect says. */
lam_status shell_inspect_open(shell_run *run);

/* Returns whether it took the event. */
bool shell_inspect_handle(shell_run *run, const SDL_Event *event);

/* Passes a pause, or its end, from whichever of the shell and the inspector made it to the other.
 * Takes and returns the shell's. */
bool shell_inspect_share_pause(shell_run *run, bool paused);

/* While paused: whether the user has asked for one tick. */
bool shell_inspect_wants_step(shell_run *run);

/* The canvas that fills the window: the run's own, unless the inspector is open. */
lam_canvas *shell_inspect_page(const shell_run *run);

/* Once the page has its size: fits the run's canvas, and the pointer, to the free part of it.
 * `devices` may be NULL. */
lam_status shell_inspect_fit(shell_run *run, shell_devices *devices);

/* As shell_draw_frame(), with the inspector round it. Returns the canvas that has the picture. */
lam_canvas *shell_inspect_draw(shell_run *run, const shell_hud *hud);

/* Appends what it is showing, if it is open, to the window's title. */
void shell_inspect_title(const shell_run *run, lam_writer *title);

/* Gives back what showing made. */
void shell_inspect_leave_renderer(shell_run *run);

#endif
