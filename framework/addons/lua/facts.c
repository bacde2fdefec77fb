/* The global `facts`. What is read is a copy, so it stays as it was however long a script keeps it.
 */
#include "host.h"

#include <lamina/base/number.h>

#include <string.h>

static int read_fact(lua_State *lua);
static int write_fact(lua_State *lua);

/* From a metamethod, whose upvalue is the path of the fact that was indexed. */
static lam_word path_of_key(lua_State *lua) {
    const char *above = lua_tostring(lua, lua_upvalueindex(1));
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
    const size_t length = strlen(key);
    lam_word path;
    if (!*above && length < sizeof path.text) {
        memcpy(path.text, key, length + 1);
    } else {
        lam_format(path.text, sizeof path.text, "%s%s%s", above, *above ? "." : "", key);
    }
    return path;
}

static int refuse_unknown(lua_State *lua, const char *path) {
    lam_hint hint = {path};
    for (const lami_fact_node *node = lami_call_of(lua)->script->facts; node; node = node->next) {
        lami_charge(lua, 1);
        lam_hint_offer(&hint, node->path);
    }
    return luaL_error(lua, "there is no fact '%s', or the script does not spell out its name%s",
                      path, lam_hint_text(&hint));
}

static void push_copy(lua_State *lua, const lam_self *self, const lami_fact_node *node) {
    const void *value = lam_self_fact(self, node->slot);
    if (!node->table) {
        lua_newtable(lua);
    } else if (node->percept.id != 0) {
        const uint32_t count = ((const lam_percept *)lam_self_fact(self, node->percept))->count;
        lami_push_records(lua, node->table, value,
                          count < node->slot.count ? count : node->slot.count);
    } else if (node->slot.count != 1) {
        lami_push_records(lua, node->table, value, node->slot.count);
    } else {
        lami_push_record(lua, node->table, value);
    }
    if (node->has_children && lua_istable(lua, -1)) {
        lua_createtable(lua, 0, 2);
        lami_set_event(lua, "__index", read_fact, node->path);
        lami_set_event(lua, "__newindex", write_fact, node->path);
        lua_setmetatable(lua, -2);
    }
}

static int read_fact(lua_State *lua) {
    lami_call *call = lami_call_of(lua);
    const lam_word path = path_of_key(lua);
    const lami_fact_node *node = lami_fact_node_find(call->script, path.text);
    if (!node) {
        return lua_istable(lua, 1) ? 0 : refuse_unknown(lua, path.text);
    }
    if (call->self->tracing && lam_self_fact_cause(call->self, node->slot).id != 0) {
        call->prompt = lam_self_fact_cause(call->self, node->slot);
    }
    if (node->table && lami_is_plain(node->table) && node->slot.count == 1) {
        push_copy(lua, call->self, node);
        return 1;
    }
    /* So that `facts.rocks.all[i]` in a loop copies the list once. */
    if (lami_push_kept(lua, LAMI_KEPT_CACHE) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lami_keep(lua, LAMI_KEPT_CACHE);
    }
    const int cache = lua_gettop(lua);
    if (lua_rawgeti(lua, cache, node->number) == LUA_TNIL) {
        push_copy(lua, call->self, node);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, cache, node->number);
    }
    return 1;
}

static int write_fact(lua_State *lua) {
    const lami_call *call = lami_call_of(lua);
    const lam_word path = path_of_key(lua);
    const lami_fact_node *node = lami_fact_node_find(call->script, path.text);
    if (!node && lua_istable(lua, 1)) {
        lua_rawset(lua, 1);
        return 0;
    }
    if (!node) {
        return refuse_unknown(lua, path.text);
    }
    if (!node->writable) {
        return luaL_error(lua, "'%s' is not this script's to write", path.text);
    }
    const lam_own_slot own = {node->slot};
    lami_read_record(lua, 3, node->table, lam_self_edit(call->self, own), path.text, true);
    lam_self_explain(call->self, own);
    return 0;
}

void lami_open_facts(lua_State *lua) {
    lami_add_window(lua, "facts", read_fact, write_fact);
}
