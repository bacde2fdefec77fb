/* How an engine runs: operators, the choice of rules, defuzzifiers and memory. */
#include "fuzzy_reference.h"

static const double unknown = (double)NAN;

static lam_fuzzy_engine *one_rule(const char *key, const char *norm, const char *rule) {
    return engine_of(TWO_DEGREES DEGREE_SHOWN "RuleBlock:\n%s: %s\nrule: if %s", key, norm, rule);
}

static double degree_of(const char *rule, double a, double b) {
    return only_answer(one_rule("enabled", "true", rule), a, b);
}

static void every_norm_matches_the_reference(void) {
    for (uint32_t norm = 0; norm < T_NORMS + S_NORMS; norm++) {
        const bool is_and = norm < T_NORMS;
        lam_fuzzy_engine *engine =
            is_and ? one_rule("conjunction", t_norm_names[norm], "a is t and b is t then y is one")
                   : one_rule("disjunction", s_norm_names[norm - T_NORMS],
                              "a is t or b is t then y is one");
        for (uint32_t row = 0; row <= 10; row++) {
            for (uint32_t column = 0; column <= 10; column++) {
                const double a = row / 10.0;
                const double b = column / 10.0;
                CHECK_NEAR(answer(engine, a, b),
                           is_and ? reference_and(norm, a, b) : reference_or(norm - T_NORMS, a, b),
                           1e-12);
            }
        }
        lam_fuzzy_engine_destroy(engine);
    }
}

static void hedges_apply_from_the_term_outward(void) {
    for (uint32_t pair = 0; pair < HEDGES * HEDGES; pair++) {
        const uint32_t outer = pair / HEDGES;
        const uint32_t inner = pair % HEDGES;
        lam_fuzzy_engine *engine =
            engine_of(TWO_DEGREES DEGREE_SHOWN "RuleBlock:\nrule: if a is %s %s t then y is one",
                      hedge_names[outer], hedge_names[inner]);
        for (uint32_t step = 0; step <= 10; step++) {
            CHECK_NEAR(answer(engine, step / 10.0, 0),
                       reference_hedge(outer, reference_hedge(inner, step / 10.0)), 1e-12);
        }
        lam_fuzzy_engine_destroy(engine);
    }
    CHECK_NEAR(degree_of("a is any then y is one", 0.2, 0), 1, 0);
    CHECK_NEAR(degree_of("a is not any then y is one", 0.2, 0), 0, 0);
}

static void a_hedge_in_a_conclusion_carries_on_to_the_later_ones(void) {
    CHECK_NEAR(degree_of("a is t then y is one and y is very one", 0.5, 0), 0.75, 0);
    CHECK_NEAR(degree_of("a is t then y is very one and y is one", 0.5, 0), 0.5, 0);
}

static void a_term_may_be_named_like_a_hedge(void) {
    lam_fuzzy_engine *engine = engine_of("InputVariable: a\nterm: seldom Ramp 0 1\n" DEGREE_SHOWN
                                         "RuleBlock:\nrule: if a is very seldom then y is one");
    CHECK_NEAR(only_answer(engine, 0.5, 0), 0.25, 0);
}

static void and_binds_tighter_than_or(void) {
    CHECK_NEAR(degree_of("a is t or b is t and b is t then y is one", 0.9, 0.2), 0.9, 0);
    CHECK_NEAR(degree_of("(a is t or b is t)and b is t then y is one", 0.9, 0.2), 0.2, 0);
    CHECK_NEAR(degree_of("((a is t)) then y is one with 0.5", 0.9, 0.2), 0.45, 0);
}

static void an_unknown_input_leaves_a_rule_to_its_other_clauses(void) {
    CHECK_NEAR(degree_of("a is t and b is t then y is one", unknown, 0.4), 0.4, 0);
    CHECK_NEAR(degree_of("a is t or b is t then y is one", 0.4, unknown), 0.4, 0);
    CHECK_NEAR(degree_of("a is t then y is one", unknown, 0.4), 0, 0);
    const char *both = "a is t and b is t then y is one";
    CHECK_NEAR(only_answer(one_rule("conjunction", "AlgebraicProduct", both), unknown, 1), 0, 0);
}

