/* The shapes of terms: what makes one sound, its value at a point, and its inverse. */
#include "fuzzy_logic_engine.h"

#include <lamina/base/precise.h>

#include <string.h>

static const double pi = 3.14159265358979323846;

const lami_fuzzy_shape_facts *lami_fuzzy_shape(lam_fuzzy_shape shape) {
    static const lami_fuzzy_shape_facts shapes[LAMI_FUZZY_SHAPES] = {
        {"Triangle", 3, "left foot, peak, right foot", true},
        {"Trapezoid", 4, "left foot, left shoulder, right shoulder, right foot", true},
        {"Rectangle", 2, "start, end", true},
        {"Ramp", 2, "start, end"},
        {"Binary", 2, "edge, direction"},
        {"Concave", 2, "inflection, end"},
        {"Arc", 2, "start, end"},
        {"SemiEllipse", 2, "start, end"},
        {"Cosine", 2, "centre, width"},
        {"Gaussian", 2, "mean, deviation"},
        {"GaussianProduct", 4, "left mean, its deviation, right mean, its deviation"},
        {"Bell", 3, "centre, width, slope"},
        {"Spike", 2, "centre, width"},
        {"Sigmoid", 2, "inflection, slope"},
        {"SigmoidDifference", 4, "left, rising slope, falling slope, right"},
        {"SigmoidProduct", 4, "left, rising slope, falling slope, right"},
        {"SShape", 2, "start, end", true},
        {"ZShape", 2, "start, end", true},
        {"PiShape", 4, "left foot, left shoulder, right shoulder, right foot", true},
        {"Discrete", 0, "x, y, x, y, ..."},
        {"Constant", 1, "value"},
        {"Linear", 0, "a factor for each input, then a constant"},
        {"Function", 0, "formula"},
    };
    return &shapes[shape];
}

/* ---- Compiling ---- */

static bool has_no_width(const lam_fuzzy_term_def *def) {
    switch (def->shape) {
    case LAM_FUZZY_GAUSSIAN_PRODUCT:
        return def->parameters[1] == 0 || def->parameters[3] == 0;
    case LAM_FUZZY_COSINE:
    case LAM_FUZZY_GAUSSIAN:
    case LAM_FUZZY_BELL:
    case LAM_FUZZY_SPIKE:
        return def->parameters[1] == 0;
    case LAM_FUZZY_RAMP:
    case LAM_FUZZY_ARC:
    case LAM_FUZZY_SEMI_ELLIPSE:
        return def->parameters[0] == def->parameters[1];
    default:
        return false;
    }
}

/* Odd shapes only earn a warning, since other tools write and run them. */
static void check_parameters(lami_fuzzy_builder *builder, const lam_fuzzy_term_def *def) {
    const lami_fuzzy_shape_facts *shape = lami_fuzzy_shape(def->shape);
    for (uint32_t index = 0; index < shape->parameter_count; index++) {
        const double *parameter = &def->parameters[index];
        if (isnan(*parameter) && def->shape != LAM_FUZZY_CONSTANT) {
            lami_fuzzy_fault(builder, def, def->name, LAM_INVALID,
                             "a parameter of this %s is not a number", shape->name);
        } else if (shape->ordered && index > 0 && *parameter < parameter[-1]) {
            lami_fuzzy_fault(builder, def, def->name, LAM_SUSPECT,
                             "%g comes after %g, but the points of a %s go from left to right",
                             *parameter, parameter[-1], shape->name);
        }
    }
    if (has_no_width(def)) {
        lami_fuzzy_fault(builder, def, def->name, LAM_SUSPECT, "this %s has no width", shape->name);
    }
}

