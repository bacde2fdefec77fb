/* Structs to Lua's values and back, by their field tables. */
#include "host.h"

#include <lamina/base/number.h>

#include <string.h>

static const int stack_for_a_level = 8;

static size_t item_size(const lam_field *field) {
    return field->size / lam_field_count(field);
}

/* ---- To Lua ---- */

void lami_push_agent(lua_State *lua, lam_agent agent) {
    if (lam_agent_is_null(agent)) {
        lua_pushboolean(lua, false);
    } else {
        lua_pushinteger(lua, (lua_Integer)((uint64_t)agent.generation << 32 | agent.index));
    }
}

static void push_name(lua_State *lua, lam_name name) {
    const lami_call *call = lami_call_of(lua);
    const char *text = lam_world_name_text(call->self->world, name);
    for (uint32_t i = 0; !*text && i < call->script->text_count; i++) {
        text = lam_name_equal(call->script->texts[i].name, name) ? call->script->texts[i].text : "";
    }
    if (name.id == 0) {
        lua_pushboolean(lua, false);
    } else if (*text) {
        lua_pushstring(lua, text);
    } else {
        lua_pushfstring(lua, "#%I", (lua_Integer)name.id);
    }
}

static void push_item(lua_State *lua, const lam_field *field, const void *at) {
    switch (field->type) {
    case LAM_STRUCT:
        lami_push_record(lua, field->table, at);
        break;
    case LAM_FLOAT:
        lua_pushnumber(lua, (double)*(const float *)at);
        break;
    case LAM_DOUBLE:
        lua_pushnumber(lua, *(const double *)at);
        break;
    case LAM_BOOL:
        lua_pushboolean(lua, *(const uint8_t *)at != 0);
        break;
    case LAM_VEC2:
        lami_push_vec2(lua, *(const lam_vec2 *)at);
        break;
    case LAM_NAME:
        push_name(lua, *(const lam_name *)at);
        break;
    case LAM_HANDLE:
        lami_push_agent(lua, *(const lam_agent *)at);
        break;
    case LAM_UINT64:
        lua_pushinteger(lua, (lua_Integer) * (const uint64_t *)at);
        break;
    case LAM_CAUSE: /* nothing may depend on one */
        lua_pushboolean(lua, false);
        break;
    case LAM_INT:
        lua_pushinteger(lua, *(const int32_t *)at);
        break;
    case LAM_UINT8:
        lua_pushinteger(lua, *(const uint8_t *)at);
        break;
    case LAM_UINT16:
        lua_pushinteger(lua, *(const uint16_t *)at);
        break;
    default:
        lua_pushinteger(lua, *(const uint32_t *)at);
        break;
    }
}

static void push_field(lua_State *lua, const lam_field *field, const uint8_t *owner) {
    const uint32_t count = lam_field_count(field);
    if (count == 1) {
        push_item(lua, field, owner + field->offset);
        return;
    }
    lami_charge(lua, count);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_item(lua, field, owner + field->offset + i * item_size(field));
        lua_rawseti(lua, -2, i + 1);
    }
}

void lami_push_record(lua_State *lua, const lam_table *table, const void *value) {
    luaL_checkstack(lua, stack_for_a_level, NULL);
    lami_charge(lua, table->field_count);
    if (lami_is_plain(table)) {
        push_field(lua, table->fields, value);
        return;
    }
    lua_createtable(lua, 0, (int)table->field_count);
    for (uint32_t i = 0; i < table->field_count; i++) {
        push_field(lua, &table->fields[i], value);
        lua_setfield(lua, -2, table->fields[i].name);
    }
}

void lami_push_records(lua_State *lua, const lam_table *table, const void *values, uint32_t count) {
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lami_push_record(lua, table, (const uint8_t *)values + (size_t)i * table->size);
        lua_rawseti(lua, -2, i + 1);
    }
}

static void push_scalar(lua_State *lua, const lam_value *value) {
    double number = 0;
    bool truth = false;
    if (lam_value_to_number(value, &number)) {
        if (!strpbrk(value->text, ".eE") && fabs(number) < 0x1p53) {
            lua_pushinteger(lua, (lua_Integer)number);
        } else {
            lua_pushnumber(lua, number);
        }
    } else if (lam_value_to_truth(value, &truth)) {
        lua_pushboolean(lua, truth);
    } else {
        lua_pushstring(lua, value->text);
    }
}

void lami_push_tree(lua_State *lua, const lam_value *value) {
    luaL_checkstack(lua, stack_for_a_level, NULL);
    lami_charge(lua, 1);
    if (value->kind == LAM_VALUE_SCALAR) {
        push_scalar(lua, value);
    } else if (value->kind == LAM_VALUE_NOTHING) {
        lua_pushboolean(lua, false);
    } else {
        lua_newtable(lua);
    }
    for (uint32_t i = 0; i < value->count; i++) {
        lami_push_tree(lua, &value->items[i]);
        if (value->kind == LAM_VALUE_MAP) {
            lua_setfield(lua, -2, value->items[i].key);
        } else {
            lua_rawseti(lua, -2, i + 1);
        }
    }
}

/* ---- From Lua. Each takes the value on top of the stack, and leaves it there ---- */

static void refuse(lua_State *lua, const char *what, const char *wanted) {
    luaL_error(lua, "'%s' must be %s, but is %s", what, wanted, lami_push_text(lua, -1, NULL));
}

