/* Compiles a rule from its text.
 *
 *     rule      = "if" condition "then" statement {"and" statement} ["with" number]
 *     condition = all {"or" all}
 *     all       = factor {"and" factor}
 *     factor    = "(" condition ")" | statement
 *     statement = variable "is" {hedge} (term | "any")
 */
#include "fuzzy_logic_engine.h"

#include <lamina/base/number.h>

#include <string.h>

typedef struct rule_parser {
    lami_fuzzy_builder *builder;
    const char *text;
    const char *word; /* the next one, which is empty at the end */
    size_t length;
    uint32_t depth;
    bool plain;
    uint32_t step_count;
    /* A clause and its joining word take more than four bytes. */
    uint16_t steps[LAM_FUZZY_TEXT_LENGTH / 2];
} rule_parser;

static const char *const hedge_names[] = {"not", "very", "somewhat", "extremely", "seldom", "any"};

static void advance(rule_parser *parser) {
    parser->word += parser->length;
    parser->word += strspn(parser->word, LAMI_FUZZY_SPACES);
    const size_t length = strcspn(parser->word, LAMI_FUZZY_SPACES "()");
    parser->length = length == 0 && *parser->word ? 1 : length;
}

static bool sees(const rule_parser *parser, const char *word) {
    return lami_is_keyword(parser->word, parser->length, word);
}

static bool takes(rule_parser *parser, const char *word) {
    const bool found = sees(parser, word);
    if (found) {
        advance(parser);
    }
    return found;
}

/* Returns false, for the caller to give up with. */
static bool expected(rule_parser *parser, const char *what) {
    if (parser->length == 0) {
        lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_INVALID,
                         "expected %s, but the rule ends", what);
    } else {
        lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_INVALID,
                         "expected %s, but found '%s'", what,
                         lami_fuzzy_word(parser->word, parser->length).text);
    }
    return false;
}

static bool past_limit(rule_parser *parser, const char *what, int most) {
    lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_LIMIT,
                     "too many %s; the limit is %d", what, most);
    return false;
}

static bool ends_statement(const rule_parser *parser) {
    return parser->length == 0 || sees(parser, "and") || sees(parser, "or") ||
           sees(parser, "then") || sees(parser, "with") || sees(parser, ")");
}

/* ---- Statements ---- */

static bool read_variable(rule_parser *parser, bool concluding, uint32_t *index) {
    const lam_fuzzy_engine_def *def = parser->builder->def;
    const lam_word name = lami_fuzzy_word(parser->word, parser->length);
    lam_hint hint = {name.text};
    *index = concluding ? def->input_count : 0;
    if (lami_fuzzy_find_variable(def, &hint, index)) {
        return true;
    }
    if (lami_fuzzy_find_variable(def, &(lam_hint){name.text}, &(uint32_t){0})) {
        lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_INVALID,
                         "'%s' is an input, and a rule can conclude only about an output",
                         name.text);
    } else {
        lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_NOT_FOUND,
                         "there is no %s '%s'%s", concluding ? "output" : "variable", name.text,
                         lam_hint_text(&hint));
    }
    return false;
}

static const lami_fuzzy_term *find_term(const rule_parser *parser, uint32_t variable,
                                        const char *name) {
    const lam_fuzzy_variable_def *def = lami_fuzzy_variable_def(parser->builder->def, variable);
    for (uint32_t index = 0; index < def->term_count; index++) {
        if (strcmp(def->terms[index].name, name) == 0) {
            return &parser->builder->engine->variables[variable].terms[index];
        }
    }
    return NULL;
}

static void report_term(rule_parser *parser, uint32_t variable, const char *at, const char *name) {
    const lam_fuzzy_variable_def *def = lami_fuzzy_variable_def(parser->builder->def, variable);
    lam_hint hint = {name};
    for (uint32_t index = 0; index < def->term_count; index++) {
        lam_hint_offer(&hint, def->terms[index].name);
    }
    for (uint32_t index = 0; index < LAM_COUNT(hedge_names) && !ends_statement(parser); index++) {
        lam_hint_offer(&hint, hedge_names[index]);
    }
    lami_fuzzy_fault(parser->builder, at, parser->text, LAM_NOT_FOUND, "'%s' has no term '%s'%s",
                     def->name, name, lam_hint_text(&hint));
}

