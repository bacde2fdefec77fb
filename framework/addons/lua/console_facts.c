/* An agent's facts at the console: to list, to read and to set. */
#include "console_window.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>

#include <string.h>

static int read_fact(lua_State *lua);
static int write_fact(lua_State *lua);
static int list_facts(lua_State *lua);

const lami_window_kind lami_facts_window = {read_fact, write_fact, list_facts};

static lam_listing facts_of(const lam_world *world, lam_agent agent) {
    return (lam_listing){LAM_LISTED_FACTS, .archetype = lam_agent_archetype(world, agent)};
}

/* As the line has left it so far. */
static const void *value_of(lua_State *lua, lam_agent agent, lam_fact fact,
                            const lam_table *table) {
    const lami_console *console = lami_console_of(lua);
    const void *value = lam_fact_get(console->world, agent, fact, table);
    lami_charge(lua, console->edit_count / LAMI_STEPS_PER_EDIT);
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
    const lam_agent agent = lami_window_owner(lua);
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
    const lam_agent agent = lami_window_owner(lua);
    const char *path = lami_window_path(lua);
    const char *prefix = lua_pushfstring(lua, "%s.", path);
    bool has_children = false;
    for (lam_listing fact = facts_of(world, agent); lam_world_next_listed(world, &fact);) {
        has_children |= begins(fact.name, prefix);
    }
    lami_charge(lua, LAMI_STEPS_PER_NAME);
    const lam_fact fact = lam_fact_find(world, path);
    if (lam_fact_inspect(world, agent, fact).table) {
        push_fact(lua, agent, fact);
        if (has_children && lua_istable(lua, -1)) {
            lami_window_make(lua, &(lami_window_kind){read_fact, write_fact}, agent, prefix);
        }
    } else if (has_children) {
        lami_window_push(lua, &lami_facts_window, agent, prefix);
    } else {
        return lua_istable(lua, 1)
                   ? 0
                   : lami_window_refuse_unknown(lua, facts_of(world, agent), "fact", path);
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
    const lam_agent agent = lami_window_owner(lua);
    const char *path = lami_window_path(lua);
    const lam_fact fact = lam_fact_find(world, path);
    const lam_fact_info info = lam_fact_inspect(world, agent, fact);
    if (!info.table) {
        return lami_window_refuse_unknown(lua, facts_of(world, agent), "fact", path);
    }
    /* A trait that a mood shifts is the layer's, but can be set as any other. */
    const lam_fact base = lam_fact_find(world, lua_pushfstring(lua, "base.%s", path));
    if (strcmp(info.writer, "game") != 0 && !lam_fact_inspect(world, agent, base).table) {
        return luaL_error(lua, "only '%s' writes '%s'; traits and the game's facts can be set",
                          info.writer, path);
    }
    const size_t size = (size_t)info.count * info.table->size;
    lami_edit *edit = lami_edit_new(lua, size);
    *edit = (lami_edit){agent, fact, info.table, info.count, edit->value};
    memcpy(edit->value, value_of(lua, agent, fact, info.table), size);
    read_items(lua, &info, edit->value);
    lami_edit_keep(console, edit);
    lam_write_text(&console->said, "%s: %s = ", lami_console_name(console, agent), path);
    push_fact(lua, agent, fact);
    lami_console_show(lua, -1);
    return 0;
}
