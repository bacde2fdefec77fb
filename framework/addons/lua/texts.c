/* The string library. Its functions cannot be interrupted, so each pays for its worst case first.
 */
#include "sandbox.h"

#include <lualib.h>
#include <string.h>

static const double bytes_per_step = 8;
static const double comparisons_per_step = 16;

static double length_of(lua_State *lua, int index) {
    size_t length = 0;
    luaL_checklstring(lua, index, &length);
    return (double)length;
}

static int pay_by_length(lua_State *lua) {
    lami_charge(lua, length_of(lua, 1) / bytes_per_step);
    return lami_call_wrapped(lua);
}

static int repeat_text(lua_State *lua) {
    const double gap = lua_isnoneornil(lua, 3) ? 0 : length_of(lua, 3);
    const double times = (double)luaL_checkinteger(lua, 2);
    const double length = times * (length_of(lua, 1) + gap) - gap;
    if (length > LAM_LUA_TEXT_LENGTH) {
        return luaL_error(lua, "a text may have %d bytes at most", (int)LAM_LUA_TEXT_LENGTH);
    }
    lami_charge(lua, (times + length) / bytes_per_step);
    return lami_call_wrapped(lua);
}

static int format_text(lua_State *lua) {
    const double steps_per_value = 20;
    size_t length = 0;
    const char *format = luaL_checklstring(lua, 1, &length);
    for (size_t at = 0; at < length; at++) {
        if (format[at] == '%') {
            at += 1 + strspn(format + at + 1, "-+ #.0123456789");
            if (at < length && format[at] == 'p') {
                return luaL_error(lua, "'%%p' would give an address, which differs between runs");
            }
        }
    }
    lami_charge(lua, (double)length / bytes_per_step + steps_per_value * lua_gettop(lua));
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i)) {
            lami_push_text(lua, i, NULL);
            lua_replace(lua, i);
        } else if (isnan(lua_tonumber(lua, i))) {
            lua_pushnumber(lua,
                           fabs(lua_tonumber(lua, i))); /* its sign differs between processors */
            lua_replace(lua, i);
        }
    }
    return lami_call_wrapped(lua);
}

/* ---- Patterns ---- */

/* The index of the `]` that closes the set which opens at `at`. */
static size_t end_of_set(const char *pattern, size_t length, size_t at) {
    at += pattern[at + 1] == '^' ? 2 : 1;
    do {
        at += at < length && pattern[at] == '%' ? 2 : 1;
    } while (at < length && pattern[at] != ']');
    return at;
}

/* The start and each repeat choose where they end, in order along the text, so k of them can try
 * (n + k choose k) ways. Each way may compare the whole pattern. */
static double worst_comparisons(const char *pattern, size_t length, double text_length,
                                bool anchored) {
    double ways = anchored ? 1 : text_length + 1;
    double choices = anchored ? 0 : 1;
    double each = (double)length;
    for (size_t at = 0; at < length; at++) {
        const char symbol = pattern[at];
        if (symbol == '[') {
            at = end_of_set(pattern, length, at);
        } else if (symbol == '%') {
            const char escaped = pattern[++at];
            each += escaped == 'b' || (escaped >= '0' && escaped <= '9') ? text_length : 0;
            at += escaped == 'b' ? 2 : 0;
        } else if (symbol == '*' || symbol == '+' || symbol == '-') {
            choices++;
            ways *= (text_length + choices) / choices;
        } else if (symbol == '?') {
            ways *= 2;
        }
    }
    return ways * each;
}

static void pay_for_pattern(lua_State *lua, bool may_anchor) {
    const double text_length = length_of(lua, 1);
    size_t length = 0;
    const char *pattern = luaL_checklstring(lua, 2, &length);
    const bool anchored = may_anchor && *pattern == '^';
    const double steps =
        worst_comparisons(pattern, length, text_length, anchored) / comparisons_per_step;
    lami_charge(lua, (double)length / bytes_per_step);
    if (steps > (double)lami_sandbox_of(lua)->meter->most_steps) {
        luaL_error(lua,
                   "this pattern could take too many steps on a text of %d bytes; use fewer "
                   "of * + - ?, or begin it with ^",
                   (int)text_length);
    }
    lami_charge(lua, steps);
}

static int find_text(lua_State *lua) {
    if (lua_toboolean(lua, 4)) {
        lami_charge(lua, length_of(lua, 1) * (1 + length_of(lua, 2)) / comparisons_per_step);
    } else {
        pay_for_pattern(lua, true);
    }
    return lami_call_wrapped(lua);
}

static int match_text(lua_State *lua) {
    pay_for_pattern(lua, true);
    return lami_call_wrapped(lua);
}

static int substitute_text(lua_State *lua) {
    pay_for_pattern(lua, true);
    const double each = 1 + (lua_isstring(lua, 3) ? length_of(lua, 3) : 0);
    lami_charge(lua, (length_of(lua, 1) + 1) * each / comparisons_per_step);
    return lami_call_wrapped(lua);
}

/* Its upvalues are all the captures, how many are done, and how many each match has. */
static int step_matches(lua_State *lua) {
    const lua_Integer done = lua_tointeger(lua, lua_upvalueindex(2));
    const int width = (int)lua_tointeger(lua, lua_upvalueindex(3));
    luaL_checkstack(lua, width + 1, NULL);
    for (int i = 1; i <= width; i++) {
        lua_rawgeti(lua, lua_upvalueindex(1), done + i);
    }
    lua_pushinteger(lua, done + width);
    lua_replace(lua, lua_upvalueindex(2));
    return width;
}

/* All the matching is done now, while it is paid for. */
static int match_each(lua_State *lua) {
    pay_for_pattern(lua, false);
    lami_call_wrapped(lua);
    lua_newtable(lua);
    const int captures = lua_gettop(lua);
    lua_Integer count = 0;
    int width = 0;
    for (;;) {
        lua_pushvalue(lua, captures - 1);
        lua_call(lua, 0, LUA_MULTRET);
        if (lua_gettop(lua) == captures) {
            break;
        }
        width = lua_gettop(lua) - captures;
        for (int i = width; i > 0; i--) {
            lua_rawseti(lua, captures, count + i);
        }
        count += width;
        lami_charge(lua, width);
    }
    lua_pushinteger(lua, 0);
    lua_pushinteger(lua, width);
    lua_pushcclosure(lua, step_matches, 3);
    return 1;
}

void lami_open_texts(lua_State *lua) {
    const char *linear = "byte lower reverse sub upper";
    lami_borrow_library(lua, luaopen_string,
                        "byte char find format gmatch gsub len lower match rep reverse sub upper");
    for (lam_word word; lam_word_next(&linear, &word);) {
        lami_wrap(lua, word.text, pay_by_length);
    }
    lami_wrap(lua, "find", find_text);
    lami_wrap(lua, "format", format_text);
    lami_wrap(lua, "gmatch", match_each);
    lami_wrap(lua, "gsub", substitute_text);
    lami_wrap(lua, "match", match_text);
    lami_wrap(lua, "rep", repeat_text);
    lami_add_library(lua, "string");

    /* Methods on texts would otherwise still lead to Lua's own library. */
    lua_pushliteral(lua, "");
    lua_newtable(lua);
    lua_getfield(lua, -3, "string");
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
