/* A script's text and its words. Lua does the parsing; the words tell what a script uses. */
#ifndef LAMINA_ADDONS_LUA_SOURCE_H
#define LAMINA_ADDONS_LUA_SOURCE_H

#include "sandbox.h"

typedef enum lami_lexeme_kind {
    LAMI_LEXEME_END,
    LAMI_LEXEME_NAME,
    LAMI_LEXEME_KEYWORD,
    LAMI_LEXEME_TEXT,
    LAMI_LEXEME_NUMBER,
    LAMI_LEXEME_SYMBOL,
} lami_lexeme_kind;

typedef struct lami_lexeme {
    const char *text; /* within the source; of a text, what lies between its quotes */
    uint32_t length;
    uint32_t line;
    uint32_t column;
    lami_lexeme_kind kind;
    uint32_t opener; /* of the innermost bracket or block around it; 0 for none */
    uint32_t closer; /* if it opens one; 0 otherwise, or if that never closes */
} lami_lexeme;

typedef struct lami_source {
    lam_writer text; /* UTF-8, with plain line feeds */
    /* A LAMI_LEXEME_END stands before the first and after the last, so each has neighbours. */
    lami_lexeme *lexemes;
    uint32_t count; /* with those two */
    uint32_t capacity;
} lami_source;

/* Release the source even if this fails. */
bool lami_source_read(lami_source *source, const lam_allocator *allocator, const char *text,
                      size_t size, lami_mishap *mishap);
void lami_source_release(lami_source *source);

/* Whether it is this name, keyword or symbol; or one of several with spaces between. */
bool lami_lexeme_is(const lami_lexeme *lexeme, const char *words);

/* Whether it is a comma with digits hard on either side, as in `0,5`. */
bool lami_lexeme_is_tight_comma(const lami_lexeme *comma);

bool lami_is_keyword(const char *word);

/* Whether it is the key of a `name = value` in a table. */
bool lami_source_is_key(const lami_source *source, const lami_lexeme *lexeme);

static inline const char *lami_push_lexeme(lua_State *lua, const lami_lexeme *lexeme) {
    return lua_pushlstring(lua, lexeme->text, lexeme->length);
}

typedef enum lami_chunk_kind {
    LAMI_CHUNK_SCRIPT,
    LAMI_CHUNK_BODY, /* statements, or one expression */
    LAMI_CHUNK_DATA, /* each table made by `{` is passed to LAMI_TABLE_MARKER with that lexeme */
} lami_chunk_kind;

#define LAMI_TABLE_MARKER "_TABLE_AT"

/* Pushes the compiled chunk, whose one argument is its table of globals. `first_line` is the line
 * of its file on which it begins. */
bool lami_source_compile(lua_State *lua, const lami_source *source, lami_chunk_kind kind,
                         uint32_t first_line, lami_mishap *mishap);

/* Pushes a new table of globals, through which the built-in ones show. */
void lami_push_globals(lua_State *lua);

/* The place in a file of a lexeme, or of a line, of a text that begins at `origin`. */
lam_place lami_place_within(lam_place origin, uint32_t line, uint32_t column);

#endif