/* Each rule owns a decimal place of the output, and shows its degree there in tenths. */
static void each_activation_fires_the_right_rules(void) {
    const struct {
        const char *activation;
        double digits;
    } cases[] = {
        {"General", 30818},
        {"none", 30818},
        {"First", 30000},
        {"First 2 0", 30800},
        {"First 2 0.5", 808},
        {"Last 2", 18},
        {"Last 2 0.3", 808},
        {"Highest 1", 800},
        {"Highest 3", 30808},
        {"Highest 9", 30818},
        {"Lowest 2", 30010},
        {"Proportional", 15409},
        {"Threshold >= 0.3", 30808},
        {"Threshold > 0.3", 808},
        {"Threshold <= 0.3", 30010},
        {"Threshold < 0.3", 10},
        {"Threshold == 0.3", 30000},
        {"Threshold != 0.3", 818},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_fuzzy_engine *engine = engine_of(
            TWO_DEGREES "OutputVariable: y\ndefuzzifier: WeightedSum\n"
                        "term: p Constant 1e5\nterm: q Constant 1e4\nterm: r Constant 1e3\n"
                        "term: s Constant 100\nterm: u Constant 10\n"
                        "RuleBlock:\nactivation: %s\n"
                        "rule: if a is t then y is p with 0.3\n"
                        "rule: if b is t then y is q\n"
                        "rule: if a is t then y is r with 0.8\n"
                        "rule: if a is t then y is s with 0.1\n"
                        "rule: if a is t then y is u with 0.8\n",
            cases[i].activation);
        CHECK_NEAR(only_answer(engine, 1, 0), cases[i].digits, 1e-9);
    }
}

/* Two blocks, 2 and 4 wide, at the heights `a` and `b`. */
static double of_two_blocks(const char *defuzzifier, double a, double b) {
    return only_answer(engine_of(TWO_DEGREES
                                 "OutputVariable: y\nrange: 0 10\ndefuzzifier: %s\n"
                                 "term: narrow Rectangle 1 3\nterm: wide Rectangle 5 9\n"
                                 "RuleBlock:\nrule: if a is t then y is narrow\n"
                                 "rule: if b is t then y is wide",
                                 defuzzifier),
                       a, b);
}

static void each_defuzzifier_finds_what_geometry_says(void) {
    CHECK_NEAR(of_two_blocks("Centroid", 1, 1), (2 * 2 + 4 * 7) / 6.0, 1e-9);
    CHECK_NEAR(of_two_blocks("none", 0.8, 0.1), (1.6 * 2 + 0.4 * 7) / 2, 1e-9);
    CHECK_NEAR(of_two_blocks("Centroid 1", 1, 1), 5, 0);
    CHECK_NEAR(of_two_blocks("Bisector", 1, 1), 6, 0.01);
    CHECK_NEAR(of_two_blocks("Bisector", 0.8, 0.1), 2.25, 0.01);
    CHECK_NEAR(of_two_blocks("SmallestOfMaximum", 1, 1), 1.005, 1e-9);
    CHECK_NEAR(of_two_blocks("SmallestOfMaximum 10", 0.5, 0.6), 5.5, 1e-9);
    CHECK_NEAR(of_two_blocks("LargestOfMaximum", 1, 1), 8.995, 1e-9);
    CHECK_NEAR(of_two_blocks("LargestOfMaximum", 0.6, 0.5), 2.995, 1e-9);
    CHECK_NEAR(of_two_blocks("MeanOfMaximum", 0.5, 0.6), 7, 1e-9);
    CHECK_NEAR(of_two_blocks("MeanOfMaximum", 1, 1), 2, 1e-9);
    CHECK(isnan(of_two_blocks("Centroid", 0, 9e-7)));
}

static void a_sampled_formula_follows_the_inputs(void) {
    lam_fuzzy_engine *engine =
        engine_of(TWO_DEGREES "OutputVariable: y\nrange: 0 10\ndefuzzifier: Centroid\n"
                              "term: t Function max(0, 1 - abs(x - b))\n"
                              "RuleBlock:\nrule: if a is t then y is t");
    CHECK_NEAR(answer(engine, 0.5, 3), 3, 1e-9);
    CHECK_NEAR(only_answer(engine, 0.5, 8), 8, 1e-9);
}