static bool check_values(lami_fuzzy_builder *builder, const lam_fuzzy_term_def *def) {
    lam_error error;
    if (lam_list_check("value_count", def->values, def->value_count, LAM_FUZZY_MAX_VALUES,
                       &error) != LAM_OK) {
        lami_fuzzy_fault(builder, def, def->name, error.status, "%s", error.message);
        return false;
    }
    const uint32_t inputs = builder->def->input_count;
    const bool discrete = def->shape == LAM_FUZZY_DISCRETE;
    if (discrete && (def->value_count == 0 || def->value_count % 2 != 0)) {
        lami_fuzzy_fault(builder, def, def->name, LAM_INVALID, "a Discrete takes pairs of x and y");
        return false;
    }
    if (!discrete && def->value_count != inputs && def->value_count != inputs + 1) {
        lami_fuzzy_fault(builder, def, def->name, LAM_INVALID,
                         "a Linear takes a factor for each of the %u inputs and then a constant, "
                         "but this has %u numbers",
                         inputs, def->value_count);
        return false;
    }
    for (uint32_t index = 0; index < def->value_count; index++) {
        const double *value = &def->values[index];
        if (isnan(*value)) {
            lami_fuzzy_fault(builder, def, def->name, LAM_INVALID, "value %u is not a number",
                             index + 1);
            return false;
        }
        if (discrete && index >= 2 && index % 2 == 0 && *value < value[-2]) {
            lami_fuzzy_fault(builder, def, def->name, LAM_INVALID,
                             "x = %g comes after x = %g, but the points of a Discrete go from left "
                             "to right",
                             *value, value[-2]);
            return false;
        }
    }
    return true;
}

void lami_fuzzy_compile_term(lami_fuzzy_builder *builder, const lam_fuzzy_term_def *def,
                             lami_fuzzy_term *term) {
    if ((uint32_t)def->shape >= LAMI_FUZZY_SHAPES) {
        lami_fuzzy_fault(builder, def, def->name, LAM_INVALID, "there is no such shape");
        return;
    }
    if (!(def->height >= 0) || isinf(def->height)) {
        lami_fuzzy_fault(builder, def, def->name, LAM_INVALID,
                         "a height must be finite and not negative, but this is %g", def->height);
    }
    term->shape = def->shape;
    term->height = def->height == 0 ? 1 : def->height;
    memcpy(term->parameters, def->parameters, sizeof term->parameters);
    if (def->shape == LAM_FUZZY_FUNCTION) {
        if (def->formula) {
            term->formula = lami_fuzzy_compile_formula(builder, def->formula);
        } else {
            lami_fuzzy_fault(builder, def, def->name, LAM_INVALID, "a Function needs a formula");
        }
    } else if (def->shape != LAM_FUZZY_DISCRETE && def->shape != LAM_FUZZY_LINEAR) {
        check_parameters(builder, def);
    } else if (check_values(builder, def)) {
        term->value_count =
            def->shape == LAM_FUZZY_LINEAR ? builder->def->input_count + 1 : def->value_count;
        double *values = lami_fuzzy_allocate(builder, term->value_count, sizeof *values);
        if (values && def->value_count > 0) {
            memcpy(values, def->values, def->value_count * sizeof *values);
        }
        term->values = values;
    }
}

/* ---- Values ---- */

static double squared(double value) {
    return value * value;
}

/* Of a straight side. Within the tolerance, `x` may lie beyond its foot. */
static double side(double foot, double top, double x) {
    const double height = (x - foot) / (top - foot);
    return height < 0 ? 0 : height;
}

static double triangle(const double *corner, double x) {
    if (lami_fuzzy_below(x, corner[0]) || lami_fuzzy_below(corner[2], x)) {
        return 0;
    }
    const double foot = corner[x < corner[1] ? 0 : 2];
    return lami_fuzzy_same(x, corner[1]) || isinf(foot) ? 1 : side(foot, corner[1], x);
}

static double trapezoid(const double *corner, double x) {
    if (lami_fuzzy_below(x, corner[0]) || lami_fuzzy_below(corner[3], x)) {
        return 0;
    }
    if (lami_fuzzy_below(x, corner[1])) {
        return isinf(corner[0]) ? 1 : side(corner[0], corner[1], x);
    }
    if (lami_fuzzy_at_most(x, corner[2]) || isinf(corner[3])) {
        return 1;
    }
    return lami_fuzzy_below(x, corner[3]) ? (corner[3] - x) / (corner[3] - corner[2]) : 0;
}

