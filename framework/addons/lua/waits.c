/* The functions that span ticks. What a script wished for before one stands until that returns. */
#include "host.h"

#include <string.h>

static uint32_t deadline_of(lua_State *lua, int index) {
    const lami_call *call = lami_call_of(lua);
    const double seconds = luaL_optnumber(lua, index, HUGE_VAL);
    luaL_argcheck(lua, !isnan(seconds), index, "seconds cannot be nan");
    const double ticks = floor(seconds / (double)call->self->tick_seconds + 0.5);
    const double deadline = call->run->age + (seconds > 0 ? fmax(ticks, 1) : 0);
    return deadline < UINT32_MAX ? (uint32_t)deadline : UINT32_MAX;
}

static bool is_past(lua_State *lua, int deadline) {
    return lami_call_of(lua)->run->age >= lua_tointeger(lua, deadline);
}

static int yield(lua_State *lua, lua_KFunction next) {
    if (lami_call_of(lua)->ending) {
        return luaL_error(lua, "the function given to finally() cannot wait");
    }
    if (!lua_isyieldable(lua)) {
        return luaL_error(lua, "a function that is called to test or to compare cannot wait");
    }
    return lua_yieldk(lua, 0, 0, next);
}

/* Returns `count`, the number of results. */
static int carry_on(lua_State *lua, int count) {
    const lami_call *call = lami_call_of(lua);
    memset(call->run->wishes, 0, call->script->wish_bytes);
    call->run->awaited = 0;
    return count;
}

/* ---- Time and conditions ---- */

static int wake(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return carry_on(lua, 0);
}

static int wait_seconds(lua_State *lua) {
    const lami_call *call = lami_call_of(lua);
    const uint32_t deadline = lua_isnoneornil(lua, 1) ? 0 : deadline_of(lua, 1);
    if (lua_isyieldable(lua)) {
        call->run->wakes_at = deadline > call->run->age ? deadline : call->run->age + 1;
    }
    return yield(lua, wake);
}

/* Leaves what the function returns on the stack if that is true. */
static bool holds(lua_State *lua, int function) {
    lua_pushvalue(lua, function);
    lua_call(lua, 0, 1);
    const bool does = lua_toboolean(lua, -1);
    lua_pop(lua, !does);
    return does;
}

static int poll_condition(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    if (holds(lua, 1)) {
        return carry_on(lua, 1);
    }
    if (is_past(lua, 2)) {
        lua_pushboolean(lua, false);
        return carry_on(lua, 1);
    }
    return yield(lua, poll_condition);
}

static int wait_until(lua_State *lua) {
    luaL_argcheck(lua, lua_isfunction(lua, 1), 1, "write it as `function() return ... end`");
    const uint32_t deadline = deadline_of(lua, 2);
    lua_settop(lua, 1);
    lua_pushinteger(lua, deadline);
    return poll_condition(lua, LUA_OK, 0);
}

static int set_finally(lua_State *lua) {
    lami_call_for(lua, "finally");
    luaL_argexpected(lua, lua_isfunction(lua, 1) || lua_isnil(lua, 1), 1, "function");
    lua_settop(lua, 1);
    lami_keep(lua, LAMI_KEPT_FINALLY);
    return 0;
}

/* ---- Mail ---- */

void lami_inbox_remove(lua_State *lua, int index, lua_Integer at) {
    const lua_Integer length = (lua_Integer)lua_rawlen(lua, index);
    for (; at <= length; at++) {
        lua_rawgeti(lua, index, at + 2);
        lua_rawseti(lua, index, at);
    }
}

/* Pushes the oldest message of the topic at index 1, or nil. */
static bool take_message(lua_State *lua) {
    const int top = lua_gettop(lua);
    const int inbox = top + 1;
    const bool has_mail = lami_push_kept(lua, LAMI_KEPT_INBOX) == LUA_TTABLE;
    const lua_Integer length = has_mail ? (lua_Integer)lua_rawlen(lua, inbox) : 0;
    lami_charge(lua, (double)length);
    for (lua_Integer at = 1; at < length; at += 2) {
        lua_rawgeti(lua, inbox, at);
        if (lua_rawequal(lua, -1, 1)) {
            lua_rawgeti(lua, inbox, at + 1);
            lami_inbox_remove(lua, inbox, at);
            return true;
        }
        lua_pop(lua, 1);
    }
    lua_settop(lua, top);
    lua_pushnil(lua);
    return false;
}