static void a_rule_sees_what_earlier_rules_concluded(void) {
    const char *const aggregations[] = {"Maximum", "AlgebraicSum", "none"};
    const double expected[] = {0.5, 0.625, 0.75};
    for (size_t i = 0; i < LAM_COUNT(expected); i++) {
        lam_fuzzy_engine *engine = engine_of(
            TWO_DEGREES DEGREE_SHOWN
            "OutputVariable: z\ndefuzzifier: WeightedSum\naggregation: %s\nterm: t Constant 9\n"
            "RuleBlock:\nrule: if z is t then y is one\nrule: if a is t then z is t\n"
            "RuleBlock:\nrule: if b is t then z is t\nrule: if z is t then y is one",
            aggregations[i]);
        CHECK_NEAR(only_answer(engine, 0.5, 0.25), expected[i], 0);
    }
}

/* Its output is `b` while `a` is above 0. */
static lam_fuzzy_engine *relay(const char *input, const char *output, const char *block) {
    return engine_of(TWO_DEGREES "%s\nOutputVariable: y\nterm: t Linear 0 1\n%s\n"
                                 "RuleBlock:\n%s\nrule: if a is t and b is any then y is t",
                     input, output, block);
}

static void locked_ranges_clamp_and_disabled_parts_do_nothing(void) {
    CHECK_NEAR(only_answer(relay("range: 0 5", "range: 0 2", ""), 1, 9), 9, 0);
    CHECK_NEAR(only_answer(relay("range: 0 5\nlock-range: true", "", ""), 1, 9), 5, 0);
    CHECK_NEAR(only_answer(relay("", "range: 0 2\nlock-range: true", ""), 1, -9), 0, 0);
    CHECK_NEAR(only_answer(relay("", "range: 0 2\nlock-range: on\ndefault: 7", ""), 0, 1), 2, 0);
    CHECK_NEAR(only_answer(relay("enabled: false", "default: 7", ""), 1, 9), 7, 0);
    CHECK_NEAR(only_answer(relay("", "default: 7", "enabled: false"), 1, 9), 7, 0);
    CHECK(isnan(only_answer(relay("", "default: 7\nenabled: false", ""), 1, 9)));
}

static double remembered(const lam_fuzzy_engine *engine, lam_fuzzy_memory *memory, double a,
                         double b) {
    double output = 0;
    lam_fuzzy_engine_run(engine, (const double[]){a, b}, &output, memory);
    return output;
}

static void each_agent_keeps_its_own_last_output(void) {
    lam_fuzzy_engine *engine = relay("", "default: 7\nlock-previous: true", "");
    lam_fuzzy_memory ann = {0};
    lam_fuzzy_memory bob = {0};
    CHECK_NEAR(remembered(engine, &ann, 1, 3), 3, 0);
    CHECK_NEAR(remembered(engine, &bob, 0, 4), 7, 0);
    CHECK_NEAR(remembered(engine, &ann, 0, 5), 3, 0);
    CHECK(isnan(remembered(engine, &ann, 1, unknown)));
    CHECK_NEAR(remembered(engine, &ann, 0, 5), 3, 0);
    CHECK_NEAR(only_answer(engine, 0, 5), 7, 0);
}

static void a_formula_reads_earlier_outputs_and_the_last_run_of_the_rest(void) {
    lam_fuzzy_engine *engine =
        engine_of(TWO_DEGREES "OutputVariable: total\nterm: t Function max(total, 0) + b\n"
                              "OutputVariable: twice\nterm: t Function 2 * total\n"
                              "RuleBlock:\nrule: if a is t then total is t and twice is t");
    lam_fuzzy_memory memory[2] = {{0}};
    double outputs[2];
    for (uint32_t run = 1; run <= 3; run++) {
        lam_fuzzy_engine_run(engine, (const double[]){1, 5}, outputs, memory);
        CHECK_NEAR(outputs[0], 5 * run, 0);
        CHECK_NEAR(outputs[1], 10 * run, 0);
    }
    lam_fuzzy_engine_destroy(engine);
}

