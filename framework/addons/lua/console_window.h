/* A window is a value at the console whose keys are looked up in the world. Its functions have an
 * agent and a path as their upvalues. */
#ifndef LAMINA_ADDONS_LUA_CONSOLE_WINDOW_H
#define LAMINA_ADDONS_LUA_CONSOLE_WINDOW_H

#include "console.h"

#include <lamina/core/inventory.h>

#define LAMI_STEPS_PER_EDIT 100.0
#define LAMI_STEPS_PER_NAME 5.0

typedef struct lami_window_kind {
    lua_CFunction read, write, shown;
} lami_window_kind;

extern const lami_window_kind lami_facts_window;

lam_agent lami_window_agent_at(lua_State *lua, int index);
lam_agent lami_window_owner(lua_State *lua);

/* Makes the value on top of the stack one. */
void lami_window_make(lua_State *lua, const lami_window_kind *kind, lam_agent agent,
                      const char *path);
void lami_window_push(lua_State *lua, const lami_window_kind *kind, lam_agent agent,
                      const char *path);
const char *lami_window_path(lua_State *lua);

/* Each raises an error. */
int lami_window_refuse_write(lua_State *lua);
int lami_window_refuse_unknown(lua_State *lua, lam_listing among, const char *noun,
                               const char *name);

/* With room for a value of that size. It is made once the line ends well, if it has been kept. */
lami_edit *lami_edit_new(lua_State *lua, size_t size);
void lami_edit_keep(lami_console *console, lami_edit *edit);

#endif
