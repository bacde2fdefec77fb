/* Turns tokens into a tree, checking types and working out constants on the way. A function that
 * fails records why and returns NULL, which its callers pass on.
 */
#include "expression_token.h"

#include <lamina/base/names.h>
#include <lamina/base/value.h>

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct parser {
    const char *text;
    const lam_scope *scope;
    lam_arena *arena;
    expression_tree *tree;
    expression_token token;
    uint32_t depth;
    lam_error error;
} parser;

/* How tightly operators bind, loosest first. */
typedef enum binding {
    NOT_BINARY,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
} binding;

typedef struct function {
    const char *name;
    operation operation;
    uint32_t operand_count;
} function;

static const function functions[] = {
    {"min", MINIMUM, 2},      {"max", MAXIMUM, 2},     {"clamp", CLAMP, 3},   {"abs", ABSOLUTE, 1},
    {"sqrt", SQUARE_ROOT, 1}, {"floor", FLOOR, 1},     {"ceil", CEILING, 1},  {"round", ROUND, 1},
    {"sin", SINE, 1},         {"exp", EXPONENTIAL, 1}, {"log", LOGARITHM, 1}, {"cos", COSINE, 1},
};

enum {
    QUOTED_BYTES = 24 /* of a token, in a message */
};

uint32_t lam_expression_column(const char *text, const char *at) {
    uint32_t column = 1;
    for (; text < at; text++) {
        column += !continues_character(*text);
    }
    return column;
}

static expression_node *fail(parser *parse, lam_status status, const char *place,
                             const char *format, ...) LAM_PRINTF(4, 5);

static expression_node *fail(parser *parse, lam_status status, const char *place,
                             const char *format, ...) {
    if (parse->error.status != LAM_OK) {
        return NULL;
    }
    lam_error reason;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&reason, status, format, values);
    va_end(values);
    lam_error_set(&parse->error, status, "column %u: %s (in \"%s\")",
                  lam_expression_column(parse->text, place), reason.message, parse->text);
    if (parse->scope && parse->scope->spot) {
        *parse->scope->spot = (lam_expression_spot){place, reason};
    }
    return NULL;
}

static expression_node *fail_expecting(parser *parse, const char *wanted) {
    const expression_token *token = &parse->token;
    const char *place = token->start;
    if (token->kind == TOKEN_FAULT) {
        return fail(parse, LAM_INVALID, place, "%s", token->fault);
    }
    if (token->kind == TOKEN_END) {
        return fail(parse, LAM_INVALID, place, "expected %s, but the expression ends", wanted);
    }
    if (token->kind == TOKEN_COMMA && place > parse->text && is_digit(place[-1]) &&
        is_digit(place[1])) {
        return fail(parse, LAM_INVALID, place, "write a decimal with a point, as 0.5, not a comma");
    }
    if (token->kind == TOKEN_TEXT) {
        return fail(parse, LAM_INVALID, place, "expected %s, not a quoted text", wanted);
    }
    int length = token->end - place < QUOTED_BYTES ? (int)(token->end - place) : QUOTED_BYTES;
    while (continues_character(place[length]) && length > 0) {
        length--;
    }
    return fail(parse, LAM_INVALID, place, "expected %s, not '%.*s'", wanted, length, place);
}

static void advance(parser *parse) {
    parse->token = lami_expression_token(parse->token.end);
}

static bool accept(parser *parse, token_kind kind) {
    const bool matches = parse->token.kind == kind;
    if (matches) {
        advance(parse);
    }
    return matches;
}

static void *allocate(parser *parse, size_t size) {
    void *block = lam_arena_allocate(parse->arena, 1, size);
    if (!block) {
        fail(parse, LAM_NO_MEMORY, parse->token.start, "out of memory");
    }
    return block;
}

static expression_node *add_node(parser *parse, const expression_node *model) {
    expression_node *node = allocate(parse, sizeof *node);
    if (node) {
        *node = *model;
    }
    return node;
}

static bool is_number(const expression_node *node) {
    return node->type != LAM_NAME && node->type != LAM_HANDLE;
}

