/* The shapes of terms, their inverses, and formulas. */
#include "fuzzy_reference.h"

#include <float.h>

static const double infinity = (double)INFINITY;

/* Its output is the degree of an input's term. */
static lam_fuzzy_engine *gauge(const char *term, const char *hedge) {
    return engine_of("InputVariable: a\nterm: t %s\n" DEGREE_SHOWN
                     "RuleBlock:\nrule: if a is %s t then y is one",
                     term, hedge);
}

static double degree_at(const char *term, double x) {
    return only_answer(gauge(term, ""), x, 0);
}

/* Its output is what a term stands for at the degree `a`. */
static lam_fuzzy_engine *inverter(const char *term, const char *type) {
    return engine_of(TWO_DEGREES "OutputVariable: y\nrange: -50 50\n"
                                 "defuzzifier: WeightedAverage %s\nterm: t %s\n"
                                 "RuleBlock:\nrule: if a is t then y is t",
                     type, term);
}

static const char *random_text(lam_random *random, lam_fuzzy_shape shape, lam_fuzzy_term_def *term,
                               lam_writer *text) {
    static double values[8];
    const uint32_t count = random_outline(random, shape, term, values);
    text->size = 0;
    lam_write_text(text, "%s", outline_names[shape]);
    for (uint32_t i = 0; i < count + term->value_count; i++) {
        lam_write_text(text, " %.17g", count > 0 ? term->parameters[i] : values[i]);
    }
    if (term->height > 0) {
        lam_write_text(text, " %.17g", term->height);
    }
    return (const char *)text->bytes;
}

static void every_outline_matches_the_reference(void) {
    lam_random random = lam_random_make(1, 0);
    lam_writer text = {0};
    for (uint32_t round = 0; round < 20 * OUTLINES; round++) {
        lam_fuzzy_term_def term = {0};
        lam_fuzzy_engine *engine = gauge(random_text(&random, round % OUTLINES, &term, &text), "");
        for (uint32_t i = 0; i < 50; i++) {
            const double x = random_between(&random, -4, 16);
            const double expected = reference_membership(&term, x);
            CHECK_NEAR(answer(engine, x, 0), expected < 1e-6 ? 0 : expected, 1e-12);
        }
        lam_fuzzy_engine_destroy(engine);
    }
    lam_writer_release(&text);
}

static void corners_upright_sides_and_endless_shoulders_belong_to_the_term(void) {
    const struct {
        const char *term;
        double x, degree;
    } cases[] = {
        {"Triangle 0 0 2", 0, 1},
        {"Triangle 0 2 2", 2, 1},
        {"Triangle 1 1 1", 1, 1},
        {"Triangle 1 1 1", 1.001, 0},
        {"Triangle -inf 1 2", -1e30, 1},
        {"Triangle 0 1 inf", infinity, 1},
        {"Trapezoid 0 0 1 1", 0, 1},
        {"Trapezoid 0 0 1 1", 1, 1},
        {"Trapezoid -inf 0 1 inf", -9, 1},
        {"Trapezoid -inf 0 1 inf", 9, 1},
        {"Rectangle 1 2", 2.0000009, 1},
        {"Rectangle 1 2", 2.0000011, 0},
        {"Ramp 0 1", infinity, 1},
        {"Ramp 1 1", 2, 0},
        {"Binary 3 inf", 3, 1},
        {"Binary 3 -inf", 3, 1},
        {"Gaussian 0 1", -infinity, 0},
        {"Discrete 5 0.25", -9, 0.25},
        {"Discrete 0 0 1 0.5 1 1 2 1", 1.5, 1},
        {"Triangle 0 1 2 0", 1, 0},
        {"Constant 0.3", 7, 0.3},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_NEAR(degree_at(cases[i].term, cases[i].x), cases[i].degree, 1e-12);
    }
}

static void a_hair_outside_its_foot_a_term_is_zero_and_not_negative(void) {
    CHECK_NEAR(only_answer(gauge("Triangle 0 0.1 1", "not somewhat"), -5e-7, 0), 1, 0);
    CHECK_NEAR(only_answer(gauge("Triangle 0 0.9 1", "not somewhat"), 1 + 5e-7, 0), 1, 0);
    CHECK_NEAR(only_answer(gauge("Trapezoid 0 0.1 1 2", "not somewhat"), -5e-7, 0), 1, 0);
}

static void a_degree_that_rounding_took_past_one_can_be_hedged(void) {
    const double past = 1 + DBL_EPSILON;
    CHECK_NEAR(only_answer(gauge("Function x", "seldom"), past, 0), 1, 0);
    CHECK_NEAR(only_answer(gauge("Function x", "not somewhat not"), past, 0), 1, 0);
    CHECK_NEAR(only_answer(gauge("Function x", "not seldom not"), past, 0), 1, 0);
}

static void tsukamoto_finds_where_a_term_reaches_the_degree(void) {
    const lam_fuzzy_shape shapes[] = {LAM_FUZZY_RAMP,    LAM_FUZZY_ARC,     LAM_FUZZY_SIGMOID,
                                      LAM_FUZZY_CONCAVE, LAM_FUZZY_S_SHAPE, LAM_FUZZY_Z_SHAPE};
    lam_random random = lam_random_make(2, 0);
    lam_writer text = {0};
    for (uint32_t round = 0; round < 200; round++) {
        lam_fuzzy_term_def term = {0};
        const char *written = random_text(&random, shapes[round % LAM_COUNT(shapes)], &term, &text);
        const double degree = random_between(&random, 0.01, term.height > 0 ? 0.49 : 0.99);
        const double place = only_answer(inverter(written, ""), degree, 0);
        CHECK_NEAR(reference_membership(&term, place), degree, 1e-9);
    }
    lam_writer_release(&text);
    CHECK_NEAR(only_answer(inverter("Sigmoid 0 2", ""), 1, 0), 50, 0);
    CHECK_NEAR(only_answer(inverter("Sigmoid 0 -2", ""), 1, 0), -50, 0);
    CHECK_NEAR(only_answer(inverter("Ramp 0 8 0.5", ""), 0.9, 0), 8, 1e-12);
}