/* Whether `x` has come as far as `mark`, going from `start` toward `end`. */
static bool has_reached(double x, double mark, double start, double end) {
    return start <= end ? lami_fuzzy_at_most(mark, x) : lami_fuzzy_at_most(x, mark);
}

static double ramp(double start, double end, double x) {
    if (lami_fuzzy_same(start, end) || has_reached(x, start, end, start)) {
        return 0;
    }
    return has_reached(x, end, start, end) ? 1 : (x - start) / (end - start);
}

static double concave(double inflection, double end, double x) {
    return has_reached(x, end, inflection, end) ? 1
                                                : (end - inflection) / (2 * end - inflection - x);
}

static double arc(double start, double end, double x) {
    const double along = (x - start) / (end - start);
    return along >= 1 ? 1 : along > 0 ? sqrt(along * (2 - along)) : 0;
}

static double semi_ellipse(double start, double end, double x) {
    const double along = (x - start) / (end - start);
    return along > 0 && along < 1 ? 2 * sqrt(along * (1 - along)) : 0;
}

static double cosine(double centre, double width, double x) {
    if (lami_fuzzy_below(x, centre - width / 2) || lami_fuzzy_below(centre + width / 2, x)) {
        return 0;
    }
    return (1 + lam_precise_cos(2 / width * pi * (x - centre))) / 2;
}

static double gaussian(double mean, double deviation, double x) {
    return lam_precise_exp(-squared(x - mean) / (2 * squared(deviation)));
}

static double sigmoid(double inflection, double slope, double x) {
    return 1 / (1 + lam_precise_exp(slope * (inflection - x)));
}

/* Two parabolas from `before`, which is 0 or 1, to the other. */
static double ease(double start, double end, double before, double x) {
    if (lami_fuzzy_at_most(x, start)) {
        return before;
    }
    if (lami_fuzzy_at_most(x, (start + end) / 2)) {
        const double bend = 2 * squared((x - start) / (end - start));
        return before == 0 ? bend : 1 - bend;
    }
    const double bend = lami_fuzzy_below(x, end) ? 2 * squared((x - end) / (end - start)) : 0;
    return before == 0 ? 1 - bend : bend;
}

static double discrete(const lami_fuzzy_term *term, double x) {
    const double *points = term->values;
    size_t low = 0;
    size_t high = term->value_count / 2 - 1;
    if (lami_fuzzy_at_most(x, points[0])) {
        return points[1];
    }
    if (lami_fuzzy_at_most(points[2 * high], x)) {
        return points[2 * high + 1];
    }
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (points[2 * middle] < x) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const double *left = &points[2 * low];
    const double *right = &points[2 * high];
    if (lami_fuzzy_same(x, right[0]) || isinf(left[0])) {
        return right[1];
    }
    return left[1] + (right[1] - left[1]) / (right[0] - left[0]) * (x - left[0]);
}

static double outline(const lami_fuzzy_term *term, double x) {
    const double *given = term->parameters;
    switch (term->shape) {
    case LAM_FUZZY_TRIANGLE:
        return triangle(given, x);
    case LAM_FUZZY_TRAPEZOID:
        return trapezoid(given, x);
    case LAM_FUZZY_RECTANGLE:
        return lami_fuzzy_at_most(given[0], x) && lami_fuzzy_at_most(x, given[1]);
    case LAM_FUZZY_RAMP:
        return ramp(given[0], given[1], x);
    case LAM_FUZZY_BINARY:
        return given[0] != given[1] && has_reached(x, given[0], given[0], given[1]);
    case LAM_FUZZY_CONCAVE:
        return concave(given[0], given[1], x);
    case LAM_FUZZY_ARC:
        return arc(given[0], given[1], x);
    case LAM_FUZZY_SEMI_ELLIPSE:
        return semi_ellipse(given[0], given[1], x);
    case LAM_FUZZY_COSINE:
        return cosine(given[0], given[1], x);
    case LAM_FUZZY_GAUSSIAN:
        return gaussian(given[0], given[1], x);
    case LAM_FUZZY_GAUSSIAN_PRODUCT:
        return (lami_fuzzy_below(x, given[0]) ? gaussian(given[0], given[1], x) : 1) *
               (lami_fuzzy_below(given[2], x) ? gaussian(given[2], given[3], x) : 1);
    case LAM_FUZZY_BELL:
        return 1 / (1 + lam_precise_pow(fabs((x - given[0]) / given[1]), 2 * given[2]));
    case LAM_FUZZY_SPIKE:
        return lam_precise_exp(-fabs(10 / given[1] * (x - given[0])));
    case LAM_FUZZY_SIGMOID:
        return sigmoid(given[0], given[1], x);
    case LAM_FUZZY_SIGMOID_DIFFERENCE:
        return fabs(sigmoid(given[0], given[1], x) - sigmoid(given[3], given[2], x));
    case LAM_FUZZY_SIGMOID_PRODUCT:
        return sigmoid(given[0], given[1], x) * sigmoid(given[3], given[2], x);
    case LAM_FUZZY_S_SHAPE:
        return ease(given[0], given[1], 0, x);
    case LAM_FUZZY_Z_SHAPE:
        return ease(given[0], given[1], 1, x);
    case LAM_FUZZY_PI_SHAPE:
        return ease(given[0], given[1], 0, x) * ease(given[2], given[3], 1, x);
    default:
        return discrete(term, x);
    }
}

