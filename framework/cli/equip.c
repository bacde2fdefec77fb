#include "equip.h"

#ifdef CLI_HAS_LUA

#include <lamina/addons/lua.h>
#include <lamina/core/resource.h>

/* The add-on takes the place of its stand-ins, but a game that lacks it must not seem to have it.
 */
lam_status cli_equip(void *user, lam_world *world, bool has_names) {
    (void)user;
    const bool game_has_it = !has_names || lam_code_find(world, LAM_TASK_CODE, "lua", NULL);
    return game_has_it ? lam_lua_attach(world, NULL) : LAM_OK;
}

bool cli_check_script(lam_draft *draft, const lam_file *file) {
    if (lam_lua_is_data(draft, file)) {
        return false;
    }
    lam_lua_check(draft, file);
    return true;
}

#else

lam_status cli_equip(void *user, lam_world *world, bool has_names) {
    (void)user;
    (void)world;
    (void)has_names;
    return LAM_OK;
}

bool cli_check_script(lam_draft *draft, const lam_file *file) {
    lam_draft_fault_at(draft, (lam_place){file->path, 1, 1}, LAM_UNSUPPORTED,
                       "Lua was left out of this build");
    return true;
}

#endif