/* 0 if the next word is none. */
static uint32_t hedge_seen(const rule_parser *parser) {
    for (uint32_t index = 0; index < LAM_COUNT(hedge_names); index++) {
        if (sees(parser, hedge_names[index])) {
            return LAMI_FUZZY_NOT + index;
        }
    }
    return 0;
}

/* An unknown name is a fault, but the rule is read on to find any others. */
static bool read_statement(rule_parser *parser, bool concluding, lami_fuzzy_clause *clause) {
    if (ends_statement(parser) || sees(parser, "(")) {
        return expected(parser, concluding ? "an output" : "a variable");
    }
    *clause = (lami_fuzzy_clause){0};
    const bool known = read_variable(parser, concluding, &clause->variable);
    advance(parser);
    if (!takes(parser, "is")) {
        return known && expected(parser, "'is'");
    }
    for (uint32_t count = 0; !ends_statement(parser); count++) {
        const char *at = parser->word;
        const lam_word name = lami_fuzzy_word(at, parser->length);
        const uint32_t hedge = hedge_seen(parser);
        advance(parser);
        /* A term may be named like a hedge, as `seldom` may well be. */
        const bool is_last = !hedge || ends_statement(parser);
        clause->term = known && is_last ? find_term(parser, clause->variable, name.text) : NULL;
        if (clause->term) {
            return true;
        }
        if (!hedge) {
            if (known) {
                report_term(parser, clause->variable, at, name.text);
            }
            return ends_statement(parser);
        }
        if (count == LAM_FUZZY_MAX_HEDGES) {
            return past_limit(parser, "hedges", LAM_FUZZY_MAX_HEDGES);
        }
        clause->hedges = clause->hedges << LAMI_FUZZY_HEDGE_BITS | hedge;
        if (hedge == LAMI_FUZZY_ANY && is_last && !concluding) {
            return true;
        }
    }
    return expected(parser, "a term");
}

/* ---- Conditions ---- */

static bool add_clause(rule_parser *parser, const lami_fuzzy_clause *clause) {
    lam_fuzzy_engine *engine = parser->builder->engine;
    uint32_t index = 0;
    for (; index < engine->clause_count; index++) {
        const lami_fuzzy_clause *other = &engine->clauses[index];
        if (other->term == clause->term && other->variable == clause->variable &&
            other->hedges == clause->hedges) {
            break;
        }
    }
    if (index == LAM_FUZZY_MAX_CLAUSES) {
        return past_limit(parser, "different clauses", LAM_FUZZY_MAX_CLAUSES);
    }
    if (index == engine->clause_count) {
        engine->clauses[engine->clause_count++] = *clause;
    }
    parser->plain &= clause->variable < engine->input_count;
    parser->steps[parser->step_count++] = (uint16_t)index;
    return true;
}

static bool read_condition(rule_parser *parser);

static bool read_factor(rule_parser *parser) {
    if (!sees(parser, "(")) {
        lami_fuzzy_clause clause;
        return read_statement(parser, false, &clause) && add_clause(parser, &clause);
    }
    if (parser->depth == LAM_FUZZY_DEPTH) {
        return past_limit(parser, "parentheses within each other", LAM_FUZZY_DEPTH);
    }
    advance(parser);
    parser->depth++;
    const bool read = read_condition(parser);
    parser->depth--;
    return read && (takes(parser, ")") || expected(parser, "'and', 'or' or ')'"));
}

