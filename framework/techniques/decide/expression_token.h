/* The words of an expression. */
#ifndef LAMINA_TECHNIQUES_DECIDE_EXPRESSION_TOKEN_H
#define LAMINA_TECHNIQUES_DECIDE_EXPRESSION_TOKEN_H

#include "expression_tree.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_TRUTH,
    TOKEN_PATH,
    TOKEN_TEXT, /* with its quotes */
    TOKEN_OPERATOR,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
    TOKEN_FAULT,
} token_kind;

typedef struct expression_token {
    token_kind kind;
    const char *start;
    const char *end;
    operation operation;
    double number;
    bool is_whole;
    uint64_t whole;
    const char *fault; /* what is wrong, and the fix */
} expression_token;

/* The first token at or after `text`. The locale plays no part. */
expression_token lami_expression_token(const char *text);

static inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Whether a byte of UTF-8 is other than the first of its character. */
static inline bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

#endif
