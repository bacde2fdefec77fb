/* Which names a script defines, and which of its functions a run can reach. Scopes are ignored, so
 * a name is unknown only if nothing anywhere in the script defines it. */
#include "survey.h"

#include <string.h>

bool lami_source_is_variable(const lami_source *source, const lami_lexeme *lexeme) {
    return lexeme->kind == LAMI_LEXEME_NAME && !lami_lexeme_is(lexeme - 1, ". : goto") &&
           !(lami_lexeme_is(lexeme - 1, "::") && lami_lexeme_is(lexeme + 1, "::")) &&
           !lami_source_is_key(source, lexeme);
}

bool lami_source_is_assigned(const lami_source *source, const lami_lexeme *last) {
    const uint32_t most_targets = 200; /* that Lua allows */
    const lami_lexeme *at = last + 1;
    if (lami_lexeme_is(&source->lexemes[last->opener], "{ (")) {
        return false;
    }
    for (uint32_t i = 0; i < most_targets && lami_lexeme_is(at, ","); i++) {
        at += 1 + (at[1].kind == LAMI_LEXEME_NAME);
        while (lami_lexeme_is(at, ". : ( [ {") || at->kind == LAMI_LEXEME_TEXT) {
            at = at->closer != 0 ? &source->lexemes[at->closer + 1]
                                 : at + 1 + (at->kind != LAMI_LEXEME_TEXT);
        }
    }
    return lami_lexeme_is(at, "=");
}

static void define(lua_State *lua, const lami_lexeme *name, bool is_function) {
    lami_push_lexeme(lua, name);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, LAMI_DEFINED);
    lua_pushboolean(lua, is_function || lua_toboolean(lua, -1));
    lua_remove(lua, -2);
    lua_rawset(lua, LAMI_DEFINED);
}

static void define_list(lua_State *lua, const lami_lexeme *name) {
    while (name->kind == LAMI_LEXEME_NAME) {
        define(lua, name++, false);
        if (lami_lexeme_is(name, "<")) {
            define(lua, name + 1, false);
            name += 3;
        }
        if (!lami_lexeme_is(name++, ",")) {
            return;
        }
    }
}

static void define_function(lua_State *lua, const lami_lexeme *at) {
    if (at[1].kind == LAMI_LEXEME_NAME && lami_lexeme_is(at + 2, "(")) {
        define(lua, at + 1, true);
    }
    for (; !lami_lexeme_is(at, "("); at++) {
        if (lami_lexeme_is(at, ":")) {
            define(lua, &(lami_lexeme){"self", 4}, false);
        }
    }
    define_list(lua, at + 1);
}

static void report_unknown(lua_State *lua, const lami_survey *survey, const lami_lexeme *name) {
    lam_hint hint = {lami_push_lexeme(lua, name)};
    const char *advice = lami_absence_text(hint.typed);
    if (!*advice) {
        const char *words = LAMI_WORDS_OF_AGENTS;
        for (lam_word word; lam_word_next(&words, &word);) {
            lam_hint_offer(&hint, word.text);
        }
        lami_offer_keys(lua, LAMI_BUILTINS, &hint);
        lami_offer_keys(lua, LAMI_DEFINED, &hint);
        const bool wants_name =
            lami_lexeme_is(name - 1, "(") &&
            lami_lexeme_is(name - 2, "act animate move post receive " LAMI_WORDS_OF_TASKS);
        advice = *lam_hint_text(&hint) ? lam_hint_text(&hint)
                 : wants_name          ? "; if that is the name itself, put it in quotes"
                                       : "; if it is a fact, put `facts.` in front";
    }
    lami_survey_fault(survey, lami_survey_place(survey, name), LAM_NOT_FOUND,
                      "nothing defines '%.100s'%s", hint.typed, advice);
}

/* The library is on top of the stack. */
static void check_member(lua_State *lua, const lami_survey *survey, const lami_lexeme *library) {
    lami_push_contents(lua, -1);
    lam_hint hint = {lami_push_lexeme(lua, library + 2)};
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL) {
        lami_offer_keys(lua, -3, &hint);
        lami_survey_fault(survey, lami_survey_place(survey, library + 2), LAM_NOT_FOUND,
                          "%.*s has no '%.100s'%s", (int)library->length, library->text, hint.typed,
                          lam_hint_text(&hint));
    }
}

static void check_name(lua_State *lua, const lami_survey *survey, const lami_lexeme *name) {
    const char *text = lami_push_lexeme(lua, name);
    if (lua_getfield(lua, LAMI_DEFINED, text) != LUA_TNIL) {
        return;
    }
    const int type = lua_getfield(lua, LAMI_BUILTINS, text);
    if (type == LUA_TTABLE && lami_lexeme_is(name + 1, ".")) {
        check_member(lua, survey, name);
    } else if (type == LUA_TNIL && !lami_lexeme_is(name, LAMI_WORDS_OF_AGENTS " _ENV")) {
        report_unknown(lua, survey, name);
    }
}