static bool read_all(rule_parser *parser) {
    bool read = read_factor(parser);
    while (read && takes(parser, "and")) {
        const uint32_t before = parser->step_count;
        read = read_factor(parser);
        /* Grouping changes the last bits, and with some norms more. */
        parser->plain &= parser->step_count == before + 1;
        parser->steps[parser->step_count++] = LAMI_FUZZY_STEP_AND;
    }
    return read;
}

static bool read_condition(rule_parser *parser) {
    bool read = read_all(parser);
    while (read && takes(parser, "or")) {
        read = read_all(parser);
        parser->plain = false;
        parser->steps[parser->step_count++] = LAMI_FUZZY_STEP_OR;
    }
    return read;
}

/* ---- Conclusions ---- */

static bool read_conclusion(rule_parser *parser, lam_fuzzy_t_norm implication) {
    lam_fuzzy_engine *engine = parser->builder->engine;
    if (engine->conclusion_count == LAM_FUZZY_MAX_CONCLUSIONS) {
        return past_limit(parser, "conclusions", LAM_FUZZY_MAX_CONCLUSIONS);
    }
    lami_fuzzy_clause statement;
    if (!read_statement(parser, true, &statement)) {
        return false;
    }
    if (statement.term && !engine->variables[statement.variable].disabled) {
        const uint32_t output = statement.variable - engine->input_count;
        engine->conclusions[engine->conclusion_count++] =
            (lami_fuzzy_conclusion){statement.term, statement.hedges, output, implication};
        engine->outputs[output].conclusion_count++;
    }
    return true;
}

static bool read_weight(rule_parser *parser, double *weight) {
    const size_t comma = lami_fuzzy_comma_length(parser->word);
    if (comma > 0) {
        lami_fuzzy_fault(parser->builder, parser->word, parser->text, LAM_INVALID,
                         LAMI_FUZZY_COMMA_FAULT, (int)comma, parser->word);
        return false;
    }
    if (parser->length == 0 || lam_number_read(parser->word, weight) != parser->length ||
        *weight < 0 || isinf(*weight)) {
        return expected(parser, "a weight of 0 or more");
    }
    advance(parser);
    return parser->length == 0 || expected(parser, "nothing after the weight");
}

static bool read_rule(rule_parser *parser, lam_fuzzy_t_norm implication, double *weight) {
    if (strlen(parser->text) > LAM_FUZZY_TEXT_LENGTH) {
        return past_limit(parser, "bytes in a rule", LAM_FUZZY_TEXT_LENGTH);
    }
    if (!takes(parser, "if")) {
        return expected(parser, "'if'");
    }
    if (!read_condition(parser)) {
        return false;
    }
    if (!takes(parser, "then")) {
        return expected(parser, "'and', 'or' or 'then'");
    }
    do {
        if (!read_conclusion(parser, implication)) {
            return false;
        }
    } while (takes(parser, "and"));
    if (takes(parser, "with")) {
        return read_weight(parser, weight);
    }
    return parser->length == 0 || expected(parser, "'and', 'with' or the rule's end");
}

void lami_fuzzy_compile_rule(lami_fuzzy_builder *builder, const char *text,
                             lam_fuzzy_t_norm implication) {
    lam_fuzzy_engine *engine = builder->engine;
    rule_parser parser = {builder, text, text, .plain = true};
    lami_fuzzy_rule rule = {.first_conclusion = engine->conclusion_count, .weight = 1};
    advance(&parser);
    if (!read_rule(&parser, implication, &rule.weight)) {
        return;
    }
    uint16_t *steps = lami_fuzzy_allocate(builder, parser.step_count, sizeof *steps);
    for (uint32_t index = 0; steps && index < parser.step_count; index++) {
        if (!parser.plain || parser.steps[index] != LAMI_FUZZY_STEP_AND) {
            steps[rule.step_count++] = parser.steps[index];
        }
    }
    rule.steps = steps;
    rule.plain = parser.plain;
    rule.conclusion_count = engine->conclusion_count - rule.first_conclusion;
    rule.text = lami_fuzzy_keep_text(builder, text);
    engine->rules[engine->rule_count++] = rule;
}
