/* Compiling a source, with the few changes that the sandbox needs. */
#include "source.h"

#include <string.h>

static void add_replacement(luaL_Buffer *text, const lami_source *source, uint32_t index) {
    const char symbol = *source->lexemes[index].text;
    if (symbol == '^') {
        luaL_addstring(text, "^true^"); /* see maths.c */
    } else if (symbol == '{') {
        lua_pushfstring(text->L, "(" LAMI_TABLE_MARKER "(%d,{", (int)index);
        luaL_addvalue(text);
    } else {
        luaL_addstring(text, "}))");
    }
}

/* Pushes the chunk or the error. Blank lines in front put its messages in the file's terms. */
static int load(lua_State *lua, const lami_source *source, const char *prefix, const char *replaced,
                uint32_t blank_lines) {
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (uint32_t i = 0; i < blank_lines; i++) {
        luaL_addchar(&text, '\n');
    }
    luaL_addstring(&text, "local _ENV = ...; ");
    luaL_addstring(&text, prefix);
    const char *copied = (const char *)source->text.bytes;
    for (uint32_t i = 1; i < source->count; i++) {
        const lami_lexeme *lexeme = &source->lexemes[i];
        if (lami_lexeme_is(lexeme, replaced)) {
            luaL_addlstring(&text, copied, (size_t)(lexeme->text - copied));
            add_replacement(&text, source, i);
            copied = lexeme->text + 1;
        }
    }
    luaL_addstring(&text, copied);
    luaL_pushresult(&text);
    const int status =
        luaL_loadbufferx(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), "=" LAMI_CHUNK, "t");
    lua_remove(lua, -2);
    return status;
}

static bool has_statements(const lami_source *source) {
    for (uint32_t i = 1; i < source->count; i++) {
        if (lami_lexeme_is(&source->lexemes[i], "= do if local repeat return function") ||
            source->lexemes[i].line > 1) {
            return true;
        }
    }
    return false;
}

/* What the symbol would mean in another language, given where it stands. */
static const char *advice_in_context(const lami_source *source, const lami_lexeme *symbol) {
    const lami_lexeme *opener = &source->lexemes[symbol->opener];
    const bool begins_line = symbol[-1].line < symbol->line;
    if (begins_line && (*symbol->text == '#' || strncmp(symbol->text, "//", 2) == 0 ||
                        strncmp(symbol->text, "/*", 2) == 0)) {
        return "; a comment in Lua begins with `--`";
    }
    if (lami_lexeme_is(symbol, ":") && lami_lexeme_is(opener, "{") &&
        lami_lexeme_is(symbol - 2, "{ , ;") && symbol->text[1] == ' ') {
        return "; in a table write `key = value`";
    }
    return NULL;
}

/* Where Lua stopped at a symbol that is sound elsewhere. */
static const char *advice_on_stop(const lami_source *source, uint32_t line, const char *message) {
    if (strstr(message, "'then' expected near '='") || strstr(message, "'do' expected near '='")) {
        return "; to compare, write `==`";
    }
    for (uint32_t i = 1; strstr(message, "near ','") && i + 1 < source->count; i++) {
        if (source->lexemes[i].line == line && lami_lexeme_is_tight_comma(&source->lexemes[i])) {
            return "; write a point in place of a decimal comma";
        }
    }
    return "";
}

/* For the habits of other languages and of word processors. */
static const char *advice_for(const lami_source *source, uint32_t line, const char *message) {
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        const lami_lexeme *lexeme = &source->lexemes[i];
        if (lexeme->line == line && lexeme->kind == LAMI_LEXEME_KEYWORD &&
            lami_source_is_key(source, lexeme)) {
            return "; as a key, one of Lua's own words needs an underscore, as in `do_ = ...`";
        }
        if (lexeme->line != line || lexeme->kind != LAMI_LEXEME_SYMBOL) {
            continue;
        }
        const char *text = lexeme->text;
        if (*text == '!') {
            return "; Lua writes `~=` for `!=`, and `not` for `!`";
        }
        if (strncmp(text, "&&", 2) == 0 || strncmp(text, "||", 2) == 0) {
            return "; Lua writes `and` and `or`";
        }
        if (strchr("+-*/", *text) && text[1] == '=') {
            return "; Lua has no `+=` and the like: write `x = x + 1`";
        }
        if (*text & 0x80) {
            return "; outside texts and comments, use only plain quotes and unaccented letters";
        }
        if (advice_in_context(source, lexeme)) {
            return advice_in_context(source, lexeme);
        }
    }
    return advice_on_stop(source, line, message);
}

static void explain_syntax(lua_State *lua, const lami_source *source, const char *prefix,
                           uint32_t first_line, lami_mishap *mishap) {
    const int status = load(lua, source, prefix, "", first_line - 1);
    if (status == LUA_OK) {
        lam_error_set(&mishap->error, LAM_LIMIT, "its tables or powers are nested too deeply");
        return;
    }
    lami_sandbox_explain(lua, NULL, status, mishap);
    mishap->line = mishap->line >= first_line ? mishap->line - (first_line - 1) : 0;
    const lam_error plain = mishap->error;
    lam_error_set(&mishap->error, plain.status, "%s%s", plain.message,
                  advice_for(source, mishap->line, plain.message));
}

bool lami_source_compile(lua_State *lua, const lami_source *source, lami_chunk_kind kind,
                         uint32_t first_line, lami_mishap *mishap) {
    const char *replaced = kind == LAMI_CHUNK_DATA ? "^ { }" : "^";
    const bool is_body = kind == LAMI_CHUNK_BODY;
    int status = load(lua, source, is_body ? "return " : "", replaced, 0);
    if (status == LUA_ERRSYNTAX && is_body) {
        lua_pop(lua, 1);
        status = load(lua, source, "", replaced, 0);
    }
    if (status == LUA_ERRMEM) {
        lami_sandbox_explain(lua, NULL, status, mishap);
        return false;
    }
    if (status != LUA_OK) {
        const bool is_expression = is_body && !has_statements(source);
        explain_syntax(lua, source, is_expression ? "return " : "", first_line, mishap);
        return false;
    }
    lua_pushnil(lua);
    lua_setupvalue(lua, -2, 1);
    return true;
}

void lami_push_globals(lua_State *lua) {
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, lami_sandbox_of(lua)->builtins);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
