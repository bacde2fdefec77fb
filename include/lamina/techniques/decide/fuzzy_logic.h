/* Fuzzy logic turns numbers into numbers by rules in words. An engine is compiled once, from C or
 * from the FuzzyLite Language (fll.h), and any number of agents and threads share it.
 *
 *     const lam_fuzzy_term_def ranges[] = {{"near", LAM_FUZZY_RAMP, {20, 0}},
 *                                          {"far", LAM_FUZZY_RAMP, {0, 20}}};
 *     const lam_fuzzy_term_def paces[] = {{"creep", LAM_FUZZY_CONSTANT, {1}},
 *                                         {"run", LAM_FUZZY_CONSTANT, {6}}};
 *     const char *const rules[] = {"if range is near then pace is creep",
 *                                  "if range is very far then pace is run"};
 *     const lam_fuzzy_engine_def def = {
 *         &(lam_fuzzy_variable_def){"range", ranges, 2}, 1,
 *         &(lam_fuzzy_output_def){{"pace", paces, 2}}, 1,
 *         &(lam_fuzzy_block_def){rules, 2}, 1};
 *     lam_fuzzy_engine *engine = lam_fuzzy_engine_create(&def, &error);
 *     lam_fuzzy_engine_run(engine, &range, &pace, NULL);
 *
 * docs/fuzzy-logic.md defines each shape and operator, and the language of rules and formulas.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_FUZZY_LOGIC_H
#define LAMINA_TECHNIQUES_DECIDE_FUZZY_LOGIC_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_FUZZY_MAX_VARIABLES = 64, /* inputs; and as many outputs, and blocks */
    LAM_FUZZY_MAX_TERMS = 1024,   /* of a variable */
    LAM_FUZZY_MAX_VALUES = 4096,  /* in a term's list */
    LAM_FUZZY_MAX_CLAUSES = 1024, /* different ones, such as `range is very far`, after an `if` */
    LAM_FUZZY_MAX_CONCLUSIONS = 4096, /* in all rules together */
    LAM_FUZZY_MAX_RESOLUTION = 100000,
    LAM_FUZZY_MAX_SAMPLES = 1 << 22, /* each output's terms times its resolution, summed */
    LAM_FUZZY_TEXT_LENGTH = 4096,    /* bytes in a rule or a formula */
    LAM_FUZZY_DEPTH = 32,            /* parentheses, signs and calls within each other */
    LAM_FUZZY_MAX_HEDGES = 8,        /* before one term */
};

/* Beside each, its parameters. */
typedef enum lam_fuzzy_shape {
    LAM_FUZZY_TRIANGLE,           /* left foot, peak, right foot */
    LAM_FUZZY_TRAPEZOID,          /* left foot, left shoulder, right shoulder, right foot */
    LAM_FUZZY_RECTANGLE,          /* start, end */
    LAM_FUZZY_RAMP,               /* where it is 0, where it is 1 */
    LAM_FUZZY_BINARY,             /* edge, a point on the side that is 1 */
    LAM_FUZZY_CONCAVE,            /* where it is a half, where it is 1 */
    LAM_FUZZY_ARC,                /* where it is 0, where it is 1 */
    LAM_FUZZY_SEMI_ELLIPSE,       /* start, end */
    LAM_FUZZY_COSINE,             /* centre, width */
    LAM_FUZZY_GAUSSIAN,           /* mean, deviation */
    LAM_FUZZY_GAUSSIAN_PRODUCT,   /* the left side's mean and deviation, then the right's */
    LAM_FUZZY_BELL,               /* centre, half width, slope */
    LAM_FUZZY_SPIKE,              /* centre, width */
    LAM_FUZZY_SIGMOID,            /* inflection, slope */
    LAM_FUZZY_SIGMOID_DIFFERENCE, /* left inflection, its slope, right slope, its inflection */
    LAM_FUZZY_SIGMOID_PRODUCT,    /* the same */
    LAM_FUZZY_S_SHAPE,            /* start, end */
    LAM_FUZZY_Z_SHAPE,            /* start, end */
    LAM_FUZZY_PI_SHAPE,           /* as a trapezoid */
    LAM_FUZZY_DISCRETE,           /* `values`: x, y, x, y, ... from left to right */
    LAM_FUZZY_CONSTANT,           /* its value */
    LAM_FUZZY_LINEAR,             /* `values`: a factor for each input, and perhaps a constant */
    LAM_FUZZY_FUNCTION,           /* `formula` */
} lam_fuzzy_shape;