static bool check_truth(parser *parse, const expression_node *node) {
    if (node->operation == CONSTANT && node->type == LAM_NAME) {
        fail(parse, LAM_INVALID, node->source,
             "a quoted text is neither true nor false; compare a name with it, using '=='");
        return false;
    }
    return true;
}

static bool check_number(parser *parse, const expression_node *node) {
    if (!is_number(node)) {
        fail(parse, LAM_INVALID, node->source,
             "a %s is not a number; it can only be compared with %s, using '==' or '!='",
             lam_type_text(node->type),
             node->type == LAM_NAME ? "a name or a quoted 'text'" : "a handle");
    }
    return is_number(node);
}

static bool check_operands(parser *parse, const expression_node *node) {
    expression_node *const *operands = node->operands;
    if ((node->operation == EQUAL || node->operation == UNEQUAL) && operands[1] &&
        (operands[0]->type == operands[1]->type || operands[0]->untyped || operands[1]->untyped)) {
        return true;
    }
    const bool logical = node->operation == OR || node->operation == AND || node->operation == NOT;
    for (uint32_t i = 0; i < MOST_OPERANDS && operands[i]; i++) {
        if (!(logical ? check_truth(parse, operands[i]) : check_number(parse, operands[i]))) {
            return false;
        }
    }
    return true;
}

/* No float is exactly 0.1, so `health == 0.1` must mean the float nearest to that. */
static void match_precision(expression_node *constant, const expression_node *other) {
    if (constant->operation == CONSTANT && other->from_floats &&
        fabs(constant->constant) <= (double)FLT_MAX) {
        constant->constant = (double)(float)constant->constant;
    }
}

/* Completes a node that has its operation and operands. */
static expression_node *combine(parser *parse, expression_node node) {
    if (!check_operands(parse, &node)) {
        return NULL;
    }
    node.type = node.operation <= UNEQUAL ? LAM_BOOL : LAM_DOUBLE;
    bool constant = true;
    for (uint32_t i = 0; i < MOST_OPERANDS && node.operands[i]; i++) {
        constant = constant && node.operands[i]->operation == CONSTANT;
        node.from_floats |= node.type == LAM_DOUBLE && node.operands[i]->from_floats;
    }
    if (is_comparison(node.operation) && node.operands[0] && node.operands[1]) {
        const lam_type type = node.operands[0]->type;
        node.by_bits = (type == LAM_UINT64 || type == LAM_HANDLE) && node.operands[1]->type == type;
        match_precision(node.operands[0], node.operands[1]);
        match_precision(node.operands[1], node.operands[0]);
    }
    if (constant) {
        const double value = lami_expression_evaluate(&node, NULL);
        node = (expression_node){CONSTANT, node.type, .constant = value, .source = node.source};
    }
    return add_node(parse, &node);
}

static bool copy_name(parser *parse, const char *start, const char *end,
                      char name[LAM_NAME_LENGTH + 1]) {
    if (end - start > LAM_NAME_LENGTH) {
        fail(parse, LAM_LIMIT, start, "this name is longer than %d bytes", LAM_NAME_LENGTH);
        return false;
    }
    memcpy(name, start, (size_t)(end - start));
    name[end - start] = '\0';
    return true;
}

static bool note_input(parser *parse, const char *path, lam_field field) {
    expression_input **link = &parse->tree->inputs;
    for (; *link; link = &(*link)->next) {
        if (strcmp((*link)->field.name, path) == 0) {
            return true;
        }
    }
    const size_t size = strlen(path) + 1;
    expression_input *input = allocate(parse, sizeof *input + size);
    if (input) {
        field.name = memcpy(input + 1, path, size);
        input->field = field;
        *link = input;
        parse->tree->input_count++;
    }
    return input != NULL;
}

