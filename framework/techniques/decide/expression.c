/* Evaluating. Conditions run for every agent in every tick, so `and`, `or` and `not` are compiled
 * into jumps between tests, and the usual test is whether one field lies in a range. Only
 * arithmetic walks the tree. The commonest, a few flags and bounds on floats that are all joined by
 * `and` or all by `or`, need no jumps either: which way those go differs from agent to agent, and
 * so would be mispredicted.
 */
#include "expression_tree.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/sieve.h>

#include <float.h>
#include <string.h>

/* Where a value lies against a test's range. A tree that is true counts as inside. */
enum {
    OUTSIDE,
    INSIDE,
    UNORDERED,
    OUTCOMES,
};

typedef struct expression_test {
    lam_type type;
    uint32_t offset;
    const struct expression_test *next[OUTCOMES]; /* NULL in the two ends */
    double least;
    double most;
    const expression_node *tree; /* if the test is no range */
} expression_test;

static const expression_test ends_true = {.least = 1};
static const expression_test ends_false = {.least = 0};

enum {
    MOST_CHECKS = 4 /* of each kind; with more, stopping at the first that fails is quicker */
};

/* It passes if the value is from `least` to `most`, or if it is not and the check is `denied`. */
typedef struct float_check {
    uint32_t offset;
    float least, most;
    bool denied;
} float_check;

typedef struct flag_check {
    uint32_t offset;
    bool denied;
} flag_check;

/* An `or` is the denial of an `and` of denials. */
typedef struct check_list {
    uint8_t float_count, flag_count;
    bool denied;
    flag_check flags[MOST_CHECKS];
    float_check floats[MOST_CHECKS];
} check_list;

struct lam_expression {
    /* NULL if `checks` say it all. */
    bool (*run)(const expression_test *first, const uint8_t *values);
    check_list checks;
    const expression_test *first;
    const expression_node *root;
    const char *text;
    const lam_field *inputs;
    uint32_t input_count;
    uint32_t test_count;
    expression_test tests[];
};

static inline double read_number(lam_type type, const uint8_t *bytes) {
    union {
        float single;
        double real;
        int32_t integer;
        uint16_t half;
        uint32_t word;
        uint64_t wide;
    } value;
    if (type == LAM_BOOL) {
        return *bytes != 0;
    }
    if (type == LAM_FLOAT) {
        memcpy(&value, bytes, sizeof value.single);
        return (double)value.single;
    }
    switch (type) {
    case LAM_UINT8:
        return *bytes;
    case LAM_UINT16:
        memcpy(&value, bytes, sizeof value.half);
        return value.half;
    case LAM_DOUBLE:
    case LAM_UINT64:
        memcpy(&value, bytes, sizeof value);
        return type == LAM_DOUBLE ? value.real : (double)value.wide;
    default:
        memcpy(&value, bytes + (type == LAM_HANDLE ? sizeof value.word : 0), sizeof value.word);
        return type == LAM_INT ? (double)value.integer : (double)value.word;
    }
}

static uint64_t read_bits(const expression_node *node, const uint8_t *values) {
    uint64_t bits = node->whole;
    if (node->operation == READ) {
        memcpy(&bits, values + node->offset, sizeof bits);
    }
    return bits;
}

static bool is_true(double value) {
    return fabs(value) > 0;
}

static float narrow(double value) {
    if (fabs(value) <= (double)FLT_MAX) {
        return (float)value;
    }
    return isnan(value) ? NAN : value > 0 ? INFINITY : -INFINITY;
}

/* Unlike fmin and fmax, these let a NaN through, as all the other arithmetic does. */
static double lesser(double first, double second) {
    return first < second || isnan(first) ? first : second;
}

static double greater(double first, double second) {
    return first > second || isnan(first) ? first : second;
}

static double apply_unary(operation kind, double value) {
    switch (kind) {
    case NOT:
        return !is_true(value);
    case NEGATE:
        return -value;
    case ABSOLUTE:
        return fabs(value);
    case SQUARE_ROOT:
        return sqrt(value);
    case FLOOR:
        return floor(value);
    case CEILING:
        return ceil(value);
    case ROUND:
        return round(value);
    case SINE:
        return (double)lam_sin(narrow(value));
    case COSINE:
        return (double)lam_cos(narrow(value));
    case EXPONENTIAL:
        return (double)lam_exp(narrow(value));
    default:
        return (double)lam_log(narrow(value));
    }
}

