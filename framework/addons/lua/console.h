/* One line at the console. What it changes is only noted, and is done once the line has ended well.
 */
#ifndef LAMINA_ADDONS_LUA_CONSOLE_H
#define LAMINA_ADDONS_LUA_CONSOLE_H

#include "host.h"

/* A fact to set, or a message to post. */
typedef struct lami_edit {
    lam_agent agent;
    lam_fact fact; /* null for a message */
    const lam_table *table;
    uint32_t count;
    void *value;
    lam_post post;
    struct lami_edit *next;
} lami_edit;

typedef struct lami_console {
    lami_sandbox sandbox; /* first, so that a Lua state leads here */
    lam_lua_console_def def;
    lam_world *world;
    lam_agent agent;
    lami_source source;
    lam_writer said;
    lam_writer name;
    lam_arena arena;
    lami_edit *edits, **end;
    uint32_t edit_count;
    lami_mishap mishap;
    bool has_failed;
} lami_console;

/* In a metatable: a function that gives the plain table or text by which its owner is shown. */
#define LAMI_SHOWN "__shown"

static inline lami_console *lami_console_of(lua_State *lua) {
    return (lami_console *)lami_sandbox_of(lua);
}

/* Adds the globals that reach the world to the table on top of the stack. */
void lami_open_console(lua_State *lua);

/* Good until the next call. */
const char *lami_console_name(lami_console *console, lam_agent agent);

/* Appends a value to what is said, and ends the line. */
void lami_console_show(lua_State *lua, int index);

#endif
