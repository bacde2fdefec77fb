/* The formulas of Function terms. They are the FuzzyLite Language's, in doubles, and so are not
 * the expressions of expression.h.
 */
#include "fuzzy_logic_engine.h"

#include <lamina/base/number.h>
#include <lamina/base/precise.h>

#include <string.h>

/* Has one of the two functions. */
typedef struct operation {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    uint32_t binding; /* of an operator: the higher, the tighter */
} operation;

typedef enum step_kind {
    STEP_NUMBER,
    STEP_X,
    STEP_VARIABLE,
    STEP_OPERATION,
} step_kind;

typedef struct formula_step {
    step_kind kind;
    uint32_t variable;
    double number;
    const operation *operation;
} formula_step;

struct lami_fuzzy_formula {
    uint32_t count;
    formula_step steps[]; /* in postfix order */
};

enum {
    BINDS_OR = 1,
    BINDS_AND,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
    BINDS_PREFIX,
};

/* ---- Operations ---- */

static double add(double left, double right) {
    return left + right;
}

static double subtract(double left, double right) {
    return left - right;
}

static double multiply(double left, double right) {
    return left * right;
}

static double divide(double left, double right) {
    return left / right;
}

static double negate(double value) {
    return -value;
}

/* Only 1 is true. */
static double deny(double value) {
    return !lami_fuzzy_same(value, 1);
}

static double both(double left, double right) {
    return lami_fuzzy_same(left, 1) && lami_fuzzy_same(right, 1);
}

static double either(double left, double right) {
    return lami_fuzzy_same(left, 1) || lami_fuzzy_same(right, 1);
}

static double equal(double left, double right) {
    return lami_fuzzy_same(left, right) || (isnan(left) && isnan(right));
}

static double unequal(double left, double right) {
    return 1 - equal(left, right);
}

static double below(double left, double right) {
    return lami_fuzzy_below(left, right);
}

static double above(double left, double right) {
    return lami_fuzzy_below(right, left);
}

static double at_most(double left, double right) {
    return below(left, right) + equal(left, right);
}

static double at_least(double left, double right) {
    return above(left, right) + equal(left, right);
}

static const operation negation = {"-", negate};
static const operation denial = {"!", deny};

/* One whose name begins with another's comes first. */
static const operation operators[] = {
    {"or", NULL, either, BINDS_OR},
    {"and", NULL, both, BINDS_AND},
    {"+", NULL, add, BINDS_SUM},
    {"-", NULL, subtract, BINDS_SUM},
    {"**", NULL, lam_precise_pow, BINDS_POWER},
    {"^", NULL, lam_precise_pow, BINDS_POWER},
    {"*", NULL, multiply, BINDS_PRODUCT},
    {"/", NULL, divide, BINDS_PRODUCT},
    {"%", NULL, fmod, BINDS_PRODUCT},
};

/* Those of the C library among them are exact. */
static const operation functions[] = {
    {"abs", fabs},
    {"fabs", fabs},
    {"ceil", ceil},
    {"floor", floor},
    {"round", round},
    {"sqrt", sqrt},
    {"exp", lam_precise_exp},
    {"log", lam_precise_log},
    {"log10", lam_precise_log10},
    {"log1p", lam_precise_log1p},
    {"sin", lam_precise_sin},
    {"cos", lam_precise_cos},
    {"tan", lam_precise_tan},
    {"asin", lam_precise_asin},
    {"acos", lam_precise_acos},
    {"atan", lam_precise_atan},
    {"sinh", lam_precise_sinh},
    {"cosh", lam_precise_cosh},
    {"tanh", lam_precise_tanh},
    {"asinh", lam_precise_asinh},
    {"acosh", lam_precise_acosh},
    {"atanh", lam_precise_atanh},
    {"pow", NULL, lam_precise_pow},
    {"atan2", NULL, lam_precise_atan2},
    {"fmod", NULL, fmod},
    {"min", NULL, lami_fuzzy_lesser},
    {"max", NULL, lami_fuzzy_greater},
    {"eq", NULL, equal},
    {"neq", NULL, unequal},
    {"lt", NULL, below},
    {"le", NULL, at_most},
    {"gt", NULL, above},
    {"ge", NULL, at_least},
};

