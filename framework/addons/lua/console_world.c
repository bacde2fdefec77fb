/* The world as a line at the console sees it. Nothing here changes it. */
#include "console_window.h"

#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/inventory.h>
#include <lamina/core/signal.h>
#include <lamina/core/standard.h>

#include <string.h>

typedef union payload {
    uint8_t bytes[LAM_MAX_PAYLOAD];
    max_align_t alignment;
} payload;

/* ---- Signals ---- */

static void push_signal(lua_State *lua, lam_agent agent, const lam_listing *signal) {
    const lam_world *world = lami_console_of(lua)->world;
    payload value = {0};
    lam_signal_read(world, agent, lam_signal_find(world, signal->name), &value,
                    signal->table->size);
    lami_push_record(lua, signal->table, &value);
}

static int read_signal(lua_State *lua) {
    const lam_agent agent = lami_window_owner(lua);
    const char *name = lami_window_path(lua);
    for (lam_listing signal = {LAM_LISTED_SIGNALS};
         lam_world_next_listed(lami_console_of(lua)->world, &signal);) {
        if (strcmp(signal.name, name) == 0) {
            push_signal(lua, agent, &signal);
            return 1;
        }
    }
    return lami_window_refuse_unknown(lua, (lam_listing){LAM_LISTED_SIGNALS}, "signal", name);
}

static int list_signals(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const lam_agent agent = lami_window_owner(lua);
    lua_newtable(lua);
    for (lam_listing signal = {LAM_LISTED_SIGNALS}; lam_world_next_listed(world, &signal);) {
        lam_source_info source;
        if (lam_signal_inspect(world, agent, lam_signal_find(world, signal.name), 0, &source)) {
            push_signal(lua, agent, &signal);
            lua_setfield(lua, -2, signal.name);
        }
    }
    return 1;
}

static const lami_window_kind signals_window = {read_signal, lami_window_refuse_write,
                                                list_signals};

/* ---- Agents ---- */

static const char *archetype_of(const lam_world *world, lam_agent agent) {
    return lam_archetype_name(world, lam_agent_archetype(world, agent));
}

static uint64_t number_of(const lam_world *world, lam_agent agent) {
    return lam_agent_id(world, agent) != 0 ? lam_agent_id(world, agent) : agent.index;
}

const char *lami_console_name(lami_console *console, lam_agent agent) {
    const lam_lua_console_def *def = &console->def;
    lam_writer *name = &console->name;
    name->size = 0;
    if (!def->name_agent || !def->name_agent(def->user, console->world, agent, name)) {
        name->size = 0;
        lam_write_text(name, "%s %llu", archetype_of(console->world, agent),
                       (unsigned long long)number_of(console->world, agent));
    }
    lam_write_uint8(name, 0);
    return name->failed ? "" : (const char *)name->bytes;
}

#define BODY_KEYS "position velocity heading spin radius team"
#define AGENT_KEYS "name archetype id group " BODY_KEYS

static void push_of_body(lua_State *lua, const lam_body *body, const char *key) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_body, position, LAM_VEC2), LAM_FIELD(lam_body, velocity, LAM_VEC2),
        LAM_FIELD(lam_body, heading, LAM_FLOAT), LAM_FIELD(lam_body, spin, LAM_FLOAT),
        LAM_FIELD(lam_body, radius, LAM_FLOAT),  LAM_FIELD(lam_body, team, LAM_UINT32),
    };
    for (uint32_t i = 0; body && i < LAM_COUNT(fields); i++) {
        if (strcmp(fields[i].name, key) == 0) {
            lami_push_record(lua, lam_type_table(fields[i].type),
                             (const uint8_t *)body + fields[i].offset);
            return;
        }
    }
    lua_pushnil(lua);
}

static int read_agent(lua_State *lua) {
    lami_console *console = lami_console_of(lua);
    const lam_world *world = console->world;
    const lam_agent agent = lami_window_owner(lua);
    const char *key = lami_window_path(lua);
    if (lami_is_among(key, "facts signals")) {
        lami_window_push(lua, *key == 'f' ? &lami_facts_window : &signals_window, agent, "");
    } else if (lami_is_among(key, "agent group")) {
        lami_push_agent(lua, *key == 'a' ? agent : lam_agent_group(world, agent));
    } else if (lami_is_among(key, "name archetype")) {
        lua_pushstring(lua, *key == 'n' ? lami_console_name(console, agent)
                                        : archetype_of(world, agent));
    } else if (strcmp(key, "id") == 0) {
        lua_pushinteger(lua, (lua_Integer)lam_agent_id(world, agent));
    } else if (lami_is_among(key, BODY_KEYS)) {
        push_of_body(lua, lam_agent_body(world, agent), key);
    } else {
        return luaL_error(lua, "an agent has no '%s', but has: facts signals agent " AGENT_KEYS,
                          key);
    }
    return 1;
}

/* Within a table, it is shown by its name alone. */
static int list_agent(lua_State *lua) {
    if (lua_tointeger(lua, 2) > 0) {
        lami_push_agent(lua, lami_window_owner(lua));
        return 1;
    }
    lua_newtable(lua);
    lam_word key;
    for (const char *keys = AGENT_KEYS; lam_word_next(&keys, &key);) {
        lua_getfield(lua, 1, key.text);
        lua_setfield(lua, -2, key.text);
    }
    return 1;
}

static const lami_window_kind agent_window = {read_agent, lami_window_refuse_write, list_agent};

