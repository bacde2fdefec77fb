/* `pairs`, `next` and the table library: in a fixed order, and paid for by the item. */
#include "sandbox.h"

#include <lualib.h>

/* Whether the value below the top comes before the top one. */
typedef bool comes_first(lua_State *lua);

static void merge(lua_State *lua, int from, int to, lua_Integer left, lua_Integer width,
                  lua_Integer count, comes_first *before) {
    const lua_Integer middle = left + width <= count ? left + width : count + 1;
    const lua_Integer end = middle + width <= count ? middle + width : count + 1;
    lua_Integer right = middle;
    for (lua_Integer out = left; out < end; out++) {
        bool takes_right = left >= middle;
        if (!takes_right && right < end) {
            lua_rawgeti(lua, from, right);
            lua_rawgeti(lua, from, left);
            takes_right = before(lua);
            lua_pop(lua, 2);
        }
        lua_rawgeti(lua, from, takes_right ? right++ : left++);
        lua_rawseti(lua, to, out);
    }
}

/* Replaces the list on top with a sorted one. Equals keep their order. */
static void merge_sort(lua_State *lua, lua_Integer count, comes_first *before) {
    const int list = lua_gettop(lua);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer width = 1; width < count; width *= 2) {
        lami_charge(lua, 2 * (double)count);
        for (lua_Integer left = 1; left <= count; left += 2 * width) {
            merge(lua, list, list + 1, left, width, count, before);
        }
        lua_insert(lua, list);
    }
    lua_pop(lua, 1);
}

/* ---- The order of keys: numbers, texts, false, true ---- */

static int rank_of_key(lua_State *lua, int index) {
    const int type = lua_type(lua, index);
    if (type == LUA_TBOOLEAN) {
        return 2 + lua_toboolean(lua, index);
    }
    if (type != LUA_TNUMBER && type != LUA_TSTRING) {
        luaL_error(lua, "only numbers, texts and booleans have an order, so a table with other "
                        "keys cannot be stepped through; keep such things in a list");
    }
    return type == LUA_TSTRING;
}

static bool key_precedes(lua_State *lua, int first, int second) {
    const int rank = rank_of_key(lua, first);
    const int other = rank_of_key(lua, second);
    return rank != other ? rank < other : rank < 2 && lua_compare(lua, first, second, LUA_OPLT);
}

static bool key_comes_first(lua_State *lua) {
    return key_precedes(lua, -2, -1);
}

/* The charges here depend on the keys alone, and not on the order in which Lua holds them. */
static double steps_for_key(lua_State *lua) {
    const size_t bytes_per_step = 16;
    const size_t steps = rank_of_key(lua, -1) == 1 ? lua_rawlen(lua, -1) / bytes_per_step : 0;
    return (double)(steps + 1);
}

void lami_push_keys(lua_State *lua, int index) {
    lami_push_contents(lua, index);
    const int table = lua_gettop(lua);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pop(lua, 1);
        lami_charge(lua, steps_for_key(lua));
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, table + 1, ++count);
    }
    merge_sort(lua, count, key_comes_first);
    lua_remove(lua, table);
}

static int next_in_order(lua_State *lua) {
    enum {
        AFTER = 2,
        CONTENTS,
        BEST
    };
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, AFTER);
    lami_push_contents(lua, 1);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, CONTENTS);) {
        lua_pop(lua, 1);
        lami_charge(lua, steps_for_key(lua));
        if ((lua_isnil(lua, AFTER) || key_precedes(lua, AFTER, -1)) &&
            (lua_isnil(lua, BEST) || key_precedes(lua, -1, BEST))) {
            lua_copy(lua, -1, BEST);
        }
    }
    if (lua_isnil(lua, BEST)) {
        return 1;
    }
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, CONTENTS);
    return 2;
}

/* Its upvalues are the contents, their keys and how many are done. */
static int step_pairs(lua_State *lua) {
    lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
    for (; lua_rawgeti(lua, lua_upvalueindex(2), done + 1) != LUA_TNIL; done++) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, done + 1);
            lua_replace(lua, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(lua, 2);
        lami_charge(lua, 1);
    }
    return 1;
}

static int pairs_in_order(lua_State *lua) {
    lua_settop(lua, 1);
    luaL_checktype(lua, 1, LUA_TTABLE);
    lami_push_contents(lua, 1);
    lami_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
    return 1;
}

/* ---- The library ---- */

static bool item_comes_first(lua_State *lua) {
    if (lua_isnil(lua, 2)) {
        return lua_compare(lua, -2, -1, LUA_OPLT);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_call(lua, 2, 1);
    const bool first = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return first;
}

static int sort_stably(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnoneornil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    lua_settop(lua, 2);
    const lua_Integer count = luaL_len(lua, 1);
    lami_charge(lua, (double)count);
    lua_newtable(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    merge_sort(lua, count, item_comes_first);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, 3, i);
        lua_seti(lua, 1, i);
    }
    return 0;
}

static lua_Integer list_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    return luaL_len(lua, 1);
}

static void charge_span(lua_State *lua, lua_Integer first, lua_Integer last) {
    /* As unsigned, because near the ends of the range a double cannot tell the two apart. */
    lami_charge(lua, last > first ? (double)((lua_Unsigned)last - (lua_Unsigned)first) : 0);
}

static int insert_item(lua_State *lua) {
    if (lua_gettop(lua) > 2) {
        charge_span(lua, luaL_checkinteger(lua, 2), list_length(lua));
    }
    return lami_call_wrapped(lua);
}

static int remove_item(lua_State *lua) {
    const lua_Integer length = list_length(lua);
    charge_span(lua, luaL_optinteger(lua, 2, length), length);
    return lami_call_wrapped(lua);
}

static int move_items(lua_State *lua) {
    const lua_Integer first = luaL_checkinteger(lua, 2);
    charge_span(lua, first, luaL_checkinteger(lua, 3));
    return lami_call_wrapped(lua);
}

static int unpack_items(lua_State *lua) {
    const lua_Integer first = luaL_optinteger(lua, 2, 1);
    charge_span(lua, first, luaL_optinteger(lua, 3, list_length(lua)));
    return lami_call_wrapped(lua);
}

static int concatenate_items(lua_State *lua) {
    const lua_Integer first = luaL_optinteger(lua, 3, 1);
    charge_span(lua, first, luaL_optinteger(lua, 4, list_length(lua)));
    return lami_call_wrapped(lua);
}

void lami_open_tables(lua_State *lua) {
    lua_pushcfunction(lua, pairs_in_order);
    lua_setfield(lua, -2, "pairs");
    lua_pushcfunction(lua, next_in_order);
    lua_setfield(lua, -2, "next");
    lami_borrow_library(lua, luaopen_table, "concat insert move pack remove unpack");
    lami_wrap(lua, "concat", concatenate_items);
    lami_wrap(lua, "insert", insert_item);
    lami_wrap(lua, "move", move_items);
    lami_wrap(lua, "remove", remove_item);
    lami_wrap(lua, "unpack", unpack_items);
    lua_pushcfunction(lua, sort_stably);
    lua_setfield(lua, -2, "sort");
    lami_add_library(lua, "table");
}
