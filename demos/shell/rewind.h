/* Going back in a run's match. It keeps its past if it has an inspector that someone can see, or
 * if `keeps_past` is set. In a build without that add-on it has none.
 */
#ifndef DEMOS_SHELL_REWIND_H
#define DEMOS_SHELL_REWIND_H

#include "run.h"

#include <lamina/addons/inspector/rewind.h>

/* Each leaves its failure in the run's error. */

/* Before a match's first tick, and before it is destroyed. */
lam_status shell_rewind_begin(shell_run *run);
void shell_rewind_end(shell_run *run);

/* The session's next tick. In the past it is the recorded one, whatever the moment. */
lam_status shell_rewind_step(shell_run *run, const shell_moment *moment);

/* A replay's reaches to the end of its recording. */
lam_timeline_span shell_rewind_span(const shell_run *run);

/* Whether the next tick has been run before. */
bool shell_rewind_is_past(const shell_run *run);

/* It may replace the match, its worlds and its view. If `seconds` is above 0, it stops short after
 * so long on the wall clock. */
lam_status shell_rewind_seek(shell_run *run, uint32_t tick, double seconds);

/* Drops the ticks that followed, from the files too. A replay becomes a game. The data files are
 * then as they were at this tick, until the next polls. */
lam_status shell_rewind_branch(shell_run *run);

/* Goes to the last tick that was run. */
lam_status shell_rewind_return(shell_run *run);

lam_rewind_statistics shell_rewind_measure(const shell_run *run);

/* For the inspector. */
lam_timeline shell_rewind_timeline(shell_run *run);

#endif
