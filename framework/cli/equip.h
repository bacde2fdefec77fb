/* What `check` and `graph` take from the other add-ons, where the build has them. */
#ifndef LAMINA_CLI_EQUIP_H
#define LAMINA_CLI_EQUIP_H

#include <lamina/addons/data.h>

/* For lam_data_check_def. */
lam_status cli_equip(void *user, lam_world *world, bool has_names);

/* Checks a Lua file if it is a script. Returns false, having done nothing, if it is data. */
bool cli_check_script(lam_draft *draft, const lam_file *file);

#endif
