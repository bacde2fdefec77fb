/* Vectors. They never change once made, so they behave as numbers do. */
#include "sandbox.h"

#include <lamina/base/precise.h>

/* The only userdata of this size that a script can hold. */
typedef struct vector {
    double x, y;
} vector;

static int give(lua_State *lua, double x, double y) {
    *(vector *)lua_newuserdatauv(lua, sizeof(vector), 0) = (vector){x, y};
    lua_rawgeti(lua, LUA_REGISTRYINDEX, lami_sandbox_of(lua)->vector_metatable);
    lua_setmetatable(lua, -2);
    return 1;
}

static int give_number(lua_State *lua, double value) {
    lua_pushnumber(lua, value);
    return 1;
}

void lami_push_vec2(lua_State *lua, lam_vec2 value) {
    give(lua, (double)value.x, (double)value.y);
}

static const vector *as_vector(lua_State *lua, int index) {
    const bool is_one =
        lua_type(lua, index) == LUA_TUSERDATA && lua_rawlen(lua, index) == sizeof(vector);
    return is_one ? lua_touserdata(lua, index) : NULL;
}

static bool read_point(lua_State *lua, int index, vector *value) {
    const vector *given = as_vector(lua, index);
    if (given || !lua_istable(lua, index)) {
        *value = given ? *given : (vector){0};
        return given != NULL;
    }
    const int table = lua_absindex(lua, index);
    if (lua_rawlen(lua, table) == 2) {
        lua_rawgeti(lua, table, 1);
        lua_rawgeti(lua, table, 2);
    } else {
        lua_getfield(lua, table, "x");
        lua_getfield(lua, table, "y");
    }
    const bool found = lua_type(lua, -2) == LUA_TNUMBER && lua_type(lua, -1) == LUA_TNUMBER;
    *value = (vector){lua_tonumber(lua, -2), lua_tonumber(lua, -1)};
    lua_pop(lua, 2);
    return found;
}

static bool read_place(lua_State *lua, int index, vector *value) {
    bool found = read_point(lua, index, value);
    if (!found && lami_has_fields(lua, index)) {
        lua_getfield(lua, index, "position");
        found = read_point(lua, -1, value);
        lua_pop(lua, 1);
    }
    return found;
}

static vector check(lua_State *lua, int index) {
    vector value;
    luaL_argexpected(lua, read_place(lua, index, &value), index, "vector");
    return value;
}

bool lami_to_vec2(lua_State *lua, int index, lam_vec2 *value) {
    vector wide;
    const bool found = read_place(lua, index, &wide);
    *value = (lam_vec2){(float)wide.x, (float)wide.y};
    return found;
}

lam_vec2 lami_check_vec2(lua_State *lua, int index) {
    const vector wide = check(lua, index);
    return (lam_vec2){(float)wide.x, (float)wide.y};
}

/* ---- Making one ---- */

static int make(lua_State *lua) {
    if (lua_gettop(lua) == 1 && !lua_isnumber(lua, 1)) {
        const vector value = check(lua, 1);
        return give(lua, value.x, value.y);
    }
    const double x = luaL_checknumber(lua, 1);
    return give(lua, x, luaL_checknumber(lua, 2));
}

static int make_polar(lua_State *lua) {
    const double angle = luaL_checknumber(lua, 1);
    const double length = luaL_optnumber(lua, 2, 1);
    return give(lua, length * lam_precise_cos(angle), length * lam_precise_sin(angle));
}

/* ---- Operators ---- */

static int add(lua_State *lua) {
    const vector first = check(lua, 1);
    const vector second = check(lua, 2);
    return give(lua, first.x + second.x, first.y + second.y);
}

static int subtract(lua_State *lua) {
    const vector first = check(lua, 1);
    const vector second = check(lua, 2);
    return give(lua, first.x - second.x, first.y - second.y);
}

static int multiply(lua_State *lua) {
    const int which = as_vector(lua, 1) ? 1 : 2;
    const vector value = check(lua, which);
    const double factor = luaL_checknumber(lua, 3 - which);
    return give(lua, value.x * factor, value.y * factor);
}

static int divide(lua_State *lua) {
    const vector value = check(lua, 1);
    const double divisor = luaL_checknumber(lua, 2);
    return give(lua, value.x / divisor, value.y / divisor);
}