static expression_node *read_path(parser *parse, const char *path, const char *source) {
    const lam_scope *scope = parse->scope;
    lam_field field = {0};
    lam_error reason;
    lam_status status = lam_error_set(&reason, LAM_NOT_FOUND, "nothing is named '%s'", path);
    if (scope && scope->spot) {
        scope->spot->at = source;
    }
    if (scope && scope->find) {
        status = scope->find(scope->user, path, &field, &reason);
    } else if (scope && scope->table) {
        status = lam_table_find(scope->table, path, &field, &reason);
    }
    bool truth = false;
    if (status == LAM_NOT_FOUND &&
        lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = path}, &truth)) {
        return add_node(
            parse, &(expression_node){CONSTANT, LAM_DOUBLE, .constant = truth, .source = source});
    }
    if (status != LAM_OK) {
        return fail(parse, status, source, "%s", reason.message);
    }
    const bool untyped = field.type == LAM_STRUCT && !field.table;
    if (untyped) {
        field = (lam_field){path, LAM_FLOAT, field.offset, sizeof(float)};
    }
    if (field.type == LAM_VEC2) {
        return fail(parse, LAM_INVALID, source, "'%s' is a vector; use '%s.x' or '%s.y'", path,
                    path, path);
    }
    if (field.type == LAM_CAUSE || !lam_type_table(field.type)) {
        return fail(parse, LAM_INVALID, source, "'%s' is a %s, which an expression cannot read",
                    path, lam_type_text(field.type));
    }
    const expression_node node = {READ,
                                  field.type,
                                  field.offset,
                                  .from_floats = field.type == LAM_FLOAT,
                                  .untyped = untyped,
                                  .source = source};
    return note_input(parse, path, field) ? add_node(parse, &node) : NULL;
}

static expression_node *parse_binary(parser *parse, binding loosest);

static expression_node *parse_nested(parser *parse, binding loosest) {
    if (parse->depth == LAM_EXPRESSION_DEPTH) {
        return fail(parse, LAM_LIMIT, parse->token.start, "this is nested more than %d deep",
                    LAM_EXPRESSION_DEPTH);
    }
    parse->depth++;
    expression_node *node = parse_binary(parse, loosest);
    parse->depth--;
    return node;
}

static expression_node *parse_call(parser *parse, const char *name, const char *source) {
    const function *called = NULL;
    lam_hint hint = {name};
    for (uint32_t i = 0; i < LAM_COUNT(functions); i++) {
        called = strcmp(functions[i].name, name) == 0 ? &functions[i] : called;
        lam_hint_offer(&hint, functions[i].name);
    }
    if (!called) {
        return fail(parse, LAM_NOT_FOUND, source, "there is no function '%s'%s", name,
                    lam_hint_text(&hint));
    }
    expression_node node = {called->operation, .source = source};
    uint32_t count = 0;
    do {
        node.operands[count] = parse_nested(parse, BINDS_OR);
        if (!node.operands[count++]) {
            return NULL;
        }
    } while (count < called->operand_count && accept(parse, TOKEN_COMMA));
    if (count == called->operand_count && accept(parse, TOKEN_CLOSE)) {
        return combine(parse, node);
    }
    lam_error wanted;
    lam_error_set(&wanted, LAM_INVALID, "'%c' (%s takes %u value%s)",
                  count < called->operand_count ? ',' : ')', name, called->operand_count,
                  called->operand_count == 1 ? "" : "s");
    return fail_expecting(parse, wanted.message);
}

static expression_node *parse_prefixed(parser *parse) {
    const expression_token sign = parse->token;
    if (sign.operation != NOT && sign.operation != SUBTRACT && sign.operation != ADD) {
        return fail_expecting(parse, "a value");
    }
    advance(parse);
    expression_node *operand =
        parse_nested(parse, sign.operation == NOT ? BINDS_COMPARISON : BINDS_SIGN);
    if (!operand || sign.operation == ADD) {
        return operand && check_number(parse, operand) ? operand : NULL;
    }
    return combine(parse, (expression_node){sign.operation == NOT ? NOT : NEGATE,
                                            .source = sign.start, .operands = {operand}});
}

