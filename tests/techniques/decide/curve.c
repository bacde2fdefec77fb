#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/decide/curve.h>

static double sigmoid(const lam_curve *curve, double share) {
    return 1 / (1 + exp(-(double)curve->steepness * (share - (double)curve->middle)));
}

static double textbook(const lam_curve *curve, double share) {
    switch (curve->shape) {
    case LAM_CURVE_POWER:
        return pow(share, (double)curve->exponent);
    case LAM_CURVE_SMOOTH:
        return 3 * pow(share, 2) - 2 * pow(share, 3);
    case LAM_CURVE_LOGISTIC:
        return (sigmoid(curve, share) - sigmoid(curve, 0)) /
               (sigmoid(curve, 1) - sigmoid(curve, 0));
    case LAM_CURVE_BELL:
        return pow(0.5, pow((share - (double)curve->middle) * 2 / (double)curve->width, 2));
    case LAM_CURVE_STEP:
        return share >= (double)curve->middle;
    default:
        return share;
    }
}

static lam_curve random_curve(lam_random *random) {
    lam_curve curve = {(lam_curve_shape)lam_random_below(random, LAM_CURVE_STEP + 1)};
    curve.range.x = lam_random_range(random, -50, 50);
    curve.range.y = lam_random_range(random, -50, 50);
    curve.output.x = lam_random_unit(random);
    curve.output.y = lam_random_unit(random);
    const float wide = lam_exp(lam_random_range(random, -2.3f, 4.6f));
    curve.exponent = curve.shape == LAM_CURVE_POWER ? wide : 0;
    curve.steepness = curve.shape == LAM_CURVE_LOGISTIC ? wide : 0;
    curve.width = curve.shape == LAM_CURVE_BELL ? wide / 10 : 0;
    curve.middle = curve.shape >= LAM_CURVE_LOGISTIC ? lam_random_range(random, 0.01f, 1) : 0;
    return curve;
}

static void random_curves_match_their_formulas(void) {
    lam_random random = lam_random_make(1, 0);
    double worst = 0;
    for (uint32_t i = 0; i < 50000; i++) {
        const lam_curve curve = random_curve(&random);
        REQUIRE(lam_curve_check(&curve, NULL) == LAM_OK);
        const float input = lam_random_range(&random, -60, 60);
        const double start = (double)curve.range.x;
        const double share = ((double)input - start) / ((double)curve.range.y - start);
        const double shaped = textbook(&curve, fmin(fmax(share, 0), 1));
        const double expected =
            (double)curve.output.x * (1 - shaped) + (double)curve.output.y * shaped;
        const float value = lam_curve_value(&curve, input);
        REQUIRE(value >= 0 && value <= 1);
        worst = fmax(worst, fabs((double)value - expected));
    }
    CHECK_NEAR(worst, 0, 2e-5);
}

static void the_ends_are_exact_so_that_a_curve_can_veto(void) {
    for (uint32_t shape = 0; shape <= LAM_CURVE_STEP; shape++) {
        const lam_curve curve = {(lam_curve_shape)shape, {20, 2}};
        const lam_curve mirrored = {(lam_curve_shape)shape, {20, 2}, {1, 0}};
        const bool is_bell = shape == LAM_CURVE_BELL;
        CHECK_NEAR(lam_curve_value(&curve, INFINITY), is_bell ? 0.0625 : 0, is_bell ? 1e-6 : 0);
        CHECK_NEAR(lam_curve_value(&curve, is_bell ? 11 : -INFINITY), 1, 0);
        CHECK_NEAR(lam_curve_value(&mirrored, is_bell ? 11 : 2), 0, 0);
        CHECK(isnan(lam_curve_value(&curve, NAN)));
    }
    CHECK_NEAR(lam_curve_value(&(lam_curve){0}, 0.25f), 0.25, 0);
    CHECK_NEAR(lam_curve_value(&(lam_curve){LAM_CURVE_POWER}, 0.5f), 0.25, 0);
    CHECK_NEAR(lam_curve_value(&(lam_curve){.range = {-FLT_MAX, FLT_MAX}}, 0), 0.5, 0);
}

static void points_are_joined_by_lines(void) {
    const lam_vec2 points[] = {{-2, 1}, {2, 0}, {3, 0.5f}};
    const lam_curve curve = {.points = points, .point_count = 3};
    const lam_vec2 expected[] = {{-INFINITY, 1}, {-1, 0.75f}, {2, 0}, {2.5f, 0.25f}, {9, 0.5f}};
    CHECK_INT(lam_curve_check(&curve, NULL), LAM_OK);
    for (size_t i = 0; i < LAM_COUNT(expected); i++) {
        CHECK_NEAR(lam_curve_value(&curve, expected[i].x), expected[i].y, 0);
    }
}

static void bad_curves_are_refused_by_name(void) {
    const lam_vec2 points[] = {{0, 0}, {1, 1}, {1, 0}, {2, 3}};
    const struct {
        lam_curve curve;
        const char *words;
    } cases[] = {
        {{(lam_curve_shape)9}, "no lam_curve_shape"},
        {{.range = {3, 3}}, "'range' needs"},
        {{.range = {0, NAN}}, "'range' needs"},
        {{.output = {0, 2}}, "'output' needs"},
        {{.exponent = 2}, "a linear curve has no 'exponent'"},
        {{LAM_CURVE_POWER, .exponent = -1}, "'exponent' is -1"},
        {{LAM_CURVE_BELL, .width = NAN}, "'width' is"},
        {{.point_count = 2}, "but has 0"},
        {{.points = points, .point_count = 1}, "but has 1"},
        {{.points = points, .point_count = 3}, "point 3 has the input 1"},
        {{.points = points + 2, .point_count = 2}, "point 2 gives 3"},
        {{LAM_CURVE_STEP, .points = points, .point_count = 2}, "the whole curve"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        CHECK_INT(lam_curve_check(&cases[i].curve, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, cases[i].words);
    }
    CHECK_INT(lam_curve_check(NULL, NULL), LAM_INVALID);
}

static void a_form_reads_and_checks_a_curve(void) {
    const lam_value items[] = {
        {LAM_VALUE_SCALAR, .text = "3", .place = {"curve", 1, 11}, .key = "exponent"},
        {LAM_VALUE_SCALAR, .text = "power", .key = "curve"},
    };
    lam_draft draft = {0};
    lam_curve curve = {0};
    CHECK(lam_form_read(&draft, &(lam_value){LAM_VALUE_MAP, 2, items}, lam_curve_form(), &curve));
    CHECK_NEAR(lam_curve_value(&curve, 0.5f), 0.125, 1e-6);
    lam_form_make(&draft, &(lam_value){LAM_VALUE_MAP, 1, items}, lam_curve_form());
    lam_error error = {0};
    lam_draft_error(&draft, &error);
    CHECK_TEXT(error.message, "curve:1:11: a linear curve has no 'exponent'");
    lam_draft_release(&draft);
}

int main(void) {
    const test_case cases[] = {
        TEST(random_curves_match_their_formulas), TEST(the_ends_are_exact_so_that_a_curve_can_veto),
        TEST(points_are_joined_by_lines),         TEST(bad_curves_are_refused_by_name),
        TEST(a_form_reads_and_checks_a_curve),
    };
    return test_run(cases, LAM_COUNT(cases));
}
