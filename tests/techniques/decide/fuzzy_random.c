/* Random engines, against a reference that tries every rule and joins every sample. They are large
 * enough for the short cuts: more than 64 rules, 32 terms or 256 samples. */
#include "fuzzy_reference.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    INPUTS = 3,
    BLOCKS = 2,
    MOST_TERMS = 48,
    MOST_RULES = 90,
    MOST_SAMPLES = 600,
};

typedef struct clause {
    uint32_t term;
    uint32_t hedge; /* HEDGES for none */
} clause;

/* A clause about each input, in one of the forms below. */
typedef struct rule {
    clause clauses[INPUTS];
    uint32_t form;
    uint32_t conclusion;
    double weight;
    char text[160];
} rule;

static const char *const forms[][4] = {{"", "and", "and", ""},
                                       {"", "or", "and", ""},
                                       {"(", "or", ") and", ""},
                                       {"", "and (", "or", ")"}};

typedef struct design {
    char names[MOST_TERMS][8];
    lam_fuzzy_term_def terms[INPUTS + 1][MOST_TERMS];
    double values[INPUTS + 1][MOST_TERMS][8];
    lam_fuzzy_variable_def inputs[INPUTS];
    lam_fuzzy_output_def output;
    rule rules[BLOCKS][MOST_RULES];
    const char *texts[BLOCKS][MOST_RULES];
    lam_fuzzy_block_def blocks[BLOCKS];
} design;

static design made;
static lam_random luck;

static uint32_t below(uint32_t bound) {
    return lam_random_below(&luck, bound);
}

/* Half are among the first two, which have loops of their own. */
static uint32_t norm_below(uint32_t bound) {
    return below(below(2) ? bound : 2);
}

static lam_fuzzy_variable_def make_variable(uint32_t index, uint32_t term_count, bool linear) {
    static const char *const names[] = {"a", "b", "c", "y"};
    for (uint32_t i = 0; i < term_count; i++) {
        lam_fuzzy_term_def *term = &made.terms[index][i];
        lam_format(made.names[i], sizeof made.names[i], "t%u", i);
        term->name = made.names[i];
        random_outline(&luck, below(OUTLINES), term, made.values[index][i]);
        if (linear) {
            *term = (lam_fuzzy_term_def){term->name, LAM_FUZZY_LINEAR, .value_count = INPUTS + 1,
                                         .values = made.values[index][i]};
        }
    }
    return (lam_fuzzy_variable_def){names[index], made.terms[index], term_count, 0, 10};
}

static void make_rule(rule *one) {
    char words[INPUTS][32];
    for (uint32_t i = 0; i < INPUTS; i++) {
        clause chosen = {below(made.inputs[i].term_count)};
        chosen.hedge = below(3) ? HEDGES : below(HEDGES);
        one->clauses[i] = chosen;
        lam_format(words[i], sizeof words[i], "%s is %s t%u", made.inputs[i].name,
                   chosen.hedge < HEDGES ? hedge_names[chosen.hedge] : "", chosen.term);
    }
    one->form = below(2) ? 0 : below(LAM_COUNT(forms));
    one->conclusion = below(made.output.variable.term_count);
    one->weight = below(2) ? 1 : random_between(&luck, 0.1, 1);
    const char *const *form = forms[one->form];
    lam_format(one->text, sizeof one->text, "if %s%s %s %s %s %s%s then y is t%u with %.17g",
               form[0], words[0], form[1], words[1], form[2], words[2], form[3], one->conclusion,
               one->weight);
}

static lam_fuzzy_engine *make_engine(void) {
    for (uint32_t i = 0; i < INPUTS; i++) {
        made.inputs[i] = make_variable(i, 1 + below(5), false);
    }
    const lam_fuzzy_defuzzifier method = LAM_FUZZY_CENTROID + below(LAM_FUZZY_WEIGHTED_SUM);
    const bool large = below(4) == 0;
    made.output.variable = make_variable(INPUTS, large ? MOST_TERMS : 1 + below(4),
                                         method >= LAM_FUZZY_WEIGHTED_AVERAGE);
    made.output.defuzzifier = method;
    made.output.resolution = 1 + below(large ? MOST_SAMPLES / 10 : MOST_SAMPLES);
    made.output.aggregation = norm_below(S_NORMS);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        lam_fuzzy_block_def *block = &made.blocks[i];
        *block = (lam_fuzzy_block_def){made.texts[i], 1 + below(large ? MOST_RULES : 4)};
        block->conjunction = norm_below(T_NORMS);
        block->disjunction = norm_below(S_NORMS - 1);
        block->implication = norm_below(T_NORMS);
        for (uint32_t index = 0; index < block->rule_count; index++) {
            make_rule(&made.rules[i][index]);
            made.texts[i][index] = made.rules[i][index].text;
        }
    }
    const lam_fuzzy_engine_def def = {made.inputs, INPUTS, &made.output, 1, made.blocks, BLOCKS};
    return lam_fuzzy_engine_create(&def, NULL);
}

