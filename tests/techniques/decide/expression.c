#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/maths.h>
#include <lamina/base/names.h>
#include <lamina/base/random.h>
#include <lamina/base/stream.h>
#include <lamina/techniques/decide/sieve.h>

#include <string.h>

typedef struct handle {
    uint32_t index, generation;
} handle;

typedef struct facts {
    float health;
    float unknown;
    bool alert;
    int32_t score;
    uint8_t ammo[3];
    uint16_t rank;
    uint32_t tick;
    uint64_t serial;
    double exact;
    lam_vec2 place;
    lam_name mood;
    handle enemy, leader, nobody;
    uint64_t why;
} facts;

static const lam_field fact_fields[] = {
    LAM_FIELD(facts, health, LAM_FLOAT),  LAM_FIELD(facts, unknown, LAM_FLOAT),
    LAM_FIELD(facts, alert, LAM_BOOL),    LAM_FIELD(facts, score, LAM_INT),
    LAM_FIELD(facts, ammo, LAM_UINT8),    LAM_FIELD(facts, rank, LAM_UINT16),
    LAM_FIELD(facts, tick, LAM_UINT32),   LAM_FIELD(facts, serial, LAM_UINT64),
    LAM_FIELD(facts, exact, LAM_DOUBLE),  LAM_FIELD(facts, place, LAM_VEC2),
    LAM_FIELD(facts, mood, LAM_NAME),     LAM_FIELD(facts, enemy, LAM_HANDLE),
    LAM_FIELD(facts, leader, LAM_HANDLE), LAM_FIELD(facts, nobody, LAM_HANDLE),
    LAM_FIELD(facts, why, LAM_CAUSE),
};
static const lam_table fact_table = LAM_TABLE(facts, fact_fields);
static const lam_scope scope = {&fact_table};

static facts make_facts(void) {
    return (facts){0.1f,     NAN,        true, -7,      {1, 2, 200},         60000,
                   16777217, UINT64_MAX, 0.1,  {3, -4}, lam_name_of("calm"), {0, 2},
                   {1, 2},   {5, 0}};
}

/* Also checks that the three ways of evaluating agree. */
static float value_of(const char *text, const facts *values) {
    lam_arena arena = {0};
    lam_error error = {0};
    const lam_expression *expression = lam_expression_compile(text, &scope, &arena, &error);
    float value = -999;
    if (CHECK_TEXT(error.message, "") && expression) {
        value = lam_expression_value(expression, values);
        CHECK_TEXT(lam_expression_holds(expression, values) == (fabsf(value) > 0) ? "" : text, "");
        const lam_sieve sieve = lam_expression_sieve(expression);
        CHECK_TEXT(
            lam_sieve_holds(&sieve, (const uint8_t *)values) == (fabsf(value) > 0) ? "" : text, "");
    }
    lam_arena_release(&arena);
    return value;
}

static void check_all_hold(const char *const *texts, uint32_t count) {
    const facts values = make_facts();
    for (uint32_t i = 0; i < count; i++) {
        CHECK_TEXT(value_of(texts[i], &values) == 1 ? "" : texts[i], "");
    }
}

static lam_error error_of(const char *text) {
    lam_arena arena = {0};
    lam_error error = {0};
    CHECK(!lam_expression_compile(text, &scope, &arena, &error) == (error.status != LAM_OK));
    lam_arena_release(&arena);
    return error;
}

static void operators_bind_as_in_arithmetic(void) {
    const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "8 - 3 - 2 == 3",
        "8 / 4 / 2 == 1",
        "7 / 2 == 3.5",
        "score % 4 == -3",
        "-score * -2 == -14",
        "- -2 == +2",
        "true or false and false",
        "not score > 0",
        "!alert || alert && !false",
        "not not score",
        "(1 < 2) == true",
        ".5 + 1. == 15e-1",
        "1E3 == 1000",
        "ammo[2] + place.y + rank == 60196",
    };
    check_all_hold(truths, LAM_COUNT(truths));
}

