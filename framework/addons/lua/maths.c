/* The math library and `^`, with the same bits on every platform. */
#include "sandbox.h"

#include <lamina/base/precise.h>

#include <lualib.h>

/* Whole powers are products, so that 3 ^ 2 is exactly 9. */
static double power(double base, double exponent) {
    if (exponent == floor(exponent) && fabs(exponent) < 0x1p62) {
        double result = 1;
        for (uint64_t left = (uint64_t)fabs(exponent); left > 0; left >>= 1) {
            result *= left & 1 ? base : 1;
            base *= base;
        }
        return exponent < 0 ? 1 / result : result;
    }
    return exponent == 0.5 ? sqrt(base) : lam_precise_pow(base, exponent);
}

/* Lua raises numbers with the C library's pow, so a script's `a ^ b` is loaded as `a ^ true ^ b`.
 * That groups from the right, and comes here twice: with the exponent, and then with the base. */
static int raise_in_two_steps(lua_State *lua) {
    lami_sandbox *sandbox = lami_sandbox_of(lua);
    const bool second = sandbox->has_exponent;
    const int operand = second ? 1 : 2;
    sandbox->has_exponent = false;
    if (lua_type(lua, operand) != LUA_TNUMBER) {
        return luaL_error(lua, "'^' needs numbers, but got a %s", luaL_typename(lua, operand));
    }
    if (second) {
        lua_pushnumber(lua, power(lua_tonumber(lua, 1), sandbox->exponent));
    } else {
        sandbox->exponent = lua_tonumber(lua, 2);
        sandbox->has_exponent = true;
        lua_pushboolean(lua, true);
    }
    return 1;
}

static const struct {
    const char *name;
    double (*apply)(double value);
} elementary[] = {
    {"sin", lam_precise_sin},   {"cos", lam_precise_cos},   {"tan", lam_precise_tan},
    {"asin", lam_precise_asin}, {"acos", lam_precise_acos}, {"tanh", lam_precise_tanh},
    {"exp", lam_precise_exp},
};

static int give(lua_State *lua, double value) {
    lua_pushnumber(lua, value);
    return 1;
}

static int apply_elementary(lua_State *lua) {
    const lua_Integer which = lua_tointeger(lua, lua_upvalueindex(1));
    return give(lua, elementary[which].apply(luaL_checknumber(lua, 1)));
}

static int arc_tangent(lua_State *lua) {
    const double y = luaL_checknumber(lua, 1);
    return give(lua, lam_precise_atan2(y, luaL_optnumber(lua, 2, 1)));
}

static int wrap_angle(lua_State *lua) {
    const double turn = 6.28318530717958647692;
    return give(lua, remainder(luaL_checknumber(lua, 1), turn));
}

static int logarithm_of(lua_State *lua) {
    const double value = luaL_checknumber(lua, 1);
    double result = lam_precise_log(value);
    if (!lua_isnoneornil(lua, 2)) {
        const double base = luaL_checknumber(lua, 2);
        result /= lam_precise_log(base);
        /* Counting digits with floor(log(1000, 10)) must not come out one short. */
        const double whole = floor(result + 0.5);
        result = power(base, whole) == value ? whole : result;
    }
    lua_pushnumber(lua, result);
    return 1;
}

static int clamp(lua_State *lua) {
    const double value = luaL_checknumber(lua, 1);
    const double least = luaL_checknumber(lua, 2);
    const double most = luaL_checknumber(lua, 3);
    lua_pushvalue(lua, value > most ? 3 : value < least ? 2 : 1);
    return 1;
}

static int interpolate(lua_State *lua) {
    const double from = luaL_checknumber(lua, 1);
    const double to = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, from + (to - from) * luaL_checknumber(lua, 3));
    return 1;
}

static int sign(lua_State *lua) {
    const double value = luaL_checknumber(lua, 1);
    lua_pushinteger(lua, (value > 0) - (value < 0));
    return 1;
}

static int draw(lua_State *lua) {
    lam_random *random = lami_sandbox_of(lua)->random;
    if (!random) {
        return luaL_error(lua, "chance belongs to an agent, and data has none");
    }
    if (lua_gettop(lua) == 0) {
        return give(lua, (double)lam_random_unit(random));
    }
    const bool has_least = lua_gettop(lua) > 1;
    const lua_Integer least = has_least ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer most = luaL_checkinteger(lua, has_least ? 2 : 1);
    const lua_Unsigned span = (lua_Unsigned)most - (lua_Unsigned)least;
    luaL_argcheck(lua, least <= most, 1, "the range is empty");
    luaL_argcheck(lua, span < UINT32_MAX, 1, "the range is too wide");
    lua_pushinteger(lua, least + lam_random_below(random, (uint32_t)span + 1));
    return 1;
}

void lami_open_maths(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"atan", arc_tangent}, {"log", logarithm_of}, {"wrap", wrap_angle}, {"clamp", clamp},
        {"lerp", interpolate}, {"sign", sign},        {"random", draw},     {NULL, NULL},
    };
    lami_borrow_library(lua, luaopen_math,
                        "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad "
                        "sqrt tointeger type ult");
    luaL_setfuncs(lua, functions, 0);
    for (uint32_t i = 0; i < LAM_COUNT(elementary); i++) {
        lua_pushinteger(lua, i);
        lua_pushcclosure(lua, apply_elementary, 1);
        lua_setfield(lua, -2, elementary[i].name);
    }
    lami_add_library(lua, "math");

    lua_pushboolean(lua, true);
    lua_newtable(lua);
    lua_pushcfunction(lua, raise_in_two_steps);
    lua_setfield(lua, -2, "__pow");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