void lami_survey_names(lua_State *lua, lami_survey *survey, const lami_source *source) {
    const lami_lexeme *end = source->lexemes + source->count - 1;
    for (const lami_lexeme *at = source->lexemes + 1; at != end; at++) {
        if (lami_lexeme_is(at, "local for")) {
            define_list(lua, at + 1);
        } else if (lami_lexeme_is(at, "function")) {
            define_function(lua, at);
        } else if (lami_source_is_variable(source, at) && lami_source_is_assigned(source, at)) {
            define(lua, at, lami_lexeme_is(at + 2, "function"));
        }
    }
    const int top = lua_gettop(lua);
    const uint32_t enough = survey->draft->failures + LAM_MAX_FAULTS;
    for (const lami_lexeme *at = source->lexemes + 1; at != end && survey->draft->failures < enough;
         at++) {
        if (lami_source_is_variable(source, at)) {
            check_name(lua, survey, at);
            lua_settop(lua, top);
        }
    }
}

/* ---- Reach ---- */

/* Only such a function can be had by no other way than its name. */
static bool begins_plain_function(const lami_lexeme *at) {
    return at->opener == 0 && lami_lexeme_is(at, "function") && at[1].kind == LAMI_LEXEME_NAME &&
           lami_lexeme_is(at + 2, "(");
}

typedef struct search {
    const lami_source *source;
    bool *unreached;
    int functions; /* on the stack: for each name not yet met, a list of where it is defined */
    int pending;   /* a list of functions to go through */
} search;

/* Pops a name. */
static void meet(lua_State *lua, const search *all) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, all->functions) == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
            lami_append(lua, all->pending);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    lua_pushnil(lua);
    lua_rawset(lua, all->functions);
}

static void go_through(lua_State *lua, const search *all, uint32_t first, uint32_t last) {
    for (uint32_t i = first; i <= last; i++) {
        const lami_lexeme *at = &all->source->lexemes[i];
        if (begins_plain_function(at)) {
            i = at->closer;
            continue;
        }
        all->unreached[i] = false;
        if (at->kind == LAMI_LEXEME_TEXT || lami_source_is_variable(all->source, at)) {
            lami_push_lexeme(lua, at);
            meet(lua, all);
        }
    }
}

static void find_call(lua_State *lua, lami_survey *survey, const lami_source *source) {
    lam_hint hint = {survey->call};
    const char *advice = NULL;
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        const lami_lexeme *at = &source->lexemes[i];
        const bool is_declared = lami_lexeme_is(at - 1, "function") && lami_lexeme_is(at + 1, "(");
        if (at->opener > (is_declared ? i - 1 : 0) || !lami_source_is_variable(source, at) ||
            !(is_declared || lami_lexeme_is(at + 1, "="))) {
            continue;
        }
        const char *name = lami_push_lexeme(lua, at);
        const bool is_it = strcmp(name, survey->call) == 0;
        lam_hint_offer(&hint, name);
        lua_pop(lua, 1);
        if (is_it && lami_lexeme_is(at - 1 - is_declared, "local")) {
            advice = "; take away its `local`";
        } else if (is_it) {
            survey->line = at->line;
            return;
        }
    }
    const lam_place place = lam_draft_place(survey->draft, survey->call);
    lami_survey_fault(survey, place.line > 0 ? place : survey->origin, LAM_NOT_FOUND,
                      "the script has no global function '%.100s'%s", survey->call,
                      advice ? advice : lam_hint_text(&hint));
}

const bool *lami_survey_reach(lua_State *lua, lami_survey *survey, const lami_source *source) {
    const search all = {source, lam_draft_allocate(survey->draft, source->count, sizeof(bool)),
                        lua_gettop(lua) + 1, lua_gettop(lua) + 2};
    if (!all.unreached || !survey->call) {
        return all.unreached;
    }
    find_call(lua, survey, source);
    lua_newtable(lua);
    lua_newtable(lua);
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        all.unreached[i] = true;
        if (begins_plain_function(&source->lexemes[i])) {
            luaL_getsubtable(lua, all.functions, lami_push_lexeme(lua, &source->lexemes[i + 1]));
            lua_pushinteger(lua, i);
            lami_append(lua, lua_gettop(lua) - 1);
            lua_pop(lua, 2);
        }
    }
    lua_pushstring(lua, survey->call);
    meet(lua, &all);
    go_through(lua, &all, 1, source->count - 2);
    for (lua_Integer i = 1; lua_rawgeti(lua, all.pending, i) != LUA_TNIL; i++) {
        const uint32_t first = (uint32_t)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
        go_through(lua, &all, first + 2, source->lexemes[first].closer);
    }
    lua_settop(lua, all.functions - 1);
    return all.unreached;
}
