/* Libraries, which all agents share and so none may change. One is an empty table, with contents
 * that only its metatable knows. */
#include "sandbox.h"

#include <string.h>

bool lami_is_among(const char *name, const char *list) {
    for (lam_word word; lam_word_next(&list, &word);) {
        if (strcmp(word.text, name) == 0) {
            return true;
        }
    }
    return false;
}

bool lami_push_contents(lua_State *lua, int index) {
    const int table = lua_absindex(lua, index);
    if (lua_getmetatable(lua, table)) {
        if (lua_rawgeti(lua, -1, LAMI_META_CONTENTS) == LUA_TTABLE) {
            lua_remove(lua, -2);
            return true;
        }
        lua_pop(lua, 2);
    }
    lua_pushvalue(lua, table);
    return false;
}

/* In order, since of two names that are equally near the first is chosen. */
void lami_offer_keys(lua_State *lua, int index, lam_hint *hint) {
    const double steps_per_offer = 10;
    lami_push_keys(lua, index);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        if (lua_type(lua, -1) == LUA_TSTRING) {
            lami_charge(lua, steps_per_offer);
            lam_hint_offer(hint, lua_tostring(lua, -1));
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}

static int refuse_change(lua_State *lua) {
    return luaL_error(lua, "'%s' cannot be set in %s", lami_push_text(lua, 2, NULL),
                      lua_tostring(lua, lua_upvalueindex(1)));
}

static int refuse_unknown(lua_State *lua) {
    lam_hint hint = {lami_push_text(lua, 2, NULL)};
    lami_offer_keys(lua, 1, &hint);
    return luaL_error(lua, "%s has no '%s'%s", lua_tostring(lua, lua_upvalueindex(1)), hint.typed,
                      lam_hint_text(&hint));
}

static int give_name(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

void lami_set_event(lua_State *lua, const char *event, lua_CFunction function, const char *text) {
    lua_pushstring(lua, text);
    lua_pushcclosure(lua, function, 1);
    lua_setfield(lua, -2, event);
}

void lami_refuse_unknown_keys(lua_State *lua, const char *name) {
    lua_newtable(lua);
    lami_set_event(lua, "__index", refuse_unknown, name);
    lua_setmetatable(lua, -2);
}

void lami_add_library(lua_State *lua, const char *name) {
    const int contents = lua_gettop(lua);
    lami_refuse_unknown_keys(lua, name);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, contents);
    lua_rawseti(lua, -2, LAMI_META_CONTENTS);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, -2, "__index");
    lami_set_event(lua, "__newindex", refuse_change, name);
    lua_setmetatable(lua, -2);
    lua_setfield(lua, contents - 1, name);
    lua_pop(lua, 1);
}

void lami_add_window(lua_State *lua, const char *name, lua_CFunction read, lua_CFunction write) {
    lua_newuserdatauv(lua, 0, 0);
    lua_newtable(lua);
    lami_set_event(lua, "__index", read, "");
    lami_set_event(lua, "__newindex", write ? write : refuse_change, write ? "" : name);
    lami_set_event(lua, "__tostring", give_name, name);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__name");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, name);
}

void lami_borrow_library(lua_State *lua, lua_CFunction open, const char *names) {
    lua_newtable(lua);
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    for (lam_word word; lam_word_next(&names, &word);) {
        lua_getfield(lua, -1, word.text);
        lua_setfield(lua, -3, word.text);
    }
    lua_pop(lua, 1);
}

void lami_wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

/* Directly, so that its errors name the function that the script called. */
int lami_call_wrapped(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}
