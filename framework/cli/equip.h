/* The add-ons that the worlds of `check` and `graph` get. */
#ifndef LAMINA_CLI_EQUIP_H
#define LAMINA_CLI_EQUIP_H

#include <lamina/addons/data.h>

/* For lam_data_check_def. */
lam_status cli_equip(void *user, lam_world *world, bool has_names);

#endif