static double degree_of(const lam_fuzzy_block_def *block, const rule *one, const double *inputs) {
    double of[INPUTS];
    for (uint32_t i = 0; i < INPUTS; i++) {
        const clause *part = &one->clauses[i];
        of[i] = reference_membership(&made.terms[i][part->term], inputs[i]);
        of[i] = part->hedge < HEDGES ? reference_hedge(part->hedge, of[i]) : of[i];
    }
    const lam_fuzzy_t_norm both = block->conjunction;
    const lam_fuzzy_s_norm either = block->disjunction;
    const double degrees[LAM_COUNT(forms)] = {
        reference_and(both, reference_and(both, of[0], of[1]), of[2]),
        reference_or(either, of[0], reference_and(both, of[1], of[2])),
        reference_and(both, reference_or(either, of[0], of[1]), of[2]),
        reference_and(both, of[0], reference_or(either, of[1], of[2])),
    };
    return one->weight * degrees[one->form];
}

static double shapes[MOST_TERMS][MOST_SAMPLES];

static void sample_shapes(void) {
    const lam_fuzzy_output_def *output = &made.output;
    for (uint32_t term = 0; term < output->variable.term_count; term++) {
        for (uint32_t i = 0; i < output->resolution; i++) {
            shapes[term][i] = reference_membership(&made.terms[INPUTS][term],
                                                   10 * (i + 0.5) / output->resolution);
        }
    }
}

static double expected_of(const double *inputs) {
    const lam_fuzzy_output_def *output = &made.output;
    const bool weighted = output->defuzzifier >= LAM_FUZZY_WEIGHTED_AVERAGE;
    double heights[MOST_SAMPLES] = {0};
    double sum = 0;
    double weights = 0;
    for (uint32_t i = 0; i < BLOCKS; i++) {
        const lam_fuzzy_block_def *block = &made.blocks[i];
        for (const rule *one = made.rules[i]; one < made.rules[i] + block->rule_count; one++) {
            const double degree = degree_of(block, one, inputs);
            if (degree < 1e-6) {
                continue;
            }
            const double *factors = made.values[INPUTS][one->conclusion];
            weights += degree;
            for (uint32_t input = 0; input <= INPUTS; input++) {
                sum += degree * factors[input] * (input < INPUTS ? inputs[input] : 1);
            }
            for (uint32_t at = 0; !weighted && at < output->resolution; at++) {
                const double cut =
                    reference_and(block->implication, shapes[one->conclusion][at], degree);
                heights[at] = reference_or(output->aggregation, heights[at], cut);
            }
        }
    }
    if (weights == 0) {
        return (double)NAN;
    }
    if (weighted) {
        return output->defuzzifier == LAM_FUZZY_WEIGHTED_SUM ? sum : sum / weights;
    }
    return reference_defuzzify(output, heights);
}

static void random_engines_match_the_reference(void) {
    uint32_t defined = 0;
    for (uint32_t seed = 1; seed <= 500; seed++) {
        luck = lam_random_make(seed, 0);
        lam_fuzzy_engine *engine = make_engine();
        REQUIRE(engine);
        if (made.output.defuzzifier < LAM_FUZZY_WEIGHTED_AVERAGE) {
            sample_shapes();
        }
        for (uint32_t row = 0; row < 8; row++) {
            double inputs[INPUTS];
            for (uint32_t i = 0; i < INPUTS; i++) {
                inputs[i] = random_between(&luck, 0, 10);
            }
            double output = 0;
            lam_fuzzy_engine_run(engine, inputs, &output, NULL);
            const double expected = expected_of(inputs);
            defined += isnan(expected) ? 0U : 1U;
            if (isnan(expected)) {
                CHECK(isnan(output));
            } else {
                CHECK_NEAR(output, expected, 1e-6);
            }
        }
        lam_fuzzy_engine_destroy(engine);
    }
    CHECK_BETWEEN(defined, 2500, 3900);
}

/* The hash is the same with any compiler, optimisation or C library. */
static void outputs_are_the_same_bits_everywhere(void) {
    uint64_t hash = 0;
    for (uint32_t seed = 1; seed <= 200; seed++) {
        luck = lam_random_make(seed, 1);
        lam_fuzzy_engine *engine = make_engine();
        REQUIRE(engine);
        double output = 0;
        lam_fuzzy_engine_run(engine, (const double[]){3.3, 4.4, 5.5}, &output, NULL);
        uint64_t bits = 0;
        memcpy(&bits, &output, isnan(output) ? 0 : sizeof bits);
        hash = lam_hash_uint64(hash, bits);
        lam_fuzzy_engine_destroy(engine);
    }
    CHECK_INT(hash >> 32, 2079624200);
}

int main(void) {
    const test_case cases[] = {
        TEST(random_engines_match_the_reference),
        TEST(outputs_are_the_same_bits_everywhere),
    };
    return test_run(cases, LAM_COUNT(cases));
}
