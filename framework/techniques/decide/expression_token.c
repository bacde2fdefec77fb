#include "expression_token.h"

#include "words.h"

#include <lamina/base/names.h>
#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

typedef struct spelling {
    const char *text;
    token_kind kind;
    operation operation;
    const char *fault;
} spelling;

/* Longer ones first. */
static const spelling symbols[] = {
    {"===", TOKEN_FAULT, .fault = "write '==' to compare"},
    {"=<", TOKEN_FAULT, .fault = "write '<=' for 'at most'"},
    {"=>", TOKEN_FAULT, .fault = "write '>=' for 'at least'"},
    {"<>", TOKEN_FAULT, .fault = "write '!=' for 'not equal'"},
    {"~=", TOKEN_FAULT, .fault = "write '!=' for 'not equal'"},
    {"||", TOKEN_OPERATOR, OR},
    {"&&", TOKEN_OPERATOR, AND},
    {"<=", TOKEN_OPERATOR, LESS_OR_EQUAL},
    {">=", TOKEN_OPERATOR, GREATER_OR_EQUAL},
    {"==", TOKEN_OPERATOR, EQUAL},
    {"!=", TOKEN_OPERATOR, UNEQUAL},
    {"!", TOKEN_OPERATOR, NOT},
    {"<", TOKEN_OPERATOR, LESS},
    {">", TOKEN_OPERATOR, GREATER},
    {"+", TOKEN_OPERATOR, ADD},
    {"-", TOKEN_OPERATOR, SUBTRACT},
    {"*", TOKEN_OPERATOR, MULTIPLY},
    {"/", TOKEN_OPERATOR, DIVIDE},
    {"%", TOKEN_OPERATOR, REMAINDER},
    {"(", TOKEN_OPEN},
    {")", TOKEN_CLOSE},
    {",", TOKEN_COMMA},
    {"=", TOKEN_FAULT, .fault = "'=' does not compare; write '=='"},
    {"&", TOKEN_FAULT, .fault = "write 'and' or '&&'"},
    {"|", TOKEN_FAULT, .fault = "write 'or' or '||'"},
};

static const spelling keywords[] = {
    {"or", TOKEN_OPERATOR, OR}, {"and", TOKEN_OPERATOR, AND}, {"not", TOKEN_OPERATOR, NOT},
    {"true", TOKEN_TRUTH},      {"false", TOKEN_TRUTH},
};

/* What word processors and keyboards put in place of plain signs. */
static const spelling lookalikes[] = {
    {"\xE2\x80\x98", TOKEN_FAULT, .fault = "write a straight quote, not a curly one"},
    {"\xE2\x80\x99", TOKEN_FAULT, .fault = "write a straight quote, not a curly one"},
    {"\xE2\x80\x9C", TOKEN_FAULT, .fault = "write a straight quote, not a curly one"},
    {"\xE2\x80\x9D", TOKEN_FAULT, .fault = "write a straight quote, not a curly one"},
    {"\xE2\x80\x93", TOKEN_FAULT, .fault = "write '-', not a dash"},
    {"\xE2\x88\x92", TOKEN_FAULT, .fault = "write a plain '-' for minus"},
    {"\xE2\x89\xA0", TOKEN_FAULT, .fault = "write '!=' for 'not equal'"},
    {"\xE2\x89\xA4", TOKEN_FAULT, .fault = "write '<=' for 'at most'"},
    {"\xE2\x89\xA5", TOKEN_FAULT, .fault = "write '>=' for 'at least'"},
    {"\xC3\x97", TOKEN_FAULT, .fault = "write '*' to multiply"},
    {"\xC3\xB7", TOKEN_FAULT, .fault = "write '/' to divide"},
};

static const char no_break_space[] = "\xC2\xA0";

static const spelling *find_spelling(const spelling *list, uint32_t count, const char *text) {
    for (uint32_t i = 0; i < count; i++) {
        if (strncmp(text, list[i].text, strlen(list[i].text)) == 0) {
            return &list[i];
        }
    }
    return NULL;
}

static const char *skip_spaces(const char *text) {
    const size_t length = sizeof no_break_space - 1;
    text += strspn(text, " \t\r\n");
    while (strncmp(text, no_break_space, length) == 0) {
        text += length + strspn(text + length, " \t\r\n");
    }
    return text;
}

static expression_token fault_at(const char *place, const char *fault) {
    return (expression_token){TOKEN_FAULT, place, place, .fault = fault};
}

static expression_token read_number(const char *start) {
    expression_token token = {TOKEN_NUMBER, start, .is_whole = true};
    token.end = start + lam_number_read(start, &token.number);
    if (lam_name_letter(token.end) > 0 || *token.end == '.') {
        return fault_at(token.end, "a number is digits with at most one '.', and takes no unit");
    }
    /* A double cannot hold every 64-bit id. */
    for (const char *next = start; token.is_whole && next < token.end; next++) {
        const uint64_t digit = (uint64_t)(*next - '0');
        token.is_whole = is_digit(*next) && token.whole <= (UINT64_MAX - digit) / 10;
        token.whole = token.is_whole ? token.whole * 10 + digit : 0;
    }
    return isfinite(token.number) ? token : fault_at(start, "this number is too large");
}

static expression_token read_word(const char *start) {
    const char *next = start;
    while (lam_name_letter(next) > 0 || is_digit(*next) || *next == '.' || *next == '[') {
        if (*next == '.' && lam_name_letter(next + 1) == 0 && !is_digit(next[1])) {
            return fault_at(next + 1, "expected a name after the '.'");
        }
        if (*next == '[') {
            const size_t digits = strspn(next + 1, "0123456789");
            if (digits == 0 || next[digits + 1] != ']') {
                return fault_at(next, "an index is a whole number in brackets, such as [2]");
            }
            next += digits + 1;
        }
        next += lam_name_letter(next) > 0 ? lam_name_letter(next) : 1;
    }
    const size_t length = (size_t)(next - start);
    for (uint32_t i = 0; i < LAM_COUNT(keywords); i++) {
        /* In another case, a truth may be a field's name, which the parser tries first. */
        if (lami_is_keyword(start, length, keywords[i].text) &&
            (keywords[i].kind == TOKEN_OPERATOR || memcmp(keywords[i].text, start, length) == 0)) {
            return (expression_token){keywords[i].kind, start, next, keywords[i].operation,
                                      .number = *start == 't'};
        }
    }
    return (expression_token){TOKEN_PATH, start, next};
}

expression_token lami_expression_token(const char *text) {
    text = skip_spaces(text);
    if (*text == '\0') {
        return (expression_token){TOKEN_END, text, text};
    }
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        return read_number(text);
    }
    if (lam_name_letter(text) > 0) {
        return read_word(text);
    }
    if (*text == '\'' || *text == '"') {
        const char *close = strchr(text + 1, *text);
        return close ? (expression_token){TOKEN_TEXT, text, close + 1}
                     : fault_at(text, "this quote is never closed");
    }
    const spelling *symbol = find_spelling(symbols, LAM_COUNT(symbols), text);
    symbol = symbol ? symbol : find_spelling(lookalikes, LAM_COUNT(lookalikes), text);
    if (symbol) {
        return (expression_token){symbol->kind, text, text + strlen(symbol->text),
                                  symbol->operation, .fault = symbol->fault};
    }
    return fault_at(text, "this character has no meaning in an expression");
}
