/* The basic functions: those of Lua's that are safe, and safe versions of the others. */
#include "sandbox.h"

#include <lualib.h>
#include <math.h>

/* ---- Text ---- */

const char *lami_push_text(lua_State *lua, int index, size_t *length) {
    const int type = lua_type(lua, index);
    index = lua_absindex(lua, index);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
        lua_pushliteral(lua, "nan"); /* its sign differs between processors */
    } else if (type != LUA_TTABLE && type != LUA_TFUNCTION) {
        luaL_tolstring(lua, index, NULL);
    } else if (!luaL_callmeta(lua, index, "__tostring")) {
        lua_pushstring(lua, lua_typename(lua, type));
    } else if (!lua_isstring(lua, -1)) {
        luaL_error(lua, "'__tostring' must return a text");
    }
    return lua_tolstring(lua, -1, length);
}

static int to_text(lua_State *lua) {
    luaL_checkany(lua, 1);
    lami_push_text(lua, 1, NULL);
    return 1;
}

static int to_number(lua_State *lua) {
    lami_charge(lua, lua_type(lua, 1) == LUA_TSTRING ? (double)lua_rawlen(lua, 1) : 0);
    return lami_call_wrapped(lua);
}

static int print_line(lua_State *lua) {
    const double steps_per_line = 100;
    const int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        lami_push_text(lua, i, NULL);
        luaL_addvalue(&line);
    }
    lami_charge(lua, steps_per_line + (double)luaL_bufflen(&line));
    luaL_pushresult(&line);
    lami_sandbox_print(lua, lua_tostring(lua, -1));
    return 0;
}

/* ---- Protected calls, which let a broken cap through ---- */

/* Below the results lies the handler, or nil. It runs once the stack has unwound: Lua would run it
 * within the hook that raised the error, where nothing is counted. */
static int finish_protected_call(lua_State *lua, int status, lua_KContext context) {
    (void)context;
    lami_meter *meter = lami_sandbox_of(lua)->meter;
    const bool succeeded = status == LUA_OK || status == LUA_YIELD;
    if (status == LUA_ERRMEM && meter->broken == LAMI_CAP_NONE) {
        meter->broken = meter->refused != LAMI_CAP_NONE ? meter->refused : LAMI_CAP_ALLOCATOR;
    }
    if (meter->broken != LAMI_CAP_NONE) {
        return lua_error(lua);
    }
    luaL_checkstack(lua, 2, NULL);
    if (!succeeded && !lua_isnil(lua, 1)) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, -2);
        lua_call(lua, 1, 1);
    }
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

static int call_under_handler(lua_State *lua) {
    const double steps_per_call = 10;
    lami_charge(lua, steps_per_call);
    const int status =
        lua_pcallk(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0, 0, finish_protected_call);
    return finish_protected_call(lua, status, 0);
}

static int protected_call(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushnil(lua);
    lua_insert(lua, 1);
    return call_under_handler(lua);
}

static int handled_call(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    return call_under_handler(lua);
}

/* ---- Metatables ---- */

static const char *const allowed_events[] = {
    "__index", "__newindex", "__call", "__tostring", "__eq",  "__lt",  "__le",     "__add",
    "__sub",   "__mul",      "__div",  "__idiv",     "__mod", "__unm", "__concat",
};

/* These run when the collector chooses, run outside the meter, or would mislead the checks. */
static const char *const refused_events[] = {"__gc",  "__close", "__mode",
                                             "__len", "__pow",   "__pairs"};

/* A class is often given its __index only after its first object is made. */
static int ask_class(lua_State *lua) {
    lua_pushliteral(lua, "__index");
    const int type = lua_rawget(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    if (type == LUA_TFUNCTION) {
        lua_call(lua, 2, 1);
    } else if (type == LUA_TNIL) {
        lua_pushnil(lua);
    } else {
        lua_gettable(lua, 1);
    }
    return 1;
}

/* The table gets a copy, so that nothing can be added to its metatable afterwards. */
static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    if (lami_push_contents(lua, 1)) {
        return luaL_error(lua, "this table is shared by all agents, so it cannot be changed");
    }
    lua_pop(lua, 1);
    if (lua_istable(lua, 2)) {
        lami_charge(lua, LAM_COUNT(allowed_events) + LAM_COUNT(refused_events));
        lami_push_contents(lua, 2);
        for (uint32_t i = 0; i < LAM_COUNT(refused_events); i++) {
            lua_pushstring(lua, refused_events[i]);
            if (lua_rawget(lua, 3) != LUA_TNIL) {
                return luaL_error(lua, "scripts cannot use '%s'", refused_events[i]);
            }
            lua_pop(lua, 1);
        }
        lua_newtable(lua);
        for (uint32_t i = 0; i < LAM_COUNT(allowed_events); i++) {
            lua_pushstring(lua, allowed_events[i]);
            lua_rawget(lua, 3);
            lua_setfield(lua, 4, allowed_events[i]);
        }
        if (lua_getfield(lua, 4, "__index") == LUA_TNIL) {
            lua_pushvalue(lua, 3);
            lua_pushcclosure(lua, ask_class, 1);
            lua_setfield(lua, 4, "__index");
        }
        lua_settop(lua, 4);
        lua_pushvalue(lua, 2);
        lua_rawseti(lua, 4, LAMI_META_CLASS);
    }
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

static int get_metatable(lua_State *lua) {
    if (lua_istable(lua, 1) && lua_getmetatable(lua, 1)) {
        lua_rawgeti(lua, -1, LAMI_META_CLASS);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

/* ---- Globals that do not exist ---- */

const char *lami_absence_text(const char *name) {
    if (lami_is_among(name, "io os package require dofile loadfile load debug")) {
        return "; scripts are sandboxed, with no files, process, loading or debugging";
    }
    if (lami_is_among(name, "_G collectgarbage rawget rawset rawlen utf8 warn")) {
        return "; scripts do without this part of Lua";
    }
    return lami_is_among(name, "coroutine") ? "; a script is a coroutine already: use wait()" : "";
}

void lami_open_basics(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"tostring", to_text},
        {"print", print_line},
        {"pcall", protected_call},
        {"xpcall", handled_call},
        {"setmetatable", set_metatable},
        {"getmetatable", get_metatable},
        {NULL, NULL},
    };
    lami_borrow_library(lua, luaopen_base, "assert error ipairs rawequal select tonumber type");
    lua_replace(lua, -2);
    lami_wrap(lua, "tonumber", to_number);
    luaL_setfuncs(lua, functions, 0);
}