typedef struct lam_fuzzy_term_def {
    const char *name;
    lam_fuzzy_shape shape;
    double parameters[4];
    double height; /* scales it; 1 */
    const double *values;
    uint32_t value_count;
    const char *formula; /* over the engine's variables, and `x` */
} lam_fuzzy_term_def;

typedef struct lam_fuzzy_variable_def {
    const char *name;
    const lam_fuzzy_term_def *terms;
    uint32_t term_count;
    double least, most; /* its range; without end if both are 0 */
    bool lock_range;    /* values are clamped to it */
    bool disabled;      /* clauses about it are 0, and as an output it is undefined */
} lam_fuzzy_variable_def;

/* Ways to take `and`, and to cut a term down to a rule's degree. */
typedef enum lam_fuzzy_t_norm {
    LAM_FUZZY_MINIMUM,
    LAM_FUZZY_ALGEBRAIC_PRODUCT,
    LAM_FUZZY_BOUNDED_DIFFERENCE,
    LAM_FUZZY_DRASTIC_PRODUCT,
    LAM_FUZZY_EINSTEIN_PRODUCT,
    LAM_FUZZY_HAMACHER_PRODUCT,
    LAM_FUZZY_NILPOTENT_MINIMUM,
} lam_fuzzy_t_norm;

/* Ways to take `or`, and to join what several rules conclude. */
typedef enum lam_fuzzy_s_norm {
    LAM_FUZZY_MAXIMUM,
    LAM_FUZZY_ALGEBRAIC_SUM,
    LAM_FUZZY_BOUNDED_SUM,
    LAM_FUZZY_DRASTIC_SUM,
    LAM_FUZZY_EINSTEIN_SUM,
    LAM_FUZZY_HAMACHER_SUM,
    LAM_FUZZY_NILPOTENT_MAXIMUM,
    LAM_FUZZY_NORMALIZED_SUM,
    LAM_FUZZY_UNBOUNDED_SUM,
} lam_fuzzy_s_norm;

typedef enum lam_fuzzy_defuzzifier {
    /* A weighted average if every term is constant, linear or a function; else the centroid. */
    LAM_FUZZY_BY_TERMS,
    /* Mamdani: these sample the joined shape across the output's range. */
    LAM_FUZZY_CENTROID,
    LAM_FUZZY_BISECTOR,
    LAM_FUZZY_SMALLEST_OF_MAXIMUM,
    LAM_FUZZY_MEAN_OF_MAXIMUM,
    LAM_FUZZY_LARGEST_OF_MAXIMUM,
    /* These weigh one value for each conclusion by its degree. */
    LAM_FUZZY_WEIGHTED_AVERAGE,
    LAM_FUZZY_WEIGHTED_SUM,
} lam_fuzzy_defuzzifier;

/* The value that a weighted conclusion stands for. */
typedef enum lam_fuzzy_inference {
    LAM_FUZZY_AUTOMATIC,     /* whichever suits each term */
    LAM_FUZZY_TAKAGI_SUGENO, /* the term's value */
    LAM_FUZZY_TSUKAMOTO,     /* where a rising or falling term reaches the degree */
} lam_fuzzy_inference;

typedef struct lam_fuzzy_output_def {
    lam_fuzzy_variable_def variable;
    lam_fuzzy_defuzzifier defuzzifier;
    uint32_t resolution; /* samples, each in the middle of its step; 1,000 */
    lam_fuzzy_inference inference;
    lam_fuzzy_s_norm aggregation;
    /* When no rule fires it keeps its last value if `lock_previous`, or else takes its default. */
    bool lock_previous;
    bool has_default; /* without one it is NaN */
    double default_value;
    bool old_inverses; /* Tsukamoto as fuzzylite 6 has it, which is inexact (docs/fuzzy-logic.md) */
} lam_fuzzy_output_def;

/* Which of a block's rules fire, of those with a degree above zero. */
typedef enum lam_fuzzy_activation {
    LAM_FUZZY_GENERAL,      /* all */
    LAM_FUZZY_FIRST,        /* the first `count` that reach `threshold` */
    LAM_FUZZY_LAST,         /* the last such */
    LAM_FUZZY_HIGHEST,      /* the `count` strongest; of equals, the earlier */
    LAM_FUZZY_LOWEST,       /* the `count` weakest */
    LAM_FUZZY_PROPORTIONAL, /* all, with degrees scaled to a sum of 1 */
    LAM_FUZZY_THRESHOLD,    /* those that pass `comparison` with `threshold` */
} lam_fuzzy_activation;

