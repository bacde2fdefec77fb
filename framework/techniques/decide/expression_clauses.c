#include "expression_token.h"

#include <lamina/techniques/decide/clauses.h>

#include <math.h>
#include <string.h>

static bool joins(operation kind) {
    return kind == AND || kind == OR;
}

/* ---- Their texts ---- */

static const char *last_source(const expression_node *node) {
    const char *last = node->source;
    for (uint32_t i = 0; i < MOST_OPERANDS && node->operands[i]; i++) {
        last = last_source(node->operands[i]);
    }
    return last;
}

/* A node knows only its first word, so this takes in the parentheses that belong to it. */
static const char *find_span(const expression_node *node, const char *text, size_t *length) {
    const char *last = last_source(node);
    const char *end = node->source;
    int32_t depth = 0;
    int32_t unopened = 0; /* before `end` */
    int32_t closed = 0;   /* after it */
    for (expression_token token = lami_expression_token(end);
         token.kind != TOKEN_END && token.kind != TOKEN_FAULT;
         token = lami_expression_token(token.end)) {
        if (token.kind == TOKEN_OPERATOR && joins(token.operation) && depth == 0 &&
            token.start > last) {
            break;
        }
        if (token.kind == TOKEN_CLOSE && depth == 0) {
            closed++;
            continue;
        }
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        unopened += closed;
        closed = 0;
        end = token.end;
    }
    const char *start = node->source;
    while (unopened > 0 && start > text) {
        unopened -= *--start == '(';
    }
    *length = (size_t)(end - start);
    return start;
}

bool lami_expression_name_clauses(expression_node *node, const char *text, lam_arena *arena) {
    if (joins(node->operation) || node->operation == NOT) {
        return lami_expression_name_clauses(node->operands[0], text, arena) &&
               (!node->operands[1] || lami_expression_name_clauses(node->operands[1], text, arena));
    }
    size_t length = 0;
    const char *start = find_span(node, text, &length);
    const bool is_word = node->operation == READ;
    const char *opening = is_word ? "not " : "not (";
    char *both = lam_arena_allocate(arena, 2 * (length + 1) + sizeof "not ()", 1);
    if (both) {
        char *denial = both + length + 1;
        memcpy(both, start, length);
        both[length] = '\0';
        memcpy(denial, opening, strlen(opening) + 1);
        memcpy(denial + strlen(opening), both, length + 1);
        memcpy(denial + strlen(denial), is_word ? "\0" : ")", 2);
        node->clause = both;
    }
    return both != NULL;
}

/* ---- Which of them count ---- */

static bool holds(const expression_node *node, const uint8_t *values) {
    return fabs(lami_expression_evaluate(node, values)) > 0;
}

static float margin_of(const expression_node *node, const uint8_t *values) {
    if (node->operation < LESS || node->operation > GREATER_OR_EQUAL) {
        return -1;
    }
    const double left = lami_expression_evaluate(node->operands[0], values);
    const double right = lami_expression_evaluate(node->operands[1], values);
    const double margin = left == right ? 0 : fabs(left - right) / (fabs(left) + fabs(right));
    return margin <= 1 ? (float)margin : 1;
}

typedef struct grounds_walk {
    const uint8_t *values;
    void (*visit)(void *user, const lam_clause *clause);
    void *user;
} grounds_walk;

/* The operands of `and` and `or` that count are those that agree with the whole. */
static void walk_grounds(const grounds_walk *walk, const expression_node *node, bool truth) {
    if (node->operation == NOT) {
        walk_grounds(walk, node->operands[0], !truth);
    } else if (joins(node->operation)) {
        const bool needs_both = truth == (node->operation == AND);
        for (uint32_t i = 0; i < 2; i++) {
            if (needs_both || holds(node->operands[i], walk->values) == truth) {
                walk_grounds(walk, node->operands[i], truth);
            }
        }
    } else {
        const char *statement = truth ? node->clause : node->clause + strlen(node->clause) + 1;
        walk->visit(walk->user,
                    &(lam_clause){node->clause, statement, truth, node->type == LAM_BOOL,
                                  margin_of(node, walk->values), node});
    }
}

void lam_expression_grounds(const lam_expression *expression, const void *values,
                            void (*visit)(void *user, const lam_clause *clause), void *user) {
    walk_grounds(&(grounds_walk){values, visit, user}, lami_expression_root(expression),
                 lam_expression_holds(expression, values));
}

static bool reads(const expression_node *node, uint32_t offset) {
    bool found = node->operation == READ && node->offset == offset;
    for (uint32_t i = 0; !found && i < MOST_OPERANDS && node->operands[i]; i++) {
        found = reads(node->operands[i], offset);
    }
    return found;
}

bool lam_clause_reads(const lam_clause *clause, const lam_field *input) {
    return reads(clause->node, input->offset);
}