static int negate(lua_State *lua) {
    const vector value = check(lua, 1);
    return give(lua, -value.x, -value.y);
}

static int are_equal(lua_State *lua) {
    const vector *first = as_vector(lua, 1);
    const vector *second = as_vector(lua, 2);
    lua_pushboolean(lua, first && second && first->x == second->x && first->y == second->y);
    return 1;
}

static int to_text(lua_State *lua) {
    const vector value = check(lua, 1);
    lua_pushnumber(lua, value.x);
    lua_pushnumber(lua, value.y);
    const char *x = lami_push_text(lua, -2, NULL);
    lua_pushfstring(lua, "(%s, %s)", x, lami_push_text(lua, -2, NULL));
    return 1;
}

/* ---- Methods ---- */

static double length_of(vector value) {
    return sqrt(value.x * value.x + value.y * value.y);
}

static int length(lua_State *lua) {
    return give_number(lua, length_of(check(lua, 1)));
}

static int angle(lua_State *lua) {
    const vector value = check(lua, 1);
    return give_number(lua, length_of(value) == 0 ? 0 : lam_precise_atan2(value.y, value.x));
}

static int unit(lua_State *lua) {
    const vector value = check(lua, 1);
    const double size = length_of(value);
    return size == 0 ? give(lua, 0, 0) : give(lua, value.x / size, value.y / size);
}

static int limit(lua_State *lua) {
    const vector value = check(lua, 1);
    const double most = fmax(luaL_checknumber(lua, 2), 0);
    const double factor = length_of(value) > most ? most / length_of(value) : 1;
    return give(lua, value.x * factor, value.y * factor);
}

static int dot(lua_State *lua) {
    const vector first = check(lua, 1);
    const vector second = check(lua, 2);
    return give_number(lua, first.x * second.x + first.y * second.y);
}

static int cross(lua_State *lua) {
    const vector first = check(lua, 1);
    const vector second = check(lua, 2);
    return give_number(lua, first.x * second.y - first.y * second.x);
}

static int rotate(lua_State *lua) {
    const vector value = check(lua, 1);
    const double cosine = lam_precise_cos(luaL_checknumber(lua, 2));
    const double sine = lam_precise_sin(luaL_checknumber(lua, 2));
    return give(lua, value.x * cosine - value.y * sine, value.x * sine + value.y * cosine);
}

static int perpendicular(lua_State *lua) {
    const vector value = check(lua, 1);
    return give(lua, -value.y, value.x);
}

/* Its upvalue is the table of methods. */
static int read_part(lua_State *lua) {
    size_t size = 0;
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &size) : "";
    if (size == 1 && (*key == 'x' || *key == 'y')) {
        const vector value = check(lua, 1);
        return give_number(lua, *key == 'x' ? value.x : value.y);
    }
    lua_gettable(lua, lua_upvalueindex(1));
    return 1;
}

static int refuse_change(lua_State *lua) {
    return luaL_error(lua, "a vector cannot be changed; make another with vec(x, y)");
}

void lami_open_vectors(lua_State *lua) {
    static const luaL_Reg makers[] = {{"vec", make}, {"polar", make_polar}, {NULL, NULL}};
    static const luaL_Reg events[] = {
        {"__add", add},
        {"__sub", subtract},
        {"__mul", multiply},
        {"__div", divide},
        {"__unm", negate},
        {"__eq", are_equal},
        {"__tostring", to_text},
        {"__newindex", refuse_change},
        {NULL, NULL},
    };
    static const luaL_Reg methods[] = {
        {"length", length}, {"angle", angle}, {"unit", unit},     {"limit", limit},
        {"dot", dot},       {"cross", cross}, {"rotate", rotate}, {"perpendicular", perpendicular},
        {NULL, NULL},
    };
    luaL_setfuncs(lua, makers, 0);
    lua_newtable(lua);
    luaL_setfuncs(lua, events, 0);
    lua_pushliteral(lua, "vector");
    lua_setfield(lua, -2, "__name");
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lami_refuse_unknown_keys(lua, "a vector");
    lua_pushcclosure(lua, read_part, 1);
    lua_setfield(lua, -2, "__index");
    lami_sandbox_of(lua)->vector_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
}