static int poll_inbox(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    lua_settop(lua, 2);
    return take_message(lua) || is_past(lua, 2) ? carry_on(lua, 1) : yield(lua, poll_inbox);
}

static int receive(lua_State *lua) {
    const lami_call *call = lami_call_for(lua, "receive");
    const char *name = luaL_checkstring(lua, 1);
    const lami_port *port = lami_port_find(call->script->hearing, name);
    if (!port) {
        return lami_refuse_port(lua, call->script->hearing, "topic", name);
    }
    const uint32_t deadline = deadline_of(lua, 2);
    lua_settop(lua, 0);
    lua_pushinteger(lua, port->id);
    lua_pushinteger(lua, deadline);
    if (is_past(lua, 2)) {
        take_message(lua);
        return 1;
    }
    return poll_inbox(lua, LUA_OK, 0);
}

/* ---- A task's own tasks. The script only says what it wants; task.c runs them ---- */

static uint64_t check_child(lua_State *lua, const char *word, bool is_change) {
    const lami_script *script = lami_call_for(lua, word)->script;
    lam_hint hint = {luaL_checkstring(lua, 1)};
    for (uint32_t i = 0; i < script->child_count; i++) {
        const lami_child *child = &script->children[i];
        if (child->is_change == is_change && strcmp(child->name, hint.typed) == 0) {
            return (uint64_t)1 << i;
        }
    }
    for (uint32_t i = 0; i < script->child_count; i++) {
        lam_hint_offer(&hint, script->children[i].name);
    }
    const char *advice =
        is_change ? "; write its name directly in go_to()" : "; list it under `tasks`";
    return (uint64_t)luaL_error(lua, "the script knows no %s '%s'%s", is_change ? "state" : "task",
                                hint.typed, *lam_hint_text(&hint) ? lam_hint_text(&hint) : advice);
}

static int start_child(lua_State *lua) {
    lami_call_of(lua)->run->wanted |= check_child(lua, "start", false);
    return 0;
}

static void halt(lami_run *run, uint64_t child) {
    run->to_halt |= child;
    run->wanted &= ~child;
}

static int stop_child(lua_State *lua) {
    halt(lami_call_of(lua)->run, check_child(lua, "stop", false));
    return 0;
}

static int is_running(lua_State *lua) {
    lua_pushboolean(lua,
                    (lami_call_of(lua)->run->wanted & check_child(lua, "running", false)) != 0);
    return 1;
}

/* The stack has the child's bit, and the function that ends it early or nil. */
static int poll_child(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    lami_run *run = lami_call_of(lua)->run;
    const uint64_t child = (uint64_t)lua_tointeger(lua, 1);
    if (!(run->wanted & child)) {
        lua_pushboolean(lua, (run->succeeded & child) != 0);
        return carry_on(lua, 1);
    }
    if (!lua_isnil(lua, 2) && holds(lua, 2)) {
        halt(run, child);
        lua_pushnil(lua);
        return carry_on(lua, 1);
    }
    run->awaited = child;
    return yield(lua, poll_child);
}

static int run_child(lua_State *lua) {
    const uint64_t child = check_child(lua, "run", false);
    luaL_argexpected(lua, lua_isnoneornil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    lua_settop(lua, 2);
    lua_pushinteger(lua, (lua_Integer)child);
    lua_replace(lua, 1);
    lami_call_of(lua)->run->wanted |= child;
    return poll_child(lua, LUA_OK, 0);
}

/* The machine halts the script as it leaves the state. One in another region carries on. */
static int go_to(lua_State *lua) {
    lami_call_of(lua)->run->wanted |= check_child(lua, "go_to", true);
    lua_settop(lua, 0);
    return wait_seconds(lua);
}

void lami_open_waits(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"wait", wait_seconds},   {"wait_until", wait_until},
        {"finally", set_finally}, {"receive", receive},
        {"start", start_child},   {"stop", stop_child},
        {"running", is_running},  {"run", run_child},
        {"go_to", go_to},         {NULL, NULL},
    };
    luaL_setfuncs(lua, functions, 0);
}