static void an_explanation_lists_the_rules_that_fired(void) {
    lam_fuzzy_engine *engine =
        engine_of(TWO_DEGREES DEGREE_SHOWN "RuleBlock:\nrule: if a is t then y is one # quiet\n"
                                           "rule: if b is t then y is one\n"
                                           "rule: if a is not t then y is one with 0.5");
    lam_writer text = {0};
    lam_fuzzy_engine_explain(engine, (const double[]){0.25, 0}, NULL, &text);
    CHECK_TEXT((const char *)text.bytes, "0.250 if a is t then y is one\n"
                                         "0.375 if a is not t then y is one with 0.5\n");
    CHECK_TEXT(lam_fuzzy_input_name(engine, 1), "b");
    CHECK_TEXT(lam_fuzzy_output_name(engine, 0), "y");
    CHECK(!lam_fuzzy_input_name(engine, lam_fuzzy_input_count(engine)));
    CHECK(!lam_fuzzy_output_name(engine, lam_fuzzy_output_count(engine)));
    lam_writer_release(&text);
    lam_fuzzy_engine_destroy(engine);
}

static void a_definition_in_c_needs_only_terms_and_rules(void) {
    const lam_fuzzy_term_def ranges[] = {{"near", LAM_FUZZY_RAMP, {20, 0}},
                                         {"far", LAM_FUZZY_RAMP, {0, 20}}};
    const lam_fuzzy_term_def paces[] = {{"creep", LAM_FUZZY_CONSTANT, {1}},
                                        {"run", LAM_FUZZY_CONSTANT, {6}}};
    const char *const rules[] = {"if range is near then pace is creep",
                                 "if range is very far then pace is run"};
    lam_fuzzy_variable_def range = {"range", ranges, 2};
    lam_fuzzy_output_def pace = {{"pace", paces, 2}};
    lam_fuzzy_block_def block = {rules, 2};
    const lam_fuzzy_engine_def def = {&range, 1, &pace, 1, &block, 1};
    lam_fuzzy_engine *engine = lam_fuzzy_engine_create(&def, NULL);
    REQUIRE(engine);
    CHECK_NEAR(only_answer(engine, 10, 0), (0.5 * 1 + 0.25 * 6) / 0.75, 1e-12);

    lam_error error = {0};
    range.term_count = 1;
    CHECK(!lam_fuzzy_engine_create(&def, &error));
    CHECK_CONTAINS(error.message,
                   "in 'if range is very far then pace is run': 'range' has no term");
    block.rule_count = 1;
    block.conjunction = (lam_fuzzy_t_norm)T_NORMS;
    CHECK(!lam_fuzzy_engine_create(&def, &error));
    CHECK_CONTAINS(error.message, "there is no conjunction 7");
    pace.variable.terms = NULL;
    CHECK(!lam_fuzzy_engine_create(&def, &error));
    CHECK_CONTAINS(error.message, "terms");
    range.name = NULL;
    CHECK(!lam_fuzzy_engine_create(&def, &error));
    CHECK_CONTAINS(error.message, "a variable has no name");
    CHECK(!lam_fuzzy_engine_create(NULL, &error));
    CHECK_INT(error.status, LAM_INVALID);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_norm_matches_the_reference),
        TEST(hedges_apply_from_the_term_outward),
        TEST(a_hedge_in_a_conclusion_carries_on_to_the_later_ones),
        TEST(a_term_may_be_named_like_a_hedge),
        TEST(and_binds_tighter_than_or),
        TEST(an_unknown_input_leaves_a_rule_to_its_other_clauses),
        TEST(each_activation_fires_the_right_rules),
        TEST(each_defuzzifier_finds_what_geometry_says),
        TEST(a_sampled_formula_follows_the_inputs),
        TEST(a_rule_sees_what_earlier_rules_concluded),
        TEST(locked_ranges_clamp_and_disabled_parts_do_nothing),
        TEST(each_agent_keeps_its_own_last_output),
        TEST(a_formula_reads_earlier_outputs_and_the_last_run_of_the_rest),
        TEST(an_explanation_lists_the_rules_that_fired),
        TEST(a_definition_in_c_needs_only_terms_and_rules),
    };
    return test_run(cases, LAM_COUNT(cases));
}