double lami_fuzzy_formula_value(const lami_fuzzy_formula *formula, double x, const double *values) {
    /* Only a deeper level of the parser leaves a value waiting. */
    double waiting[BINDS_PREFIX * (LAM_FUZZY_DEPTH + 2)];
    uint32_t count = 0;
    double latest = 0;
    for (uint32_t index = 0; index < formula->count; index++) {
        const formula_step *step = &formula->steps[index];
        if (step->kind != STEP_OPERATION) {
            waiting[count++] = latest;
            latest = step->kind == STEP_NUMBER ? step->number
                     : step->kind == STEP_X    ? x
                                               : values[step->variable];
        } else if (step->operation->of_one) {
            latest = step->operation->of_one(latest);
        } else if (count > 0) {
            latest = step->operation->of_two(waiting[--count], latest);
        }
    }
    return latest;
}

bool lami_fuzzy_formula_reads_variables(const lami_fuzzy_formula *formula) {
    for (uint32_t index = 0; index < formula->count; index++) {
        if (formula->steps[index].kind == STEP_VARIABLE) {
            return true;
        }
    }
    return false;
}

/* ---- Parsing ---- */

typedef struct formula_parser {
    lami_fuzzy_builder *builder;
    const char *text;
    const char *at;
    const char *number; /* the last that was read */
    uint32_t depth;
    lami_fuzzy_formula *formula; /* with room for a step for each byte */
} formula_parser;

static size_t name_length(const char *text) {
    size_t length = 0;
    for (char letter; (letter = text[length]) != '\0'; length++) {
        const bool is_letter = (letter >= 'a' && letter <= 'z') ||
                               (letter >= 'A' && letter <= 'Z') || (unsigned char)letter >= 0x80;
        if (!is_letter && !lami_fuzzy_is_digit(letter) && letter != '_' && letter != '.') {
            break;
        }
    }
    return length;
}

static void pass(formula_parser *parser, size_t length) {
    parser->at += length;
    parser->at += strspn(parser->at, LAMI_FUZZY_SPACES);
}

static bool takes(formula_parser *parser, char sign) {
    const bool found = *parser->at == sign;
    pass(parser, found);
    return found;
}

/* Returns true, for the caller to go on with. */
static bool emit(formula_parser *parser, formula_step step) {
    parser->formula->steps[parser->formula->count++] = step;
    return true;
}

static bool apply(formula_parser *parser, const operation *applied) {
    return emit(parser, (formula_step){STEP_OPERATION, .operation = applied});
}

static bool expected(formula_parser *parser, const char *what) {
    const size_t comma = parser->number ? lami_fuzzy_comma_length(parser->number) : 0;
    const size_t length = name_length(parser->at);
    if (comma > 0 && *parser->at == ',') {
        lami_fuzzy_fault(parser->builder, parser->number, parser->text, LAM_INVALID,
                         LAMI_FUZZY_COMMA_FAULT, (int)comma, parser->number);
    } else if (*parser->at) {
        lami_fuzzy_fault(parser->builder, parser->at, parser->text, LAM_INVALID,
                         "expected %s, but found '%s'", what,
                         lami_fuzzy_word(parser->at, length > 0 ? length : 1).text);
    } else {
        lami_fuzzy_fault(parser->builder, parser->at, parser->text, LAM_INVALID,
                         "expected %s, but the formula ends", what);
    }
    return false;
}

static bool read_operations(formula_parser *parser, uint32_t binding);

static bool read_deeper(formula_parser *parser, uint32_t binding) {
    if (parser->depth == LAM_FUZZY_DEPTH) {
        lami_fuzzy_fault(parser->builder, parser->at, parser->text, LAM_LIMIT,
                         "the formula nests too deeply; the limit is %d", LAM_FUZZY_DEPTH);
        return false;
    }
    parser->depth++;
    const bool read = read_operations(parser, binding);
    parser->depth--;
    return read;
}

static bool read_call(formula_parser *parser, const char *at, const char *name) {
    lam_hint hint = {name};
    for (const operation *called = functions; called < functions + LAM_COUNT(functions); called++) {
        if (strcmp(called->name, name) != 0) {
            lam_hint_offer(&hint, called->name);
            continue;
        }
        bool read = read_deeper(parser, BINDS_OR);
        if (read && called->of_two) {
            read = (takes(parser, ',') || expected(parser, "',' and a second argument")) &&
                   read_deeper(parser, BINDS_OR);
        }
        return read && (takes(parser, ')') || expected(parser, "')'")) && apply(parser, called);
    }
    lami_fuzzy_fault(parser->builder, at, parser->text, LAM_NOT_FOUND,
                     "there is no function '%s'%s", name, lam_hint_text(&hint));
    return false;
}