static double apply_binary(operation kind, double first, double second) {
    switch (kind) {
    case OR:
        return is_true(first) || is_true(second);
    case AND:
        return is_true(first) && is_true(second);
    case LESS:
        return first < second;
    case LESS_OR_EQUAL:
        return first <= second;
    case GREATER:
        return first > second;
    case GREATER_OR_EQUAL:
        return first >= second;
    case EQUAL:
        return first == second;
    case UNEQUAL:
        return first != second;
    case ADD:
        return first + second;
    case SUBTRACT:
        return first - second;
    case MULTIPLY:
        return first * second;
    case DIVIDE:
        return first / second;
    case REMAINDER:
        return fmod(first, second);
    case MINIMUM:
        return lesser(first, second);
    default:
        return greater(first, second);
    }
}

double lami_expression_evaluate(const expression_node *node, const uint8_t *values) {
    if (node->operation == CONSTANT) {
        return node->constant;
    }
    if (node->operation == READ) {
        return read_number(node->type, values + node->offset);
    }
    if (node->by_bits) {
        const uint64_t left = read_bits(node->operands[0], values);
        const uint64_t right = read_bits(node->operands[1], values);
        return apply_binary(node->operation, left > right, right > left);
    }
    const double first = lami_expression_evaluate(node->operands[0], values);
    if (!node->operands[1]) {
        return apply_unary(node->operation, first);
    }
    const double second = lami_expression_evaluate(node->operands[1], values);
    if (node->operation == CLAMP) {
        return lesser(greater(first, second), lami_expression_evaluate(node->operands[2], values));
    }
    return apply_binary(node->operation, first, second);
}

static bool run_any_tests(const expression_test *test, const uint8_t *values) {
    while (test->next[INSIDE]) {
        int outcome = OUTSIDE;
        if (test->tree) {
            outcome = is_true(lami_expression_evaluate(test->tree, values));
        } else {
            const double value = read_number(test->type, values + test->offset);
            outcome = isnan(value) ? UNORDERED : value >= test->least && value <= test->most;
        }
        test = test->next[outcome];
    }
    return test == &ends_true;
}

/* The same for tests that need no call, so that the usual condition saves no registers. It
 * branches, because a predicted jump lets the next test begin before this one's value arrives. */
static bool run_ranges(const expression_test *test, const uint8_t *values) {
    do {
        const double value = read_number(test->type, values + test->offset);
        if (value >= test->least && value <= test->most) {
            test = test->next[INSIDE];
        } else {
            test = isnan(value) ? test->next[UNORDERED] : test->next[OUTSIDE];
        }
    } while (test->next[INSIDE]);
    return test == &ends_true;
}

static inline bool passes_float(const float_check *check, const uint8_t *values) {
    float value;
    memcpy(&value, values + check->offset, sizeof value);
    const bool is_above = value >= check->least;
    const bool is_below = value <= check->most;
    return (is_above & is_below) != check->denied;
}

static inline bool passes_flag(const flag_check *check, const uint8_t *values) {
    return (values[check->offset] != 0) != check->denied;
}

static inline bool run_checks(const check_list *checks, const uint8_t *values) {
    bool all = true;
    for (uint32_t i = 0; i < MOST_CHECKS && i < checks->float_count; i++) {
        all &= passes_float(&checks->floats[i], values);
    }
    for (uint32_t i = 0; i < MOST_CHECKS && i < checks->flag_count; i++) {
        all &= passes_flag(&checks->flags[i], values);
    }
    return all != checks->denied;
}

bool lam_expression_holds(const lam_expression *expression, const void *values) {
    return expression->run ? expression->run(expression->first, values)
                           : run_checks(&expression->checks, values);
}

