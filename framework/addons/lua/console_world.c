/* The world as a line at the console sees it. Nothing here changes it. */
#include "console.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/fact.h>
#include <lamina/core/inventory.h>
#include <lamina/core/signal.h>
#include <lamina/core/standard.h>

#include <string.h>

static const double steps_per_edit = 100, steps_per_name = 5;

typedef union payload {
    uint8_t bytes[LAM_MAX_PAYLOAD];
    max_align_t alignment;
} payload;

/* ---- Windows, whose functions have an agent and a path as their upvalues ---- */

typedef struct window_kind {
    lua_CFunction read, write, shown;
} window_kind;

static lam_agent agent_at(lua_State *lua, int index) {
    const uint64_t bits = (uint64_t)lua_tointeger(lua, index);
    return (lam_agent){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

static lam_agent owner_of(lua_State *lua) {
    const lam_agent agent = agent_at(lua, lua_upvalueindex(1));
    if (!lam_agent_exists(lami_console_of(lua)->world, agent)) {
        luaL_error(lua, "no agent is chosen; choose one, or find one with agents()");
    }
    return agent;
}

/* Makes the value on top of the stack one. */
static void make_window(lua_State *lua, const window_kind *kind, lam_agent agent,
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

static void push_window(lua_State *lua, const window_kind *kind, lam_agent agent,
                        const char *path) {
    lua_newuserdatauv(lua, 0, 0);
    make_window(lua, kind, agent, path);
}

static const char *path_of_key(lua_State *lua) {
    return lua_pushfstring(lua, "%s%s", lua_tostring(lua, lua_upvalueindex(2)),
                           lami_push_text(lua, 2, NULL));
}

static int refuse_write(lua_State *lua) {
    return luaL_error(lua, "'%s' can only be read here; set a trait or post a message",
                      lami_push_text(lua, 2, NULL));
}

static int refuse_unknown(lua_State *lua, lam_listing among, const char *noun, const char *name) {
    lam_hint hint = {name};
    while (lam_world_next_listed(lami_console_of(lua)->world, &among)) {
        lami_charge(lua, steps_per_name);
        lam_hint_offer(&hint, among.name);
    }
    return luaL_error(lua, "there is no %s '%s'%s", noun, name, lam_hint_text(&hint));
}

static lami_edit *new_edit(lua_State *lua, size_t size) {
    lami_console *console = lami_console_of(lua);
    lami_charge(lua, steps_per_edit + (double)size / sizeof(float));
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

static void keep_edit(lami_console *console, lami_edit *edit) {
    *console->end = edit;
    console->end = &edit->next;
    console->edit_count++;
}

/* ---- Facts ---- */

static int read_fact(lua_State *lua);
static int write_fact(lua_State *lua);
static int list_facts(lua_State *lua);

static const window_kind facts_window = {read_fact, write_fact, list_facts};

static lam_listing facts_of(const lam_world *world, lam_agent agent) {
    return (lam_listing){LAM_LISTED_FACTS, .archetype = lam_agent_archetype(world, agent)};
}

/* As the line has left it so far. */
static const void *value_of(lua_State *lua, lam_agent agent, lam_fact fact,
                            const lam_table *table) {
    const lami_console *console = lami_console_of(lua);
    const void *value = lam_fact_get(console->world, agent, fact, table);
    lami_charge(lua, console->edit_count / steps_per_edit);
    for (const lami_edit *edit = console->edits; edit; edit = edit->next) {
        value =
            edit->fact.id == fact.id && lam_agent_equal(edit->agent, agent) ? edit->value : value;
    }
    return value;
}

/* Of a percept's list, only those that it knows. */
static uint32_t used_items(const lam_world *world, lam_agent agent, const lam_fact_info *info) {
    const char *dot = strrchr(info->name, '.');
    if (!dot || strcmp(dot, ".all") != 0) {
        return UINT32_MAX;
    }
    lam_word name;
    lam_format(name.text, sizeof name.text, "%.*s", (int)(dot - info->name), info->name);
    const lam_percept *percept =
        lam_fact_get(world, agent, lam_fact_find(world, name.text), lam_percept_table());
    return percept ? percept->count : UINT32_MAX;
}

static void push_fact(lua_State *lua, lam_agent agent, lam_fact fact) {
    const lam_world *world = lami_console_of(lua)->world;
    const lam_fact_info info = lam_fact_inspect(world, agent, fact);
    const void *value = info.table ? value_of(lua, agent, fact, info.table) : NULL;
    const uint32_t used = used_items(world, agent, &info);
    if (!value) {
        lua_pushnil(lua);
    } else if (info.count == 1 && used == UINT32_MAX) {
        lami_push_record(lua, info.table, value);
    } else {
        lami_push_records(lua, info.table, value, used < info.count ? used : info.count);
    }
}

static bool begins(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* A whole table of percepts or lists would bury the rest. */
static void abridge(lua_State *lua, const lam_listing *fact) {
    if (lua_istable(lua, -1) && fact->count != 1) {
        lua_pushfstring(lua, "a list of %d", (int)lua_rawlen(lua, -1));
        lua_remove(lua, -2);
    } else if (lua_istable(lua, -1) && fact->table == lam_percept_table()) {
        static const char *const keys[] = {"known", "agent", "distance"};
        lua_newtable(lua);
        for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
            lua_getfield(lua, -2, keys[i]);
            const bool goes_on = i > 0 || lua_toboolean(lua, -1);
            lua_setfield(lua, -2, keys[i]);
            if (!goes_on) {
                break;
            }
        }
        lua_remove(lua, -2);
    }
}

static int list_facts(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const lam_agent agent = owner_of(lua);
    const char *prefix = lua_tostring(lua, lua_upvalueindex(2));
    lua_newtable(lua);
    for (lam_listing fact = facts_of(world, agent); lam_world_next_listed(world, &fact);) {
        if (begins(fact.name, prefix)) {
            push_fact(lua, agent, lam_fact_find(world, fact.name));
            abridge(lua, &fact);
            lua_setfield(lua, -2, fact.name + strlen(prefix));
        }
    }
    return 1;
}

static int read_fact(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const lam_agent agent = owner_of(lua);
    const char *path = path_of_key(lua);
    const char *prefix = lua_pushfstring(lua, "%s.", path);
    bool has_children = false;
    for (lam_listing fact = facts_of(world, agent); lam_world_next_listed(world, &fact);) {
        has_children |= begins(fact.name, prefix);
    }
    lami_charge(lua, steps_per_name);
    const lam_fact fact = lam_fact_find(world, path);
    if (lam_fact_inspect(world, agent, fact).table) {
        push_fact(lua, agent, fact);
        if (has_children && lua_istable(lua, -1)) {
            make_window(lua, &(window_kind){read_fact, write_fact}, agent, prefix);
        }
    } else if (has_children) {
        push_window(lua, &facts_window, agent, prefix);
    } else {
        return lua_istable(lua, 1) ? 0 : refuse_unknown(lua, facts_of(world, agent), "fact", path);
    }
    return 1;
}

static void read_items(lua_State *lua, const lam_fact_info *info, uint8_t *values) {
    if (info->count == 1) {
        lami_read_record(lua, 3, info->table, values, info->name, true);
        return;
    }
    if (!lua_istable(lua, 3) || lua_rawlen(lua, 3) > info->count) {
        luaL_error(lua, "'%s' must be a list of up to %d", info->name, (int)info->count);
    }
    for (uint32_t i = 0; i < lua_rawlen(lua, 3); i++) {
        lua_rawgeti(lua, 3, i + 1);
        lami_read_record(lua, -1, info->table, values + (size_t)i * info->table->size, info->name,
                         true);
        lua_pop(lua, 1);
    }
}

static int write_fact(lua_State *lua) {
    lami_console *console = lami_console_of(lua);
    const lam_world *world = console->world;
    const lam_agent agent = owner_of(lua);
    const char *path = path_of_key(lua);
    const lam_fact fact = lam_fact_find(world, path);
    const lam_fact_info info = lam_fact_inspect(world, agent, fact);
    if (!info.table) {
        return refuse_unknown(lua, facts_of(world, agent), "fact", path);
    }
    /* A trait that a mood shifts is the layer's, but can be set as any other. */
    const lam_fact base = lam_fact_find(world, lua_pushfstring(lua, "base.%s", path));
    if (strcmp(info.writer, "game") != 0 && !lam_fact_inspect(world, agent, base).table) {
        return luaL_error(lua, "only '%s' writes '%s'; traits and the game's facts can be set",
                          info.writer, path);
    }
    const size_t size = (size_t)info.count * info.table->size;
    lami_edit *edit = new_edit(lua, size);
    *edit = (lami_edit){agent, fact, info.table, info.count, edit->value};
    memcpy(edit->value, value_of(lua, agent, fact, info.table), size);
    read_items(lua, &info, edit->value);
    keep_edit(console, edit);
    lam_write_text(&console->said, "%s: %s = ", lami_console_name(console, agent), path);
    push_fact(lua, agent, fact);
    lami_console_show(lua, -1);
    return 0;
}

/* ---- Signals ---- */

static void push_signal(lua_State *lua, lam_agent agent, const lam_listing *signal) {
    const lam_world *world = lami_console_of(lua)->world;
    payload value = {0};
    lam_signal_read(world, agent, lam_signal_find(world, signal->name), &value,
                    signal->table->size);
    lami_push_record(lua, signal->table, &value);
}

static int read_signal(lua_State *lua) {
    const lam_agent agent = owner_of(lua);
    const char *name = path_of_key(lua);
    for (lam_listing signal = {LAM_LISTED_SIGNALS};
         lam_world_next_listed(lami_console_of(lua)->world, &signal);) {
        if (strcmp(signal.name, name) == 0) {
            push_signal(lua, agent, &signal);
            return 1;
        }
    }
    return refuse_unknown(lua, (lam_listing){LAM_LISTED_SIGNALS}, "signal", name);
}

static int list_signals(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const lam_agent agent = owner_of(lua);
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

static const window_kind signals_window = {read_signal, refuse_write, list_signals};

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
    const lam_agent agent = owner_of(lua);
    const char *key = path_of_key(lua);
    if (lami_is_among(key, "facts signals")) {
        push_window(lua, *key == 'f' ? &facts_window : &signals_window, agent, "");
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
        lami_push_agent(lua, owner_of(lua));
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

static const window_kind agent_window = {read_agent, refuse_write, list_agent};

/* By a name, an id, a handle, or anything that has an `agent`. */
static lam_agent check_agent(lua_State *lua, int index) {
    lami_console *console = lami_console_of(lua);
    const lam_world *world = console->world;
    const char *name = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : NULL;
    lam_agent agent = agent_at(lua, index);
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
        lami_charge(lua, name ? steps_per_name : 1);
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
    push_window(lua, &agent_window, check_agent(lua, 1), "");
    return 1;
}

static int find_agents(lua_State *lua) {
    const lam_world *world = lami_console_of(lua)->world;
    const char *kind = luaL_optstring(lua, 1, NULL);
    if (kind && lam_archetype_find(world, kind).id == 0) {
        return refuse_unknown(lua, (lam_listing){LAM_LISTED_ARCHETYPES}, "archetype", kind);
    }
    lua_newtable(lua);
    const int list = lua_gettop(lua);
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        lami_charge(lua, 1);
        if (!kind || strcmp(archetype_of(world, agent), kind) == 0) {
            lami_charge(lua, steps_per_name);
            push_window(lua, &agent_window, agent, "");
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
    const lam_agent agent = owner_of(lua);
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
        return refuse_unknown(lua, (lam_listing){LAM_LISTED_TOPICS}, "topic", name);
    }
    lua_settop(lua, 4);
    const lam_table *table = lam_topic_table(console->world, topic);
    const size_t size = table ? table->size : 0;
    lami_edit *edit = new_edit(lua, size);
    if (!lua_isnil(lua, 2)) {
        luaL_argcheck(lua, table != NULL, 2, "this topic has no payload, so give nil");
        lami_read_record(lua, 2, table, edit->value, name, true);
    }
    edit->post = (lam_post){topic, check_address(lua), table ? edit->value : NULL, size};
    keep_edit(console, edit);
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
    push_window(lua, &facts_window, console->agent, "");
    lua_setfield(lua, -2, "facts");
    push_window(lua, &signals_window, console->agent, "");
    lua_setfield(lua, -2, "signals");
    push_window(lua, &agent_window, console->agent, "");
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
