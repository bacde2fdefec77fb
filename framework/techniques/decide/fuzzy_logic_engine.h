/* A compiled fuzzy engine, and what the files that make and run one share. */
#ifndef LAMINA_DECIDE_FUZZY_LOGIC_ENGINE_H
#define LAMINA_DECIDE_FUZZY_LOGIC_ENGINE_H

#include "words.h"

#include "fuzzy_logic_norms.h"

enum {
    LAMI_FUZZY_SHAPES = LAM_FUZZY_FUNCTION + 1,
    LAMI_FUZZY_WORD_BITS = 64,
    /* In a rule's steps, beside the numbers of clauses. */
    LAMI_FUZZY_STEP_AND = LAM_FUZZY_MAX_CLAUSES,
    LAMI_FUZZY_STEP_OR,
};

#define LAMI_FUZZY_SPACES " \t\r\n\f\v"
#define LAMI_FUZZY_COMMA_FAULT "'%.*s' has a decimal comma; write it with a point"

typedef struct lami_fuzzy_formula lami_fuzzy_formula;

typedef struct lami_fuzzy_term {
    lam_fuzzy_shape shape;
    uint32_t value_count;
    double parameters[4];
    double height;
    const double *values;
    const lami_fuzzy_formula *formula;
    /* Of a sampled output, unless they depend on the variables or some are not finite: its value at
     * each step. It is 0 before `first` and from `end` on. */
    const double *samples;
    uint32_t first, end;
} lami_fuzzy_term;

/* Variables are numbered with the inputs first, then the outputs. */
typedef struct lami_fuzzy_variable {
    const char *name;
    lami_fuzzy_term *terms;
    double least, most; /* that it is clamped to */
    bool disabled;
} lami_fuzzy_variable;

typedef struct lami_fuzzy_output {
    lam_fuzzy_defuzzifier defuzzifier;
    lam_fuzzy_inference inference;
    lam_fuzzy_s_norm aggregation;
    uint32_t resolution;
    double start, end, step; /* of the range that is sampled */
    double default_value;
    bool lock_previous;
    bool old_inverses;
    uint32_t first_finding; /* where its share of a run's findings begins */
    uint32_t conclusion_count;
} lami_fuzzy_output;

/* `range is very far`. Each different one is worked out once, however many rules have it. */
typedef struct lami_fuzzy_clause {
    const lami_fuzzy_term *term; /* NULL for `any` */
    uint32_t variable;
    uint32_t hedges;
} lami_fuzzy_clause;

typedef struct lami_fuzzy_conclusion {
    const lami_fuzzy_term *term;
    uint32_t hedges;
    uint32_t output;
    lam_fuzzy_t_norm implication;
} lami_fuzzy_conclusion;

typedef struct lami_fuzzy_rule {
    const uint16_t *steps; /* the condition in postfix order */
    uint32_t step_count;
    bool plain; /* it is only `a and b and c`, about inputs, and the steps are just the clauses */
    uint32_t first_conclusion, conclusion_count;
    double weight;
    const char *text;
} lami_fuzzy_rule;

typedef struct lami_fuzzy_block {
    lam_fuzzy_block_def settings; /* without its rules' texts */
    uint32_t first_rule;
    /* For each 64 rules, a word for each clause: the bits of the rules that are 0 if it is. NULL
     * where the block must look at every rule. */
    const uint64_t *dependents;
} lami_fuzzy_block;

struct lam_fuzzy_engine {
    uint32_t input_count, output_count, block_count, clause_count, rule_count, conclusion_count;
    lami_fuzzy_variable *variables;
    lami_fuzzy_output *outputs;
    lami_fuzzy_block *blocks;
    lami_fuzzy_clause *clauses;
    lami_fuzzy_rule *rules;
    lami_fuzzy_conclusion *conclusions;
    lam_arena arena; /* unless it lives in a decider's */
};

/* ---- Compiling ---- */

typedef struct lami_fuzzy_builder {
    const lam_fuzzy_engine_def *def;
    lam_fuzzy_engine *engine;
    lam_arena *arena;
    lam_draft *draft;
    bool failed;
    size_t samples; /* so far */
} lami_fuzzy_builder;

/* NULL if the draft has or gains a failure. `named` is set if the definition's lists and names can
 * be walked, whatever else is wrong. */
