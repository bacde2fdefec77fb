/* Changes that a person makes to a running match, and the file of --tuning. docs/tuning.md is the
 * manual. None of this needs the inspector, as any build must replay what another recorded.
 */
#ifndef DEMOS_SHELL_TUNE_H
#define DEMOS_SHELL_TUNE_H

#include "run.h"

/* ---- change.c ---- */

/* Where a tuning value is as the match has it now; and as it would be with no override. */
const void *shell_tuning_source(const shell_session *session, const shell_setting *setting);
const void *shell_tuning_usual(const shell_session *session);

/* Why the match cannot take a change to it, or NULL. */
const char *shell_tuning_fixed(const shell_session *session, const char *name);

/* Gives the recipe the tuning that the match has now, for the next to start with. */
void shell_tuning_carry(const shell_session *session, shell_recipe *recipe);

/* Each makes a change and records it, or leaves the run's own error alone and fills in `error`.
 * Each is refused in a replay. A world is given by its index among the match's. */
lam_status shell_run_may_change(const shell_run *run, lam_error *error);
lam_status shell_run_tune(shell_run *run, const char *name, const char *value, lam_error *error);
lam_status shell_run_set_trait(shell_run *run, uint32_t world, lam_agent agent, const char *name,
                               float value, lam_error *error);

/* As lam_lua_console(). A line that only reads is not recorded, and is taken in a replay too. */
lam_status shell_run_console(shell_run *run, uint32_t world, lam_agent agent, const char *line,
                             lam_writer *answer);

/* ---- tune_file.c ---- */

/* Puts the values of --tuning in the recipe, and then those of --set again. */
lam_status shell_run_read_tuning(shell_run *run);

#endif