double lami_fuzzy_membership(const lami_fuzzy_term *term, double x, const double *values) {
    if (!lami_fuzzy_is_sugeno(term->shape)) {
        return isnan(x) ? x : term->height * outline(term, x);
    }
    if (term->shape == LAM_FUZZY_LINEAR) {
        return lami_fuzzy_linear(term, values);
    }
    return term->height * (term->formula ? lami_fuzzy_formula_value(term->formula, x, values)
                                         : term->parameters[0]);
}

/* ---- Inverses ---- */

/* Version 6 tries a point on each parabola and takes the better, though it reckons the second on
 * the wrong side of the shape's end. */
static double old_ease_inverse(const lami_fuzzy_term *term, double degree) {
    const double *given = term->parameters;
    const double width = fabs(given[1] - given[0]);
    const double risen = term->shape == LAM_FUZZY_S_SHAPE ? degree : 1 - degree;
    const double first = given[0] + width * sqrt(risen / 2);
    const double second = given[1] + width * sqrt((1 - risen) / 2);
    const double first_miss = fabs(degree - lami_fuzzy_membership(term, first, NULL));
    const double second_miss = fabs(degree - lami_fuzzy_membership(term, second, NULL));
    return first_miss < second_miss ? first : second;
}

double lami_fuzzy_inverse(const lami_fuzzy_term *term, const lami_fuzzy_output *output,
                          double degree, const double *values) {
    const double start = term->parameters[0];
    const double end = term->parameters[1];
    double share = output->old_inverses ? degree : lami_fuzzy_lesser(degree / term->height, 1);
    switch (term->shape) {
    case LAM_FUZZY_RAMP:
        return start + (end - start) * share;
    case LAM_FUZZY_ARC:
        return end - (end - start) * sqrt(1 - share * share);
    case LAM_FUZZY_SIGMOID: {
        const double slope = term->parameters[1];
        if (lami_fuzzy_same(share, 0) || lami_fuzzy_same(share, 1)) {
            return (share > 0.5) == (slope >= 0) ? output->end : output->start;
        }
        return start - lam_precise_log(1 / share - 1) / slope;
    }
    case LAM_FUZZY_CONCAVE:
        if (output->old_inverses) {
            share = lami_fuzzy_membership(term, degree, values);
        }
        return (start - end) / share + 2 * end - start;
    case LAM_FUZZY_S_SHAPE:
    case LAM_FUZZY_Z_SHAPE:
        if (output->old_inverses) {
            return old_ease_inverse(term, degree);
        }
        share = term->shape == LAM_FUZZY_S_SHAPE ? share : 1 - share;
        return share <= 0.5 ? start + (end - start) * sqrt(share / 2)
                            : end - (end - start) * sqrt((1 - share) / 2);
    default:
        return lami_fuzzy_membership(term, degree, values);
    }
}