static bool read_name(formula_parser *parser, size_t length) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {
        {"pi", 3.14159265358979323846}, {"inf", (double)INFINITY}, {"nan", LAMI_FUZZY_UNDEFINED}};
    const char *at = parser->at;
    const lam_word name = lami_fuzzy_word(at, length);
    pass(parser, length);
    if (takes(parser, '(')) {
        return read_call(parser, at, name.text);
    }
    if (strcmp(name.text, "x") == 0) {
        return emit(parser, (formula_step){STEP_X});
    }
    lam_hint hint = {name.text};
    uint32_t variable = 0;
    if (lami_fuzzy_find_variable(parser->builder->def, &hint, &variable)) {
        return emit(parser, (formula_step){STEP_VARIABLE, variable});
    }
    for (uint32_t index = 0; index < LAM_COUNT(constants); index++) {
        if (strcmp(name.text, constants[index].name) == 0) {
            return emit(parser, (formula_step){STEP_NUMBER, .number = constants[index].value});
        }
    }
    lami_fuzzy_fault(parser->builder, at, parser->text, LAM_NOT_FOUND,
                     "there is no variable '%s'%s", name.text, lam_hint_text(&hint));
    return false;
}

static bool read_operand(formula_parser *parser) {
    /* Version 8 may write a sign as `.-` or `.+`. */
    pass(parser, parser->at[0] == '.' && (parser->at[1] == '-' || parser->at[1] == '+'));
    if (takes(parser, '-')) {
        return read_deeper(parser, BINDS_POWER) && apply(parser, &negation);
    }
    if (takes(parser, '+')) {
        return read_deeper(parser, BINDS_POWER);
    }
    if (takes(parser, '~')) {
        return read_deeper(parser, BINDS_PREFIX) && apply(parser, &negation);
    }
    if (takes(parser, '!')) {
        return read_deeper(parser, BINDS_PREFIX) && apply(parser, &denial);
    }
    if (takes(parser, '(')) {
        return read_deeper(parser, BINDS_OR) && (takes(parser, ')') || expected(parser, "')'"));
    }
    double number = 0;
    const size_t digits = lam_number_read(parser->at, &number);
    if (digits > 0) {
        parser->number = parser->at;
        pass(parser, digits);
        return emit(parser, (formula_step){STEP_NUMBER, .number = number});
    }
    const size_t length = name_length(parser->at);
    return length > 0 ? read_name(parser, length) : expected(parser, "a number, a name or '('");
}

static const operation *operator_seen(const formula_parser *parser) {
    const size_t word = name_length(parser->at);
    for (uint32_t index = 0; index < LAM_COUNT(operators); index++) {
        const char *name = operators[index].name;
        if (lami_is_keyword(parser->at, word > 0 ? word : strlen(name), name)) {
            return &operators[index];
        }
    }
    return NULL;
}

/* Reads on while operators bind at least this tightly. */
static bool read_operations(formula_parser *parser, uint32_t binding) {
    bool read = read_operand(parser);
    while (read) {
        const operation *next = operator_seen(parser);
        if (!next || next->binding < binding) {
            break;
        }
        pass(parser, strlen(next->name));
        read = next->binding == BINDS_POWER ? read_deeper(parser, BINDS_POWER)
                                            : read_operations(parser, next->binding + 1);
        read = read && apply(parser, next);
    }
    return read;
}

const lami_fuzzy_formula *lami_fuzzy_compile_formula(lami_fuzzy_builder *builder,
                                                     const char *text) {
    const size_t length = strlen(text);
    if (length > LAM_FUZZY_TEXT_LENGTH) {
        lami_fuzzy_fault(builder, text, text, LAM_LIMIT,
                         "too many bytes in a formula; the limit is %d", LAM_FUZZY_TEXT_LENGTH);
        return NULL;
    }
    formula_parser parser = {builder, text, text};
    parser.formula =
        lami_fuzzy_allocate(builder, 1, sizeof *parser.formula + length * sizeof(formula_step));
    pass(&parser, 0);
    const bool read = parser.formula && read_operations(&parser, BINDS_OR) &&
                      (!*parser.at || expected(&parser, "an operator"));
    return read ? parser.formula : NULL;
}
