#include "equip.h"

lam_status cli_equip(void *user, lam_world *world, bool has_names) {
    (void)user;
    (void)world;
    (void)has_names;
    return LAM_OK;
}