lam_fuzzy_engine *lami_fuzzy_compile(const lam_fuzzy_engine_def *def, lam_arena *arena,
                                     lam_draft *draft, bool *named);

void *lami_fuzzy_allocate(lami_fuzzy_builder *builder, size_t count, size_t size);
const char *lami_fuzzy_keep_text(lami_fuzzy_builder *builder, const char *text);

/* `within` is the name, rule or formula that the message quotes when the fault has no place. */
void lami_fuzzy_fault(lami_fuzzy_builder *builder, const void *about, const char *within,
                      lam_status status, const char *format, ...) LAM_PRINTF(5, 6);

static inline bool lami_fuzzy_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* The bytes of a number with a decimal comma that `text` begins with, or 0. */
size_t lami_fuzzy_comma_length(const char *text);

/* The first `length` bytes, cut between characters if they are too many for a name. */
lam_word lami_fuzzy_word(const char *text, size_t length);

const lam_fuzzy_variable_def *lami_fuzzy_variable_def(const lam_fuzzy_engine_def *def,
                                                      uint32_t index);

/* Finds what `hint` says was typed, among the variables from `*index` on. If it is not there, the
 * hint is offered those. */
bool lami_fuzzy_find_variable(const lam_fuzzy_engine_def *def, lam_hint *hint, uint32_t *index);

void lami_fuzzy_compile_term(lami_fuzzy_builder *builder, const lam_fuzzy_term_def *def,
                             lami_fuzzy_term *term);
void lami_fuzzy_compile_rule(lami_fuzzy_builder *builder, const char *text,
                             lam_fuzzy_t_norm implication);
const lami_fuzzy_formula *lami_fuzzy_compile_formula(lami_fuzzy_builder *builder, const char *text);

typedef struct lami_fuzzy_shape_facts {
    const char *name;
    uint32_t parameter_count;
    const char *parameters; /* in words */
    bool ordered;           /* its parameters go from left to right */
} lami_fuzzy_shape_facts;

const lami_fuzzy_shape_facts *lami_fuzzy_shape(lam_fuzzy_shape shape);

/* ---- Running ---- */

/* What the rules have concluded about one output, in the order that they fired. */
typedef struct lami_fuzzy_findings {
    const double *degrees;
    const uint16_t *conclusions;
    uint32_t count;
} lami_fuzzy_findings;

/* A rule that fired. */
typedef void lami_fuzzy_witness(void *user, uint32_t rule, double degree);

/* lam_fuzzy_engine_run(), with a witness if one is given. */
void lami_fuzzy_run(const lam_fuzzy_engine *engine, const double *inputs, double *outputs,
                    lam_fuzzy_memory *memory, lami_fuzzy_witness *witness, void *user);

/* `values` are the variables'. There is at least one finding. */
double lami_fuzzy_defuzzify(const lam_fuzzy_engine *engine, const lami_fuzzy_output *output,
                            const lami_fuzzy_findings *findings, const double *values);

double lami_fuzzy_membership(const lami_fuzzy_term *term, double x, const double *values);

/* Where the term reaches a degree; or if it does not only rise or only fall, its value there. */
double lami_fuzzy_inverse(const lami_fuzzy_term *term, const lami_fuzzy_output *output,
                          double degree, const double *values);

double lami_fuzzy_formula_value(const lami_fuzzy_formula *formula, double x, const double *values);
bool lami_fuzzy_formula_reads_variables(const lami_fuzzy_formula *formula);

static inline bool lami_fuzzy_is_sugeno(lam_fuzzy_shape shape) {
    return shape >= LAM_FUZZY_CONSTANT;
}

static inline bool lami_fuzzy_is_weighted(lam_fuzzy_defuzzifier defuzzifier) {
    return defuzzifier >= LAM_FUZZY_WEIGHTED_AVERAGE;
}

static inline double lami_fuzzy_sample_place(const lami_fuzzy_output *output, uint32_t index) {
    return output->start + (index + 0.5) * output->step;
}

/* A compiled linear term always ends with its constant. */
static inline double lami_fuzzy_linear(const lami_fuzzy_term *term, const double *values) {
    const uint32_t inputs = term->value_count - 1;
    double sum = 0;
    for (uint32_t index = 0; index < inputs; index++) {
        sum += term->values[index] * values[index];
    }
    return term->height * (sum + term->values[inputs]);
}

#endif
