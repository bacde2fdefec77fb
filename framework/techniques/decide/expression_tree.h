/* An expression as parsed: a tree whose every node has a value in double precision. */
#ifndef LAMINA_TECHNIQUES_DECIDE_EXPRESSION_TREE_H
#define LAMINA_TECHNIQUES_DECIDE_EXPRESSION_TREE_H

#include <lamina/techniques/decide/expression.h>

typedef enum operation {
    CONSTANT,
    READ,
    OR,
    AND,
    NOT,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    EQUAL,
    UNEQUAL,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    NEGATE,
    MINIMUM,
    MAXIMUM,
    CLAMP,
    ABSOLUTE,
    SQUARE_ROOT,
    FLOOR,
    CEILING,
    ROUND,
    SINE,
    COSINE,
    EXPONENTIAL,
    LOGARITHM,
} operation;

enum {
    MOST_OPERANDS = 3
};

typedef struct expression_node {
    operation operation;
    /* What a READ finds at `offset`. A quoted text is a LAM_NAME, a constant that `whole` holds
     * exactly is a LAM_UINT64, and a truth is a LAM_BOOL. All else is a LAM_DOUBLE. */
    lam_type type;
    uint32_t offset;
    bool from_floats; /* a float goes into its value */
    bool by_bits;     /* a comparison of two 64-bit values that a double might not hold */
    bool untyped;     /* a READ that may be compared with anything */
    double constant;
    uint64_t whole;
    const char *source; /* where it begins in the text */
    struct expression_node *operands[MOST_OPERANDS];
    const char *clause; /* if it is one: its text, and after the zero byte that of its denial */
} expression_node;

typedef struct expression_input {
    lam_field field;
    struct expression_input *next;
} expression_input;

typedef struct expression_tree {
    const expression_node *root;
    expression_input *inputs;
    uint32_t input_count;
} expression_tree;

lam_status lami_expression_parse(const char *text, const lam_scope *scope, lam_arena *arena,
                                 expression_tree *tree, lam_error *error);

/* Gives each clause its text. False for want of memory. */
bool lami_expression_name_clauses(expression_node *node, const char *text, lam_arena *arena);

/* A handle's value is its generation, so that it is true when it is not null. */
double lami_expression_evaluate(const expression_node *node, const uint8_t *values);

const expression_node *lami_expression_root(const lam_expression *expression);

static inline bool is_comparison(operation kind) {
    return kind >= LESS && kind <= UNEQUAL;
}

#endif