static void read_number(lua_State *lua, lam_type type, void *at, const char *what) {
    const double value = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
    if ((lua_type(lua, -1) != LUA_TNUMBER && !lua_isboolean(lua, -1)) ||
        !isfinite(type == LAM_FLOAT ? (double)(float)value : value)) {
        refuse(lua, what, type == LAM_BOOL ? "true or false" : "a finite number");
    }
    if (type == LAM_UINT64 && lua_isinteger(lua, -1)) {
        *(uint64_t *)at = (uint64_t)lua_tointeger(lua, -1);
    } else {
        lam_turn_set(&(lam_turn){.facts = at}, (lam_variable){type}, value);
    }
}

static void read_name(lua_State *lua, lam_name *name, const char *what) {
    if (lua_type(lua, -1) != LUA_TSTRING && lua_toboolean(lua, -1)) {
        refuse(lua, what, "a text");
    }
    const char *text = lua_toboolean(lua, -1) ? lua_tostring(lua, -1) : "";
    if (strlen(text) > LAM_NAME_LENGTH) {
        luaL_error(lua, "'%s' may have %d bytes at most", what, (int)LAM_NAME_LENGTH);
    }
    double id = 0;
    const bool is_number = *text == '#' && lam_number_read(text + 1, &id) + 1 == strlen(text);
    *name = is_number && id >= 1 && id <= UINT32_MAX ? (lam_name){(uint32_t)id} : lam_name_of(text);
}

static void read_agent(lua_State *lua, lam_agent *agent, const char *what) {
    if (lami_has_fields(lua, -1)) {
        lua_getfield(lua, -1, "agent");
    } else {
        lua_pushvalue(lua, -1);
    }
    const uint64_t bits = lua_isinteger(lua, -1) ? (uint64_t)lua_tointeger(lua, -1) : 0;
    if (bits >> 32 == 0 && lua_toboolean(lua, -1)) {
        refuse(lua, what, "an agent");
    }
    *agent = (lam_agent){(uint32_t)bits, (uint32_t)(bits >> 32)};
    lua_pop(lua, 1);
}

static void read_item(lua_State *lua, const lam_field *field, void *at, const char *what,
                      bool exact) {
    if (field->type == LAM_STRUCT && field->table) {
        lami_read_record(lua, -1, field->table, at, what, exact);
    } else if (field->type == LAM_VEC2) {
        lam_vec2 value;
        if (!lami_to_vec2(lua, -1, &value) || !lam_vec2_is_finite(value)) {
            refuse(lua, what, "a finite vector");
        }
        *(lam_vec2 *)at = value;
    } else if (field->type == LAM_NAME) {
        read_name(lua, at, what);
    } else if (field->type == LAM_HANDLE) {
        read_agent(lua, at, what);
    } else if (field->type != LAM_CAUSE) {
        read_number(lua, field->type, at, what);
    }
}

static void read_field(lua_State *lua, const lam_field *field, uint8_t *owner, const char *what,
                       bool exact) {
    const uint32_t count = lam_field_count(field);
    if (count == 1) {
        read_item(lua, field, owner + field->offset, what, exact);
        return;
    }
    if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) > count) {
        luaL_error(lua, "'%s' must be a list of up to %d", what, (int)count);
    }
    const uint32_t given = (uint32_t)lua_rawlen(lua, -1);
    lami_charge(lua, given);
    for (uint32_t i = 0; i < given; i++) {
        lua_rawgeti(lua, -1, i + 1);
        read_item(lua, field, owner + field->offset + i * item_size(field), what, exact);
        lua_pop(lua, 1);
    }
}

static void refuse_other_keys(lua_State *lua, const lam_table *table, const char *what) {
    lami_push_keys(lua, -1);
    for (lua_Integer key = 1; lua_rawgeti(lua, -1, key) != LUA_TNIL; key++) {
        lam_hint hint = {lami_push_text(lua, -1, NULL)};
        bool is_known = strcmp(hint.typed, "sender") == 0; /* so a message can be passed on */
        for (uint32_t i = 0; i < table->field_count && !is_known; i++) {
            is_known = strcmp(table->fields[i].name, hint.typed) == 0;
        }
        for (uint32_t i = 0; i < table->field_count && !is_known; i++) {
            lam_hint_offer(&hint, table->fields[i].name);
        }
        if (!is_known) {
            luaL_error(lua, "'%s' has no '%s'%s", what, hint.typed, lam_hint_text(&hint));
        }
        lua_pop(lua, 2);
    }
    lua_pop(lua, 2);
}

void lami_read_record(lua_State *lua, int index, const lam_table *table, void *value,
                      const char *what, bool exact) {
    luaL_checkstack(lua, stack_for_a_level, NULL);
    lami_charge(lua, table->field_count);
    lua_pushvalue(lua, index);
    if (lami_is_plain(table)) {
        read_field(lua, table->fields, value, what, exact);
        lua_pop(lua, 1);
        return;
    }
    if (!lua_istable(lua, -1)) {
        refuse(lua, what, "a table");
    }
    if (exact) {
        refuse_other_keys(lua, table, what);
    }
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (lua_getfield(lua, -1, table->fields[i].name) != LUA_TNIL) {
            read_field(lua, &table->fields[i], value, table->fields[i].name, exact);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

bool lami_read_field(lua_State *lua, int index, const char *key, lam_type type, void *value) {
    if (!lami_has_fields(lua, index)) {
        return false;
    }
    const bool is_given = lua_getfield(lua, index, key) != LUA_TNIL;
    if (is_given) {
        read_item(lua, &(lam_field){key, type}, value, key, false);
    }
    lua_pop(lua, 1);
    return is_given;
}
