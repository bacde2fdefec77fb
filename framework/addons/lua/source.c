/* Tidying a script's text, and finding its words. */
#include "source.h"

#include <string.h>

static const char keywords[] = "and break do else elseif end false for function goto if in local "
                               "nil not or repeat return then true until while";

bool lami_lexeme_is(const lami_lexeme *lexeme, const char *words) {
    if (lexeme->kind == LAMI_LEXEME_TEXT || lexeme->kind == LAMI_LEXEME_END) {
        return false;
    }
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (length == lexeme->length && memcmp(words, lexeme->text, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool is_whole(const lami_lexeme *lexeme) {
    return lexeme->kind == LAMI_LEXEME_NUMBER &&
           strspn(lexeme->text, "0123456789") == lexeme->length;
}

bool lami_lexeme_is_tight_comma(const lami_lexeme *comma) {
    return lami_lexeme_is(comma, ",") && is_whole(comma - 1) && is_whole(comma + 1) &&
           comma[-1].text + comma[-1].length + 1 == comma[1].text;
}

bool lami_is_keyword(const char *word) {
    return lami_is_among(word, keywords);
}

bool lami_source_is_key(const lami_source *source, const lami_lexeme *lexeme) {
    return lami_lexeme_is(lexeme + 1, "=") && lami_lexeme_is(lexeme - 1, "{ , ;") &&
           lami_lexeme_is(&source->lexemes[lexeme->opener], "{");
}

lam_place lami_place_within(lam_place origin, uint32_t line, uint32_t column) {
    origin.line += line > 0 ? line - 1 : 0;
    origin.column += column > 0 ? column - 1 : 0;
    return origin;
}

/* ---- However it was saved ---- */

static void write_character(lam_writer *text, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    const int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    lam_write_uint8(text, (uint8_t)(leads[followers] | code >> (6 * followers)));
    for (int i = followers - 1; i >= 0; i--) {
        lam_write_uint8(text, (uint8_t)(0x80 | (code >> (6 * i) & 0x3F)));
    }
}

static void write_utf16(lam_writer *text, const uint8_t *bytes, size_t size) {
    const size_t high = bytes[0] == 0xFF;
    uint32_t first_half = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        const uint32_t unit = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
        if ((unit & 0xFC00) == 0xD800) {
            first_half = unit & 0x3FF;
        } else if ((unit & 0xFC00) == 0xDC00) {
            write_character(text, 0x10000 + (first_half << 10 | (unit & 0x3FF)));
        } else {
            write_character(text, unit);
        }
    }
}

static void tidy(lam_writer *text, const char *given, size_t size) {
    const char end_of_dos_file = 0x1A;
    if (size >= 2 && (memcmp(given, "\xFF\xFE", 2) == 0 || memcmp(given, "\xFE\xFF", 2) == 0)) {
        write_utf16(text, (const uint8_t *)given, size);
    } else {
        const size_t mark = size >= 3 && memcmp(given, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        lam_write_bytes(text, given + mark, size - mark);
    }
    lam_write_uint8(text, 0);
    if (text->failed) {
        return;
    }
    char *bytes = (char *)text->bytes;
    size_t kept = 0;
    for (size_t at = 0; at + 1 < text->size; at++) {
        if (bytes[at] != '\r') {
            bytes[kept++] = bytes[at];
        } else if (bytes[at + 1] != '\n') {
            bytes[kept++] = '\n';
        }
    }
    text->size = kept - (kept > 0 && bytes[kept - 1] == end_of_dos_file);
    bytes[text->size] = '\0';
    if (bytes[0] == '#' && bytes[1] == '!') {
        bytes[0] = bytes[1] = '-';
    }
}

/* ---- Words ---- */

static bool is_digit(char symbol) {
    return symbol >= '0' && symbol <= '9';
}

static bool is_in_name(char symbol) {
    return is_digit(symbol) || symbol == '_' || (symbol >= 'a' && symbol <= 'z') ||
           (symbol >= 'A' && symbol <= 'Z');
}

/* The length of a bracket such as `[==[` here, or 0. */
static size_t long_bracket(const char *at, char bracket) {
    if (*at != bracket) {
        return 0;
    }
    const size_t level = strspn(at + 1, "=");
    return at[1 + level] == bracket ? level + 2 : 0;
}

static const char *end_of_long_text(const char *at, size_t bracket) {
    while (*at && long_bracket(at, ']') != bracket) {
        at++;
    }
    return at;
}

static char *skip_blanks(char *at) {
    for (;;) {
        at += strspn(at, " \t\n\v\f");
        if (strncmp(at, "\xC2\xA0", 2) == 0) {
            at[0] = at[1] = ' '; /* a no-break space, as pasted from a web page */
        } else if (at[0] == '-' && at[1] == '-') {
            const size_t bracket = long_bracket(at + 2, '[');
            at += bracket ? (size_t)(end_of_long_text(at, bracket) - at) : strcspn(at, "\n");
            at += bracket && *at ? bracket : 0;
        } else {
            return at;
        }
    }
}

static const char *end_of_word(const char *at, lami_lexeme_kind *kind) {
    const bool is_number = is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]));
    if (is_number || is_in_name(*at)) {
        *kind = is_number ? LAMI_LEXEME_NUMBER : LAMI_LEXEME_NAME;
        while (is_in_name(*at) || (is_number && *at == '.')) {
            at++;
        }
        return at;
    }
    *kind = LAMI_LEXEME_SYMBOL;
    if (*at == '.' || *at == ':') {
        return at + strspn(at, *at == '.' ? "." : ":");
    }
    return at + (strchr("=~<>!", *at) && at[1] == '=' ? 2 : 1);
}

