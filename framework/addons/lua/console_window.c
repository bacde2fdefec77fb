#include "console_window.h"

#include <lamina/core/agent.h>

lam_agent lami_window_agent_at(lua_State *lua, int index) {
    const uint64_t bits = (uint64_t)lua_tointeger(lua, index);
    return (lam_agent){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

lam_agent lami_window_owner(lua_State *lua) {
    const lam_agent agent = lami_window_agent_at(lua, lua_upvalueindex(1));
    if (!lam_agent_exists(lami_console_of(lua)->world, agent)) {
        luaL_error(lua, "no agent is chosen; choose one, or find one with agents()");
    }
    return agent;
}

void lami_window_make(lua_State *lua, const lami_window_kind *kind, lam_agent agent,
                      const char *path) {
    const luaL_Reg events[] = {{"__index", kind->read},
                               {"__newindex", kind->write},
                               {kind->shown ? LAMI_SHOWN : NULL, kind->shown},
                               {NULL, NULL}};
    lua_newtable(lua);
    lami_push_agent(lua, agent);
    lua_pushstring(lua, path);
    luaL_setfuncs(lua, events, 2);
    lua_setmetatable(lua, -2);
}

void lami_window_push(lua_State *lua, const lami_window_kind *kind, lam_agent agent,
                      const char *path) {
    lua_newuserdatauv(lua, 0, 0);
    lami_window_make(lua, kind, agent, path);
}

const char *lami_window_path(lua_State *lua) {
    return lua_pushfstring(lua, "%s%s", lua_tostring(lua, lua_upvalueindex(2)),
                           lami_push_text(lua, 2, NULL));
}

int lami_window_refuse_write(lua_State *lua) {
    return luaL_error(lua, "'%s' can only be read here; set a trait or post a message",
                      lami_push_text(lua, 2, NULL));
}

int lami_window_refuse_unknown(lua_State *lua, lam_listing among, const char *noun,
                               const char *name) {
    lam_hint hint = {name};
    while (lam_world_next_listed(lami_console_of(lua)->world, &among)) {
        lami_charge(lua, LAMI_STEPS_PER_NAME);
        lam_hint_offer(&hint, among.name);
    }
    return luaL_error(lua, "there is no %s '%s'%s", noun, name, lam_hint_text(&hint));
}

lami_edit *lami_edit_new(lua_State *lua, size_t size) {
    lami_console *console = lami_console_of(lua);
    lami_charge(lua, LAMI_STEPS_PER_EDIT + (double)size / sizeof(float));
    lami_edit *edit = lam_arena_allocate(&console->arena, 1, sizeof *edit);
    void *value = lam_arena_allocate(&console->arena, size + 1, 1);
    if (!edit || !value) {
        console->sandbox.meter->broken = LAMI_CAP_ALLOCATOR;
        luaL_error(lua, "out of memory");
        return NULL;
    }
    edit->value = value;
    return edit;
}

void lami_edit_keep(lami_console *console, lami_edit *edit) {
    *console->end = edit;
    console->end = &edit->next;
    console->edit_count++;
}