static void functions_give_their_values(void) {
    const char *const truths[] = {
        "min(score,3) == -7",
        "max(0,5) == 5",
        "abs(place.y) == 4",
        "clamp(score, -2, 2) == -2",
        "clamp(9, 0, place.x) == 3",
        "sqrt(place.x * place.x + 16) == 5",
        "floor(-1.5) == -2",
        "ceil(health) == 1",
        "round(2.5) == 3",
        "abs(sin(1) - 0.841471) < 1e-6",
        "abs(cos(1) - 0.540302) < 1e-6",
        "abs(exp(1) - 2.718282) < 1e-6",
        "abs(log(10) - 2.302585) < 1e-6",
    };
    check_all_hold(truths, LAM_COUNT(truths));
}

static void comparisons_are_exact_for_each_type(void) {
    const char *const truths[] = {
        "health == 0.1",
        "not health > 0.1",
        "0.1 >= health",
        "exact == 0.1",
        "health * 2 == 0.2",
        "tick != 16777216",
        "tick + 1 == 16777218",
        "serial == 18446744073709551615",
        "serial > 18446744073709551614",
        "serial > -1",
        "health < 1e300",
        "mood == 'calm'",
        "\"angry\" != mood",
        "mood != ''",
        "mood",
        "enemy",
        "not nobody",
        "enemy != leader",
        "enemy == enemy",
    };
    check_all_hold(truths, LAM_COUNT(truths));
}

static void nan_is_never_true_and_spreads(void) {
    const char *const truths[] = {
        "not unknown",  "not unknown < 1",     "not unknown >= 1",    "not 1 < unknown",
        "unknown != 1", "not min(unknown, 1)", "not max(1, unknown)", "not 0 / 0",
        "not 1 % 0",    "1 / 0 > tick",
    };
    check_all_hold(truths, LAM_COUNT(truths));
}

