#include "expression_token.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_EXPONENT = 10000, /* far past where a double overflows */
    EXACT_POWER = 22,         /* the last power of ten that a double holds exactly */
};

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

static bool is_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

static expression_token fault_at(const char *place, const char *fault) {
    return (expression_token){TOKEN_FAULT, place, place, .fault = fault};
}

static double times_power_of_ten(double value, int exponent) {
    for (int left = exponent < 0 ? -exponent : exponent; left > 0;) {
        double power = 1;
        for (int i = 0; i < EXACT_POWER && left > 0; i++, left--) {
            power *= 10;
        }
        value = exponent < 0 ? value / power : value * power;
    }
    return value;
}

/* Steps over "e-3", if that is what comes next. */
static int read_exponent(const char **text) {
    const char *next = *text;
    if (*next != 'e' && *next != 'E') {
        return 0;
    }
    const bool negative = next[1] == '-';
    int exponent = 0;
    for (next += negative || next[1] == '+' ? 2 : 1; is_digit(*next); *text = ++next) {
        exponent = exponent < LARGEST_EXPONENT ? exponent * 10 + (*next - '0') : exponent;
    }
    return negative ? -exponent : exponent;
}

static expression_token read_number(const char *start) {
    expression_token token = {TOKEN_NUMBER, start};
    const char *next = start;
    bool in_fraction = false;
    bool full = false;
    int exponent = 0;
    for (; is_digit(*next) || (*next == '.' && !in_fraction); next++) {
        if (*next == '.') {
            in_fraction = true;
            continue;
        }
        const uint64_t digit = (uint64_t)(*next - '0');
        full = full || token.whole > (UINT64_MAX - digit) / 10;
        token.whole = full ? token.whole : token.whole * 10 + digit;
        exponent += (int)full - (int)in_fraction;
    }
    exponent += read_exponent(&next);
    if (is_letter(*next) || *next == '.') {
        return fault_at(next, "a number is digits with at most one '.', and takes no unit");
    }
    token.end = next;
    token.is_whole = exponent == 0 && !full;
    token.number = times_power_of_ten((double)token.whole, exponent);
    return isfinite(token.number) ? token : fault_at(start, "this number is too large");
}

static expression_token read_word(const char *start) {
    const char *next = start;
    while (is_letter(*next) || is_digit(*next) || *next == '.' || *next == '[') {
        if (*next == '.' && !is_letter(next[1]) && !is_digit(next[1])) {
            return fault_at(next + 1, "expected a name after the '.'");
        }
        if (*next == '[') {
            const size_t digits = strspn(next + 1, "0123456789");
            if (digits == 0 || next[digits + 1] != ']') {
                return fault_at(next, "an index is a whole number in brackets, such as [2]");
            }
            next += digits + 1;
        }
        next++;
    }
    const size_t length = (size_t)(next - start);
    for (uint32_t i = 0; i < LAM_COUNT(keywords); i++) {
        if (strlen(keywords[i].text) == length && memcmp(keywords[i].text, start, length) == 0) {
            return (expression_token){keywords[i].kind, start, next, keywords[i].operation,
                                      .number = *start == 't'};
        }
    }
    return (expression_token){TOKEN_PATH, start, next};
}

expression_token lami_expression_token(const char *text) {
    text += strspn(text, " \t\r\n");
    if (*text == '\0') {
        return (expression_token){TOKEN_END, text, text};
    }
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        return read_number(text);
    }
    if (is_letter(*text)) {
        return read_word(text);
    }
    if (*text == '\'' || *text == '"') {
        const char *close = strchr(text + 1, *text);
        return close ? (expression_token){TOKEN_TEXT, text, close + 1}
                     : fault_at(text, "this quote is never closed");
    }
    for (uint32_t i = 0; i < LAM_COUNT(symbols); i++) {
        const spelling *symbol = &symbols[i];
        const size_t length = strlen(symbol->text);
        if (strncmp(text, symbol->text, length) == 0) {
            return (expression_token){symbol->kind, text, text + length, symbol->operation,
                                      .fault = symbol->fault};
        }
    }
    return fault_at(text, "this character has no meaning in an expression");
}
