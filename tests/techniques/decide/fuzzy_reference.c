#include "fuzzy_reference.h"

#include <lamina/base/number.h>

const char *const t_norm_names[T_NORMS] = {
    "Minimum",         "AlgebraicProduct", "BoundedDifference", "DrasticProduct",
    "EinsteinProduct", "HamacherProduct",  "NilpotentMinimum"};
const char *const s_norm_names[S_NORMS] = {"Maximum",          "AlgebraicSum",  "BoundedSum",
                                           "DrasticSum",       "EinsteinSum",   "HamacherSum",
                                           "NilpotentMaximum", "NormalizedSum", "UnboundedSum"};
const char *const hedge_names[HEDGES] = {"not", "very", "somewhat", "extremely", "seldom"};
const char *const outline_names[OUTLINES] = {
    "Triangle",        "Trapezoid", "Rectangle",   "Ramp",    "Binary",
    "Concave",         "Arc",       "SemiEllipse", "Cosine",  "Gaussian",
    "GaussianProduct", "Bell",      "Spike",       "Sigmoid", "SigmoidDifference",
    "SigmoidProduct",  "SShape",    "ZShape",      "PiShape", "Discrete"};

static const double tolerance = 1e-6;

static bool is_near(double one, double other) {
    return fabs(one - other) < tolerance;
}

double reference_and(lam_fuzzy_t_norm norm, double one, double other) {
    const double least = fmin(one, other);
    const double results[T_NORMS] = {
        least,
        one * other,
        fmax(0, one + other - 1),
        is_near(fmax(one, other), 1) ? least : 0,
        one * other / (1 + (1 - one) * (1 - other)),
        is_near(one + other, 0) ? 0 : 1 / (1 / one + 1 / other - 1),
        one + other >= 1 + tolerance ? least : 0,
    };
    return results[norm];
}

double reference_or(lam_fuzzy_s_norm norm, double one, double other) {
    const double most = fmax(one, other);
    const double results[S_NORMS] = {
        most,
        1 - (1 - one) * (1 - other),
        fmin(1, one + other),
        is_near(fmin(one, other), 0) ? most : 1,
        (one + other) / (1 + one * other),
        is_near(one * other, 1) ? 1 : 1 - (1 - one) * (1 - other) / (1 - one * other),
        one + other <= 1 - tolerance ? most : 1,
        fmin(1, one + other),
        one + other,
    };
    return results[norm];
}

double reference_hedge(uint32_t hedge, double degree) {
    const double results[HEDGES] = {
        1 - degree,
        pow(degree, 2),
        pow(degree, 0.5),
        degree <= 0.5 ? 2 * pow(degree, 2) : 1 - 2 * pow(1 - degree, 2),
        degree <= 0.5 ? pow(degree / 2, 0.5) : 1 - pow((1 - degree) / 2, 0.5),
    };
    return results[hedge];
}

/* ---- Terms ---- */

static double rise(double from, double to, double x) {
    return fmax(0, fmin(1, (x - from) / (to - from)));
}

static double eased(double from, double to, double x) {
    const double risen = rise(from, to, x);
    return risen < 0.5 ? 2 * pow(risen, 2) : 1 - 2 * pow(1 - risen, 2);
}

static double normal(double mean, double deviation, double x) {
    return exp(-pow((x - mean) / deviation, 2) / 2);
}

static double logistic(double middle, double slope, double x) {
    return (1 + tanh(slope * (x - middle) / 2)) / 2;
}

static double joined_points(const lam_fuzzy_term_def *term, double x) {
    const double *values = term->values;
    double height = values[1];
    for (size_t i = 2; i < term->value_count; i += 2) {
        height += (values[i + 1] - values[i - 1]) * rise(values[i - 2], values[i], x);
    }
    return fmax(height, 0);
}

double reference_membership(const lam_fuzzy_term_def *term, double x) {
    const double first = term->parameters[0];
    const double second = term->parameters[1];
    const double third = term->parameters[2];
    const double fourth = term->parameters[3];
    const double risen = rise(first, second, x);
    const double heights[OUTLINES] = {
        fmin(risen, rise(third, second, x)),
        fmin(risen, rise(fourth, third, x)),
        x >= first && x <= second,
        risen,
        second > first ? x >= first : x <= first,
        risen == 1 ? 1 : 1 / (1 + (second - x) / (second - first)),
        sqrt(1 - pow(1 - risen, 2)),
        sqrt(1 - pow(2 * risen - 1, 2)),
        fabs(x - first) > second / 2 ? 0 : pow(cos(acos(-1) * (x - first) / second), 2),
        normal(first, second, x),
        normal(first, second, fmin(x, first)) * normal(third, fourth, fmax(x, third)),
        1 / (1 + pow(fabs(x - first) / second, 2 * third)),
        exp(-10 * fabs(x - first) / second),
        logistic(first, second, x),
        fabs(logistic(first, second, x) - logistic(fourth, third, x)),
        logistic(first, second, x) * logistic(fourth, third, x),
        eased(first, second, x),
        eased(second, first, x),
        eased(first, second, x) * eased(fourth, third, x),
        term->values ? joined_points(term, x) : 0,
    };
    return heights[term->shape] * (term->height > 0 ? term->height : 1);
}