/* The figures are what the program of fuzzylite 6.0 prints. */
static void a_named_type_inverts_as_fuzzylite_6_does(void) {
    CHECK_NEAR(only_answer(inverter("Ramp 0 8 0.5", "Tsukamoto"), 0.25, 0), 2.000000000, 1e-8);
    CHECK_NEAR(only_answer(inverter("SShape 2 6", "Automatic"), 0.8, 0), 4.529822128, 1e-8);
    CHECK_NEAR(only_answer(inverter("ZShape 2 6", "Tsukamoto"), 0.2, 0), 4.529822128, 1e-8);
    CHECK_NEAR(only_answer(inverter("Concave 2 6", "Tsukamoto"), 0.8, 0), 0.800000000, 1e-8);
}

static void takagi_sugeno_takes_the_value_of_a_term(void) {
    CHECK_NEAR(only_answer(inverter("Constant -3", ""), 0.5, 4), -3, 0);
    CHECK_NEAR(only_answer(inverter("Linear 2 3 100", ""), 0.5, 4), 113, 0);
    CHECK_NEAR(only_answer(inverter("Linear 2 3", ""), 0.5, 4), 13, 0);
    CHECK_NEAR(only_answer(inverter("Ramp 0 8", "TakagiSugeno"), 0.5, 4), 0.0625, 0);
}

static double formula_at(const char *formula, double b) {
    return only_answer(engine_of(TWO_DEGREES "OutputVariable: y\nterm: t Function %s\n"
                                             "RuleBlock:\nrule: if a is t then y is t",
                                 formula),
                       1, b);
}

static void operators_bind_as_in_arithmetic(void) {
    const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"1 + 2 * b", 7},
        {"(1+2)*b", 9},
        {"10 - b - 2", 5},
        {"36 / b / 2", 6},
        {"2 ^ b ^ 2", 512},
        {"2 ** b", 8},
        {"-b ^ 2", -9},
        {"~b ^ 2", 9},
        {"2 ^ -1", 0.5},
        {"2 * -b", -6},
        {"1 + 7 % b * 2", 3},
        {".-b + .+1", -2},
        {"1 or 1 and 0", 1},
        {"1 and b", 0},
        {"!b + !a", 1},
        {"1e2 + .5", 100.5},
        {"min(b, inf)", 3},
        {"max(b, nan)", 3},
        {"cos(pi)", -1},
        {"atan2(b, 0)", acos(0)},
        {"pow(b, 2)", 9},
        {"fmod(-7, b)", -1},
        {"eq(b, 3.0000001)", 1},
        {"neq(b, 3)", 0},
        {"lt(b, 3) + 2 * lt(2, b)", 2},
        {"le(b, 3) + 2 * le(4, b)", 1},
        {"gt(b, 3) + 2 * gt(4, b)", 2},
        {"ge(b, 3) + 2 * ge(2, b)", 1},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_NEAR(formula_at(cases[i].formula, 3), cases[i].value, 1e-10);
    }
    CHECK(isnan(formula_at("sqrt(b)", -1)));
    CHECK(isinf(formula_at("1 / b", 0)));
}

static void functions_match_those_of_the_c_library(void) {
    const struct {
        const char *formula;
        double (*function)(double);
    } cases[] = {
        {"abs(b)", fabs},    {"fabs(b)", fabs},   {"ceil(b)", ceil}, {"floor(b)", floor},
        {"round(b)", round}, {"sqrt(b)", sqrt},   {"exp(b)", exp},   {"log(b)", log},
        {"log10(b)", log10}, {"log1p(b)", log1p}, {"sin(b)", sin},   {"cos(b)", cos},
        {"tan(b)", tan},     {"asin(b)", asin},   {"acos(b)", acos}, {"atan(b)", atan},
        {"sinh(b)", sinh},   {"cosh(b)", cosh},   {"tanh(b)", tanh}, {"asinh(b)", asinh},
        {"acosh(b)", acosh}, {"atanh(b)", atanh},
    };
    lam_random random = lam_random_make(3, 0);
    for (size_t i = 0; i / LAM_COUNT(cases) < 40; i++) {
        const double b = random_between(&random, -3, 3);
        const double expected = cases[i % LAM_COUNT(cases)].function(b);
        const double value = formula_at(cases[i % LAM_COUNT(cases)].formula, b);
        if (isnan(expected)) {
            CHECK(isnan(value));
        } else {
            CHECK_NEAR(value, expected, 1e-13 * (1 + fabs(expected)));
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_outline_matches_the_reference),
        TEST(corners_upright_sides_and_endless_shoulders_belong_to_the_term),
        TEST(a_hair_outside_its_foot_a_term_is_zero_and_not_negative),
        TEST(a_degree_that_rounding_took_past_one_can_be_hedged),
        TEST(tsukamoto_finds_where_a_term_reaches_the_degree),
        TEST(a_named_type_inverts_as_fuzzylite_6_does),
        TEST(takagi_sugeno_takes_the_value_of_a_term),
        TEST(operators_bind_as_in_arithmetic),
        TEST(functions_match_those_of_the_c_library),
    };
    return test_run(cases, LAM_COUNT(cases));
}