typedef enum lam_fuzzy_comparison {
    LAM_FUZZY_AT_LEAST,
    LAM_FUZZY_ABOVE,
    LAM_FUZZY_AT_MOST,
    LAM_FUZZY_BELOW,
    LAM_FUZZY_EQUAL,
    LAM_FUZZY_UNEQUAL,
} lam_fuzzy_comparison;

typedef struct lam_fuzzy_block_def {
    const char *const *rules; /* "if a is low and b is not high then c is big with 0.5" */
    uint32_t rule_count;
    lam_fuzzy_t_norm conjunction;
    lam_fuzzy_s_norm disjunction;
    lam_fuzzy_t_norm implication;
    lam_fuzzy_activation activation;
    uint32_t count; /* 1 */
    double threshold;
    lam_fuzzy_comparison comparison;
    bool disabled;
} lam_fuzzy_block_def;

typedef struct lam_fuzzy_engine_def {
    const lam_fuzzy_variable_def *inputs;
    uint32_t input_count;
    const lam_fuzzy_output_def *outputs;
    uint32_t output_count;
    const lam_fuzzy_block_def *blocks; /* run in order */
    uint32_t block_count;
    lam_allocator allocator;
    lam_draft *draft; /* that it was read in, if any: it gets every fault, with its place */
} lam_fuzzy_engine_def;

typedef struct lam_fuzzy_engine lam_fuzzy_engine;

/* Nothing of the definition is kept. */
LAM_API lam_fuzzy_engine *lam_fuzzy_engine_create(const lam_fuzzy_engine_def *def,
                                                  lam_error *error);
LAM_API void lam_fuzzy_engine_destroy(lam_fuzzy_engine *engine);

LAM_API uint32_t lam_fuzzy_input_count(const lam_fuzzy_engine *engine);
LAM_API uint32_t lam_fuzzy_output_count(const lam_fuzzy_engine *engine);

/* In the definition's order; NULL past the last. */
LAM_API const char *lam_fuzzy_input_name(const lam_fuzzy_engine *engine, uint32_t index);
LAM_API const char *lam_fuzzy_output_name(const lam_fuzzy_engine *engine, uint32_t index);

/* What an agent remembers of one output. Start from zeros. */
typedef struct lam_fuzzy_memory {
    double value; /* the last that was finite */
    bool known;   /* there has been one */
    bool fresh;   /* it came from the last run */
} lam_fuzzy_memory;

/* For base/archive.h. */
LAM_API const lam_table *lam_fuzzy_memory_table(void);

/* Reads a value for each input and writes one for each output: NaN where it is undefined. `memory`
 * has an item for each output, or is NULL to run as if for the first time. It allocates nothing,
 * and takes up to 100 KB of the stack. */
LAM_API void lam_fuzzy_engine_run(const lam_fuzzy_engine *engine, const double *inputs,
                                  double *outputs, lam_fuzzy_memory *memory);

/* Appends a line for each rule that these inputs fire: its degree, and its text. */
LAM_API void lam_fuzzy_engine_explain(const lam_fuzzy_engine *engine, const double *inputs,
                                      const lam_fuzzy_memory *memory, lam_writer *text);

/* ---- As a task ---- */

typedef struct lam_fuzzy_binding {
    const char *name; /* of the engine's variable */
    const char *to;   /* an input's expression, or the variable that an output is published as */
} lam_fuzzy_binding;

/* Give one of `file`, `text` and `engine`. A variable with no binding goes by its own name. */
typedef struct lam_fuzzy_task_def {
    lam_file file;    /* in the FuzzyLite Language */
    const char *text; /* the same */
    const lam_fuzzy_engine_def *engine;
    const lam_fuzzy_binding *inputs;
    uint32_t input_count;
    const lam_fuzzy_binding *outputs;
    uint32_t output_count;
    bool once; /* end after one turn: in success if every output is defined */
} lam_fuzzy_task_def;

/* Runs the engine in every turn. An undefined output leaves its variable as it was. */
LAM_API lam_task_def lam_fuzzy_use(const lam_fuzzy_task_def *def);

#endif