static expression_node *parse_operand(parser *parse) {
    const expression_token token = parse->token;
    expression_node literal = {CONSTANT, .constant = token.number, .whole = token.whole,
                               .source = token.start};
    char name[LAM_NAME_LENGTH + 1];
    if (accept(parse, TOKEN_NUMBER) || accept(parse, TOKEN_TRUTH)) {
        literal.type = token.is_whole ? LAM_UINT64 : LAM_DOUBLE;
        return add_node(parse, &literal);
    }
    if (accept(parse, TOKEN_TEXT)) {
        if (!copy_name(parse, token.start + 1, token.end - 1, name)) {
            return NULL;
        }
        literal.type = LAM_NAME;
        literal.constant = lam_name_of(name).id;
        return add_node(parse, &literal);
    }
    if (accept(parse, TOKEN_PATH)) {
        if (!copy_name(parse, token.start, token.end, name)) {
            return NULL;
        }
        return accept(parse, TOKEN_OPEN) ? parse_call(parse, name, token.start)
                                         : read_path(parse, name, token.start);
    }
    if (accept(parse, TOKEN_OPEN)) {
        expression_node *inner = parse_nested(parse, BINDS_OR);
        return !inner || accept(parse, TOKEN_CLOSE) ? inner : fail_expecting(parse, "')'");
    }
    return token.kind == TOKEN_OPERATOR ? parse_prefixed(parse) : fail_expecting(parse, "a value");
}

static binding binding_of(const expression_token *token) {
    if (token->kind != TOKEN_OPERATOR || token->operation == NOT) {
        return NOT_BINARY;
    }
    if (token->operation == OR || token->operation == AND) {
        return token->operation == OR ? BINDS_OR : BINDS_AND;
    }
    if (is_comparison(token->operation)) {
        return BINDS_COMPARISON;
    }
    return token->operation == ADD || token->operation == SUBTRACT ? BINDS_SUM : BINDS_PRODUCT;
}

static void note_comparison(parser *parse, const expression_node *read,
                            const expression_node *quoted) {
    if (!parse->scope->compare || read->operation != READ || read->type != LAM_NAME ||
        quoted->operation != CONSTANT || quoted->type != LAM_NAME) {
        return;
    }
    const expression_token first = lami_expression_token(read->source);
    const expression_token second = lami_expression_token(quoted->source);
    char path[LAM_NAME_LENGTH + 1];
    char name[LAM_NAME_LENGTH + 1];
    if (first.kind == TOKEN_PATH && second.kind == TOKEN_TEXT &&
        copy_name(parse, first.start, first.end, path) &&
        copy_name(parse, second.start + 1, second.end - 1, name)) {
        parse->scope->compare(parse->scope->user, path, name, second.start);
    }
}

static expression_node *parse_binary(parser *parse, binding loosest) {
    expression_node *left = parse_operand(parse);
    for (binding last = NOT_BINARY; left && binding_of(&parse->token) >= loosest;) {
        const expression_token sign = parse->token;
        if (last == BINDS_COMPARISON && binding_of(&sign) == BINDS_COMPARISON) {
            return fail(parse, LAM_INVALID, sign.start,
                        "comparisons do not chain; write 'a < b and b < c'");
        }
        last = binding_of(&sign);
        advance(parse);
        expression_node *right = parse_binary(parse, (binding)(last + 1));
        const expression_node node = {sign.operation, .source = left->source,
                                      .operands = {left, right}};
        if (right && (sign.operation == EQUAL || sign.operation == UNEQUAL)) {
            note_comparison(parse, left, right);
            note_comparison(parse, right, left);
        }
        left = right ? combine(parse, node) : NULL;
    }
    return left;
}

lam_status lami_expression_parse(const char *text, const lam_scope *scope, lam_arena *arena,
                                 expression_tree *tree, lam_error *error) {
    parser parse = {text, scope, arena, tree, lami_expression_token(text)};
    expression_node *root = parse_binary(&parse, BINDS_OR);
    if (root && parse.token.kind != TOKEN_END) {
        fail_expecting(&parse, "an operator or the end");
    } else if (root && check_truth(&parse, root)) {
        tree->root = root;
        if (!lami_expression_name_clauses(root, text, arena)) {
            lam_error_set(&parse.error, LAM_NO_MEMORY, "out of memory for the expression \"%s\"",
                          text);
        }
    }
    if (parse.error.status != LAM_OK && error) {
        *error = parse.error;
    }
    return parse.error.status;
}