/* By a name, an id, a handle, or anything that has an `agent`. */
static lam_agent check_agent(lua_State *lua, int index) {
    lami_console *console = lami_console_of(lua);
    const lam_world *world = console->world;
    const char *name = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : NULL;
    lam_agent agent = lami_window_agent_at(lua, index);
    if (name && strcmp(name, "player") == 0 && lam_agent_exists(world, console->def.player)) {
        return console->def.player;
    }
    if (lami_has_fields(lua, index)) {
        lami_read_record(lua, index, lam_type_table(LAM_HANDLE), &agent, "the agent", true);
    }
    if (!name && lam_agent_exists(world, agent)) {
        return agent;
    }
    const uint64_t id = lua_isinteger(lua, index) ? (uint64_t)lua_tointeger(lua, index) : 0;
    for (agent = (lam_agent){0}; lam_world_next_agent(world, &agent);) {
        lami_charge(lua, name ? LAMI_STEPS_PER_NAME : 1);
        if (name ? strcmp(lami_console_name(console, agent), name) == 0
                 : id != 0 && lam_agent_id(world, agent) == id) {
            return agent;
        }
    }
    luaL_error(lua, "there is no agent '%s'; agents() lists them",
               lami_push_text(lua, index, NULL));
    return (lam_agent){0};
}

static int find_agent(lua_State *lua) {
    luaL_checkany(lua, 1);
    lami_window_push(lua, &agent_window, check_agent(lua, 1), "");
    return 1;
}

static int find_agents(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const char *kind = luaL_optstring(lua, 1, NULL);
    if (kind && lam_archetype_find(world, kind).id == 0) {
        return lami_window_refuse_unknown(lua, (lam_listing){LAM_LISTED_ARCHETYPES}, "archetype",
                                          kind);
    }
    lua_newtable(lua);
    const int list = lua_gettop(lua);
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        lami_charge(lua, 1);
        if (!kind || strcmp(archetype_of(world, agent), kind) == 0) {
            lami_charge(lua, LAMI_STEPS_PER_NAME);
            lami_window_push(lua, &agent_window, agent, "");
            lami_append(lua, list);
        }
    }
    return 1;
}

/* ---- Messages ---- */

static lam_address check_address(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const char *word = lua_isnil(lua, 3)                 ? "self"
                       : lua_type(lua, 3) == LUA_TSTRING ? lua_tostring(lua, 3)
                                                         : "";
    if (lami_is_among(word, "all game")) {
        return *word == 'a' ? lam_to_all() : lam_to_game();
    }
    if (!lami_is_among(word, "self group nearby")) {
        return lam_to_agent(check_agent(lua, 3));
    }
    const lam_agent agent = lami_window_owner(lua);
    const lam_body *body = lam_agent_body(world, agent);
    if (*word == 'g') {
        const lam_agent group = body ? lam_agent_group(world, agent) : agent;
        luaL_argcheck(lua, !lam_agent_is_null(group), 3, "the agent is in no group");
        return lam_to_group(group);
    }
    if (*word == 'n') {
        const double range = luaL_checknumber(lua, 4);
        luaL_argcheck(lua, range > 0 && range < (double)LAM_MAX_LENGTH, 4,
                      "the range must be above 0");
        luaL_argcheck(lua, body != NULL, 3, "a group has no place");
        return body ? lam_to_area(body->position, (float)range) : lam_to_game();
    }
    return lam_to_agent(agent);
}

static int post(lua_State *lua) {
    lami_console *console = lami_console_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    const lam_topic topic = lam_topic_find(console->world, name);
    if (topic.id == 0) {
        return lami_window_refuse_unknown(lua, (lam_listing){LAM_LISTED_TOPICS}, "topic", name);
    }
    lua_settop(lua, 4);
    const lam_table *table = lam_topic_table(console->world, topic);
    const size_t size = table ? table->size : 0;
    lami_edit *edit = lami_edit_new(lua, size);
    if (!lua_isnil(lua, 2)) {
        luaL_argcheck(lua, table != NULL, 2, "this topic has no payload, so give nil");
        lami_read_record(lua, 2, table, edit->value, name, true);
    }
    edit->post = (lam_post){topic, check_address(lua), table ? edit->value : NULL, size};
    lami_edit_keep(console, edit);
    lam_write_text(&console->said, "posted %s\n", name);
    return 0;
}

void lami_open_console(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"agent", find_agent}, {"agents", find_agents}, {"post", post}, {NULL, NULL}};
    const lami_console *console = lami_console_of(lua);
    lami_push_agent(lua, console->agent);
    lua_pushliteral(lua, "");
    luaL_setfuncs(lua, functions, 2);
    lami_window_push(lua, &lami_facts_window, console->agent, "");
    lua_setfield(lua, -2, "facts");
    lami_window_push(lua, &signals_window, console->agent, "");
    lua_setfield(lua, -2, "signals");
    lami_window_push(lua, &agent_window, console->agent, "");
    lua_setfield(lua, -2, "self");
    lua_pushinteger(lua, lam_world_tick(console->world));
    lua_setfield(lua, -2, "tick");
    lua_newtable(lua);
    for (lam_listing topic = {LAM_LISTED_TOPICS}; lam_world_next_listed(console->world, &topic);) {
        lua_pushstring(lua, topic.name);
        lami_append(lua, lua_gettop(lua) - 1);
    }
    lua_setfield(lua, -2, "topics");
}