double random_between(lam_random *random, double least, double most) {
    return least + (most - least) * lam_random_next(random) / 4294967296.0;
}

uint32_t random_outline(lam_random *random, lam_fuzzy_shape shape, lam_fuzzy_term_def *term,
                        double *values) {
    double at[4];
    for (size_t i = 0; i < 4; i++) {
        at[i] = i == 0 ? random_between(random, -1, 5) : at[i - 1] + random_between(random, 0.5, 3);
        values[2 * i] = at[i];
        values[2 * i + 1] = random_between(random, 0, 1);
    }
    const bool falls = lam_random_chance(random, 0.5f);
    const double width = random_between(random, 1, 4);
    const double slope = random_between(random, 0.3, 1.2);
    const double from = at[falls ? 3 : 0];
    const double to = at[falls ? 0 : 3];
    /* Each begins with its count. */
    const double choices[OUTLINES][5] = {
        {3, at[0], at[1], at[3]},
        {4, at[0], at[1], at[2], at[3]},
        {2, at[0], at[3]},
        {2, from, to},
        {2, at[1], falls ? -(double)INFINITY : (double)INFINITY},
        {2, from, to},
        {2, from, to},
        {2, from, to},
        {2, at[1], 2 * width},
        {2, at[1], width},
        {4, from, width, to, 2 * slope},
        {3, at[1], width, 2 * slope},
        {2, at[1], 4 * width},
        {2, at[1], falls ? -slope : slope},
        {4, at[0], slope, width / 3, at[3]},
        {4, at[0], slope, -width / 3, at[3]},
        {2, at[0], at[3]},
        {2, at[0], at[3]},
        {4, at[0], at[1], at[2], at[3]},
        {0},
    };
    const double *chosen = choices[shape];
    *term = (lam_fuzzy_term_def){term->name, shape, {chosen[1], chosen[2], chosen[3], chosen[4]}};
    term->height = lam_random_chance(random, 0.3f) ? random_between(random, 0.5, 1) : 0;
    if (shape == LAM_FUZZY_DISCRETE) {
        term->values = values;
        term->value_count = 8;
    }
    return (uint32_t)chosen[0];
}

/* ---- Defuzzifiers. Each gives a place in steps from the range's start ---- */

static double centre_of_area(const double *heights, uint32_t count) {
    double area = 0;
    double moment = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += heights[i];
        moment += heights[i] * (i + 0.5);
    }
    return moment / area;
}

static double middle_of_area(const double *heights, uint32_t count) {
    double areas[2] = {0, 0};
    double places[2] = {0, count};
    for (uint32_t low = 0, high = count; low < high;) {
        const bool right = areas[0] - areas[1] >= tolerance;
        const uint32_t taken = right ? --high : low++;
        areas[right] += heights[taken];
        places[right] = taken + 0.5;
    }
    return (areas[0] * places[1] + areas[1] * places[0]) / (areas[0] + areas[1]);
}

static double top(lam_fuzzy_defuzzifier method, const double *heights, uint32_t count) {
    const bool largest = method == LAM_FUZZY_LARGEST_OF_MAXIMUM;
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        best =
            (is_near(heights[i], heights[best]) ? largest : heights[i] > heights[best]) ? i : best;
    }
    uint32_t last = best;
    while (method == LAM_FUZZY_MEAN_OF_MAXIMUM && last + 1 < count &&
           is_near(heights[last + 1], heights[best])) {
        last++;
    }
    return (best + last + 1) / 2.0;
}

double reference_defuzzify(const lam_fuzzy_output_def *output, const double *heights) {
    const lam_fuzzy_defuzzifier method = output->defuzzifier;
    const uint32_t count = output->resolution;
    const double steps = method == LAM_FUZZY_CENTROID   ? centre_of_area(heights, count)
                         : method == LAM_FUZZY_BISECTOR ? middle_of_area(heights, count)
                                                        : top(method, heights, count);
    return output->variable.least +
           (output->variable.most - output->variable.least) * steps / count;
}

/* ---- Engines ---- */

lam_fuzzy_engine *engine_of(const char *format, ...) {
    char text[4096];
    va_list values;
    va_start(values, format);
    lam_format_list(text, sizeof text, format, values);
    va_end(values);
    lam_error error = {0};
    lam_fuzzy_engine *engine =
        lam_fuzzy_engine_from_fll(&(lam_file){"test.fll", text}, NULL, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(engine);
    return engine;
}

double answer(const lam_fuzzy_engine *engine, double first, double second) {
    double outputs[LAM_FUZZY_MAX_VARIABLES];
    lam_fuzzy_engine_run(engine, (const double[]){first, second}, outputs, NULL);
    return outputs[0];
}

double only_answer(lam_fuzzy_engine *engine, double first, double second) {
    const double output = answer(engine, first, second);
    lam_fuzzy_engine_destroy(engine);
    return output;
}