float lam_expression_value(const lam_expression *expression, const void *values) {
    const expression_node *root = expression->root;
    if (root->type == LAM_BOOL || root->type == LAM_NAME || root->type == LAM_HANDLE) {
        return lam_expression_holds(expression, values) ? 1.0f : 0.0f;
    }
    /* What is too small for a float must not become 0, and so false. */
    const double value = lami_expression_evaluate(root, values);
    const bool vanishes = value != 0 && fabs(value) < (double)FLT_TRUE_MIN;
    return narrow(vanishes ? copysign((double)FLT_TRUE_MIN, value) : value);
}

/* Turns the test into a range, if it compares a field with a constant. */
static void try_as_range(expression_test *test, operation kind, const expression_node *field,
                         const expression_node *bound) {
    if (field->operation != READ || bound->operation != CONSTANT || !isfinite(bound->constant)) {
        return;
    }
    /* "Less" is "not at least", but for NaN, which lies in no range and must fail both. */
    const double limit = bound->constant;
    test->type = field->type;
    test->offset = field->offset;
    test->least = kind == LESS_OR_EQUAL || kind == GREATER ? -HUGE_VAL : limit;
    test->most = kind == GREATER_OR_EQUAL || kind == LESS ? HUGE_VAL : limit;
    test->tree = NULL;
    const expression_test *failed = test->next[OUTSIDE];
    const expression_test *passed = test->next[INSIDE];
    if (kind == LESS || kind == GREATER || kind == UNEQUAL) {
        test->next[OUTSIDE] = passed;
        test->next[INSIDE] = failed;
        test->next[UNORDERED] = kind == UNEQUAL ? passed : failed;
    }
}

static expression_test make_test(const expression_node *node, const expression_test *passed,
                                 const expression_test *failed) {
    expression_test test = {.next = {failed, passed, failed}, .tree = node};
    if (node->operation == READ && node->type != LAM_FLOAT && node->type != LAM_DOUBLE) {
        try_as_range(&test, UNEQUAL, node, &(expression_node){CONSTANT});
    } else if (is_comparison(node->operation) && !node->by_bits) {
        static const operation mirrored[] = {GREATER, GREATER_OR_EQUAL, LESS, LESS_OR_EQUAL,
                                             EQUAL,   UNEQUAL};
        try_as_range(&test, node->operation, node->operands[0], node->operands[1]);
        try_as_range(&test, mirrored[node->operation - LESS], node->operands[1], node->operands[0]);
    }
    return test;
}

static size_t count_tests(const expression_node *node) {
    if (node->operation == OR || node->operation == AND) {
        return count_tests(node->operands[0]) + count_tests(node->operands[1]);
    }
    return node->operation == NOT ? count_tests(node->operands[0]) : 1;
}

/* Works from right to left, so that every jump is to a test already made. Returns the first. */
static const expression_test *add_tests(lam_expression *expression, const expression_node *node,
                                        const expression_test *passed,
                                        const expression_test *failed) {
    if (node->operation == NOT) {
        return add_tests(expression, node->operands[0], failed, passed);
    }
    if (node->operation == OR || node->operation == AND) {
        const expression_test *right = add_tests(expression, node->operands[1], passed, failed);
        return node->operation == OR ? add_tests(expression, node->operands[0], passed, right)
                                     : add_tests(expression, node->operands[0], right, failed);
    }
    expression_test *test = &expression->tests[expression->test_count++];
    *test = make_test(node, passed, failed);
    expression->run = test->tree ? run_any_tests : expression->run;
    return test;
}

/* False unless the node compares a float with a constant that is itself a float. */
static bool add_float_check(check_list *checks, const expression_node *node, bool denied) {
    const operation kind = node->operation;
    if (!is_comparison(kind) || checks->float_count == MOST_CHECKS) {
        return false;
    }
    const expression_node *field = node->operands[0];
    const expression_node *bound = node->operands[1];
    if (field->operation != READ || field->type != LAM_FLOAT || bound->operation != CONSTANT ||
        node->by_bits || !(fabs(bound->constant) <= (double)FLT_MAX) ||
        (double)(float)bound->constant != bound->constant) {
        return false;
    }
    const float limit = (float)bound->constant;
    float_check check = {field->offset, limit, limit, denied != (kind == UNEQUAL)};
    if (kind == LESS || kind == LESS_OR_EQUAL) {
        check.least = -INFINITY;
        check.most = kind == LESS ? nextafterf(limit, -INFINITY) : limit;
    } else if (kind == GREATER || kind == GREATER_OR_EQUAL) {
        check.least = kind == GREATER ? nextafterf(limit, INFINITY) : limit;
        check.most = INFINITY;
    }
    checks->floats[checks->float_count++] = check;
    return true;
}