/* Returns the bytes used. */
static size_t scan(const char *start, lami_lexeme *lexeme) {
    size_t quotes = long_bracket(start, '[');
    const char *end = NULL;
    lexeme->kind = LAMI_LEXEME_TEXT;
    if (quotes > 0) {
        end = end_of_long_text(start, quotes);
    } else if (*start == '"' || *start == '\'') {
        quotes = 1;
        for (end = start + 1; *end && *end != *start;) {
            end += end[0] == '\\' && end[1] ? 2 : 1;
        }
    } else {
        end = end_of_word(start, &lexeme->kind);
    }
    lexeme->text = start + quotes;
    lexeme->length = (uint32_t)(end - lexeme->text);
    if (lexeme->kind == LAMI_LEXEME_NAME && lami_lexeme_is(lexeme, keywords)) {
        lexeme->kind = LAMI_LEXEME_KEYWORD;
    }
    return (size_t)(end - start) + (*end ? quotes : 0);
}

static bool add_lexeme(lami_source *source, lami_lexeme lexeme) {
    if (!lam_reserve(&source->text.allocator, &source->lexemes, &source->capacity,
                     (size_t)source->count + 1, sizeof lexeme)) {
        return false;
    }
    source->lexemes[source->count++] = lexeme;
    return true;
}

static bool find_lexemes(lami_source *source) {
    const lami_lexeme edge = {""};
    char *at = (char *)source->text.bytes;
    const char *counted = at;
    lami_lexeme lexeme = {.line = 1, .column = 1};
    bool added = add_lexeme(source, edge);
    for (at = skip_blanks(at); added && *at; at = skip_blanks(at)) {
        at += scan(at, &lexeme);
        for (; counted < lexeme.text; counted++) {
            lexeme.line += *counted == '\n';
            lexeme.column = *counted == '\n' ? 1 : lexeme.column + ((*counted & 0xC0) != 0x80);
        }
        added = add_lexeme(source, lexeme);
    }
    return added && add_lexeme(source, edge);
}

static void pair_brackets(lami_source *source) {
    uint32_t open = 0;
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        lami_lexeme *lexeme = &source->lexemes[i];
        if (open != 0 && lami_lexeme_is(lexeme, ") ] } end until")) {
            source->lexemes[open].closer = i;
            open = source->lexemes[open].opener;
        }
        lexeme->opener = open;
        open = lami_lexeme_is(lexeme, "( [ { function do if repeat") ? i : open;
    }
}

bool lami_source_read(lami_source *source, const lam_allocator *allocator, const char *text,
                      size_t size, lami_mishap *mishap) {
    *source = (lami_source){{*allocator}};
    *mishap = (lami_mishap){0};
    if (size > LAM_LUA_SCRIPT_BYTES) {
        lam_error_set(&mishap->error, LAM_LIMIT, "it has %zu bytes; a script may have %d", size,
                      LAM_LUA_SCRIPT_BYTES);
        return false;
    }
    tidy(&source->text, text, size);
    if (!source->text.failed &&
        (text[0] == LUA_SIGNATURE[0] || strlen((char *)source->text.bytes) != source->text.size)) {
        lam_error_set(&mishap->error, LAM_INVALID,
                      "it is not plain text; save it as UTF-8. Compiled Lua is not accepted");
        return false;
    }
    if (source->text.failed || !find_lexemes(source)) {
        lam_error_set(&mishap->error, LAM_NO_MEMORY, "out of memory");
        return false;
    }
    pair_brackets(source);
    return true;
}

void lami_source_release(lami_source *source) {
    lam_release(&source->text.allocator, source->lexemes, source->capacity, sizeof(lami_lexeme));
    lam_writer_release(&source->text);
}