static void a_mistake_gets_its_column_and_its_fix(void) {
    const char *const mistakes[][2] = {
        {"", "column 1: expected a value, but the expression ends"},
        {"score = 3", "column 7: '=' does not compare; write '=='"},
        {"0 < health < 1", "column 12: comparisons do not chain"},
        {"health < 0,5", "column 11: write a decimal with a point"},
        {"max(health, 0,5)", "write a decimal with a point"},
        {"place > 1", "column 1: 'place' is a vector; use 'place.x' or 'place.y'"},
        {"1 + helth", "column 5: nothing is named 'helth'; did you mean 'health'?"},
        {"sqr(2)", "did you mean 'sqrt'?"},
        {"clamp(1, 2)", "clamp takes 3 values"},
        {"(alert", "expected ')'"},
        {"alert alert", "column 7: expected an operator or the end, not 'alert'"},
        {"alert & alert", "write 'and' or '&&'"},
        {"mood == 3", "a name is not a number"},
        {"mood < 'calm'", "a name is not a number"},
        {"enemy + 1", "a handle is not a number"},
        {"mood == 'a' or 'b'", "column 16: a quoted text is neither true nor false"},
        {"mood == 'calm", "never closed"},
        {"mood == '\xC3\xA9' $", "column 13: this character"},
        {"health < 2s", "takes no unit"},
        {"1e99999999999", "too large"},
        {"ammo[3]", "from [0] to [2]"},
        {"ammo[score]", "an index is a whole number"},
        {"why", "cannot read"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(mistakes); i++) {
        const lam_error error = error_of(mistakes[i][0]);
        CHECK_CONTAINS(error.message, mistakes[i][1]);
    }
}

static void length_and_depth_are_limited(void) {
    char text[LAM_EXPRESSION_LENGTH + 2] = "";
    for (size_t i = 0; i < LAM_EXPRESSION_LENGTH; i++) {
        text[i] = i % 2 ? '+' : '1';
    }
    text[LAM_EXPRESSION_LENGTH - 1] = ' ';
    CHECK_INT(value_of(text, &(facts){0}), LAM_EXPRESSION_LENGTH / 2);
    text[LAM_EXPRESSION_LENGTH] = ' ';
    CHECK_INT(error_of(text).status, LAM_LIMIT);
    for (const char *opener = "(-!a"; *opener; opener++) {
        memset(text, 0, sizeof text);
        CHECK_INT(error_of(memset(text, *opener, 500)).status, LAM_LIMIT);
    }
    CHECK_INT(error_of(NULL).status, LAM_INVALID);
}

static void inputs_are_listed_once_and_each_failed_allocation_is_an_error(void) {
    const char *text = "place.x > 1 and (ammo[1] or place.x < score) and mood == 'calm' or "
                       "health * 2 + tick / 3 > max(rank, exact)";
    const lam_expression *expression = NULL;
    for (uint64_t failing = 1; !expression; failing++) {
        test_heap heap = {.fail_at = failing};
        lam_arena arena = {test_heap_allocator(&heap)};
        lam_error error = {0};
        expression = lam_expression_compile(text, &scope, &arena, &error);
        CHECK_INT(error.status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
        if (expression) {
            uint32_t count = 0;
            const lam_field *inputs = lam_expression_inputs(expression, &count);
            CHECK(count == 8 && inputs[0].offset == offsetof(facts, place.x));
            CHECK_TEXT(inputs[1].name, "ammo[1]");
            CHECK_TEXT(lam_expression_text(expression), text);
        }
        lam_arena_release(&arena);
    }
}

/* Writes a random expression and returns the value that C gives it. */
static double invent(lam_random *random, const facts *values, uint32_t depth, lam_writer *text) {
    const char *const leaves[] = {"health", "unknown", "alert", "score", "0", "1", "0.5", "-2"};
    const double numbers[] = {(double)values->health,
                              (double)values->unknown,
                              values->alert,
                              values->score,
                              0,
                              1,
                              0.5,
                              -2};
    const char *const signs[] = {"and", "or", "&&", "||", "<", "<=", ">",
                                 ">=",  "==", "!=", "+",  "-", "*"};
    if (depth == 0 || lam_random_chance(random, 0.2f)) {
        const uint32_t leaf = lam_random_below(random, LAM_COUNT(leaves));
        lam_write_text(text, "%s", leaves[leaf]);
        return numbers[leaf];
    }
    const bool negated = lam_random_chance(random, 0.2f);
    const uint32_t sign = lam_random_below(random, LAM_COUNT(signs));
    lam_write_text(text, "(%s(", negated ? "not " : "");
    const double left = invent(random, values, depth - 1, text);
    lam_write_text(text, " %s ", signs[sign]);
    const double right = invent(random, values, depth - 1, text);
    lam_write_text(text, "))");
    const bool both = fabs(left) > 0 && fabs(right) > 0;
    const bool either = fabs(left) > 0 || fabs(right) > 0;
    const double results[] = {both,           either,        both,           either,
                              (left < right), left <= right, (left > right), left >= right,
                              left == right,  left != right, left + right,   left - right,
                              left * right};
    return negated ? !(fabs(results[sign]) > 0) : results[sign];
}

static void random_expressions_agree_with_c(void) {
    lam_random random = lam_random_make(1, 0);
    lam_writer text = {0};
    for (uint32_t i = 0; i < 20000; i++) {
        facts values = {.unknown = i % 3 ? NAN : INFINITY, .alert = i % 2};
        values.health = (float)lam_random_below(&random, 5) / 2 - 1;
        values.score = (int32_t)lam_random_below(&random, 5) - 2;
        text.size = 0;
        const double expected = invent(&random, &values, 1 + i % 4, &text);
        const double actual = (double)value_of((const char *)text.bytes, &values);
        const bool agrees = actual == expected || (isnan(actual) && isnan(expected));
        CHECK_TEXT(agrees ? "" : (const char *)text.bytes, "");
    }
    lam_writer_release(&text);
}

/* Flags and bounds on floats, joined by one word, are evaluated in a way of their own. */
static void lists_of_bounds_are_exact_at_their_edges(void) {
    const float limits[] = {0, 0.25f, -2};
    const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    lam_random random = lam_random_make(2, 0);
    lam_writer text = {0};
    for (uint32_t i = 0; i < 6000; i++) {
        const float limit = limits[lam_random_below(&random, LAM_COUNT(limits))];
        const float edges[] = {
            limit, -limit, nextafterf(limit, 9), nextafterf(limit, -9), INFINITY, -INFINITY, NAN};
        const float health = edges[lam_random_below(&random, LAM_COUNT(edges))];
        const facts values = {health, .alert = lam_random_chance(&random, 0.5f)};
        const bool truths[] = {(health < limit), health <= limit, (health > limit), health >= limit,
                               health == limit,  health != limit, values.alert};
        const bool needs_all = i % 2;
        bool expected = needs_all;
        text.size = 0;
        for (uint32_t term = 0; term <= i / 2 % 7; term++) {
            const uint32_t kind = lam_random_below(&random, LAM_COUNT(truths));
            /* Mostly a term that leaves the answer open, or long lists would all end alike. */
            const bool truth = needs_all == lam_random_chance(&random, 0.85f);
            lam_write_text(&text, "%s%s",
                           term == 0   ? ""
                           : needs_all ? " and "
                                       : " or ",
                           truth != truths[kind] ? "not " : "");
            if (kind < LAM_COUNT(signs)) {
                lam_write_text(&text, "(health %s %g)", signs[kind], (double)limit);
            } else {
                lam_write_text(&text, "alert");
            }
            expected = needs_all ? expected && truth : expected || truth;
        }
        const bool holds = value_of((const char *)text.bytes, &values) != 0;
        CHECK_TEXT(holds == expected ? "" : (const char *)text.bytes, "");
    }
    lam_writer_release(&text);
}

static void any_text_compiles_or_is_refused_with_a_column(void) {
    const char *const pieces[] = {"(",     ")",   "not ",   "-",    "1",  ".",    "e",
                                  ",",     "min", "mood",   "'",    "==", "<",    " or ",
                                  "enemy", "[",   "]",      "ammo", " ",  "\xFF", "tick",
                                  "place", "*",   "clamp(", "!=",   "9"};
    lam_random random = lam_random_make(2, 0);
    const facts values = make_facts();
    lam_writer text = {0};
    for (uint32_t i = 0; i < 40000; i++) {
        text.size = 0;
        for (uint32_t j = 0; j <= i % 7; j++) {
            lam_write_text(&text, "%s", pieces[lam_random_below(&random, LAM_COUNT(pieces))]);
        }
        const lam_error error = error_of((const char *)text.bytes);
        if (error.status != LAM_OK) {
            CHECK_CONTAINS(error.message, "column ");
        } else {
            value_of((const char *)text.bytes, &values);
        }
    }
    lam_writer_release(&text);
}

int main(void) {
    const test_case cases[] = {
        TEST(operators_bind_as_in_arithmetic),
        TEST(functions_give_their_values),
        TEST(comparisons_are_exact_for_each_type),
        TEST(nan_is_never_true_and_spreads),
        TEST(a_mistake_gets_its_column_and_its_fix),
        TEST(length_and_depth_are_limited),
        TEST(inputs_are_listed_once_and_each_failed_allocation_is_an_error),
        TEST(random_expressions_agree_with_c),
        TEST(lists_of_bounds_are_exact_at_their_edges),
        TEST(any_text_compiles_or_is_refused_with_a_column),
    };
    return test_run(cases, LAM_COUNT(cases));
}