/* Adds checks that all pass just when the node holds, or if `denied` when it does not. */
static bool add_checks(check_list *checks, const expression_node *node, bool denied) {
    if (node->operation == NOT) {
        return add_checks(checks, node->operands[0], !denied);
    }
    if (node->operation == (denied ? OR : AND)) {
        return add_checks(checks, node->operands[0], denied) &&
               add_checks(checks, node->operands[1], denied);
    }
    if (node->operation == READ && node->type == LAM_BOOL && checks->flag_count < MOST_CHECKS) {
        checks->flags[checks->flag_count++] = (flag_check){node->offset, denied};
        return true;
    }
    return add_float_check(checks, node, denied);
}

static bool try_as_checks(lam_expression *expression, bool denied) {
    expression->checks = (check_list){.denied = denied};
    return add_checks(&expression->checks, expression->root, denied);
}

const lam_expression *lam_expression_compile(const char *text, const lam_scope *scope,
                                             lam_arena *arena, lam_error *error) {
    if (!text || !arena) {
        lam_error_set(error, LAM_INVALID, "compiling an expression needs a text and an arena");
        return NULL;
    }
    if (strlen(text) > LAM_EXPRESSION_LENGTH) {
        lam_error_set(error, LAM_LIMIT, "an expression is longer than %d bytes: \"%s\"",
                      LAM_EXPRESSION_LENGTH, text);
        return NULL;
    }
    expression_tree tree = {0};
    if (lami_expression_parse(text, scope, arena, &tree, error) != LAM_OK) {
        return NULL;
    }
    lam_expression *expression = lam_arena_allocate(
        arena, 1, sizeof *expression + count_tests(tree.root) * sizeof(expression_test));
    lam_field *inputs = lam_arena_allocate(arena, tree.input_count, sizeof *inputs);
    const char *copy = lam_arena_copy_text(arena, text);
    if (!expression || !inputs || !copy) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the expression \"%s\"", text);
        return NULL;
    }
    *expression = (lam_expression){run_ranges, .root = tree.root, .text = copy, .inputs = inputs,
                                   .input_count = tree.input_count};
    for (const expression_input *input = tree.inputs; input; input = input->next) {
        *inputs++ = input->field;
    }
    expression->first = add_tests(expression, tree.root, &ends_true, &ends_false);
    if (try_as_checks(expression, false) || try_as_checks(expression, true)) {
        expression->run = NULL;
    }
    return expression;
}

lam_sieve lam_expression_sieve(const lam_expression *expression) {
    /* The outcomes in which the float is within its bounds, and those in which the flag is set. */
    const uint32_t within = 0xA, set = 0xC, all = 0xF;
    const check_list *checks = &expression->checks;
    const bool is_whole = !expression->run && checks->float_count <= 1 && checks->flag_count <= 1;
    lam_sieve sieve = {.passing = all, .rest = is_whole ? NULL : expression};
    if (expression->run || (checks->denied && !is_whole)) {
        return sieve;
    }
    if (checks->float_count > 0) {
        sieve.float_offset = checks->floats[0].offset;
        sieve.least = checks->floats[0].least;
        sieve.most = checks->floats[0].most;
        sieve.passing &= checks->floats[0].denied ? ~within : within;
    }
    if (checks->flag_count > 0) {
        sieve.flag_offset = checks->flags[0].offset;
        sieve.passing &= checks->flags[0].denied ? ~set : set;
    }
    sieve.passing ^= checks->denied ? all : 0;
    return sieve;
}

const char *lam_expression_text(const lam_expression *expression) {
    return expression->text;
}

const lam_field *lam_expression_inputs(const lam_expression *expression, uint32_t *count) {
    *count = expression->input_count;
    return expression->inputs;
}

const expression_node *lami_expression_root(const lam_expression *expression) {
    return expression->root;
}
